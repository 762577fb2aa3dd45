"""Tells by meaning a new product or customer from a banner (a report, an event, a greeting) and from ordinary copy."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import yaml

from intel_pipeline.embedder import embed
from intel_pipeline.vendors.changes.terms import GOVERNMENT

_EXAMPLES = Path(__file__).parents[1] / "data" / "headlines.yaml"
_LOOSENESS = 30  # The inverse of the penalty on weights.
# Each is a feature with a fitted weight: a banner uses such words too.
_CUES = (
    GOVERNMENT,
    re.compile(r"(?i)\b(?:software|product|module|platform|tool|app|portal|system|solution|assistant)\b"),
    re.compile(
        r"(?i)\b(?:introduc(?:ing|es?)|announc(?:ing|es)|launch(?:es|ed|ing)|to launch|unveil|debut|releas(?:e[sd]|ing)"
        r"|roll(?:s|ing) out|(?:now|generally) available|(?:is|['’]s) (?:here|out|live)|has arrived|just shipped|adds\b"
        r"|(?:our|a|the|all-)\s?(?:new|newest|latest)\b)|^(?:new|meet|say hello)\b"
    ),
    re.compile(
        r"(?i)\b(?:select(?:s|ed)|cho(?:oses|se|sen)|picks|taps|(?:go|goes|went|now) live|sign(?:s|ed)"
        r"|adopt(?:s|ed)|partners with|wins|awarded|now (?:serving|uses)|(?:customer|client)(?=$|[,.!:]| in )|deploys"
        r"|implements|(?:switche[sd]|turns) to)\b"
    ),
)


@lru_cache(maxsize=4096)
def headline_chances(sentence: str, model: str) -> dict[str, float]:
    """The chances of `new_product`, `new_customer`, `banner` and `copy`. `model` is the embedding model."""
    return _fitted(model)(sentence)


@cache
def _fitted(model: str) -> Callable[[str], dict[str, float]]:
    """Fitted on first use, in a second or two, so that it suits any embedding model."""
    from sklearn.feature_extraction.text import TfidfVectorizer  # Slow to import.
    from sklearn.linear_model import LogisticRegression

    examples = {text: kind for kind, texts in yaml.safe_load(_EXAMPLES.read_bytes()).items() for text in texts}
    # An embedding says what a sentence is about. Its words say whether that is news.
    words = TfidfVectorizer(ngram_range=(1, 2), binary=True).fit(map(_unnamed, examples))

    def features(sentences: Sequence[str]) -> np.ndarray:
        texts = list(map(_unnamed, sentences))
        cues = [[bool(cue.search(text)) for cue in _CUES] for text in texts]
        return np.hstack([embed(model, texts), words.transform(texts).toarray(), cues])

    head = LogisticRegression(C=_LOOSENESS, max_iter=500).fit(features(list(examples)), list(examples.values()))
    return lambda text: dict(zip(head.classes_.tolist(), head.predict_proba(features([text]))[0].tolist(), strict=True))


def _unnamed(sentence: str) -> str:
    """Which government or year it is tells nothing."""
    return re.sub(r"\b20\d\d\b", "2025", GOVERNMENT.sub("Adams County", sentence))
