import subprocess

import pytest

from intel_pipeline_tests.release.checkout import LAST_RELEASE, unpack


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    try:
        return unpack(tmp_path_factory.mktemp("release"))
    except subprocess.CalledProcessError:
        pytest.fail(f"Commit {LAST_RELEASE} is not in this clone. Run `git fetch --unshallow`.")
