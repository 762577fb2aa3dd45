"""How many of the questions in questions/ are answered rightly.

Usage: question_accuracy.py tuning|kept_aside|second_set [--show].
INTEL_HOME must hold the market files and the registry.
With --show it prints every answer. A program cannot tell a wrong fact from a further true one, so read them.
"""

import re
import sys
from collections import Counter
from datetime import date
from pathlib import Path

import yaml
from support import report

from intel_pipeline.errors import UserError
from intel_pipeline.questions.answer import answer
from intel_pipeline.settings import Settings
from intel_pipeline.store.database import open_database

DAY = date(2025, 12, 15)
FIRST_ROWS = 3  # Of the first table. A fact further down does not answer a direct question.
SCALES = {"": 1, "k": 1e3, "m": 1e6, "million": 1e6, "b": 1e9, "billion": 1e9}
AMOUNT = re.compile(r"\$(\d[\d,]*)(?:\.(\d+))? ?(k|m|b|million|billion)?\b", re.IGNORECASE)


def questions_in(half):
    return yaml.safe_load(Path(__file__).with_name("questions").joinpath(f"{half}.yaml").read_text())


def states(said, fact):
    """An amount may be rounded, and a day spelt in any usual way."""
    if isinstance(fact, list):
        return any(states(said, one) for one in fact)
    if fact.startswith("$"):
        wanted = float(fact[1:].replace(",", ""))
        for whole, decimals, scale in AMOUNT.findall(said):
            unit = SCALES[scale.lower()]
            rounding = min(max(1, unit / 10 ** len(decimals) / 2), wanted / 20)
            if abs(float(f"{whole.replace(',', '')}.{decimals}0") * unit - wanted) <= rounding:
                return True
        return False
    spellings = [fact]
    if re.fullmatch(r"\d{4}-\d\d-\d\d", fact):
        day = date.fromisoformat(fact)
        for month in (f"{day:%b}", f"{day:%B}"):
            spellings += [f"{day.day} {month} {day.year}", f"{month} {day.day}, {day.year}"]
    return any(re.search(rf"\b{re.escape(one)}", said, re.IGNORECASE) for one in spellings)


def faults_of(question, given):
    """Empty for a right answer."""
    if "facts" not in question:
        return ["answers what is not held"] if given.found else []
    if not given.found:
        return ["finds nothing"]
    rows = [row for table in given.tables[: None if question.get("listing") else 1] for row in table.rows]
    rows = rows if question.get("listing") else rows[:FIRST_ROWS]
    said = " | ".join([given.text, *(cell for row in rows for cell in row.cells)])
    faults = [f"lacks {fact}" for fact in question["facts"] if not states(said, fact)]
    if not given.citations:
        faults.append("cites nothing")
    cited = {one.buyer for one in given.citations if one.buyer}
    # What similar buyers paid belongs in the answer to these.
    if "buyers" in question and question["asked"] not in ("call", "leads"):
        faults += [f"cites {buyer}" for buyer in sorted(cited) if not states(buyer, question["buyers"])]
    return faults


def show(given):
    print(f"  {given.text}\n  ({given.read_as})")
    for table in given.tables:
        print(f"  {table.heading}, {len(table.rows)} of {table.total}: {' | '.join(table.columns)}")
        for row in table.rows:
            print(f"    {' | '.join(row.cells)}")
    for line in [*given.limits, *(choice.label for choice in given.choices)]:
        print(f"  - {line}")


def score(half, shows_all):
    db, right, asked = open_database(Settings()), Counter(), Counter()
    for question in questions_in(half):
        try:
            given = answer(db, question["question"], day=question.get("day", DAY), sees_internal=True)
            faults = faults_of(question, given)
        except UserError as error:
            given, faults = None, [f"is refused: {error}"]
        kind = question["asked"] if "facts" in question else "unanswerable"
        asked[kind] += 1
        right[kind] += not faults
        if faults or shows_all:
            print(f"{'WRONG' if faults else 'right'}: {question['question']} {'; '.join(faults)}")
            if given:
                show(given)
    by_kind = {kind: f"{right[kind]}/{count}" for kind, count in asked.items()}
    report(half=half, right=right.total(), asked=asked.total(), **by_kind)


if __name__ == "__main__":
    if sys.argv[1:2] not in (["tuning"], ["kept_aside"], ["second_set"]):
        sys.exit(__doc__)
    score(sys.argv[1], "--show" in sys.argv)
