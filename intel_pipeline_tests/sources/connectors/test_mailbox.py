import socketserver
import threading
from email.message import EmailMessage
from email.utils import format_datetime

import pytest

from intel_pipeline import clock
from intel_pipeline.signals.write import normalize_staged
from intel_pipeline.sources.collect import CollectionFailed
from intel_pipeline.sources.importing import stage_file
from intel_pipeline_tests.extraction.learner.pages import bids, plain_table
from intel_pipeline_tests.loopback import collect, register, stored


def alert_mail(listed):
    message = EmailMessage()
    message["From"], message["Subject"], message["Date"] = (
        "alerts@portal.example",
        "New bids",
        format_datetime(clock.now()),
    )
    message.set_content(f"<h1>New bids for you</h1>{plain_table(listed)}", subtype="html")
    return message.as_bytes()


class Imap(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"* OK ready\r\n")
        for line in self.rfile:
            tag, command = line.decode().split(" ", 1)
            mails, verdict, data = self.server.mails, "OK", b""
            if command.startswith("CAPABILITY"):
                data = b"* CAPABILITY IMAP4rev1\r\n"
            elif command.startswith("LOGIN") and "right-password" not in command:
                verdict = "NO"
            elif command.startswith("EXAMINE"):
                data = b"* %d EXISTS\r\n* OK [UIDVALIDITY 7] ok\r\n" % len(mails)
            elif command.startswith("UID SEARCH"):
                data = f"* SEARCH {' '.join(map(str, mails))}\r\n".encode()
            elif command.startswith("UID FETCH"):
                mail = mails[int(command.split()[2])]
                data = b"* 1 FETCH (BODY[]<0> {%d}\r\n%s)\r\n" % (len(mail), mail)
            self.wfile.write(data + f"{tag} {verdict} done\r\n".encode())


def test_alerts_over_imap(db, monkeypatch):
    monkeypatch.setenv("INTEL_IMAP_USERNAME", "bids")
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Imap) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        server.mails = {}
        register(db, "alerts", "mailbox", f"imap://127.0.0.1:{server.server_address[1]}/INBOX")
        with pytest.raises(CollectionFailed, match="refused"):
            collect(db, "alerts")
        monkeypatch.setenv("INTEL_IMAP_PASSWORD", "right-password")
        assert collect(db, "alerts").records == 0
        server.mails = {4: alert_mail(bids(4)), 9: alert_mail(bids(4, start=2))}
        collect(db, "alerts")
        server.shutdown()
    assert sorted(signal["title"] for signal in stored(db)) == sorted(bid.title for bid in bids(6))


def test_an_eml_file_imports(db, tmp_path):
    (tmp_path / "alert.eml").write_bytes(alert_mail(bids(5)))
    stage_file(db, tmp_path / "alert.eml", "alerts")
    assert normalize_staged(db, "alerts", clock.today()).new == 5
