"""Every startup here is invented."""

from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.governments.model import MUNICIPAL_KINDS
from intel_pipeline.governments.places import STATES
from intel_pipeline.operations.erase import erase
from intel_pipeline.vendors.registry import get_vendor, new_vendor
from intel_pipeline.vendors.startup_fields import LABELS, SHOWN, Unreadable, as_typed, read_startup
from intel_pipeline.vendors.startups import Startup, get_startup, list_startups, remove_startup, save_startup
from intel_pipeline.web import accounts

BARE = Startup("", "Larkspur")
SHEET = """Company,What they sell,Doesn't sell,States served,Government types,Population,Min deal ($),Max deal ($),\
Competitors,Current customers,Co-op contracts,Founder's e-mail,Cohort,State
Larkspur,Permit software,Inspection services,"Oregon, wa",Cities & counties,10k-250k,25k,"$150,000",\
"Accela, Tyler Technologies, Inc.","Salem, OR; Bend, OR",Sourcewell,Ana Ruiz <Ana@larkspur.example>,2025,NY
Wrenfield,Agenda software,,,,,,,,,,,2026,NY
Quillon,Grant software,,Oregan,,,,,,,,,2026,NY
Tarnwick,Budget software,,,,,90k,20k,,,,,2026,NY
"""


def read(**typed):
    return read_startup(BARE, typed)


@pytest.mark.parametrize(
    ("typed", "low", "high"),
    [
        ("25k-150k", 25_000, 150_000),
        ("$25 – 150K / yr", 25_000, 150_000),
        ("between 500k and 1.5 million", 500_000, 1_500_000),
        ("500-2k", 500, 2000),
        ("$50,000", 50_000, 50_000),
        ("USD 50 000", 50_000, 50_000),
        ("0-50k", None, 50_000),
        ("<$100k", None, 100_000),
        ("40k+", 40_000, None),
        ("$900", 900, 900),
    ],
)
def test_deal_sizes_as_people_type_them(typed, low, high):
    found = read(deal_size=typed)
    assert (found.deal_min_usd, found.deal_max_usd) == (low, high)


def test_territories_and_kinds_as_people_type_them():
    for typed in ("OR;WA", "washington, Oregon", "OR WA", "Oregon and Washington.", "US-OR / US-WA;", "or\nwa"):
        assert read(territory=typed).territory == ("OR", "WA")
    assert read(territory="West Virginia, Washington, D.C.").territory == ("DC", "WV")
    assert read(territory="Nationwide").territory == ()
    assert set(read(kinds="Local governments; K-12").kinds) == {*MUNICIPAL_KINDS, "county", "school_district"}
    assert read(customers="Salem, OR, Marion County, Oregon").customers == ("Salem, OR", "Marion County, Oregon")


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        *(("deal_size", one) for one in ("six figures", "150k-25k", "25-150", "$5k a month", "-5000", "1e99")),
        *(("territory", one) for one in ("OR; Ontario", "all but CA", "XX")),
        ("deal_min_usd", "25k-50k"),
        ("population", "50,000"),
        ("kinds", "hospitals"),
        ("founder_email", "ana at larkspur"),
    ],
)
def test_what_cannot_be_read_names_its_field(field, typed):
    with pytest.raises(Unreadable, match=f"^{LABELS[field]}: '"):
        read(**{field: typed})


@given(st.sampled_from(list(LABELS)), st.text() | st.text("0123456789km$,.-+e ", max_size=14))
def test_any_text_is_read_or_refused(field, text):
    try:
        found = read(**{field: text})
    except Unreadable as error:
        assert error.field == field
    else:
        assert read_startup(BARE, as_typed(found)) == found


@given(
    st.sets(st.sampled_from(sorted(STATES))), st.none() | st.integers(1, 10**6), st.none() | st.integers(10**6, 10**9)
)
def test_a_profile_is_read_back_as_it_is_shown(states, low, high):
    startup = replace(
        BARE,
        territory=tuple(sorted(states)),
        deal_min_usd=low and Decimal(low),
        deal_max_usd=high and Decimal(high),
        rivals=("Lark, Wren and Finch",),
    )
    typed = as_typed(startup)
    assert read_startup(BARE, {field: typed[field] for field in SHOWN}) == startup


def test_an_import_reads_every_field_and_says_what_it_left(db, intel, tmp_path):
    (sheet := tmp_path / "portfolio.csv").write_text(SHEET)
    refused = intel("vendors", "import", sheet)
    assert refused.exit_code == 1 and "line 4: Territory: 'Oregan' is not a state" in refused.output
    assert "line 5: The smallest deal, 90,000, is larger" in refused.output
    sheet.write_text(SHEET.replace("Oregan", "Oregon").replace("90k,20k", "20k,90k"))
    result = intel("vendors", "import", sheet)
    assert "Columns not used: Cohort, State." in result.output and "2 added, 2 already known" in result.output
    intel("vendors", "add", "Larkspur", "--territory", "ID", "--cooperatives", "")
    with db.connect() as conn:
        assert get_startup(conn, "Wrenfield") == Startup("wrenfield", "Wrenfield", "Agenda software")
        assert get_startup(conn, "larkspur") == Startup(
            *("larkspur", "Larkspur", "Permit software", "Inspection services", ("ID",), ("county", *MUNICIPAL_KINDS)),
            *(10_000, 250_000, 25_000, 150_000, ("Accela", "Tyler Technologies, Inc."), ("Salem, OR", "Bend, OR")),
            founder_email="ana@larkspur.example",
        )
    assert "Deal size: $25,000 to $150,000" in intel("vendors", "show", "Larkspur").output


def test_an_erased_address_is_no_address(db):
    with db.begin() as conn:
        save_startup(conn, replace(BARE, founder_email="ana@larkspur.example"))
    erase(db, ["ana@larkspur.example"])
    with db.connect() as conn:
        assert get_startup(conn, "larkspur").founder_email is None


def test_a_portfolio_vendor_is_a_startup_and_its_founders_leave_with_it(db):
    with db.begin() as conn:
        new_vendor(conn, "Larkspur", kind="startup", portfolio=True, capabilities="Permit software")
        new_vendor(conn, "Wrenfield", kind="startup")
        assert list_startups(conn) == [Startup("larkspur", "Larkspur", "Permit software")]
        with pytest.raises(NotFound):
            accounts.add_user(conn, "bo", "founder", "Wrenfield")
        with pytest.raises(UserError, match="--startup"):
            accounts.add_user(conn, "bo", "founder")
        accounts.add_user(conn, "ana", "founder", "Larkspur")
        with pytest.raises(UserError, match="another name"):
            accounts.create_token(conn, "ana", "viewer")
        token = accounts.create_token(conn, "ana", "founder", "Larkspur")
        assert accounts.caller_for(conn, "token", token) == accounts.Caller("ana", "founder", "larkspur")
        remove_startup(conn, "larkspur")
        assert not get_vendor(conn, "larkspur").portfolio
        save_startup(conn, BARE)
        assert accounts.caller_for(conn, "token", token) is None and accounts.list_accounts(conn) == []
