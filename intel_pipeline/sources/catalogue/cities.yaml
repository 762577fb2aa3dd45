# Council agendas of the 50 largest US cities.
- slug: council-new-york
  name: New York council
  connector: legistar
  url: https://webapi.legistar.com/v1/nyc
  buyer: City of New York
  state: NY
  country: US
  timezone: America/New_York
  status: needs_credentials
  status_reason: Ask the city for a token, and set INTEL_LEGISTAR_TOKEN_NYC.
- slug: council-los-angeles
  name: Los Angeles council
  connector: file
  buyer: City of Los Angeles
  state: CA
  country: US
  timezone: America/Los_Angeles
  status: blocked
  status_reason: PrimeGov's robots.txt bars all crawlers (reported in October 2026). Save each HTML agenda from your
    browser and use `intel import`.
- slug: council-chicago
  name: Chicago council
  connector: chicago
  url: https://api.chicityclerkelms.chicago.gov/meeting-agenda
  buyer: City of Chicago
  state: IL
  country: US
  timezone: America/Chicago
- slug: council-houston
  name: Houston council
  connector: novusagenda
  url: https://houston.novusagenda.com/agendapublic
  buyer: City of Houston
  state: TX
  country: US
  timezone: America/Chicago
- slug: council-phoenix
  name: Phoenix council
  connector: legistar
  url: https://webapi.legistar.com/v1/phoenix
  buyer: City of Phoenix
  state: AZ
  country: US
  timezone: America/Phoenix
- slug: council-philadelphia
  name: Philadelphia council
  connector: legistar
  url: https://webapi.legistar.com/v1/phila
  buyer: City of Philadelphia
  state: PA
  country: US
  timezone: America/New_York
  status: needs_credentials
  status_reason: Ask the city for a token, and set INTEL_LEGISTAR_TOKEN_PHILA.
- slug: council-san-antonio
  name: San Antonio council
  connector: file
  buyer: City of San Antonio
  state: TX
  country: US
  timezone: America/Chicago
  status: blocked
  status_reason: PrimeGov's robots.txt bars all crawlers (reported in October 2026). Save each HTML agenda from your
    browser and use `intel import`.
- slug: council-san-diego
  name: San Diego council
  connector: file
  buyer: City of San Diego
  state: CA
  country: US
  timezone: America/Los_Angeles
  status: blocked
  status_reason: The terms of Hyland, which hosts its agendas, bar scraping (reported in October 2026). Save each
    accessible agenda from your browser and use `intel import`.
- slug: council-dallas
  name: Dallas council
  connector: legistar
  url: https://webapi.legistar.com/v1/cityofdallas
  buyer: City of Dallas
  state: TX
  country: US
  timezone: America/Chicago
- slug: council-jacksonville
  name: Jacksonville council
  connector: legistar
  url: https://webapi.legistar.com/v1/jaxcityc
  buyer: City of Jacksonville
  state: FL
  country: US
  timezone: America/New_York
- slug: council-fort-worth
  name: Fort Worth council
  connector: legistar
  url: https://webapi.legistar.com/v1/fortworthgov
  buyer: City of Fort Worth
  state: TX
  country: US
  timezone: America/Chicago
- slug: council-san-jose
  name: San Jose council
  connector: legistar
  url: https://webapi.legistar.com/v1/sanjose
  buyer: City of San Jose
  state: CA
  country: US
  timezone: America/Los_Angeles
- slug: council-austin
  name: Austin council
  connector: legistar
  url: https://webapi.legistar.com/v1/austintexas
  buyer: City of Austin
  state: TX
  country: US
  timezone: America/Chicago
- slug: council-charlotte
  name: Charlotte council
  connector: legistar
  url: https://webapi.legistar.com/v1/charlottenc
  buyer: City of Charlotte
  state: NC
  country: US
  timezone: America/New_York
- slug: council-columbus
  name: Columbus council
  connector: legistar
  url: https://webapi.legistar.com/v1/columbus
  buyer: City of Columbus
  state: OH
  country: US
  timezone: America/New_York
- slug: council-indianapolis
  name: Indianapolis council
  connector: municode
  url: https://indianapolis-in.municodemeetings.com
  buyer: City of Indianapolis
  state: IN
  country: US
  timezone: America/Indiana/Indianapolis
- slug: council-san-francisco
  name: San Francisco council
  connector: legistar_site
  url: https://sfgov.legistar.com/Calendar.aspx
  buyer: City of San Francisco
  state: CA
  country: US
  timezone: America/Los_Angeles
- slug: council-seattle
  name: Seattle council
  connector: legistar
  url: https://webapi.legistar.com/v1/seattle
  buyer: City of Seattle
  state: WA
  country: US
  timezone: America/Los_Angeles
- slug: council-denver
  name: Denver council
  connector: legistar
  url: https://webapi.legistar.com/v1/denver
  buyer: City of Denver
  state: CO
  country: US
  timezone: America/Denver
- slug: council-oklahoma-city
  name: Oklahoma City council
  connector: file
  buyer: City of Oklahoma City
  state: OK
  country: US
  timezone: America/Chicago
  status: blocked
  status_reason: PrimeGov's robots.txt bars all crawlers (reported in October 2026). Save each HTML agenda from your
    browser and use `intel import`.
- slug: council-nashville
  name: Nashville council
  connector: legistar
  url: https://webapi.legistar.com/v1/nashville
  buyer: City of Nashville
  state: TN
  country: US
  timezone: America/Chicago
- slug: council-washington
  name: Washington council
  connector: file
  buyer: City of Washington
  state: DC
  country: US
  timezone: America/New_York
  status: blocked
  status_reason: Granicus's robots.txt admits only search engines (reported in October 2026). Save its agendas as PDF
    and use `intel import`.
- slug: council-el-paso
  name: El Paso council
  connector: legistar
  url: https://webapi.legistar.com/v1/elpasotexas
  buyer: City of El Paso
  state: TX
  country: US
  timezone: America/Denver
- slug: council-las-vegas
  name: Las Vegas council
  connector: file
  buyer: City of Las Vegas
  state: NV
  country: US
  timezone: America/Los_Angeles
  status: blocked
  status_reason: PrimeGov's robots.txt bars all crawlers (reported in October 2026). Save each HTML agenda from your
    browser and use `intel import`.
- slug: council-boston
  name: Boston council
  connector: legistar
  url: https://webapi.legistar.com/v1/boston
  buyer: City of Boston
  state: MA
  country: US
  timezone: America/New_York
- slug: council-detroit
  name: Detroit council
  connector: escribe
  url: https://pub-detroitmi.escribemeetings.com
  buyer: City of Detroit
  state: MI
  country: US
  timezone: America/New_York
- slug: council-louisville
  name: Louisville council
  connector: file
  buyer: City of Louisville
  state: KY
  country: US
  timezone: America/New_York
  status: blocked
  status_reason: PrimeGov's robots.txt bars all crawlers (reported in October 2026). Save each HTML agenda from your
    browser and use `intel import`.
- slug: council-portland
  name: Portland council
  connector: file
  buyer: City of Portland
  state: OR
  country: US
  timezone: America/Los_Angeles
  status: unsupported
  status_reason: It runs a site of its own; a `documents` or `listing` source may fit. Save its agendas as PDF and
    use `intel import`.
- slug: council-memphis
  name: Memphis council
  connector: file
  buyer: City of Memphis
  state: TN
  country: US
  timezone: America/Chicago
  status: unsupported
  status_reason: It runs a site of its own; a `documents` or `listing` source may fit. Save its agendas as PDF and
    use `intel import`.
- slug: council-baltimore
  name: Baltimore council
  connector: legistar
  url: https://webapi.legistar.com/v1/baltimore
  buyer: City of Baltimore
  state: MD
  country: US
  timezone: America/New_York
- slug: council-milwaukee
  name: Milwaukee council
  connector: legistar
  url: https://webapi.legistar.com/v1/milwaukee
  buyer: City of Milwaukee
  state: WI
  country: US
  timezone: America/Chicago
- slug: council-albuquerque
  name: Albuquerque council
  connector: legistar
  url: https://webapi.legistar.com/v1/cabq
  buyer: City of Albuquerque
  state: NM
  country: US
  timezone: America/Denver
- slug: council-tucson
  name: Tucson council
  connector: file
  buyer: City of Tucson
  state: AZ
  country: US
  timezone: America/Phoenix
  status: blocked
  status_reason: The terms of Hyland, which hosts its agendas, bar scraping (reported in October 2026). Save each
    accessible agenda from your browser and use `intel import`.
- slug: council-fresno
  name: Fresno council
  connector: legistar
  url: https://webapi.legistar.com/v1/fresno
  buyer: City of Fresno
  state: CA
  country: US
  timezone: America/Los_Angeles
- slug: council-sacramento
  name: Sacramento council
  connector: file
  buyer: City of Sacramento
  state: CA
  country: US
  timezone: America/Los_Angeles
  status: blocked
  status_reason: Granicus's robots.txt admits only search engines (reported in October 2026). Save its agendas as PDF
    and use `intel import`.
- slug: council-atlanta
  name: Atlanta council
  connector: file
  buyer: City of Atlanta
  state: GA
  country: US
  timezone: America/New_York
  status: blocked
  status_reason: IQM2, which hosts its agendas, refuses bots (reported in October 2026). Save each meeting's page from
    your browser and use `intel import`.
- slug: council-mesa
  name: Mesa council
  connector: legistar
  url: https://webapi.legistar.com/v1/mesa
  buyer: City of Mesa
  state: AZ
  country: US
  timezone: America/Phoenix
- slug: council-kansas-city
  name: Kansas City council
  connector: legistar
  url: https://webapi.legistar.com/v1/kansascity
  buyer: City of Kansas City
  state: MO
  country: US
  timezone: America/Chicago
- slug: council-raleigh
  name: Raleigh council
  connector: escribe
  url: https://pub-raleighnc.escribemeetings.com
  buyer: City of Raleigh
  state: NC
  country: US
  timezone: America/New_York
- slug: council-colorado-springs
  name: Colorado Springs council
  connector: legistar
  url: https://webapi.legistar.com/v1/coloradosprings
  buyer: City of Colorado Springs
  state: CO
  country: US
  timezone: America/Denver
- slug: council-omaha
  name: Omaha council
  connector: file
  buyer: City of Omaha
  state: NE
  country: US
  timezone: America/Chicago
  status: unsupported
  status_reason: It runs a site of its own; a `documents` or `listing` source may fit. Save its agendas as PDF and
    use `intel import`.
- slug: council-miami
  name: Miami council
  connector: file
  buyer: City of Miami
  state: FL
  country: US
  timezone: America/New_York
  status: blocked
  status_reason: IQM2, which hosts its agendas, refuses bots (reported in October 2026). Save each meeting's page from
    your browser and use `intel import`.
- slug: council-virginia-beach
  name: Virginia Beach council
  connector: file
  buyer: City of Virginia Beach
  state: VA
  country: US
  timezone: America/New_York
  status: unsupported
  status_reason: Its platform is not established. Save its agendas as PDF and use `intel import`.
- slug: council-long-beach
  name: Long Beach council
  connector: file
  buyer: City of Long Beach
  state: CA
  country: US
  timezone: America/Los_Angeles
  status: blocked
  status_reason: PrimeGov's robots.txt bars all crawlers (reported in October 2026). Save each HTML agenda from your
    browser and use `intel import`.
- slug: council-oakland
  name: Oakland council
  connector: legistar
  url: https://webapi.legistar.com/v1/oakland
  buyer: City of Oakland
  state: CA
  country: US
  timezone: America/Los_Angeles
- slug: council-minneapolis
  name: Minneapolis council
  connector: file
  buyer: City of Minneapolis
  state: MN
  country: US
  timezone: America/Chicago
  status: unsupported
  status_reason: It runs a site of its own; a `documents` or `listing` source may fit. Save its agendas as PDF and
    use `intel import`.
- slug: council-bakersfield
  name: Bakersfield council
  connector: escribe
  url: https://pub-bakersfield.escribemeetings.com
  buyer: City of Bakersfield
  state: CA
  country: US
  timezone: America/Los_Angeles
- slug: council-tulsa
  name: Tulsa council
  connector: file
  buyer: City of Tulsa
  state: OK
  country: US
  timezone: America/Chicago
  status: unsupported
  status_reason: It runs a site of its own; a `documents` or `listing` source may fit. Save its agendas as PDF and
    use `intel import`.
- slug: council-tampa
  name: Tampa council
  connector: file
  buyer: City of Tampa
  state: FL
  country: US
  timezone: America/New_York
  status: blocked
  status_reason: The terms of Hyland, which hosts its agendas, bar scraping (reported in October 2026). Save each
    accessible agenda from your browser and use `intel import`.
- slug: council-arlington
  name: Arlington council
  connector: file
  buyer: City of Arlington
  state: TX
  country: US
  timezone: America/Chicago
  status: blocked
  status_reason: Granicus's robots.txt admits only search engines (reported in October 2026). Save its agendas as PDF
    and use `intel import`.
