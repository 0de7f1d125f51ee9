import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emdi_core import Settings, UserError


def test_one_weight_rescales_the_others():
    assert Settings.from_text({"beta": "0.8"}).weights == pytest.approx((0.1, 0.8, 0.1))
    assert Settings(alpha=1, beta=0, gamma=0).with_weights(alpha=0.5).weights == (0.5, 0.25, 0.25)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    st.lists(st.tuples(st.sampled_from(["alpha", "beta", "gamma"]), st.floats(0, 1))),
    st.integers(1, 168),
    st.booleans(),
)
def test_any_moves_add_up_to_one_and_survive_the_url(moves, horizon, need_only):
    chosen = Settings(
        horizon=horizon, need_only=need_only, keywords=("帐篷", "a.b*"), scale=2.5, today="2020-03-01"
    )
    for name, weight in moves:
        chosen = chosen.with_weights(**{name: weight})
    assert sum(chosen.weights) == pytest.approx(1)
    assert Settings.from_text(chosen.to_text()) == chosen


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ({"alpha": "1.5"}, "alpha cannot be"),
        ({"alpha": "nan"}, "alpha cannot be"),
        ({"beta": "many"}, "beta cannot be"),
        ({"alpha": "0.5", "beta": "0.5", "gamma": "0.5"}, "add up to 1.5"),
        ({"alpha": "0.8", "beta": "0.8"}, "add up to 1.6"),
        ({"scale": "0"}, "above 0"),
        ({"horizon": "2.5"}, "whole number"),
        ({"significance": "5"}, "such as 0.05"),
        ({"period": "month"}, "hour, day or week"),
        ({"start": "1 March"}, "2020-03-17"),
        ({"start": "2020-03-02", "end": "2020-03-01"}, "after its end"),
        ({"keywords": ", ,"}, "no keywords"),
    ],
)
def test_illegal_values_are_named(words, message):
    with pytest.raises(UserError, match=message):
        Settings.from_text(words)
