"""Socrata's SODA API."""

from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.settings.collection import CollectionSettings
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.connectors.columns import mapped_fields, pick
from intel_pipeline.sources.connectors.reading import present, rows_at, with_params
from intel_pipeline.sources.importing.cells import stage_of
from intel_pipeline.sources.importing.headers import is_contact
from intel_pipeline.sources.messages import Reply, Request, Window


class Socrata(Connector):
    """Any Socrata data set of bids or contracts.

    Options: `fields` (field to column, where the name is not a usual one), `date_field` (the column that windows
    filter on; without it the whole set is read), `where`, `link` (an address with `{id}`), `page_size`.
    """

    name = "socrata"
    tried_on_recorded_replies = True
    lookback_days = 3

    def shows_past_days(self) -> bool:
        return "date_field" in self.source.config

    def first_requests(self, window: Window) -> Iterable[Request]:
        config = self.source.config
        conditions = [f"({config['where']})"] if "where" in config else []
        if column := config.get("date_field"):
            zone = ZoneInfo("UTC" if column.startswith(":") else self.source.timezone)
            start, end = (f"'{instant.astimezone(zone):%Y-%m-%dT%H:%M:%S}'" for instant in (window.start, window.end))
            conditions.append(f"{column} >= {start} AND {column} < {end}")
        # Rows that tie on a date move between pages unless the order ends in :id.
        query = {"$select": ":id,*", "$order": ",".join(filter(None, [column, ":id"])), "$offset": 0}
        query |= {"$limit": config.get("page_size", 1000), **present(**{"$where": " AND ".join(conditions)})}
        return [Request(self.source.url, params=query)]

    def next_requests(self, window: Window, reply: Reply) -> Iterable[Request]:
        size, offset = reply.request.params["$limit"], reply.request.params["$offset"]
        return [with_params(reply.request, {"$offset": offset + size})] if len(self.rows(reply)) >= size else []

    def rows(self, reply: Reply) -> list[Row]:
        return rows_at(reply)

    def to_notice(self, row: Row) -> RawNotice:
        fields, zone = mapped_fields(self.source), self.source.timezone
        cell = {
            name: pick(row, name, fields) for name in ("id", "title", "description", "url", "type", "method", "status")
        }
        native_id = cell["id"] or pick(row, "solicitation_number", fields) or row[":id"]
        stage = stage_of(cell["status"] or "")
        return RawNotice(
            native_id=native_id,
            title=cell["title"] or (cell["description"] or "")[:200],
            text=cell["description"] or "",
            url=cell["url"] or self._link(native_id),
            buyer=pick(row, "buyer", fields),
            published_at=parse_instant(pick(row, "published_at", fields), zone),
            deadline=parse_instant(pick(row, "deadline", fields), zone, end_of_day=True),
            contract_end=parse_instant(pick(row, "contract_end", fields), zone),
            amount=pick(row, "amount", fields),
            notice_type=" - ".join(dict.fromkeys(filter(None, [cell["type"], cell["method"]]))) or None,
            stage=stage if stage != "open" else None,
            solicitation_number=pick(row, "solicitation_number", fields),
            vendor=pick(row, "vendor", fields),
            contacts=[value for name, value in row.items() if is_contact(name) and isinstance(value, str)],
        )

    def authorize(self, request: Request) -> Request:
        token = CollectionSettings().socrata_app_token
        return (
            replace(request, headers=request.headers | {"X-App-Token": token.get_secret_value()}) if token else request
        )

    def _link(self, native_id: str) -> str | None:
        if link := self.source.config.get("link"):
            return str(link).replace("{id}", native_id)
        address = urlsplit(self.source.url)
        data_set = address.path.rpartition("/")[2].removesuffix(".json")
        return f"{address.scheme}://{address.netloc}/d/{data_set}" if self.source.url else None
