"""A loopback stand-in for a Slack workspace that sends commands and clicks, by Socket Mode or signed requests."""

import hashlib
import hmac
import json
import queue
import threading
import time
import uuid
from collections import defaultdict
from contextlib import suppress
from urllib.parse import urlencode

import requests
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve
from werkzeug import Response

from intel_pipeline_tests.notify.servers import Service, as_json, slack_refusal

APP_TOKEN, SIGNING_SECRET = "xapp-invented", "an-invented-secret"
ACK_SECONDS = 3


class Workspace(Service):
    def __init__(self):
        super().__init__()
        self.replies, self.refusals, self.tickets = defaultdict(list), [], set()
        self.connections, self.acks = queue.Queue(), queue.Queue()
        # The SDK lets go of a connection only when it next reads from it, so frequent pings keep tests short.
        self.sockets = serve(self._listen, "127.0.0.1", 0, process_request=self._admit, ping_interval=0.05)
        threading.Thread(target=self.sockets.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.sockets.shutdown()
        super().__exit__()

    def serve(self, request):
        if request.path == "/api/apps.connections.open":
            if request.headers.get("Authorization") != f"Bearer {APP_TOKEN}":
                return as_json({"ok": False, "error": "invalid_auth"})
            self.tickets.add(path := f"/link?ticket={uuid.uuid4()}")
            return as_json({"ok": True, "url": f"ws://127.0.0.1:{self.sockets.socket.getsockname()[1]}{path}"})
        if not request.path.startswith("/respond/"):
            return as_json({"ok": False, "error": "unknown_method"})
        replies = self.replies[request.url]
        if refusal := "used_url" if len(replies) == 5 else slack_refusal(request.json):
            self.refusals.append(refusal)
            return Response(refusal, 404)
        replies.append(request.json)
        return Response("ok")

    def command(self, member, text):
        return {"command": "/intel", "text": text, "user_id": member, "team_id": "T1", **self._response_url()}

    def click(self, member, button):
        who = {"user": {"id": member, "team_id": "T1"}, "team": {"id": "T1"}}
        return {"type": "block_actions", "actions": [button | {"block_id": "b"}], **who, **self._response_url()}

    def push(self, connection, payload):
        """Returns once the envelope is acknowledged."""
        envelope = {"envelope_id": str(uuid.uuid4()), "payload": payload, "accepts_response_payload": True}
        connection.send(json.dumps(envelope | {"type": "slash_commands" if "command" in payload else "interactive"}))
        assert self.acks.get(timeout=ACK_SECONDS)["envelope_id"] == envelope["envelope_id"]

    def post(self, url, payload, secret=SIGNING_SECRET, age=0):
        body = urlencode(payload if "command" in payload else {"payload": json.dumps(payload)})
        stamp = str(int(time.time()) - age)
        digest = hmac.new(secret.encode(), f"v0:{stamp}:{body}".encode(), hashlib.sha256).hexdigest()
        headers = {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": f"v0={digest}"}
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        return requests.post(url, body, headers=headers, timeout=ACK_SECONDS)

    def _response_url(self):
        return {"response_url": f"{self.url}/respond/{uuid.uuid4()}"}

    def _admit(self, connection, request):
        """An address works once."""
        if request.path not in self.tickets:
            return connection.respond(408, "expired ticket")
        return self.tickets.remove(request.path)

    def _listen(self, connection):
        connection.send(json.dumps({"type": "hello", "num_connections": 1}))
        self.connections.put(connection)
        with suppress(ConnectionClosed):
            for message in connection:
                self.acks.put(json.loads(message))
