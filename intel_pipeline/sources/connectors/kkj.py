"""The search API of Japan's portal of public demand, which gathers national and local bodies' notices."""

from collections.abc import Iterable
from datetime import timedelta
from xml.etree.ElementTree import Element, ParseError
from zoneinfo import ZoneInfo

from defusedxml import ElementTree

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.connectors.reading import last_instant, present, required, text
from intel_pipeline.sources.messages import CutShort, Reply, Request, Window, WrongShape

_MOST_HITS = 1000  # For a query. There is no second page.
_WORDS = "システム OR ソフトウェア OR クラウド OR ネットワーク"  # System, software, cloud, network.


class Kkj(Connector):
    """Notices on Japan's kkj.go.jp whose titles hold the option `words`, by default those for systems and software."""

    name = "kkj"
    option_names = ("words",)
    default_timezone = "Asia/Tokyo"
    lookback_days = 3  # The portal finds a notice some time after it appears.

    def first_requests(self, window: Window) -> Iterable[Request]:
        zone = ZoneInfo(self.default_timezone)
        first, last = (instant.astimezone(zone).date() for instant in (window.start, last_instant(window)))
        query = {"Project_Name": self.source.config.get("words", _WORDS), "Count": _MOST_HITS}
        days = (first + timedelta(days=number) for number in range((last - first).days + 1))
        return [Request(self.source.url, params=query | {"CFT_Issue_Date": f"{day}/{day}"}) for day in days]

    def next_requests(self, window: Window, reply: Reply) -> Iterable[Request]:
        if int(_results(reply).findtext("{*}SearchHits") or 0) > _MOST_HITS:
            raise CutShort(f"more than {_MOST_HITS} notices in one day: narrow the option `words`")
        return ()

    def rows(self, reply: Reply) -> list[Row]:
        found = _results(reply).findall("{*}SearchResult")
        return [{field.tag.rpartition("}")[2]: text(field.text) for field in result} for result in found]

    def to_notice(self, row: Row) -> RawNotice:
        zone = self.source.timezone
        return RawNotice(
            native_id=required(row, "Key"),
            title=required(row, "ProjectName"),
            text=row.get("ProjectDescription") or "",
            url=row.get("ExternalDocumentURI"),
            buyer=row.get("OrganizationName"),
            published_at=parse_instant(row.get("CftIssueDate"), zone),
            # Despite its name, TenderSubmissionDeadline is the day on which bidding starts.
            deadline=parse_instant((row.get("OpeningTendersEvent") or "")[:10], zone, end_of_day=True),
            signal_type="rfp",
            language="ja",
            extra=present(prefecture=row.get("PrefectureName")),
        )


def _results(reply: Reply) -> Element:
    try:
        root: Element = ElementTree.fromstring(reply.content())
    except (ParseError, ValueError) as error:
        raise WrongShape("expected search results as XML") from error
    if (results := root.find("{*}SearchResults")) is None:
        raise WrongShape(root.findtext("{*}Error") or "expected search results as XML")
    return results
