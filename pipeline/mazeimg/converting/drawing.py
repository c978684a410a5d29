"""A maze as a clean, upright drawing, alone or on a page, in the style of the worksheets."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mazeimg import searching
from mazeimg.core.blueprint import Blueprint
from mazeimg.core.errors import UsageError
from mazeimg.core.graph import Graph
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.making import drawing, formats, grids, lettering, pages
from mazeimg.making.drawing import FINISH, START, Colours
from mazeimg.making.figures import Figure, Lines, Part, Polygon, check_size
from mazeimg.making.pages import Style

_DOT = 0.22
"""The radius of the dot on an end, in pitches."""
_ROUTE = 0.3
"""The answer's width, in pitches."""
_TUBE = 0.3
"""Where there are bridges, the corridors' outlines lie so many pitches from their middles."""
_MOST_OPEN = 0.25
"""Blocks with more of their border open get a frame, or the paper round them would be floor."""
_HAIR = 1 / 8
"""In pixels: half of the finer pixel that `figures.image` draws with."""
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
        floor = self.blueprint.floor
        return bool(np.r_[floor[0], floor[-1], floor[:, 0], floor[:, -1]].mean() > _MOST_OPEN)

    @cached_property
    def grid(self) -> grids.Grid:
        """A grid of the same size, by which the worksheets' code lays out the page."""
        return grids.rect(*np.maximum(self._placement[2], 1).astype(int).tolist())

    def _placed(self, cells: Array) -> Array:
        scale, origin, _ = self._placement
        return np.asarray(cells * scale + origin)

    def parts(self, origin: Array, pitch: float, wall: float, colours: Colours, solved: bool) -> list[Part]:
        """The maze with its `0, 0` at `origin`, in pixels."""
        blueprint = self.blueprint

        def placed(cells: Array) -> Array:
            return np.asarray(self._placed(cells) * pitch + origin)

        parts: list[Part]
        if blueprint.bridges.any():
            parts = [Lines(colours.wall, wall, placed(_tubes(blueprint.floor, blueprint.bridges)))]
        elif blueprint.has_rooms:
            runs = formats.wall_runs(blueprint.floor | ~blueprint.inside).reshape(-1, 2, 2)
            parts = [Lines(colours.wall, wall, placed(runs[(runs[:, 0] != runs[:, 1]).any(axis=1)]))]
        elif blueprint.has_lattice:
            frame = int(self._is_framed)
            boxes = formats.wall_runs(np.pad(blueprint.floor | ~blueprint.inside, frame)) - frame
            corners = placed((boxes + np.array([-0.5, -0.5, 0.5, 0.5]))[:, _BOX])
            parts = [Polygon(colours.wall, each) for each in corners]
        else:
            from mazeimg.converting import tracing

            if (lines := tracing.walls(blueprint)) is not None:
                parts = [Lines(colours.wall, wall, placed(line)[None]) for line in lines]
            else:
                rings = tracing.outlines(blueprint)
                parts = [
                    Polygon(colours.wall if solid else colours.floor, placed(ring)) for ring, solid in rings
                ]
        if solved:
            parts.append(Lines(colours.route, _ROUTE * pitch, placed(self._route)[None]))
        marks = [(START, blueprint.start, -1), *((FINISH, end, 1) for end in blueprint.ends[:1])]
        return parts + [
            Polygon(colour, self._mark(at, way, wall / pitch) * pitch + origin)
            for colour, at, way in marks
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
    rooms = np.argwhere(floor[1::2, 1::2])[:, ::-1] * 2 + 1
    lines = []
    for way in _WAYS:
        is_open = floor[tuple((rooms + way).T[::-1])]
        is_closed = ~is_open | (bridges[tuple(rooms.T[::-1])] & bool(way[1]))
        front, side = 2 * _TUBE * way, 2 * _TUBE * way[::-1]
        lines.append(rooms[is_closed, None] + [front - side, front + side])
        lines += [rooms[is_open, None] + [front + sign * side, way + sign * side] for sign in (-1, 1)]
    return np.vstack(lines)


def crisp(figure: Figure) -> Figure:
    """The figure with its boxes a hair smaller, since filling one as pixels takes in its far edges."""
    parts = [
        part._replace(corners=part.corners - _HAIR * np.sign(part.corners - part.corners.mean(axis=0)))
        if isinstance(part, Polygon) and len(part.corners) == len(_BOX)
        else part
        for part in figure.parts
    ]
    return replace(figure, parts=parts)


def alone(sketch: Sketch, style: Style, solved: bool) -> Figure:
    """The maze in a picture of its own."""
    scale, wall = drawing.widths(sketch.grid, style.scale, style.wall)
    size = check_size(*drawing.extent(sketch.grid) * (scale + wall))
    origin = drawing.origin_alone(sketch.grid, scale, wall)
    if sketch.blueprint.has_lattice and not sketch.blueprint.has_rooms:
        origin = np.floor(origin)  # Blocks are crisp on the pixels' edges, where lines are on their middles.
    return Figure(*size, style.colours.floor, sketch.parts(origin, scale + wall, wall, style.colours, solved))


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
    parts = sketch.parts(origin, layout.pitch, layout.wall, style.colours, solved)
    return Figure(page.width, page.height, page.background, [*page.parts, floor, *parts])
