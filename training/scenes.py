"""One synthetic picture with its exact labels, drawn from a seed."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from mazeimg.core.picture import Array
from training import camera, dressing, layouts, materials, painting
from training.canvas import grown, stroked
from training.dice import Dice

SIDE = 256
# The labels' channels. A core is the middle of a wall or a corridor, where a mistake changes routes.
WALL, OUTSIDE, MARK, OPENING, CORE = range(5)


@dataclass(frozen=True)
class Scene:
    picture: Array
    """`(SIDE, SIDE, 3)`, RGB."""
    labels: Array
    """`(SIDE, SIDE, 5)`, from 0 for no to 255 for yes."""
    corridor: float
    style: str
    """How the walls are painted: one of `painting.STYLES`."""
    wall_share: float
    """The share of the maze's area that is wall."""
    lighter: float
    """By how many levels the walls are lighter than the floor."""

    def negative(self) -> "Scene":
        return replace(self, picture=~self.picture, lighter=-self.lighter)

    @property
    def readings(self) -> tuple[bool, bool]:
        """Whether it is right to call the walls wall, and whether it is right to call the floor wall.

        Where walls are about as wide as corridors, no crop shows which is which. The network is then to
        call the darker material wall, so that it keeps to one reading all over a picture, and the picture's
        negative gives the other. Near the edges of that rule either reading will do, if it is crisp.
        """
        if self.lighter < -15:
            return True, self.wall_share > 0.65
        plainly_light = self.style == "flat" and self.lighter > 30
        return not (plainly_light and self.wall_share > 0.49), self.wall_share > 0.4


def corridor_width(dice: Dice) -> float:
    """Mostly near the 12 pixels that the reader aims for, with tails for its first look at a picture."""
    spans = {"narrow": (3, 7), "usual": (7, 22), "aim": (10, 15), "wide": (22, 100)}
    return dice.scale(*spans[dice.pick(narrow=9, usual=48, aim=31, wide=12)])


def thickened(wall: Array, corridor: float) -> Array:
    """The wall's label: hairlines count as closed barriers, two or three pixels thick."""
    spread = cv2.GaussianBlur(wall, (3, 3), 0) if corridor > 6 else wall
    peaks = cv2.dilate(spread, np.ones((3, 3), np.uint8))[wall > 20]
    gain = 255 / max(np.quantile(peaks, 0.25), 16) if len(peaks) else 1
    return np.maximum(wall, cv2.convertScaleAbs(spread, alpha=gain))


def cores(wall: Array) -> Array:
    """Pixels along the middle of walls and of floor, and all that are well clear of an edge."""
    core = np.zeros(wall.shape, bool)
    for material in (wall > 160, wall < 60):
        depth = cv2.distanceTransform(material.view(np.uint8), cv2.DIST_L1, 3)
        core |= material & ((depth >= 3) | (depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8))))
    return core * np.uint8(255)


def draw(seed: str | int) -> Scene:
    dice = Dice(seed)
    corridor = corridor_width(dice)
    # Scenes are drawn larger or smaller than they end up, as real pictures are resampled for the network.
    zoom = dice.choice([1, 1.25, 1.5, 1.5, 2] if corridor < 9 else [0.625, 1, 1, 1.25, 1.5, 1.5, 2])
    side = round(SIDE * zoom)
    kind = dice.pick(lines=55, tiles=25, roads=10, freeform=8, nothing=2)
    layout = layouts.KINDS[kind](dice, side, corridor * zoom)
    look = painting.choose_look(dice, layout)
    picture = painting.floor(dice, layout, look)
    painting.floor_lines(dice, picture, layout, look)
    paint = painting.STYLES[look.style]
    if layout.ground is None:
        dressing.surroundings(dice, picture, layout, look)
        wall = paint(dice, picture, layout, look)
    else:
        wall = paint(dice, picture, replace(layout, wall=layout.ground), look) & layout.inside
        dressing.surroundings(dice, picture, layout, look)
    if layout.tiles and layout.corridor > 6 and dice.chance(0.45):
        painting.tile_lines(dice, picture, layout, look)
    marks = dressing.marks(dice, picture, layout, look)
    if dice.chance(0.05):
        dressing.watermark(dice, picture, layout.corridor)
    gaps = stroked(side, [gap for gap, _ in layout.doors], max(0.6 * layout.corridor, 4 * zoom))
    inside = cv2.inRange(layout.inside | wall, 40, 255)
    wall_share = float(wall.sum() / max(inside.sum(), 1))
    labels = cv2.merge([wall, inside, grown(marks, zoom), gaps & ~wall])

    shrink = cv2.INTER_AREA if zoom > 1 else cv2.INTER_LINEAR
    picture, labels = (cv2.resize(layer, (SIDE, SIDE), interpolation=shrink) for layer in (picture, labels))
    photo = dice.chance({"pen": 0.85, "raised": 0.75, "flat": 0.3}.get(look.style, 0.12))
    if (view := camera.viewpoint(dice, SIDE, photo)) is not None:
        table = dice.choice([look.floor, look.floor, materials.any_colour(dice)]).tolist()
        picture = cv2.warpPerspective(picture, view, (SIDE, SIDE), borderValue=table)
        labels = cv2.warpPerspective(labels, view, (SIDE, SIDE))
    corridor = layout.corridor / zoom
    picture = camera.degraded(dice, camera.lighting(dice, picture) if photo else picture, photo, corridor)
    wall, inside, marks, gaps = cv2.split(labels)
    wall = thickened(wall, corridor)
    labels = cv2.merge([wall, ~(inside | wall), marks, gaps, cores(wall)])
    lighter = np.mean(cv2.mean(picture, wall // 200)[:3]) - np.mean(
        cv2.mean(picture, (inside & ~wall) // 200)[:3]
    )
    return Scene(picture, labels, corridor, look.style, wall_share, float(lighter))
