"""What known words, product names, codes and the buyer add to the model's scores."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from intel_pipeline.categorize.codes import named_functions
from intel_pipeline.categorize.gist import TEXT_CHARACTERS, Gist
from intel_pipeline.categorize.legislative import TECHNOLOGY_OFFICE, is_bill
from intel_pipeline.categorize.lexicon import phrases, word_lists
from intel_pipeline.categorize.model import Category
from intel_pipeline.categorize.taxonomy import bundled_taxonomy
from intel_pipeline.text.words import Phrases, stems

WEIGHTS_FILE = Path(__file__).parent / "data" / "weights.json"  # Written by benchmarks/relevance.py.
_IT = re.compile(r"\bIT\b")
_SOLUTION_NOUNS = {"solution", "platform", "portal", "app", "technology"}  # A title's last noun is what is bought.


@cache
def weights() -> dict[str, dict[str, float]]:
    """The log-odds that each clue, and the head's score, adds to the `gate` and to the `categories`."""
    return json.loads(WEIGHTS_FILE.read_bytes())


class Clues:
    def __init__(self, taxonomy: Sequence[Category]) -> None:
        self._column = {category.slug: index for index, category in enumerate(taxonomy)}
        self._width = len(taxonomy) + 1
        # A bundled category that the taxonomy keeps lends it its words. A dropped one speaks for "none of these".
        bundled = bundled_taxonomy()
        replaced = any(slug not in {category.slug for category in bundled} for slug in self._column)
        lenders = [category for category in bundled if category.slug in self._column or not replaced]
        sources = [*lenders, *taxonomy]
        self._term_columns = self._columns_by_phrase(
            [(category.slug, (*category.terms, *category.solutions)) for category in sources]
        )
        self._product_columns = self._columns_by_phrase([(category.slug, category.products) for category in sources])
        self._terms = Phrases(self._term_columns)
        self._products = Phrases(product for category in (*bundled, *taxonomy) for product in category.products)
        # Many bids name a kind of product, such as "Time and Attendance", with no word of technology beside it.
        solutions = [solution for category in (*bundled, *taxonomy) for solution in category.solutions]
        self._solutions = Phrases(solutions)
        self._technology = Phrases([*word_lists()["technology"], *solutions])
        self._general = sorted({self._column_of(category.slug) for category in sources if category.general})

    def gate_clues(self, gist: Gist) -> dict[str, float]:
        title, body = _plain_senses(gist.title_words), _plain_senses(gist.body_words)
        product_in_title = bool(self._products.find(title))
        return {
            "always": 1,
            "technology_in_title": bool(self._technology.find(title)),
            "technology_in_body": _saturate(len(self._technology.find(body))),
            "solution_in_title": bool(self._solutions.find(title)),
            "product": product_in_title or bool(self._products.find(body)),
            "product_in_title": product_in_title,
            "ends_in_solution": bool(title) and title[-1] in _SOLUTION_NOUNS,
            "hints_in_title": _saturate(len(phrases("hints").find(title))),
            "hints_in_body": _saturate(len(phrases("hints").find(body)) / 2),
            "other_subject": bool(phrases("other_subjects").find(title)),
            "codes": gist.code_weight,
            "it_in_title": bool(_IT.search(gist.title)),
            "ends_in_system": title[-1:] == ["system"],
            **self._legislative_clues(gist),
        }

    def _legislative_clues(self, gist: Gist) -> dict[str, float]:
        """An ordinance may name its subject late, and its sponsor says more than a notice's buyer does."""
        document = gist.document
        wording = f"{document.title[:TEXT_CHARACTERS]} {document.text[:TEXT_CHARACTERS]}" if gist.legislative else ""
        rest, offices = TECHNOLOGY_OFFICE.subn(" ", " ".join(wording.split()))
        words, bill = _plain_senses(stems(rest)), is_bill(wording)
        return {
            "legislative": gist.legislative,
            "bill": bill,
            "technology_office": offices > 0 and not bill,
            "technology_in_wording": _saturate(len(self._technology.find(words))),
            "product_in_wording": bool(self._products.find(words)),
        }

    def category_clues(self, gist: Gist) -> dict[str, np.ndarray]:
        in_title = self._products.find(gist.title_words)
        products = in_title | self._products.find(gist.body_words)
        # A reseller's or a platform's name stands beside most products, so a general one says less.
        specific = self._tally(in_title, self._product_columns)
        specific[self._general] = 0
        coded = [self._column[slug] for slug in named_functions(gist.document.codes) if slug in self._column]
        return {
            "title": self._tally(self._terms.find(gist.title_words), self._term_columns),
            "body": self._tally(self._terms.find(gist.body_words), self._term_columns),
            "product": self._tally(products, self._product_columns),
            "product_in_title": specific,
            "buyer": self._tally(self._terms.find(stems(gist.document.buyer or "")), self._term_columns),
            "codes": np.bincount(coded, minlength=self._width).astype(float),
            "general": np.bincount(self._general, minlength=self._width).astype(float),
        }

    def gate(self, gist: Gist) -> float:
        return sum(weights()["gate"][name] * value for name, value in self.gate_clues(gist).items())

    def categories(self, gist: Gist) -> np.ndarray:
        weight = weights()["categories"]
        return np.sum([weight[name] * clue for name, clue in self.category_clues(gist).items()], axis=0)

    def _column_of(self, slug: str) -> int:
        return self._column.get(slug, self._width - 1)

    def _columns_by_phrase(self, lists: Sequence[tuple[str, Sequence[str]]]) -> dict[str, set[int]]:
        columns = defaultdict(set)
        for slug, listed in lists:
            for phrase in listed:
                columns[" ".join(stems(phrase))].add(self._column_of(slug))
        return dict(columns)

    def _tally(self, found: set[str], columns: dict[str, set[int]]) -> np.ndarray:
        hits = [column for phrase in found for column in columns.get(phrase, ())]
        return _saturate(np.bincount(hits, minlength=self._width))


def _plain_senses(words: Sequence[str]) -> list[str]:
    kept = list(words)
    for start, end in phrases("other_senses").spans(words):
        kept[start:end] = [""] * (end - start)
    return kept


def _saturate(count: Any) -> Any:
    """1 for one hit, and never more than 2."""
    return 2 - 2 * 0.5**count
