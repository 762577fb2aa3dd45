"""Labels one batch of versions: local models first, then the language model; a person's word beats both."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, Engine, Row, Table, func, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.categorize.classifier import Classifier, load_classifier
from intel_pipeline.categorize.embeddings import embed_and_count, text_hash
from intel_pipeline.categorize.gist import Gist, gist_of
from intel_pipeline.categorize.keywords import TEXT_CHARACTERS, extract_keywords, keyword_text
from intel_pipeline.categorize.learned import latest_corrections, live_correction_id
from intel_pipeline.categorize.model import Document, Prediction
from intel_pipeline.categorize.named_entities import model_entities
from intel_pipeline.categorize.needs import NeedFinder
from intel_pipeline.categorize.second_opinion import Answer, second_opinion, still_answers, with_answer, worth_asking
from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.facts.fingerprints import code_version, fingerprint
from intel_pipeline.llm.gateway import llm_available
from intel_pipeline.signals.rederive import derive_again, mark_stale
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.readings import WRITE_LOCK, refresh_versions
from intel_pipeline.store.tables.facts import VERSION, facts, llm_answers
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.signals import notice_versions, notices, signals

CALLS_AT_ONCE = 4


@dataclass
class Label:
    version: Row
    gist: Gist
    prediction: Prediction
    answer: Answer | None = None  # One that was asked for just now.
    entities: dict[str, list[str]] = field(default_factory=dict)
    keywords: Sequence[str] = ()
    needs: Sequence[str] = ()


def current_basis(conn: Connection) -> str:
    """A label made on another basis is made again."""
    return fingerprint(
        code_version(__name__), settings_of(conn).embedding_model, load_taxonomy(conn), live_correction_id(conn)
    )


class Labeller:
    def __init__(self, db: Engine) -> None:
        self._db = db
        self.embedded = 0
        with db.connect() as conn:
            self._basis = current_basis(conn)

    @cached_property
    def _classifier(self) -> Classifier:
        with self._db.connect() as conn:
            return load_classifier(conn)

    @cached_property
    def _needs(self) -> NeedFinder:
        return NeedFinder(self._classifier.taxonomy)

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
        undecided = [label for label in batch if label.prediction.method != "correction"]
        if llm_available(settings_of(self._db)):
            self._ask(undecided)
        self._take_answers(undecided)
        # The models read only English, so untranslated text would give noise.
        self._read_wording([label for label in batch if _is_readable(label)])
        for label in batch:
            document, is_corrected = label.gist.document, label.prediction.method == "correction"
            label.needs = self._needs.find(document.title, document.text, label.prediction.categories, is_corrected)
        with self._db.begin() as conn:
            _store(conn, batch, self._basis)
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
                label.answer = second_opinion(self._db, label.version, label.prediction, taxonomy, corrections)

        # Equal texts wait for each other, so that all but the first are answered from the cache.
        by_subject: dict[str, list[Label]] = {}
        for label in batch:
            stored = label.version.answer
            is_answered = stored is not None and still_answers(stored, label.prediction, self._classifier.slugs)
            if not is_answered and worth_asking(label.version, label.prediction):
                by_subject.setdefault(label.gist.subject, []).append(label)
        with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
            list(pool.map(ask_in_turn, by_subject.values()))

    def _take_answers(self, batch: Sequence[Label]) -> None:
        translated = []
        for label in batch:
            if answer := label.answer or label.version.answer:
                label.prediction = with_answer(answer, label.prediction, self._classifier.slugs)
                if label.prediction.method == "translated":
                    english = {"title": answer["english_title"], "text": answer.get("english_summary", "")}
                    label.gist = gist_of(replace(label.gist.document, **english, language="en"))
                    translated.append(label.gist.subject)
        self.embedded += embed_and_count(self._db, translated)[1]

    def _read_wording(self, batch: Sequence[Label]) -> None:
        """Keywords and entities are found once for each wording."""
        documents = {_wording_hash(label): label.gist.document for label in batch}
        earlier = select(*labels.c["wording_hash", "keywords", "entities"]).where(labels.c.wording_hash.in_(documents))
        with self._db.connect() as conn:
            known = {key: (keywords, entities) for key, keywords, entities in conn.execute(earlier.distinct())}
        new = {key: document for key, document in documents.items() if key not in known}
        keywords = extract_keywords(settings_of(self._db).keyword_model, list(map(keyword_text, new.values())))
        entities = model_entities([f"{document.title}. {document.text}" for document in new.values()])
        known.update(zip(new, zip(keywords, entities, strict=True), strict=True))
        for label in batch:
            label.keywords, label.entities = known[_wording_hash(label)]


def _is_readable(label: Label) -> bool:
    return label.prediction.relevant and not label.gist.foreign


def _wording_hash(label: Label) -> str:
    code = code_version("categorize.keywords", "categorize.named_entities")
    return text_hash(f"{code} {keyword_text(label.gist.document)}")


def _load_versions(conn: Connection, version_ids: Sequence[int]) -> Sequence[Row]:
    version = VERSION
    wanted = "id title buyer codes language signal_type intent deadline amount_usd vendor"
    query = (
        select(*(version[name] for name in wanted.split()), func.left(version.text, TEXT_CHARACTERS).label("text"))
        .add_columns(notices.c.signal_id, notices.c.source, notices.c.via_keyword, signals.c.side, llm_answers.c.answer)
        .add_columns(*labels.c["entities", "relevant"])
        .select_from(notice_versions.join(facts).join(notices).join(signals).outerjoin(llm_answers).outerjoin(labels))
        .where(version.id.in_(version_ids))
        .order_by(version.id)
    )
    return conn.execute(query).all()


def _corrected(conn: Connection, versions: Sequence[Row]) -> dict[str, Row]:
    query = latest_corrections().where(notices.c.signal_id.in_({version.signal_id for version in versions}))
    return {row.signal_id: row for row in conn.execute(query)}


def _store(conn: Connection, batch: Sequence[Label], basis: str) -> None:
    lock_transaction(conn, WRITE_LOCK)  # Before any row's, as every writer takes them.
    _upsert(conn, labels, [_row(label) | {"basis": basis} for label in batch])
    _upsert(conn, llm_answers, [{"version_id": one.version.id, "answer": one.answer} for one in batch if one.answer])
    if informed := [label.version.id for label in batch if _informs_facts(label)]:
        mark_stale(conn, informed)
        derive_again(conn, informed)
    refresh_versions(conn, [label.version.id for label in batch])


def _informs_facts(label: Label) -> bool:
    """Derivers read the language model's answer, the entities, and whether the version is relevant."""
    before = (label.version.entities or {}, bool(label.version.relevant))
    return bool(label.answer) or (label.entities, label.prediction.relevant) != before


def _upsert(conn: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        statement = insert(table)
        conn.execute(statement.on_conflict_do_update(index_elements=["version_id"], set_=statement.excluded), rows)


def _row(label: Label) -> dict[str, Any]:
    prediction = label.prediction
    return {
        "version_id": label.version.id,
        "text_hash": text_hash(label.gist.subject),
        "relevant": prediction.relevant,
        "categories": prediction.categories,
        "needs": list(label.needs),
        "confidence": prediction.confidence,
        "relevance": prediction.relevance,
        "unfit": prediction.unfit,
        "method": prediction.method,
        "likeliest": prediction.likeliest,
        "asked_llm": (label.answer or label.version.answer) is not None,
        "keywords": list(label.keywords),
        "wording_hash": _wording_hash(label) if _is_readable(label) else None,
        "entities": label.entities,
    }
