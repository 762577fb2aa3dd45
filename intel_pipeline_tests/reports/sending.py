from intel_pipeline.reports.build import write_report
from intel_pipeline.reports.delivery import deliver_report
from intel_pipeline.reports.store import save_report


def build_and_send(db, kind, day):
    save_report(db, write_report(db, kind, day, to_send=True))
    return deliver_report(db, kind, day)
