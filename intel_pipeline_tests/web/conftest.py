import threading

import pytest
import requests
import uvicorn

from intel_pipeline.web import accounts
from intel_pipeline.web.app import create_app
from intel_pipeline_tests.conftest import free_port
from intel_pipeline_tests.loopback import until


class Console:
    def __init__(self, db, port):
        self.db, self.url, self.app = db, f"http://127.0.0.1:{port}", create_app(db)
        with db.begin() as conn:
            self.tokens = {role: accounts.create_token(conn, role, role) for role in ("admin", "viewer")}

    def call(self, method, path, role="admin", **options):
        headers = {"Authorization": f"Bearer {self.tokens[role]}"} if role else {}
        return requests.request(method, self.url + path, headers=headers, allow_redirects=False, timeout=120, **options)

    def link_for(self, name, role):
        with self.db.begin() as conn:
            return accounts.sign_in_link(conn, accounts.add_user(conn, name, role))


@pytest.fixture
def console(db, monkeypatch):
    port = free_port()
    monkeypatch.setenv("INTEL_CONSOLE_PORT", str(port))
    running = Console(db, port)
    server = uvicorn.Server(uvicorn.Config(running.app, port=port, log_level="error"))
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    until(lambda: server.started)
    yield running
    server.should_exit = True
    thread.join(10)
