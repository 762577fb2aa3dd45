"""The model-labelled real records that the classifier is fitted and measured on.

`relevance_labels.tsv` adds to the shared labels. It holds a file's name, a row's number from 0, and the categories.
`relevance_labels_aside.tsv` holds other rows, on which nothing is fitted and for which no word or example is written.
"""

import csv
import gzip
import html
import json
import re
from collections import defaultdict
from pathlib import Path

MORE_LABELS = {"more": "relevance_labels.tsv", "aside": "relevance_labels_aside.tsv"}
TEXT_CHARACTERS = 1200

# Each file's path, its columns of title, text and codes, and its buyer or the column that names it.
FILES = {
    "agua-fria-uhsd-az": (
        "market/*_agenda-items.csv.gz",
        "title",
        "PURPOSE",
        "",
        "Agua Fria Union High School District",
    ),
    "columbus-oh": ("market/*_agenda-items.csv.gz", "title", "description", "", "City of Columbus, OH"),
    "los-angeles-ca": ("market/*_agenda-items.csv.gz", "title", "raw_text", "", "City of Los Angeles, CA"),
    "los-angeles-usd-ca": ("market/*_agenda-items.csv.gz", "title", "Agenda_item_fulltext", "", "Los Angeles USD"),
    "new-york-ny": ("market/*_matters.csv.gz", "Title", "Summary", "", "City of New York, NY"),
    "phoenix-az": ("market/*_agenda-items.csv.gz", "AgendaItemTitle", "AgendaItemDescription", "", "City of Phoenix"),
    "portland-or": ("market/*_matters.csv.gz", "title", "", "", "City of Portland, OR"),
    "santa-ana-ca": ("market/*_agenda-items.csv.gz", "title", "description", "", "City of Santa Ana, CA"),
    "philadelphia-pa": ("market/*_contracts.csv.gz", "short_desc", "", "", "City of Philadelphia, PA"),
    "atlanta-ga": ("market/*_bids.csv.gz", "title", "", "", "City of Atlanta, GA"),
    "states_bids": ("market/*.csv.gz", "title", "", "", "agency"),
    "states_contracts": ("market/*.csv.gz", "title", "", "", "agency"),
    "sam_extract": (
        "sources/*/ContractOpportunitiesFullCSV.csv",
        "Title",
        "Description",
        "NaicsCode ClassificationCode",
        "Sub-Tier",
    ),
    "nyc_city_record": (
        "sources/*/procurement_2014-10_to_12.psv",
        "ShortTitle",
        "AdditionalDescription",
        "",
        "AgencyName",
    ),
    "scottsdale": ("sources/*/solicitations_to-2019.csv", "Title", "Description", "", "City of Scottsdale"),
    "la_ramp": ("sources/*/open-bid-opportunities_2025-10.csv", "Title", "", "", "Department"),
}


def file_records(shared, name):
    """Every row of one file, in the form of the shared labels."""
    path, title, text, codes, buyer = FILES[name]
    path = shared / path.replace("*", name)
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig", errors="replace") as file:
        csv.field_size_limit(10**8)
        rows = list(csv.DictReader(file, delimiter="|" if path.suffix == ".psv" else ","))
    return [
        {
            "id": f"{name}:{number}",
            "title": _plain(row[title]),
            "text": _plain(row.get(text))[:TEXT_CHARACTERS],
            "buyer": row.get(buyer, buyer),
            "codes": [row[column] for column in codes.split() if row[column]],
        }
        for number, row in enumerate(rows)
    ]


def labelled_records(shared):
    """Each with its `source`, and the `set` that it is measured in."""
    records = [
        json.loads(line) | {"set": f"shared {name}"}
        for name in ("agenda_items", "signals")
        for line in (shared / "labels" / f"{name}.jsonl").read_text("utf-8").split("\n")
        if line
    ]
    labels = defaultdict(list)
    for part, file in MORE_LABELS.items():
        for line in Path(__file__).with_name(file).read_text().splitlines()[1:]:
            name, number, *categories = line.split()
            labels[name].append((part, int(number), categories))
    for name, listed in labels.items():
        rows = file_records(shared, name)
        kind = "agenda_items" if re.search("agenda|matters", FILES[name][0]) else "notices"
        records += [
            rows[number] | {"set": f"{part} {kind}", "relevant": bool(categories), "categories": categories}
            for part, number, categories in listed
        ]
    return [record | {"source": record["id"].split(":")[0]} for record in records]


def _plain(text):
    return html.unescape(re.sub(r"<[^<>]*>", " ", text or "")).strip()
