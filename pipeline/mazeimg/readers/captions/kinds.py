"""The trained network that tells what kind of thing a figure is. docs/model.md describes it."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core import border
from mazeimg.core.picture import Array
from mazeimg.readers.networks import run

MODEL = Path(__file__).with_name("figures.onnx")
SIDE = 96
"""The network sees a square of so many pixels."""
SPRITES = ("creature", "vehicle", "goal")
KINDS = ("nothing", "lettering", "arrow", *SPRITES)
"""`nothing` is a piece of wall, a texture or a plain marker. A `goal` is food, a house or any other thing."""
LIKELY = 0.5
"""From this probability on, a figure is taken for lettering, an arrow or a sprite."""
_UPRIGHT, _SURE = 1.3, 0.9
"""A sprite this much higher than wide may be someone standing, unless it is this surely a goal."""
_MOST_GAIN = 4
"""Contrast is raised by no more than this, lest the paper's grain become a figure."""
_ANGLES = np.arange(12) * np.pi / 6
HEADINGS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
"""The directions among which the network chooses an arrow's, as `x, y`."""


class Verdict(NamedTuple):
    """What the network makes of a figure."""

    chances: dict[str, float]
    """The probability of each of `KINDS`."""
    heading: Array
    """Where it points if it is an arrow, as `x, y`. The surer that is, the nearer its length is to 1."""

    @property
    def kind(self) -> str:
        """`lettering`, `arrow`, `sprite`, `nothing`, or an empty string where none of them is likely."""
        chances = self.chances | {"sprite": sum(self.chances[kind] for kind in SPRITES)}
        return next((kind for kind in ("sprite", *KINDS[:3]) if chances[kind] > LIKELY), "")

    @property
    def travels(self) -> float:
        """From 1 for what is surely a creature or a vehicle, to -1 for what is surely a goal."""
        return self.chances["creature"] + self.chances["vehicle"] - self.chances["goal"]


def classify(crop: Array | None) -> Verdict:
    """What an RGB crop shows. Without one, that is nothing."""
    if crop is None:
        return Verdict({kind: float(kind == "nothing") for kind in KINDS}, np.zeros(2))
    whole = _verdict(crop)
    if whole.kind != "sprite" or len(crop) < _UPRIGHT * crop.shape[1]:
        return whole
    head = _verdict(crop[: crop.shape[1]])  # Most creatures among the emoji are faces, or seen from the side.
    is_a_face = max(SPRITES, key=lambda kind: head.chances[kind]) == "creature"
    return head if is_a_face and head.travels > whole.travels > -_SURE else whole


def _verdict(crop: Array) -> Verdict:
    logits = run(MODEL, cv2.dnn.blobFromImage(squared(crop), 1 / 255))[0].ravel()
    kinds, headings = (np.exp(part - part.max()) for part in np.split(logits, [len(KINDS)]))
    chances = dict(zip(KINDS, (kinds / kinds.sum()).tolist(), strict=True))
    return Verdict(chances, headings @ HEADINGS / headings.sum())


def squared(crop: Array) -> Array:
    """The crop at the network's size and full contrast, filled up to a square with the colour of its rim."""
    zoom = SIDE / max(crop.shape[:2])
    height, width = (max(round(side * zoom), 1) for side in crop.shape[:2])
    crop = cv2.resize(crop, (width, height), interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    darkest, lightest = int(crop.min()), int(crop.max())
    gain = min(255 / max(lightest - darkest, 1), _MOST_GAIN)
    crop = cv2.convertScaleAbs(crop, alpha=gain, beta=-gain * darkest)
    top, left = (SIDE - height) // 2, (SIDE - width) // 2
    sides = top, SIDE - height - top, left, SIDE - width - left
    return cv2.copyMakeBorder(crop, *sides, cv2.BORDER_CONSTANT, value=border.rim_median(crop).tolist())
