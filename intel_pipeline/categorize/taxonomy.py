"""The categories: those of the taxonomy file, then those that people approved."""

import re
from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from sqlalchemy import Connection
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.categorize.learned import load_learned
from intel_pipeline.categorize.model import Category
from intel_pipeline.errors import UserError
from intel_pipeline.settings.models import ModelSettings
from intel_pipeline.store.tables.labels import added_categories

__all__ = [
    "Category",
    "add_category",
    "bundled_taxonomy",
    "file_taxonomy",
    "load_taxonomy",
    "product_names",
    "with_added",
]

BUNDLED_FILE = Path(__file__).parent / "data" / "taxonomy.yaml"
MAX_FILE_BYTES = 500_000
SLUG = r"^[a-z0-9]+([-_][a-z0-9]+)*$"


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    slug: str = Field(pattern=SLUG)
    name: str | None = None
    description: str = Field(min_length=1)
    examples: tuple[str, ...] | None = None
    terms: tuple[str, ...] | None = None
    products: tuple[str, ...] | None = None
    solutions: tuple[str, ...] | None = None
    general: bool = False

    def to_category(self) -> Category:
        name = self.name or re.sub("[-_]", " ", self.slug).capitalize()
        lists = (self.examples or (), self.terms or (), self.products or ())
        return Category(self.slug, name, self.description, *lists, general=self.general, solutions=self.solutions or ())


def load_taxonomy(conn: Connection | None = None) -> list[Category]:
    """Without a connection, the approved categories come from the home's copy."""
    return with_added(load_learned(conn).categories)


def with_added(added: list[Category]) -> list[Category]:
    listed = file_taxonomy()
    slugs = {category.slug for category in listed}
    return listed + [category for category in added if category.slug not in slugs]


def file_taxonomy() -> list[Category]:
    return _read(ModelSettings().taxonomy_file or BUNDLED_FILE)


def product_names() -> list[str]:
    return [name for category in file_taxonomy() for name in category.products]


def bundled_taxonomy() -> list[Category]:
    return _read(BUNDLED_FILE)


def add_category(conn: Connection, category: Category) -> None:
    """Add an approved category, or replace an added one that has its slug."""
    if not re.match(SLUG, category.slug):
        raise UserError(f"{category.slug!r} cannot be a category's slug: use lower-case letters, digits and hyphens.")
    if any(category.slug == listed.slug for listed in file_taxonomy()):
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
        loaded = yaml.safe_load(content)
    except (yaml.YAMLError, RecursionError) as error:
        raise UserError(f"The taxonomy file {path} is not valid YAML: {' '.join(str(error).split())}") from None
    entries = loaded.get("categories") if isinstance(loaded, dict) else loaded
    if not isinstance(entries, list) or not entries:
        raise UserError(f"The taxonomy file {path} needs a list `categories`, each with a slug and a description.")
    categories = tuple(_category(entry, number, path) for number, entry in enumerate(entries, start=1))
    slug, uses = Counter(category.slug for category in categories).most_common(1)[0]
    if uses > 1:
        raise UserError(f"The taxonomy file {path} lists {slug} more than once.")
    return categories


def _category(entry: Any, number: int, path: Path) -> Category:
    if not isinstance(entry, dict):
        raise UserError(f"Category {number} of {path} needs a `slug` and a `description`.")
    try:
        return _Entry.model_validate(entry).to_category()
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f"Category {number} of {path} is wrong. {problem['loc'][0]}: {problem['msg']}.") from None
