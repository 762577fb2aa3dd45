"""Our parsers on damaged and arbitrary input: an answer or a clear refusal, within caps on time and memory."""

import io
import resource
from contextlib import suppress
from uuid import uuid4

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline.errors import UserError
from intel_pipeline.extraction import learner
from intel_pipeline.extraction.agenda import split_agenda
from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.markup import parse_page
from intel_pipeline.extraction.money import parse_money
from intel_pipeline.extraction.passages import split_passages
from intel_pipeline.extraction.pdf import TextLine
from intel_pipeline.extraction.text import html_tables, strip_chrome, to_plain_text
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.sources.connectors import connector_classes
from intel_pipeline.sources.importing import read_table
from intel_pipeline.sources.messages import CutShort, Reply, Request, WrongShape
from intel_pipeline.sources.staging import read_rows
from intel_pipeline_tests.extraction.learner.pages import LISTINGS, bids
from intel_pipeline_tests.loopback import stored, write

pytestmark = pytest.mark.timeout(120)

PIECES = [
    "<table>",
    "<tr>",
    "<td>",
    "</td>",
    "<a href='/x'>",
    "</a>",
    "<li>",
    "{\\rtf1",
    "}",
    "&#0;",
    '"',
    ",",
    ";",
    "\n",
    "\r\n",
]
PIECES += ["1.", "$1,2", "03/04/2026", "Mr. ", "A. B", "@", "[", "{", '"rows":', "title", "\x00", "é", " " * 50]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=60).map("".join)
ROOM_BYTES = 4 << 30


@pytest.fixture(autouse=True)
def _memory_cap():
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + ROOM_BYTES, before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_AS, before)


@given(TEXTS)
def test_text_parsers(text):
    plain = strip_chrome(to_plain_text(text))
    assert "\x00" not in plain
    assert all(isinstance(row, dict) for table in html_tables(text) for row in table)
    assert all(found.end <= len(text) for found in find_dates(text))
    assert (money := parse_money(text)) is None or money.usd > 0
    lines = [TextLine(line) for line in plain.splitlines()]
    assert len(split_agenda(lines)) <= len(lines)
    assert all(passage.text for passage in split_passages(lines))


def facts_of(db, raw):
    """The stored signal, or None where the record was set aside as junk."""
    write(db, "bids", raw)
    return next((signal for signal in stored(db) if signal["notices"][0]["native_id"] == raw.native_id), None)


@given(title=TEXTS, text=TEXTS)
def test_cleaning_and_deriving(db, title, text):
    raw = RawNotice(native_id=uuid4().hex, title=title, text=text, buyer=text, amount=title, url=text)
    assert (signal := facts_of(db, raw)) is None or signal["title"]


@pytest.mark.parametrize("unit", ["A", "A ", "Aa Bb ", "1", "1-", "<", "<a ", "a@", "(", ". ", "$1,", "contact "])
def test_long_repeats_do_not_blow_up(db, unit):
    raw = RawNotice(native_id="1", title=f"Road salt {unit * 500}", text=unit * 30_000, buyer=unit * 500)
    assert facts_of(db, raw)["signal_type"] == "rfp"


@given(st.data())
def test_the_learner_on_damaged_pages(data):
    page = LISTINGS[data.draw(st.sampled_from(sorted(LISTINGS)))](bids(4))
    cut = data.draw(st.integers(0, len(page)))
    learned = learner.learn(parse_page(page[:cut] + data.draw(TEXTS) + page[cut + 200 :], "https://example.org/"))
    assert bool(learned.records) != bool(learned.refusal)


@given(st.sampled_from(sorted(connector_classes())), TEXTS)
def test_connectors(name, text):
    connector = connector_classes()[name](Source("any", name, "https://example.org/"))
    with suppress(WrongShape, CutShort):
        assert isinstance(
            list(read_rows(connector, Reply(Request(""), io.BytesIO(text.encode(errors="replace"))))), list
        )


@given(TEXTS, st.sampled_from(["csv", "json", "jsonl", "xlsx"]))
def test_tables(tmp_path, text, ending):
    path = tmp_path / f"file.{ending}"
    path.write_bytes(text.encode(errors="replace"))
    with suppress(UserError):
        assert all(isinstance(row.cells, dict) for row in read_table(path).rows)
