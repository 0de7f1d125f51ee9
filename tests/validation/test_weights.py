import numpy as np
import pandas as pd
import pytest

from benchmarks.verdicts_series import dated, follower, random_parts, rate
from benchmarks.verdicts_validation import offered
from emdi_core.index.formulas import PAPER_WEIGHTS, PARTS, Weights, resolve_scale, to_index, weigh
from emdi_core.validation import explore_weights, weight_envelope


@pytest.fixture
def parts():
    return random_parts(np.random.default_rng(0))


def reference_under(parts, weights):
    return follower(np.random.default_rng(1), weigh(parts, weights).to_numpy(), noise=0.05)


def test_the_map_holds_each_weightings_correlation_at_the_lag(parts):
    reference = reference_under(parts, PAPER_WEIGHTS)[: parts.index[-1]]
    parts.iloc[10] = np.nan
    found = explore_weights(parts, reference)
    assert (len(found.grid), found.lag) == (231, 3)
    for *weights, agreement in found.grid[::23].itertuples(index=False):
        assert sum(weights) == pytest.approx(1)
        assert agreement == pytest.approx(weigh(parts, Weights(*weights)).corr(reference.shift(-3, freq="D")))


def test_planted_weights_are_recovered(parts):
    found = explore_weights(parts, reference_under(parts, Weights(0.9, 0, 0.1)))
    assert found.best == pytest.approx((0.9, 0, 0.1), abs=0.11)
    assert found.later_best > found.later_paper and found.reason is None


def test_later_periods_do_not_choose_the_weights(parts):
    reference = reference_under(parts, Weights(1, 0, 0))
    before = explore_weights(parts, reference)
    reference[before.split :] = reference_under(parts, Weights(0, 1, 0))[before.split :]
    after = explore_weights(parts, reference)
    assert after.candidate == before.best
    assert after.best is None and "do not beat" in str(after.reason)


@pytest.mark.parametrize("truth", [None, PAPER_WEIGHTS])
def test_weights_are_not_offered_for_noise(truth):
    assert rate(lambda rng: offered(rng, truth), 20) <= 0.05


@pytest.mark.parametrize("reference", [dated([]), dated(np.arange(14)), dated(np.ones(152))])
def test_a_useless_reference_gets_a_reason(parts, reference):
    found = explore_weights(parts, reference)
    assert found.best is None and found.reason and found.grid.notna().all(axis=None)


@pytest.mark.parametrize("scale", ["auto", 2.0])
@pytest.mark.parametrize("seed", range(3))
def test_the_envelope_is_tight_around_every_weighting(seed, scale):
    rng = np.random.default_rng(seed)
    parts = pd.DataFrame({part: dated(rng.random(30)) for part in PARTS})
    weights = Weights(*rng.dirichlet([0.3] * 3, 20_000).T)
    loads = weigh({part: parts[[part]].to_numpy() for part in PARTS}, weights)
    index = to_index(
        loads, loads.max(axis=0) / np.log(19) if scale == "auto" else resolve_scale(loads, scale)
    )
    envelope = weight_envelope(parts, None, scale)
    for slack in (index.min(axis=1) - envelope.lower, envelope.upper - index.max(axis=1)):
        assert slack.between(-1e-12, 0.003).all()
    assert envelope.largest_spread == (envelope.upper - envelope.lower).max()


def test_proportional_parts_leave_nothing_to_the_weights():
    rise = dated(np.linspace(1, 9, 30))
    envelope = weight_envelope(
        pd.DataFrame({part: rise * (n + 1) for n, part in enumerate(PARTS)}), rise * 50
    )
    assert envelope.largest_spread == pytest.approx(0)
    assert (envelope.depends_on_weights, envelope.directions) == ((), ("rising",))


def test_conclusions_that_depend_on_the_weights_are_named():
    rise = np.linspace(1, 9, 30)
    parts = pd.DataFrame({"base": 1, "likes": dated(rise[::-1]), "shares": dated(2.03 * rise), "comments": 1})
    envelope = weight_envelope(parts, None)
    assert envelope.depends_on_weights == ("busiest_periods", "directions", "recent_verdicts")
    assert envelope.busiest_periods == (parts.index[-1], parts.index[0])
    assert envelope.directions[0] == "rising" and "falling" in envelope.directions


@pytest.mark.parametrize("values", [[], [0] * 20, [np.nan] * 20])
def test_an_empty_index_has_an_empty_envelope(values):
    envelope = weight_envelope(pd.DataFrame(dict.fromkeys(PARTS, dated(values))), dated(values))
    assert (envelope.largest_spread, envelope.busiest_periods, envelope.depends_on_weights) == (0, (), ())
