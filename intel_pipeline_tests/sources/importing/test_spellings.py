import json
from datetime import date, datetime

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.exports.spreadsheets import csv_chunks
from intel_pipeline.signals.write import normalize_staged
from intel_pipeline.sources.importing import ImportOptions, read_table, stage_file
from intel_pipeline_tests.loopback import stored

EXPECTED = [("Café permits", date(2026, 3, 14), 1200.5), ("Road salt", date(2026, 3, 2), 85000)]
CLEAN = "id,title,published_at,amount\n1,Café permits,2026-03-14,1200.50\n2,Road salt,2026-03-02,85000\n"
ROWS = [
    {"id": n, "title": title, "published_at": str(day), "amount": amount}
    for n, (title, day, amount) in enumerate(EXPECTED, 1)
]
FILES = {
    "clean.csv": CLEAN.encode(),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "german.csv": (
        "ID;TITLE;Published At;Amount\n1;Café permits;14.03.2026;1.200,50\n2;Road salt;02.03.2026;85.000,00\n"
    ).encode("utf-8-sig"),
    "titled.csv": (
        'Open bids,,,\n,,,\nBid No.,Title,Posted,Value\n1,Café permits,3/14/26,"$1,200.50"\n,,,\n2,Road '
        'salt,3/2/26,"$85,000"\n'
    ).encode(),
    "wrapped.json": json.dumps({"data": {"rows": ROWS}}).encode(),
    "lines.jsonl": "\n\n".join(map(json.dumps, ROWS)).encode(),
}


def imported(db, path, **options):
    stage_file(db, path, "bids", ImportOptions(**options))
    normalize_staged(db, "bids", clock.today())
    return [(signal["title"], signal["published_at"].date(), float(signal["amount_usd"])) for signal in stored(db)]


@pytest.mark.parametrize("name", FILES)
def test_each_way_of_saving_gives_the_same_signals(db, tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    assert imported(db, tmp_path / name) == EXPECTED


def test_a_workbook_with_a_title_and_real_dates(db, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "bids.xlsx", {"default_date_format": "d-mmm"}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "Open bids")
        sheet.write_row(2, 0, ["Title", "Date Posted", "Amount"])
        for row, (title, day, amount) in enumerate(EXPECTED, 3):
            sheet.write_row(row, 0, [title, datetime(day.year, day.month, day.day), amount])
    assert imported(db, tmp_path / "bids.xlsx") == EXPECTED


def test_odd_headers_get_the_map_to_give(db, tmp_path, intel):
    path = tmp_path / "odd.csv"
    path.write_text(CLEAN.replace("title", "Wat"))
    refused = intel("import", path, "--source", "bids")
    assert refused.exit_code == 1
    assert "Wat" in refused.stderr
    assert "--map" in refused.stderr
    assert imported(db, path, mapping={"title": ["Wat"]}) == EXPECTED


def test_an_ambiguous_date_order_is_asked_about(db, tmp_path):
    (tmp_path / "bids.csv").write_text("title,published_at,amount\nRoad salt,02/03/2026,5\n")
    with pytest.raises(UserError, match="--date-order"):
        imported(db, tmp_path / "bids.csv")
    assert imported(db, tmp_path / "bids.csv", date_order="dmy")[0][1] == date(2026, 3, 2)


@given(st.lists(st.text('ab,;"\n é', max_size=12).map(lambda text: f"x{text}x"), min_size=1, max_size=5))
def test_what_we_export_reads_back(tmp_path, titles):
    path = tmp_path / "export.csv"
    path.write_bytes(
        b"".join(csv_chunks(["id", "title"], [{"id": n, "title": title} for n, title in enumerate(titles)]))
    )
    assert [row.cells["title"] for row in read_table(path).rows] == titles
