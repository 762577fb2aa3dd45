"""Scores the change tracker on invented edits inside real markup, and its reading of invented and real headlines."""

import re
from collections import Counter
from pathlib import Path

from lxml import etree
from support import SHARED, report

from intel_pipeline.extraction.markup import parse_page
from intel_pipeline.settings.models import DEFAULT_EMBEDDING_MODEL
from intel_pipeline.vendors.changes.events import announced
from intel_pipeline.vendors.changes.snapshot import statements
from intel_pipeline_tests.vendors.edits import COSMETIC, MEANINGFUL, types_found

FRAMES = ("north-miami-bids", "noaca-meetings", "neg-motheo-about")


def frame_of(name):
    page = (SHARED / "listings" / name / "page.html").read_text(errors="replace")
    page = re.sub(r"(?is)<base[^>]*>|<a\b[^>]*>|</a>", "", page)
    return lambda content: re.sub(r"(?i)<body[^>]*>", lambda tag: f"{tag[0]}<div>{content}</div>", page, count=1)


def score_edits(name):
    frame = frame_of(name)
    missed = [edit[2] for kind, *edit in MEANINGFUL if types_found(*edit, frame) != [kind]]
    false = [edit[2] for edit in COSMETIC if types_found(*edit, frame)]
    report(markup=name, meaningful=len(MEANINGFUL), missed=missed, cosmetic=len(COSMETIC), false=false)


def invented_headlines():
    label = None
    for line in (Path(__file__).parent / "invented" / "headlines.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif label:
            yield label, line


def real_headlines():
    """Model-labelled: none of them tells of a vendor's move."""
    for path in sorted((SHARED / "sources" / "rss").glob("*.xml")):
        yield from (("none", title.text) for title in etree.parse(path).iterfind(".//item/title"))


def real_headings():
    """Those of public bodies' pages, which are taken to tell of no vendor's move."""
    paths = sorted(SHARED.glob("*listings/*/page.html"))
    pages = (parse_page(path.read_text(errors="replace"), "https://page.example/") for path in paths)
    headings = {line.text for page in pages for line in statements(page) if line.is_title}
    return [("none", text) for text in sorted(headings) if len(text.split()) > 2]


def score_headlines(name, labelled):
    read = [(label, announced(text, DEFAULT_EMBEDDING_MODEL) or "none", text) for label, text in labelled]
    report(headlines=name, **Counter(f"{label} as {found}" for label, found, _ in read))
    report(wrong=[f"{found}: {text}" for label, found, text in read if label != found])


if __name__ == "__main__":
    for name in FRAMES:
        score_edits(name)
    score_headlines("invented", invented_headlines())
    score_headlines("real news", real_headlines())
    score_headlines("real headings", real_headings())
