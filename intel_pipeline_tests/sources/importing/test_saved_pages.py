import pytest

from intel_pipeline.errors import UserError
from intel_pipeline.records import Source
from intel_pipeline.sources.importing import ImportOptions, ImportResult
from intel_pipeline.sources.importing.reading import format_of, read_records
from intel_pipeline.sources.importing.saved_pages import NO_MEETING_DATE, ONLY_MEETINGS

BOARDDOCS = "platforms/boarddocs/columbus-schools-oh_"


def read(path, **given):
    options, result = ImportOptions(**given), ImportResult()
    records = read_records(path, format_of(path, options), Source("saved", "file"), options, result)
    return [record.notice for record in records if record.notice], result


def days(notices):
    return {notice.published_at and f"{notice.published_at:%Y-%m-%d}" for notice in notices}


@pytest.mark.parametrize(
    ("name", "day", "item"), [("tucson-az", "2026-08-05", "79960"), ("sacramento-ca", "2026-08-11", "461338")]
)
def test_hylands_items_have_their_meetings_date(shared_data, name, day, item):
    notices, result = read(shared_data / f"platforms/hyland/{name}_agenda.html")
    assert (result.format, days(notices), result.notes) == ("hyland", {day}, [])
    assert item in {notice.native_id for notice in notices if notice.signal_type == "agenda_item"}
    assert "Roll Call" not in {notice.title for notice in notices}


def test_a_boarddocs_agenda_is_dated_by_its_page_or_by_the_option(shared_data, tmp_path):
    agenda = shared_data / f"{BOARDDOCS}agenda.html"
    notices, result = read(agenda)
    assert (days(notices), result.notes) == ({None}, [NO_MEETING_DATE])
    assert 100 < len(notices) < 123
    assert days(read(agenda, meeting_date="2026-02-17")[0]) == {"2026-02-17"}
    (tmp_path / "saved").write_bytes((shared_data / f"{BOARDDOCS}meeting.html").read_bytes() + agenda.read_bytes())
    whole, _ = read(tmp_path / "saved")
    assert (days(whole), [one.native_id for one in whole]) == ({"2026-02-17"}, [one.native_id for one in notices])
    with pytest.raises(UserError, match="YYYY-MM-DD"):
        read(agenda, meeting_date="soon")


@pytest.mark.parametrize(
    ("path", "platform", "day"),
    [
        (f"{BOARDDOCS}meetings.json", "boarddocs", "2014-03-04"),
        (f"{BOARDDOCS}meeting.html", "boarddocs", "2026-02-17"),
        ("platforms/primegov/los-angeles-ca_meetings.json", "primegov", "2021-10-22"),
        ("listings/akron-council-onbase/page.html", "hyland", "2019-09-23"),
        ("more_listings/gardena-planning-granicus/page.html", "granicus", "2022-11-15"),
    ],
)
def test_a_list_gives_its_meetings_and_says_so(shared_data, path, platform, day):
    notices, result = read(shared_data / path)
    assert (result.format, result.notes, day in days(notices)) == (platform, [ONLY_MEETINGS], True)


@pytest.mark.parametrize("name", ["neg-primegov-shell", "neg-onbase-meeting-shell"])
def test_a_page_saved_before_its_scripts_ran_is_refused(shared_data, name):
    with pytest.raises(UserError, match="Let the page load"):
        read(shared_data / f"more_listings/{name}/page.html")


@pytest.mark.parametrize(
    "invented",
    [
        '<h1>City Council</h1><p>Tuesday, March 3, 2026</p><div class="agenda-item" id="AgendaItem_7">'
        '<table class="forcepopulate"><tr><td colspan="2">26-0101<tr><td>CD 1<td>Buy permit software</table></div>',
        '<div class="print-meeting-date">Tuesday, March 3, 2026</div><div class="print-meeting-name">Board</div>'
        '<div class="container item agendaorder"><dl><dt>Subject</dt><dd>A. Buy permit software</dd></dl></div>',
    ],
)
def test_primegovs_agenda_and_boarddocs_printed_one(tmp_path, invented):
    (tmp_path / "saved").write_text(invented)
    notices, _ = read(tmp_path / "saved")
    assert ([notice.title for notice in notices], days(notices)) == (["Buy permit software"], {"2026-03-03"})
