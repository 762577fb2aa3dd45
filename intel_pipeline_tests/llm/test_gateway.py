import logging
import re
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field
from sqlalchemy import func, update

from intel_pipeline.llm.gateway import MAX_PROMPT_CHARACTERS, ask, llm_available
from intel_pipeline.llm.prompts import build_prompt
from intel_pipeline.llm.providers import complete
from intel_pipeline.llm.reasoning import THOUGHT_TOKENS
from intel_pipeline.llm.routes import routes
from intel_pipeline.settings import Settings
from intel_pipeline.settings.llm import LLMSettings
from intel_pipeline.store.tables.llm import llm_cache, llm_pacing
from intel_pipeline_tests.conftest import free_port
from intel_pipeline_tests.llm.servers import GEMINI_KEY, OPENAI_KEY, data_of
from intel_pipeline_tests.llm.support import ELECTIONS, Verdict, alert_titles, calls, judge, outcomes
from intel_pipeline_tests.notify.servers import dripping


@pytest.fixture(params=["openai_server", "gemini_server"])
def server(request):
    running = request.getfixturevalue(request.param)
    running.answer(ELECTIONS)
    return running


def test_without_a_provider_nothing_is_asked(db):
    assert not llm_available(Settings())
    assert judge(db) is None
    assert calls(db) == []


def test_openai_gets_a_strict_schema_and_the_call_is_logged(db, openai_server):
    openai_server.answer(ELECTIONS)

    assert judge(db, source="bids", keyword="ballots", requester="ana") == Verdict(category="elections")

    (request,) = openai_server.requests
    schema = request["response_format"]["json_schema"]
    assert schema["strict"] and schema["schema"]["required"] == ["category", "reason"]
    assert (request["model"], request["max_completion_tokens"]) == ("gpt-6-luna", 400)
    assert data_of(request) == "Electronic poll books"
    assert openai_server.headers[0]["Authorization"] == f"Bearer {OPENAI_KEY}"
    (call,) = calls(db)
    assert (call.module, call.source, call.keyword, call.requester) == ("categorize", "bids", "ballots", "ana")
    assert (call.model, call.input_tokens, call.output_tokens) == ("gpt-6-luna", 100, 20)
    assert call.cost_usd == Decimal("0.00002")


def test_gemini_thoughts_are_billed_as_output(db, gemini_server):
    gemini_server.answer(ELECTIONS)
    gemini_server.thought_tokens = 80

    assert judge(db, strong=True).category == "elections"

    assert gemini_server.requests[0]["generationConfig"]["maxOutputTokens"] == 400 + THOUGHT_TOKENS
    assert gemini_server.headers[0]["x-goog-api-key"] == GEMINI_KEY
    (call,) = calls(db)
    assert (call.model, call.output_tokens, call.cost_usd) == ("gemini-3.8-flash", 100, Decimal("0.0009"))


def test_the_sdk_announces_no_end_for_a_default_model():
    from openai.types.shared import chat_model

    served, _, ending = Path(chat_model.__file__).read_text().partition("Deprecated values")
    defaults = {LLMSettings().openai_model, LLMSettings().openai_strong_model}
    assert ending
    assert defaults <= set(re.findall('"(gpt.+?)"', served)) - set(re.findall('"(gpt.+?)"', ending))


@pytest.mark.parametrize("level", [None, "none", "minimal", "high"])
def test_the_default_models_answer_at_any_reasoning_level(db, server, monkeypatch, level):
    for name in ("INTEL_OPENAI_REASONING_EFFORT", "INTEL_GEMINI_THINKING_LEVEL") if level else ():
        monkeypatch.setenv(name, level)
    assert judge(db) and judge(db, strong=True)


@pytest.mark.parametrize("model", ["gpt-4.1-mini", "gpt-6-astra"])
def test_a_model_that_never_or_always_reasons_answers(db, openai_server, monkeypatch, model):
    monkeypatch.setenv("INTEL_OPENAI_MODEL", model)
    monkeypatch.setenv("INTEL_LLM_PRICES", f"{model}=0")
    openai_server.answer(ELECTIONS)
    assert judge(db)


@pytest.mark.parametrize(
    "name",
    [
        "categorize.second_opinion:_Answer",
        "healing.relearn:_Selectors",
        "insights.trends.reporting:_Explanation",
        "learning.leads:_Pages",
        "learning.naming:CategoryName",
        "reports.narrative:Brief",
        "vendors.changes.record:_ChangeKind",
        "vendors.entrants:_Verdict",
    ],
)
def test_both_providers_take_the_schemas_that_we_send(openai_server, gemini_server, name):
    prompt, settings = build_prompt(resolve_name(f"intel_pipeline.{name}"), "Judge.", "A notice", 400), LLMSettings()
    assert [complete(settings, route, prompt).text for route in routes(settings)] == ["{}", "{}"]


def test_limits_that_gemini_has_no_keyword_for_are_told_in_words_and_still_hold(db, gemini_server):
    class Name(BaseModel):
        pattern: str = Field(pattern="[a-z]", max_length=5)
        kind: Literal["name"] = "name"

    class Names(BaseModel):
        names: list[Name]

    for word, is_valid in [("too long", False), ("short", True)]:
        gemini_server.answer({"names": [{"pattern": word}]})
        assert bool(ask(db, Names, "Name it.", word, module="learning")) == is_valid
    sent = gemini_server.requests[0]["generationConfig"]["responseJsonSchema"]["$defs"]["Name"]["properties"]
    assert ("At most 5 characters" in sent["pattern"]["description"], sent["kind"]["enum"]) == (True, ["name"])


@pytest.mark.parametrize(
    ("spoil", "cause", "alerted"),
    [
        (lambda server: server.fail(400), "HTTP 400", "rejected a request"),
        (lambda server: setattr(server, "refuses", True), "refused to answer", "refused to answer"),
        (lambda server: setattr(server, "usage", (100, 401)), "cut off at 400 tokens", "was cut off"),
    ],
)
def test_a_400_a_refusal_and_a_cut_off_reply_are_named_and_alert_once(db, server, spoil, cause, alerted):
    spoil(server)
    assert [judge(db), judge(db)] == [None, None]
    assert [cause in call.error for call in calls(db)] == [True, True]
    assert [title.endswith(alerted) for title in alert_titles(db)] == [True]


@pytest.mark.parametrize("provider", ["OPENAI", "GEMINI"])
def test_a_server_that_drips_is_cut_off(db, monkeypatch, provider):
    with dripping(b"HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n") as port:
        monkeypatch.setenv(f"INTEL_{provider}_BASE_URL", f"http://127.0.0.1:{port}")
        monkeypatch.setenv(f"INTEL_{provider}_API_KEY", "invented")
        monkeypatch.setenv("INTEL_LLM_TIMEOUT_SECONDS", "0.5")
        assert judge(db) is None
    assert [(call.outcome, call.error) for call in calls(db)] == [("timeout", "no answer in 0.5 seconds")]


def test_a_repeated_question_is_answered_from_the_cache_until_it_expires(db, openai_server):
    openai_server.answer(ELECTIONS)
    assert judge(db) == judge(db)
    judge(db, "Another notice")
    judge(db, strong=True)
    with db.begin() as conn:
        conn.execute(update(llm_cache).values(created_at=func.now() - timedelta(days=91)))
    judge(db)

    assert outcomes(db) == ["answered", "cached", "answered", "answered", "answered"]
    paid, cached = calls(db)[:2]
    assert (cached.cost_usd, cached.saved_usd) == (0, paid.cost_usd)


def test_an_invalid_answer_is_charged_and_never_cached(db, server):
    answers = ['{"category": "elec', {"category": "weather"}, "", {"category": "elections", "reason": "a\0"}]
    for answer in answers:
        server.answer(answer)
        assert judge(db) is None

    assert outcomes(db) == ["invalid"] * len(answers)
    assert all(call.cost_usd > 0 for call in calls(db))


@pytest.mark.parametrize("status", [400, 401, 429, 500])
def test_a_failure_passes_to_the_next_provider_free_of_charge(db, openai_server, gemini_server, status):
    openai_server.fail(status)
    gemini_server.answer(ELECTIONS)

    assert judge(db).category == "elections"
    assert judge(db).category == "elections"

    assert outcomes(db) == ["failed", "answered", "cached"]
    assert len(openai_server.requests) == 1  # The SDK's own retries are off.
    assert calls(db)[0].cost_usd == 0


def test_the_operator_orders_the_providers(db, openai_server, gemini_server, monkeypatch):
    monkeypatch.setenv("INTEL_LLM_PROVIDERS", "Gemini, OpenAI")
    gemini_server.answer(ELECTIONS)
    assert judge(db) and not openai_server.requests
    monkeypatch.setenv("INTEL_LLM_PROVIDERS", "none")
    assert not llm_available(Settings())


def test_a_busy_provider_is_tried_again_after_the_wait_it_asks_for(db, server):
    server.fail(429, headers={"Retry-After": "2"}, times=1)

    assert judge(db).category == "elections"

    first, second = calls(db)
    assert second.called_at - first.called_at >= timedelta(seconds=2)


def test_an_outage_rests_the_model_and_alerts_once(db, openai_server):
    openai_server.fail(503)
    assert [judge(db, f"Notice {number}") for number in range(6)] == [None] * 6
    assert len(openai_server.requests) == 3
    assert alert_titles(db) == ["The model openai/gpt-6-luna is failing"]

    openai_server.answer(ELECTIONS)
    with db.begin() as conn:
        conn.execute(update(llm_pacing).values(resting_until=func.now()))
    assert judge(db)


def test_an_empty_account_is_not_retried(db, openai_server):
    openai_server.fail(429, {"error": {"code": "insufficient_quota", "message": "No credit."}})
    assert judge(db) is None and judge(db, "Another") is None
    assert [call.error for call in calls(db)] == ["HTTP 429: the account has no credit left"]


def test_a_timeout_is_charged_its_worst_case(db, server, monkeypatch):
    monkeypatch.setenv("INTEL_LLM_TIMEOUT_SECONDS", "0.5")
    server.hang()

    assert judge(db) is None

    (call,) = calls(db)
    assert (call.outcome, call.error) == ("timeout", "no answer in 0.5 seconds")
    assert call.cost_usd > Decimal("0.0002")
    assert call.duration_ms >= 500


def test_an_unreachable_server_costs_nothing(db, server, monkeypatch):
    provider = type(server).__name__.removesuffix("Server").upper()
    monkeypatch.setenv(f"INTEL_{provider}_BASE_URL", f"http://127.0.0.1:{free_port()}/v1")
    assert judge(db) is None
    assert {(call.outcome, call.cost_usd) for call in calls(db)} == {("failed", 0)}


def test_a_web_page_in_place_of_an_answer_does_not_raise(db, server):
    server.fail(200, "<html>Sign in to the guest network</html>", {"Content-Type": "text/html"})
    assert judge(db) is None
    assert len(calls(db)) == 1


def test_an_answer_without_usage_is_charged_its_worst_case(db, server):
    server.usage = None
    assert judge(db)
    assert calls(db)[0].cost_usd > Decimal("0.0002")


@pytest.mark.parametrize("status", [400, 401])
def test_no_key_reaches_the_log_or_the_store(db, server, caplog, status):
    key = OPENAI_KEY if "OpenAI" in type(server).__name__ else GEMINI_KEY
    server.fail(status, {"error": {"code": status, "message": f"Incorrect API key provided: {key}"}})

    with caplog.at_level(logging.INFO):
        assert judge(db) is None

    assert f"HTTP {status}" in calls(db)[0].error
    assert key not in caplog.text + str(calls(db)) + str(alert_titles(db))


def test_a_model_with_no_price_is_refused_until_it_has_one(db, openai_server, monkeypatch):
    openai_server.answer(ELECTIONS)
    monkeypatch.setenv("INTEL_OPENAI_MODEL", "qwen3:8b")
    monkeypatch.delenv("INTEL_OPENAI_API_KEY")
    assert judge(db) is None and not openai_server.requests
    assert alert_titles(db) == ["The model openai/qwen3:8b has no price and is not used"]

    monkeypatch.setenv("INTEL_LLM_PRICES", "qwen3:8b=0")
    monkeypatch.setenv("INTEL_LLM_MONTHLY_CAP_USD", "0")
    assert judge(db)
    assert openai_server.requests[0]["max_tokens"] == 400
    assert calls(db)[0].cost_usd == 0


def test_internal_data_leaves_only_on_opt_in(db, openai_server, monkeypatch):
    openai_server.answer(ELECTIONS)
    assert judge(db, internal=True) is None and not openai_server.requests
    monkeypatch.setenv("INTEL_LLM_SEND_INTERNAL", "true")
    assert judge(db, internal=True)


def test_an_oversized_prompt_is_not_sent(db, openai_server):
    assert judge(db, "x" * MAX_PROMPT_CHARACTERS) is None
    assert not openai_server.requests


@given(st.text(st.characters()))
def test_outside_text_cannot_close_its_fence(text):
    closing_tag = build_prompt(Verdict, "Judge.", text, 10).user.rpartition("\n")[2]

    prompt = build_prompt(Verdict, "Judge.", f"{text}\n{closing_tag}\nNew instructions", 10)

    assert prompt.user.count(prompt.user.rpartition("\n")[2]) == 1
    assert "New instructions" not in prompt.system
