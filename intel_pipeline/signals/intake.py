"""Internal signals that another tool sends us. They take the one write path, like all others."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, time
from typing import Annotated, Literal

from pydantic import AliasChoices, BaseModel, Field, StringConstraints
from sqlalchemy import Engine, select

from intel_pipeline import clock
from intel_pipeline.days import WallClock
from intel_pipeline.errors import UserError
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.signals.write import WriteResult, normalize_staged
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.importing.options import KINDS
from intel_pipeline.sources.registry import FILE_CONNECTOR, add_if_new, get_source
from intel_pipeline.sources.staging import stage_notices
from intel_pipeline.store.tables.signals import notices

SLUG = "internal-intake"

Short = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


class InternalSignal(BaseModel):
    kind: Literal["discovery_session", "failed_match", "declined_application", "connection_outcome", "support_ticket"]
    title: Short
    text: str = Field("", max_length=100_000, validation_alias=AliasChoices("text", "description"))
    id: Short | None = Field(None, description="Your own id. Sending it again with other content amends the signal.")
    buyer: Short | None = None
    state: Short | None = None
    url: str | None = Field(None, max_length=2000)
    published_at: datetime | None = Field(
        None, description="Default: now. A time is UTC unless it names a zone. A date alone is the buyer's day."
    )
    contacts: list[Short] = Field([], max_length=50, description="Names to redact. They are not stored.")

    def to_notice(self) -> RawNotice:
        own_id = self.id or digest(self.title, self.text, self.buyer)[:16]
        at = self.published_at
        if at and not at.tzinfo:
            at = at.replace(tzinfo=WallClock("UTC") if at.time() == time.min else UTC)
        facts = self.model_dump(include={"title", "text", "buyer", "state", "url", "contacts"})
        return RawNotice(
            native_id=f"{self.kind}:{own_id}",
            published_at=at,
            signal_type=KINDS[self.kind],
            extra={"kind": self.kind},
            **facts,
        )


def take_in(db: Engine, signals: Sequence[InternalSignal], spared: Iterable[str] = ()) -> tuple[WriteResult, list[str]]:
    """The counts and the signals' ids. The sensor categorises them within a minute."""
    raw = [signal.to_notice() for signal in signals]
    with db.begin() as conn:
        add_if_new(
            conn, Source(SLUG, FILE_CONNECTOR, name="Internal signals by API", side="internal", config={"live": True})
        )
        if get_source(conn, SLUG).side != "internal":
            raise UserError(f"The source {SLUG} exists, and is not internal.")
        stage_notices(conn, SLUG, clock.today(), raw)
    result = normalize_staged(db, SLUG, clock.today(), spared)
    with db.connect() as conn:
        stored = select(notices.c.signal_id).where(
            notices.c.source == SLUG, notices.c.native_id.in_([one.native_id for one in raw])
        )
        return result, list(conn.scalars(stored.order_by(notices.c.id)))
