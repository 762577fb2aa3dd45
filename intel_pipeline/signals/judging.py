"""Asks the fitted models what a relevant record does, and whether a relevant bid is an opening."""

from intel_pipeline.facts.deriver import Deriver, Draft, Fact, Found, one_by_one, stated
from intel_pipeline.purchases.action import read_action
from intel_pipeline.purchases.opening import OPENING_FROM, opening_chance
from intel_pipeline.records import BUDGET_LINE, PURCHASE_ACTIONS, ROUTINE_INTENTS, SURELY_OPENING, SURELY_ROUTINE


def _derive_action(draft: Draft) -> Found:
    record, kind = draft.record, draft.facts["signal_type"]
    if not draft.relevant or kind not in ("agenda_item", "award"):
        return {}
    if kind == "agenda_item" and record.notice_type == BUDGET_LINE:
        return {"action": stated("fund")}
    among = PURCHASE_ACTIONS if kind == "award" or record.vendor else ()
    return {"action": read_action(record.title, record.text, among)}


def _derive_opening(draft: Draft) -> Found:
    """A person's word on the opening, or on the intent, settles it. The language model's settles a doubt."""
    record, said = draft.record, draft.corrections
    if said.get("opening") is not None:
        return {"opening_chance": float(said["opening"])}
    if not draft.relevant or draft.facts["signal_type"] != "rfp":
        return {}
    if "intent" in said:
        is_opening = said["intent"] not in ROUTINE_INTENTS
        return {"opening": Fact(is_opening, "rule", 1.0), "opening_chance": float(is_opening)}
    chance = opening_chance(record.title, record.text, record.notice_type, record.buyer or record.source.buyer)
    if SURELY_ROUTINE <= chance < SURELY_OPENING and (intent := draft.answer.get("intent", "unknown")) != "unknown":
        fact = draft.by_llm(intent not in ROUTINE_INTENTS)
        return {"opening": fact, "opening_chance": fact.confidence if fact.value else 1 - fact.confidence}
    is_opening = chance >= OPENING_FROM
    confidence = round(chance if is_opening else 1 - chance, 3)
    return {"opening": Fact(is_opening, "model", confidence), "opening_chance": chance}


ACTION = Deriver("action", one_by_one(_derive_action), writes=("action",), reads=("signal_type",))
OPENING = Deriver("opening", one_by_one(_derive_opening), writes=("opening", "opening_chance"), reads=("signal_type",))
