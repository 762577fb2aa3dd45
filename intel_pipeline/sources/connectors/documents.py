"""Budgets, plans and agendas that are published as one document."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup

from intel_pipeline import clock
from intel_pipeline.extraction.agenda import looks_like_meeting, split_agenda
from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.passages import split_passages
from intel_pipeline.extraction.pdf import PdfText, TextLine, is_pdf
from intel_pipeline.extraction.text import main_text, to_line
from intel_pipeline.extraction.withdrawal import is_struck_out, struck_parts
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.meetings import Agenda, MeetingConnector, pdf_in, pdf_item_rows, unread_rows
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

OPENING_LINES = 25
GOVERNMENT = re.compile(
    r"\b(?:City|Town|Village|Borough|County) of(?: (?!Page|City|Council|Agenda|Budget)[A-Z][^\W\d]+){1,3}"
)
MINUTES = re.compile(r"(?i)(?!.*approv)(?:[a-z]+ ){0,6}minutes(?: of\b.*)?")
BODY = re.compile(r"(?i)\b(?:council|commission|committee|board)\b")


class Documents(MeetingConnector):
    """A budget, plan or agenda as PDF or HTML, split into passages or agenda items."""

    name = "documents"
    option_names = ("links",)
    serves_one_buyer = False
    only_shows_now = True
    tried_on_recorded_replies = True

    def first_requests(self, window: Window) -> Iterable[Request]:
        return [Request(self.source.url)]

    def next_requests(self, window: Window, reply: Reply) -> Iterable[Request]:
        return [Request(url, detail=True) for url in self._linked(reply)]

    def rows(self, reply: Reply) -> Iterator[Row]:
        if self._linked(reply):
            return
        document = _read(reply)
        opening = [line.text for line in document.lines[:OPENING_LINES]]
        day = next((found.day for text in opening for found in find_dates(text)), None)
        shared = {"url": reply.url or None, "buyer": _government(document)}
        if looks_like_meeting(document.lines) and split_agenda(document.lines):
            body = next((text for text in opening if len(text) < 60 and BODY.search(text)), None)
            meeting: Row = {"body": body, "starts_at": day and day.isoformat(), "url": shared["url"]}
            meeting["id"] = digest(shared["buyer"], body, day or opening)[:12]
            meeting["minutes"] = any(MINUTES.fullmatch(text) for text in opening[:8]) or None
            yield from (row | shared for row in pdf_item_rows(document, meeting))
            return
        yield from unread_rows(document, shared["url"])
        # A cover may name the end of the fiscal year, which is no publication date.
        days = [found for found in (day, document.created_on) if found and found <= clock.today()]
        passages = list(split_passages(document.standing_lines))
        if not passages and not document.unread_pages:
            raise WrongShape("the document has no running text")
        for passage in passages:
            yield shared | vars(passage) | {"day": min(days, default=date.min).isoformat()}

    def agendas(self, reply: Reply) -> Iterator[Agenda]:
        return (replace(agenda, may_be_another=True) for agenda in super().agendas(reply))

    def to_notice(self, row: Row) -> RawNotice | None:
        notice = self._passage_notice(row) if "day" in row else super().to_notice(row)
        if notice:
            notice.buyer = self.source.buyer or row["buyer"]
        return notice

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return is_pdf(head)

    def _passage_notice(self, row: Row) -> RawNotice:
        return RawNotice(
            native_id=digest(row["buyer"], row["text"])[:16],  # By its words: a new edition adds only what changed.
            title=row["title"],
            text=row["text"],
            url=row["url"] and row["url"] + (f"#page={row['page']}" if row["page"] > 1 else ""),
            published_at=self.local(row["day"]),
            signal_type="announcement",
        )

    def _linked(self, reply: Reply) -> list[str]:
        """With the option `links`, a CSS selector, the source's page is only an index of documents."""
        selector = self.source.config.get("links")
        if not selector or reply.request.detail or not reply.url:
            return []
        links = [link for link in BeautifulSoup(reply.content(), "lxml").select(selector) if link.get("href")]
        if not links:
            raise WrongShape(f"no link matches {selector!r}")
        return list(dict.fromkeys(urljoin(reply.url, str(link["href"])) for link in links))


def _read(reply: Reply) -> PdfText:
    if is_pdf(reply.stream().read(1024)) or urlsplit(reply.request.url).path.lower().endswith(".pdf"):
        return pdf_in(reply)
    if not re.search(rb"(?i)<(?:html|body|p|div)\b", reply.content()):
        raise WrongShape(f"expected a PDF or a web page, got {reply.content_type or 'something else'}")
    page = BeautifulSoup(reply.content(), "lxml")
    for part in reversed(struck_parts(page)):  # Marked, because finding the main text forgets all styles.
        for words in list(part.find_all(string=True)):
            words.replace_with(f"⟦{words.strip('⟦⟧')}⟧" if words.strip() else str(words))
        part.name = "span" if part.name in ("s", "del", "strike") else part.name
    return PdfText([_line(marked) for marked in main_text(str(page)).splitlines()])


def _line(marked: str) -> TextLine:
    whole, left = to_line(re.sub("[⟦⟧]", "", marked)), to_line(re.sub("⟦[^⟦⟧]*⟧?", "", marked))
    return TextLine(whole, is_struck=True) if is_struck_out(whole, left) else TextLine(left)


def _government(document: PdfText) -> str | None:
    """The government that a document names most."""
    texts = [line.text for line in document.lines] + document.running_heads
    names = Counter(name for text in texts for name in GOVERNMENT.findall(text))
    return max(names, key=lambda name: names[name], default=None)
