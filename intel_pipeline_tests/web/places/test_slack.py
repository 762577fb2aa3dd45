"""`/intel` and the buttons, against the stand-in."""

import json
import re
import threading
from datetime import date

import pytest
import requests
from hypothesis import given, settings
from hypothesis import strategies as st

from intel_pipeline.leads.store import get_lead
from intel_pipeline.notify.paging import into_messages
from intel_pipeline.questions.model import Answer, Choice, Citation, Row, Table
from intel_pipeline.web.slack import bot, listening
from intel_pipeline.web.slack.messages import answer_blocks
from intel_pipeline_tests.loopback import until
from intel_pipeline_tests.notify.servers import as_json, slack_refusal
from intel_pipeline_tests.web.places.conftest import SECRET
from intel_pipeline_tests.web.places.workspace import APP_TOKEN, SIGNING_SECRET, Workspace

STAFF, FOUNDER, STRANGER = "U0ANA0001", "U0FLO0001", "U0NOBODY1"


@pytest.fixture
def workspace(held, intel, monkeypatch):
    for name, member in (("ana", STAFF.lower()), ("Flo", FOUNDER)):
        assert intel("users", "slack", name, member).exit_code == 0
    with Workspace() as running:
        monkeypatch.setenv("INTEL_SLACK_API_URL", f"{running.url}/api")
        yield running
    assert running.refusals == []


@pytest.fixture
def by_socket(workspace, monkeypatch):
    monkeypatch.setenv("INTEL_SLACK_APP_TOKEN", APP_TOKEN)
    monkeypatch.setattr(listening, "RETRY_SECONDS", 0.01)
    workspace.script.append(as_json({"ok": False, "error": "service_unavailable"}, 503))


@pytest.fixture
def by_http(workspace, monkeypatch):
    monkeypatch.setenv("INTEL_SLACK_SIGNING_SECRET", SIGNING_SECRET)


def blocks_for(workspace, payload):
    """Of all the parts of the reply, each of which only the asker may see."""
    replies = workspace.replies[payload["response_url"]]
    until(lambda: replies)
    parts = re.search(r"Part 1 of (\d)", str(replies[0]))
    until(lambda: len(replies) == (int(parts[1]) if parts else 1))
    assert {(one["response_type"], one["replace_original"]) for one in replies} == {("ephemeral", False)}
    assert not any(one["blocks"][1]["type"] == "actions" for one in replies[1:])
    return [block for one in replies for block in one["blocks"]]


def test_socket_mode_answers_each_member_as_their_role_allows(db, workspace, by_socket, console, intel):
    connection = workspace.connections.get(timeout=30)

    def send(payload):
        workspace.push(connection, payload)
        return blocks_for(workspace, payload)

    def say(member, text):
        return str(send(workspace.command(member, text)))

    def mark_of(lead_id):
        with db.connect() as conn:
            lead = get_lead(conn, lead_id)
        return lead.mark, lead.marked_by

    question = "What do we know about permitting software in Alder Falls, OR?"
    assert SECRET in say(STAFF, question)
    for member in (FOUNDER, STRANGER):
        told = say(member, question)
        assert "https://bids.example.org/" in told and SECRET not in told
        for prying in ("leads Quietrival", "Who should Quietrival call?"):
            assert "takes bids" not in say(member, prying)
    assert f"intel users slack NAME {STRANGER}" in say(STRANGER, "leads")
    assert "/intel leads" in say(STRANGER, " ")

    assert "mark_lead:won" in say(FOUNDER, "Who should I call in Oregon?")
    assert "Alder" not in say(FOUNDER, "Who should I call in North Carolina?")
    blocks = send(workspace.command(FOUNDER, "leads"))
    assert "&lt;!channel&gt;" in str(blocks) and not re.search("<!|<https://evil|javascript", str(blocks))
    rows = [block["elements"] for block in blocks if block["type"] == "actions"]
    assert [[one["text"]["text"] for one in row] for row in rows] == [["Contacted", "Won", "Lost", "Not a fit"]] * 5
    send(workspace.click(STRANGER, rows[0][1]))
    assert mark_of("swiftpermit-0") == (None, None)
    assert "Marked *Not a fit*" in str(send(workspace.click(FOUNDER, rows[0][3])))
    assert mark_of("swiftpermit-0") == ("not_a_fit", "flo")
    anothers = next(one for one in send(workspace.command(STAFF, "leads for Quietrival")) if one["type"] == "actions")
    assert "Alder" not in str(send(workspace.click(FOUNDER, anothers["elements"][1])))
    assert mark_of("quietrival-0") == (None, None)

    connection.send(json.dumps({"type": "disconnect", "reason": "refresh_requested"}))
    connection = workspace.connections.get(timeout=30)
    intel("users", "slack", "ana", "--remove")
    assert SECRET not in say(STAFF, question)
    assert workspace.post(f"{console.url}/slack/events", workspace.command(STAFF, "help"), "").status_code == 404


def test_requests_are_signed_and_acknowledged_before_their_answers(workspace, by_http, console, monkeypatch):
    url, forged = f"{console.url}/slack/events", workspace.command(STAFF, "leads Swiftpermit")
    refused = [workspace.post(url, forged, **how) for how in ({"secret": "wrong"}, {"age": 400}, {"age": -400})]
    assert [reply.status_code for reply in (*refused, requests.post(url, b"\xff["))] == [401] * 4
    assert requests.get(f"{console.url}/api/v1/leads", headers={"Authorization": f"Bearer {STAFF}"}).status_code == 401

    may_answer, reply_to_command = threading.Event(), bot.reply_to_command
    monkeypatch.setattr(bot, "reply_to_command", lambda *asked: may_answer.wait(60) and reply_to_command(*asked))
    commands = [workspace.command(STAFF, "leads Swiftpermit") for _ in range(7)]  # More than Bolt has threads.
    assert {workspace.post(url, one).status_code for one in commands} == {200}
    may_answer.set()
    *_, blocks = [blocks_for(workspace, one) for one in commands]
    click = workspace.click(STAFF, next(one for one in blocks if one["type"] == "actions")["elements"][0])
    assert workspace.post(url, click).status_code == 200
    assert "Marked *Contacted*" in str(blocks_for(workspace, click))
    assert not workspace.replies[forged["response_url"]]


def test_any_answer_fits_slack_and_stays_text(db):
    outside = st.builds(
        lambda text, times: f"<!here>{text}" * times, st.text("<>&*|@é😀 a\n", max_size=30), st.integers(1, 150)
    )

    @settings(max_examples=25)
    @given(outside, outside, st.integers(0, 30))
    def check(one, other, count):
        citations = [Citation("s", one, other, date(2026, 1, 2), f"https://example.org/{other}")] * count
        table = Table(one, [one, other], [Row([other, one], [n + 1]) for n in range(count)], count)
        answer = Answer(one, "general", True, other, one, [table], citations, [other], [Choice(one, other)])
        for blocks in into_messages(answer_blocks(db, answer)):
            assert slack_refusal({"blocks": blocks}) is None
            assert not re.search("<(?!https://example.org/)", json.dumps(blocks))

    check()
