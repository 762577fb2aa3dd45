"""`intel up` and `intel down`."""

import typer

from intel_pipeline.cli.common import say
from intel_pipeline.operations.processes import Service, stop_services
from intel_pipeline.settings.core import CoreSettings
from intel_pipeline.settings.switches import Switches
from intel_pipeline.store.local_server import LocalServer

app = typer.Typer()


@app.command("up")
def up() -> None:
    """Start Dagster's UI and daemon and the console, and return once they answer."""
    from intel_pipeline.orchestration.instance import dagster_home
    from intel_pipeline.orchestration.launch import prepare_home

    settings = CoreSettings()
    workspace = ["--workspace", str(dagster_home() / "workspace.yaml"), "--log-format", "json"]
    ui_address = ["--host", "127.0.0.1", "--port", str(settings.dagster_port)]
    services = [
        Service(
            "webserver",
            ["dagster_webserver", *workspace, *ui_address],
            port=settings.dagster_port,
            port_setting="INTEL_DAGSTER_PORT",
            health_path="/server_info",
        ),
        Service("daemon", ["intel_pipeline.orchestration.daemon", "run", *workspace]),
    ]
    stopped = [service for service in services if not service.is_running()]
    for service in stopped:
        service.require_free_port()
    prepare_home()
    for service in stopped:
        say(f"Starting the {service.name}")
        service.start({"DAGSTER_HOME": str(dagster_home())})
    for service in services:
        service.wait_until_ready()
    typer.echo(f"Dagster: {settings.dagster_link()}")
    if not Switches().scheduling:
        say("The scheduler is off: nothing runs by itself until INTEL_SCHEDULER_ENABLED=true.")
    if not Switches().collecting:
        say("Collection is off: no source is contacted until INTEL_COLLECTION_ENABLED=true.")


@app.command("down")
def down() -> None:
    """Stop Dagster, the console and the local database of this home."""
    stopped = [stop_services(), LocalServer(CoreSettings().home).stop()]
    say("Stopped." if any(stopped) else "Nothing was running.")
