"""The store of vectors, keyed by text hash and model, so that no text is embedded twice."""

import hashlib
from collections.abc import Collection, Sequence

import numpy as np
from sqlalchemy import Connection, Engine, any_, delete, func, literal, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline import embedder
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.base import Words
from intel_pipeline.store.tables.labels import embeddings

# pgvector's binary form is a four-byte header and big-endian floats: far quicker to read than its text.
_HEADER_BYTES = 4


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def load_vectors(conn: Connection, text_hashes: Collection[str]) -> dict[str, np.ndarray]:
    """The current model's vectors. A hash that has none is left out."""
    query = select(embeddings.c.text_hash, func.vector_send(embeddings.c.vector)).where(
        embeddings.c.model == settings_of(conn).embedding_model,
        embeddings.c.text_hash == any_(literal(list(text_hashes), Words)),
    )
    return {
        key: np.frombuffer(packed, dtype=">f4", offset=_HEADER_BYTES).astype(np.float32)
        for key, packed in conn.execute(query)
    }


def embed_stored(db: Engine, texts: Sequence[str]) -> np.ndarray:
    """One unit row a text, from the store where it is there."""
    return embed_and_count(db, texts)[0]


def embed_and_count(db: Engine, texts: Sequence[str]) -> tuple[np.ndarray, int]:
    """The vectors, and how many of them the model had to make."""
    if not texts:
        return np.zeros((0, 0), dtype=np.float32), 0
    hashes = [text_hash(text) for text in texts]
    with db.connect() as conn:
        vectors = load_vectors(conn, set(hashes))
    missing = {key: text for key, text in zip(hashes, texts, strict=True) if key not in vectors}
    if missing:
        model = settings_of(db).embedding_model
        vectors.update(zip(missing, embedder.embed(model, list(missing.values())), strict=True))
        # Sorted, so that two runs that store the same texts cannot deadlock.
        rows = [{"text_hash": key, "model": model, "vector": vectors[key]} for key in sorted(missing)]
        with db.begin() as conn:
            conn.execute(insert(embeddings).on_conflict_do_nothing(), rows)
    return np.array([vectors[key] for key in hashes]), len(missing)


def drop_other_models(conn: Connection) -> None:
    conn.execute(delete(embeddings).where(embeddings.c.model != settings_of(conn).embedding_model))
