"""The small network that tells what a lone tile shows. docs/model.md describes it.

NumPy runs it, in a tenth of the time that importing OpenCV would take.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from mazeimg.core import border
from mazeimg.core.picture import Array

WEIGHTS = Path(__file__).with_name("sprites.npy")
KINDS = ("plain", "lettering", "arrow", "player", "goal")
"""`plain` is a disc or a square. A `player` is a creature or a vehicle, and a `goal` any other thing."""
SIDE = 40
"""The network sees a square of so many pixels."""
LAYERS = ((24, 2), (32, 1), (48, 2), (48, 1), (80, 2), (80, 1))
"""The channels and the stride of each 3x3 convolution."""
_LEAST_CONTRAST = 40
"""Contrast is raised as if a tile had at least so many levels of it, lest the floor's grain be a figure."""


def chances(tile: Array) -> dict[str, float]:
    """The probability of each of `KINDS`, for an RGB tile."""
    values, (*convolutions, (weights, biases)) = network_input(tile), _weights()
    for (kernels, offsets), (_, stride) in zip(convolutions, LAYERS, strict=True):
        windows = sliding_window_view(np.pad(values, ((1, 1), (1, 1), (0, 0))), (3, 3), (0, 1))
        windows = windows[::stride, ::stride]
        values = (windows.reshape(*windows.shape[:2], -1) @ kernels.T + offsets).clip(0)
    odds = np.exp(weights @ values.mean(axis=(0, 1)) + biases)
    return dict(zip(KINDS, (odds / odds.sum()).tolist(), strict=True))


def network_input(tile: Array) -> Array:
    """The tile at the network's size and at full contrast, less the colour of its rim."""
    small = np.asarray(Image.fromarray(tile).resize((SIDE, SIDE), Image.Resampling.BILINEAR), np.float32)
    small -= border.rim_median(small[2:-2, 2:-2])
    return np.asarray(small / max(abs(small[2:-2, 2:-2]).max(), _LEAST_CONTRAST))


@cache
def _weights() -> list[tuple[Array, Array]]:
    """Each layer's weights, with a row for each output, and its biases."""
    flat, widths, layers = np.load(WEIGHTS).astype(np.float32), [width for width, _ in LAYERS], []
    for outputs, inputs in zip(
        [*widths, len(KINDS)], [27, *np.multiply(widths[:-1], 9), widths[-1]], strict=True
    ):
        weights, biases, flat = np.split(flat, [outputs * inputs, outputs * (inputs + 1)])
        layers.append((weights.reshape(outputs, inputs), biases))
    return layers
