"""What a title asks for, in its own words."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from intel_pipeline.categorize.lexicon import word_lists
from intel_pipeline.demand import Signal
from intel_pipeline.insights.needs.motions import proposed_system
from intel_pipeline.text.wording import shortened
from intel_pipeline.text.words import WORD, stem, stems

_NAME_CHARACTERS = 80
_NAME_WORDS = 5
_ACRONYM_LETTERS = 4
_JOINING_WORDS = {"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with"}
_HEADS = {"software", "system", "platform", "solution", "service", "tool", "app", "application", "portal", "technology"}
_OPEN_BRACKET = re.compile(r"(?<=\S) ?\([^()]*$")  # Left when a bid number is cut out.
_LEADING_JOINS = re.compile(rf"^(?:(?:{'|'.join(sorted(_JOINING_WORDS))}|no\.?)\s+)+", re.IGNORECASE)


def subject_phrases(signal: Signal) -> list[str]:
    """The title's telling words, and the pairs of words that hold one. A buyer's name tells nothing."""
    buyer = set(stems(signal.buyer or ""))
    # Motions share their legal words, whatever they are about.
    subject = stems(plain_subject(signal) or "") if signal.signal_type == "agenda_item" else signal.gist.title_words
    words = [word if word not in buyer and word not in _filler() else "" for word in subject]
    telling = [word for word in words if len(word) > 2 and word.isalpha() and word not in _generic()]
    pairs = [f"{left} {right}" for left, right in pairwise(words) if left in telling and right in telling]
    return list(dict.fromkeys([*pairs, *telling]))


def plain_subject(signal: Signal) -> str | None:
    """The thing that it is about, in a few whole words. None where only a cut-off motion could name it."""
    if signal.signal_type == "agenda_item":
        return signal.product or proposed_system(signal.title)
    return _OPEN_BRACKET.sub("", shortened(_LEADING_JOINS.sub("", signal.gist.title), _NAME_CHARACTERS))


def shared_subject(signals: Sequence[Signal], phrase: str) -> str:
    """The phrase, grown by the neighbouring words that most of the titles share, and ending in a noun."""
    subjects = (plain_subject(one) if one.signal_type == "agenda_item" else one.gist.title for one in signals)
    titles = [WORD.findall(subject or "") for subject in subjects]
    spellings = Counter(word for title in titles for word in title)
    stemmed = [[stem(word) for word in title] for title in titles]
    words = phrase.split()
    for step in (1, -1):
        while len(words) < _NAME_WORDS and (word := _usual_neighbour(stemmed, words, step)):
            words = [*words, word] if step == 1 else [word, *words]
    if not _HEADS.intersection(words):
        heads = Counter(word for title in stemmed for word in title if word in _HEADS)
        words += [head for head, _ in heads.most_common(1)]
    return " ".join(_spelt(word, spellings) for word in words)


def _usual_neighbour(titles: Sequence[list[str]], words: list[str], step: int) -> str | None:
    neighbours: Counter[str] = Counter()
    for title in titles:
        for start in range(len(title)):
            position = start + len(words) if step == 1 else start - 1
            if title[start : start + len(words)] == words and 0 <= position < len(title):
                neighbours[title[position]] += 1
    word, count = max(neighbours.items(), key=lambda item: item[1], default=("", 0))
    return word if count > len(titles) / 2 and word not in _filler() else None


def _spelt(wanted: str, spellings: Counter[str]) -> str:
    """Lower case, unless it is always written as a short word in capitals among words that are not."""
    written = [word for word, _ in spellings.most_common() if stem(word) == wanted]
    is_acronym = all(word.isupper() and len(word) <= _ACRONYM_LETTERS for word in written)
    return written[0] if is_acronym and not all(word.isupper() for word in spellings) else written[0].lower()


@cache
def _filler() -> set[str]:
    return {stem(word) for word in word_lists()["filler"]} | _JOINING_WORDS


@cache
def _generic() -> set[str]:
    general = [*word_lists()["generic"], *word_lists()["hints"]]
    return {stem(word) for word in general}
