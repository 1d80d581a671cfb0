"""Fits a network to a data set of Spar's, and writes it as an agent.

    python3 fit.py GAME DATA.npz AGENT.json
"""

import argparse
import json
import os

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

HIDDEN = 32  # nodes: enough to beat wpc, and fitted in seconds
EPOCHS = 4  # more would learn the games by heart
BATCH = 256
RATE = 0.002  # Adam's step at first; it falls to 0


def forward(layers: list[Array], inputs: Array) -> tuple[Array, Array]:
    """Returns the hidden nodes and the values, as Spar computes them."""
    weights, biases, out_weights, out_bias = layers
    hidden = np.maximum(inputs @ weights + biases, 0)
    return hidden, np.tanh(hidden @ out_weights + out_bias)[:, 0]


def gradients(layers: list[Array], inputs: Array, targets: Array) -> list[Array]:
    """Returns those of the cross-entropy, whose slope before a tanh is the value less its target."""
    hidden, values = forward(layers, inputs)
    slope = (values - targets)[:, None] / len(targets)
    inner = (slope @ layers[2].T) * (hidden > 0)
    return [inputs.T @ inner, inner.sum(axis=0), hidden.T @ slope, slope.sum(axis=0)]


def fit(inputs: Array, targets: Array) -> list[Array]:
    rng = np.random.default_rng(1)
    shapes = [(inputs.shape[1], HIDDEN), (HIDDEN,), (HIDDEN, 1), (1,)]
    layers = [rng.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    means = [np.zeros_like(layer) for layer in layers]
    squares = [np.zeros_like(layer) for layer in layers]
    order = np.concatenate([rng.permutation(len(targets)) for _ in range(EPOCHS)])
    for first in range(0, len(order), BATCH):
        rows = order[first:first + BATCH]
        rate = RATE * (1 - first / len(order))
        for layer, mean, square, slope in zip(layers, means, squares, gradients(layers, inputs[rows], targets[rows])):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
    return layers


def main() -> None:
    parser = argparse.ArgumentParser(description="Fits a network to a data set, and writes it as an agent.")
    for name in ("game", "data", "agent"):
        parser.add_argument(name)
    args = parser.parse_args()
    if os.path.exists(args.agent):
        parser.error(f"{args.agent} exists already")

    data = np.load(args.data)
    planes, features = data["planes"], data["features"]
    scales = np.maximum(np.sqrt((features * features).mean(axis=0)), 1)
    board = planes.reshape(len(planes), planes.shape[1] * planes.shape[2])
    inputs = np.hstack([board, features / scales]).astype(np.float32)
    weights, biases, out_weights, out_bias = fit(inputs, data["outcome"].astype(np.float32))

    agent = {
        "format": 1,
        "game": args.game,
        "depth": 2,
        "inputs": {
            "board": "planes" if board.size else "none",
            "features": [{"name": str(name), "scale": float(scale)} for name, scale in zip(data["feature_names"], scales)],
        },
        "mlp": {
            "layers": [
                {"biases": biases.tolist(), "weights": weights.ravel().tolist()},
                {"biases": out_bias.tolist(), "weights": out_weights.ravel().tolist()},
            ],
            "output": "tanh",
        },
    }
    with open(args.agent, "x") as file:
        json.dump(agent, file)


if __name__ == "__main__":
    main()
