"""Gives groups of signals the ids that they had, so that a link to a pursuit keeps leading to it."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import count

from intel_pipeline.facts.fingerprints import fingerprint


def name_groups(groups: Sequence[Sequence[str]], before: Mapping[str, str], former: Collection[str]) -> list[str]:
    """An id for each group of signal ids. `before` gives the pursuit that each signal was in.

    An id stays with the group that holds most of its signals, or the earlier of two that hold as many. A group that
    leaves the pursuit that it had joined gets its `former` id back.
    """
    named_for = {_id_for(one): place for place, group in enumerate(groups) for one in group}
    returning = {named_for[alias]: alias for alias in sorted(former) if alias in named_for}
    shared = Counter((place, before[one]) for place, group in enumerate(groups) for one in group if one in before)
    ids: dict[int, str] = {}
    kept = set()
    for (place, old), _ in shared.most_common():
        if place in returning and named_for.get(old, place) != place:
            continue
        if place not in ids and old not in kept:
            ids[place] = old
            kept.add(old)
    ids = returning | ids
    taken = {*before.values(), *former}
    for place, group in enumerate(groups):
        if place not in ids:
            ids[place] = next(new for attempt in count() if (new := _id_for(group[0], attempt)) not in taken)
    return [ids[place] for place in range(len(groups))]


def heirs(gone: Mapping[str, Sequence[str]], now: Mapping[str, str]) -> dict[str, str]:
    """For each pursuit that is gone, the one that took most of its signals. `now` gives each signal's pursuit."""
    takers = {former: Counter(now[one] for one in signals if one in now) for former, signals in gone.items()}
    return {former: taken.most_common(1)[0][0] for former, taken in takers.items() if taken}


def _id_for(signal_id: str, attempt: int = 0) -> str:
    return f"pur_{fingerprint(signal_id, attempt)[:16]}"
