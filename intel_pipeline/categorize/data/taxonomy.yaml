# The categories of relevant signals. To use your own, copy this file and set INTEL_TAXONOMY_FILE.
# Only slug and description are required.
#   terms:    words that point to the category once a signal is known to be about technology
#   products: names that show both that a signal is about technology and where it belongs
#   general:  the category takes what names no government function
categories:
  - slug: permitting-licensing
    name: Permitting and licensing
    description: permits, plan review, business and professional licences, inspections, code enforcement
    terms: [permit, permitting, plan review, plan check, eplan, business license, professional license, occupational license, licensing board, building inspection, code enforcement, code compliance, building department, building and safety, community development, short term rental, pet licensing, dog license, liquor license, cannabis, seed to sale, restaurant inspection, building control, land management, contractor registration, certificate of occupancy]
    products: [accela, energov, cityview, citizenserve, clariti, cloudpermit, projectdox, avolve, smartgov, viewpoint cloud, trakit, etrakit, permits plus, mygov, govpilot, camino permit, host compliance, metrc, idox uniform, digeplan, mylicense]
  - slug: resident-engagement
    name: Resident engagement
    description: surveys, public comment, newsletters, social media, translation, outreach tools
    terms: [survey tool, online survey, survey software, survey platform, public comment, newsletter, social media, translation, outreach, community engagement, civic engagement, public engagement, resident engagement, citizen engagement, public participation, public consultation, email marketing, media monitoring, text messaging, resident feedback, participatory budgeting, volunteer, digital signage, press release, language access, marketing]
    products: [govdelivery, qualtrics, surveymonkey, survey monkey, hootsuite, sprout social, sprinklr, mailchimp, constant contact, zencity, publicinput, social pinpoint, engagementhq, citizenlab, polco, meltwater, cision, wordly, citizen space, medallia, alchemer, flashvote]
  - slug: service-requests
    name: Service requests
    description: 311, constituent CRM, contact centres, queueing and appointments
    terms: ["311", crm, customer relationship, constituent, contact center, contact centre, call center, call centre, ccaas, ivr, interactive voice, automatic call distribution, queue, queuing, queueing, appointment, service request, citizen request, complaint, hotline, customer service, customer flow, correspondence, report a problem]
    products: [seeclickfix, qalert, qscend, genesys, five9, nice cxone, incontact, amazon connect, talkdesk, qmatic, qless, q-flow, zendesk, salesforce, lagan, verint, calabrio, fixmystreet, citysourced, dynamics crm, siebel]
  - slug: digital-services
    name: Digital services
    description: websites, portals, online forms, resident identity, web accessibility
    terms: [website, web site, web design, web development, web content, web hosting, web portal, resident portal, citizen portal, online form, digital form, e-form, eform, web accessibility, digital accessibility, wcag, section 508, digital identity, identity verification, identity proofing, intranet, mobile app, user experience, digital service, e-government, online services, content management system, domain name]
    products: [drupal, wordpress, sitecore, acquia, siteimprove, monsido, audioeye, civicplus, civicengage, opencities, govaccess, revize, jadu, umbraco, jotform, formstack, seamlessdocs, simpligov, login.gov, id.me, adobe experience manager]
  - slug: finance-budgeting
    name: Finance and budgeting
    description: ERP, accounting, budgeting, treasury, audit
    terms: [erp, enterprise resource planning, accounting, budget, budgeting, treasury, audit, auditing, financial, finance, general ledger, accounts payable, accounts receivable, investment, debt management, cash management, fixed asset, gasb, acfr, expense, cost allocation, reconciliation, portfolio, bond, invoice, risk management information, claims management]
    products: [munis, oracle financials, oracle e-business, oracle fusion, peoplesoft financials, s/4hana, sap erp, cgi advantage, questica, cleargov, opengov, workiva, debtbook, sympro, quickbooks, jd edwards, lawson, unit4, agresso, hyperion, caseware, teammate, concur, bloomberg terminal, netsuite, springbrook, caselle]
  - slug: payments-revenue
    name: Payments and revenue
    description: card payments, cashiering, tax, assessment, collections
    terms: [payment, credit card, debit card, merchant, cashiering, cashier, cash register, point of sale, tax, property assessment, assessor, appraisal, cama, debt collection, collections, revenue, lockbox, remittance, check scanner, check processing, bill pay, council tax, business rates, income management, unclaimed property, delinquent]
    products: [paymentus, invoice cloud, invoicecloud, payit, point and pay, govolution, elavon, worldpay, paypal, gentax, iasworld, inovah, taxsys, aumentum, verifone, ingenico, gov.uk pay]
  - slug: procurement-grants
    name: Procurement and grants
    description: e-procurement, contract, supplier and grant management
    terms: [e-procurement, eprocurement, electronic procurement, procurement system, procurement software, procurement platform, purchasing system, purchasing software, contract management, contract lifecycle, contract writing, contract compliance, supplier management, supplier portal, supplier diversity, vendor management, vendor portal, vendor registration, grant management, grants management, grants, grantee, e-sourcing, e-tendering, electronic bidding, online bidding, reverse auction, online auction, spend analysis, procure to pay, certified payroll, insurance certificate]
    products: [ariba, coupa, jaggaer, ivalua, ecivis, amplifund, fluxx, submittable, b2gnow, lcptracker, cobblestone, icertis, grantsolutions, govspend, govwin]
  - slug: workforce-hr
    name: Workforce and HR
    description: payroll, time keeping, recruiting, pensions, staff training platforms
    terms: [payroll, timekeeping, time keeping, time and attendance, time clock, timesheet, recruiting, recruitment, applicant, pension, retirement, human resources, human capital, hr, hris, hcm, hrms, learning management, lms, e-learning, elearning, online training, training platform, employee, personnel, onboarding, talent, performance appraisal, staff scheduling, workforce management, rostering, benefits administration, background check, leave management, workers compensation]
    products: [neogov, kronos, ukg, workday, successfactors, taleo, cornerstone ondemand, ceridian, dayforce, paycom, timeclock plus, skillsoft, linkedin learning, linkedin recruiter, pluralsight, udemy, telestaff, itrent, jobaps, icims, bamboohr, articulate 360]
  - slug: cybersecurity
    name: Cybersecurity
    description: security tools and services, access management, compliance, privacy
    terms: [cyber, cybersecurity, information security, it security, network security, data security, security software, firewall, antivirus, anti-virus, malware, ransomware, phishing, endpoint protection, endpoint detection, edr, xdr, siem, penetration test, penetration testing, vulnerability, zero trust, identity and access, identity management, privileged access, multi-factor, multifactor, mfa, two factor, single sign-on, encryption, pki, ssl, security operations center, threat intelligence, intrusion prevention, data loss prevention, privacy, pci, ciso, email security, web filtering, ddos, information assurance, vpn, authentication, security awareness]
    products: [crowdstrike, palo alto networks, fortinet, fortigate, sentinelone, zscaler, okta, cyberark, beyondtrust, sailpoint, tenable, nessus, qualys, rapid7, splunk, proofpoint, mimecast, knowbe4, mcafee, trellix, symantec, sophos, trend micro, sonicwall, checkpoint software, cisco duo, yubikey, rsa securid, varonis, tanium, forescout, darktrace, netskope, imperva, digicert, entrust, onetrust, veracode, fireeye, mandiant, forcepoint, websense, barracuda, arctic wolf, burp suite, imprivata, malwarebytes, carbon black, logrhythm, qradar, gigamon, cloudflare]
  - slug: it-infrastructure
    name: IT infrastructure
    description: cloud, networks, telecom, broadband, devices, general software and IT support
    general: true
    terms: [cloud hosting, data center, data centre, server, storage, backup, network, ethernet, switches, router, wi-fi, wifi, wireless, broadband, internet, telecom, telecommunication, telephone, telephony, voip, pbx, cellular, laptop, desktop, workstation, tablet, printer, help desk, service desk, mainframe, virtualization, cabling, fiber optic, operating system, it consulting, it staffing, it support, middleware]
    products: [microsoft, office 365, m365, azure, aws, amazon web services, google cloud, google workspace, cisco, smartnet, meraki, juniper networks, aruba, extreme networks, arista, dell, poweredge, hpe, hewlett packard, lenovo, ibm, oracle, vmware, citrix, nutanix, netapp, pure storage, emc, veeam, commvault, rubrik, cohesity, veritas, red hat, linux, unix, solaris, sql server, servicenow, solarwinds, atlassian, jira, github, gitlab, adobe, acrobat, avaya, mitel, nortel, webex, zoom licenses, ipad, iphone, macbook, toughbook, chromebook, starlink, infoblox, ivanti, manageengine, bmc, novell, compuware, micro focus, mulesoft, dynatrace, datadog, jamf, smartsheet, gartner, cradlepoint, sharepoint, visual studio, teamviewer, sybase, riverbed, netscout, polycom, crestron]
  - slug: data-ai
    name: Data and AI
    description: analytics, warehouses, open data, data subscriptions, AI and automation
    terms: [analytics, data warehouse, data lake, lakehouse, open data, data subscription, database subscription, online database, data feed, data license, business intelligence, dashboard, artificial intelligence, ai, machine learning, generative, large language model, llm, chatbot, robotic process, rpa, data science, data governance, data management, data integration, data platform, data quality, data visualization, etl, statistical, predictive, master data, big data, market data, data services]
    products: [tableau, power bi, qlik, snowflake, databricks, palantir, alteryx, informatica, cognos, microstrategy, business objects, crystal reports, spss, stata, sas software, sas institute, matlab, socrata, uipath, automation anywhere, chatgpt, openai, copilot, collibra, teradata, cloudera, dun & bradstreet, placer.ai, statista, pitchbook]
  - slug: records-meetings
    name: Records and meetings
    description: documents, archives, records requests, e-signature, agendas, meeting streaming
    terms: [document management, records management, electronic records, document imaging, document scanning, digitization, digitisation, archive, archiving, public records, records request, foia, freedom of information, e-signature, esignature, electronic signature, digital signature, agenda management, agenda, meeting management, meeting streaming, council chamber, webcasting, closed captioning, legislative, city clerk, enterprise content, ecm, edms, edrms, microfilm, retention, codification, redaction, board portal, video streaming]
    products: [laserfiche, onbase, hyland, opentext, documentum, filenet, docuware, kofax, docusign, adobe sign, granicus, legistar, primegov, escribe, boarddocs, civicclerk, municode, nextrequest, govqa, justfoia, foiaxpress, archivesocial, smarsh, preservica, swagit, modern.gov]
  - slug: public-safety
    name: Public safety
    description: police, fire and EMS systems, dispatch, radio, cameras, physical access control
    terms: [police, sheriff, law enforcement, fire department, fire station, fire rescue, ems, ambulance, dispatch, "911", 9-1-1, ng911, e911, psap, cad/rms, radio, p25, land mobile, body worn, body-worn, body camera, in-car video, camera, cctv, surveillance, access control, card reader, badge, license plate, alpr, lpr, anpr, gunshot, crime, criminal, forensic, evidence, investigation, investigative, fingerprint, afis, livescan, live scan, mugshot, citation, officer, patrol, mobile data, epcr, intrusion detection, security system, video management, duress, panic, tactical, drone, first responder, covert]
    products: [axon, evidence.com, motorola, flock safety, shotspotter, soundthinking, mark43, spillman, tritech, cellebrite, graykey, magnet forensics, encase, coplink, coplogic, lexipol, powerdms, imagetrend, firehouse software, rapidsos, genetec, avigilon, milestone xprotect, verkada, lenel, c-cure, ccure, watchguard video, vigilant solutions, firstnet, zetron, penlink, accurint, iapro, idemia, clearview ai]
  - slug: emergency-management
    name: Emergency management
    description: mass notification, hazard warning, disaster response and recovery
    terms: [mass notification, emergency notification, emergency alert, alert and warning, public warning, early warning, warning siren, outdoor warning, giant voice, ipaws, emergency management, emergency operations, eoc, disaster response, disaster assistance, damage assessment, evacuation, hazard, flood warning, flood forecasting, wildfire, earthquake, tsunami, hurricane, tornado, severe weather, crisis, incident command, situational awareness, continuity of operations, reverse 911, fema, preparedness]
    products: [everbridge, codered, onsolve, rave alert, alertus, athoc, webeoc, veoci, juvare, genasys, zonehaven, crisis track, informacast, shakealert, hazus]
  - slug: courts-justice
    name: Courts and justice
    description: court, prosecution, legal, corrections and probation systems
    terms: [court, courtroom, judicial, judiciary, jury, juror, e-filing, efiling, docket, prosecutor, prosecution, attorney, public defender, legal, litigation, e-discovery, ediscovery, law library, jail, inmate, prison, prisoner, offender, corrections, correctional, detention, probation, parole, pretrial, electronic monitoring, juvenile, tribunal, hearings, victim notification, warrant]
    products: [westlaw, lexisnexis, lexis, tyler odyssey, ecourt, journal technologies, relativity, everlaw, prosecutor by karpel, for the record ftr, securus, viapath, global tel link, caseload explorer, prolaw, imanage, bloomberg law]
  - slug: health-human-services
    name: Health and human services
    description: health records, public health, benefits, child welfare, social case management
    terms: [health record, medical record, ehr, emr, patient, clinical, clinic, hospital, pharmacy, prescription, telehealth, telemedicine, telecare, public health, immunization, disease, epidemiology, medicaid, medicare, mmis, eligibility, snap, wic, ebt, child welfare, child support, child care, foster care, ccwis, social services, human services, social care, behavioral health, mental health, aging, vital records, unemployment insurance, radiology, pacs, nurse, nursing, medical, health, healthcare, dental, laboratory information, referral]
    products: [epic systems, cerner, oracle health, meditech, allscripts, eclinicalworks, nextgen healthcare, athenahealth, netsmart, myavatar, unite us, findhelp, liquidlogic, systmone, emis, uptodate, nuance dragon, powerscribe, vocera, curam, micromedex, redcap]
  - slug: housing-homelessness
    name: Housing and homelessness
    description: housing programmes, rental registries, homelessness information systems
    terms: [housing, homeless, homelessness, hmis, coordinated entry, continuum of care, shelter, rental registry, rent registry, rental assistance, rent stabilization, tenant, tenancy, landlord, section 8, voucher, eviction, lettings, mortgage, cdbg, encampment, waitlist]
    products: [yardi, emphasys, bitfocus, clarity human services, clienttrack, neighborly software, rentcafe, mri software, realpage]
  - slug: transportation-mobility
    name: Transportation and mobility
    description: transit, fares, traffic, parking, tolling, airports, micromobility
    terms: [transit, bus, rail, fare, farebox, paratransit, microtransit, passenger, traffic, intelligent transportation, signal controller, signal timing, parking, toll, tolling, airport, aviation, flight, air traffic, micromobility, scooter, bike share, bikeshare, curb, transportation, highway, freeway, message sign, vehicle detection, photo enforcement, red light, speed camera, cad/avl, gtfs, crash, driver license, motor vehicle, ferry, travel demand, connected vehicle, weigh in motion]
    products: [trapeze, clever devices, swiftly, hastus, optibus, genfare, masabi, parkmobile, paybyphone, t2 systems, flowbird, econolite, miovision, iteris, inrix, streetlight data, vissim, transcore, kapsch, ecolane, routematch]
  - slug: public-works-assets
    name: Public works and assets
    description: asset, work order, fleet, facility and capital project management
    terms: [asset management, work order, cmms, eam, maintenance management, fleet, telematics, vehicle tracking, vehicle location, avl, fuel management, facility management, facilities management, cafm, iwms, space management, building automation, building management system, capital project, capital program, capital improvement, construction management, project management, pavement, public works, streetlight, street light, snow plow, inventory, warehouse management, bim, cost estimating, tree inventory, vehicle diagnostic, engineering design, lease management]
    products: [cityworks, cartegraph, lucity, maximo, assetworks, fleetfocus, infor eam, hansen software, vueworks, archibus, tririga, geotab, samsara, fuelmaster, procore, e-builder, primavera, kahua, aurigo, projectwise, microstation, autocad, autodesk, revit, bluebeam, metasys, rsmeans, streetsaver, aashtoware]
  - slug: utilities
    name: Utilities
    description: "water, sewer, power and waste: metering, SCADA, billing, quality monitoring"
    terms: [scada, telemetry, meter reading, metering, smart meter, water meter, ami, amr, utility, utilities, customer information system, water, wastewater, sewer, stormwater, treatment plant, pump station, lift station, hydraulic model, leak detection, backflow, pretreatment, electric, power system, substation, grid, outage, distribution management, plc, rtu, solid waste, refuse, recycling, landfill, irrigation, natural gas, energy trading]
    products: [itron, sensus, badger meter, aclara, landis+gyr, wonderware, osisoft, vtscada, factorytalk, allen-bradley, infowater, innovyze, watersmart, hach wims, routeware, cayenta, wincan]
  - slug: climate-environment
    name: Climate and environment
    description: emissions, energy use, EV charging, air and environmental monitoring
    terms: [emissions, greenhouse gas, ghg, carbon, climate, sustainability, net zero, energy management, energy use, energy monitoring, energy benchmarking, energy efficiency, energy data, ev charging, ev charger, electric vehicle, charging station, charge point, evse, air quality, air monitoring, environmental, noise monitoring, pollution, solar, wildlife, habitat, weather station, hazardous waste, conservation, fisheries]
    products: [chargepoint, energycap, purpleair, aclima, clearpath iclei, watershed climate, envirosuite, earthsoft, airvision, energy star portfolio manager]
  - slug: planning-gis
    name: Planning and GIS
    description: GIS, imagery, land records, zoning, economic development
    terms: [gis, geographic information, geospatial, mapping, map, imagery, aerial, orthophoto, orthoimagery, lidar, parcel, land records, land use, cadastral, deed, recorder, zoning, economic development, urban planning, planning application, local plan, addressing, geocoding, gazetteer, digital twin, gnss, surveying, photogrammetry, remote sensing, real estate data, site selection]
    products: [esri, arcgis, arcview, arcinfo, mapinfo, qgis, nearmap, eagleview, pictometry, cyclomedia, geocortex, trimble, pix4d, erdas, costar, urbanfootprint, gridics, implan, lightcast, mapbox]
  - slug: education-community
    name: Education and community
    description: schools, libraries, parks and recreation, culture
    terms: [school, student, classroom, teacher, curriculum, instructional, k-12, pupil, campus, university, college, academic, admissions, financial aid, tutoring, library, libraries, e-book, ebook, patron, journals, parks, recreation, campground, campsite, golf, tee time, leisure, museum, arts, cultural, ticketing, box office, theater, zoo, animal shelter, youth, education, educational, tourism]
    products: [powerschool, infinite campus, ellucian, blackboard, instructure, canvas lms, moodle, turnitin, i-ready, sirsidynix, polaris ils, ex libris, oclc, overdrive, bibliotheca, bibliocommons, envisionware, proquest, ebsco, jstor, activenet, rectrac, civicrec, perfectmind, tessitura, pastperfect]
  - slug: elections
    name: Elections
    description: voter registration, ballots, poll books, campaign finance
    terms: [election, electoral, voter, voting, ballot, poll book, pollbook, e-pollbook, poll worker, polling place, precinct, campaign finance, lobbyist, redistricting, tabulator, vote by mail, absentee, petition signature, candidate filing, canvass]
    products: [dominion voting, es&s, hart intercivic, clear ballot, knowink, poll pad, tenex, runbeck, ballottrax, netfile, democracy live, vr systems]
