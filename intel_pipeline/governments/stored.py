"""The stored registry, for the resolver."""

from functools import lru_cache, partial

from sqlalchemy import Connection

from intel_pipeline.governments.lookup import NO_REGISTRY, Loaded, Registry
from intel_pipeline.governments.registry import read_domains, read_state, registry_version


def stored_registry(conn: Connection) -> Registry:
    """Use it while `conn` is open. What it reads is kept until the registry changes."""
    if version := registry_version(conn):
        return Registry(partial(read_state, conn), partial(read_domains, conn), _loaded(version))
    return NO_REGISTRY


@lru_cache(maxsize=1)
def _loaded(version: str) -> Loaded:
    return Loaded()
