"""Makes more pages from a real listing: its records in other markup, decoys beside them, or something else instead.

The headlines, people, documents and firms here are invented.
"""

import re
from copy import deepcopy
from datetime import date, timedelta
from html import escape

from lxml import etree, html

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.rules import mentions_day

DAY_STYLES = ["%m/%d/%Y", "%B %d, %Y", "%b %d, %Y", "%Y-%m-%d", "%A, %B %d, %Y", "%d %B %Y"]
FIRMS = ["Harlow Paving Inc.", "Brightwell Systems LLC", "Tern & Sons", "Oakum Engineering", "Pellam Supply Co."]
OTHER_LISTS = {
    "news": (
        ["News", "Latest headlines", "Announcements", "What's new", "In the spotlight", "Media releases", ""],
        """Mayor cuts the ribbon on a new splash pad; Leaf collection starts next week; Library wins a state prize;
        Council honors retiring fire chief; Board approves next year's budget; Volunteers plant two hundred oaks;
        Agency receives federal grant for clean buses; Commission names a new executive director; Boil water advisory
        lifted; Survey asks riders about weekend service; County launches redesigned website; Bridge work to slow
        traffic through June; Statement on the court's ruling; Chair welcomes two new trustees; Cooling centers open
        during heat wave; Five things to know about recycling; Crews finish downtown paving early""",
    ),
    "staff": (
        ["Staff", "Board members", "Who we are", "Leadership", "Contacts"],
        """Ada Quill, Chair; Ben Marsh, Vice Chair; Cora Lind, Purchasing Agent; Dev Okoro, Buyer; Eli Stone, Clerk;
        Fay Noor, Treasurer; Gus Tamm, Commissioner; Hana Ruiz, Trustee; Ivo Park, Contracts Manager""",
    ),
    "documents": (
        ["Documents", "Forms and policies", "Publications", "Downloads", "Reports"],
        """Vendor registration form; Purchasing policy manual; Standard terms and conditions; W-9 form; Strategic plan;
        Annual report; Code of ethics; Fee schedule; Audited statements; Insurance requirements; Bylaws; Zoning map""",
    ),
    "events": (
        ["Things to do", "Programs and classes", "Community happenings", "You may also like"],
        """Toddler story hour; Movie night in the park; Beginner pickleball; Holiday tree lighting; Farmers market;
        Teen coding club; Senior chair yoga; Fall harvest fair; Guided bird walk; Blood drive""",
    ),
    "jobs": (
        ["Employment", "Join our team", "Current vacancies"],
        """Police Officer; Accountant II; Seasonal Lifeguard; Bus Operator; Civil Engineer; Administrative Assistant;
        Maintenance Worker, part time; Librarian""",
    ),
}
HEADINGS = {
    True: ["Open bids", "Current solicitations", "Active RFPs and RFQs", "Opportunities", "Bid postings", ""],
    False: ["Meetings", "Agendas & Minutes", "Schedule", "Upcoming meetings", "Meeting materials", ""],
}
AWARD_HEADINGS = ["Past awards", "Awarded bids", "Contract awards", "Bid results", "Recently awarded", "Closed RFPs"]
GONE = [
    "Current bids are on our new portal.",
    "We have moved our solicitations to an online bidding system. Please register there.",
    "Nothing is open at the moment. Please check back.",
    "All new postings can be found on our new site.",
]


class Frame:
    """A real page with a hole where its list was."""

    def __init__(self, page, rows):
        self.page = page
        box = rows[0].getparent()
        while not all(box in row.iterancestors() for row in rows):
            box = box.getparent()
        if box.tag in ("tbody", "thead", "tr", "table"):
            box = box.xpath("ancestor-or-self::table[1] | self::*")[0]
        root = deepcopy(page.root)
        hole = root.xpath(page.root.getroottree().getpath(box))[0]
        kept = list(hole.iter("h1"))[:1]
        hole.clear()
        hole.tag = hole.tag if hole.tag in ("html", "body", "main") else "div"
        hole.extend([*kept, html.Element("hole")])
        self.markup = _markup(root, page)

    def holding(self, content):
        return self.markup.replace("<hole></hole>", content)


def _markup(root, page):
    return etree.tostring(root, method="html", encoding=str) + f"<title>{escape(page.title)}</title>"


def scrambled(page, rng):
    """The same page with generated names, other tags and more wrappers."""
    root, names = deepcopy(page.root), {}
    for element in list(root.iter()):
        element.attrib.pop("id", None)
        if classes := element.get("class"):
            element.set("class", names.setdefault(classes, f"css-{rng.randrange(16**5):x}"))
        if element.tag in ("table", "ul") and element.getparent() is not None:
            element.addprevious(wrapper := html.Element("div"))
            wrapper.append(element)
        element.tag = {"section": "div", "article": "div", "strong": "b", "h3": "h4"}.get(element.tag, element.tag)
    return _markup(root, page)


def rendered(records, heading, rng, date_label="Date", extras=()):
    """`extras` are more columns, each a name and a function of the row's number."""
    style, rows = rng.choice(DAY_STYLES), []
    for number, record in enumerate(records):
        title = escape(record["title"])
        cells = {"Title": f'<a href="{escape(record["url"])}">{title}</a>' if record["url"] else title}
        if record["date"] and not (mentions_day(title) and find_dates(title)):
            cells[date_label] = date.fromisoformat(record["date"]).strftime(style)
        rows.append(cells | {name: value(number) for name, value in extras})
    names = list(dict.fromkeys(name for row in rows for name in row))

    def each(template, part, joint=""):
        return "".join(
            template.format(row["Title"], joint.join(part.format(n, row[n]) for n in names[1:] if n in row))
            for row in rows
        )

    order = rng.sample(names, len(names))
    head = "".join(f"<th>{name}</th>" for name in order)
    body = "".join("<tr>" + "".join(f"<td>{row.get(name, '')}</td>" for name in order) + "</tr>" for row in rows)
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    builds = [
        table,
        table,
        each('<div class="card"><h3>{}</h3>{}</div>', "<p>{}: {}</p>"),
        each('<article><div class="when">{1}</div><h4>{0}</h4></article>', "<span>{1}</span>", " "),
        "<ul>" + each("<li><b>{}</b> {}</li>", "<span>{1}</span>", " ") + "</ul>",
        "<dl>" + each("<dt>{}</dt>{}", "<dd>{}: {}</dd>") + "</dl>",
        each("<h3>{}</h3>{}", "<p>{}: {}</p>"),
    ]
    return f'<div class="block-{rng.randrange(99)}">{heading and f"<h2>{heading}</h2>"}{rng.choice(builds)}</div>'


def restyled(records, are_bids, rng):
    if are_bids:
        extras = [("Number", lambda n: f"B-{4100 + 7 * n}"), ("Status", lambda _: "Open")]
        label = rng.choice(["Closes", "Due date", "Deadline"])
    else:
        extras = [("Location", lambda _: "Room 4, 12 Main Street"), ("Time", lambda _: "6:00 PM")]
        label = "Date"
    return rendered(records, rng.choice(HEADINGS[are_bids]), rng, label, rng.sample(extras, rng.randint(0, 2)))


def other_list(kind, near, rng):
    headings, titles = OTHER_LISTS[kind]
    titles = re.split(r";\s+", " ".join(titles.split()))
    is_dated = kind in ("news", "events", "jobs") or rng.random() < 0.5
    records = [
        {
            "title": title,
            "url": f"/p/{rng.randrange(9000)}",
            "date": str(near + timedelta(days=30 - 9 * number)) if is_dated else None,
        }
        for number, title in enumerate(rng.sample(titles, rng.randint(3, min(10, len(titles)))))
    ]
    return rendered(records, rng.choice(headings), rng, "Closes" if kind == "jobs" else rng.choice(["Date", "Posted"]))


def awards(records, near, rng):
    """The same purchases, as a list of those that are over."""
    back = rng.choice([0, 200, 500])
    past = [record | {"date": str(near - timedelta(days=back + 11 * n))} for n, record in enumerate(records)]
    extras = [("Awarded to", lambda n: FIRMS[n % len(FIRMS)]), ("Amount", lambda n: f"${48_200 + 9_150 * n:,}")]
    label = rng.choice(["Award date", "Date", "Awarded"])
    return rendered(past, rng.choice(AWARD_HEADINGS), rng, label, extras[: rng.randint(0, 2)])
