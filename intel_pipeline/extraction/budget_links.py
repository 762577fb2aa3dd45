"""Which of a page's links lead to the government's newest budget and capital plan."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from intel_pipeline.extraction.fiscal_years import first_year

_CAPITAL = re.compile(r"(?i)\bcapital (?:\w+ ){0,3}(?:plan|program|budget)|\bcapital improvement|\bCIP\b")
_BUDGET = re.compile(r"(?i)\bbudgets?\b")
_FINANCE = re.compile(r"(?i)\bfinance\b|\bfinancial (?:services|reports|documents|transparency)\b")
_ABOUT_A_PLAN = re.compile(
    r"(?i)\b(?:agenda|minutes|hearing|meeting|workshop|session|committee|commission|calendar|notice|survey|brief|glance"
    r"|presentation|message|letter|amendment|ordinance|resolution|polic(?:y|ies)|quarter(?:ly)?|monthly|mid ?year|audit"
    r"|actual|billing|award|guide|faq|cover|glossary|map|analyst|rfp|campaign|statement)s?\b"
)
_PART = re.compile(r"(?i)\b(?:section|chapter|appendix|summary|overview|highlights|introduction)\b")
_ADOPTED = re.compile(r"(?i)\b(?:adopted|approved|final)\b")
_DRAFT = re.compile(r"(?i)\b(?:proposed|recommended|draft|tentative|preliminary|requested)\b")
_FILE = re.compile(r"(?i)\bpdf\b|/DocumentCenter/View/|/ViewFile/|show(?:published)?document|[?&]ADID=")
_MEETING_FILE = re.compile(r"(?i)/(?:agenda|minutes)/")
_OTHER_FILE = re.compile(r"(?i)\.(?:xlsx?|docx?|pptx?|csv|zip|jpe?g|png|mp4)$")


class PlanLink(NamedTuple):
    url: str
    kind: str  # "capital", "budget", or "finance" for a department's page, which may lead to them.
    year: int | None
    is_file: bool
    standing: tuple[bool, int]  # Whole before a part, then adopted before proposed.


def budget_link(links: Iterable[tuple[str, str]]) -> str | None:
    """The address for a `budget` source, among a page's (text, absolute address) pairs.

    A standing page is best, as next year's plan will appear on it too.
    """

    def rank(link: PlanLink) -> tuple[object, ...]:
        is_standing = not link.is_file and not link.year
        return link.kind != "finance", is_standing, link.year or 0, link.kind == "budget", link.standing

    found = _plan_links(links)
    return max(found, key=rank).url if found else None


def newest_plans(links: Iterable[tuple[str, str]], page_title: str = "") -> list[PlanLink]:
    """The newest budget and capital plan, or the pages that lead to them. One far older than the other is left out."""
    found, best = _plan_links(links, _kind(page_title)), []
    for kind in ("capital", "budget"):
        if of_kind := [link for link in found if link.kind == kind]:
            best.append(max(of_kind, key=lambda link: (link.year or 0, link.is_file, link.standing)))
    newest = max((link.year or 0 for link in best), default=0)
    return [link for link in best if (link.year or newest) >= newest - 1] or found[:1]


def _plan_links(links: Iterable[tuple[str, str]], page_kind: str | None = None) -> list[PlanLink]:
    found = []
    for text, url in links:
        try:
            parts = urlsplit(url)
        except ValueError:
            continue
        # Folders hold the year of the upload, and ids that look like years.
        name = re.sub(r"[_+]|(?<!\d)-|-(?!\d)", " ", unquote(parts.path.rstrip("/").rpartition("/")[2]))
        name = "" if name.isdigit() else name
        text = " ".join(text.split())
        words, year = f"{text} {name}", first_year(text) or first_year(name)
        is_file = bool(_FILE.search(f"{text} {url}"))
        is_only_a_year = year and len(re.findall(r"[^\W\d]{4,}", text)) <= 2 and page_kind != "finance"
        kind = _kind(text) or _kind(name) or (page_kind if is_only_a_year else None)
        is_other = _ABOUT_A_PLAN.search(words) or _OTHER_FILE.search(name) or (kind == "finance" and is_file)
        is_headline = not is_file and len(text.split()) > (4 if kind == "finance" else 6 + 6 * bool(year))
        is_front_page = parts.path in ("", "/") and not parts.query and not _BUDGET.search(parts.netloc)
        is_no_plan = is_other or is_headline or is_front_page or _MEETING_FILE.search(parts.path)
        if kind and parts.scheme in ("http", "https") and not is_no_plan:
            standing = (not _PART.search(words), bool(_ADOPTED.search(words)) - bool(_DRAFT.search(words)))
            found.append(PlanLink(url.partition("#")[0], kind, year, is_file, standing))
    return found


def _kind(words: str) -> str | None:
    kinds = {"capital": _CAPITAL, "budget": _BUDGET, "finance": _FINANCE}
    return next((kind for kind, pattern in kinds.items() if pattern.search(words)), None)
