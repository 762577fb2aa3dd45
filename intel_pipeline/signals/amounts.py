"""What a notice is worth, and whether that is only a ceiling."""

from intel_pipeline.extraction.money import parse_money
from intel_pipeline.extraction.money_in_text import is_ceiling
from intel_pipeline.facts.deriver import Deriver, Draft, Fact, Found, one_by_one, stated
from intel_pipeline.purchases.amounts import agenda_amount
from intel_pipeline.purchases.said import wording


def _derive(draft: Draft) -> Found:
    """From the amount field. An agenda item has none, and says its amount in words."""
    if "amount_usd" in draft.corrections:
        return {}  # The range, wording and ceiling were those of the wrong amount.
    record, written = draft.record, draft.record.amount or ""
    is_in_words = draft.facts["signal_type"] == "agenda_item" and not written
    if is_in_words and (said := agenda_amount(wording(record.title, record.text))):
        usd = Fact(said.value.usd, passage=said.passage)
        return {"amount_usd": usd, "amount_original": said.value.written, "is_ceiling": said.value.is_ceiling}
    day = record.published_at and record.published_at.date()
    original = f"{written} {record.currency or ''}".strip() if written else None
    if money := parse_money(written, record.currency, day):
        usd = stated(money.usd)
    elif money := parse_money(draft.answer.get("amount"), on=day):
        written = original = draft.answer["amount"]
        usd = draft.by_llm(money.usd, written)
    else:
        return {"amount_original": original}
    return {
        "amount_usd": usd,
        "amount_max_usd": money.max_usd,
        "amount_original": original,
        "is_ceiling": is_ceiling(money.usd, written, record.notice_type or "", record.words, day),
    }


AMOUNT = Deriver(
    "amount", one_by_one(_derive), ("amount_usd", "amount_max_usd", "amount_original", "is_ceiling"), ("signal_type",)
)
