"""Invented stand-ins for national portals, after what public clients report of them."""

import re
from base64 import b64decode

from werkzeug import Response

from intel_pipeline import clock

TODAY = clock.today()
DUE = f"03/04/{TODAY.year + 1}"


def ejn(titles, request):
    asked, top = request.args["$filter"], int(request.args.get("$top", 50))
    if "$expand" in request.args or top > 1000 or len(request.query_string) > 2048:
        return Response("The query is not valid", 400)
    sets = {
        "ProcurementNotices": [
            {
                "Id": n,
                "Number": f"7-1-{n}",
                "ProcedureId": 100 + n,
                "ProcedureName": title,
                "Announced": f"{TODAY}T00:00:00Z",
            }
            | {
                "ContractingAuthorityName": "Grad Primjer",
                "ApplicationDeadlineDateTime": f"{TODAY.year + 1}-04-03T10:00:00Z",
            }
            for n, title in enumerate(titles, 1)
        ],
        "LotsBase": [
            {
                "Id": 200 + n,
                "ProcedureId": 100 + n,
                "Status": "Announced",
                "EstimatedValue": 1000.5 * n,
                "ShortDescription": "Opis",
            }
            for n in range(1, 9)
        ],
        "LotCpvCodeLinks": [{"LotId": 200 + n, "CpvCodeId": 9} for n in range(1, 9)],
        "CpvCodesBase": [{"Id": 9, "Code": "48000000-8"}],
    }
    name = request.path.removeprefix("/")
    if name not in sets:
        return Response("", 404)
    rows = sets[name]
    if among := re.match(r"(\w+) in \(([\d,]+)\)", asked):
        rows = [row for row in rows if str(row[among[1]]) in among[2].split(",")]
    elif not re.fullmatch(r"Announced ge [\d-]+T[\d:]+Z and Announced lt [\d-]+T[\d:]+Z", asked):
        return Response("The filter is not valid", 400)
    rows = rows[int(request.args.get("$skip", 0)) :][: min(top, 50) if name == "ProcurementNotices" else top]
    return {"value": [{field: row[field] for field in request.args["$select"].split(",")} for row in rows]}


def gebiz(titles, request):
    if not re.fullmatch(r"d_[0-9a-f]{32}", request.args.get("resource_id", "")):
        return Response('{"success": false}', 404, content_type="application/json")
    award = {
        "agency": "Parks Board",
        "award_date": "3/4/2025",
        "supplier_name": "LEDGERWICK PTE. LTD.",
        "awarded_amt": "9000",
    }
    rows = [
        award | {"tender_no": f"PKB000ETT2500000{n}", "tender_description": title} for n, title in enumerate(titles)
    ]
    rows.append(
        award | {"tender_no": "X", "tender_description": "Void", "tender_detail_status": "Awarded to No Suppliers"}
    )
    found = rows[int(request.args["offset"]) :][: int(request.args["limit"])] if titles else []
    return {"success": True, "result": {"records": found, "total": len(rows) if titles else 0}}


def myprocurement(titles, request):
    if request.args.get("type") != "advertisements" or request.args.get("category") not in (
        "tender",
        "quotation",
        "requisition",
    ):
        return "<html>Ralat</html>"
    labelled = {
        "Agensi": "JABATAN CONTOH",
        "Kod Bidang": "",
        "Tarikh Tutup Pelawaan": DUE,
        "Harga Indikatif Jabatan": "RM 28,000.00",
    }
    facts = "".join(f"<div><div>{label}:</div><div>{value}</div></div>" for label, value in labelled.items())
    cards = [
        f"""<div><button x-on:click="$dispatch('select-procurement', {{ id: {n} }})"></button>"""
        f"<div> Tarikh Pelawaan: {TODAY:%d/%m/%Y} </div><div><span>No. Tender</span>: QT{n}000 </div>"
        f'<div><a href="/advertisements/tender/{n}">{title}</a></div>{facts}</div>'
        for n, title in enumerate(titles if request.args["category"] == "tender" else [], 1)
    ]
    size, page = int(request.args["itemsPerPage"]), int(request.args["page"])
    return {
        "html": "".join(cards[size * (page - 1) :][:size]),
        "total": len(cards),
        "lastPage": -(-len(cards) // size) or 1,
    }


def cppp(titles, request):
    """A bare `page` is ignored."""
    asked = re.fullmatch(rf"{re.escape(request.base_url)}\?page=(\d+)", b64decode(request.args.get("url", "")).decode())
    start = 2 * int(asked[1]) - 2 if asked else 0
    names = ("Sl.No", "e-Published Date", "Bid Submission Closing Date", "Title/Ref.No./Tender Id", "Organisation Name")
    rows = [
        f"<tr><td>{n}.</td><td>{TODAY:%d-%b-%Y} 11:30 AM</td><td>03-Apr-{TODAY.year + 1} 03:00 PM</td>"
        f'<td><a href="/view/{n}">{title}</a>/IT/{n}/2026_EX_{n}_1</td><td>Example Port Trust</td></tr>'
        for n, title in enumerate(titles, 1)
    ]
    return f"<table><tr>{''.join(f'<th>{name}</th>' for name in names)}</tr>{''.join(rows[start:][:2])}</table>"


def kkj(titles, request):
    """It has the same notices on any day."""
    has_words = {"Query", "Project_Name", "Organization_Name", "LG_Code"} & set(request.args)
    if not has_words or not re.fullmatch(r"[\d-]{10}/[\d-]{10}", request.args["CFT_Issue_Date"]):
        return Response("<Results><Error>Invalid parameter</Error></Results>", content_type="text/xml")
    found = "".join(
        f"<SearchResult><Key>k{n}</Key><ProjectName>{title}</ProjectName><OrganizationName>見本市</OrganizationName>"
        f"<CftIssueDate>{TODAY}</CftIssueDate><TenderSubmissionDeadline>{TODAY}</TenderSubmissionDeadline>"
        f"<OpeningTendersEvent>{TODAY.year + 1}-04-03T00:00:00+09:00</OpeningTendersEvent></SearchResult>"
        for n, title in enumerate(titles[: min(int(request.args.get("Count", 10)), 1000)])
    )
    body = f"<Results><SearchResults><SearchHits>{len(titles)}</SearchHits>{found}</SearchResults></Results>"
    return Response(body, content_type="text/xml")


NATIONAL_SERVICES = {
    "kkj": (kkj, "/api/", {}),
    "ejn": (ejn, "/ProcurementNotices", {"page_size": 2}),
    "gebiz": (gebiz, "/api/action/datastore_search", {"page_size": 2}),
    "myprocurement": (myprocurement, "/procurements/fetch", {"page_size": 2}),
    "cppp": (cppp, "/cppp/latestactivetendersnew/cpppdata", {}),
}
