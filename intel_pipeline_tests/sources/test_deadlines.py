import socket
import threading
from contextlib import suppress

import pytest

from intel_pipeline.sources.client import PoliteClient
from intel_pipeline.sources.fetching.failures import TooSlow
from intel_pipeline.sources.messages import Request
from intel_pipeline_tests.loopback import register

OK = b"HTTP/1.1 200 OK\r\n"
NO_ROBOTS = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
TLS_RECORD = b"\x16\x03\x03\x3f\xff"
GZIP_WITH_A_NAME = b"\x1f\x8b\x08\x08\0\0\0\0\0\x03"


@pytest.fixture
def dripping():
    """Starts a server that answers a request with each opening in turn, on one connection, and then drips for ever."""
    done = threading.Event()

    def serve(listener, openings, speaks_first):
        with suppress(OSError), listener, listener.accept()[0] as peer:
            for opening in openings:
                if not speaks_first:
                    peer.recv(65536)
                peer.sendall(opening)
            while not done.wait(0.02):
                peer.sendall(b"0")

    def start(scheme, openings):
        listener = socket.create_server(("127.0.0.1", 0))
        threading.Thread(target=serve, args=(listener, openings, scheme == "imap"), daemon=True).start()
        return f"{scheme}://127.0.0.1:{listener.getsockname()[1]}/bids"

    yield start
    done.set()


@pytest.mark.parametrize(
    ("scheme", "openings"),
    [
        pytest.param("http", [OK + b"X-Slow: "], id="robots.txt"),
        pytest.param("http", [NO_ROBOTS, OK + b"X-Slow: "], id="header"),
        pytest.param("http", [NO_ROBOTS, OK + b"Transfer-Encoding: chunked\r\n\r\n"], id="chunk header"),
        pytest.param("http", [NO_ROBOTS, OK + b"Content-Encoding: gzip\r\n\r\n" + GZIP_WITH_A_NAME], id="gzip header"),
        pytest.param("http", [NO_ROBOTS, OK + b"\r\n"], id="body of no stated length"),
        pytest.param("imap", [b"* OK "], id="IMAP greeting"),
    ],
)
def test_a_dripping_server_is_cut_off(db, dripping, monkeypatch, scheme, openings):
    monkeypatch.setenv("INTEL_TIMEOUT_SECONDS", "0.3")
    source = register(db, "slow", "mailbox" if scheme == "imap" else "rss", dripping(scheme, openings))
    with PoliteClient(db, source) as client, pytest.raises(TooSlow, match=r"1\.5 seconds"):
        client.fetch(Request(source.url))


@pytest.mark.parametrize(("scheme", "connector"), [("https", "rss"), ("imaps", "mailbox")])
def test_a_dripping_handshake_is_cut_off(db, dripping, monkeypatch, scheme, connector):
    monkeypatch.setenv("INTEL_TIMEOUT_SECONDS", "0.3")
    source = register(db, "slow", connector, dripping(scheme, [TLS_RECORD]))
    with PoliteClient(db, source) as client, pytest.raises(TooSlow):
        client.fetch(Request(source.url))


def test_a_script_that_never_ends_costs_its_page_only(db, site, monkeypatch):
    monkeypatch.setenv("INTEL_TIMEOUT_SECONDS", "1.5")
    endless = "<script>onload = () => setTimeout(() => { while (true); })</script>"
    site.answer = lambda request: endless if request.path == "/stuck" else "<p>Open bids</p>"
    with PoliteClient(db, register(db, "bids", "listing", site.url)) as client:
        with pytest.raises(TooSlow, match="browser"):
            client.fetch(Request(f"{site.url}/stuck", render=True))
        assert b"Open bids" in client.fetch(Request(f"{site.url}/next", render=True)).content()
