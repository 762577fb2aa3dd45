"""What a list is about, by the embeddings of its rows, of the words over it and of the page's title."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import yaml

from intel_pipeline import embedder
from intel_pipeline.extraction.learner import vocabulary as words
from intel_pipeline.extraction.learner.earlier import Earlier
from intel_pipeline.extraction.learner.introductions import Introduction
from intel_pipeline.extraction.learner.shape import Features, spread
from intel_pipeline.extraction.learner.survey import Candidate
from intel_pipeline.extraction.rules import Record
from intel_pipeline.settings.models import DEFAULT_EMBEDDING_MODEL

Embed = Callable[[Sequence[str]], np.ndarray]

_KINDS_FILE = Path(__file__).with_name("kinds.yaml")
_LISTED = ("bids", "meetings")
_SAMPLE_ROWS = 4
_LONGEST_ROW = 140
_SHARPNESS = 15
_SHORTEST_SENTENCE = 4


@cache
def embedding(model: str) -> Embed:
    """The weights hold for the default model alone, so `model` counts only as a folder with a copy of it."""
    return partial(embedder.embed, model if Path(model, embedder.ONNX_FILE).is_file() else DEFAULT_EMBEDDING_MODEL)


@cache
def _example_vectors(embed: Embed) -> dict[str, dict[str, np.ndarray]]:
    examples = yaml.safe_load(_KINDS_FILE.read_text("utf-8"))
    return {
        view: {kind: embed([*map(_plain, texts)]) for kind, texts in kinds.items()} for view, kinds in examples.items()
    }


def _plain(text: str) -> str:
    """Which number a row has says nothing about its kind."""
    return re.sub(r"\d+", "1", text[:_LONGEST_ROW])


class Meaning:
    """Compares texts with the examples in kinds.yaml. It embeds each text once."""

    def __init__(self, embed: Embed) -> None:
        self._embed = embed
        self._known: dict[str, np.ndarray] = {}
        self._kinds = _example_vectors(embed)

    def of(self, candidate: Candidate, page_title: str, earlier: Earlier | None) -> Features:
        first, last = candidate.introductions
        sample = spread(candidate.records, _SAMPLE_ROWS)
        rows = self._likeliest("rows", [record.text for record in sample])
        titles = self._likeliest("rows", [record.title for record in sample])
        heading = self._likeliest("headings", [first.heading])
        page = self._likeliest("headings", [page_title])
        features = {
            f"{view}_{kind}": value
            for view, kinds in (("rows", rows), ("titles", titles), ("heading", heading), ("page", page))
            for kind, value in [*kinds.items(), ("listed", sum(kinds[kind] for kind in _LISTED))]
        }
        sentences = [line for line in first.lines if len(line.split()) >= _SHORTEST_SENTENCE]
        features["says_gone"] = max((self._likeliest("lines", [line])["gone"] for line in sentences), default=0)
        features["introduced_as_listed"] = max(features["heading_listed"], features["page_listed"])
        features["awarded"] = max(self._awarded(first), self._awarded(last))
        if earlier:
            features |= self._change(candidate.records, rows, features["awarded"], earlier)
        return features

    def _change(self, records: list[Record], rows: Features, awarded: float, earlier: Earlier) -> Features:
        new, old = ([record.title for record in spread(some, _SAMPLE_ROWS)] for some in (records, earlier.records))
        was = self._likeliest("rows", old)
        now = self._likeliest("rows", new)
        had_awards = max(was["awards"], self._awarded(earlier.introduction))
        return {
            "titles_unlike_earlier": 1 - float((self._vectors(new) @ self._vectors(old).T).max(axis=1).mean()),
            "kind_changed": sum(abs(now[kind] - was[kind]) for kind in was) / 2,
            "turned_to_awards": max(0, max(awarded, rows["awards"]) - had_awards) * (1 - was["meetings"]),
        }

    def _awarded(self, introduction: Introduction) -> float:
        """How surely these words introduce purchases that are over."""
        heading = introduction.heading
        if words.says_bids_are_over(heading):  # Embeddings put "closed bids" next to "open bids".
            return 1
        by_heading = self._likeliest("headings", [heading])["awards"]
        return max(by_heading, self._likeliest("columns", [introduction.columns])["awards"])

    def _likeliest(self, view: str, texts: Sequence[str]) -> Features:
        """Each kind's share of the texts, by its nearest example. No kind has any where there are no words."""
        kinds = self._kinds[view]
        if not (texts := [text for text in texts if text]):
            return dict.fromkeys(kinds, 0.0)
        vectors = self._vectors(texts)
        nearness = np.array([(vectors @ examples.T).max(axis=1) for examples in kinds.values()])
        shares = np.exp(_SHARPNESS * nearness)
        return dict(zip(kinds, (shares / shares.sum(axis=0)).mean(axis=1).tolist(), strict=True))

    def _vectors(self, texts: Sequence[str]) -> np.ndarray:
        plain = [_plain(text) for text in texts]
        if new := [text for text in dict.fromkeys(plain) if text not in self._known]:
            self._known.update(zip(new, self._embed(new), strict=True))
        return np.array([self._known[text] for text in plain])
