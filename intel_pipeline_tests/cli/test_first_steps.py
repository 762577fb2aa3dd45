import subprocess
import sys
import threading

import pytest
import typer
from werkzeug import Response

from intel_pipeline import __version__
from intel_pipeline.cli.main import app
from intel_pipeline.operations import doctor
from intel_pipeline.settings import Settings
from intel_pipeline.sources.bug_report import summarise
from intel_pipeline.sources.catalogue import catalogue_sources
from intel_pipeline.sources.survey import Finding
from intel_pipeline.store.tables.sources import fetches, staged_notices
from intel_pipeline_tests.conftest import free_port, local_server
from intel_pipeline_tests.loopback import Site, count, register

FEED = "<rss version='2.0'><channel><item><title>Cities buy software</title><guid>1</guid></item></channel></rss>"


def command_paths(command, path=()):
    yield path
    for name in command.list_commands(None) if hasattr(command, "list_commands") else ():
        yield from command_paths(command.get_command(None, name), (*path, name))


def test_no_help_creates_a_home(intel, tmp_path, monkeypatch):
    monkeypatch.setenv("INTEL_HOME", str(tmp_path / "home"))
    paths = list(command_paths(typer.main.get_command(app)))
    assert {("sources", "add"), ("vendors", "list")} <= set(paths)
    for path in paths:
        assert "Usage:" in intel(*path, "--help").stdout
        assert not (tmp_path / "home").exists(), path


def test_every_active_source_is_asked_once(db, site, intel, monkeypatch):
    monkeypatch.setenv("INTEL_CONTACT", "ops@example.org")
    monkeypatch.setenv("INTEL_GITHUB_TOKEN", "invented-token")
    answers = {"/good": FEED, "/refused": Response("No ops@example.org with invented-token", 403), "/odd": "<p>Sign in"}
    site.answer = lambda request: answers[request.path]
    register(db, "good", "rss", f"{site.url}/good")
    assert intel("sources", "test", "--all").exit_code == 0

    site.requests = []
    register(db, "refused", "rss", f"{site.url}/refused")
    register(db, "odd", "socrata", f"{site.url}/odd")
    register(db, "down", "rss", f"http://127.0.0.1:{free_port()}/")
    register(db, "resting", "rss", f"{site.url}/resting")
    intel("sources", "pause", "resting")
    result = intel("sources", "test", "--all")
    table, summary = result.stdout.split("Summary")
    rows = {line.split()[0]: line for line in table.strip().splitlines()[1:]}
    assert (result.exit_code, sorted(seen.path for seen in site.requests)) == (1, sorted(answers))
    assert rows["good"].split()[1] == "works"
    assert all(part in rows["refused"] for part in (f"GET {site.url}/refused", "HTTP 403", "refuses this client"))
    assert ("Sign in" in rows["odd"], "No connection" in rows["down"]) == (True, True)
    assert ("1 of 4 sources work" in summary, "refused (rss, own address): HTTP 403" in summary) == (True, True)
    assert not any(private in summary for private in ("127.0.0.1", "ops@", "invented-token"))
    assert (count(db, fetches), count(db, staged_notices)) == (0, 0)


def test_hosts_are_asked_side_by_side(db, site, intel):
    other, both_asked = Site(), threading.Barrier(2, timeout=20)
    for slug, host in (("one", site), ("two", other)):
        host.answer = lambda request: (both_asked.wait(), FEED)[1]
        register(db, slug, "rss", host.url)
    result = intel("sources", "test", "--all")
    other.close()
    assert result.exit_code == 0


def test_a_bundled_sources_reply_is_quoted_without_what_it_echoes(monkeypatch):
    monkeypatch.setenv("INTEL_CONTACT", "Acme Research")
    source = next(source for source in catalogue_sources() if source.status == "active")
    echoed = [
        "Acme Research",
        "me@example.org",
        "203.0.113.9",
        "2001:db8::1",
        "/home/me/x",
        "http://intranet/",
        "a" * 40,
    ]
    summary = summarise([Finding(source, "", f"bad column {' '.join(echoed)}", 400, "A cause.")], Settings())
    assert summary.endswith(f"[bad column {' '.join(['[removed]'] * len(echoed))}]")


def test_without_a_contact_no_one_is_named_and_the_sec_is_not_asked(db, site, intel):
    site.always(FEED)
    register(db, "news", "rss", site.url)
    register(db, "filings", "sec_form_d", site.url)
    assert "Set INTEL_CONTACT" in intel("sources", "test", "--all").stdout
    assert [seen.headers["User-Agent"] for seen in site.requests] == [f"intel-pipeline/{__version__}"]
    (check,) = doctor._contact(Settings())
    assert (check.state, "INTEL_CONTACT" in check.detail) == ("note", True)


# Stops the server as a crash would, when the function named by the first argument is called.
STOPPING = """
import os, pkgutil, signal, sys, psutil
from pathlib import Path
from intel_pipeline.cli.main import main

module, name = sys.argv.pop(1).rsplit(".", 1)
owner = pkgutil.resolve_name(module)
usual = getattr(owner, name)

def stop_first(*arguments, **options):
    (pid_file,) = Path(os.environ["INTEL_HOME"]).rglob("postmaster.pid")
    server = psutil.Process(int(pid_file.read_text().split()[0]))
    server.send_signal(signal.SIGQUIT)
    while pid_file.exists():
        pass
    return usual(*arguments, **options)

setattr(owner, name, stop_first)
main()
"""


@pytest.mark.parametrize(
    ("during", "command"),
    [
        ("intel_pipeline.operations.small_imports.normalize_staged", "import {file} --source bids"),
        ("intel_pipeline.sources.crawl.store_body", "run --source news"),
        ("intel_pipeline.notify.sender._transport", "report daily --send"),
    ],
)
def test_a_database_that_stops_gives_one_message(home, site, slack, intel, tmp_path, during, command):
    site.always(FEED)
    (tmp_path / "bids.csv").write_text("id,title,posted\n1,Road salt,2026-03-02\n")
    intel("sources", "add", "news", "--connector", "rss", "--url", site.url)
    assert local_server(home).exists()
    arguments = command.format(file=tmp_path / "bids.csv").split()
    result = subprocess.run([sys.executable, "-c", STOPPING, during, *arguments], capture_output=True, text=True)
    *progress, last = result.stderr.splitlines()
    assert (result.returncode, last.startswith("Error: The database failed")) == (1, True), result.stderr
    assert all(line.startswith(("Normalising", "Analysing")) for line in progress), result.stderr


def test_a_source_given_utc_keeps_its_times_in_utc(db, site, intel):
    intel("sources", "add", "bids", "--connector", "rss", "--url", site.url, "--timezone", "UTC")
    intel("sources", "add", "news", "--connector", "rss", "--url", f"{site.url}/news")
    intel("sources", "set", "news", "--timezone", "utc")
    with db.connect() as conn:
        assert list(conn.exec_driver_sql("SELECT timezone FROM sources").scalars()) == ["Etc/UTC"] * 2
