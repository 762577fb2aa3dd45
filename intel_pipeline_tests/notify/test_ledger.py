import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import func, update
from werkzeug import Response

from intel_pipeline.errors import UserError
from intel_pipeline.notify import ledger, mrkdwn
from intel_pipeline.notify.linear import issue_payload
from intel_pipeline.store.state import set_state
from intel_pipeline.store.tables.deliveries import deliveries
from intel_pipeline_tests.conftest import free_port
from intel_pipeline_tests.notify.servers import HANG, as_json, dripping

MESSAGE = {"text": "Hello", "blocks": [mrkdwn.section("Hello")]}
MAIL = {"to": "team@example.org", "subject": "Cañon City", "body": "Cañon City wants permitting software."}
ISSUE = issue_payload("opportunity-1", "Permitting software", "Five cities.")


def queue(db, channel="slack", payload=MESSAGE):
    with db.begin() as conn:
        return ledger.enqueue(conn, channel, "greeting", "Hello", payload)


def send(db, channel="slack", payload=MESSAGE):
    return ledger.send(db, [queue(db, channel, payload)])[0]


def status(db, delivery_id):
    with db.connect() as conn:
        return ledger.get_delivery(conn, delivery_id).status


def let_time_pass(db, span=timedelta(hours=1)):
    with db.begin() as conn:
        conn.execute(update(deliveries).values(retry_at=deliveries.c.retry_at - span, created_at=func.now() - span))


@pytest.fixture(params=["webhook", "bot"])
def either_slack(request, slack):
    if request.param == "bot":
        slack.use_bot()
    return slack


def test_a_429_and_a_503_end_in_one_message(db, either_slack):
    either_slack.script = [Response("rate_limited", 429, {"Retry-After": "0"}), Response("<html>Down</html>", 503)]
    assert (send(db).status, send(db).attempts) == ("sent", 3)
    assert len(either_slack.messages) == 1


@pytest.mark.parametrize(
    "answer",
    [
        *(Response("<html>Oops</html>", status) for status in (200, 500, 502, 504)),
        as_json({"ok": False, "error": "internal_error"}),
    ],
)
def test_an_unclear_answer_from_slack_is_unknown_and_never_repeated(db, either_slack, answer):
    either_slack.script = [answer]
    lost = send(db)
    let_time_pass(db)
    assert (lost.status, lost.retry_at, send(db).status, ledger.retry_failed(db)) == ("unknown", None, "unknown", [])
    assert either_slack.requests == 1


@pytest.mark.parametrize(
    "answer",
    [Response("Oops", 500), as_json({"errors": [{"message": "Oops", "extensions": {"code": "INTERNAL_ERROR"}}]})],
)
def test_a_failure_inside_linear_is_unknown(db, linear, answer):
    linear.script = [answer]
    assert (send(db, "linear", ISSUE).status, ledger.retry_failed(db), linear.requests) == ("unknown", [], 1)


def test_a_team_key_in_place_of_its_id_is_named(db, linear, monkeypatch):
    monkeypatch.setenv("INTEL_LINEAR_TEAM_ID", "GOV")
    assert "must be the team's UUID" in send(db, "linear", ISSUE).error


@pytest.mark.parametrize(
    ("reply", "outcome", "received"),
    [("451 Try later", "sent", 2), ("554 Spam", "failed", 1), ("Garbled", "unknown", 1)],
)
def test_mail_is_repeated_only_after_a_clear_deferral(db, smtp_server, reply, outcome, received):
    smtp_server.script = [reply]
    assert (send(db, "email", MAIL).status, len(smtp_server.messages)) == (outcome, received)
    assert smtp_server.messages[0].get_content().strip() == MAIL["body"]


@pytest.mark.parametrize(
    ("channel", "payload", "opening"),
    [
        ("slack", MESSAGE, b"HTTP/1.1 200 OK\r\nServer:"),
        ("linear", ISSUE, b"HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n"),
        ("email", MAIL, b"220 Ready\r\n250 Hello\r\n250 Sender\r\n250 Recipient\r\n354 Go on\r\n250"),
    ],
    ids=["slack", "linear", "email"],
)
def test_a_server_that_drips_is_cut_off(db, linear, monkeypatch, channel, payload, opening):
    with dripping(opening) as port:
        for name in ("SLACK_WEBHOOK_URL", "LINEAR_API_URL"):
            monkeypatch.setenv(f"INTEL_{name}", f"http://127.0.0.1:{port}/")
        for name, value in {"SMTP_HOST": "127.0.0.1", "SMTP_PORT": port, "SEND_TIMEOUT_SECONDS": 1}.items():
            monkeypatch.setenv(f"INTEL_{name}", str(value))
        assert send(db, channel, payload).status == "unknown"


def test_an_outage_is_tried_again_later_but_not_after_a_day(db, slack):
    slack.script = [Response("down", 503)] * 6
    assert send(db).status == "failed"
    assert ledger.retry_failed(db) == []
    let_time_pass(db)
    assert [delivery.status for delivery in ledger.retry_failed(db)] == ["failed"]
    let_time_pass(db, timedelta(days=2))
    assert ledger.retry_failed(db) == []
    assert slack.messages == []


def test_a_long_retry_after_is_honoured_without_waiting(db, slack):
    slack.script = [Response("rate_limited", 429, {"Retry-After": "5400"})]
    assert send(db).attempts == 1
    let_time_pass(db)
    assert ledger.retry_failed(db) == []
    let_time_pass(db)
    assert [delivery.status for delivery in ledger.retry_failed(db)] == ["sent"]


def test_a_rejected_message_is_failed_and_waits_for_a_person(db, either_slack):
    rejected = send(db, payload={"text": "Long", "blocks": MESSAGE["blocks"] * 51})
    assert (rejected.status, rejected.attempts) == ("failed", 1)
    assert "invalid_blocks" in rejected.error
    let_time_pass(db)
    assert ledger.retry_failed(db) == []
    queue(db)
    assert ledger.resend(db, rejected.id, "ada").resent_by == "ada"
    with pytest.raises(UserError, match="is sent"):
        ledger.resend(db, rejected.id, "ada")
    assert len(either_slack.messages) == 1


def test_a_timeout_is_unknown_and_only_a_person_repeats_it(db, either_slack, monkeypatch):
    monkeypatch.setenv("INTEL_SEND_TIMEOUT_SECONDS", "1")
    either_slack.script = [HANG]
    lost = send(db)
    assert either_slack.hanging.wait(60)
    monkeypatch.delenv("INTEL_SEND_TIMEOUT_SECONDS")
    let_time_pass(db)
    assert (lost.status, send(db).status, ledger.retry_failed(db)) == ("unknown", "unknown", [])
    assert either_slack.requests == 1
    assert ledger.resend(db, lost.id, "ada").status == "sent"


def test_a_sender_killed_in_mid_send_leaves_unknown(db, slack):
    slack.script = [HANG]
    delivery_id = queue(db)
    program = (
        "from intel_pipeline.notify.ledger import retry_failed; "
        "from intel_pipeline.settings import Settings; "
        "from intel_pipeline.store.database import open_database; retry_failed(open_database(Settings()))"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        assert slack.hanging.wait(120)
        assert status(db, delivery_id) == "sending"
        process.kill()
    while status(db, delivery_id) == "sending":  # The server takes a moment to see that the process is gone.
        time.sleep(0.05)
    assert send(db).status == "unknown"
    assert slack.requests == 1


def test_a_message_left_waiting_goes_out_once_among_many_senders(db, slack):
    queue(db)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: ledger.retry_failed(db), range(8)))
    assert len(slack.messages) == 1


def test_a_closed_port_is_failed_and_the_secret_is_not_recorded(db, slack, monkeypatch):
    monkeypatch.setenv("INTEL_SLACK_WEBHOOK_URL", f"http://127.0.0.1:{free_port()}/hook/very-secret")
    refused = send(db)
    assert (refused.status, refused.retry_at is not None) == ("failed", True)
    assert "very-secret" not in refused.error


def test_nothing_leaves_after_a_restore_until_sending_is_resumed(db, slack, intel):
    with db.begin() as conn:
        set_state(conn, "sending_suspended", True)
    waiting = send(db)
    assert (waiting.status, ledger.retry_failed(db), slack.requests) == ("pending", [], 0)
    assert "suspended" in intel("deliveries", "resend", waiting.id).stderr
    intel("deliveries", "resume")
    assert intel("deliveries", "resend", waiting.id).exit_code == 0
    assert len(slack.messages) == 1


def test_linear_throttling_and_a_503_end_in_one_issue(db, linear):
    throttled = as_json({"errors": [{"message": "Rate limit", "extensions": {"code": "RATELIMITED"}}]}, 400)
    linear.script = [throttled, Response("Down", 503)]
    assert send(db, "linear", ISSUE).receipt["identifier"] == "GOV-1"
    assert len(linear.issues) == 1


def test_resending_an_issue_that_did_arrive_reads_it_back(db, linear, monkeypatch):
    monkeypatch.setenv("INTEL_SEND_TIMEOUT_SECONDS", "1")
    linear.script = [HANG]
    lost = send(db, "linear", ISSUE)
    assert linear.hanging.wait(60)
    monkeypatch.delenv("INTEL_SEND_TIMEOUT_SECONDS")
    assert lost.status == "unknown"
    assert ledger.resend(db, lost.id, "ada").receipt["identifier"] == "GOV-1"
    assert len(linear.issues) == 1


def test_linear_errors_under_status_200_are_failures(db, linear):
    linear.script = [as_json({"errors": [{"message": "Entity not found: Team"}], "data": None})]
    failed = send(db, "linear", ISSUE)
    assert (failed.status, failed.retry_at) == ("failed", None)
    assert "Entity not found: Team" in failed.error


def test_an_unreachable_linear_is_failed_not_unknown(db, linear, monkeypatch):
    monkeypatch.setenv("INTEL_LINEAR_API_URL", f"http://127.0.0.1:{free_port()}/graphql")
    assert send(db, "linear", ISSUE).status == "failed"


def test_the_triage_label_is_created_when_missing(db, linear, monkeypatch):
    monkeypatch.delenv("INTEL_LINEAR_LABEL")
    send(db, "linear", ISSUE)
    assert linear.issues[ISSUE["id"]]["labelIds"] == [linear.labels["triage"]]
