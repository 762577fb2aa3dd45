"""What all settings classes share."""

import re
from functools import lru_cache
from typing import Any
from urllib.parse import quote_plus

from pydantic import SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from intel_pipeline.errors import UserError

PREFIX = "INTEL_"


class EnvironmentSettings(BaseSettings):
    """Fields come from `INTEL_*` variables. Each needs a description: the settings page is made from them."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, extra="ignore")

    def __init__(self) -> None:
        try:
            super().__init__()
        except ValidationError as error:
            # The value is left out: it may be a key.
            problems = (f"{self._variable(problem['loc'])}: {problem['msg']}" for problem in error.errors())
            raise UserError(f"A setting is wrong. {'; '.join(problems)}") from None

    @classmethod
    def settings_customise_sources(cls, *_: Any, **sources: Any) -> Any:
        """A field whose alias ends in `<NAME>` is a family: it gathers every variable that starts like it."""
        environment = sources["env_settings"]
        aliases = [str(field.validation_alias) for field in cls.model_fields.values()]

        def family(prefix: str) -> dict[str, str]:
            given = {name.upper(): value.strip() for name, value in environment.env_vars.items() if value}
            return {name.removeprefix(prefix): value for name, value in given.items() if name.startswith(prefix)}

        def families() -> dict[str, dict[str, str]]:
            return {alias: family(alias.partition("<")[0]) for alias in aliases if alias.endswith(">")}

        return environment, families

    @classmethod
    def _variable(cls, location: tuple[int | str, ...]) -> str:
        name = str(location[0]) if location else "*"
        return f"{PREFIX}{name.upper()}" if name in cls.model_fields else name


def as_variable(name: str) -> str:
    return re.sub(r"\W", "_", name).upper()


def secret_of(family: dict[str, SecretStr], name: str) -> str | None:
    secret = family.get(as_variable(name))
    return secret.get_secret_value() if secret else None


@lru_cache(maxsize=256)
def any_spelling(secret: str) -> str:
    """A pattern for a secret as it is or in a URL, where each server escapes other characters."""
    forms = ((re.escape(letter), re.escape(quote_plus(letter, errors="replace"))) for letter in secret)
    return "".join(bare if bare == escaped else f"(?:{bare}|(?i:{escaped}))" for bare, escaped in forms)
