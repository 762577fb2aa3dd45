from datetime import UTC, date, datetime

from intel_pipeline.market.stored_pursuits import store_pursuits
from intel_pipeline.web.timeline import lay_out
from intel_pipeline_tests.factories import add_signal
from intel_pipeline_tests.pursuits.stories import item


def bought(db, product, year, **facts):
    facts |= {"signal_type": "agenda_item", "stage": None, "action": "renew", "vendor": f"{product} <Systems>"}
    at = datetime(year, 3, 2, 15, tzinfo=UTC)
    return add_signal(db, f"Renew {product} licenses", published_at=at, product=product, **facts)


def test_pursuits_are_listed_linked_joined_and_parted(db, console, monkeypatch):
    first = bought(db, "Zephyr", 2023)
    bought(db, "Zephyr", 2024, contract_end=datetime(2099, 3, 1, 15, tzinfo=UTC), amount_usd=84000)
    stray = bought(db, "Quillon", 2025)
    with db.begin() as conn:
        paths = {one.signals[0].id: f"/pursuits/{one.id}" for one in store_pursuits(conn).pursuits}
    zephyr, quillon = paths[first], paths[stray]

    def text(path, role="viewer"):
        return console.call("GET", path, role).text

    page = text(zephyr)
    for shown in ("Zephyr &lt;Systems&gt;", "1 Mar 2099</b> · its contract ends", f"https://bids.example.org/{first}"):
        assert shown in page
    assert page.count("<circle") == 2 and "/join" not in page and "/join" in text(zephyr, "admin")
    assert zephyr in text(f"/signals/{first}") and quillon in text("/buyers/city-of-alder-falls")
    filtered = text("/pursuits?incumbent=zephyr&decides_from=2099-01-01&decides_until=&status=")
    assert "1 pursuit<" in filtered and quillon not in filtered
    monkeypatch.setattr("intel_pipeline.web.lookups.pursuits_page.__defaults__", (1, 1))
    second_page = text("/pursuits?page=2")
    assert "2 pursuits<" in second_page and (zephyr in second_page) != (quillon in second_page)
    assert console.call("GET", "/pursuits/none").status_code == 404

    other = {"other": quillon.rpartition("/")[2]}
    assert console.call("POST", f"{zephyr}/join", "viewer", data=other).status_code == 403
    assert console.call("POST", f"{zephyr}/join", data=other).headers["location"] == zephyr
    assert console.call("GET", quillon).headers["location"] == zephyr
    assert "3 signals, oldest first" in text(zephyr)
    assert console.call("POST", f"{zephyr}/part").status_code == 400
    console.call("POST", f"{zephyr}/part", data={"signal": [stray]})
    assert "2 signals, oldest first" in text(zephyr)
    console.call("POST", f"{zephyr}/decisions/2/undo")
    assert "3 signals, oldest first" in text(zephyr)


def test_the_timeline_keeps_order_and_an_endless_term_inside_the_picture():
    signals = [item("2021-01-04", "fund"), item("2022-01-03", "award", ends_on="9999-12-31")]
    timeline = lay_out(signals, date(2023, 6, 1), date(9999, 12, 31))
    (money,), (award,) = timeline.lanes["Money"], timeline.lanes["Awards"]
    assert 0 < money.place < award.place < timeline.today < award.term_end < 100
    assert list(timeline.years) == [2021, 2022, 2023] and timeline.decision is None
    assert lay_out([item("2021-01-04", published_on=None)], date(2023, 6, 1), None) is None
