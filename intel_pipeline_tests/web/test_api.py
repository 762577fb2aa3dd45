from concurrent.futures import ThreadPoolExecutor

import pytest

from intel_pipeline import clock
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.research.runs import run_job
from intel_pipeline.store.tables.deliveries import notifications
from intel_pipeline.store.tables.health import relearn_requests
from intel_pipeline.store.tables.research import research_jobs, research_requests
from intel_pipeline.web import accounts
from intel_pipeline_tests import market
from intel_pipeline_tests.loopback import count, register, socrata, stored

TOPICS = (
    "payroll parking libraries elections transit water budgets courts jails housing permits radios cameras maps "
    "grants taxes fleets parks schools websites"
).split()


def test_lists_are_paged_and_filtered(db, console):
    market.fill(db, clock.today())
    analyze_day(db, clock.today())
    ids, path = [], "/api/v1/signals?limit=4"
    while path:
        page = console.call("GET", path.removeprefix(console.url), "viewer").json()
        ids, path = ids + [signal["id"] for signal in page["items"]], page["next"]
    assert ids == [signal["id"] for signal in stored(db)]

    def titles(path):
        return [item["title"] for item in console.call("GET", f"/api/v1/{path}").json()["items"]]

    assert titles("signals?q=roofs") == ["Fire Station Roof Replacement"]
    assert titles("signals?q=accounting+and+ledgers+software&mode=meaning")[0] == "Financial Management Software"
    assert titles("signals?state=wa&min_amount=200000&category=permitting-licensing") == ["Cloud Permitting Platform"]
    assert [len(titles(f"insights?type=expiry&state={state}")) for state in ("OR", "TX")] == [1, 0]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("signals/none", 404),
        ("signals?limit=0", 422),
        ("signals?since=soon", 422),
        ("signals?q=%00", 400),
        (f"research/{10**30}", 404),
    ],
)
def test_bad_input_gets_a_clear_answer(console, path, status):
    reply = console.call("GET", f"/api/v1/{path}")
    assert (reply.status_code, bool(reply.json()["detail"])) == (status, True)


def test_intake_redacts_and_is_safe_to_repeat(db, console):
    signal = {
        "kind": "discovery_session",
        "title": "Permits are slow",
        "text": "Call Marguerite Okonkwo at 503-555-0134.",
    }
    first, again = (console.call("POST", "/api/v1/internal-signals", json=signal).json() for _ in range(2))
    (kept,) = stored(db)
    assert (first["new"], again["unchanged"], again["signal_ids"]) == (1, 1, [kept["id"]])
    assert (kept["side"], kept["text"], kept["published_at"].date()) == (
        "internal",
        "Call [name] at [phone].",
        clock.today(),
    )


def test_relearn_requests_collapse(db, console, site):
    register(db, "portal", "listing", site.url)
    assert [console.call("POST", "/api/v1/sources/portal/relearn").status_code for _ in range(2)] == [202, 202]
    assert count(db, relearn_requests) == 1


def test_200_requests_at_once_over_20_questions(db, console, site):
    site.answer = socrata([])
    register(db, "akron", "socrata", site.url, buyer="City of Akron", state="OH", config={"date_field": "posted_date"})
    with db.begin() as conn:
        console.tokens |= {f"user{n}": accounts.create_token(conn, f"user{n}", "viewer") for n in range(10)}

    def ask(number):
        return console.call(
            "POST",
            "/api/v1/research",
            f"user{number // 20}",
            json={"question": f"{TOPICS[number % 20]} software in Ohio"},
        )

    with ThreadPoolExecutor(200) as pool:
        replies = list(pool.map(ask, range(200)))
    assert {(reply.status_code, reply.json()["position"] > 0) for reply in replies} == {(202, True)}
    assert count(db, research_jobs) == 20
    with db.connect() as conn:
        job_ids = conn.scalars(research_jobs.select()).all()
    assert sum(run_job(db, job_id) for job_id in job_ids) == 200
    assert count(db, research_requests, research_requests.c.brief_id.is_(None)) == 0
    assert all(count(db, notifications, notifications.c.recipient == f"user{n}") == 20 for n in range(10))
