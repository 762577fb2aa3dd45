"""Invented stand-ins for the platforms that serve meetings as web pages.

The ASP.NET lists open on a period with no meetings, and refuse a postback without its view state.
"""

import json
import re
from datetime import datetime

from werkzeug import Response

from intel_pipeline import clock

TODAY = clock.today()
DAY = f"{TODAY.month}/{TODAY.day}/{TODAY.year}"
GUID = "0A0A0A0A-0000-4000-8000-00000000000A"


def form(action, content):
    state = '<input type="hidden" name="__VIEWSTATE" value="a+b/c=">'
    return f'<html><body><form method="post" action="./{action}">{state}{content}</form></body></html>'


def grid(name, headers, rows, request):
    number = int(found[1]) if (found := re.fullmatch(r"page\$(\d+)", request.form.get("__EVENTTARGET", ""))) else 0
    link = f"""<a href="javascript:__doPostBack('page${number + 1}','')">next</a>""" * (len(rows) > 2 * number + 2)
    pager = f'<tr><td class="rgNumPart">{"<a>1</a>" * number}<a class="rgCurrentPage"></a>{link}</td></tr>'
    head = "".join(f'<th class="rgHeader">{header}</th>' for header in headers)
    body = "".join(f'<tr class="rgRow"><td>{"</td><td>".join(row)}</td></tr>' for row in rows[2 * number :][:2])
    return f'<table class="rgMasterTable" id="{name}"><tr>{head}</tr>{pager}{body}</table>'


def lacks_state(request):
    return request.method == "POST" and request.form.get("__VIEWSTATE") != "a+b/c="


def legistar_site(titles, request):
    """Its one meeting holds all the titles, two to a page."""
    prefix = "ctl00_ContentPlaceHolder1_"
    if lacks_state(request):
        return Response("Invalid viewstate", 500)
    if request.path == "/Calendar.aspx":
        year = json.loads(request.form.get(f"{prefix}lstYears_ClientState", "{}")).get("value")
        box = f'<input id="{prefix}lstYears_Input" value="Last Week">'
        box += f'<div id="{prefix}lstYears_DropDown"><li>All Years</li><li>This Year</li></div>'
        rows = [["Council", DAY, "6:00 PM", f'<a href="MeetingDetail.aspx?ID=7&amp;GUID={GUID}">Details</a>']]
        headers = ["Name", "Meeting Date", "Meeting Time", "Meeting Details"]
        return form("Calendar.aspx", box + grid("gridCalendar", headers, rows * (year == "This Year"), request))
    if request.args.get("GUID") != GUID:
        return Response("Invalid parameters!", 410)
    if request.path == "/LegislationDetail.aspx":
        return '<a href="View.ashx?M=F&amp;ID=5">Report</a><a href="View.ashx?M=IC&amp;ID=5">Calendar</a>'
    link = '<a href="LegislationDetail.aspx?ID={0}&amp;GUID={1}">26-10{0}</a>'
    rows = [[link.format(number, GUID), title] for number, title in enumerate(titles)]
    items = grid("gridMain", ["File #", "Title"], rows, request)
    return form(f"MeetingDetail.aspx?ID=7&amp;GUID={GUID}", f'<span id="{prefix}lblDate">{DAY}</span>{items}')


def iqm2(titles, request):
    if request.path == "/Citizens/Calendar.aspx":
        start, end = (datetime.strptime(request.args[name], "%m/%d/%Y").date() for name in ("From", "To"))
        row = (
            f'<div class="Row MeetingRow"><a href="/Citizens/Detail_Meeting.aspx?ID=7">{TODAY:%b %d, %Y} 6:00 PM</a>'
            '<div class="MeetingLinks"><a href="FileOpen.aspx?Type=14&ID=3">Agenda</a></div></div>'
        )
        return form("calendar.aspx", row * bool(titles and start <= TODAY <= end))
    if (request.path, request.args.get("ID")) != ("/Citizens/Detail_Meeting.aspx", "7"):
        return Response("", 404)
    item = (
        "<tr><td></td><td class='Num'>{0}. </td><td class='Title'><a href='Detail_LegiFile.aspx?MeetingID=7&ID={0}'>"
        "26-R-10{0} : {1}</a></td></tr><tr><td></td><td></td><td class='Comments'>For three years.</td></tr>"
        "<tr><td class='Num'>a. </td><td class='Title'><a href='FileOpen.aspx?Type=4&ID={0}'>Quote</a></td></tr>"
    )
    outline = "".join(item.format(*pair) for pair in enumerate(titles, 1))
    heading = f'<span id="c_lblMeetingDate">{DAY} 6:00 PM</span>'
    return form("Detail_Meeting.aspx?ID=7", f"{heading}<table id='MeetingDetail'>{outline}</table>")


def novusagenda(titles, request):
    if lacks_state(request):
        return Response("Invalid viewstate", 500)
    if request.path == "/agendapublic/CoverSheet.aspx":
        return f'<a href="AttachmentViewer.ashx?AttachmentID=5&amp;ItemID={request.args["ItemID"]}">Report</a>'
    if request.path == "/agendapublic/MeetingView.aspx":
        number = int(request.args["MeetingID"])
        link = f'<a href="CoverSheet.aspx?ItemID=4{number}&amp;MeetingID={number}">{titles[number]}</a>'
        return form(f"MeetingView.aspx?MeetingID={number}", f"<table><tr><td>A.</td><td>{link}</td></tr></table>")
    if request.path != "/agendapublic/":
        return Response("", 404)
    period, start, end = (request.form.get(f"s${n}", "") for n in ("ddlDateRange", "radCalendarFrom", "radCalendarTo"))
    search = f'<select name="s$ddlDateRange"><option value="{period or "lmn"}"></select>'
    search += f'<input type="text" name="s$radCalendarFrom" value="{start}">'
    search += f'<input type="text" name="s$radCalendarTo" value="{end}">'
    link = """<a onclick="window.open('MeetingView.aspx?MeetingID={}&amp;doctype=Agenda')"></a>"""
    rows = [[f"{TODAY:%m/%d/%y}", "Council", link.format(number)] for number in range(len(titles))]
    rows *= period == "cus" and start <= str(TODAY) <= end
    return form("", search + grid("s_radGridMeetings", ["Meeting Date", "Meeting Type", "Agenda"], rows, request))


def municode(titles, request):
    if request.path == "/adaHtmlDocument/index":
        files = '<ul class="agenda_item_attachments"><li><a href="/quote.pdf">Quote</a></li></ul>'
        item = f"<li><p><num>1.</num> {titles[int(request.args['me'])]}</p></li>"
        item += files * (request.args["ip"] == "True")
        return f'<section class="agenda-section"><ul class="agenda-items">{item}</ul></section>'
    if request.path != "/meetings3":
        return Response("", 404)
    number = int(request.args.get("page", 0))
    link = '<td><a href="/adaHtmlDocument/index?cc=ALDER&amp;me={:032}&amp;ip={}"></a></td>'
    rows = [
        f"<tr><td>{DAY} 6:00 pm</td><td>Council</td>{link.format(one, False)}{link.format(one, True)}</tr>"
        for one in range(len(titles))
    ]
    pager = f'<li class="pager-next"><a href="/meetings3?page={number + 1}"></a></li>' * (len(rows) > 2 * number + 2)
    head = "<thead><tr><th>Date</th><th>Meeting</th><th>Agenda</th><th>Agenda Packet</th></tr></thead>"
    return f'<table class="views-table">{head}{"".join(rows[2 * number :][:2])}</table>{pager}'


PAGE_SERVICES = {
    "legistar_site": (legistar_site, "/MeetingDetail.aspx?ID=1", {}),
    "iqm2": (iqm2, "/Citizens/Default.aspx", {}),
    "novusagenda": (novusagenda, "/AgendaPublic/meetingsgeneral.aspx?MeetingType=1", {}),
    "municode": (municode, "/bc-pw/page/council-87", {}),
}
