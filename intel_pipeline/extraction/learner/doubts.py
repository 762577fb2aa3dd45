"""Signs that the right rows were read with the wrong titles."""

from collections.abc import Sequence
from statistics import fmean

from intel_pipeline.extraction.learner import vocabulary as words
from intel_pipeline.extraction.learner.shape import Features, spread
from intel_pipeline.extraction.learner.survey import Candidate

_SAMPLE_ROWS = 12
_NAMING = (words.TITLE_LABEL, words.NAME_LABEL)
_NOT_NAMING = (words.OTHER_LABEL, words.BUYER_LABEL, words.ID_LABEL)


def title_doubts(candidate: Candidate, others: Sequence[Candidate]) -> Features:
    """`others` are the page's candidates. Those with as many rows, as well dated, may be the same list."""
    shape, field, count = candidate.shape, candidate.rules.title, len(candidate.records)
    sample = spread(candidate.records, _SAMPLE_ROWS)
    titles = [record.title for record in sample]
    label = field.header or " ".join(field.headers or ()) or field.after or ""
    twins = [
        other.shape
        for other in others
        if abs(len(other.records) - count) <= 0.05 * count
        and other.shape["dated"] >= shape["dated"] - 0.1
        and other.shape["title_has_lines"] < 0.5
        and not other.objection
    ]
    trade_words = fmean(map(words.is_on_topic, titles))
    return {
        "title_labelled_so": float(any(kind.search(label) for kind in _NAMING)),
        "title_labelled_otherwise": float(any(kind.search(label) for kind in _NOT_NAMING)),
        "title_trade_words": trade_words,
        "title_is_sentence": fmean(len(title) > 80 and title.endswith(".") for title in titles),
        # Only meetings share their names.
        "title_repeats": (1 - shape["title_variety"]) * (1 - fmean(bool(words.MEETING.search(t)) for t in titles)),
        "better_title_beside": max(one["title_quality"] for one in [shape, *twins]) - shape["title_quality"],
        "varied_title_beside": max(map(_variety, [shape, *twins])) - _variety(shape),
        "words_beside_date": shape["title_is_date"] * max(map(_wording, [shape, *twins])),
        "title_comes_late": fmean(min(max(0, record.text.find(record.title)), 80) / 80 for record in sample),
        "title_names_a_link": fmean(map(_link_words, titles)),
        "marked_title_beside": max(map(_emphasis, [shape, *twins])) - _emphasis(shape),
    }


def _link_words(title: str) -> float:
    """The share of a title's words that buttons and files go by."""
    return fmean([word in words.BUTTON_WORDS for word in words.plain_words(title)] or [0])


def _wording(shape: Features) -> float:
    return max(0, shape["title_quality"] - 0.5) * 2 * (1 - shape["title_is_row"])


def _variety(shape: Features) -> float:
    return shape["title_variety"] * _wording(shape)


def _emphasis(shape: Features) -> float:
    return max(shape["title_is_heading"], shape["title_is_link"]) * (1 - shape["poor_titles"])
