"""Drawings and photos: each guess at the walls is scored as a maze, and the best one is taken."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import cv2
import numpy as np

from mazeimg.model import Layout, Maze, Options, Reading, Spot
from mazeimg.picture import Mask, Picture
from mazeimg.stages.classify import ink as inks
from mazeimg.stages.locate.drawing import outline
from mazeimg.stages.locate.drawing.judging import BLOCKED, OPEN_GROUND, Verdict, judge
from mazeimg.stages.locate.drawing.shapes import Pieces, grow
from mazeimg.stages.locate.drawing.surveying import survey

_NARROW = 7
"""Corridors of fewer pixels than this are read again at a higher resolution."""
_LARGEST_SIDE = 6000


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
    on_sheet = [] if best.certain else _on_sheet(picture, view, options)
    if on_sheet and _worth(rival := _best(on_sheet)) > _worth(best) and rival.sound:
        return _with_doubts(rival, on_sheet)
    return _with_doubts(best, verdicts)


def _on_sheet(picture: Picture, view: inks.Canvas, options: Options) -> list[Verdict]:
    """The guesses with only the sheet in view. One whose maze runs into the sheet's edge has been cut."""
    if (sheet := inks.sheet(view)) is None:
        return []
    edge = grow(~sheet, 1)
    return [
        verdict
        for verdict in _verdicts(picture, view, inks.candidates(view, sheet, only=True), options)
        if (outside := verdict.reading.layout.outside) and outside()[edge].all()
    ]


def _verdicts(
    picture: Picture, view: inks.Canvas, candidates: Iterable[list[inks.Ink]], options: Options
) -> list[Verdict]:
    """Judge guesses until one is certain, or enough of them agree."""
    verdicts: list[Verdict] = []
    for series in candidates:
        if any(other.settles_polarity and other.ink.light != series[0].light for other in verdicts):
            continue
        for ink in series:
            rivals = [other for other in verdicts if other.sound]
            if any(
                other.ink.light == ink.light and other.ink.boldness < 2 < ink.boldness for other in rivals
            ):
                continue
            verdict = judge(picture, view, ink, options)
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


def _agree(one: Verdict, other: Verdict) -> bool:
    """Whether two good guesses show the same maze."""
    good = min(one.quality, other.quality) > 0.8 and min(one.outcome, other.outcome) > 0.85
    return (
        good
        and abs(one.reach - other.reach) < 0.05
        and 0.9 < one.cells / other.cells < 1.1
        and one.cells > 12
    )


def _lost_walls(verdict: Verdict, others: list[Verdict]) -> bool:
    """Whether a guess has let the walls of a sound maze fall apart, and not just dropped a smudge.

    What blocks the way in three sound guesses is no smudge.
    """
    rivals = [
        other
        for other in others
        if other.sound and other.ink.light == verdict.ink.light and 0.7 < verdict.cells / other.cells < 1.3
    ]
    slack = 0 if sum(other.outcome == BLOCKED for other in rivals) >= 3 else 2
    return any(verdict.wall_pieces > other.wall_pieces + slack for other in rivals)


def _rough_corridor(walls: Mask) -> float:
    pieces = Pieces.of(walls)
    return outline.corridor_width(*outline.middle_lines(pieces.select(pieces.sizes > max(walls.shape) / 20)))


def _worth(verdict: Verdict) -> float:
    return verdict.quality * verdict.outcome * verdict.reach * (1 - 0.02 * verdict.ink.boldness)


def _best(verdicts: list[Verdict]) -> Verdict:
    def worth(verdict: Verdict) -> float:
        width = verdict.reading.layout.corridor
        peers = [other for other in verdicts if 0.55 < other.reading.layout.corridor / width < 1.8]
        most = max(other.cells for other in peers if other.quality >= 0.7 * verdict.quality)
        size = min(1, verdict.cells / (0.85 * most + 1e-9)) ** 0.5
        return float(_worth(verdict) * size)

    return max(verdicts, key=worth)


def _with_doubts(best: Verdict, verdicts: list[Verdict]) -> Reading:
    maze = best.reading.maze
    if not isinstance(maze, Maze) or not best.connected:
        return best.reading
    doubts = []
    if best.reach < 0.6:
        doubts.append(f"the ends reach only {best.reach:.0%} of the floor, so the walls may be misread")
    elif maze.layout.outside is not None and (best.quality < 0.45 or best.crumbled):
        doubts.append("the walls are hard to make out, so they may be misread")
    elif maze.layout.outside is not None and best.open_ground > OPEN_GROUND:
        doubts.append("much of the maze is open ground, so faint walls may have been missed")
    # Grain can block a guess too, but shows in its many pieces.
    blocked = [
        other
        for other in verdicts
        if other.sound and other.outcome == BLOCKED and other.wall_pieces <= best.wall_pieces + 3
    ]
    if any(other.ink.light == best.ink.light for other in blocked):
        doubts.append("faint marks are in the way, which the route takes for floor")
    if any(other.hidden_walls for other in verdicts if other.sound or other is best):
        doubts.append("a marker is wider than the corridor, so the walls under it are a guess")
    if doubts:
        doubts[-1] += ". `mazeimg inspect` shows the reading"
    return Reading(maze.layout, replace(maze, warnings=(*maze.warnings, *doubts)))


def annotate(picture: Picture, layout: Layout) -> Layout:
    """Add the corridor width and the outline to an exact mask with wide corridors, which stays as it is."""
    view = inks.canvas(picture)
    walls = ~view.grid.sample(layout.mask) if view.scale >= 1 else _shrunk(~layout.mask, view)
    drop = np.repeat(walls[..., None], 3, axis=2) * np.uint8(255)
    seen = survey(view, inks.Ink(walls, drop, 128, False, 0), [])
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
    shrunk: Mask = cv2.resize(walls * np.uint8(255), view.rgb.shape[1::-1], interpolation=cv2.INTER_AREA) > 20
    return shrunk
