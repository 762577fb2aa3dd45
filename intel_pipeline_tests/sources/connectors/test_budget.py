"""Budgets' lines become signs of funding. The plans are invented, in layouts that real ones have."""

import io
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import select, update

from intel_pipeline import clock
from intel_pipeline.categorize.stage import label_pending
from intel_pipeline.extraction.budget_lines import read_plan
from intel_pipeline.extraction.budget_links import budget_link, newest_plans
from intel_pipeline.extraction.fiscal_years import first_year
from intel_pipeline.extraction.pdf import open_words
from intel_pipeline.records import Source
from intel_pipeline.sources.connectors.budget import Budget
from intel_pipeline.sources.importing.options import ImportOptions
from intel_pipeline.sources.importing.reading import format_of, read_records
from intel_pipeline.sources.importing.result import ImportResult
from intel_pipeline.sources.messages import Reply, Request, WrongShape
from intel_pipeline.store.tables.sources import fetches
from intel_pipeline.store.views import current_signals
from intel_pipeline_tests.loopback import collect, register
from intel_pipeline_tests.sources.connectors.budget_services import HEAD, YEAR, budget, plan_pdf

YEARS = ("Project", "Prior Years", "FY 2027", "FY 2028", "FY 2029", "FY27-29 Total")
SITE = "https://example.gov"


def lines(*pages, **options):
    with open_words(plan_pdf(*pages, **options)) as (words, _):
        return [(line.name, line.amounts) for line in read_plan(words).lines]


@pytest.mark.parametrize("text", ["FY27", "FY 2026-27", "2026/2027", "26-27", "FY2027-FY2031", "Fiscal Year 2027"])
def test_spellings_of_a_year(text):
    assert first_year(text) == 2027


@pytest.mark.parametrize("rotation", [0, 90])
def test_blank_cells_totals_and_wrapped_names(rotation):
    table = [
        YEARS,
        "Police",
        ("Station 12 radios", "9,000", "", "$70,000", "-", "70,000"),
        "Replacement of the records and",
        ("dispatch software**", "", "500", "", "1,500", "2,000"),
        ("Finished portal", "8,000", "-", "-", "-", "-"),
        ("Police Total", "17,000", "500", "70,000", "1,500", "72,000"),
    ]
    assert lines(table, rotation=rotation) == [
        ("Station 12 radios", {2028: 70_000}),
        ("Replacement of the records and dispatch software", {2027: 500, 2029: 1500}),
    ]


@pytest.mark.parametrize(
    ("note", "dollars"),
    [("(in thousands)", 1500), ("($000s)", 1500), ("Dollars in Millions", 1_500_000), ("It serves thousands.", 1.5)],
)
def test_a_unit_holds_for_its_table_alone(note, dollars):
    row, total = ("Servers", "", "1.5"), ("Total", "", "9")
    found = lines([note, YEARS, row], [("Fiber", "", "1.5"), total], [YEARS, ("Radios", "", "700")])
    assert found == [("Servers", {2027: dollars}), ("Fiber", {2027: dollars}), ("Radios", {2027: 700})]


@pytest.mark.parametrize("cover", ["Fiscal Year 2026-27 Budget", "City of Alder Falls"])
def test_an_operating_budgets_history_and_income_are_left_out(cover):
    table = [
        ("", "2024-25", "2025-26", "2026-27", "2026-27", ""),
        ("Account", "Actual", "Adopted", "Requested", "Adopted", "Change"),
        "Revenues",
        ("Technology surcharge", "1,000", "2,000", "3,000", "4,000", "2,000"),
        "Expenditures",
        ("Software", "10,000", "20,000", "90,000", "30,000", "10,000"),
    ]
    assert lines([cover], table) == [("Software", {2027: 30_000})]


def test_a_name_may_follow_last_years_figure():
    table = [("FY26 Estimate", "FY27 Budget"), ("1,200,000 Payroll system", "800,000")]
    assert lines(["FY27 Budget"], table) == [("Payroll system", {2027: 800_000})]


def test_a_projects_sheet_is_one_line():
    costs = [("Design", "", "10,000"), ("Equipment", "", "5,000", "80,000"), ("Total", "", "15,000", "80,000")]
    sheet = ["Project Name: Permit portal", ("Expenditures", *YEARS[1:]), *costs, ("Funding Sources", *YEARS[1:])]
    assert lines([*sheet, ("Bonds", "", "15,000", "80,000")]) == [("Permit portal", {2027: 15_000, 2028: 80_000})]


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 999_999_999), min_size=3, max_size=3).filter(any))
def test_each_figure_stays_in_its_year(figures):
    row = ("Servers", "", *(f"{one:,}" if one else "" for one in figures), f"{sum(figures):,}")
    assert lines([YEARS, row]) == [("Servers", {2027 + n: one for n, one in enumerate(figures) if one})]


def test_the_newest_whole_plans_are_picked():
    names = [
        "FY 2025-26 Adopted Budget",
        "FY 2026-27 Proposed Budget",
        "FY 2026-27 Budget in Brief",
        "FY 2026-27 Adopted Budget",
        "FY28 Budget Calendar",
        "Section 1: 2027-2031 CIP",
        "2027-2031 Capital Improvement Plan",
    ]
    links = [(name, f"{SITE}/2030/{number}.pdf") for number, name in enumerate(names)]
    assert [link.url for link in newest_plans(links)] == [links[6][1], links[3][1]]
    bare = [("FY 2020-2024", f"{SITE}/a.pdf"), ("FY 2021-2025", f"{SITE}/b.pdf")]
    assert [link.year for link in newest_plans(bare, "Capital Improvement Plan")] == [2021]
    assert budget_link([*links, ("Finance", f"{SITE}/1"), ("Budget", f"{SITE}/2")]) == f"{SITE}/2"
    assert budget_link([("Budget Billing", f"{SITE}/3"), ("Budget", "mailto:a@example.gov"), *bare]) is None


def test_a_line_is_a_sign_of_funding_and_is_read_once(db, site, monkeypatch):
    titles = ["Permitting software replacement", "Information Technology", "Sewer system lining"]
    site.answer = lambda request: budget(titles, request)
    register(db, "plan", "budget", f"{site.url}/budget", buyer="City of Salem", state="OR")
    collect(db, "plan")
    label_pending(db, clock.today(), clock.today())
    signal = current_signals()
    with db.begin() as conn:
        [sign] = conn.execute(select(signal).where(signal.c.relevant)).all()
        conn.execute(update(fetches).values(fetched_at=fetches.c.fetched_at - timedelta(days=30)))
    assert (sign.title, sign.action, sign.amount_usd) == (titles[0], "fund", 45_000)
    assert sign.url == f"{site.url}/DocumentCenter/View/{YEAR}#page=2"
    assert f"FY{YEAR} $40,000, FY{YEAR + 1} $5,000" in sign.text

    monkeypatch.setattr("intel_pipeline.sources.connectors.budget.read_plan", None)
    again = collect(db, "plan")
    assert (again.status, again.pages_not_modified) == ("complete", 1)


def test_a_saved_plan_imports(tmp_path):
    path, options = tmp_path / "plan.pdf", ImportOptions(kind="budget")
    path.write_bytes(plan_pdf([HEAD, ("Body cameras", "", "60,000", "60,000")]))
    result = ImportResult()
    [record] = read_records(path, format_of(path, options), Source("plan", "file"), options, result)
    assert (record.notice.amount, record.notice.extra["fiscal_year"]) == ("$60,000", YEAR + 1)


def test_real_agendas_are_no_plans(shared_data):
    for path in (shared_data / "sources/council_pdf").glob("*.pdf"):
        with pytest.raises(WrongShape, match="no table"):
            list(Budget(Source("plan", "budget")).rows(Reply(Request(path.name), io.BytesIO(path.read_bytes()))))
