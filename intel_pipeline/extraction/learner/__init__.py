"""Learn a listing's rules from one page: propose rows, choose their fields, and put each through the gate."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from intel_pipeline.extraction.learner.earlier import Earlier
from intel_pipeline.extraction.learner.fields import draft_rules
from intel_pipeline.extraction.learner.gate import Candidate, judge
from intel_pipeline.extraction.learner.regions import Regions
from intel_pipeline.extraction.learner.rows import propose_rows
from intel_pipeline.extraction.markup import HtmlPage
from intel_pipeline.extraction.rules import Record, Rules, mentions_day

__all__ = ["Earlier", "LearnedRules", "Verdict", "learn"]

Verdict = Literal["sure", "ask", "refused"]
SAMPLE_SIZE = 10

_CLOSE_RIVAL = 0.9


@dataclass(frozen=True)
class LearnedRules:
    """The gate's answer. Only a `sure` one has `rules` and `records`, which may be stored.

    An `ask` has the `proposal` for a person to judge by its `sample`. `refusal` says why the gate is not sure.
    """

    rules: Rules | None = None
    records: list[Record] = field(default_factory=list)
    confidence: float = 0.0
    refusal: str | None = None
    proposal: Rules | None = None
    sample: list[Record] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        return "sure" if self.rules else "ask" if self.proposal else "refused"


def learn(page: HtmlPage, earlier: Earlier | None = None, proposals: Iterable[Rules] = ()) -> LearnedRules:
    """`proposals`, such as an LLM's, compete with the learner's own candidates on the same terms."""
    regions = Regions(page)
    candidates = rank_candidates(page, regions, earlier, proposals)
    if not candidates:
        return LearnedRules(refusal="the page has no repeated rows")
    passed = [candidate for candidate in candidates if not candidate.objection]
    # Where a far stronger list failed the gate, the one that passed is not what the page is about.
    if not passed or passed[0].strength < 0.6 * candidates[0].strength:
        return LearnedRules(confidence=candidates[0].confidence, refusal=candidates[0].objection)
    best = passed[0]
    for other in passed[1:]:
        if _completes(other, best):
            best = other
    for other in passed[1:]:
        if _is_apart(best, other) and _reads_alike(best.rules, other.rules):
            joined = best.rules.model_copy(update={"rows": f"{best.rules.rows} | {other.rules.rows}"})
            both = judge(joined, page, regions, earlier)
            if both and not both.objection and both.strength > best.strength:
                best = both
    sample = best.records[:SAMPLE_SIZE]
    if any(other.strength > _CLOSE_RIVAL * best.strength and _is_apart(best, other) for other in passed):
        return LearnedRules(None, [], best.confidence, "two different lists are equally likely", best.rules, sample)
    return LearnedRules(best.rules, best.records, best.confidence, sample=sample)


def rank_candidates(
    page: HtmlPage, regions: Regions, earlier: Earlier | None, proposals: Iterable[Rules] = ()
) -> list[Candidate]:
    drafts = (draft_rules(selector, layout, page, earlier) for selector, layout in propose_rows(page, regions))
    judged = (judge(rules, page, regions, earlier) for rules in [*proposals, *drafts] if rules)
    return sorted(filter(None, judged), key=lambda candidate: -candidate.strength)


def _completes(whole: Candidate, part: Candidate) -> bool:
    """Whether `part` is only the best-filled section of the list that `whole` reads."""
    known = {record.title for record in part.records}
    kept = known & {record.title for record in whole.records}
    more = [record for record in whole.records if record.title not in known]
    if len(kept) < 0.9 * len(known) or len(more) < 2 or whole.quality.alike < part.quality.alike - 0.1:
        return False
    dated = sum(bool(record.main_date) or mentions_day(record.title) for record in more)
    return dated >= 0.8 * len(more) and whole.strength > 0.5 * part.strength


def _is_apart(one: Candidate, other: Candidate) -> bool:
    """Whether two candidates are different lists, and not two readings or two copies of the same one."""
    if one.rules.layout == "run" or other.rules.layout == "run":
        parents = {element.getparent() for element in one.elements}
        if any(element.getparent() in parents for element in other.elements):
            return False
    for inner, outer in ((one, other), (other, one)):
        boxes = set(outer.elements)
        if any(box in boxes for element in inner.elements for box in (element, *element.iterancestors())):
            return False
    known = {(record.title, record.main_date) for record in one.records}
    return sum((record.title, record.main_date) in known for record in other.records) < len(other.records) / 2


def _reads_alike(one: Rules, other: Rules) -> bool:
    are_xpath = all(rules.rows.startswith(("/", "./")) for rules in (one, other))
    return are_xpath and (one.layout, one.title) == (other.layout, other.title)
