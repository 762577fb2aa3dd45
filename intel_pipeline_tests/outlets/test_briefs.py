import json
from dataclasses import replace
from datetime import timedelta

import pytest

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.leads.store import mark_lead
from intel_pipeline.operations.retention import prune
from intel_pipeline.outlets.brief import choose
from intel_pipeline.outlets.brief_store import build_brief
from intel_pipeline.outlets.delivery import brief_faults, deliver_brief
from intel_pipeline_tests.outlets.invented import MONDAY, WEEK, add_startup, cite, keep, lead
from intel_pipeline_tests.ticks import tick


def build(db, startup, day):
    with db.begin() as conn:
        return build_brief(conn, startup, day, to_send=True)


def test_which_five_are_chosen():
    old = [lead("a", number, first_seen_on=MONDAY - WEEK) for number in range(8)]
    ranked = [
        replace(old[0], mark="contacted"),
        replace(old[1], deadline=MONDAY - timedelta(days=1)),
        *old[2:],
        lead("a", 8, first_seen_on=MONDAY, kind="similar_buyer"),
        lead("a", 9, first_seen_on=MONDAY),
    ]
    told = [*old[:3], replace(old[3], kind="early_sign"), *old[4:7]]
    choice = choose(ranked, told, MONDAY - WEEK, MONDAY)
    assert [one.buyer_name for one in choice.new] == ["Town 3", "Town 9"]
    assert ([one.buyer_name for one in choice.standing], choice.more) == (["Town 2", "Town 4", "Town 5"], 4)


def test_a_brief_leaves_once_and_the_next_week_is_quiet(db, slack, smtp_server, monkeypatch):
    monkeypatch.setenv("INTEL_SLACK_SIGNING_SECRET", "invented")
    startup, citation = add_startup(db, "Permitly", founder_email="founder@example.org"), cite(db)
    leads = [lead(startup.id, number, citation, title="Permits <!channel> <b>") for number in range(7)]
    keep(db, startup.id, leads)
    first = build(db, startup, MONDAY)
    for _ in range(2):
        deliver_brief(db, startup, MONDAY)

    assert first.summary.startswith("We found 5 new leads for you.")
    assert first.markdown.count("](https://bids.example.org/1)") == 5
    assert not [
        word for word in ("87", "open_bid", "-lead-", "127.0.0.1", "<b>") if word in first.markdown + first.html
    ]
    [message], [mail] = slack.messages, smtp_server.messages
    assert [block["type"] for block in message["blocks"]][3:-2] == ["section", "actions"] * 5
    assert "<!channel>" not in json.dumps(message)
    assert mail["To"] == "founder@example.org"
    assert (first.path in mail.get_content(), "Town" in mail.as_string()) == (True, False)

    keep(db, startup.id, leads[:1], MONDAY + timedelta(days=1))
    assert build(db, startup, MONDAY + timedelta(days=1)).markdown == first.markdown
    keep(db, startup.id, leads[:2], MONDAY + WEEK)
    quiet = build(db, startup, MONDAY + WEEK).summary
    assert quiet.startswith("It was a quiet week: we found no new lead for you. 2 earlier leads are still worth")


def test_each_check_can_fail_and_holds_the_brief_back(db, slack):
    startup, public = add_startup(db, "Permitly", territory=("OR",)), cite(db)
    leads = [
        lead(startup.id, 0, public),
        lead(startup.id, 1, public, state="TX"),
        lead(startup.id, 2, cite(db, "notes", side="internal")),
        lead(startup.id, 3, public),
    ]
    keep(db, startup.id, leads)
    brief = build(db, startup, MONDAY + timedelta(days=3))
    with db.begin() as conn:
        mark_lead(conn, startup.id, leads[3].id, "lost", "someone")
        assert list(brief_faults(conn, startup, brief)) == [
            f"its leads were last looked for on {MONDAY}",
            "Town 1, TX is outside its territory",
            "Town 2, OR does not rest on stored public records alone",
            "Town 3, OR is no longer a lead",
        ]
    with pytest.raises(UserError, match="held back"):
        deliver_brief(db, startup, MONDAY)
    assert [message["text"] for message in slack.messages] == [
        "The brief for Permitly failed its checks and was held back"
    ]


def test_the_schedule_sends_one_brief_a_week(db, slack):
    startup = add_startup(db, "Permitly")
    keep(db, startup.id, [], clock.today())
    for _ in range(2):
        tick("leads_delivery")
    [message] = slack.messages
    assert "It was a quiet week" in message["text"]


def test_the_command_prints_a_brief_and_an_old_one_is_pruned(db, intel):
    build(db, add_startup(db, "Permitly"), MONDAY - 60 * WEEK)
    printed = intel("startups", "brief", "permitly").stdout
    assert printed.startswith("# Who to call this week: Permitly") and "No lead is open at present." in printed
    assert prune(db)["startup_briefs"] == 1
