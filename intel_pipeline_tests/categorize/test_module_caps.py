"""Each kind of second opinion is charged to its own module, and stopped by that module's cap. Invented notices."""

import re
from pathlib import Path
from typing import get_args

import pytest

import intel_pipeline
from intel_pipeline import clock
from intel_pipeline.categorize.stage import label_pending
from intel_pipeline.settings.llm import Module
from intel_pipeline_tests.llm.servers import data_of
from intel_pipeline_tests.llm.support import calls
from intel_pipeline_tests.loopback import notice, stored, write

TITLES = {
    "translate": "Logiciel de gestion des permis de construire pour la ville et les communes",
    "categorize": "Beekeeping registry software",
    "extract": "Online permitting and inspection software",
}
NO_DEADLINE = (
    "The city seeks a cloud system for building permits, plan review and inspections. Applicants must be able to "
    "apply and pay online, and inspectors to record results in the field. The vendor will migrate the existing "
    "permits and train the staff."
)
ANSWER = {"category": "permitting-licensing", "certainty": "high", "english_title": "Building permit software"}


@pytest.mark.parametrize(
    ("caps", "price", "asked"),
    [
        ("research=5", "1/1", {"categorize", "translate", "extract"}),
        ("translate=0", "0", {"categorize", "extract"}),
        ("extract=0.0000001", "1/1", {"categorize", "translate"}),
        ("categorize=0", "1/1", set()),
    ],
)
def test_a_module_pays_for_its_own_calls_and_its_cap_stops_them(db, openai_server, monkeypatch, caps, price, asked):
    monkeypatch.setenv("INTEL_LLM_MODULE_CAPS_USD", caps)
    monkeypatch.setenv("INTEL_LLM_PRICES", f"gpt-6-luna={price}")
    openai_server.answer(ANSWER)
    french = notice(1, TITLES["translate"], language="fra")
    write(db, "bids", french, notice(2, TITLES["categorize"]), notice(3, TITLES["extract"], text=NO_DEADLINE))

    assert label_pending(db, clock.today(), clock.today()).labelled == 3

    assert {data_of(request)["title"] for request in openai_server.requests} == {TITLES[module] for module in asked}
    assert sorted(call.module for call in calls(db) if call.outcome == "answered") == sorted(asked)
    methods = {signal["title"]: signal["method"] for signal in stored(db)}
    assert methods[TITLES["translate"]] == ("translated" if "translate" in asked else "codes")


def test_every_other_module_with_a_cap_makes_calls():
    code = "".join(path.read_text() for path in Path(intel_pipeline.__file__).parent.rglob("*.py"))
    assert {*TITLES, *re.findall(r'\bmodule="(\w+)"', code)} == set(get_args(Module))
