"""Where the load is heading: over the whole series, over the last week, and in sudden surges."""

from emdi_core.trend.direction import Direction, direction_of
from emdi_core.trend.mann_kendall import Trend, assess_trend
from emdi_core.trend.recent import RecentChange, recent_change
from emdi_core.trend.surges import find_surges

__all__ = [
    "Direction",
    "RecentChange",
    "Trend",
    "assess_trend",
    "direction_of",
    "find_surges",
    "recent_change",
]
