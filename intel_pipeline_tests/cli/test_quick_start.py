"""What commands load, and that the cheaper ways leave what the others do."""

import subprocess
import sys
from pathlib import Path

import dagster as dg
import numpy as np
import pytest

from intel_pipeline import cached, cli, clock
from intel_pipeline.categorize import keywords
from intel_pipeline.cli.listing import COMMANDS
from intel_pipeline.cli.main import commands_in
from intel_pipeline.operations import small_imports
from intel_pipeline.orchestration.instance import open_instance
from intel_pipeline.orchestration.resources import resources_for
from intel_pipeline.orchestration.scheduling import source_partitions
from intel_pipeline.settings import Settings

# Invented.
BIDS = "id,title,buyer,state\n1,Permit software,City of Waco,TX\n2,Road salt,City of Waco,TX\n"
TEXTS = [
    "Permit software\nThe city needs online plan review and mobile inspections, as it has a backlog of permits.",
    "Body-worn cameras\nPolice seek cameras with cloud evidence storage and automatic video redaction.",
    "Utility billing portal for the Cañon water district\n",
    "Request for proposals\n",
]
CHECKS = {
    "raw_scrapes": ["crawl_complete", "rows_readable"],
    "normalized_signals": ["records_usable"],
    "categorized_signals": ["most_are_categorised"],
}
_LISTS_MODULES = """
import atexit, sys
at_start = set(sys.modules)
atexit.register(lambda: print("\\n", *set(sys.modules) - at_start, file=sys.stderr))
from intel_pipeline.cli.main import main
main()
"""


def loaded_by(*arguments):
    done = subprocess.run([sys.executable, "-c", _LISTS_MODULES, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stderr.splitlines()[-1].split())


def test_help_loads_no_command_and_no_library_but_typer():
    loaded = {name for name in loaded_by("--help") if name.partition(".")[0] not in sys.stdlib_module_names}
    assert {name.partition(".")[0] for name in loaded} <= {"intel_pipeline", "typer", "annotated_doc", "shellingham"}
    ours = {name.removeprefix("intel_pipeline.") for name in loaded if name.startswith("intel_pipeline.")}
    assert ours == {"cli", "cli.main", "cli.common", "cli.listing", "clock", "errors", "garbage"}


def test_the_listing_holds_every_command_with_its_own_summary():
    files = [file for file in Path(cli.__file__).parent.glob("*.py") if file.stem != "main"]
    assert {
        name: (file.stem, " ".join(command.help.partition("\n\n")[0].split()))
        for file in files
        if "\napp = typer.Typer(" in file.read_text()
        for name, command in commands_in(file.stem).items()
    } == COMMANDS


def test_a_small_import_loads_neither_dagster_nor_pytorch(db, intel, tmp_path):
    (tmp_path / "bids.csv").write_text(BIDS)
    intel("import", tmp_path / "bids.csv", "--source", "waco")  # Fits the classifier, if no test has yet.
    (tmp_path / "bids.csv").write_text(f"{BIDS}3,Grants management software,City of Waco,TX\n")
    loaded = loaded_by("import", tmp_path / "bids.csv", "--source", "waco")
    assert {"spacy", "onnxruntime"} <= loaded  # The models were run.
    assert not loaded & {"dagster", "torch", "transformers", "sklearn", "pandas"}


def test_the_daemon_records_a_small_import_as_a_run_would(db, intel, tmp_path, monkeypatch):
    instance = open_instance(db)

    def import_as(slug):
        (tmp_path / "bids.csv").write_text(
            BIDS.replace("Waco", slug).replace("Permit", f"{slug} permit").replace("Road", slug)
        )
        assert "2 new" in intel("import", tmp_path / "bids.csv", "--source", slug).stdout
        for _ in range(2):
            with dg.build_sensor_context(instance=instance, resources=resources_for(Settings())) as context:
                source_partitions(context)

    def history(asset):
        records = instance.fetch_materializations(dg.AssetKey(asset), limit=9, ascending=True).records
        return [record.asset_materialization for record in records]

    import_as("waco")
    assert not instance.get_runs()
    monkeypatch.setattr(small_imports, "MOST_ROWS", 0)
    import_as("tyler")
    assert len(instance.get_runs()) == 2

    for asset, names in CHECKS.items():
        reported, ran = history(asset)
        assert reported.partition == ran.partition.replace("tyler", "waco")
        assert reported.partition.startswith(clock.today().isoformat())
        assert reported.metadata.keys() == ran.metadata.keys()
        for figure in reported.metadata.keys() - {"seconds", "preview"}:
            assert reported.metadata[figure] == ran.metadata[figure], figure
        for name in names:
            checks = instance.event_log_storage.get_asset_check_execution_history(
                dg.AssetCheckKey(dg.AssetKey(asset), name), limit=9
            )
            assert [check.status.value for check in checks] == ["SUCCEEDED"] * 2
    assert "waco permit software" in history("categorized_signals")[0].metadata["preview"].value
    assert "waco" in instance.get_dynamic_partitions("source")


def test_few_texts_get_the_keywords_that_keybert_gives(monkeypatch):
    name = Settings().keyword_model
    expected = keywords.sentence_transformer(name, "INTEL_KEYWORD_MODEL").encode(TEXTS)
    for vector, unit in zip(keywords.onnx_keyword_model().encode(TEXTS), expected, strict=True):
        assert vector / np.linalg.norm(vector) == pytest.approx(unit, abs=1e-5)

    directly = keywords.extract_keywords(name, TEXTS)
    monkeypatch.setattr(keywords, "FEW_TEXTS", 0)
    assert directly == keywords.extract_keywords(name, TEXTS)
    assert "permit software" in directly[0]


def test_a_word_list_is_built_once_and_again_if_its_file_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(cached, "cache_folder", lambda: tmp_path)
    assert cached.cached_json("towns", lambda: ("Waco",)) == ["Waco"]
    assert cached.cached_json("towns", lambda: ["Tyler"]) == ["Waco"]
    (file,) = tmp_path.rglob("towns*")
    file.write_text('["Wa')
    assert cached.cached_json("towns", lambda: ["Tyler"]) == ["Tyler"]
