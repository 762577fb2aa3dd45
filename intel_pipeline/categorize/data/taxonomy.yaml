# The topic tree: categories, their needs, and the words for each. To use your own, copy this file and set
# INTEL_TAXONOMY_FILE. A category requires only slug and description, and a need only its name.
# Write a phrase once, in the strongest list that is true of it. Letter case and plurals do not matter.
#   products:  brand names that show both that a signal is about technology and where it belongs
#   solutions: kinds of product that show the same
#   terms:     words that point to the category once a signal is known to be about technology
#   phrases:   words that name the need, and say nothing of relevance or category
#   general:   the category takes what names no government function
# What a need lists counts for its category too. A category itself lists only what names no single need.
categories:
  - slug: permitting-licensing
    name: Permitting and licensing
    description: permits, plan review, business and professional licences, inspections, code enforcement
    terms: [building department, building and safety, community development, building control, certificate of occupancy]
    needs:
      - slug: permitting
        name: permitting software
        products: [accela, energov, cityview, citizenserve, clariti, cloudpermit, smartgov, viewpoint cloud, trakit, etrakit, permits plus, mygov, govpilot, camino permit, idox uniform]
        solutions: [online permitting, e-permitting, epermitting, permitting system, permit tracking, land management system]
        terms: [permit, permitting, land management]
        phrases: [epermit, permit management, permit system, permit software, permitting software, permitting platform, building permit, community development software]
      - slug: plan-review
        name: electronic plan review
        products: [projectdox, avolve, digeplan]
        solutions: [electronic plan review, electronic plan check]
        terms: [plan review, plan check, eplan]
      - slug: licensing
        name: business and professional licensing software
        products: [mylicense]
        solutions: [licensing system, online licensing]
        terms: [business license, professional license, occupational license, licensing board, liquor license, contractor registration]
        phrases: [business licensing, professional licensing, occupational licensing, elicensing, regulatory license, licensure]
      - slug: inspections
        name: inspection software
        solutions: [remote video inspection, virtual inspection]
        terms: [building inspection, restaurant inspection]
        phrases: [inspection, mobile inspection, inspection software]
      - slug: code-enforcement
        name: code enforcement software
        terms: [code enforcement, code compliance]
        phrases: [code violation]
      - slug: short-term-rentals
        name: short-term rental compliance software
        products: [host compliance]
        solutions: [short term rental monitoring, short term rental compliance, short term rental identification]
        terms: [short term rental]
        phrases: [vacation rental]
      - slug: animal-services
        name: animal licensing and shelter software
        terms: [pet licensing, dog license, animal shelter]
        phrases: [pet license, animal service, animal control]
      - slug: cannabis-tracking
        name: cannabis tracking software
        products: [metrc]
        solutions: [seed to sale, cannabis track and trace]
        terms: [cannabis]
  - slug: resident-engagement
    name: Resident engagement
    description: surveys, public comment, newsletters, social media, translation, outreach tools
    terms: [outreach, press release, marketing]
    needs:
      - slug: community-engagement
        name: a community engagement platform
        products: [zencity, publicinput, social pinpoint, engagementhq, citizenlab, citizen space]
        solutions: [online engagement, digital engagement, engagement platform]
        terms: [public comment, community engagement, civic engagement, public engagement, resident engagement, citizen engagement, public participation, public consultation, resident feedback, participatory budgeting]
        phrases: [engagement, public input]
      - slug: surveys
        name: survey software
        products: [qualtrics, surveymonkey, survey monkey, polco, medallia, alchemer, flashvote]
        solutions: [online survey]
        terms: [survey tool, survey software, survey platform]
        phrases: [survey]
      - slug: media-monitoring
        name: social media and media monitoring tools
        products: [hootsuite, sprout social, sprinklr, meltwater, cision]
        solutions: [social media management, social media monitoring, social listening, media monitoring]
        terms: [social media]
      - slug: newsletters
        name: newsletter and text messaging tools
        products: [govdelivery, mailchimp, constant contact]
        solutions: [email marketing, mass email, text messaging, sms, e-newsletter]
        terms: [newsletter]
        phrases: [texting]
      - slug: translation
        name: translation technology
        products: [wordly]
        solutions: [machine translation, video remote interpreting]
        terms: [translation, language access]
        phrases: [interpretation, interpreting]
      - slug: digital-signage
        name: digital signage
        solutions: [digital signage]
      - slug: volunteer-management
        name: volunteer management software
        terms: [volunteer]
        phrases: [volunteer management]
  - slug: service-requests
    name: Service requests
    description: 311, constituent CRM, contact centres, queueing and appointments
    products: [verint]
    terms: [constituent, hotline, customer service, correspondence]
    needs:
      - slug: 311-requests
        name: 311 and service request software
        products: [seeclickfix, qalert, qscend, fixmystreet, citysourced]
        solutions: [311 system, 311 app, service request system, citizen request management, service request management]
        terms: ["311", service request, citizen request, report a problem]
        phrases: [3 1 1, resident request]
      - slug: crm
        name: CRM software
        products: [zendesk, salesforce, lagan, dynamics crm, siebel]
        solutions: [constituent relationship management, customer relationship management]
        terms: [crm, customer relationship]
        phrases: [crm system, crm software, constituent relationship, citizen relationship, constituent management]
      - slug: contact-centre
        name: contact centre technology
        products: [genesys, five9, nice cxone, incontact, amazon connect, talkdesk, calabrio]
        solutions: [interactive voice response, ivr, ccaas, automatic call distribution, call recording, live chat]
        terms: [contact center, call center, interactive voice]
        phrases: [call distribution]
      - slug: queueing
        name: queueing and appointment software
        products: [qmatic, qless, q-flow]
        solutions: [queue management, queuing system, virtual queue, appointment scheduling, online booking]
        terms: [queue, queuing, queueing, appointment, customer flow]
      - slug: complaint-management
        name: complaint management software
        terms: [complaint]
        phrases: [complaint system, complaint management, complaint tracking]
  - slug: digital-services
    name: Digital services
    description: websites, portals, online forms, resident identity, web accessibility
    products: [civicplus]
    solutions: [digital wallet, mobile driver license, e-government, domain name]
    terms: [web content, web portal, user experience, digital service, online services]
    needs:
      - slug: websites
        name: website design and hosting
        products: [drupal, wordpress, sitecore, acquia, civicengage, opencities, govaccess, revize, jadu, umbraco, adobe experience manager]
        solutions: [web design, web development, web redesign, content management system]
        terms: [website, web site, web hosting]
        phrases: [website redesign, website design, website development, website hosting, web content management, web page, webpage]
      - slug: resident-portal
        name: a resident portal
        solutions: [citizen portal, resident portal, customer portal, self service portal]
        phrases: [online portal, online services portal]
      - slug: online-forms
        name: online forms
        products: [jotform, formstack, seamlessdocs, simpligov]
        solutions: [online forms, e-forms, digital forms, forms automation]
        terms: [eform]
        phrases: [electronic form, form builder]
      - slug: web-accessibility
        name: web accessibility tools
        products: [siteimprove, monsido, audioeye]
        solutions: [web accessibility, digital accessibility, wcag, pdf remediation]
        terms: [section 508]
        phrases: [accessibility, website accessibility, document remediation]
      - slug: identity-verification
        name: identity verification
        products: [login.gov, id.me]
        solutions: [identity verification, identity proofing, digital identity]
      - slug: resident-app
        name: a mobile app for residents
        terms: [mobile app]
        phrases: [app, mobile application]
      - slug: intranet
        name: an intranet
        solutions: [intranet]
  - slug: finance-budgeting
    name: Finance and budgeting
    description: ERP, accounting, budgeting, treasury, audit
    products: [opengov, concur]
    terms: [budget, financial, finance, accounts receivable, fixed asset, expense, cost allocation, reconciliation, portfolio, bond]
    needs:
      - slug: erp
        name: an ERP or financial system
        products: [munis, oracle financials, oracle e-business, oracle fusion, peoplesoft financials, s/4hana, sap erp, cgi advantage, quickbooks, jd edwards, lawson, unit4, agresso, netsuite, springbrook, caselle]
        solutions: [enterprise resource planning, financial management system, financial system, accounting system]
        terms: [erp, accounting, general ledger]
        phrases: [erp system, erp software, erp solution, finance system, financial software, dynamics 365 finance]
      - slug: budgeting
        name: budgeting software
        products: [questica, cleargov, hyperion]
        solutions: [budgeting system, budget system, digital budget book]
        terms: [budgeting]
        phrases: [budget software, budgeting software, budget formulation, budget development software, budget management system, budget preparation software]
      - slug: treasury
        name: treasury and investment software
        products: [debtbook, sympro, bloomberg terminal]
        solutions: [treasury management system]
        terms: [treasury, investment, debt management, cash management]
      - slug: audit
        name: audit software
        products: [teammate]
        terms: [audit, auditing]
        phrases: [audit management]
      - slug: invoice-automation
        name: invoice automation
        solutions: [accounts payable automation, e-invoicing, electronic invoicing]
        terms: [accounts payable, invoice]
        phrases: [invoicing]
      - slug: risk-claims
        name: risk and claims software
        solutions: [risk management information]
        terms: [claims management]
        phrases: [rmis]
      - slug: financial-reporting
        name: financial reporting software
        products: [workiva, caseware]
        solutions: [financial transparency portal]
        terms: [gasb, acfr]
        phrases: [financial reporting]
  - slug: payments-revenue
    name: Payments and revenue
    description: card payments, cashiering, tax, assessment, collections
    products: [aumentum]
    solutions: [revenue management system]
    terms: [merchant, cashier, collections, revenue, business rates, income management, unclaimed property]
    needs:
      - slug: payment-processing
        name: payment processing
        products: [paymentus, invoice cloud, invoicecloud, payit, point and pay, govolution, elavon, worldpay, paypal, gov.uk pay]
        solutions: [payment processing, card processing, merchant services, merchant card, payment gateway, online payment, electronic payment, e-payment, electronic bill presentment, online bill pay, payment kiosk]
        terms: [payment, credit card, debit card, bill pay]
      - slug: cashiering
        name: cashiering systems
        products: [inovah, verifone, ingenico]
        solutions: [point of sale, cashiering system, pos system, pos terminal, card terminal]
        terms: [cashiering, cash register]
        phrases: [cashier system]
      - slug: tax-administration
        name: tax administration software
        products: [gentax, taxsys]
        solutions: [integrated tax system, property tax system, tax administration system]
        terms: [tax, council tax]
        phrases: [tax system, tax administration, tax collection, tax billing]
      - slug: property-appraisal
        name: property appraisal software
        products: [iasworld]
        solutions: [mass appraisal, cama]
        terms: [property assessment, assessor, appraisal]
      - slug: debt-collection
        name: debt collection software
        terms: [debt collection, delinquent]
      - slug: remittance-processing
        name: check and remittance processing
        solutions: [remittance processing]
        terms: [lockbox, remittance, check scanner, check processing]
  - slug: procurement-grants
    name: Procurement and grants
    description: e-procurement, contract, supplier and grant management
    products: [govspend, govwin]
    solutions: [spend analytics, insurance certificate tracking]
    terms: [purchasing software, supplier portal, vendor management, vendor portal, vendor registration, grantee, spend analysis, insurance certificate]
    needs:
      - slug: e-procurement
        name: e-procurement software
        products: [ariba, coupa, jaggaer, ivalua]
        solutions: [e-procurement, eprocurement, electronic procurement, e-sourcing, e-tendering, e-bidding, electronic bidding, online bidding, procure to pay, source to pay]
        terms: [procurement system, procurement software, procurement platform, purchasing system, reverse auction, online auction]
        phrases: [bid management]
      - slug: contract-management
        name: contract management software
        products: [cobblestone, icertis]
        solutions: [contract lifecycle management, contract management system]
        terms: [contract management, contract lifecycle, contract writing]
      - slug: grant-management
        name: grant management software
        products: [ecivis, amplifund, fluxx, submittable, grantsolutions]
        solutions: [grant management system]
        terms: [grant management, grants]
        phrases: [grant administration, grant tracking]
      - slug: supplier-management
        name: supplier management software
        products: [b2gnow]
        solutions: [vendor management system]
        terms: [supplier management, supplier diversity]
        phrases: [supplier risk]
      - slug: labour-compliance
        name: labour compliance software
        products: [lcptracker]
        terms: [contract compliance, certified payroll]
        phrases: [labor compliance, prevailing wage]
  - slug: workforce-hr
    name: Workforce and HR
    description: payroll, time keeping, recruiting, pensions, staff training platforms
    solutions: [talent management system, workforce management system]
    terms: [hr, employee, personnel, onboarding, talent, performance appraisal, workforce management, leave management, workers compensation]
    needs:
      - slug: hr-payroll
        name: an HR and payroll system
        products: [workday, successfactors, ceridian, dayforce, paycom, itrent, bamboohr]
        solutions: [human capital management, hcm, hrms, payroll system]
        terms: [payroll, human resources, human capital, hris, benefits administration]
        phrases: [hr system]
      - slug: timekeeping
        name: time and attendance software
        products: [kronos, ukg, timeclock plus]
        solutions: [time and attendance, timekeeping, time keeping, time clock]
        terms: [timesheet]
        phrases: [time attendance]
      - slug: recruiting
        name: recruiting software
        products: [neogov, taleo, linkedin recruiter, jobaps, icims]
        solutions: [applicant tracking]
        terms: [recruiting, recruitment, applicant]
        phrases: [talent acquisition, hiring]
      - slug: learning-management
        name: a learning management system
        products: [cornerstone ondemand, skillsoft, linkedin learning, pluralsight, udemy, articulate 360]
        solutions: [learning management, online training, elearning, computer based training]
        terms: [lms, e-learning, training platform]
        phrases: [learning platform, distance learning]
      - slug: pension-administration
        name: pension administration software
        solutions: [pension administration system]
        terms: [pension, retirement]
        phrases: [pension administration]
      - slug: staff-scheduling
        name: staff scheduling software
        products: [telestaff]
        solutions: [e-rostering]
        terms: [staff scheduling, rostering]
        phrases: [scheduling, shift scheduling]
      - slug: background-checks
        name: background check services
        terms: [background check]
        phrases: [background screening]
  - slug: cybersecurity
    name: Cybersecurity
    description: security tools and services, access management, compliance, privacy
    products: [varonis, netskope, digicert, entrust, fireeye, forcepoint, barracuda, gigamon]
    solutions: [malware, ransomware, data loss prevention, vciso, ciso, encryption, ssl certificate]
    terms: [cyber, cybersecurity, information security, it security, data security, security software, vulnerability, pki, ssl, privacy, information assurance, authentication]
    needs:
      - slug: security-assessments
        name: security assessments and penetration testing
        products: [tenable, nessus, qualys, rapid7, veracode, burp suite]
        solutions: [penetration test, penetration testing, pen testing, vulnerability scanning, vulnerability management]
        phrases: [vulnerability assessment, security assessment, cybersecurity assessment, cybersecurity audit, cyber risk assessment, red team]
      - slug: threat-detection
        name: threat detection and response
        products: [splunk, darktrace, mandiant, arctic wolf, logrhythm, qradar]
        solutions: [managed detection, security operations center, managed security, threat intelligence]
        terms: [siem]
        phrases: [threat detection, soc, mdr, incident response, security monitoring]
      - slug: endpoint-protection
        name: endpoint protection
        products: [crowdstrike, sentinelone, mcafee, trellix, symantec, sophos, trend micro, tanium, malwarebytes, carbon black]
        solutions: [endpoint detection, endpoint protection, endpoint security, edr, xdr, antivirus, anti-virus]
        phrases: [endpoint]
      - slug: access-management
        name: identity and access management
        products: [okta, cyberark, beyondtrust, sailpoint, cisco duo, yubikey, rsa securid, imprivata]
        solutions: [multi-factor authentication, multifactor authentication, two factor authentication, single sign-on, identity and access management, identity management, privileged access]
        terms: [identity and access, multi-factor, multifactor, mfa, two factor]
        phrases: [identity governance, icam, iam, identity credential]
      - slug: network-security
        name: firewalls and network security
        products: [palo alto networks, fortinet, fortigate, sonicwall, checkpoint software, forescout, imperva, websense, cloudflare]
        solutions: [web filtering, content filtering, ddos, vpn]
        terms: [network security, firewall, intrusion prevention]
      - slug: zero-trust
        name: zero trust security
        products: [zscaler]
        solutions: [zero trust]
      - slug: security-awareness-training
        name: security awareness training
        products: [knowbe4]
        solutions: [phishing, security awareness training]
        terms: [security awareness]
        phrases: [cybersecurity training]
      - slug: security-compliance
        name: security compliance support
        products: [onetrust]
        solutions: [pci dss]
        terms: [pci]
        phrases: [risk management framework, rmf, grc, governance risk]
      - slug: email-security
        name: email security
        products: [proofpoint, mimecast]
        solutions: [email security]
  - slug: it-infrastructure
    name: IT infrastructure
    description: cloud, networks, telecom, broadband, devices, general software and IT support
    general: true
    products: [dell, hpe, hewlett packard, lenovo, ibm, oracle, citrix, veritas, red hat, linux, unix, solaris, solarwinds, atlassian, jira, github, gitlab, iphone, ivanti, manageengine, bmc, novell, compuware, micro focus, mulesoft, dynatrace, datadog, jamf, smartsheet, gartner, visual studio, teamviewer, riverbed, netscout]
    solutions: [microwave backhaul, microwave radio, microwave network, technology master plan, technology strategic plan, technology assessment, technology roadmap, managed network, e-rate, mobile device management, systems integrator, iv&v services]
    terms: [storage, network, switches, wireless, internet, telecom, telecommunication, telephone, operating system, middleware]
    needs:
      - slug: cloud-hosting
        name: cloud hosting and migration
        products: [azure, aws, amazon web services, google cloud]
        terms: [cloud hosting]
        phrases: [cloud migration, cloud computing, cloud infrastructure, iaas]
      - slug: broadband
        name: broadband networks
        solutions: [dark fiber, fiber network]
        terms: [broadband, fiber optic]
        phrases: [community broadband, fiber optic network, fiber maintenance, fiber restoration, fiber repair, fiber cable, digital divide]
      - slug: wifi
        name: Wi-Fi networks
        solutions: [wireless network, wireless access point]
        terms: [wi-fi, wifi]
        phrases: [wlan]
      - slug: telephony
        name: phone systems
        products: [avaya, mitel, nortel]
        solutions: [unified communications, sip trunk]
        terms: [telephony, voip, pbx]
        phrases: [telephone system, phone system, centrex, telephone service, voice over internet, voice over ip]
      - slug: service-desk
        name: IT service desk tools
        products: [servicenow]
        solutions: [it help desk, help desk services, help desk support, helpdesk, service desk, itsm]
        terms: [help desk]
        phrases: [it service management]
      - slug: backup
        name: backup and disaster recovery
        products: [veeam, commvault, rubrik, cohesity]
        solutions: [disaster recovery as a service, backup and recovery, data backup]
        terms: [backup]
        phrases: [disaster recovery]
      - slug: audio-visual
        name: audio-visual systems
        products: [webex, zoom licenses, polycom, crestron]
        phrases: [audio visual, audiovisual, video conferencing, video teleconferencing, vtc, av system, av equipment, av upgrade]
      - slug: network-cabling
        name: network cabling
        terms: [cabling]
        phrases: [structured cabling]
      - slug: it-support
        name: IT staffing and support services
        solutions: [managed it]
        terms: [it consulting, it staffing, it support]
        phrases: [staff augmentation, information technology support, information technology consulting, it staff, it consultant, it services, computer consulting]
      - slug: network-equipment
        name: network equipment
        products: [cisco, smartnet, meraki, juniper networks, aruba, extreme networks, arista, infoblox]
        solutions: [sd-wan, wide area network, local area network]
        terms: [ethernet, router]
        phrases: [network equipment, network switch, network infrastructure, network hardware]
      - slug: servers-storage
        name: servers and storage
        products: [poweredge, vmware, nutanix, netapp, pure storage, emc]
        solutions: [enterprise storage, colocation, co-location, storage area network, storage array, hyperconverged]
        terms: [data center, server, mainframe, virtualization]
        phrases: [data storage]
      - slug: computers
        name: computers and devices
        products: [ipad, macbook, toughbook, chromebook]
        solutions: [end user computing]
        terms: [laptop, desktop, workstation, tablet]
        phrases: [computer equipment, computer hardware, personal computer, computer, computer product]
      - slug: office-software
        name: office software
        products: [microsoft, office 365, m365, google workspace, adobe, acrobat, sharepoint]
      - slug: databases
        name: database software
        products: [sql server, sybase]
        phrases: [oracle database, database administration]
      - slug: connectivity
        name: internet and cellular service
        products: [starlink, cradlepoint]
        solutions: [cellular service, distributed antenna]
        terms: [cellular]
        phrases: [internet service, wireless service, telecommunication service, wireless voice, data transport, data circuit, internet access, network connectivity]
      - slug: printing
        name: printers and copiers
        solutions: [managed print]
        terms: [printer]
        phrases: [copier]
      - slug: application-development
        name: application development
        solutions: [devops, devsecops, application development, application modernization, legacy modernization, low code]
        phrases: [software development]
  - slug: data-ai
    name: Data and AI
    description: analytics, warehouses, open data, data subscriptions, AI and automation
    products: [palantir, matlab]
    solutions: [process mining, data science, data strategy]
    terms: [online database, generative, data quality, statistical, predictive, big data, data services]
    needs:
      - slug: analytics
        name: data analytics and dashboards
        products: [tableau, power bi, qlik, alteryx, cognos, microstrategy, business objects, crystal reports, spss, stata, sas software, sas institute]
        solutions: [data visualization, predictive analytics, performance dashboard]
        terms: [analytics, business intelligence, dashboard]
        phrases: [data analytics]
      - slug: data-platform
        name: a data platform or warehouse
        products: [snowflake, databricks, informatica, collibra, teradata, cloudera]
        solutions: [data lake, data governance, data integration, master data management]
        terms: [data warehouse, lakehouse, data management, data platform, etl, master data]
      - slug: open-data
        name: an open data portal
        products: [socrata]
        terms: [open data]
      - slug: ai-tools
        name: AI tools
        products: [chatgpt, openai, copilot]
        solutions: [machine learning, large language model, llm, natural language processing, computer vision]
        terms: [artificial intelligence, ai]
        phrases: [generative ai, algorithmic]
      - slug: chatbots
        name: AI chatbots
        solutions: [virtual agent]
        terms: [chatbot]
        phrases: [chat bot, ai chatbot, virtual assistant, conversational ai, ai assistant]
      - slug: process-automation
        name: process automation
        products: [uipath, automation anywhere]
        solutions: [robotic process automation]
        terms: [robotic process, rpa]
        phrases: [workflow automation, process automation]
      - slug: data-subscriptions
        name: data subscriptions
        products: [dun & bradstreet, placer.ai, statista, pitchbook]
        solutions: [data subscription]
        terms: [database subscription, data feed, data license, market data]
  - slug: records-meetings
    name: Records and meetings
    description: documents, archives, records requests, e-signature, agendas, meeting streaming
    products: [granicus, municode, archivesocial, smarsh, preservica]
    solutions: [digital preservation, email archiving, social media archiving]
    terms: [archive, archiving, agenda, legislative, city clerk, retention, codification]
    needs:
      - slug: document-management
        name: document management software
        products: [laserfiche, onbase, hyland, opentext, documentum, filenet, docuware]
        solutions: [enterprise content management, electronic records]
        terms: [document management, records management, enterprise content, ecm, edms, edrms]
      - slug: records-digitisation
        name: records digitisation
        products: [kofax]
        solutions: [document imaging, document scanning, records scanning, digitization, digitisation]
        terms: [microfilm]
        phrases: [digitizing]
      - slug: records-requests
        name: public records request software
        products: [nextrequest, govqa, justfoia, foiaxpress]
        solutions: [records request management, foia tracking]
        terms: [public records, records request, foia, freedom of information]
      - slug: e-signature
        name: e-signature software
        products: [docusign, adobe sign]
        solutions: [electronic signature, e-signature, esignature, digital signature]
      - slug: agenda-management
        name: agenda and meeting software
        products: [legistar, primegov, escribe, boarddocs, civicclerk, modern.gov]
        solutions: [agenda management, agenda and meeting management, meeting and agenda management, legislative management, board portal]
        terms: [meeting management]
        phrases: [agenda software]
      - slug: meeting-streaming
        name: meeting streaming and captioning
        products: [swagit]
        solutions: [video streaming, live streaming, meeting streaming, webcasting, closed captioning]
        terms: [council chamber]
        phrases: [captioning, streaming]
      - slug: redaction
        name: redaction software
        solutions: [video redaction]
        terms: [redaction]
        phrases: [redaction software]
  - slug: public-safety
    name: Public safety
    description: police, fire and EMS systems, dispatch, radio, cameras, physical access control
    products: [motorola, lexipol, powerdms, firstnet, iapro]
    solutions: [weapons detection]
    terms: [police, sheriff, law enforcement, fire department, fire station, fire rescue, ems, ambulance, land mobile, camera, surveillance, badge, license plate, gunshot, crime, criminal, forensic, evidence, investigation, investigative, mugshot, citation, officer, patrol, mobile data, security system, panic, tactical, first responder, covert]
    needs:
      - slug: dispatch-records
        name: dispatch and police records systems
        products: [mark43, spillman, tritech, coplogic]
        solutions: [cad/rms, computer aided dispatch, dispatch console, mobile data terminal]
        terms: [dispatch]
        phrases: [cad, rms, police record, police record management, law enforcement record]
      - slug: body-cameras
        name: body-worn and in-car cameras
        products: [axon, watchguard video]
        solutions: [body camera, dash camera, in-car video, in-car camera]
        terms: [body worn]
        phrases: [bodycam]
      - slug: digital-evidence
        name: digital evidence management
        products: [evidence.com]
        solutions: [digital evidence]
        phrases: [evidence management]
      - slug: plate-readers
        name: licence plate readers
        products: [flock safety, vigilant solutions]
        solutions: [license plate recognition, alpr, anpr]
        terms: [lpr]
        phrases: [license plate reader]
      - slug: radio
        name: radio systems
        products: [zetron]
        solutions: [p25, land mobile radio]
        terms: [radio]
        phrases: [radio system, lmr]
      - slug: 911-calls
        name: 911 call systems
        products: [rapidsos]
        solutions: [ng911, ng 911, ng9-1-1, next generation 911, next generation 9-1-1, e911, call handling, logging recorder]
        terms: ["911", 9-1-1, psap]
      - slug: video-surveillance
        name: video surveillance
        products: [genetec, avigilon, milestone xprotect, verkada]
        solutions: [video management system, video analytics]
        terms: [cctv, video management]
        phrases: [video surveillance, security camera, surveillance camera, camera system, surveillance system, closed circuit, surveillance technology]
      - slug: physical-access-control
        name: physical access control
        products: [lenel, c-cure, ccure]
        solutions: [electronic access control, card access]
        terms: [access control, card reader, intrusion detection]
        phrases: [physical access control, badging, electronic security system]
      - slug: drones
        name: drones
        solutions: [drone as first responder]
        terms: [drone]
        phrases: [drone program, uas, unmanned aerial, unmanned aircraft, suas]
      - slug: drone-detection
        name: drone detection
        phrases: [drone detection, counter uas, counter drone, c uas, counter unmanned]
      - slug: gunshot-detection
        name: gunshot detection
        products: [shotspotter, soundthinking]
        solutions: [gunshot detection]
      - slug: fire-ems-records
        name: fire and EMS records software
        products: [imagetrend, firehouse software]
        solutions: [epcr, electronic patient care]
        phrases: [patient care reporting, fire record, neris]
      - slug: station-alerting
        name: station alerting systems
        solutions: [fire station alerting]
        phrases: [station alerting]
      - slug: biometric-identification
        name: biometric identification
        products: [idemia, clearview ai]
        solutions: [facial recognition, live scan, livescan, afis, biometric identification]
        terms: [fingerprint]
        phrases: [biometric]
      - slug: digital-forensics
        name: digital forensics tools
        products: [cellebrite, graykey, magnet forensics, encase]
        solutions: [digital forensics]
        phrases: [forensic software]
      - slug: duress-alarms
        name: duress alarms
        terms: [duress]
        phrases: [duress alarm, panic button, panic alarm]
      - slug: crime-analysis
        name: investigation and crime analysis tools
        products: [coplink, penlink, accurint]
        solutions: [real time crime center]
        phrases: [crime analysis, crime mapping]
      - slug: electronic-citations
        name: electronic citations
        solutions: [e-citation, ecitation, electronic citation, e-ticketing]
  - slug: emergency-management
    name: Emergency management
    description: mass notification, hazard warning, disaster response and recovery
    products: [genasys, zonehaven, hazus]
    solutions: [evacuation management]
    terms: [emergency management, emergency operations, eoc, disaster response, disaster assistance, damage assessment, evacuation, hazard, wildfire, earthquake, tsunami, hurricane, tornado, severe weather, crisis, situational awareness, continuity of operations, fema, preparedness]
    needs:
      - slug: mass-notification
        name: mass notification systems
        products: [everbridge, codered, onsolve, rave alert, alertus, athoc, informacast]
        solutions: [emergency notification, emergency alerting, emergency alert system, alert and warning, public warning system, reverse 911, ipaws]
        terms: [mass notification, emergency alert, public warning, warning siren, outdoor warning, giant voice]
        phrases: [mass warning, siren]
      - slug: emergency-operations
        name: emergency management software
        products: [webeoc, veoci, juvare, crisis track]
        solutions: [incident management system]
        terms: [incident command]
        phrases: [emergency management software, emergency management system, emergency operation center, incident management, crisis management]
      - slug: hazard-warning
        name: flood and wildfire warning systems
        products: [shakealert]
        solutions: [early warning system, flood warning system, wildfire detection]
        terms: [early warning, flood warning, flood forecasting]
        phrases: [flood monitoring, flood sensor]
  - slug: courts-justice
    name: Courts and justice
    description: court, prosecution, legal, corrections and probation systems
    products: [imanage]
    solutions: [online dispute resolution, e-warrant, victim notification]
    terms: [court, judicial, judiciary, juror, docket, prosecutor, prosecution, attorney, public defender, legal, litigation, jail, inmate, prison, prisoner, offender, corrections, correctional, detention, probation, parole, pretrial, juvenile, tribunal, hearings, warrant]
    needs:
      - slug: court-case-management
        name: court and legal case management
        products: [tyler odyssey, ecourt, journal technologies, prosecutor by karpel, caseload explorer, prolaw]
        phrases: [case management, court case management, docketing, matter management, court management]
      - slug: e-filing
        name: e-filing
        solutions: [e-filing, efiling, electronic filing]
      - slug: jail-management
        name: jail management software
        solutions: [jail management, offender management system]
        phrases: [offender management, inmate management]
      - slug: electronic-monitoring
        name: electronic monitoring of offenders
        solutions: [electronic monitoring, gps monitoring]
        phrases: [offender monitoring]
      - slug: inmate-communications
        name: inmate communications
        products: [securus, viapath, global tel link]
        solutions: [video visitation, inmate telephone, inmate phone, inmate calling, inmate communication, inmate tablet]
      - slug: e-discovery
        name: e-discovery software
        products: [relativity, everlaw]
        solutions: [e-discovery, ediscovery]
        phrases: [document review]
      - slug: legal-research
        name: legal research tools
        products: [westlaw, lexisnexis, lexis, bloomberg law]
        solutions: [online legal research, legal research database]
        terms: [law library]
        phrases: [legal research]
      - slug: jury-management
        name: jury management software
        solutions: [jury management]
        terms: [jury]
      - slug: courtroom
        name: courtroom technology
        products: [for the record ftr]
        solutions: [digital court recording, courtroom technology, virtual hearing]
        terms: [courtroom]
  - slug: health-human-services
    name: Health and human services
    description: health records, public health, benefits, child welfare, social case management
    products: [uptodate, nuance dragon, powerscribe, vocera, micromedex, redcap]
    solutions: [health information exchange, electronic visit verification, electronic benefit transfer, ebt, ewic, e-prescribing, prescription drug monitoring, all payer claims]
    terms: [patient, clinical, clinic, hospital, prescription, public health, disease, epidemiology, medicare, snap, wic, child support, child care, foster care, social services, human services, behavioral health, mental health, aging, vital records, unemployment insurance, radiology, nurse, nursing, medical, health, healthcare, dental, referral]
    needs:
      - slug: health-records
        name: electronic health records
        products: [epic systems, cerner, oracle health, meditech, allscripts, eclinicalworks, nextgen healthcare, athenahealth, netsmart, myavatar, systmone, emis]
        solutions: [patient portal, practice management system]
        terms: [health record, medical record, ehr, emr]
        phrases: [electronic health record, electronic medical record, ehr system]
      - slug: social-case-management
        name: social services case management
        products: [unite us, findhelp, liquidlogic]
        solutions: [ccwis, closed loop referral]
        terms: [child welfare, social care]
        phrases: [case management]
      - slug: benefits-eligibility
        name: benefits eligibility systems
        products: [curam]
        solutions: [integrated eligibility, eligibility system]
        terms: [eligibility]
        phrases: [benefit enrollment]
      - slug: medicaid
        name: Medicaid systems
        solutions: [mmis, medicaid enterprise]
        terms: [medicaid]
      - slug: telehealth
        name: telehealth
        solutions: [telehealth, telemedicine, telecare, remote patient monitoring]
        phrases: [virtual care]
      - slug: medical-imaging
        name: medical imaging systems
        terms: [pacs]
        phrases: [picture archive, picture archiving, teleradiology]
      - slug: pharmacy
        name: pharmacy systems
        terms: [pharmacy]
      - slug: disease-surveillance
        name: disease surveillance and immunisation registries
        solutions: [immunization registry, disease surveillance system]
        terms: [immunization]
        phrases: [disease surveillance, immunisation]
      - slug: laboratory-information
        name: laboratory information systems
        solutions: [laboratory information, lims]
      - slug: nurse-call
        name: nurse call systems
        phrases: [nurse call]
  - slug: housing-homelessness
    name: Housing and homelessness
    description: housing programmes, rental registries, homelessness information systems
    solutions: [choice based lettings]
    terms: [housing, continuum of care, shelter, tenant, tenancy, landlord, section 8, voucher, eviction, lettings, mortgage, cdbg, encampment]
    needs:
      - slug: hmis
        name: a homelessness information system
        products: [bitfocus, clarity human services, clienttrack]
        solutions: [hmis, homeless management information]
        terms: [homeless, homelessness, coordinated entry]
        phrases: [homeless management, shelter bed]
      - slug: rental-registry
        name: a rental registry
        solutions: [rental registry, rent registry]
        terms: [rent stabilization]
        phrases: [rental registration]
      - slug: housing-programmes
        name: housing programme software
        products: [yardi, emphasys, neighborly software, rentcafe, mri software, realpage]
        solutions: [housing management system, housing portal, online waitlist]
        terms: [rental assistance, waitlist]
        phrases: [housing management, housing choice voucher, affordable housing, housing software]
  - slug: transportation-mobility
    name: Transportation and mobility
    description: transit, fares, traffic, parking, tolling, airports, micromobility
    products: [iteris, vissim]
    solutions: [mobility as a service, connected vehicle, pay by phone, weigh in motion, flight information display]
    terms: [transit, bus, rail, passenger, traffic, airport, aviation, flight, air traffic, micromobility, scooter, bike share, bikeshare, curb, transportation, highway, freeway, message sign, red light, crash, driver license, motor vehicle, ferry, travel demand]
    needs:
      - slug: parking
        name: parking technology
        products: [parkmobile, paybyphone, t2 systems, flowbird]
        solutions: [pay by plate, mobile parking, smart parking, parking guidance, parking access and revenue control, parcs, parking pay station, parking citation management]
        terms: [parking]
        phrases: [parking management, parking meter, parking enforcement, parking permit, parking payment, curb management]
      - slug: fare-collection
        name: fare collection systems
        products: [genfare, masabi]
        solutions: [automated fare collection, fare collection system, fare payment, mobile ticketing]
        terms: [fare, farebox]
        phrases: [fare collection]
      - slug: traffic-management
        name: traffic signal and management systems
        products: [econolite]
        solutions: [transit signal priority, advanced traffic management, adaptive signal control, adaptive traffic, traffic management system, dynamic message sign]
        terms: [intelligent transportation, signal controller, signal timing, vehicle detection]
        phrases: [traffic signal, traffic management, adaptive signal, signal priority]
      - slug: traffic-data
        name: traffic counts and data
        products: [miovision, inrix, streetlight data]
        phrases: [traffic data, traffic count, traffic counter]
      - slug: transit-scheduling
        name: transit scheduling and dispatch software
        products: [trapeze, clever devices, hastus, optibus, ecolane, routematch]
        solutions: [cad/avl, bus routing, paratransit scheduling, microtransit scheduling, transit scheduling]
        terms: [paratransit, microtransit]
        phrases: [demand response]
      - slug: passenger-information
        name: passenger information systems
        products: [swiftly]
        solutions: [automatic passenger counter, automated passenger counting, real time passenger information, trip planner, real time arrival, gtfs]
        phrases: [passenger information, passenger counter, passenger counting]
      - slug: tolling
        name: tolling systems
        products: [transcore, kapsch]
        solutions: [electronic toll, toll collection system]
        terms: [toll, tolling]
      - slug: automated-traffic-enforcement
        name: automated traffic enforcement
        solutions: [speed camera, red light camera, photo enforcement, automated enforcement]
        phrases: [speed safety]
  - slug: public-works-assets
    name: Public works and assets
    description: asset, work order, fleet, facility and capital project management
    products: [assetworks, metasys, rsmeans, aashtoware]
    solutions: [route optimization]
    terms: [space management, building management system, capital program, capital improvement, public works, snow plow, inventory, cost estimating, tree inventory, vehicle diagnostic, engineering design, lease management]
    needs:
      - slug: asset-management
        name: asset and work order management
        products: [cityworks, cartegraph, lucity, maximo, infor eam, hansen software, vueworks, archibus, tririga]
        solutions: [enterprise asset management, asset management system, work order management, work order system, maintenance management system, iwms, cafm]
        terms: [asset management, work order, cmms, eam, maintenance management, facility management]
      - slug: rfid-asset-tracking
        name: RFID asset tracking
        phrases: [rfid, radio frequency identification]
      - slug: fleet-management
        name: fleet management and telematics
        products: [fleetfocus, geotab, samsara, fuelmaster]
        solutions: [fleet management system, fuel management system, automatic vehicle location, automated vehicle location, avl, gps tracking, vehicle tracking]
        terms: [fleet, telematics, vehicle location, fuel management]
        phrases: [fleet management]
      - slug: capital-projects
        name: capital project management software
        products: [procore, e-builder, primavera, kahua, aurigo]
        solutions: [project management information, pmis]
        terms: [capital project, construction management, project management]
      - slug: pavement-management
        name: pavement management
        products: [streetsaver]
        solutions: [pavement management system]
        terms: [pavement]
        phrases: [pavement management, pavement condition]
      - slug: inventory-tracking
        name: inventory tracking
        solutions: [inventory management system]
        terms: [warehouse management]
        phrases: [inventory management, inventory tracking]
      - slug: smart-streetlights
        name: smart streetlights
        solutions: [smart streetlight]
        terms: [streetlight, street light]
      - slug: engineering-design
        name: engineering design software
        products: [projectwise, microstation, autocad, autodesk, revit, bluebeam]
        solutions: [building information modeling]
        terms: [bim]
  - slug: utilities
    name: Utilities
    description: "water, sewer, power and waste: metering, SCADA, billing, quality monitoring"
    products: [infowater, innovyze, watersmart, wincan]
    terms: [utility, water, wastewater, sewer, stormwater, treatment plant, pump station, lift station, hydraulic model, backflow, pretreatment, electric, power system, substation, grid, outage, refuse, landfill, irrigation, natural gas, energy trading]
    needs:
      - slug: smart-metering
        name: smart metering
        products: [itron, sensus, badger meter, aclara, landis+gyr]
        solutions: [advanced metering, automated meter reading, automatic meter reading, smart meter, meter data management]
        terms: [meter reading, metering, water meter, ami, amr]
        phrases: [smart water meter, meter data, metering infrastructure, automated metering]
      - slug: utility-billing
        name: utility billing software
        products: [cayenta]
        solutions: [utility billing system, customer information system]
        phrases: [utility billing, water billing, billing]
      - slug: scada
        name: SCADA and telemetry
        products: [wonderware, osisoft, vtscada, factorytalk, allen-bradley]
        solutions: [supervisory control]
        terms: [scada, telemetry, plc, rtu]
        phrases: [scada system, process control]
      - slug: leak-detection
        name: leak detection
        solutions: [acoustic leak detection, satellite leak detection]
        terms: [leak detection]
        phrases: [water loss]
      - slug: water-quality-monitoring
        name: water quality monitoring
        products: [hach wims]
        phrases: [water quality]
      - slug: waste-collection
        name: waste collection technology
        products: [routeware]
        terms: [solid waste, recycling]
        phrases: [waste collection]
      - slug: grid-management
        name: grid and outage management
        solutions: [outage management, advanced distribution management, smart grid]
        terms: [distribution management]
        phrases: [derms, adms]
  - slug: climate-environment
    name: Climate and environment
    description: emissions, energy use, EV charging, air and environmental monitoring
    products: [envirosuite, earthsoft, energy star portfolio manager]
    solutions: [environmental sensor]
    terms: [carbon, climate, sustainability, net zero, energy use, energy efficiency, energy data, electric vehicle, environmental, noise monitoring, pollution, solar, wildlife, habitat, weather station, hazardous waste, conservation, fisheries]
    needs:
      - slug: ev-charging
        name: EV charging
        products: [chargepoint]
        solutions: [ev charging network, charge management]
        terms: [ev charging, ev charger, charging station, charge point, evse]
        phrases: [electric vehicle charging, electric vehicle charger]
      - slug: energy-management
        name: energy management systems
        products: [energycap]
        solutions: [energy management information, utility bill management]
        terms: [energy management, energy monitoring, energy benchmarking, building automation]
      - slug: air-quality-monitoring
        name: air quality monitoring
        products: [purpleair, aclima, airvision]
        solutions: [air quality sensor, air sensor network]
        terms: [air quality, air monitoring]
      - slug: emissions-tracking
        name: emissions tracking software
        products: [clearpath iclei, watershed climate]
        solutions: [carbon accounting, emissions tracking, continuous emissions monitoring]
        terms: [emissions, greenhouse gas, ghg]
        phrases: [climate action]
  - slug: planning-gis
    name: Planning and GIS
    description: GIS, imagery, land records, zoning, economic development
    products: [trimble, pix4d, erdas, costar, urbanfootprint, implan, lightcast]
    solutions: [digital twin, geocoding, parcel fabric, remote sensing]
    terms: [mapping, map, aerial, parcel, land use, cadastral, deed, recorder, economic development, urban planning, planning application, local plan, addressing, gazetteer, gnss, surveying, photogrammetry, real estate data, site selection]
    needs:
      - slug: gis
        name: GIS software and services
        products: [esri, arcgis, arcview, arcinfo, mapinfo, qgis, geocortex, mapbox]
        solutions: [geographic information, geospatial data, web mapping]
        terms: [gis, geospatial]
      - slug: aerial-imagery
        name: aerial imagery and lidar
        products: [nearmap, eagleview, pictometry, cyclomedia]
        solutions: [orthoimagery, orthophoto, orthophotography, aerial imagery, oblique imagery, satellite imagery, street level imagery, aerial lidar, lidar data, lidar acquisition]
        terms: [imagery, lidar]
        phrases: [aerial photography]
      - slug: land-records
        name: land records systems
        solutions: [land records system, e-recording]
        terms: [land records]
      - slug: zoning
        name: zoning software
        products: [gridics]
        terms: [zoning]
  - slug: education-community
    name: Education and community
    description: schools, libraries, parks and recreation, culture
    products: [tessitura, pastperfect]
    solutions: [self check, online registration, ticketing system, collections management system]
    terms: [school, student, teacher, instructional, k-12, pupil, campus, university, college, academic, admissions, financial aid, library, patron, journals, parks, campground, campsite, golf, leisure, museum, arts, cultural, ticketing, box office, theater, zoo, youth, education, educational, tourism]
    needs:
      - slug: library-systems
        name: library systems
        products: [sirsidynix, polaris ils, ex libris, oclc, bibliotheca, bibliocommons, envisionware]
        solutions: [integrated library system, library management system, library automation, self checkout]
        phrases: [integrated library, library system, library management]
      - slug: digital-library-content
        name: digital library content
        products: [overdrive, proquest, ebsco, jstor]
        solutions: [e-book, ebook]
        phrases: [audiobook, audio book]
      - slug: recreation
        name: recreation and reservation software
        products: [activenet, rectrac, civicrec, perfectmind]
        solutions: [recreation management system, online reservation, reservation system, tee time]
        terms: [recreation]
        phrases: [recreation management, campground reservation, park reservation, facility reservation]
      - slug: student-information
        name: a student information system
        products: [powerschool, infinite campus, ellucian]
        solutions: [student information]
        phrases: [student record]
      - slug: classroom-technology
        name: classroom technology
        products: [blackboard, instructure, canvas lms, moodle, turnitin, i-ready]
        solutions: [digital curriculum, online curriculum, online tutoring, online assessment, edtech, educational technology, instructional technology, interactive whiteboard, interactive flat panel]
        terms: [classroom, curriculum, tutoring]
  - slug: elections
    name: Elections
    description: voter registration, ballots, poll books, campaign finance
    products: [clear ballot, tenex, runbeck, ballottrax, democracy live, vr systems]
    solutions: [election management system, election night reporting]
    terms: [election, electoral, voter, voting, poll worker, polling place, precinct, redistricting, vote by mail, absentee, petition signature, candidate filing, canvass]
    needs:
      - slug: voting-systems
        name: voting systems
        products: [dominion voting, es&s, hart intercivic]
        solutions: [voting system, voting machine, ballot marking device, ballot tabulator, ballot tracking, ballot on demand, electronic voting]
        terms: [ballot, tabulator]
        phrases: [voting equipment, tabulation]
      - slug: voter-registration
        name: voter registration systems
        solutions: [voter registration system]
        phrases: [voter registration]
      - slug: poll-books
        name: electronic poll books
        products: [knowink, poll pad]
        solutions: [electronic poll book, electronic pollbook, e-pollbook, epollbook]
        terms: [poll book, pollbook]
      - slug: campaign-finance
        name: campaign finance software
        products: [netfile]
        solutions: [campaign finance filing]
        terms: [campaign finance, lobbyist]
