"""The forecast benchmark's protocol: its series, its origins and how errors are averaged."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from emdi_core.forecast.history import History
from emdi_core.index.formulas import to_index
from emdi_core.periods import period_of

DAYS = 152
FIRST_HISTORY = 14
EVERY = 3
LEADS = np.arange(1, 31)
LEAD = 15


def attention_series(corpora: Path) -> dict[str, pd.Series]:
    table = pd.read_csv(corpora / "series" / "attention_daily.csv", parse_dates=["date"], index_col="date")
    return {str(name): rows["value"].astype(float) for name, rows in table.groupby("series")}


def opening(series: dict[str, pd.Series]) -> dict[str, pd.Series]:
    return {name: load.iloc[:DAYS] for name, load in series.items()}


def thinned(series: dict[str, pd.Series], busiest: int, seed: int) -> dict[str, pd.Series]:
    """Simulated: each series as a small crawl would see it, `busiest` posts of uneven weight at its peak."""
    random = np.random.default_rng(seed)
    return {
        f"{name}_{busiest}": pd.Series(
            random.gamma(1.5 * random.poisson(load / load.max() * busiest)), load.index
        )
        for name, load in series.items()
    }


def family_of(name: str) -> str:
    return name.split("_")[0]


@dataclass(frozen=True)
class Cases:
    """One row for each series and origin. Loads are in units of the history's peak."""

    names: np.ndarray
    histories: list[History]
    actual: np.ndarray  # a column for each of LEADS; NaN in gaps and past the end
    before_peak: np.ndarray

    @classmethod
    def of(cls, series: dict[str, pd.Series], first: int = FIRST_HISTORY, every: int = EVERY) -> "Cases":
        rows = []
        for name, load in series.items():
            period, padded = period_of(load.index), np.r_[load, np.full(len(LEADS), np.nan)]
            for n in range(first, len(load), every):
                peak = load.iloc[:n].max()
                if peak > 0 and not np.isnan(padded[n - 1]):
                    history = History.of(load.iloc[:n] / peak, period, "auto")
                    rows.append((name, history, padded[n - 1 + LEADS] / peak, n <= load.argmax()))
        names, histories, actual, before = zip(*rows, strict=True)
        return cls(np.array(names), list(histories), np.array(actual), np.array(before))

    @cached_property
    def families(self) -> np.ndarray:
        return np.array([family_of(name) for name in self.names])

    @cached_property
    def last_value(self) -> np.ndarray:
        return self.index(np.array([history.load[-1:].repeat(len(LEADS)) for history in self.histories]))

    @cached_property
    def _series(self) -> np.ndarray:
        return pd.factorize(self.names)[0]

    def index(self, load: np.ndarray) -> np.ndarray:
        """D at the origin's scale, which in units of the peak is the same for every row."""
        return to_index(load, self.histories[0].s)

    def ratio(
        self, forecast: np.ndarray, baseline: np.ndarray, lead: int, rows: np.ndarray | bool = True
    ) -> float:
        """Each series' MAE in D over the baseline's, then their geometric mean. NaN if no row counts."""
        actual = self.index(self.actual[:, lead - 1])
        rows = rows & ~np.isnan(actual)
        own, base = (
            np.bincount(self._series[rows], np.abs(d[:, lead - 1] - actual)[rows])
            for d in (forecast, baseline)
        )
        return float(np.exp(np.log(own[base > 0] / base[base > 0]).mean())) if rows.any() else np.nan

    def against_last_value(self, forecast: np.ndarray, lead: int = LEAD) -> list[str]:
        """Overall, before the peak and after it."""
        ratios = (self.ratio(forecast, self.last_value, lead, rows) for rows in self.phases)
        return ["–" if np.isnan(ratio) else f"{ratio:.3f}" for ratio in ratios]

    @property
    def phases(self) -> tuple[np.ndarray, ...]:
        return np.ones(len(self.names), bool), self.before_peak, ~self.before_peak


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(row) + " |", flush=True)
