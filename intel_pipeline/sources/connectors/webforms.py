"""ASP.NET pages: their Telerik grids, and the postbacks that search and page them."""

import re
from collections.abc import Iterator
from urllib.parse import urlencode, urljoin

from bs4 import Tag

from intel_pipeline.sources.messages import Request

_POSTBACK_TARGET = re.compile(r"""(?:__doPostBack|WebForm_PostBackOptions)\(["']([^"']+)""")


def words(part: Tag | None) -> str:
    return " ".join(part.get_text(" ").split()) if part else ""


def form_address(page: Tag) -> str:
    """A page's own address, often relative. A saved page names it nowhere else."""
    return next((str(form["action"]) for form in page.select("form[action]")), "")


def posts_to(head: bytes, pages: str) -> bool:
    """Whether a file that starts so is one of these pages, given as a pattern without `.aspx`."""
    return bool(re.search(rb"""(?i)<form\b[^<>]{0,200}action=["'][^"'<>]*\b(?:%s)\.aspx""" % pages.encode(), head))


def grid_rows(grid: Tag) -> Iterator[tuple[Tag, dict[str, Tag]]]:
    """Each row, and its cells by their headers in lower case. Tenants choose and order the columns."""
    headers = [words(header).casefold() for header in grid.select("th.rgHeader")]
    for row in grid.select("tr.rgRow, tr.rgAltRow"):
        yield row, dict(zip(headers, row.find_all("td", recursive=False), strict=False))


def postback(page: Tag, url: str, changes: dict[str, str]) -> Request:
    """The page's form, as a browser sends it with these fields changed."""
    inputs = page.select("input[name][type=hidden], input[name][type=text]:not([disabled])")
    fields = {str(field["name"]): str(field.get("value", "")) for field in inputs}
    for choice in page.select("select[name]"):
        if option := choice.select_one("option[selected]") or choice.select_one("option"):
            fields[str(choice["name"])] = str(option.get("value", ""))
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    return Request(urljoin(url, form_address(page)), "POST", headers=headers, data=urlencode(fields | changes))


def next_grid_page(page: Tag, grid: Tag, url: str) -> Request | None:
    link = grid.select_one("a.rgCurrentPage + a[href]")
    target = _POSTBACK_TARGET.search(str(link["href"])) if link else None
    return postback(page, url, {"__EVENTTARGET": target[1], "__EVENTARGUMENT": ""}) if target else None
