"""The right reading of an invented page is among the candidates, and reads the same page with other rows."""

from dataclasses import replace
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intel_pipeline.extraction.learner.fields import draft_readings
from intel_pipeline.extraction.learner.regions import Regions
from intel_pipeline.extraction.learner.rows import propose_rows
from intel_pipeline.extraction.markup import parse_page
from intel_pipeline.extraction.rules import Rules, read_rows
from intel_pipeline_tests.extraction.learner.pages import LINK, LISTINGS, POSTED, URL, US, bids, each, site, table

quick = settings(max_examples=5, derandomize=True, deadline=None, database=None)
CELLS = {"Title": LINK, "Number": "{b.number}", "Posted": POSTED, "Due": US, "Agency": "{b.buyer}"}


def read(rules, markup):
    return [(r.title, r.url, r.main_date) for _, r in read_rows(rules, parse_page(markup, URL))]


def facts(items):
    return [(bid.title, f"https://www.alderfalls.example.org{bid.href}", bid.due) for bid in items]


def assert_lasting_reading(build, items, later):
    """The first candidate that is right today must be right later too, once stored and loaded."""
    page = parse_page(build(items), URL)
    readings = (r for rows in propose_rows(page, Regions(page)) for r in draft_readings(*rows, page, None))
    right = next((rules for rules in readings if read(rules, build(items)) == facts(items)), None)
    assert right, "no candidate reads the page"
    assert read(Rules.model_validate(right.to_json()), build(later)) == facts(later), right.to_json()


def table_of(items, columns):
    return table(items, columns, "".join(f"<td>{CELLS[column]}</td>" for column in columns))


@quick
@given(st.permutations(list(CELLS)), st.permutations(["Title", "Due", "Number"]), st.integers(1, 5))
def test_tables_of_different_shapes_are_one_listing(first, second, cut):
    def build(items):
        return site(table_of(items[:cut], first) + table_of(items[cut:], second))

    assert_lasting_reading(build, bids(7), bids(9, start=4))


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize(
    "layout", ["table", "cards", "bullets", "search results", "accordion", "the row is the link", "clickable rows"]
)
def test_rules_from_a_short_list_read_a_long_one(layout, count):
    assert_lasting_reading(LISTINGS[layout], bids(count), bids(6, start=3))


@pytest.mark.parametrize(
    ("whole", "group", "row"),
    [
        ("{}", "<h3>{day:%A, %B %d, %Y}</h3><ul>{rows}</ul>", f"<li>{LINK}</li>"),
        ("{}", "<section><div class=day>{day}</div>{rows}</section>", f"<div class=item>{LINK}</div>"),
        (
            "<table>{}</table>",
            "<tr><td colspan=2>{day:%d %B %Y}</td></tr>{rows}",
            f"<tr><td>{LINK}</td><td>Open</td></tr>",
        ),
    ],
)
@quick
@given(size=st.integers(1, 3), start=st.integers(0, 9))
def test_rows_take_the_date_above_them(whole, group, row, size, start):
    def in_days(items):
        return [replace(bid, due=items[n - n % size].due) for n, bid in enumerate(items)]

    def build(items):
        days = groupby(items, key=lambda bid: bid.due)
        return site(whole.format("".join(group.format(day=day, rows=each(own, row)) for day, own in days)))

    assert_lasting_reading(build, in_days(bids(7, start)), in_days(bids(5, start + 5)))


@pytest.mark.parametrize(
    "row",
    [
        f"<tr><td>{LINK}</td><td>{POSTED} - {US}</td></tr>",
        f"<tr><td>{LINK}</td><td>{POSTED}</td><td>{US}</td></tr>",
        f"<tr><td>{LINK}</td></tr><tr><td>{POSTED} to {US}: {{b.summary}}</td></tr><tr><td></td></tr>",
    ],
)
def test_the_later_of_two_unlabelled_dates_is_the_deadline(row):
    assert_lasting_reading(lambda items: site(f"<table>{each(items, row)}</table>"), bids(), bids(4, start=6))


@quick
@given(
    st.permutations(
        [
            '<a href="{b.href}"><img alt="Agenda"></a>',
            '<a href="/v/{b.n}">Video</a>',
            '<a href="/tag/{b.n}/">Roads</a>',
            '<a href="/c/{b.n}.ics">Save</a>',
            '<a href="/help">Help</a>',
        ]
    )
)
def test_the_link_is_the_records_own_in_any_order(links):
    row = f"<td>{{b.title}}</td><td>{US}</td><td>{' '.join(links)}</td>"
    assert_lasting_reading(lambda items: site(table(items, ["Name", "Date", ""], row)), bids(), bids(4, start=6))


def test_rules_of_the_first_edition_keep_their_link():
    row = '<li><b>{b.title}</b><a href="/v">Video</a><a href="/a"><img alt="Agenda"></a></li>'
    stored = {"rows": "li", "title": {"selector": "b"}}
    assert Rules.model_validate(stored).to_json() == stored
    assert read(Rules.model_validate(stored), each(bids(1), row))[0][1].endswith("/v")
    assert read(Rules.model_validate(stored | {"edition": 2}), each(bids(1), row))[0][1].endswith("/a")
