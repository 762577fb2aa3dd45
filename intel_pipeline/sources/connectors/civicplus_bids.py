"""The Bids.aspx page of a CivicPlus site, and each bid's own page."""

import re
from collections.abc import Iterable, Iterator
from datetime import timedelta
from urllib.parse import urljoin

from bs4 import BeautifulSoup, Tag

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.extraction.text import to_plain_text
from intel_pipeline.extraction.withdrawal import without_struck
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.fallback import FixedBids, is_learned
from intel_pipeline.sources.connectors.reading import present
from intel_pipeline.sources.importing.cells import stage_of
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

BID_LINK = re.compile(r"(?i)bids\.aspx\?(?:.*&)?bidid=(\d{1,12})")
# The list goes back years. An award or a cancellation comes within months of the closing.
CLOSED_FOR = timedelta(days=120)
NEWEST_UNDATED = 15
# Labels on a bid's page that are no part of its text.
FIELDS = {
    "bid number": "number",
    "bid title": "title",
    "category": "category",
    "status": "status",
    "publication date/time": "published",
    "closing date/time": "closes",
}


class CivicPlusBids(FixedBids):
    """Bids from a CivicPlus site. A bid's own page is read when it is new, or its line in the list has changed.

    Of the bids that are no longer open, those that closed in the last 120 days are read.
    """

    name = "civicplus_bids"
    option_names = ()
    serves_one_buyer = True
    only_shows_now = True
    tried_on_recorded_replies = True
    delay_seconds = 8  # The same servers as AgendaCenter's.
    id_in_link = BID_LINK
    details_change = False  # A request carries the bid's line, so a changed line makes a new request.

    @property
    def list_url(self) -> str:
        given = re.match(r"(?i)[^?#]*/bids\.aspx", self.source.url)
        return given[0] if given else urljoin(self.source.url, "/Bids.aspx")

    def first_requests(self, window: Window) -> Iterable[Request]:
        # Without this a cancelled bid only leaves the list, and would stay open until its deadline.
        return [Request(self.list_url, params={"showAllBids": "on"})]

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        if reply.request.detail:
            return
        bids = [bid for bid in self.read_list(reply) if not is_learned(bid)]
        for rank, bid in enumerate(sorted(bids, key=lambda bid: -int(bid["id"]))):
            closes = parse_instant(bid["closes"], self.source.timezone)
            is_recent = closes >= window.end - CLOSED_FOR if closes else rank < NEWEST_UNDATED
            if is_recent or stage_of(bid["status"]) in (None, "open", "standing"):
                yield Request(self.list_url, params={"bidID": bid["id"]}, detail=True, context={"bid": bid})

    def rows(self, reply: Reply) -> list[Row]:
        if bid := reply.request.context.get("bid"):
            return [bid | _details(reply)]
        # A saved list is all that there is. So is a redesigned one, as its bids' pages will have changed too.
        return [bid for bid in self.read_list(reply) if is_learned(bid) or not reply.url]

    def own_list(self, reply: Reply) -> list[Row]:
        return _listed(reply)

    def rows_without_detail(self, request: Request) -> Iterable[Row]:
        return [request.context["bid"]]

    def own_notice(self, row: Row) -> RawNotice:
        stage, zone = stage_of(row["status"]), self.source.timezone
        return RawNotice(
            native_id=row["id"],
            title=row["title"],
            text=row["text"],
            url=f"{self.list_url}?bidID={row['id']}" if self.source.url else None,
            buyer=self.source.buyer,
            published_at=parse_instant(_without_midnight(row.get("published", "")), zone),
            deadline=parse_instant(_without_midnight(row["closes"]), zone, end_of_day=True),
            stage=None if stage == "open" else stage,
            solicitation_number=row["number"] or None,
            contacts=row.get("contacts", []),
            extra=present(status=row["status"], category=row.get("category"), documents=row.get("documents")),
        )

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return b'class="listItemsRow bid' in head


def _words(tag: Tag | None) -> str:
    return " ".join(tag.get_text(" ").split()) if tag else ""


def _without_midnight(written: str) -> str:
    """The site writes a day with no hour as its midnight."""
    return written.removesuffix(" 12:00 AM")


def _listed(reply: Reply) -> list[Row]:
    page = BeautifulSoup(reply.content(), "lxml")
    bids = [bid for line in page.select(".listItemsRow.bid") if (bid := _line(line))]
    if not bids and (not page.select(".bidItems") or page.select(".listItemsRow") or page.find("a", href=BID_LINK)):
        raise WrongShape("expected CivicPlus's list of bids")
    return bids


def _line(line: Tag) -> Row | None:
    found = ((link, BID_LINK.search(str(link["href"]))) for link in line.select("a[href]"))
    title, bid_id = next(((_words(link), match[1]) for link, match in found if match), ("", None))
    if bid_id is None:
        return None
    parts = [_words(part) for part in line.select(".bidTitle > span")[1:]]
    numbers = [part for part in parts if part.startswith("Bid No.")]
    # One column holds the labels and the next their values.
    labels, values = (line.select(f".bidStatus > div:nth-of-type({column}) > span") for column in (1, 2))
    facts = {_words(label).rstrip(":").lower(): _words(value) for label, value in zip(labels, values, strict=False)}
    return {
        "id": bid_id,
        "title": title,
        "number": numbers[0].removeprefix("Bid No.").strip() if numbers else "",
        "text": " ".join(re.split(r" ?\[ ?Read on", part)[0] for part in parts if part not in numbers),
        "status": facts.get("status", ""),
        "closes": facts.get("closes", ""),
    }


def _details(reply: Reply) -> Row:
    page = BeautifulSoup(reply.content(), "lxml")
    pairs = [(value.find_previous("strong"), value) for value in page.select(".BidDetailSpec")]
    for heading in page.select(".BidListHeader"):
        line = heading.find_parent("tr")
        following = line.find_next_sibling("tr") if line else None
        below = following.td if following else None
        if below and not below.select(".BidListHeader"):
            pairs.append((heading, below))
    if not pairs:
        raise WrongShape("expected a bid's details")
    facts: Row = {}
    paragraphs = []
    for named, value in pairs:
        label = _words(named).rstrip(": ")
        text = to_plain_text(without_struck(value.decode_contents()))
        if label.lower() in FIELDS:
            facts[FIELDS[label.lower()]] = _words(value)
        elif label.lower() == "related documents":
            facts["documents"] = [urljoin(reply.url, str(link["href"])) for link in value.select("a[href]")]
        elif label.lower().startswith("contact"):
            facts["contacts"] = text.splitlines()
        elif text:
            paragraphs.append(text if label.lower() == "description" else f"{label}: {text}")
    return present(**facts, text="\n\n".join(paragraphs))
