"""Pages that need their scripts run. The browser has no network: the polite client fetches all that it asks for."""

import io
import os
import shutil
import signal
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from playwright.sync_api import BrowserContext, Error, Route, sync_playwright
from playwright.sync_api import TimeoutError as BrowserTimeout

from intel_pipeline.settings import Settings
from intel_pipeline.sources.fetching.addresses import same_host
from intel_pipeline.sources.fetching.deadline import Deadline
from intel_pipeline.sources.fetching.failures import FetchError, Stopped, Throttled, TooSlow
from intel_pipeline.sources.fetching.transport import Transport
from intel_pipeline.sources.messages import Reply, Request

MAX_REQUESTS_A_PAGE = 60
_NEEDED = ("document", "script", "xhr", "fetch")  # Images, fonts and styles add no text.
_NO_NETWORK = ["--host-resolver-rules=MAP * ~NOTFOUND", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp"]
_OUR_HEADERS = ("user-agent", "cookie", "accept-encoding", "content-length", "sec-ch-")
_WIRE_HEADERS = ("content-encoding", "content-length", "transfer-encoding", "set-cookie")


class Browser:
    """One Chromium session, whose cookies are the client's own."""

    def __init__(self, transport: Transport, fetch: Callable[[Request], Reply], settings: Settings) -> None:
        self._cookies = transport.cookies
        self._fetch = fetch
        self._scripts: dict[str, dict[str, Any]] = {}
        self._closing = ExitStack()
        self._context = self._launch(transport.user_agent, settings.chromium)
        self._context.set_default_timeout(settings.timeout_seconds * 3000)  # Each of a page's requests waits its turn.
        self._context.route("**/*", self._answer)
        self._document: Reply | None = None
        self._failures: list[FetchError] = []
        self._requests = 0

    def close(self) -> None:
        with suppress(Error):
            self._context.unroute_all(behavior="ignoreErrors")
        self._closing.close()

    def render(self, document: Reply, deadline: Deadline) -> Reply:
        """The page once its scripts have run and its requests have ended. After TimeoutError, the session is dead."""
        with deadline:
            # A script that never yields blocks every call to its page, and those calls have no timeout.
            deadline.on_expiry(lambda: os.kill(self._process_id, signal.SIGKILL))
            return self._show(document)

    def _show(self, document: Reply) -> Reply:
        self._document, self._failures, self._requests = document, [], 0
        try:
            with self._context.new_page() as page:
                self._give_cookies()
                page.goto(document.url, wait_until="domcontentloaded")
                with suppress(BrowserTimeout):  # Some pages poll for ever.
                    page.wait_for_load_state("networkidle")
                markup, url = page.content(), page.url
            self._take_cookies()
        except Error as error:
            self._failures.append(FetchError(f"the browser could not show the page: {error.message.splitlines()[0]}"))
        if self._failures:
            raise self._failures[0]
        body = io.BytesIO(markup.encode(errors="replace"))
        return Reply(document.request, body, url, document.status, "text/html; charset=utf-8")

    def _launch(self, user_agent: str, chromium: Path | None) -> BrowserContext:
        program = chromium or shutil.which("chromium") or shutil.which("chromium-browser")
        try:
            playwright = self._closing.enter_context(sync_playwright())
            browser = self._closing.enter_context(playwright.chromium.launch(executable_path=program, args=_NO_NETWORK))
            processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
            self._process_id: int = next(process["id"] for process in processes if process["type"] == "browser")
            return browser.new_context(user_agent=user_agent, service_workers="block", accept_downloads=False)
        except Error:
            self._closing.close()
            raise FetchError("Chromium could not be started. Install it, or set INTEL_CHROMIUM") from None

    def _answer(self, route: Route) -> None:
        asked = route.request
        answer = None
        if self._document:
            answer, self._document = _fulfilment(self._document), None
        elif asked.resource_type in _NEEDED and self._requests < MAX_REQUESTS_A_PAGE:
            answer = self._scripts.get(asked.url) or self._relay(route)
        with suppress(Error):  # The page may have moved on meanwhile.
            route.fulfill(**answer) if answer else route.abort()

    def _relay(self, route: Route) -> dict[str, Any] | None:
        asked = route.request
        headers = {name: value for name, value in asked.headers.items() if not name.startswith(_OUR_HEADERS)}
        data = (asked.post_data_buffer or b"").decode(errors="replace") or None
        self._requests += 1
        try:
            self._take_cookies()
            reply = self._fetch(Request(asked.url, asked.method, headers=headers, data=data))
        except Error:  # The browser was ended at the deadline.
            return None
        except FetchError as error:
            # A page that lacks its own site's data would pass for an empty one. A tracker's failure is no loss.
            own = same_host(asked.url, asked.frame.url)
            is_out = isinstance(error, Throttled | TooSlow) or (error.status or 0) >= 500
            if isinstance(error, Stopped) or (own and is_out):
                self._failures.append(error)
            return None
        self._give_cookies()
        answer = _fulfilment(reply)
        if asked.resource_type == "script":
            self._scripts[asked.url] = answer
        return answer

    def _give_cookies(self) -> None:
        for cookie in self._cookies:
            domain = cookie.domain.removesuffix(".local")  # Python's jar adds it to a name without a dot.
            with suppress(Error):  # Chromium refuses some cookies, as it would from the site itself.
                self._context.add_cookies(
                    [
                        {
                            "name": cookie.name,
                            "value": cookie.value or "",
                            "domain": domain,
                            "path": cookie.path,
                            "secure": cookie.secure,
                        }
                    ]
                )

    def _take_cookies(self) -> None:
        for cookie in self._context.cookies():
            domain = cookie["domain"] if "." in cookie["domain"] else f"{cookie['domain']}.local"
            self._cookies.set(
                cookie["name"], cookie["value"], domain=domain, path=cookie["path"], secure=cookie["secure"]
            )


def _fulfilment(reply: Reply) -> dict[str, Any]:
    headers = {name: value for name, value in reply.headers.items() if name not in _WIRE_HEADERS}
    with reply.body:
        return {"status": reply.status, "headers": headers, "body": reply.content()}
