"""The signals that rest on rules on probation, and the notices that were withdrawn with their rules."""

from sqlalchemy import CompoundSelect, Select, any_, exists, func, select

from intel_pipeline.store.tables.health import rule_versions
from intel_pipeline.store.tables.signals import STANDS, notice_versions, notices

ON_PROBATION = (rule_versions.c.standing == "probation") & rule_versions.c.withdrawn_at.is_(None)
IS_TRUSTED = (rule_versions.c.standing == "trusted") & rule_versions.c.withdrawn_at.is_(None)


def signals_on_probation() -> Select:
    """The ids of those that neither trusted rules nor another source have read."""
    new = notices.alias("new")
    candidates = select(new.c.signal_id).where(new.c.source.in_(select(rule_versions.c.source).where(ON_PROBATION)))
    readers = notice_versions.c.read_by
    by_trusted = exists().where(
        IS_TRUSTED, rule_versions.c.source == notices.c.source, rule_versions.c.version == any_(readers)
    )
    query = select(notices.c.signal_id).join(notice_versions).where(STANDS, notices.c.signal_id.in_(candidates))
    return query.group_by(notices.c.signal_id).having(~func.bool_or((readers == []) | by_trusted)).correlate(None)


def withdrawn_notices() -> CompoundSelect:
    """The ids of those whose every version is set aside."""
    aside = select(notice_versions.c.notice_id).where(~STANDS).correlate(None)
    standing = select(notice_versions.c.notice_id).where(STANDS, notice_versions.c.notice_id.in_(aside))
    return aside.except_(standing.correlate(None))
