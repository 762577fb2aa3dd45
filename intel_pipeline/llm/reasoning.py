"""How much a model is asked to think. Each takes only some levels, and its thoughts use up the answer's tokens."""

from intel_pipeline.llm.routes import Route
from intel_pipeline.settings.llm import LLMSettings

THOUGHT_TOKENS = 2000

_LEVELS = ("none", "minimal", "low", "medium", "high")
_FROM_LOW = _LEVELS[2:]
# The levels that a model takes, by the start of its name. The first match holds.
_TAKEN: list[tuple[tuple[str, ...], tuple[str, ...]]] = [
    (("gpt-3", "gpt-4"), ()),
    (("gpt-5.", "gpt-6-luna", "gpt-6-sol"), ("none", *_FROM_LOW)),
    (("gpt-5",), _LEVELS[1:]),
    (("gpt-6", "o1", "o3", "o4"), _FROM_LOW),
    (("gemini-2",), ("none",)),
    (("gemini-3-flash", "gemini-3.1-flash", "gemini-3.5-flash"), _LEVELS[1:]),
    (("gemini-",), _FROM_LOW),
]


def reasoning_level(settings: LLMSettings, route: Route) -> str | None:
    """The least that the model takes, from the level set upwards. An unknown model gets the setting as it is."""
    asked = settings.openai_reasoning_effort if route.provider == "openai" else settings.gemini_thinking_level
    taken = next((levels for names, levels in _TAKEN if route.model.startswith(names)), None)
    if taken is None:
        return asked
    enough = [level for level in taken if _LEVELS.index(level) >= _LEVELS.index(asked or "none")]
    return enough[0] if enough else next(reversed(taken), None)


def thought_tokens(settings: LLMSettings, route: Route) -> int:
    """What a call's token cap needs beyond the answer: doubled for each level above `low`."""
    level = reasoning_level(settings, route)
    return THOUGHT_TOKENS << _FROM_LOW.index(level) if level in _FROM_LOW else 0
