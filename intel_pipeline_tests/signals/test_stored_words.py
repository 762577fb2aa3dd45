"""What the write path stores of amounts and of the names of products."""

from intel_pipeline import clock
from intel_pipeline.settings import Settings
from intel_pipeline.signals.intake import InternalSignal, take_in
from intel_pipeline.signals.reclean import reclean
from intel_pipeline.signals.write import normalize_staged
from intel_pipeline.sources.importing import ImportOptions, stage_file
from intel_pipeline.vendors.listed import listed_names
from intel_pipeline.vendors.registry import new_vendor
from intel_pipeline_tests.loopback import notice, stored, write


def amounts(db):
    return sorted((float(signal["amount_usd"]), signal["is_ceiling"]) for signal in stored(db))


def test_an_agenda_items_amount_comes_from_its_words(db, shared_data):
    case = shared_data.parent / "cases/reported/agenda-amounts.json"
    stage_file(db, case, "council", ImportOptions(buyer="City of Corvane", state="NC"))
    normalize_staged(db, "council", clock.today())
    assert amounts(db) == [(84_500, False), (1_200_000, True)]


def test_only_a_limit_on_the_amount_makes_it_a_ceiling(db):
    write(
        db,
        "bids",
        notice(1, "Code library", text="It must keep up to date with the law.", amount="10000"),
        notice(2, "NIST Cybersecurity Framework assessment", amount="20000"),
        notice(3, "Permit software", text="The cost is not to exceed $30,000.", amount="30000"),
    )
    assert amounts(db) == [(10_000, False), (20_000, False), (30_000, True)]


def test_listed_and_added_vendors_survive_writing_and_cleaning_again(db, tmp_path, monkeypatch):
    taxonomy = tmp_path / "taxonomy.yaml"
    taxonomy.write_text("categories: [{slug: courts, description: courts, products: [clara jensen]}]")
    monkeypatch.setenv("INTEL_TAXONOMY_FILE", str(taxonomy))
    with db.begin() as conn:
        new_vendor(conn, "Nolan Whitaker, Inc.", kind="startup")
    text = "Contact {} about Nolan Whitaker, Clara Jensen and the Tyler Munis upgrade"
    sent = InternalSignal(kind="support_ticket", title="Finance upgrade", text=text.format("Maria Okafor"))
    take_in(db, [sent], listed_names(Settings()))
    assert reclean(db, ["internal-intake"], listed_names(Settings())).changed == 0
    assert [signal["text"] for signal in stored(db)] == [text.format("[name]")]
