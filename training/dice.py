"""Seeded chance, in the forms that drawing a scene needs."""

import math
from random import Random

import cv2
import numpy as np

from mazeimg.core.picture import Array


class Dice(Random):
    def __init__(self, seed: str | int) -> None:
        super().__init__(seed)
        self.arrays = np.random.default_rng(self.getrandbits(64))

    def chance(self, share: float) -> bool:
        return self.random() < share

    def scale(self, low: float, high: float) -> float:
        """A number between the two, as likely in one octave as in another."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def pick(self, **weights: float) -> str:
        return self.choices(list(weights), list(weights.values()))[0]

    def way(self) -> Array:
        """A direction, as `x, y` of length 1."""
        angle = self.uniform(0, math.tau)
        return np.array([math.cos(angle), math.sin(angle)])

    def clouds(self, side: int, across: float, down: float | None = None) -> Array:
        """A square of smooth noise, of deviation about 1, whose blobs are so many pixels wide and high."""
        shape = [int(side / max(blob, 1)) + 2 for blob in (down or across, across)]
        coarse = self.arrays.standard_normal(shape, np.float32)
        return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)
