import csv
from pathlib import Path

import pytest

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.signals.write import normalize_staged
from intel_pipeline.sources.importing import ImportOptions, stage_file
from intel_pipeline.store.tables.signals import notices
from intel_pipeline_tests.loopback import count


def test_every_file_gives_its_stated_count(db, shared_data):
    folder, counts = shared_data / "sources", {}
    for row in csv.DictReader((folder / "SOURCES.tsv").read_text().splitlines(), delimiter="\t"):
        if row["file"] == "legistar/nyc_bodies.json":
            with pytest.raises(UserError, match="committees"):
                stage_file(db, folder / row["file"], "legistar")
            continue
        result = stage_file(db, folder / row["file"], Path(row["file"]).parent.name)
        assert result.staged + result.set_aside_count == result.records > 0
        if "page" not in row["records"]:
            counts[row["file"]] = (result.records, int(row["records"].split(", ")[-1].split()[0]))
    assert {name: pair for name, pair in counts.items() if pair[0] != pair[1]} == {}


def test_the_sam_extract_stores_every_notice_once(db, shared_data):
    path, results = shared_data / "sources/sam_extract/ContractOpportunitiesFullCSV.csv", []
    for _ in range(2):
        stage_file(db, path, "sam")
        results.append(normalize_staged(db, "sam", clock.today()))
    assert (results[0].new, results[1].unchanged, count(db, notices)) == (9352, 9352, 9352)


def test_repeated_ids_lose_nothing_and_import_again_as_nothing(db, shared_data):
    options, results = ImportOptions(mapping={"id": ["Details.Event ID"]}), []
    for _ in range(2):
        staged = stage_file(db, shared_data / "sources/ca_eprocure/events_2025-11.json", "ca", options)
        results.append(normalize_staged(db, "ca", clock.today()))
    assert any("repeats an id" in reason for reason in [*staged.warnings, *staged.set_aside])
    assert results[0].new + results[0].amended + results[0].unchanged + results[0].junk == staged.staged
    assert (results[1].new, results[1].amended) == (0, 0)
