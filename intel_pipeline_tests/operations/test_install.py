"""The torch step of the Makefile and the Dockerfile, against an index that holds only an invented torch."""

import io
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from werkzeug import Response

from intel_pipeline_tests.notify.servers import Service

ROOT = Path(__file__).parents[2]
VERSION = re.search(r"^torch==(\S+)", (ROOT / "requirements.txt").read_text(), re.MULTILINE)[1] + "+cpu"
WHEEL = f"torch-{VERSION}-py3-none-any.whl"


class TorchIndex(Service):
    def serve(self, request):
        if request.path == "/torch/":
            return Response(f'<a href="/{WHEEL}">{WHEEL}</a>', content_type="text/html")
        if request.path != f"/{WHEEL}":
            return Response(status=404)
        files = {
            "METADATA": f"Metadata-Version: 2.1\nName: torch\nVersion: {VERSION}\nRequires-Dist: filelock\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "RECORD": "",
        }
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as wheel:
            for name, text in files.items():
                wheel.writestr(f"torch-{VERSION}.dist-info/{name}", text)
        return Response(content.getvalue())


@pytest.mark.parametrize(
    "recipe", [["make", "--dry-run", "--always-make", "install"], ["cat", "Dockerfile"]], ids=["make", "docker"]
)
def test_torch_installs_from_an_index_that_lacks_its_dependencies(tmp_path, recipe):
    with TorchIndex() as index:
        env = {"PATH": os.environ["PATH"], "TORCH_INDEX": index.url, "PIP_CONFIG_FILE": os.devnull}
        env |= {"PIP_TARGET": str(tmp_path), "PIP_NO_CACHE_DIR": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
        steps = subprocess.check_output(recipe, cwd=ROOT, env=env, text=True)
        (step,) = re.findall(r"pip install .* torch$", steps, re.MULTILINE)
        subprocess.run(["sh", "-c", f'"$0" -m {step}', sys.executable], cwd=ROOT, env=env, check=True)
    assert (tmp_path / f"torch-{VERSION}.dist-info").is_dir()
