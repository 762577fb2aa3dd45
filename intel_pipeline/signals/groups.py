"""Which notices share a signal, worked out in memory, so that a bid reposted hundreds of times costs no more each."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from intel_pipeline.signals.sameness import Facts, likeness

_LATEST_COMPARED = 4


@dataclass
class Group:
    """The notices of one signal."""

    signal_id: str
    oldest_notice: int
    notices: set[int]
    barred: set[int]  # Notices that a person parted from one of these.
    compared: list[Facts]


class Groups:
    """Signals as they stand after the joins so far. `members` are all the notices of each signal."""

    def __init__(self, members: Iterable[Facts], parted: Iterable[tuple[int, int]]) -> None:
        by_signal = defaultdict(list)
        for facts in members:
            by_signal[facts.signal_id].append(facts)
        self._groups: dict[str, Group] = {}
        self._of_notice: dict[int, Group] = {}
        for signal_id, together in by_signal.items():
            ids = {facts.notice_id for facts in together}
            group = self._groups[signal_id] = Group(signal_id, min(ids), ids, set(), _first_and_latest(together))
            self._of_notice.update(dict.fromkeys(ids, group))
        for notice_id, other_id in parted:
            self._of_notice[notice_id].barred.add(other_id)

    def signal_of(self, notice_id: int) -> str:
        return self._of_notice[notice_id].signal_id

    def compared(self) -> dict[int, Facts]:
        """The few notices that stand for their signals."""
        standing = (group for group in self._groups.values() if self._of_notice[group.oldest_notice] is group)
        return {facts.notice_id: facts for group in standing for facts in group.compared}

    def join(self, notice_id: int, other_id: int) -> None:
        """The older signal takes the other in, unless that would join notices that must stay apart."""
        kept, lost = sorted(map(self._of_notice.__getitem__, (notice_id, other_id)), key=lambda one: one.oldest_notice)
        if kept is lost or kept.barred & lost.notices:
            return
        if any(_conflict(*pair) for pair in product(kept.compared, lost.compared)):
            return
        kept.notices |= lost.notices
        kept.barred |= lost.barred
        kept.compared = _first_and_latest(kept.compared + lost.compared)
        self._of_notice.update(dict.fromkeys(lost.notices, kept))

    def taken_in(self) -> dict[str, str]:
        """For each signal that is no more, the one that took it in."""
        now = {signal_id: self.signal_of(group.oldest_notice) for signal_id, group in self._groups.items()}
        return {lost_id: kept_id for lost_id, kept_id in now.items() if lost_id != kept_id}


def in_order_of_posting(members: Iterable[Facts]) -> list[Facts]:
    def posted(facts: Facts) -> tuple[float, int]:
        at = facts.published_at or facts.deadline
        return at.timestamp() if at else 0, facts.notice_id

    return sorted(members, key=posted)


def _first_and_latest(members: Iterable[Facts]) -> list[Facts]:
    """A source's reposts differ in little but their dates, so the two ends speak for those between."""
    by_source = defaultdict(list)
    for facts in in_order_of_posting(members):
        by_source[facts.source].append(facts)
    return [facts for first, *later in by_source.values() for facts in (first, *later[-_LATEST_COMPARED:])]


def _conflict(one: Facts, other: Facts) -> bool:
    if one.source == other.source:
        return not likeness(one, other)
    return bool(one.government and other.government and one.government != other.government)
