import asyncio
import email
import email.policy
import gc
import ipaddress
import os
import socket
import sys
import threading
import uuid
from functools import cached_property
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller
from hypothesis import HealthCheck, settings
from sqlalchemy import NullPool, create_engine
from typer.testing import CliRunner

from intel_pipeline.cli.main import app
from intel_pipeline.settings import Settings
from intel_pipeline.settings.core import CoreSettings
from intel_pipeline.store.database import create_database, open_database
from intel_pipeline.store.local_server import LocalServer
from intel_pipeline.store.schema import require_current_schema

pytest_plugins = [
    "intel_pipeline_tests.llm.servers",
    "intel_pipeline_tests.notify.servers",
    "intel_pipeline_tests.loopback",
    "intel_pipeline_tests.vectors",
]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
OUTSIDE_SETTINGS = ("INTEL_", "OPENAI_", "GEMINI_", "GOOGLE_", "DAGSTER_HOME")
CACHE = CoreSettings().cache
MODEL_HUBS = ("huggingface.co", "hf.co")


def _refuse_outside_hosts(event, arguments):
    """No test may reach a live service. Models are the one thing that is downloaded."""
    if event != "socket.getaddrinfo" or not isinstance(host := arguments[0], str):
        return
    if host in ("", "localhost", socket.gethostname()) or host.endswith(MODEL_HUBS):
        return
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        address = None
    if not (address and (address.is_loopback or address.is_unspecified)):
        raise socket.gaierror(socket.EAI_NONAME, f"tests may not reach {host}")


sys.addaudithook(_refuse_outside_hosts)


def pytest_collection_modifyitems(items):
    """The daemon's tests start first, so that the others run while those wait."""
    items.sort(key=lambda item: not item.get_closest_marker("daemon"))


def pytest_sessionfinish():
    gc.freeze()  # pytest ends with five full collections, which take seconds once the models are loaded.


def local_server(home):
    return LocalServer(CoreSettings.model_construct(home=home, cache=CACHE))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(OUTSIDE_SETTINGS) and name != "INTEL_CACHE"]:
            patch.delenv(name)
        patch.setenv("INTEL_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("INTEL_CATALOGUE", "none")
        patch.setenv("INTEL_HOST_DELAY_SECONDS", "0")
        patch.setenv("INTEL_RETRY_SECONDS", "0")
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("INTEL_HOME", str(folder))
    yield folder
    if local_server(folder).exists():
        local_server(folder).stop()


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the real files in ../shared/data are absent")
    return SHARED_DATA


class Postgres:
    """One real server for the test run, which hands out fresh databases."""

    def __init__(self, folder):
        self.server = local_server(folder)
        self.server.start()
        self._creating = threading.Lock()
        self.admin = create_engine(self.server.url("postgres"), poolclass=NullPool, isolation_level="AUTOCOMMIT")
        self.execute("ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()", "CREATE DATABASE migrated")
        require_current_schema(create_engine(self.server.url("migrated"), poolclass=NullPool))

    def execute(self, *statements):
        with self.admin.connect() as conn:
            for statement in statements:
                conn.exec_driver_sql(statement)

    def new_database(self, template="migrated"):
        """Returns the URL, for INTEL_DATABASE_URL."""
        name = f"test_{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        return self.server.url(name).render_as_string()

    @cached_property
    def _dagster_template(self):
        from dagster_postgres import DagsterPostgresStorage

        self.execute("CREATE DATABASE dagster_tables")
        DagsterPostgresStorage(self.server.url("dagster_tables").render_as_string())
        return "dagster_tables"

    def create_dagsters_database(self, url):
        """Copying its empty tables is quicker than making them. A test with a server of its own makes them."""
        with self._creating, self.admin.connect() as conn:
            existing = conn.exec_driver_sql("SELECT datname FROM pg_database").scalars().all()
            if url.query == self.admin.url.query and url.database not in existing:
                self.execute(f"CREATE DATABASE {url.database} TEMPLATE {self._dagster_template} STRATEGY FILE_COPY")
        create_database(url)

    def drop(self, name):
        self.execute(*(f"DROP DATABASE IF EXISTS {name}{suffix} WITH (FORCE)" for suffix in ("", "_dagster")))


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    running = Postgres(tmp_path_factory.mktemp("postgres"))
    yield running
    running.server.stop()


class CurrentSettings:
    """Settings that follow the environment, so that a test may set a variable after its database is open."""

    _variables = _settings = None

    def __getattr__(self, name):
        if (variables := dict(os.environ)) != self._variables:
            self._settings, self._variables = Settings(), variables
        return getattr(self._settings, name)


@pytest.fixture
def db(postgres, monkeypatch):
    monkeypatch.setenv("INTEL_DATABASE_URL", postgres.new_database())
    if instance := sys.modules.get("intel_pipeline.orchestration.instance"):  # Not worth importing Dagster for.
        monkeypatch.setattr(instance, "create_database", postgres.create_dagsters_database)
    engine = open_database(Settings()).execution_options(settings=CurrentSettings())
    yield engine
    engine.dispose()
    postgres.drop(engine.url.database)


@pytest.fixture
def intel():
    """Runs the command line in this process. A crash is raised, not turned into an exit code."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(app, [str(argument) for argument in arguments], input=stdin, catch_exceptions=False)

    return run


class Mailbox:
    """`script` holds the replies to the first messages. The first to an address in `unanswered` gets no reply."""

    def __init__(self):
        self.messages, self.script, self.unanswered = [], [], set()

    async def handle_DATA(self, server, session, envelope):
        if not envelope.content.isascii() and "BODY=8BITMIME" not in envelope.mail_options:
            return "554 8-bit data was not declared"
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        if held := self.unanswered.intersection(envelope.rcpt_tos):
            self.unanswered -= held
            await asyncio.Event().wait()  # The server cancels this when the sender hangs up.
        return self.script.pop(0) if self.script else "250 OK"


@pytest.fixture
def smtp_server(monkeypatch):
    mailbox = Mailbox()
    controller = Controller(mailbox, hostname="127.0.0.1", port=free_port(), ready_timeout=60)
    controller.start()
    monkeypatch.setenv("INTEL_SMTP_HOST", "127.0.0.1")
    monkeypatch.setenv("INTEL_SMTP_PORT", str(controller.port))
    monkeypatch.setenv("INTEL_OPERATOR_EMAIL", "operator@example.org")
    yield mailbox
    controller.stop()
