"""Finds people's names by their shape and by the words around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from intel_pipeline.governments.places import state_code, towns_named
from intel_pipeline.signals.language import find_mentions
from intel_pipeline.signals.lexicon import ORGANISATION_WORDS, ROLE_WORDS, word_kind
from intel_pipeline.signals.products import find_products

_UPPER = "A-ZÀ-ÖØ-ÞĀ-Ž"
_WORD = rf"[{_UPPER}](?:[^\W\d_]|['’](?![sS]\b)(?=\w)|-(?=[{_UPPER}][^\W\d_])){{0,30}}(?!\w)"
_PARTICLES = frozenset("de del la los da di van von der den bin al el".split())
_TOKEN = re.compile(rf"{_WORD}|\b(?:{'|'.join(_PARTICLES)})\b")
_RUN = re.compile(rf"(?<![\w@/]){_WORD}(?:(?:(?<=\b[A-Z])\. ?| )(?:(?:{'|'.join(_PARTICLES)}) ){{0,2}}{_WORD})*")
_LONGEST_NAME = 5
_CONTEXT = 70

_ROLES = "|".join(sorted(ROLE_WORDS))
_HONORIFIC = re.compile(
    r"\b(?:mrs?|ms|miss|mx|dr|prof|hon|honorable|mayor(?: pro tem)?|council ?(?:members?|man|woman)|councill?or|cllr"
    r"|alder(?:man|woman)|senator|sen\.|rep\.|gov\.|commissioner|[stm]?sgt|capt|lt|maj|col|cpt|ltc|l?cdr)\.? $"
)
_CUE_BEFORE = re.compile(
    rf"\b(?:{_ROLES}|contacts?|contacting|pocs?|attn|attention(?: of)?|c/o|e-?mail(?:ing)?|call(?:ing)?|telephone|phone"
    r"|ask for|notify|reach(?: out to)?|(?:speak|talk|touch) (?:to|with)|rsvp (?:to|with)|sincerely|regards|thanks"
    r"|(?:contact|buyer|officer|poc|full|staff)(?:'s)? (?:name|person|info|information)|name(?=:)|staff(?=:)"
    r"|cc|presenters?"
    r"|(?:questions?|inquiries|enquiries|information)(?=\s?[:?])|sponsors?(?=:)|applicant(?=:)"
    r"|(?:(?:re)?appoint(?:ment of|ing)?|nomination of|honoring|in memory of)"
    r"|(?:submitted|prepared|presented|signed|written|reviewed|moved|seconded|posted) by)"
    r"\)?(?: (?:is|will be|are))?[\s:,?(–—-]*$"
)
_SENT_TO = re.compile(
    r"\b(?:questions?|inquir\w+|enquir\w+|e-?mail\w*|sen[dt]|submit\w*|direct\w*|address\w*|forward\w*|mail\w*"
    r"|deliver\w*|return\w*|refer\w*|responses?|quotes?|proposals?|bids?)\b[^.;]* to:? $"
    r"|\b(?:contact|poc|officer|specialist|buyer|manager)\b[^.;]* (?:is|will be|are):? $"
)
_CUE_AFTER = re.compile(
    r"[\s,;:(<|/–—-]*(?:(?:at|on|via|by|or)\b[\s:]*)?(?:(?:e-?mail|(?:tele)?phone|tel|ph|cell)(?: address"
    r"| number)?[\s.:#]*)?"
    r"(?:at )?[(<]?\[(?:email|phone)\]"
    rf"|(?:\s?[,(/|–—-]\s?|\n| is (?:the|our|your) )(?:the |our )?(?:[\w&.'’]+ ){{0,3}}(?:{_ROLES}|contact)\b"
)
_AND_AFTER_NAME = re.compile(r"(?:[\s,()]|at|\[(?:email|phone)\])*(?:and|or|and/or|&|,|;|/)\s*", re.IGNORECASE)
_CONTACT_TALK = re.compile(
    r"\[(?:email|phone)\]|\b(?:contact\w*|questions?|inquir\w+|enquir\w+|e-?mail\w*|call|reached|appointment|rsvp"
    r"|site visit|walk-?through|(?:more|further|additional) (?:information|details))\b"
)
_ACTS_AFTER = re.compile(
    r",? (?:said|says|told|wrote|asked|who|spoke|will|can|may|is|was|has|of|from|[a-z]+(?:ed|s))\b"
)
_ACTS_BEFORE = re.compile(r"\b(?:said|says|according to|by|with|thank|from|to|see|ask) $")
_MAKER_BEFORE = re.compile(
    r"\b(?:award\w* to|(?:contract|agreement|order|source) (?:with|to)|(?:made|manufactured|supplied|built) by"
    r"|(?:vendor|contractor|awardee|manufacturer|brand|supplier|incumbent)(?: name| is)?:?|fort|camp|uss|uscgc|usns"
    r"|(?:city|county|town|port|university) of|dba) $"
)
_DETERMINER = re.compile(r"\b(?:the|an?|our|its|existing|current|new) $")
_NEXT_WORD = re.compile(r"(?:,(?= ?(?:inc|llc|ltd|llp)\b))? ?(?:& |and (?=sons|associates))?([a-z]+)", re.IGNORECASE)


# What marks a person: "Ms" before the name, a word such as "contact" beside it, or only the drift of its sentence.
Cue = Literal["honorific", "beside", "nearby"]


class Person(NamedTuple):
    start: int
    end: int
    cue: Cue


@dataclass(frozen=True)
class Candidate:
    """Capitalised words that could be a name. `words` leaves out initials and particles."""

    start: int
    end: int
    words: list[str]
    has_initial: bool

    @property
    def is_full(self) -> bool:
        return len(self.words) + self.has_initial > 1

    @property
    def looks_personal(self) -> bool:
        """Shaped like a name even without a cue: it starts with a given name, or ends in a known surname."""
        kinds = [word_kind(word) for word in self.words]
        return self.is_full and "word" not in kinds and (kinds[0] == "given" or kinds[-1] in ("surname", "given"))


def find_people(text: str, known_words: frozenset[str] = frozenset()) -> list[Person]:
    """Where the text names people. `known_words` are lower-case parts of the names of the record's contacts."""
    people: list[Person] = []
    for candidate in find_candidates(text):
        follows_person = bool(people) and bool(_AND_AFTER_NAME.fullmatch(text, people[-1].end, candidate.start))
        if cue := _cue(text, candidate, known_words, follows_person):
            people.append(Person(candidate.start, candidate.end, cue))
    return people


def find_candidates(text: str) -> Iterator[Candidate]:
    for run in _RUN.finditer(text):
        tokens = list(_TOKEN.finditer(text, run.start(), run.end()))
        position = 0
        while position < len(tokens):
            name = _leading_name(tokens[position : position + _LONGEST_NAME])
            if name:
                words = [token[0] for token in name if len(token[0]) > 1 and not token[0].islower()]
                yield Candidate(name[0].start(), name[-1].end(), words, any(len(token[0]) == 1 for token in name))
            position += len(name) or 1


def _leading_name(tokens: list[re.Match[str]]) -> list[re.Match[str]]:
    length = words = 0
    for position, token in enumerate(tokens):
        word = token[0]
        if word.islower() or len(word) == 1:
            is_initial = token.string.startswith(".", token.end())
            if position == 0 and not is_initial:
                break
            continue
        kind = word_kind(word)
        # One ordinary word may be the surname, as in "Priya Stonemason".
        if kind == "never" or (kind == "word" and words != 1 and word.lower() not in _PARTICLES):
            break
        length, words = position + 1, words + 1
        if kind == "word" and word.lower() not in _PARTICLES:
            break
    return tokens[:length]


def _cue(text: str, candidate: Candidate, known_words: frozenset[str], follows_person: bool) -> Cue | None:
    before = text[max(0, candidate.start - _CONTEXT) : candidate.start].lower()
    after = text[candidate.end : candidate.end + _CONTEXT]
    if _HONORIFIC.search(before[-18:]) and not re.search(r"\d \w+ (?:\w+ )?dr\.? $|\bms $", before):
        return None if candidate.is_full and _names_a_thing(candidate, after) else "honorific"
    known = [word.lower() in known_words for word in candidate.words]
    if not candidate.is_full and not known[0] and word_kind(candidate.words[0]) != "given":
        return None
    cue = _cue_in_context(before, after, candidate, known, follows_person)
    if not cue and not _acts(text, candidate, before, after):
        return None
    if _names_a_thing(candidate, after) or _MAKER_BEFORE.search(before):
        return None
    # Nobody is "the Jack Henry".
    return cue if cue == "beside" else None if _DETERMINER.search(before) else "nearby"


def _cue_in_context(
    before: str, after: str, candidate: Candidate, known: list[bool], follows_person: bool
) -> Cue | None:
    if sum(known) > 1:
        return "beside"
    if _mixes_acronym_and_word(candidate.words):
        return None
    cue_before = bool(_CUE_BEFORE.search(before[-40:]))
    cue_after = bool(_CUE_AFTER.match(after.lower()))
    ends_in_word = word_kind(candidate.words[-1]) == "word"
    if not candidate.is_full or (ends_in_word and word_kind(candidate.words[0]) != "given"):
        # A lone name, or one that ends in an ordinary word, needs two signs.
        return "beside" if cue_after + any(known) + (cue_before or bool(_SENT_TO.search(before))) > 1 else None
    if cue_before or cue_after or any(known[-1:]):
        return "beside"
    if ends_in_word or _is_place(candidate):
        return None
    if follows_person or _SENT_TO.search(before):
        return "beside"
    sentence = f"{before.rpartition('. ')[2]} {after.lower().partition('. ')[0]}"
    could_be_name = candidate.looks_personal or not any(word.isupper() and len(word) < 6 for word in candidate.words)
    return "nearby" if could_be_name and _CONTACT_TALK.search(sentence) else None


def _acts(text: str, candidate: Candidate, before: str, after: str) -> bool:
    """A given name and a surname that speak or act in a sentence, and that spaCy also takes for a person."""
    if not candidate.looks_personal or word_kind(candidate.words[0]) != "given" or _is_place(candidate):
        return False
    if not (_ACTS_AFTER.match(after) or _ACTS_BEFORE.search(before)) or re.match(r" [A-Z][a-z]|,? [A-Z]{2}\b", after):
        return False
    # spaCy misses most names in capitals, so it is shown the name in title case.
    lead = text[candidate.start - len(before) : candidate.start]
    passage = lead + text[candidate.start : candidate.end].title() + after
    mentions = find_mentions([passage])[passage]
    return any(found.label == "PERSON" and found.start <= len(lead) < found.end for found in mentions)


def _mixes_acronym_and_word(words: list[str]) -> bool:
    return words[0].isupper() and not words[-1].isupper()


def _is_place(candidate: Candidate) -> bool:
    name = " ".join(candidate.words)
    return bool(state_code(name) or towns_named(name))


def _names_a_thing(candidate: Candidate, after: str) -> bool:
    following = _NEXT_WORD.match(after)
    if following and following[1][0].isupper() and following[1].lower() in ORGANISATION_WORDS:
        # "Jane Roe Contracting Officer" is a person and her role.
        return not ROLE_WORDS.intersection(re.findall(r"[a-z]+", after.lower().partition(",")[0])[:3])
    if not candidate.is_full and _is_place(candidate):
        return True
    return bool(find_products(candidate.words[0])) and word_kind(candidate.words[0]) != "given"
