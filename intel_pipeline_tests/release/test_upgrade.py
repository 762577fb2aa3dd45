"""A home and a backup that the last release's own code made open whole."""

import json
import shutil
import subprocess
from datetime import timedelta

from sqlalchemy import NullPool, create_engine, text

from intel_pipeline import clock
from intel_pipeline.governments.aliases import resolve_buyer_id
from intel_pipeline_tests.conftest import local_server
from intel_pipeline_tests.loopback import until
from intel_pipeline_tests.release.checkout import REPOSITORY, command_line, python_in

# What people decided and were sent. Each row must be there afterwards, in the columns that the release had.
KEPT_TABLES = (
    "corrections outcomes follow_ups weight_changes keyword_changes users credentials deliveries notifications"
)
FACTS = (
    "title buyer_id buyer_name state country level timezone published_at deadline contract_end amount_usd is_ceiling "
    "signal_type stage intent vendor relevant categories keywords needs tags"
)
CORRECTED = "Fire Station Roof Replacement"


def write_files(folder, shared_data):
    """Invented rows that the release read wrongly, and real agendas in which matters recur."""
    posted, due, end = (clock.today() + timedelta(days=days) for days in (-3, 20, 250))
    (folder / "bids.csv").write_text(
        "id,title,description,buyer,posted,due,amount,bid number\n"
        f'1,Online Permitting Software,Keep up to date.,"City of Salem, OR",{posted},{due} 17:00,90000,P-101\n'
        f'2,Building Permit System,Residents apply online.,"City of El Paso, TX",{posted},{due},120000,P-102\n'
        f'3,Cloud Permitting Platform,,"City of Dayton, OH",{posted} 21:30,{due},,P-103\n'
        f'4,{CORRECTED},,"City of Salem, OR",{posted},{due},,P-104\n'
        f'5,CANCELLED - Payroll Software,,"Marion County, OR",{posted},{due},,P-105\n'
        f"6,Fleet Telematics,,Oregon Department of Transportation,{posted},{due},,P-106\n"
    )
    (folder / "copies.csv").write_text(
        f'id,title,buyer,posted,due,bid number\n9,Online Permitting Software,"City of Salem, OR",{posted},{due},P-101\n'
    )
    (folder / "contracts.csv").write_text(
        "id,title,buyer,vendor,amount,date,end date\n"
        f'1,Financial Management Software,"City of Tampa, FL",Ledgerwick Inc,400000,2024-05-01,{end}\n'
    )
    agendas = shared_data / "sources" / "legistar" / "sanjose_events_with_items.json"
    imports = [[folder / f"{slug}.csv", "--source", slug] for slug in ("bids", "copies", "contracts")]
    return [*imports, [agendas, "--source", "council", "--buyer", "City of San Jose", "--state", "CA"]]


def jsonl(printed):
    return [json.loads(line) for line in printed.splitlines()]


def by_notice(signals):
    return {(notice["source"], notice["native_id"]): signal for signal in signals for notice in signal["notices"]}


def engine_of(home):
    return create_engine(local_server(home).url("intel"), poolclass=NullPool)


def kept_rows(home):
    with engine_of(home).connect() as conn:
        rows = {name: conn.scalars(text(f"SELECT to_jsonb(t) FROM {name} t")).all() for name in KEPT_TABLES.split()}
        rows["vendors"] = conn.scalars(text("SELECT to_jsonb(t) - 'text_hash' FROM vendors t")).all()
        known = text("SELECT id FROM signals UNION SELECT alias FROM signal_aliases")
        return rows | {"signal ids": [{"id": id} for id in conn.scalars(known)]}


def lost_rows(before, after):
    return [
        (name, row)
        for name, rows in before.items()
        for row in rows
        if not any(row.items() <= other.items() for other in after[name])
    ]


def use_the_release(release, imports, backup):
    with command_line(release) as old:
        for arguments in imports:
            old("import", *arguments)
        signals = jsonl(old("export", "signals"))
        roof = next(signal for signal in signals if signal["title"] == CORRECTED)
        old("correct", roof["id"], "--category", "public-works-assets")
        old("vendors", "add", "Swiftpermit", "--portfolio", "--capabilities", "Online permitting software.")
        old("keywords", "add", "plan review")
        old("analyze")
        opportunities = jsonl(old("export", "insights", "--type", "opportunity"))
        chosen = next(found["id"] for found in opportunities if "permitting" in found["title"])
        old("opportunities", "mark", chosen, "deferred")
        old("opportunities", "weights", "urgency=1.5")
        old("users", "add", "reader")
        old("tokens", "create", "crm")
        old("report", "daily", "--send")
        old("backup", backup)
        return chosen, {key: signal["buyer_id"] for key, signal in by_notice(signals).items()}


def kill_a_migration(home):
    """It is held at its last statement by a lock, with all its other work done."""
    with engine_of(home).begin() as holder, engine_of(home).connect() as watcher:
        holder.execute(text("LOCK alembic_version IN SHARE MODE"))
        with subprocess.Popen(**python_in(REPOSITORY, "-m", "intel_pipeline.cli", "migrate")) as migration:
            until(lambda: watcher.scalar(text("SELECT count(*) FROM pg_locks WHERE NOT granted")))
            migration.kill()


def test_a_home_and_a_backup_of_the_release_open_whole(
    release, home, tmp_path_factory, monkeypatch, shared_data, slack, intel
):
    def new(*arguments):
        done = intel(*arguments)
        assert done.exit_code == 0, done.stderr
        return done.stdout

    files = tmp_path_factory.mktemp("files")
    monkeypatch.setenv("INTEL_COLLECTION_ENABLED", "false")
    shutil.copy(release / "intel_pipeline/vendors/data/profile.example.yaml", home / "profile.yaml")
    imports = write_files(files, shared_data)
    decided, old_buyers = use_the_release(release, imports, files / "old.backup")
    before, sent = kept_rows(home), len(slack.messages)
    assert sent and all(before.values())

    kill_a_migration(home)
    new("migrate")
    assert lost_rows(before, kept_rows(home)) == []
    new("analyze")
    new("report", "daily", "--send")
    upgraded = by_notice(jsonl(new("export", "signals")))
    assert decided in {found["id"] for found in jsonl(new("export", "insights"))}
    assert len(slack.messages) == sent
    assert lost_rows({"signal ids": before["signal ids"]}, kept_rows(home)) == []
    assert upgraded["bids", "4"]["categories"] == ["public-works-assets"]
    assert old_buyers["bids", "6"] != upgraded["bids", "6"]["buyer_id"]
    with engine_of(home).connect() as conn:
        leads_to = {key: resolve_buyer_id(conn, old_id) for key, old_id in old_buyers.items()}
    assert leads_to == {key: upgraded[key]["buyer_id"] for key in old_buyers}

    restored, fresh = (tmp_path_factory.mktemp(name) for name in ("restored", "fresh"))
    try:
        monkeypatch.setenv("INTEL_HOME", str(restored))
        new("restore", files / "old.backup")
        new("migrate")
        assert lost_rows(before, kept_rows(restored)) == []
        assert (restored / "profile.yaml").exists()

        monkeypatch.setenv("INTEL_HOME", str(fresh))
        for arguments in imports:
            new("import", *arguments)
        imported = by_notice(jsonl(new("export", "signals")))
    finally:
        for other in (restored, fresh):
            local_server(other).stop()

    compared = (upgraded.keys() & imported.keys()) - {("bids", "4")}
    assert len(compared) > 0.9 * len(imported)
    differences = [
        (key, name, upgraded[key][name], imported[key][name])
        for key in sorted(compared)
        for name in FACTS.split()
        if upgraded[key][name] != imported[key][name]
    ]
    assert not differences, "\n".join(map(str, differences))
