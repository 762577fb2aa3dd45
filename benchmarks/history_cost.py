"""A day's analysis with three years stored, beside the same with three months.

Usage: history_cost.py [NOTICES_A_DAY]. The default is 100.
"""

import csv
import sys
from datetime import timedelta

from scale import write_notices
from support import intel, new_home, report

from intel_pipeline import clock

THREE_MONTHS, THREE_YEARS = 91, 1095


def split_by_age(path):
    first_recent_day = str(clock.today() - timedelta(days=THREE_MONTHS - 1))
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    for name, is_recent in (("recent", True), ("older", False)):
        with path.with_stem(name).open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(row for row in rows if (row["published_at"] >= first_recent_day) == is_recent)
        yield path.with_stem(name)


if __name__ == "__main__":
    a_day, seconds = int(sys.argv[1]) if sys.argv[1:] else 100, []
    with new_home() as home:
        write_notices(home / "all.csv", a_day * THREE_YEARS, THREE_YEARS)
        for file in split_by_age(home / "all.csv"):
            intel("import", file, "--source", "bids")
            intel("analyze", "--day", clock.today() - timedelta(days=1))  # As every day but a home's first has.
            seconds.append(intel("analyze")[0])
    report(
        notices=a_day * THREE_YEARS,
        three_months_seconds=round(seconds[0], 1),
        three_years_seconds=round(seconds[1], 1),
        ratio=round(seconds[1] / seconds[0], 2),
    )
