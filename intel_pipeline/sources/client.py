"""The one HTTP client. Every request passes the switches, the address guard, robots.txt and the host's pace."""

import io
import logging
import re
from collections.abc import Callable
from dataclasses import replace
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Self
from urllib.parse import urljoin, urlsplit

from sqlalchemy import Engine

from intel_pipeline import clock
from intel_pipeline.extraction.text import to_line
from intel_pipeline.records import Source
from intel_pipeline.settings import Settings
from intel_pipeline.settings.base import any_spelling
from intel_pipeline.sources.connectors import connector_classes
from intel_pipeline.sources.fetching import mailbox, pace, robots
from intel_pipeline.sources.fetching.addresses import Site, require_public, resolve, same_host, site_of
from intel_pipeline.sources.fetching.deadline import Deadline
from intel_pipeline.sources.fetching.failures import (
    Barred,
    Dropped,
    FetchError,
    NeedsContact,
    OutOfTime,
    Refused,
    Stopped,
    Throttled,
    TooSlow,
    Unreachable,
)
from intel_pipeline.sources.fetching.transport import Transport
from intel_pipeline.sources.messages import Reply, Request, SlowDown, WrongShape
from intel_pipeline.sources.platforms import delay_seconds, platform_of
from intel_pipeline.sources.switch import why_stopped
from intel_pipeline.store.database import settings_of

if TYPE_CHECKING:
    from intel_pipeline.sources.fetching.browser import Browser

__all__ = ["Barred", "FetchError", "PoliteClient", "Stopped", "Throttled", "Unreachable"]

log = logging.getLogger(__name__)

RETRIES = 4
MAX_REDIRECTS = 5
NOT_MODIFIED = 304
_REDIRECTS = (301, 302, 303, 307, 308)
_QUOTED_BYTES = 2000


class PoliteClient:
    """Fetches for one source. An impatient client neither retries nor sits out a host's request to wait.

    Its life is one run: INTEL_MAX_RUN_SECONDS after it was made, every request raises OutOfTime.
    """

    def __init__(self, db: Engine, source: Source, patient: bool = True) -> None:
        connector_class = connector_classes().get(source.connector)
        self.requests_sent = 0
        self._db = db
        self._source = source
        self._patient = patient
        self._settings = settings_of(db)
        self._connector = connector_class(source).using(self._settings) if connector_class else None
        self._transport = Transport(self._settings, bool(self._connector and self._connector.full_file))
        self._browser: Browser | None = None
        self._logged_in = False
        self._run = Deadline(self._settings.max_run_seconds)
        self._rendering: Deadline | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._browser:
            self._browser.close()
        self._transport.close()

    def fetch(self, request: Request) -> Reply:
        """A 2xx reply, a 304, or a status by which this service says "no rows". Anything else raises FetchError."""
        try:
            return self._fetch(request)
        except FetchError as error:
            error.args = (self._settings.scrub(str(error)),)
            if isinstance(error, TooSlow | Unreachable):
                self.require_time_left()  # The server is not to blame if the run's deadline cut it off.
            raise

    def require_time_left(self) -> None:
        if not self._run.remaining:
            raise OutOfTime(self._run.seconds)

    def _fetch(self, request: Request) -> Reply:
        if self._connector and self._connector.needs_contact and "@" not in self._settings.contact:
            raise NeedsContact("the service demands a contact in each request: set INTEL_CONTACT to an e-mail address")
        if self._source.url.startswith(mailbox.SCHEMES) and request.url == self._source.url:
            self._require_switched_on()
            delay = self._delay_seconds(own_host=True)
            pace.wait_for_turn(self._db, urlsplit(request.url).netloc, delay, self._patient, self._run)
            self.requests_sent += 1
            return mailbox.read_mailbox(request, self._settings, self._seconds_left())
        self._log_in()
        reply = self._follow(request, self._ask)
        if request.render and reply.status != NOT_MODIFIED and "html" in reply.content_type:
            return self._render(reply)
        return reply

    def _log_in(self) -> None:
        if self._connector and not self._logged_in and (login := self._connector.login_request()):
            reply = self._follow(login, self._ask)
            with reply.body:
                try:
                    self._connector.accept_login(reply)
                except WrongShape as error:
                    raise Refused(f"signing in failed: {error}") from None
        self._logged_in = True

    def _render(self, document: Reply) -> Reply:
        from intel_pipeline.sources.fetching.browser import Browser

        self._browser = self._browser or Browser(self._transport, self.fetch, self._settings)
        self._rendering = deadline = Deadline(min(self._settings.request_seconds, self._seconds_left()))
        try:
            return self._browser.render(document, deadline)
        except TimeoutError:
            self._browser.close()
            self._browser = None
            raise TooSlow(f"the browser had not shown the page after {deadline.seconds:g} seconds") from None
        finally:
            self._rendering = None

    def _seconds_left(self) -> float:
        """For the run, or for the page whose scripts are asking."""
        self.require_time_left()
        if seconds := (self._rendering or self._run).remaining:
            return seconds
        raise TooSlow("the page's deadline has passed")

    def _follow(self, request: Request, ask: Callable[[Request, Site], Reply]) -> Reply:
        hop = request
        for _ in range(MAX_REDIRECTS + 1):
            try:
                reply = ask(hop, self._admit(hop.url))
            except FetchError as error:
                error.redirected_to = None if hop is request else self._settings.scrub(hop.full_url)
                raise
            if reply.status not in _REDIRECTS:
                return replace(reply, request=request, url=self._settings.scrub(hop.full_url))
            reply.body.close()
            hop = _redirected(hop, reply)
        raise FetchError(f"the address redirects more than {MAX_REDIRECTS} times")

    def _admit(self, url: str) -> Site:
        self._require_switched_on()
        site = site_of(url)
        if site is None:
            raise Barred("the address is not a well-formed http or https address")
        if not same_host(url, self._source.url):
            require_public(site.host, resolve(site))
        return site

    def _ask(self, request: Request, site: Site) -> Reply:
        crawl_delay = robots.require_allowed(self._db, site, request.full_url, self._download_robots)
        reply = self._retrying(site, lambda: self._checked(request, site, crawl_delay))
        accepted = (*_REDIRECTS, NOT_MODIFIED, *(self._connector.empty_statuses if self._connector else ()))
        if reply.status >= 300 and reply.status not in accepted:
            raise FetchError(f"{site.host} answered HTTP {reply.status}{_quoted(reply, self._settings)}", reply)
        return reply

    def _download_robots(self, url: str) -> Reply:
        return self._follow(Request(url), lambda hop, site: self._retrying(site, lambda: self._send(hop, site)))

    def _checked(self, request: Request, site: Site, crawl_delay: float) -> Reply:
        """Keys and a service's quirks apply to the source's own host alone."""
        if self._connector is None or not same_host(request.url, self._source.url):
            return self._send(request, site, crawl_delay)
        signed = self._connector.authorize(request)
        reply = replace(self._send(signed, site, crawl_delay), request=request)
        if signed.params != request.params:
            _remove_echoed_keys(
                reply, [str(value) for name, value in signed.params.items() if name not in request.params]
            )
        try:
            if reply.status not in (*_REDIRECTS, NOT_MODIFIED):
                self._connector.check_reply(reply)
        except WrongShape as error:
            raise Refused(str(error), reply) from None
        return reply

    def _retrying(self, site: Site, send: Callable[[], Reply]) -> Reply:
        retries = RETRIES if self._patient else 0
        attempt = 0
        while True:
            last, wait = attempt == retries, self._settings.retry_seconds * 2**attempt
            try:
                reply = send()
            except SlowDown as asked:
                wait, throttled = asked.seconds, True
            except Dropped:
                if last:
                    raise
                throttled = False
            else:
                throttled = reply.status == 429
                if not throttled and (reply.status < 500 or last):
                    return reply
                reply.body.close()
                wait = retry_after(reply.headers.get("retry-after", ""), wait)
            paced_as = self._paced_as(site)
            if throttled or paced_as == site.host:
                until = pace.hold(self._db, paced_as, wait)
                if throttled and last:
                    raise Throttled(site.host, until)
            else:  # A tenant's fault is its own, so the rest of its platform does not wait.
                pace.sit_out(site.host, wait, self._run)
            log.info("%s: %s is busy, and is left alone for %.0f seconds", self._source.slug, site.host, wait)
            attempt += 1

    def _send(self, request: Request, site: Site, crawl_delay: float = 0) -> Reply:
        own_host = same_host(request.url, self._source.url)
        delay = max(crawl_delay, self._delay_seconds(own_host))
        self._wait_for_turn(site, delay)
        self._require_switched_on()  # Again: the source may have been paused during the wait.
        self.requests_sent += 1
        try:
            return self._transport.send(request, site, own_host, self._seconds_left())
        except Unreachable:
            pace.give_back_turn(self._db, self._paced_as(site))
            raise

    def _wait_for_turn(self, site: Site, delay: float) -> None:
        """Tenants that are slower than their platform keep that pace among themselves.

        Counted from the platform's last request, their turn would not come while any other tenant is being read.
        """
        paced_as = self._paced_as(site)
        usual = delay if paced_as == site.host else delay_seconds(replace(self._source, config={}), self._settings)
        turns = [(paced_as, usual)]
        if delay > usual:
            slower = f"{paced_as}, at {delay:g} seconds"
            turns = [(slower, delay), *turns, (slower, 0)]  # The last notes when the request really leaves.
        for name, seconds in turns:
            pace.wait_for_turn(self._db, name, seconds, self._patient, self._run)

    def _paced_as(self, site: Site) -> str:
        """A platform's tenants take turns as one host."""
        platform = platform_of(self._source)
        return f"the platform {platform}" if platform and same_host(site.origin, self._source.url) else site.host

    def _delay_seconds(self, own_host: bool) -> float:
        return delay_seconds(self._source, self._settings) if own_host else self._settings.host_delay_seconds

    def _require_switched_on(self) -> None:
        with self._db.connect() as conn:
            if reason := why_stopped(conn, self._source):
                raise Stopped(reason)


def retry_after(header: str, default: float) -> float:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header.strip()):
        return float(header)
    try:
        return max(0, (parsedate_to_datetime(header) - clock.now()).total_seconds())
    except (ValueError, TypeError, OverflowError):
        return default


def _redirected(request: Request, reply: Reply) -> Request:
    try:
        url = urljoin(request.url, reply.headers["location"])
    except (KeyError, ValueError):
        raise FetchError(f"a redirect (HTTP {reply.status}) names no usable address") from None
    headers = request.headers
    if not same_host(url, request.url):
        headers = {name: value for name, value in headers.items() if name.lower() != "authorization"}
    if reply.status in (307, 308):
        return replace(request, url=url, params={}, headers=headers)
    return replace(request, url=url, params={}, headers=headers, method="GET", json=None, data=None)


def _remove_echoed_keys(reply: Reply, keys: list[str]) -> None:
    """Services quote the request's address in links and errors, and bodies are stored."""
    with reply.body:
        content = reply.content()
    for key in keys:
        content = re.sub(rb"(?<![\w-])%s(?![\w-])" % any_spelling(key).encode(), b"[secret]", content)
    reply.body = io.BytesIO(content)


def _quoted(reply: Reply, settings: Settings) -> str:
    words = settings.scrub(to_line(reply.stream().read(_QUOTED_BYTES).decode(errors="replace")))
    return f" ({words[:150]})" if words else ""
