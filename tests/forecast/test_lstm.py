import numpy as np
import pandas as pd
import pytest

from emdi_core.forecast import forecast_demand, network


@pytest.fixture
def problem():
    random = np.random.default_rng(0)
    return network.initial_weights(random).astype(float), random.normal(size=(6, 10)), random.normal(size=6)


def test_gradient_matches_finite_differences(problem):
    weights, windows, targets = problem
    # Every input weight, bias and read-out weight, and a spread of the recurrent ones.
    gates, readout = network.unpack(np.arange(len(weights)))
    checked = np.r_[gates[:, -2:].ravel(), readout, gates.ravel()[::97]]

    def loss(position, change):
        moved = weights.copy()
        moved[position] += change
        return np.mean((network.next_values(moved, windows) - targets) ** 2)

    numerical = [(loss(position, 1e-5) - loss(position, -1e-5)) / 2e-5 for position in checked]
    assert network.gradient(*problem)[checked] == pytest.approx(numerical, abs=1e-9)


def test_output_and_gradient_match_pytorch(problem):
    torch = pytest.importorskip("torch")
    weights, windows, targets = problem
    flat = torch.tensor(weights, requires_grad=True)
    gates, readout = network.unpack(flat)
    gates = gates.reshape(4, 50, -1)[[0, 1, 3, 2]].reshape(200, -1)  # PyTorch has the output gate last
    parameters = {
        "weight_hh_l0": gates[:, :50],
        "weight_ih_l0": gates[:, 50:51],
        "bias_ih_l0": gates[:, 51],
        "bias_hh_l0": torch.zeros(200).double(),
    }
    layer = torch.nn.LSTM(1, 50, batch_first=True).double()
    states, _ = torch.func.functional_call(layer, parameters, torch.tensor(windows[..., None]))
    outputs = states[:, -1] @ readout[:-1] + readout[-1]
    torch.nn.functional.mse_loss(outputs, torch.tensor(targets)).backward()
    assert network.next_values(weights, windows) == pytest.approx(outputs.detach().numpy(), abs=1e-12)
    assert network.gradient(*problem) == pytest.approx(flat.grad.numpy(), abs=1e-12)


def test_recursion_matches_one_window_at_a_time(problem):
    weights, windows, _ = problem
    values = windows
    for _ in range(25):
        values = np.c_[values, network.next_values(weights, values[:, -10:])]
    assert network.continue_windows(weights, windows, 25) == pytest.approx(values[:, 10:])


def test_it_learns_a_wave(dated):
    wave = 10 + 5 * np.sin(np.arange(115) * 2 * np.pi / 12)
    assert forecast_demand(dated(wave[:100]), 15, "lstm")["load"].to_numpy() == pytest.approx(
        wave[100:], abs=0.6
    )


def test_it_is_seeded(surge, brief_training):
    pd.testing.assert_frame_equal(forecast_demand(surge, model="lstm"), forecast_demand(surge, model="lstm"))
