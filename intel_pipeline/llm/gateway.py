"""The one way to a language model: every call is budgeted, paced, validated, cached and logged."""

import logging
import time
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from sqlalchemy import Connection, Engine, insert, update

from intel_pipeline import clock
from intel_pipeline.llm import budgets, cache, pacing
from intel_pipeline.llm.prompts import Prompt, build_prompt
from intel_pipeline.llm.providers import ProviderFailure, Stop, complete
from intel_pipeline.llm.reasoning import thought_tokens
from intel_pipeline.llm.routes import Price, Route, how_to_price, price_of, routes
from intel_pipeline.notify.alerts import alert
from intel_pipeline.settings.llm import LLMSettings
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.founders import startups_by_founder
from intel_pipeline.store.tables.llm import llm_calls

logger = logging.getLogger(__name__)

Answer = TypeVar("Answer", bound=BaseModel)

MAX_PROMPT_CHARACTERS = 200_000
TRIES_WHEN_BUSY = 2


@dataclass(frozen=True)
class Caller:
    module: str
    source: str | None
    keyword: str | None
    requester: str | None


def llm_available(settings: LLMSettings) -> bool:
    """Whether a provider is set up. `ask` may still return None."""
    return bool(routes(settings))


def ask(
    db: Engine,
    schema: type[Answer],
    instructions: str,
    data: str | dict[str, Any],
    *,
    module: str,
    strong: bool = False,
    source: str | None = None,
    keyword: str | None = None,
    requester: str | None = None,
    internal: bool = False,
    max_output_tokens: int = 400,
) -> Answer | None:
    """A validated answer, or None: then the caller carries on locally.

    `data` is outside text and must be redacted already. OpenAI's strict schemas allow no `dict` field.
    """
    settings = settings_of(db)
    candidates = routes(settings, strong)
    if not candidates or settings.is_switched_off(module) or (internal and not settings.llm_send_internal):
        return None
    prompt = build_prompt(schema, instructions, data, max_output_tokens)
    if len(prompt.system) + len(prompt.user) > MAX_PROMPT_CHARACTERS:
        logger.warning("A prompt of %s is over %d characters and was not sent.", module, MAX_PROMPT_CHARACTERS)
        return None
    question = _Question(db, settings, prompt, Caller(module, source, keyword, requester))
    text = question.from_cache(candidates) or question.from_providers(candidates)
    return schema.model_validate_json(text) if text else None


@dataclass(frozen=True)
class _Question:
    db: Engine
    settings: LLMSettings
    prompt: Prompt
    caller: Caller

    def from_cache(self, candidates: list[Route]) -> str | None:
        with self.db.begin() as conn:
            for route in candidates:
                hit = cache.find_answer(conn, route, self.prompt)
                if hit and self._fault_in(hit.answer) is None:
                    self._log(conn, route, "cached", saved_usd=hit.cost_usd)
                    return hit.answer
        return None

    def from_providers(self, candidates: list[Route]) -> str | None:
        """Each provider in turn, then once more those that were only busy."""
        for _ in range(TRIES_WHEN_BUSY):
            busy = []
            for route in candidates:
                try:
                    if text := self._try(route):
                        return text
                except ProviderFailure as failure:
                    self._report(route, failure)
                    if failure.kind == "busy":
                        busy.append(route)
            candidates = busy
        return None

    def _try(self, route: Route) -> str | None:
        price = price_of(self.settings, route.model)
        if price is None:
            self._alert("unpriced", route, f"{route} has no price and is not used", how_to_price(route.model))
            return None
        most_output = self.prompt.max_output_tokens + thought_tokens(self.settings, route)
        prompt = replace(self.prompt, max_output_tokens=most_output)
        worst_case = price.of(prompt.most_input_tokens(), most_output)
        caps = budgets.budgets_for(self.settings, clock.today(), self.caller.module, self.caller.requester)
        # A first look without the lock, so that a run at its cap does not queue for the rate limit.
        with self.db.connect() as conn:
            full = budgets.first_without_room(conn, caps, worst_case)
        if full is None and not pacing.wait_for_turn(self.db, route, self.settings.llm_requests_per_minute):
            return None
        with self.db.begin() as conn:
            full = full or budgets.reserve(conn, caps, worst_case)
            if full:
                self._log(conn, route, "capped", error=f"no room under the {full}")
            else:
                call_id = self._log(conn, route, "reserved", cost_usd=worst_case)
        if full:
            budgets.warn(self.db, full, 100)
            return None
        return self._send(route, prompt, price, _Reservation(call_id, caps, worst_case, time.monotonic()))

    def _send(self, route: Route, prompt: Prompt, price: Price, reservation: "_Reservation") -> str | None:
        try:
            completion = complete(self.settings, route, prompt)
        except ProviderFailure as failure:
            if failure.kind == "lost":
                reservation.settle(self.db, "timeout", reservation.usd, error=str(failure))
            else:
                reservation.settle(self.db, "failed", Decimal(0), error=str(failure))
            raise
        pacing.note_success(self.db, route)
        tokens = {"input_tokens": completion.input_tokens or 0, "output_tokens": completion.output_tokens or 0}
        cost = price.of(**tokens) if completion.input_tokens else reservation.usd
        if completion.stopped:
            fault: str | None = self._report_stop(route, completion.stopped, prompt.max_output_tokens)
        else:
            fault = self._fault_in(completion.text)
        reservation.settle(self.db, "invalid" if fault else "answered", cost, error=fault, **tokens)
        if fault:
            logger.warning("%s gave %s an invalid answer: %s", route, self.caller.module, fault)
            return None
        with self.db.begin() as conn:
            cache.keep_answer(conn, route, self.prompt, completion.text, cost)
        return completion.text

    def _fault_in(self, text: str) -> str | None:
        if "\\u0000" in text:
            return "it holds a NUL character"  # PostgreSQL could not store it.
        try:
            self.prompt.schema.model_validate_json(text)
        except ValidationError as error:
            return error.errors()[0]["msg"]
        return None

    def _report(self, route: Route, failure: ProviderFailure) -> None:
        logger.warning("%s failed: %s", route, failure)
        if failure.kind == "rejected":  # One bad request says nothing about the next, so the model does not rest.
            body = f"A request of {self.caller.module} got {failure}. The work carries on without the answer."
            self._alert("rejected", route, f"{route} rejected a request", body)
        elif pacing.note_failure(self.db, route, failure):
            body = (
                f"The last error: {failure}. It is tried again every few minutes, and the work carries on without it."
            )
            self._alert("failing", route, f"{route} is failing", body)

    def _report_stop(self, route: Route, stop: Stop, most_tokens: int) -> str:
        """Alert, and return the cause for the call's log."""
        if stop == "refused":
            what, cause = "refused to answer", "the model refused to answer"
        else:
            what, cause = "was cut off", f"the reply was cut off at {most_tokens:,} tokens, thoughts included"
        body = f"In {self.caller.module}, {cause}. The call is billed, and the work carries on without the answer."
        self._alert(stop, route, f"{route} {what}", body)
        return cause

    def _alert(self, problem: str, route: Route, title: str, body: str) -> None:
        key = f"llm-{problem}:{route}:{clock.today()}"
        alert(self.db, key, f"The model {title}", body, link=settings_of(self.db).console_link("/costs"))

    def _log(self, conn: Connection, route: Route, outcome: str, **figures: Any) -> int:
        row = {**asdict(self.caller), **asdict(route), "outcome": outcome, "called_at": clock.now(), **figures}
        row["startup_id"] = self.caller.requester and startups_by_founder(conn).get(self.caller.requester)
        return conn.execute(insert(llm_calls).values(row).returning(llm_calls.c.id)).scalar_one()


@dataclass(frozen=True)
class _Reservation:
    """A call's worst case, already charged. If its process dies, the charge stands."""

    call_id: int
    caps: list[budgets.Budget]
    usd: Decimal
    started: float

    def settle(self, db: Engine, outcome: str, cost_usd: Decimal, **figures: Any) -> None:
        duration_ms = round((time.monotonic() - self.started) * 1000)
        with db.begin() as conn:
            budgets.charge(conn, self.caps, cost_usd - self.usd)
            this_call = update(llm_calls).where(llm_calls.c.id == self.call_id)
            conn.execute(this_call.values(outcome=outcome, cost_usd=cost_usd, duration_ms=duration_ms, **figures))
        if cost_usd:
            budgets.warn_near_caps(db, self.caps)
