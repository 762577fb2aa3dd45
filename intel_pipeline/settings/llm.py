"""Which language models may be used, and what they may cost."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field, SecretStr, field_validator
from pydantic_settings import NoDecode

from intel_pipeline.settings.base import EnvironmentSettings

Provider = Literal["openai", "gemini"]
Module = Literal[
    "categorize", "extract", "translate", "healing", "vendors", "insights", "reports", "learning", "research"
]


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",") if entry.strip()]


def _pairs(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    pairs = [entry.partition("=") for entry in _entries(value)]
    if not all(equals for _, equals, _ in pairs):
        raise ValueError("write name=value, with commas between entries")
    return {name.strip(): amount.strip() for name, _, amount in pairs}


def _input_and_output(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value == "0":
        return (0, 0)
    if value.count("/") != 1:
        raise ValueError("write a price as input/output, such as 0.20/1.25, or 0 for a free model")
    return value.split("/")


def _without_dollar_sign(value: Any) -> Any:
    return value.strip().removeprefix("$") if isinstance(value, str) else value


Dollars = Annotated[Decimal, Field(ge=0), BeforeValidator(_without_dollar_sign)]
PricePair = Annotated[tuple[Dollars, Dollars], BeforeValidator(_input_and_output)]
Key = Annotated[SecretStr, AfterValidator(lambda key: SecretStr(key.get_secret_value().strip()))]


class LLMSettings(EnvironmentSettings):
    """Language models."""

    llm_providers: Annotated[tuple[Provider, ...], NoDecode] = Field(
        ("openai", "gemini"), description="Providers in the order they are tried, or `none`. Each needs its key."
    )
    openai_api_key: Key | None = Field(
        None,
        validation_alias=AliasChoices("INTEL_OPENAI_API_KEY", "OPENAI_API_KEY"),
        description="OpenAI's key. `OPENAI_API_KEY` works too.",
    )
    openai_base_url: str | None = Field(
        None,
        pattern="^https?://",
        validation_alias=AliasChoices("INTEL_OPENAI_BASE_URL", "OPENAI_BASE_URL"),
        description="An OpenAI-compatible server, which may need no key. `OPENAI_BASE_URL` works too.",
    )
    openai_model: str = Field("gpt-6-luna", description="OpenAI's cheap model, for volume.")
    openai_strong_model: str = Field("gpt-6-sol", description="OpenAI's strong model, for briefs.")
    openai_reasoning_effort: Literal["none", "minimal", "low", "medium", "high"] | None = Field(
        None, description="Reasoning is billed as output. Default: the least that the model takes."
    )
    gemini_api_key: Key | None = Field(
        None,
        validation_alias=AliasChoices("INTEL_GEMINI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"),
        description="Gemini's key. `GEMINI_API_KEY` and `GOOGLE_API_KEY` work too.",
    )
    gemini_base_url: str | None = Field(
        None,
        pattern="^https?://",
        validation_alias=AliasChoices("INTEL_GEMINI_BASE_URL", "GOOGLE_GEMINI_BASE_URL"),
        description="Another address for the Gemini API, such as a proxy.",
    )
    gemini_model: str = Field("gemini-3.5-flash-lite", description="Gemini's cheap model, for volume.")
    gemini_strong_model: str = Field("gemini-3.8-flash", description="Gemini's strong model, for briefs.")
    gemini_thinking_level: Literal["none", "minimal", "low", "medium", "high"] | None = Field(
        None, description="Thoughts are billed as output. Default: the least that the model takes."
    )
    llm_prices: Annotated[dict[str, PricePair], NoDecode, BeforeValidator(_pairs)] = Field(
        default_factory=dict,
        description="Dollars a million input/output tokens, over the built-in prices: `big=2.50/15,local=0`.",
    )
    llm_monthly_cap_usd: Dollars = Field(Decimal(50), description="The most to spend in a calendar month (UTC).")
    llm_daily_cap_usd: Dollars = Field(Decimal(2), description="The most that each module spends in a day (UTC).")
    llm_module_caps_usd: Annotated[dict[Module, Dollars], NoDecode, BeforeValidator(_pairs)] = Field(
        default_factory=dict,
        description="Other daily caps for single modules: `research=5,translate=0`. A 0 switches one off, for free "
        "models too. The modules are `categorize` (doubtful notices), `translate` (notices not in English), `extract` "
        "(facts that rules missed), `healing`, `vendors`, `insights`, `reports`, `learning` and `research`. "
        "`categorize=0` also stops `translate` and `extract`.",
    )
    llm_requester_cap_usd: Dollars = Field(Decimal(1), description="The most that one person spends in a day (UTC).")
    llm_requests_per_minute: float = Field(300, gt=0, description="The rate limit of each model, over all processes.")
    llm_timeout_seconds: float = Field(60, gt=0, description="How long to wait for a whole answer.")
    llm_send_internal: bool = Field(False, description="Internal signals, such as CRM notes, may go to a provider.")

    def is_switched_off(self, module: str) -> bool:
        return any(name == module and not cap for name, cap in self.llm_module_caps_usd.items())

    @field_validator("llm_providers", mode="before")
    @classmethod
    def _split_providers(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return [name for name in dict.fromkeys(_entries(value.lower())) if name != "none"]
