"""Choosing the start and the end among openings, markers and the centre."""

from __future__ import annotations

import math
from collections import Counter

from mazeimg.core.candidate import Candidate, Spot
from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import MazeError, NeedsEndsError, UsageError
from mazeimg.core.picture import Point
from mazeimg.core.points import show
from mazeimg.locating.snapping import Placed

_LISTED = 8
_SAME_PLACE, _SAME_PLACE_DRAWN = 1.5, 2.0
"""Spots within so many corridors are one place. In a drawing a marker lies less exactly in its opening."""


def numbered(candidate: Candidate) -> list[Spot]:
    """The spots in the order in which users are shown them: markers first, then from the top."""
    return sorted(candidate.spots, key=lambda spot: (spot.spare, spot.kind != "marker", spot.at[::-1]))


def listing(candidate: Candidate, spots: list[Spot] | None = None) -> str:
    """Some spots, or all, with their numbers."""
    every = numbered(candidate)
    spots = every if spots is None else sorted(spots[: 10 * _LISTED], key=every.index)
    listed = ", ".join(
        f"@{every.index(spot) + 1} at {show(candidate.pixel(spot.at))} ({spot.kind})"
        for spot in spots[:_LISTED]
    )
    return listed + (f" and {len(spots) - _LISTED:,} more" if len(spots) > _LISTED else "")


def what_there_is(candidate: Candidate) -> str:
    return f"the candidates are {listing(candidate)}" if candidate.spots else "it shows no opening or marker"


def same_place(candidate: Candidate) -> float:
    """How close two spots are, in elements, when they stand for one place."""
    if candidate.symbols is not None:
        return 0
    return (_SAME_PLACE if candidate.wall_chance is None else _SAME_PLACE_DRAWN) * candidate.span


def at_spot(spot: Spot) -> Placed:
    """An opening is left by its middle, while a goal of several cells is reached at any of them."""
    return Placed(spot.at, others=() if spot.kind == "opening" else spot.extent)


def lone_start(candidate: Candidate) -> Placed:
    """The start for `--end exit`: the one marker, or the one that is marked as the start."""
    markers = [spot for spot in candidate.spots if spot.kind == "marker"]
    starts = [spot for spot in markers if spot.role == "start"] or markers
    if len(starts) == 1:
        return Placed(starts[0].at)
    return choose(candidate, None, None)[0]


def choose(
    candidate: Candidate, start: Placed | None, end: Placed | None
) -> tuple[Placed, Placed, list[Doubt]]:
    """Fill in the missing ends, and give the doubts about them."""
    if start is not None and end is not None:
        return start, end, []
    given = start or end
    pool, doubts = _likeliest(candidate, given and given.at, "end" if start else "start")
    if len(pool) != (1 if given else 2) or len({spot.at for spot in pool}) < len(pool):
        raise _ask(candidate, start, end)
    doubted = {spot.doubt: spot for spot in pool if spot.doubt}
    doubts += [_doubt(candidate, spot, problem) for problem, spot in doubted.items()]
    pool = sorted(pool, key=lambda spot: _order(spot, pool, candidate))
    return start or Placed(pool[0].at), end or at_spot(pool[-1]), doubts


def _likeliest(candidate: Candidate, given: Point | None, missing: str) -> tuple[list[Spot], list[Doubt]]:
    """Two markers beat openings, and openings the centre. A given end rules out the spot that it is on."""
    near = same_place(candidate)
    markers, openings, centres = (
        [spot for spot in candidate.spots if spot.kind == kind and not spot.spare]
        for kind in ("marker", "opening", "centre")
    )
    if len(markers) == 2 and given and not any(math.dist(given, spot.at) <= near for spot in markers):
        at_opening = any(math.dist(given, spot.at) <= near for spot in openings)
        markers = [spot for spot in markers if spot.role == missing] or ([] if at_opening else markers)
    doubts = []
    pool = markers
    if len(markers) < 2 and not (given and markers and len(openings) != 2):
        free = [spot for spot in openings if not any(math.dist(spot.at, mark.at) <= near for mark in markers)]
        pool = markers + free
        if markers and len(free) == len(openings) == 2:
            pool = free
            left_out = f"the marker at {show(candidate.pixel(markers[0].at))} was not taken as an end"
            doubts.append(_doubt(candidate, markers[0], left_out))
    if given:
        pool = _apart(pool, given, near) or _apart(openings, given, near) or _apart(centres, given, near)
    elif len(pool) == 1:
        pool = pool + _apart(centres, pool[0].at, near)
    needed = 1 if given else 2
    if len(pool) > needed and not markers:
        sides = Counter(spot.side for spot in openings)
        if len(lone := [spot for spot in pool if spot.side and sides[spot.side] == 1]) == needed:
            pool = lone
            doubts.append(
                _doubt(candidate, None, f"of {len(openings)} openings, took what is alone on its side")
            )
    return pool, doubts


def _doubt(candidate: Candidate, spot: Spot | None, problem: str) -> Doubt:
    return Doubt("ends", f"{problem}; --start and --end choose", spot and candidate.pixel(spot.at))


def _apart(spots: list[Spot], point: Point, near: float) -> list[Spot]:
    """The spots without the one that `point` stands for."""
    closest = min(spots, key=lambda spot: math.dist(spot.at, point), default=None)
    return [spot for spot in spots if spot is not closest or math.dist(spot.at, point) > near]


def _order(spot: Spot, pair: list[Spot], candidate: Candidate) -> tuple[int, bool, int, int]:
    """By colour, then from an opening inwards, then the upper and the left one."""
    x, y = spot.at
    level = candidate.estimated and abs(pair[0].at[1] - pair[-1].at[1]) < candidate.span / 2
    gates = [other.at for other in candidate.spots if other.kind == "opening"] if candidate.estimated else []
    is_way_in = spot.kind == "opening" or any(math.dist(spot.at, at) <= candidate.span for at in gates)
    return ("start", "", "end").index(spot.role), not is_way_in, 0 if level else y, x


def _ask(candidate: Candidate, start: Placed | None, end: Placed | None) -> MazeError:
    if not candidate.floor.any():
        return UsageError(
            f"no pixel is open by the rule {candidate.rule!r}. Choose the floor with --passable"
        )
    flags = " and ".join(f"--{name} X,Y" for name, at in (("start", start), ("end", end)) if at is None)
    points = [candidate.pixel(spot.at) for spot in numbered(candidate)]
    return NeedsEndsError(f"can't tell the maze's ends: {what_there_is(candidate)}. Give {flags}", points)
