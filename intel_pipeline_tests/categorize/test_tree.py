import json
from collections import Counter

import pytest
import yaml

from intel_pipeline.categorize.needs import NeedFinder
from intel_pipeline.categorize.taxonomy import BUNDLED_FILE, _read, bundled_taxonomy
from intel_pipeline.errors import UserError
from intel_pipeline.text.words import stems

ORDINANCE = "To authorize the Director to enter into a contract, " + "to waive the provisions of the City Code, " * 12


@pytest.fixture(scope="module")
def finder():
    return NeedFinder(bundled_taxonomy())


def tree_of(tmp_path, text):
    (tmp_path / "taxonomy.yaml").write_text(text)
    return {category.slug: category for category in _read(tmp_path / "taxonomy.yaml")}


def test_no_phrase_is_written_twice():
    categories = yaml.safe_load(BUNDLED_FILE.read_bytes())["categories"]
    written = Counter(
        " ".join(stems(phrase))
        for category in categories
        for part in (category, *category["needs"])
        for kind in ("products", "solutions", "terms", "phrases")
        for phrase in part.get(kind, ())
    )
    # It names one need in a court, and another in social services.
    assert [phrase for phrase, uses in written.items() if uses > 1] == ["case management"]


@pytest.mark.parametrize(
    ("title", "text", "category", "needs"),
    [
        ("Radio Frequency Identification", "", "public-safety", ["rfid-asset-tracking"]),
        ("Accela annual maintenance", "", "permitting-licensing", ["permitting"]),
        (f"{ORDINANCE} for Laserfiche", "", "records-meetings", ["document-management"]),
        (ORDINANCE, "The system sends out utility billing. It runs on Azure.", "utilities", ["utility-billing"]),
        ("Axon digital evidence storage", "", "public-safety", ["digital-evidence", "body-cameras"]),
        ("Case management system", "", "courts-justice", ["court-case-management"]),
        ("Case management system", "", "elections", []),
        ("Grant for a new system", "", "elections", []),
    ],
)
def test_needs_come_from_phrases_and_products(finder, title, text, category, needs):
    assert finder.find(title, text, [category]) == needs


def test_most_real_agenda_items_get_a_need(finder, shared_data):
    rows = map(json.loads, (shared_data / "labels" / "agenda_items.jsonl").read_text("utf-8").splitlines())
    found = [bool(finder.find(row["title"], row["text"], row["categories"][:1])) for row in rows if row["relevant"]]
    assert sum(found) > 0.6 * len(found)


def test_a_file_without_needs_loads_and_a_bundled_category_keeps_its_own(tmp_path):
    tree = tree_of(
        tmp_path,
        """categories:
        - {slug: elections, description: voting, terms: [ballot], solutions: [voting system], products: [tenex]}
        - {slug: cemeteries, name: Cemeteries, description: burials, examples: [Plot maps], general: false, terms: }""",
    )
    assert (tree["elections"].terms, tree["cemeteries"].needs) == (("ballot",), ())
    assert tree["elections"].needs == bundled_taxonomy()[-1].needs != ()


def test_a_categorys_own_needs_replace_the_bundled_ones(tmp_path):
    tree = tree_of(tmp_path, "- {slug: elections, description: voting, needs: [{name: Drop boxes, products: [boxo]}]}")
    assert NeedFinder([*tree.values()]).find("Boxo, drop box and poll books", "", ["elections"]) == ["drop-boxes"]
    assert tree["elections"].products == ("boxo",)


@pytest.mark.parametrize(
    ("needs", "message"), [("[{name: a}, {name: A}]", "lists a more than once"), ("[{name: a}, {}]", "needs 2 name")]
)
def test_a_wrong_need_is_named(tmp_path, needs, message):
    with pytest.raises(UserError, match=message):
        tree_of(tmp_path, f"- {{slug: elections, description: voting, needs: {needs}}}")


def test_a_short_title_is_about_the_need_that_it_names_first():
    needs = NeedFinder(bundled_taxonomy())
    assert needs.find("Permitting and Plan Review System", "", ["permitting-licensing"]) == [
        "permitting",
        "plan-review",
    ]
