"""Removes people's names, e-mail addresses and phone numbers. Roles, vendors, places and bid numbers stay."""

import re
from collections.abc import Iterable
from typing import Any

from intel_pipeline.signals.known_names import KnownNames, known_names
from intel_pipeline.signals.lexicon import word_kind
from intel_pipeline.signals.people import find_people
from intel_pipeline.signals.sparing import Spared
from intel_pipeline.text.organisations import LEGAL_FORM

NAME, EMAIL, PHONE = "[name]", "[email]", "[phone]"

_EMAIL = re.compile(
    (
        r"(?<![\w.+'-])(?:mailto:)?(?P<local>[\w.+'-]{1,80})(?:@| ?[\[(]at[\])] ?)[\w-]+(?:(?:\."
        r"| ?[\[(]dot[\])] ?)[\w-]+)+"
    ),
    re.IGNORECASE,
)
# On 1,537 real notices `phonenumbers` was 19 times slower, and took 15 clause and part numbers for phones.
_EXTENSION = r"(?:,? ?(?i:x|ext\.?|extension) ?\d{1,5})?"
_PHONE = re.compile(
    r"(?=[\d(+])(?<![\w$/.+])(?<!\w-)(?:"
    r"(?P<certain>(?:\+?1[ .-]?)?\(\d{3}\)[ .-]{0,2}\d{3}[ .–-]{0,3}\d{4}|\+ ?\d{1,3}(?:[ .()-]{0,3}\d){7,12})"
    r"|(?P<likely>(?:1[ .-])?[2-9]\d\d[ ./–-]{1,3}\d{3}[ .–-]{1,3}\d{4}|0\d{2,4} \d{3,4} ?\d{3,4})"
    r"|(?P<possible>\d{10,11}|\d{3}[ .-]\d{4}|\d{3}-\d{7}|\(?0\d{1,4}\)?(?:[ ./-]?\d){6,9})"
    rf"){_EXTENSION}(?![-/]?\w)"
)
_PHONE_CUE = re.compile(
    r"(?:\b(?:(?:tele)?phone|tel|ph|call|fax|cell|mobile|dsn|comm|voice)\b(?: (?:number|no|us|at|is|on))*"
    r"|\[email\](?:,? or)?|\b(?:contact|call)\b[^.]{0,40}(?: at| on|,))[\s.:#,;(-]*$",
    re.IGNORECASE,
)
_REFERENCE_CUE = re.compile(
    r"\b(?:bid|solicitation|contract|rf[pqi]|ifb|part|p/n|pn|nsn|model|project|item|order|pin|ref|reference|parcel|apn)"
    r"(?: (?:number|no|nr|id))?[\s.:#]*$",
    re.IGNORECASE,
)
_TITLED_PERSON = re.compile(r"(?:mrs?|ms|miss|mx)\.? \w", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_CONTACT_KEY = re.compile(
    r"(?:^|_| )(?:contacts?|author|poc|username|presenter|sponsors?)(?:[_ ]?(?:full)?_?name)?$", re.I
)
_MAX_CONTACTS = 50


class Redactor:
    """Redacts the fields of one record, knowing its contacts.

    It spares `keep` (the vendor, the buyer), the `known` names, and the companies of its `title` and `text`.
    """

    def __init__(
        self,
        contacts: Iterable[str] = (),
        keep: Iterable[str | None] = (),
        known: KnownNames | None = None,
        title: str = "",
        text: str = "",
    ) -> None:
        self._contacts = [contact[:300] for contact in contacts if contact][:_MAX_CONTACTS]
        self._spared = Spared(known or known_names(), keep, title, text)
        self._names = [name for contact in self._contacts for name in _contact_names(contact)]
        self._names = [name for name in self._names if not self._spared.is_named(" ".join(name))]
        self._numbers = {digits[-10:] for contact in self._contacts if len(digits := re.sub(r"\D", "", contact)) > 6}

    def text(self, text: str) -> str:
        known_words = {word for name in self._names for word in name}
        for address in _EMAIL.finditer(" ".join([text if "@" in text else "", *self._contacts])):
            parts = re.findall(r"[^\W\d_]{3,}", address["local"].lower())
            known_words.update(part for part in parts if word_kind(part) not in ("word", "never"))
        text = self.addresses(text)
        people = [self._spared.personal_part(text, found) for found in find_people(text, frozenset(known_words))]
        for person in filter(None, reversed(people)):
            text = text[: person.start] + NAME + text[person.end :]
        return self._without_contacts(text)

    def addresses(self, text: str) -> str:
        """Only e-mail addresses and phone numbers: for fields that hold an organisation's name."""
        if "@" in text or "at]" in text or "at)" in text:
            text = _EMAIL.sub(EMAIL, text)
        return _PHONE.sub(self._replace_phone, text)

    def json(self, value: Any) -> Any:
        """Every string in nested data. A value filed under a key such as `author` goes whole."""
        if isinstance(value, dict):
            return {
                self.addresses(key): NAME if item and _CONTACT_KEY.search(key) else self.json(item)
                for key, item in value.items()
            }
        if isinstance(value, list):
            return [self.json(item) for item in value]
        if isinstance(value, str):
            return _EMAIL.sub(EMAIL, value) if re.fullmatch(r"https?://\S+", value) else self.text(value)
        return value

    def _replace_phone(self, number: re.Match[str]) -> str:
        before = number.string[max(0, number.start() - 60) : number.start()]
        if number["certain"] or re.sub(r"\D", "", number[0])[-10:] in self._numbers:
            return PHONE
        if number["likely"]:
            return number[0] if _REFERENCE_CUE.search(before) or self._spared.is_kept(number[0]) else PHONE
        return PHONE if _PHONE_CUE.search(before) else number[0]

    def _without_contacts(self, text: str) -> str:
        """The contacts' full names in any letter case or order, which their shape alone would not give away."""
        for name in self._names:
            if name[-1] in text.lower():
                first, last = re.escape(name[0]), re.escape(name[-1])
                middle = "|".join([*map(re.escape, name[1:-1]), r"\w\.?"])
                pattern = rf"\b(?:{first}\s+(?:(?:{middle})\s+){{0,3}}{last}|{last},?\s+(?:{first}|\[name\]))(?!\w)"
                text = re.sub(pattern, NAME, text, flags=re.IGNORECASE)
        return text


def redact(text: str, contacts: Iterable[str] = ()) -> str:
    return Redactor(contacts, text=text).text(text)


def redact_vendor(vendor: str) -> str:
    """A vendor's name stays, unless it is plainly a private person's."""
    is_company = LEGAL_FORM.search(vendor) or "service" in vendor.lower()
    return NAME if _TITLED_PERSON.match(vendor) and not is_company else Redactor().addresses(vendor)


def _contact_names(contact: str) -> list[list[str]]:
    """The names in a contact field, which may also hold roles, offices, numbers or a whole sentence."""
    groups: list[list[str]] = [[]]
    for word in _LETTERS.findall(_EMAIL.sub(" and ", contact).lower()):
        if len(word) > 1 and word_kind(word) == "never":
            groups.append([])
        elif len(word) > 1:
            groups[-1].append(word)
    return [words for words in groups if 1 < len(words) <= 5 and any(word_kind(word) != "word" for word in words)]
