"""Attachments are read once, and complete their item. Files not from `shared_data` are invented."""

from collections import Counter
from datetime import timedelta

import pymupdf
from sqlalchemy import select, update
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.categorize.stage import label_pending
from intel_pipeline.exports.search import Search, find_signals
from intel_pipeline.operations.erase import erase
from intel_pipeline.signals.staff_reports import RETRY_AFTER, read_staff_reports
from intel_pipeline.sources.registry import set_status
from intel_pipeline.sources.switch import pause_all, resume_all
from intel_pipeline.store.attachments import attachments_of
from intel_pipeline.store.tables.attachments import attachments
from intel_pipeline.store.tables.facts import facts
from intel_pipeline.store.tables.signals import notice_versions
from intel_pipeline.store.views import current_signals
from intel_pipeline_tests.loopback import collect, count, register
from intel_pipeline_tests.sources.connectors.meeting_services import TODAY, legistar
from intel_pipeline_tests.ticks import tick

PERMITS, SALT = "Purchase of online permitting software", "Purchase of road salt"
REPORT = (
    "STAFF REPORT\n\nRecommendation: Approve a three-year agreement with Alder Systems, Inc. for permitting software "
    "in an amount not to exceed $240,000.\n\nThe portal replaces the Zephyrine ledger.\n\n"
    "Contact: Maria Gonzalez, mgonzalez@example.org, (503) 555-0142."
)


def pdf(*pages):
    document = pymupdf.open()
    for text in pages:
        document.new_page().insert_textbox((72, 72, 400, 700), text)
    return Response(document.tobytes(), content_type="application/pdf")


class Council:
    """`items` gives each title its files' names, and `files` each name its reply."""

    def __init__(self, db, site, items, files, matters=(), **fields):
        self.db, self.site, self.items, self.files, self.matters = db, site, items, files, matters
        site.answer = self._answer
        register(db, "council", "legistar", f"{site.url}/v1/api", buyer="City of Salem", state="OR", **fields)
        collect(db, "council")

    def _answer(self, request):
        if request.path.startswith("/files/"):
            return self.files.get(request.path.removeprefix("/files/"), Response("", 404))
        if request.path.endswith("/attachments"):
            return self._listed(self.files)
        reply = legistar(list(self.items), request, self.matters)
        if request.path.endswith("/eventitems"):
            reply[0]["EventItemMatterAttachments"] = self._listed(self.items[reply[0]["EventItemTitle"]])
        return reply

    def _listed(self, names):
        return [{"MatterAttachmentHyperlink": f"{self.site.url}/files/{name}"} for name in names]

    def asked(self):
        return Counter(seen.path.removeprefix("/files/") for seen in self.site.requests if "/files/" in seen.path)

    def signal(self, title):
        signal = current_signals()
        with self.db.connect() as conn:
            return conn.execute(select(signal).where(signal.c.title == title)).one()

    def listed(self, title):
        with self.db.connect() as conn:
            return {one["url"].rpartition("/")[2]: one for one in attachments_of(conn, self.signal(title).id)}

    def search(self, words):
        with self.db.connect() as conn:
            return [one["title"] for one in find_signals(conn, Search(words), 10)]


def test_a_report_reaches_facts_and_search_and_is_no_news(db, site, monkeypatch):
    monkeypatch.setenv("INTEL_PAGE_DEDUP_ENABLED", "false")
    files = {
        "terms.pdf": pdf("The contractor shall be insured in the amount of $2,000,000."),
        "report.pdf": pdf(REPORT),
    }
    council = Council(db, site, {PERMITS: list(files), SALT: ["salt.pdf"]}, files)
    label_pending(db, TODAY, TODAY)
    before = council.signal(PERMITS)
    assert (before.vendor, before.amount_usd, council.search("Zephyrine")) == (None, None, [])

    assert len(tick("due_attachments")) == 1
    collect(db, "council")
    label_pending(db, TODAY, TODAY)
    read_staff_reports(db, [])
    after = council.signal(PERMITS)
    assert (after.vendor, after.amount_usd, after.term_months) == ("Alder Systems, Inc.", 240_000, 36)
    assert after.origins["amount_usd"]["attachment"].endswith("/report.pdf")
    for same in ("version_id", "published_at", "first_seen_at", "known_from"):
        assert getattr(after, same) == getattr(before, same)
    assert (council.search("Zephyrine"), count(db, notice_versions)) == ([PERMITS], 2)
    text = council.listed(PERMITS)["report.pdf"]["text"]
    assert not any(detail in text for detail in ("Gonzalez", "example.org", "0142"))
    assert "only relevant and watched" in council.listed(SALT)["salt.pdf"]["reason"]

    council.items[PERMITS].append("later.pdf")  # A new version keeps what was read.
    collect(db, "council")
    label_pending(db, TODAY, TODAY)
    assert (council.signal(PERMITS).amount_usd, count(db, notice_versions)) == (240_000, 3)
    assert council.asked() == {"terms.pdf": 1, "report.pdf": 1}

    erase(db, ["Alder Systems"])
    with db.connect() as conn:
        assert "Alder" not in str([conn.execute(select(table)).all() for table in (attachments, facts)])


def test_the_items_own_words_outrank_its_report(db, site):
    title = f"{PERMITS} in the amount of $90,000"
    council = Council(db, site, {title: ["report.pdf"]}, {"report.pdf": pdf(REPORT)})
    label_pending(db, TODAY, TODAY)
    read_staff_reports(db, [])
    assert (council.signal(title).amount_usd, council.signal(title).vendor) == (90_000, "Alder Systems, Inc.")


def test_what_is_not_read_is_listed_with_its_reason(db, site, monkeypatch):
    site.robots = Response("User-agent: *\nDisallow: /files/barred")
    files = {"damaged.pdf": Response(b"%PDF-1.7 and no more"), "huge.pdf": Response(b"%PDF-" + bytes(200_000))}
    files["report.pdf"] = pdf(REPORT, *["More of the same."] * 19, "An appendix on quillwort.")
    names = ["barred.pdf", "slides.pptx", *files, "sixth.pdf"]
    council = Council(db, site, {SALT: names}, files)
    monkeypatch.setenv("INTEL_MAX_BODY_MB", "0.1")
    result = read_staff_reports(db, ["road salt"])
    assert (result.read, result.left, result.failed) == (1, 3, 1)
    reasons = [one["reason"] or "" for one in council.listed(SALT).values()]
    for reason, words in zip(reasons, ["robots.txt", "only PDFs", "tried again", "larger", "", "first 5"], strict=True):
        assert words in reason
    assert (council.search("Zephyrine"), council.search("quillwort")) == ([SALT], [])

    assert read_staff_reports(db, ["road salt"]).failed == 0
    for _ in range(5):
        with db.begin() as conn:
            conn.execute(update(attachments).values(tried_at=clock.now() - max(RETRY_AFTER)))
        read_staff_reports(db, ["road salt"])
    assert council.asked() == {"damaged.pdf": 4, "huge.pdf": 1, "report.pdf": 1}
    assert "given up" in council.listed(SALT)["damaged.pdf"]["reason"]


def test_nothing_is_fetched_while_collection_is_off_or_paused(db, site, monkeypatch):
    council = Council(db, site, {SALT: ["report.pdf"]}, {"report.pdf": pdf(REPORT)})
    with monkeypatch.context() as off:
        off.setenv("INTEL_COLLECTION_ENABLED", "false")
        read_staff_reports(db, ["salt"])
    with db.begin() as conn:
        pause_all(conn, "a test")
    read_staff_reports(db, ["salt"])
    with db.begin() as conn:
        resume_all(conn)
        set_status(conn, "council", "paused")
    read_staff_reports(db, ["salt"])
    assert not council.asked()
    with db.begin() as conn:
        set_status(conn, "council", "active")
    assert read_staff_reports(db, ["salt"]).read == 1


def test_an_old_matters_files_are_listed_and_a_real_memo_is_read(db, site, shared_data):
    introduced = f"{TODAY - timedelta(days=400)}T00:00:00"
    matters = [{"MatterId": 7, "MatterTitle": SALT, "MatterName": None, "MatterIntroDate": introduced}]
    files = {"memo.pdf": Response((shared_data / "sources/council_pdf/memo_Irvine_scanned-ocr.pdf").read_bytes())}
    council = Council(db, site, {}, files, matters, keywords=("road salt",))
    assert read_staff_reports(db, ["road salt"]).read == 1
    assert "To: [name], City Manager" in council.listed(SALT)["memo.pdf"]["text"]
    assert council.search("Irvine") == [SALT]
    assert [seen.path for seen in site.requests[-2:]] == ["/v1/api/matters/7/attachments", "/files/memo.pdf"]
