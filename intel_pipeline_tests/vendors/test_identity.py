import pytest

from intel_pipeline.vendors.identity import Companies, all_names, is_reseller, vendor_key
from intel_pipeline.vendors.registry import bundled_vendors


@pytest.mark.parametrize(
    "names",
    [
        ("TYLER TECHNOLOGIES INC", "Tyler Technologies, Inc.", "Tyler Tech"),
        ("Esri", "Environmental Systems Research Institute, Inc."),
        ("Permit Lark, L.L.C.", "PermitLark", "Permit Lark USA Inc", "Permit Lark LLC d/b/a Larkspur"),
        ("Wren & Finch Svcs", "Wren and Finch Service Co."),
    ],
)
def test_spellings_share_a_key(names):
    assert len(set(map(vendor_key, names))) == 1


def test_namesakes_in_another_trade_stay_apart():
    assert len(set(map(vendor_key, ["Lark Systems", "Lark Solutions", "DBA Lark", "DBA Wren"]))) == 4


@pytest.mark.parametrize(
    "text",
    [
        "A contract with Lark Civic, Inc., dba Heron Cloud, for permits.",
        "A contract with LARK CIVIC (formerly known as Heron Cloud) for permits.",
        "To record a name change from Heron Cloud LLC to Lark Civic, Inc. for permits.",
        "To assign all present and future contracts with Heron Cloud, Inc. to Lark Civic.",
    ],
)
def test_a_renamed_vendor_keeps_the_id_of_its_first_name(text):
    companies = Companies([], [["Heron Cloud"], all_names("Lark Civic, Inc.", text)])
    assert companies.named("Lark Civic").id == companies.named("Heron Cloud Inc").id == "heron-cloud"


def test_one_assigned_contract_renames_nobody():
    assert all_names("Lark Civic", "To assign the contract with Heron Cloud to Lark Civic.") == ["Lark Civic"]


def test_a_trade_name_leads_to_the_registry_but_joins_no_two_of_its_vendors():
    companies = Companies(bundled_vendors(), [["Lark Holdco", "NEOGOV"], ["Accela", "OpenGov"]])
    assert [companies.named(name).id for name in ("Lark Holdco", "Accela", "OpenGov")] == [
        "neogov",
        "accela",
        "opengov",
    ]


def test_resellers():
    assert is_reseller("CDW Government, LLC")
    assert is_reseller("Carahsoft Technology Corp.")
    assert not is_reseller("Granicus, LLC")
