# Buyers outside the US.
- slug: ted
  name: Tenders Electronic Daily (EU)
  connector: ted
  url: https://api.ted.europa.eu/v3/notices/search
  level: international
- slug: uk-fts
  name: UK Find a Tender
  connector: ocds
  url: https://www.find-tender.service.gov.uk/api/1.0/ocdsReleasePackages
  country: GB
  timezone: Europe/London
  level: international
  config:
    delay_seconds: 10
    link: https://www.find-tender.service.gov.uk/Notice/{id}
- slug: uk-contracts-finder
  name: UK Contracts Finder
  connector: ocds
  url: https://www.contractsfinder.service.gov.uk/Published/Notices/OCDS/Search
  country: GB
  timezone: Europe/London
  priority: -1
  level: international
  config:
    date_parameters: [publishedFrom, publishedTo]
    window_hours: 360
    wait_after_403: 300
- slug: estonia
  name: Estonian Public Procurement Register
  connector: rss
  url: https://riigihanked.riik.ee/rhr/api/public/v1/rss
  country: EE
  timezone: Europe/Tallinn
  level: international
  config:
    articles: false
    author_is_buyer: true
    deadline_label: Tähtaeg
- slug: singapore
  name: Singapore GeBIZ awards
  connector: gebiz
  url: https://data.gov.sg/api/action/datastore_search
  country: SG
  timezone: Asia/Singapore
  level: international
  frequency: weekly
- slug: croatia
  name: Croatia EOJN
  connector: file
  country: HR
  timezone: Europe/Zagreb
  level: international
  status: blocked
  status_reason: Its robots.txt bars all but the front page, by a public client's notes of November 2026, and its official
    API needs a key. Its tenders above the EU thresholds come through `ted`; use `intel import` for the rest.
- slug: bosnia
  name: Bosnia and Herzegovina e-Nabavke
  connector: ejn
  url: https://open.ejn.gov.ba/ProcurementNotices
  country: BA
  timezone: Europe/Sarajevo
  level: international
- slug: india-cppp
  name: India CPPP
  connector: cppp
  url: https://eprocure.gov.in/cppp/latestactivetendersnew/cpppdata
  country: IN
  timezone: Asia/Kolkata
  level: international
- slug: malaysia
  name: Malaysia MyProcurement
  connector: myprocurement
  url: https://myprocurement.treasury.gov.my/procurements/fetch
  country: MY
  timezone: Asia/Kuala_Lumpur
  level: international
- slug: japan-kkj
  name: Japan public demand portal (kkj.go.jp)
  connector: kkj
  url: https://www.kkj.go.jp/api/
  country: JP
  timezone: Asia/Tokyo
  level: international
- slug: japan-jetro
  name: Japan JETRO
  connector: listing
  url: https://www.jetro.go.jp/en/database/procurement/national/list.html
  country: JP
  timezone: Asia/Tokyo
  level: international
  config:
    render: true
    max_pages: 1
- slug: kuwait-capt
  name: Kuwait CAPT
  connector: listing
  url: https://capt.gov.kw/en/tenders/opening-tenders/
  country: KW
  timezone: Asia/Kuwait
  level: international
  status: blocked
  status_reason: It sits behind a bot challenge (an undated report). Save its list or documents by hand and use `intel
    import`.
