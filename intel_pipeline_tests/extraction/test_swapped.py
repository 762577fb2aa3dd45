"""Lists that change under rules which still fit. The pages are invented."""

from datetime import timedelta

import pytest

from intel_pipeline import clock
from intel_pipeline.extraction.markup import parse_page
from intel_pipeline.extraction.rules import Rules
from intel_pipeline.extraction.swapped import sign_of_a_swap


def section(heading, first, days=10, title="Paving"):
    due, numbers = clock.today() + timedelta(days=days), range(first, first + 4)
    rows = (f'<li class="r{n}"><h3><a href="/{n}">{title} {n}</a></h3><p>{due}</p></li>' for n in numbers)
    return f"{heading}<ul>{''.join(rows)}</ul>"


OPEN, AWARDED = "<h2>Open bids</h2>", "<h2>Awarded contracts</h2>"


@pytest.mark.parametrize("layout", ["element", "run"])
@pytest.mark.parametrize(
    ("before", "after", "is_swap"),
    [
        (section(OPEN, 0), section(AWARDED, 10), True),
        (section(OPEN, 0), section("<h1>Past bids</h1><h2>2025</h2>", 10), True),
        (section(OPEN, 0), section(OPEN, 0) + section(AWARDED, 10), True),
        (section(OPEN, 0), section(OPEN, 10, days=-90), True),
        (section(OPEN, 0), section("<h2>Solicitations</h2>", 10), False),
        (section(OPEN, 0), section("<h2>Open and closed bids</h2>", 10), False),
        (section(OPEN, 0), section("<h2>Closed bids</h2>", 0), False),
        (section(OPEN, 0), section(OPEN, 10, title="RFP for closed circuit cameras"), False),
        (section(AWARDED, 0, days=-90), section(AWARDED, 10, days=-30), False),
        (section(OPEN, 0) + section(AWARDED, 10), section(OPEN, 2) + section(AWARDED, 20), False),
    ],
    ids=range(10),
)
def test_only_unknown_records_of_the_past_are_a_swap(before, after, is_swap, layout):
    rules = Rules(rows="li", layout=layout, title="a", deadline="p")
    old, new = (parse_page(f"<main>{markup}</main>", "https://a.example/") for markup in (before, after))
    assert bool(sign_of_a_swap(rules, new, old)) == is_swap
