"""The training set: the bundled invented examples, and what a taxonomy's own words add to them."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from pathlib import Path

import yaml

from intel_pipeline.categorize.model import Category, Document

_FOLDER = Path(__file__).parent / "data" / "examples"

# One topic with both kinds of ending teaches that the ending decides relevance and the topic decides the category.
_TECHNOLOGY_FORMS = ("{} software", "{} management system", "online {} platform", "{} software solution", "{} database")
_PRODUCT_FORMS = ("{} licenses", "{} annual maintenance and support", "{} subscription renewal", "{} upgrade")


@dataclass(frozen=True)
class Example:
    document: Document
    relevant: bool
    category: str | None = None


@cache
def bundled_examples() -> tuple[Example, ...]:
    examples = []
    for path in sorted(_FOLDER.glob("*/*.txt")):
        relevant = path.parent.name == "relevant"
        for line in path.read_text("utf-8").splitlines():
            if line and not line.startswith("#"):
                title, _, text = line.partition(" | ")
                examples.append(Example(Document(title, text), relevant, path.stem if relevant else None))
    return tuple(examples)


def short_titles() -> list[Example]:
    titles = yaml.load(_FOLDER.with_name("short_titles.yaml").read_bytes(), yaml.CSafeLoader)
    return [Example(Document(title), True, slug) for slug in titles for title in titles[slug]]


def topics(category: Category) -> list[str]:
    """The things that a description lists."""
    parts = (part.strip() for part in re.split(r"[,;:.]", category.description))
    return [part for part in parts if part]


def examples_from(category: Category, bundled: Category | None) -> list[Example]:
    """What a category adds to the bundled one of its slug. With none, each subject takes every form, for weight."""
    known = {*bundled.terms, *bundled.solutions, *bundled.products} if bundled else set()
    subjects = [category.name, *topics(category), *(term for term in category.terms if term not in known)]
    products = [product for product in category.products if product not in known]
    if bundled is None:
        titles = [form.format(subject) for subject in subjects for form in _TECHNOLOGY_FORMS]
    else:
        titles = [form.format(subject) for subject, form in zip(subjects, cycle(_TECHNOLOGY_FORMS))]
    titles += [form.format(product) for product, form in zip(products, cycle(_PRODUCT_FORMS))]
    titles += [f"Software for {category.description}", *category.examples]
    return [Example(Document(title), True, category.slug) for title in dict.fromkeys(titles)]
