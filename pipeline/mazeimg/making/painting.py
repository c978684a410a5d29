"""The inverse of a recipe: put bytes along a path, and noise on the rest of the floor."""

from __future__ import annotations

from random import Random

import numpy as np

from mazeimg.core.picture import Array, Mask, Picture, channel, eight_bit, grey_palette
from mazeimg.extracting.recipe import MIRRORED, Recipe
from mazeimg.making import chance

_BLACK, _WHITE, _CLEAR = (0, 0, 0, 255), (255, 255, 255, 255), (255, 255, 255, 0)
_FEW_VALUES = 64


def point_bits(recipe: Recipe) -> int:
    return len(recipe.channels) * (recipe.bits or 8)


def capacity(points: int, recipe: Recipe) -> int:
    """How many bytes a path of so many points holds."""
    return len(range(recipe.offset, points, recipe.step)) * point_bits(recipe) // 8


def points_for(size: int, recipe: Recipe) -> int:
    """The shortest path that holds so many bytes."""
    return recipe.offset + max(-(-8 * size // point_bits(recipe)) - 1, 0) * recipe.step + 1


def unpack(data: bytes, recipe: Recipe) -> Array:
    """The values that `recipe` reads as `data`, a row for each point. The last row is filled with zeros."""
    ordered = data.translate(MIRRORED) if recipe.bit_order == "lsb" else data
    bits, width = np.unpackbits(np.frombuffer(ordered, np.uint8)), recipe.bits or 8
    bits = np.pad(bits, (0, -len(bits) % point_bits(recipe)))
    return (np.packbits(bits.reshape(-1, width), axis=1) >> (8 - width)).reshape(-1, len(recipe.channels))


def values(data: bytes, recipe: Recipe, floor: Mask, path: Array, raw: bool, rng: Random) -> Array:
    """A row of values for each pixel of `floor`, in its order.

    The noise is drawn from the data's own values, or a text would stand out from it. Only on the path of raw
    data is it uniform, since there nothing else says where the data ends.
    """

    def draw(rows: Array, count: int) -> Array:
        return rows.take((chance.draws(count, rng) * len(rows)).astype(np.intp), axis=0)

    ended = raw and capacity(len(path), recipe) > len(data)
    own = unpack(data + b"\0" * ended, recipe)
    if raw or len(own) < _FEW_VALUES:
        levels = np.arange(1 << (recipe.bits or 8), dtype=np.uint8)
        along = draw(levels, len(path) * own.shape[1]).reshape(len(path), -1)
    else:
        along = draw(own, len(path))
    recipe.select(along)[: len(own)] = own
    places = np.flatnonzero(floor)
    everywhere = draw(along, len(places))
    everywhere[np.searchsorted(places, path @ (1, floor.shape[1]))] = along
    return everywhere


def blank(floor: Mask, recipe: Recipe) -> Picture:
    """The maze in two colours that no value of the recipe's bits can confuse."""
    if recipe.channels == "i":  # Many indices for one white, and one more for the wall.
        wall = 1 << (recipe.bits or 8)
        palette = np.array([_WHITE] * wall + [_BLACK], np.uint8)
        return Picture(np.where(floor, np.uint8(0), np.uint8(wall)), palette, "P")
    colours = (_BLACK, _WHITE)
    if recipe.bits is None:
        colours = (_CLEAR if recipe.channels in ("rgb", "bgr", "l") else _WHITE, _BLACK)
    return Picture(floor.astype(np.uint8), np.array(colours, np.uint8), "P")


def paint(base: Picture, floor: Mask, rows: Array, recipe: Recipe) -> Picture:
    """`base` with `rows` in the recipe's bits of its floor, in the smallest mode that holds it."""
    if recipe.channels == "i":
        indices = base.data.copy()
        indices[floor] = rows[:, 0]
        return Picture(indices, base.palette, "P")
    colours = eight_bit(base.colours())
    rgba = np.dstack([colours[..., :3], channel(colours, "a")])
    pixels, kept = rgba[floor], 0xFF << (recipe.bits or 8) & 0xFF
    for name, column in zip(recipe.channels, rows.T, strict=True):
        targets = [0, 1, 2] if name == "l" else ["rgba".index(name)]
        pixels[:, targets] = (channel(pixels, name) & kept | column)[:, None]
    rgba[floor] = pixels
    if rgba[..., 3].min() < 255:
        return Picture(rgba, None, "RGBA")
    if recipe.channels == "l" and (rgba[..., 1:3] == rgba[..., :1]).all():
        return Picture(rgba[..., 0].copy(), grey_palette(), "L")
    return Picture(rgba[..., :3].copy())
