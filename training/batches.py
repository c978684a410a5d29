"""Batches of crops. Each step draws one new scene, and takes its crops from the latest scenes."""

from collections import deque
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from mazeimg.core.picture import Array
from training import scenes
from training.dice import Dice

CROP = 128
BATCH = 12
POOL = 300  # Enough scenes that a batch seldom has two crops of one, and few enough to redraw on resuming.


class Batch(NamedTuple):
    pictures: Tensor
    labels: Tensor
    log_widths: Tensor
    readings: Tensor


def crop(dice: Dice, scene: scenes.Scene) -> tuple[Array, Array]:
    """A piece of the picture and of its labels: turned, mirrored, and with its colours swapped."""
    places = [[dice.randint(0, scenes.SIDE - CROP) for _ in "yx"] for _ in range(2)]
    pieces = [np.s_[top : top + CROP, left : left + CROP] for top, left in places]
    piece = min(pieces, key=lambda piece: scene.labels[piece][::8, ::8, scenes.OUTSIDE].sum())
    picture, labels = scene.picture[piece], scene.labels[piece]
    if dice.chance(0.5):
        picture = picture[..., dice.sample(range(3), 3)]
    if dice.chance(0.5):
        picture, labels = picture.swapaxes(0, 1), labels.swapaxes(0, 1)
    mirror = np.s_[:: dice.choice([-1, 1]), :: dice.choice([-1, 1])]
    return picture[mirror], labels[mirror]


def batches(seed: int, first_step: int) -> Iterator[Batch]:
    """A step's batch depends on the seed and the step alone, so a resumed run goes on as it would have."""
    pool = deque((scenes.draw(f"{seed} {first_step + number}") for number in range(POOL)), POOL)
    for step in count(first_step):
        dice = Dice(f"crops {seed} {step}")
        chosen = [
            scene.negative()
            if scene.style in ("flat", "textured", "outlined") and dice.chance(0.15)
            else scene
            for scene in dice.sample(pool, BATCH)
        ]
        pictures, labels = zip(*(crop(dice, scene) for scene in chosen), strict=True)
        yield Batch(
            torch.from_numpy(np.array(pictures, order="C")).permute(0, 3, 1, 2) / 255,
            torch.from_numpy(np.array([layers.transpose(2, 0, 1) for layers in labels], order="C")),
            torch.tensor([scene.corridor for scene in chosen]).log2(),
            torch.tensor([scene.readings for scene in chosen]),
        )
        pool.append(scenes.draw(f"{seed} {step + POOL}"))
