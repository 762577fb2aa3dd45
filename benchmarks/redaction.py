"""How many people's names redaction removes from real texts, and what else it takes for a name.

`--sample` prints the passages that were labelled. `redaction_labels.tsv` has each name's text, offsets and role. The
names are model-labelled, before the redactor had run on these passages, and no rule may be changed for one of them.

- `even` passages are drawn evenly from each file: a text at random, and from a long one a part at random.
- `address` passages lie around an e-mail address or phone number in a notice, as few even ones name a contact.

The redactor reads the whole text. Most contacts in the notices have invented names, put where the real ones stood.
"""

import argparse
import csv
import gzip
import json
import random
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from support import SAM_FILE, SHARED, report

from intel_pipeline.settings import Settings
from intel_pipeline.signals.known_names import known_names
from intel_pipeline.signals.redact import Redactor
from intel_pipeline.vendors.listed import listed_names

LABELS = Path(__file__).with_name("redaction_labels.tsv")
AGENDAS = {
    "columbus-oh_agenda-items": ("title", "description"),
    "los-angeles-ca_agenda-items": ("title", "raw_text"),
    "los-angeles-usd-ca_agenda-items": ("title", "Agenda_item_fulltext"),
    "phoenix-az_agenda-items": ("AgendaItemTitle", "AgendaItemDescription"),
    "santa-ana-ca_agenda-items": ("title", "description"),
    "new-york-ny_matters": ("Name", "Title"),
}
EVEN_A_FILE, EVEN_CHARACTERS = 25, 600
AROUND_ADDRESSES, ADDRESS_REACH = 60, 150
ADDRESS = re.compile(r"\w@\w|\d{3}\W{1,2}\d{3}\W\d{4}")


@dataclass(frozen=True)
class Text:
    id: str  # The file, and the row's number from 0.
    title: str
    body: str
    contacts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Passage:
    draw: str
    text: Text
    start: int
    end: int


def agendas():
    for name, (title, body) in AGENDAS.items():
        with gzip.open(SHARED / "market" / f"{name}.csv.gz", "rt", newline="") as file:
            rows = enumerate(csv.DictReader(file))
            yield [Text(f"{name}:{number}", row[title], row[body] or row[title]) for number, row in rows]


def notices():
    with SAM_FILE.open(encoding="cp1252", errors="replace", newline="") as file:
        yield [
            Text(f"sam:{number}", row["Title"], row["Description"], _sam_contacts(row))
            for number, row in enumerate(csv.DictReader(file))
        ]
    with (SHARED / "sources/la_county/open-bids_2026-01.csv").open(newline="") as file:
        yield [
            Text(f"la-county:{number}", row["Bid Title"], row["Bid Description"], (row["Contact Name"],))
            for number, row in enumerate(csv.DictReader(file))
        ]
    events = json.loads((SHARED / "sources/ca_eprocure/events_2025-11.json").read_text())
    yield [
        Text(f"california:{number}", row["Event Name"], row.get("Description") or "", _california_contacts(row))
        for number, row in enumerate(events)
    ]


def _sam_contacts(row):
    return tuple(row[f"{rank}Contact{part}"] for rank in ("Primary", "Secondary") for part in ("Fullname", "Email"))


def _california_contacts(row):
    return tuple((row.get("Contact Information") or {}).values())


def passages():
    csv.field_size_limit(10**8)
    rng, bids, drawn = random.Random(20), list(notices()), {}
    for texts in (*agendas(), *bids):
        for text in rng.sample([text for text in texts if text.body.strip()], EVEN_A_FILE):
            start = rng.randrange(0, len(text.body), EVEN_CHARACTERS)
            drawn[text.id] = Passage("even", text, start, start + EVEN_CHARACTERS)
    with_address = [text for texts in bids for text in texts if text.id not in drawn and ADDRESS.search(text.body)]
    for text in rng.sample(with_address, AROUND_ADDRESSES):
        at = rng.choice(list(ADDRESS.finditer(text.body))).start()
        drawn[text.id] = Passage("address", text, max(0, at - ADDRESS_REACH), at + ADDRESS_REACH)
    return list(drawn.values())


def removed(original, redacted):
    """The offsets of what each `[name]` replaced."""
    parts = re.split(r"\[(name|email|phone)\]", redacted)
    match = re.fullmatch("(.+?)".join(map(re.escape, parts[::2])), original, re.DOTALL)
    return [match.span(number) for number, kind in enumerate(parts[1::2], 1) if kind == "name"]


def is_gone(body, start, end, spans):
    """Only if no word of the name is left. An initial may be."""
    words = re.compile(r"\w{2,}").finditer(body, start, end)
    return all(any(first <= word.start() < last for first, last in spans) for word in words)


def measure(show):
    labels = defaultdict(list)
    with LABELS.open(newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            labels[row["text"]].append((int(row["start"]), int(row["end"]), row["role"]))
    known, drawn = known_names(frozenset(listed_names(Settings()))), passages()
    names, removals = defaultdict(Counter), Counter(passages=len(drawn))
    for passage in drawn:
        text, labelled = passage.text, labels[passage.text.id]
        spans, text_alone = (
            removed(text.body, Redactor(contacts, known=known, title=text.title, text=text.body).text(text.body))
            for contacts in (text.contacts, ())
        )
        for start, end, role in labelled:
            gone, gone_alone = (is_gone(text.body, start, end, each) for each in (spans, text_alone))
            for group in (role, f"{role}: {passage.draw} in {text.id.partition(':')[0]}"):
                names[group].update(names=1, removed=int(gone), removed_without_contact_fields=int(gone_alone))
            if show and not gone:
                report(missed=text.body[start:end], text=text.id)
        for start, end in spans:
            if passage.start <= start and end <= passage.end:
                is_false = not any(first < end and start < last for first, last, _ in labelled)
                removals.update(removals=1, false_removals=int(is_false))
                if show and is_false:
                    report(falsely_removed=text.body[start:end], text=text.id)
    for group, counts in sorted(names.items()):
        report(role=group, **counts)
    report(**removals)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", action="store_true", help="print the passages, for labelling")
    parser.add_argument("--show", action="store_true", help="print each missed name and false removal")
    arguments = parser.parse_args()
    if arguments.sample:
        for one in passages():
            report(text=one.text.id, start=one.start, passage=one.text.body[one.start : one.end])
    else:
        measure(arguments.show)
