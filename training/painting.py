"""Gives a layout its floor and walls."""

from dataclasses import dataclass

import cv2
import numpy as np

from mazeimg.core.picture import Array
from training import materials, props
from training.canvas import blurred, fixed, grown, lay, lit, plain, shifted, stamp, stroked
from training.dice import Dice
from training.layouts import Layout
from training.materials import BLACK, WHITE, textured, unlike


@dataclass(frozen=True)
class Look:
    style: str
    """One of `STYLES`."""
    floor: Array
    wall: Array

    @property
    def contrast(self) -> float:
        return float(abs(self.floor - self.wall).max())


def choose_look(dice: Dice, layout: Layout) -> Look:
    ratio = layout.thickness / layout.corridor
    style = dice.pick(
        flat=5,
        pen=2.5 * (ratio < 0.3),
        textured=4 if ratio > 0.5 else 0.7 * (layout.thickness > 2.5),
        outlined=(2 if layout.ground is None else 6) * (layout.thickness > 3.5),
        raised=(2.2 if ratio < 0.5 else 1) * (layout.corridor > 7),
    )
    floor, wall = materials.floor_and_wall(dice, colourful=style not in ("flat", "pen"))
    if style == "pen":
        floor = materials.pale(dice)
        wall = dice.choice([materials.dark(dice), np.array([40, 40, 150]), np.full(3, dice.uniform(70, 150))])
    return Look(style, floor, wall)


def floor(dice: Dice, layout: Layout, look: Look) -> Array:
    side, busy = len(layout.wall), look.style in ("textured", "raised")
    strength = look.contrast * min(layout.thickness / 2, 1)
    if look.style == "raised" and dice.chance(0.22):  # A building board, with studs or holes.
        size = max(round(layout.corridor * dice.scale(0.2, 0.7)), 3)
        stud = materials.tile_relief(dice, 4 * size, dice.pick(stud=1, hole=1)).astype(np.float32)
        studs = materials.repeated(
            cv2.resize(stud, (size, size), interpolation=cv2.INTER_AREA), side, np.zeros(2)
        )
        return lit(plain(side, look.floor), 1 + dice.uniform(0.1, 0.4) * studs)
    if dice.chance(0.55 if busy else 0.18):
        depth = strength * dice.scale(0.025, 0.24 if busy else 0.11)
        return textured(dice, side, look.floor, depth, layout.corridor, layout.tiles)
    if dice.chance(0.08):
        return materials.gradient(dice, side, look.floor, 0.6 * look.floor + 0.4 * materials.any_colour(dice))
    return plain(side, look.floor)


def floor_lines(dice: Dice, picture: Array, layout: Layout, look: Look) -> None:
    """What lies on the floor and bars nobody: ruled paper, the cells' borders, tinted cells, a route."""
    side, corridor = len(picture), layout.corridor
    faint = dice.uniform(0.08, 0.3) * np.clip(layout.thickness / 1.8, 0.5, 1.7)
    if dice.chance(0.55 if look.style == "pen" else 0.05):
        ink = dice.choice([look.wall, look.wall, (look.wall + np.array([60, 140, 255])) / 2])
        lines = materials.ruled(dice, side, max(corridor * dice.scale(0.28, 1.6), 3.5))
        lay(picture, ink, lines, faint * (1 if ink is look.wall else 1.5))
    elif layout.rules and not layout.tiles and dice.chance(0.14):
        lay(picture, look.wall, stroked(side, layout.rules, 1, dice.chance(0.5)), faint)
    if len(layout.spots) and dice.chance(0.05):  # Cells that a search has visited.
        near = np.hypot(*(layout.spots - dice.choice(layout.spots)).T) < side * dice.uniform(0.1, 0.4)
        cells = list(layout.spots[near][:, None].repeat(2, 1))
        cover = stroked(side, cells, corridor + layout.thickness * (not layout.tiles), square=True)
        lay(picture, unlike(dice, look.wall), cover, dice.uniform(0.15, 0.4))
    if len(layout.spots) and dice.chance(0.03):  # Patches of another floor.
        patches = cv2.inRange(dice.clouds(side, corridor * dice.uniform(2, 6)), 0.6, 9)
        lay(picture, unlike(dice, look.wall, by=100), patches, dice.uniform(0.2, 0.6))
    if len(layout.spots) and layout.corridor > 11 and dice.chance(0.03):  # A number in each cell.
        ink = dice.choice([look.wall, (look.wall + look.floor) / 2, unlike(dice, look.floor)])
        size = corridor * dice.uniform(0.3, 0.5)
        numbers = [props.sized(props.writing(dice, str(n), ink, 28), size) for n in dice.sample(range(30), 5)]
        for at in layout.spots[:400]:
            stamp(picture, dice.choice(numbers), at)
    if layout.route is not None and dice.chance(0.12):
        cover = stroked(side, [layout.route], max(corridor * dice.scale(0.08, 0.5), 1))
        ink = materials.vivid(dice)
        is_plain = min(abs(ink - other).max() for other in (look.wall, look.floor)) > 100
        lay(picture, ink if is_plain else unlike(dice, look.wall, look.floor, by=90), cover)


def shadow(dice: Dice, picture: Array, layout: Layout) -> None:
    reach = dice.way() * layout.corridor * dice.uniform(0.1, 0.6)
    cover = np.maximum.reduce([shifted(layout.wall, reach * share) for share in (0.25, 0.5, 0.75, 1)])
    soft = blurred(cover, 0.5 + min(layout.corridor * dice.scale(0.03, 0.25), 5))
    lay(picture, BLACK, soft, dice.uniform(0.12, 0.55))


def flat(dice: Dice, picture: Array, layout: Layout, look: Look) -> Array:
    side, paint = len(picture), look.wall
    if dice.chance(0.1):
        paint = materials.gradient(dice, side, look.wall, (look.wall + unlike(dice, look.floor)) / 2)
    elif layout.strokes and dice.chance(0.08):  # Walls of several colours.
        colours = np.array([unlike(dice, look.floor, by=120) for _ in range(5)], np.uint8)
        paint = colours[(dice.clouds(side, side / 4) * 1.5).astype(int) % 5]
    if layout.thickness > 2 and dice.chance(0.06):
        shadow(dice, picture, layout)
    elif dice.chance(0.03):  # Neon.
        lay(picture, paint, blurred(layout.wall, min(0.15 * layout.corridor, 5)), 0.7)
    lay(picture, paint, layout.wall)
    if layout.strokes and layout.thickness < 0.3 * layout.corridor and dice.chance(0.03):  # Dashes.
        stops = [stroke.mean(0, keepdims=True).repeat(2, 0) for stroke in layout.strokes if len(stroke) == 2]
        gaps = stroked(side, stops, 0.2 * layout.corridor, square=True) & layout.wall
        lay(picture, look.floor, gaps)
    return layout.wall


def pen(dice: Dice, picture: Array, layout: Layout, look: Look) -> Array:
    """Ink of uneven pressure, with some strokes gone over twice."""
    side, cover = len(picture), layout.wall.copy()
    if layout.strokes and dice.chance(0.5):
        again = dice.sample(layout.strokes, int(len(layout.strokes) * dice.uniform(0.1, 0.9)))
        again = [stroke + dice.arrays.normal(0, 0.035 * layout.corridor, stroke.shape) for stroke in again]
        cover = np.maximum(cover, stroked(side, again, layout.thickness * dice.uniform(0.6, 1.3)))
    pressure = dice.clouds(side, layout.corridor * dice.scale(0.5, 4)) + 0.5 * dice.clouds(side, 2)
    ink = cover
    if layout.strokes and dice.chance(0.3):  # Strokes that stop just short of each other still bar the way.
        stops = [stroke[[0, 0]] for stroke in dice.sample(layout.strokes, len(layout.strokes) // 12)]
        ink = cover & ~stroked(side, stops, layout.corridor * dice.uniform(0.1, 0.22))
    lay(picture, look.wall, ink, np.clip(0.85 + dice.uniform(0.05, 0.2) * pressure, 0.45, 1))
    return cover


def rough(dice: Dice, picture: Array, layout: Layout, look: Look) -> Array:
    """Brick, hedge, stone and games' tiles."""
    side, cover = len(picture), layout.wall
    if layout.tiles and layout.corridor > 5 and dice.chance(0.13):  # Typed walls, as in a terminal.
        corner, size = layout.tiles
        tile = np.zeros((size, size, 4), np.uint8)
        sign = props.writing(dice, dice.choice(["#", "#", "##", "##", "X", "*", "@"]), look.wall, 40)
        wide, high = (max(round(size * dice.uniform(0.6, 1)), 2) for _ in "xy")
        left, top = (size - wide) // 2, (size - high) // 2
        tile[top : top + high, left : left + wide] = cv2.resize(sign, (wide, high), interpolation=3)
        lay(picture, look.wall, materials.repeated(tile, side, corner)[..., 3] & cover)
        return cover
    if layout.tiles and layout.corridor > 7 and dice.chance(0.2):  # A tree, a crate or a bead on each tile.
        corner, size = layout.tiles
        sprite = props.marker(dice, dice.pick(sprite=3, ball=1), look.wall, 2 * size)
        sprites = materials.repeated(
            cv2.resize(sprite, (size, size), interpolation=cv2.INTER_AREA), side, corner
        )
        lay(
            picture,
            cv2.addWeighted(sprites[..., :3], 0.6, plain(side, look.wall), 0.4, 0),
            sprites[..., 3] & cover,
        )
        return cover
    if layout.thickness > 4 and dice.chance(0.3):  # Ragged edges.
        bumps = dice.clouds(side, layout.corridor * dice.scale(0.2, 0.8)) * dice.uniform(10, 32)
        cover = cv2.inRange(blurred(cover, min(layout.thickness / 4, 4)) + bumps.clip(-70, 70), 120, 400)
    depth = min(look.contrast * dice.uniform(0.1, 0.4), 50)
    colour = look.wall
    if layout.thickness > 5 and dice.chance(0.12):  # Little but their texture sets the walls off.
        colour, depth = 0.75 * look.floor + 0.25 * look.wall, dice.uniform(25, 50)
    paint = textured(dice, side, colour, depth, layout.thickness + 2, layout.tiles)
    if dice.chance(0.3):
        shadow(dice, picture, layout)
    if dice.chance(0.3):
        lay(
            paint,
            dice.choice([BLACK, WHITE]),
            cover & ~grown(cover, -1 - layout.thickness / 10),
            dice.random(),
        )
    lay(picture, paint, cover)
    return cover


def outlined(dice: Dice, picture: Array, layout: Layout, look: Look) -> Array:
    """Walls with an edge of one colour and a filling of another, which may be the floor's."""
    core = grown(layout.wall, -max(1, min(layout.thickness, layout.corridor) * dice.uniform(0.08, 0.25)))
    lay(picture, look.wall, layout.wall)
    if dice.chance(0.4 if layout.ground is None else 0.25):
        lay(picture, look.floor, core)
        # A wide hollow can't be told from a corridor, and the edges alone bar the way.
        return layout.wall if layout.thickness < 0.55 * layout.corridor else layout.wall & ~core
    filling = unlike(dice, look.floor, by=40)
    if dice.chance(0.35):
        filling = textured(dice, len(picture), filling, dice.scale(5, 25), layout.corridor)
    lay(picture, filling, core)
    return layout.wall


def raised(dice: Dice, picture: Array, layout: Layout, look: Look) -> Array:
    """Walls that stand up, with shadows. Their sides show most far from the camera's axis."""
    side = len(picture)
    if dice.chance(0.7):
        shadow(dice, picture, layout)
    lay(picture, BLACK, blurred(layout.wall, min(layout.corridor * 0.2, 5)), dice.uniform(0, 0.6))
    spread = dice.choice([0, 1, 1]) * dice.uniform(0.1, 0.6) * layout.corridor / side
    lean = dice.way() * layout.corridor * dice.uniform(0.03, 0.3)
    whole = top = layout.wall
    layers = int(np.clip(0.6 * layout.corridor / layout.thickness, 3, 8))
    for height in np.arange(1, layers + 1) / layers:
        move = np.column_stack([np.eye(2) * (1 + spread * height), (lean - spread * side / 2) * height])
        top = cv2.warpAffine(layout.wall, move, (side, side))
        whole = np.maximum(whole, top)
    whole = cv2.morphologyEx(whole, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    # Sometimes the walls are of the floor's own material, and only their shaded sides set them off.
    same = dice.chance(0.25) and look.floor.mean() > 100
    colour = look.floor * dice.uniform(0.8, 1.2) + 15 if same else look.wall
    paint = textured(dice, side, colour, dice.scale(2, 28), layout.corridor / 2)
    if not same and dice.chance(0.25):
        bricks = materials.patchwork(dice, side, layout.corridor * dice.uniform(0.8, 3), look.floor)
        paint = cv2.add(bricks, paint.astype(np.int16) - colour.astype(np.int16), dtype=cv2.CV_8U)
    facing = cv2.Sobel(blurred(whole, 1.5), cv2.CV_32F, *dice.choice([(0, 1), (1, 0)])) / 400
    shade = dice.uniform(0.35, 0.65 if same else 0.95) + dice.uniform(-0.15, 0.15) * facing.clip(-1, 1)
    lay(picture, lit(paint, shade), whole)
    lay(
        paint,
        dice.choice([WHITE, WHITE, materials.any_colour(dice)]),
        top,
        dice.choice([0, 0.5]) * dice.random(),
    )
    lay(picture, paint, top)
    return whole


def tile_lines(dice: Dice, picture: Array, layout: Layout, look: Look) -> None:
    """The lines between tiles, on the walls, on the floor or on both."""
    cover = np.zeros_like(layout.wall)
    cv2.polylines(
        cover, fixed(layout.rules), False, 255, 1 + (layout.corridor > 16 and dice.chance(0.4)), 8, 4
    )
    cover &= dice.choice([layout.inside, layout.inside, layout.wall, ~layout.wall])
    ink = dice.choice(
        [look.wall, look.floor, (look.wall + look.floor) / 2, BLACK, materials.any_colour(dice)]
    )
    lay(picture, ink, cover, dice.uniform(0.25, 1))


# Each paints the walls, and returns the cover of what counts as wall.
STYLES = {"flat": flat, "pen": pen, "textured": rough, "outlined": outlined, "raised": raised}
