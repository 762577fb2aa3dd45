import pytest
from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline.governments.ids import government_id
from intel_pipeline.governments.lookup import NO_REGISTRY, Registry
from intel_pipeline.governments.model import LEVELS, Government
from intel_pipeline.governments.resolve import Setting, resolve_buyer


def body(kind, name, state, county=None, **fields):
    parent = county and government_id("county", county, state)
    return Government(government_id(kind, name, state, county), name, kind, LEVELS[kind], state, "US", parent, **fields)


# Real names with invented details.
LISTED = [
    body("city", "City of Oregon", "OH"),
    body("city", "City of California", "MO"),
    body("city", "New York City", "NY"),
    body("state_agency", "Oregon Department of Transportation", "OR"),
    body("city", "City of Chicago", "IL"),
    body("county", "Orange County", "CA"),
    body("city", "City of Rochester", "NY"),
    body("town", "Town of Rochester", "NY"),
    body("town", "Town of Fishkill", "NY"),
    body("village", "Village of Fishkill", "NY"),
    body("city", "City of Federal Way", "WA"),
    body("city", "City of College Station", "TX"),
    body("city", "City of Oklahoma City", "OK"),
    body("city", "City of Jersey City", "NJ"),
    body("city", "City of Houston", "TX"),
    body("school_district", "Houston ISD", "TX"),
    body("county", "Marion County", "OR"),
    body("city", "City of Los Angeles", "CA"),
    body("village", "Village of Angel Fire", "NM"),
    body("city", "City of Lost Nation", "IA"),
    body("city", "City of Jefferson City", "MO"),
    body("county", "Clarion County", "PA"),
    body("school_district", "Clarion County Career Center", "PA"),
    body("city", "City of Middleton", "WI"),
    body("city", "City of Tallahassee", "FL", domains=("talgov.example",)),
    body("township", "Township of Washington", "NJ", "Bergen"),
    body("township", "Township of Washington", "NJ", "Morris", domains=("morris.example",)),
    body("authority", "Tri-County Metropolitan Transportation District", "OR", aliases=("TriMet",)),
]
REGISTRY = Registry.of(LISTED)


@pytest.fixture(params=[NO_REGISTRY, REGISTRY], ids=["gazetteer", "registry"])
def resolve(request):
    return lambda name, source="a", **setting: resolve_buyer(name, Setting(source, **setting), request.param)


def listed(name, **setting):
    return resolve_buyer(name, Setting("a", **setting), REGISTRY)


def buyer_id(name, source="a", **setting):
    return resolve_buyer(name, Setting(source, **setting)).id


@pytest.mark.parametrize(
    "spellings",
    [
        [
            "City of St. Paul, MN",
            "CITY OF SAINT PAUL, Minnesota",
            "St Paul, MN",
            "City of Saint Paul Police Department (MN)",
        ],
        ["Los Angeles County", "County of Los Angeles", "LA County Sheriff", "LOS ANGELES, COUNTY OF"],
        ["City of Seattle", "Seattle City Council", "City of Seattle - Finance", "Seattle, WA"],
    ],
)
def test_spellings_resolve_to_one_buyer(spellings):
    assert len({buyer_id(name) for name in spellings}) == 1


def test_federal_agencies_match_in_any_word_order():
    names = ["VETERANS AFFAIRS, DEPARTMENT OF", "Dept. of Veterans Affairs", "U.S. Department of Veterans Affairs"]
    assert len({buyer_id(name, level="federal") for name in names}) == 1


def test_two_springfields_stay_two():
    assert buyer_id("City of Springfield, IL") != buyer_id("City of Springfield, MO")
    assert buyer_id("City of Springfield", state="IL") == buyer_id("Springfield, Illinois")
    assert buyer_id("City of Springfield", "one-portal") != buyer_id("City of Springfield", "another")


def test_departments_are_their_city_but_not_another_citys():
    salem = {"owner": "City of Salem", "state": "OR"}
    assert buyer_id("Police", **salem) == buyer_id("Water & Power", **salem) == buyer_id("City of Salem, OR")
    assert buyer_id("Police", "one-portal") != buyer_id("Police", "another")
    assert buyer_id("Marion County", **salem) != buyer_id("Police", **salem)


def test_a_bare_number_names_no_buyer():
    assert resolve_buyer("1", Setting("a", country="GB")) is None


@given(st.text(max_size=80), st.sampled_from([None, "City of Salem", "State of Ohio"]))
def test_any_name_resolves_or_is_none(name, owner):
    buyer = resolve_buyer(name, Setting("a", owner))
    assert buyer is None or (buyer.id and buyer.name)


@pytest.mark.parametrize(
    ("written", "kind", "state", "name"),
    [
        ("Oregon Department of Transportation", "state_agency", "OR", None),
        ("California Department of Technology", "state_agency", "CA", None),
        ("New York Department of Health", "state_agency", "NY", None),
        ("Chicago Housing Authority", "authority", "IL", None),
        ("Orange County Transportation Authority, CA", "authority", "CA", "Orange County Transportation Authority"),
        ("Town of Rochester, NY", "town", "NY", "Town of Rochester"),
        ("Federal Way, WA", "city", "WA", "City of Federal Way"),
        ("City of College Station, TX", "city", "TX", "City of College Station"),
        ("Oklahoma City Council", "city", "OK", "City of Oklahoma City"),
        ("Jersey City Council", "city", "NJ", "City of Jersey City"),
    ],
)
def test_a_name_gives_its_own_body(resolve, written, kind, state, name):
    buyer = resolve(written)
    assert (buyer.kind, buyer.state, buyer.name) == (kind, state, name or written)


@pytest.mark.parametrize(
    ("state", "one", "other"),
    [
        ("NY", "Town of Rochester", "City of Rochester"),
        ("NY", "Town of Fishkill", "Village of Fishkill"),
        ("IL", "Chicago Housing Authority", "City of Chicago"),
        ("CA", "Orange County Transportation Authority", "Orange County"),
        ("TX", "Houston ISD", "City of Houston"),
        ("WI", "City of Middletown", "City of Middleton"),
    ],
)
def test_neighbours_stay_apart(resolve, state, one, other):
    assert resolve(one, state=state).id != resolve(other, state=state).id


@pytest.mark.parametrize(
    ("state", "one", "other"),
    [
        ("TX", "Houston ISD", "Houston Independent School District"),
        ("TX", "College Station", "City of College Station, TX"),
        ("FL", "Leon County Public Schools", "Leon School District"),
        ("FL", "Supervisor of Elections Marion County", "Marion County"),
        ("MO", "Carthage R-9 School District", "Carthage R-IX School District"),
        ("OR", "Marion Co.", "Marion County"),
        ("OR", "Oregon Dept. of Transportation", "Oregon Department of Transportation (ODOT)"),
        ("OR", "Alder Falls Irrigation Dist.", "ALDER FALLS IRRIGATION DISTRICT"),
    ],
)
def test_a_body_is_the_same_from_any_source(resolve, state, one, other):
    assert resolve(one, "a", state=state).id == resolve(other, "b", state=state).id


def test_a_state_agency_is_one_in_its_states_file_and_in_another(resolve):
    own = resolve("TRANSPORTATION, DEPARTMENT OF", "a", owner="State of Oregon", level="state", state="OR")
    assert own.id == resolve("Oregon Department of Transportation", "b").id


def test_the_department_is_kept(resolve):
    buyer = resolve("Water & Power", owner="City of Los Angeles", state="CA")
    assert (buyer.id, buyer.department) == ("city-los-angeles-ca", "Water & Power")


def test_an_alias_a_slip_and_a_domain_find_the_listed_body():
    assert listed("TriMet", state="OR").name == "Tri-County Metropolitan Transportation District"
    assert listed("City of Tallahasee, FL").id == "city-tallahassee-fl"
    assert listed("Purchasing", host="bids.talgov.example").id == "city-tallahassee-fl"
    assert listed("Leon County", host="bids.talgov.example").id == "county-leon-fl"


@pytest.mark.parametrize(
    ("written", "state", "name"),
    [
        ("Village of Angel Fire", "NM", "Village of Angel Fire"),
        ("Lost Nation", "IA", "City of Lost Nation"),
        ("City of Jefferson", "MO", "City of Jefferson City"),
        ("Clarion County Career Center", "PA", "Clarion County Career Center"),
        ("Clarion County Sheriff", "PA", "Clarion County"),
    ],
)
def test_a_listed_name_is_found_where_its_words_mislead(written, state, name):
    assert listed(written, state=state).name == name


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("Turnpike Finance Authority", "Oregon Turnpike Finance Authority"),
        ("EXECUTIVE BRANCH AGENCIES - Department of Revenue", "Oregon Department of Revenue"),
    ],
)
def test_a_states_file_names_its_agencies_without_the_state(resolve, written, plain):
    own = resolve(written, owner="State of Oregon", level="state", state="OR")
    assert (own.id, own.level) == (resolve(plain).id, "state")


def test_namesakes_in_one_state_are_a_doubt_until_a_county_or_a_domain_settles_it():
    bergen, morris = (one for one in LISTED if one.kind == "township")
    unsure = listed("Washington Township, NJ")
    assert unsure.candidates == (bergen, morris)
    assert unsure.id not in (bergen.id, morris.id)
    assert listed("Washington Township, Bergen County, NJ").id == bergen.id
    assert listed("Washington Township", host="www.morris.example").id == morris.id


@pytest.mark.parametrize(
    ("written", "state", "city"),
    [
        ("City and County of San Francisco", None, "city-san-francisco-ca"),
        ("Metropolitan Government of Nashville and Davidson County", "TN", "city-nashville-tn"),
        ("Unified Government of Athens-Clarke County", "GA", "city-athens-ga"),
        ("City of Ithaca Common Council", "NY", "city-ithaca-ny"),
        ("Buffalo Common Council", "NY", "city-buffalo-ny"),
        ("Salt Lake City Corporation", "UT", "city-salt-lake-city-ut"),
    ],
)
def test_a_citys_formal_name_is_the_city(written, state, city):
    assert buyer_id(written, state=state) == city


@pytest.mark.parametrize("written", ["N/A", "TBD", "various", "(none)"])
def test_a_placeholder_names_no_buyer(resolve, written):
    assert resolve(written, state="OR") is None
    assert resolve(written, owner="Marion County", state="OR").id == "county-marion-or"
