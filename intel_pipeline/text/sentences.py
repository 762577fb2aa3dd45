"""Where sentences end. Stored hashes and the ids of passages depend on these rules.

spaCy's sentencizer took 22 times as long, and 2.7 s to import, and every notice passes through here.
"""

import re

_END = re.compile(r"((?<=[a-z0-9)][.!?])\s+|(?<=[A-Z]{3}[.!?])\s+|\n)")
_SURE_END = re.compile(r"(?<=[a-z)]{2}[.!?]) (?=[A-Z])")


def sentences(text: str) -> list[str]:
    """The sentences and lines of a notice, which may be in capitals or carelessly typed."""
    return [sentence for sentence in _END.split(text)[::2] if sentence]


def sentences_with_gaps(text: str) -> list[tuple[str, str]]:
    """Each sentence with the space after it. Joined, they are the text again."""
    parts = _END.split(text)
    return list(zip(parts[::2], [*parts[1::2], ""], strict=True))


def prose_sentences(paragraph: str) -> list[str]:
    """For text that is cut to be shown: "No. 5" and "9 a.m. Monday" stay whole, at the cost of some missed ends."""
    return _SURE_END.split(paragraph)
