"""Invented listing pages of many builds. Every name, number and address is made up."""

from dataclasses import dataclass
from datetime import date, timedelta

URL = "https://www.alderfalls.example.org/purchasing/"

SUBJECTS = [
    "Permit tracking software",
    "Resurfacing of Mill Road and Quarry Lane",
    "Janitorial services for three libraries",
    "Body-worn cameras and evidence storage",
    "Rock salt",
    "Design of the Heron Creek footbridge",
    "Utility billing system replacement",
    "Tree trimming near power lines",
    "Annual financial audit",
    "Two electric refuse trucks",
    "Online court payment portal",
    "Roof repairs at Fire Station 4",
    "Translation and interpreting",
    "Playground equipment for Linden Park",
]
DEPARTMENTS = ["Department of Public Works and Engineering", "Office of Finance", "Parks and Recreation Department"]


@dataclass(frozen=True)
class Bid:
    n: int
    title: str
    number: str
    href: str
    posted: date
    due: date
    buyer: str
    summary: str


def bids(count=7, start=0, subjects=SUBJECTS):
    return [
        Bid(
            n,
            subjects[n % len(subjects)],
            f"RFP-26-{140 + 3 * n}",
            f"/notice/{700 + n}",
            date(2026, 2, 2) + timedelta(days=2 * n),
            date(2026, 3, 9) + timedelta(days=3 * n),
            DEPARTMENTS[n % 3],
            f"The city invites sealed offers for {subjects[n % len(subjects)].lower()}. The work is described in "
            "the documents, which any interested firm may download free of charge.",
        )
        for n in range(start, start + count)
    ]


def each(items, template):
    return "".join(template.format(b=bid) for bid in items)


def links(*names):
    return "".join(f'<li><a href="/{name.lower().replace(" ", "-")}">{name}</a></li>' for name in names)


MENU = links("Home", "Government", "City Council", "Boards and Commissions", "Doing Business", "Bids and Contracts")
SERVICES = links(
    *(f"{verb} a {thing}" for verb in ("Apply for", "Renew", "Look up") for thing in ("permit", "licence"))
)
STORIES = [
    "Mayor opens the new splash pad",
    "Leaf collection starts next week",
    "Library wins a state prize",
    "Council honours retiring fire chief",
    "Snow routes are in effect tonight",
    "Volunteers plant two hundred oaks",
    "Farmers market moves indoors",
    "Water main flushing in the north end",
]


def news(count=5):
    return "".join(
        f'<div class="story"><h4><a href="/stories/{n}">{story}</a></h4><small>February {n + 3}, 2026</small></div>'
        for n, story in enumerate(STORIES[:count])
    )


def site(content, heading="Current opportunities", side="", language="en"):
    return f"""<!doctype html><html lang="{language}"><head><title>{heading}</title></head><body>
    <div id="top"><ul class="links">{MENU}</ul></div>
    <div class="wrap"><div class="c8"><h1>{heading}</h1>{content}</div><div class="c4">{side}</div></div>
    <div id="bottom"><ul>{SERVICES}</ul><p>© 2026 City of Alder Falls. Updated March 1, 2026.</p></div>
    </body></html>"""


def table(items, headers, row, attributes=""):
    head = "".join(f"<th>{header}</th>" for header in headers)
    return f"<table {attributes}><thead><tr>{head}</tr></thead><tbody>{each(items, f'<tr>{row}</tr>')}</tbody></table>"


LINK = '<a href="{b.href}">{b.title}</a>'
US = "{b.due:%m/%d/%Y}"
LONG = "{b.due:%B %d, %Y}"
POSTED = "{b.posted:%m/%d/%Y}"


def plain_table(items):
    row = f"<td>{{b.number}}</td><td>{LINK}</td><td>{POSTED}</td><td>{US} 2:00 PM</td>"
    return table(items, ["Bid No.", "Title", "Posted", "Closes"], row, 'class="bids"')


def cards(items):
    card = (
        '<div class="col"><div class="card"><span class="badge">Open</span><p class="eyebrow">{b.buyer}</p>'
        "<h3>{b.title}</h3><p>{b.summary}</p><p>Posted {b.posted:%b %d, %Y} · Due {b.due:%b %d, %Y}</p>"
        '<a class="btn" href="{b.href}">View details</a></div></div>'
    )
    return f'<div class="grid">{each(items, card)}</div>'


def _asp_net(items):
    grid = each(
        items,
        f'<tr class="r{{b.n}}"><td><font size=2><a href="{{b.href}}">{{b.number}}</a></font></td><td><font size=2>'
        f"{{b.title}}</font></td><td>{{b.buyer}}</td><td>{POSTED}</td><td>{US}</td></tr><tr><td colspan=5>"
        f"<hr></td></tr>",
    )
    pager = "".join(f"<td><a href=\"javascript:__doPostBack('g','Page${n}')\">{n}</a></td>" for n in range(2, 6))
    menu = "".join(f'<tr><td><a href="/m{n}.aspx">{name}</a></td></tr>' for n, name in enumerate(STORIES))
    return f"""<html><body><form><input type=hidden name=__VIEWSTATE value=abc><table><tr><td><table>{menu}</table></td>
    <td><table><tr><td><table id="ctl00_Main_g"><tr><td><b>Number</b></td><td><b>Description</b></td><td><b>Agency</b>
    </td><td><b>Start Date</b></td><td><b>End Date</b></td></tr>{grid}<tr><td colspan=5><table><tr><td>1</td>{pager}
    </tr></table></td></tr></table></td></tr></table></td></tr></table></form></body></html>"""


def _in_site(template, wrapper="{}", **options):
    return lambda items: site(wrapper.format(each(items, template)), **options)


def _table_in_site(headers, row, **options):
    return lambda items: site(table(items, headers, row), **options)


LISTINGS = {
    "table": lambda items: site(plain_table(items)),
    "cards": lambda items: site(cards(items)),
    "asp.net nested tables": _asp_net,
    "longer news column": lambda items: site(plain_table(items), side=f"<h3>Latest news</h3>{news(8)}"),
    "unlabelled news column": lambda items: site(cards(items), side=news(8)),
    "definition list": _in_site(f"<dt>{LINK}</dt><dd>{{b.summary}}</dd><dd>Closing date: {LONG}</dd>", "<dl>{}</dl>"),
    "a definition list each": _in_site(
        f"<dl><dt>Reference</dt><dd>{{b.number}}</dd><dt>Organisation</dt><dd>{{b.buyer}}</dd><dt>Title</dt><dd>{LINK}"
        f"</dd><dt>Published</dt><dd>{POSTED}</dd><dt>Deadline</dt><dd>{US}</dd></dl>"
    ),
    "a table each": _in_site(
        f"<table><tr><th>Bid number:</th><td>{{b.number}}</td></tr><tr><th>Project:</th><td>{{b.title}}</td></tr>"
        f"<tr><th>Issued:</th><td>{POSTED}</td></tr><tr><th>Due:</th><td>{US}</td></tr><tr><th>Files:</th><td>"
        '<a href="{b.href}">Download</a></td></tr></table><br>'
    ),
    "headings with no wrapper": _in_site(
        f"<h3>{{b.title}}</h3><p>{{b.summary}}</p><p><b>Due:</b> {LONG}</p><p><a "
        f'href="{{b.href}}">Documents</a></p><hr>'
    ),
    "bold paragraphs": _in_site(
        f"<p><strong>{{b.title}}</strong></p><p>Offers are due {LONG} at 2 p.m.</p><p><a "
        f'href="{{b.href}}">Packet</a></p>'
    ),
    "lines": _in_site(f"{LINK} - closes {US}<br>", "<p>{}</p>"),
    "paragraphs of lines": _in_site(
        f'<p><b>{{b.number}}</b><br>{{b.title}}<br>Posted: {POSTED}<br>Due: {US}<br><a href="{{b.href}}">PDF</a></p>'
    ),
    "bullets": _in_site(f"<li>{LINK} (due {LONG})</li>", "<ul>{}</ul>"),
    "bullets with attachments": _in_site(
        f'<li>{LINK}<br>Due {LONG}<ul><li><a href="/a/{{b.n}}.pdf">Addendum 1 ({POSTED})</a></li>'
        '<li><a href="/q/{b.n}.pdf">Questions and answers</a></li><li><a href="/p/{b.n}.pdf">Plan holders list</a></li>'
        "</ul></li>",
        "<ul>{}</ul>",
    ),
    "two rows a record": _in_site(
        f"<tr><td colspan=3>{LINK}</td></tr><tr><td>{{b.number}}</td><td>{{b.buyer}}</td><td>Closes {US}</td></tr>",
        "<table>{}</table>",
    ),
    "accordion": _in_site(
        f"<details><summary>{{b.title}}</summary><div><p>{{b.summary}}</p><p>Pre-bid meeting: {POSTED}</p>"
        f'<p>Bids due: {US}</p><a href="{{b.href}}">Specifications</a></div></details>'
    ),
    "the row is the link": _in_site(
        '<a class="flex p-4 md:w-1/2" href="{b.href}"><div class="text-sm">{b.buyer}</div><div '
        'class="text-lg font-bold">'
        '{b.title}</div><time datetime="{b.due}">{b.due:%b %d}</time></a>'
    ),
    "generated class names": _in_site(
        f'<div class="css-1x9f2k"><div class="css-77ab01">{{b.number}}</div><div class="css-q81z3">{LINK}</div>'
        '<div class="css-77ab01">{b.due}</div></div>',
        '<div id="root"><div>{}</div></div>',
    ),
    "grid of divs": _in_site(
        f'<div class="r"><div>{{b.buyer}}</div><div>{{b.title}}</div><div>{POSTED}</div><div>{US}</div>'
        '<div><a href="{b.href}">View</a></div></div>',
        '<div class="t"><div class="r"><div>Agency</div><div>Title</div><div>Posted</div><div>Closing</div><div></div>'
        "</div>{}</div>",
    ),
    "custom elements": _in_site(
        f"<mat-row><mat-cell>{{b.number}}</mat-cell><mat-cell>{LINK}</mat-cell><mat-cell>{US}</mat-cell></mat-row>",
        "<mat-table>{}</mat-table>",
    ),
    "title in a row header": _table_in_site(
        ["Project", "Released", "Due"], f"<th scope=row>{LINK}</th><td>{POSTED}</td><td>{US}</td>"
    ),
    "the buyer is the first link": _table_in_site(
        ["Agency", "Solicitation", "Due", ""],
        f'<td><a href="/agency/{{b.buyer:.4}}">{{b.buyer}}</a></td><td>{{b.title}}</td><td>{US}</td>'
        '<td><a href="{b.href}">Details</a></td>',
    ),
    "title beside a long description": _table_in_site(
        ["Name", "Description", "Open Date", "Close Date"],
        f"<td>{LINK}</td><td>{{b.summary}}</td><td>{POSTED}</td><td>{US}</td>",
    ),
    "labels inside cells": _table_in_site(
        ["Title", "Posted", "Closing"],
        f'<td><b class="cell-label">Title</b> <span>{LINK}</span></td><td><b class="cell-label">Posted</b> '
        f"{POSTED}</td>"
        f'<td><b class="cell-label">Closing</b> {US}</td>',
    ),
    "clickable rows": lambda items: site(
        "<table><tr><th>Ref</th><th>Subject</th><th>Deadline</th></tr>"
        + each(
            items,
            f"<tr onclick=\"location.href='{{b.href}}'\"><td>{{b.number}}</td><td>{{b.title}}</td><td>{US}</td></tr>",
        )
        + "</table>"
    ),
    "links that open a window": _table_in_site(
        ["Title", "Due"], f"<td><a href=\"javascript:window.open('{{b.href}}')\">{{b.title}}</a></td><td>{US}</td>"
    ),
    "day first with three dates": _table_in_site(
        ["Sl.No", "e-Published Date", "Bid Submission Closing Date", "Tender Opening Date", "Title", "Organisation"],
        f"<td>{{b.n}}.</td><td>{{b.posted:%d-%b-%Y}} 10:00 AM</td><td>{{b.due:%d-%b-%Y}} 03:00 PM</td>"
        f"<td>30-Apr-2026 03:30 PM</td><td>{LINK}/{{b.number}}</td><td>{{b.buyer}}</td>",
    ),
    "German": _table_in_site(
        ["Veröffentlicht", "Bezeichnung", "Vergabestelle", "Angebotsfrist"],
        f"<td>{{b.posted:%d.%m.%Y}}</td><td>{LINK}</td><td>{{b.buyer}}</td><td>{{b.due:%d.%m.%Y}}</td>",
        heading="Ausschreibungen",
        language="de",
    ),
    "search results": _in_site(
        f'<div class="hit"><h2>{LINK}</h2><div>{{b.buyer}}</div><div>{{b.summary}}</div><div class="f"><strong>Stage'
        '</strong> Tender</div><div class="f"><strong>Publication date</strong> {b.posted:%d %B %Y}</div>'
        '<div class="f"><strong>Closing</strong> {b.due:%d %B %Y}, 12pm</div></div>',
        side="<h3>Filter</h3><ul>" + links(*(f"Tenders in ward {n} ({n * 3})" for n in range(20))) + "</ul>",
    ),
    "date boxes": _in_site(
        "<article><div class=when><span>{b.due:%b}</span><span>{b.due:%d}</span><span>{b.due:%Y}</span></div>"
        f"<header><h2>{LINK}</h2></header><footer>Room 4, 12 Main Street</footer></article>"
    ),
    "grouped under departments": lambda items: site(
        "".join(f"<h2>{name}</h2>{plain_table([b for b in items if b.buyer == name])}" for name in DEPARTMENTS)
    ),
    "beside holidays and staff": lambda items: site(
        plain_table(items)
        + "<h2>Office holidays</h2><table>"
        + "".join(f"<tr><td>Holiday of the {n}th month</td><td>{n}/1/2026</td></tr>" for n in range(1, 13))
        + "</table><h2>Staff</h2>"
        + table(items, ["Name", "Phone"], '<td><a href="/staff/{b.n}">Buyer number {b.n}</a></td><td>555-010{b.n}</td>')
    ),
}


def tables_with_different_columns(items):
    return site(
        table(
            items[:4],
            ["Title", "Notice", "Due"],
            f'<td>{{b.title}}</td><td><a href="{{b.href}}">Read the public notice</a></td><td>{US}</td>',
        )
        + table(
            items[4:],
            ["Number", "Due", "Title", "Agency"],
            f"<td>{{b.number}}</td><td>{US}</td><td>{LINK}</td><td>{{b.buyer}}</td>",
        )
    )


PROSE = "<p>The purchasing office buys goods and services for every department, fairly and at the best value.</p>" * 4
(_ONE,) = bids(1)

NOT_LISTINGS = {
    "login": site(
        "<form><p><label>E-mail</label><input></p><p><label>Password</label><input></p><button>Sign in</button></form>"
        f"<ul>{links('Forgot your password', 'Register as a bidder', 'How to submit a bid', 'Tender help desk')}</ul>",
        "Supplier sign in",
    ),
    "login with announcements": site(
        "<form><input name=user><input type=password></form><h3>System messages</h3><ul>"
        + "".join(f"<li>03/0{n}/2026 The portal is down for maintenance for {n} hours</li>" for n in range(2, 6))
        + "</ul>",
        "Log in",
    ),
    "search form": site(
        "<form><table>"
        + "".join(
            f"<tr><td>{label}</td><td><input value='03/01/2026'> (e.g. 03/1{n}/2026)</td></tr>"
            for n, label in enumerate(
                ("Bid posted from", "Bid posted to", "Bid closing from", "Contract awarded after")
            )
        )
        + "</table></form>",
        "Search bids",
    ),
    "error page with news": site("<p>We could not find that page.</p>", "Page not found", news(8)),
    "maintenance": "<h1>Service unavailable</h1><p>Back on March 3, 2026.</p><p>Posted March 1, 2026.</p>",
    "empty list with news": site(
        table([], ["Title", "Closes"], "") + "<p>There are no open bids at this time.</p>", side=news(6)
    ),
    "prose with news": site(PROSE, "About purchasing", f"<h3>In the city</h3>{news(5)}"),
    "article with related stories": site(f"{PROSE * 2}<h2>More stories</h2>{news(6)}", STORIES[0]),
    "one notice": site(
        f"<p>{_ONE.summary}</p><table><tr><td>Issued</td><td>02/02/2026</td></tr><tr><td>Site visit</td><td>02/10/2026"
        "</td></tr><tr><td>Questions close</td><td>02/17/2026</td></tr><tr><td>Proposals received until</td><td>"
        "03/09/2026</td></tr><tr><td>Council award</td><td>04/07/2026</td></tr></table>",
        f"{_ONE.number} {_ONE.title}",
    ),
    "one notice with addenda": site(
        f"<p>Bid number: {_ONE.number}</p><p>Closing date: March 9, 2026</p><p>{_ONE.summary}</p><h2>Documents</h2><ul>"
        + "".join(f'<li><a href="/f/{n}.pdf">Addendum {n} to the request</a> 02/1{n}/2026</li>' for n in range(1, 7))
        + "</ul>",
        _ONE.title,
    ),
    "landing page": site(
        "<ul>"
        + links("Current bids", "Awarded contracts", "Bid results", "How to bid", "Procurement rules", "Tender archive")
        + "</ul>",
        "Purchasing",
    ),
    "landing tiles": site(
        "".join(
            (
                f'<div class="tile"><h3><a href="/{n}">{name}</a></h3><p>Find out about {name.lower()} and '
                f"contracts.</p></div>"
            )
            for n, name in enumerate(("Open bids", "Vendor registration", "Surplus auctions", "Supplier diversity"))
        ),
        "Doing business",
    ),
    "board members": site(
        "<table><tr><th>Member</th><th>Seat</th><th>Term expires</th></tr>"
        + "".join(
            f"<tr><td>{name}</td><td>Ward {n}</td><td>06/30/202{n + 3}</td></tr>"
            for n, name in enumerate(("Ada Quill", "Ben Marsh", "Cora Lind", "Dev Okoro", "Eli Stone", "Fay Noor"))
        )
        + "</table>",
        "Planning Commission",
    ),
    "questions and answers": site(
        "".join(
            f'<h3>{question}?</h3><p>See <a href="/rules/{n}">the bid rules</a> for what a contract needs.</p>'
            for n, question in enumerate(("How do I bid", "Who may bid", "When are awards made", "Is a bond needed"))
        ),
        "Bidding questions",
    ),
    "history in prose": site(
        "".join(
            f"<p>On March {n + 1}, 19{n}5 the council voted to extend the town to the river, and in the years that "
            "followed, new mills and houses were built along both banks as far as the old ferry.</p>"
            for n in range(6)
        ),
        "Our history",
    ),
    "archive by month": site(
        f"{PROSE}<ul>{links(*(f'{month} 2026' for month in ('January', 'February', 'March', 'April', 'May')))}</ul>"
    ),
    "empty month grid": site(
        "<table>"
        + "".join(
            "<tr>" + "".join(f'<td><a href="/day/{d}">March {d}, 2026</a></td>' for d in range(w, w + 7)) + "</tr>"
            for w in (1, 8, 15, 22)
        )
        + "</table>",
        "Calendar",
    ),
    "directory of boards": site(
        f"<ul>{links('Planning', 'Library Board', 'Audit Committee', 'Youth Council', 'Board of Health')}</ul>",
        "Boards and commissions",
    ),
    "nothing": "",
    "not HTML": '{"error": "moved", "since": "2026-03-01"}',
}
