"""The platforms on which governments keep agendas and bids, and how a link or a page shows one."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal
from urllib.parse import urlsplit

from intel_pipeline.records import Source

Role = Literal["agendas", "bids", "budget"]

_ORIGIN = r"(?P<root>https?://[^/]+)"
# Each is a third party's report. docs/site-rules.md gives the sources.
_ROBOTS = "its robots.txt bars crawlers ({})"
_TERMS = "its terms bar scraping ({})"
_REFUSES = "it refuses plain clients ({})"
_AUGUST, _OCTOBER, _NOVEMBER = (f"reported in {month} 2026" for month in ("August", "October", "November"))
_UNDATED = "an undated report"


@dataclass(frozen=True)
class Api:
    """A better way to read the tenants that a platform hosts under its own domain."""

    domain: str
    connector: str
    url: str  # With `{tenant}`.


@dataclass(frozen=True)
class Platform:
    name: str
    title: str
    role: Role
    links: tuple[str, ...]  # Patterns for the start of an address. They may capture `root` and `tenant`.
    connector: str | None = None
    path: str = ""  # What follows the root in a source's address.
    markup: str | None = None  # A pattern that only its own pages hold.
    barred: str | None = None  # Why it may not be collected.
    api: Api | None = None

    @property
    def way_in(self) -> str:
        by_file = f"save its {'agendas' if self.role == 'agendas' else 'list of bids'} for `intel import FILE`"
        return f"Have its e-mail notices sent to a `mailbox` source, or {by_file}."


def _hosted(domain: str) -> str:
    """A tenant's own host. The vendor's, which footers link to, is none."""
    vendors = r"(?!(?:www|support|help|info|vendor|library|webapi|legistar\d*)\.)"
    return rf"(?P<root>https?://{vendors}(?P<tenant>[\w-]+)\.{domain})(?:[/?]|$)"


def _at(path: str) -> str:
    return rf"{_ORIGIN}/{path}"


def _under(domain: str) -> str:
    """For a platform whose tenants are told apart by their path."""
    return rf"https?://(?:[\w-]+\.)*{domain}/[^?]"


PLATFORMS = (
    Platform(
        "legistar",
        "Legistar",
        "agendas",
        (
            r"(?P<root>https?://webapi\.legistar\.com/v1/(?P<tenant>[\w-]+))",
            r"(?P<root>https?://[^/]+/v1/(?P<tenant>[\w-]+))/(?:events|matters)\b",
        ),
        "legistar",
    ),
    Platform(
        "legistar",
        "Legistar",
        "agendas",
        (_hosted(r"legistar\.com"), _at(r"(?:MeetingDetail|LegislationDetail)\.aspx\?ID=\d+&GUID=")),
        "legistar_site",
        "/Calendar.aspx",
        r"ContentPlaceHolder1_grid(?:Calendar|UpcomingMeetings)",
        api=Api(".legistar.com", "legistar", "https://webapi.legistar.com/v1/{tenant}"),
    ),
    Platform(
        "civicclerk",
        "CivicClerk",
        "agendas",
        (_hosted(r"(?:portal\.|api\.)?civicclerk\.com"), _at(r"v1/Events\b")),
        "civicclerk",
        api=Api(".civicclerk.com", "civicclerk", "https://{tenant}.api.civicclerk.com"),
    ),
    Platform(
        "escribe",
        "eScribe",
        "agendas",
        (_hosted(r"escribemeetings\.com"), _at(r"(?:MeetingsCalendarView\.aspx|Meeting\.aspx\?Id=[\w-]{36})")),
        "escribe",
        markup=r"MeetingsCalendarView\.aspx/",
    ),
    Platform(
        "agendacenter",
        "CivicPlus AgendaCenter",
        "agendas",
        (_at(r"AgendaCenter\b"),),
        "agendacenter",
        "/AgendaCenter",
        r"\bcatAgendaRow\b",
    ),
    Platform(
        "municode",
        "Municode Meetings",
        "agendas",
        (
            r"(?P<root>https?://[^/]+/PublishPage\b[^#]*?[?&]cid=(?P<tenant>[\w-]+)[^#]*)",
            _hosted(r"municodemeetings\.com"),
            _at(r"meetings3\b"),
        ),
        "municode",
        markup=r"views-field-field-agendas\b",
    ),
    Platform(
        "novusagenda",
        "NovusAgenda",
        "agendas",
        (_hosted(r"novusagenda\.com"), _at(r"agendapublic\b")),
        "novusagenda",
        "/agendapublic",
        r"<title>\s*NovusAGENDA",
    ),
    Platform(
        "iqm2",
        "IQM2",
        "agendas",
        (_hosted(r"iqm2\.com"), _at(r"Citizens/(?:Calendar|Default|Detail_Meeting)\.aspx")),
        "iqm2",
        "/Citizens/Calendar.aspx",
        r"class=.Row MeetingRow",
    ),
    Platform("civicplus_bids", "CivicPlus bids", "bids", (_at(r"Bids\.aspx"),), "civicplus_bids", "/Bids.aspx"),
    Platform(
        "arcgis",
        "ArcGIS",
        "bids",
        (r"(?P<root>https?://[^?]+/services/[^?]*(?:bids|contracts|solicitations)[^?]*/(?:Feature|Map)Server/\d+)",),
        "arcgis",
    ),
    Platform(
        "granicus",
        "Granicus",
        "agendas",
        (_hosted(r"granicus\.com"), _at(r"ViewPublisher")),
        barred=_ROBOTS.format(_OCTOBER),
    ),
    Platform("primegov", "PrimeGov", "agendas", (_hosted(r"primegov\.com"),), barred=_ROBOTS.format(_OCTOBER)),
    Platform(
        "boarddocs",
        "BoardDocs",
        "agendas",
        (_under(r"boarddocs\.com"), r"[^?]*/Board\.nsf"),
        barred=_REFUSES.format(_OCTOBER),
    ),
    Platform(
        "agendaquick", "AgendaQuick", "agendas", (_under(r"destinyhosted\.com"),), barred=_ROBOTS.format(_OCTOBER)
    ),
    Platform(
        "hyland",
        "Hyland Agenda Online",
        "agendas",
        (_hosted(r"hylandcloud\.com"), _at(r"\w*AgendaOnline\b")),
        markup=r"<title>[^<]*OnBase Agenda Online",
        barred=_TERMS.format(_OCTOBER),
    ),
    Platform("bonfire", "Bonfire", "bids", (_hosted(r"bonfirehub\.com"),), barred=_ROBOTS.format(_UNDATED)),
    Platform(
        "demandstar",
        "DemandStar",
        "bids",
        (r"https?://(?:[\w-]+\.)*demandstar\.com(?:/|$)",),
        barred=_TERMS.format(_AUGUST),
    ),
    Platform("planetbids", "PlanetBids", "bids", (_under(r"planetbids\.com"),), barred=_REFUSES.format(_UNDATED)),
    Platform(
        "opengov",
        "OpenGov Procurement",
        "bids",
        (_under(r"procurement\.opengov\.com"),),
        barred=_REFUSES.format(_UNDATED),
    ),
    Platform(
        "bidnet",
        "BidNet Direct",
        "bids",
        (_under(r"bidnetdirect\.com"),),
        barred=f"its robots.txt bars the pages that hold its terms ({_AUGUST})",
    ),
    Platform("esbd", "Texas ESBD", "bids", (_under(r"txsmartbuy\.(?:gov|com)"),), barred=_ROBOTS.format(_NOVEMBER)),
    Platform(
        "caleprocure",
        "Cal eProcure",
        "bids",
        (_under(r"caleprocure\.ca\.gov"),),
        barred=_REFUSES.format("reported in 2026"),
    ),
    Platform("simbli", "Simbli", "agendas", (_under(r"eboardsolutions\.com"),)),
    Platform("civicweb", "CivicWeb", "agendas", (_hosted(r"civicweb\.net"),)),
    Platform("ionwave", "IonWave", "bids", (_hosted(r"ionwave\.net"),)),
    Platform("publicpurchase", "Public Purchase", "bids", (_under(r"publicpurchase\.com"),)),
    Platform("vendorregistry", "Vendor Registry", "bids", (_under(r"vendorregistry\.com"),)),
)


@dataclass(frozen=True)
class Tenant:
    """One government's place on a platform."""

    platform: Platform
    url: str
    name: str  # The platform's name for it, or else its host.

    @property
    def key(self) -> tuple[str, str]:
        return self.platform.name, self.name

    def ways(self) -> list[tuple[str, str]]:
        """The connectors that may read it, each with its address, best first."""
        api, own = self.platform.api, self.platform.connector
        ways = (
            {api.connector: api.url.format(tenant=self.name)} if api and host_of(self.url).endswith(api.domain) else {}
        )
        if own:
            ways.setdefault(own, self.url)
        return list(ways.items())


@lru_cache(maxsize=20_000)  # Each search asks about every source.
def tenant_at(url: str) -> Tenant | None:
    """By the address's host or path."""
    for platform in PLATFORMS:
        for pattern in platform.links:
            if match := re.match(pattern, url, re.IGNORECASE):
                parts = match.groupdict()
                address = parts["root"] + platform.path if platform.connector else url
                return Tenant(platform, address, (parts.get("tenant") or host_of(url)).lower())
    return None


def tenant_shown_by(markup: str, url: str) -> Tenant | None:
    """For a platform's page under another name, such as the government's own domain."""
    for platform in PLATFORMS:
        if platform.markup and re.search(platform.markup, markup):
            root = "{}://{}".format(*urlsplit(url))
            return Tenant(platform, root + platform.path if platform.connector else url, host_of(url))
    return None


def key_of(source: Source) -> tuple[str, str]:
    """Equal for two sources that read one tenant or page, however their addresses are spelt."""
    tenant = tenant_at(source.url)
    platform = next((one for one in PLATFORMS if one.connector == source.connector), None)
    if platform is None:
        return tenant.key if tenant else ("page", page_key(source.url))
    return tenant.key if tenant and tenant.key == (platform.name, tenant.name) else (platform.name, host_of(source.url))


def host_of(url: str) -> str:
    return urlsplit(url).netloc.lower().removeprefix("www.")


def page_key(url: str) -> str:
    parts = urlsplit(url)
    return f"{host_of(url)}{parts.path.rstrip('/')}?{parts.query}".lower()
