"""Tables as people make them. Rows written here are invented."""

import gzip
from datetime import date, time

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline.errors import UserError
from intel_pipeline.records import Source
from intel_pipeline.sources.importing import ImportOptions, ImportResult, read_table, reading
from intel_pipeline.sources.importing.contracts import quarter_end


def notices(path, **given):
    options, source = ImportOptions(**given), Source("sheet", "file", country="US")
    with reading.opened(path, options) as plain:
        records = reading.read_records(plain, reading.format_of(plain, options), source, options, ImportResult())
        return [record.notice for record in records if record.notice]


@pytest.fixture
def typed(tmp_path):
    def read(text, **given):
        (tmp_path / "table").write_text(text)
        return notices(tmp_path / "table", **given)

    return read


def test_the_reported_spreadsheets(shared_data):
    cases = shared_data.parent / "cases/reported"
    buyers = [notice.buyer for notice in notices(cases / "merged-agency.xlsx")]
    assert buyers == ["City of Alder Falls, OR"] * 2 + ["City of Larkhaven, NC"] * 2
    assert [one.url for one in notices(cases / "hyperlinks.xlsx")] == [f"https://example.org/bids/{n}" for n in (1, 2)]
    due = [f"{notice.deadline:%F %R}" for notice in notices(cases / "due-time-column.csv")]
    assert due == ["2027-01-29 11:30", "2027-01-29 15:00"]


def test_a_header_of_two_rows_with_links_behind_titles_and_in_formulas(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "bids.xlsx") as book:
        sheet = book.add_worksheet()
        for cells, words in {
            "A1:E1": "Bids",
            "A2:A3": "Bid No.",
            "B2:B3": "Title",
            "C2:D2": "Due",
            "E2:E3": "More",
        }.items():
            sheet.merge_range(cells, words)
        sheet.write_row("C3", ["Date", "Time"])
        sheet.merge_range("C4:C5", "1/29/2027")
        sheet.write_column("A4", ["B-1", "B-2"])
        sheet.write_url("B4", "https://example.org/#/bids/1", string="Road salt")
        sheet.write("B5", "Permit software")
        sheet.write_datetime("D4", time(14, 30), book.add_format({"num_format": "h:mm AM/PM"}))
        sheet.write("D5", 0.375)
        sheet.write_formula("E5", '=HYPERLINK("https://example.org/"&A5,"View")')
    assert [(one.title, one.url, f"{one.deadline:%F %R}") for one in notices(tmp_path / "bids.xlsx")] == [
        ("Road salt", "https://example.org/#/bids/1", "2027-01-29 14:30"),
        ("Permit software", "https://example.org/B-2", "2027-01-29 09:00"),
    ]


def test_a_portals_html_table_with_spans_and_links(typed):
    read = typed(
        "<table><tr><th>Agency<th>Title<tr><td rowspan=2>Larkhaven<td><a href='https://example.org/1'>Road salt</a>"
        "<tr><td>Permit software</table>"
    )
    assert [(one.buyer, one.url) for one in read] == [("Larkhaven", "https://example.org/1"), ("Larkhaven", None)]


@given(st.times(), st.sampled_from(["%H:%M", "%I:%M %p", "%-I:%M%P", "%H%M", "%H:%M:00", "%-I:%M %p CT"]))
def test_a_time_in_its_own_column(typed, clock, spelling):
    (notice,) = typed(f"Title,Closing Date,Closing Time\nRoad salt,1/29/2027,{clock:{spelling}}\n")
    assert f"{notice.deadline:%F %R}" == f"2027-01-29 {clock:%R}"
    assert notice.deadline.tzinfo.key == ("America/Chicago" if "CT" in spelling else "UTC")


def test_a_column_of_types_marks_each_agenda_item(typed):
    read = typed("id,type,title\n1,Agenda item,Buy permit software\n2,RFP,Road salt\n3,agenda_item,Roll call\n")
    assert {one.native_id: one.signal_type for one in read} == {"1": "agenda_item", "2": None}


def test_evening_meetings_are_not_taken_for_utc(typed):
    rows = "".join(f"2026-03-0{day}T{hour}:00:00,Buy radios {day}\n" for day, hour in enumerate([18, 19, 19, 21], 1))
    assert {one.published_at.tzinfo.key for one in typed(f"Meeting Date,Subject\n{rows}", kind="agenda_item")} == {
        "UTC"
    }


def test_amendments_are_versions_in_the_order_of_their_numbers(typed):
    read = typed(
        "PO Number,Amendment No,Supplier,Description,Effective Date,Expires,Total Value,Status\n"
        "7,10,Permitloom,Renewal two,1/1/2025,12/31/2027,0,Terminated\n"
        "7,9,Permitloom,Permit software,1/1/2025,12/31/9999,500,Active\n",
        kind="contract",
    )
    assert [(one.native_id, one.title, one.amount, bool(one.contract_end), one.stage) for one in read] == [
        ("7", "Permit software", "500", False, None),
        ("7", "Permit software", None, True, "cancelled"),
    ]
    assert read[0].updated_at < read[1].updated_at


@pytest.mark.parametrize(
    ("label", "is_fiscal", "end"),
    [
        ("FY-2014-Q1", True, date(2013, 9, 30)),
        ("Q4 FY21", True, date(2021, 6, 30)),
        ("2020Q1", False, date(2020, 3, 31)),
    ],
)
def test_the_end_of_a_quarter(label, is_fiscal, end):
    assert quarter_end(label, is_fiscal) == end


def test_a_packed_file_that_is_cut_short_or_unpacks_past_the_limit(tmp_path, monkeypatch):
    path, packed = tmp_path / "bids.csv.gz", gzip.compress(b"id,title\n" + b"1,Road salt\n" * 200_000)
    path.write_bytes(packed[:-20])
    with pytest.raises(UserError, match="cut short"):
        notices(path)
    path.write_bytes(packed)
    monkeypatch.setattr(reading, "MAX_TABLE_BYTES", 10**6)
    with pytest.raises(UserError, match="unpacks to more than 1 MB"):
        notices(path)


def test_text_that_would_be_scanned_again_and_again(tmp_path):
    path = tmp_path / "odd"
    path.write_text("//" + " " * 1_000_000 + "x")
    assert read_table(path).headers == ["// x"]
    path.write_text("id,title\n" + 'a","b\n' * 100_000)
    with pytest.raises(UserError, match="never close"):
        read_table(path)


@pytest.mark.parametrize(("other", "due"), [("T00:00:00Z", "29 23:59"), ("T22:00:00Z", "29 00:00")])
def test_a_deadline_at_midnight_utc_is_a_day_unless_its_column_has_times(typed, other, due):
    first, _ = typed(f"Title,Due Date\nRoad salt,2027-01-29T00:00:00Z\nPermit software,2027-01-30{other}\n")
    assert f"{first.deadline:%d %R}" == due
