"""Which column holds which field: by `--map`, else by its header."""

import re
import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence

from intel_pipeline.errors import UserError
from intel_pipeline.sources.importing.cells import is_blank, link, stage_of
from intel_pipeline.sources.importing.grid import HeaderTest, Linked, Table
from intel_pipeline.sources.importing.headers import (
    END_NAMES,
    NAMES,
    code_scheme,
    is_contact,
    key,
    known_fields,
    spellings,
)
from intel_pipeline.sources.importing.kinds import ABSENT, ANY_KIND, PATTERNS, is_known, matching
from intel_pipeline.sources.importing.spelling import read_date

Columns = dict[str, list[str]]

_KIND_FIELDS = [field for patterns in PATTERNS.values() for field in patterns]
FIELDS = [
    field for field in dict.fromkeys([*NAMES, "codes", "contacts", *_KIND_FIELDS]) if field not in ("notes", "method")
]
DATE_FIELDS = ("published_at", "updated_at", "deadline", "contract_start", "contract_end")
MANY_COLUMNS = ("id", "description", "codes", "contacts", "url", "outcome")
SYNONYMS = {"native_id": "id", "text": "description", "notes": "description", "notice_type": "type", "stage": "status"}
MAPPED_WEIGHT = 10
MAX_COLUMNS_SHOWN = 60
SAMPLE_CELLS = 200

_LINK_WORDS = re.compile(r"(?i)(view|open|link|details?|click|here|more|download|pdf)\b.{0,20}")
_MEETING_LINK = re.compile(r"meeting|event(?!item)|agenda(?!item)|minutes|portal")
_OTHER_LINK = re.compile(r"video|audio|stream|image|photo|logo|vendor|supplier|contractor|agency|buyer")


def parse_mapping(pairs: Sequence[str]) -> Columns:
    """`--map FIELD=COLUMN` options. `FIELD=` leaves that field empty."""
    mapping: Columns = {}
    for pair in pairs:
        name, equals, column = pair.partition("=")
        field = name.strip().lower().replace("-", "_")
        field = SYNONYMS.get(field, field)
        if not equals or field not in FIELDS:
            raise UserError(f"--map {pair!r} should be FIELD=COLUMN, with one of these fields: {', '.join(FIELDS)}.")
        if field in mapping and field not in MANY_COLUMNS:
            raise UserError(f"--map names {field} twice. Only {', '.join(MANY_COLUMNS)} take several columns.")
        mapping.setdefault(field, []).extend([column.strip()] if column.strip() else [])
    return mapping


def header_test(mapping: Mapping[str, list[str]]) -> HeaderTest:
    mapped = {key(column) for columns in mapping.values() for column in columns}

    def score(cells: list[str]) -> int:
        known = max(known_fields(cells), sum(is_known(cell) for cell in set(cells) if 0 < len(cell) < 60))
        return known + MAPPED_WEIGHT * len(mapped & {key(cell) for cell in cells if cell})

    return score


def type_columns(table: Table, mapping: Mapping[str, list[str]]) -> list[str]:
    if "type" in mapping:
        return [_find(table, column) for column in mapping["type"]]
    return _named(table.headers, [*NAMES["type"], "kind", "recordtype", "signaltype"])


def choose_columns(table: Table, mapping: Mapping[str, list[str]], internal: bool, kind: str | None = None) -> Columns:
    """Of several columns for a link, a date or an outcome, a row takes the first that it fills."""
    chosen = {field: [_find(table, column) for column in columns] for field, columns in mapping.items()}
    taken = {column for columns in chosen.values() for column in columns}
    samples = _samples(table)
    free = [header for header in table.headers if header not in taken and (header in samples or not samples)]

    def claim(field: str, columns: list[str]) -> None:
        if field not in chosen and columns:
            chosen[field] = columns
            free[:] = [header for header in free if header not in columns]

    claim("contacts", [header for header in free if is_contact(header)])
    claim("codes", [header for header in free if code_scheme(header) is not None])
    numbers = _named([*free, *chosen.get("id", [])], NAMES["solicitation_number"])
    claim("url", _link_columns(table, free, samples, by_cells=kind in PATTERNS))
    for field in ABSENT.get(kind or "", ()):
        chosen.setdefault(field, [])
    for field, patterns in PATTERNS.get(kind or "", {}).items():
        found = [header for header in matching(free, patterns) if _may_hold(field, samples.get(header, []))]
        claim(field, found if field in ("description", "published_at", "outcome") else found[:1])
    if kind == "agenda_item":
        claim("id", _item_id_columns(table, free, chosen)[:1])
        chosen.setdefault("id", [])
    elif kind not in PATTERNS:
        chosen.setdefault("department", matching(free, ANY_KIND["department"])[:1])  # It may name the buyer too.
    if _lists_contracts(table, free):
        claim("contract_end", _named(free, NAMES["contract_end"] + END_NAMES)[:1])
    claim("id", _id_columns(table, free)[:1])
    claim("status", [name for name in _named(free, ["state"]) if all(map(stage_of, table.column(name)))][:1])
    for field, names in NAMES.items():
        if field == "solicitation_number":  # One column can be both this and the id.
            claim(field, [name for name in numbers if any(map(str.isdigit, "".join(table.column(name)[:50])))][:1])
        elif field != "id" and not (field == "notes" and "description" in mapping):
            claim(field, _named(free, names)[: None if field == "notes" else 1])
    if internal:
        claim("prose", [header for header in free if _is_prose(table.column(header))])
    texts = [column for field in ("description", "notes", "prose") for column in chosen.pop(field, [])]
    chosen["description"] = texts
    is_described = chosen.get("title") or (kind == "contract" and chosen.get("vendor"))
    if not is_described and not _can_do_without_title(table, texts, free, internal):
        raise UserError(_ask_for_map(table, "description" if internal else "title", free + texts))
    return {field: columns for field, columns in chosen.items() if columns}


def _samples(table: Table) -> dict[str, list[str]]:
    """The first cells of each column that has any."""
    samples: dict[str, list[str]] = defaultdict(list)
    for row in table.rows:
        for header, cell in row.cells.items():
            if not row.problem and len(samples.get(header, ())) < SAMPLE_CELLS and not is_blank(cell):
                samples[header].append(cell)
    return dict(samples)


def _may_hold(field: str, sample: list[str]) -> bool:
    """Whether most of a column's cells bear out what its header suggests."""
    if field in DATE_FIELDS:
        fitting = sum(read_date(cell, "UTC", None, end_of_day=False) is not None for cell in sample)
    elif field in ("matter", "item_number"):
        fitting = sum(len(cell) < 40 and not cell.lower().endswith((".pdf", ".html", ".json")) for cell in sample)
    elif field == "outcome":
        fitting = sum(len(cell) < 100 for cell in sample)
    elif field == "title":
        fitting = sum(any(map(str.isalpha, cell)) for cell in sample)
    else:
        return True
    return 2 * fitting >= len(sample)


def _link_columns(table: Table, free: list[str], samples: dict[str, list[str]], by_cells: bool) -> list[str]:
    """`by_cells` takes any column of addresses, with the record's own link before its meeting's."""

    def holds_links(header: str) -> bool:
        sample = samples.get(header, [])
        behind_words = sum(isinstance(cell, Linked) and bool(_LINK_WORDS.fullmatch(cell)) for cell in sample)
        written = sum(" " not in cell and not isinstance(cell, Linked) and bool(link(cell)) for cell in sample)
        return 2 * (behind_words + by_cells * written) > len(sample) and not _OTHER_LINK.search(key(header))

    found = list(dict.fromkeys([*_named(free, NAMES["url"])[:1], *filter(holds_links, free)]))
    if by_cells:
        found.sort(key=lambda header: (bool(_MEETING_LINK.search(key(header))), -len(set(samples.get(header, [])))))
    return found


def _item_id_columns(table: Table, free: list[str], chosen: Columns) -> list[str]:
    """An agenda's ids are often the meeting's, and so stand beside many titles."""
    title = next(iter(chosen.get("title") or chosen.get("description") or []), "")

    def names_one_item(header: str) -> bool:
        pairs = {(row.cells[header], row.cells.get(title)) for row in table.rows if header in row.cells}
        return len({value for value, _ in pairs}) >= 0.9 * len(pairs)

    named = dict.fromkeys([*matching(free, ["(agenda|event)?itemid"]), *_id_columns(table, free)])
    return [name for name in named if not matching([name], ["(meeting|event|session|body)id"]) and names_one_item(name)]


def _named(headers: list[str], names: list[str]) -> list[str]:
    """The headers that bear one of these names, best first."""
    ranks = {
        header: min(found)
        for header in headers
        if (found := [(names.index(name), doubt) for doubt, name in enumerate(spellings(header)) if name in names])
    }
    return sorted(ranks, key=lambda header: (header.count(".") > 0 and ranks[header][1] > 0, ranks[header]))


def _id_columns(table: Table, free: list[str]) -> list[str]:
    """Columns named as ids, then a portal's own, such as "RAMP ID", if it tells the rows apart."""
    others = [name for field in ("buyer", "vendor") for name in NAMES[field]] + ["category", "section", "type", "user"]
    own = [name for name in free if key(name).endswith("id") and key(name)[:-2] not in others and "." not in name]
    own = [
        name
        for name in own
        if name.lower().endswith((" id", "_id")) or (name.endswith(("Id", "ID")) and not name.isupper())
    ]
    own = [name for name in own if len(set(table.column(name))) >= 0.9 * len(table.rows)]
    named = _named(free, NAMES["id"])
    # A column that only counts the rows names other records in the next export.
    counters = [name for name in named if key(name) == "number" and _counts_rows(table.column(name))]
    return [name for name in named if name not in counters] + own


def _counts_rows(values: list[str]) -> bool:
    return values == [str(number) for number in range(1, len(values) + 1)]


def _lists_contracts(table: Table, free: list[str]) -> bool:
    deadlines = [name for name in NAMES["deadline"] if name not in END_NAMES]
    return bool(_named(table.headers, NAMES["vendor"])) and not _named(free, deadlines)


def _is_prose(values: list[str]) -> bool:
    return bool(values) and sum(len(value.split()) for value in values) >= 4 * len(values)


def _can_do_without_title(table: Table, texts: list[str], free: list[str], internal: bool) -> bool:
    """A description can lend its start as a title, unless another column may be the real one."""
    wordy = [name for name in free if sum(" " in value for value in table.column(name)) * 2 > len(table.rows)]
    candidates = [name for name in wordy if len(set(table.column(name))) * 2 > len(table.rows)]
    return bool(texts) and (internal or not candidates)


def _find(table: Table, column: str) -> str:
    for matches in (
        [header for header in table.headers if header == column],
        [header for header in table.headers if key(header) == key(column)],
        [header for header in table.headers if key(header.rpartition(".")[2]) == key(column)],
    ):
        if len(matches) == 1:
            return matches[0]
    raise UserError(f"--map names the column {column!r}, which the file does not have. {_list_columns(table)}")


def _list_columns(table: Table) -> str:
    lines = ["Its columns are:"]
    for header in table.headers[:MAX_COLUMNS_SHOWN]:
        example = " ".join(next(iter(table.column(header)), "")[:50].split())
        lines.append(f"  {header[:80]}" + (f"  (such as {example!r})" if example else "  (empty)"))
    hidden = len(table.headers) - MAX_COLUMNS_SHOWN
    return "\n".join(lines + ([f"  and {hidden} more"] if hidden > 0 else []))


def _ask_for_map(table: Table, field: str, candidates: list[str]) -> str:
    def title_likeness(header: str) -> int:
        return sum(2 <= len(value.split()) <= 20 and value[0].isalpha() for value in set(table.column(header)[:200]))

    guess = max(candidates, key=title_likeness, default="COLUMN")
    return (
        f"Cannot tell which column holds the {field}. {_list_columns(table)}\n"
        f"Name it with --map, such as: --map {shlex.quote(f'{field}={guess}')}\nFields: {', '.join(FIELDS)}."
    )
