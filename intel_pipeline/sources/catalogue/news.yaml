# News and talk. These never count as buyers.
- slug: govtech
  name: Government Technology
  connector: rss
  url: https://www.govtech.com/index.rss
  side: news
- slug: statescoop
  name: StateScoop
  connector: rss
  url: https://statescoop.com/feed/
  side: news
- slug: route-fifty
  name: Route Fifty
  connector: rss
  url: https://www.route-fifty.com/rss/all/
  side: news
- slug: nextgov
  name: Nextgov/FCW
  connector: rss
  url: https://www.nextgov.com/rss/all/
  side: news
- slug: smart-cities-dive
  name: Smart Cities Dive
  connector: rss
  url: https://www.smartcitiesdive.com/feeds/news/
  side: news
- slug: reddit-govtech
  name: r/govtech
  connector: reddit
  url: https://oauth.reddit.com/r/govtech
  side: news
  status: needs_credentials
  status_reason: Commercial use needs Reddit's written agreement (a reported rule of November 2025). Then set
    INTEL_REDDIT_CLIENT_ID and INTEL_REDDIT_CLIENT_SECRET.
- slug: reddit-publicadministration
  name: r/publicadministration
  connector: reddit
  url: https://oauth.reddit.com/r/publicadministration
  side: news
  status: needs_credentials
  status_reason: Commercial use needs Reddit's written agreement (a reported rule of November 2025). Then set
    INTEL_REDDIT_CLIENT_ID and INTEL_REDDIT_CLIENT_SECRET.
- slug: reddit-procurement
  name: r/procurement
  connector: reddit
  url: https://oauth.reddit.com/r/procurement
  side: news
  status: needs_credentials
  status_reason: Commercial use needs Reddit's written agreement (a reported rule of November 2025). Then set
    INTEL_REDDIT_CLIENT_ID and INTEL_REDDIT_CLIENT_SECRET.
