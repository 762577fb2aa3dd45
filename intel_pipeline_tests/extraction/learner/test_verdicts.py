"""Readings that the gate is never sure of. The pages are invented."""

from intel_pipeline.extraction.learner import learn
from intel_pipeline.extraction.markup import parse_page
from intel_pipeline_tests.extraction.learner.pages import URL, bids


def test_a_deadline_is_never_stored_as_a_title():
    rows = "".join(
        f"<p><strong>{bid.title}</strong><br>Sealed bids accepted until {bid.due:%B %d, %Y}.<br>"
        f'<a href="/{bid.n}.pdf">Bid packet</a></p>'
        for bid in bids(4)
    )
    learned = learn(parse_page(f"<main><h1>Invitations to bid</h1>{rows}</main>", URL))
    assert learned.sample and {record.title for record in learned.records} <= {bid.title for bid in bids(4)}
