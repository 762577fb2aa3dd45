"""The demo's settings: its own home, and nothing that is live."""

from intel_pipeline.settings import Settings

_LIVE = ("slack_", "linear_", "smtp_", "database_url", "dagster_database_url")


def for_demo(settings: Settings) -> Settings:
    unset = {name: field.default for name, field in Settings.model_fields.items() if name.startswith(_LIVE)}
    own = {"home": settings.home / "demo", "catalogue": "none", "llm_providers": (), "host_delay_seconds": 0}
    # Its only sources are its own loopback server.
    switched_on = dict.fromkeys(["collection_enabled", "self_healing_enabled", "health_audit_enabled"], True)
    return settings.model_copy(update=unset | own | switched_on)
