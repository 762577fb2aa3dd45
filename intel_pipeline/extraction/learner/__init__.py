"""Learn a listing's rules from one page: propose rows, choose their fields, and put the best through the gate."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from intel_pipeline.extraction.learner import gate
from intel_pipeline.extraction.learner.earlier import Earlier
from intel_pipeline.extraction.learner.survey import survey
from intel_pipeline.extraction.learner.verdicts import Verdict, decide
from intel_pipeline.extraction.markup import HtmlPage
from intel_pipeline.extraction.rules import Record, Rules
from intel_pipeline.settings.models import DEFAULT_EMBEDDING_MODEL

__all__ = ["Earlier", "LearnedRules", "Verdict", "learn"]

SAMPLE_SIZE = 10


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


def learn(
    page: HtmlPage,
    earlier: Earlier | None = None,
    proposals: Iterable[Rules] = (),
    model: str = DEFAULT_EMBEDDING_MODEL,
) -> LearnedRules:
    """`proposals`, such as an LLM's, compete with the learner's own candidates on the same terms."""
    # Connectors import this package for its vocabulary, and need no numpy.
    from intel_pipeline.extraction.learner.meaning import Meaning, embedding

    found = survey(page, earlier, proposals)
    if not found.candidates:
        return LearnedRules(refusal="the page has no repeated rows")
    weights = gate.fitted_weights()
    meaning = Meaning(embedding(model))
    lists = gate.weigh(found.candidates, earlier)
    lists = gate.shortlist(lists, weights.by_shape, lambda candidate: meaning.of(candidate, found.title, earlier))
    best = gate.best_of(lists, weights.rank)
    confidence = gate.confidence(weights.kind, weights.reading, best)
    verdict, reason = decide(best, confidence, weights)
    rules, records = best.candidate.rules, best.candidate.records
    if verdict == "sure":
        return LearnedRules(rules, records, confidence, sample=records[:SAMPLE_SIZE])
    if verdict == "ask":
        return LearnedRules(confidence=confidence, refusal=reason, proposal=rules, sample=records[:SAMPLE_SIZE])
    return LearnedRules(confidence=confidence, refusal=reason)
