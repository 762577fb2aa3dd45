"""Reduces a document to what it is about: no bid numbers, closing dates or instructions to bidders."""

import re
import unicodedata
from dataclasses import dataclass

from intel_pipeline.categorize.codes import technology_weight
from intel_pipeline.categorize.legislative import is_legislative, subject_of_title, without_form
from intel_pipeline.categorize.lexicon import phrases
from intel_pipeline.categorize.model import Document
from intel_pipeline.text.sentences import sentences
from intel_pipeline.text.words import WORD, stems

TITLE_CHARACTERS = 400
TEXT_CHARACTERS = 1500
BODY_CHARACTERS = 600
SUBJECT_BODY_WORDS = 40
LEAST_NEW_WORDS = 6

_CLOSING = re.compile(r"\bclosing:.*|^\w{1,4}--|\[(?:name|email|e-mail|phone)\]", re.IGNORECASE)
# Four digits, or letters and digits mixed at length, make a reference. 311, P25 and NG911 are words.
_REFERENCE = re.compile(r"\d{4}|^(?=.{6})[^\d]*\d.*\d.*\d|^\d\d?$")
_ANNOUNCEMENT = re.compile(
    r"^.{0,140}?\b(?:(?:invit|solicit|seek|request|accept|issu)\w* [\w ,()]{0,60}?"
    r"(?:proposals?|bids?|submittals?|quotes?|quotations?|qualifications|tenders?)|is soliciting|is seeking|"
    r"has a requirement|purpose of this [\w ]{1,30}? is) (?:for|to|from) ",
    re.IGNORECASE,
)
_ENGLISH = {"the", "of", "and", "for", "to", "with", "is", "will", "this", "on", "at", "by"}
_FOREIGN = set(
    "de des du les et pour une aux sur dans der die und für von zur mit im eines einer del para por y con di "
    "della per dei het van voor een em da dos och för av og til na dla oraz w z pro și pentru ja".split()
)


@dataclass(frozen=True)
class Gist:
    document: Document
    title: str
    body: str
    title_words: list[str]
    body_words: list[str]
    code_weight: float
    foreign: bool
    subject: str  # The text that is embedded.
    legislative: bool = False


def gist_of(document: Document) -> Gist:
    written_title = unicodedata.normalize("NFKC", document.title[:TITLE_CHARACTERS])
    text = unicodedata.normalize("NFKC", document.text[:TEXT_CHARACTERS])
    if legislative := is_legislative(written_title, text):
        whole_title = unicodedata.normalize("NFKC", document.title[:TEXT_CHARACTERS])
        title = _clean(subject_of_title(whole_title)[:TITLE_CHARACTERS])
        body = _body(_beyond(title, without_form(text)), title)
    else:
        title = _clean(written_title)
        body = _body(text, title)
    title_words, body_words = stems(title), stems(body)
    code_weight = technology_weight(document.codes)
    # Embedding is the slow step, and a description adds nothing where codes and words agree that this is no technology.
    plainly_other = code_weight <= -0.5 and title_words and not phrases("technology").find(title_words + body_words)
    opening = "" if plainly_other else " ".join(body.split()[:SUBJECT_BODY_WORDS])
    subject = ". ".join(part for part in (title, opening) if part).lower() or written_title.lower()
    foreign = _is_foreign(document.language, f"{written_title} {text[:BODY_CHARACTERS]}")
    return Gist(document, title, body, title_words, body_words, code_weight, foreign, subject, legislative)


def telling_sentences(text: str) -> list[str]:
    """The sentences that are not instructions to bidders."""
    return [part for part in sentences(text) if not phrases("instructions").find(stems(part))]


def without_references(text: str) -> str:
    """The text with no bid numbers, closing dates or marks of redaction."""
    return " ".join(_without_reference(token) for token in _CLOSING.sub(" ", text).split())


def _clean(text: str) -> str:
    words = phrases("boilerplate").replace(without_references(text), " ").split()
    return " ".join(word for word in words if WORD.search(word) or word == "&").strip(" -:,.*")


def _without_reference(token: str) -> str:
    if token.isalpha():
        return token
    parts = re.split(r"[-_/]+", token)
    if not any(_REFERENCE.search(part.strip("#*().,:")) for part in parts) or token in ("9-1-1", "3-1-1"):
        return token
    return " ".join(part for part in parts if len(part) > 2 and not any(map(str.isdigit, part)))


def _body(text: str, title: str) -> str:
    kept: list[str] = []
    for sentence in telling_sentences(text):
        cleaned = _clean(_ANNOUNCEMENT.sub("", sentence))
        if cleaned and cleaned.lower() not in title.lower():
            kept.append(cleaned)
        if sum(map(len, kept)) > BODY_CHARACTERS:
            break
    return ". ".join(kept)[:BODY_CHARACTERS]


def _beyond(title: str, text: str) -> str:
    """A staff report opens by repeating its title. The sentences that say something more."""
    said = set(stems(title))
    return " ".join(part for part in sentences(text) if len(set(stems(part)) - said) >= LEAST_NEW_WORDS)


def _is_foreign(language: str | None, text: str) -> bool:
    # py3langid took 26 of 630 English notices for foreign ("25--BRAKE DRUM"), and these rules none.
    if language:
        return not language.lower().startswith("en")
    words = set(WORD.findall(text.lower()))
    if sum(not word.isascii() for word in words) > len(words) / 3:
        return True
    return len(words & _FOREIGN) >= 2 + 2 * len(words & _ENGLISH)
