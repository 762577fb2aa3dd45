"""What a source's records looked like before its page changed."""

from collections.abc import Iterable, Sequence
from statistics import fmean, median_low

from intel_pipeline import clock
from intel_pipeline.extraction.learner.introductions import Introduction, introduce, title_of
from intel_pipeline.extraction.learner.vocabulary import plain_words
from intel_pipeline.extraction.markup import HtmlPage, lines_of, text_of
from intel_pipeline.extraction.rules import Record, mentions_day

_FILLER = frozenset(["the", "and", "for", "of", "in", "with", "by", "is", "are", "new"])


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in plain_words(text)} - _FILLER


class Earlier:
    """Few old records outlive a redesign, so this keeps their manner as well as their titles."""

    def __init__(self, records: Sequence[Record], page: HtmlPage | None = None) -> None:
        self.records = list(records)
        self.page_title = title_of(page) if page else ""
        self.introduction = _introduction(records[0], page) if page else Introduction()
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

    def overlap(self, records: Sequence[Record]) -> float:
        """The share of these that are known, by their link or by their title and date."""
        known = {key for record in self.records for key in (record.url, (record.title, record.main_date)) if key}
        return fmean(record.url in known or (record.title, record.main_date) in known for record in records)

    def goes_back(self, records: Sequence[Record]) -> bool:
        """Whether even the newest of these is past, and older than most of the earlier records."""
        old, new = ([record.main_date for record in some if record.main_date] for some in (self.records, records))
        return bool(old and new) and max(new) < min(median_low(old), clock.today())

    def were_not_records(self, records: Sequence[Record]) -> float:
        """The share of these that stood on the old page too, but not in its list: a menu or a decoy."""
        return fmean(record.title in self._other_lines for record in records)


def _introduction(record: Record, page: HtmlPage) -> Introduction:
    for text in page.root.xpath("//text()[contains(., $start)]", start=record.title[:25])[:5]:
        element = text.getparent()
        if record.title in text_of(row := next(element.iterancestors("tr", "li"), element)):
            return introduce(row)
    return Introduction()
