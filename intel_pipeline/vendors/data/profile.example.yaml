# An invented example, not CivStart's real plans. Copy it to profile.yaml in your home and edit it.
name: CivStart (example profile)
is_example: true

capabilities:
  - Matches govtech startups with the governments that have the problem they solve
  - Runs discovery sessions that turn a government's problem into a clear brief
  - Accelerator and pilot programmes for early-stage govtech companies
  - Market intelligence on what state and local governments are about to buy

roadmap:
  - Marketplace where governments search and compare vetted technology vendors
  - AI assistant that drafts requests for proposals and scopes of work
  - Cooperative purchasing contracts for pilots with startups
  - Bid alerts and buyer intelligence for companies that sell to government

target_categories:
  - permitting-licensing
  - resident-engagement
  - service-requests
  - digital-services
  - procurement-grants
  - data-ai
  - records-meetings
  - housing-homelessness

# Other buyers are reported in a section of their own.
target_levels: [state, county, city, district]
target_countries: [US]

# How readily we or our startups can build for a category, from 0 to 1.
default_feasibility: 0.5
feasibility:
  permitting-licensing: 0.8
  resident-engagement: 0.9
  service-requests: 0.9
  digital-services: 0.9
  procurement-grants: 0.8
  data-ai: 0.8
  records-meetings: 0.8
  housing-homelessness: 0.7
  finance-budgeting: 0.4
  public-safety: 0.4
  utilities: 0.4
  elections: 0.3
  it-infrastructure: 0.2
