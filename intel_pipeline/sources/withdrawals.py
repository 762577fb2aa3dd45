"""Stored agenda items that their source has since taken off the agenda, or whose meeting it has called off."""

from collections.abc import Iterator
from datetime import date

from sqlalchemy import Connection, Row, select
from sqlalchemy.dialects.postgresql import distinct_on

from intel_pipeline.facts.record import stated_time
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Connector
from intel_pipeline.sources.connectors.meetings import Agenda, MeetingConnector
from intel_pipeline.sources.messages import Reply
from intel_pipeline.sources.reshaping import in_known_shape
from intel_pipeline.sources.staging import stage_notices
from intel_pipeline.store.agenda_items import LEFT_THE_AGENDA, MEETING_OFF
from intel_pipeline.store.tables.facts import facts
from intel_pipeline.store.tables.signals import AGENDA, notice_versions, notices


def stage_withdrawals(conn: Connection, connector: Connector, reply: Reply, day: date, raw_hash: str | None) -> None:
    """Stage a cancelled version of each. Call it once the reply's rows have been read."""
    if not isinstance(connector, MeetingConnector):
        return
    if reply.request.context.get("meeting", {}).get("is_learned"):
        return  # Learned selectors may lead to another form of the agenda, whose items have other ids.
    slug = connector.source.slug
    for agenda in connector.agendas(in_known_shape(connector.source, reply)):
        versions = select(notices.c.native_id, notice_versions, facts.c.stage).select_from(
            notices.join(notice_versions).join(facts)
        )
        versions = versions.where(notices.c.source == slug, AGENDA.in_([agenda.id]))
        # A file that was imported before is no news, and may be older than the amendment.
        if not reply.url and conn.execute(versions.where(notice_versions.c.raw_hash == raw_hash).limit(1)).first():
            continue
        newest = versions.ext(distinct_on(notices.c.id)).order_by(notices.c.id, notice_versions.c.id.desc())
        stage_notices(conn, slug, day, _withdrawn(agenda, list(conn.execute(newest))), raw_hash)


def _withdrawn(agenda: Agenda, stored: list[Row]) -> Iterator[RawNotice]:
    if agenda.may_be_another and not any(item.native_id in agenda.item_ids for item in stored):
        return
    for item in stored:
        if item.native_id not in agenda.item_ids and item.stage != "cancelled":
            yield RawNotice(
                **{name: getattr(item, name) for name in ("native_id", "title", "text", "url", "buyer")},
                published_at=stated_time(item.stated, "public_at"),
                updated_at=item.stamped_at,
                signal_type="agenda_item",
                stage="cancelled",
                extra=item.extra | {"withdrawn": MEETING_OFF if agenda.is_off else LEFT_THE_AGENDA},
            )
