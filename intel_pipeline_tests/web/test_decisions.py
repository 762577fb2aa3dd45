"""A decision shows at once, names its author and can be taken back, in Chromium with no JavaScript."""

import shutil
from datetime import timedelta

from playwright.sync_api import expect, sync_playwright
from sqlalchemy import delete, update

from intel_pipeline import clock
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.insights.weights import DEFAULT_WEIGHTS, weights_on
from intel_pipeline.learning import watchlist
from intel_pipeline.reports.build import write_report
from intel_pipeline.reports.store import save_report
from intel_pipeline.review.queue import propose
from intel_pipeline.store.tables.insights import follow_ups, insights
from intel_pipeline_tests import market
from intel_pipeline_tests.loopback import stored


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def signals(db, **wanted):
    return [one for one in stored(db) if wanted.items() <= one.items()]


def permitting(db):
    found = analyze_day(db, clock.today()).insights
    return next(one for one in found if one.type == "opportunity" and one.details["buyers"] > 1)


def test_decisions_in_the_console(db, console):
    market.fill(db, clock.today())
    opportunity = permitting(db)
    save_report(db, write_report(db, "daily", clock.today()))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=console.url, java_script_enabled=False)
        page.goto(console.link_for("ana", "admin"))
        for step in (dismissal, corrections, unmerge, review, keyword, vendor_merge, answers):
            step(db, page, opportunity)


def dismissal(db, page, opportunity):
    page.goto("/")
    digest = page.locator(".report")
    whole = digest.inner_text()
    assert market.PERMIT_TITLES[0] in whole and "5 cities" in whole
    page.goto(f"/insights/{opportunity.id}")
    press(page, "Dismiss")
    page.goto("/")
    expect(digest).not_to_contain_text(market.PERMIT_TITLES[0])
    expect(digest).not_to_contain_text("5 cities")
    page.get_by_role("link", name="dismissed").first.click()
    expect(page.locator("main")).to_contain_text("Dismissed by ana")
    press(page, "Restore")
    page.goto("/")
    assert digest.inner_text() == whole


def corrections(db, page, opportunity):
    moved, dropped = (signals(db, title=title)[0]["id"] for title in market.PERMIT_TITLES[2:4])
    for signal_id, category in ((moved, "elections"), (dropped, "not-relevant")):
        page.goto(f"/signals/{signal_id}")
        page.get_by_label("Correct it to").select_option(category)
        press(page, "Save correction")
        expect(page.get_by_role("status")).to_contain_text("which has been requested")
    made = page.locator("#decisions")
    expect(made).to_contain_text("Category: not relevant (was Permitting")
    expect(made).to_contain_text("By ana")
    page.goto(f"/insights/{opportunity.id}")
    expect(page.locator(".corrected")).to_have_count(2)
    expect(page.locator("#waiting")).to_contain_text("a corrected signal")
    assert set(opportunity.signal_ids) - set(permitting(db).signal_ids) == {moved, dropped}

    page.goto(f"/signals/{dropped}")
    other_tab = page.context.request
    undo = made.locator("form").get_attribute("action")
    token = made.locator("[name=csrf]").get_attribute("value")
    press(made, "Undo")
    expect(made).to_contain_text("Undone by ana")
    again = other_tab.post(undo, form={"csrf": token, "_page": f"/signals/{dropped}"})
    assert again.status == 200 and "already undone by ana" in again.text()
    assert set(opportunity.signal_ids) - set(permitting(db).signal_ids) == {moved}

    amount = page.locator("#fact-amount_usd")
    amount.locator("summary").click()
    amount.get_by_role("textbox").fill("$7,500")
    press(amount, "Save the amount")
    expect(made).to_contain_text("Amount: $7,500 (was $400,000)")
    press(made, "Undo")
    expect(amount.locator("summary")).to_contain_text("$400,000 stated by the source")


def unmerge(db, page, opportunity):
    (before,) = signals(db, title=market.PERMIT_TITLES[0])
    page.goto(f"/signals/{before['id']}")
    press(page, "These are different procurements")
    assert len(signals(db, title=market.PERMIT_TITLES[0])) == 2
    expect(page.locator("#decisions")).to_contain_text("Parted into 2 signals")
    press(page.locator("#decisions"), "Undo")
    assert signals(db, title=market.PERMIT_TITLES[0]) == [before]


def review(db, page, opportunity):
    signal_id = signals(db, title=market.PERMIT_TITLES[4])[0]["id"]
    with db.begin() as conn:
        propose(conn, "signal", signal_id, "Is it relevant?", {}, {"signal_id": signal_id, "category": "elections"}, 1)
    page.goto("/review?kind=signal")
    press(page, "Reject")
    assert signals(db, id=signal_id)[0]["relevant"] is False
    page.get_by_role("link", name="Decided").click()
    expect(page.locator("main")).to_contain_text("Rejected by ana")
    press(page, "Reopen")
    expect(page.locator("article").first).to_contain_text("Is it relevant?")
    assert signals(db, id=signal_id)[0]["categories"] == ["permitting-licensing"]


def keyword(db, page, opportunity):
    with db.begin() as conn:
        change = watchlist.add(conn, "permit portal", watchlist.Cause("ana"))
    page.goto("/watchlist")
    with db.begin() as conn:
        watchlist.undo(conn, change.id, "ben")
    press(page, "Undo")
    expect(page.get_by_role("status")).to_contain_text("already undone")
    expect(page.locator(f"form[action='/watchlist/changes/{change.id}/undo']")).to_have_count(0)


def vendor_merge(db, page, opportunity):
    page.goto("/vendors/accela")
    page.get_by_label("Merge it into").fill("Swiftpermit")
    press(page, "Merge")
    page.goto("/vendors/accela")
    expect(page.locator("h1")).to_have_text("Swiftpermit")
    expect(page.locator("#merges")).to_contain_text("Accela was merged into it by ana")
    press(page.locator("#merges"), "Undo")
    expect(page.locator("h1")).to_have_text("Accela")


def answers(db, page, opportunity):
    page.goto(f"/insights/{opportunity.id}")
    press(page, "Defer")
    with db.begin() as conn:
        conn.execute(update(follow_ups).values(due_on=follow_ups.c.due_on - timedelta(days=60)))
        conn.execute(delete(insights).where(insights.c.id == opportunity.id))
    page.goto("/follow-ups")
    press(page, "Paid off")
    expect(page.locator("#answered")).to_contain_text("Paid off, said ana")
    page.locator("#answered").get_by_role("link", name="want permitting software").click()
    expect(page.locator("main")).to_contain_text("no longer finds this opportunity")
    expect(page.locator("#decision")).to_contain_text("deferred ana")
    press(page.locator("#follow-ups"), "Too early")
    with db.connect() as conn:
        assert weights_on(conn) == DEFAULT_WEIGHTS
