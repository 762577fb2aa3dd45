"""Compares two snapshots of a page by meaning. A new date, banner, wording or order is no change."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from rapidfuzz import fuzz, process

from intel_pipeline.embedder import embed
from intel_pipeline.vendors.changes.events import announced, is_banner
from intel_pipeline.vendors.changes.plans import price_list
from intel_pipeline.vendors.changes.prices import price_changes
from intel_pipeline.vendors.changes.snapshot import Statement
from intel_pipeline.vendors.changes.terms import EXECUTIVE, GOVERNMENT, MONEY, amount_of
from intel_pipeline.vendors.model import Change, ChangeType

# More edits than this are a new site, whose statements cannot be paired with the old one's.
MOST_EDITS = 200

_SAME_WORDS = 85
_SAME_MEANING = 0.8
_SAME_NAME_MEANING = 0.85
_LONGEST_NAME_WORDS = 8

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_PASSING = re.compile(rf"\b(?:{_MONTH}|(?:mon|tues|wednes|thurs|fri|satur|sun)day|[ap]m)\b|\d+(?:st|nd|rd|th)?|[\W_]")
_SECTIONS = {
    "customers": re.compile(r"customers|clients|trusted by|used by|who we serve|we (?:serve|work with)", re.I),
    "product": re.compile(r"\b(?:products?|solutions|modules|suite|what we (?:offer|make|build))\b", re.I),
    "team": re.compile(r"leadership|\bteam\b|management$|executives|founders", re.I),
    "blog": re.compile(r"\b(?:news|blog|press|events|careers|jobs|resources|faq|testimonials)\b", re.I),
}
_NO_NAME = re.compile(
    r"^(?:learn|read|see|view|get|book|request|contact|why|how|what|join|sign|try|watch|our|more|all|and|ready)\b|[?!]$",
    re.IGNORECASE,
)


def page_changes(before: Sequence[Statement], after: Sequence[Statement], kind: str, model: str) -> list[Change]:
    """`kind` is what the site calls the page: home, product, pricing, customers, team or blog."""
    edit = _Edit(before, after, kind, model)
    changes = list(price_changes(price_list(before, kind), price_list(after, kind)))
    if len(edit.added) <= MOST_EDITS:
        changes += [*edit.announcements(), *edit.customers(), *edit.leaders(), *edit.products()]
    return _distinct(changes)


def _gist(text: str) -> str:
    return " ".join(_PASSING.sub(" ", text.casefold()).split())


@dataclass
class _Edit:
    before: Sequence[Statement]
    after: Sequence[Statement]
    kind: str
    model: str  # The embedding model.

    @cached_property
    def added(self) -> list[Statement]:
        return _only_in(self.after, self.before)

    @cached_property
    def removed(self) -> list[Statement]:
        return _only_in(self.before, self.after)

    def announcements(self) -> Iterator[Change]:
        for statement in self.added:
            if event := announced(statement.text, self.model):
                earlier = [old.text for old in self.removed[:MOST_EDITS] if announced(old.text, self.model) == event]
                if not _says_the_same(self.model, statement.text, earlier, _SAME_MEANING):
                    yield Change(event, _subject(event, statement.text), None, statement.text)

    def customers(self) -> Iterator[Change]:
        old, new = self._customers(self.before), self._customers(self.after)
        for name in _unnamed_in(self.before, new):
            if not is_banner(new[name], self.model):
                yield Change("new_customer", name, None, new[name])
        # A list that is all gone has moved, or was not drawn.
        for name in _unnamed_in(self.after, old) if new else ():
            # Old news leaves a page, and the customer stays.
            if not is_banner(old[name], self.model) and not announced(old[name], self.model):
                yield Change("lost_customer", name, old[name], None)

    def leaders(self) -> Iterator[Change]:
        old, new = self._leaders(self.before), self._leaders(self.after)
        for role, holders in new.items() if old else ():
            for person in holders.keys() - old.get(role, {}).keys():
                left = [text for name, text in old.get(role, {}).items() if name not in holders]
                if not any(fuzz.token_set_ratio(person, name) >= _SAME_WORDS for name in old.get(role, ())):
                    yield Change("leadership", role, left[0] if left else None, holders[person])
        for role in old.keys() - new.keys() if new else ():
            for person in _unnamed_in(self.after, old[role]):
                yield Change("leadership", role, old[role][person], None)

    def products(self) -> Iterator[Change]:
        old = [statement for statement in self.before if self._is_product(statement)]
        gone = [statement.text for statement in self.removed if self._is_product(statement)]
        for statement in self.added if old else ():
            if not self._is_product(statement) or _says_the_same(self.model, statement.text, gone, _SAME_NAME_MEANING):
                continue
            if announced(statement.text, self.model) or is_banner(statement.text, self.model):
                continue
            under_it = [other for other in self.after if other.headings[-1:] == (statement.text,)]
            # A new title above what was there before is a new name, not a new product.
            if under_it and not any(other in self.added for other in under_it):
                continue
            description = f": {under_it[0].text}" if under_it else ""
            yield Change("new_product", statement.text, None, statement.text + description)

    def _section(self, statement: Statement) -> str:
        """What the nearest heading that says so makes of a statement, else the kind of page."""
        found = (
            name for text in reversed(statement.headings) for name, words in _SECTIONS.items() if words.search(text)
        )
        return next(found, self.kind)

    def _customers(self, page: Sequence[Statement]) -> dict[str, str]:
        found: dict[str, str] = {}
        for statement in page:
            if self._section(statement) != "customers" or statement.is_product_link:
                continue
            names = GOVERNMENT.findall(statement.text)
            if not names and _is_name(statement) and not _SECTIONS["customers"].search(statement.text):
                names = [] if statement.is_aside and statement.card else [statement.text]
            found |= {name.rstrip("."): statement.text for name in names}
        return found

    def _leaders(self, page: Sequence[Statement]) -> dict[str, dict[str, str]]:
        """By role: each holder's name, and the words that gave it."""
        roles: dict[str, dict[str, str]] = defaultdict(dict)
        for statement in page:
            role = EXECUTIVE.search(statement.text)
            if role and self._section(statement) == "team" and len(statement.text.split()) <= 12:
                beside = statement.card.partition(statement.text)[0] or " ".join(statement.headings[-1:])
                in_line = _person(statement.text[: role.start()]) or _person(statement.text[role.end() :])
                if person := in_line or _person(beside):
                    roles[_initials(role[0])][person] = statement.text if in_line else f"{person}, {statement.text}"
        return roles

    def _is_product(self, statement: Statement) -> bool:
        if not _is_name(statement):
            return False
        if statement.is_product_link:
            return True
        listed_directly = statement.headings and _SECTIONS["product"].search(statement.headings[-1])
        on_product_page = self.kind == "product" and len(statement.headings) == 1
        return bool(
            not statement.is_aside and self._section(statement) == "product" and (listed_directly or on_product_page)
        )


def _only_in(these: Sequence[Statement], those: Sequence[Statement]) -> list[Statement]:
    def key(statement: Statement) -> tuple[str, tuple[Decimal, ...]]:
        # A second round of funding may differ from the first in its amount alone.
        return _gist(statement.text), tuple(map(amount_of, MONEY.findall(statement.text)))

    known = set(map(key, those))
    return [statement for statement in these if _gist(statement.text) and key(statement) not in known]


def _says_the_same(model: str, text: str, earlier: Sequence[str], threshold: float) -> bool:
    def facts(sentence: str) -> set[Decimal | str]:
        return {*map(amount_of, MONEY.findall(sentence)), *GOVERNMENT.findall(sentence)}

    earlier = [other for other in earlier[:MOST_EDITS] if facts(text) <= facts(other)]
    if not earlier:
        return False
    if process.extractOne(
        _gist(text), list(map(_gist, earlier)), scorer=fuzz.token_set_ratio, score_cutoff=_SAME_WORDS
    ):
        return True
    vectors = embed(model, [text, *earlier])
    return bool((vectors[1:] @ vectors[0]).max() >= threshold)


def _unnamed_in(page: Sequence[Statement], names: dict[str, str]) -> list[str]:
    """Those that the page does not mention in any spelling: "City of Salem" is "Salem, OR"."""
    text = f" {' '.join(_gist(statement.text) for statement in page)} "
    cores = {name: _gist(re.sub(r"^.* of |,.*", "", name)) for name in names}
    return [name for name, core in cores.items() if core and f" {core} " not in text]


def _is_name(statement: Statement) -> bool:
    text = statement.text
    is_short = len(re.split(r": | [–—-] ", text)[0].split()) <= _LONGEST_NAME_WORDS
    return statement.is_name and is_short and text[0].isupper() and not _NO_NAME.search(text) and bool(_gist(text))


def _person(text: str) -> str | None:
    found = re.search(r"\b[A-Z][\w'’.-]+(?: [A-Z][\w'’.-]*){1,3}", re.sub(r"(?i)(?:co-?)?founder|\bof .*", ",", text))
    return found[0] if found and not _SECTIONS["team"].search(found[0]) else None


def _initials(role: str) -> str:
    """One name for "Chief Executive Officer" and "CEO"."""
    words = role.replace("executive", "Executive").split()
    return "".join(word[0] for word in words).upper() if words[-1].lower() == "officer" else role


def _subject(event: ChangeType, sentence: str) -> str:
    about = {"leadership": EXECUTIVE, "new_customer": GOVERNMENT, "lost_customer": GOVERNMENT, "funding": MONEY}
    found = about[event].search(sentence) if event in about else None
    return (_initials(found[0]) if event == "leadership" else found[0]) if found else sentence


def _distinct(changes: list[Change]) -> list[Change]:
    """A headline and its paragraph, or a card and its menu entry, tell of one change."""
    kept: list[Change] = []
    for change in sorted(changes, key=lambda change: -len(change.after or change.before or "")):
        if not any(is_same_change(change, other) for other in kept):
            kept.append(change)
    return kept


def is_same_change(one: Change, other: Change) -> bool:
    if one.type != other.type:
        return False
    if one.type == "price_change":
        return (one.subject, one.after) == (other.subject, other.after)
    if one.type in ("funding", "acquisition"):
        amounts = [set(map(amount_of, MONEY.findall(change.after or ""))) for change in (one, other)]
        return not all(amounts) or bool(amounts[0] & amounts[1])
    return fuzz.token_set_ratio(_gist(one.subject), _gist(other.subject)) >= _SAME_WORDS + 10
