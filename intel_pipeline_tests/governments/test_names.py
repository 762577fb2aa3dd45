from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline.governments.names import parse_name
from intel_pipeline.governments.places import STATES
from intel_pipeline.governments.resolve import Setting, resolve_buyer

TOWNS = st.sampled_from(["Salem", "Alder Falls", "St. Paul", "Winston-Salem", "O'Fallon", "Port Orchard", "Mount Airy"])
KINDS = st.sampled_from(["city", "town", "village", "township", "county"])
CODES = st.sampled_from(sorted(STATES))
DEPARTMENTS = st.sampled_from(["Police Department", "Public Works", "Office of the Clerk"])
PIECES = "city|of|County|Town|the|State|New York|OR|Co.|School|District|Department|Salem|,|-|(|)|/|7|é|".split("|")


@given(KINDS, TOWNS, CODES, DEPARTMENTS, st.sampled_from([" - ", ", ", ": "]))
def test_a_name_gives_back_the_parts_that_it_was_made_of(kind, town, state, department, gap):
    name = parse_name(f"{kind.title()} of {town}, {STATES[state]}{gap}{department}")
    assert (name.kind, name.name, name.state, name.department) == (kind, town, state, department)


@given(KINDS, TOWNS, CODES, st.sampled_from([str.upper, str.lower, lambda name: f" {name} ".replace(" ", "  ")]))
def test_case_spacing_and_word_order_do_not_change_the_buyer(kind, town, state, retyped):
    spellings = [f"{kind.title()} of {town}, {state}", retyped(f"{town}, {kind} of, {STATES[state]}")]
    assert len({resolve_buyer(name, Setting("a")).id for name in spellings}) == 1


@given(st.lists(st.sampled_from(PIECES), max_size=8), st.none() | CODES)
def test_any_jumble_of_a_names_words_is_a_buyer_with_an_id_and_a_name_or_none(pieces, state):
    buyer = resolve_buyer(" ".join(pieces), Setting("a", state=state))
    assert buyer is None or (buyer.id and buyer.name.strip() and buyer.state in (None, *STATES))
