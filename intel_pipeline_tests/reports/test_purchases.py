"""Reports keep apart what can still be won, what comes up for renewal, and what was just bought. All is invented."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.insights.needs.motions import operative_clause, proposed_system
from intel_pipeline.reports.build import write_report
from intel_pipeline.reports.checks import blocking_faults
from intel_pipeline.reports.context import gather
from intel_pipeline.reports.purchase_subjects import subject_of
from intel_pipeline.reports.store import save_report
from intel_pipeline.vendors.entry import enter_vendor
from intel_pipeline_tests.loopback import notice
from intel_pipeline_tests.market import CITIES, bid, publish
from intel_pipeline_tests.web.test_contracts import item

DAY = date(2026, 4, 22)
DIRECTOR = "To authorize the Director of the Department of Neighborhoods to"
AWARD = (
    f"{DIRECTOR} enter into a three-year contract with Pothole Pal, Inc. for a new 311 service request system "
    "following a request for proposals; and to authorize the expenditure of $126,000.00. ($126,000.00)"
)
RENEWAL = "Approve the renewal of the contract with Ledgerwick Systems Inc for utility billing software for ${:,}"
AGENDA = {  # The city, how many days ago, and the title.
    "talk": (0, 40, "Discuss a pilot of a 311 service request system with a mobile app"),
    "award": (0, 2, AWARD),
    "solicit": (1, 3, "Authorize staff to issue a request for proposals for 311 service request software"),
    "fund": (2, 1, "Accept a state grant and appropriate $180,000 for the purchase of online permitting software"),
    "first": (3, 600, RENEWAL.format(55_000)),
    "second": (3, 235, RENEWAL.format(58_000)),
    "rule": (4, 1, "A Local Law in relation to reporting on complaints made through the 311 website and mobile app"),
}


def section(report, heading):
    return report.markdown.partition(f"## {heading}\n")[2].partition("\n## ")[0]


def fill(db):
    items = [
        notice(
            key,
            title,
            buyer=f"City of {CITIES[city]}",
            published_at=parse_instant(DAY - timedelta(days=ago)),
            signal_type="agenda_item",
            url=f"https://council.example.org/{key}",
            extra={"outcome": "Approved"},
        )
        for key, (city, ago, title) in AGENDA.items()
    ]
    held = {"vendor": "Streetline LLC", "deadline": None, "contract_end": parse_instant(DAY + timedelta(days=200))}
    register = bid("held", "311 Service Request Software", CITIES[4], DAY - timedelta(days=500), amount="90000", **held)
    publish(db, *items, register)
    with db.begin() as conn:
        enter_vendor(
            conn, "Heardwell", {"capabilities": "311 service request software."}, {"kind": "startup", "portfolio": True}
        )
    return analyze_day(db, DAY).insights


def test_a_purchase_is_no_lead_and_each_pursuit_has_one_place(db):
    insights = fill(db)
    wanted = [one for one in insights if one.type in ("opportunity", "cluster", "match")]
    assert {cited["buyer"] for one in wanted for cited in one.details["evidence"]} == {
        "City of Bellmere",
        "City of Port Wexley",
    }

    reports = {kind: save_report(db, write_report(db, kind, DAY)) for kind in ("daily", "weekly", "monthly")}
    for report in reports.values():
        bought, renewals = section(report, "Just bought"), section(report, "Comes up for renewal")
        assert "City of Alder Falls (OR) bought 311 and service request software" in bought
        assert all(fact in bought for fact in ("From Pothole Pal", "$126,000", "by competition", "until "))
        assert "City of Port Wexley (WA) is finding money for permitting software" in section(
            report, "Can still be won"
        )
        assert (renewals.count("Held by Ledgerwick"), renewals.count("`Estimate`")) == (1, 1)
        assert "Held by Streetline LLC · $90,000" in renewals and "The contract ends on 8 Nov." in renewals
        assert '/vendor?name=Streetline+LLC" rel="noopener noreferrer">Streetline LLC</a>' in report.html
        assert not any(words in report.markdown for words in ("To authorize", "example.org/talk", "example.org/rule"))
        with db.connect() as conn:
            assert blocking_faults(conn, report) == []

    introductions = section(reports["weekly"], "Introductions to make")
    assert ("Heardwell → City of Bellmere" in introductions, "Alder Falls" in introductions) == (True, False)
    assert "2 other buyers paid a median of $108,000" in section(reports["daily"], "Can still be won")
    assert "2 contracts with 2 buyers" in section(reports["monthly"], "The market by need")
    assert "A quiet day" in save_report(db, write_report(db, "daily", DAY + timedelta(days=1))).markdown

    monthly = reports["monthly"]
    facts, (first, *_) = monthly.facts, monthly.facts["findings"]
    broken = [
        (replace(monthly, facts=facts | {"to_win": facts["bought"]}), "is a purchase, and no lead"),
        (replace(monthly, facts=facts | {"bought": facts["to_win"], "to_win": []}), "is no purchase"),
        (replace(monthly, markdown=monthly.markdown.replace("`Estimate`", "")), "not marked as an estimate"),
        (replace(monthly, markdown=monthly.markdown.replace("example.org/award", "example.org/")), "items_are_cited"),
        (replace(monthly, facts=facts | {"findings": [first, [facts["bought"][0], first[-1]]]}), "nothing_repeats"),
    ]
    with db.connect() as conn:
        assert [fault for report, fault in broken if fault not in " ".join(blocking_faults(conn, report))] == []


@pytest.mark.parametrize(
    ("title", "system"),
    [
        ("A Local Law in relation to creating an online portal for tenants", "an online portal for tenants"),
        ("Motion relative to the installation of security cameras in parks", "security cameras"),
        ("An ordinance establishing a technology advisory board", None),
        ("A Local Law in relation to reporting on the use of surveillance technology", None),
    ],
)
def test_a_motion_names_the_system_that_it_proposes(title, system):
    assert proposed_system(title) == system


def test_a_motion_is_quoted_from_what_it_does():
    assert operative_clause(f"{DIRECTOR} buy radios; and to declare an emergency.") == "…buy radios"


def test_a_purchase_is_named_by_its_need_where_its_own_words_fit_any_system(db):
    with db.connect() as conn:
        context = gather(conn, "weekly", DAY)

    def subject(words, **facts):
        title = f"Approve a contract with Lark for {words}"
        return subject_of(context, item("2025-01-06", "renew", "Lark", title=title, product=words, **facts))

    upkeep = "annual software maintenance and support services"
    assert subject(upkeep) == "permitting software"
    assert subject(upkeep, needs=[]) is None
    assert subject("staff to purchase a permitting system, with training") == "permitting software"
