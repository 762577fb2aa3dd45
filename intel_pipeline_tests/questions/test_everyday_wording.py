"""All records here are invented."""

from datetime import UTC, date, datetime

from intel_pipeline.market.contracts import store_contracts
from intel_pipeline.questions.answer import answer
from intel_pipeline_tests.loopback import notice
from intel_pipeline_tests.market import publish
from intel_pipeline_tests.questions.test_answers import TODAY, fill, item


def test_everyday_wording_hides_no_record_and_brings_no_other_product(db):
    fill(db)
    row = {"buyer": "City of Philadelphia, PA", "signal_type": "award", "vendor": "Granicus", "amount": "$8,000"}
    ran = {"published_at": datetime(2018, 7, 1, tzinfo=UTC), "contract_end": datetime(2021, 6, 30, tzinfo=UTC)}
    term = f"for a term of two years beginning {date(TODAY.year, 1, 1):%B %d, %Y}"
    publish(
        db,
        notice(20, "Agenda management software", **row, **ran),
        item(21, f"Award a contract to Wrenfield Inc. for police training software {term}", 30),
        notice(23, "Timekeeping software", text=f"{'It records hours and leave. ' * 40}TeleStaff fills shifts.", **row),
        item(22, "Award a contract to Harrow LLC for police radio equipment in the amount of $9,000", 30),
    )
    with db.begin() as conn:
        store_contracts(conn)
    cases = {
        "Is Salem taking proposals for anything at the moment?": ("Utility Billing", "moment"),
        "Call with Salem about permitting software next week": ("Fernhill", "Tyler"),
        "Where did Salem's snow removal land?": ("approved", "No record names"),
        "Brief me on Philadelphia about staff scheduling": ("Timekeeping", "Agenda"),
        "Seeing Salem, OR about permitting software": ("Fernhill", "Seeing"),
        "Did Salem sign off on snow removal?": ("approved", "No record names"),
        "What was agenda software costing Philadelphia in 2020?": ("$8,000", "costing"),
        "Who has Philly's agenda software?": ("Granicus", "Salem"),
        "What was Philadelphia paying Granicus in 2020?": ("$8,000", "no contract"),
        "Brief me on Salem about police software": ("Wrenfield", "Harrow"),
        "When does Salem's Wrenfield contract end?": ("estimated from its term", "Harrow"),
    }
    for question, (stated, left_out) in cases.items():
        given = answer(db, question, day=TODAY, sees_internal=False)
        said = " ".join([given.text, *(cell for table in given.tables for row in table.rows for cell in row.cells)])
        assert given.found and stated in said and left_out not in said, (question, said)
    for question in ("Is Salem taking proposals for ambulances at the moment?", "Philadelphia pay Granicus in 2023?"):
        assert not answer(db, question, day=TODAY, sees_internal=False).found, question
