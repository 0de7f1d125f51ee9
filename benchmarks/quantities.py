"""Coverage of the 15-day total on drills, refusals of unrelated ledgers, and what the drill's rumour does.

python -m benchmarks.quantities [FIRST_SEED]
"""

import sys
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

import emdi_core
from emdi_core.drill import simulate
from emdi_core.index.formulas import PAPER_WEIGHTS, Weights, weigh
from emdi_core.quantities import OrderPlan, plan_order

SEEDS = 100
LEAD_TIME = 15
TODAYS = pd.date_range(end="2020-04-30", periods=11, freq="10D")


class Case(NamedTuple):
    parts: pd.DataFrame
    ledger: pd.Series
    demand: pd.Series
    rumour_days: pd.DatetimeIndex

    @property
    def load(self) -> pd.Series:
        return weigh(self.parts, PAPER_WEIGHTS)


def case_of(seed: int) -> Case:
    drill = simulate(seed)
    study = emdi_core.read_posts([("drill.csv", drill.posts.to_csv(index=False).encode())])
    parts = emdi_core.build_index(study, emdi_core.Settings(material="masks")).tally.parts
    demand = pd.concat([drill.demand, drill.later_demand])["masks"]
    return Case(parts, drill.ledger.sum(axis=1), demand, drill.rumour_days)


def outcome(case: Case, today: pd.Timestamp, ledger_age: int = 0) -> dict[str, float]:
    ledger = case.ledger[: today - pd.Timedelta(days=ledger_age)]
    plan = plan_order(case.load[:today], ledger, records="need", lead_time=LEAD_TIME)
    if not isinstance(plan, OrderPlan):
        return {"Refused": 1}
    truth = case.demand[plan.path.index].sum()
    return {
        "Refused": 0,
        "In the 80% band": plan.lower_80 <= truth <= plan.upper_80,
        "Above it": truth > plan.upper_80,
        "90% order enough": truth <= plan.order,
        "Error": abs(plan.total / truth - 1),
        "Error of the 7-day mean": abs(LEAD_TIME * ledger.tail(7).mean() / truth - 1),
    }


def outcomes(case: Case) -> Iterator[tuple[str, dict[str, float]]]:
    peak = case.demand.rolling(9, center=True).mean().idxmax()
    for today in TODAYS:
        result = outcome(case, today)
        yield "All dates", result
        yield "Before the peak" if today < peak else "From the peak on", result
        if today in case.rumour_days:
            yield "During the rumour", result
    yield "Last day", result
    yield "Last day, ledger 10 days old", outcome(case, TODAYS[-1], 10)


def coverage_table(cases: list[Case]) -> pd.DataFrame:
    names, results = zip(*(row for case in cases for row in outcomes(case)), strict=True)
    groups = pd.DataFrame(results, pd.Index(names, name="Today"), dtype=float).groupby("Today")
    return pd.concat([groups.size().rename("Plans asked"), groups.mean().map("{:.0%}".format)], axis=1)


def unrelated_ledgers(ledger: pd.Series, rng: np.random.Generator) -> dict[str, pd.Series]:
    days = np.arange(len(ledger))
    surge = 0.05 + np.exp(-(((days - rng.uniform(20, 140)) / rng.uniform(8, 40)) ** 2))
    shapes = {
        "Random walk": np.exp(rng.normal(0, 0.1, len(days)).cumsum()),
        "Noise": rng.lognormal(0, 0.5, len(days)),
        "Another surge, smooth": surge,
        "Another surge, noisy": surge * rng.lognormal(0, 0.3, len(days)),
        "The true ledger, shuffled": rng.permutation(ledger.to_numpy()),
    }
    return {name: pd.Series(1000 * values, ledger.index) for name, values in shapes.items()}


def refusal_table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    rows = []
    for case, other in zip(cases, cases[1:] + cases[:1], strict=True):
        ledgers = unrelated_ledgers(case.ledger, rng) | {"Another seed's ledger": other.ledger}
        for name, ledger in ledgers.items():
            spans = {"Refused, 152 days": ledger, "Refused, February and March": ledger["2020-02":"2020-03"]}
            refused = {
                span: bool(plan_order(case.load[: part.index[-1]], part, records="need").refusal)
                for span, part in spans.items()
            }
            rows.append({"Ledger": name, **refused})
    return pd.DataFrame(rows).groupby("Ledger", sort=False).mean().map("{:.0%}".format)


def rumour_table(cases: list[Case]) -> pd.DataFrame:
    rows = {}
    for weights in (Weights(1, 0, 0), PAPER_WEIGHTS, Weights(0, 1, 0)):
        loads = [(weigh(case.parts, weights), case) for case in cases]
        agreement = np.mean([load.corr(case.demand) for load, case in loads])
        misled = np.mean([load.idxmax() in case.rumour_days for load, case in loads])
        rows[", ".join(map(str, weights))] = {
            "Correlation with true demand": f"{agreement:.2f}",
            "Busiest day is the rumour's": f"{misled:.0%}",
        }
    return pd.DataFrame(rows).T.rename_axis("α, β, γ")


def main(first_seed: int = 0) -> None:
    cases = [case_of(seed) for seed in range(first_seed, first_seed + SEEDS)]
    rng = np.random.default_rng(first_seed)
    for table in (coverage_table(cases), refusal_table(cases, rng), rumour_table(cases)):
        table = table.reset_index()
        for row in (table.columns, ["---"] * table.shape[1], *table.to_numpy()):
            print("|", " | ".join(map(str, row)), "|")
        print()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
