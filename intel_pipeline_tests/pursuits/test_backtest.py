import json
from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.market.backtest import Forecast, forecasts, score, scored_months, trials
from intel_pipeline_tests.loopback import notice
from intel_pipeline_tests.market import publish
from intel_pipeline_tests.pursuits.stories import item

WEEKLY = {"council": [date(2021, 1, 4) + timedelta(weeks=week) for week in range(209)]}  # To 30 December 2024.


def replay(history, source_days=WEEKLY):
    return list(forecasts(history, scored_months(history, source_days), source_days))


def test_a_yearly_renewal_is_foreseen_and_a_one_off_fools_only_the_naive_rule():
    history = [item(f"{year}-03-15") for year in (2021, 2022, 2023)] + [item("2021-08-16", "award", "Quillon")]
    figures = score(trials(history, [one for one in replay(history) if one.day < date(2023, 12, 1)])).figures()
    # Each March is within 90 days of the ends of December, January and February.
    assert (figures["came_up"], figures["predictions"], figures["hit_rate"], figures["recall"]) == (6, 6, 1, 1)
    assert (figures["baseline_predictions"], figures["baseline_hits"]) == (9, 6)


def test_months_in_a_gap_or_too_near_the_end_are_not_scored():
    with_gap = {"council": [day for day in WEEKLY["council"] if day.year != 2022]}
    months = {one.day for one in replay([item("2021-03-15")], with_gap)}
    assert (min(months), max(months)) == (date(2021, 3, 31), date(2024, 9, 30))
    assert date(2022, 5, 31) not in months


days = st.dates(date(2021, 1, 4), date(2024, 12, 30))
actions, products = (
    st.sampled_from(["fund", "award", "renew"]),
    st.sampled_from(["Zephyr", "Quillon", "Zephyr Quillon"]),
)
histories = st.lists(
    st.builds(item, days, actions, products, ends_on=st.none() | days), max_size=8, unique_by=lambda one: one.id
)


@settings(max_examples=15)
@given(histories, days)
def test_later_items_change_no_earlier_forecast(history, cut):
    def until_the_cut(signals):
        return [one for one in replay(signals) if one.day <= cut]

    assert until_the_cut(history) == until_the_cut([one for one in history if one.day <= cut])


def test_a_later_item_that_joins_two_pursuits_does_not_join_them_before_its_day(monkeypatch):
    def bridged(signals):
        return [signals] if len(signals) == 3 else [[one] for one in signals]

    monkeypatch.setattr("intel_pipeline.market.backtest.group_signals", bridged)
    made = replay([item("2021-03-15"), item("2021-04-12"), item("2023-03-13")])
    assert {len(one.signal_ids) for one in made if one.day < date(2023, 3, 13)} == {1}
    assert {len(one.signal_ids) for one in made if one.day > date(2023, 3, 13)} == {3}


outcomes = st.lists(st.tuples(st.booleans(), st.booleans(), st.booleans()))


def figures_of(rows):
    return score((Forecast(date.min, frozenset(), said, naive), came) for said, naive, came in rows).figures()


@given(outcomes)
def test_rates_are_shares_and_both_rules_are_judged_alike(rows):
    figures = figures_of(rows)
    swapped = figures_of([(naive, said, came) for said, naive, came in reversed(rows)])
    doubled = figures_of(rows * 2)
    for name, whole in (("hit_rate", "predictions"), ("recall", "came_up")):
        assert figures[name] == swapped[f"baseline_{name}"] == doubled[name]
        assert 0 <= figures[name] <= 1 if figures[whole] else figures[name] is None


@given(outcomes)
def test_always_saying_so_foresees_all_and_only_an_oracle_is_always_right(rows):
    rows = [*rows, (False, False, True), (False, False, False)]
    figures = figures_of([(came, True, came) for *_, came in rows])
    assert figures["hit_rate"] == figures["recall"] == figures["baseline_recall"] == 1
    assert figures["baseline_hit_rate"] == round(sum(came for *_, came in rows) / len(rows), 3)


def test_a_register_is_known_from_its_snapshots_and_a_new_term_comes_up(db, intel):
    assert json.loads(intel("backtest", "--format", "json").stdout)["hit_rate"] is None
    contract = {"buyer": "City of Salem, OR", "vendor": "Zephyr Systems", "signal_type": "award"}
    for snapshot, start in (("2022-05-31", 2021), ("2022-09-30", 2022), ("2023-09-30", 2023)):
        days = {"updated_at": snapshot, "published_at": f"{start}-07-01", "contract_end": f"{start + 1}-06-30"}
        times = {name: parse_instant(day) for name, day in days.items()}
        publish(db, notice(71, "Online Permitting Software", **contract, **times), source="register")

    def replayed(*options):
        return json.loads(intel("backtest", "--format", "json", *options).stdout)

    # The end of June 2022 was not known in April, though the contract began the July before.
    assert replayed("--until", "2022-04-30")["buyers"] == []
    figures = replayed("--buyer", "Salem, OR")
    assert (figures["predictions"], figures["hits"], figures["came_up"]) == (5, 5, 5)
    assert "City of Salem, OR" in intel("backtest").stdout
    assert "no buyer" in intel("backtest", "--buyer", "nowhere-at-all").stderr
