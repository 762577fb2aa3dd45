import psutil
import pytest

from intel_pipeline.errors import UserError
from intel_pipeline.operations.processes import Service, stop_services
from intel_pipeline.settings import Settings
from intel_pipeline_tests.conftest import free_port


def test_a_service_whose_environment_is_hidden_for_a_moment_still_starts(db, monkeypatch):
    port = free_port()
    monkeypatch.setenv("INTEL_CONSOLE_PORT", str(port))
    console = Service(Settings().home, "console", port=port, health_path="/healthz")
    try:
        with monkeypatch.context() as during_exec:
            during_exec.setattr(psutil.Process, "environ", lambda process: {})
            console.start()
            console.wait_until_ready()
    finally:
        assert stop_services(Settings().home)


def test_a_service_that_exits_is_named_with_its_log():
    service = Service(Settings().home, "nonsense", port=free_port())
    service.start()
    with pytest.raises(UserError, match=r"The nonsense did not start: .*nonsense\.log"):
        service.wait_until_ready()
