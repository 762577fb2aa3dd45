# US federal sources.
- slug: sam-extract
  name: SAM.gov daily extract
  connector: sam_extract
  url: https://falextracts.s3.amazonaws.com/Contract%20Opportunities/datagov/ContractOpportunitiesFullCSV.csv
  priority: 10
  timezone: America/New_York
  country: US
  level: federal
- slug: sam-api
  name: SAM.gov API
  connector: sam_api
  url: https://api.sam.gov/opportunities/v2/search
  timezone: America/New_York
  status: needs_credentials
  country: US
  level: federal
  status_reason: Set INTEL_SAM_API_KEY (free, ten calls a day). The daily extract holds the same notices.
- slug: usaspending
  name: USAspending IT contracts
  connector: usaspending
  url: https://api.usaspending.gov/api/v2/search/spending_by_award/
  frequency: weekly
  country: US
  level: federal
- slug: grants-gov
  name: Grants.gov
  connector: grants_gov
  url: https://api.grants.gov/v1/api/search2
  keywords: [technology, cybersecurity, broadband, data systems]
  config:
    query: technology
  country: US
  level: federal
- slug: usajobs
  name: USAJOBS IT postings
  connector: usajobs
  url: https://data.usajobs.gov/api/search
  timezone: America/New_York
  status: needs_credentials
  country: US
  level: federal
  status_reason: Set INTEL_USAJOBS_API_KEY and INTEL_USAJOBS_EMAIL (free).
