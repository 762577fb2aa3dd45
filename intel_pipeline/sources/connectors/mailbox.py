"""Alert e-mails."""

import email
import email.policy
import re
from collections.abc import Iterable

from intel_pipeline.extraction import learner
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.extraction.markup import parse_page
from intel_pipeline.extraction.text import to_plain_text
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Connector, Row
from intel_pipeline.sources.connectors.listed import listed_notice, to_rows
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.messages import Reply, Request, Window, WrongShape

_LINK = re.compile(r"https?://[^\s<>\"']+")


class Mailbox(Connector):
    """The alert e-mails of portals that bar crawlers, from `imaps://host/folder` or an imported `.eml` file."""

    name = "mailbox"
    option_names = ()
    url_schemes = ("imaps", "imap")
    details_change = False
    key_settings = ("imap_username", "imap_password")

    def first_requests(self, window: Window) -> Iterable[Request]:
        return [
            Request(self.source.url, params={"since": f"{window.start:%Y-%m-%d}", "before": f"{window.end:%Y-%m-%d}"})
        ]

    def next_requests(self, window: Window, reply: Reply) -> Iterable[Request]:
        if reply.request.detail:
            return []
        listed = reply.json()
        return [
            Request(self.source.url, params={"uid": uid, "validity": listed["validity"]}, detail=True)
            for uid in listed["uids"]
        ]

    def rows(self, reply: Reply) -> list[Row]:
        if "since" in reply.request.params:
            return []
        message = email.message_from_bytes(reply.content(), policy=email.policy.default)
        body = message.get_body(("html", "plain"))
        if body is None:
            raise WrongShape("the e-mail has no text")
        content, sent = body.get_content(), {"sent_at": str(message["Date"] or "")}
        is_html = body.get_content_subtype() == "html"
        model = self.settings.embedding_model
        if is_html and (records := learner.learn(parse_page(content, ""), model=model).records):
            # Links in e-mail pass through trackers and differ each time, so they name no record.
            return [row | sent for row in to_rows(records, {}, trust_links=False)]
        link = _LINK.search(content if not is_html else " ".join(re.findall(r'<a [^>]*href="([^"]+)', content)))
        whole = {"title": str(message["Subject"] or ""), "text": to_plain_text(content), "url": link and link[0]}
        blank = dict.fromkeys(("id", "buyer", "day", "published", "deadline"))
        return [blank | whole | sent | {"native_id": digest(whole["title"], whole["text"])[:16]}]

    def to_notice(self, row: Row) -> RawNotice:
        notice = listed_notice(self.source, row)
        notice.published_at = notice.published_at or parse_instant(row["sent_at"])
        return notice

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        headers = re.split(rb"\r?\n\r?\n", head)[0]
        return all(re.search(rb"(?im)^%s: " % name, headers) for name in (b"From", b"Subject"))
