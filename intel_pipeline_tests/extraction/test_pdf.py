import shutil

import pymupdf
import pytest

from intel_pipeline.extraction.pdf import read_pdf


def test_ligatures_become_letters():
    document = pymupdf.open()
    document.new_page().insert_htmlbox(
        pymupdf.Rect(50, 50, 500, 200), "The city wants new \ufb01nancial software for all its offices."
    )
    assert "financial software" in " ".join(line.text for line in read_pdf(document.tobytes()).lines)


def test_a_scan_is_read_by_tesseract_or_reported_as_unread(shared_data, monkeypatch):
    scan = (shared_data / "sources/council_pdf/minutes_LAMetro_image-only.pdf").read_bytes()
    if not shutil.which("tesseract"):
        pytest.skip("Tesseract is not installed")
    assert "minutes" in " ".join(line.text for line in read_pdf(scan).lines).lower()
    monkeypatch.setenv("PATH", "")
    assert list(read_pdf(scan).unread_pages.values()) == [[1]]
