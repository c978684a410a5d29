"""Drawings and photos: each guess at the walls is scored as a maze, and the best one is taken."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from mazeimg.errors import MazeError, UsageError
from mazeimg.model import Layout, Maze, Options, Reading, Spot, join
from mazeimg.picture import Mask, Picture, Point
from mazeimg.stages.classify import ink as inks
from mazeimg.stages.locate import ends, outline, plan, points
from mazeimg.stages.locate.shapes import Pieces, around, depth, grow, labels_of

_CLEARANCE = 0.3
"""The route keeps this share of a corridor's width from the walls, where it can."""
_NARROW = 7
"""Corridors of fewer pixels than this are read again at a higher resolution."""
_LARGEST_SIDE = 6000
_OPEN_GROUND = 0.15
_FIELD = 0.4
"""The quality of an open field at best, so that any fair maze beats it."""
_BLOCKED, _NO_ENDS = 0.78, 0.55
"""What a guess is worth, against one with a clear route, when its ends are apart or not found."""


class _Verdict(NamedTuple):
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


def read(picture: Picture, options: Options) -> Reading | None:
    """None where the picture has no ink that could be walls."""
    view = inks.canvas(picture)
    candidates = inks.candidates(view)
    first = next(candidates, [])
    for _ in range(2):
        corridor = _rough_corridor(first[len(first) // 2].walls) if first else _NARROW
        side = min(max(view.rgb.shape) * 10 / max(corridor, 4), 2 * max(picture.size), _LARGEST_SIDE)
        if corridor >= _NARROW or side < 1.3 * max(view.rgb.shape):
            break
        view = inks.canvas(picture, side)
        candidates = inks.candidates(view)
        first = next(candidates, [])
    verdicts = _verdicts(picture, view, chain([first] if first else [], candidates), options)
    if not verdicts:
        return None
    best = _best(verdicts)
    if best.reading.layout.outside is not None and first[0].light == best.ink.light:
        focus = ~grow(best.reading.layout.outside(), 3)
        if inks.is_misled(first[0], focus):
            again = _verdicts(picture, view, inks.candidates(view, focus), options)
            both = again + verdicts
            verdicts = [verdict for verdict in both if not _lost_walls(verdict, both)] or both
            best = _best(verdicts)
    return _with_doubts(best, verdicts)


def _verdicts(
    picture: Picture, view: inks.Canvas, candidates: Iterable[list[inks.Ink]], options: Options
) -> list[_Verdict]:
    """Judge guesses until one is certain, or enough of them agree."""
    verdicts: list[_Verdict] = []
    for series in candidates:
        if any(other.settles_polarity and other.ink.light != series[0].light for other in verdicts):
            continue
        for ink in series:
            rivals = [other for other in verdicts if other.sound]
            if any(
                other.ink.light == ink.light and other.ink.boldness < 2 < ink.boldness for other in rivals
            ):
                continue
            verdict = _judge(picture, view, ink, options)
            if verdict is None or _lost_walls(verdict, verdicts):
                continue
            confirmed = any(_agree(verdict, other) for other in verdicts)
            verdicts.append(verdict)
            if verdict.certain or (confirmed and verdict.connected and verdict.reach > 0.45):
                return verdicts
        if any(verdict.sound and verdict.connected and verdict.quality > 0.75 for verdict in verdicts):
            break
        if sum(verdict.sound and verdict.quality > 0.85 for verdict in verdicts) > 3:
            break
    return verdicts


def _agree(one: _Verdict, other: _Verdict) -> bool:
    """Whether two good guesses show the same maze."""
    good = min(one.quality, other.quality) > 0.8 and min(one.outcome, other.outcome) > 0.85
    return (
        good
        and abs(one.reach - other.reach) < 0.05
        and 0.9 < one.cells / other.cells < 1.1
        and one.cells > 12
    )


def _lost_walls(verdict: _Verdict, others: list[_Verdict]) -> bool:
    """Whether a guess has let the walls of a sound maze fall apart, and not just dropped a smudge.

    What blocks the way in three sound guesses is no smudge.
    """
    rivals = [
        other
        for other in others
        if other.sound and other.ink.light == verdict.ink.light and 0.7 < verdict.cells / other.cells < 1.3
    ]
    slack = 0 if sum(other.outcome == _BLOCKED for other in rivals) >= 3 else 2
    return any(verdict.wall_pieces > other.wall_pieces + slack for other in rivals)


def _rough_corridor(walls: Mask) -> float:
    pieces = Pieces.of(walls)
    return outline.corridor_width(*outline.middle_lines(pieces.select(pieces.sizes > max(walls.shape) / 20)))


def _best(verdicts: list[_Verdict]) -> _Verdict:
    def worth(verdict: _Verdict) -> float:
        width = verdict.reading.layout.corridor
        peers = [other for other in verdicts if 0.55 < other.reading.layout.corridor / width < 1.8]
        most = max(other.cells for other in peers if other.quality >= 0.7 * verdict.quality)
        size = min(1, verdict.cells / (0.85 * most + 1e-9)) ** 0.5
        return float(
            verdict.quality * verdict.outcome * verdict.reach * size * (1 - 0.02 * verdict.ink.boldness)
        )

    return max(verdicts, key=worth)


def _with_doubts(best: _Verdict, verdicts: list[_Verdict]) -> Reading:
    maze = best.reading.maze
    if not isinstance(maze, Maze) or not best.connected:
        return best.reading
    doubts = []
    if best.reach < 0.6:
        doubts.append(f"the ends reach only {best.reach:.0%} of the floor, so the walls may be misread")
    elif maze.layout.outside is not None and (best.quality < 0.45 or best.crumbled):
        doubts.append("the walls are hard to make out, so they may be misread")
    elif maze.layout.outside is not None and best.open_ground > _OPEN_GROUND:
        doubts.append("much of the maze is open ground, so faint walls may have been missed")
    # Grain can block a guess too, but shows in its many pieces.
    blocked = [
        other
        for other in verdicts
        if other.sound and other.outcome == _BLOCKED and other.wall_pieces <= best.wall_pieces + 3
    ]
    if any(other.ink.light == best.ink.light for other in blocked):
        doubts.append("faint marks are in the way, which the route takes for floor")
    if any(other.hidden_walls for other in verdicts if other.sound or other is best):
        doubts.append("a marker is wider than the corridor, so the walls under it are a guess")
    if doubts:
        doubts[-1] += ". `mazeimg inspect` shows the reading"
    return Reading(maze.layout, replace(maze, warnings=(*maze.warnings, *doubts)))


def _quality(view: inks.Canvas, ink: inks.Ink, seen: plan.Plan) -> float:
    """A maze has more floor than wall, an outer wall, and walls whose edges are edges in the picture."""
    area = np.count_nonzero(seen.inside)
    walls = seen.walls & seen.inside
    edges = view.contrast[outline.rim_of(walls)]
    if not edges.size:
        return 0.0
    crisp = float((edges > 0.3 * np.quantile(view.contrast[::3, ::3][seen.inside[::3, ::3]], 0.97)).mean())
    quality = min(1, (1 - np.count_nonzero(walls) / area) / 0.36) ** 2.5 * min(1, crisp / 0.85) ** 1.5
    if seen.sealed:
        quality *= (1 - seen.open_share) * (area / walls.size) ** 0.05
    else:  # A field has no shape to go by, so its obstacles must account for the picture's edges.
        sharp = view.contrast >= 0.5 * np.quantile(view.contrast[::3, ::3], 0.999)
        quality *= _FIELD * grow(outline.rim_of(ink.walls), 2 * max(view.scale, 1.5))[sharp].mean() ** 3
    return float(quality * (0.9 if ink.light else 1))


def _judge(picture: Picture, view: inks.Canvas, ink: inks.Ink, options: Options) -> _Verdict | None:
    layout = Layout("drawing", ink.walls, "auto", view.grid)
    given = [layout.cell(point) for point in options.given]
    seen = plan.survey(view, ink, given)
    if seen is None or not seen.middle.any():
        return None
    inside, quality = seen.inside, _quality(view, ink, seen)
    room = seen.clearance[inside]
    open_ground = float((room > 1.5 * seen.corridor).mean())
    if seen.sealed and open_ground > _OPEN_GROUND:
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
    labels = labels_of(layout.mask)
    lengths = np.bincount(labels[seen.middle], minlength=labels.max() + 1)
    lengths[0] = 0
    maze: Maze | MazeError
    try:
        maze, width = _with_ends(picture, layout, seen, labels == lengths.argmax(), options)
    except MazeError as error:
        maze, reached, width, outcome = error, lengths.max(), 0.0, _NO_ENDS
    else:
        layout = maze.layout
        first, last = (labels[(points.nearest(labels > 0, at) or at)[::-1]] for at in (maze.start, maze.end))
        reached = lengths[list({first, last})].sum()
        outcome = min(1, 0.8 + 0.2 * width / (_CLEARANCE * seen.corridor)) if width else _BLOCKED
        outcome *= 0.85 ** sum(bool(seen.walls[at[::-1]]) for at in given)
    cells = reached / seen.corridor
    wall_pieces = int(Pieces.of(grow(seen.walls & inside, 2)).areas.size)
    cohesion = min(1, max(0.4, 1.15 - (wall_pieces - 8) / (cells + 1)))  # Walls hang together.
    quality *= (min(1, cells / 8) if seen.sealed else 1) * cohesion
    if isinstance(maze, UsageError) and quality < 0.85:  # Too poor a maze to say that a given point is wrong.
        outcome *= min(1, cells / 200)
    reach = reached / max(lengths.sum(), 1)
    return _Verdict(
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
