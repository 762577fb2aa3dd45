"""Writes a startup's weekly brief: its best five leads, new ones first, fit to forward."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from intel_pipeline.leads.model import KIND_NAMES, Citation, Lead
from intel_pipeline.notify import mrkdwn
from intel_pipeline.notify.mrkdwn import Block
from intel_pipeline.outlets import wording
from intel_pipeline.reports.model import (
    Item,
    Line,
    Printable,
    Section,
    Span,
    joined,
    line,
    one_line,
    plain_text,
    strong,
)
from intel_pipeline.reports.render.blocks import item_block
from intel_pipeline.reports.wording import long_date
from intel_pipeline.text.wording import counted

MOST_LEADS = 5
MOST_SOURCES = 3
LEAD_BLOCK = "lead:"  # The start of the id of a Slack block that tells of a lead.


@dataclass(frozen=True)
class Choice:
    new: list[Lead]
    standing: list[Lead]
    more: int  # Open leads that are left out.

    @property
    def leads(self) -> list[Lead]:
        return self.new + self.standing


def choose(ranked: Sequence[Lead], told: Sequence[Lead], since: date | None, day: date) -> Choice:
    """A lead is new if no brief has told of it, and it is among the best five or was found `since` the last brief.

    An inference takes no better lead's place, and a buyer that was contacted needs no reminder.
    """
    live = [lead for lead in ranked if not lead.is_closed and (lead.deadline or day) >= day]
    to_call = [lead for lead in live if lead.mark is None]
    known = {(lead.id, lead.kind) for lead in told}

    def is_new(rank: int, lead: Lead) -> bool:
        is_fresh = since is not None and (lead.first_seen_on or day) > since and not lead.is_inference
        return (lead.id, lead.kind) not in known and (rank < MOST_LEADS or is_fresh)

    new = [lead for rank, lead in enumerate(to_call) if is_new(rank, lead)][:MOST_LEADS]
    standing = [lead for lead in to_call if lead not in new][: MOST_LEADS - len(new)]
    return Choice(new, standing, len(live) - len(new) - len(standing))


def write_brief(startup_name: str, choice: Choice, day: date) -> Printable:
    groups = {"New this week": choice.new, "Still worth a call": choice.standing}
    sections = [Section(heading, list(map(_item, leads)), numbered=True) for heading, leads in groups.items() if leads]
    footer = (
        "Drawn from the public records of the governments that we watch. Check a date at its source before you act."
    )
    title = f"Who to call this week: {startup_name}, {long_date(day)}"
    return Printable(title, line(_summary(choice)), sections, [line(footer)])


def brief_blocks(brief: Printable, choice: Choice) -> list[Block]:
    """For Slack, with a block for each lead, so that its buttons can follow it."""
    blocks = [mrkdwn.header(one_line(brief.title)), mrkdwn.section(mrkdwn.escape(plain_text(brief.summary)))]
    leads = iter(choice.leads)
    for section in brief.sections:
        blocks.append(mrkdwn.section(f"*{section.heading.upper()}*"))
        for number, item in enumerate(section.items, 1):
            blocks.append(item_block(item, f"{number}. ") | {"block_id": LEAD_BLOCK + next(leads).id})
    return [*blocks, *(mrkdwn.context(mrkdwn.escape(plain_text(spans))) for spans in brief.footer)]


def _summary(choice: Choice) -> str:
    if choice.new:
        sentences = [f"We found {counted(len(choice.new), 'new lead')} for you."]
    else:
        sentences = ["It was a quiet week: we found no new lead for you."]
    if count := len(choice.standing):
        sentences.append(f"{counted(count, 'earlier lead')} {'is' if count == 1 else 'are'} still worth a call.")
    if not (choice.leads or choice.more):
        sentences.append("No lead is open at present.")
    if bids := [lead for lead in choice.leads if lead.deadline]:
        first = min(bids, key=lambda lead: lead.deadline or date.max)
        sentences.append(f"The nearest deadline is {long_date(first.deadline or date.max)}, at {wording.buyer(first)}.")
    if choice.more:
        sentences.append(f"Your page lists {counted(choice.more, 'other lead')}.")
    return " ".join(sentences)


def _item(lead: Lead) -> Item:
    lines = [
        line(strong(wording.headline(lead))),
        line(f"{KIND_NAMES[lead.kind]}. {lead.why}"),
        line(" ".join(wording.background(lead))),
        line(strong("Next step:"), f" {wording.next_step(lead)}"),
        _sources("Sources", lead.citations),
        _sources("Similar buyers", lead.peer_citations),
    ]
    return Item([spans for spans in lines if spans])


def _sources(label: str, citations: Sequence[Citation]) -> Line:
    links = dict.fromkeys(Span(wording.short_source(one), one.url) for one in citations[:MOST_SOURCES])
    return line(f"{label}: ", joined(*links, by="; ")) if links else []
