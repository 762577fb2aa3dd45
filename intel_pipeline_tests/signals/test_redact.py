import csv
import json
import random

import pytest
from faker import Faker
from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline.settings import Settings
from intel_pipeline.signals.known_names import KnownNames
from intel_pipeline.signals.redact import Redactor, redact, redact_vendor
from intel_pipeline.sources.importing import read_table
from intel_pipeline.vendors.listed import listed_names

PLANTS = [
    "Questions should be sent to {}.",
    "Contact {} at 503-555-0134 for a site visit.",
    "{}, Contract Specialist, will answer questions.",
    "POC: {}",
    "For more information call {} in Purchasing.",
    "Submit quotes to {}, buyer@example.org.",
    "Attn: {}, Room 210.",
]


@pytest.mark.parametrize(
    "text",
    [
        "SCADA SYSTEM",
        "Award to Michael Baker International for the Rosa Parks Library",
        "Solicitation 503-555-0134 for Tyler Munis at Fort Hood",
        "The Contracting Officer will answer questions.",
    ],
)
def test_what_is_not_personal_survives(text):
    assert redact(text) == text


@pytest.fixture(scope="module")
def known():
    return KnownNames(listed_names(Settings()))


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Contact Maria Okafor about the Tyler Munis upgrade", "Contact [name] about the Tyler Munis upgrade"),
        ("CONTACT MARIA OKAFOR ABOUT TYLER MUNIS", "CONTACT [name] ABOUT TYLER MUNIS"),
        ("Contact Maria Okafor or Tyler EnerGov support", "Contact [name] or Tyler EnerGov support"),
        ("Questions on Tyler Odyssey: ask Maria Okafor", "Questions on Tyler Odyssey: ask [name]"),
        ("Contact Maria Okafor Granicus", "Contact [name] Granicus"),
        ("Contact Tyler Okafor about Munis", "Contact [name] about Munis"),
        ("Contact Tyler Lawson or Maria Bentley", "Contact [name] or [name]"),
        ("Contact John Hyland at 503-555-0134", "Contact [name] at [phone]"),
        ("Contact Maria at 503-555-0134", "Contact [name] at [phone]"),
        ("Contact: Los Angeles, 213-555-0134", "Contact: Los Angeles, [phone]"),
        ("Call Santa Ana or Glen Allen at 503-555-0134", "Call Santa Ana or [name] at [phone]"),
        ("Ask Mr. Munis", "Ask Mr. [name]"),
    ],
)
def test_the_person_goes_and_the_product_stays(known, text, left):
    assert Redactor(known=known).text(text) == left


def test_every_listed_product_and_vendor_survives_beside_a_person(known):
    redactor = Redactor(["Maria Okafor"], known=known)
    for name in listed_names(Settings()):
        for sentence in ("Contact {} about {} today.", "Questions go to {}. For help contact {} support."):
            assert redactor.text(sentence.format("Maria Okafor", name.title())) == sentence.format(
                "[name]", name.title()
            )


@pytest.mark.parametrize(
    "record",
    [
        {"keep": ["Nolan Whitaker LLC"]},
        {"text": "An agreement with NOLAN WHITAKER, INC. ends in June."},
        {"text": "It was sold by Nolan Whitaker Software LLC."},
        {"title": "Nolan Whitaker Upgrade"},
        {"known": KnownNames(["Nolan Whitaker & Associates"])},
    ],
)
def test_a_company_that_the_record_or_the_registry_names_survives(record):
    text = "Contact Maria Okafor about Nolan Whitaker."
    assert Redactor(**record).text(text) == "Contact [name] about Nolan Whitaker."
    assert Redactor().text(text) == "Contact [name] about [name]."


def test_a_person_in_the_title_or_beside_a_company_still_goes():
    text = "Contact Maria Okafor, Acme Inc."
    assert Redactor(title="Retirement of Maria Okafor", text=text).text(text) == "Contact [name], Acme Inc."


def test_no_labelled_vendor_of_a_real_agenda_item_loses_a_word(shared_data, known):
    items = [json.loads(line) for line in (shared_data / "labels/agenda_items.jsonl").read_text().splitlines()]
    checked = 0
    for item in (item for item in items if item["vendors"]):
        redactor = Redactor(known=known, title=item["title"], text=item["text"])
        written = f"{item['title']}\n{item['text']}\nContact Maria Okafor about {' and '.join(item['vendors'])}."
        left = redactor.text(written)
        assert "Okafor" not in left
        for word in " ".join(item["vendors"]).split():
            assert left.count(word) == written.count(word), item["vendors"]
        checked += len(item["vendors"])
    assert checked > 100


def test_a_records_own_contact_goes_in_any_spelling():
    assert redact("ask OKONKWO, MARGUERITE or marguerite okonkwo", ["Marguerite Okonkwo"]) == "ask [name] or [name]"


def test_real_titles_and_vendor_names_keep_their_words(shared_data):
    titles = [json.loads(line)["title"] for line in (shared_data / "labels/signals.jsonl").read_text().splitlines()]
    table = read_table(shared_data / "sources/nyc_city_record/procurement_2014-10_to_12.psv")
    vendors = [name for row in table.rows if (name := row.cells.get("VendorName"))]
    assert len(vendors) > 300
    assert sum(redact(title) != title for title in titles) <= 0.01 * len(titles)
    assert sum(redact_vendor(name) != name for name in vendors) <= 0.01 * len(vendors)


def test_unlisted_names_go_after_the_redactors_own_cues(shared_data):
    """No measure of accuracy, which is for `benchmarks/redaction.py`."""
    with (shared_data / "sources/sam_extract/rnd-filtered_2026-03-22.pandas.csv").open(newline="") as file:
        descriptions = [row["Description"][:400] for row in csv.DictReader(file) if row["Description"]][:400]
    # Locales that the redactor's own name lists do not hold, beside one that they do.
    people, rng, kept = Faker(["en_US", "pl_PL", "tr_TR", "sv_SE", "nl_NL"]), random.Random(1), 0
    people.seed_instance(1)
    Faker.seed(1)
    for description in descriptions:
        first, last = (
            part.upper() if len(description) % 3 == 0 else part for part in (people.first_name(), people.last_name())
        )
        kept += last in redact(f"{description}. {rng.choice(PLANTS).format(f'{first} {last}')}")[-120:]
    assert kept <= 0.05 * len(descriptions)


@given(st.text(max_size=200), st.emails())
def test_no_address_survives(text, address):
    assert address not in redact(
        f"{text} {address.replace('@', 'x@', 1) if not address.split('@')[0][-1].isalnum() else address} ."
    )
