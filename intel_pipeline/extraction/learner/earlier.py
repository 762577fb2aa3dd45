"""What a source's records looked like before its page changed."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from intel_pipeline.extraction.learner.vocabulary import plain_words
from intel_pipeline.extraction.markup import HtmlPage, lines_of
from intel_pipeline.extraction.rules import Record, mentions_day

_FILLER = frozenset(["the", "and", "for", "of", "in", "with", "by", "is", "are", "new"])


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in plain_words(text)} - _FILLER


class Earlier:
    """Few old records outlive a redesign, so this keeps their manner as well as their titles."""

    def __init__(self, records: Sequence[Record], page: HtmlPage | None = None) -> None:
        self.titles = {record.title for record in records}
        self.words = _words(self.titles)
        self.linked = fmean(bool(record.url) for record in records)
        self.dated = fmean(bool(record.main_date) or mentions_day(record.title) for record in records)
        self.nameless = fmean(not plain_words(record.title) for record in records)
        old_lines = set(lines_of(page.root)) if page else set()
        self._other_lines = old_lines - self.titles - {record.text for record in records}

    def title_likeness(self, titles: Sequence[str]) -> float:
        """From 0 to 1: how far these use the old titles' words, or are bare dates as the old ones were."""
        return fmean(self._likeness(title) for title in titles)

    def _likeness(self, title: str) -> float:
        if title in self.titles:
            return 1
        if words := _words([title]):
            return len(words & self.words) / len(words)
        return self.nameless if mentions_day(title) else 0

    def shares_words(self, records: Sequence[Record]) -> float:
        return fmean(bool(_words([record.text[:300]]) & self.words) for record in records)

    def were_not_records(self, records: Sequence[Record]) -> float:
        """The share of these that stood on the old page too, but not in its list: a menu or a decoy."""
        return fmean(record.title in self._other_lines for record in records)
