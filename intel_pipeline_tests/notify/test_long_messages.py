import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from werkzeug import Response

from intel_pipeline.notify import ledger, mrkdwn
from intel_pipeline.notify.paging import into_messages
from intel_pipeline.reports.model import Item, Report, Section, line
from intel_pipeline.reports.render.blocks import to_blocks
from intel_pipeline_tests.notify.servers import slack_refusal
from intel_pipeline_tests.notify.test_ledger import let_time_pass


@given(st.lists(st.tuples(st.sampled_from('x&"é市😀'), st.integers(1, 3500)), min_size=1, max_size=30))
def test_every_item_is_in_one_message_that_slack_takes(shapes):
    items = [Item([line(f"item-{number}: {letter * length}")]) for number, (letter, length) in enumerate(shapes)]
    report = Report(
        kind="daily",
        as_of=date(2026, 4, 22),
        title="Digest",
        summary=line("Busy."),
        sections=[Section("New", items)],
        footer=[line("Full report")],
    )
    messages = into_messages(to_blocks(report))
    assert [slack_refusal({"blocks": blocks}) for blocks in messages] == [None] * len(messages)
    assert [piece.partition(":")[0] for piece in json.dumps(messages).split("item-")[1:]] == [
        str(number) for number in range(len(items))
    ]
    assert "Full report" in json.dumps(messages[0])


def send(db, *texts):
    with db.begin() as conn:
        parts = [{"text": text, "blocks": [mrkdwn.section(text)]} for text in texts]
        first_id = ledger.enqueue_parts(conn, "digest", "Digest", parts)
    return ledger.send(db, [first_id])


def posted(slack):
    return "".join(message["text"] for message in slack.messages)


@pytest.mark.parametrize("thread", [None, "1700000000.000100"])
def test_parts_follow_in_a_thread_or_in_the_channel(db, slack, thread):
    if thread:
        slack.use_bot()
    send(db, *"abc")
    assert (posted(slack), [message.get("thread_ts") for message in slack.messages]) == ("abc", [None, thread, thread])


def test_a_deferred_part_holds_the_next_and_newer_content_changes_none(db, slack):
    slack.script = [None, Response("rate_limited", 429, {"Retry-After": "60"})]
    assert [part.status for part in send(db, *"abc")] == ["sent", "failed", "pending"]
    assert ledger.retry_failed(db) == []
    let_time_pass(db)
    ledger.retry_failed(db)
    send(db, *"wxyz")
    assert posted(slack) == "abc"


def test_resending_a_rejected_part_brings_the_rest(db, slack):
    slack.script = [None, Response("action_prohibited", 403)]
    ledger.resend(db, send(db, *"abc")[1].id, "ada")
    assert posted(slack) == "abc"


@pytest.mark.parametrize(("lost", "arrived"), [(0, "bc"), (1, "ac")])
def test_an_unknown_part_is_not_repeated_and_holds_nothing_back(db, slack, lost, arrived):
    slack.use_bot()
    slack.script = [None] * lost + [Response("Oops", 500)]
    send(db, *"abc")
    assert (send(db, *"abc")[lost].status, posted(slack), slack.requests) == ("unknown", arrived, 3)


@pytest.mark.parametrize("newer", ["xy", "wxyz"])
def test_until_a_part_leaves_newer_content_replaces_all(db, slack, newer):
    slack.script = [Response("action_prohibited", 403)]
    send(db, *"abc")
    send(db, *newer)
    assert posted(slack) == newer
