"""Loopback stand-ins for Slack and Linear, written from their documentation."""

import json
import threading
import uuid

import pytest
from werkzeug import Request, Response
from werkzeug.serving import make_server

from intel_pipeline.notify import sender

HANG = "hang"


def as_json(body, status=200, headers=None):
    return Response(json.dumps(body), status, headers, content_type="application/json")


class Service:
    """`script` holds the answers that come before normal service: a Response, or HANG to accept and never answer."""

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


def within_slack_limits(blocks):
    texts = [(block["type"], text["text"]) for block in blocks for text in block.get("elements") or [block["text"]]]
    return len(blocks) <= 50 and all(0 < len(text) <= (150 if kind == "header" else 3000) for kind, text in texts)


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
            return Response("ok") if self._post(request.json) else Response("invalid_blocks", 400)
        if request.path == "/upload":
            self.uploads.append(request.get_data())
            return Response("OK")
        if request.headers.get("Authorization") != "Bearer xoxb-invented":
            return as_json({"ok": False, "error": "invalid_auth"})
        if request.path == "/api/files.getUploadURLExternal":
            return as_json({"ok": True, "file_id": "F1", "upload_url": f"{self.url}/upload"})
        if request.path == "/api/files.completeUploadExternal":
            self.shares.append(request.values.to_dict())
            return as_json({"ok": True, "files": [{"id": "F1"}]})
        if self._post(request.json):
            return as_json({"ok": True, "channel": "C1", "ts": "1700000000.000100"})
        return as_json({"ok": False, "error": "invalid_blocks"})

    def _post(self, message):
        if accepted := within_slack_limits(message["blocks"]):
            self.messages.append(message)
        return accepted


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
        if uuid.UUID(issue["id"]).version != 4 or issue["id"] in self.issues:
            said = "conflict on insert of Issue" if issue["id"] in self.issues else "id must be a UUID"
            return as_json({"errors": [{"message": said, "extensions": {"code": "INPUT_ERROR"}}]}, 400)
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
        monkeypatch.setenv("INTEL_LINEAR_TEAM_ID", "team-1")
        monkeypatch.setenv("INTEL_LINEAR_LABEL", "00000000-0000-4000-8000-000000000001")
        yield service
