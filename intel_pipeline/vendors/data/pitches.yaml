# Invented company pitches, on each side of our market: technology that civilian governments buy.
in_market:
  - Permitting software that lets city building departments review plans and issue licences online
  - AI that answers residents' calls and routes service requests for local government
  - Budgeting and accounting software for town finance officers
  - Purchasing software that helps public agencies write solicitations and score bids
  - Writes police reports from body camera video so officers get back on patrol
  - Evidence search and case analysis for detectives and prosecutors
  - Dispatch and call triage software for emergency communication centres
  - Incident reporting and staffing tools for fire departments and ambulance services
  - Case management for courts, probation and corrections agencies
  - Eligibility and benefits administration for state human services agencies
  - Disease surveillance dashboards for public health departments
  - Waiting lists, vouchers and compliance software for housing authorities
  - Route planning, fares and rider information for public transit agencies
  - Sensors and software that help cities time signals and make streets safer
  - Road inspection and asset management for public works departments
  - Leak detection and billing for municipal water systems
  - Online consultation, surveys and participatory budgeting for councils
  - Public records requests, redaction and meeting minutes for clerks
  - Property assessment and tax collection software for counties
  - Ballot, poll book and audit technology for election officials
  - Catalogue and patron software for public libraries
  - Digital identity and online services that states offer their residents
  - Data platform that helps ministries and agencies measure their programmes
  - Zoning and land use analysis for municipal planners
  - Wildfire and flood warning software for emergency managers
  - Rulemaking and regulatory analysis tools for state agencies
not_in_market:
  - Finds government contracts and writes proposals for contractors
  - Gets software vendors through federal security compliance so they can sell to agencies
  - Tracks bills and regulations for corporate policy and lobbying teams
  - Voter outreach and fundraising for political campaigns and causes
  - Autonomous drones and sensors for the armed forces
  - Mission planning software for military commanders
  - Pulls building permits and checks code compliance for builders and architects
  - Helps individuals file visa, tax and benefit applications
  - Lets merchants accept benefit cards and other payments online
  - Licensing and compliance automation for regulated businesses
  - Background checks and identity verification from public records, for banks
  - AI agents that automate back office work for enterprises
  - Voice AI that answers the phone for small businesses
  - Developer tools and infrastructure for building AI applications
  - Accounting, payroll and payments software for companies
  - Documentation and billing software for clinics and hospitals
  - Legal research and drafting for law firms
  - Data and automation for real estate investors and property managers
  - Logistics and fleet software for freight carriers
  - Security testing and fraud detection for companies
  - Robots and hardware for factories, farms and warehouses
  - Consumer app for learning, shopping, games and social life
  - Drug discovery and research tools for biotech
  - Energy trading and planning software for industry
  - Non-profit that trains people for careers in technology
  - Sales, marketing and recruiting automation for startups
# Whom a product is for, as a pitch might put it.
public_buyers: [local governments, state governments, government agencies, the public sector, civil servants,
  city departments, county offices, municipal employees, elected officials, ministries and regulators,
  police departments, criminal investigators, emergency services, fire and rescue, courts and judges,
  prisons and probation, transport authorities, roads and highways departments, urban planners, building inspectors,
  revenue and tax offices, social services departments, health departments, schools and libraries run by the state,
  parks departments, sanitation and water districts, voting officials, public administration]
other_buyers: [businesses, enterprises, small companies, startups, software developers, engineering teams, sales teams,
  finance teams, compliance teams, consumers, families, students, everyone, banks and insurers, investors, hospitals,
  doctors and patients, law firms, accountants, retailers and brands, restaurants, manufacturers, construction firms,
  architects, landlords and real estate, freight and trucking, energy companies, scientists, AI agents, security teams,
  contractors that bid for government work, lobbyists, charities, campaigns and activists, the armed forces,
  national security, aerospace]
