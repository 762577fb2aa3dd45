"""Asks the language model about what the local models doubt or cannot read, and for facts that rules missed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model
from sqlalchemy import Engine, Row

from intel_pipeline.categorize.model import Category, Correction, Prediction
from intel_pipeline.days import local_day
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.extraction.money import parse_money
from intel_pipeline.llm.gateway import ask
from intel_pipeline.records import Intent

MODULE = "categorize"
NOT_RELEVANT = "not-relevant"
NO_CATEGORY = "none-of-these"
TEXT_CHARACTERS = 2000
EXAMPLES_SHOWN = 8
LONG_ENOUGH_FOR_FACTS = 200
CONFIDENCE = {"high": 0.9, "medium": 0.75, "low": 0.5}

_INSTRUCTIONS = f"""
You sort public notices for people who sell technology to governments.
A notice is relevant when a government buys, plans, debates or complains about, or a vendor offers it, software, data,
digital services, IT or connected devices. Licence renewals, IT consulting and IT hardware count. Construction, repair,
vehicles, parts, supplies, weapons, laboratory or medical instruments, research, leases and services done by people
are {NOT_RELEVANT}. Choose the category by government function first, and {NO_CATEGORY} if a relevant notice fits none.
`earlier_answers` are a person's answers for other notices.
Give english_title and english_summary (one sentence) only if the notice is not in English.
Copy deadline, amount (the contract's value) and vendor (the winner) exactly as written, or give null.
Categories:
"""


class _Answer(BaseModel):
    category: str
    certainty: Literal["high", "medium", "low"]
    intent: Intent = "unknown"
    deadline: str | None = None
    amount: str | None = None
    vendor: str | None = None
    english_title: str | None = Field(None, max_length=400)
    english_summary: str | None = Field(None, max_length=1000)


@dataclass(frozen=True)
class Opinion:
    prediction: Prediction
    facts: dict[str, Any]  # Columns of the version that were empty.
    english_title: str | None
    english_summary: str | None


def worth_asking(version: Row, local: Prediction) -> bool:
    if local.doubtful:
        return True
    if local.method == "codes":
        return local.relevant or not version.codes
    return local.relevant and len(version.text) >= LONG_ENOUGH_FOR_FACTS and _lacks_facts(version)


def second_opinion(
    db: Engine, version: Row, local: Prediction, taxonomy: Sequence[Category], corrections: Sequence[Correction]
) -> Opinion | None:
    """None when no model answers. A sure local answer stands, and only gains facts."""
    listed = "\n".join(f"{category.slug}: {category.description}" for category in taxonomy)
    notice = {"title": version.title, "text": version.text[:TEXT_CHARACTERS], "buyer": version.buyer}
    answer = ask(
        db,
        _schema(tuple(category.slug for category in taxonomy)),
        _INSTRUCTIONS + listed,
        {"earlier_answers": _examples(corrections), **notice, "codes": version.codes},
        module=MODULE,
        source=version.source,
        keyword=version.via_keyword,
        internal=version.side == "internal",
    )
    if answer is None:
        return None
    if local.method == "codes":
        prediction = _prediction(answer, local, "translated" if answer.english_title else "llm")
        return Opinion(prediction, _facts(answer, version), answer.english_title, answer.english_summary)
    return Opinion(_prediction(answer, local, "llm") if local.doubtful else local, _facts(answer, version), None, None)


@cache
def _schema(slugs: tuple[str, ...]) -> type[_Answer]:
    choices: Any = Literal[(*slugs, NOT_RELEVANT, NO_CATEGORY)]
    return create_model("SignalOpinion", __base__=_Answer, category=(choices, ...))


def _examples(corrections: Sequence[Correction]) -> list[dict[str, str]]:
    """The newest corrections of the live refit. Internal notices never go into another notice's prompt."""
    public = [correction for correction in corrections if not correction.internal][:EXAMPLES_SHOWN]
    return [{"title": item.document.title[:150], "category": item.category or NOT_RELEVANT} for item in public]


def _prediction(answer: _Answer, local: Prediction, method: Literal["llm", "translated"]) -> Prediction:
    confidence = CONFIDENCE[answer.certainty]
    if answer.category == NOT_RELEVANT:
        return Prediction(False, [], confidence, method, local.likeliest)
    if answer.category == NO_CATEGORY:
        # It stays unfit under its nearest category, so that it feeds the search for new ones.
        nearest = [local.likeliest] if local.likeliest else []
        return Prediction(True, nearest, CONFIDENCE["low"], method, local.likeliest)
    return Prediction(True, [answer.category], confidence, method, answer.category)


def _lacks_facts(version: Row) -> bool:
    if version.side != "demand":
        return False
    if version.signal_type == "award":
        return version.vendor is None or version.amount_usd is None
    return version.signal_type == "rfp" and (version.intent == "unknown" or version.deadline is None)


def _facts(answer: _Answer, version: Row) -> dict[str, Any]:
    """A value counts only if the notice holds those very words and our own parser reads them."""
    written = f"{version.title} {version.text}".casefold()

    def quoted(value: str | None) -> str | None:
        return value.strip() if value and value.strip() and value.strip().casefold() in written else None

    facts: dict[str, Any] = {}
    if version.intent == "unknown" and answer.intent != "unknown":
        facts["intent"] = answer.intent
    if version.signal_type == "award" and version.vendor is None and (vendor := quoted(answer.vendor)):
        facts["vendor"] = vendor
    if version.signal_type == "rfp" and version.deadline is None and (day := quoted(answer.deadline)):
        day_first = version.country not in (None, "US")
        if deadline := parse_instant(day, version.timezone, day_first=day_first, end_of_day=True):
            facts["deadline"] = deadline
    published_on = local_day(version.published_at, version.timezone) if version.published_at else None
    if version.amount_usd is None and (money := parse_money(quoted(answer.amount), on=published_on)):
        facts |= {"amount_usd": money.usd, "amount_max_usd": money.max_usd, "amount_original": answer.amount}
    return facts
