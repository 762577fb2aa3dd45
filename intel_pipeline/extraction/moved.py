"""The sentence in which a page says that its bids or agendas are now elsewhere."""

import re
from collections.abc import Iterator, Sequence

from intel_pipeline.extraction.markup import HtmlPage, lines_of
from intel_pipeline.text.sentences import sentences
from intel_pipeline.text.wording import shortened

LONGEST_SENTENCE = 400
SUBJECTS = {
    "agendas": re.compile(r"(?i)\b(?:agendas?|minutes|meetings)\b"),
    "bids": re.compile(r"(?i)\b(?:bids?|bidding|rf[pq]s?|solicitations?|proposals|tenders|purchasing|procurement)\b"),
}

_PLACE = r"(?:portal|platform|(?:web ?)?site|(?:web ?)?page|system)"
_CHANGE = re.compile(
    r"(?i)\b(?:(?:mov|migrat|relocat|transition|switch)(?:ed|ing)|no longer"
    r"|(?:are|is|can|will|we) now|now (?:uses|posts|publishes)"
    rf"|(?:on|to|at|in|through|via|visit|use|see) (?:our|an?|the|its)(?: \S+)? new(?: \S+){{0,3}} {_PLACE})\b"
)
# Without one of these, a meeting has moved to another room, or an opening to another day.
_ELSEWHERE = re.compile(rf"(?i)\b(?:{_PLACE}|(?:posted|listed|published) here)\b|https?://|www\.")
_THIS_PAGE = re.compile(rf"(?i)\bthis {_PLACE} has (?:been )?moved\b")


def word_of_a_move(
    page: HtmlPage, earlier: HtmlPage | None, subject: str | None = None, platforms: Sequence[str] = ()
) -> str | None:
    """What stood on the earlier page, beside its list, is no news. `platforms` are names in lower case."""
    said_before = set(_statements(earlier, subject, platforms)) if earlier else set()
    news = (one for one in _statements(page, subject, platforms) if one not in said_before)
    return next((shortened(one, 200) for one in news), None)


def _statements(page: HtmlPage, subject: str | None, platforms: Sequence[str]) -> Iterator[str]:
    subjects = [words for name, words in SUBJECTS.items() if subject in (None, name)]
    for line in filter(_CHANGE.search, lines_of(page.root)):
        for sentence in sentences(line):
            is_elsewhere = _ELSEWHERE.search(sentence) or any(name in sentence.lower() for name in platforms)
            has_moved = is_elsewhere and _CHANGE.search(sentence) and any(words.search(sentence) for words in subjects)
            if len(sentence) <= LONGEST_SENTENCE and (has_moved or _THIS_PAGE.search(sentence)):
                yield sentence
