"""Square, round, hexagonal and triangular cells, as a graph with a place for each cell and wall.

Lengths are in corridors: a square's side, a ring's depth, a hexagon's width and a triangle's height are 1.
As in a picture, `x` runs right and `y` down.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mazeimg.core.errors import one_of
from mazeimg.core.picture import Array, Mask
from mazeimg.making.algorithms import OUTSIDE

SHAPES = ("rect", "round", "hex", "triangle")
_ROOT_3 = math.sqrt(3)
PITCH = {"rect": (1.0, 1.0), "hex": (1.0, _ROOT_3 / 2), "triangle": (1 / _ROOT_3, 1.0)}
"""How far apart the columns and the rows of cells are."""
_ARC_ERROR = 0.004  # How far a chord may stray from its arc: 0.04 mm where corridors are 10 mm wide.


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells, and every wall that could stand between two of them or between one and the outside."""

    shape: str
    centres: Array
    """`(cells, 2)`: the `x, y` of each cell's middle. A round grid lies about `0, 0`."""
    posts: Array
    """`(posts, 2)`: the `x, y` of the points where walls meet."""
    walls: Array
    """`(walls, 2)`: the cell on each side of a wall. The second is `OUTSIDE` for an outer wall."""
    spans: Array
    """`(walls, 2)`: the posts that a wall runs between, clockwise round its first cell."""
    cut: bool = False
    """Whether it is cut to the outline of something."""

    def __repr__(self) -> str:
        return f"<Grid of {len(self.centres)} {self.shape} cells>"

    @cached_property
    def neighbours(self) -> Array:
        """The table that `algorithms` carve."""
        return table(self.walls[self.walls[:, 1] != OUTSIDE], len(self.centres))

    @cached_property
    def outer(self) -> Array:
        """The walls that have a cell on one side only, those of holes too."""
        return np.flatnonzero(self.walls[:, 1] == OUTSIDE)

    @cached_property
    def curved(self) -> Mask:
        """Which walls are arcs about `0, 0`."""
        radii = np.hypot(*self.posts.T)[self.spans]
        return np.asarray(np.isclose(radii[:, 0], radii[:, 1]) & (self.shape == "round"))

    @cached_property
    def middles(self) -> Array:
        """`(walls, 2)`: the point half way along each wall."""
        first, last = self.posts[self.spans.T]
        middles: Array = (first + last) / 2
        arcs = self.curved
        middles[arcs] *= (np.hypot(*first[arcs].T) / np.hypot(*middles[arcs].T))[:, None]
        return middles

    @cached_property
    def borders(self) -> list[Array]:
        """The outer walls as closed rounds: first the outline, clockwise, then the edge of each hole."""
        leaving: dict[int, list[int]] = {}
        for wall in self.outer.tolist():
            leaving.setdefault(int(self.spans[wall, 0]), []).append(wall)

        def turn(wall: int, onward: int) -> float:
            (x, y), (to_x, to_y) = np.diff(self.posts[self.spans[[wall, onward]]], axis=1)[:, 0]
            return math.atan2(x * to_y - y * to_x, x * to_x + y * to_y)

        rounds, seen = [], set()
        for wall in self.outer.tolist():
            walls = []
            while wall not in seen:
                seen.add(wall)
                walls.append(wall)
                # Where cells touch at a post alone, the leftmost way keeps to the same stretch of outside.
                ways = leaving[int(self.spans[wall, 1])]
                wall = ways[int(np.argmin([turn(wall, way) for way in ways])) if len(ways) > 1 else 0]
            if walls:
                rounds.append(np.array(walls))
        return sorted(rounds, key=lambda walls: self.middles[walls, 0].min())

    @cached_property
    def narrowest(self) -> float:
        """The least room that a route has: the gap that the shortest wall leaves, or else a corridor."""
        first, last = self.posts[self.spans.T]
        return min(float(np.hypot(*(last - first).T).min()), 1.0)

    @cached_property
    def box(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        points = np.vstack([self.posts[self.spans[self.outer, 0]], self.middles[self.outer]])
        (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return left, top, right, bottom

    def line(self, wall: int) -> Array:
        """A wall as a polyline."""
        ends: Array = self.posts[self.spans[wall]]
        return arcs(ends[:1], ends[1:])[0] if self.curved[wall] else ends

    def outline(self) -> Array:
        """The polygon round all cells."""
        return np.vstack([self.line(wall)[:-1] for wall in self.borders[0]])

    def _keys(self, pairs: Array) -> Array:
        first, second = pairs.astype(np.int64).T
        return np.asarray(np.minimum(first, second) * (len(self.centres) + 1) + np.maximum(first, second))

    @cached_property
    def _index(self) -> tuple[Array, Array]:
        keys = self._keys(self.walls)
        return np.sort(keys), keys.argsort()

    def between(self, pairs: Array) -> Array:
        """The wall between each pair of neighbouring cells."""
        keys, walls = self._index
        return walls[np.searchsorted(keys, self._keys(pairs))]

    def only(self, kept: Mask) -> Grid:
        """The grid of the cells that `kept` marks."""
        numbers = np.append(np.where(kept, np.cumsum(kept) - 1, OUTSIDE), OUTSIDE)
        walls = numbers[self.walls]
        turned = walls[:, :1] == OUTSIDE
        walls, spans = (np.where(turned, pairs[:, ::-1], pairs) for pairs in (walls, self.spans))
        left = walls[:, 0] != OUTSIDE
        return replace(self, centres=self.centres[kept], walls=walls[left], spans=spans[left], cut=True)


def table(pairs: Array, count: int) -> Array:
    """A row for each of `count` cells, with those that `pairs` join it to and then `OUTSIDE`.

    >>> table(np.array([[0, 1], [1, 2]]), 3).tolist()
    [[1, -1], [0, 2], [1, -1]]
    """
    cells, behind = np.divmod(np.sort(np.append(pairs @ (count, 1), pairs @ (1, count))), count)
    sides = np.arange(len(cells)) - np.searchsorted(cells, cells)
    rows = np.full((count, sides.max(initial=0) + 1), OUTSIDE, np.intc)
    rows[cells, sides] = behind
    return rows


def arcs(first: Array, last: Array) -> tuple[Array, Array]:
    """Arcs the short way about `0, 0`, between pairs of points: all their points, and how many each has."""
    starts, ends = first @ (1, 1j), last @ (1, 1j)
    angles = np.angle(ends * starts.conj())
    chords = np.ceil(abs(angles) * np.sqrt(abs(starts) / (8 * _ARC_ERROR))).clip(1).astype(int)
    arc = np.arange(len(chords)).repeat(chords + 1)
    step = np.arange(len(arc)) - np.searchsorted(arc, arc)
    points = starts[arc] * np.exp(1j * angles[arc] * step / chords[arc])
    return np.column_stack([points.real, points.imag]), chords + 1


def _joined(shape: str, centres: Array, posts: Array, cells: Array, spans: Array) -> Grid:
    """The grid whose `cells` have the sides `spans`, clockwise. Two cells with one side share a wall."""
    keys = np.sort(spans, axis=1) @ (len(posts), 1)
    _, first, wall = np.unique(keys, return_index=True, return_inverse=True)
    walls = np.column_stack([cells[first], np.full(len(first), OUTSIDE)])
    again = first[wall] != np.arange(len(keys))
    walls[wall[again], 1] = cells[again]
    return Grid(shape, centres, posts, walls, spans[first])


def _tiled(shape: str, corners: Array, unit: tuple[float, float]) -> Grid:
    """The grid of polygons whose `(cells, sides, 2)` corners, clockwise, are whole numbers of `unit`."""
    corners = corners - corners.min(axis=(0, 1))
    stride = corners[..., 0].max() + 1
    places, numbers = np.unique(corners @ (1, stride), return_inverse=True)
    posts = np.column_stack(np.divmod(places, stride)[::-1]) * unit
    spans = np.stack([numbers, np.roll(numbers, -1, axis=1)], axis=-1).reshape(-1, 2)
    cells = np.arange(len(corners)).repeat(corners.shape[1])
    return _joined(shape, corners.mean(axis=1) * unit, posts, cells, spans)


def rect_neighbours(cols: int, rows: int) -> Array:
    """The cells above, right of, below and left of each square: all that carving needs of a large grid.

    >>> rect_neighbours(2, 1).tolist()
    [[-1, 1, -1, -1], [-1, -1, -1, 0]]
    """
    cells = np.pad(np.arange(cols * rows, dtype=np.intc).reshape(rows, cols), 1, constant_values=OUTSIDE)
    sides = cells[:-2, 1:-1], cells[1:-1, 2:], cells[2:, 1:-1], cells[1:-1, :-2]
    return np.stack(sides, axis=-1).reshape(-1, 4)


def rect(cols: int, rows: int | None = None) -> Grid:
    """Squares, numbered row by row."""
    y, x = np.indices((rows or cols, cols)).reshape(2, -1)
    return _tiled("rect", np.column_stack([x, y])[:, None] + [(0, 0), (1, 0), (1, 1), (0, 1)], (1.0, 1.0))


def hexagons(cols: int, rows: int | None = None) -> Grid:
    """Rows of hexagons or, given one number, a hexagon with so many along each side."""
    if rows is None:
        y, x = np.indices((2 * cols - 1, 4 * cols - 3)).reshape(2, -1)
        indent = abs(y - cols + 1)
        inside = ((x - indent) % 2 == 0) & (indent <= x) & (x <= 4 * cols - 4 - indent)
        x, y = x[inside], y[inside]
    else:
        y, x = np.indices((rows, cols)).reshape(2, -1)
        x = 2 * x + y % 2
    corners = [(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)]
    return _tiled("hex", np.column_stack([x, 3 * y])[:, None] + corners, (0.5, 0.5 / _ROOT_3))


def triangles(cols: int, rows: int | None = None) -> Grid:
    """Rows of triangles, two or more to a row, or, given one number, a triangle of so many rows."""
    if rows is None:
        y, x = np.indices((cols, 2 * cols - 1)).reshape(2, -1) - [[0], [cols - 1]]
        x, y = x[abs(x) <= y], y[abs(x) <= y]
    else:
        y, x = np.indices((rows, max(cols, 2))).reshape(2, -1)
    upright = ((x + y) % 2 == 0)[:, None, None]
    corners = np.where(upright, [(0, 0), (1, 1), (-1, 1)], [(-1, 0), (1, 0), (0, 1)])
    return _tiled("triangle", np.column_stack([x, y])[:, None] + corners, (1 / _ROOT_3, 1.0))


def rings(count: int) -> Grid:
    """So many rings round a middle room, which is cell 0. Cells split in two where they grow too wide."""
    sizes = [6]
    for radius in range(2, count + 1):
        sizes.append(sizes[-1] * round(2 * math.pi * radius / sizes[-1]))
    sizes.append(sizes[-1])  # The posts on each circle: one for each cell of the ring outside it.
    firsts = np.cumsum([0, *sizes])

    def circle(radius: float, size: int, shift: float) -> Array:
        angles = 2 * np.pi * (np.arange(size) + shift - 0.5 * size / sizes[-1]) / size
        return np.column_stack([radius * np.sin(angles), -radius * np.cos(angles)])

    def post(ring: int, place: Array) -> Array:
        return np.asarray(firsts[ring] + place % sizes[ring])

    place = np.arange(sizes[0])
    sides = [(0 * place, post(0, place), post(0, place + 1))]
    for ring in range(count):
        place, split = np.arange(sizes[ring]), sizes[ring + 1] // sizes[ring]
        outward = [post(ring + 1, split * place + part) for part in range(split + 1)]
        corners = [post(ring, place), *outward, post(ring, place + 1)]
        cells = 1 + firsts[ring] + place
        sides += [(cells, corner, corners[(at + 1) % len(corners)]) for at, corner in enumerate(corners)]
    cells, first, last = np.hstack(sides)
    posts = np.vstack([circle(ring + 1, size, 0) for ring, size in enumerate(sizes)])
    centres = np.vstack([(0, 0), *(circle(ring + 1.5, size, 0.5) for ring, size in enumerate(sizes[:-1]))])
    return _joined("round", centres, posts, cells, np.column_stack([first, last]))


def count(shape: str, cols: int, rows: int | None = None) -> int:
    """How many cells `make` would give or, for a round grid, about how many."""
    return cols * (rows or cols * {"round": 3, "hex": 3}.get(shape, 1))


def make(shape: str, cols: int, rows: int | None = None) -> Grid:
    """The grid of a shape. A round one has `cols` rings.

    >>> [len(make(shape, 3).centres) for shape in SHAPES]
    [9, 43, 19, 9]
    """
    one_of("--shape", shape, SHAPES)
    if shape == "round":
        return rings(cols)
    return {"rect": rect, "hex": hexagons, "triangle": triangles}[shape](cols, rows)
