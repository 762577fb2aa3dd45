"""What a notice or an agenda item says of a purchase."""

from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for table in ("facts", "readings"):
        op.execute(
            f"""ALTER TABLE {table} ADD COLUMN action text, ADD COLUMN opening boolean, ADD COLUMN opening_chance float,
            ADD COLUMN vendors jsonb, ADD COLUMN product text, ADD COLUMN starts_on date,
            ADD COLUMN term_months integer, ADD COLUMN route text, ADD COLUMN cooperative text,
            ADD COLUMN funding text, ADD COLUMN outcome text"""
        )
