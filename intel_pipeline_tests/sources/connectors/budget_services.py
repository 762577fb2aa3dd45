"""An invented government's budget page and plans."""

import pymupdf
from werkzeug import Response

from intel_pipeline import clock

YEAR = clock.today().year + 1
HEAD = ("Project", f"FY {YEAR}", f"FY {YEAR + 1}", "Total")


def plan_pdf(*pages, rotation=0):
    """A row is a line of text, or a name and its cells, which are set flush right."""
    document = pymupdf.open()
    for rows in pages:
        sheet = document.new_page(width=612, height=792) if rotation else document.new_page(width=792, height=612)
        sheet.set_rotation(rotation)
        for number, row in enumerate(rows):
            for column, text in enumerate([row] if isinstance(row, str) else row):
                left = 300 + 75 * column - pymupdf.get_text_length(text, fontsize=9) if column else 40
                at = pymupdf.Point(left, 50 + 14 * number) * sheet.derotation_matrix
                sheet.insert_text(at, text, fontsize=9, rotate=rotation)
    return document.tobytes(no_new_id=True)


def budget(titles, request):
    if request.path == "/budget":
        link = '<a href="/DocumentCenter/View/{0}">FY {0} Adopted Budget (PDF)</a>'
        return f"<html><title>Budget</title>{link.format(YEAR - 1)}{link.format(YEAR)}</html>"
    if request.path != f"/DocumentCenter/View/{YEAR}":
        return Response("", 404)
    rows = [(title, "40,000", "5,000", "45,000") for title in [*titles, "Street resurfacing"]]
    reply = Response(plan_pdf(["Adopted Budget"], [HEAD, *rows]), content_type="application/pdf")
    reply.add_etag()
    return reply.make_conditional(request)
