"""An invented agenda item, from its wording to the export, the page and a person's corrections."""

from datetime import date

from intel_pipeline import clock
from intel_pipeline.categorize.stage import label_pending
from intel_pipeline.learning.corrections import correct
from intel_pipeline.signals.rederive import derive_stale
from intel_pipeline_tests.loopback import notice, stored, write

TITLE = "Agreement with Quillon, Inc. for Online Permitting Software"
TEXT = "Approve a three-year term beginning July 1, 2026, not to exceed $90,000, under Sourcewell contract <b>7</b>."
ITEM = {"signal_type": "agenda_item", "buyer": "City of Salem, OR"}


def analyse(db):
    label_pending(db, clock.today(), clock.today())
    return stored(db)[0]


def test_facts_follow_relevance_and_are_corrected_by_command_and_page(db, intel, console):
    write(db, "council", notice(1, TITLE, text=TEXT, extra={"outcome": "Adopted"}, **ITEM))
    assert stored(db)[0]["vendors"] == []
    signal = analyse(db)
    names = ("vendors", "amount_usd", "term_months", "route", "cooperative", "outcome", "product")
    read = [["Quillon, Inc."], 90_000, 36, "cooperative", "Sourcewell", "approved", "Online Permitting Software"]
    assert ([signal[name] for name in names], signal["contract_end"].date()) == (read, date(2029, 7, 1))

    typed = {"vendors": "Verro LLC; Tamsk", "term": "1 year", "amount": "45k", "route": "Sole source", "opening": "no"}
    assert [intel("signals", "correct", signal["id"], *pair).exit_code for pair in typed.items()] == [0] * 5
    for wrong in (("route", "cheap"), ("end", "soon"), ("colour", "red")):
        assert intel("signals", "correct", signal["id"], *wrong).exit_code != 0
    signal = stored(db)[0]
    assert [signal[name] for name in names[:5]] == [["Verro LLC", "Tamsk"], 45_000, 12, "sole_source", None]
    assert (signal["vendor"], signal["contract_end"].date(), signal["is_ceiling"]) == (
        "Verro LLC",
        date(2027, 7, 1),
        False,
    )

    path = f"/signals/{signal['id']}"
    assert console.call("POST", f"{path}/facts/contract_end", data={"value": "June 30, 2030"}).status_code == 303
    page = console.call("GET", path).text
    assert all(words in page for words in ("30 Jun 2030", "corrected by a person", "read by a rule"))
    assert console.call("GET", f"/api/v1{path}").json()["vendors"] == ["Verro LLC", "Tamsk"]
    assert derive_stale(db) == 0

    correct(db, signal["id"], None, "ana")
    signal = analyse(db)
    assert (signal["product"], signal["vendor"]) == (None, "Verro LLC")


def test_a_language_model_fills_only_what_it_quotes(db, openai_server):
    text = "The contract gives the planning counter online permitting software, and staff chose quillon for it. " * 3
    said = {"vendor": "quillon", "term": "five years", "route": "sole_source", "route_words": "the only maker"}
    openai_server.answer({"category": "permitting-licensing", "certainty": "high"} | said)
    write(db, "council", notice(1, "Online permitting and inspection software", text=text, **ITEM))
    signal = analyse(db)
    assert (signal["vendors"], signal["term_months"], signal["route"]) == (["quillon"], None, None)
