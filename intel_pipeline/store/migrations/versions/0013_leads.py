"""Each startup's leads by day, and people's marks on them."""

from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.execute(
        """CREATE TABLE lead_days (
            startup_id text CONSTRAINT fk_lead_days_startup_id REFERENCES vendors (id) ON DELETE CASCADE,
            day date, found_at timestamptz NOT NULL DEFAULT now(),
            CONSTRAINT pk_lead_days PRIMARY KEY (startup_id, day)
        );
        CREATE TABLE leads (
            startup_id text CONSTRAINT fk_leads_startup_id REFERENCES vendors (id) ON DELETE CASCADE,
            day date, id text, rank integer NOT NULL, first_seen_on date NOT NULL, lead jsonb NOT NULL,
            CONSTRAINT pk_leads PRIMARY KEY (startup_id, day, id)
        );
        CREATE INDEX ix_leads_id ON leads (id);
        CREATE TABLE lead_marks (
            id bigserial CONSTRAINT pk_lead_marks PRIMARY KEY,
            startup_id text NOT NULL CONSTRAINT fk_lead_marks_startup_id REFERENCES vendors (id) ON DELETE CASCADE,
            lead jsonb NOT NULL, mark text NOT NULL, marked_by text NOT NULL,
            marked_at timestamptz NOT NULL DEFAULT now(), undone_by text
        );
        CREATE INDEX ix_lead_marks_startup_id ON lead_marks (startup_id)"""
    )
