"""Agenda items are found by their matter and by their agenda."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_INDEXED = {
    "matter": "coalesce(extra ->> 'matter', extra ->> 'matter_file')",
    "matter_id": "(extra ->> 'matter_id')",
    "agenda": "(extra ->> 'agenda')",
}


def upgrade() -> None:
    for name, value in _INDEXED.items():
        op.create_index(f"ix_notice_versions_{name}", "notice_versions", [sa.text(value)], postgresql_using="hash")
