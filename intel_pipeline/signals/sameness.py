"""Whether two notices are one procurement, and the keys by which likely pairs are found."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from itertools import combinations

from rapidfuzz import fuzz

from intel_pipeline.governments.places import place_key
from intel_pipeline.governments.spellings import name_key
from intel_pipeline.signals.boilerplate import small_hash

_KINDS = "rfp|rfq|rfi|rfb|rfsq|ifb|itb|bid|solicitation|tender"
_CLOSING = re.compile(
    r"\W+(?:closing|closes|due)(?: date)?:.*$|\s-\s(?:c|cl|clo|clos|closi|closin|closing)?$", re.IGNORECASE
)
_LEADING_NUMBER = re.compile(r"((?:[A-Za-z#.]{1,6} )?(?=\S*\d)\S{3,40}(?: \S{1,4})?)(?: +[-–|] |: )")
_NAMED_NUMBER = re.compile(
    rf"\b(?:{_KINDS})\b ?(?:no\.?|number)? ?#? ?((?=[\w-]*\d)(?!20\d\d\b(?!-))[\w-]{{4,30}})", re.I
)
_PREFIX = re.compile(r"(?=[^:]{0,40}\d)(.{3,40}?) +[-–|] ")
_NUMBER_LABEL = re.compile(rf"^(?:(?:{_KINDS}|no|number)(?![a-z])\W*)+")
_FILLER = frozenset(
    f"{_KINDS.replace('|', ' ')} the of for and a an to request requests proposal proposals invitation notice no "
    "amendment amended addendum extended extension cancelled canceled".split()
)
_DISTINCTIVE_NUMBER = 7
_A_DAY = timedelta(hours=36)  # Portals disagree on time zones.


@dataclass(frozen=True)
class Facts:
    notice_id: int
    signal_id: str
    source: str
    title: str
    solicitation_number: str | None
    buyer: str | None
    buyer_id: str | None
    government: str | None
    state: str | None
    signal_type: str
    stage: str | None
    vendor: str | None
    published_at: datetime | None
    deadline: datetime | None

    @cached_property
    def number(self) -> str:
        return bid_number(self.solicitation_number, self.title)

    @cached_property
    def words(self) -> list[str]:
        """The title without its bid number, closing date and procurement wording."""
        title = _CLOSING.sub("", self.title)
        if (leading := _LEADING_NUMBER.match(title)) and _number_key(leading[1]) == self.number:
            title = title[leading.end() :]
        kept = " ".join(token for token in title.split() if not self.number or _number_key(token) != self.number)
        return [word.removesuffix("s") or word for word in place_key(kept).split() if word not in _FILLER]

    @cached_property
    def shared_keys(self) -> set[int]:
        """Two spellings of a title share most words, and so likely two of the three whose hashes are least."""
        least = sorted(set(self.words), key=small_hash)[:3]
        keys = [" ".join(pair) for pair in combinations(least, 2)] or least
        if prefix := _PREFIX.match(self.title):
            keys.append(f"#{_number_key(prefix[1])}")
        return {
            small_hash(f"{self.signal_type} {key}") for key in [*keys, *([f"#{self.number}"] if self.number else [])]
        }

    @cached_property
    def repost_key(self) -> int | None:
        """Some portals give each amendment an id of its own, and repeat the number and title."""
        if not self.number or self.signal_type != "rfp":
            return None
        return small_hash(f"{self.source} {self.buyer_id} {self.number} {self.words} {self.stage == 'rfi'}")


def bid_number(stated: str | None, title: str) -> str:
    found = _LEADING_NUMBER.match(title) or _NAMED_NUMBER.search(title)
    number = _number_key(stated or (found[1] if found else ""))
    is_year = not stated and re.fullmatch(r"(?:fy)?(?:20)?\d\d|covid19|\d{3}", number)
    return number if len(number) > 2 and re.search(r"[1-9]", number) and not is_year else ""


def likeness(one: Facts, other: Facts) -> float:
    """0 for different procurements. Otherwise higher is surer."""
    if one.source == other.source:
        is_repost = one.repost_key is not None and one.repost_key == other.repost_key
        return 300 if is_repost and not _years_apart(one, other) else 0
    one, other = _with_number_of(other, one), _with_number_of(one, other)
    if _at_odds(one, other):
        return 0
    titles = " ".join(one.words), " ".join(other.words)
    if one.number and one.number == other.number:
        is_sure = len(one.number) >= _DISTINCTIVE_NUMBER or _same_buyer(one, other)
        close = fuzz.token_set_ratio(*titles)
        return 200 + close if close >= (75 if is_sure else 90) and not _name_other_sites(one, other) else 0
    if one.number and other.number and not _are_portal_numbers(one, other):
        return 0
    if _same_words(one.words, other.words) and _same_dates(one, other) and _may_share_buyer(one, other):
        return fuzz.token_sort_ratio(*titles)
    return 0


def _with_number_of(other: Facts, facts: Facts) -> Facts:
    """However oddly a number is spelt, a title that starts with the other notice's number has that number."""
    prefix = _PREFIX.match(facts.title)
    if prefix and other.number and _number_key(prefix[1]) == other.number:
        return replace(facts, solicitation_number=prefix[1], title=facts.title[prefix.end() :])
    return facts


def _number_key(written: str) -> str:
    return re.sub(r"[\W_]", "", _NUMBER_LABEL.sub("", written.lower().strip("#( ")))


def _at_odds(one: Facts, other: Facts) -> bool:
    stated = [(one.government, other.government), (one.state, other.state)]
    if one.signal_type == "award":
        stated.append((name_key(one.vendor or ""), name_key(other.vendor or "")))
    differ = any(left and right and left != right for left, right in stated)
    return differ or one.signal_type != other.signal_type or _years_apart(one, other)


def _years_apart(one: Facts, other: Facts) -> bool:
    years = [{word for word in facts.words if re.fullmatch(r"20\d\d|fy\d+", word)} for facts in (one, other)]
    if all(years) and not years[0] & years[1]:
        return True
    if "standing" in (one.stage, other.stage):
        return False
    gaps = [_gap(one.published_at, other.published_at), _gap(one.deadline, other.deadline)]
    known = [gap for gap in gaps if gap is not None]
    return bool(known) and min(known) > timedelta(days=270)


def _name_other_sites(one: Facts, other: Facts) -> bool:
    """Lots of one bid share its number: each title then has a word that the other lacks."""
    return bool(_unmatched(one.words, other.words) and _unmatched(other.words, one.words))


def _are_portal_numbers(one: Facts, other: Facts) -> bool:
    """Numbers that look nothing alike are each portal's own, and say nothing against the pair."""
    shapes = [re.sub(r"\d", "0", facts.number) for facts in (one, other)]
    return shapes[0] != shapes[1] and fuzz.ratio(one.number, other.number) < 50 and _same_buyer(one, other)


def _same_words(one: list[str], other: list[str]) -> bool:
    return bool(one) and ("".join(one) == "".join(other) or not (_unmatched(one, other) or _unmatched(other, one)))


def _unmatched(words: list[str], others: list[str]) -> list[str]:
    """A long word may be misspelt, and the last one cut short. Numbers and short words must be equal."""
    return [
        word
        for word in words
        if word not in others
        and not (word == words[-1] and len(words) > 4 and any(other.startswith(word) for other in others))
        and not (len(word) > 5 and word.isalpha() and any(fuzz.ratio(word, other) >= 85 for other in others))
    ]


def _same_dates(one: Facts, other: Facts) -> bool:
    if one.stage == other.stage == "standing":
        return True
    due, posted = _gap(one.deadline, other.deadline), _gap(one.published_at, other.published_at)
    if due is not None and due <= _A_DAY:
        return True
    # One portal may have missed an extension.
    return (
        posted is not None
        and posted <= timedelta(days=7)
        and _same_buyer(one, other)
        and (due is None or due.days <= 45)
    )


def _same_buyer(one: Facts, other: Facts) -> bool:
    if one.government and other.government:
        return one.government == other.government and (
            bool(one.state and other.state) or one.buyer_id == other.buyer_id
        )
    return bool(one.buyer) and name_key(one.buyer or "") == name_key(other.buyer or "")


def _may_share_buyer(one: Facts, other: Facts) -> bool:
    """One portal names the government and another its department: then the title must say enough."""
    if _same_buyer(one, other):
        return True
    if one.government and other.government:
        return bool(one.state) != bool(other.state)
    return len(one.words) >= 3 and bool(one.government or other.government or not one.buyer or not other.buyer)


def _gap(one: datetime | None, other: datetime | None) -> timedelta | None:
    return abs(one - other) if one and other else None
