"""How many planted trends `intel analyze` finds, and how many it invents, in two years of invented notices.

    python benchmarks/trend_simulation.py [--seeds 10] [--first-seed 200]

The detector is the one that `analyze` calls, run every day on what was published by that day. Its thresholds
were set on seeds 0 to 5 and 100 to 109, so measure on others.
"""

import argparse
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product

import numpy as np
from scipy.stats import norm

from intel_pipeline.insights.model import WINDOWS
from intel_pipeline.insights.trends.comparison import compare
from intel_pipeline.insights.trends.detection import detect_trends, episodes_of
from intel_pipeline.insights.trends.history import Publication, Stream, Topic, build_history, by_week
from intel_pipeline.insights.trends.statistics import discoveries, tail_probability

START = date(2024, 1, 1)
WEEKS = 104
DISPERSION = 3
WEEKLY_RATES = [10] * 8 + [15, 15, 20, 20, 30, 40] + [5] * 6 + [2, 2, 1, 1]
SOURCE_SHARES = [0.4, 0.25, 0.15, 0.1, 0.1]
ADDED_SOURCES = [(30, 0.5), (70, 0.8)]  # The week it starts, and its size beside the first five together.
IRRELEVANT_RATE = 600
WEEKDAY_SHARES = np.array([19, 20, 20, 20, 19, 1, 1]) / 100
BUYERS_A_SOURCE = 60
FIRST_JUDGED_WEEK = 8
FOUND_WITHIN_DAYS = 28
CROWDED_A_SEED = 4
CROWDED_WEEK = 60


@dataclass(frozen=True)
class Burst:
    category: int
    first_week: int
    weeks: int

    @property
    def start(self):
        return START + timedelta(weeks=self.first_week)

    @property
    def end(self):
        return self.start + timedelta(weeks=self.weeks)


def counts_with_dispersion(rng, means):
    return rng.negative_binomial(np.maximum(means, 1e-9) / (DISPERSION - 1), 1 / DISPERSION)


def seasons(rng):
    """Week x category, the last being irrelevant notices: a wave of its own, year-end rushes, a holiday lull."""
    mondays = [START + timedelta(weeks=week) for week in range(WEEKS)]
    columns = len(WEEKLY_RATES) + 1
    angle = 2 * np.pi * np.arange(WEEKS)[:, None] / 52.18 + rng.uniform(0, 2 * np.pi, columns)
    factor = 1 + rng.uniform(0, 0.2, columns) * np.sin(angle)
    factor[[monday.month == 9 for monday in mondays]] *= rng.uniform(1.6, 2.2, columns)
    factor[[monday.month == 6 for monday in mondays]] *= rng.uniform(1.2, 1.5, columns)
    factor[[monday.month == 12 and monday.day > 18 for monday in mondays]] *= 0.5
    return factor


def source_activity(rng):
    """Week x source: its share of the usual volume. Outages are silent, and one only cuts the crawl short."""
    activity = np.tile(SOURCE_SHARES + [size for _, size in ADDED_SOURCES], (WEEKS, 1))
    for offset, (first_week, _) in enumerate(ADDED_SOURCES):
        activity[:first_week, len(SOURCE_SHARES) + offset] = 0
    for remaining in (0, 0, 0, 0, 0, 0.3):
        week = rng.integers(10, WEEKS - 4)
        activity[week : week + rng.integers(1, 5), rng.integers(len(SOURCE_SHARES))] *= remaining
    return activity


def simulate(seed):
    """The notices, and the triplings planted in them: one in each category of five or more a week."""
    rng = np.random.default_rng(seed)
    bursts = [
        Burst(category, int(rng.integers(16, WEEKS - 5)), int(rng.integers(4, 13)))
        for category, rate in enumerate(WEEKLY_RATES)
        if rate >= 5
    ]
    means = seasons(rng) * [*WEEKLY_RATES, IRRELEVANT_RATE]
    for burst in bursts:
        means[burst.first_week : burst.first_week + burst.weeks, burst.category] *= 3
    activity = source_activity(rng)
    # An added source has its own mix of categories, as a transit agency's portal would.
    mix = np.ones((activity.shape[1], means.shape[1]))
    mix[len(SOURCE_SHARES) :] = rng.gamma(2, 0.5, mix[len(SOURCE_SHARES) :].shape)
    counts = counts_with_dispersion(rng, means[:, None, :] * activity[:, :, None] * mix)

    publications = []
    for (week, source, category), count in np.ndenumerate(counts):
        buyers = [f"{source}-{buyer}" for buyer in rng.integers(BUYERS_A_SOURCE, size=count)]
        publications += notices(rng, week, Stream(f"source-{source}"), category, buyers)
    for _ in range(8):
        week, category = int(rng.integers(10, WEEKS)), int(rng.integers(len(WEEKLY_RATES)))
        publications += notices(rng, week, Stream("source-0"), category, ["0-0"] * 60)
    for category in rng.integers(len(WEEKLY_RATES), size=3).tolist():
        for week in range(rng.integers(20, 90), WEEKS):
            buyers = [f"0-{buyer}" for buyer in rng.integers(BUYERS_A_SOURCE, size=counts_with_dispersion(rng, 12))]
            publications += notices(rng, week, Stream("source-0", via_keyword=f"watch-{category}"), category, buyers)
    return build_history(START + timedelta(weeks=WEEKS, days=-1), publications, {}), bursts


def simulate_crowded(seed, trial):
    """One source: category 0 triples from 10 a week, while 1 has its yearly rush and one buyer floods 2."""
    rng = np.random.default_rng([seed, trial])
    burst, rush, flood = Burst(0, CROWDED_WEEK, 4), rng.uniform(3, 6), int(rng.integers(40, 150))
    rates = {0: 10, 1: rng.uniform(10, 30), 2: 10, 3: 5, len(WEEKLY_RATES): rng.uniform(0, 60)}
    publications = []
    for week in range(burst.first_week + burst.weeks):
        factors = {0: 3 if week >= burst.first_week else 1, 1: rush if (week - burst.first_week) % 52 < 4 else 1}
        for category, rate in rates.items():
            count = counts_with_dispersion(rng, rate * factors.get(category, 1))
            buyers = [f"0-{buyer}" for buyer in rng.integers(BUYERS_A_SOURCE, size=count)]
            buyers += ["0-0"] * flood * (category == 2 and week >= burst.first_week)
            publications += notices(rng, week, Stream("source-0"), category, buyers)
    return build_history(burst.end - timedelta(days=1), publications, {}), burst


def notices(rng, week, stream, category, buyers):
    topics = [Topic("category", f"{category:02}")] if category < len(WEEKLY_RATES) else []
    weekdays = rng.choice(7, size=len(buyers), p=WEEKDAY_SHARES).tolist()
    return [
        Publication(START + timedelta(weeks=week, days=weekday), stream, buyer, topics)
        for weekday, buyer in zip(weekdays, buyers, strict=True)
    ]


def our_reports(history, first_week=FIRST_JUDGED_WEEK):
    """(day, category, rising) for every day's trends."""
    episodes = {}
    for offset in range(first_week * 7, (history.last_day - START).days + 1):
        day = START + timedelta(days=offset)
        known = history.until(day)
        trends = detect_trends(known, episodes, {window: compare(known, window) for window in WINDOWS})
        episodes = episodes_of(trends)
        yield from ((day, int(trend.topic.name), trend.rising) for trend in trends)


def weekly_reports(history, flagged):
    """The baselines look once a week at raw counts, against the 26 weeks before."""
    everything = np.ones(len(history.streams), dtype=bool)
    counts = np.array([by_week(history.daily_counts(row, everything))[-WEEKS:] for row in range(len(history.topics))])
    for week in range(FIRST_JUDGED_WEEK, WEEKS):
        now, past = counts[:, week], counts[:, max(week - 26, 0) : week]
        day = START + timedelta(weeks=week, days=6)
        for row in np.flatnonzero(flagged(now, past)):
            yield day, int(history.topics[row].name), bool(now[row] > past[row].mean())


def z_score(now, past):
    return np.abs(now - past.mean(axis=1)) > norm.ppf(0.975) * np.maximum(past.std(axis=1, ddof=1), 1)


def weekly_benjamini_hochberg(now, past):
    tails = [tail_probability(now, past.mean(axis=1), past.sum(axis=1), DISPERSION, up) for up in (True, False)]
    return discoveries(np.minimum(2 * np.minimum(*tails), 1), 0.1)


def judge(reports, bursts):
    """Reports of one category and direction at most a week apart are one episode.

    It is true only if it is a rise and opens during a planted burst or the 30 days after. Every fall is false.
    """
    tally, last_seen, reports = Counter(), {}, sorted(reports)
    burst_of = {burst.category: burst for burst in bursts}
    for day, category, rising in reports:
        if (day - last_seen.get((category, rising), date.min)).days > 7:
            burst = burst_of.get(category)
            tally["episodes"] += 1
            tally["false"] += not (rising and burst and burst.start <= day < burst.end + timedelta(days=30))
        last_seen[category, rising] = day
    for burst in bursts:
        found = any(
            rising and category == burst.category and 0 <= (day - burst.start).days < FOUND_WITHIN_DAYS
            for day, category, rising in reports
        )
        rate = WEEKLY_RATES[burst.category]
        for group in ["5"] if rate == 5 else ["10+", "10"] if rate == 10 else ["10+"]:
            tally["planted", group] += 1
            tally["found", group] += found
    return tally


def judge_crowded(seeds):
    """In how many crowded sources each category is reported to rise during the four weeks."""
    tally = Counter()
    for seed, trial in product(seeds, range(CROWDED_A_SEED)):
        history, burst = simulate_crowded(seed, trial)
        tally.update({category for _, category, rising in our_reports(history, burst.first_week) if rising})
    names = {0: "tripling found", 1: "yearly rush reported", 2: "flood reported"}
    return ", ".join(f"{name} {share(tally[row], len(seeds) * CROWDED_A_SEED)}" for row, name in names.items())


def share(part, whole):
    return f"{part / max(whole, 1):.0%} ({part}/{whole})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=200)
    arguments = parser.parse_args()
    methods = {
        "intel analyze": our_reports,
        "weekly z-score": lambda history: weekly_reports(history, z_score),
        "weekly BH at 0.1": lambda history: weekly_reports(history, weekly_benjamini_hochberg),
    }
    totals = {name: Counter() for name in methods}
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    for seed in seeds:
        history, bursts = simulate(seed)
        for name, method in methods.items():
            totals[name].update(judge(method(history), bursts))

    print(f"{'':18}{'found, 10+ a week':20}{'exactly 10':20}{'5 a week':20}false episodes")
    for name, tally in totals.items():
        found = "".join(f"{share(tally['found', group], tally['planted', group]):20}" for group in ("10+", "10", "5"))
        print(f"{name:18}{found}{share(tally['false'], tally['episodes'])}")
    print(f"In a crowded source: {judge_crowded(seeds)}")


if __name__ == "__main__":
    main()
