"""The titles here are invented."""

import pytest

from intel_pipeline.categorize.classifier import Document, load_classifier
from intel_pipeline.categorize.gist import gist_of
from intel_pipeline.categorize.needs import NeedFinder
from intel_pipeline.categorize.taxonomy import bundled_taxonomy
from intel_pipeline.settings import Settings

ORDINANCE = (
    "To authorize the Director of the Department of Technology to enter into a contract with Larkware, Inc. for {}; "
    "to amend the 2025 Capital Improvement Budget; to authorize the expenditure of $90,000.00 from the Water "
    "Operating Fund; and to declare an emergency."
)


@pytest.mark.parametrize(
    ("title", "about"),
    [
        (ORDINANCE.format("payroll software"), "Larkware, for payroll software"),
        ("A Local Law to amend the city charter, in relation to bus lane cameras", "bus lane cameras"),
        ("7. Agreement with Larkware, LLC for Jail Software (General Fund)", "Larkware, for Jail Software"),
        ("To authorize the expenditure of $5,000.00 for poll books; and to declare an emergency", "poll books"),
        ("Department of Technology help desk contract", "Department of Technology help desk contract"),
    ],
)
def test_only_legislative_wording_loses_its_form(title, about):
    assert gist_of(Document(title)).title == about


def test_an_item_is_filed_by_its_subject_and_not_by_its_fund_or_office():
    titles = [ORDINANCE.format("backup software"), "Liquor License - Special Event - Larkhaven Action Network"]
    predictions = load_classifier(Settings()).classify([Document(title) for title in titles])
    assert [one.category for one in predictions] == ["it-infrastructure", None]


@pytest.mark.parametrize(
    ("title", "needs"),
    [
        (ORDINANCE.format("software support"), []),
        (ORDINANCE.format("budgeting software"), ["budgeting"]),
        ("Report on the software that was bought last year, with the findings of the audit of the accounts", []),
        (
            "Report on what was bought last year, with a recommendation to replace the old audit tracking system",
            ["audit"],
        ),
    ],
)
def test_an_everyday_word_in_a_long_text_names_no_need(title, needs):
    assert NeedFinder(bundled_taxonomy()).find(title, "", ["finance-budgeting"]) == needs
