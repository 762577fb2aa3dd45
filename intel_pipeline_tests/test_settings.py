"""Settings are built at the front doors and handed in."""

import ast
import os
import subprocess
import sys
from datetime import date
from pathlib import Path

import dagster as dg
import pytest
from dagster._core.remote_representation.external_data import RepositorySnap
from pydantic import SecretStr
from sqlalchemy import create_engine, inspect

import intel_pipeline
from intel_pipeline.orchestration.assembly import build_definitions
from intel_pipeline.orchestration.partitions import first_source_day, peek_first_source_day
from intel_pipeline.orchestration.resources import SourceConfig
from intel_pipeline.settings import Settings
from intel_pipeline.sources.switch import why_all_stopped
from intel_pipeline.store.database import open_database
from intel_pipeline_tests.conftest import local_server
from intel_pipeline_tests.loopback import register

PACKAGE = Path(intel_pipeline.__file__).parent
FRONT_DOORS = ("cli/", "definitions.py", "orchestration/worker.py")
# The word lists behind every test of a word or a place are found once a process, in INTEL_CACHE.
INSTALLER = ("cached.py", "CoreSettings()")
READERS = {"Settings", "getenv", "EnvVar", "environ.get", *(area.__name__ for area in Settings.__bases__)}


def reads_of_the_environment(code):
    """Setting a variable for a library, or handing them all to a child process, is no read."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Call):
            found = any(f".{ast.unparse(node.func)}".endswith(f".{reader}") for reader in READERS)
        elif isinstance(node, ast.Subscript):
            found = isinstance(node.ctx, ast.Load) and ast.unparse(node.value).endswith("environ")
        else:
            found = isinstance(node, ast.ImportFrom) and node.module == "intel_pipeline.cli.common"
        if found:
            yield ast.unparse(node)


@pytest.mark.parametrize("code", ["Switches().env", "settings.Settings()", "os.environ['A']", "os.environ.get('A')"])
def test_a_read_is_noticed(code):
    assert list(reads_of_the_environment(code))


def test_only_the_front_doors_read_the_environment():
    files = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    inner = {name: path.read_text() for name, path in files.items() if not name.startswith(FRONT_DOORS)}
    reads = {(name, read) for name, code in inner.items() for read in reads_of_the_environment(code)}
    assert reads == {INSTALLER}


def test_two_handles_on_one_database_keep_their_own_settings(db, monkeypatch):
    on, off = (open_database(Settings().model_copy(update={"collection_enabled": value})) for value in (True, False))
    monkeypatch.setenv("INTEL_COLLECTION_ENABLED", "false")
    with on.connect() as collecting, off.connect() as stopped:
        assert why_all_stopped(collecting) is None
        assert "switched off" in why_all_stopped(stopped)


def test_importing_the_definitions_starts_no_server_and_writes_no_file(home):
    server = local_server(home)
    server.data.mkdir()
    (server.data / "PG_VERSION").write_text("16")
    subprocess.run([sys.executable, "-c", "import intel_pipeline.definitions"], check=True, env=os.environ)
    assert sorted(path.name for path in home.rglob("*")) == ["PG_VERSION", "postgres"]


def test_the_definitions_read_the_first_day_and_write_nothing(db, postgres, monkeypatch):
    first_source_day(db, at_latest=date(2020, 1, 1))
    assert peek_first_source_day(Settings()) == date(2020, 1, 1)
    monkeypatch.setenv("INTEL_DATABASE_URL", empty := postgres.new_database("template0"))
    assert peek_first_source_day(Settings()) > date(2020, 1, 1)
    assert inspect(create_engine(empty)).get_table_names() == []


def test_resources_show_their_fields_and_no_secret_and_can_be_replaced(db, home):
    register(db, "bids", "socrata", "http://127.0.0.1:9/")
    own = SourceConfig(settings=Settings(), home=str(home))
    elsewhere = Settings().model_copy(update={"database_url": SecretStr("postgresql://intel:invented-key@127.0.0.1/x")})
    definitions = build_definitions(elsewhere, date(2026, 1, 1), source_config=own)
    shown = dg.serialize_value(RepositorySnap.from_def(definitions.get_repository_def()))
    assert "heartbeat_seconds" in shown
    assert "invented-key" not in shown
    assert [source.slug for source in definitions.resources["source_config"].all()] == ["bids"]
