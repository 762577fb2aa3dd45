import csv
import io
from dataclasses import replace
from datetime import date

from hypothesis import given
from hypothesis import strategies as st
from icalendar import Calendar

from intel_pipeline.exports.spreadsheets import csv_chunks
from intel_pipeline.outlets.calendar import to_calendar
from intel_pipeline.outlets.crm import COLUMNS, crm_rows
from intel_pipeline_tests.outlets.invented import lead


def events(*leads):
    return Calendar.from_ical(to_calendar("Permitly", leads)).walk("VEVENT")


def exported(crm, *leads):
    text = b"".join(csv_chunks(COLUMNS[crm], crm_rows(crm, leads))).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_events_last_all_day_and_keep_their_uid_when_the_date_moves():
    both = lead("a", 1, deadline=date(2027, 2, 28), contract_end=date(2027, 6, 30))
    due, ends = events(both, lead("a", 2, deadline=None))
    assert (due.start, due.end, ends.start) == (date(2027, 2, 28), date(2027, 3, 1), date(2027, 6, 30))
    assert ends["summary"] == "Contract ends: Town 1, OR: Permit software"
    assert events(replace(both, deadline=date(2027, 3, 9)))[0]["uid"] == due["uid"] != ends["uid"]


@given(
    st.lists(st.sampled_from(["\r\n", "\n", "END:VEVENT", "BEGIN:VALARM", ";", ",", "\\", "é", "\x0b"])).map("".join)
)
def test_outside_text_stays_text_in_a_calendar(text):
    [event] = events(lead("a", 1, title=text, why=text, buyer_name=text))
    assert not event.subcomponents
    assert set(event) == {"UID", "DTSTAMP", "DTSTART", "DTEND", "TRANSP", "SUMMARY", "DESCRIPTION", "URL"}


def test_crm_files_have_what_each_import_requires_and_no_formula():
    one = lead("a", 1, buyer_name="=1+1", why="@SUM(A1)", title="Permits " * 30, mark="contacted", price_usd=1200.4)
    one = replace(one, website="https://www.salem.example/home", deadline=date(2027, 2, 28))
    [deal], [row] = exported("hubspot", one), exported("salesforce", one)
    assert (deal["Pipeline"], deal["Deal Stage"]) == ("Sales Pipeline", "Appointment Scheduled")
    assert (deal["Amount"], deal["Close Date"], deal["Company Domain Name"]) == ("1200", "2027-02-28", "salem.example")
    assert (row["Company"], row["Lead Status"]) == ("'=1+1, OR", "Working - Contacted")
    assert 0 < len(row["Last Name"]) <= 80
    assert "https://bids.example.org/1" in row["Description"]
    assert not [cell for cell in [*deal.values(), *row.values()] if cell.startswith(("=", "@"))]
