"""A maze as a clean, upright drawing, alone or on a page, in the style of the worksheets."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image

from mazeimg import searching
from mazeimg.core import border
from mazeimg.core.blueprint import Blueprint
from mazeimg.core.errors import UsageError
from mazeimg.core.graph import Graph
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import rounded
from mazeimg.making import drawing, figures, formats, grids, lettering, pages
from mazeimg.making.drawing import FINISH, START, Colours
from mazeimg.making.figures import Figure, Lines, Part, Polygon, check_size
from mazeimg.making.pages import Style

_DOT = 0.22
"""The radius of the dot on an end, in pitches."""
_ROUTE = 0.3
"""The answer's width, in pitches."""
_TUBE, _OUTLINE = 0.37, 0.6
"""Where there are bridges, the corridors' outlines lie so many pitches from their middles, and are so many
walls thick. With wider gaps, those would pass for corridors."""
_MOST_OPEN = 0.25
"""Blocks with more of their border open get a frame, or the paper round them would be floor."""
_WAYS = np.array([(0, -1), (0, 1), (-1, 0), (1, 0)])
_BOX = np.array([(0, 1), (2, 1), (2, 3), (0, 3)])
"""The corners of a box, as indices into its left, top, right and bottom."""


@dataclass(frozen=True, eq=False)
class Sketch:
    """A blueprint's shapes in pitches, from its top left. A pitch is a room, a block or a corridor."""

    blueprint: Blueprint

    @cached_property
    def _placement(self) -> tuple[float, Array, Array]:
        """The pitches to a cell, the place of cell `0, 0`'s middle, and the size of the whole."""
        blueprint = self.blueprint
        if blueprint.has_rooms:
            return 0.5, np.zeros(2), np.subtract(blueprint.size, 1) / 2
        if blueprint.has_lattice:
            frame = int(self._is_framed)
            return 1, np.full(2, 0.5 + frame), np.add(blueprint.size, 2 * frame)
        places = np.argwhere(blueprint.inside)[:, ::-1]
        scale = 1 / blueprint.board.span
        size = np.ceil(np.ptp(places, axis=0) * scale)
        return scale, size / 2 - (places.min(axis=0) + places.max(axis=0)) / 2 * scale, size

    @cached_property
    def _is_framed(self) -> bool:
        return bool(border.rim_values(self.blueprint.floor).mean() > _MOST_OPEN)

    @cached_property
    def grid(self) -> grids.Grid:
        """One cell as large as the maze, by which the worksheets' code lays out the page."""
        cell, size = grids.rect(1), np.maximum(self._placement[2], 1)
        return replace(cell, centres=cell.centres * size, posts=cell.posts * size)

    def _placed(self, cells: Array) -> Array:
        scale, origin, _ = self._placement
        return np.asarray(cells * scale + origin)

    @cached_property
    def solid(self) -> Mask:
        """On a lattice, the cells that are drawn: blocks with any frame, or walls but for lone posts."""
        blueprint = self.blueprint
        walls = blueprint.inside > blueprint.floor
        if not blueprint.has_rooms:
            return np.pad(walls, int(self._is_framed), constant_values=True)
        return walls & border.beside(walls)

    def walls(self, origin: Array, pitch: float, wall: float, colours: Colours) -> list[Part]:
        """The walls, with the maze's `0, 0` at `origin`, in pixels."""
        blueprint = self.blueprint

        def placed(cells: Array) -> Array:
            return np.asarray(self._placed(cells) * pitch + origin)

        if blueprint.bridges.any():
            return [Lines(colours.wall, _OUTLINE * wall, placed(_tubes(blueprint.floor, blueprint.bridges)))]
        if blueprint.has_rooms:
            return [Lines(colours.wall, wall, placed(formats.wall_runs(~self.solid).reshape(-1, 2, 2)))]
        if blueprint.has_lattice:
            boxes = formats.wall_runs(~self.solid) + np.array([0, 0, 1, 1])
            return [Polygon(colours.wall, corners) for corners in boxes[:, _BOX] * pitch + origin]

        from mazeimg.converting import tracing

        if (lines := tracing.walls(blueprint)) is not None:
            return [Lines(colours.wall, wall, placed(line)[None]) for line in lines]
        rings = tracing.outlines(blueprint)
        return [Polygon(colours.wall if is_wall else colours.floor, placed(ring)) for ring, is_wall in rings]

    def marks(self, origin: Array, pitch: float, wall: float, colours: Colours, solved: bool) -> list[Part]:
        """The route if it is to be solved, and the marks at the ends."""
        parts: list[Part] = []
        if solved:
            parts.append(
                Lines(colours.route, _ROUTE * pitch, self._placed(self._route)[None] * pitch + origin)
            )
        ends = [(START, self.blueprint.start, -1), *((FINISH, end, 1) for end in self.blueprint.ends[:1])]
        return parts + [
            Polygon(colour, self._mark(at, way, wall / pitch) * pitch + origin)
            for colour, at, way in ends
            if at
        ]

    def _mark(self, cell: Point, way: int, wall: float) -> Array:
        """An arrow that leads into an opening or out of it, a whole block, or else a dot."""
        blueprint, middle = self.blueprint, self._placed(np.array(cell))
        if blueprint.has_rooms and not blueprint.bridges.any() and not (cell[0] % 2 and cell[1] % 2):
            beyond = ~np.pad(blueprint.inside, 1)[tuple((np.add(cell, 1) + _WAYS).T[::-1])]
            if beyond.any():
                return drawing.arrow(self.grid, middle, _WAYS[beyond.argmax()], way, wall)
        if blueprint.has_lattice and not blueprint.has_rooms:
            return np.asarray(np.r_[middle - 0.5, middle + 0.5][_BOX])
        angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
        return np.asarray(middle + _DOT * np.column_stack([np.cos(angles), np.sin(angles)]))

    @cached_property
    def _route(self) -> Array:
        """The shortest way by plain steps, which keeps to the middle of a traced corridor."""
        blueprint, costs = self.blueprint, None
        if not blueprint.has_lattice:
            from mazeimg.core.masks import clearance

            costs = 1 + (blueprint.board.span / np.maximum(clearance(blueprint.floor), 1)) ** 2
        if blueprint.start and blueprint.ends:
            bridges = blueprint.bridges if blueprint.bridges.any() else None
            graph = Graph.of(blueprint.floor, 4 if costs is None else "octile", costs, bridges=bridges)
            if len(cells := searching.find_route(graph, blueprint.start, blueprint.ends).cells):
                return cells
        raise UsageError("--answers needs a route, and none joins a start and an end: see `mazeimg solve`")


def _tubes(floor: Mask, bridges: Mask) -> Array:
    """The outlines of corridors that cross on bridges, as `(N, 2, 2)` cells. Rows pass over columns."""
    wide, over = np.pad(floor, 1), np.pad(bridges, 1)
    lines = np.zeros(np.add(floor.shape, wide.shape) - 1, np.uint8)  # The cells, and the edges round them.
    lines[1::2, ::2] = wide[1:-1, 1:] != wide[1:-1, :-1]
    lines[::2, 1::2] = ((wide[1:] != wide[:-1]) | over[1:] | over[:-1])[:, 1:-1]
    lines[::2, ::2] = border.beside(lines.view(bool))[::2, ::2]
    edges = formats.wall_runs(lines == 0).reshape(-1, 2, 2) // 2  # Edge n lies before cell n.
    return np.asarray(np.where(edges % 2, edges - 2 * _TUBE, edges - 1 + 2 * _TUBE))


def _frame(sketch: Sketch, style: Style) -> tuple[tuple[int, int], Array, int, int]:
    """The size of the maze's own picture, the place of its `0, 0`, its pitch and its walls' width."""
    scale, wall = drawing.widths(sketch.grid, style.scale, style.wall)
    origin = drawing.origin_alone(sketch.grid, scale, wall)
    if sketch.blueprint.has_lattice and not sketch.blueprint.has_rooms:
        origin = np.floor(origin)  # Blocks are crisp on the pixels' edges, where lines are on their middles.
    return check_size(*drawing.extent(sketch.grid) * (scale + wall)), origin, scale + wall, wall


def alone(sketch: Sketch, style: Style, solved: bool) -> Figure:
    """The maze in a figure of its own."""
    size, origin, pitch, wall = _frame(sketch, style)
    walls = sketch.walls(origin, pitch, wall, style.colours)
    return Figure(
        *size, style.colours.floor, walls + sketch.marks(origin, pitch, wall, style.colours, solved)
    )


def pixels(sketch: Sketch, style: Style, solved: bool) -> Image.Image:
    """The same as a picture. A lattice's walls are whole pixels, which is exact and many times as quick."""
    blueprint = sketch.blueprint
    if not blueprint.has_lattice or blueprint.bridges.any():
        return figures.image(alone(sketch, style, solved))
    size, origin, pitch, wall = _frame(sketch, style)
    marks = sketch.marks(origin, pitch, wall, style.colours, solved)
    blocks = [] if blueprint.has_rooms else [mark for mark in marks if isinstance(mark, Polygon)]
    image = figures.image(Figure(*size, style.colours.floor, marks[: len(marks) - len(blocks)]))
    for block in blocks:
        image.paste(block.colour, tuple(block.corners[::2].round().astype(int).ravel().tolist()))
    widths = (wall, pitch - wall) if blueprint.has_rooms else (pitch,)
    down, across = (np.resize(widths, side) for side in sketch.solid.shape)
    walls = Image.fromarray(sketch.solid.repeat(across, axis=1).repeat(down, axis=0))
    image.paste(style.colours.wall, rounded(origin - wall / 2 * blueprint.has_rooms), walls)
    return image


def on_page(sketch: Sketch, style: Style, font: lettering.FontFile | None, solved: bool) -> Figure:
    """The maze on a page, under any title and name line."""
    title, label = (
        lettering.typeset(text, flag, font) if text else None
        for text, flag in (
            (style.title, "--title"),
            ("Answer" if solved else style.name_label, "--name-label"),
        )
    )
    layout = pages.oriented(
        pages.Layout(sketch.grid, style.paper or "a4", 1, title, label, solved, style.wall)
    )
    page, middle = layout.figure([], style.colours), layout.places[0].mean(axis=0)
    half = drawing.extent(sketch.grid) * layout.pitch / 2
    floor = Polygon(style.colours.floor, np.r_[middle - half, middle + half][_BOX])
    origin = middle - np.reshape(sketch.grid.box, (2, 2)).mean(axis=0) * layout.pitch
    where = origin, layout.pitch, layout.wall, style.colours
    parts = sketch.walls(*where) + sketch.marks(*where, solved)
    return Figure(page.width, page.height, page.background, [*page.parts, floor, *parts])
