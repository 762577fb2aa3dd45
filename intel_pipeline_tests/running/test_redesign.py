"""A redesign under the real daemon, from the break to the operator's notice."""

import json
import re
from contextlib import closing

import pytest

from intel_pipeline.healing.first_rules import add_and_learn
from intel_pipeline.sources.collect import CollectionFailed
from intel_pipeline.sources.describing import new_source
from intel_pipeline_tests.extraction.learner.pages import LISTINGS, bids
from intel_pipeline_tests.loopback import Site, collect, stored


@pytest.fixture(scope="module")
def running_settings():
    return {"REPORT_HOUR": 0}  # So the day's summary is due, whenever the test runs.


@pytest.fixture(scope="module")
def switched_on():
    return ["self_healing"]


@pytest.fixture(scope="module")
def redesigned(prepared):
    with closing(Site()) as site:
        site.always(LISTINGS["table"](bids(12)))
        add_and_learn(prepared.db, new_source("portal", "listing", site.url), "ana")
        collect(prepared.db, "portal")
        site.always(LISTINGS["cards"](bids(9, start=5)))
        with pytest.raises(CollectionFailed):
            collect(prepared.db, "portal")
        yield


def test_a_redesign_is_relearned_and_the_operator_is_told(redesigned, running):
    (message,) = running.wait_for(lambda: running.slack.messages, hurrying=["self_healing"])
    (relearn,) = running.wait_for(lambda: [run for run in running.runs("relearn") if run.is_finished])
    assert relearn.is_success
    assert {"respond", "relearn"} == {run.job_name for run in running.instance.get_runs()}
    assert {signal["title"] for signal in stored(running.db)} == {bid.title for bid in bids(14)}

    told = json.dumps(message)
    assert message["text"].startswith("Repairs of") and "portal" in told and bids(1, start=5)[0].title in told
    page = running.get(re.search(r"http://[\d.:]+/incidents/\d+", told)[0])
    assert all(part in page for part in ("match no record", "Check the sample", "RFP-26-140", "View details"))
