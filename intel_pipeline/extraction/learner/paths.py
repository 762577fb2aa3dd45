"""Write XPath that survives small edits: by lasting class names and ids, and by position only at need."""

import re

from lxml.html import HtmlElement

_PLAIN_NAME = re.compile(r"[A-Za-z][\w-]*", re.ASCII)
# Stripes, states and generated names change from row to row or from day to day.
_PASSING_NAME = re.compile(
    r"\d{3}|(?:^|[-_])(?:odd|even|alt|first|last|active|current|selected|show|collapsed?|clearfix)$"
    r"|^(?:css|sc|jsx)-|(?:row|item)-?\d+$",
    re.IGNORECASE,
)


def tag_of(element: HtmlElement) -> str:
    return element.tag if _PLAIN_NAME.fullmatch(element.tag) else "*"


def _lasts(name: str) -> bool:
    return bool(_PLAIN_NAME.fullmatch(name)) and not _PASSING_NAME.search(name)


def class_steps(element: HtmlElement) -> list[str]:
    """One XPath step for each of an element's first lasting classes."""
    names = [name for name in element.get("class", "").split() if _lasts(name)][:4]
    return [f"{tag_of(element)}[contains(concat(' ', @class, ' '), ' {name} ')]" for name in names]


def named_steps(element: HtmlElement) -> list[str]:
    """Steps that find an element by what it is called. Empty for an anonymous one."""
    steps = class_steps(element)[:2]
    if _lasts(element.get("id", "")):
        steps.append(f"{tag_of(element)}[@id='{element.get('id')}']")
    if element.tag in ("main", "body"):
        steps.append(element.tag)
    return steps


def position_path(element: HtmlElement, start: HtmlElement) -> str:
    """The path from `start` down to `element`, by position."""
    steps = []
    while element is not start:
        tag = tag_of(element)
        position = 1 + sum(1 for _ in element.itersiblings(tag, preceding=True))
        steps.append(f"{tag}[{position}]")
        element = element.getparent()
    return "/".join([".", *reversed(steps)])
