"""Invented stand-ins for each service, with its paging. Each serves the titles it is given, two to a page."""

import re
from datetime import timedelta

from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline_tests.loopback import socrata, socrata_row
from intel_pipeline_tests.sources.connectors.meeting_services import MEETING_SERVICES

TODAY, NOW = clock.today(), clock.day_start(clock.today())
SIZE = {"page_size": 2}


def page(rows, start, size=2):
    return rows[int(start) :][: int(size)]


def sam_api(titles, request):
    rows = [{"noticeId": title, "title": title, "postedDate": str(TODAY)} for title in titles]
    found = page(rows, 2 * int(request.args["offset"]))
    return {"totalRecords": len(rows), "opportunitiesData": found} if rows else Response("no data", 404)


def sam_extract(titles, request):
    rows = [f"{title},{title},,{NOW + timedelta(hours=1)}" for title in titles] or ["old,An old notice,,1999-01-01"]
    return Response("\r\n".join(["NoticeId,Title,Sol#,PostedDate", *rows]).encode("cp1252"))


def usaspending(titles, request):
    number = request.json["page"]
    rows = [
        {"generated_internal_id": title, "Description": title, "End Date": "2027-09-30", "NAICS": {"code": "541511"}}
        for title in titles
    ]
    return {"results": page(rows, 2 * number - 2), "page_metadata": {"hasNext": 2 * number < len(rows)}}


def grants_gov(titles, request):
    if request.path.endswith("fetchOpportunity"):
        return {"data": {"synopsis": {"synopsisDesc": "<p>For counties.</p>", "awardCeiling": "none"}}}
    rows = [{"id": number, "title": title, "openDate": f"{TODAY:%m/%d/%Y}"} for number, title in enumerate(titles, 1)]
    return {"errorcode": 0, "data": {"hitCount": len(rows), "oppHits": page(rows, request.json["startRecordNum"])}}


def usajobs(titles, request):
    rows = [{"MatchedObjectId": title, "MatchedObjectDescriptor": {"PositionTitle": title}} for title in titles]
    found = page(rows, 2 * int(request.args["Page"]) - 2)
    return {"SearchResult": {"SearchResultItems": found, "UserArea": {"NumberOfPages": str(-(-len(rows) // 2))}}}


def florida_mfmp(titles, request):
    if request.path.endswith("/detail"):
        return {"description": "For all districts."}
    rows = [
        {"advertisementId": number, "title": title, "typeId": 4 + number % 2} for number, title in enumerate(titles, 1)
    ]
    return [row for row in rows if row["typeId"] in request.json["type"]]


def nyscr(titles, request):
    card = (
        '<div class="opp-list-item" data-ad-id="{0}"><div>Title:</div><div>{0}</div><div>Due date: '
        "12/31/2030</div></div>"
    )
    return f"<body>{''.join(map(card.format, page(titles, request.args['Skip'])))}</body>"


def github(titles, request):
    rows = [{"id": number, "full_name": "town/tool", "description": title} for number, title in enumerate(titles, 1)]
    return {
        "total_count": len(rows),
        "incomplete_results": False,
        "items": page(rows, 2 * int(request.args["page"]) - 2),
    }


def reddit(titles, request):
    if request.path == "/api/v1/access_token":
        return {"access_token": "invented"}
    if request.headers.get("Authorization") != "Bearer invented":
        return Response("", 401)
    start = int(request.args.get("after", 0))
    rows = [
        {"data": {"name": title, "title": title, "permalink": "/1", "created_utc": NOW.timestamp()}} for title in titles
    ]
    return {"data": {"children": page(rows, start), "after": str(start + 2) if start + 2 < len(rows) else None}}


def ted(titles, request):
    if not re.search(r"publication-date>=20\d{6} ", request.json["query"]):
        return {"notices": []}
    start = int(request.json.get("iterationNextToken", "+0=")[1:-1])
    rows = [
        {"publication-number": title, "notice-title": {"eng": title}, "publication-date": f"{TODAY}+02:00"}
        for title in titles
    ]
    return {"notices": page(rows, start), "iterationNextToken": f"+{start + 2}="}


def ocds(titles, request):
    start = int(request.args.get("cursor", 0))
    rows = [{"id": title, "ocid": title, "tag": ["tender"], "tender": {"title": title}} for title in titles]
    return {
        "releases": page(rows, start),
        "links": {"next": f"{request.base_url}?cursor={start + 2}"} if start + 2 < len(rows) else {},
    }


def rss(titles, request):
    if request.path == "/article":
        return (
            f"<html><body><nav>Home</nav><article><p>{'The council voted to buy it this spring. ' * 12}</p>"
            f"</article></body></html>"
        )
    items = "".join(
        f"<item><title>{title}</title><link>{request.host_url}article?n={n}</link></item>"
        for n, title in enumerate(titles)
    )
    return Response(f"<rss version='2.0'><channel><title>News</title>{items}</channel></rss>", content_type="text/xml")


def listing(titles, request):
    start = int(request.args.get("from", 0))
    rows = "".join(f'<li><a href="/bid/{title}">{title}</a></li>' for title in page(titles, start))
    following = f'<a href="?from={start + 2}">Next</a>' if start + 2 < len(titles) else ""
    return f"<ul>{rows}</ul>{following}" if titles else "<p>There are no open bids.</p>"


def yc(titles, request):
    return [{"id": number, "name": "Ledgerwick", "one_liner": title} for number, title in enumerate(titles)]


def hacker_news(titles, request):
    first, end = map(int, re.findall(r"\d+", request.args["numericFilters"]))
    rows = [
        {"objectID": title, "title": title, "created_at_i": int(NOW.timestamp()) + 3600 * n}
        for n, title in enumerate(titles)
    ]
    within = [row for row in rows if first <= row["created_at_i"] < end]
    return (
        {"hits": within, "nbHits": len(within)}
        if len(within) <= 2
        else {"hits": [], "nbHits": 0, "message": "too many"}
    )


def product_hunt(titles, request):
    start = int(request.json["variables"]["after"] or 0)
    rows = [
        {
            "node": {
                "id": title,
                "name": "App",
                "tagline": title,
                "url": "https://example.org/?utm=1",
                "createdAt": str(NOW),
            }
        }
        for title in titles
    ]
    return {
        "data": {
            "posts": {
                "edges": page(rows, start),
                "pageInfo": {"hasNextPage": start + 2 < len(rows), "endCursor": str(start + 2)},
            }
        }
    }


def crunchbase(titles, request):
    company = {"identifier": {"value": "Ledgerwick", "permalink": "ledgerwick"}}
    rows = [{"uuid": str(n), "properties": company | {"short_description": title}} for n, title in enumerate(titles, 1)]
    return {"entities": page(rows, request.json.get("after_id", 0))}


def sec_form_d(titles, request):
    if request.path.endswith(".xml"):
        return Response("<form><totalAmountSold>500000</totalAmountSold></form>", content_type="text/xml")
    rows = [
        {"_source": {"adsh": f"0-{n}", "ciks": ["07"], "display_names": [title], "file_date": str(TODAY)}}
        for n, title in enumerate(titles)
    ]
    return {"hits": {"total": {"value": len(rows)}, "hits": page(rows, request.args["from"])}}


# Each connector's stand-in, its source's path and options.
SERVICES = {
    "socrata": (
        lambda titles, request: socrata([socrata_row(title, title) for title in titles])(request),
        "/resource/a.json",
        SIZE,
    ),
    "listing": (listing, "/bids", {"rows": "li", "title": "a"}),
    "reddit": (reddit, "/r/govtech", SIZE),
    **MEETING_SERVICES,
    **{
        service.__name__: (service, "/v1/api", SIZE)
        for service in (
            *(sam_api, sam_extract, usaspending, grants_gov, usajobs, florida_mfmp, nyscr, github, ted, ocds, rss),
            *(
                yc,
                hacker_news,
                product_hunt,
                crunchbase,
                sec_form_d,
            ),
        )
    },
}
