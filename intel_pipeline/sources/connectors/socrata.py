"""Socrata's SODA API."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice, Stage
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.columns import mapped_fields, pick
from intel_pipeline.sources.connectors.paging import OffsetPaged
from intel_pipeline.sources.connectors.reading import present, rows_at, text, texts, total, with_params
from intel_pipeline.sources.importing.cells import stage_of
from intel_pipeline.sources.importing.headers import is_contact
from intel_pipeline.sources.messages import Reply, Request, Window
from intel_pipeline.text.words import WORD

_IDS_A_QUERY = 50
_MIDNIGHT = ("T00:00:00", "T00:00:00.000")


class Socrata(OffsetPaged):
    """Any Socrata data set of bids or contracts.

    Options: `fields` (field to column, where the name is not a usual one), `date_field` (the column that windows
    filter on; without it the whole set is read), `where`, `link` (an address with `{id}`), `page_size`,
    `amount_is_limit` (the amount is a ceiling). `fields.status` may name several
    columns, with commas. `fields.revision`, by default `revision_number`, numbers a contract's rows from 0, each with
    the change in its amount; set it to nothing where each row states the total.
    """

    name = "socrata"
    option_names = ("date_field", "where", "amount_is_limit", "link", "fields")
    page_field, size_field = "$offset", "$limit"
    tried_on_recorded_replies = True
    lookback_days = 3

    def shows_past_days(self) -> bool:
        return "date_field" in self.source.config

    def searches_history(self) -> bool:
        """Without a column of dates, every day reads the whole set."""
        return self.shows_past_days()

    def first_requests(self, window: Window) -> Iterable[Request]:
        config = self.source.config
        conditions = [f"({config['where']})"] if "where" in config else []
        if column := config.get("date_field"):
            zone = ZoneInfo("UTC" if column.startswith(":") else self.source.timezone)
            start, end = (f"'{instant.astimezone(zone):%Y-%m-%dT%H:%M:%S}'" for instant in (window.start, window.end))
            conditions.append(f"{column} >= {start} AND {column} < {end}")
        request = self._query(conditions)
        # `$q` wants all of its words, in any column, and knows no phrases.
        return [with_params(request, {"$q": " ".join(WORD.findall(window.keyword))}) if window.keyword else request]

    def further_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        if "date_field" in self.source.config and not reply.request.context:
            yield from self._earlier_revisions(self.rows(reply))

    def rows(self, reply: Reply) -> list[Row]:
        return rows_at(reply)

    def to_notice(self, row: Row) -> RawNotice:
        fields, zone = mapped_fields(self.source), self.source.timezone
        cell = {name: pick(row, name, fields) for name in ("id", "title", "description", "url", "type", "method")}
        native_id = cell["id"] or pick(row, "solicitation_number", fields) or row[":id"]
        revision, amount = self._revision(row), pick(row, "amount", fields)
        if revision is not None:
            amount = total([amount])
        elif amount and self.source.config.get("amount_is_limit"):
            amount = f"up to ${amount}"
        if "buyer" in row and "department" in row:
            fields.setdefault("buyer", "department")  # Then the "buyer" is a purchasing officer.
        return RawNotice(
            native_id=native_id,
            # A data set that is loaded again gets new row ids.
            id_traits=["changes"] if native_id == row.get(":id") else ["repeats"] if revision is None else [],
            revision=revision,
            title=cell["title"] or (cell["description"] or "")[:200],
            text=cell["description"] or "",
            url=cell["url"] or self._link(native_id),
            buyer=pick(row, "buyer", fields),
            published_at=parse_instant(pick(row, "published_at", fields), zone),
            deadline=self._deadline(pick(row, "deadline", fields), zone),
            contract_end=parse_instant(pick(row, "contract_end", fields), zone),
            amount=amount,
            notice_type=" - ".join(dict.fromkeys(filter(None, [cell["type"], cell["method"]]))) or None,
            stage=_stage(row, fields),
            solicitation_number=pick(row, "solicitation_number", fields),
            vendor=pick(row, "vendor", fields),
            contacts=[value for name, value in row.items() if is_contact(name) and isinstance(value, str)],
        )

    def authorize(self, request: Request) -> Request:
        shared = self.settings.socrata_app_token
        token = self.settings.source_token(self.source.slug) or (shared.get_secret_value() if shared else None)
        return replace(request, headers=request.headers | {"X-App-Token": token}) if token else request

    def _query(self, conditions: list[str]) -> Request:
        config = self.source.config
        # The star must come first. Rows that tie on a date move between pages unless the order ends in :id.
        query = {"$select": "*,:id", "$order": ",".join(filter(None, [config.get("date_field"), ":id"])), "$offset": 0}
        query |= {"$limit": config.get("page_size", 1000), **present(**{"$where": " AND ".join(conditions)})}
        return Request(self.source.url, params=query)

    def _earlier_revisions(self, rows: list[Row]) -> Iterator[Request]:
        """A revised contract may have begun long before the window."""
        column = mapped_fields(self.source).get("id", "")
        ids = iter(texts(row.get(column) for row in rows if isinstance(row, dict) and self._revision(row)))
        while some := ["'{}'".format(one.replace("'", "''")) for one in islice(ids, _IDS_A_QUERY)]:
            request = self._query([f"{column} in ({','.join(some)})"])
            yield replace(request, context={"whole_contracts": True}, new_query=True)

    def _revision(self, row: Row) -> int | None:
        """A revised bid states its estimate afresh, so only a contract's revisions count."""
        fields = mapped_fields(self.source)
        written = text(row.get(fields.get("revision", "revision_number"))) or ""
        is_contract = pick(row, "vendor", fields) or not pick(row, "deadline", fields)
        return int(written) if written.isdecimal() and is_contract else None

    def _deadline(self, written: str | None, zone: str) -> datetime | None:
        """Socrata has no type for a day, and writes one as its midnight. In UTC, that is an hour like any."""
        if written and written.endswith(_MIDNIGHT) and zone != "Etc/UTC":
            written = written.partition("T")[0]
        return parse_instant(written, zone, end_of_day=True)

    def _link(self, native_id: str) -> str | None:
        if link := self.source.config.get("link"):
            return str(link).replace("{id}", native_id)
        address = urlsplit(self.source.url)
        data_set = address.path.rpartition("/")[2].removesuffix(".json")
        return f"{address.scheme}://{address.netloc}/d/{data_set}" if self.source.url else None


def _stage(row: Row, fields: dict[str, str]) -> Stage | None:
    named = (
        [fields | {"status": column.strip()} for column in fields["status"].split(",")] if "status" in fields else []
    )
    stages = (stage_of(pick(row, "status", mapped) or "") for mapped in named or [fields])
    return next((stage for stage in stages if stage not in (None, "open")), None)
