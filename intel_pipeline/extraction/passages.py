"""A budget, a plan or a memo, split into passages that each make sense alone."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from intel_pipeline.extraction.pdf import TextLine
from intel_pipeline.text.sentences import prose_sentences

PASSAGE_LENGTH = 1200  # About what the embedding model reads.
FEWEST_WORDS = 12
HEADING_WORDS = 14
TITLE_LENGTH = 140

_SUBJECT = re.compile(r"(?i)(?:re|subject): ?(.+)")
_ADDRESS = re.compile(r"(?i)(?:to|from|cc|date):")
_WORD = re.compile(r"[^\W\d_]{2,}")


@dataclass(frozen=True)
class Passage:
    title: str
    text: str
    page: int


def split_passages(lines: list[TextLine]) -> Iterator[Passage]:
    """Tables of figures and contents pages give none."""
    heading, text, page, continued = "", "", 1, False
    for paragraph in _paragraphs(lines):
        new_heading = _as_heading(paragraph.text)
        # Short lines in a row are a list, such as a conference's sessions, and stay in the text.
        if new_heading and (not heading or len(_WORD.findall(text)) >= FEWEST_WORDS or _SUBJECT.match(paragraph.text)):
            yield from _passage(heading, text, page, continued)
            heading, text, continued = new_heading, "", False
            continue
        for sentence in _sentences(paragraph.text):
            if len(text) + len(sentence) > PASSAGE_LENGTH:
                yield from _passage(heading, text, page, continued)
                text, continued = "", True
            page = page if text else paragraph.page
            text += f"{sentence} "
        text = text.rstrip() + "\n"
    yield from _passage(heading, text, page, continued)


def _paragraphs(lines: list[TextLine]) -> Iterator[TextLine]:
    starts = [position for position, line in enumerate(lines) if line.starts_paragraph or not position]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield TextLine(" ".join(line.text for line in lines[start:end]), lines[start].page)


def _sentences(paragraph: str) -> Iterator[str]:
    for sentence in prose_sentences(paragraph):
        yield from textwrap.wrap(sentence, PASSAGE_LENGTH) if len(sentence) > PASSAGE_LENGTH else [sentence]


def _as_heading(paragraph: str) -> str | None:
    if len(paragraph) > 200 or _ADDRESS.match(paragraph):
        return None
    if subject := _SUBJECT.match(paragraph):
        return subject[1]
    words = _WORD.findall(paragraph)
    is_wordy = 0 < len(words) <= HEADING_WORDS and 2 * len(words) > len(paragraph.split())
    return paragraph if is_wordy and paragraph[0].isalnum() and not paragraph.endswith((".", ",", ";", ":")) else None


def _passage(heading: str, text: str, page: int, continued: bool) -> Iterator[Passage]:
    words = len(_WORD.findall(text))
    if words >= FEWEST_WORDS and 2 * words > len(text.split()):
        # A section's later passages add their first words, so that each has a title of its own.
        opening = prose_sentences(text.strip())[0]
        title = (f"{heading}: {opening}" if continued else heading) if heading else opening
        yield Passage(textwrap.shorten(title, TITLE_LENGTH, placeholder="…"), text.strip(), page)
