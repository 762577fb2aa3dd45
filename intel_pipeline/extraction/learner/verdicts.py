"""From the chance that a page's best list is right to one of three answers, with its reason."""

from typing import Literal

from intel_pipeline.extraction.learner.gate import Weighed, Weights
from intel_pipeline.extraction.learner.vocabulary import plain_words
from intel_pipeline.extraction.rules import Record, mentions_day

Verdict = Literal["sure", "ask", "refused"]

_LIKELY = 0.5
_PLAINLY = 0.9
_OTHER_KINDS = {
    "news": "news",
    "events": "community events",
    "staff": "people",
    "documents": "documents",
    "navigation": "links to other pages",
    "parts": "the parts of one meeting or notice",
}


def decide(best: Weighed, confidence: float, weights: Weights) -> tuple[Verdict, str | None]:
    """A list that is ruled out, or that has turned into history, is never sure, however well it reads."""
    features = best.features
    if best.candidate.objection:
        return "refused", best.candidate.objection
    has_turned = features.get("turned_to_awards", 0) > _LIKELY
    if has_turned and (confidence < weights.sure or features["goes_back"] or features["says_gone"] > _LIKELY):
        return "refused", "the rows are past awards, where open bids were"
    if confidence < weights.ask:
        return "refused", _doubt(best, confidence)
    if has_turned:
        return "ask", "the rows may be past awards, where open bids were"
    if features["awarded"] > _PLAINLY and not features.get("has_earlier"):
        return "ask", "the rows may be past awards"
    if features.get("goes_back") and features["known_records"] < _LIKELY:
        return "ask", "the rows are all older than the earlier records"
    if features["one_row"] and not (features["deadlines"] or features.get("known_titles")):
        return "ask", "one row with no closing date is too little to go by"
    if _titles_are_only_dates(best.candidate.records):
        return "ask", "the titles say only when each row closes or was posted"
    return ("sure", None) if confidence >= weights.sure else ("ask", _doubt(best, confidence))


def _titles_are_only_dates(records: list[Record]) -> bool:
    """A meeting may go by its day. A notice does not go by its deadline."""
    are_dates = all((one.deadline or one.published) and not one.day and mentions_day(one.title) for one in records)
    return len(records) > 1 and are_dates and len({plain_words(one.title) for one in records}) == 1


def _doubt(best: Weighed, confidence: float) -> str:
    features = best.features
    kind = max(_OTHER_KINDS, key=lambda kind: features[f"rows_{kind}"])
    if features[f"rows_{kind}"] > features["rows_listed"]:
        return f"the rows read like {_OTHER_KINDS[kind]}, not bids or meetings"
    if features["contest"] > 0.3:
        return "the page can be read in more than one way"
    if features["dated"] < _LIKELY:
        return "too few rows have a date"
    return f"the chance that these rows are the page's bids or meetings is only {confidence:.0%}"
