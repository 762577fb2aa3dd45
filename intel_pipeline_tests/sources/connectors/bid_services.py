"""Invented stand-ins for CivicPlus's bids and for ArcGIS, which gives its errors with status 200."""

import re

from werkzeug import Response

LAYER = "/arcgis/rest/services/Contracts/FeatureServer/0"


def civicplus_bids(titles, request, status="Open", closes="Upon Contract"):
    if request.path.lower() != "/bids.aspx":
        return Response("Not found", 404)
    if "bidID" in request.args:
        summary = {"Bid Title": titles[int(request.args["bidID"])], "Status": status}
        details = {"Description": "All of the scope.", "Closing Date/Time": closes, "Contact Person": "Ann Invented"}
        top = '<tr><td><span class="BidDetail"><strong>{}:</strong></span><td><span class="BidDetailSpec">{}</span>'
        pair = '<tr><td><span class="BidListHeader">{}:</span><tr><td><span class="BidDetail">{}</span>'
        rows = [top.format(*one) for one in summary.items()] + [pair.format(*one) for one in details.items()]
        return f"<table>{''.join(rows)}</table>"
    lines = [
        f'<div class="listItemsRow bid"><div class="bidTitle"><span><a href="bids.aspx?bidID={n}">{title}</a></span>'
        f'<span>All of...</span></div><div class="bidStatus"><div><span>Status:</span><span>Closes:</span></div>'
        f"<div><span>{status}</span><span>{closes}</span></div></div></div>"
        for n, title in enumerate(titles)
        if status == "Open" or request.args.get("showAllBids") == "on"
    ]
    return f'<div class="bidItems listItems">{"".join(lines) or "There are no open bid postings."}</div>'


def arcgis_error(code, message):
    return {"error": {"code": code, "message": message, "details": []}}


def arcgis_layer(fields, rows, pages=True, token=None):
    """`fields` gives each name its type and alias. It sends two rows at a time."""
    described = [{"name": name, "type": f"esriFieldType{kind}", "alias": alias} for name, kind, alias in fields]
    described.append({"name": "FID", "type": "esriFieldTypeOID", "alias": "FID"})

    def answer(request):
        if request.args.get("f") != "json":
            return "<html>ArcGIS REST Services Directory</html>"
        if token and request.args.get("token") != token:
            return arcgis_error(499, "Token Required")
        if request.path.endswith("Server"):
            return {"layers": [], "tables": [{"id": 0, "name": "Contracts"}]}
        if not request.path.endswith("/query"):
            paging = {"supportsPagination": pages}
            return {"fields": described, "maxRecordCount": 2, "advancedQueryCapabilities": paging}
        if not pages and {"resultOffset", "resultRecordCount"} & set(request.args):
            return arcgis_error(400, "Pagination is not supported.")
        if not (where := re.fullmatch(r"1=1|\(1=1\) AND FID > (\d+)", request.args.get("where", ""))):
            return arcgis_error(400, "Unable to complete operation.")
        left = [{"attributes": row | {"FID": n}} for n, row in enumerate(rows, 1)]
        left = left[int(where[1] or request.args.get("resultOffset", 0)) :]
        return {"features": left[:2], **({"exceededTransferLimit": True} if left[2:] else {})}

    return answer


def arcgis(titles, request):
    return arcgis_layer([("Title", "String", "Title")], [{"Title": title} for title in titles])(request)


BID_SERVICES = {"civicplus_bids": (civicplus_bids, "/Bids.aspx", {"delay_seconds": 0}), "arcgis": (arcgis, LAYER, {})}
