"""A perfect maze whose solution is as long as asked: lay the route, then carve the dead ends round it."""

from __future__ import annotations

from random import Random

import numpy as np

from mazeimg.core.picture import Array, Mask, Point
from mazeimg.making import algorithms, chance, formats, grids
from mazeimg.searching import find_path

SHARE = 0.75
"""Of the cells, how many a route can be relied on to take."""

_WITHHELD = 0.09
"""Cells kept from the detours while there is room, so that dead ends lie all along the route."""


def ends(cols: int, rows: int) -> tuple[Point, Point]:
    """The openings: top right and bottom left, as in the Python Challenge."""
    return (2 * cols - 1, 0), (1, 2 * rows)


def long_maze(cols: int, rows: int, points: int, rng: Random) -> tuple[Mask, Array]:
    """A maze's mask and its solution, which has at least `points` points if there is room for them."""
    mask = _mask(cols, rows, algorithms.dfs(grids.rect_neighbours(cols, rows), rng))
    path = find_path(mask, *ends(cols, rows))
    if len(path) >= points:
        return mask, path
    route = path[1::2] // 2 @ (1, cols)
    wanted = -(-(points - len(path)) // 4)
    for withheld in (_WITHHELD, 0):
        links = _with_detours(
            route, chance.draws(cols * rows, rng).reshape(rows, cols) >= withheld, wanted, rng
        )
        if len(links) >= len(route) - 1 + 2 * wanted:
            break
    branches = algorithms.dfs(grids.rect_neighbours(cols, rows), rng, np.append(links[:, 0], route[-1]))
    mask = _mask(cols, rows, np.vstack([links, branches]))
    return mask, find_path(mask, *ends(cols, rows))


def _mask(cols: int, rows: int, links: Array) -> Mask:
    mask = formats.to_mask(cols, rows, links)
    for x, y in ends(cols, rows):
        mask[y, x] = True
    return mask


def _with_detours(route: Array, usable: Mask, wanted: int, rng: Random) -> Array:
    """The links of a route after `wanted` pushes sideways over two usable cells, or as many as fit.

    A link `a-b` becomes `a-c-d-b`, whose three links may be pushed in their turn. Many are pushed in a round.
    """
    cols = usable.shape[1]
    stride, free = cols + 2, np.pad(usable, 1).ravel()
    cells = (route // cols + 1) * stride + route % cols + 1
    free[cells] = False
    onward, claims = np.zeros((2, len(free)), np.int32)
    onward[cells[:-1]] = cells[1:]
    active = cells[:-1]
    while wanted and len(active):
        after = onward[active]
        side = stride + 1 - abs(after - active)
        left, right = (free[active + way] & free[after + way] for way in (-side, side))
        active, after, side, left, right = (part[left | right] for part in (active, after, side, left, right))
        draw = chance.draws(len(active), rng)
        side = np.where(left & (~right | (draw < 0.125)), -side, side)
        tried = np.flatnonzero(draw < 0.25)  # Were all pushed at once, they would grow into straight combs.
        tried = tried[chance.shuffled(len(tried), rng)]
        pair = np.column_stack([active[tried], after[tried]]) + side[tried, None]
        turn = np.arange(1, len(tried) + 1, dtype=np.int32)
        claims[pair] = 0
        np.maximum.at(claims, pair.ravel(), turn.repeat(2))
        won = np.flatnonzero((claims[pair] == turn[:, None]).all(axis=1))[:wanted]
        (first, second), pushed = pair[won].T, tried[won]
        onward[active[pushed]], onward[first], onward[second] = first, second, after[pushed]
        free[first] = free[second] = False
        active, wanted = np.concatenate([active, first, second]), wanted - len(won)
    linked = np.flatnonzero(onward)
    ys, xs = np.divmod(np.column_stack([linked, onward[linked]]), stride)
    links: Array = (ys - 1) * cols + xs - 1
    return links
