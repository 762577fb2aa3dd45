"""Labels one batch of versions: local models first, then the language model; a person's word beats both."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, Engine, Row, func, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.categorize import embedder
from intel_pipeline.categorize.cache import fingerprint
from intel_pipeline.categorize.classifier import Classifier, load_classifier
from intel_pipeline.categorize.embeddings import embed_and_count, text_hash
from intel_pipeline.categorize.gist import Gist, gist_of
from intel_pipeline.categorize.keywords import TEXT_CHARACTERS, extract_keywords, keyword_text
from intel_pipeline.categorize.learned import latest_corrections
from intel_pipeline.categorize.model import Document, Prediction
from intel_pipeline.categorize.second_opinion import Opinion, second_opinion, worth_asking
from intel_pipeline.categorize.taxonomy import file_taxonomy
from intel_pipeline.llm.gateway import llm_available
from intel_pipeline.signals.entities import model_entities
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.signals import notice_versions, notices, signals

CALLS_AT_ONCE = 4


@dataclass
class Label:
    version: Row
    gist: Gist
    prediction: Prediction
    opinion: Opinion | None = None
    keywords: Sequence[str] = ()


def current_basis() -> str:
    """A label made on another basis is made again."""
    return fingerprint(embedder.model_name(), file_taxonomy())


class Labeller:
    def __init__(self, db: Engine) -> None:
        self._db = db
        self.embedded = 0

    @cached_property
    def _classifier(self) -> Classifier:
        with self._db.connect() as conn:
            return load_classifier(conn)

    def label(self, version_ids: Sequence[int]) -> list[Label]:
        """Makes the labels and stores them, all or none."""
        with self._db.connect() as conn:
            versions = _load_versions(conn, version_ids)
            corrected = _corrected(conn, versions)
        gists = [gist_of(Document(row.title, row.text, row.buyer, row.codes, row.language)) for row in versions]
        predictions = self._predict(gists)
        batch = [
            Label(version, gist, self._as_corrected(corrected.get(version.signal_id), prediction))
            for version, gist, prediction in zip(versions, gists, predictions, strict=True)
        ]
        if llm_available(settings_of(self._db)):
            self._ask(batch)
        self._add_keywords([label for label in batch if label.prediction.relevant])
        unread = [label.version for label in batch if _lacks_entities(label)]
        entities = model_entities([f"{version.title}. {version.text}" for version in unread])
        with self._db.begin() as conn:
            _store(conn, batch)
            for version, found in zip(unread, entities, strict=True):
                this_version = update(notice_versions).where(notice_versions.c.id == version.id)
                conn.execute(this_version.values(entities=version.entities | found))
        return batch

    def _predict(self, gists: Sequence[Gist]) -> list[Prediction]:
        vectors, made = embed_and_count(self._db, [gist.subject for gist in gists])
        self.embedded += made
        return self._classifier.predict(gists, vectors)

    def _as_corrected(self, correction: Row | None, local: Prediction) -> Prediction:
        if correction is None:
            return local
        if correction.category is None:
            return Prediction(False, [], 1.0, "correction", local.likeliest)
        if correction.category in self._classifier.slugs:
            return Prediction(True, [correction.category], 1.0, "correction", correction.category)
        # The category has left the taxonomy, but the signal is still relevant.
        return Prediction(True, local.categories or [str(local.likeliest)], local.confidence, "correction")

    def _ask(self, batch: Sequence[Label]) -> None:
        taxonomy, corrections = self._classifier.taxonomy, self._classifier.corrections

        def ask_in_turn(alike: list[Label]) -> None:
            for label in alike:
                label.opinion = second_opinion(self._db, label.version, label.prediction, taxonomy, corrections)

        # Equal texts wait for each other, so that all but the first are answered from the cache.
        by_subject: dict[str, list[Label]] = {}
        for label in batch:
            if label.prediction.method != "correction" and worth_asking(label.version, label.prediction):
                by_subject.setdefault(label.gist.subject, []).append(label)
        with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
            list(pool.map(ask_in_turn, by_subject.values()))

        translated = []
        for label in batch:
            if opinion := label.opinion:
                label.prediction = opinion.prediction
                if opinion.english_title:
                    english = {"title": opinion.english_title, "text": opinion.english_summary or ""}
                    label.gist = gist_of(replace(label.gist.document, **english, language="en"))
                    translated.append(label.gist.subject)
        self.embedded += embed_and_count(self._db, translated)[1]

    def _add_keywords(self, batch: Sequence[Label]) -> None:
        # The models read only English, so untranslated text would give noise.
        readable = [label for label in batch if not label.gist.foreign]
        texts = {_wording_hash(label): keyword_text(label.gist.document) for label in readable}
        earlier = select(labels.c.wording_hash, labels.c.keywords).where(labels.c.wording_hash.in_(texts))
        with self._db.connect() as conn:
            known = dict(conn.execute(earlier.distinct()).all())
        new = {key: text for key, text in texts.items() if key not in known}
        known.update(zip(new, extract_keywords(list(new.values())), strict=True))
        for label in readable:
            label.keywords = known[_wording_hash(label)]


def _lacks_entities(label: Label) -> bool:
    return label.prediction.relevant and not label.gist.foreign and "organisations" not in label.version.entities


def _wording_hash(label: Label) -> str:
    return text_hash(keyword_text(label.gist.document))


def _load_versions(conn: Connection, version_ids: Sequence[int]) -> Sequence[Row]:
    version = notice_versions.c
    wanted = "id title buyer codes language country published_at signal_type intent deadline amount_usd vendor entities"
    query = (
        select(*(version[name] for name in wanted.split()), func.left(version.text, TEXT_CHARACTERS).label("text"))
        .add_columns(notices.c.signal_id, notices.c.source, notices.c.via_keyword, signals.c.side, version.timezone)
        .select_from(notice_versions.join(notices).join(signals))
        .where(version.id.in_(version_ids))
        .order_by(version.id)
    )
    return conn.execute(query).all()


def _corrected(conn: Connection, versions: Sequence[Row]) -> dict[str, Row]:
    query = latest_corrections().where(notices.c.signal_id.in_({version.signal_id for version in versions}))
    return {row.signal_id: row for row in conn.execute(query)}


def _store(conn: Connection, batch: Sequence[Label]) -> None:
    if not batch:
        return
    basis = current_basis()
    rows = [_row(label) | {"basis": basis} for label in batch]
    statement = insert(labels)
    changed = {name: statement.excluded[name] for name in (*rows[0], "labelled_at")}
    conn.execute(statement.on_conflict_do_update(index_elements=["version_id"], set_=changed), rows)
    for label in batch:
        if label.opinion and label.prediction.relevant:
            _store_facts(conn, label.version.id, label.opinion)


def _row(label: Label) -> dict[str, Any]:
    prediction = label.prediction
    return {
        "version_id": label.version.id,
        "text_hash": text_hash(label.gist.subject),
        "relevant": prediction.relevant,
        "categories": prediction.categories,
        "confidence": prediction.confidence,
        "relevance": prediction.relevance,
        "unfit": prediction.unfit,
        "method": prediction.method,
        "likeliest": prediction.likeliest,
        "asked_llm": label.opinion is not None,
        "keywords": list(label.keywords),
        "wording_hash": _wording_hash(label) if prediction.relevant and not label.gist.foreign else None,
    }


def _store_facts(conn: Connection, version_id: int, opinion: Opinion) -> None:
    notes = {"filled_by_llm": sorted(opinion.facts), "english_title": opinion.english_title}
    if notes := {name: value for name, value in notes.items() if value}:
        values = {**opinion.facts, "extra": notice_versions.c.extra.concat(notes)}
        conn.execute(update(notice_versions).where(notice_versions.c.id == version_id).values(values))
