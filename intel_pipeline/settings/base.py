"""What all settings classes share."""

from pydantic import ValidationError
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
    def _variable(cls, location: tuple[int | str, ...]) -> str:
        name = str(location[0]) if location else "*"
        return f"{PREFIX}{name.upper()}" if name in cls.model_fields else name
