"""Asks a person about live bids that may or may not be openings. The answer corrects the fact."""

from datetime import timedelta

from sqlalchemy import Connection, Engine, or_, select

from intel_pipeline import clock
from intel_pipeline.demand import LIVE_STAGES, Signal, load_signals
from intel_pipeline.records import SURELY_OPENING, SURELY_ROUTINE
from intel_pipeline.review.queue import ReviewItem, decided_keys, open_items, propose, withdraw
from intel_pipeline.signals.rederive import correct_fact
from intel_pipeline.signals.stage import OPEN_WITHOUT_DEADLINE
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.views import current_signals
from intel_pipeline.vendors.profile import CompanyProfile

MOST_OPEN = 10
PRIORITY = 0.4
PASSAGE_CHARACTERS = 300


def ask_about_openings(conn: Connection, profile: CompanyProfile) -> None:
    """Keeps the target buyers' most doubtful live bids in the queue, and takes back the rest."""
    lock_transaction(conn, "doubtful openings")
    signal, yesterday = current_signals(), clock.today() - timedelta(days=1)  # It may still be that day for a buyer.
    in_doubt = (signal.c.opening_chance >= SURELY_ROUTINE) & (signal.c.opening_chance < SURELY_OPENING)
    is_recent = or_(signal.c.due_on >= yesterday, signal.c.published_on >= yesterday - OPEN_WITHOUT_DEADLINE)
    condition = signal.c.is_demand & signal.c.stage.in_(LIVE_STAGES) & in_doubt & is_recent
    answered = select(signal.c.text_hash).where(signal.c.id.in_(decided_keys(conn, "opening")))
    wordings = set(conn.scalars(answered))  # Each is asked about once, however many buyers share it.
    bids = load_signals(conn, signal, condition, None, profile, PASSAGE_CHARACTERS)
    chosen: list[Signal] = []
    for bid in sorted(bids, key=lambda bid: (abs((bid.opening_chance or 0) - 0.5), bid.id)):
        if bid.live and bid.in_target and bid.text_hash not in wordings and len(chosen) < MOST_OPEN:
            wordings.add(bid.text_hash)
            chosen.append(bid)
    withdraw(conn, "opening", {item.key for item in open_items(conn, "opening")} - {bid.id for bid in chosen})
    for bid in chosen:
        evidence = {
            "buyer": bid.buyer,
            "chance": f"{bid.opening_chance:.0%}",
            "approve": "marks it an opening",
            "reject": "marks it routine",
            "passage": bid.text,
            "url": bid.url,
            "signal_ids": [bid.id],
        }
        title = f"Could a new vendor win it? {bid.title}"
        propose(conn, "opening", bid.id, title, evidence, {"signal_id": bid.id}, PRIORITY)


def answer_opening(db: Engine, item: ReviewItem) -> None:
    correct_fact(
        db, item.payload["signal_id"], "opening", item.status == "approved", item.decided_by or "review", item.id
    )
