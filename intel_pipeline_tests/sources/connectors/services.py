"""Invented stand-ins for each service, with its paging. Each serves the titles it is given, two to a page.

Each refuses what its service is known to refuse, in the way that the service does.
"""

import json
import re
from datetime import datetime, timedelta

from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline_tests.loopback import socrata, socrata_row
from intel_pipeline_tests.sources.connectors.bid_services import BID_SERVICES
from intel_pipeline_tests.sources.connectors.budget_services import budget
from intel_pipeline_tests.sources.connectors.meeting_services import MEETING_SERVICES
from intel_pipeline_tests.sources.connectors.national_services import NATIONAL_SERVICES

TODAY, NOW = clock.today(), clock.day_start(clock.today())
SIZE = {"page_size": 2}


def page(rows, start, size=2):
    return rows[int(start) :][: int(size)]


def refusal(status, **body):
    return Response(json.dumps(body), status, content_type="application/json")


def sam_api(titles, request):
    if not request.args.get("api_key"):
        return refusal(403, error={"code": "API_KEY_MISSING"})
    try:
        first, last = (datetime.strptime(request.args[name], "%m/%d/%Y") for name in ("postedFrom", "postedTo"))
    except (KeyError, ValueError):
        return refusal(400, errorMessage="Invalid Date Entered. Expected date format is MM/dd/yyyy")
    if not 0 <= (last - first).days <= 365 or int(request.args.get("limit", 1)) > 1000:
        return refusal(400, errorMessage="The date range or the limit is out of bounds")
    rows = [{"noticeId": title, "title": title, "postedDate": str(TODAY)} for title in titles]
    found = page(rows, 2 * int(request.args["offset"]))
    return {"totalRecords": len(rows), "opportunitiesData": found} if rows else Response("no data", 404)


def sam_extract(titles, request):
    rows = [f"{title},{title},,{NOW + timedelta(hours=1)}" for title in titles] or ["old,An old notice,,1999-01-01"]
    return Response("\r\n".join(["NoticeId,Title,Sol#,PostedDate", *rows]).encode("cp1252"))


def usaspending(titles, request):
    body, number = request.json, request.json["page"]
    kinds = {code.startswith("IDV") for code in body["filters"].get("award_type_codes", ())}
    has_cursor = {name in body for name in ("last_record_unique_id", "last_record_sort_value")}
    if len(kinds) != 1 or body["limit"] > 100 or len(has_cursor) > 1:
        return refusal(422, detail="award_type_codes, limit or the cursor is wrong")
    if (number - 1) * body["limit"] >= 50_000 and has_cursor == {False}:
        return refusal(422, detail="The page is over the maximum result limit")
    if any(period["start_date"] < "2007-10-01" for period in body["filters"].get("time_period", ())):
        return refusal(422, detail="start_date falls before the earliest available search date of 2007-10-01")
    if body["sort"] not in body["fields"]:
        return refusal(400, detail="Sort value not found in requested fields")
    rows = [
        {
            "generated_internal_id": title,
            "Description": title,
            "End Date": f"{TODAY.year + 1}-09-30",
            "NAICS": {"code": "541511"},
        }
        for title in titles
    ]
    return {"results": page(rows, 2 * number - 2), "page_metadata": {"hasNext": 2 * number < len(rows)}}


def grants_gov(titles, request):
    if request.path.endswith("fetchOpportunity"):
        return {"data": {"synopsis": {"synopsisDesc": "<p>For counties.</p>", "awardCeiling": "none"}}}
    if not all(isinstance(request.json.get(name, ""), str) for name in ("keyword", "oppStatuses", "eligibilities")):
        return {"errorcode": 1, "msg": "Several values join with |"}
    rows = [{"id": number, "title": title, "openDate": f"{TODAY:%m/%d/%Y}"} for number, title in enumerate(titles, 1)]
    return {"errorcode": 0, "data": {"hitCount": len(rows), "oppHits": page(rows, request.json["startRecordNum"])}}


def usajobs(titles, request):
    if not request.headers.get("Authorization-Key") or "@" not in request.headers["User-Agent"]:
        return refusal(401, title="Unauthorized")
    if int(request.args["ResultsPerPage"]) > 500 or not 0 <= int(request.args.get("DatePosted", 0)) <= 60:
        return refusal(400, title="Bad Request")
    rows = [{"MatchedObjectId": title, "MatchedObjectDescriptor": {"PositionTitle": title}} for title in titles]
    found = page(rows, 2 * int(request.args["Page"]) - 2)
    return {"SearchResult": {"SearchResultItems": found, "UserArea": {"NumberOfPages": str(-(-len(rows) // 2))}}}


FLORIDA_LISTS = ("type", "status", "agency", "commodityCodes")
FLORIDA_TEXTS = "adNumber agencyAdvertisementNumber title publishedDate openDate endDate intendsToParticipate assignee"


def florida_mfmp(titles, request, status="OPEN"):
    if request.headers.get("Accept") != "application/json":
        return "<html><app-root></app-root></html>"
    if request.path.endswith("/detail"):
        return {"description": "For all districts."}
    body = request.json
    if not {"page", "pageSize", *FLORIDA_LISTS, *FLORIDA_TEXTS.split()} <= set(body):
        return refusal(400, error="Bad Request")
    if not all(isinstance(value, str) for name in FLORIDA_LISTS for value in body[name]):
        return refusal(400, error="Bad Request")
    facts = {"typeId": "6", "status": status, "agency": "Department of Health", "closeDate": f"{TODAY.year + 1}-01-15"}
    rows = [{"advertisementId": number, "title": title, **facts} for number, title in enumerate(titles, 1)]
    size = min(body["pageSize"], 100)
    return page(rows, size * (body["page"] - 1), size) if status in body["status"] else []


def nyscr(titles, request):
    size = int(request.args["Top"])
    if size not in (5, 10, 25, 50):
        return Response("", 400)
    card = (
        '<div class="opp-list-item" data-ad-id="{0}"><div>Title:</div><div>{0}</div><div>Due date: '
        "12/31/2030</div></div>"
    )
    return f"<body>{''.join(map(card.format, page(titles, request.args['Skip'], size)))}</body>"


def github(titles, request):
    words, reach = request.args["q"], int(request.args["page"]) * int(request.args["per_page"])
    if len(words) > 256 or len(re.findall(r" (?:AND|OR|NOT) ", re.sub(r'".*?"', "", words))) > 5 or reach > 1000:
        return refusal(422, message="Validation Failed")
    rows = [{"id": number, "full_name": "town/tool", "description": title} for number, title in enumerate(titles, 1)]
    return {
        "total_count": len(rows),
        "incomplete_results": False,
        "items": page(rows, 2 * int(request.args["page"]) - 2),
    }


def reddit(titles, request):
    if request.path == "/api/v1/access_token":
        is_signed = request.authorization and request.form.get("grant_type") == "client_credentials"
        return {"access_token": "invented"} if is_signed else refusal(401, message="Unauthorized")
    if request.headers.get("Authorization") != "Bearer invented":
        return Response("", 401)
    start = int(request.args.get("after", 0))
    rows = [
        {"data": {"name": title, "title": title, "permalink": "/1", "created_utc": NOW.timestamp()}} for title in titles
    ]
    return {"data": {"children": page(rows, start), "after": str(start + 2) if start + 2 < len(rows) else None}}


def ted(titles, request):
    if request.json["limit"] > 250 or not 0 < request.json["limit"] * len(request.json["fields"]) <= 10_000:
        return refusal(400, message="At most 250 notices and 10,000 fields fit a page")
    if not re.fullmatch(r"\+\d+=", request.json.get("iterationNextToken", "+0=")):
        return refusal(500, message="Internal error")
    if not re.search(r"publication-date>=20\d{6} ", request.json["query"]):
        return {"notices": []}
    start = int(request.json.get("iterationNextToken", "+0=")[1:-1])
    rows = [
        {"publication-number": title, "notice-title": {"eng": title}, "publication-date": f"{TODAY}+02:00"}
        for title in titles
    ]
    return {"notices": page(rows, start), "iterationNextToken": f"+{start + 2}="}


def ocds(titles, request):
    bounds = [value for name, value in request.args.items() if name.endswith(("From", "To"))]
    if int(request.args.get("limit", 1)) > 100 or not all(re.fullmatch(r"[\d-]{10}(T[\d:]{8}Z?)?", b) for b in bounds):
        return refusal(400, message="Invalid limit or date")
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
    if int(request.args["hitsPerPage"]) > 1000:
        return {"hits": [], "nbHits": 0, "message": "you can only fetch the 1000 hits for this query"}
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
    if not request.headers.get("Authorization", "").startswith("Bearer "):
        return refusal(401, data=None, errors=[{"error": "invalid_oauth_token"}])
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
    if not request.headers.get("X-cb-user-key"):
        return refusal(401, message="Unauthorized user_key")
    if request.json["limit"] > 1000:
        return refusal(400, message="The limit is at most 1000")
    company = {"identifier": {"value": "Ledgerwick", "permalink": "ledgerwick"}}
    rows = [{"uuid": str(n), "properties": company | {"short_description": title}} for n, title in enumerate(titles, 1)]
    return {"entities": page(rows, request.json.get("after_id", 0))}


def sec_form_d(titles, request):
    if "@" not in request.headers["User-Agent"]:
        return Response("<html>Your request originates from an undeclared automated tool</html>", 403)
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
    "budget": (budget, "/budget", {}),
    "nyscr": (nyscr, "/Ads/Search", {"page_size": 5}),
    "reddit": (reddit, "/r/govtech", SIZE),
    **MEETING_SERVICES,
    **BID_SERVICES,
    **NATIONAL_SERVICES,
    **{
        service.__name__: (service, "/v1/api", SIZE)
        for service in (
            *(sam_api, sam_extract, usaspending, grants_gov, usajobs, florida_mfmp, github, ted, ocds, rss),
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
