"""Slack's markup and limits."""

import re
from typing import Any
from urllib.parse import quote

MAX_BLOCKS = 50
MAX_SECTION = 3000
MAX_HEADER = 150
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


def fit(markup: str, limit: int = MAX_SECTION) -> str:
    """Cut markup to a limit, never inside a link or an entity."""
    if len(markup) <= limit:
        return markup
    return re.sub(r"<[^>]*$|&[a-z]*$", "", markup[: limit - 1]) + "…"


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
