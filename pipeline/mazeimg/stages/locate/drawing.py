"""Drawings and photos: each guess at the walls is scored as a maze, and the best one is taken."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mazeimg.errors import MazeError
from mazeimg.model import Layout, Maze, Options, Reading, Spot, join
from mazeimg.picture import Mask, Picture, Point
from mazeimg.stages.classify import ink as inks
from mazeimg.stages.locate import ends, plan, points
from mazeimg.stages.locate.shapes import around, depth, labels_of

_CLEARANCE = 0.3
"""The route keeps this share of a corridor's width from the walls, where it can."""
_NARROW = 7
"""Corridors of fewer pixels than this are read again at a higher resolution."""
_LARGEST_SIDE = 6000


class _Verdict(NamedTuple):
    reading: Reading
    ink: inks.Ink
    score: float
    cells: float
    """The length of the corridors that the ends reach, in corridor widths."""
    reach: float
    connected: bool
    certain: bool


def read(picture: Picture, options: Options) -> Reading | None:
    """None where the picture has no ink that could be walls."""
    view = inks.canvas(picture)
    for _ in range(2):
        first = next(inks.candidates(view), None)
        corridor = _NARROW if first is None else _rough_corridor(first.walls)
        if corridor >= _NARROW or view.scale >= 2:
            break
        side = min(max(view.rgb.shape) * 10 / max(corridor, 4), 2 * max(picture.size), _LARGEST_SIDE)
        view = inks.canvas(picture, side)
    verdicts: list[_Verdict] = []
    for ink in inks.candidates(view):
        if verdict := _judge(picture, view, ink, options):
            verdicts.append(verdict)
            if verdict.certain:
                break
    return _best(verdicts) if verdicts else None


def _rough_corridor(walls: Mask) -> float:
    from mazeimg.stages.locate import outline
    from mazeimg.stages.locate.shapes import Pieces

    pieces = Pieces.of(walls)
    return outline.corridor_width(*outline.middle_lines(pieces.select(pieces.sizes > max(walls.shape) / 20)))


def _best(verdicts: list[_Verdict]) -> Reading:
    def worth(verdict: _Verdict) -> float:
        most = max(other.cells for other in verdicts if other.ink.light == verdict.ink.light)
        return float(verdict.score * min(1, verdict.cells / (0.85 * most + 1e-9)) ** 0.5)

    best = max(verdicts, key=worth)
    maze = best.reading.maze
    if not isinstance(maze, Maze):
        return best.reading
    doubts = []
    if best.connected and best.reach < 0.6:
        doubts.append(f"the ends reach only {best.reach:.0%} of the floor, so the walls may be misread")
    if best.connected and any(
        isinstance(other.reading.maze, Maze) and not other.connected and worth(other) > 0.75 * worth(best)
        for other in verdicts
    ):
        doubts.append("faint marks close the way if they are walls; the route takes them for floor")
    if doubts:
        doubts[-1] += ". `mazeimg inspect` shows the reading"
    return Reading(maze.layout, replace(maze, warnings=(*maze.warnings, *doubts)))


def _judge(picture: Picture, view: inks.Canvas, ink: inks.Ink, options: Options) -> _Verdict | None:
    blank = Layout("drawing", ink.walls, "auto", view.grid)
    given = [blank.cell(point) for point in options.given]
    seen = plan.survey(view, ink, given)
    if seen is None or not seen.middle.any():
        return None
    inside = seen.inside
    if options.allow_outside:
        seen = seen._replace(inside=np.ones_like(inside), clearance=depth(~seen.walls))
    corridor = seen.corridor
    layout = replace(
        blank,
        mask=seen.clearance >= seen.least_clearance,
        corridor=corridor / view.scale,
        spots=seen.spots,
        outside=(lambda: ~inside) if seen.sealed else None,
        walls=seen.walls,
    )
    labels = labels_of(layout.mask)
    lanes = seen.middle & (seen.clearance < 2 * corridor) if seen.sealed else seen.middle
    lengths = np.bincount(labels[lanes], minlength=labels.max() + 1)
    lengths[0] = 0
    main = labels == lengths.argmax()

    floor_share = 1 - np.count_nonzero(seen.walls & inside) / np.count_nonzero(inside)
    extent = np.count_nonzero(inside) / inside.size
    score = min(1, floor_share / 0.45) ** 2 * (1 - seen.open_share) * extent**0.1
    score *= (0.85 if ink.light else 1) * (1 - 0.02 * ink.boldness) * (1 if seen.sealed else 0.7)
    notes: list[str] = []
    maze: Maze | MazeError
    try:
        start, end = (
            None if point is None else _place(picture, layout, seen, main, flag, point, notes)
            for flag, point in (("--start", options.start), ("--end", options.end))
        )
        start, end, doubts = ends.choose(layout, start, end, 2 * corridor)
    except MazeError as error:
        maze, reached, connected, width = error, lengths.max(), False, 0.0
        score *= 0.55
    else:
        first, last = labels[start[::-1]], labels[end[::-1]]
        reached, connected = lengths[list({first, last})].sum(), first == last
        width = _widest(seen, start, end) if connected else 0.0
        if connected:
            layout = replace(layout, mask=seen.clearance >= width)
            score *= min(1, 0.8 + 0.2 * width / (_CLEARANCE * corridor))
            if width < 0.2 * corridor:
                doubts.append("the route squeezes through a gap much narrower than the corridors")
        else:
            score *= 0.78
        if not seen.sealed and not options.allow_outside:
            doubts.append("found no outer wall, so the route may go anywhere in the picture")
        score *= 0.9 ** sum(bool(ink.walls[at[::-1]] and seen.walls[at[::-1]]) for at in given)
        anchors = [
            point if point is not None and _leads_to(layout, layout.cell(point), at, corridor) else None
            for point, at in ((options.start, start), (options.end, end))
        ]
        start, end = (
            at if anchor is None else layout.cell(anchor) for anchor, at in zip(anchors, (start, end))
        )
        maze = Maze(layout, start, end, (anchors[0], anchors[1]), tuple(notes), tuple(doubts))
    reach = reached / max(lengths.sum(), 1)
    cells = np.count_nonzero(layout.mask) and reached / corridor
    score *= reach * min(1, cells / 8)
    certain = connected and reach > 0.93 and seen.open_share < 0.1 and floor_share > 0.55 and cells > 20
    certain = certain and width >= 0.27 * corridor and score > 0.75
    return _Verdict(Reading(layout, maze), ink, score, cells, reach, bool(connected), bool(certain))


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
    low = seen.least_clearance
    high = min(_CLEARANCE * seen.corridor + 0.5, seen.clearance[start[::-1]], seen.clearance[end[::-1]])
    level = high
    for _ in range(5):
        labels = labels_of(seen.clearance >= level)
        if labels[start[::-1]] == labels[end[::-1]]:
            if level == high:
                return float(level)
            low = level
        else:
            high = level
        level = (low + high) / 2
    return float(low)


def _leads_to(layout: Layout, cell: Point, at: Point, corridor: float) -> bool:
    """Whether the path can begin on the given point itself. If so, the way from there is opened in the mask."""
    assert layout.walls is not None
    if math.dist(cell, at) > corridor:
        return False
    xs, ys = join(np.array([cell, at])).T
    if layout.walls[ys, xs].any() or (
        layout.outside is not None and layout.outside()[cell[::-1]] and not layout.mask[cell[::-1]]
    ):
        return False
    layout.mask[ys, xs] = True
    return True


def annotate(picture: Picture, layout: Layout) -> Layout:
    """Add the corridor width and the outline to an exact mask with wide corridors, which stays as it is."""
    view = inks.canvas(picture)
    walls = ~view.grid.sample(layout.mask) if view.scale >= 1 else _shrunk(~layout.mask, view)
    drop = np.repeat(walls[..., None], 3, axis=2) * np.uint8(255)
    seen = plan.survey(view, inks.Ink(walls, drop, 128, False, 0), [])
    if seen is None or not seen.sealed:
        return layout
    inside = seen.inside
    spots = [spot for spot in layout.spots if spot.kind == "marker"]
    for spot in seen.spots:
        x, y = view.grid.centres(np.array([spot.at]))[0].tolist()
        if spot.kind != "marker" and layout.mask[y, x]:
            spots.append(Spot((x, y), spot.kind))
    return replace(
        layout,
        corridor=seen.corridor / view.scale,
        spots=tuple(spots),
        outside=lambda: ~view.grid.spread(inside),
    )


def _shrunk(walls: Mask, view: inks.Canvas) -> Mask:
    import cv2

    shrunk: Mask = cv2.resize(walls * np.uint8(255), view.rgb.shape[1::-1], interpolation=cv2.INTER_AREA) > 20
    return shrunk
