# Companies, launches and funding.
- slug: yc
  name: Y Combinator directory
  connector: yc
  url: https://yc-oss.github.io/api/companies/all.json
  frequency: weekly
  side: supply
- slug: accelerators
  name: Other accelerators
  connector: file
  frequency: weekly
  side: supply
  status: unsupported
  status_reason: Accelerators' pages differ by batch. Add one with `intel sources add SLUG --connector listing --side
    supply --url URL`.
- slug: github-civic-tech
  name: GitHub civic-tech repositories
  connector: github
  url: https://api.github.com/search/repositories
  frequency: weekly
  side: supply
- slug: hacker-news
  name: Hacker News launches
  connector: hacker_news
  url: https://hn.algolia.com/api/v1/search_by_date
  side: supply
- slug: sec-form-d
  name: SEC Form D filings
  connector: sec_form_d
  url: https://efts.sec.gov/LATEST/search-index
  priority: -1
  side: supply
  status: needs_credentials
  status_reason: The SEC wants a contact address in each request (an undated report). Set INTEL_CONTACT to an e-mail
    address.
- slug: govtech-business
  name: Government Technology, business news
  connector: rss
  url: https://www.govtech.com/biz.rss
  side: news
- slug: product-hunt
  name: Product Hunt
  connector: product_hunt
  url: https://api.producthunt.com/v2/api/graphql
  side: supply
  status: needs_credentials
  status_reason: Commercial use needs Product Hunt's permission (an undated report). Then set
    INTEL_PRODUCT_HUNT_TOKEN.
- slug: crunchbase
  name: Crunchbase
  connector: crunchbase
  url: https://api.crunchbase.com/api/v4
  frequency: weekly
  side: supply
  status: needs_credentials
  status_reason: It needs a paid licence (an undated report). Then set INTEL_CRUNCHBASE_KEY.
- slug: linkedin
  name: LinkedIn head counts
  connector: file
  side: supply
  status: blocked
  status_reason: Its robots.txt bars crawlers (an undated report). Put names and head counts in a spreadsheet and use
    `intel vendors import`.
