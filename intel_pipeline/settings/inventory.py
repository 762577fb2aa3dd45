"""All settings classes, for the settings page."""

from pydantic import AliasChoices
from pydantic.fields import FieldInfo

from intel_pipeline.settings import Settings
from intel_pipeline.settings.base import PREFIX, EnvironmentSettings


def settings_classes() -> list[type[EnvironmentSettings]]:
    return list(Settings.__bases__)


def variable_names(name: str, field: FieldInfo) -> list[str]:
    alias = field.validation_alias
    if isinstance(alias, AliasChoices):
        return [str(choice).upper() for choice in alias.choices]
    return [str(alias or PREFIX + name).upper()]
