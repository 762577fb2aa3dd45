"""Search as people type it, on invented notices."""

from datetime import timedelta

from intel_pipeline import clock
from intel_pipeline.exports.search import Search, count_signals, find_signals
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.notify.inbox import list_notifications
from intel_pipeline.research.saved import notify_matches, save_search, searches_of
from intel_pipeline_tests import market

CAFE, CENTER = "Library Café Lease", "Service Center/311 Software"
CAMERAS, RADIOS = "Body-Worn Cameras FC-8707", "Police Radios"
PERMITS, LEDGER = "Permitting Software", "Financial Management Software"


def publish_a_few(db):
    today = clock.today()
    market.publish(
        db,
        market.bid("cafe", CAFE, "Salem, OR", today),
        market.bid("center", CENTER, "Salem, OR", today - timedelta(days=1), amount="150000"),
        market.bid("cameras", CAMERAS, "Trenton, NJ", today - timedelta(days=9)),
        market.bid("radios", RADIOS, "Erie, PA", today, text="They must pair with our body worn cameras."),
        market.bid("permits", PERMITS, "Salem, MA", today - timedelta(days=2), amount="90000"),
        market.bid("ledger", LEDGER, "Española, NM", today - timedelta(days=3)),
    )


def test_words_are_found_however_they_are_spelt_and_meaning_adds_to_them(db):
    publish_a_few(db)
    by_words = {
        "cafe": [CAFE],
        "CAFÉ": [CAFE],
        "311": [CENTER],
        "center/311": [CENTER],
        "8707": [CAMERAS],
        "FC-8707": [CAMERAS],
        "body-worn": [RADIOS, CAMERAS],
        "Salem": [CAFE, CENTER, PERMITS],
        "City of Salem, OR": [CAFE, CENTER],
        "Salem, OR software": [CENTER],
        "salem massachusetts": [PERMITS],
        "cameras in New Jersey": [CAMERAS],
        "Espanola": [LEDGER],
        "PA radios": [],
        "software -permitting": [CENTER, LEDGER],
        "cafe or radios -police": [CAFE],
        "Trenton software": [],
        "accounting and ledgers software": [],
        "the": [],
        "' & \\ (": [],
    }
    with db.connect() as conn:

        def titles(*how, **more):
            found = [one["title"] for one in find_signals(conn, Search(*how, **more), 10)]
            assert count_signals(conn, Search(*how, **more)) == len(found)
            return found

        assert {words: titles(words) for words in by_words} == by_words
        assert titles("body worn cameras", "both") == [CAMERAS, RADIOS]
        assert titles("accounting and ledgers software", "both")[0] == LEDGER
        assert titles('"accounting and ledgers software"', "both") == []
        assert titles("cameras", "both", day=clock.today() - timedelta(days=5)) == [CAMERAS]


def test_pages_take_what_people_type_and_count_the_matches(db, console):
    publish_a_few(db)
    market.fill(db, clock.today())
    analyze_day(db, clock.today())

    def page(path):
        return console.call("GET", path).text

    for amount in ("100k", "$100,000", "0.1 million"):
        found = page(f"/signals?q=Salem&mode=words&min_amount={amount}")
        assert (CENTER in found, ">1 signal<" in found) == (True, True)
    assert "such as 100000 or 100k" in page("/signals?min_amount=lots")
    assert "Show 1 other signal" in page("/signals?q=cafe")
    assert LEDGER in page("/signals?buyer=espanola")
    assert [">1 buyer<" in page(f"/buyers?q={name}") for name in ("Salem, OR", "espanola")] == [True, True]
    assert ["Ledgerwick" in page(f"/insights?type=expiry&state={one}") for one in ("Oregon", "Texas")] == [True, False]

    assert console.call("POST", "/searches", data={"q": "drones", "min_amount": "5k"}).status_code == 303
    assert console.call("POST", "/searches", data={"q": " "}).status_code == 400
    assert console.call("POST", "/searches", data={"q": "drones", "since": "soon"}).status_code == 400
    with db.connect() as conn:
        (saved,) = searches_of(conn, "admin")
    assert (saved.name, saved.search["words"], float(saved.search["wanted"]["min_amount"])) == (
        "drones",
        "drones",
        5000,
    )


def test_every_new_match_of_a_saved_search_is_told_once(db):
    with db.begin() as conn:
        save_search(conn, "ada", "", Search("kiosks"))
    bids = [
        market.bid(n, f"Kiosks, lot {n}", "Salem, OR", clock.today(), solicitation_number=f"K-{n}") for n in range(25)
    ]
    market.publish(db, *bids)
    assert [notify_matches(db), notify_matches(db)] == [25, 0]
    with db.connect() as conn:
        assert len({one.link for one in list_notifications(conn, "ada")}) == 25
