"""What the default drill must show, through the real reader, classifier and index."""

import pytest

import emdi_core
from emdi_core.drill import simulate
from emdi_core.index.formulas import PAPER_WEIGHTS, Weights, weigh
from emdi_core.quantities import plan_order
from emdi_core.trend import find_surges


@pytest.fixture(scope="module")
def drill():
    return simulate()


@pytest.fixture(scope="module")
def index_of(drill):
    study = emdi_core.read_posts([("drill.csv", drill.posts.to_csv(index=False).encode())])
    return lambda material: emdi_core.build_index(study, emdi_core.Settings(material=material))


def test_every_material_is_found_among_mostly_chatter(drill, index_of):
    counts = [index_of(material).posts.sum() for material in drill.demand]
    assert min(counts) > 100
    assert sum(counts) < len(drill.posts) / 2
    assert index_of("masks").calendar.measure == "share"


def test_the_rumour_misleads_share_heavy_weights(drill, index_of):
    paper, by_shares = (weigh(index_of("masks").tally.parts, w) for w in (PAPER_WEIGHTS, Weights(0, 1, 0)))
    assert paper.idxmax() not in drill.rumour_days
    assert by_shares.idxmax() in drill.rumour_days
    assert by_shares.corr(drill.demand["masks"]) < paper.corr(drill.demand["masks"]) - 0.1


def test_medicine_ends_in_a_surge(index_of):
    index = index_of("medicine")
    assert find_surges(index.load, index.posts, index.calendar.collected, "share")["alert"].iloc[-1]


def test_masks_get_an_order_with_the_planted_lag(drill, index_of):
    plan = plan_order(index_of("masks").load, drill.ledger.sum(axis=1), records="need")
    assert plan.calibration.lag == drill.lag
    assert plan.total == pytest.approx(drill.later_demand["masks"].head(15).sum(), rel=0.3)
