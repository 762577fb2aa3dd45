import ssl

import pytest
from sqlalchemy import select, update
from standardwebhooks import Webhook, WebhookVerificationError
from werkzeug import Response
from werkzeug.serving import make_ssl_devcert

from intel_pipeline.errors import UserError
from intel_pipeline.notify import ledger, sender
from intel_pipeline.outlets.webhooks import remove_webhook, send_leads, set_webhook
from intel_pipeline.store.tables.deliveries import deliveries
from intel_pipeline.store.tables.outlets import webhooks
from intel_pipeline_tests.notify.servers import Service
from intel_pipeline_tests.outlets.invented import MONDAY, add_startup, keep, lead


class Receiver(Service):
    """Checks each path's signature with the scheme's own library."""

    def __init__(self):
        super().__init__()
        self.secrets, self.events, self.ids = {}, [], []

    def _answer(self, request):
        self.ids.append(request.headers["webhook-id"])
        return super()._answer(request)

    def serve(self, request):
        try:
            event = Webhook(self.secrets[request.path]).verify(request.get_data(), dict(request.headers))
        except WebhookVerificationError:
            return Response("", 401)
        self.events.append((request.path, event["data"]["id"]))
        return Response("", 204)

    def follow(self, db, name, count):
        startup = add_startup(db, name)
        keep(db, startup.id, [lead(startup.id, number, title="Café permits") for number in range(count)])
        with db.begin() as conn:
            address = f"{self.url}/{startup.id}?key=path-key"
            self.secrets[f"/{startup.id}"] = set_webhook(conn, startup.id, address, "operator", may_be_private=True)
        return startup.id


@pytest.fixture
def receiver(monkeypatch):
    monkeypatch.setattr(sender, "FIRST_PAUSE_SECONDS", 0)
    with Receiver() as running:
        yield running


def statuses(db, startup_id):
    return [delivery.status for delivery in send_leads(db, startup_id, MONDAY)]


def test_each_lead_goes_once_signed_and_to_its_own_address(db, receiver):
    one, other = receiver.follow(db, "Alpha", 2), receiver.follow(db, "Beta", 1)
    receiver.script = [Response("", 500)]
    assert [statuses(db, startup_id) for startup_id in (one, other, one)] == [["sent", "sent"], ["sent"], []]
    assert receiver.events == [("/alpha", "alpha-lead-0"), ("/alpha", "alpha-lead-1"), ("/beta", "beta-lead-0")]
    assert receiver.ids[0] == receiver.ids[1] and len(set(receiver.ids)) == 3
    with db.connect() as conn:
        written = str(conn.execute(select(deliveries)).all())
    assert "whsec_" not in written and "path-key" not in written


def test_a_refusal_waits_for_the_next_send_and_a_removed_address_gets_nothing(db, receiver):
    startup_id = receiver.follow(db, "Alpha", 2)
    right, receiver.secrets["/alpha"] = receiver.secrets["/alpha"], "whsec_d3Jvbmc="
    assert (statuses(db, startup_id), receiver.events) == (["failed"], [])
    receiver.secrets["/alpha"] = right
    receiver.script = [None, Response("", 307, {"Location": f"{receiver.url}/alpha"})]
    assert statuses(db, startup_id) == ["sent", "failed"]
    with db.begin() as conn:
        remove_webhook(conn, startup_id)
    assert ledger.resend(db, 1, "operator").error == "This startup has no webhook now."
    assert (receiver.events, receiver.requests) == ([("/alpha", "alpha-lead-1")], 3)


def test_a_private_address_is_refused_when_it_is_set_and_again_when_it_is_used(db, receiver):
    startup_id, port = receiver.follow(db, "Alpha", 1), receiver.server.port
    refusals = {
        f"https://127.0.0.1:{port}/": "private address",
        f"https://localhost:{port}/": "private address",
        f"https://someone:password@127.0.0.1:{port}/": "no user or password",
        "not an address": "whole address",
    }
    with db.begin() as conn:
        for address, reason in refusals.items():
            with pytest.raises(UserError, match=reason):
                set_webhook(conn, startup_id, address, "founder")
        conn.execute(update(webhooks).values(may_be_private=False))  # As if a public name had become private.
    assert (statuses(db, startup_id), receiver.requests) == (["failed"], 0)


def test_https_needs_a_trusted_certificate_for_the_name(db, tmp_path, monkeypatch):
    monkeypatch.setattr(sender, "FIRST_PAUSE_SECONDS", 0)
    certificate, key = make_ssl_devcert(str(tmp_path / "invented"), host="localhost")
    context, receiver = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Receiver()
    context.load_cert_chain(certificate, key)
    receiver.server.socket = context.wrap_socket(receiver.server.socket, server_side=True)
    receiver.url = f"https://localhost:{receiver.server.port}"
    with receiver:
        startup_id = receiver.follow(db, "Alpha", 1)
        assert (statuses(db, startup_id), receiver.requests) == (["failed"], 0)
        monkeypatch.setenv("SSL_CERT_FILE", certificate)
        assert statuses(db, startup_id) == ["sent"]


def test_the_command_sets_a_private_address_only_when_told_to(db, receiver, intel):
    add_startup(db, "Alpha")
    command = ("startups", "webhook", "Alpha", "--url", receiver.url)
    assert "is a private address" in intel(*command).stderr
    assert intel(*command, "--private").stdout.startswith("whsec_")
    assert "has no webhook" in intel("startups", "webhook", "Alpha", "--remove").stderr
