"""Which startup a user or a token stands for."""

from sqlalchemy import Connection, select, union

from intel_pipeline.store.tables.access import credentials, users


def startups_by_founder(conn: Connection) -> dict[str, str]:
    tied = (select(one.c.name, one.c.startup_id).where(one.c.startup_id.is_not(None)) for one in (users, credentials))
    return {row.name: row.startup_id for row in conn.execute(union(*tied))}
