"""A report before it has any markup. All text in it is plain, so only the renderers need to escape."""

import re
from dataclasses import dataclass, field, is_dataclass, replace
from datetime import date
from typing import Any, Literal, TypeVar, cast

from intel_pipeline.settings.core import CoreSettings

Kind = Literal["daily", "weekly", "monthly"]
KINDS: tuple[Kind, ...] = ("daily", "weekly", "monthly")

# Line breaks, terminal escapes and the marks that reverse the direction of text.
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


Part = TypeVar("Part")


class ConsolePath(str):
    """The link to one of our own pages, until `linked` gives it the console's address."""


@dataclass(frozen=True)
class Span:
    text: str
    url: str | None = None
    style: Literal["plain", "strong", "badge", "graphic", "code"] = "plain"
    page: str | None = None  # A name's own page. Only HTML links it, as messages have little room.


Line = list[Span]


@dataclass(frozen=True)
class Item:
    """A headline and the lines under it. `shown` maps what it tells of to its state, which later reports compare."""

    lines: list[Line]
    shown: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Chart:
    """A Vega-Lite chart. Its section's items tell the same in text, for places where images cannot go."""

    title: str
    spec: dict[str, Any]


@dataclass(frozen=True)
class Section:
    heading: str
    items: list[Item]
    intro: Line = field(default_factory=list)
    numbered: bool = False
    chart: Chart | None = None
    columns: list[str] = field(default_factory=list)  # With these it is a table: an item is a row, and a line a cell.


@dataclass(frozen=True)
class Printable:
    title: str
    summary: Line
    sections: list[Section]
    footer: list[Line]


@dataclass(frozen=True)
class Report(Printable):
    kind: Kind
    as_of: date
    facts: dict[str, Any] = field(default_factory=dict)
    passed_over: dict[str, str] = field(default_factory=dict)  # Weighed and left out: no longer news tomorrow.

    @property
    def items(self) -> list[Item]:
        return [item for section in self.sections for item in section.items]

    @property
    def shown(self) -> dict[str, str]:
        return self.passed_over | {key: state for item in self.items for key, state in item.shown.items()}


def linked(part: Part, settings: CoreSettings) -> Part:
    """A report, or any part of one, with whole addresses for the console's pages."""

    def resolved(value: Any) -> Any:
        if isinstance(value, list):
            return [resolved(member) for member in value]
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{name: resolved(member) for name, member in vars(value).items()})
        return settings.console_link(value) if isinstance(value, ConsolePath) else value

    return cast(Part, resolved(part))


def one_line(text: str) -> str:
    return _BLANKS.sub(" ", text)


def line(*parts: str | Span | Line | None) -> Line:
    spans: Line = []
    for part in parts:
        if isinstance(part, list):
            spans += part
        elif part:
            spans.append(Span(part) if isinstance(part, str) else part)
    return spans


def joined(*parts: str | Span | Line | None, by: str = " · ") -> Line:
    """The parts that are not empty, with a separator between them."""
    spans: Line = []
    for part in filter(None, parts):
        spans += line(by if spans else None, part)
    return spans


def strong(text: str, url: str | None = None) -> Span:
    return Span(text, url, "strong")


def badge(text: str) -> Span:
    return Span(text, style="badge")


def command(text: str) -> Span:
    return Span(text, style="code")


def plain_text(spans: Line) -> str:
    return one_line("".join(span.text for span in spans))


def without_empty(*sections: Section) -> list[Section]:
    return [section for section in sections if section.items or section.intro]
