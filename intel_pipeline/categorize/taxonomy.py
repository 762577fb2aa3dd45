"""The topic tree: the categories and needs of the taxonomy file, then those that people approved."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from sqlalchemy import Connection
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.categorize.learned import Learned, load_learned, settings_in
from intel_pipeline.categorize.model import Category, Need
from intel_pipeline.errors import UserError
from intel_pipeline.settings import Settings
from intel_pipeline.settings.models import ModelSettings
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.labels import added_categories
from intel_pipeline.text.words import unaccented

BUNDLED_FILE = Path(__file__).parent / "data" / "taxonomy.yaml"
MAX_FILE_BYTES = 500_000
SLUG = r"^[a-z0-9]+([-_][a-z0-9]+)*$"


class _Words(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    terms: tuple[str, ...] | None = None
    products: tuple[str, ...] | None = None
    solutions: tuple[str, ...] | None = None


class _NeedEntry(_Words):
    name: str = Field(pattern="[A-Za-z0-9]")
    slug: str | None = Field(None, pattern=SLUG)
    phrases: tuple[str, ...] | None = None

    def to_need(self, category: str) -> Need:
        phrases = (*(self.solutions or ()), *(self.terms or ()), *(self.phrases or ())) or (self.name,)
        return Need(self.slug or slug_of(self.name), self.name, category, phrases, self.products or ())


class _Entry(_Words):
    slug: str = Field(pattern=SLUG)
    name: str | None = None
    description: str = Field(min_length=1)
    examples: tuple[str, ...] | None = None
    general: bool = False
    needs: tuple[_NeedEntry, ...] | None = None

    def to_category(self) -> Category:
        name = self.name or re.sub("[-_]", " ", self.slug).capitalize()
        terms, products, solutions = (
            [phrase for part in (self, *(self.needs or ())) for phrase in getattr(part, kind) or ()]
            for kind in ("terms", "products", "solutions")
        )
        needs = [need.to_need(self.slug) for need in self.needs or ()]
        examples = self.examples or ()
        return Category(self.slug, name, self.description, examples, terms, products, self.general, solutions, needs)


def slug_of(name: str) -> str:
    words = re.findall(r"[a-z0-9]+", unaccented(name).lower())
    return "-".join(word for word in words if word != "and")[:60].strip("-")


def load_taxonomy(conn: Connection | Settings) -> list[Category]:
    return with_added(load_learned(conn), settings_in(conn))


def with_added(learned: Learned, settings: ModelSettings) -> list[Category]:
    listed = file_taxonomy(settings)
    slugs = {category.slug for category in listed}
    added = [category for category in learned.categories if category.slug not in slugs]
    needs = [*(need for category in added for need in category.needs), *learned.needs]
    return _with_needs([*listed, *(replace(category, needs=()) for category in added)], needs)


def file_taxonomy(settings: ModelSettings) -> list[Category]:
    return _read(settings.taxonomy_file or BUNDLED_FILE)


def product_names(settings: ModelSettings) -> list[str]:
    return [name for category in file_taxonomy(settings) for name in category.products]


def bundled_taxonomy() -> list[Category]:
    return _read(BUNDLED_FILE)


def add_category(conn: Connection, category: Category) -> None:
    """Add an approved category, or replace an added one that has its slug."""
    if not re.match(SLUG, category.slug):
        raise UserError(f"{category.slug!r} cannot be a category's slug: use lower-case letters, digits and hyphens.")
    if any(category.slug == listed.slug for listed in file_taxonomy(settings_of(conn))):
        raise UserError(f"The taxonomy file already has a category {category.slug}.")
    content = {
        "name": category.name,
        "description": category.description,
        "examples": list(category.examples),
        "terms": list(category.terms),
    }
    statement = insert(added_categories).values(slug=category.slug, **content)
    conn.execute(statement.on_conflict_do_update(index_elements=["slug"], set_=content))
    load_learned(conn)  # Refreshes the home's copy.


def _read(path: Path) -> list[Category]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError(f"The taxonomy file {path} is over the limit of {MAX_FILE_BYTES:,} bytes.")
        return list(_parse(path.read_bytes(), path))
    except OSError as error:
        raise UserError(f"The taxonomy file {path} cannot be read: {error.strerror}.") from None


@lru_cache(maxsize=4)
def _parse(content: bytes, path: Path) -> tuple[Category, ...]:
    try:
        # The C loader is ten times as fast, but a user's deeply nested file would overflow its stack.
        loaded = yaml.load(content, yaml.CSafeLoader if path == BUNDLED_FILE else yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise UserError(f"The taxonomy file {path} is not valid YAML: {' '.join(str(error).split())}") from None
    entries = loaded.get("categories") if isinstance(loaded, dict) else loaded
    if not isinstance(entries, list) or not entries:
        raise UserError(f"The taxonomy file {path} needs a list `categories`, each with a slug and a description.")
    categories = tuple(_category(entry, number, path) for number, entry in enumerate(entries, start=1))
    needs = [need for category in categories for need in category.needs]
    for names in ([one.slug for one in categories], [one.slug for one in needs], [one.name for one in needs]):
        if repeated := [name for name, uses in Counter(names).items() if uses > 1]:
            raise UserError(f"The taxonomy file {path} lists {repeated[0]} more than once.")
    if path == BUNDLED_FILE:
        return categories
    without_needs = {category.slug for category in categories if not category.needs}
    inherited = [need for category in bundled_taxonomy() if category.slug in without_needs for need in category.needs]
    return tuple(_with_needs(categories, inherited))


def _with_needs(categories: Sequence[Category], more: Sequence[Need]) -> list[Category]:
    """A need whose slug or name is taken, or whose category is gone, is left out."""
    slugs = {need.slug for category in categories for need in category.needs}
    names = {need.name for category in categories for need in category.needs}
    new = [need for need in more if need.slug not in slugs and need.name not in names]
    return [
        replace(category, needs=[*category.needs, *(need for need in new if need.category == category.slug)])
        for category in categories
    ]


def _category(entry: Any, number: int, path: Path) -> Category:
    if not isinstance(entry, dict):
        raise UserError(f"Category {number} of {path} needs a `slug` and a `description`.")
    try:
        return _Entry.model_validate(entry).to_category()
    except ValidationError as error:
        problem = error.errors()[0]
        field = " ".join(str(part + 1) if isinstance(part, int) else part for part in problem["loc"])
        raise UserError(f"Category {number} of {path} is wrong. {field}: {problem['msg']}.") from None
