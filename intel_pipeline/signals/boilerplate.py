"""Sentences that one source repeats under many different titles."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import Connection, text

from intel_pipeline.text.sentences import sentences_with_gaps

REPEATED_UNDER = 8
_SHORTEST = 30
_MOST_SENTENCES = 60

_KNOWN = text(
    "SELECT sentence_hash, title_hashes FROM source_sentences WHERE source = :source AND sentence_hash = ANY(:hashes)"
)
_STORE = text(
    """INSERT INTO source_sentences
    SELECT :source, sentence, titles::bigint[] FROM unnest(CAST(:sentences AS bigint[]), CAST(:titles AS text[]))
        AS seen(sentence, titles)
    ON CONFLICT (source, sentence_hash) DO UPDATE SET title_hashes = excluded.title_hashes"""
)


def small_hash(value: str) -> int:
    """Fits a bigint."""
    return int.from_bytes(hashlib.blake2b(value.encode(), digest_size=8).digest(), signed=True)


def learn_boilerplate(conn: Connection, source: str, documents: Iterable[tuple[str, str]]) -> set[int]:
    """Count the sentences of these (title, text) pairs, and return those of them that are boilerplate."""
    titles: dict[int, set[int]] = defaultdict(set)
    for title, body in documents:
        title_hash = small_hash(re.sub(r"[\W\d]+", " ", title.lower()))
        for sentence, _ in sentences_with_gaps(body)[:_MOST_SENTENCES]:
            if len(sentence) >= _SHORTEST:
                titles[small_hash(sentence)].add(title_hash)
    known: dict[int, list[int]] = dict(conn.execute(_KNOWN, {"source": source, "hashes": list(titles)}).all())
    changed = {}
    for sentence_hash, seen in titles.items():
        before = known.get(sentence_hash, ())
        seen.update(before)
        if len(before) < min(len(seen), REPEATED_UNDER):
            changed[sentence_hash] = "{" + ",".join(map(str, sorted(seen)[:REPEATED_UNDER])) + "}"
    conn.execute(_STORE, {"source": source, "sentences": list(changed), "titles": list(changed.values())})
    return {sentence_hash for sentence_hash, seen in titles.items() if len(seen) >= REPEATED_UNDER}


def strip_boilerplate(body: str, boilerplate: set[int]) -> str:
    """A description that is nothing else stays: many buyers may really ask for one thing in the same words."""
    pairs = sentences_with_gaps(body)
    return "".join(sentence + gap for sentence, gap in pairs if small_hash(sentence) not in boilerplate).strip() or body
