"""An agenda or its minutes, split into numbered items."""

import re
from dataclasses import dataclass, field

from intel_pipeline.extraction.pdf import TextLine
from intel_pipeline.extraction.procedure import buys_something, is_procedural
from intel_pipeline.extraction.withdrawal import item_is_withdrawn

SAME_INDENT = 6  # Points.
HEADING_WORDS = 6

_FILE_NUMBER = r"(?:ID ?#? ?|[A-Z]{1,4}[ -])?(?:\d\d|20\d\d)-\d{3,5}(?![\d-])"
_COMPOUND = (
    r"\d\d?(?:\.\d\d?){1,2}\.?|\d\d?[.-]?[A-Za-z][.)]|\d\d?[.-]?[A-Z](?:\.\d\d?)?|\d\d?[.-][a-z]"
    r"|[A-Z]{1,2}[.-]?\d\d?[.)]|[A-Z][.-]\d\d?"
)
_SIMPLE = r"\(?(?:\d{1,3}|[A-Za-z]|[IVX]{2,5})[.)]"
_ITEM = re.compile(
    rf"\*?(?:(?P<compound>{_COMPOUND})|(?P<simple>{_SIMPLE})|(?i:item) (?:No\. |#)?(?P<named>\d[\w.]{{0,5}}):?"
    rf"|(?P<bare>\d\d?|[A-Z])(?= {_FILE_NUMBER})|(?={_FILE_NUMBER} ))"
    rf"(?:^| )(?:(?P<file>{_FILE_NUMBER}) )?(?:[-–] )?(?P<title>[A-Z\d\"“(].*)"
)
_OPENING = re.compile(r"(?i)(?:\W+|\w{1,3}[.)] )?call(?:ed)? (?:meeting )?to order")
_CLOSING = re.compile(r"(?i)(?:\W+|\w{1,4}[.)] )?adjourn(?:ment)?\W*$")
_BODY_LABEL = re.compile(r"(?i)(?:staff )?recommend\w*(?: \w+)?:|(?:action|motion|summary|background|sponsors?|vote):")
_ATTACHMENTS = re.compile(r"(?i)attachments?(?::| [A-Z\d(]|$)|staff report$")
_NAMES_A_MEETING = re.compile(r"(?i)\b(?:agenda|minutes|meeting)\b")


@dataclass
class AgendaItem:
    number: str
    page: int
    left: float
    title_lines: list[str]
    text_lines: list[str] = field(default_factory=list)
    file_number: str | None = None
    at_attachments: bool = False
    is_struck: bool = False

    @property
    def title(self) -> str:
        return " ".join(self.title_lines)

    @property
    def text(self) -> str:
        return " ".join(self.text_lines)

    def may_be_heading(self) -> bool:
        if self.file_number or any(map(_BODY_LABEL.match, self.text_lines[:20])):
            return False
        return len(self.title.split()) <= HEADING_WORDS or is_procedural(self.title)

    def add(self, line: TextLine) -> None:
        self.at_attachments = self.at_attachments or bool(_ATTACHMENTS.match(line.text))
        if self.at_attachments or (line.is_struck and not self.is_struck):
            return
        title_ended = line.starts_paragraph or _BODY_LABEL.match(line.text) or self.title_lines[-1].endswith(":")
        if len(self.title_lines) == 1:  # Notes often follow a heading with no gap.
            title_ended = title_ended or (len(self.title.split()) <= HEADING_WORDS and is_procedural(self.title))
        in_text = self.text_lines or title_ended or len(self.title_lines) > 20
        if self.is_struck and not in_text and not line.is_struck and not item_is_withdrawn(line.text):
            self.title_lines, self.is_struck = [], False  # New wording follows the struck one.
        (self.text_lines if in_text else self.title_lines).append(line.text)


def leading_file_number(title: str) -> str | None:
    found = re.match(_FILE_NUMBER, title)
    return found[0] if found else None


def looks_like_meeting(lines: list[TextLine]) -> bool:
    titled = any(len(line.text.split()) <= 10 and _NAMES_A_MEETING.search(line.text) for line in lines[:15])
    return titled or any(_OPENING.match(line.text) for line in lines[:300])


def split_agenda(lines: list[TextLine]) -> list[AgendaItem]:
    """Every numbered item but the headings of other items. Procedural ones are still among them."""
    items: list[AgendaItem] = []
    headings: list[AgendaItem] = []
    current: AgendaItem | None = None
    previous = ""
    for line in _business(lines):
        match = _ITEM.fullmatch(line.text)
        if match and _opens_item(match, line, current, previous):
            if current and current.may_be_heading() and _is_below(match, line, current):
                headings.append(items.pop())
            current = AgendaItem(_number(match), line.page, line.left, [match["title"]], file_number=match["file"])
            current.is_struck = line.is_struck
            items.append(current)
        elif current and _is_unnumbered_heading(line, current):
            current = None
        elif current:
            current.add(line)
        previous = line.text
    # A section with nothing under it this time looks like the sections that have items.
    looks = {_look(heading) for heading in headings if heading.title.isupper()}
    return [
        item
        for item in items
        if item.text or not item.may_be_heading() or _look(item) not in looks or buys_something(item.title)
    ]


def _business(lines: list[TextLine]) -> list[TextLine]:
    """How to join the meeting comes before it and the rules of conduct after it, both in numbered steps."""
    start = next((position for position, line in enumerate(lines[:300]) if _OPENING.match(line.text)), 0)
    end = max((position for position, line in enumerate(lines) if _CLOSING.match(line.text)), default=0)
    goes_on = 2 * (end - start) < len(lines) - end or any(_OPENING.match(line.text) for line in lines[end:])
    return lines[start:] if goes_on else lines[start:end]


def _look(item: AgendaItem) -> tuple[str, bool]:
    return re.sub(r"[A-Z]+", "A", re.sub(r"\d+", "9", item.number)), item.title.isupper()


def _number(match: re.Match[str]) -> str:
    return (match["compound"] or match["simple"] or match["named"] or match["bare"] or "").strip("().")


def _opens_item(match: re.Match[str], line: TextLine, current: AgendaItem | None, previous: str) -> bool:
    if current is None or line.left <= current.left + SAME_INDENT:
        return True
    if match["simple"]:  # Further in, it is a clause of the item unless that is a heading.
        return current.may_be_heading()
    # Wrapped text can start with a figure, as in "8.6 Gross Acres".
    return line.starts_paragraph or previous.endswith((".", ":")) or current.may_be_heading()


def _is_below(match: re.Match[str], line: TextLine, current: AgendaItem) -> bool:
    parts, above = (re.findall(r"\d+|[A-Za-z]+", number) for number in (_number(match), current.number))
    return (0 < len(above) < len(parts) and parts[: len(above)] == above) or line.left > current.left + SAME_INDENT


def _is_unnumbered_heading(line: TextLine, current: AgendaItem) -> bool:
    if line.left > current.left + SAME_INDENT or _BODY_LABEL.match(line.text):
        return False
    if line.starts_paragraph:
        return line.text.isupper() or is_procedural(line.text)
    return line.text[0].isupper() and " " in line.text and is_procedural(line.text)
