import shutil

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from intel_pipeline.errors import UserError
from intel_pipeline.store import schema
from intel_pipeline.store.tables import all_tables
from intel_pipeline_tests.loopback import notice, stored, write

NEXT = """import sqlalchemy as sa
from alembic import op

revision = "9999"
down_revision = "{}"


def upgrade():
    op.add_column("signals", sa.Column("later", sa.Text))
"""


def test_the_migrations_make_the_tables_that_the_code_expects(db):
    with db.connect() as conn:
        assert compare_metadata(MigrationContext.configure(conn), all_tables()) == []


def test_a_database_behind_or_ahead_is_named_and_a_migration_keeps_its_rows(db, tmp_path, monkeypatch):
    write(db, "bids", notice(1, "Road salt"))
    before = stored(db)
    newer = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    (newer / "versions" / "9999_later.py").write_text(NEXT.format(schema.revisions()[-1]))
    with monkeypatch.context() as upgraded:
        upgraded.setattr(schema, "MIGRATIONS", newer)
        with pytest.raises(UserError, match=r"behind.*intel migrate"):
            schema.require_current_schema(db)
        schema.migrate(db)
        schema.require_current_schema(db)
    assert stored(db) == before
    with pytest.raises(UserError, match="ahead"):
        schema.require_current_schema(db)
