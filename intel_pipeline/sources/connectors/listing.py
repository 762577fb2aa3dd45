"""The `listing` connector."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import ValidationError

from intel_pipeline.errors import UserError
from intel_pipeline.extraction.fit import Misfit, fitting_records, says_it_is_empty
from intel_pipeline.extraction.markup import HtmlPage, parse_page, select, text_of
from intel_pipeline.extraction.paging import find_next_page
from intel_pipeline.extraction.rules import Rules, decode_page
from intel_pipeline.extraction.text import main_text
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.connectors.listed import listed_notice, to_rows
from intel_pipeline.sources.messages import CutShort, Reply, Request, Window, WrongShape

RULE_OPTIONS = ("rules", *Rules.model_fields)
KNOWN_IDS = "known_ids"

_FORM = {"Content-Type": "application/x-www-form-urlencoded"}
_FILE = re.compile(r"\.(pdf|docx?|xlsx?|zip|rtf|pptx?)(\?|$)", re.IGNORECASE)


class Listing(Connector):
    """Any HTML list, by selectors that are learned or given.

    Options: `render`, `details` (true, or the selector of a detail page's text), `max_pages`, and the selectors.
    """

    name = "listing"
    option_names = ("details", "max_pages")
    row_traits = ("company", "links_out")
    learns_selectors = True
    only_shows_now = True
    tried_on_recorded_replies = True

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.rules = rules_in(source.config)
        self.render = bool(source.config.get("render"))
        self.details = source.config.get("details")
        self.max_pages = source.config.get("max_pages")
        if self.max_pages is not None and not (isinstance(self.max_pages, int) and self.max_pages > 0):
            raise UserError("The option max_pages must be a whole number, 1 or more.")

    def first_requests(self, window: Window) -> Iterable[Request]:
        return [Request(self.source.url, render=self.render)]

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        if reply.request.detail:
            return
        page = read_page(reply)
        rows = self.listed_rows(page)
        for row in filter(self._has_detail_page, rows):
            yield Request(row["url"], render=self.render, detail=True, context={"row": row})
        number = reply.request.context.get("page", 1)
        following = find_next_page(page, self.rules.next_page if self.rules else None) if rows else None
        if following is None or (self.max_pages and number >= self.max_pages):
            return
        if following.url is None:
            raise CutShort(f"only a script leads past page {number}; set max_pages={number} if that is enough")
        context = {"page": number + 1}
        if following.form:
            yield Request(following.url, "POST", headers=_FORM, data=following.form, context=context)
        else:
            yield Request(following.url, render=self.render, context=context)

    def rows(self, reply: Reply) -> Iterable[Row]:
        if reply.request.detail:
            row = reply.request.context["row"]
            return [row | {"text": self._detail_text(reply) or row["text"]}]
        return [row for row in self.listed_rows(read_page(reply)) if not (reply.url and self._has_detail_page(row))]

    def rows_without_detail(self, request: Request) -> Iterable[Row]:
        return [request.context["row"]]

    def to_notice(self, row: Row) -> RawNotice:
        return listed_notice(self.source, row)

    def listed_rows(self, page: HtmlPage) -> list[Row]:
        if self.rules is None:
            if says_it_is_empty(page):
                return []
            raise WrongShape(f"it has no selectors yet; `intel sources relearn {self.source.slug}` learns them")
        try:
            return to_rows(fitting_records(self.rules, page), self.source.config.get(KNOWN_IDS, {}))
        except (Misfit, UserError) as error:
            raise WrongShape(str(error)) from error

    def _has_detail_page(self, row: Row) -> bool:
        return bool(self.details and row["url"] and not _FILE.search(row["url"]))

    def _detail_text(self, reply: Reply) -> str:
        if "html" not in reply.content_type:
            return ""
        if isinstance(self.details, str):
            return "\n".join(map(text_of, select(self.details, read_page(reply).root)))
        return main_text(decode_page(reply.content(), reply.content_type))


def read_page(reply: Reply) -> HtmlPage:
    try:
        return parse_page(decode_page(reply.content(), reply.content_type), reply.url or reply.request.url)
    except UserError as error:
        raise WrongShape(str(error)) from error


def rules_in(config: dict[str, Any]) -> Rules | None:
    """Single options, such as `title=h3`, win over the stored rules."""
    single = {name: value for name, value in config.items() if name in Rules.model_fields}
    stored = config.get("rules", {})
    if not stored and "rows" not in single:
        return None
    try:
        return Rules.model_validate(stored | single if isinstance(stored, dict) else stored)
    except ValidationError as error:
        problem = error.errors()[0]
        name = problem["loc"][0] if problem["loc"] else "rules"
        raise UserError(f"The listing's option {name} is wrong. {problem['msg']}.") from None
