from collections.abc import Iterable

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

_STATUS = {"Inactive": "dead", "Acquired": "acquired"}


class Yc(Connector):
    """Companies from one list of the yc-oss copy of Y Combinator's directory."""

    name = "yc"
    option_names = ()
    row_traits = ("company", "not_news")
    side = "supply"
    only_shows_now = True
    tried_on_recorded_replies = True

    def first_requests(self, window: Window) -> Iterable[Request]:
        # The whole list is read: a launch date can precede the listing by years, so only an id shows what is new.
        return [Request(self.source.url)]

    def rows(self, reply: Reply) -> Iterable[Row]:
        companies = reply.json()
        if not isinstance(companies, list):
            raise WrongShape("expected a list of companies")
        return companies

    def to_notice(self, row: Row) -> RawNotice:
        return RawNotice(
            native_id=str(row["id"]),
            title=": ".join(filter(None, (row["name"], row.get("one_liner")))),
            text=row.get("long_description") or "",
            url=row.get("url"),
            published_at=parse_instant(row.get("launched_at")),
            signal_type="announcement",
            vendor=row["name"],
            extra={
                "website": row.get("website"),
                "head_count": row.get("team_size"),
                "status": _STATUS.get(row.get("status", ""), "active"),
                "batch": row.get("batch"),
            },
        )

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return b'"one_liner"' in head and b'"batch"' in head
