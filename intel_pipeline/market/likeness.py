"""What two of a buyer's signals have in common, as the numbers that the pair model weighs."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from intel_pipeline.demand import Signal
from intel_pipeline.text.words import WORD, stem
from intel_pipeline.vendors.identity import vendor_keys

NEIGHBOURS = 6  # A signal is compared with this many earlier holders of each of its keys.
KEY_WORDS = 8
TEXT_CHARACTERS = 1200
# Rarity is counted as if the buyer had this many more signals, so that it means something for a buyer with three.
UNSEEN_SIGNALS = 40
GENERAL_SHARE = 0.15  # Of signals that are taken to hold a word of any technology, such as "software".
SLIGHT_MASS = 0.2  # Added to each set's, so that two short titles are not alike for one ordinary word.

COMMON_WORDS = frozenset(map(stem, (Path(__file__).parent / "data" / "common_words.txt").read_text("utf-8").split()))
GENERAL_WORDS = frozenset(map(stem, (Path(__file__).parent / "data" / "general_words.txt").read_text("utf-8").split()))
_REFERENCE = re.compile(r"(?<![\w$,.-])(?=[A-Z0-9-]*\d{3})[A-Z0-9]+(?:-[A-Z0-9]+)*(?![\w-]|[,.]\d)")
_YEARS_OR_PHONE = re.compile(r"(?:FY-?)?(?:19|20)\d\d(?:-(?:(?:19|20)\d\d|\d\d-\d\d))?|\d{3}-\d{3}-\d{4}")
# Whose money it is says nothing of what it buys.
_FUND_OR_OFFICE = re.compile(
    r"(?:[A-Z][\w'’&-]* ){1,6}(?:Funds?|Budget)\b|(?:Department|Division|Director|Office) of (?:the )?"
    r"(?:[A-Z][\w'’]*(?: (?:and|&|of))? ?){1,5}"
)


class Traits(NamedTuple):
    """Each is a set of words or keys."""

    subject: frozenset[str]  # The title's words, without the vendor's and the buyer's.
    phrases: frozenset[str]
    body: frozenset[str]  # With the text's.
    lower_case: frozenset[str]
    vendors: frozenset[str]
    vendor_words: frozenset[str]
    product: frozenset[str]
    references: frozenset[str]
    department: frozenset[str]


@lru_cache(maxsize=20_000)
def _traits(title: str, text: str, vendors: tuple[str, ...], product: str, department: str, buyer: str) -> Traits:
    keys = {key for vendor in vendors for key in vendor_keys(vendor, f"{title} {text}")}
    vendor_words = frozenset(word for vendor in vendors for word in telling_words(vendor))
    unpaid = title
    for vendor in vendors:
        unpaid = unpaid.replace(vendor, " ")
    own = set(telling_words(buyer))
    subject = [word for word in telling_words(f"{_FUND_OR_OFFICE.sub(' ', unpaid)} {product}") if word not in own]
    references = {found for found in _REFERENCE.findall(f"{title} {text}") if len(found) > 4}
    return Traits(
        subject=frozenset(subject),
        phrases=frozenset(map(" ".join, pairwise(subject))),
        body=frozenset(subject) | (frozenset(telling_words(_FUND_OR_OFFICE.sub(" ", text))) - vendor_words),
        lower_case=frozenset(stem(word) for word in WORD.findall(f"{title} {text}") if word.islower()),
        vendors=frozenset(key.replace(" ", "")[:10] for key in keys),  # Names differ most in how they end.
        vendor_words=vendor_words,
        product=frozenset(telling_words(product)) - GENERAL_WORDS,
        references=frozenset(found for found in references if not _YEARS_OR_PHONE.fullmatch(found)),
        department=frozenset(telling_words(department)),
    )


def telling_words(text: str) -> list[str]:
    words = map(stem, WORD.findall(text))
    return [word for word in words if len(word) > 1 and word not in COMMON_WORDS and _is_word(word)]


def _is_word(word: str) -> bool:
    """Of numbers, only those like 311 and 365 name something."""
    return word[0].isalpha() or (len(word) == 3 and word[-1] != "0")


def compared_facts(signal: Signal) -> tuple[object, ...]:
    """All that a comparison reads of a signal."""
    return (*_wording(signal), signal.needs, signal.categories, signal.amount_usd)


def _wording(signal: Signal) -> tuple[str, str, tuple[str, ...], str, str, str]:
    vendors = tuple(signal.vendors or filter(None, [signal.vendor]))
    product, department, buyer = (value or "" for value in (signal.product, signal.department, signal.buyer))
    return signal.title, signal.text[:TEXT_CHARACTERS], vendors, product, department, buyer


class _Sets:
    """A set for each signal, whose members weigh more the rarer they are among the buyer's signals.

    Signals with one subject count once, so that a yearly renewal does not make its own words common.
    """

    def __init__(self, sets: Sequence[Collection[str]], subjects: Sequence[frozenset[str]]) -> None:
        held = {(subject, member) for subject, members in zip(subjects, sets, strict=True) for member in members}
        holders = Counter(member for _, member in held)
        column = {member: place for place, member in enumerate(sorted(holders))}
        most = len(set(subjects)) + UNSEEN_SIGNALS
        least = [GENERAL_SHARE * most * GENERAL_WORDS.issuperset(member.split()) for member in column]
        rarity = np.log(most / np.maximum([holders[member] for member in column], least)) / np.log(most)
        columns = np.array([column[member] for members in sets for member in sorted(members)], dtype=int)
        starts = np.cumsum([0, *map(len, sets)])
        self.rows = sparse.csr_array((rarity[columns] ** 2, columns, starts), (len(sets), max(len(column), 1)))
        self.mass = (self.rows**2).sum(axis=1)

    def compare(self, first: np.ndarray, second: np.ndarray) -> "_Overlap":
        shared = self.rows[first] * self.rows[second]
        total, one, other = shared.sum(axis=1), self.mass[first], self.mass[second]
        return _Overlap(
            cosine=total / np.sqrt((one + SLIGHT_MASS) * (other + SLIGHT_MASS)),
            rarest=shared.max(axis=1).toarray().ravel() ** 0.25,
            differ=((one > 0) & (other > 0) & (total == 0)).astype(float),
        )


class _Overlap(NamedTuple):
    cosine: np.ndarray
    rarest: np.ndarray  # The rarity of the rarest shared member, from 0 to 1.
    differ: np.ndarray  # Both have members, and share none.


class Comparison(NamedTuple):
    first: np.ndarray  # Places in the list of signals.
    second: np.ndarray
    features: dict[str, np.ndarray]


def compare_signals(signals: Sequence[Signal]) -> Comparison:
    """The pairs worth comparing among one buyer's signals, given oldest first, and their features."""
    traits = [_traits(*_wording(signal)) for signal in signals]
    plain = GENERAL_WORDS.union(*(one.lower_case for one in traits))
    subjects = [one.subject for one in traits]
    about = [one.subject or one.vendors for one in traits]
    holders = Counter(word for subject in subjects for word in subject)
    first, second = _pairs(_keys(signal, one, holders) for signal, one in zip(signals, traits, strict=True))
    if not len(first):
        return Comparison(first, second, {})

    def overlap(sets: Iterable[Collection[str]]) -> _Overlap:
        return _Sets(list(sets), about).compare(first, second)

    subject, vendor = overlap(subjects), overlap(one.vendors for one in traits)
    named = overlap((one.subject | one.vendor_words) - plain for one in traits)
    body, product = overlap(one.body for one in traits), overlap(one.product for one in traits)
    needs, department = overlap(set(one.needs) for one in signals), overlap(one.department for one in traits)
    same_vendor = (vendor.cosine > 0).astype(float)
    breadth = _breadth(len(signals), first, second, same_vendor, subject.cosine)
    features = {
        "subject_nearest": _against_best(len(signals), first, second, subject.cosine),
        "phrases": np.sqrt(overlap(one.phrases for one in traits).cosine),
        "body": np.sqrt(body.cosine),
        "body_nearest": _against_best(len(signals), first, second, body.cosine),
        "names_or_vendors": np.sqrt(named.cosine),
        "vendor_words": overlap(one.vendor_words for one in traits).cosine,
        "vendor": vendor.rarest,
        "vendor_breadth": same_vendor * breadth,
        "product": product.cosine,
        "products_differ": product.differ,
        "reference": overlap(one.references for one in traits).rarest ** 2,
        "need": needs.rarest,
        "needs_differ": needs.differ,
        "category": overlap(set(one.categories) for one in signals).rarest,
        "departments_differ": department.differ,
        "amount": overlap({str(one.amount_usd)} if one.amount_usd else set() for one in signals).rarest,
    }
    return Comparison(first, second, features)


def _keys(signal: Signal, traits: Traits, holders: Counter[str]) -> set[str]:
    shared = sorted((word for word in traits.subject if holders[word] > 1), key=lambda word: (holders[word], word))
    words = {*shared[:KEY_WORDS], *traits.product, *traits.vendor_words}
    with_vendor = {f"{vendor} {word}" for vendor in traits.vendors for word in shared[:KEY_WORDS]}
    return words | with_vendor | traits.vendors | traits.references | {f"need {need}" for need in signal.needs}


def _pairs(keys: Iterable[set[str]]) -> tuple[np.ndarray, np.ndarray]:
    earlier: dict[str, list[int]] = defaultdict(list)
    pairs = []
    for place, its_keys in enumerate(keys):
        pairs += [(other, place) for other in sorted({one for key in its_keys for one in earlier[key][-NEIGHBOURS:]})]
        for key in its_keys:
            earlier[key].append(place)
    first, second = np.array(pairs, dtype=int).reshape(-1, 2).T
    return first, second


def _against_best(count: int, first: np.ndarray, second: np.ndarray, likeness: np.ndarray) -> np.ndarray:
    """Each pair's likeness as a share of the best that its signals have with any other."""
    best = np.full(count, 0.3)
    np.maximum.at(best, first, likeness)
    np.maximum.at(best, second, likeness)
    return np.asarray(likeness / np.sqrt(best[first] * best[second]))


def _breadth(
    count: int, first: np.ndarray, second: np.ndarray, same_vendor: np.ndarray, likeness: np.ndarray
) -> np.ndarray:
    """How much else the pair's vendor sells this buyer: high for a reseller."""
    unlike = same_vendor * (likeness < 0.15)
    others = np.bincount(first, unlike, count) + np.bincount(second, unlike, count)
    return np.asarray(np.log1p(np.minimum(np.maximum(others[first] + others[second] - 2 * unlike, 0) / 2, 12)))
