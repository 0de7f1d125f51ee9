"""The method: files → posts → scores → period sums → index → trend, forecast, validation."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that a program pays only for the libraries that it needs.
_HOMES = {
    "ReadOptions": "posts",
    "Settings": "settings",
    "Study": "sums.study",
    "UserError": "messages",
    "assess_trend": "trend",
    "backtest": "forecast",
    "build_index": "index.demand",
    "forecast_demand": "forecast",
    "ingest": "sums.ingest",
    "load_materials": "materials",
    "read_posts": "sums.ingest",
    "simulate": "drill",
    "validate": "validation",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'emdi_core' has no attribute '{name}'")
    return getattr(import_module(f"emdi_core.{_HOMES[name]}"), name)
