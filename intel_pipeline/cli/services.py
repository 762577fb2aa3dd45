"""`intel up` and `intel down`."""

import typer

from intel_pipeline.cli.common import say
from intel_pipeline.settings.core import CoreSettings

app = typer.Typer()


@app.command("down")
def down() -> None:
    """Stop Dagster, the console and the local database of this home."""
    from intel_pipeline.store.local_server import LocalServer

    say("Stopped." if LocalServer(CoreSettings().home).stop() else "Nothing was running.")
