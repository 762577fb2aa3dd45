"""All settings classes, for the settings page and for keeping secrets out of logs."""

import os
from typing import get_args
from urllib.parse import urlsplit

from pydantic import AliasChoices, SecretStr
from pydantic.fields import FieldInfo

from intel_pipeline.settings import Settings
from intel_pipeline.settings.base import PREFIX, EnvironmentSettings

_SHORTEST_SECRET = 6


def settings_classes() -> list[type[EnvironmentSettings]]:
    return list(Settings.__bases__)


def variable_names(name: str, field: FieldInfo) -> list[str]:
    alias = field.validation_alias
    if isinstance(alias, AliasChoices):
        return [str(choice).upper() for choice in alias.choices]
    return [str(alias or PREFIX + name).upper()]


def secret_values() -> list[str]:
    """Every configured secret, and the password inside any that is a URL, longest first."""
    values = {
        os.environ.get(variable, "")
        for cls in settings_classes()
        for name, field in cls.model_fields.items()
        if SecretStr in (field.annotation, *get_args(field.annotation))
        for variable in variable_names(name, field)
    }
    values |= {_password_in(value) for value in values}
    return sorted((value for value in values if len(value) >= _SHORTEST_SECRET), key=len, reverse=True)


def _password_in(value: str) -> str:
    try:
        return urlsplit(value).password or ""
    except ValueError:
        return ""
