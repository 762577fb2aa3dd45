"""A government's newest budget and capital plan, as signs that money is set aside for technology."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from urllib.parse import urljoin

from bs4 import BeautifulSoup

from intel_pipeline import clock
from intel_pipeline.extraction.budget_lines import BudgetLine, Plan, read_plan
from intel_pipeline.extraction.budget_links import PlanLink, newest_plans
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.extraction.pdf import UnreadablePdf, is_pdf, open_words
from intel_pipeline.records import BUDGET_LINE, RawNotice
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

MOST_HOPS = 3  # From a finance page to the budget's, to the year's, to the file.

# Wide on purpose: it only spares the classifier a budget's thousands of other lines.
TECHNOLOGY = re.compile(
    r"(?i:\b(?:techno|software|hardware|comput|laptop|tablet|server|network|cyber|digit|data|cloud|web|online|portal"
    r"|internet|broadband|fiber|wi-?fi|wireless|radio|tele|phone|camera|video|audio|surveil|dispatch|system|platform"
    r"|automat|electronic|smart|sensor|drone|licens|subscription|application|apps?\b|analytic|record|firewall|meter"
    r"|permitting|payroll|moderniz|migration|virtual|kiosk|scann|access control|communication|intelligen|information))"
    r"|\b(?:IT|ITS|ERP|GIS|CAD|RMS|CRM|CMMS|HRIS|SCADA|AMI|AMR|A?LPR|AVL|AI|CCTV|VoIP|SaaS|PCs?|MD[CT]s?|\w*[39]11)\b"
)
_TECHNOLOGY_SECTION = re.compile(r"(?i:technolog|information s|software|computer)|\bIT\b")
_NO_PURCHASE = re.compile(
    r"(?i)\b(?:salar(?:y|ies)|wages|overtime|fringe|fica|pension|transfers? (?:in|out|to|from)|depreciation"
    r"|debt service|fund balance|charge-?backs?|allocations?|revenues?|fund)$"
    r"|^(?:transfers?|salaries|personnel services)\b"
    r"|^(?:(?:department|office) of )?(?:IT|(?:information )?technology|information (?:systems|services))"
    r"(?: (?:services|department|division|charges))?$|^(?:benefits|personnel|travel|training|supplies|insurance)$"
)


class Budget(Connector):
    """The technology lines of the newest budget and capital plan, from a budget page or a PDF."""

    name = "budget"
    option_names = ()
    serves_one_buyer = True
    only_shows_now = True
    slow_to_read = True
    changes_yearly = True

    def first_requests(self, window: Window) -> Iterable[Request]:
        return [Request(self.source.url)]

    def next_requests(self, window: Window, reply: Reply) -> Iterable[Request]:
        if _is_file(reply):
            return []
        trail = [*reply.request.context.get("trail", []), reply.request.url]
        return [
            Request(link.url, detail=True, context={"year": link.year, "trail": trail, "is_file": link.is_file})
            for link in self._links(reply)
            if link.is_file or len(trail) < MOST_HOPS
        ]

    def rows(self, reply: Reply) -> Iterator[Row]:
        if not _is_file(reply):
            if not reply.url or reply.request.context.get("is_file"):
                raise WrongShape(f"expected a PDF, got {reply.content_type or 'something else'}")
            if not reply.request.detail and not self._links(reply):
                raise WrongShape("the page links to no budget or capital plan")
            return
        plan, day = _read(reply)
        # A summary and a project's own sheet say the same.
        lines = {(line.name.casefold(), *line.amounts.items()): line for line in plan.lines if _may_be_technology(line)}
        seen: Counter[tuple[str, int]] = Counter()
        for line in lines.values():
            key = (line.name.casefold(), plan.year or min(line.amounts))
            seen[key] += 1
            yield {
                "id": digest(*key, seen[key])[:16],  # An adopted plan's line is a version of the proposed one's.
                "name": line.name,
                "section": line.section,
                "page": line.page,
                "amounts": {str(year): f"{amount.normalize():f}" for year, amount in line.amounts.items()},
                "url": f"{reply.url}#page={line.page}" if reply.url else None,
                "day": day and day.isoformat(),
            }

    def to_notice(self, row: Row) -> RawNotice:
        amounts = {int(year): Decimal(amount) for year, amount in row["amounts"].items()}
        by_year = ", ".join(f"FY{year} ${amount:,.0f}" for year, amount in sorted(amounts.items()))
        return RawNotice(
            native_id=row["id"],
            title=row["name"],
            text=f"{row['section']}\n{row['name']}: {by_year}.".strip(),
            url=row["url"],
            buyer=self.source.buyer,
            published_at=parse_instant(row["day"], self.source.timezone),
            amount=f"${sum(amounts.values()):,.0f}",
            notice_type=BUDGET_LINE,
            signal_type="agenda_item",
            extra={"fiscal_year": min(amounts), "amounts_by_year": row["amounts"], "page": row["page"]},
        )

    def _links(self, reply: Reply) -> list[PlanLink]:
        page = BeautifulSoup(reply.content(), "lxml")
        base = page.select_one("base[href]")
        base_url = _absolute(reply.url, str(base["href"])) if base else reply.url
        passed = {*reply.request.context.get("trail", []), reply.request.url, reply.url}
        links = [(link.get_text(" "), _absolute(base_url, str(link["href"]))) for link in page.select("a[href]")]
        fresh = [(text, url) for text, url in links if url.partition("#")[0] not in passed]
        return newest_plans(fresh, page.title.get_text() if page.title else "")


def _absolute(base: str, href: str) -> str:
    try:
        return urljoin(base, href.strip())
    except ValueError:
        return ""


def _is_file(reply: Reply) -> bool:
    return is_pdf(reply.stream().read(1024))


def _read(reply: Reply) -> tuple[Plan, date | None]:
    """With the day on which it appeared, if that is known. An old plan must not look like news."""
    try:
        with open_words(reply.content()) as (pages, created_on):
            plan = read_plan(pages, reply.request.context.get("year"))
    except UnreadablePdf as error:
        raise WrongShape(str(error)) from error
    if not plan.has_tables:
        raise WrongShape("the PDF has no table of figures under fiscal years, or is a scan")
    days = [created_on, date(plan.year, 12, 31) if plan.year else None]
    return plan, min((day for day in days if day and day <= clock.today()), default=None)


def _may_be_technology(line: BudgetLine) -> bool:
    """A department's whole budget, its pay and its transfers buy nothing that is named."""
    is_hinted = TECHNOLOGY.search(line.name) or _TECHNOLOGY_SECTION.search(line.section)
    return bool(is_hinted) and not _NO_PURCHASE.search(line.name)
