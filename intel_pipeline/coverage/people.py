"""How many of a state's people have a watched local government, with each person counted once."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from intel_pipeline.governments.model import MUNICIPAL_KINDS

METHOD = (
    "A person counts once if their county, city or town is watched. In each county we take the larger of the county's "
    "people and those of its watched cities and towns, and where villages lie inside townships, the larger of the two. "
    "A city that straddles counties counts in the one that holds most of it, so its other part can be counted again. "
    "States, school districts and special districts add no people."
)
# The kinds of place that lie inside a town or township, where a state has both.
_INSIDE_TOWNS = {
    **dict.fromkeys(("NY", "MI"), ("village",)),
    **dict.fromkeys(("VT", "CT"), ("village", "borough")),
    **dict.fromkeys(("IL", "IN", "KS", "MO", "NE", "OH"), ("city", "village", "town")),
}


class Body(NamedTuple):
    id: str
    name: str
    kind: str
    state: str | None
    parent_id: str | None = None
    population: int | None = None


def state_population(bodies: Sequence[Body]) -> int | None:
    """Of one state's bodies. The District of Columbia is its one city."""
    own = (one.population for one in bodies if one.population and (one.kind == "state" or one.state == "DC"))
    return max(own, default=None)


def people_watched(bodies: Sequence[Body], watched: Collection[str]) -> int:
    """`bodies` are all of one state's."""
    counties = {one.id: one.population or 0 for one in bodies if one.kind == "county"}
    towns = defaultdict(list)
    for one in bodies:
        if one.kind in MUNICIPAL_KINDS and one.id in watched:
            towns[one.parent_id if one.parent_id in counties else None].append(one)
    in_towns = {county: _in_towns(group) for county, group in towns.items()}
    placed = sum(max(people * (county in watched), in_towns.get(county, 0)) for county, people in counties.items())
    # A town of no known county may lie in a watched one, so it adds only as many as live outside all counties.
    whole = state_population(bodies)
    outside = max((whole or 0) - sum(counties.values()), 0)
    people = max(placed + min(in_towns.get(None, 0), outside), sum(in_towns.values()))
    return min(people, whole or people)


def _in_towns(group: Sequence[Body]) -> int:
    inner = _INSIDE_TOWNS.get(group[0].state or "", ())
    inside = sum(one.population or 0 for one in group if one.kind in inner)
    around = sum(one.population or 0 for one in group if one.kind not in inner and one.kind in ("town", "township"))
    return sum(one.population or 0 for one in group) - min(inside, around)
