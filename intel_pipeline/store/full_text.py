"""How stored text and typed words are spelt before they are compared: without accents, and parted at - and /."""

from typing import Any

from sqlalchemy import ColumnElement, Text, func, literal, text

ENGLISH = text("'english'")
_ACCENTS = r"[\u0300-\u036f]"
_JOINS = r"(?<=\w)-|/"  # PostgreSQL would read "Center/311" as a path, and "FC-8707" as a negative number.


def stored_words(column: str) -> str:
    """The SQL of a generated column. A change needs a migration."""
    plain = f"regexp_replace(normalize({column}, NFKD), '{_ACCENTS}', '', 'g')"
    return f"to_tsvector('english', regexp_replace({plain}, '{_JOINS}', ' ', 'g'))"


def words_in(column: ColumnElement[Any]) -> ColumnElement[Any]:
    return func.to_tsvector(ENGLISH, func.regexp_replace(_unaccented(column), _JOINS, " ", "g"))


def typed_words(typed: str) -> ColumnElement[Any]:
    """As in a web search: with quotes, `or` and `-`. The parts of "body-worn" must stand together."""
    return func.websearch_to_tsquery(ENGLISH, func.regexp_replace(_unaccented(literal(typed)), _JOINS, "_", "g"))


def typed_phrase(typed: str) -> ColumnElement[Any]:
    return typed_words('"' + typed.replace('"', " ") + '"')


def has_part(column: ColumnElement[Any], typed: str) -> ColumnElement[bool]:
    """Whether a name holds what was typed, whatever the case and accents of either."""
    return func.strpos(func.lower(_unaccented(column)), func.lower(_unaccented(literal(typed)))) > 0


def _unaccented(value: ColumnElement[Any]) -> ColumnElement[str]:
    return func.regexp_replace(func.normalize(value, text("NFKD")), _ACCENTS, "", "g", type_=Text)
