"""Invented councils on three platforms, each tenant at a loopback address of its own, but for Legistar's one API.

Every council meets in two days, so none may rest. Tonight a tenth have posted the next agenda, and 2% answer 500.
"""

import json
import re
import resource
import socket
import threading
from datetime import timedelta
from ipaddress import ip_address
from itertools import product

import uvicorn
from werkzeug import Request, Response

from intel_pipeline import clock

PLATFORMS = ("legistar", "civicclerk", "escribe")
SUBJECTS = ("permitting software", "road salt", "street resurfacing", "park mowing", "fire hoses", "sewer lining")
ITEMS = 2  # Of an agenda.
_SYLLABLES = ("al", "bre", "cor", "dun", "el", "fen", "gar", "hol", "ist", "jor", "kel", "lom", "mar", "nor")
TOWNS = ["".join(parts).title() for parts in product(_SYLLABLES, repeat=4)]


class Governments:
    def __init__(self, count):
        self.count, self.is_tonight = count, False
        self.requests = []  # Tonight's: the government's number, and what was asked.
        self._today = clock.today()
        resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
        self._sockets = {host: socket.create_server((host, 0)) for host in set(map(self.host, range(count)))}
        site = Request.application(self._serve)
        config = uvicorn.Config(lambda: site, factory=True, interface="wsgi", lifespan="off", log_level="error")
        config.load()
        self._server = uvicorn.Server(config)

    def __enter__(self):
        threading.Thread(target=self._server.run, args=[list(self._sockets.values())], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.should_exit = True

    @staticmethod
    def platform(number):
        return PLATFORMS[number % len(PLATFORMS)]

    def host(self, number):
        return str(ip_address("127.1.0.1") + (0 if self.platform(number) == "legistar" else number))

    def origin(self, number):
        return "http://{}:{}".format(*self._sockets[self.host(number)].getsockname())

    def fails(self, number):
        return self.is_tonight and number % 50 == 7

    def agendas(self, number):
        return 2 if self.is_tonight and number % 10 == 9 else 1

    def sources(self):
        for number in range(self.count):
            url = self.origin(number) + (f"/v1/g{number}" if self.platform(number) == "legistar" else "")
            yield f"g{number}", self.platform(number), url, f"City of {TOWNS[number]}"

    def _serve(self, request):
        number = int(ip_address(request.host.partition(":")[0])) - int(ip_address("127.1.0.1"))
        if not number:
            client = re.match(r"/v1/g(\d+)/", request.path)
            number = client and int(client[1])
        if number is None:
            return Response("", 404)
        if self.is_tonight:
            self.requests.append((number, request.path + request.args.get("Id", "")))
        if request.path == "/robots.txt":
            return Response("", 404)
        if self.fails(number):
            return Response("Internal Server Error", 500)
        answer = getattr(self, f"_{self.platform(number)}")(number, request)
        if isinstance(answer, str):
            return Response(answer, content_type="text/html")
        return Response(json.dumps(answer), content_type="application/json")

    def _meetings(self, number):
        """The id, the day, and when the agenda was posted, if it was."""
        posted = [f"{self._today - timedelta(days=5)}T15:00:00", f"{self._today}T00:00:00"][: self.agendas(number)]
        return [(n + 1, self._today + timedelta(days=2 + 4 * n), [*posted, None][n]) for n in range(2)]

    def _items(self, number, meeting):
        for item in range(meeting * ITEMS, (meeting + 1) * ITEMS):
            subject, vendor = SUBJECTS[(number + item) % len(SUBJECTS)], TOWNS[-1 - (number + item) % 200]
            yield item, f"Approve a contract with {vendor} Inc. for {subject}, not to exceed ${9000 + 70 * number:,}"

    def _legistar(self, number, request):
        if event := re.search(r"/events/(\d+)/eventitems$", request.path):
            items = self._items(number, int(event[1])) if int(event[1]) <= self.agendas(number) else ()
            return [{"EventItemId": item, "EventItemMatterId": item, "EventItemTitle": title} for item, title in items]
        return [
            {"EventId": meeting, "EventDate": f"{day}T00:00:00", "EventTime": "6:00 PM", "EventBodyName": "Council"}
            | {"EventAgendaLastPublishedUTC": posted, "EventLastModifiedUtc": posted or "2020-01-02T00:00:00"}
            for meeting, day, posted in self._meetings(number)
            if request.path.endswith("/events")
        ]

    def _civicclerk(self, number, request):
        if agenda := re.search(r"/Meetings/(\d+)$", request.path):
            items = self._items(number, int(agenda[1]))
            return {"items": [{"id": item, "agendaObjectItemName": title} for item, title in items]}
        events = [
            {"id": meeting, "eventName": "Council", "startDateTime": f"{day}T18:00:00Z", "hasAgenda": bool(posted)}
            | {"agendaId": meeting if posted else 0}
            | {"publishedFiles": [{"type": "Agenda", "fileId": meeting, "publishOn": f"{posted}Z"}] if posted else []}
            for meeting, day, posted in self._meetings(number)
        ]
        return {"value": events}

    def _escribe(self, number, request):
        if request.path.endswith("/Meeting.aspx"):
            return "".join(
                f'<div class="AgendaItem{item}"><div class="AgendaItemCounter">{item}.</div>'
                f'<div class="AgendaItemTitle">{title}</div></div>'
                for item, title in self._items(number, int(request.args["Id"]))
            )
        events = [
            {
                "ID": meeting,
                "MeetingName": "Council",
                "StartDate": f"{day:%Y/%m/%d} 18:00:00",
                "HasAgenda": bool(posted),
            }
            for meeting, day, posted in self._meetings(number)
        ]
        return {"d": events}
