import pytest

from intel_pipeline.errors import UserError
from intel_pipeline.learning.source_table import import_sources
from intel_pipeline.sources.registry import get_source, list_sources, set_status


@pytest.fixture
def table(tmp_path):
    def write(*rows, header="slug,connector,url,buyer,state"):
        (tmp_path / "sources.csv").write_text("\n".join([header, *rows]))
        return tmp_path / "sources.csv"

    return write


def test_good_rows_are_taken_bad_ones_named_and_nothing_is_fetched(db, site, intel, table):
    path = table(
        f"salem,Legistar,{site.url}/v1/salem,City of Salem,Oregon",
        f"bend,listing,{site.url}/bids,City of Bend,or",
        f"salem,rss,{site.url},City of Salem,MA",
        f"keyed,legistar,{site.url}?token=invented-secret,,",
        f"odd,legistra,{site.url},,",
        f"nowhere,rss,{site.url},,Narnia",
        "short,rss",
    )
    output = intel("sources", "import", path).output
    assert "2 added, 0 changed, 0 unchanged, 5 refused" in output
    for words in ("line 4 (salem)", "that of line 2", "holds a key", "'legistra'", "'Narnia'", "has no url"):
        assert words in output
    assert ("invented-secret" in output, site.requests) == (False, [])
    with db.connect() as conn:
        found = [(one.slug, one.connector, one.buyer, one.state) for one in list_sources(conn)]
    assert found == [("bend", "listing", "City of Bend", "OR"), ("salem", "legistar", "City of Salem", "OR")]
    assert "0 added, 0 changed, 2 unchanged" in intel("sources", "import", path).output


def test_a_source_that_exists_changes_only_when_asked_and_stays_paused(db, site, table):
    import_sources(db, table(f"salem,rss,{site.url}/old,City of Salem,OR"), "ann")
    with db.begin() as conn:
        set_status(conn, "salem", "paused")
    moved = table(f"salem,rss,{site.url}/new,,page_size=5;lookback_days=2", header="Slug,Platform,URL,Buyer,Options")
    assert "differs in: options, url" in next(iter(import_sources(db, moved, "ann").refused))
    assert import_sources(db, moved, "ann", update=True).changed == 1
    with db.connect() as conn:
        source = get_source(conn, "salem")
    assert (source.url, source.buyer, source.status) == (f"{site.url}/new", "City of Salem", "paused")
    assert source.config == {"page_size": 5, "lookback_days": 2}


def test_a_missing_column_is_named(db, table):
    with pytest.raises(UserError, match="no column connector"):
        import_sources(db, table("salem,http://127.0.0.1/", header="slug,url"), "ann")
