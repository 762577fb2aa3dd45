"""Invented pages that say, or show, that their list is now elsewhere."""

import pytest
from sqlalchemy import select
from werkzeug import Response

from intel_pipeline.extraction.markup import parse_page
from intel_pipeline.following import moves, queue, store
from intel_pipeline.following.signposts import read_signpost
from intel_pipeline.healing.first_rules import add_and_learn
from intel_pipeline.sources.collect import CollectionFailed
from intel_pipeline.sources.describing import new_source
from intel_pipeline.store.tables.deliveries import notifications
from intel_pipeline_tests.extraction.learner import pages
from intel_pipeline_tests.following.test_follow import SALEM, bids_page, page, slugs
from intel_pipeline_tests.loopback import collect
from intel_pipeline_tests.sources.connectors.bid_services import civicplus_bids
from intel_pipeline_tests.ticks import tick

LIST = pages.plain_table(pages.bids(5))
PORTAL = '<a href="https://alderfalls.bonfirehub.com/portal">Vendor portal</a>'  # Parsed, and never asked.


def signpost(now, before=LIST, role="bids"):
    pair = (parse_page(pages.site(content), pages.URL) for content in (now, before))
    return read_signpost(*pair, role, has_records=LIST in now)


@pytest.mark.parametrize(
    "content",
    [
        f"<p>Current bids are on our new portal.</p><h2>Past awards</h2>{LIST}",
        "<p>The City has transitioned its solicitations to OpenGov.</p>",
        "<p>Bids are no longer posted here.</p>",
        "<p>This page has moved.</p>",
        PORTAL,
    ],
)
def test_a_move_is_seen(content):
    assert signpost(content)


@pytest.mark.parametrize(
    ("now", "before"),
    [
        (f"<p>The bid opening has moved to Room 4.</p>{LIST}", LIST),
        ("<p>Pay your water bill on our new portal.</p>", LIST),
        ("<p>Agendas are now on our new portal.</p>", LIST),
        (f"<p>There are no open bids.</p>{PORTAL}", PORTAL + LIST),
        (PORTAL + pages.cards(pages.bids(5)), LIST),
        ("<p>Bids can now be sent through our website.</p>", f"<p>Bids can now be sent through our website.</p>{LIST}"),
    ],
)
def test_other_news_and_what_stood_there_before_are_no_move(now, before):
    assert signpost(now, before) is None


@pytest.mark.parametrize("how", ["words", "redirect"])
def test_a_moved_page_starts_the_search_that_finds_the_new_platform(db, site, how):
    shown = {"/": page("City of Salem"), "/open": bids_page()}
    site.answer = lambda request: shown.get(request.path) or civicplus_bids(["Payroll software"], request)
    add_and_learn(db, new_source("salem", "listing", f"{site.url}/open", buyer="City of Salem", state="OR"), "ana")
    collect(db, "salem")
    assert moves.follow_moves(db) == []

    words = '<p>Current bids are on <a href="/Bids.aspx">our new portal</a>.</p>'
    shown["/open"] = words if how == "words" else Response("", 301, {"Location": "/Bids.aspx"})
    with pytest.raises(CollectionFailed):
        collect(db, "salem")
    if how == "words":
        assert len(tick("waiting_governments")) == 1
    else:
        assert moves.follow_moves(db) == ["salem"] and list(queue.search_waiting(db)) == ["watched"]
    assert slugs(db) == {"salem": "listing", f"{SALEM}-bids": "civicplus_bids"}

    with pytest.raises(CollectionFailed):
        collect(db, "salem")
    assert moves.follow_moves(db) == []
    with db.connect() as conn:
        told = conn.scalars(select(notifications.c.title).order_by(notifications.c.id)).all()
        assert told == ["The list of salem has moved", "City of Salem has moved its bids"]
        assert store.count_waiting(conn) == 0
