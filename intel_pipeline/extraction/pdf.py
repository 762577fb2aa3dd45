"""The text of a PDF, line by line. PyMuPDF is AGPL, and no other module imports it."""

import re
import shutil
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.extraction.text import plain_letters
from intel_pipeline.extraction.withdrawal import is_struck_out
from intel_pipeline.logs import progress

_ONE_AT_A_TIME = threading.Lock()  # MuPDF is not safe on threads.
MAX_PAGES = 2000
MAX_SCANNED_PAGES = 50  # Tesseract takes seconds a page.
OCR_DPI = 200
OCR_MAX_PIXELS = 4000  # Along the longer side, so that a plan sheet does not fill the memory.
MARGIN_LINES = 3
STROKE_POINTS = 2.5  # A thicker bar is a highlight or a border.
STAMP_WORDS = 8  # A scan often carries a typed page number or stamp.

Strokes = dict[int, list[tuple[float, float]]]  # Left and right ends, by height on the page.


class UnreadablePdf(ValueError):
    pass


class Word(NamedTuple):
    text: str
    left: float
    right: float
    height: float


@dataclass(frozen=True)
class TextLine:
    text: str
    page: int = 1
    left: float = 0  # In points.
    starts_paragraph: bool = True
    is_struck: bool = False  # As a whole. Where only some words are struck, the text is without them.


@dataclass
class PdfText:
    lines: list[TextLine] = field(default_factory=list)
    running_heads: list[str] = field(default_factory=list)
    unread_pages: dict[str, list[int]] = field(default_factory=dict)  # By reason.
    created_on: date | None = None

    @property
    def standing_lines(self) -> list[TextLine]:
        return [line for line in self.lines if not line.is_struck]


def is_pdf(head: bytes) -> bool:
    return head[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-")


def read_pdf(data: bytes, first_pages: int = MAX_PAGES) -> PdfText:
    with _opened(data) as document:
        return _read(document, min(first_pages, document.page_count))


@contextmanager
def open_words(data: bytes) -> Iterator[tuple[Iterator[list[list[Word]]], date | None]]:
    """For tables: each page's rows of words with their places, a page at a time, and the file's date. No OCR."""
    with _opened(data) as document:
        yield (
            map(_placed_words, progress(document.pages(), "Reading pages", document.page_count)),
            _created_on(document),
        )


def _placed_words(page: Any) -> list[list[Word]]:
    if page.rotation:
        page.remove_rotation()
    rows = _rows(page.get_text("words"))
    return [[Word(plain_letters(word[4]), word[0], word[2], _height(word)) for word in row] for row in rows]


def _created_on(document: Any) -> date | None:
    created = parse_instant((document.metadata.get("creationDate") or "").removeprefix("D:")[:8])
    return created.date() if created else None


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    import pymupdf

    pymupdf.TOOLS.mupdf_display_errors(False)  # It would print them to stdout.
    try:
        with _ONE_AT_A_TIME, pymupdf.open(stream=data, filetype="pdf") as document:
            if document.needs_pass:
                raise UnreadablePdf("the PDF needs a password")
            if not document.page_count:
                raise UnreadablePdf("the PDF is damaged: it has no pages")
            if document.page_count > MAX_PAGES:
                raise UnreadablePdf(f"the PDF has {document.page_count:,} pages, and the limit is {MAX_PAGES:,}")
            yield document
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        raise UnreadablePdf(f"the PDF is damaged ({error})") from error


def _read(document: Any, count: int) -> PdfText:
    result = PdfText(created_on=_created_on(document))
    pages, scans = [], 0
    for number, page in enumerate(progress(document.pages(0, count), "Reading pages", count), 1):
        words = page.get_text("words")
        if len(words) < STAMP_WORDS and page.get_images():
            scans += 1
            if reason := _why_no_ocr(scans):
                result.unread_pages.setdefault(reason, []).append(number)
                continue
            dpi = min(OCR_DPI, int(72 * OCR_MAX_PIXELS / max(page.rect.width, page.rect.height)))
            words = page.get_text("words", textpage=page.get_textpage_ocr(dpi=dpi, full=True))
        pages.append(_lines(words, number, _strokes(page)))
    heads = _running_heads(pages)
    result.running_heads = sorted(line.text for line in heads)
    result.lines = [line for lines in pages for line in lines if line not in heads]
    return result


def _why_no_ocr(scans: int) -> str | None:
    if not shutil.which("tesseract"):
        return "scanned pages are unread, because Tesseract is not installed"
    return f"scanned pages after the first {MAX_SCANNED_PAGES} are unread" if scans > MAX_SCANNED_PAGES else None


def _strokes(page: Any) -> Strokes:
    """The level lines that are drawn on a page, or added to it as strike-out annotations."""
    strokes: Strokes = defaultdict(list)
    for drawing in page.get_cdrawings():
        for kind, *shape in drawing["items"]:
            if kind in ("l", "re"):
                x0, y0, x1, y1 = (*shape[0], *shape[1]) if kind == "l" else shape[0]
                if abs(y1 - y0) + (drawing.get("width") or 0) <= STROKE_POINTS and _shows(drawing):
                    strokes[round((y0 + y1) / 2)].append((min(x0, x1), max(x0, x1)))
    return strokes


def _shows(drawing: dict[str, Any]) -> bool:
    """Word processors shade table cells and paragraphs with pale strips, which run behind the text."""
    colour = drawing.get("color") or drawing.get("fill")
    return bool(colour and min(colour) < 0.6)


def _is_struck(word: Any, strokes: Strokes) -> bool:
    """An underline runs below the band that is looked at."""
    band = range(round(word[1] + 0.4 * _height(word)), round(word[1] + 0.68 * _height(word)) + 1)
    spans = (span for level in band[:20] for span in strokes.get(level, ()))
    covered = sum(max(0, min(right, word[2]) - max(left, word[0])) for left, right in spans)
    return bool(covered > 0.6 * (word[2] - word[0]))


def _rows(words: list[Any]) -> list[list[Any]]:
    """By position, because a PDF stores an item's number and its title in any order."""
    rows: list[list[Any]] = []
    for word in sorted(words, key=_middle):
        if rows and _middle(word) - _middle(rows[-1][0]) < 0.5 * max(_height(word), _height(rows[-1][0])):
            rows[-1].append(word)
        else:
            rows.append([word])
    return [sorted(row, key=lambda word: word[0]) for row in rows]


def _lines(words: list[Any], page: int, strokes: Strokes) -> list[TextLine]:
    lines, previous_middle = [], None
    for row in _rows(words):
        middle, height = _middle(row[-1]), max(map(_height, row))
        text = plain_letters(" ".join(word[4] for word in row))
        left = plain_letters(" ".join(word[4] for word in row if not _is_struck(word, strokes)))
        is_struck = is_struck_out(text, left)
        after_gap = previous_middle is None or middle - previous_middle > 1.5 * height
        lines.append(TextLine(text if is_struck else left, page, row[0][0], after_gap, is_struck))
        previous_middle = middle
    return lines


def _middle(word: Any) -> float:
    return float(word[1] + word[3]) / 2


def _height(word: Any) -> float:
    return float(word[3] - word[1])


def _running_heads(pages: list[list[TextLine]]) -> set[TextLine]:
    def shape(line: TextLine) -> str:
        return re.sub(r"(?i)^\d+$|(?<=page )\d+", "#", line.text)

    def margins(lines: list[TextLine]) -> list[TextLine]:
        return lines[:MARGIN_LINES] + lines[-1:]

    seen = Counter(found for lines in pages for found in {shape(line) for line in margins(lines)})
    running = {found for found, count in seen.items() if count >= 2 and count * 2 > len(pages)}
    # The first page keeps its top, which names the body and the date.
    heads = {line for lines in pages for line in margins(lines) if shape(line) in running}
    return heads - set(pages[0][:MARGIN_LINES] if pages else [])
