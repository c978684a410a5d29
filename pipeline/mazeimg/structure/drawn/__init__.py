"""The board of a drawing or a photo: its `floor_plan`, with the `openings` and the `markers` on it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from mazeimg.core.board import POOR, Board, Box, Likeness
from mazeimg.core.landmark import Landmark
from mazeimg.core.mapping import Edges
from mazeimg.core.masks import Components, corridor_width, dilate
from mazeimg.core.options import Options
from mazeimg.core.picture import Mask, Point
from mazeimg.core.points import around, rounded
from mazeimg.core.reading import SURE, DrawnReading
from mazeimg.lattice import cells, weave
from mazeimg.lattice import drawn as lattice
from mazeimg.structure.drawn import floor_plan, markers, openings
from mazeimg.structure.drawn.floor_plan import FloorPlan

_MOST_MAZES = 24
_BELIEVED, _DISBELIEVED = (0.4, 0.85), 0.6
"""A plan counts in full where the network sees the second share of its corridors as inside, and for only the
last where it sees the first."""
_MISSED = 0.15
"""What a plan loses for leaving out all that the network sees as maze. Little, since pages hold several."""
_FELLOW = 0.25
"""Something like a maze with this share of the largest one's area is another maze."""
_COVERED = 0.25
"""The probability of a wall under a cover. It is less than where one is seen to run on under its rim."""
_STILL_JOINED = 0.9
"""Closing true breaks leaves this share of the floor in one piece. A freehand maze has narrow doors."""
_BRIGHTER, _DIMMEST_GLARE, _WIDEST_GLARE, _MOST_GLARE = 12, 200, 5, 0.15
"""Glare stands out by so many levels, has at least that level, is at most so many corridors wide, and covers
less than this share of the corridors. More is the floor's own pattern."""
_IN_GLARE = "glare may have made a gap in the outer wall"
_THICKEST_WALL = 2.5
"""In corridors, where two meet."""
_NEXT_WALL = 1.5
"""An outer wall that the network lost is within so many corridors of the outline, and at least that long."""
_ROUND_A_MAZE = 3
"""Within so many corridors of a maze lie its arrows and captions."""
_OWN_GAP = 0.6
"""Each maze takes this share of the gap to the next, so that what stands midway is in both."""
_MEASURED_PIXELS = 1_200_000
"""A larger exact floor is measured at this area."""
_TRACE = 235
"""A shrunk pixel that is darker than this had a wall in it."""
_LEAST_LENGTH = 12
"""Obstacles may enclose a nook by chance. A maze has at least this length of corridor, in widths."""


def boards(reading: DrawnReading, options: Options) -> Iterator[Board]:
    """A board for each maze in a reading, the largest first."""
    region = reading.region
    for count in range(_MOST_MAZES):
        plan = floor_plan.find(
            reading.wall, region, reading.corridor, reading.shows == "obstacles", reading.lifted
        )
        if plan is None or (count and math.prod(plan.likeness) < POOR):
            return
        board = _board(reading, *_on_its_lattice(reading, plan, region))
        if reading.shows == "outlines":
            if reading.ink is not None and (woven := weave.with_bridges(board, reading.ink)) is not None:
                yield replace(woven, by_cell=options.cell != 1, likeness=Likeness())
            return
        yield board if options.cell == 1 else cells.on_cells(board) or board
        region = region > dilate(plan.outline.inside, plan.corridor)


def _on_its_lattice(reading: DrawnReading, plan: FloorPlan, region: Mask) -> tuple[FloorPlan, Mask]:
    """The plan with the short breaks in its walls closed, and the places for walls that marks hide."""
    if reading.shows != "walls" or not plan.is_in_pieces or math.prod(plan.likeness) < POOR:
        return plan, np.zeros_like(region)
    marks = reading.lifted | (reading.mark >= SURE)
    if (found := lattice.find(plan.chance, ~plan.outline.inside, plan.corridor, marks)) is None:
        return plan, np.zeros_like(region)
    hidden = found.drawn(found.unsure, marks.shape) & marks
    if found.broken.any():
        mended = floor_plan.find(found.mended(plan.chance), region, reading.corridor, False, reading.lifted)
        plan = mended if mended and mended.lengths.max() > _STILL_JOINED * plan.lengths.max() else plan
    return plan, hidden


def _glare(reading: DrawnReading, plan: FloorPlan) -> Mask:
    """Where a spot or a streak of the paper is brighter than all round it, and so may have broken walls."""
    grey = cv2.blur(cv2.cvtColor(reading.rgb, cv2.COLOR_RGB2GRAY), (3, 3))
    least = max(_DIMMEST_GLARE, np.median(grey[plan.middle]) + _BRIGHTER)
    if not plan.sealed or grey.max() <= least:
        return np.zeros_like(plan.middle)
    wall, patch = (
        np.ones((int(side * plan.corridor) | 1,) * 2, np.uint8) for side in (_THICKEST_WALL, _WIDEST_GLARE)
    )
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, wall)
    is_bright = (cv2.morphologyEx(paper, cv2.MORPH_TOPHAT, patch) > _BRIGHTER) & (paper > _DIMMEST_GLARE)
    marks = dilate(reading.mark >= SURE, plan.corridor / 2)  # A white ball is no glare.
    glare = (is_bright & (plan.room > 0)) > marks
    return np.asarray(glare & (paper > least) & (glare[plan.middle].mean() < _MOST_GLARE))


def _board(reading: DrawnReading, plan: FloorPlan, hidden_walls: Mask) -> Board:
    outside, mazes, covers = ~plan.outline.inside, _mazes(reading, plan), plan.covers | hidden_walls
    chance = np.maximum(plan.chance, covers * np.float32(_COVERED)) if covers.any() else plan.chance
    glare = _glare(reading, plan)
    unsure = covers | glare if glare.any() and plan.has_loops else covers
    believed = 1 - reading.outside[plan.middle].mean() if plan.sealed else 1
    seen = reading.outside < 0.5
    missed = float(outside[seen].mean()) if seen.any() else 0
    likeness = Likeness()
    if reading.shows != "line":
        agreement = float(np.interp(believed, _BELIEVED, (_DISBELIEVED, 1)) * (1 - _MISSED * missed))
        likeness = plan.likeness._replace(seen_as_maze=agreement)
    note = "the picture may hold several mazes; --crop or ends in it take another, and --frame all each"
    return Board(
        plan.chance < 0.5,
        reading.map,
        corridor=plan.corridor * reading.map.size[0] / reading.wall.shape[1],
        landmarks=() if reading.shows == "line" else _landmarks(reading, plan, glare),
        outside=outside.view if plan.sealed else None,
        estimated=True,
        wall_chance=chance,
        unsure=unsure if unsure.any() else None,
        widths=plan.widths,
        hidden=reading.lifted,
        confirmed=_is_confirmed(reading, plan),
        likeness=likeness._replace(trust=reading.trust),
        mazes=mazes,
        notes=(*reading.notes, *[note] * bool(mazes)),
        doubts=reading.doubts,
    )


def _is_confirmed(reading: DrawnReading, plan: FloorPlan) -> bool:
    """Whether nothing is disputed that is long enough to bar a corridor in the maze, or to add one to it."""
    if reading.disputed is None:
        return False
    inside, reach = plan.outline.inside, _NEXT_WALL * plan.corridor
    if Components.of(reading.disputed & inside).sizes.max() >= plan.corridor / 2:
        return False
    return bool(Components.of(reading.disputed & dilate(inside, reach)).sizes.max() < reach)


def _landmarks(reading: DrawnReading, plan: FloorPlan, glare: Mask) -> tuple[Landmark, ...]:
    gates = [
        gate._replace(doubt=_IN_GLARE) if _is_in(glare, gate.at, plan) else gate
        for gate in openings.openings(plan, reading.opening)
        if not _is_torn(gate.at, reading, plan)
    ]
    marks = markers.markers(plan, reading.rgb, reading.mark, gates)
    if reading.shows == "obstacles" and len({mark.role for mark in marks}) < 2:
        marks = [mark._replace(strength=0) for mark in marks]  # Two patches alike may be anything.
    return *marks, *gates, *openings.centre(plan)


def _is_in(glare: Mask, gate: Point, plan: FloorPlan) -> bool:
    """Whether glare covers the floor behind a gap. White paper round a tinted floor only borders on it."""
    window = around(gate, plan.corridor / 2)
    return bool(glare[window][plan.room[window] > 0].mean() > 0.5)


def _is_torn(gate: Point, reading: DrawnReading, plan: FloorPlan) -> bool:
    """Whether a gap in the outer wall came only of taking a marker off it."""
    window = around(gate, plan.corridor / 2)
    return bool(reading.lifted[window].any() and reading.opening[window].max() < openings.SEEN)


def _mazes(reading: DrawnReading, plan: FloorPlan) -> tuple[Box, ...]:
    """The box of each maze that the network sees, in the order of reading, if there is more than this one."""
    inside = plan.outline.inside
    beyond, least = (reading.outside < 0.5) > inside, _FELLOW * np.count_nonzero(inside)
    if not plan.sealed or np.count_nonzero(beyond) <= least:
        return ()
    parts = Components.of(beyond > dilate(inside, plan.corridor))
    if not len(others := parts.boxes[parts.areas > least]):
        return ()
    boxes = np.vstack([cv2.boundingRect(inside.view(np.uint8)), others[:_MOST_MAZES]])
    lows, highs = boxes[:, :2], boxes[:, :2] + boxes[:, 2:] - 1
    gaps = np.maximum(lows[:, None] - highs, lows - highs[:, None]).max(axis=2)
    np.fill_diagonal(gaps, max(inside.shape))
    margins = (gaps.min(axis=1, keepdims=True) * _OWN_GAP).clip(
        plan.corridor / 2, _ROUND_A_MAZE * plan.corridor
    )
    last = np.subtract(inside.shape[::-1], 1)
    corners = [
        reading.map.to_pixels(each.clip(0, last).astype(np.intp))
        for each in (lows - margins, highs + margins)
    ]
    rows = (highs[:, 1] < lows[:, 1, None]).sum(axis=1)  # How many lie wholly above each.
    return tuple(map(tuple, np.hstack(corners)[np.lexsort((lows[:, 0], rows))].tolist()))


def measured(board: Board) -> Board:
    """An exact board of wide corridors with their width, and with its outline and openings if it has any."""
    floor, (width, height) = board.floor, board.map.size
    scale = min(1, math.sqrt(_MEASURED_PIXELS / floor.size))
    size = max(2, round(width * scale)), max(2, round(height * scale))
    walls = cv2.resize(floor * np.uint8(255), size, interpolation=cv2.INTER_AREA) < _TRACE
    grid, everywhere = (
        Edges(np.linspace(0, width, size[0] + 1), np.linspace(0, height, size[1] + 1)),
        walls | True,
    )
    if (
        plan := floor_plan.find(walls.astype(np.float32), everywhere, corridor_width(walls, everywhere))
    ) is None:
        return board
    board = replace(board, corridor=plan.corridor * width / size[0])
    if not plan.sealed or plan.lengths.sum() < _LEAST_LENGTH:
        return board
    found = (*openings.openings(plan, None), *openings.centre(plan))
    moved = [each._replace(at=rounded(grid.to_pixels(np.array([each.at]))[0])) for each in found]
    landmarks = (*board.landmarks_of("marker"), *(each for each in moved if floor[each.at[::-1]]))
    inside = plan.outline.inside
    return replace(board, landmarks=landmarks, outside=lambda: ~grid.spread(inside))
