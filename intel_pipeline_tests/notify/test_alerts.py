import json

from intel_pipeline.notify import inbox, ledger
from intel_pipeline.notify.alerts import alert, queue_link_mail


def test_an_alert_reaches_each_channel_once_and_stays_text(db, slack, smtp_server):
    title = "Source down\r\nBcc: other@example.org"
    raised = [
        alert(db, "down", title, "<!channel> " + "&" * 4000, link="http://x.test/a", email=True) for _ in range(2)
    ]
    assert raised == [True, False]
    (message,) = slack.messages
    assert "<!channel>" not in json.dumps(message)
    (mail,) = smtp_server.messages
    assert (mail["To"], mail["Bcc"]) == ("operator@example.org", None)
    assert "http://x.test/a" in mail.get_content()


def test_with_nothing_set_up_an_alert_is_in_the_app_for_operators(db):
    alert(db, "down", "Source down", "Look at it.", email=True)
    with db.connect() as conn:
        assert [note.title for note in inbox.list_notifications(conn, "ada")] == ["Source down"]
        assert inbox.list_notifications(conn, "bob", alerts=False) == []
        assert ledger.list_deliveries(conn) == []


def test_notifications_are_private_and_read_marks_are_personal(db):
    with db.begin() as conn:
        inbox.notify(conn, "report", "A report", "/reports")
        inbox.notify(conn, "research", "Your research", "/research/1", user="ada")
        assert [inbox.unread_count(conn, user) for user in ("ada", "bob")] == [2, 1]
        inbox.mark_read(conn, "ada")
        assert [inbox.unread_count(conn, user) for user in ("ada", "bob")] == [0, 1]


def test_a_mail_password_is_never_sent_in_the_clear(db, smtp_server, monkeypatch):
    monkeypatch.setenv("INTEL_SMTP_PASSWORD", "invented")
    with db.begin() as conn:
        queued = queue_link_mail(conn, "ready", ["ada@example.org"], "Ready", "http://x.test/1")
    (refused,) = ledger.send(db, queued)
    assert (refused.status, smtp_server.messages) == ("failed", [])
    assert "password was not sent" in refused.error
