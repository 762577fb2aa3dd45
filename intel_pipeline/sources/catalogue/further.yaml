# Not installed. Source discovery probes these and suggests those that work.
- slug: council-aurora
  name: Aurora council
  connector: escribe
  url: https://pub-auroraco.escribemeetings.com
  buyer: City of Aurora
  state: CO
  country: US
  timezone: America/Denver
- slug: council-wichita
  name: Wichita council
  connector: agendacenter
  url: https://www.wichita.gov/AgendaCenter
  buyer: City of Wichita
  state: KS
  country: US
  timezone: America/Chicago
- slug: baton-rouge-bids
  name: Baton Rouge open bids
  connector: socrata
  url: https://data.brla.gov/resource/u9zk-8nix.json
  buyer: City of Baton Rouge
  state: LA
  country: US
  timezone: America/Chicago
  config:
    fields:
      id: unique_id
      deadline: bid_date
