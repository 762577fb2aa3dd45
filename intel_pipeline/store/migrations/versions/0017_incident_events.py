"""What happened in each incident."""

from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.execute(
        """CREATE TABLE incident_events (
            id bigserial CONSTRAINT pk_incident_events PRIMARY KEY,
            incident_id bigint NOT NULL CONSTRAINT fk_incident_events_incident_id REFERENCES incidents (id),
            source text NOT NULL CONSTRAINT fk_incident_events_source REFERENCES sources (slug),
            kind text NOT NULL, detail text NOT NULL, before_fetch_id bigint, after_fetch_id bigint, version integer,
            sample jsonb NOT NULL DEFAULT '[]', happened_at timestamptz NOT NULL, summarised_on date,
            checked_by text, checked_at timestamptz)"""
    )
    for column in ("incident_id", "source"):
        op.create_index(f"ix_incident_events_{column}", "incident_events", [column])
