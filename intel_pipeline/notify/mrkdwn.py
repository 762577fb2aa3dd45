"""Slack's markup and limits."""

import json
import re
from bisect import bisect_left
from typing import Any
from urllib.parse import quote

MAX_BLOCKS = 50
MAX_SECTION = 3000
MAX_HEADER = 150
MAX_MESSAGE = 10_000  # All blocks together. Slack documents no such limit, but has refused 11,341.
MAX_SECTION_JSON = 6000  # Ours: JSON spends up to 12 characters on one, and any section must fit a message.
MAX_URL = 1000  # Ours: a longer link would crowd its item out of a section.

Block = dict[str, Any]

# Slack has no escape for its style marks, so look-alikes stand in where a mark could open a style.
_LOOK_ALIKES = {"*": "\u2217", "`": "\u02cb", "_": "\u02cd", "~": "\u223c"}
_STYLE_MARK = re.compile(r"[*`]|(?<![^\W_])[_~]")


def escape(text: str) -> str:
    """Outside text as Slack must get it: it cannot ping, link or change the style."""
    plain = _STYLE_MARK.sub(lambda mark: _LOOK_ALIKES[mark.group()], text)
    return plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def web_url(url: str | None) -> str | None:
    """A link that is safe in any markup, or None if this is no web address."""
    if not url or not url.lower().startswith(("http://", "https://")):
        return None
    return quote(url, safe="%/:?#@!$&+,;=~")


def link(url: str | None, label: str) -> str:
    target = web_url(url)
    if target is None or len(target) > MAX_URL:
        return escape(label)
    return f"<{target.replace('&', '&amp;')}|{escape(label)}>"


def fits(markup: str, limit: int = MAX_SECTION) -> bool:
    return len(markup) <= limit and len(json.dumps(markup)) <= MAX_SECTION_JSON


def fit(markup: str, limit: int = MAX_SECTION) -> str:
    """Cut markup to a limit, never inside a link or an entity."""
    if fits(markup, limit):
        return markup
    too_many = bisect_left(range(limit), True, key=lambda length: not fits(markup[:length] + "…", limit))
    return re.sub(r"<[^>]*$|&[a-z]*$", "", markup[: too_many - 1]) + "…"


def header(text: str) -> Block:
    plain = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return {"type": "header", "text": {"type": "plain_text", "text": fit(plain, MAX_HEADER), "emoji": False}}


def section(markup: str) -> Block:
    return {"type": "section", "text": _text(markup)}


def context(markup: str) -> Block:
    return {"type": "context", "elements": [_text(markup)]}


def _text(markup: str) -> Block:
    # Without `verbatim`, Slack turns a bare @channel into a ping.
    return {"type": "mrkdwn", "text": fit(markup), "verbatim": True}
