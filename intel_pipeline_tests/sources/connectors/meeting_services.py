"""Invented stand-ins for the meeting platforms. Each serves the titles it is given, two to a page."""

import pymupdf
from werkzeug import Response

from intel_pipeline import clock

TODAY, NOW = clock.today(), clock.day_start(clock.today())


def page(rows, start):
    return rows[int(start) :][:2]


def legistar(titles, request):
    if request.path.endswith("/eventitems"):
        number = int(request.path.split("/")[-2])
        return [{"EventItemId": number, "EventItemMatterId": number + 1, "EventItemTitle": titles[number]}]
    events = [
        {"EventId": number, "EventDate": f"{TODAY}T00:00:00", "EventTime": "13:00"} for number in range(len(titles))
    ]
    return page(events, request.args["$skip"]) if request.path.endswith("/events") else []


def civicclerk(titles, request):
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
    if request.method == "POST":
        return {"d": [{"ID": "a1", "StartDate": f"{TODAY:%Y/%m/%d} 18:00:00", "HasAgenda": True}] if titles else []}
    item = (
        '<div class="AgendaItem{0}"><div class="AgendaItemCounter">{0}.</div><div '
        'class="AgendaItemTitle">{1}</div></div>'
    )
    return "".join(item.format(*pair) for pair in enumerate(titles, 1))


def chicago(titles, request):
    if "skip" in request.args:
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
    row = f'<tr class="catAgendaRow"><td><a href="/AgendaCenter/ViewFile/Agenda/_{TODAY:%m%d%Y}-7">Agenda</a></td></tr>'
    return f'<div id="AgendaCenterContent"><h2>Council</h2><table>{row if titles else ""}</table></div>'


MEETING_SERVICES = {
    "chicago": (chicago, "", {}),
    **{one.__name__: (one, "/v1/api", {}) for one in (legistar, civicclerk, escribe, documents, agendacenter)},
}
