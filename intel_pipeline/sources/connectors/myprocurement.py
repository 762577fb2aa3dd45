"""The list behind the public pages of Malaysia's federal procurement portal."""

import re
from collections.abc import Iterable
from urllib.parse import urljoin

from bs4 import BeautifulSoup

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.extraction.markup import HtmlPage, parse_page
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.fallback import FixedBids
from intel_pipeline.sources.connectors.paging import NumberPaged
from intel_pipeline.sources.connectors.reading import dig, present, required
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

_CARD = re.compile(r"<[^<>]*select-procurement\W+id:\s*(\d+)[^<>]*>")  # Its tick box, which comes first in it.
_LABEL = re.compile(r"(No\. (?:Tender|Sebut Harga)|Tarikh Pelawaan|[^:]{1,40}(?=:$))\s*:?\s*(.*)")


class MyProcurement(FixedBids, NumberPaged):
    """Open tenders and quotations on Malaysia's MyProcurement."""

    name = "myprocurement"
    option_names = ()
    default_timezone = "Asia/Kuala_Lumpur"
    only_shows_now = True
    size_field = "itemsPerPage"

    def first_requests(self, window: Window) -> Iterable[Request]:
        query = {"page": 1, "itemsPerPage": self.source.config.get("page_size", 100), "type": "advertisements"}
        return [Request(self.source.url, params=query | {"category": kind}) for kind in ("tender", "quotation")]

    def has_more(self, window: Window, reply: Reply) -> bool:
        return int(reply.request.fields["page"]) < int(reply.json()["lastPage"])

    def rows(self, reply: Reply) -> list[Row]:
        return self.read_list(reply)

    def list_page(self, reply: Reply) -> HtmlPage:
        return parse_page(f"<main>{_cards(reply)}</main>", reply.url or self.source.url)

    def own_list(self, reply: Reply) -> list[Row]:
        _, *parts = _CARD.split(_cards(reply))
        if not parts and reply.json().get("total"):
            raise WrongShape("the reply counts notices, and holds no card")
        return [{"id": number, **_fields(card)} for number, card in zip(parts[::2], parts[1::2], strict=True)]

    def own_notice(self, row: Row) -> RawNotice:
        zone = self.source.timezone
        return RawNotice(
            native_id=required(row, "id"),
            title=required(row, "title"),
            url=urljoin(self.source.url, row["url"]),
            buyer=row.get("Agensi") or row.get("Kementerian"),
            published_at=parse_instant(row.get("Tarikh Pelawaan"), zone, day_first=True),
            deadline=parse_instant(row.get("Tarikh Tutup Pelawaan"), zone, day_first=True, end_of_day=True),
            amount=row.get("Harga Indikatif Jabatan"),
            currency="MYR",
            signal_type="rfp",
            solicitation_number=row.get("No. Tender") or row.get("No. Sebut Harga"),
            language="ms",
            extra=present(ministry=row.get("Kementerian"), field_codes=row.get("Kod Bidang")),
        )


def _cards(reply: Reply) -> str:
    markup = dig(reply.json(), "html")
    if not isinstance(markup, str):
        raise WrongShape("expected cards under html")
    return markup


def _fields(markup: str) -> Row:
    """A label's value follows it, in the same words or the next."""
    card = BeautifulSoup(markup, "html.parser")
    texts = [" ".join(words.split()) for words in card.stripped_strings]
    fields: Row = {}
    for words, following in zip(texts, [*texts[1:], ""], strict=False):
        if label := _LABEL.fullmatch(words):
            value = label[2] or ("" if following.endswith(":") else following.lstrip(": "))
            fields.setdefault(label[1], value or None)
    link = next((link for link in card.select("a[href*='/advertisements/']") if link.get_text(strip=True)), None)
    return fields | ({"title": " ".join(link.get_text().split()), "url": link["href"]} if link else {})
