"""Colours and textures."""

import colorsys

import cv2
import numpy as np

from mazeimg.core.picture import Array
from training import assets
from training.canvas import lit, plain, stamp, stroked
from training.dice import Dice

WHITE, BLACK = np.full(3, 255.0), np.zeros(3)


def vivid(dice: Dice) -> Array:
    hue = dice.choice([0, 0, 1 / 3, 1 / 3, 2 / 3, 1 / 6]) if dice.chance(0.5) else dice.random()
    return np.asarray(255 * np.array(colorsys.hsv_to_rgb(hue, dice.uniform(0.65, 1), dice.uniform(0.6, 1))))


def any_colour(dice: Dice) -> Array:
    return np.asarray(
        255 * np.array(colorsys.hsv_to_rgb(dice.random(), dice.random() ** 1.5, dice.random() ** 0.7))
    )


def pale(dice: Dice) -> Array:
    return WHITE if dice.chance(0.5) else dice.uniform(215, 255) - dice.arrays.uniform(0, 30, 3)


def dark(dice: Dice) -> Array:
    return BLACK if dice.chance(0.5) else dice.uniform(0, 60) + dice.arrays.uniform(0, 35, 3)


def unlike(dice: Dice, *others: Array, by: float = 70) -> Array:
    """A colour that differs from each of the others by so much in some channel."""
    while True:
        colour = dice.choice([vivid, vivid, any_colour, any_colour, dark, pale])(dice)
        if all(abs(colour - other).max() >= by for other in others):
            return colour


def floor_and_wall(dice: Dice, colourful: bool) -> tuple[Array, Array]:
    kind = dice.pick(print=1 if colourful else 8, ink=2, night=2, any=4 if colourful else 2, vivid=0.7)
    if kind == "print":
        return pale(dice), dark(dice)
    floor = {"ink": pale, "night": dark, "any": any_colour, "vivid": vivid}[kind](dice)
    return floor, unlike(dice, floor, by=55)


def repeated(tile: Array, side: int, corner: Array) -> Array:
    """A square filled with copies of the tile, one of which has its top left corner as given."""
    rows, cols = ((np.arange(side) - int(corner[1 - axis])) % tile.shape[axis] for axis in (0, 1))
    return np.asarray(tile.take(rows, 0).take(cols, 1))


def photo(dice: Dice, side: int) -> Array:
    whole = dice.choice(assets.photos())
    size = dice.randint(80, min(whole.shape[:2]))
    top, left = (dice.randint(0, length - size) for length in whole.shape[:2])
    return cv2.resize(whole[top : top + size, left : left + size], (side, side))


def tile_relief(dice: Dice, size: int, kind: str | None = None) -> Array:
    """Light and shade on one tile, between about -2 and 2."""
    y, x = (np.indices((size, size), np.float32) + 0.5) / size
    rim = max(dice.uniform(0.05, 0.2), 1 / size)
    match kind or dice.pick(bevel=2, bricks=3, stud=2, hole=1, crate=1, speckles=3, border=2):
        case "bevel":
            return np.asarray(2.0 * (np.minimum(x, y) < rim) - 2.0 * (np.maximum(x, y) > 1 - rim))
        case "bricks":
            courses = dice.randint(2, 4)
            joints = (y * courses % 1 < courses / size) | ((x + np.floor(y * courses) / 2) % 1 < 1 / size)
            return np.asarray(dice.choice([-2.5, 2.5]) * (joints - 0.25))
        case "stud":
            away = np.hypot(x - 0.5, y - 0.5) - dice.uniform(0.22, 0.38)
            return np.asarray(-1.5 * (away < 0) * dice.random() + 5 * (abs(away) < 0.08) * (x - y - 0.2))
        case "hole":
            away = np.hypot(x - 0.5, y - 0.5) - dice.uniform(0.18, 0.34)
            return np.asarray(dice.choice([-2.2, -2.2, 2]) * (away < 0) + 1.2 * (abs(away - 0.08) < 0.05))
        case "crate":
            braces = np.minimum(abs(x - y), abs(x + y - 1)) < rim / 2
            return np.asarray(dice.choice([-2.0, 2.0]) * (braces | (np.minimum(x, y) < rim)))
        case "border":
            return np.asarray(dice.choice([-2.0, 2.0]) * (np.maximum(abs(x - 0.5), abs(y - 0.5)) > 0.5 - rim))
    return dice.clouds(size, dice.uniform(1, size / 3))


def cobbles(dice: Dice, side: int, size: float) -> Array:
    """Light and shade on stones or leaves of about that size, with dark joints."""
    seeds = dice.arrays.random((side, side), np.float32) > 1 / size**2
    stones = cv2.distanceTransformWithLabels(seeds.view(np.uint8), cv2.DIST_L2, 3)[1]
    joints = (stones != np.roll(stones, 1, 0)) | (stones != np.roll(stones, 1, 1))
    return np.asarray(dice.arrays.normal(0.3, 0.7, stones.max() + 1)[stones] - dice.uniform(0, 2.5) * joints)


def textured(
    dice: Dice, side: int, colour: Array, depth: float, unit: float, tiles: tuple[Array, int] | None = None
) -> Array:
    """A surface of that colour, varied by about `depth` levels in a pattern about `unit` pixels large."""
    corner, size = tiles or (np.zeros(2), max(round(unit * dice.scale(0.4, 1.5)), 4))
    match dice.pick(tile=8 if tiles else 3, clouds=3, wood=2, photo=2, checks=1, cobbles=2, sprite=1.5):
        case "tile":
            relief = repeated(tile_relief(dice, size), side, corner)
        case "clouds":
            relief = 0.7 * (
                dice.clouds(side, dice.scale(1, 4)) + dice.clouds(side, unit * dice.scale(0.3, 3))
            )
        case "wood":
            relief = dice.clouds(side, *dice.sample([dice.scale(1.5, 5), dice.scale(20, 120)], 2))
            if dice.chance(0.4):  # Boards or floor tiles.
                relief -= ruled(dice, side, unit * dice.uniform(1.3, 5)) / np.float32(90)
        case "cobbles":
            relief = cobbles(dice, side, max(unit * dice.scale(0.25, 0.8), 3))
        case "sprite":
            piece = dice.choice(assets.sprites())[10:-10, 10:-10, 1]
            grey = cv2.resize(piece, (size, size), interpolation=cv2.INTER_AREA).astype(np.float32)
            relief = repeated((grey - grey.mean()) / (grey.std() + 1), side, corner)
        case "photo":
            grey = cv2.resize(dice.choice(assets.photos()[:3])[..., 0], None, fx=0.5, fy=0.5, interpolation=3)
            relief = repeated((grey - grey.mean()) / grey.std(), side, dice.arrays.uniform(0, 256, 2))
        case _:
            relief = repeated(np.kron([[-0.6, 0.6], [0.6, -0.6]], np.ones((size, size))), side, corner)
    relief = relief.astype(np.float32) * np.float32(depth)
    tint = dice.arrays.uniform(dice.choice([0.7, 0.7, -0.3]), 1.2, 3)
    channels = [relief * np.float32(share) for share in tint]
    return cv2.add(plain(side, colour), cv2.merge(channels), dtype=cv2.CV_8U)


def gradient(dice: Dice, side: int, colour: Array, other: Array) -> Array:
    share = dice.arrays.random((2, dice.randint(2, 4), 1))
    return cv2.resize((colour * share + other * (1 - share)).astype(np.uint8), (side, side))


def patchwork(dice: Dice, side: int, size: float, floor: Array) -> Array:
    """Blocks of a few colours, as of building bricks."""
    colours = np.array([unlike(dice, floor, by=90) for _ in range(dice.randint(2, 5))], np.uint8)
    blocks = colours[dice.arrays.integers(len(colours), size=(int(side / size) + 1,) * 2)]
    return cv2.resize(blocks, (side, side), interpolation=cv2.INTER_NEAREST)


def ruled(dice: Dice, side: int, gap: float) -> Array:
    """The cover of the lines on lined or graph paper."""
    stops = np.arange(dice.uniform(0, gap) - side / 2, 1.5 * side, gap)
    slant = side * dice.choice([0, dice.gauss(0, 0.04)])
    lines = [np.array([(0, stop), (side, stop + slant)]) for stop in stops]
    if dice.chance(0.6):
        lines += [np.array([(stop, 0), (stop - slant, side)]) for stop in stops]
    return stroked(side, lines, 1)


def clutter(dice: Dice, side: int, unit: float) -> Array:
    """Things that lie on each other: sheets, tools and cables, or the panels of a screen."""
    picture, upright = plain(side, any_colour(dice)), dice.chance(0.4)
    for size in sorted((dice.scale(unit / 2, side) for _ in range(dice.randint(4, 30))), reverse=True):
        middle, shape = dice.arrays.uniform(0, side, 2).tolist(), (size, size * dice.scale(0.03, 1))
        angle = dice.choice([0, 90]) if upright else dice.uniform(0, 180)
        colour = dice.choice([any_colour, any_colour, dark, pale])(dice).tolist()
        if dice.chance(0.25):
            cv2.ellipse(
                picture, (middle, (size, size * dice.uniform(0.5, 1)), angle), colour, dice.choice([-1, 2])
            )
        else:
            cv2.fillPoly(
                picture, [cv2.boxPoints((middle, shape, angle)).astype(np.int32)], colour, cv2.LINE_AA
            )
    return picture


def backdrop(dice: Dice, side: int, unit: float) -> Array:
    """A table, a desktop or a page's patterned border."""
    colour = any_colour(dice)
    match dice.pick(plain=4, texture=4, photo=3, clutter=3, sprites=1, swirls=1):
        case "clutter":
            return clutter(dice, side, unit)
        case "texture":
            return textured(dice, side, colour, dice.scale(4, 35), unit)
        case "photo":
            return lit(photo(dice, side), np.full((side, side), dice.uniform(0.4, 1.2)))
        case "sprites":
            size = max(round(unit * dice.uniform(1.5, 4)), 8)
            tile = plain(size + 6, pale(dice))
            stamp(tile, cv2.resize(dice.choice(assets.sprites()), (size, size)), np.full(2, size / 2 + 3))
            return repeated(tile, side, np.zeros(2))
        case "swirls":
            bands = (dice.clouds(side, unit * dice.uniform(1, 4)) * 1.5).astype(int) % 4
            return np.asarray(
                np.array([(any_colour(dice) + pale(dice)) / 2 for _ in range(4)], np.uint8)[bands]
            )
    return plain(side, colour)
