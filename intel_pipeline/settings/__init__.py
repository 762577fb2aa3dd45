"""Every setting, one module an area.

Constructing `Settings` reads the environment. Only a front door does that: a command, or Dagster's code location.
All other code is handed the settings, most often with the database (`store.database.settings_of`).
"""

import re
from urllib.parse import urlsplit

from pydantic import SecretStr

from intel_pipeline.settings.base import any_spelling
from intel_pipeline.settings.cluster import ClusterSettings
from intel_pipeline.settings.collection import CollectionSettings
from intel_pipeline.settings.core import CoreSettings
from intel_pipeline.settings.delivery import DeliverySettings
from intel_pipeline.settings.learning import LearningSettings
from intel_pipeline.settings.llm import LLMSettings
from intel_pipeline.settings.logs import LogSettings
from intel_pipeline.settings.meetings import MeetingSettings
from intel_pipeline.settings.models import ModelSettings
from intel_pipeline.settings.research import ResearchSettings
from intel_pipeline.settings.switches import Switches
from intel_pipeline.settings.tokens import TokenSettings
from intel_pipeline.settings.vendors import VendorSettings

_SHORTEST_SECRET = 6


class Settings(
    CoreSettings,
    Switches,
    DeliverySettings,
    ClusterSettings,
    CollectionSettings,
    LearningSettings,
    LLMSettings,
    LogSettings,
    MeetingSettings,
    ModelSettings,
    ResearchSettings,
    TokenSettings,
    VendorSettings,
):
    """All areas, in the order of the settings page. A function that needs one area asks for that area's type."""

    def scrub(self, message: str) -> str:
        """The message without any configured secret, or the password inside one that is a URL."""
        values = [one for _, value in self for one in (value.values() if isinstance(value, dict) else [value])]
        secrets = {value.get_secret_value() for value in values if isinstance(value, SecretStr)}
        secrets |= {_password_in(secret) for secret in secrets}
        for secret in sorted(secrets, key=len, reverse=True):
            if len(secret) >= _SHORTEST_SECRET:
                message = re.sub(any_spelling(secret), "[secret]", message)
        return message


def _password_in(value: str) -> str:
    try:
        return urlsplit(value).password or ""
    except ValueError:
        return ""
