"""The method: files → posts → scores → period sums → index → trend, forecast, validation."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that a program pays only for the libraries that it needs.
_HOMES = {
    "ReadOptions": "posts",
    "Settings": "settings",
    "Situation": "situation",
    "Study": "sums.study",
    "UserError": "messages",
    "assess_trend": "trend",
    "backtest": "forecast",
    "build_board": "situation",
    "build_index": "index.demand",
    "compare": "forecast",
    "explore_weights": "validation",
    "export_study": "sharing",
    "find_files": "files",
    "forecast_demand": "forecast",
    "ingest": "sums.ingest",
    "load_materials": "materials",
    "plan_order": "quantities",
    "read_posts": "sums.ingest",
    "read_reference": "posts",
    "simulate": "drill",
    "try_post": "scores.trial",
    "validate": "validation",
    "weight_envelope": "validation",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'emdi_core' has no attribute '{name}'")
    return getattr(import_module(f"emdi_core.{_HOMES[name]}"), name)
