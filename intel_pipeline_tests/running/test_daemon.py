"""What only the real daemon shows. Starting it is dear, so one test takes every scenario through one restart.

`intel down` comes while the mail server has not yet answered for the digest, nor the source for a research request.
"""

import json
import re
import threading
from collections import Counter
from contextlib import closing
from datetime import timedelta

import pytest
import requests

from intel_pipeline import clock
from intel_pipeline.healing.first_rules import add_and_learn
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.notify import ledger
from intel_pipeline.orchestration.upkeep import failed_runs
from intel_pipeline.sources.collect import CollectionFailed
from intel_pipeline.sources.describing import new_source
from intel_pipeline_tests import market
from intel_pipeline_tests.conftest import free_port, local_server
from intel_pipeline_tests.extraction.learner.pages import LISTINGS, bids
from intel_pipeline_tests.loopback import Site, collect, register, socrata, socrata_row, stored
from intel_pipeline_tests.running.home import RunningHome

READERS = ["ana@example.org", "ben@example.org"]
CITED_BID = "https://bids.example.org/4"  # Evidence of a shared need, which is news on any day.
SENSORS = ["self_healing", "research_queue"]


@pytest.fixture
def running(monkeypatch, slack, linear, smtp_server):
    variables = {
        "DAGSTER_PORT": free_port(),
        "CONSOLE_PORT": free_port(),
        "REPORT_HOUR": 0,  # So the day's summary of repairs is due, whenever the test runs.
        "REPORT_EMAILS": ",".join(READERS),
        "LINEAR_DAILY_CAP": 0,  # Only a person files an issue.
        "SEND_TIMEOUT_SECONDS": 600,  # Only `intel down` ends the wait for an answer.
        "TIMEOUT_SECONDS": 600,
    }
    for name, value in variables.items():
        monkeypatch.setenv(f"INTEL_{name}", str(value))
    home = RunningHome()
    home.switch_on_only("daily_digest_schedule", "daily_digest_delivery", *SENSORS)
    yield home
    home.intel("down")


@pytest.fixture
def portal():
    with closing(Site()) as site:
        yield site


@pytest.mark.daemon
def test_the_daemon_does_its_work_once_across_a_restart(running, intel, slack, linear, smtp_server, site, portal):
    opportunity = analyse_a_market(running.db)
    redesign(running.db, portal)
    research, digest = Research(running, site), Digest(running, slack, smtp_server)

    start_and_sign_in(running, intel)
    research.ask()
    act_on(running, opportunity, linear)
    running.wait_for(lambda: running.runs("relearn") and running.runs("research"), hurrying=SENSORS)
    running.wait_for(lambda: all(map(running.has_succeeded, ["respond", "relearn", "build_daily_digest"])))
    running.wait_for(lambda: research.is_collecting and digest.is_being_mailed)

    restart(running)
    check_that_the_restart_alarms_nobody(running)
    research.let_the_source_answer()
    running.wait_for(lambda: all(map(running.has_succeeded, ["research", "deliver"])), hurrying=["research_queue"])

    digest.check_that_each_reader_got_it_once()
    research.check_that_it_collected_and_answered()
    check_that_the_redesign_was_relearned_and_told(running, slack)
    check_that_the_decision_stands_with_one_issue(running, opportunity, linear)
    check_that_nothing_was_sent_twice(slack, smtp_server)


def start_and_sign_in(running, intel):
    running.get(intel("up").stdout.partition("Sign in once with: ")[2].strip())
    query = {"query": "{ repositoriesOrError { ... on RepositoryConnection { nodes { jobs { name } } } } }"}
    assert '"deliver"' in requests.post(running.settings.dagster_link("/graphql"), json=query, timeout=120).text
    again = intel("up")
    assert (again.exit_code, "Starting" in again.output, "Sign in once" in again.output) == (0, False, False)


def restart(running):
    running.intel("down")
    for link in (running.settings.dagster_link(), running.settings.console_link()):
        with pytest.raises(requests.ConnectionError):
            requests.get(link, timeout=60)
    assert not local_server(running.settings.home).stop(), "the database was still running"
    assert "Sign in once" not in running.intel("up")
    running.connect()


def check_that_the_restart_alarms_nobody(running):
    """The runs that it cut short go on by themselves."""
    assert {run.job_name for run in running.runs() if run.is_failure} >= {"deliver", "research"}
    assert failed_runs(running.instance, ["deliver", "research"], running.settings) == []


def analyse_a_market(db):
    """Returns its best opportunity."""
    today = clock.today()
    market.fill(db, today)
    found = [insight for insight in analyze_day(db, today).insights if insight.type == "opportunity"]
    return max(found, key=lambda opportunity: opportunity.score)


def act_on(running, opportunity, linear):
    page = running.press(f"/insights/{opportunity.id}", "Act on it", note="Call Alder Falls first")
    assert f"{linear.url}/issue/GOV-1" in page.text


def check_that_the_decision_stands_with_one_issue(running, opportunity, linear):
    (issue,) = linear.issues.values()
    assert (issue["title"], linear.requests) == (opportunity.title, 1)
    assert CITED_BID in issue["description"]
    page = running.get(re.search(r"\[Record a decision\]\((.*?)\)", issue["description"])[1])
    assert "Call Alder Falls first" in page.text


def redesign(db, portal):
    portal.always(LISTINGS["table"](bids(12)))
    add_and_learn(db, new_source("portal", "listing", portal.url), "ana")
    collect(db, "portal")
    portal.always(LISTINGS["cards"](bids(9, start=5)))
    with pytest.raises(CollectionFailed):
        collect(db, "portal")


def check_that_the_redesign_was_relearned_and_told(running, slack):
    assert len(running.runs("relearn")) == 1
    assert {signal["title"] for signal in stored(running.db, source="portal")} == {bid.title for bid in bids(14)}
    (told,) = [json.dumps(message) for message in slack.messages if message["text"].startswith("Repairs of")]
    assert "portal" in told and bids(1, start=5)[0].title in told
    page = running.get(re.search(r"http://[\d.:]+/incidents/\d+", told)[0]).text
    assert all(part in page for part in ("match no record", "Check the sample", "RFP-26-140", "View details"))


def check_that_nothing_was_sent_twice(slack, mailbox):
    sent = Counter(message["text"] for message in slack.messages)
    sent.update((mail["To"], mail["Subject"]) for mail in mailbox.messages)
    assert [what for what, times in sent.items() if times > 1] == []


class Digest:
    """The mail server takes the first reader's mail and never says so, which keeps the second reader's waiting."""

    def __init__(self, running, slack, mailbox):
        self.running, self.slack, self.mailbox = running, slack, mailbox
        mailbox.unanswered.add(READERS[0])

    @property
    def is_being_mailed(self):
        return bool(self._mails())

    def check_that_each_reader_got_it_once(self):
        title = self._mails()[0]["Subject"]  # Just after midnight, the next day's digest may follow.
        assert title.startswith("Daily digest")
        assert {run.tags["dagster/schedule_name"] for run in self.running.runs("deliver")} == {"daily_digest_delivery"}
        (message,) = [message for message in self.slack.messages if message["text"].startswith(f"{title}.")]
        assert CITED_BID in json.dumps(message)

        mails = [mail for mail in self._mails() if mail["Subject"] == title]
        assert [mail["To"] for mail in mails] == READERS
        page = self.running.get(mails[1].get_content().split()[-1]).text
        assert title in page and CITED_BID in page

        with self.running.db.connect() as conn:
            (in_doubt,) = ledger.list_deliveries(conn, ["unknown"])
        assert (in_doubt.title, in_doubt.key.endswith(READERS[0])) == (title, True)

    def _mails(self):
        return [mail for mail in self.mailbox.messages if mail["To"] in READERS]


class Research:
    """A question about a city whose source nobody has collected, and which does not answer until it is let."""

    TITLE = "Payroll Software Replacement"

    def __init__(self, running, site):
        self.running, self.site, self._may_answer = running, site, threading.Event()
        self._rows = socrata([socrata_row(1, self.TITLE, clock.today() - timedelta(days=10))])
        site.answer = self._answer
        city = {"buyer": "City of Salem", "state": "OR", "config": {"date_field": "posted_date"}}
        register(running.db, "salem", "socrata", site.url, **city)

    def ask(self):
        page = self.running.press("/research", "Ask", question="Salem, OR in the last 30 days")
        assert ("More is being collected" in page.text, self.TITLE in page.text) == (True, False)
        self._link = page.url

    @property
    def is_collecting(self):
        return bool(self.site.requests)

    def let_the_source_answer(self):
        self._may_answer.set()

    def check_that_it_collected_and_answered(self):
        page = self.running.get(self._link).text
        assert ("More is being collected" in page, self.TITLE in page) == (False, True)
        assert [signal["title"] for signal in stored(self.running.db, source="salem")] == [self.TITLE]
        assert self.running.get("/api/v1/notifications").text.count("Your research is ready") == 1

    def _answer(self, request):
        self._may_answer.wait(600)
        return self._rows(request)
