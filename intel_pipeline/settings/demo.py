"""Points this process at the demo's own home, and away from everything that is live."""

import os
from pathlib import Path

from intel_pipeline.settings.core import CoreSettings

_LIVE = ("INTEL_SLACK_", "INTEL_LINEAR_", "INTEL_SMTP_", "INTEL_DATABASE_URL", "INTEL_DAGSTER_DATABASE_URL")


def enter_demo_home() -> Path:
    home = CoreSettings().home / "demo"
    for name in [name for name in os.environ if name.upper().startswith(_LIVE)]:
        del os.environ[name]
    os.environ.update(
        INTEL_HOME=str(home),
        INTEL_CATALOGUE="none",
        INTEL_LLM_PROVIDERS="none",
        INTEL_COLLECTION_ENABLED="true",  # Its only sources are its own loopback server.
        INTEL_SELF_HEALING_ENABLED="true",
        INTEL_HEALTH_AUDIT_ENABLED="true",
        INTEL_HOST_DELAY_SECONDS="0",
    )
    return home
