"""The company profile: what we do, plan and can build, and which governments we serve."""

from pathlib import Path
from typing import Annotated

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from sqlalchemy import Connection

from intel_pipeline.errors import UserError
from intel_pipeline.records import Level
from intel_pipeline.settings import Settings
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.state import get_state, set_state

EXAMPLE_PROFILE = Path(__file__).parent / "data" / "profile.example.yaml"
_SAVED = "company_profile"


class CompanyProfile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    is_example: bool = False
    capabilities: list[str] = []
    roadmap: list[str] = []
    target_categories: list[str] = []
    target_levels: list[Level] = ["state", "county", "city", "district"]
    target_countries: list[str] = ["US"]
    feasibility: dict[str, Annotated[float, Field(ge=0, le=1)]] = {}
    default_feasibility: float = Field(0.5, ge=0, le=1)

    def targets(self, level: str | None, country: str | None) -> bool:
        """Whether a buyer is one of our governments. What is not known does not count against it."""
        return level in (None, *self.target_levels) and country in (None, *self.target_countries)


def current_profile(conn: Connection) -> CompanyProfile:
    """The one that was saved in the console wins over any file."""
    return saved_profile(conn) or load_profile(settings_of(conn))


def saved_profile(conn: Connection) -> CompanyProfile | None:
    saved = get_state(conn, _SAVED)
    return CompanyProfile.model_validate(saved) if saved else None


def save_company_profile(conn: Connection, profile: CompanyProfile | None) -> None:
    """None gives the file its place back."""
    set_state(conn, _SAVED, profile.model_dump() if profile else {})


def profile_file(settings: Settings) -> Path:
    in_home = settings.home / "profile.yaml"
    return settings.profile or (in_home if in_home.exists() else EXAMPLE_PROFILE)


def load_profile(settings: Settings) -> CompanyProfile:
    """The file's, whatever was saved in the console."""
    path = profile_file(settings)
    try:
        return CompanyProfile.model_validate(yaml.safe_load(path.read_bytes()))
    except ValidationError as error:
        problems = "; ".join(f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors())
        raise UserError(f"The company profile {path} is wrong. {problems}") from None
    except (OSError, yaml.YAMLError) as error:
        raise UserError(f"Cannot read the company profile {path}: {' '.join(str(error).split())}") from None
