"""From load to units: how much will be needed over a lead time, and how much to order."""

from emdi_core.quantities.calibration import Calibration, Refusal, calibrate
from emdi_core.quantities.order import OrderPlan, plan_order

__all__ = ["Calibration", "OrderPlan", "Refusal", "calibrate", "plan_order"]
