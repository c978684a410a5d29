"""One guess at the walls, judged as a maze: how much it looks like one, and how well the ends fit."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mazeimg.errors import MazeError, UsageError
from mazeimg.model import Layout, Maze, Options, Reading, join
from mazeimg.picture import Mask, Picture, Point
from mazeimg.stages.classify import ink as inks
from mazeimg.stages.locate import ends, points
from mazeimg.stages.locate.drawing import outline, plan
from mazeimg.stages.locate.drawing.shapes import (
    Pieces,
    around,
    depth,
    grow,
    labels_of,
)
from mazeimg.stages.locate.drawing.surveying import survey

_CLEARANCE = 0.3
"""The route keeps this share of a corridor's width from the walls, where it can."""
OPEN_GROUND = 0.15
"""A maze with more than this share far from every wall has probably lost some."""
_FIELD = 0.4
"""The quality of an open field at best, so that any fair maze beats it."""
BLOCKED, _NO_ENDS = 0.78, 0.55
"""What a guess is worth, against one with a clear route, when its ends are apart or not found."""


class Verdict(NamedTuple):
    reading: Reading
    ink: inks.Ink
    quality: float
    """How much the walls look like a maze's, from 0 to 1, whatever the ends."""
    outcome: float
    """How well the ends fit, from 0 to 1."""
    cells: float
    """The length of the corridors that the ends reach, in corridor widths."""
    reach: float
    connected: bool
    wall_pieces: int
    hidden_walls: bool
    floor_share: float
    open_ground: float
    """The share of the maze that is far from every wall."""

    @property
    def sound(self) -> bool:
        return self.quality > 0.65 and self.reach > 0.8 and self.cells > 12 and not self.crumbled

    @property
    def crumbled(self) -> bool:
        """Whether the walls are in more pieces than a maze's loops account for, as grain is."""
        return self.wall_pieces > 10 + self.cells / 8

    @property
    def settles_polarity(self) -> bool:
        """Thick walls make a fair maze too, so with more ink than floor the ends must fit as well."""
        fits = self.floor_share > 0.55 or (self.connected and self.reach > 0.8)
        return bool(fits and self.quality > 0.85 and self.reach > 0.45 and self.cells > 20)

    @property
    def certain(self) -> bool:
        fits = self.outcome > 0.97 and self.reach > 0.9 and self.cells > 20
        return fits and self.quality > 0.78 and not self.crumbled


def _quality(view: inks.Canvas, ink: inks.Ink, seen: plan.Plan) -> float:
    """A maze has more floor than wall, an outer wall, and walls whose edges are those of the picture."""
    area = np.count_nonzero(seen.inside)
    walls = seen.walls & seen.inside
    edges = view.contrast[outline.rim_of(walls)]
    if not edges.size:
        return 0.0
    within = view.contrast[seen.inside][::7]
    crisp = float((edges > 0.3 * np.quantile(within, 0.97)).mean())
    quality = min(1, (1 - np.count_nonzero(walls) / area) / 0.36) ** 2.5 * min(1, crisp / 0.85) ** 1.5
    sharp = seen.inside & (view.contrast >= 0.5 * np.quantile(within, 0.999))
    explained = float(grow(outline.rim_of(ink.walls), 2 * max(view.scale, 1.5))[sharp].mean())
    if seen.sealed:
        quality *= (1 - seen.open_share) * (area / walls.size) ** 0.05 * min(1, explained / 0.85) ** 2
    else:  # A field has no shape to go by.
        quality *= _FIELD * explained**3
    return float(quality * (0.9 if ink.light else 1))


def judge(picture: Picture, view: inks.Canvas, ink: inks.Ink, options: Options) -> Verdict | None:
    layout = Layout("drawing", ink.walls, "auto", view.grid)
    given = [layout.cell(point) for point in options.given]
    seen = survey(view, ink, given)
    if seen is None or not seen.middle.any():
        return None
    inside, quality = seen.inside, _quality(view, ink, seen)
    room = seen.clearance[inside]
    open_ground = float((room > 1.5 * seen.corridor).mean())
    if seen.sealed and open_ground > OPEN_GROUND:
        quality *= 0.75
    if options.allow_outside:
        seen = seen._replace(inside=np.ones_like(inside), clearance=depth(~seen.walls))
    layout = replace(
        layout,
        mask=seen.clearance >= seen.least_clearance,
        corridor=seen.corridor / view.scale,
        spots=seen.spots,
        outside=(lambda: ~inside) if seen.sealed else None,
        walls=seen.walls,
    )
    labels, lengths = seen.regions()
    maze: Maze | MazeError
    try:
        maze, width = _with_ends(picture, layout, seen, labels == lengths.argmax(), options)
    except MazeError as error:
        maze, reached, width, outcome = error, lengths.max(), 0.0, _NO_ENDS
    else:
        layout = maze.layout
        first, last = (labels[(points.nearest(labels > 0, at) or at)[::-1]] for at in (maze.start, maze.end))
        reached = lengths[list({first, last})].sum()
        outcome = min(1, 0.8 + 0.2 * width / (_CLEARANCE * seen.corridor)) if width else BLOCKED
        outcome *= 0.85 ** sum(bool(seen.walls[at[::-1]]) for at in given)
    cells = reached / seen.corridor
    wall_pieces = int(Pieces.of(grow(seen.walls & inside, 2)).areas.size)
    cohesion = min(1, max(0.4, 1.15 - (wall_pieces - 8) / (cells + 1)))  # Walls hang together.
    quality *= (min(1, cells / 8) if seen.sealed else 1) * cohesion
    if isinstance(maze, UsageError) and quality < 0.85:  # Too poor a maze to say that a given point is wrong.
        outcome *= min(1, cells / 200)
    reach = reached / max(lengths.sum(), 1)
    return Verdict(
        Reading(layout, maze),
        ink,
        quality,
        outcome,
        cells,
        reach,
        width > 0,
        wall_pieces,
        seen.hidden_walls,
        float((room > 0).mean()),
        open_ground,
    )


def _with_ends(
    picture: Picture, layout: Layout, seen: plan.Plan, main: Mask, options: Options
) -> tuple[Maze, float]:
    """The maze, and the clearance that its route can keep, which is 0 where it has none."""
    notes: list[str] = []
    start, end = (
        None if point is None else _place(picture, layout, seen, main, flag, point, notes)
        for flag, point in (("--start", options.start), ("--end", options.end))
    )
    start, end, doubts = ends.choose(layout, start, end, 2 * seen.corridor)
    width = _widest(seen, start, end)
    mask = seen.clearance >= max(width, seen.least_clearance)
    if 0 < width < 0.2 * seen.corridor:
        doubts.append("the route squeezes through a gap much narrower than the corridors")
    if not seen.sealed and not options.allow_outside:
        doubts.append("found no outer wall, so the route may go anywhere in the picture")
    cells, anchors = [start, end], [options.start, options.end]
    for k, point in enumerate(anchors):
        if point is not None:  # The path begins on the given point itself if that is in sight of its place.
            xs, ys = join(np.array([layout.cell(point), cells[k]])).T
            if seen.clearance[ys, xs].all():
                mask[ys, xs], cells[k] = True, layout.cell(point)
            else:
                anchors[k] = None
    maze = Maze(
        replace(layout, mask=mask), cells[0], cells[1], (anchors[0], anchors[1]), tuple(notes), tuple(doubts)
    )
    return maze, width


def _place(
    picture: Picture, layout: Layout, seen: plan.Plan, main: Mask, flag: str, point: Point, notes: list[str]
) -> Point:
    """The place in a corridor for a given point."""
    if points.within(picture, point):
        cell = layout.cell(point)
        on_wall, outside = seen.walls[cell[::-1]], not seen.inside[cell[::-1]]
        gates = [spot.at for spot in seen.spots if math.dist(spot.at, cell) <= 3.5 * seen.corridor]
        at = None
        if outside and gates:
            at = min(gates, key=lambda gate: math.dist(gate, cell))
        elif not outside or seen.inside[around(cell, 0.4 * seen.corridor)].any():
            at = plan.settle(seen, cell, 0.8 * seen.corridor, main if on_wall or outside else None)
        if at is not None:
            if on_wall or outside:
                notes.append(points.moved(flag, point, layout.pixel(at)))
            return at
    raise points.misplaced(picture, layout, flag, point)


def _widest(seen: plan.Plan, start: Point, end: Point) -> float:
    """The most clearance, up to what is needed, at which the ends still connect. That closes cracks."""

    def connects(level: float) -> bool:
        labels = labels_of(seen.clearance >= level)
        return bool(labels[start[::-1]] == labels[end[::-1]])

    low = seen.least_clearance
    high = float(
        min(_CLEARANCE * seen.corridor + 0.5, seen.clearance[start[::-1]], seen.clearance[end[::-1]])
    )
    if connects(high):
        return high
    if not connects(low):
        return 0.0
    for _ in range(4):
        level = (low + high) / 2
        low, high = (level, high) if connects(level) else (low, level)
    return low
