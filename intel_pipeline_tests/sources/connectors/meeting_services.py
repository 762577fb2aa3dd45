"""Invented stand-ins for the meeting platforms. Each serves the titles it is given, two to a page.

Each refuses what its platform refuses, and leaves out what its platform leaves out unless asked.
"""

import re

import pymupdf
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline_tests.sources.connectors.meeting_page_services import PAGE_SERVICES

TODAY, NOW = clock.today(), clock.day_start(clock.today())


def page(rows, start):
    return rows[int(start) :][:2]


def refusal(why, status=400):
    return Response(why, status)


def is_filter(text, test):
    """Whether `text` is nothing but such tests, joined by `and` and `or`."""
    return re.fullmatch(rf"\(?{test}\)?(?: (?:and|or) \(?{test}\)?)*", text)


INSTANT = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d"
LEGISTAR_DATES = {
    "events": "EventDate|EventLastModifiedUtc|EventAgendaLastPublishedUTC|EventMinutesLastPublishedUTC",
    "matters": "MatterIntroDate|MatterAgendaDate|MatterLastModifiedUtc",
}


SUBSTRING = r"substringof\('((?:[^']|'')*)',(MatterTitle|MatterName)\)"


def legistar(titles, request, matters=()):
    """`matters` are old ones, which only a search finds."""
    client, table = request.path.split("/")[2:4]
    if client in ("nyc", "phila") and "token" not in request.args:
        return refusal("Token is required", 403)
    if len(request.query_string) > 2000:
        return refusal("<html>Not found</html>", 404)
    if "application/json" not in request.headers.get("Accept", ""):
        return Response("<ArrayOfGranicusEvent/>", content_type="application/xml")
    test = rf"(?:{LEGISTAR_DATES[table]}) (?:ge|gt|le|lt) datetime'{INSTANT}'"
    test = f"(?:{test}|{SUBSTRING})" if table == "matters" else test
    if "$filter" in request.args and not is_filter(request.args["$filter"], test):
        return refusal("The query specified in the URI is not valid.")
    if sought := re.findall(SUBSTRING, request.args.get("$filter", "")):
        since, until = re.findall(INSTANT, request.args["$filter"])
        found = [
            matter
            for matter in matters
            if since <= matter["MatterIntroDate"] < until
            and any(words.replace("''", "'").lower() in (matter[field] or "").lower() for words, field in sought)
        ]
        return found[int(request.args["$skip"]) :][: min(int(request.args["$top"]), 1000)]
    if request.path.endswith("/eventitems"):
        number = int(request.path.split("/")[-2])
        item = {"EventItemId": number, "EventItemMatterId": number + 1, "EventItemTitle": titles[number]}
        files = [{"MatterAttachmentHyperlink": f"{request.host_url}files/report.pdf"}]
        return [item | {"EventItemMatterAttachments": files if request.args.get("Attachments") == "1" else []}]
    events = [
        {"EventId": number, "EventDate": f"{TODAY}T00:00:00", "EventTime": "13:00"} for number in range(len(titles))
    ]
    return page(events, request.args["$skip"]) if request.path.endswith("/events") else []


def civicclerk(titles, request):
    if not re.search(r"/v1/(?:Events|Meetings/\d+)$", request.path):
        return refusal("", 404)
    if "$filter" in request.args and not is_filter(request.args["$filter"], rf"startDateTime [gl][et] {INSTANT}Z"):
        return refusal("The query specified in the URI is not valid.")
    if "/Meetings/" in request.path:
        number = int(request.path.rpartition("/")[2])
        return {
            "items": [{"isSection": True, "childItems": [{"id": number, "agendaObjectItemName": titles[number - 1]}]}]
        }
    start = int(request.args.get("$skiptoken", 0))
    events = [{"id": n, "agendaId": n, "startDateTime": f"{TODAY}T18:00:00Z"} for n in range(1, len(titles) + 1)]
    following = {"@odata.nextLink": f"{request.base_url}?$skiptoken={start + 2}"} if start + 2 < len(events) else {}
    return {"value": page(events, start), **following}


def escribe(titles, request):
    if request.path.endswith("/MeetingsCalendarView.aspx/GetCalendarMeetings"):
        asked = request.get_json(silent=True) if request.method == "POST" else None
        days = [(asked or {}).get(name, "") for name in ("calendarStartDate", "calendarEndDate")]
        if not all(re.match(r"\d{4}-\d\d-\d\d", day) for day in days):
            return refusal("Invalid web service call", 500)
        return {"d": [{"ID": "a1", "StartDate": f"{TODAY:%Y/%m/%d} 18:00:00", "HasAgenda": True}] if titles else []}
    if not request.path.endswith("/Meeting.aspx") or request.args.get("Id") != "a1":
        return refusal("", 404)
    item = (
        '<div class="AgendaItem{0}"><div class="AgendaItemCounter">{0}.</div><div '
        'class="AgendaItemTitle">{1}</div></div>'
    )
    return "".join(item.format(*pair) for pair in enumerate(titles, 1))


def chicago(titles, request, matters=()):
    if column := {"/meeting-agenda": "date", "/matter": "introductionDate"}.get(request.path):
        if not is_filter(request.args.get("filter", ""), rf"{column} [gl][et] {INSTANT}Z"):
            return refusal("The filter is not valid. Parameters have no $.")
        if int(request.args.get("top", 100)) > 500 or int(request.args["skip"]) > 100_000:
            return refusal("top or skip is too large")
        if request.path == "/matter":
            phrase = re.fullmatch(r'"([^"\\]*)"', request.args["search"])
            if not phrase:
                return refusal("The search is not valid.")
            found = [matter for matter in matters if phrase[1] in matter["title"].lower()]
            return {"data": page(found, request.args["skip"]), "meta": {"count": len(found)}}
        events = [{"meetingId": number, "date": NOW.isoformat()} for number in range(len(titles))]
        return {"data": page(events, request.args["skip"]), "meta": {"count": len(events)}}
    title = titles[int(request.path.rpartition("/")[2])]
    return {
        "agenda": {"groups": [{"items": [{"matterId": title, "matterTitle": title}, {"matterTitle": "A comment"}]}]}
    }


def documents(titles, request):
    document = pymupdf.open()
    lines = ["City of Alder Falls", "City Council Meeting Agenda", f"{TODAY:%B %d, %Y}", "1. Call to Order"]
    sheet = document.new_page()
    for row, line in enumerate([*lines, *(f"{number}. {title}" for number, title in enumerate(titles, 2))]):
        sheet.insert_text((72, 100 + 40 * row), line)
    return Response(document.tobytes(), content_type="application/pdf")


def agendacenter(titles, request):
    if "ViewFile" in request.path:
        return documents(titles, request)
    if not all(re.fullmatch(r"\d\d/\d\d/\d{4}", request.args.get(name, "")) for name in ("startDate", "endDate")):
        titles = []
    row = f'<tr class="catAgendaRow"><td><a href="/AgendaCenter/ViewFile/Agenda/_{TODAY:%m%d%Y}-7">Agenda</a></td></tr>'
    return f'<div id="AgendaCenterContent"><h2>Council</h2><table>{row if titles else ""}</table></div>'


MEETING_SERVICES = {
    **PAGE_SERVICES,
    "chicago": (chicago, "", {}),
    **{one.__name__: (one, "/v1/api", {}) for one in (legistar, civicclerk, escribe, documents, agendacenter)},
}
