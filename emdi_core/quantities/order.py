"""The total needed over a lead time, and what it means for stock."""

import math
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Literal

import pandas as pd

from emdi_core.messages import Message, UserError
from emdi_core.quantities.calibration import Calibration, Refusal, calibrate
from emdi_core.quantities.ledger import ledger_notes
from emdi_core.quantities.total import running_total

Records = Literal["need", "handouts"]
LONGEST_LEAD_TIME = 1000


@dataclass(frozen=True)
class OrderPlan:
    """In the ledger's units, over the `lead_time` periods after the load ends."""

    total: float
    lower_80: float
    upper_80: float
    at_least: bool  # hand-outs measure supply, so need may exceed every figure here
    target: float  # the stock that covers the lead time with probability `service_level`
    order: int  # the target less stock on hand and on order
    # The period in which stock on hand is used up, or None if it outlasts the lead time.
    runs_out: pd.Timestamp | None
    runs_out_early: pd.Timestamp | None  # at the top of the 80% band
    runs_out_with_on_order: pd.Timestamp | None  # if what is on order arrives in time
    path: pd.DataFrame = field(repr=False)  # total, lower_80 and upper_80, summed up to each period
    calibration: Calibration
    lead_time: int
    service_level: float
    notes: tuple[Message, ...]
    refusal: None = None


def plan_order(
    load: pd.Series,
    ledger: pd.Series,
    *,
    records: Records,
    lead_time: int = 15,
    on_hand: float = 0,
    on_order: float = 0,
    service_level: float = 0.9,
) -> OrderPlan | Refusal:
    """How much to order, or why the load and the ledger cannot say. `records` is what the ledger counts."""
    _check(records, lead_time, on_hand, on_order, service_level)
    calibration = calibrate(load, ledger)
    if isinstance(calibration, Refusal):
        return calibration
    quantile = running_total(calibration, lead_time)
    path = pd.DataFrame({"total": quantile(0.5), "lower_80": quantile(0.1), "upper_80": quantile(0.9)})
    total, lower, upper = path.iloc[-1].tolist()
    target = float(quantile(service_level).iloc[-1])
    return OrderPlan(
        total=total,
        lower_80=lower,
        upper_80=upper,
        at_least=records == "handouts",
        target=target,
        order=max(0, math.ceil(target - on_hand - on_order)),
        runs_out=_first_above(path["total"], on_hand),
        runs_out_early=_first_above(path["upper_80"], on_hand),
        runs_out_with_on_order=_first_above(path["total"], on_hand + on_order),
        path=path,
        calibration=calibration,
        lead_time=lead_time,
        service_level=service_level,
        notes=ledger_notes(ledger, calibration.ledger),
    )


def _first_above(running_total: pd.Series, stock: float) -> pd.Timestamp | None:
    return running_total[running_total > stock].first_valid_index()


def _check(
    records: object, lead_time: object, on_hand: object, on_order: object, service_level: object
) -> None:
    if records not in ("need", "handouts"):
        raise UserError("Say what the ledger records: need or handouts, not {records}.", records=records)
    if not isinstance(lead_time, Integral) or not 1 <= int(lead_time) <= LONGEST_LEAD_TIME:
        raise UserError(
            "The lead time is {value}. Give a whole number of periods from 1 to {most}.",
            value=lead_time,
            most=LONGEST_LEAD_TIME,
        )
    for stock in (on_hand, on_order):
        if not isinstance(stock, Real) or not 0 <= float(stock) < math.inf:
            raise UserError(
                "Stock on hand and on order must be numbers, 0 or more, not {value}.", value=stock
            )
    if not isinstance(service_level, Real) or not 0 < float(service_level) < 1:
        raise UserError(
            "The service level is {value}. Give a number between 0 and 1, such as 0.9.", value=service_level
        )
