"""A layer or table of an ArcGIS feature or map service."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from intel_pipeline.errors import UserError
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.connectors.columns import mapped_fields, pick
from intel_pipeline.sources.connectors.reading import dig, rows_at, with_params
from intel_pipeline.sources.importing.columns import parse_mapping
from intel_pipeline.sources.importing.contracts import ContractReader
from intel_pipeline.sources.importing.grid import Table, TableRow, cell_text
from intel_pipeline.sources.importing.headers import END_NAMES, NAMES, key, known_fields
from intel_pipeline.sources.importing.kinds import PATTERNS, is_known, matching
from intel_pipeline.sources.importing.options import ImportOptions
from intel_pipeline.sources.importing.result import ImportResult
from intel_pipeline.sources.importing.rows import TableReader
from intel_pipeline.sources.messages import Reply, Request, SlowDown, Window, WrongShape

PAGE_SIZE = 1000
THROTTLE_SECONDS = 60  # Its quotas are by the minute.
TOKEN_ERRORS = (498, 499)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# These are the server's own, and change when a table is loaded again.
SERVERS_TYPES = ("esriFieldTypeOID", "esriFieldTypeGlobalID", "esriFieldTypeGeometry", "esriFieldTypeBlob")


class ArcGis(Connector):
    """A table of contracts or bids on ArcGIS, read whole. The URL ends in `FeatureServer/0` or `MapServer/0`.

    Columns are recognised as `intel import` does, by name or alias. Options: `kind` (`bid` or `contract`; by default
    a table with vendors and no deadline holds contracts), `fields` (field to column, as `--map`), `where`, `page_size`.
    """

    name = "arcgis"
    option_names = ("where", "fields")
    only_shows_now = True
    tried_on_recorded_replies = True

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._readers: dict[tuple[str, ...], TableReader] = {}

    def first_requests(self, window: Window) -> Iterable[Request]:
        url = re.split(r"[?#]", self.source.url)[0].rstrip("/").removesuffix("/query")
        return [Request(url, params={"f": "json"})]

    def next_requests(self, window: Window, reply: Reply) -> Iterator[Request]:
        request, answer = reply.request, _answer(reply)
        if not request.context:
            yield self._first_query(request.url, answer) if answer.get("fields") else _only_layer(request.url, answer)
            return
        features, oid = rows_at(reply, "features"), request.context["oid"]
        # The oldest servers do not say that they cut a reply short.
        if not answer.get("exceededTransferLimit", len(features) >= request.context["most"]):
            return
        if "resultOffset" in request.params:
            step = len(features) or request.params["resultRecordCount"]
            yield with_params(request, {"resultOffset": request.params["resultOffset"] + step})
        else:
            last = max(int(feature["attributes"][oid]) for feature in features)
            yield with_params(request, {"where": f"({self._where}) AND {oid} > {last}"})

    def page_after(self, unread: Request, before: Request | None) -> Request | None:
        if "resultOffset" not in unread.params:
            return None
        return with_params(unread, {"resultOffset": unread.params["resultOffset"] + unread.params["resultRecordCount"]})

    def rows(self, reply: Reply) -> list[Row]:
        answer, columns = _answer(reply), reply.request.context.get("columns")
        if columns is None:
            if not (answer.get("fields") or answer.get("layers") or answer.get("tables")):
                raise WrongShape("expected the description of an ArcGIS layer or table")
            return []
        return [
            {column["header"]: self._value(dig(feature, "attributes", column["name"]), column) for column in columns}
            for feature in rows_at(reply, "features")
        ]

    def to_notice(self, row: Row) -> RawNotice:
        cells = {header: cell for header, value in row.items() if (cell := cell_text(value))}
        record = self._reader(tuple(row)).record(TableRow("", cells))
        if not (notice := record.notice):
            raise ValueError(record.reason)
        notice.id_traits = ["repeats"]
        notice.url = notice.url or re.split(r"[?#]", self.source.url)[0]
        notice.solicitation_number = pick(cells, "solicitation_number", mapped_fields(self.source))
        if notice.published_at and re.fullmatch(r"\d{1,4}", revision := notice.extra.get("revision", "")):
            notice.updated_at = notice.published_at + timedelta(seconds=int(revision))  # The last one stands.
        return notice

    def check_reply(self, reply: Reply) -> None:
        head = reply.stream().read(200)
        code = re.match(rb'\s*\{\s*"error"\s*:\s*\{\s*"code"\s*:\s*(\d+)', head)
        if code and int(code[1]) == 429:
            raise SlowDown(THROTTLE_SECONDS)
        if code and int(code[1]) in TOKEN_ERRORS:
            raise WrongShape(f"ArcGIS wants a valid token: set {self.settings.token_variable(self.source.slug)}")

    def authorize(self, request: Request) -> Request:
        token = self.settings.source_token(self.source.slug)
        return replace(request, params=request.params | {"token": token}) if token else request

    def has_keys(self) -> bool:
        return self.settings.source_token(self.source.slug) is not None

    @property
    def _where(self) -> str:
        return str(self.source.config.get("where", "1=1"))

    def _first_query(self, url: str, layer: Row) -> Request:
        oids = (field["name"] for field in layer["fields"] if field["type"] == "esriFieldTypeOID")
        oid = layer.get("objectIdField") or next(oids, None)
        most, columns = layer.get("maxRecordCount") or PAGE_SIZE, self._columns(layer)
        self._reader(tuple(column["header"] for column in columns))  # Fails before any page is asked for.
        params: Row = {"f": "json", "where": self._where, "outFields": "*", "returnGeometry": "false"}
        if oid and layer.get("supportsAdvancedQueries", True):
            params["orderByFields"] = oid
        if layer.get("supportsPagination") or dig(layer, "advancedQueryCapabilities", "supportsPagination"):
            size = min(most, self.source.config.get("page_size", PAGE_SIZE))
            params |= {"resultOffset": 0, "resultRecordCount": size}
        return Request(f"{url}/query", params=params, context={"oid": oid, "most": most, "columns": columns})

    def _columns(self, layer: Row) -> list[Row]:
        """A column goes by its alias where only that is a usual name, as with VEND_NM and "Vendor Name"."""
        mapped = {key(name) for name in mapped_fields(self.source).values()}
        tracking = [name for name in (layer.get("editFieldsInfo") or {}).values() if isinstance(name, str)]
        columns: dict[str, Row] = {}
        for field in layer["fields"]:
            name, alias = field["name"], field.get("alias") or field["name"]
            if key(name) not in mapped and (field["type"] in SERVERS_TYPES or name in tracking):
                continue
            by_alias = key(alias) in mapped or (_is_usual(alias) and not _is_usual(name))
            header = alias if by_alias and key(name) not in mapped and alias not in columns else name
            codes = {str(one["code"]): one["name"] for one in dig(field, "domain", "codedValues") or ()}
            columns[header] = {"name": name, "header": header, "type": field["type"], "codes": codes}
        return list(columns.values())

    def _value(self, value: Any, column: Row) -> Any:
        if column["type"] != "esriFieldTypeDate" or not isinstance(value, int | float):
            return column["codes"].get(str(value), value)
        try:
            instant = EPOCH + timedelta(milliseconds=value)
            local = instant.astimezone(ZoneInfo(self.source.timezone))
        except (OverflowError, ValueError):
            return None
        # A day is kept as its midnight, in UTC or in the publisher's zone.
        day = next((one.date() for one in (instant, local) if one.time() == time.min), None)
        return (day or instant).isoformat() if value else None

    def _reader(self, headers: tuple[str, ...]) -> TableReader:
        """Chosen by the headers alone, so that every page and every day reads a row alike."""
        if headers not in self._readers:
            kind = self.source.config.get("kind") or ("contract" if _lists_contracts(list(headers)) else "bid")
            try:
                mapping = parse_mapping([f"{field}={name}" for field, name in mapped_fields(self.source).items()])
                options = ImportOptions(mapping, kind, date_order="mdy", decimal="point")
                reader = ContractReader if options.kind == "contract" else TableReader
                self._readers[headers] = reader(Table(list(headers), []), self.source, options, ImportResult())
            except UserError as error:
                cause = str(error).partition(" Its columns")[0].replace("--map", "The option fields")
                raise WrongShape(f"{cause} Give fields.title=COLUMN, from: {', '.join(headers[:40])}") from None
        return self._readers[headers]


def _answer(reply: Reply) -> Row:
    """Errors come with status 200."""
    answer = reply.json()
    if not isinstance(answer, dict):
        raise WrongShape("expected a reply from ArcGIS")
    if error := answer.get("error"):
        said = [dig(error, "code"), dig(error, "message"), *(dig(error, "details") or ())]
        raise WrongShape(f"ArcGIS answered with an error: {' '.join(map(str, filter(None, said)))[:300]}")
    return answer


def _only_layer(url: str, service: Row) -> Request:
    layers = [*(service.get("layers") or ()), *(service.get("tables") or ())]
    if len(layers) != 1:
        names = ", ".join(f"/{layer['id']} ({layer.get('name')})" for layer in layers[:20])
        raise WrongShape(f"the service has several layers, so end the URL with one of: {names}")
    return Request(f"{url}/{int(layers[0]['id'])}", params={"f": "json"})


def _is_usual(header: str) -> bool:
    return bool(known_fields([header])) or is_known(header)


def _lists_contracts(headers: list[str]) -> bool:
    names = set(map(key, headers))
    has_vendor = matching(headers, PATTERNS["contract"]["vendor"]) or names.intersection(NAMES["vendor"])
    return bool(has_vendor) and names.isdisjoint(set(NAMES["deadline"]) - set(END_NAMES))
