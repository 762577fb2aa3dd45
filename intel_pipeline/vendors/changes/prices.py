"""Compares two price lists as plan, amount and period, and tells a new move from the echo of a known one."""

from collections.abc import Iterator, Sequence

from intel_pipeline.vendors.changes.plans import PriceList
from intel_pipeline.vendors.changes.rates import Rate, rates_in
from intel_pipeline.vendors.model import Change

_IN_A_YEAR = {"month": 12, "quarter": 4, "year": 1}


def price_changes(before: PriceList, after: PriceList) -> Iterator[Change]:
    """One for each plan that is new or has other rates. A plan that is renamed or withdrawn is none."""
    old, new = ({plan.casefold(): rates for plan, rates in plans.items()} for plans in (before, after))
    gone = [rates for plan, rates in old.items() if plan not in new]
    come = [rates for plan, rates in new.items() if plan not in old]
    replaced = [rates for rates in gone if _unexplained(rates, [], come)]
    for plan, rates in after.items():
        earlier = old.get(plan.casefold(), [])
        kept = [rate for rate in rates if any(map(rate.agrees_with, earlier))]
        added = _unexplained(rates, kept, [earlier, *gone])
        dropped = _unexplained(earlier, kept, [rates, *come])
        if not (added or dropped) or not any(rate.amount for rate in (*earlier, *rates)):
            continue
        if not earlier and len(replaced) == 1:
            earlier = replaced[0]
        yield Change("price_change", plan, _written(plan, earlier) if earlier else None, _written(plan, rates))


def is_echo(change: Change, url: str | None, recent: Sequence[tuple[Change, str | None]]) -> bool:
    """Whether a move of `recent` (oldest first, each with its page) told of this one, and still stands."""
    for place, (known, known_url) in enumerate(recent):
        is_plan = known.subject.casefold() == change.subject.casefold()
        # Another page may call the plan something else.
        is_same = is_plan or (known_url != url and _same_rates(known.before, change.before))
        is_undone = any(
            later.subject == known.subject or _same_rates(later.before, known.after) for later, _ in recent[place + 1 :]
        )
        if is_same and _same_rates(known.after, change.after) and not is_undone:
            return True
    return False


def _unexplained(rates: list[Rate], kept: list[Rate], others: list[list[Rate]]) -> list[Rate]:
    """Those that are not among the others, and do not restate a kept rate by the year or month."""
    return [
        rate
        for rate in rates
        if not any(rate.agrees_with(other) for plan in others for other in plan)
        and not any(_restates(rate, other) for other in kept)
    ]


def _restates(rate: Rate, other: Rate) -> bool:
    if not (rate.amount and other.amount and {rate.period, other.period} <= _IN_A_YEAR.keys()):
        return False
    return rate.amount * _IN_A_YEAR[rate.period] == other.amount * _IN_A_YEAR[other.period]


def _written(plan: str, rates: list[Rate]) -> str:
    return f"{plan}: {'; '.join(map(str, rates))}"


def _same_rates(one: str | None, other: str | None) -> bool:
    return set(rates_in(one or "")) == set(rates_in(other or ""))
