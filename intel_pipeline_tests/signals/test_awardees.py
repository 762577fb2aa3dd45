import pytest
from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline.signals.awardees import without_address


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("LEDGERWICK, INC. 10306 EATON PL STE 340 FAIRFAX VA 22030 USA", "LEDGERWICK, INC."),
        ("BIDWRIGHT & CO LLC Fort Washington PA 19034-1234 USA", "BIDWRIGHT & CO LLC"),
        ("SWIFTPERMIT SYSTEMS Colorado Springs CO 80901 USA", "SWIFTPERMIT SYSTEMS"),
        ("HEARDWELL 7623 HERITAGE DR APT 7 LANSING MI 48917 USA", "HEARDWELL"),
        ("PERMITLOOM AMARILLO 79101", "PERMITLOOM"),
        ("Permitloom Studio 20001", "Permitloom Studio 20001"),
        ("Ledgerwick Inc of Virginia", "Ledgerwick Inc of Virginia"),
    ],
)
def test_an_appended_address_goes(written, name):
    assert without_address(written) == name


@given(st.text("AB 1.", max_size=30).map(lambda text: f"A{text}"), st.sampled_from(["", " VA 22030 USA", " 22030"]))
def test_a_name_is_only_ever_shortened_and_never_emptied(name, ending):
    kept = without_address(name + ending).split()
    assert kept and kept == (name + ending).split()[: len(kept)]
