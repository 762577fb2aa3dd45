# Well-known vendors, described for this project from general knowledge. Kind and depth are starting points.
# A home reads this once: later edits go through `intel vendors add`.
- name: Tyler Technologies
  website: https://www.tylertech.com
  kind: incumbent
  depth: deep
  aliases: [Tyler, Munis, EnerGov, Socrata, Tyler Tech]
  categories: [finance-budgeting, permitting-licensing, courts-justice, public-safety, payments-revenue]
  capabilities: Financial management and ERP, permitting and licensing, court case management, police records and dispatch,
    and property tax systems for cities, counties and states.
- name: OpenGov
  website: https://www.opengov.com
  kind: incumbent
  depth: deep
  aliases: [Cartegraph, ProcureNow]
  categories: [finance-budgeting, permitting-licensing, procurement-grants, public-works-assets]
  capabilities: Cloud budgeting and accounting, online permitting and licensing, e-procurement, and asset management for
    local government.
- name: Granicus
  website: https://www.granicus.com
  kind: incumbent
  depth: deep
  aliases: [Legistar, govDelivery, GovQA]
  categories: [records-meetings, resident-engagement, digital-services]
  capabilities: Agenda and meeting management, meeting streaming, public records requests, resident newsletters and government
    websites.
- name: CivicPlus
  website: https://www.civicplus.com
  kind: incumbent
  depth: deep
  aliases: [SeeClickFix, NextRequest, Municode, CivicClerk]
  categories: [digital-services, service-requests, records-meetings, education-community]
  capabilities: Municipal website design and hosting, 311 request tracking, agenda management, records requests and recreation
    registration.
- name: Accela
  website: https://www.accela.com
  kind: incumbent
  depth: deep
  categories: [permitting-licensing]
  capabilities: Building permits, plan review, business licences, inspections and code enforcement software.
- name: Bonfire
  website: https://www.gobonfire.com
  kind: adjacent
  depth: deep
  aliases: [Bonfire Interactive]
  categories: [procurement-grants]
  capabilities: Online bidding, proposal evaluation and contract management for public purchasing teams.
- name: PublicInput
  website: https://www.publicinput.com
  kind: adjacent
  depth: medium
  aliases: [Cityzen Solutions]
  categories: [resident-engagement]
  capabilities: Community engagement platform with surveys, public comment, virtual meetings and project pages.
- name: Polco
  website: https://www.polco.us
  kind: adjacent
  depth: medium
  categories: [resident-engagement]
  capabilities: Resident surveys, community benchmarks and budget simulations for local government.
- name: Zencity
  website: https://www.zencity.io
  kind: adjacent
  depth: medium
  categories: [resident-engagement, data-ai]
  capabilities: Measures resident sentiment from surveys and social media, with online community engagement.
- name: GovSpend
  website: https://www.govspend.com
  kind: competitor
  depth: deep
  categories: [procurement-grants]
  capabilities: Purchase order, bid, contract and meeting data for companies that sell to state and local government.
- name: Starbridge
  website: https://www.starbridge.ai
  kind: competitor
  depth: deep
  categories: [procurement-grants]
  capabilities: Buying signals and account research for companies that sell to public agencies and schools.
- name: HigherGov
  website: https://www.highergov.com
  kind: competitor
  depth: deep
  categories: [procurement-grants]
  capabilities: Search and alerts over government opportunities, awards and grants for contractors.
- name: Deltek GovWin
  website: https://www.deltek.com
  kind: competitor
  aliases: [GovWin, GovWin IQ, Onvia]
  categories: [procurement-grants]
  capabilities: Market intelligence on planned and open public solicitations for contractors.
- name: Pavilion
  website: https://www.withpavilion.com
  kind: competitor
  depth: medium
  categories: [procurement-grants]
  capabilities: Search engine for cooperative contracts that public buyers can share.
- name: Euna Solutions
  website: https://www.eunasolutions.com
  kind: incumbent
  aliases: [Questica, eCivis, DemandStar, CityBase]
  categories: [procurement-grants, finance-budgeting, payments-revenue]
  capabilities: E-procurement, grant management, budgeting and payment software for the public sector.
- name: PlanetBids
  website: https://www.planetbids.com
  kind: incumbent
  categories: [procurement-grants]
  capabilities: Bid management, vendor registration and insurance certificate tracking for agencies.
- name: Ivalua
  website: https://www.ivalua.com
  kind: incumbent
  categories: [procurement-grants]
  capabilities: Source-to-pay procurement, supplier and contract lifecycle management system.
- name: Submittable
  website: https://www.submittable.com
  kind: incumbent
  categories: [procurement-grants]
  capabilities: Grant application intake, review, payment and reporting software.
- name: Clariti
  website: https://www.claritisoftware.com
  kind: incumbent
  aliases: [Clariti Cloud]
  categories: [permitting-licensing]
  capabilities: Permitting, plan review and licensing system for community development departments.
- name: Cloudpermit
  website: https://www.cloudpermit.com
  kind: incumbent
  categories: [permitting-licensing]
  capabilities: Online building permits, planning applications, inspections and code enforcement for smaller towns.
- name: Avolve Software
  website: https://www.avolvesoftware.com
  kind: incumbent
  aliases: [ProjectDox]
  categories: [permitting-licensing]
  capabilities: Electronic plan submission and review.
- name: GovPilot
  website: https://www.govpilot.com
  kind: incumbent
  categories: [permitting-licensing, service-requests]
  capabilities: Workflow modules for municipal permits, registrations, code enforcement and resident concerns.
- name: Social Pinpoint
  website: https://www.socialpinpoint.com
  kind: incumbent
  categories: [resident-engagement]
  capabilities: Online consultation sites with interactive maps, idea walls and surveys.
- name: Wordly
  website: https://www.wordly.ai
  kind: incumbent
  categories: [resident-engagement]
  capabilities: Live machine translation and captions for public meetings.
- name: Catalis
  website: https://www.catalisgov.com
  kind: incumbent
  aliases: [QAlert]
  categories: [service-requests, courts-justice, payments-revenue]
  capabilities: 311 request management, court and jury systems, tax appraisal and payments.
- name: Verint
  website: https://www.verint.com
  kind: incumbent
  aliases: [Verint Systems]
  categories: [service-requests]
  capabilities: Contact centre software, call recording and constituent relationship management.
- name: Genesys
  website: https://www.genesys.com
  kind: incumbent
  categories: [service-requests]
  capabilities: Cloud contact centre with call routing, interactive voice response and chat.
- name: Qmatic
  website: https://www.qmatic.com
  kind: incumbent
  categories: [service-requests]
  capabilities: Customer queue management, appointment booking and lobby kiosks.
- name: Salesforce
  website: https://www.salesforce.com
  kind: incumbent
  categories: [service-requests, health-human-services]
  capabilities: Customer relationship management and case management platform.
- name: Citibot
  website: https://www.citibot.io
  kind: startup
  categories: [service-requests, digital-services]
  capabilities: Chatbot and text messaging that answers residents' questions and takes service requests.
- name: Revize
  website: https://www.revize.com
  kind: incumbent
  categories: [digital-services]
  capabilities: Website redesign, hosting and content management system for local government.
- name: Acquia
  website: https://www.acquia.com
  kind: incumbent
  categories: [digital-services]
  capabilities: Drupal website hosting and content management platform.
- name: Siteimprove
  website: https://www.siteimprove.com
  kind: incumbent
  categories: [digital-services]
  capabilities: Web accessibility scanning, monitoring and content quality checks.
- name: ID.me
  website: https://www.id.me
  kind: incumbent
  categories: [digital-services, cybersecurity]
  capabilities: Online identity verification and single sign-in for residents.
- name: Workday
  website: https://www.workday.com
  kind: incumbent
  categories: [workforce-hr, finance-budgeting]
  capabilities: Cloud ERP for human resources, payroll and financial management.
- name: Oracle
  website: https://www.oracle.com
  kind: incumbent
  aliases: [Oracle America, PeopleSoft]
  categories: [finance-budgeting, it-infrastructure]
  capabilities: Enterprise resource planning, databases and cloud infrastructure.
- name: CGI
  website: https://www.cgi.com
  kind: incumbent
  aliases: [CGI Federal, CGI Technologies and Solutions]
  categories: [finance-budgeting]
  capabilities: Government ERP for accounting, budgeting and collections, with systems integration.
- name: ClearGov
  website: https://www.cleargov.com
  kind: incumbent
  categories: [finance-budgeting]
  capabilities: Operating and capital budgeting, digital budget books and financial transparency.
- name: DebtBook
  website: https://www.debtbook.com
  kind: startup
  categories: [finance-budgeting]
  capabilities: Treasury software for debt, cash and lease accounting.
- name: BS&A Software
  website: https://www.bsasoftware.com
  kind: incumbent
  categories: [finance-budgeting, payments-revenue]
  capabilities: Municipal accounting, assessing, tax and utility billing software.
- name: InvoiceCloud
  website: https://www.invoicecloud.net
  kind: incumbent
  aliases: [Invoice Cloud]
  categories: [payments-revenue]
  capabilities: Electronic bill presentment and online card payments for utilities and tax offices.
- name: Paymentus
  website: https://www.paymentus.com
  kind: incumbent
  categories: [payments-revenue]
  capabilities: Payment processing by web, phone and counter, with cashiering.
- name: PayIt
  website: https://www.payitgov.com
  kind: startup
  categories: [payments-revenue, digital-services]
  capabilities: One web and mobile account for residents to pay taxes, fees and fines.
- name: Fast Enterprises
  website: https://www.fastenterprises.com
  kind: incumbent
  aliases: [GenTax]
  categories: [payments-revenue]
  capabilities: Integrated tax administration and motor vehicle systems for states.
- name: NEOGOV
  website: https://www.neogov.com
  kind: incumbent
  aliases: [GovernmentJobs.com]
  categories: [workforce-hr]
  capabilities: Applicant tracking, onboarding, performance reviews and learning management for public employers.
- name: UKG
  website: https://www.ukg.com
  kind: incumbent
  aliases: [Kronos, UKG Kronos Systems]
  categories: [workforce-hr]
  capabilities: Time keeping, staff scheduling and payroll.
- name: Sagitec
  website: https://www.sagitec.com
  kind: incumbent
  aliases: [Sagitec Solutions]
  categories: [workforce-hr]
  capabilities: Pension administration and unemployment insurance systems.
- name: CrowdStrike
  website: https://www.crowdstrike.com
  kind: incumbent
  categories: [cybersecurity]
  capabilities: Endpoint protection, managed detection and incident response.
- name: Okta
  website: https://www.okta.com
  kind: incumbent
  categories: [cybersecurity]
  capabilities: Identity and access management with multi-factor authentication.
- name: Tenable
  website: https://www.tenable.com
  kind: incumbent
  categories: [cybersecurity]
  capabilities: Vulnerability scanning and exposure management.
- name: KnowBe4
  website: https://www.knowbe4.com
  kind: incumbent
  categories: [cybersecurity]
  capabilities: Security awareness training and phishing simulation.
- name: Palo Alto Networks
  website: https://www.paloaltonetworks.com
  kind: incumbent
  categories: [cybersecurity]
  capabilities: Firewalls, zero trust network access and security operations tools.
- name: Microsoft
  website: https://www.microsoft.com
  kind: incumbent
  categories: [it-infrastructure]
  capabilities: Office software, e-mail, operating systems and cloud hosting.
- name: Amazon Web Services
  website: https://aws.amazon.com
  kind: incumbent
  aliases: [AWS]
  categories: [it-infrastructure]
  capabilities: Cloud hosting, storage and backup.
- name: Cisco
  website: https://www.cisco.com
  kind: incumbent
  aliases: [Cisco Systems]
  categories: [it-infrastructure]
  capabilities: Network switches, wireless access points and telephone systems.
- name: ServiceNow
  website: https://www.servicenow.com
  kind: incumbent
  categories: [it-infrastructure]
  capabilities: IT service management, help desk and workflow platform.
- name: Carahsoft
  website: https://www.carahsoft.com
  kind: incumbent
  aliases: [Carahsoft Technology]
  categories: [it-infrastructure]
  capabilities: Reseller of software licences to government.
- name: Palantir
  website: https://www.palantir.com
  kind: incumbent
  aliases: [Palantir Technologies, Palantir USG]
  categories: [data-ai]
  capabilities: Data integration, analytics and artificial intelligence platform.
- name: Snowflake
  website: https://www.snowflake.com
  kind: incumbent
  categories: [data-ai]
  capabilities: Cloud data warehouse and data sharing.
- name: Tableau
  website: https://www.tableau.com
  kind: incumbent
  categories: [data-ai]
  capabilities: Dashboards, data visualisation and business intelligence.
- name: UiPath
  website: https://www.uipath.com
  kind: incumbent
  categories: [data-ai]
  capabilities: Robotic process automation and document processing with AI.
- name: Placer.ai
  website: https://www.placer.ai
  kind: startup
  aliases: [Placer Labs]
  categories: [data-ai, planning-gis]
  capabilities: Foot traffic data and location analytics for economic development.
- name: Laserfiche
  website: https://www.laserfiche.com
  kind: incumbent
  categories: [records-meetings]
  capabilities: Electronic document and records management with forms and workflow.
- name: Hyland
  website: https://www.hyland.com
  kind: incumbent
  aliases: [Hyland Software, OnBase]
  categories: [records-meetings]
  capabilities: Enterprise content management, imaging and archives.
- name: JustFOIA
  website: https://www.justfoia.com
  kind: incumbent
  categories: [records-meetings]
  capabilities: Public records request tracking and redaction.
- name: eScribe
  website: https://www.escribemeetings.com
  kind: incumbent
  categories: [records-meetings]
  capabilities: Agendas, minutes, voting and webcasting for councils and boards.
- name: DocuSign
  website: https://www.docusign.com
  kind: incumbent
  categories: [records-meetings]
  capabilities: Electronic signatures and agreement workflow.
- name: Axon
  website: https://www.axon.com
  kind: incumbent
  aliases: [Axon Enterprise]
  categories: [public-safety]
  capabilities: Body-worn and in-car cameras, digital evidence management and police drones.
- name: Motorola Solutions
  website: https://www.motorolasolutions.com
  kind: incumbent
  aliases: [Motorola]
  categories: [public-safety]
  capabilities: Public safety radio systems, 911 call handling, dispatch and video security.
- name: CentralSquare
  website: https://www.centralsquare.com
  kind: incumbent
  aliases: [CentralSquare Technologies]
  categories: [public-safety, finance-budgeting]
  capabilities: Computer-aided dispatch, police records and jail management, and municipal finance software.
- name: Mark43
  website: https://www.mark43.com
  kind: startup
  categories: [public-safety]
  capabilities: Cloud police records management and computer-aided dispatch.
- name: Flock Safety
  website: https://www.flocksafety.com
  kind: incumbent
  aliases: [Flock Group]
  categories: [public-safety]
  capabilities: Automated licence plate readers, cameras and gunshot detection.
- name: ESO
  website: https://www.eso.com
  kind: incumbent
  aliases: [ESO Solutions]
  categories: [public-safety]
  capabilities: Patient care reporting for ambulances and records management for fire departments.
- name: Genetec
  website: https://www.genetec.com
  kind: incumbent
  categories: [public-safety]
  capabilities: Video surveillance management and door access control systems.
- name: Everbridge
  website: https://www.everbridge.com
  kind: incumbent
  categories: [emergency-management]
  capabilities: Mass notification and critical event management.
- name: Juvare
  website: https://www.juvare.com
  kind: incumbent
  aliases: [WebEOC]
  categories: [emergency-management]
  capabilities: Incident management software for emergency operations centres.
- name: Genasys
  website: https://www.genasys.com
  kind: incumbent
  aliases: [Zonehaven]
  categories: [emergency-management]
  capabilities: Evacuation management, public alerts and outdoor warning speakers.
- name: Journal Technologies
  website: https://www.journaltech.com
  kind: incumbent
  categories: [courts-justice]
  capabilities: Case management and electronic filing for courts, prosecutors and probation.
- name: equivant
  website: https://www.equivant.com
  kind: incumbent
  categories: [courts-justice]
  capabilities: Court case management, supervision and inmate classification software.
- name: Karpel Solutions
  website: https://www.karpel.com
  kind: incumbent
  categories: [courts-justice]
  capabilities: Case management for prosecutors and public defenders.
- name: Netsmart
  website: https://www.ntst.com
  kind: incumbent
  aliases: [Netsmart Technologies]
  categories: [health-human-services]
  capabilities: Electronic health records for behavioural health and public health departments.
- name: Gainwell Technologies
  website: https://www.gainwelltechnologies.com
  kind: incumbent
  aliases: [Gainwell]
  categories: [health-human-services]
  capabilities: Medicaid claims, provider enrolment and immunisation systems.
- name: Unite Us
  website: https://www.uniteus.com
  kind: incumbent
  categories: [health-human-services]
  capabilities: Closed-loop referral network between social services and health care.
- name: Binti
  website: https://www.binti.com
  kind: startup
  categories: [health-human-services]
  capabilities: Child welfare software for foster family approval, placement and case management.
- name: Bitfocus
  website: https://www.bitfocus.com
  kind: incumbent
  aliases: [Clarity Human Services]
  categories: [housing-homelessness]
  capabilities: Homeless management information system with coordinated entry.
- name: Yardi
  website: https://www.yardi.com
  kind: incumbent
  aliases: [Yardi Systems]
  categories: [housing-homelessness]
  capabilities: Property management, voucher and waiting list software for housing authorities.
- name: Neighborly Software
  website: https://www.neighborlysoftware.com
  kind: incumbent
  categories: [housing-homelessness, procurement-grants]
  capabilities: Administers housing, community development and rental assistance programmes.
- name: Tolemi
  website: https://www.tolemi.com
  kind: startup
  categories: [housing-homelessness]
  capabilities: Rental and vacant property registries, with property data analytics.
- name: Via Transportation
  website: https://www.ridewithvia.com
  kind: incumbent
  aliases: [Remix]
  categories: [transportation-mobility]
  capabilities: On-demand transit and paratransit scheduling, and transit planning software.
- name: Swiftly
  website: https://www.goswift.ly
  kind: startup
  categories: [transportation-mobility]
  capabilities: Real-time passenger information, vehicle location and transit performance data.
- name: Cubic Transportation Systems
  website: https://www.cubic.com
  kind: incumbent
  categories: [transportation-mobility]
  capabilities: Transit fare collection, tolling and traffic signal systems.
- name: Passport Labs
  website: https://www.passportinc.com
  kind: incumbent
  categories: [transportation-mobility]
  capabilities: Mobile parking payment, permits and citation enforcement.
- name: Miovision
  website: https://www.miovision.com
  kind: incumbent
  categories: [transportation-mobility]
  capabilities: Traffic counts, intersection video detection and signal performance.
- name: Cityworks
  website: https://www.cityworks.com
  kind: incumbent
  aliases: [Azteca Systems]
  categories: [public-works-assets]
  capabilities: Map-based asset management and work orders for public works.
- name: Brightly Software
  website: https://www.brightlysoftware.com
  kind: incumbent
  aliases: [Dude Solutions]
  categories: [public-works-assets]
  capabilities: Computerised maintenance management and capital planning for facilities.
- name: Samsara
  website: https://www.samsara.com
  kind: incumbent
  categories: [public-works-assets]
  capabilities: Fleet telematics, GPS vehicle tracking and dash cameras.
- name: Aurigo
  website: https://www.aurigo.com
  kind: incumbent
  aliases: [Aurigo Software Technologies]
  categories: [public-works-assets]
  capabilities: Capital programme and construction project management software.
- name: Itron
  website: https://www.itron.com
  kind: incumbent
  categories: [utilities]
  capabilities: Advanced metering infrastructure and meter data management.
- name: Badger Meter
  website: https://www.badgermeter.com
  kind: incumbent
  categories: [utilities]
  capabilities: Smart water meters, remote reading and water quality monitoring.
- name: Inductive Automation
  website: https://www.inductiveautomation.com
  kind: incumbent
  categories: [utilities]
  capabilities: SCADA software for water and wastewater plants.
- name: Springbrook Software
  website: https://www.springbrooksoftware.com
  kind: incumbent
  categories: [utilities, finance-budgeting]
  capabilities: Utility billing, customer information and accounting systems.
- name: ChargePoint
  website: https://www.chargepoint.com
  kind: incumbent
  categories: [climate-environment]
  capabilities: Networked electric vehicle charging stations and their management software.
- name: EnergyCAP
  website: https://www.energycap.com
  kind: incumbent
  categories: [climate-environment]
  capabilities: Energy use, utility bill and greenhouse gas tracking.
- name: Clarity Movement
  website: https://www.clarity.io
  kind: startup
  categories: [climate-environment]
  capabilities: Air quality sensor networks with a data platform.
- name: Esri
  website: https://www.esri.com
  kind: incumbent
  aliases: [Environmental Systems Research Institute]
  categories: [planning-gis]
  capabilities: Geographic information systems, mapping and spatial analysis.
- name: Nearmap
  website: https://www.nearmap.com
  kind: incumbent
  categories: [planning-gis]
  capabilities: Aerial imagery subscriptions and property change detection.
- name: EagleView
  website: https://www.eagleview.com
  kind: incumbent
  aliases: [Pictometry, Pictometry International]
  categories: [planning-gis]
  capabilities: Oblique aerial imagery for assessors and planners.
- name: Gridics
  website: https://www.gridics.com
  kind: startup
  categories: [planning-gis]
  capabilities: Interactive zoning codes and three-dimensional development modelling.
- name: PowerSchool
  website: https://www.powerschool.com
  kind: incumbent
  categories: [education-community]
  capabilities: Student information and learning management systems for school districts.
- name: SirsiDynix
  website: https://www.sirsidynix.com
  kind: incumbent
  categories: [education-community]
  capabilities: Integrated library systems and catalogues.
- name: Active Network
  website: https://www.activenetwork.com
  kind: incumbent
  categories: [education-community]
  capabilities: Parks and recreation registration and facility reservation software.
- name: Election Systems & Software
  website: https://www.essvote.com
  kind: incumbent
  aliases: [ES&S]
  categories: [elections]
  capabilities: Voting machines, ballot tabulation and election management systems.
- name: KNOWiNK
  website: https://www.knowink.com
  kind: incumbent
  categories: [elections]
  capabilities: Electronic poll books and voter registration systems.
- name: Hart InterCivic
  website: https://www.hartintercivic.com
  kind: incumbent
  categories: [elections]
  capabilities: Voting systems and ballot scanning.
