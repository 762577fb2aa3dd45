"""The weekly synthesis's opening: problems to back and introductions to make. Neither list is ever padded."""

from collections.abc import Iterator
from itertools import islice

from intel_pipeline.insights.model import Insight
from intel_pipeline.insights.weights import PARTS
from intel_pipeline.reports import citations
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.reports.model import Item, Line, Span, joined, line, strong
from intel_pipeline.reports.pursuit_facts import incumbent_fact
from intel_pipeline.reports.wording import dollars
from intel_pipeline.text.wording import counted

MOST = 5
LOWEST_SCORE = 8
WORTH_AN_INTRODUCTION = 5


def problems_to_back(context: ReportContext, in_target: bool = True, most: int = MOST) -> list[Item]:
    """Needs that several buyers share, or that one is buying for right now."""
    lowest = LOWEST_SCORE if in_target else LOWEST_SCORE / 4  # Other buyers count for less in two of the four parts.
    worthy = [
        found
        for found in context.of_type("opportunity")
        if found.details["in_target"] == in_target
        and found.score >= lowest
        and not context.is_general(found.categories)
        and stands_as_a_problem(context, found)
    ]
    return [_problem(context, found) for found in worthy[:most]]


def introductions(context: ReportContext) -> list[Item]:
    return [_introduction(context, match, vendor) for match, vendor in islice(_pairs(context), MOST)]


def stands_as_a_problem(context: ReportContext, opportunity: Insight) -> bool:
    """One buyer's need is told once, and its agenda item is told better as something that can still be won."""
    first, *others = opportunity.details["evidence"]
    is_motion = first["early_sign"] and not first["stage"]
    return bool(others) or not (is_motion or context.has_place(first["signal_id"]))


def score_line(opportunity: Insight) -> Line:
    parts = " × ".join(f"{name} {opportunity.details['parts'][name]:.2f}" for name in PARTS)
    return line(f"Score {opportunity.score:.0f} of 100: {parts}.")


def _problem(context: ReportContext, opportunity: Insight) -> Item:
    details = opportunity.details
    context.used.update([opportunity.id, f"cluster-{details['need_id']}"])
    before = context.history.state(opportunity.id)
    moved = "new" if before is None else None if before == f"{opportunity.score:.0f}" else f"last scored {before}"
    lines = [
        joined(citations.headline(opportunity), moved),
        score_line(opportunity),
        joined(details["supply"], _amounts(opportunity), _thin_evidence(opportunity), by=" "),
        *citations.citations(context, details["evidence"], most=2),
    ]
    return Item(lines, {opportunity.id: f"{opportunity.score:.0f}"})


def _amounts(opportunity: Insight) -> str | None:
    amounts = opportunity.details["amounts"]
    ceilings = f" ({counted(amounts['ceilings'], 'contract ceiling')} left out)" if amounts["ceilings"] else ""
    if not amounts["stated"]:
        return None
    return f"Median amount {dollars(amounts['median_usd'])}, of {amounts['stated']} stated{ceilings}."


def _thin_evidence(opportunity: Insight) -> str | None:
    evidence = opportunity.details["evidence"]
    titles = sum(cited["title_only"] for cited in evidence)
    if titles == len(evidence):
        return "The evidence is only a title." if titles == 1 else "The evidence is only titles."
    return f"For {titles} of {len(evidence)} buyers the evidence is only a title." if titles else None


def _pairs(context: ReportContext) -> Iterator[tuple[Insight, dict[str, str]]]:
    """A startup and a buyer that can still be approached, and that no earlier synthesis paired. Ours come first."""
    matches = [match for match in context.of_type("match") if match.score >= WORTH_AN_INTRODUCTION]
    for match in sorted(matches, key=lambda match: not match.details["vendors"][0]["portfolio"]):
        cited = match.details["evidence"][0]
        startup = next((fit for fit in match.details["vendors"] if fit["portfolio"] or fit["kind"] == "startup"), None)
        is_open = (cited["live"] or cited["early_sign"] or cited["internal"]) and not context.has_place(
            cited["signal_id"]
        )
        if startup and is_open and cited["in_target"] and context.history.state(match.id) != _pair(startup, match):
            yield match, startup


def _pair(startup: dict[str, str], match: Insight) -> str:
    return f"{startup['vendor_id']} {match.details['evidence'][0]['signal_id']}"


def _introduction(context: ReportContext, match: Insight, startup: dict[str, str]) -> Item:
    cited = match.details["evidence"][0]
    context.place(cited["signal_id"])
    context.claims["introduced"].append(cited["signal_id"])
    who = strong(
        f"{startup['name']} → {citations.buyer_name(cited['buyer'], cited['state'])}", citations.insight_url(match.id)
    )
    source = Span("Source", citations.signal_url(cited["signal_id"], cited["url"]))
    lines = [
        joined(
            who,
            "portfolio" if startup["portfolio"] else "not in our portfolio",
            citations.cited_status(cited, context.as_of),
        ),
        joined(citations.quote(cited["passage"]), "(only a title)" if cited["title_only"] else None, source, by=" "),
        line(f"Fit: {startup['reason']} Next step: {match.details['next_step']}"),
    ]
    if (signal := context.holdings.signals.get(cited["signal_id"])) and (held := incumbent_fact(context, signal)):
        lines.insert(2, held)
    return Item(lines, {match.id: _pair(startup, match), context.pursuit_key(cited["signal_id"]): "introduced"})
