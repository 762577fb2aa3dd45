"""The open OData service of Bosnia and Herzegovina's procurement agency."""

from collections.abc import Iterable, Iterator
from urllib.parse import urljoin

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.paging import OffsetPaged
from intel_pipeline.sources.connectors.reading import coded, required, rows_at, text
from intel_pipeline.sources.messages import Reply, Request, Window

_MOST_NOTICES = 50  # In a reply, whatever is asked for.
_PAGE = "https://next.ejn.gov.ba/bs-latn-ba/procurement-notices/{}/overview"
# The fields of contact persons are never asked for.
_NOTICE = "Id,Number,ProcedureId,ProcedureName,ContractingAuthorityName,Announced,ApplicationDeadlineDateTime"
# The service refuses $expand, so a page of notices is joined to three sets in turn. For each: its name, the field
# to match, the notice's field that it matches, a further condition, and the fields to take under our names.
_JOINS = (
    (
        "LotsBase",
        "ProcedureId",
        "ProcedureId",
        " and No eq null",  # The lot with no number stands for the whole procedure.
        {"Id": "lot", "Status": "status", "EstimatedValue": "value", "ShortDescription": "description"},
    ),
    ("LotCpvCodeLinks", "LotId", "lot", " and IsMain eq true", {"CpvCodeId": "code_id"}),
    ("CpvCodesBase", "Id", "code_id", "", {"Code": "code"}),
)


class Ejn(OffsetPaged):
    """Calls for bids in Bosnia and Herzegovina's e-Nabavke, with their value and main CPV code."""

    name = "ejn"
    option_names = ()
    default_timezone = "Europe/Sarajevo"
    page_field = "$skip"
    size_field = "$top"

    def first_requests(self, window: Window) -> Iterable[Request]:
        start, end = (
            instant.isoformat(timespec="seconds").replace("+00:00", "Z") for instant in (window.start, window.end)
        )
        query = {
            "$filter": f"Announced ge {start} and Announced lt {end}",
            "$select": _NOTICE,
            "$orderby": "Id",
            "$top": min(self.source.config.get("page_size", _MOST_NOTICES), _MOST_NOTICES),
            "$skip": 0,
        }
        return [Request(self.source.url, params=query)]

    def listed(self, reply: Reply) -> list[Row]:
        return rows_at(reply, "value")

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        if join := self._next_join(reply):
            yield join
        yield from super().next_requests(window, reply)

    def rows(self, reply: Reply) -> list[Row]:
        return [] if self._next_join(reply) else self._joined(reply)

    def rows_without_detail(self, request: Request) -> list[Row]:
        return list(request.context["notices"])

    def to_notice(self, row: Row) -> RawNotice:
        return RawNotice(
            native_id=required(row, "Id"),
            title=required(row, "ProcedureName"),
            text=row.get("description") or "",
            url=_PAGE.format(row["Id"]),
            buyer=text(row.get("ContractingAuthorityName")),
            published_at=parse_instant(row.get("Announced")),
            deadline=parse_instant(row.get("ApplicationDeadlineDateTime")),
            amount=f"{row['value']:.2f}" if row.get("value") else None,
            currency="BAM",
            signal_type="rfp",
            stage="cancelled" if row.get("status") == "Terminated" else None,
            solicitation_number=text(row.get("Number")),
            codes=coded("cpv", (row.get("code") or "").partition("-")[0]),
            language="bs",
        )

    def _joined(self, reply: Reply) -> list[Row]:
        if not reply.request.detail:
            return self.listed(reply)
        _, field, ours, _, taken = _JOINS[reply.request.context["join"]]
        found = {row[field]: {name: row.get(key) for key, name in taken.items()} for row in self.listed(reply)}
        return [notice | found.get(notice.get(ours), {}) for notice in reply.request.context["notices"]]

    def _next_join(self, reply: Reply) -> Request | None:
        notices, join = self._joined(reply), reply.request.context.get("join", -1) + 1
        if join == len(_JOINS):
            return None
        entities, field, ours, condition, taken = _JOINS[join]
        if not (ids := sorted({int(notice[ours]) for notice in notices if notice.get(ours)})):
            return None
        query = {
            "$filter": f"{field} in ({','.join(map(str, ids))}){condition}",
            "$select": ",".join([field, *taken]),
            "$top": 1000,
        }
        return Request(
            urljoin(self.source.url, entities), params=query, detail=True, context={"join": join, "notices": notices}
        )
