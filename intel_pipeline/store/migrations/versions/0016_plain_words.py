"""Words are stored without accents and parted at - and /, and a title's words are marked."""

from alembic import op

revision = "0016"
down_revision = "0015"


def _words(column: str) -> str:
    plain = rf"regexp_replace(normalize({column}, NFKD), '[\u0300-\u036f]', '', 'g')"
    return rf"to_tsvector('english', regexp_replace({plain}, '(?<=\w)-|/', ' ', 'g'))"


def upgrade() -> None:
    of_a_version = f"setweight({_words('title')}, 'A') || {_words('left(text, 4000)')}"
    for table, words in (("notice_versions", of_a_version), ("attachments", _words("text"))):
        op.execute(f"ALTER TABLE {table} DROP COLUMN words")
        op.execute(f"ALTER TABLE {table} ADD COLUMN words tsvector GENERATED ALWAYS AS ({words}) STORED")
        op.execute(f"CREATE INDEX ix_{table}_words ON {table} USING gin (words)")
        op.execute(f"ANALYZE {table}")
