"""One LSTM layer and a linear read-out, in NumPy, trained by Adam on the mean squared error."""

import numpy as np

WINDOW = 10
UNITS = 50
GATES = 4 * UNITS  # input, forget, output, candidate
INPUTS = UNITS + 2  # the hidden state, the value and a constant 1


def unpack(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Views of one flat vector: the gates' matrix, and the read-out with its bias last."""
    return weights[: GATES * INPUTS].reshape(GATES, INPUTS), weights[GATES * INPUTS :]


def initial_weights(random: np.random.Generator) -> np.ndarray:
    weights = random.uniform(-1, 1, GATES * INPUTS + UNITS + 1) / np.sqrt(UNITS)
    gates, _ = unpack(weights)
    gates[UNITS : 2 * UNITS, -1] += 1  # start by remembering
    return weights.astype(np.float32)


def _step(gates: np.ndarray, inputs: np.ndarray, cell: np.ndarray) -> tuple[np.ndarray, ...]:
    """One period for a batch, a column each: the four gates, the new cell and its tanh."""
    opened = gates @ inputs
    sigmoids = opened[: 3 * UNITS]
    sigmoids *= 0.5  # sigmoid(x) = (1 + tanh(x/2)) / 2, so one tanh serves all four
    np.tanh(opened, out=opened)
    sigmoids += 1
    sigmoids *= 0.5
    opened = opened.reshape(4, UNITS, -1)
    cell = opened[1] * cell + opened[0] * opened[3]
    return opened, cell, np.tanh(cell)


def _forward(weights: np.ndarray, windows: np.ndarray) -> tuple[np.ndarray, np.ndarray, list]:
    gates, readout = unpack(weights)
    inputs = np.zeros((WINDOW + 1, INPUTS, len(windows)), weights.dtype)
    inputs[:WINDOW, UNITS], inputs[:, -1] = windows.T, 1
    cell, tape = np.zeros_like(inputs[0, :UNITS]), []
    for t in range(WINDOW):
        opened, new_cell, squashed = _step(gates, inputs[t], cell)
        np.multiply(opened[2], squashed, out=inputs[t + 1, :UNITS])
        tape.append((opened, cell, squashed))
        cell = new_cell
    return readout[:-1] @ inputs[-1, :UNITS] + readout[-1], inputs, tape


def next_values(weights: np.ndarray, windows: np.ndarray) -> np.ndarray:
    return _forward(weights, windows)[0]


def gradient(weights: np.ndarray, windows: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Of the mean squared error, by back-propagation through time."""
    gates, readout = unpack(weights)
    outputs, inputs, tape = _forward(weights, windows)
    total = np.zeros_like(weights)
    d_gates, d_readout = unpack(total)
    d_output = 2 * (outputs - targets) / len(targets)
    d_readout[:-1], d_readout[-1] = inputs[-1, :UNITS] @ d_output, d_output.sum()
    d_hidden, d_cell = np.outer(readout[:-1], d_output), np.zeros_like(inputs[0, :UNITS])
    for t in reversed(range(WINDOW)):
        opened, cell, squashed = tape[t]
        d_cell += d_hidden * opened[2] * (1 - squashed**2)
        d_opened = opened * (1 - opened)
        d_opened[0] *= d_cell * opened[3]
        d_opened[1] *= d_cell * cell
        d_opened[2] *= d_hidden * squashed
        d_opened[3] = d_cell * opened[0] * (1 - opened[3] ** 2)
        d_opened = d_opened.reshape(GATES, -1)
        d_gates += d_opened @ inputs[t].T
        d_hidden = gates[:, :UNITS].T @ d_opened
        d_cell *= opened[1]
    return total


def train(
    weights: np.ndarray, examples: np.ndarray, rates: np.ndarray, random: np.random.Generator, batch: int = 32
) -> np.ndarray:
    """New weights, after one Adam step for each learning rate. An example is a window, then its target."""
    weights, mean, square = weights.copy(), np.zeros_like(weights), np.zeros_like(weights)
    for step, rate in enumerate(rates.tolist(), 1):
        chosen = examples[random.permutation(len(examples))[:batch]]
        slope = gradient(weights, chosen[:, :-1], chosen[:, -1])
        mean += 0.1 * (slope - mean)
        square += 0.001 * (slope**2 - square)
        weights -= rate / (1 - 0.9**step) * mean / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
    return weights


def continue_windows(weights: np.ndarray, windows: np.ndarray, steps: int) -> np.ndarray:
    """Each window's next `steps` values, every forecast fed back as the newest input.

    The ten windows that hold a value all read it in one step, so a forecast costs one step, not ten.
    """
    gates, readout = unpack(weights)
    values = np.hstack([windows, np.zeros((len(windows), steps))]).astype(weights.dtype)
    inputs = np.ones((INPUTS, WINDOW, len(windows)), weights.dtype)
    cell = np.zeros_like(inputs[:UNITS])
    for t in range(WINDOW + steps - 1):
        inputs[:UNITS, t % WINDOW] = cell[:, t % WINDOW] = 0  # a new window opens in the freed slot
        inputs[UNITS] = values[:, t]
        opened, flat_cell, squashed = _step(gates, inputs.reshape(INPUTS, -1), cell.reshape(UNITS, -1))
        cell = flat_cell.reshape(cell.shape)
        inputs[:UNITS] = (opened[2] * squashed).reshape(cell.shape)
        if t + 1 >= WINDOW:
            values[:, t + 1] = readout[:-1] @ inputs[:UNITS, (t + 1) % WINDOW] + readout[-1]
    return values[:, WINDOW:]
