"""Builds the registry from any of the directories. Nothing here reads or writes."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from intel_pipeline.governments.bodies import Body, gather, school_name
from intel_pipeline.governments.ids import LOCAL, MUNICIPAL, body_key, government_id
from intel_pipeline.governments.listings import Listing, own_domain
from intel_pipeline.governments.model import LEVELS, Government
from intel_pipeline.governments.names import Name, leading_town
from intel_pipeline.governments.places import Place, find_place, place_key, state_zone
from intel_pipeline.governments.spellings import slug

_REGISTRAR = "dotgov-domains"
_cached_id = lru_cache(maxsize=8192)(government_id)


def build_registry(listed: Mapping[str, Sequence[Listing]]) -> list[Government]:
    return [government for government, _ in build_with_listings(listed)]


def build_with_listings(listed: Mapping[str, Sequence[Listing]]) -> list[tuple[Government, list[tuple[str, Listing]]]]:
    """Each government in the order of ids, with the listings that mean it and their directories."""
    bodies = gather(listed) if listed else []
    ids, domains, towns = _ids(bodies), _domains(bodies), _gazetteer_towns(bodies)
    zones = _county_zones(towns)
    of_towns = {domain for body in bodies if LEVELS[body.kind] == "city" for domain in domains[body]}
    known = set(ids.values())
    built = []
    for body in bodies:
        title, state, county = _title(body), body.state, _county_id(body)
        town = towns.get(body)
        counted = (one.population for _, one in body.listings if one.population is not None)
        zone = town.zone if town else zones.get(county or ids[body]) or _town_zone(body)
        above = (county, _cached_id("state", "", state))
        government = Government(
            id=ids[body],
            name=title,
            kind=body.kind,
            level=LEVELS[body.kind],
            state=state,
            parent_id=next((one for one in above if one in known and one != ids[body] and body.kind != "tribe"), None),
            population=next(counted, town.population if town else None),
            timezone=zone or state_zone(state),
            website=_website(body, domains[body], of_towns),
            domains=tuple(sorted(domains[body])),
            aliases=_aliases(body, title),
            census_id=body.first("census_id"),
            nces_id=body.first("nces_id"),
            directories=tuple(dict.fromkeys(directory for directory, _ in body.listings)),
        )
        built.append((government, body.listings))
    return sorted(built, key=lambda pair: pair[0].id)


def _ids(bodies: list[Body]) -> dict[Body, str]:
    """Namesakes are told apart by county, and else by code. A city keeps the plain id beside a village or borough."""
    namesakes = defaultdict(list)
    for body in bodies:
        namesakes[body.plain_id].append(body)
    ids: dict[Body, str] = {}
    for plain, group in namesakes.items():
        cities = [one for one in group if one.kind == "city"]
        counties = Counter(one.county for one in group)
        for number, body in enumerate(group, 1):
            if len(group) == 1 or cities == [body]:
                ids[body] = plain
            elif body.county and counties[body.county] == 1:
                ids[body] = government_id(body.kind, _title(body), body.state, body.county)
            else:
                mark = body.first("census_id") or body.first("nces_id") or body.first("post_town") or str(number)
                ids[body] = slug(plain.rpartition("-")[0], place_key(mark), body.state)
    taken: Counter[str] = Counter()
    for body, wanted in ids.items():
        taken[wanted] += 1
        ids[body] = wanted if taken[wanted] == 1 else f"{wanted}-{taken[wanted]}"
    return ids


def _title(body: Body) -> str:
    """Under the name in use: Ventura, where the Census says San Buenaventura."""
    name = body.name
    if body.kind in MUNICIPAL:
        name = name.partition(" (")[0]
        name = name if body.key == place_key(name) else body.key.title()
    return Name(body.kind, name, body.state).title


def _aliases(body: Body, title: str) -> tuple[str, ...]:
    names = []
    for _, listing in body.listings:
        if listing.nces_id:
            names.append(school_name(listing.name))
            # The directory matched these by search, so one that shares no word is another district's.
            if listing.alias and _school_words(listing.alias, body) & _school_words(listing.name, body):
                names.append(school_name(listing.alias))
        elif listing not in body.of_departments and body.kind != "state":
            is_bare = body.kind in LOCAL and (listing.census_id or listing.population is not None)
            names.append(Name(body.kind, body.name, body.state).title if is_bare else listing.name)
    distinct = {place_key(name): name for name in reversed(names) if name != title}
    if not distinct:
        return ()
    own = {place_key(title), place_key(body.name)}
    return tuple(sorted(name for key, name in distinct.items() if key not in own))


def _school_words(name: str, body: Body) -> set[str]:
    return set(body_key("school_district", name, body.state).split()) - {"school", "district", "county", "city"}


def _domains(bodies: list[Body]) -> dict[Body, set[str]]:
    """A domain that several claim is its registrant's, or else the town's or county's that hosts the rest."""
    claims: dict[str, dict[Body, int]] = defaultdict(dict)
    for body in bodies:
        for directory, listing in body.listings:
            if domain := own_domain(listing.website):
                strength = 2 if directory == _REGISTRAR else int(body.kind in LOCAL or body.kind == "state")
                claims[domain][body] = max(strength, claims[domain].get(body, 0))
    owned: dict[Body, set[str]] = defaultdict(set)
    for domain, claimants in claims.items():
        strongest = max(claimants.values())
        owners = [body for body, strength in claimants.items() if strength == strongest]
        if len(owners) == 1:
            owned[owners[0]].add(domain)
    return owned


def _website(body: Body, domains: set[str], of_towns: set[str]) -> str | None:
    """The most believed directory's. Of a body's many domains, the shortest that has its name is the main one."""
    name = place_key(body.name).replace(" ", "")
    starts = (name, f"{name}{body.kind}", f"{name}{body.kind}{body.state.lower()}", body.state.lower())
    main = {f"https://{start}.gov" for start in starts}  # Often registered by a department.
    sites = [
        (where, one.website)
        for where, one in body.listings
        if one.website and (one not in body.of_departments or one.website in main)
    ]
    own = [(where, site) for where, site in sites if own_domain(site) in domains]
    # A district may live on its town's site. A town that is given another town's was mistaken for it.
    sites = own or [
        (where, site) for where, site in sites if body.kind not in LOCAL or own_domain(site) not in of_towns
    ]
    best = [site for where, site in sites if where == sites[0][0]]
    return min(best, key=lambda site: (site not in main, name not in site, len(site), site), default=None)


def _county_id(body: Body) -> str | None:
    return _cached_id("county", body.county, body.state) if body.county and body.kind != "county" else None


def _gazetteer_towns(bodies: list[Body]) -> dict[Body, Place]:
    """The gazetteer has one entry for a name, which means the city or village where a town shares it."""
    named: dict[Place, list[Body]] = defaultdict(list)
    for body in bodies:
        if body.kind in MUNICIPAL and (town := find_place(body.key, body.state) or find_place(body.name, body.state)):
            named[town].append(body)
    likeliest = ("city", "village", "borough", "town")
    return {min(group, key=lambda body: likeliest.index(body.kind)): town for town, group in named.items()}


def _town_zone(body: Body) -> str | None:
    """That of its post town, or of the town that a district's name starts with."""
    is_district = LEVELS[body.kind] == "district"
    town = leading_town(body.first("post_town") or (body.name if is_district else ""), body.state)
    return town.zone if town and body.kind != "state" else None


def _county_zones(towns: Mapping[Body, Place]) -> dict[str, str]:
    """The zone of most of each county's larger towns."""
    zones: dict[str, Counter[str]] = defaultdict(Counter)
    for body, town in towns.items():
        if county := _county_id(body):
            zones[county][town.zone] += 1
    return {county: counts.most_common(1)[0][0] for county, counts in zones.items()}
