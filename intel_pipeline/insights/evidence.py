"""Cites signals: who said it, when, and in which words."""

from collections.abc import Collection, Sequence
from datetime import date
from statistics import median

from intel_pipeline.categorize.gist import telling_sentences
from intel_pipeline.demand import Signal
from intel_pipeline.insights.demand import one_per_buyer
from intel_pipeline.insights.model import Amounts, Evidence
from intel_pipeline.insights.needs.motions import operative_clause
from intel_pipeline.text.wording import shortened
from intel_pipeline.text.words import stems

_PASSAGE_CHARACTERS = 300
_FEWEST_NEW_WORDS = 4  # A description that only repeats the title says nothing more.


def cite_buyers(signals: Sequence[Signal], about: str = "") -> list[Evidence]:
    return [cite(signal, about) for signal in one_per_buyer(signals)]


def cite(signal: Signal, about: str = "") -> Evidence:
    passage = _passage(signal, stems(about))
    title = operative_clause(signal.title) if signal.signal_type == "agenda_item" else signal.title
    return Evidence(
        signal_id=signal.id,
        title=signal.title,
        passage=shortened(passage or title, _PASSAGE_CHARACTERS),
        title_only=passage is None,
        buyer=signal.buyer,
        buyer_id=signal.buyer_id,
        state=signal.state,
        in_target=signal.in_target,
        source=signal.source,
        url=signal.url,
        published_on=iso_day(signal.cited_on),
        deadline=iso_day(signal.due_on),
        stage=signal.stage,
        live=signal.live,
        early_sign=signal.early_sign,
        internal=signal.internal,
        amount_usd=signal.amount_usd,
        is_ceiling=signal.is_ceiling,
    )


def amounts_of(signals: Sequence[Signal]) -> Amounts:
    stated = [signal.amount_usd for signal in signals if signal.amount_usd and not signal.is_ceiling]
    ceilings = sum(bool(signal.amount_usd) and signal.is_ceiling for signal in signals)
    return Amounts(median_usd=median(stated) if stated else None, stated=len(stated), ceilings=ceilings)


def iso_day(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _passage(signal: Signal, about: Collection[str]) -> str | None:
    """The sentence that says most about the subject, within the length that is quoted."""
    title_words = set(stems(signal.title))
    subject = {word for word in [*signal.gist.title_words, *about] if len(word) > 3}
    best, best_overlap = None, 0
    for sentence in telling_sentences(signal.text):
        words = set(stems(sentence[:_PASSAGE_CHARACTERS]))
        is_informative = sum(word.isalpha() for word in words - title_words) >= _FEWEST_NEW_WORDS
        if is_informative and len(words & subject) + 1 > best_overlap:
            best, best_overlap = sentence, len(words & subject) + 1
    return best
