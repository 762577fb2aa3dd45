from dataclasses import replace

from intel_pipeline.categorize.taxonomy import _read, bundled_taxonomy


def test_the_last_releases_taxonomy_file_loads_and_gains_the_bundled_needs(release):
    released = _read(release / "intel_pipeline" / "categorize" / "data" / "taxonomy.yaml")
    assert "accela" in released[0].products
    without_words = {"terms": (), "products": (), "solutions": ()}
    assert [replace(one, **without_words) for one in released] == [
        replace(one, **without_words) for one in bundled_taxonomy()
    ]
