from intel_pipeline import clock
from intel_pipeline.research import queue
from intel_pipeline_tests.loopback import stored
from intel_pipeline_tests.market import bid, publish

TODAY = clock.today()


def test_namesakes_are_choices_and_a_buyer_is_asked_for_by_id(db, console):
    agency = {"buyer": "Department of Administrative Services", "state": "OR"}
    publish(db, bid(1, "Payroll Software", "Salem, OR", TODAY), bid(2, "Permit Software", "Salem, MA", TODAY))
    publish(db, bid(3, "Grant Software", "", TODAY, **agency), source="state", level="state", state="OR")
    page = console.call("POST", "/research", data={"question": "What is Salem buying?"})
    assert (page.status_code, "Which Salem?" in page.text, page.text.count('name="buyer_id"')) == (200, True, 2)
    for signal in stored(db):
        ticket = queue.submit(db, "What is Salem buying?", "ana", buyer_id=signal["buyer_id"])
        assert ticket.signal_ids == [signal["id"]]

    choices, chosen, empty = (
        console.call("GET", "/ask", params={"q": question}).text
        for question in ("Salem's bids", "Salem, MA's bids", "")
    )
    assert choices.count('href="/ask?q=') == 2
    assert ("Permit Software" in chosen, "Payroll" in chosen, "Ask who holds" in empty) == (True, False, True)
