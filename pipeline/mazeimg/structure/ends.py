"""Choosing the start and the end among openings, markers and the centre."""

from __future__ import annotations

import math
from collections import Counter

from mazeimg.core.board import Board
from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import MazeError, NeedsEndsError, UsageError
from mazeimg.core.landmark import Landmark
from mazeimg.core.picture import Point
from mazeimg.core.points import show
from mazeimg.structure.snapping import Placed

_LISTED = 8
_SAME_PLACE, _SAME_PLACE_DRAWN = 1.5, 2.0
"""Spots within so many corridors are one place. In a drawing a marker lies less exactly in its opening."""


def numbered(board: Board) -> list[Landmark]:
    """The spots in the order in which users are shown them: markers first, then from the top."""
    return sorted(
        board.landmarks, key=lambda landmark: (landmark.spare, landmark.kind != "marker", landmark.at[::-1])
    )


def listing(board: Board, landmarks: list[Landmark] | None = None) -> str:
    """Some spots, or all, with their numbers."""
    every = numbered(board)
    landmarks = every if landmarks is None else sorted(landmarks[: 10 * _LISTED], key=every.index)
    listed = ", ".join(
        f"@{every.index(landmark) + 1} at {show(board.pixel(landmark.at))} ({landmark.kind})"
        for landmark in landmarks[:_LISTED]
    )
    return listed + (f" and {len(landmarks) - _LISTED:,} more" if len(landmarks) > _LISTED else "")


def what_there_is(board: Board) -> str:
    return f"the candidates are {listing(board)}" if board.landmarks else "it shows no opening or marker"


def same_place(board: Board) -> float:
    """How close two spots are, in elements, when they stand for one place."""
    if board.symbols is not None:
        return 0
    return (_SAME_PLACE if board.wall_chance is None else _SAME_PLACE_DRAWN) * board.span


def at_landmark(landmark: Landmark) -> Placed:
    """An opening is left by its middle, while a goal of several cells is reached at any of them."""
    return Placed(landmark.at, others=() if landmark.kind == "opening" else landmark.extent)


def lone_start(board: Board) -> Placed:
    """The start for `--end exit`: the one marker, or the one that is marked as the start."""
    markers = [landmark for landmark in board.landmarks if landmark.kind == "marker"]
    starts = [landmark for landmark in markers if landmark.role == "start"] or markers
    if len(starts) == 1:
        return Placed(starts[0].at)
    return choose(board, None, None)[0]


def choose(board: Board, start: Placed | None, end: Placed | None) -> tuple[Placed, Placed, list[Doubt]]:
    """Fill in the missing ends, and give the doubts about them."""
    if start is not None and end is not None:
        return start, end, []
    given = start or end
    pool, doubts = _likeliest(board, given and given.at, "end" if start else "start")
    if len(pool) != (1 if given else 2) or len({landmark.at for landmark in pool}) < len(pool):
        raise _ask(board, start, end)
    doubted = {landmark.doubt: landmark for landmark in pool if landmark.doubt}
    doubts += [_doubt(board, landmark, problem) for problem, landmark in doubted.items()]
    pool = sorted(pool, key=lambda landmark: _order(landmark, pool, board))
    return start or Placed(pool[0].at), end or at_landmark(pool[-1]), doubts


def _likeliest(board: Board, given: Point | None, missing: str) -> tuple[list[Landmark], list[Doubt]]:
    """Two markers beat openings, and openings the centre. A given end rules out the spot that it is on."""
    near = same_place(board)
    markers, openings, centres = (
        [landmark for landmark in board.landmarks if landmark.kind == kind and not landmark.spare]
        for kind in ("marker", "opening", "centre")
    )
    if len(markers) == 2 and given and not any(math.dist(given, landmark.at) <= near for landmark in markers):
        at_opening = any(math.dist(given, landmark.at) <= near for landmark in openings)
        markers = [landmark for landmark in markers if landmark.role == missing] or (
            [] if at_opening else markers
        )
    doubts = []
    pool = markers
    if len(markers) < 2 and not (given and markers and len(openings) != 2):
        free = [
            landmark
            for landmark in openings
            if not any(math.dist(landmark.at, mark.at) <= near for mark in markers)
        ]
        pool = markers + free
        if markers and len(free) == len(openings) == 2:
            pool = free
            left_out = f"the marker at {show(board.pixel(markers[0].at))} was not taken as an end"
            doubts.append(_doubt(board, markers[0], left_out))
    if given:
        pool = _apart(pool, given, near) or _apart(openings, given, near) or _apart(centres, given, near)
    elif len(pool) == 1:
        pool = pool + _apart(centres, pool[0].at, near)
    needed = 1 if given else 2
    if len(pool) > needed and not markers:
        sides = Counter(landmark.side for landmark in openings)
        if (
            len(lone := [landmark for landmark in pool if landmark.side and sides[landmark.side] == 1])
            == needed
        ):
            pool = lone
            doubts.append(_doubt(board, None, f"of {len(openings)} openings, took what is alone on its side"))
    return pool, doubts


def _doubt(board: Board, landmark: Landmark | None, problem: str) -> Doubt:
    return Doubt("ends", f"{problem}; --start and --end choose", landmark and board.pixel(landmark.at))


def _apart(landmarks: list[Landmark], point: Point, near: float) -> list[Landmark]:
    """The spots without the one that `point` stands for."""
    closest = min(landmarks, key=lambda landmark: math.dist(landmark.at, point), default=None)
    return [
        landmark for landmark in landmarks if landmark is not closest or math.dist(landmark.at, point) > near
    ]


def _order(landmark: Landmark, pair: list[Landmark], board: Board) -> tuple[int, bool, int, int]:
    """By colour, then from an opening inwards, then the upper and the left one."""
    x, y = landmark.at
    level = board.estimated and abs(pair[0].at[1] - pair[-1].at[1]) < board.span / 2
    gates = [other.at for other in board.landmarks if other.kind == "opening"] if board.estimated else []
    is_way_in = landmark.kind == "opening" or any(math.dist(landmark.at, at) <= board.span for at in gates)
    return ("start", "", "end").index(landmark.role), not is_way_in, 0 if level else y, x


def _ask(board: Board, start: Placed | None, end: Placed | None) -> MazeError:
    if not board.floor.any():
        return UsageError(f"no pixel is open by the rule {board.rule!r}. Choose the floor with --passable")
    flags = " and ".join(f"--{name} X,Y" for name, at in (("start", start), ("end", end)) if at is None)
    points = [board.pixel(landmark.at) for landmark in numbered(board)]
    return NeedsEndsError(f"can't tell the maze's ends: {what_there_is(board)}. Give {flags}", points)
