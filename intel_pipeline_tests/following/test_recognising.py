from unittest.mock import ANY

import pytest

from intel_pipeline.extraction.markup import parse_page
from intel_pipeline.following import identity
from intel_pipeline.following.platforms import PLATFORMS, key_of, tenant_at, tenant_shown_by
from intel_pipeline.following.walk import Visited
from intel_pipeline.governments.resolve import Setting, resolve_buyer
from intel_pipeline.records import Source
from intel_pipeline.sources.connectors import connector_classes


def visited(markup, url="https://tenant.example.org/"):
    return Visited(url, markup, parse_page(markup, url))


def real(shared_data, name, url="https://tenant.example.org/"):
    return visited((shared_data / "platforms" / f"{name}.html").read_text(errors="replace"), url)


def government(name):
    return resolve_buyer(name, Setting(""))


@pytest.mark.parametrize(
    ("link", "ways"),
    [
        (
            "https://alder.legistar.com/Legislation.aspx",
            [
                ("legistar", "https://webapi.legistar.com/v1/alder"),
                ("legistar_site", "https://alder.legistar.com/Calendar.aspx"),
            ],
        ),
        ("https://alderor.portal.civicclerk.com/event/3", [("civicclerk", "https://alderor.api.civicclerk.com")]),
        ("https://pub-alder.escribemeetings.com/?Year=2026", [("escribe", "https://pub-alder.escribemeetings.com")]),
        ("https://alder.example/agendacenter/Council-2", [("agendacenter", "https://alder.example/AgendaCenter")]),
        ("https://alder.example/bids.aspx?bidID=4", [("civicplus_bids", "https://alder.example/Bids.aspx")]),
        ("https://alder.granicus.com/ViewPublisher.php?view_id=2", []),
        ("https://go.boarddocs.com/or/alder/Board.nsf/Public", []),
        ("https://meetings.municode.com/PublishPage/index?cid=ALDER&p=1", [("municode", ANY)]),
        ("https://www.granicus.com/", None),
        ("https://alder.example/Calendar.aspx", None),
        ("https://alder.legistar.com.example.org/", None),
    ],
)
def test_a_link_shows_its_platform_and_the_ways_to_read_it(link, ways):
    tenant = tenant_at(link)
    assert (tenant and tenant.ways()) == ways


def test_a_tenant_is_one_whichever_connector_and_address_read_it():
    key = tenant_at("https://Alder.legistar.com/Calendar.aspx").key
    assert key_of(Source("a", "legistar", "https://webapi.legistar.com/v1/alder/events")) == key
    assert key_of(Source("a", "legistar", "https://webapi.legistar.com/v1/birch")) != key
    agenda_center = tenant_at("https://alder.example/AgendaCenter").key
    assert key_of(Source("a", "agendacenter", "http://www.alder.example")) == agenda_center


def test_every_platforms_connector_exists():
    assert {platform.connector for platform in PLATFORMS} - {None} <= set(connector_classes())


@pytest.mark.parametrize(
    ("page", "platform"),
    [
        ("legistar-html/maricopa-az_calendar", "legistar"),
        ("civicplus-agendacenter/avenal-ca", "agendacenter"),
        ("municode-meetings/tumwater-wa_meetings", "municode"),
        ("novusagenda/dinuba-ca_meetings", "novusagenda"),
        ("iqm2/atlanta-ga_calendar", "iqm2"),
        ("hyland/tucson-az_agenda", "hyland"),
        ("government-pages/fresno-county-ca_planning", None),
    ],
)
def test_a_real_page_shows_its_platform_under_any_address(shared_data, page, platform):
    tenant = tenant_shown_by(real(shared_data, page).markup, "https://meetings.example.org/")
    assert (tenant and tenant.platform.name) == platform


def test_a_real_countys_page_links_to_its_own_legistar_and_not_the_citys(shared_data):
    page = real(shared_data, "government-pages/fresno-county-ca_planning")
    assert {tenant.key for url, _ in page.links() if (tenant := tenant_at(url))} == {("legistar", "fresnocounty")}
    assert not identity.other_owner(government("Fresno County, CA"), "fresnocounty", None)
    assert identity.other_owner(government("Fresno, CA"), "fresnocounty", None)


@pytest.mark.parametrize(
    ("page", "owner", "other"),
    [
        ("legistar-html/maricopa-az_calendar", "City of Maricopa, AZ", "Maricopa County, AZ"),
        ("legistar-html/new-york-ny_legislation", "New York City, NY", "Albany, NY"),
        ("iqm2/atlanta-ga_calendar", "Atlanta, GA", "Atlanta, TX"),
        ("iqm2/creve-coeur-mo_meeting", "Creve Coeur, MO", "Creve Coeur, IL"),
        ("civicplus-agendacenter/avenal-ca", "Avenal, CA", "Chowchilla, CA"),
        ("civicplus-agendacenter/alameda-county-water-ca", "Alameda County Water District, CA", "Alameda County, CA"),
    ],
)
def test_a_real_tenants_title_tells_its_owner_from_another(shared_data, page, owner, other):
    page = real(shared_data, page)
    assert not identity.other_owner(government(owner), "tenant", page)
    assert identity.is_confirmed(government(owner), "tenant", page, set(), is_linked=True)
    assert identity.other_owner(government(other), "tenant", page)


def test_a_directorys_entry_needs_more_than_a_name_that_others_share():
    columbus, titled = government("Columbus, GA"), "<title>City of Columbus - Calendar</title>"
    assert not identity.is_confirmed(columbus, "columbus", visited(titled), {"columbus.example"}, is_linked=False)
    linking_back = visited(f'{titled}<a href="https://www.columbus.example/">Home</a>')
    assert identity.is_confirmed(columbus, "columbus", linking_back, {"columbus.example"}, is_linked=False)
    assert identity.is_confirmed(columbus, "columbusga", None, set(), is_linked=False)
    assert identity.is_confirmed(columbus, "ga-columbus.civicplus.com", None, set(), is_linked=False)
    assert identity.other_owner(columbus, "columbusoh", None)
