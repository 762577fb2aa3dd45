"""USAJOBS's search."""

from collections.abc import Iterable
from dataclasses import replace

from intel_pipeline import clock
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.paging import NumberPaged
from intel_pipeline.sources.connectors.reading import dig, is_json_with, present, required, rows_at, text, texts
from intel_pipeline.sources.messages import CutShort, Reply, Request, Window

_MOST_RESULTS = 10_000
_MOST_DAYS = 60


class UsaJobs(NumberPaged):
    """Federal job postings, as a sign of demand. Option: `job_category`, by default 2210 (IT)."""

    name = "usajobs"
    option_names = ("job_category",)
    page_field = "Page"
    default_timezone = "America/New_York"
    searches_by_keyword = True
    only_shows_now = True
    tried_on_recorded_replies = True
    lookback_days = 1
    key_settings = ("usajobs_api_key", "usajobs_email")

    def first_requests(self, window: Window) -> Iterable[Request]:
        query = present(
            Keyword=window.keyword,
            JobCategoryCode=self.source.config.get("job_category", "2210"),
            DatePosted=min((clock.today() - window.start.date()).days, _MOST_DAYS),
            ResultsPerPage=self.source.config.get("page_size", 500),
            Fields="Full",
            Page=1,
        )
        return [Request(self.source.url, params=query)]

    def has_more(self, window: Window, reply: Reply) -> bool:
        result = reply.json()["SearchResult"]
        is_last = reply.request.params["Page"] >= int(result["UserArea"]["NumberOfPages"])
        if is_last and int(result.get("SearchResultCountAll", 0)) >= _MOST_RESULTS:
            raise CutShort(f"USAJOBS stops at {_MOST_RESULTS:,} results; narrow the search")
        return not is_last

    def rows(self, reply: Reply) -> list[Row]:
        return rows_at(reply, "SearchResult", "SearchResultItems")

    def to_notice(self, row: Row) -> RawNotice:
        job = row["MatchedObjectDescriptor"]
        details = dig(job, "UserArea", "Details") or {}
        duties = details.get("MajorDuties") or []
        return RawNotice(
            native_id=required(row, "MatchedObjectId"),
            title=required(job, "PositionTitle"),
            text="\n".join(texts([details.get("JobSummary"), *(duties if isinstance(duties, list) else [duties])])),
            url=text(job.get("PositionURI")),
            buyer=text(job.get("OrganizationName")) or text(job.get("DepartmentName")),
            published_at=parse_instant(job.get("PublicationStartDate"), self.default_timezone),
            deadline=parse_instant(job.get("ApplicationCloseDate"), self.default_timezone),
            notice_type="Job posting",
            signal_type="announcement",
            country="US",
            level="federal",
            contacts=texts(details.get(f"AgencyContact{part}") for part in ("Email", "Phone")),
        )

    def authorize(self, request: Request) -> Request:
        if not (self.settings.usajobs_api_key and self.settings.usajobs_email):
            return request
        # The service demands the registered address as the User-Agent.
        keys = {
            "Authorization-Key": self.settings.usajobs_api_key.get_secret_value(),
            "User-Agent": self.settings.usajobs_email,
        }
        return replace(request, headers=request.headers | keys)

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        return is_json_with(head, "SearchResultItems")
