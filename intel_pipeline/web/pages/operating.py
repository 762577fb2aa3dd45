"""Whether last night went well, what the language models cost, deliveries and the change log."""

from fastapi import APIRouter, Request, Response
from sqlalchemy import select

from intel_pipeline import clock
from intel_pipeline.llm import costs
from intel_pipeline.notify import ledger
from intel_pipeline.operations.status import last_night
from intel_pipeline.research.queue import usage
from intel_pipeline.sources.overview import summarise
from intel_pipeline.store.founders import startups_by_founder
from intel_pipeline.store.tables.access import change_log
from intel_pipeline.web.access import Admin, Db
from intel_pipeline.web.forms.refusals import page_of_form
from intel_pipeline.web.paging import fetch_page, page_of, query_page
from intel_pipeline.web.parameters import Day, PageNumber
from intel_pipeline.web.rendering import done, failed, render

router = APIRouter()


@router.get("/status")
def status(request: Request, db: Db, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        night = last_night(conn)
    shown = {"platforms": summarise(night.sources), "listed": page_of(night.sources, page)}
    return render(request, "status", night=night, **shown)


@router.get("/costs")
def spend(request: Request, db: Db, by: costs.Grouping = "day", since: Day = None, until: Day = None) -> Response:
    since, until = since or clock.today().replace(day=1), min(until or clock.today(), clock.today())
    with db.connect() as conn:
        values = {
            "rows": costs.spend(conn, by, since, until),
            "caps": costs.cap_usage(conn, until),
            "research": usage(conn, clock.day_start(since)),
            "startups": startups_by_founder(conn),
        }
    return render(request, "costs", by=by, since=since, until=until, **values)


@router.get("/deliveries")
def deliveries(request: Request, db: Db, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        total = ledger.count_deliveries(conn)
        listed = fetch_page(lambda limit, offset: ledger.list_deliveries(conn, limit=limit, offset=offset), total, page)
        return render(request, "deliveries", listed=listed, suspended=ledger.sending_suspended(conn))


@router.post("/deliveries/resume")
def resume_sending(request: Request, db: Db, _: Admin) -> Response:
    with db.begin() as conn:
        ledger.resume_sending(conn)
    return done(request, "/deliveries", "Sending is on.")


@router.post("/deliveries/{delivery_id}/resend")
def resend(request: Request, db: Db, user: Admin, delivery_id: int) -> Response:
    back = page_of_form(request, "/deliveries")
    with db.connect() as conn:
        delivery = ledger.get_delivery(conn, delivery_id)
    if delivery.status == "sent":
        return done(request, back, f"“{delivery.title}” has been sent, so it was not sent again.")
    delivery = ledger.resend(db, delivery_id, user.name)
    if delivery.status == "sent":
        return done(request, back, f"“{delivery.title}” is sent.")
    outcome = "may not have arrived" if delivery.status in ("unknown", "sending") else "was not sent"
    return failed(request, back, f"“{delivery.title}” {outcome}. {delivery.detail}")


@router.get("/changes")
def changes(request: Request, db: Db, _: Admin, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        listed = query_page(conn, select(change_log).order_by(change_log.c.id.desc()), page)
    return render(request, "changes", listed=listed)
