"""The caps. A call reserves its worst case before it leaves, so concurrent runs cannot pass a cap together."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from sqlalchemy import Connection, Engine, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.notify.alerts import alert
from intel_pipeline.settings.llm import LLMSettings
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.llm import llm_budgets

WARNING_PERCENTS = (50, 75, 100)
LOCK = "llm-budgets"


@dataclass(frozen=True)
class Budget:
    scope: Literal["total", "module", "requester"]
    name: str
    period: date
    cap_usd: Decimal

    def __str__(self) -> str:
        if self.scope == "total":
            return f"monthly cap for {self.period:%B %Y}"
        return f"daily cap of {self.scope} {self.name} for {self.period}"

    @property
    def setting(self) -> str:
        return {
            "total": "INTEL_LLM_MONTHLY_CAP_USD",
            "module": "INTEL_LLM_DAILY_CAP_USD or INTEL_LLM_MODULE_CAPS_USD",
            "requester": "INTEL_LLM_REQUESTER_CAP_USD",
        }[self.scope]


def monthly_budget(settings: LLMSettings, day: date) -> Budget:
    return Budget("total", "", day.replace(day=1), settings.llm_monthly_cap_usd)


def module_budget(settings: LLMSettings, day: date, module: str) -> Budget:
    own_caps = {str(name): cap for name, cap in settings.llm_module_caps_usd.items()}
    return Budget("module", module, day, own_caps.get(module, settings.llm_daily_cap_usd))


def requester_budget(settings: LLMSettings, day: date, requester: str) -> Budget:
    return Budget("requester", requester, day, settings.llm_requester_cap_usd)


def budgets_for(settings: LLMSettings, day: date, module: str, requester: str | None) -> list[Budget]:
    budgets = [monthly_budget(settings, day), module_budget(settings, day, module)]
    return [*budgets, requester_budget(settings, day, requester)] if requester else budgets


def spent(conn: Connection, budget: Budget) -> Decimal:
    query = select(llm_budgets.c.spent_usd).filter_by(scope=budget.scope, name=budget.name, period=budget.period)
    return conn.scalar(query) or Decimal(0)


def first_without_room(conn: Connection, budgets: list[Budget], usd: Decimal) -> Budget | None:
    """A free call always has room."""
    return next((budget for budget in budgets if usd and spent(conn, budget) + usd > budget.cap_usd), None)


def reserve(conn: Connection, budgets: list[Budget], usd: Decimal) -> Budget | None:
    """Charge every budget, or charge none and return the one that has no room."""
    lock_transaction(conn, LOCK)
    full = first_without_room(conn, budgets, usd)
    if full is None:
        charge(conn, budgets, usd)
    return full


def charge(conn: Connection, budgets: list[Budget], usd: Decimal) -> None:
    """A negative amount gives back what a call did not use."""
    lock_transaction(conn, LOCK)
    rows = [{"scope": each.scope, "name": each.name, "period": each.period, "spent_usd": usd} for each in budgets]
    added = {"spent_usd": llm_budgets.c.spent_usd + usd}
    conn.execute(insert(llm_budgets).values(rows).on_conflict_do_update(llm_budgets.primary_key, set_=added))


def warn_near_caps(db: Engine, budgets: list[Budget]) -> None:
    with db.connect() as conn:
        amounts = [spent(conn, budget) for budget in budgets]
    for budget, usd in zip(budgets, amounts, strict=True):
        passed = [percent for percent in WARNING_PERCENTS if usd * 100 >= budget.cap_usd * percent]
        if passed:
            warn(db, budget, passed[-1])


def warn(db: Engine, budget: Budget, percent: int) -> None:
    """Once for each cap and level: a raised cap warns afresh. A cap of 0 is a switch, and says nothing."""
    if not budget.cap_usd:
        return
    when = "Paid calls under it have stopped" if percent == 100 else "At the cap, paid calls stop"
    alert(
        db,
        f"llm-cap:{budget.scope}:{budget.name}:{budget.period}:{budget.cap_usd.normalize()}:{percent}",
        f"LLM spend is at {percent}% of the ${budget.cap_usd:,.2f} {budget}",
        f"{when}; collection and reports carry on with local models. "
        f"`intel costs` shows where the money went. To raise the cap, set {budget.setting}.",
        link=settings_of(db).console_link("/costs"),
    )
