import re
import shutil
from datetime import timedelta
from decimal import Decimal

import pytest
from sqlalchemy import select

from intel_pipeline import clock, embedder
from intel_pipeline.categorize import labelling
from intel_pipeline.categorize.stage import days_with_unlabelled, label_pending
from intel_pipeline.errors import UserError
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.facts import fingerprints
from intel_pipeline.signals import amounts, intent, rederive
from intel_pipeline.signals.lookup import resolve_signal_id
from intel_pipeline.signals.merge import unmerge
from intel_pipeline.signals.rederive import correct_fact, derive_stale
from intel_pipeline.sources.registry import update_source
from intel_pipeline.store.tables.facts import facts
from intel_pipeline.store.tables.signals import notice_versions
from intel_pipeline_tests.loopback import POSTED, count, notice, stored, write

PERMITS = "Online permitting and inspection software"


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Changes a file in a copy of the package, from which versions are then taken."""
    copy = shutil.copytree(fingerprints.PACKAGE, tmp_path / "package", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(fingerprints, "PACKAGE", copy)

    def append_to(name):
        (copy / name).write_text((copy / name).read_text() + "\n# Changed.\n")
        fingerprints.code_version.cache_clear()

    yield append_to
    fingerprints.code_version.cache_clear()


def analyse(db):
    return label_pending(db, clock.today(), clock.today())


def rows(db, table):
    with db.connect() as conn:
        return conn.execute(select(table).order_by(*table.primary_key)).all()


def test_a_changed_rule_reaches_stored_facts_and_nothing_else_runs(db, edit, monkeypatch):
    write(db, "bids", notice(1, PERMITS, amount="$85,000"))
    analyse(db)
    record, (before,) = rows(db, notice_versions), rows(db, facts)
    assert (before.intent, before.origins["amount_usd"]) == ("new_capability", {"origin": "source", "confidence": 1})

    edit("signals/intent.py")
    monkeypatch.setattr(intent, "_REPLACEMENT", re.compile("inspection"))
    monkeypatch.setattr(embedder, "embed", None)
    monkeypatch.setattr(amounts, "parse_money", None)
    with db.connect() as conn:
        assert list(days_with_unlabelled(conn)) == [clock.today()]
    result = analyse(db)

    assert (result.derived, result.labelled, stored(db)[0]["intent"]) == (1, 0, "replacement")
    (after,) = rows(db, facts)
    assert [name for name, version in after.derived_by.items() if version != before.derived_by[name]] == ["intent"]
    assert (rows(db, notice_versions), analyse(db).derived) == (record, 0)


def test_a_changed_example_relabels_without_the_slow_models(db, edit, monkeypatch):
    write(db, "bids", notice(1, PERMITS))
    analyse(db)
    edit("categorize/data/examples/irrelevant/parts.txt")
    read = []
    monkeypatch.setattr(labelling, "extract_keywords", lambda _, texts: read.extend(texts) or [])
    result = analyse(db)
    assert (result.labelled, result.derived, result.embedded, read) == (1, 0, 0, [])


def test_a_killed_derivation_resumes(db, edit, monkeypatch):
    write(db, "bids", *(notice(number, f"Salt for depot {number}") for number in range(3)))
    edit("signals/intent.py")
    answers = iter(["renewal"])
    monkeypatch.setattr(rederive, "BATCH_ROWS", 1)
    monkeypatch.setattr(intent, "infer_intent", lambda *_: next(answers))
    with pytest.raises(RuntimeError):
        derive_stale(db)
    answers = iter(["renewal"] * 2)
    assert (derive_stale(db), count(db, facts, facts.c.intent == "renewal")) == (2, 3)


def test_a_sources_new_buyer_moves_the_days_and_merges_twins(db):
    bid = {"solicitation_number": "RFP-2026-0142", "deadline": parse_instant("2026-04-10", "UTC", end_of_day=True)}
    write(db, "portal", notice(1, PERMITS, buyer="City of Salem, OR", **bid))
    write(db, "city", notice(1, PERMITS, buyer="City of Salem", **bid), url="https://bids.example.org", state="MA")
    ids = [signal["id"] for signal in stored(db)]
    assert len(ids) == 2
    with db.begin() as conn:
        update_source(conn, "city", state="OR")
    assert derive_stale(db) == 1
    (signal,) = stored(db)
    with db.connect() as conn:
        assert {resolve_signal_id(conn, old) for old in ids} == {signal["id"]}
    assert {(row.timezone, str(row.due_on)) for row in rows(db, facts)} == {("America/Los_Angeles", "2026-04-10")}


def test_an_imported_file_keeps_the_state_that_it_came_with(db):
    write(db, "files", notice(1, PERMITS, buyer="City of Salem"), state="MA")
    with db.begin() as conn:
        update_source(conn, "files", state="OR")
    derive_stale(db)
    assert stored(db)[0]["state"] == "MA"


def test_an_llm_answer_fills_gaps_beside_the_record_and_is_not_asked_again(db, edit, openai_server):
    said = {"amount": "$40,000", "deadline": "April 10, 2026", "intent": "renewal"}
    openai_server.answer({"category": "climate-environment", "certainty": "high"} | said)
    write(db, "bids", notice(1, "Beekeeping registry software", text="We have $40,000 for it."))
    record = rows(db, notice_versions)
    analyse(db)
    for name in ("signals/amounts.py", "categorize/classifier.py"):
        edit(name)
    result = analyse(db)

    (row,) = rows(db, facts)
    assert (result.derived, result.labelled, len(openai_server.requests)) == (1, 1, 1)
    assert (row.amount_usd, row.deadline, row.intent) == (40_000, None, "new_capability")
    assert row.origins["amount_usd"] == {"origin": "llm", "confidence": 0.9, "passage": "$40,000"}
    assert (stored(db)[0]["method"], rows(db, notice_versions)) == ("llm", record)


def test_a_correction_outlasts_new_rules_and_amendments(db, edit):
    write(db, "bids", notice(1, PERMITS, amount="$85,000"))
    correct_fact(db, stored(db)[0]["id"], "amount_usd", "850000", "ana")
    edit("extraction/money.py")
    write(db, "bids", notice(1, PERMITS, amount="$85,000", deadline=POSTED + timedelta(days=9)))
    derive_stale(db)
    found = {(row.amount_usd, row.tags["budget_range"], row.origins["amount_usd"]["origin"]) for row in rows(db, facts)}
    assert (found, derive_stale(db)) == ({(Decimal(850_000), "100k_to_1m", "person")}, 0)


def test_a_correction_follows_a_merge_and_its_undoing(db):
    bid = notice(1, PERMITS, buyer="City of Salem, OR", solicitation_number="RFP-2026-0142")
    write(db, "portal", bid)
    signal_id = stored(db)[0]["id"]
    correct_fact(db, signal_id, "intent", "renewal", "ana")
    write(db, "city", bid)
    derive_stale(db)
    assert [row.intent for row in rows(db, facts)] == ["renewal", "renewal"]
    unmerge(db, signal_id, "ana")
    derive_stale(db)
    assert [row.intent for row in rows(db, facts)] == ["renewal", "new_capability"]


@pytest.mark.parametrize(
    ("field", "value"), [("title", "x"), ("deadline", "soon"), ("intent", "whim"), ("buyer_id", "x"), ("timezone", "x")]
)
def test_a_correction_that_cannot_be_stored_is_refused(db, field, value):
    write(db, "bids", notice(1, PERMITS))
    with pytest.raises(UserError, match=field):
        correct_fact(db, stored(db)[0]["id"], field, value, "ana")
