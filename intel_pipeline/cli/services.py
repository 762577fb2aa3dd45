"""`intel up`, `intel down` and `intel serve`."""

from functools import partial
from typing import Annotated, Literal

import typer

from intel_pipeline.cli.common import say
from intel_pipeline.operations.processes import Service, stop_services
from intel_pipeline.settings import Settings
from intel_pipeline.settings.core import CoreSettings
from intel_pipeline.store.database import open_database
from intel_pipeline.store.local_server import LocalServer

app = typer.Typer()


@app.command("up")
def up() -> None:
    """Start Dagster's UI and daemon and the console, and return once they answer."""
    from intel_pipeline.orchestration.launch import prepare_home
    from intel_pipeline.web.accounts import first_sign_in_link

    settings = Settings()
    service_of = partial(Service, settings.home)
    services = [
        service_of(
            "webserver", port=settings.dagster_port, port_setting="INTEL_DAGSTER_PORT", health_path="/server_info"
        ),
        service_of("daemon"),
        service_of("console", settings.console_host, settings.console_port, "INTEL_CONSOLE_PORT", "/healthz"),
    ]
    stopped = [service for service in services if not service.is_running()]
    for service in stopped:
        service.require_free_port()
    db = open_database(settings)
    prepare_home(db)
    for service in stopped:
        say(f"Starting the {service.name}")
        service.start()
    for service in services:
        service.wait_until_ready()
    typer.echo(f"Dagster: {settings.dagster_link()}\nConsole: {settings.console_link()}")
    with db.begin() as conn:
        if link := first_sign_in_link(conn):
            typer.echo(f"Sign in once with: {link}")
    if settings.slack_app_token:
        say(f"The console connects to Slack by Socket Mode. {services[-1].log_file} says how that went.")
    if not settings.scheduling:
        say("The scheduler is off: nothing runs by itself until INTEL_SCHEDULER_ENABLED=true.")
    if not settings.collecting:
        say("Collection is off: no source is contacted until INTEL_COLLECTION_ENABLED=true.")


@app.command("down")
def down() -> None:
    """Stop Dagster, the console and the local database of this home."""
    settings = CoreSettings()  # A wrong setting of another area must not keep the services up.
    stopped = [stop_services(settings.home), LocalServer(settings).stop()]
    say("Stopped." if any(stopped) else "Nothing was running.")


@app.command("serve")
def serve(
    service: Literal["webserver", "daemon", "code", "console", "worker", "daemon-check"],
    host: Annotated[str | None, typer.Option(help="Where to listen. Default: loopback, or INTEL_CONSOLE_HOST.")] = None,
) -> None:
    """Run one service in the foreground, for compose or a service manager. `daemon-check` probes the daemon."""
    settings = Settings()
    if service == "console":
        from intel_pipeline.web.app import serve_console

        serve_console(open_database(settings), host or settings.console_host)
    else:
        from intel_pipeline.orchestration import serving

        serving.serve(open_database(settings), service, host or "127.0.0.1")
