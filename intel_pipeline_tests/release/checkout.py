"""The last release's own code, taken from the repository's history."""

import io
import json
import os
import subprocess
import sys
import tarfile
from contextlib import contextmanager
from pathlib import Path

LAST_RELEASE = "3fd27a8"
REPOSITORY = Path(__file__).parents[2]

# One process for many commands, because each new one loads the models again.
_COMMAND_LOOP = """
import json, sys
from typer.testing import CliRunner
from intel_pipeline.cli.main import app
for line in iter(sys.stdin.readline, ""):
    done = CliRunner().invoke(app, json.loads(line), catch_exceptions=False)
    print(json.dumps([done.exit_code, done.stdout, done.stderr]), flush=True)
"""


def unpack(folder):
    archive = subprocess.run(["git", "archive", LAST_RELEASE], cwd=REPOSITORY, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


def python_in(checkout, *arguments):
    """Arguments for `subprocess` that run Python on that checkout's package."""
    return {"args": [sys.executable, *arguments], "cwd": checkout, "env": os.environ | {"PYTHONPATH": str(checkout)}}


@contextmanager
def command_line(checkout):
    """Gives a function that runs one `intel` command of that checkout, and returns what it printed."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(**python_in(checkout, "-c", _COMMAND_LOOP), **pipes) as process:

        def run(*arguments):
            print(json.dumps(list(map(str, arguments))), file=process.stdin, flush=True)
            exit_code, stdout, stderr = json.loads(process.stdout.readline())
            assert exit_code == 0, stderr
            return stdout

        yield run
