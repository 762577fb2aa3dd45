"""The interface of a connector: it knows addresses and field meanings, and does no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, Literal, Self

from intel_pipeline.records import RawNotice, Side, Source
from intel_pipeline.settings import Settings
from intel_pipeline.sources.messages import Reply, Request, Window
from intel_pipeline.sources.skipping import guess_page_after

Row = dict[str, Any]
# What a row of the supply or news side is. Without a trait it is news, which may name a vendor.
RowTrait = Literal[
    "company",  # An entry in a directory.
    "links_out",  # Its link may be the company's own site.
    "launch",  # A new product, if it names a vendor.
    "funding",  # Its amount is what a company raised.
    "own_site",  # A page of a vendor's site.
    "not_news",
]


class Connector(ABC):
    """One platform. Its docstring's first line is its entry in the docs."""

    name: ClassVar[str]
    side: ClassVar[Side] = "demand"
    default_timezone: ClassVar[str] = "UTC"
    # What it reads from `source.config`, beside the options of every source. If it does not say, any name is taken.
    option_names: ClassVar[tuple[str, ...] | None] = None
    url_schemes: ClassVar[tuple[str, ...]] = ("https", "http")
    row_traits: ClassVar[tuple[RowTrait, ...]] = ()
    fetches: ClassVar[bool] = True
    learns_selectors: ClassVar[bool] = False
    serves_one_buyer: ClassVar[bool] = False  # Its replies name no government, so the source's name stands in.
    searches_by_keyword: ClassVar[bool] = False
    only_shows_now: ClassVar[bool] = False
    full_file: ClassVar[bool] = False
    changes_yearly: ClassVar[bool] = False  # So months with nothing new do not mean that it has moved.
    tried_on_recorded_replies: ClassVar[bool] = False
    lookback_days: ClassVar[int] = 0  # Earlier days that are read again, for late amendments.
    first_lookback_days: ClassVar[int] = 14  # The same for a source's first collection.
    delay_seconds: ClassVar[float] = 0  # Where the service wants a slower pace than the default.
    details_change: ClassVar[bool] = True  # If false, a detail page is read once only.
    slow_to_read: ClassVar[bool] = False  # If true, an unchanged reply is not parsed again, however old.
    empty_statuses: ClassVar[tuple[int, ...]] = ()  # Error statuses by which the service says "no rows".
    needs_contact: ClassVar[bool] = False  # The service's terms demand an e-mail address in the User-Agent.
    key_settings: ClassVar[tuple[str, ...]] = ()  # The fields of Settings that the service demands.

    settings = Settings.model_construct()  # The defaults, with no keys, until `using` gives it a home's.

    def __init__(self, source: Source) -> None:
        self.source = source

    def using(self, settings: Settings) -> Self:
        self.settings = settings
        return self

    @abstractmethod
    def first_requests(self, window: Window) -> Iterable[Request]:
        """Where collecting this window starts."""

    def next_requests(self, window: Window, reply: Reply) -> Iterable[Request]:
        """The next page, and the detail pages that this reply leads to."""
        return ()

    def page_after(self, unread: Request, before: Request | None) -> Request | None:
        """The page after one that could not be read, if that can be known. The bases in `paging` know it."""
        return guess_page_after(unread, before)

    @abstractmethod
    def rows(self, reply: Reply) -> Iterable[Row]:
        """The records in a reply, as JSON. Raises WrongShape if it is not what the service sends."""

    @abstractmethod
    def to_notice(self, row: Row) -> RawNotice | None:
        """None for a row that is no record, such as a heading. An exception sets this one row aside."""

    def in_window(self, row: Row, window: Window) -> bool:
        """For a service that cannot filter by date: whether this row belongs to the window."""
        return True

    def rows_without_detail(self, request: Request) -> Iterable[Row]:
        """What the list said of a record, taken from `request.context`, when its detail page cannot be read."""
        return ()

    def instead_of(self, request: Request) -> list[Request]:
        """Where else a detail page's records are, for when robots.txt bars that page."""
        return []

    def check_reply(self, reply: Reply) -> None:
        """Sees every reply first, whatever its status. Raises SlowDown, or WrongShape where a retry cannot help."""
        return

    def shows_past_days(self) -> bool:
        return not self.only_shows_now

    def searches_history(self) -> bool:
        """Whether a window with a keyword is asked for once, over past years. A day's query brings all that is new."""
        return False

    def has_keys(self) -> bool:
        """Whether a source that waits for credentials now has them."""
        return bool(self.key_settings) and all(getattr(self.settings, name) for name in self.key_settings)

    def login_request(self) -> Request | None:
        """A request that trades keys for a token. It is sent once, first, and never stored."""
        return None

    def accept_login(self, reply: Reply) -> None:
        """Keep the token for `authorize`."""
        return

    def authorize(self, request: Request) -> Request:
        """Add keys at the moment of sending, so that they are never stored."""
        return request

    @classmethod
    def recognises(cls, head: bytes) -> bool:
        """Whether a file that starts with these bytes (up to 64 kB) is this platform's own format."""
        return False
