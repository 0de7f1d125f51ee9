"""Accuracy and coverage of the forecasts: python -m benchmarks.forecast CORPORA"""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.forecast_cases import (
    FIRST_HISTORY,
    LEAD,
    LEADS,
    Cases,
    attention_series,
    family_of,
    opening,
    print_table,
    thinned,
)
from benchmarks.forecast_fit import fit
from emdi_core import Settings, Study, build_index, read_posts, simulate
from emdi_core.forecast import MODELS
from emdi_core.forecast.auto import Pooled, Recommended
from emdi_core.forecast.history import checked_load
from emdi_core.forecast.holt_winters import HoltWinters

RATIOS = ["÷ last value", "before the peak", "after it"]
COVERAGE = ["80% band", "95% band", "80% band of the total"]
RARER = ["protective_suits", "goggles", "disinfectant", "medicine", "test_kits", "food"]
HORIZONS = (1, 3, 7, 15, 22, 30)


def covered(cases: Cases, actual: np.ndarray, band: np.ndarray, lead: int) -> str:
    """The share of outcomes inside the band, as "overall (before the peak / after it)"."""
    outcome, (lower, upper) = actual[:, lead - 1], band[..., lead - 1].T
    inside = (lower <= outcome) & (outcome <= upper)
    shares = [inside[rows & ~np.isnan(outcome)] for rows in cases.phases]
    return "{} ({} / {})".format(*(f"{share.mean():.0%}" if len(share) else "–" for share in shares))


@dataclass(frozen=True)
class AutoRun:
    cases: Cases
    paths: np.ndarray
    totals: np.ndarray

    @classmethod
    def of(cls, cases: Cases, by_family: dict[str, Pooled]) -> "AutoRun":
        """A family that has no entry gets the shipped numbers."""
        paths, totals = [], []
        for history, family in zip(cases.histories, cases.families, strict=True):
            model = Recommended(history)
            model.pooled = by_family.get(family, model.pooled)
            paths.append(model.load_paths(LEADS))
            totals.append([model.total(LEADS, q) for q in (0.1, 0.9)])
        return cls(cases, np.array(paths), np.array(totals))

    @property
    def index(self) -> np.ndarray:
        return self.cases.index(self.paths[:, 0])

    def cells(self, lead: int = LEAD) -> list[str]:
        actual = self.cases.actual
        bands = (
            (actual, self.paths[:, 1:3]),
            (actual, self.paths[:, 3:]),
            (actual.cumsum(axis=1), self.totals),
        )
        return [
            *self.cases.against_last_value(self.index, lead),
            *(covered(self.cases, *band, lead) for band in bands),
        ]


def all_models(left_out: AutoRun) -> None:
    cases = left_out.cases
    holt_winters = [HoltWinters(history) for history in cases.histories]
    baseline = np.array([model.predict(len(LEADS))[0] for model in holt_winters])
    actual = cases.index(cases.actual)

    def row(name: str, paths: np.ndarray) -> list[str]:
        bands = [
            covered(cases, actual, paths[:, i : i + 2], LEAD) if paths.shape[1] > 1 else "" for i in (1, 3)
        ]
        return [
            name,
            f"{cases.ratio(paths[:, 0], baseline, LEAD):.3f}",
            *cases.against_last_value(paths[:, 0]),
            *bands,
        ]

    rows = [
        row("Holt-Winters, unclipped", baseline[:, None]),
        row("`auto`, family left out", cases.index(left_out.paths)),
    ]
    rows.append(row("`holt_winters`", np.array([model.paths(LEADS)[0] for model in holt_winters])))
    for name in ("auto", "naive", "lstm", "linear"):
        rows.append(
            row(f"`{name}`", np.array([MODELS[name](history).paths(LEADS)[0] for history in cases.histories]))
        )
    print_table("Every model, 15 days ahead", ["MAE of", "÷ Holt-Winters", *RATIOS, *COVERAGE[:2]], rows)


def main(corpora: Path) -> None:
    whole = attention_series(corpora)
    series = opening(whole)
    by_family = {
        family: fit({name: load for name, load in whole.items() if family_of(name) != family})
        for family in sorted(set(map(family_of, whole)))
    }
    left_out = AutoRun.of(Cases.of(series), by_family)
    rows = [[str(lead), *left_out.cells(lead)] for lead in HORIZONS]
    print_table("`auto` by horizon, family left out", ["Days ahead", *RATIOS, *COVERAGE], rows)
    groups = {
        f"`{family}`": {n: load for n, load in series.items() if family_of(n) == family}
        for family in by_family
    }
    groups["Thinned to 15 posts at the peak (simulated)"] = thinned(series, busiest=15, seed=1)
    groups["After day 152"] = {
        name: load.iloc[len(series[name]) :] for name, load in whole.items() if len(load) > 250
    }
    groups |= unseen_series(corpora)
    rows = [[name, *AutoRun.of(Cases.of(group), by_family).cells()] for name, group in groups.items()]
    first_weeks = Cases.of(
        {name: load.iloc[: FIRST_HISTORY + LEAD - 1] for name, load in whole.items()}, 7, 1
    )
    rows.append(["Only 7 to 13 days of history", *AutoRun.of(first_weeks, by_family).cells()])
    print_table(
        "`auto` by kind of series, 15 days ahead, never fitted to it", ["Series", *RATIOS, *COVERAGE], rows
    )
    all_models(left_out)


def unseen_series(corpora: Path) -> dict[str, dict[str, pd.Series]]:
    """Series that had no part in fitting."""
    demo = read_posts(corpora / "weibo-2020", keep_posts=False, find_need=False)
    references = Path(__file__).parents[1] / "data" / "references"
    return {
        "Demo: masks": loads_of(demo, ["masks"]),
        "Demo: masks, measure `total`": loads_of(demo, ["masks"], "total"),
        "Demo: six rarer materials": loads_of(demo, RARER),
        "China's new cases; masks in Weibo's hot search": {
            name: checked_load(
                pd.read_csv(references / f"{name}.csv", index_col=0, parse_dates=True).iloc[:, 0]
            )[0]
            for name in ("china_new_cases", "weibo_hot_search_masks")
        },
        "Drill: masks, ten seeds (simulated)": {f"drill_{seed}": drill_load(seed) for seed in range(10)},
    }


def loads_of(study: Study, materials: list[str], measure: str = "auto") -> dict[str, pd.Series]:
    return {name: build_index(study, Settings(material=name, measure=measure)).load for name in materials}


def drill_load(seed: int) -> pd.Series:
    upload = ("drill.csv", simulate(seed).posts.to_csv(index=False).encode())
    return loads_of(read_posts([upload], keep_posts=False, find_need=False), ["masks"])["masks"]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
