"""The models that a question may go to, in order, and their prices."""

from dataclasses import dataclass
from decimal import Decimal

from intel_pipeline.settings.llm import LLMSettings, Provider

# List prices in dollars a million input and output tokens. INTEL_LLM_PRICES adds to them and overrides them.
LIST_PRICES = {
    "gpt-4o-mini": ("0.15", "0.60"),
    "gpt-4.1-mini": ("0.40", "1.60"),
    "gpt-5.4-nano": ("0.20", "1.25"),
    "gpt-5.4-mini": ("0.75", "4.50"),
    "gpt-5.4": ("2.50", "15"),
    "gpt-5.5": ("5", "30"),
    "gpt-6-luna": ("0.10", "0.50"),
    "gpt-6-sol": ("2", "10"),
    "gemini-3.1-flash-lite": ("0.25", "1.50"),
    "gemini-3.5-flash-lite": ("0.30", "2.50"),
    "gemini-3.5-flash": ("1.50", "9"),
    "gemini-3.7-flash": ("1.50", "7.50"),  # This and the next cost half until the end of 2026.
    "gemini-3.8-flash": ("1.50", "7.50"),
}


@dataclass(frozen=True)
class Price:
    input_usd: Decimal
    output_usd: Decimal

    def of(self, input_tokens: int, output_tokens: int) -> Decimal:
        return (input_tokens * self.input_usd + output_tokens * self.output_usd) / 1_000_000


@dataclass(frozen=True)
class Route:
    provider: Provider
    model: str

    def __str__(self) -> str:
        return f"{self.provider}/{self.model}"


def routes(settings: LLMSettings, strong: bool = False) -> list[Route]:
    """One model of each provider that is set up."""
    models = {}
    if settings.openai_api_key or settings.openai_base_url:
        models["openai"] = settings.openai_strong_model if strong else settings.openai_model
    if settings.gemini_api_key:
        models["gemini"] = settings.gemini_strong_model if strong else settings.gemini_model
    return [Route(provider, models[provider]) for provider in settings.llm_providers if provider in models]


def price_of(settings: LLMSettings, model: str) -> Price | None:
    pair = settings.llm_prices.get(model) or LIST_PRICES.get(model)
    return Price(Decimal(pair[0]), Decimal(pair[1])) if pair else None


def unpriced_models(settings: LLMSettings) -> list[str]:
    """The chosen models that the gateway refuses, because it could not hold them to a cap."""
    chosen = dict.fromkeys(route.model for route in routes(settings) + routes(settings, strong=True))
    return [model for model in chosen if price_of(settings, model) is None]


def how_to_price(model: str) -> str:
    return (
        f"Set INTEL_LLM_PRICES={model}=INPUT/OUTPUT, in dollars a million tokens, "
        f"or INTEL_LLM_PRICES={model}=0 for a local server."
    )
