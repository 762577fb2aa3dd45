"""Tells a product or a company from a person, where both are written alike: "Tyler Munis", "Jack Henry"."""

import re
from collections.abc import Iterable
from functools import cached_property

from intel_pipeline.governments.places import state_code, towns_named
from intel_pipeline.signals.known_names import KnownNames
from intel_pipeline.signals.lexicon import ORGANISATION_WORDS, word_kind
from intel_pipeline.signals.people import Person, find_candidates, find_people
from intel_pipeline.text.organisations import LEGAL_FORM

_COMPANY_CHARACTERS = 80
_MOST_COMPANIES = 100
_CITY_PEOPLE = 50_000  # Smaller towns, such as Glen Allen, share their names with too many people.


class Spared:
    """What must survive in one record: known names, those it is told to keep, and those that the record gives."""

    def __init__(self, known: KnownNames, keep: Iterable[str | None], title: str, text: str) -> None:
        self._known, self._title, self._text = known, title, text
        self._kept = [name.lower() for name in keep if name]

    def is_kept(self, name: str) -> bool:
        return any(name.lower() in kept for kept in self._kept)

    def is_named(self, name: str) -> bool:
        """Whether all of it is the name of a product or a company."""
        return self.personal_part(name, Person(0, len(name), "beside")) is None

    def personal_part(self, text: str, person: Person) -> Person | None:
        """The more surely the text marks a person, the more of the name has to be a product's or a company's."""
        name = text[person.start : person.end]
        if self.is_kept(name):
            return None
        if person.cue == "honorific":
            return person
        if _is_city_or_state(name):
            return None
        known = self._known.around(text, person.start, person.end)
        if name.lower() in self._companies or any(_is_whole_name(text, person, *span) for span in known):
            return None
        # "Lawson" is a product, but "Tyler Lawson" is somebody.
        brands = [start for start, end in known if word_kind(text[start:end]) not in ("given", "surname", "word")]
        if brands:
            lead = text[person.start : min(brands)].split()
            if len(lead) > 1:  # A signature: "Maria Okafor Granicus".
                return person._replace(end=len(text[: min(brands)].rstrip()))
            if person.cue == "nearby" or (lead and self._known.starts_a_name(lead[0])):
                return None
        return None if person.cue == "nearby" and name.lower() in self._subjects else person

    @cached_property
    def _companies(self) -> set[str]:
        """Names that the record writes with a legal form somewhere, and may write without one elsewhere."""
        words, found = f"{self._title}\n{self._text}", set()
        for form, _ in zip(LEGAL_FORM.finditer(words), range(_MOST_COMPANIES), strict=False):
            before = words[max(0, form.start() - _COMPANY_CHARACTERS) : form.start()]
            for candidate in find_candidates(before) if not form[0].islower() else ():
                rest = before[candidate.end :]
                if re.fullmatch(r"(?: \w+)*", rest) and ORGANISATION_WORDS.issuperset(rest.lower().split()):
                    found.add(before[candidate.start : candidate.end].lower())
        return found

    @cached_property
    def _subjects(self) -> set[str]:
        """Names in the title that nothing there marks as people."""
        people = {person.start for person in find_people(self._title)}
        named = (found for found in find_candidates(self._title) if found.start not in people)
        return {self._title[found.start : found.end].lower() for found in named}


def _is_city_or_state(name: str) -> bool:
    """Of two words or more, since "Austin" and "Virginia" are first names too."""
    return " " in name and bool(state_code(name) or any(town.population >= _CITY_PEOPLE for town in towns_named(name)))


def _is_whole_name(text: str, person: Person, start: int, end: int) -> bool:
    """A lone first name is a person's, though a vendor goes by it too."""
    return start <= person.start and person.end <= end and word_kind(text[start:end]) != "given"
