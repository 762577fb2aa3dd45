from intel_pipeline.signals.staff_reports import read_staff_reports
from intel_pipeline_tests.signals.test_staff_reports import REPORT, SALT, Council, pdf


def test_a_signals_page_shows_what_was_read_and_links_to_the_rest(db, site, console):
    council = Council(db, site, {SALT: ["report.pdf", "<b>slides.pptx"]}, {"report.pdf": pdf(REPORT)})
    read_staff_reports(db, ["salt"])
    page = console.call("GET", f"/signals/{council.signal(SALT).id}").text
    assert "Zephyrine" in page
    assert f'href="{site.url}/files/report.pdf"' in page
    assert "Not read: only PDFs are read" in page
    assert "<b>slides" not in page
