"""Today's pursuits, their signals and former ids, and people's decisions about them."""

from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.execute(
        """CREATE TABLE pursuits (
            id text, buyer_id text NOT NULL, title text NOT NULL, needs text[] NOT NULL, categories text[] NOT NULL,
            status text NOT NULL, incumbent text, next_decision_on date, next_decision_is_estimate boolean,
            next_decision_reason text, last_signal_on date, signal_ids text[] NOT NULL, basis text NOT NULL,
            CONSTRAINT pk_pursuits PRIMARY KEY (id)
        );
        CREATE INDEX ix_pursuits_buyer_id ON pursuits (buyer_id);
        CREATE TABLE pursuit_signals (
            signal_id text, pursuit_id text NOT NULL,
            CONSTRAINT pk_pursuit_signals PRIMARY KEY (signal_id),
            CONSTRAINT fk_pursuit_signals_pursuit_id FOREIGN KEY (pursuit_id) REFERENCES pursuits (id) ON DELETE CASCADE
        );
        CREATE INDEX ix_pursuit_signals_pursuit_id ON pursuit_signals (pursuit_id);
        CREATE TABLE pursuit_aliases (
            alias text, pursuit_id text NOT NULL,
            CONSTRAINT pk_pursuit_aliases PRIMARY KEY (alias)
        );
        CREATE TABLE pursuit_decisions (
            id bigserial, action text NOT NULL, groups jsonb NOT NULL, summary text NOT NULL, decided_by text NOT NULL,
            decided_at timestamptz NOT NULL DEFAULT now(), undone_by text,
            CONSTRAINT pk_pursuit_decisions PRIMARY KEY (id)
        )"""
    )
