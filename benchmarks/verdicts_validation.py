"""How often the validation verdict, its lag and the offer of weights are right."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

import emdi_core
from benchmarks.verdicts_series import (
    ar1,
    dated,
    follower,
    random_parts,
    rate,
    surge_and_decay,
    walk,
    weekday_cycle,
)
from benchmarks.verdicts_trend import Row
from emdi_core.drill import simulate
from emdi_core.index.formulas import PAPER_WEIGHTS, Weights, weigh
from emdi_core.validation import Agreement, explore_weights, validate

# Each is drawn twice, independently.
UNRELATED = {
    "random walks": walk,
    "random walks, 30 days": partial(walk, length=30),
    "surges and decays": surge_and_decay,
    "surges and decays without noise": partial(surge_and_decay, noise=0),
    "random walks with one weekday cycle": lambda rng: walk(rng) * weekday_cycle(),
}
# Each is seen twice through 10% noise, the second time 3 days later.
RELATED = {
    "a random walk": lambda rng: np.exp(0.1 * walk(rng)),
    "a surge with shared daily ups and downs": surge_and_decay,
    "the same, 35 days": partial(surge_and_decay, length=35, noise=0.3),
    "a smooth surge and nothing else": partial(surge_and_decay, noise=0),
}


def unrelated(rng: Generator, name: str) -> Agreement:
    return validate(dated(UNRELATED[name](rng)), dated(UNRELATED[name](rng))).index


def related(rng: Generator, name: str) -> Agreement:
    truth = RELATED[name](rng)
    return validate(follower(rng, truth, lag=0), follower(rng, truth)).index


def agreement_rows(runs: int) -> Iterator[Row]:
    yield "Pair", "agrees", "disagrees", "A lag is given", "It is 3 days"
    for label, trial, names in (("Independent", unrelated, UNRELATED), ("Sharing", related, RELATED)):
        for name in names:
            found = [trial(np.random.default_rng(seed), name) for seed in range(runs)]
            outcomes = [
                (a.verdict == "agrees", a.verdict == "disagrees", a.lag is not None, a.lag == 3)
                for a in found
            ]
            yield f"{label}: {name}", *np.mean(outcomes, axis=0)


def interval_covers(rng: Generator, phi: float, r: float = 0.5) -> bool:
    x = ar1(rng, phi)
    levels = validate(dated(10 + x), dated(10 + r * x + np.sqrt(1 - r**2) * ar1(rng, phi))).index.levels
    return levels.low <= r <= levels.high


def offered(rng: Generator, truth: Weights | None) -> bool:
    """Whether weights are offered when the reference follows the load under `truth`, or is unrelated."""
    parts = random_parts(rng)
    reference = follower(rng, weigh(parts, truth).to_numpy()) if truth else dated(walk(rng))
    return explore_weights(parts, reference).best is not None


def winner_named(rng: Generator, count_noise: float) -> bool:
    truth = np.exp(0.4 * ar1(rng, 0.7))
    load, counts = (truth * np.exp(noise * ar1(rng, 0.5)) for noise in (0.15, count_noise))
    return validate(dated(load), follower(rng, truth), dated(counts)).index_against_count != "no different"


def comparison_rows(runs: int) -> Iterator[Row]:
    yield "Case", "Share of runs"
    cases = {
        "The 95% interval holds the true r, φ = 0.5": partial(interval_covers, phi=0.5),
        "The 95% interval holds the true r, φ = 0.9": partial(interval_covers, phi=0.9),
        "A winner is named when index and count are equally noisy": partial(winner_named, count_noise=0.15),
        "A winner is named when the count is twice as noisy": partial(winner_named, count_noise=0.3),
        "Weights are offered for an unrelated reference": partial(offered, truth=None),
        "Weights are offered when the paper's are the true ones": partial(offered, truth=PAPER_WEIGHTS),
        "Weights are offered when (1, 0, 0) are the true ones": partial(offered, truth=Weights(1, 0, 0)),
    }
    for name, trial in cases.items():
        yield name, rate(trial, runs)


def drill_rows(runs: int) -> Iterator[Row]:
    yield "Drills", "agrees", "Planted lag found", "Better than the count", "Worse", "Weights offered"
    yield runs, *np.mean([_drill_outcome(seed) for seed in range(runs)], axis=0)


def _drill_outcome(seed: int) -> tuple[bool, ...]:
    drill = simulate(seed)
    study = emdi_core.read_posts([("drill.csv", drill.posts.to_csv(index=False).encode())])
    index = emdi_core.build_index(study, emdi_core.Settings(material="masks"))
    ledger = drill.ledger.sum(axis=1)
    result = validate(index.load, ledger, index.counts)
    return (
        result.index.verdict == "agrees",
        result.index.lag == drill.lag,
        result.index_against_count == "better",
        result.index_against_count == "worse",
        explore_weights(index.parts, ledger).best is not None,
    )
