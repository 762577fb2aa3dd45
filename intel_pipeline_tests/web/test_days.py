"""The digest, the console, the exports and the API agree on the buyer's day. The bids are invented."""

import csv
import io
import json
import random
import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from intel_pipeline import clock
from intel_pipeline.categorize.stage import label_pending
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.reports import daily
from intel_pipeline.reports.build import write_report
from intel_pipeline.reports.model import plain_text
from intel_pipeline.reports.store import save_report
from intel_pipeline.signals.write import normalize_staged
from intel_pipeline.sources.importing.options import ImportOptions
from intel_pipeline.sources.importing.stage import stage_file
from intel_pipeline_tests.market import bid, publish

ZONES = {
    ("Boston", "MA"): "America/New_York",
    ("Indianapolis", "IN"): "America/Indiana/Indianapolis",
    ("Pensacola", "FL"): "America/Chicago",
    ("Knoxville", "TN"): "America/New_York",
    ("Harlow Springs", "TX"): "America/Chicago",
    ("El Paso", "TX"): "America/Denver",
    ("Phoenix", "AZ"): "America/Phoenix",
    ("Alder Falls", "OR"): "America/Los_Angeles",
    ("Juneau", "AK"): "America/Juneau",
    ("Hilo", "HI"): "Pacific/Honolulu",
    ("Ponce", "PR"): "America/Puerto_Rico",
    ("Dededo", "GU"): "Pacific/Guam",
    ("Tafuna", "AS"): "Pacific/Pago_Pago",
}
SPELLINGS = [
    lambda at: at.date().isoformat(),
    lambda at: f"{at:%B %d, %Y}",
    lambda at: f"{at:%Y-%m-%d %H:%M}",
    lambda at: f"{at:%b %d, %Y %I:%M %p}",
    lambda at: at.isoformat(),
    lambda at: f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
]


def import_bids(db, path, clock_change):
    """For each bid's link, the days on which it was posted and is due: one bid for each place and spelling."""
    draw, days = random.Random(str(clock_change)), {}

    def some_time(day, zone):
        hour = time(draw.randrange(24), draw.choice([0, 30, 59]), fold=draw.randrange(2))
        return datetime.combine(day, hour, ZoneInfo(zone))

    with path.open("w", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["id", "title", "buyer", "state", "url", "published_at", "deadline"])
        for (town, state), zone in ZONES.items():
            for spell in SPELLINGS:
                posted, due = (clock_change + timedelta(draw.choice(near)) for near in ([-4, -3], [-1, 0, 0, 1]))
                url = f"https://bids.example.org/{len(days)}"
                dates = [spell(some_time(day, zone)) for day in (posted, due)]
                title = f"Online Permitting Software, Phase {len(days)}"
                sheet.writerow([len(days), title, f"City of {town}", state, url, *dates])
                days[url] = (posted, due)
    stage_file(db, path, "bids")
    normalize_staged(db, "bids", clock.today())
    label_pending(db, clock.today(), clock.today())
    return days


def days_in(records):
    return {
        one["url"]: tuple(date.fromisoformat(str(one[name])[:10]) for name in ("published_at", "deadline"))
        for one in records
    }


def digest_items(db, day):
    items = write_report(db, "daily", day).items
    return {item.lines[0][0].url: " ".join(map(plain_text, item.lines)) for item in items if item.shown}


@pytest.mark.parametrize("clock_change", [date(2025, 11, 2), date(2026, 3, 8)])
def test_every_reader_gives_the_buyers_day(db, console, intel, tmp_path, monkeypatch, clock_change):
    days = import_bids(db, tmp_path / "bids.csv", clock_change)

    exported = [json.loads(row) for row in intel("export", "signals").stdout.splitlines()]
    assert days_in(exported) == days
    as_csv = intel("export", "signals", "--format", "csv").stdout_bytes.decode("utf-8-sig")
    assert days_in(csv.DictReader(io.StringIO(as_csv))) == days
    header, *rows = openpyxl.load_workbook(
        io.BytesIO(console.call("GET", "/signals/export.xlsx").content)
    ).active.values
    assert days_in(dict(zip(header, row, strict=True)) for row in rows) == days

    urls = {one["id"]: one["url"] for one in exported}
    for day in {posted for posted, _ in days.values()}:
        query, of_the_day = f"since={day}&until={day}", {url: both for url, both in days.items() if both[0] == day}
        assert days_in(console.call("GET", f"/api/v1/signals?limit=100&{query}").json()["items"]) == of_the_day
        pages = "".join(console.call("GET", f"/signals?{query}&page={page}").text for page in (1, 2))
        listed = re.findall(
            r'class="title" href="/signals/(\w+)".*?· (\d+ \w+ \d{4})\s+· due (\d+ \w+ \d{4})', pages, re.S
        )
        assert {urls[id]: tuple(parse_instant(day).date() for day in both) for id, *both in listed} == of_the_day

    # A digest that has room for every bid, however alike.
    monkeypatch.setattr(daily, "choose", lambda context, bids, most, one_a_buyer=True: list(bids))
    for day in (clock_change + timedelta(offset) for offset in (-1, 0, 1, 2)):
        items = digest_items(db, day)
        assert items.keys() == {url for url, (_, due) in days.items() if due >= day}
        for url, words in items.items():
            due = days[url][1]
            assert (f"due {due.day} {due:%b}, {(due - day).days} day" if due > day else "due today") in words


def test_an_evening_deadline_in_a_named_zone_is_due_that_day_and_a_slipped_year_is_no_news(db, tmp_path):
    path = tmp_path / "bids.csv"
    path.write_text(
        "title,url,published_at,deadline\n"
        "Online Permitting Software,https://bids.example.org/1,2025-12-28,2025-12-29 17:00\n"
        "Body Camera Evidence Software,https://bids.example.org/2,2062-12-28,\n"
    )
    result = stage_file(db, path, "bids", ImportOptions(buyer="City of Alder Falls", timezone="America/Los_Angeles"))
    assert ["over a year ahead" in warning for warning in result.warnings] == [True]
    normalize_staged(db, "bids", clock.today())
    label_pending(db, clock.today(), clock.today())
    before, on, after = (list(digest_items(db, date(2025, 12, day)).values()) for day in (28, 29, 30))
    assert (["due 29 Dec, 1 day left" in words for words in before], "due today" in on[0], after) == ([True], True, [])


@pytest.mark.parametrize(("arrives_in_time", "digest"), [(True, 15), (False, 16)])
def test_an_evenings_notice_is_news_in_exactly_one_digest(db, arrives_in_time, digest):
    posted = parse_instant("2025-12-15 18:30 PT")
    evening = bid(1, "Online Permitting Software", "Alder Falls, OR", posted.date(), published_at=posted)
    told = []
    for day in (14, 15, 16, 17):
        if day == (14 if arrives_in_time else 16):
            publish(db, evening)
        markdown = save_report(db, write_report(db, "daily", date(2025, 12, day))).markdown
        told += [day] * markdown.count("posted 15 Dec")
    assert told == [digest]
