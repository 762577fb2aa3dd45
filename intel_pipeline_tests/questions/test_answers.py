"""All records here are invented."""

from datetime import timedelta

from intel_pipeline import clock
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.leads.finding import refresh_leads
from intel_pipeline.market.contracts import store_contracts
from intel_pipeline.market.stored_pursuits import store_pursuits
from intel_pipeline.questions.answer import answer
from intel_pipeline.questions.printing import printable
from intel_pipeline.reports.render.html import to_html
from intel_pipeline.reports.wording import long_date
from intel_pipeline.vendors.startups import Startup, save_startup
from intel_pipeline_tests.loopback import notice
from intel_pipeline_tests.market import bid, publish

TODAY = clock.today()
END = TODAY.replace(year=TODAY.year + 1, month=6, day=30)


def item(number, title, days_ago, city="Salem, OR", outcome="Approved"):
    day = parse_instant(TODAY - timedelta(days=days_ago))
    facts = {"buyer": f"City of {city}", "signal_type": "agenda_item", "extra": {"outcome": outcome}}
    return notice(number, title, published_at=day, **facts)


def fill(db):
    award = "Award a contract to {} for {} in the amount of ${:,} through {:%B %d, %Y}"
    publish(
        db,
        item(1, award.format("Fernhill Systems, Inc.", "online permitting software", 240_000, END), 300),
        item(2, "Amend the contract with Fernhill Systems, Inc. for online permitting software to add $15,000", 40),
        item(3, award.format("Ledgerwick Inc.", "payroll software", 90_000, TODAY - timedelta(days=60)), 500),
        item(4, award.format("Drift Haulage LLC", "snow removal", 55_000, END), 90),
        item(5, award.format("Quillon LLC", "body worn cameras", 700_000, END), 20, outcome="Rejected"),
        item(6, award.format("Tyler Technologies, Inc.", "permitting software", 500_000, END), 100, "Akron, OH"),
        item(9, "Award a contract to Brightdesk LLC for the mayor's newsletter in the amount of $9,000", 30),
        item(10, "Communications received by the clerk: new liquor permit to Hot Pizza LLC", 30),
        bid(7, "Utility Billing Software &lt;b&gt;", "Salem, OR", TODAY),
    )
    note = notice(8, "Permitting software is slow, says the hidden note", buyer="City of Salem, OR")
    publish(db, note, source="notes", side="internal")
    with db.begin() as conn:
        store_pursuits(conn)
        store_contracts(conn)


def test_answers_state_what_the_records_hold_and_no_more(db):
    fill(db)
    cases = {
        "Honestly, who has Salem's permitting software these days?": (["Fernhill", "holds", long_date(END)], ["Tyler"]),
        "what does salem or pay for permit software": (["amendment", "$15,000", "$240,000"], ["$500,000"]),
        "Who holds payroll in Salem, OR?": (["Ledgerwick", "had a contract"], ["holds"]),
        "Who has the snow removal contract in Salem?": (["Drift Haulage", "$55,000"], ["Fernhill"]),
        "What became of body cameras in Salem?": (["rejected"], ["holds"]),
        "Who supplies body cameras to Salem?": (["no contract"], ["holds"]),
        "Who is doing snow removal in Salem?": (["Drift Haulage"], ["Fernhill"]),
        "Who is Salem's snow removal contractor?": (["Drift Haulage"], ["Fernhill"]),
        "what's Akron shelling out for Tyler": (["$500,000"], ["No record of"]),
        "Is anybody in Oregon tendering for utility billing?": (["1 bid"], []),
        "Who has the pizza contract in Salem?": (["no contract"], ["vendor named"]),
        "Who buys from Tyler?": (["Akron"], ["Salem"]),
        f"contracts ending in {END.year}": (["Fernhill", "Tyler"], ["Ledgerwick", "Quillon"]),
        "Prepare me for a call with Salem, OR": (["1 open bid", "Fernhill"], ["Akron"]),
        "vendors of Salem, OR": (["Fernhill", "Ledgerwick"], ["Tyler"]),
        "Who are the incumbents in permitting software and what do cities pay?": (["Fernhill", "$500,000"], []),
        "Who should I call about utility billing?": (["Worth a call: City of Salem"], []),
    }
    for question, (stated, left_out) in cases.items():
        given = answer(db, question, day=TODAY, sees_internal=False)
        said = " ".join([given.text, *(cell for table in given.tables for row in table.rows for cell in row.cells)])
        assert given.found and given.citations, question
        assert [one for one in stated if one not in said] + [one for one in left_out if one in said] == [], said

    for question in (
        "Who has permitting software in Salem, MA?",
        "permitting software in boise",
        "What does Salem pay Accela for permitting?",
        "Who has the Oregon Department of Transportation's permitting software?",
        "Who supplies Salem's voting machines?",
        "Windows Server 2019 upgrades",
        "Who is the mayor?",
        "who's Salem's mayor",
        "Who are you?",
    ):
        given = answer(db, question, day=TODAY, sees_internal=True)
        assert (given.found, given.citations) == (False, []), question

    staff, founder = (answer(db, "permitting software", day=TODAY, sees_internal=sees) for sees in (True, False))
    assert ["hidden note" in repr(one) for one in (staff, founder)] == [True, False]
    assert "<b>" not in to_html(printable(answer(db, "open bids", day=TODAY, sees_internal=False)))
    held = answer(db, "Who buys from Tyler?", day=TODAY, sees_internal=False)
    name = printable(held).sections[0].items[0].lines[0][0]
    assert (name.text, name.page) == ("City of Akron (OH)", f"/buyers/{held.citations[0].buyer_id}")


def test_only_staff_and_its_own_founder_ask_for_a_startups_leads(db):
    with db.begin() as conn:
        own, other = (save_startup(conn, Startup("", name, "Permit software.")).id for name in ("Swiftpermit", "Brask"))
    askers = [(True, None), (False, own), (False, other), (False, None)]
    answers = (
        answer(db, "Who should Swiftpermit call?", day=TODAY, sees_internal=sees, startup_id=its)
        for sees, its in askers
    )
    assert [one.startup_id for one in answers] == [own, own, None, None]


def test_an_answer_lists_the_leads_that_were_found(db):
    fill(db)
    with db.begin() as conn:
        startup = save_startup(conn, Startup("", "Meterly", "Utility billing software for cities."))

    def ask(question):
        return answer(db, question, day=TODAY, sees_internal=False, startup_id=startup.id)

    assert "not been looked for" in ask("Who should I call?").text
    refresh_leads(db, startup, TODAY)
    given = ask("Who should I call?")
    assert given.text.startswith("Meterly should call City of Salem")
    assert "Utility Billing" in given.citations[0].title
    assert not ask("Who should I call in Ohio?").found
