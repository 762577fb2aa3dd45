"""HTML, RTF and untidy text to plain text, and HTML tables to JSON."""

import html
import re
import unicodedata
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from lxml.html import HtmlElement

Table = list[dict[str, str]]

_BLOCKS = "p div br hr li ul ol dl dt dd tr table h1 h2 h3 h4 h5 h6 section article main blockquote pre".split()
_CHROME = "script style noscript template head nav footer aside button select svg iframe".split()
_INLINE = "html body header a b i u em strong span font sup sub td th img".split()
# Only known tags make a text HTML: "<ada@example.org>" and "a < b" are plain text.
_TAG = re.compile(rf"</?(?:{'|'.join(_BLOCKS + _CHROME + _INLINE)})(?:\s[^<>]*)?/?>", re.IGNORECASE)
_CHROME_PATH = "|".join(
    [f"//{tag}" for tag in _CHROME]
    + ["//body/header", "//*[@role='navigation' or @role='banner' or @role='contentinfo' or @hidden]"]
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")
_INVISIBLE = re.compile(
    "\x1b\\[[\\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\ufeff\ud800-\udfff]|Â(?=\\s)"
)
_CHROME_PHRASE = (
    r"skip to (?:main )?(?:content|navigation)|toggle navigation|back to (?:top|(?:search )?results|list)"
    r"|(?:print|share|email) this(?: page)?|share on \w+|accept (?:all )?cookies|cookie (?:policy|settings)"
    r"|privacy policy|terms of (?:use|service)|(?:main )?menu|home|log ?in|sign (?:in|up|out)|contact us|site ?map"
    r"|read more|loading|advertisement|search|print"
)
_CHROME_LINE = re.compile(rf"(?:(?:{_CHROME_PHRASE})\b[\s|>»·•/.]*)+|home ?[>»/|].{{0,120}}", re.IGNORECASE)
_CHROME_SENTENCE = re.compile(
    r"(?:Skip to (?:[Mm]ain )?[Cc]ontent|Toggle navigation)\.?|(?:This (?:web)?site|We) uses? cookies[^.\n]{0,200}\.?"
    r"|(?:©|Copyright)[^\n]{0,80}?All [Rr]ights [Rr]eserved\.?|Please enable JavaScript[^.\n]{0,100}\.?"
    r"|The post [^\n]{1,200}? appeared first on [^.\n]{1,80}\."
)
# lxml parses these, bare or as references, and then refuses to store them.
_NOT_XML = re.compile(
    r"[\x0b\x0c\ufffe\uffff]|&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)"
    r"|x0*(?:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-f]));?",
    re.IGNORECASE,
)
_NO_POWERS_OR_FRACTIONS = re.compile("[^²³¹¼-¾\u2070-\u209f\u2150-\u215f]+")
_RULE = re.compile(r"[*_=~-]{5,}")


def to_plain_text(markup: str) -> str:
    """The words of plain text, HTML or RTF, a line for each paragraph."""
    markup = _INVISIBLE.sub("", markup)
    if markup.lstrip().startswith("{\\rtf"):
        from striprtf.striprtf import rtf_to_text

        markup = rtf_to_text(markup, errors="replace")
    elif _TAG.search(markup):
        markup = _html_text(markup)
    markup = _ENTITY.sub(lambda entity: html.unescape(entity[0]), markup)
    # The trade mark sign would be spelt "TM", glued to the product's name.
    markup = plain_letters(_INVISIBLE.sub("", markup).replace("™", ""))
    lines = (" ".join(line.split()) for line in markup.splitlines())
    return "\n".join(line for line in lines if line)


def plain_letters(text: str) -> str:
    """Ligatures and wide letters as plain ones. Powers and fractions stay: NFKC makes "10²" read as 102."""
    return _NO_POWERS_OR_FRACTIONS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)


def to_line(markup: str) -> str:
    return to_plain_text(markup).replace("\n", " ")


def main_text(html: str) -> str:
    """The article or body of a whole page, without its menus and footers."""
    import trafilatura

    return to_plain_text(trafilatura.extract(html, include_comments=False) or html)


def strip_chrome(text: str) -> str:
    """Plain text without the menus, cookie notes and ruled lines that came along with it."""
    lines = (line.strip() for line in _RULE.sub(" ", _CHROME_SENTENCE.sub("", text)).splitlines())
    return "\n".join(line for line in lines if line and not (len(line) < 200 and _CHROME_LINE.fullmatch(line)))


def html_tables(markup: str) -> list[Table]:
    """Each table of data, as rows keyed by the cells of its first row."""
    if "<table" not in markup.lower():
        return []
    tables = []
    for table in _parse(_INVISIBLE.sub("", markup)).xpath("//table[not(.//table)]"):
        rows = [[to_line(" ".join(cell.itertext())) for cell in row.xpath("th|td")] for row in table.iter("tr")]
        if len(rows) > 1 and len(rows[0]) > 1:
            headers = _distinct_headers(rows[0])
            tables.append([dict(zip(headers, row, strict=False)) for row in rows[1:] if any(row)])
    return tables


def web_url(url: str | None) -> str | None:
    """The address if it is http(s): anything else must never become a link."""
    address = _INVISIBLE.sub("", url or "").strip()
    try:
        parts = urlsplit(address)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return None
    return re.sub(r"\s", "%20", address)


def _distinct_headers(cells: list[str]) -> list[str]:
    headers: dict[str, None] = {}
    for position, cell in enumerate(cells, start=1):
        headers[cell if cell and cell not in headers else f"{cell or 'column'} {position}"] = None
    return list(headers)


def _parse(markup: str) -> "HtmlElement":
    import lxml.html

    # The empty paragraph gives a root even to markup that has no element.
    return lxml.html.document_fromstring(f"{markup}<p></p>".encode(), lxml.html.HTMLParser(encoding="utf-8"))


def _html_text(markup: str) -> str:
    root = _parse(_NOT_XML.sub(" ", markup))
    for element in root.xpath(_CHROME_PATH):
        if element is not root:
            element.drop_tree()
    for element in root.iter(*_BLOCKS):
        element.text = "\n" + (element.text or "")
        element.tail = "\n" + (element.tail or "")
    for cell in root.iter("td", "th"):
        cell.tail = " | " if cell.getnext() is not None else ""
    return root.text_content()
