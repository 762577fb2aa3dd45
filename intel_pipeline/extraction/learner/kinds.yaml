# Invented examples of what pages list, and of the words over a list. After a change, run benchmarks/fit_learner.py.
rows:
  bids:
    - RFP 24-01 Request for proposals for consulting services, closes March 3, 2025
    - Invitation to bid, road paving and sewer construction project. Bids due 3/3/2025
    - Tender for the supply and delivery of equipment. Closing date 3 March 2025
    - Software system implementation, maintenance and support services
    - Building roof and HVAC replacement
    - Purchase of vehicles, parts and materials
    - Cleaning, landscaping and waste collection services
    - Street resurfacing and sidewalk improvements, phase 2
    - Water main and pump station rehabilitation
    - Engineering and architectural design services for a bridge
    - Professional auditing, legal and actuarial services
    - Custodial and security guard services
    - Fuel, chemicals, asphalt and aggregates
    - Police radios, cameras and uniforms
    - Billing, payment and records management system
    - Dump truck, mower and fleet tires
    - Tree removal and grounds maintenance
    - Park shelter, fencing and playground installation
    - Printing, staffing and language services
    - Network hardware and cloud licences
    - Demolition and renovation of a facility
    - Feasibility study and master plan consultant
    - Food, medical and office supplies
  meetings:
    - City Council Regular Meeting March 3, 2025 6:00 PM Agenda Minutes Video
    - Board of Directors meeting
    - Planning Commission public hearing
    - Finance Committee, special session, cancelled
    - Tuesday, March 3, 2025
    - 3/3/2025 Agenda Minutes
    - Board of Trustees work session
    - Zoning Board of Appeals
    - Advisory committee and subcommittee
    - Notice of cancellation of the regular meeting
    - Jan. 3
  awards:
    - Paving contract awarded to Smith Construction Inc. for $120,000
    - Bid tabulation and notice of award
    - Awarded vendor Acme Services LLC, contract amount $45,000
  news:
    - March 3, 2025 Mayor announces new program to help families
    - Senator issues statement on passage of the bill. Press release
    - City celebrates opening of new park. Read more
    - Police investigate crash, road closed this weekend
    - Students and teachers honored, win national prize
    - Residents urged to prepare for storm, offices closed for holiday
    - Council votes to raise rates, officials say
    - Department launches campaign and invites residents to take part
    - Governor appoints new chief, thanks outgoing leader
    - Trash pickup will be delayed this week
    - Town gets $2 million to fix its streets
    - Tips for staying safe this summer
    - Board adopts plan, elects new president
    - Workers complete repairs ahead of schedule
    - Lane closures expected to cause delays
    - What you need to know about the new rules
    - Neighbors help clean up the river
    - We want your feedback, take our poll
    - Shelters open as cold weather arrives
    - Longtime employee retires after thirty years
    - Water notice ends for customers
  events:
    - Family story time and crafts for kids at the library, Saturday 10 AM
    - Summer concert, festival and fun run
    - Yoga class, book club and support group
  staff:
    - John Smith, Director, 555-0100, jsmith@example.org
    - Council Member Maria Garcia, District 4, term ends 2027
    - Dr. A. Kumar, Senior Officer
    - Now hiring a full-time clerk, technician or engineer. Apply by March 3
  documents:
    - Annual financial report and adopted budget (PDF, 2 MB)
    - Permit application form, policy and user guide. Download
    - Addendum 1, attachment A, specifications, exhibit
    - Spring newsletter
  navigation:
    - Home About us Contact Departments Services
    - Pay a bill, report a problem, find a job
    - How do I register? Frequently asked questions
    - Privacy policy, accessibility, site map, share on Facebook
  parts:
    - Call to order, roll call, pledge of allegiance
    - Approval of the consent agenda, public comment, adjournment
    - Ordinance amending the code. Resolution authorizing an agreement
    - "Location: City Hall, 100 Main Street"
    - "Contact person, status, category, description:"
headings:
  bids:
    - Bids and RFPs
    - Current open solicitations
    - Tenders
    - Open opportunities
    - Requests for proposals and quotes
    - Doing business with us
    - Procurement and contracting opportunities
    - Purchasing, bid postings
  meetings:
    - Meetings
    - Agendas and minutes
    - Upcoming and past board meetings
    - Meeting calendar and schedule
    - Council, boards, commissions and committees
    - Public notices and hearings
    - Calendar of events
  awards:
    - Awarded contracts
    - Recent bid awards
    - Bid results and tabulations
    - Closed and expired bids
    - Past solicitations archive
  news:
    - Latest news
    - Press releases
    - Newsroom, blog, announcements
    - Highlights, updates and featured
    - Related stories and videos
  staff:
    - Staff directory
    - Members and officials
    - Our people, contact us
    - Jobs and employment
    - Vacant positions
  documents:
    - Forms, reports and publications
    - Attachments and related documents
    - Resources and quick links
  parts:
    - Meeting details
    - Regular Meeting of March 3, 2025
    - Bid details, RFP 24-01
    - Event details, when and where
  other:
    - Page not found, error
    - Sign in
    - Welcome, home, about us
    - City of Springfield
    - "2025"
columns:
  awards:
    - Project, Awarded to, Amount, Award date
    - Contract, Vendor, Value, Start, End
    - Title, Winning bidder, Awarded
  other:
    - Bid number, Title, Posted, Closing date
    - Project, Description, Due date, Status, Documents
    - Solicitation, Department, Deadline, Estimated value, Contact
    - Meeting, Date, Time, Location, Agenda, Minutes
    - Name, Date
lines:
  gone:
    - Current bids are now posted on our new portal.
    - This page has moved. Agendas are now on our new website.
    - There are no open bids at this time.
    - No meetings are scheduled.
  other:
    - The current bids are listed below.
    - Vendors must register and submit their bids online.
    - The board meets monthly, and meetings are open to the public.
    - Agendas are posted before each meeting.
    - Bids, proposals and tenders
    - Agendas and minutes
    - Home, search, contact us
    - Showing 10 results
