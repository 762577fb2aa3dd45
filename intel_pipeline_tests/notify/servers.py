"""Loopback stand-ins for Slack and Linear. They refuse what documentation and working clients show to be refused."""

import json
import re
import socketserver
import threading
import uuid
from contextlib import contextmanager, suppress

import pytest
from werkzeug import Request, Response
from werkzeug.serving import make_server

from intel_pipeline.notify import sender

HANG = "hang"
TEAM = "00000000-0000-4000-8000-0000000000aa"
UUID_4 = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}")


@contextmanager
def dripping(opening):
    """The port of a server that sends `opening`, then a byte every tenth of a second."""
    closing = threading.Event()

    class Drip(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                self.request.sendall(opening)
                while not closing.wait(0.1):
                    self.request.sendall(b" ")

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Drip) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            closing.set()
            server.shutdown()


def as_json(body, status=200, headers=None):
    return Response(json.dumps(body), status, headers, content_type="application/json")


class Service:
    """`script` holds the first answers: a Response, None for normal service, or HANG to accept and not answer."""

    def __init__(self):
        self.script = []
        self.requests = 0
        self.hanging = threading.Event()
        self.released = threading.Event()
        self.server = make_server("127.0.0.1", 0, Request.application(self._answer), threaded=True)
        self.url = f"http://127.0.0.1:{self.server.port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.server.shutdown()

    def _answer(self, request):
        request.get_data()
        self.requests += 1
        scripted = self.script.pop(0) if self.script else None
        if isinstance(scripted, Response):
            return scripted
        answer = self.serve(request)
        if scripted == HANG:
            self.hanging.set()
            self.released.wait()
        return answer


def slack_refusal(message):
    blocks = message.get("blocks", [])
    if not blocks and not message.get("text"):
        return "no_text"
    if len(blocks) > 50 or not all(map(is_valid_block, blocks)):
        return "invalid_blocks"
    return "msg_blocks_too_long" if len(json.dumps(blocks)) >= 10_000 else None


def are_valid_buttons(buttons):
    return 0 < len({button["action_id"] for button in buttons}) == len(buttons) <= 25 and all(
        button["text"]["type"] == "plain_text"
        and 0 < len(button["text"]["text"]) <= 75
        and len(button["action_id"]) <= 255
        and 0 < len(button["value"]) <= 2000
        for button in buttons
    )


def is_valid_block(block):
    if block["type"] == "actions":
        return are_valid_buttons(block["elements"])
    texts = block["elements"] if block["type"] == "context" else [block["text"]]
    limit, kinds = (150, ["plain_text"]) if block["type"] == "header" else (3000, ["plain_text", "mrkdwn"])
    return 0 < len(texts) <= 10 and all(
        0 < len(text["text"]) <= limit
        and text["type"] in kinds
        and ("emoji" if text["type"] == "mrkdwn" else "verbatim") not in text
        for text in texts
    )


class Slack(Service):
    def __init__(self, monkeypatch):
        super().__init__()
        self.monkeypatch = monkeypatch
        self.messages, self.uploads, self.shares = [], [], []

    def use_bot(self):
        self.monkeypatch.setenv("INTEL_SLACK_BOT_TOKEN", "xoxb-invented")
        self.monkeypatch.setenv("INTEL_SLACK_CHANNEL", "#market")

    def serve(self, request):
        if request.path.startswith("/hook/"):
            refusal = self._post(request.json)
            return Response(refusal, 400) if refusal else Response("ok")
        if request.path == "/upload":
            self.uploads.append(request.get_data())
            return Response("OK")
        methods = {
            "/api/chat.postMessage": lambda: self._post_message(request.json),
            "/api/files.getUploadURLExternal": lambda: self._start_upload(request.values),
            "/api/files.completeUploadExternal": lambda: self._share(request.values.to_dict()),
        }
        if request.headers.get("Authorization") != "Bearer xoxb-invented":
            answer = "invalid_auth"
        else:
            answer = methods.get(request.path, lambda: "unknown_method")()
        return as_json({"ok": False, "error": answer} if isinstance(answer, str) else {"ok": True, **answer})

    def _post(self, message):
        if not (refusal := slack_refusal(message)):
            self.messages.append(message)
        return refusal

    def _post_message(self, message):
        if message.get("channel") not in ("#market", "C1"):
            return "channel_not_found"
        if not isinstance(message.get("thread_ts", ""), str):
            return "invalid_thread_ts"
        return self._post(message) or {"channel": "C1", "ts": f"1700000000.{len(self.messages):04}00"}

    def _start_upload(self, values):
        if not values.get("filename") or not values.get("length", type=int):
            return "invalid_arguments"
        return {"file_id": "F1", "upload_url": f"{self.url}/upload"}

    def _share(self, values):
        if values.get("channel_id") != "C1":  # A name will do for a message, but not for a file.
            return "invalid_arguments"
        if not self.uploads:
            return "file_not_found"
        self.shares.append(values)
        return {"files": [{"id": "F1"}]}


class Linear(Service):
    def __init__(self):
        super().__init__()
        self.issues, self.labels = {}, {}

    def serve(self, request):
        if request.headers.get("Authorization") != "lin_api_invented":
            return as_json({"errors": [{"message": "Authentication required"}]}, 400)
        query, variables = request.json["query"], request.json["variables"]
        if "issueLabels" in query:
            nodes = [{"id": id, "team": None} for name, id in self.labels.items() if name == variables["name"]]
            return as_json({"data": {"issueLabels": {"nodes": nodes}}})
        if "issueLabelCreate" in query:
            label = {"id": self.labels.setdefault(variables["i"]["name"], str(uuid.uuid4()))}
            return as_json({"data": {"issueLabelCreate": {"issueLabel": label}}})
        if "issueCreate" not in query:
            return as_json({"data": {"issue": self._summary(variables["id"])}})
        issue = variables["i"]
        ids = [issue["id"], issue["teamId"], *issue["labelIds"]]
        if not all(map(UUID_4.fullmatch, ids)) or not 0 < len(issue["title"]) <= 255:
            invalid = {"message": "Argument Validation Error", "extensions": {"code": "INVALID_INPUT"}}
            return as_json({"errors": [invalid], "data": None})
        if issue["id"] in self.issues:
            conflict = {"message": "conflict on insert of Issue", "extensions": {"code": "INPUT_ERROR"}}
            return as_json({"errors": [conflict]}, 400)
        self.issues[issue["id"]] = issue
        return as_json({"data": {"issueCreate": {"success": True, "issue": self._summary(issue["id"])}}})

    def _summary(self, id):
        name = f"GOV-{list(self.issues).index(id) + 1}"
        return {"id": id, "identifier": name, "url": f"{self.url}/issue/{name}"}


@pytest.fixture
def slack(monkeypatch):
    monkeypatch.setattr(sender, "FIRST_PAUSE_SECONDS", 0)
    with Slack(monkeypatch) as service:
        monkeypatch.setenv("INTEL_SLACK_WEBHOOK_URL", f"{service.url}/hook/very-secret")
        monkeypatch.setenv("INTEL_SLACK_API_URL", f"{service.url}/api")
        yield service


@pytest.fixture
def linear(monkeypatch):
    monkeypatch.setattr(sender, "FIRST_PAUSE_SECONDS", 0)
    with Linear() as service:
        monkeypatch.setenv("INTEL_LINEAR_API_URL", f"{service.url}/graphql")
        monkeypatch.setenv("INTEL_LINEAR_API_KEY", "lin_api_invented")
        monkeypatch.setenv("INTEL_LINEAR_TEAM_ID", TEAM)
        monkeypatch.setenv("INTEL_LINEAR_LABEL", "00000000-0000-4000-8000-000000000001")
        yield service
