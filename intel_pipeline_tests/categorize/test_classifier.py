import json
from collections import Counter

import pytest

from intel_pipeline.categorize.classifier import Document, load_classifier
from intel_pipeline.categorize.keywords import extract_keywords
from intel_pipeline.categorize.model import UNFIT_BELOW
from intel_pipeline.settings import Settings


def labelled(shared_data):
    return [json.loads(line) for line in (shared_data / "labels/signals.jsonl").read_text().splitlines()]


def is_right(answer, row):
    return (answer["categories"] or [None])[0] in (row["categories"] or [None])


def test_the_model_labelled_records(shared_data, intel):
    rows = labelled(shared_data)
    lines = "".join(
        json.dumps({name: row[name] for name in ("id", "title", "text", "buyer", "codes")}) + "\n" for row in rows
    )
    pairs = list(zip(map(json.loads, intel("classify", stdin=lines).stdout.splitlines()), rows, strict=True))
    said = Counter((answer["relevant"], row["relevant"]) for answer, row in pairs)
    ordinary = [answer["relevant"] for answer, row in pairs if row["stratum"] == "random" and not row["relevant"]]
    categorised = [is_right(answer, row) for answer, row in pairs if row["relevant"]]
    sure = [
        (answer["confidence"], is_right(answer, row))
        for answer, row in pairs
        if answer["relevant"] and answer["confidence"] >= UNFIT_BELOW
    ]
    assert 2 * said[True, True] / (2 * said[True, True] + said[True, False] + said[False, True]) >= 0.92
    assert sum(categorised) / len(categorised) >= 0.75
    assert sum(ordinary) / len(ordinary) <= 0.02
    assert sum(right for _, right in sure) >= sum(confidence for confidence, _ in sure) - 0.03 * len(sure)


def test_a_kind_of_product_needs_no_word_of_technology_beside_it():
    wanted = {
        "Time and Attendance": ["workforce-hr"],
        "Penetration Testing": ["cybersecurity"],
        "Gunshot Detection": ["public-safety"],
        "Orthoimagery Acquisition 2026": ["planning-gis"],
        "Meeting Room Furniture": [],
        "Aerial Platform Fire Truck": [],
        "Chlorine Solution": [],
    }
    predictions = load_classifier(Settings()).classify([Document(title) for title in wanted])
    assert [one.categories[:1] for one in predictions] == list(wanted.values())


def test_a_bad_line_is_named_and_the_rest_are_classified(intel):
    result = intel("classify", stdin='{"id": "a", "title": "Online permit software"}\nnot json\n')
    assert json.loads(result.stdout)["categories"][0] == "permitting-licensing"
    assert (result.exit_code, "Line 2" in result.stderr) == (1, True)


@pytest.mark.parametrize(("code", "relevant"), [("cpv:72262000", True), ("cpv:45233120", False)])
def test_other_languages_are_judged_by_their_codes(code, relevant):
    (answer,) = load_classifier(Settings()).classify(
        [Document("Prestations pour la région et des communes", codes=[code], language="fra")]
    )
    assert (answer.relevant, answer.method) == (relevant, "codes")


def test_an_operator_can_replace_the_taxonomy(tmp_path, monkeypatch):
    path = tmp_path / "taxonomy.yaml"
    path.write_text(
        "- {slug: land, description: 'permits, zoning, maps'}\n- {slug: money, description: 'payroll, budgets, tax'}"
    )
    monkeypatch.setenv("INTEL_TAXONOMY_FILE", str(path))
    answers = load_classifier(Settings()).classify([Document("Zoning permit software"), Document("Payroll software")])
    assert [answer.category for answer in answers] == ["land", "money"]


def test_keywords_leave_out_stop_phrases_and_keep_acronyms_and_problems():
    (keywords,) = extract_keywords(
        Settings().keyword_model,
        ["Request for proposals for permit software\nIt needs FedRAMP, as we have a backlog of inspections."],
    )
    assert {"permit software", "FedRAMP", "backlog of inspections"} <= set(keywords)
    assert not any("proposal" in keyword for keyword in keywords)
