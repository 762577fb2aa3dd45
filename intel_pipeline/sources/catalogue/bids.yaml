# State and local bids and contracts.
- slug: nyc-city-record
  name: New York City Record
  connector: socrata
  url: https://data.cityofnewyork.us/resource/dg92-zbpx.json
  priority: 8
  buyer: City of New York
  state: NY
  country: US
  timezone: America/New_York
  config:
    date_field: start_date
    where: section_name = 'Procurement'
    link: https://a856-cityrecord.nyc.gov/RequestDetail/{id}
    fields:
      id: request_id
      published_at: start_date
      deadline: due_date
- slug: la-ramp
  name: Los Angeles RAMP
  connector: socrata
  url: https://data.lacity.org/resource/hf3r-utnq.json
  priority: 8
  buyer: City of Los Angeles
  state: CA
  country: US
  timezone: Etc/UTC
  config:
    fields:
      id: rampid
- slug: sf-bids
  name: San Francisco open bids
  connector: socrata
  url: https://data.sf.gov/resource/eshn-8t3a.json
  priority: 5
  buyer: City of San Francisco
  state: CA
  country: US
  timezone: America/Los_Angeles
  config:
    fields:
      url: sfcitypartner_link
- slug: chicago-contracts
  name: Chicago contracts
  connector: socrata
  url: https://data.cityofchicago.org/resource/rsxa-ify5.json
  frequency: weekly
  buyer: City of Chicago
  state: IL
  country: US
  timezone: America/Chicago
  config:
    date_field: approval_date
    first_lookback_days: 1100
    lookback_days: 14
    fields:
      id: purchase_order_contract_number
      title: purchase_order_description
      published_at: approval_date
      contract_end: end_date
      type: ''
      method: ''
- slug: austin-contracts
  name: Austin contracts
  connector: socrata
  url: https://datahub.austintexas.gov/resource/84ih-p28j.json
  frequency: weekly
  buyer: City of Austin
  state: TX
  country: US
  timezone: America/Chicago
  config:
    amount_is_limit: true
    fields:
      id: doc_id
      title: doc_dscr
      vendor: lgl_nm
      published_at: efbgn_dt
      contract_end: efend_dt
      amount: ma_prch_lmt_am
- slug: mesa-bids
  name: Mesa bids
  connector: socrata
  url: https://citydata.mesaaz.gov/resource/dfcn-ivuc.json
  buyer: City of Mesa
  state: AZ
  country: US
  timezone: America/Phoenix
  config:
    where: solicitation = 'True'
    fields:
      id: contract_no
      published_at: creation_date
      deadline: due_date
      status: contract_status
- slug: delaware-bids
  name: Delaware open bids
  connector: socrata
  url: https://data.delaware.gov/resource/2hnj-zwix.json
  priority: 5
  buyer: State of Delaware
  state: DE
  country: US
  timezone: America/New_York
  level: state
- slug: montgomery-md-bids
  name: Montgomery County solicitations
  connector: socrata
  url: https://data.montgomerycountymd.gov/resource/eeq6-nnwe.json
  buyer: Montgomery County
  state: MD
  country: US
  timezone: America/New_York
  config:
    fields:
      published_at: issuancedate
      buyer: department
      status: cancelledpostponed, status
- slug: florida-mfmp
  name: MyFloridaMarketPlace
  connector: florida_mfmp
  url: https://vendor.myfloridamarketplace.com/mfmp/pub/search/bids
  priority: 5
  buyer: State of Florida
  state: FL
  country: US
  timezone: America/New_York
  level: state
- slug: nyscr
  name: New York State Contract Reporter
  connector: nyscr
  url: https://www.nyscr.ny.gov/Ads/Search
  buyer: State of New York
  state: NY
  country: US
  timezone: America/New_York
  level: state
  status: blocked
  status_reason: Its terms are not confirmed to allow crawling. Read them, then run `intel sources resume nyscr`.
- slug: la-county
  name: Los Angeles County open bids
  connector: file
  buyer: Los Angeles County
  state: CA
  country: US
  timezone: America/Los_Angeles
  status: unsupported
  status_reason: It has no API. Download its CSV and use `intel import`.
- slug: ca-eprocure
  name: Cal eProcure
  connector: file
  buyer: State of California
  state: CA
  country: US
  timezone: America/Los_Angeles
  level: state
  status: blocked
  status_reason: It refuses plain clients (reported in 2026). Ask the state for an extract and use `intel import`.
- slug: texas-esbd
  name: Texas ESBD
  connector: file
  buyer: State of Texas
  state: TX
  country: US
  timezone: America/Chicago
  level: state
  status: blocked
  status_reason: Its robots.txt bars all crawlers (reported in November 2026). Download its CSV and use `intel
    import`.
- slug: bidnet
  name: BidNet Direct
  connector: file
  country: US
  status: blocked
  status_reason: Its robots.txt bars the pages that hold its terms (reported in August 2026). Use `intel import` on an
    export, or send its alert e-mails to a `mailbox` source.
- slug: demandstar
  name: DemandStar
  connector: file
  country: US
  status: blocked
  status_reason: Its terms forbid robots (reported in August 2026). Use `intel import` on an export, or send its alert
    e-mails to a `mailbox` source.
- slug: bonfire
  name: Bonfire portals
  connector: file
  country: US
  status: blocked
  status_reason: Every tenant's robots.txt bars all crawlers (an undated report). Use `intel import` on an export, or
    send its alert e-mails to a `mailbox` source.
- slug: planetbids
  name: PlanetBids
  connector: file
  country: US
  status: blocked
  status_reason: It refuses clients other than its own page (an undated report). Use `intel import` on an export, or
    send its alert e-mails to a `mailbox` source.
- slug: opengov-procurement
  name: OpenGov Procurement
  connector: file
  country: US
  status: blocked
  status_reason: It challenges bots (an undated report). Use `intel import` on an export, or send its alert e-mails to
    a `mailbox` source.
