"""The sample in each service's own format, dated from today."""

import csv
import io
import json
from collections.abc import Callable
from datetime import datetime, time, timedelta
from email.utils import format_datetime
from functools import cache, partial
from html import escape
from pathlib import Path
from typing import Any

import yaml

from intel_pipeline import clock

Item = dict[str, Any]
Content = tuple[str, str]  # Content type and body.


@cache
def sample() -> dict[str, list[Any]]:
    return yaml.safe_load(Path(__file__).with_name("sample.yaml").read_bytes())


def day_at(offset: int, hour: int = 0) -> datetime:
    return clock.day_start(clock.today() + timedelta(days=offset)) + timedelta(hours=hour)


class Services:
    """`a_week_later` redesigns the county's portal and changes the competitor's site."""

    def __init__(self) -> None:
        self.a_week_later = False

    def page(self, path: str) -> Content | None:
        routes: dict[str, Callable[[], Content]] = {
            "/resource/bids-demo.json": lambda: _json(
                [_bid(number, item) for number, item in enumerate(sample()["bids"])]
            ),
            "/resource/cont-demo.json": lambda: _json(
                [_contract(number, item) for number, item in enumerate(sample()["contracts"])]
            ),
            "/extract.csv": _extract,
            "/v1/larkhaven/events": lambda: _json([_meeting(*pair) for pair in enumerate(sample()["meetings"], 1)]),
            **{
                f"/v1/larkhaven/events/{number}/eventitems": partial(_agenda, number, meeting)
                for number, meeting in enumerate(sample()["meetings"], 1)
            },
            "/v1/larkhaven/matters": lambda: _json([]),
            "/news.xml": _feed,
            "/companies.json": lambda: _json(
                [_company(number, item) for number, item in enumerate(sample()["companies"])]
            ),
            "/county/bids": self._portal,
            "/vendor/": lambda: _html(
                "<h1>Bidwright</h1><p>Purchasing software for local government.</p><a "
                'href="/vendor/pricing">Pricing</a>'
            ),
            "/vendor/pricing": self._pricing,
        }
        return routes[path]() if path in routes else None

    def _portal(self) -> Content:
        items = [*enumerate(sample()["portal"], 101)]
        if not self.a_week_later:
            row = (
                '<tr><td>B-{0}</td><td><a href="/county/bids/{0}">{1}</a></td><td>{2:%m/%d/%Y}</td>'
                "<td>{3:%m/%d/%Y}</td></tr>"
            )
            frame = "<table><tr><th>Number</th><th>Title</th><th>Posted</th><th>Closes</th></tr>{}</table>"
        else:
            items = [*enumerate(sample()["portal_after_redesign"], 201), *items]
            row = (
                '<article class="card"><h3><a href="/county/bids/{0}">{1}</a></h3>'
                '<p class="posted">Posted: {2:%B %d, %Y}</p><p class="due">Closes: {3:%B %d, %Y}</p></article>'
            )
            frame = '<section class="cards">{}</section>'
        rows = (
            row.format(number, escape(item["title"]), day_at(-item["ago"]), day_at(item["due"]))
            for number, item in items
        )
        return _html(f"<h1>Open bids</h1>{frame.format(''.join(rows))}")

    def _pricing(self) -> Content:
        price = "$349" if self.a_week_later else "$499"
        return _html(
            f"<h1>Pricing</h1><section><h2>Small city plan</h2><p>{price} per month</p><p>Unlimited bids.</p></section>"
        )


def _json(value: Any) -> Content:
    return "application/json", json.dumps(value)


def _html(body: str) -> Content:
    return "text/html", f'<!doctype html><html lang="en"><body><main>{body}</main></body></html>'


def _link(kind: str, number: int) -> str:
    return f"https://example.org/invented/{kind}/{number + 1}"


def _stamp(offset: int, hour: int = 0) -> str:
    return f"{day_at(offset, hour):%Y-%m-%dT%H:%M:%S}.000"


def _bid(number: int, item: Item) -> Item:
    named = {"title": item["title"], "description": item["text"], "agency": item["buyer"], "amount": item.get("amount")}
    dates = {"posted_date": _stamp(-item["ago"]), "due_date": _stamp(item["due"], 17)}
    return {
        "id": f"bid-{number}",
        "type": item.get("type", "Request for Proposals"),
        "url": {"url": _link("bid", number)},
        **named,
        **dates,
    }


def _contract(number: int, item: Item) -> Item:
    named = {"title": item["title"], "agency": item["buyer"], "vendor": item["vendor"], "amount": item.get("amount")}
    dates = {"award_date": _stamp(-item["ago"]), "contract_end_date": _stamp(item["ends"])}
    return {"id": f"contract-{number}", "url": {"url": _link("contract", number)}, **named, **dates}


def _extract() -> Content:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(
        "NoticeId Title Sol# Sub-Tier PostedDate Type ResponseDeadLine ClassificationCode Link Description".split()
    )
    for number, item in enumerate(sample()["federal"]):
        due = day_at(item["due"], 17).isoformat() if "due" in item else ""
        facts = [
            day_at(-item["ago"]).isoformat(" "),
            item["type"],
            due,
            item["code"],
            _link("federal", number),
            item["text"],
        ]
        writer.writerow([f"federal-{number}", item["title"], f"SOL-{number:04}", item["buyer"], *facts])
    return "text/csv", text.getvalue()


def _meeting(number: int, meeting: Item) -> Item:
    return {
        "EventId": number,
        "EventBodyName": "City Council",
        "EventInSiteURL": _link("meeting", number - 1),
        "EventItems": [],
        "EventDate": _stamp(-meeting["ago"]),
        "EventTime": f"{time(18):%I:%M %p}",
        "EventAgendaLastPublishedUTC": _stamp(-max(meeting["ago"], 1), 15),
    }


def _agenda(number: int, meeting: Item) -> Content:
    return _json(
        [
            {
                "EventItemId": id,
                "EventItemMatterId": id,
                "EventItemTitle": title,
                "EventItemActionName": meeting.get("action"),
            }
            for id, title in enumerate(meeting["items"], 100 * number)
        ]
    )


def _feed() -> Content:
    entries = "".join(
        f"<item><title>{escape(item['title'])}</title><link>{_link('news', number)}</link>"
        f"<description>{escape(item['text'])}</description><pubDate>{format_datetime(day_at(-item['ago']))}</pubDate></item>"
        for number, item in enumerate(sample()["news"])
    )
    return "application/rss+xml", f'<rss version="2.0"><channel><title>Invented news</title>{entries}</channel></rss>'


def _company(number: int, item: Item) -> Item:
    words = {"name": item["name"], "one_liner": item["pitch"], "long_description": item["text"]}
    return {
        "id": number,
        "batch": "Invented",
        "launched_at": int(day_at(-3).timestamp()),
        "url": _link("company", number),
        **words,
    }
