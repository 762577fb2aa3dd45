from sqlalchemy import select

from intel_pipeline.categorize.stage import label_pending
from intel_pipeline.store.views import current_signals
from intel_pipeline_tests.factories import PUBLISHED, add_signal

DAY = PUBLISHED.date()
PERMITS = "Online permitting and inspection software"
ROOF = "Fire station roof replacement"
VAGUE = "Beekeeping registry software"


def add_waiting(db, title, **fields):
    return add_signal(db, title, labelled=False, **fields)


def label(db):
    return label_pending(db, DAY, DAY)


def stored(db, signal_id):
    signal = current_signals()
    with db.connect() as conn:
        return conn.execute(select(signal).where(signal.c.id == signal_id)).one()
