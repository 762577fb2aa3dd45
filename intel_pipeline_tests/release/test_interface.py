"""All that the last release's `docs/interface.md` lists still works. Its own code says what that is."""

import json
import re
import subprocess
from pathlib import Path

from intel_pipeline import clock
from intel_pipeline_tests import market
from intel_pipeline_tests.release.checkout import REPOSITORY, python_in
from intel_pipeline_tests.web.conftest import console  # noqa: F401

_RELEASED_API = """
import json
from intel_pipeline.exports import signals, tables
from intel_pipeline.web.app import create_app
columns = dict(signals=signals.SIGNAL_COLUMNS, insights=tables.INSIGHT_COLUMNS, sources=tables.SOURCE_COLUMNS,
               vendors=tables.VENDOR_COLUMNS)
print(json.dumps([create_app(None).openapi(), columns]))
"""


def printed_by(checkout, *arguments):
    return json.loads(subprocess.run(**python_in(checkout, *arguments), stdout=subprocess.PIPE, check=True).stdout)


def api_surface(openapi):
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            yield f"route {method} {path}"
            for parameter in operation.get("parameters", []):
                yield f"parameter {method} {path} {parameter['name']}"
                yield from [f"needs {method} {path}: {parameter['name']}"] * parameter.get("required", False)
            body = json.dumps(operation.get("requestBody", ""))
            for name in re.findall(r"#/components/schemas/(\w+)", body):
                schema = openapi["components"]["schemas"][name]
                yield from (f"field {method} {path} {field}" for field in schema["properties"])
                yield from (f"needs {method} {path}: {field}" for field in schema.get("required", []))


def broken_promises(released, today):
    """What is gone, and what a released command, function or route now demands."""
    gone = {entry for entry in set(released) - set(today) if not entry.startswith("needs ")}
    subjects = {entry.partition(" ")[2] for entry in released}
    demands = {entry for entry in set(today) - set(released) if entry.startswith("needs ")}
    return gone | {entry for entry in demands if entry.removeprefix("needs ").partition(":")[0] in subjects}


def test_a_lost_option_or_a_new_demand_is_a_broken_promise():
    released = ["command intel run", "option intel run --day", "needs intel run: --day"]
    assert broken_promises(released, [*released[:2], "command intel new", "needs intel new: --x"]) == set()
    assert broken_promises(released, ["command intel run", "needs intel run: --x"]) == {
        "option intel run --day",
        "needs intel run: --x",
    }


def test_every_command_python_name_asset_and_setting_is_kept(release):
    script = Path(__file__).with_name("surface.py")
    released, today = printed_by(release, script), printed_by(REPOSITORY, script)
    assert {"option intel import --map", "position parse_instant value 0", "setting INTEL_HOME"} <= set(released)
    assert broken_promises(released, today) == set()


def test_every_route_and_printed_field_is_kept(release, db, console, intel, tmp_path):  # noqa: F811
    openapi, columns = printed_by(release, "-c", _RELEASED_API)
    assert broken_promises(list(api_surface(openapi)), list(api_surface(console.app.openapi()))) == set()

    market.fill(db, clock.today())
    intel("analyze")
    for table, released in columns.items():
        assert set(released) <= set(json.loads(intel("export", table).stdout.splitlines()[0])), table
        header = intel("export", table, "--format", "csv").stdout_bytes.decode("utf-8-sig").splitlines()[0]
        assert header.split(",")[: len(released)] == released, table
    for path, methods in openapi["paths"].items():
        if "get" in methods and "{" not in path:
            assert console.call("GET", path).status_code == 200, path
    answer = intel("classify", stdin=json.dumps({"id": "1", "title": "Permitting software"})).stdout
    assert {"id", "relevant", "categories", "confidence"} <= set(json.loads(answer))
