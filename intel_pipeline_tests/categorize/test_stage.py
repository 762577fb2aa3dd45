from sqlalchemy import select

from intel_pipeline import clock, embedder
from intel_pipeline.categorize.stage import days_with_unlabelled, label_pending
from intel_pipeline.llm.costs import spend
from intel_pipeline.review.queue import open_items
from intel_pipeline.settings import Settings
from intel_pipeline.store.tables.labels import embeddings
from intel_pipeline_tests.llm.servers import data_of
from intel_pipeline_tests.loopback import notice, stored, write

OPINION = {"category": "climate-environment", "certainty": "high"}

PERMITS = "Online permitting and inspection software"
ROOF = "Fire station roof replacement"
VAGUE = "Beekeeping registry software"


def label(db):
    return label_pending(db, clock.today(), clock.today())


def test_labels_keywords_and_entities_and_an_amendment_is_labelled_again(db):
    write(db, "bids", notice(1, ROOF))
    label(db)
    assert stored(db)[0]["relevant"] is False
    write(db, "bids", notice(1, PERMITS, text="For the Planning Commission of Portland, Oregon."))
    label(db)
    (signal,) = stored(db)
    assert signal["categories"][0] == "permitting-licensing"
    assert signal["keywords"]
    assert "Oregon" in signal["entities"]["places"]


def test_a_doubt_goes_to_review_and_a_rejection_settles_it(db, intel):
    write(db, "bids", notice(1, VAGUE), notice(2, PERMITS))
    label(db)
    with db.connect() as conn:
        (item,) = open_items(conn)
    assert VAGUE in item.title
    intel("review", "reject", item.id)
    label(db)
    assert [signal["title"] for signal in stored(db, relevant=True)] == [PERMITS]
    assert "Nothing waits" in intel("review", "list").stderr


def test_the_llm_settles_doubts_sees_no_names_and_is_not_asked_twice(db, openai_server, monkeypatch):
    openai_server.answer(OPINION)
    doubtful = notice(1, VAGUE, text="Contact Marguerite Okonkwo at 503-555-0134.")
    write(db, "bids", doubtful, notice(2, ROOF))
    label(db)
    assert [(signal["categories"], signal["method"]) for signal in stored(db, relevant=True)] == [
        (["climate-environment"], "llm")
    ]
    assert data_of(openai_server.requests[0])["text"] == "Contact [name] at [phone]."

    monkeypatch.setattr(embedder, "embed", None)
    write(db, "bids", doubtful, notice(2, ROOF))
    assert (label(db).labelled, len(openai_server.requests)) == (0, 1)
    with db.connect() as conn:
        (costs,) = spend(conn)
    assert (costs.avoided, costs.saved_usd) == (1, costs.cost_usd)


def test_an_llm_outage_leaves_local_labels(db, openai_server):
    openai_server.fail(500)
    write(db, "bids", notice(1, VAGUE), notice(2, PERMITS))
    assert label(db).labelled == 2
    assert {signal["method"] for signal in stored(db)} == {"local"}


def test_internal_signals_reach_the_llm_only_by_consent(db, openai_server, monkeypatch):
    openai_server.answer(OPINION)
    write(db, "sessions", notice(1, VAGUE), side="internal")
    label(db)
    assert openai_server.requests == []
    monkeypatch.setenv("INTEL_LLM_SEND_INTERNAL", "true")
    write(db, "sessions", notice(2, VAGUE))
    label(db)
    assert len(openai_server.requests) == 1


def test_another_embedding_model_embeds_again_and_never_mixes(db, monkeypatch, tmp_path):
    write(db, "bids", notice(1, PERMITS))
    label(db)
    folder = tmp_path / "model"
    (folder / "onnx").mkdir(parents=True)
    for name in ("tokenizer.json", embedder.ONNX_FILE):
        (folder / name).symlink_to(embedder.model_file(Settings().embedding_model, name))
    monkeypatch.setenv("INTEL_EMBEDDING_MODEL", str(folder))
    with db.connect() as conn:
        assert list(days_with_unlabelled(conn)) == [clock.today()]
    assert label(db).embedded == 1
    with db.connect() as conn:
        assert set(conn.scalars(select(embeddings.c.model))) == {str(folder)}
