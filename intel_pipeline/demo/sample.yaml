# Invented: every government, company, notice and figure here. `ago` and `due` count days from today.
bids:
  - {ago: 0, due: 28, buyer: "City of Alder Falls, OR", amount: 420000, title: Online Permitting and Inspections Software, text: "The city seeks a cloud permitting system to replace paper applications. Residents wait eleven weeks for a building permit, and inspectors key in their results twice."}
  - {ago: 0, due: 21, buyer: "Tamarack County, MI", type: Request for Information, title: 311 Service Request Platform, text: "The county is exploring a 311 system with a mobile app, so that residents can report potholes and missed collections and follow each request until it is closed."}
  - {ago: 1, due: 35, buyer: "City of Juniper Mesa, AZ", amount: 95000, title: Public Records Request Management Software, text: "The clerk's office wants software to take in, track and redact public records requests. A backlog of 900 requests is now kept in a spreadsheet."}
  - {ago: 9, due: 12, buyer: "City of Port Wexley, WA", amount: 610000, title: Permitting and Plan Review System Replacement, text: "The city will replace its legacy permitting system with one that offers electronic plan review, online payment and inspection scheduling."}
  - {ago: 16, due: 4, buyer: "City of Harlow Springs, TX", amount: 380000, title: Building Permit Software, text: "The city wants an online portal for building permits and trade licences, with automatic routing between planning, fire and public works."}
  - {ago: 24, due: 19, buyer: "City of Bellmere, OR", type: Request for Information, title: Cloud Permitting Platform, text: "The city is gathering information on permitting platforms for small cities before it writes a request for proposals in the spring."}
  - {ago: 12, due: 9, buyer: "City of Kestrel Point, ME", amount: 70000, title: Resident Service Request (311) Software, text: "The city seeks a 311 system that takes requests by web, text and phone, and creates work orders for field crews."}
  - {ago: 20, due: 10, buyer: "City of Dunmarrow, OH", amount: 150000, title: Website Redesign and Accessibility Compliance, text: "The city needs a new website and content management system that meets WCAG 2.1 AA, with online forms in English and Spanish."}
  - {ago: 31, due: 16, buyer: "Town of Eastwick Ferry, VT", amount: 48000, title: Municipal Website Redesign, text: "The town seeks an accessible, mobile-friendly website that its three office staff can keep up to date without a developer."}
  - {ago: 6, due: 40, buyer: "Sorrel County, CO", amount: 260000, title: Grants Management System, text: "The county wants one system for applications, awards and reports of the grants that it makes to community organisations."}
  - {ago: 0, due: 14, buyer: "City of Dunmarrow, OH", amount: 88000, title: Microsoft 365 License Renewal, text: "Annual renewal of 410 user licences."}
  - {ago: 0, due: 20, buyer: "City of Bellmere, OR", amount: 1900000, title: Mill Street Repaving and Curb Replacement, text: "Mill and overlay of two miles of asphalt, with new curbs and ramps."}
  - {ago: 1, due: 15, buyer: "Sorrel County, CO", title: Janitorial Services for the Courthouse, text: "Nightly cleaning of offices, courtrooms and restrooms."}
  - {ago: 2, due: 11, buyer: "Tamarack County, MI", title: Two Tandem Axle Dump Trucks, text: "Supply and delivery of two trucks with snow plows and salt spreaders."}
contracts:
  - {ago: 800, ends: 215, buyer: "City of Kestrel Point, ME", vendor: Ledgerwick Systems Inc, amount: 340000, title: Permitting and Licensing Software}
  - {ago: 700, ends: 290, buyer: "City of Alder Falls, OR", vendor: Ledgerwick Systems Inc, amount: 1250000, title: Financial Management (ERP) System}
  - {ago: 400, ends: 690, buyer: "City of Dunmarrow, OH", vendor: Stampwell Software Inc, amount: 275000, title: Online Permitting Software}
  - {ago: 500, ends: 250, buyer: "City of Bellmere, OR", vendor: Quillmark Civic LLC, title: Agenda and Meeting Management Software}
federal:
  - {ago: 0, due: 18, buyer: BUREAU OF INLAND WATERWAYS, type: Sources Sought, code: DA01, title: Case Management System Modernization, text: "The bureau seeks sources able to replace its outdated case management software with a cloud service that has FedRAMP authorisation."}
  - {ago: 0, due: 7, buyer: BUREAU OF INLAND WATERWAYS, type: Solicitation, code: "4320", title: "43--PUMP UNIT, CENTRIFUGAL", text: "Twelve pump units, delivered within 120 days."}
  - {ago: 1, buyer: OFFICE OF RURAL SURVEYS, type: Award Notice, code: 7A21, title: Statistical Software License Renewal, text: "Renewal of 60 licences."}
meetings:
  - ago: -4
    items:
      - Authorize staff to issue a request for proposals for online permitting software to replace the paper permit process
      - Approve a contract for the replacement of the roof of Fire Station 2
      - Discuss a pilot of a resident engagement platform for online surveys and public comment on the budget
      - Appropriate $180,000 from the technology fund for new public records request software
  - ago: 3
    action: Approved
    items:
      - Award a three-year contract to Pothole Pal, Inc. for a new 311 service request system in the amount of $126,000, following a request for proposals
      - Approve the renewal of the agreement with Quillmark Civic LLC for agenda and meeting management software for one year in the amount of $24,500
  - ago: 230
    action: Approved
    items:
      - Approve the renewal of the contract with Ledgerwick Systems Inc for utility billing software maintenance and support in the amount of $58,000
news:
  - {ago: 1, title: Small Cities Move Permits Online as Backlogs Grow, text: "Towns across the country are buying permitting software, hoping to cut waits that run to months."}
portal:
  - {ago: 2, due: 26, title: Homeless Management Information System}
  - {ago: 4, due: 17, title: Water Main Replacement on Orchard Road}
  - {ago: 5, due: 24, title: Park Restroom Renovation}
  - {ago: 8, due: 13, title: Bulk Road Salt for the Winter Season}
  - {ago: 10, due: 31, title: Auditing Services for Three Fiscal Years}
portal_after_redesign:
  - {ago: 0, due: 30, title: Short-Term Rental Registration and Monitoring Software}
companies:
  - {name: Permitloom, pitch: Plan review software for city building departments, text: "We help cities and counties check building plans against their codes, so that local governments issue permits in days."}
  - {name: Ravenshield, pitch: Autonomous drones for the military, text: "We build low-cost aircraft for defense and battlefield reconnaissance."}
  - {name: Snackpilot, pitch: Office snacks on a subscription, text: "We deliver healthy snacks to startups every week."}
portfolio:
  - {name: Swiftpermit, capabilities: "Online permitting software, inspections and plan review for small cities."}
  - {name: Heardwell, capabilities: "311 service request app, and resident surveys for towns and counties."}
sessions:
  - {ago: 5, buyer: "City of Juniper Mesa, AZ", title: Permit software is too slow for the building division, text: "Staff describe a manual permitting process and want online permit applications within a year."}
