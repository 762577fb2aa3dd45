"""Asks the language model about what the local models doubt or cannot read, and for facts that rules missed."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model
from sqlalchemy import Engine, Row

from intel_pipeline.categorize.model import Category, Correction, Prediction
from intel_pipeline.facts.deriver import LLM_CONFIDENCE
from intel_pipeline.llm.gateway import ask
from intel_pipeline.purchases.doubts import is_in_doubt
from intel_pipeline.purchases.said import wording
from intel_pipeline.records import Intent, Route
from intel_pipeline.settings.llm import Module
from intel_pipeline.store.database import settings_of

NOT_RELEVANT = "not-relevant"
NO_CATEGORY = "none-of-these"
TEXT_CHARACTERS = 2000
EXAMPLES_SHOWN = 8
_QUOTED = ("deadline", "amount", "vendor", "product", "term", "end", "route_words", "department", "funding")
LONG_ENOUGH_FOR_FACTS = 200

_INSTRUCTIONS = f"""
You sort public notices for people who sell technology to governments.
A notice is relevant when a government buys, plans, debates or complains about, or a vendor offers it, software, data,
digital services, IT or connected devices. Licence renewals, IT consulting and IT hardware count. Construction, repair,
vehicles, parts, supplies, weapons, laboratory or medical instruments, research, leases and services done by people
are {NOT_RELEVANT}. Choose the category by government function first, and {NO_CATEGORY} if a relevant notice fits none.
`earlier_answers` are a person's answers for other notices.
Give english_title and english_summary (one sentence) only if the notice is not in English.
Copy deadline, amount (the contract's value) and vendor (the winner) exactly as written, or give null.
Of a purchase, copy likewise product, term (without options), end (a date), department, funding, and the route_words
that show its route.
Categories:
"""


class _Answer(BaseModel):
    category: str
    certainty: Literal["high", "medium", "low"]
    intent: Intent = "unknown"
    deadline: str | None = None
    amount: str | None = None
    vendor: str | None = None
    product: str | None = None
    term: str | None = None
    end: str | None = None
    route: Route | None = None
    route_words: str | None = None
    department: str | None = None
    funding: str | None = None
    english_title: str | None = Field(None, max_length=400)
    english_summary: str | None = Field(None, max_length=1000)


Answer = dict[str, Any]  # As `llm_answers` holds it.


def decides_category(local: Prediction) -> bool:
    """A sure local answer stands, and only gains facts."""
    return local.method == "codes" or local.doubtful


def still_answers(answer: Answer, local: Prediction, slugs: Sequence[str]) -> bool:
    """Only a choice among other categories than today's is worth a second call."""
    return not decides_category(local) or ("category" in answer and answer.get("choices", slugs) == slugs)


def worth_asking(version: Row, local: Prediction) -> bool:
    if local.doubtful:
        return True
    if local.method == "codes":
        return local.relevant or not version.codes
    return local.relevant and len(version.text) >= LONG_ENOUGH_FOR_FACTS and _lacks_facts(version)


def module_for(local: Prediction) -> Module:
    """Whose cap pays for the call, by what it is needed for."""
    if local.method == "codes":
        return "translate"
    return "categorize" if local.doubtful else "extract"


def second_opinion(
    db: Engine, version: Row, local: Prediction, taxonomy: Sequence[Category], corrections: Sequence[Correction]
) -> Answer | None:
    """None when no model answers. A quoted fact counts only if the notice holds those very words."""
    if settings_of(db).is_switched_off("categorize"):  # Every answer holds a category.
        return None
    listed = "\n".join(f"{category.slug}: {category.description}" for category in taxonomy)
    notice = {"title": version.title, "text": version.text[:TEXT_CHARACTERS], "buyer": version.buyer}
    answer = ask(
        db,
        _schema(tuple(category.slug for category in taxonomy)),
        _INSTRUCTIONS + listed,
        {"earlier_answers": _examples(corrections), **notice, "codes": version.codes},
        module=module_for(local),
        source=version.source,
        keyword=version.via_keyword,
        internal=version.side == "internal",
    )
    if answer is None:
        return None
    written = " ".join(f"{version.title} {version.text}".split()).casefold()
    kept = answer.model_dump(exclude_none=True, exclude=set(_QUOTED))
    quotes = {name: " ".join((getattr(answer, name) or "").split()) for name in _QUOTED}
    kept |= {name: quote for name, quote in quotes.items() if quote and quote.casefold() in written}
    return kept | {"choices": [category.slug for category in taxonomy]}


@cache
def _schema(slugs: tuple[str, ...]) -> type[_Answer]:
    choices: Any = Literal[(*slugs, NOT_RELEVANT, NO_CATEGORY)]
    return create_model("SignalOpinion", __base__=_Answer, category=(choices, ...))


def _examples(corrections: Sequence[Correction]) -> list[dict[str, str]]:
    """The newest corrections of the live refit. Internal notices never go into another notice's prompt."""
    public = [correction for correction in corrections if not correction.internal][:EXAMPLES_SHOWN]
    return [{"title": item.document.title[:150], "category": item.category or NOT_RELEVANT} for item in public]


def with_answer(answer: Answer, local: Prediction, slugs: Sequence[str]) -> Prediction:
    if not decides_category(local) or answer.get("category") not in (*slugs, NOT_RELEVANT, NO_CATEGORY):
        return local
    method: Literal["llm", "translated"] = (
        "translated" if local.method == "codes" and answer.get("english_title") else "llm"
    )
    confidence = LLM_CONFIDENCE[answer["certainty"]]
    if answer["category"] == NOT_RELEVANT:
        return Prediction(False, [], confidence, method, local.likeliest)
    if answer["category"] == NO_CATEGORY:
        # It stays unfit under its nearest category, so that it feeds the search for new ones.
        nearest = [local.likeliest] if local.likeliest else []
        return Prediction(True, nearest, LLM_CONFIDENCE["low"], method, local.likeliest)
    return Prediction(True, [answer["category"]], confidence, method, answer["category"])


def _lacks_facts(version: Row) -> bool:
    if version.side != "demand":
        return False
    if version.signal_type == "agenda_item":
        return is_in_doubt(wording(version.title, version.text[:TEXT_CHARACTERS]))
    if version.signal_type == "award":
        return version.vendor is None or version.amount_usd is None
    return version.signal_type == "rfp" and (version.intent == "unknown" or version.deadline is None)
