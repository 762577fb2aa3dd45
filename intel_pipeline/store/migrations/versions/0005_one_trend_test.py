"""Whether a concept is trending is read from the stored trends."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.drop_column("concepts", "trending")
