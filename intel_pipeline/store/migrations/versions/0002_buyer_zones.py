"""Each version gets the zone in which its buyer counts days."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_STATES_BY_ZONE = {
    "America/New_York": "CT DC DE FL GA KY MA MD ME NC NH NJ NY OH PA RI SC VA VT WV",
    "America/Detroit": "MI",
    "America/Indiana/Indianapolis": "IN",
    "America/Chicago": "AL AR IA IL KS LA MN MO MS ND NE OK SD TN TX WI",
    "America/Denver": "CO MT NM UT WY",
    "America/Boise": "ID",
    "America/Phoenix": "AZ",
    "America/Los_Angeles": "CA NV OR WA",
    "America/Anchorage": "AK",
    "Pacific/Honolulu": "HI",
    "America/Puerto_Rico": "PR",
    "America/St_Thomas": "VI",
    "Pacific/Guam": "GU",
    "Pacific/Pago_Pago": "AS",
}
# Where a source named no zone, a bare date was stored as this time of its day in UTC.
_BARE_TIMES = {"published_at": "00:00", "effective_at": "00:00", "contract_end": "00:00", "deadline": "23:59:59"}


def upgrade() -> None:
    op.add_column("notice_versions", sa.Column("timezone", sa.Text(), server_default="UTC", nullable=False))
    by_state = " ".join(
        f"WHEN version.state = ANY(string_to_array('{states}', ' ')) THEN '{zone}'"
        for zone, states in _STATES_BY_ZONE.items()
    )
    keep_days = ", ".join(
        f"""{name} = CASE WHEN found.is_unnamed AND timezone('UTC', {name})::time = '{bare}'
            THEN timezone(found.zone, timezone('UTC', {name})) ELSE {name} END"""
        for name, bare in _BARE_TIMES.items()
    )
    op.execute(f"""
        UPDATE notice_versions SET timezone = found.zone, {keep_days}
        FROM (
            SELECT version.id, sources.timezone = 'UTC' AS is_unnamed, CASE
                WHEN sources.timezone <> 'UTC' THEN sources.timezone
                WHEN version.level = 'federal' AND coalesce(version.country, 'US') = 'US' THEN 'America/New_York'
                {by_state} END AS zone
            FROM notice_versions version
            JOIN notices ON notices.id = version.notice_id JOIN sources ON sources.slug = notices.source
        ) found
        WHERE found.id = notice_versions.id AND found.zone IS NOT NULL
    """)
    op.execute("""
        UPDATE notice_versions SET published_at = NULL, effective_at = nullif(effective_at, published_at),
            extra = extra || jsonb_build_object('published_as_written', published_at)
        WHERE published_at > now() + interval '366 days'
    """)
    op.execute("""
        UPDATE signals SET published_at = first.published_at
        FROM (
            SELECT signal_id, min(published_at) AS published_at
            FROM notices JOIN notice_versions ON notice_id = notices.id GROUP BY signal_id
        ) first
        WHERE first.signal_id = signals.id AND first.published_at IS DISTINCT FROM signals.published_at
    """)
