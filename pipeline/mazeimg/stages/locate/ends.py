"""Choosing the start and the end among openings, markers and the centre."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from mazeimg.errors import MazeError, NeedsEndsError, UsageError
from mazeimg.model import Layout, Point, Spot, show

_LISTED = 8


def role_of(rgb: Sequence[float]) -> Literal["start", "end", ""]:
    """Green starts and red ends."""
    r, g, b = map(float, rgb[:3])
    spread = max(r, g, b) - min(r, g, b)
    if spread > 25 and g - b > 0.25 * spread and g - r > 0.2 * spread:
        return "start"
    return "end" if spread > 25 and r - max(g, b) > 0.45 * spread else ""


def choose(
    layout: Layout, start: Point | None, end: Point | None, near: float
) -> tuple[Point, Point, list[str]]:
    """Fill in the missing ends, and give the doubts about them. Spots within `near` are one place."""
    if start is not None and end is not None:
        return start, end, []
    given = start or end
    markers, openings, centres = (
        [spot for spot in layout.spots if spot.kind == kind] for kind in ("marker", "opening", "centre")
    )
    if len(markers) == 2 and given and not any(math.dist(given, spot.at) <= near for spot in markers):
        wanted = [spot for spot in markers if spot.role == ("end" if start else "start")]
        at_opening = any(math.dist(given, spot.at) <= near for spot in openings)
        markers = wanted or ([] if at_opening else markers)
    doubts = []
    pool = markers
    if len(markers) < 2 and not (given and markers and len(openings) != 2):
        free = [spot for spot in openings if not any(math.dist(spot.at, mark.at) <= near for mark in markers)]
        pool = markers + free
        if markers and len(free) == len(openings) == 2:
            pool = free
            doubts.append(f"the marker at {show(layout.pixel(markers[0].at))} was not taken as an end")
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
                f"of {len(openings)} openings, took what is alone on its side; --start and --end choose"
            )
    if len(pool) != needed or len({spot.at for spot in pool}) < needed:
        raise _ask(layout, start, end)
    doubts += sorted({spot.doubt for spot in pool} - {""})
    if given:
        return start or pool[0].at, end or pool[0].at, doubts
    first, last = sorted(pool, key=lambda spot: _order(spot, pool, layout))
    return first.at, last.at, doubts


def _apart(spots: list[Spot], point: Point, near: float) -> list[Spot]:
    """The spots without the one that `point` stands for."""
    closest = min(spots, key=lambda spot: math.dist(spot.at, point), default=None)
    return [spot for spot in spots if spot is not closest or math.dist(spot.at, point) > near]


def _order(spot: Spot, pair: list[Spot], layout: Layout) -> tuple[int, bool, int, int]:
    """By colour, then from an opening inwards, then the upper and the left one."""
    x, y = spot.at
    heights = [layout.pixel(other.at)[1] for other in pair]
    level = layout.kind == "drawing" and abs(heights[0] - heights[1]) < layout.corridor / 2
    return ("start", "", "end").index(spot.role), spot.kind != "opening", 0 if level else y, x


def _ask(layout: Layout, start: Point | None, end: Point | None) -> MazeError:
    if not layout.mask.any():
        return UsageError(f"no pixel is open by the rule {layout.rule!r}. Choose the floor with --passable")
    flags = " and ".join(f"--{name} X,Y" for name, at in (("start", start), ("end", end)) if at is None)
    spots = sorted(layout.spots, key=lambda spot: (spot.kind != "marker", spot.at[::-1]))
    points = [layout.pixel(spot.at) for spot in spots]
    listed = ", ".join(f"{show(at)} ({spot.kind})" for at, spot in zip(points[:_LISTED], spots, strict=False))
    if len(spots) > _LISTED:
        listed += f" and {len(spots) - _LISTED:,} more"
    seen = f"the candidates are {listed}" if spots else "it shows no opening or marker"
    return NeedsEndsError(f"can't tell the maze's ends: {seen}. Give {flags}", points)
