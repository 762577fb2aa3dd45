"""One call to OpenAI or Gemini through its own SDK. Retries, budgets and validation are the gateway's."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Literal

from intel_pipeline.llm.prompts import Prompt
from intel_pipeline.llm.reasoning import reasoning_level
from intel_pipeline.llm.routes import Route
from intel_pipeline.llm.schemas import gemini_schema
from intel_pipeline.notify.deadline import finish_within
from intel_pipeline.settings.llm import LLMSettings

if TYPE_CHECKING:
    import httpx2
    from google.genai.types import GenerateContentResponse
    from openai.types.chat import ChatCompletion

OPENAI_MODEL_PREFIXES = ("gpt-3", "gpt-4", "gpt-5", "gpt-6", "o1", "o3", "o4")

# busy: worth another try. rejected: this request was wrong. denied: no request will work until a person acts.
# lost: it may have been served, so it may be billed.
FailureKind = Literal["busy", "rejected", "denied", "lost"]
Stop = Literal["cut off", "refused"]  # Why a reply holds no whole answer.

_OPENAI_STOPS: dict[str, Stop] = {"length": "cut off", "content_filter": "refused"}


@dataclass(frozen=True)
class Completion:
    text: str
    input_tokens: int | None  # None where the server reports no usage.
    output_tokens: int | None
    stopped: Stop | None = None


class ProviderFailure(Exception):
    """Its message never holds a key."""

    def __init__(self, kind: FailureKind, message: str, retry_after_seconds: float = 0) -> None:
        super().__init__(message)
        self.kind = kind
        self.retry_after_seconds = retry_after_seconds


def complete(settings: LLMSettings, route: Route, prompt: Prompt) -> Completion:
    call = _ask_openai if route.provider == "openai" else _ask_gemini
    try:
        return call(settings, route.model, prompt, reasoning_level(settings, route))
    except Exception as error:  # Besides their own errors, both SDKs let transport and parsing errors through.
        failure = _as_failure(error, settings)
    # Raised outside the handler, so that no traceback carries the SDK's error, which may quote the key.
    raise failure


@cache
def _http_client() -> "httpx2.Client":
    import httpx2

    return httpx2.Client()


def _ask_openai(settings: LLMSettings, model: str, prompt: Prompt, level: str | None) -> Completion:
    import openai

    client = openai.OpenAI(
        api_key=settings.openai_api_key.get_secret_value() if settings.openai_api_key else "none",
        base_url=settings.openai_base_url or "https://api.openai.com/v1",
        timeout=settings.llm_timeout_seconds,
        max_retries=0,
        http_client=_http_client(),
    )
    # OpenAI's newer models refuse `max_tokens`, and many compatible servers know no other limit.
    limit = "max_completion_tokens" if model.startswith(OPENAI_MODEL_PREFIXES) else "max_tokens"
    options: dict[str, Any] = {limit: prompt.max_output_tokens}
    if level:
        options["reasoning_effort"] = level
    strict_schema = openai.pydantic_function_tool(prompt.schema)["function"]["parameters"]
    # Not `parse`: it raises on a cut-off answer, and the usage to be charged would be lost.
    create: Callable[[], ChatCompletion] = partial(
        client.chat.completions.create,
        model=model,
        messages=[{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
        response_format={
            "type": "json_schema",
            "json_schema": {"name": prompt.schema.__name__, "schema": strict_schema, "strict": True},
        },
        **options,
    )
    reply = finish_within(settings.llm_timeout_seconds, create)
    choice = reply.choices[0]
    text = choice.message.content or ""
    stopped = "refused" if choice.message.refusal else _OPENAI_STOPS.get(choice.finish_reason)
    if reply.usage is None:
        return Completion(text, None, None, stopped)
    return Completion(text, reply.usage.prompt_tokens, reply.usage.completion_tokens, stopped)


def _ask_gemini(settings: LLMSettings, model: str, prompt: Prompt, level: str | None) -> Completion:
    from google import genai
    from google.genai import types

    assert settings.gemini_api_key
    client = genai.Client(
        vertexai=False,
        api_key=settings.gemini_api_key.get_secret_value(),
        http_options=types.HttpOptions(
            base_url=settings.gemini_base_url,
            timeout=round(settings.llm_timeout_seconds * 1000),
            httpx_client=_http_client(),
        ),
    )
    thinking = None
    if level == "none":
        thinking = types.ThinkingConfig(thinking_budget=0)
    elif level:
        thinking = types.ThinkingConfig(thinking_level=types.ThinkingLevel(level))
    config = types.GenerateContentConfig(
        system_instruction=prompt.system,
        response_mime_type="application/json",
        response_json_schema=gemini_schema(prompt.schema),
        max_output_tokens=prompt.max_output_tokens,
        thinking_config=thinking,
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
    )
    generate = partial(client.models.generate_content, model=model, contents=prompt.user, config=config)
    reply = finish_within(settings.llm_timeout_seconds, generate)
    usage, stopped = reply.usage_metadata, _gemini_stop(reply)
    if usage is None:
        return Completion(reply.text or "", None, None, stopped)
    # Gemini counts thoughts apart from the answer, and bills both.
    output_tokens = (usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0)
    return Completion(reply.text or "", usage.prompt_token_count, output_tokens, stopped)


def _gemini_stop(reply: "GenerateContentResponse") -> Stop | None:
    if reply.prompt_feedback and reply.prompt_feedback.block_reason:
        return "refused"
    reason = reply.candidates[0].finish_reason if reply.candidates else None
    if reason in (None, "STOP"):
        return None
    return "cut off" if reason == "MAX_TOKENS" else "refused"


def _as_failure(error: Exception, settings: LLMSettings) -> ProviderFailure:
    import httpx2

    response = getattr(error, "response", None)
    if isinstance(response, httpx2.Response):
        return _http_failure(response, settings)
    cause = error.__cause__ or error
    never_sent = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.LocalProtocolError)
    if isinstance(error, never_sent) or isinstance(cause, never_sent):
        return ProviderFailure("busy", "the server could not be reached")
    if isinstance(error, TimeoutError | httpx2.TimeoutException) or isinstance(cause, httpx2.TimeoutException):
        return ProviderFailure("lost", f"no answer in {settings.llm_timeout_seconds:g} seconds")
    return ProviderFailure("lost", f"the exchange broke off or made no sense ({type(error).__name__})")


def _http_failure(response: "httpx2.Response", settings: LLMSettings) -> ProviderFailure:
    status, body = response.status_code, response.text
    # Gemini answers a wrong key with 400. The body is left out: it may quote part of the key.
    if status in (401, 403) or "API_KEY_INVALID" in body:
        return ProviderFailure("denied", f"HTTP {status}: the key was refused")
    if status == 402 or "insufficient_quota" in body:
        return ProviderFailure("denied", f"HTTP {status}: the account has no credit left")
    if status == 404:
        return ProviderFailure("denied", "HTTP 404: there is no such model at this address, or it has been retired")
    if status in (408, 504):
        return ProviderFailure("lost", f"HTTP {status}: the server timed out")
    if status in (409, 429) or status >= 500:
        retry_after = response.headers.get("retry-after", "")
        return ProviderFailure("busy", f"HTTP {status}", float(retry_after) if retry_after.isdecimal() else 0)
    for key in filter(None, (settings.openai_api_key, settings.gemini_api_key)):
        body = body.replace(key.get_secret_value(), "***")
    reason = " ".join(body.replace("\0", " ").split())[:300]
    return ProviderFailure("rejected", f"HTTP {status}: {reason}")
