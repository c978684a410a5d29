"""Pieces of synthetic mazes that the reader would offer as figures, and that the network is to turn down."""

from functools import cache

from mazeimg.core.picture import Array
from mazeimg.readers.captions.figures import Box, distinct, figures_in
from training import scenes
from training.dice import Dice

SCENES = 700
FIGURES, WINDOWS = 8, 3  # From each scene.
SMALLEST = 1.5  # In corridors. A smaller figure may be a cell's number or a pick-up, which have no label.


@cache
def scraps(seed: str) -> list[Array]:
    found: list[Array] = []
    for number in range(SCENES):
        scene, dice = scenes.draw(f"{seed} {number}"), Dice(f"{seed} {number}")
        figures = distinct(figures_in(scene.picture, 1, scenes.SIDE))
        boxes = [
            f.box.grown(0.08 * min(f.box.sides) + 1)
            for f in figures
            if f.box.size > SMALLEST * scene.corridor
        ]
        windows = [
            Box.around(
                (dice.randrange(40, 216), dice.randrange(40, 216)), scene.corridor * dice.scale(0.6, 8)
            )
            for _ in range(WINDOWS)
        ]
        for box in dice.sample(boxes, min(len(boxes), FIGURES)) + windows:
            labels = box.of(scene.labels).mean(axis=(0, 1)) / 255
            if labels[scenes.OUTSIDE] < 0.3 and labels[scenes.MARK] < 0.02:
                found.append(box.of(scene.picture))
    return found
