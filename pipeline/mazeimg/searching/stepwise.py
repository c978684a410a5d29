"""The solvers that are there to be watched and compared. Each yields the cells it visits.

They walk a flat grid that has a frame of walls, and return the path, which is empty where there is none.
The native engine has `dfs` and `astar` in C, with the same visits in the same order.
"""

from __future__ import annotations

import heapq
from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from mazeimg.core.errors import GaveUpError
from mazeimg.core.graph import Route
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.searching.layout import points_of

Steps = Generator[int, None, list[int]]


class Course(NamedTuple):
    open: bytes
    stride: int
    steps: tuple[int, ...]
    """The ways to the neighbours, clockwise from up."""
    start: int
    ends: frozenset[int]

    @classmethod
    def of(cls, mask: Mask, start: Point, ends: Sequence[Point], connectivity: int) -> Course:
        stride = mask.shape[1] + 2
        ring = (-stride, 1 - stride, 1, stride + 1, stride, stride - 1, -1, -stride - 1)
        first, *last = ((y + 1) * stride + x + 1 for x, y in (start, *ends))
        return cls(np.pad(mask, 1).tobytes(), stride, ring[:: 8 // connectivity], first, frozenset(last))

    def points(self, cells: list[int]) -> Array:
        return points_of(np.array(cells, np.int64), self.stride) - 1


def dfs(course: Course) -> Steps:
    """Go on while there is a new cell, and back up where there is none."""
    fresh, path = bytearray(course.open), [course.start]
    fresh[course.start] = 0
    yield course.start
    while path and path[-1] not in course.ends:
        for step in course.steps:
            if fresh[cell := path[-1] + step]:
                fresh[cell] = 0
                path.append(cell)
                yield cell
                break
        else:
            path.pop()
    return path


def astar(course: Course) -> Steps:
    """Take the cell whose distance from the start, plus the least distance to the end, is smallest."""
    (end,) = course.ends
    end_y, end_x = divmod(end, course.stride)
    diagonal = len(course.steps) == 8
    entered = bytearray(len(course.open))  # 1 + the direction of the step into a finished cell
    heap = [(0, 0, course.start, 0)]
    while heap:
        total, remaining, cell, way = heapq.heappop(heap)
        if entered[cell]:
            continue
        entered[cell] = way + 1
        yield cell
        if cell == end:
            path = [cell]
            while path[-1] != course.start:
                path.append(path[-1] - course.steps[entered[path[-1]] - 1])
            return path[::-1]
        for way, step in enumerate(course.steps):
            if course.open[cell + step] and not entered[cell + step]:
                y, x = divmod(cell + step, course.stride)
                dx, dy = abs(x - end_x), abs(y - end_y)
                least = max(dx, dy) if diagonal else dx + dy
                heapq.heappush(heap, (total - remaining + 1 + least, least, cell + step, way))
    return []


def wall_follower(course: Course) -> Steps:
    """Keep the left hand on a wall. The path is the walk without its loops and dead ends."""
    count, quarter = len(course.steps), len(course.steps) // 4
    path, places = [course.start], {course.start: 0}
    faced = bytearray(len(course.open))
    cell, heading, touching = course.start, 0, False
    yield cell
    while cell not in course.ends:
        if not touching:  # In the middle of a room, walk ahead until there is a wall to put a hand on.
            wall = next(
                (k for k in range(0, count, quarter) if not course.open[cell + course.steps[k]]), None
            )
            if wall is not None:
                heading, touching = (wall + quarter) % count, True
        if touching:
            turns = ((heading - quarter + k) % count for k in range(count))
            way = next((k for k in turns if course.open[cell + course.steps[k]]), None)
            if way is None:
                return []
            if faced[cell] >> way & 1:
                raise GaveUpError(
                    "the wall follower came back to where it began and can't reach the end, which isn't on "
                    "its wall. There may still be a route: try --solver bfs"
                )
            faced[cell] |= 1 << way
            heading = way
        cell += course.steps[heading]
        yield cell
        if cell in places:
            while path[-1] != cell:
                del places[path.pop()]
        else:
            places[cell] = len(path)
            path.append(cell)
    return path


SOLVERS = {"dfs": dfs, "astar": astar, "wall-follower": wall_follower}


def walk(
    solver: str, mask: Mask, start: Point, ends: Sequence[Point], neighbours: int, watched: list[Array] | None
) -> Route:
    """Run a solver until it meets an end. `watched` gets its visits, even where it gives up."""
    course = Course.of(mask, start, ends, neighbours)
    steps, seen, order = SOLVERS[solver](course), bytearray(len(course.open)), []
    try:
        while True:
            seen[cell := next(steps)] = 1
            if watched is not None:
                order.append(cell)
    except StopIteration as stop:
        return Route(course.points(stop.value), seen.count(1))
    finally:
        if watched is not None:
            watched.append(course.points(order))
