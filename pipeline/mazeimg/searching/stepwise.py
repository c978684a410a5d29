"""The solvers that are there to be watched and compared. Each yields the cells it visits.

They walk a flat grid that has a frame of walls, and return the path, which is empty where there is none.
"""

from __future__ import annotations

import heapq
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from mazeimg.core.errors import GaveUpError
from mazeimg.core.picture import Array, Mask, Point

Steps = Generator[int, None, list[int]]


class Board(NamedTuple):
    open: bytes
    stride: int
    steps: tuple[int, ...]
    """The ways to the neighbours, clockwise from up."""
    start: int
    end: int

    @classmethod
    def of(cls, mask: Mask, start: Point, end: Point, connectivity: int) -> Board:
        stride = mask.shape[1] + 2
        ring = (-stride, 1 - stride, 1, stride + 1, stride, stride - 1, -1, -stride - 1)
        first, last = ((y + 1) * stride + x + 1 for x, y in (start, end))
        return cls(np.pad(mask, 1).tobytes(), stride, ring[:: 8 // connectivity], first, last)

    def points(self, cells: list[int]) -> Array:
        ys, xs = np.divmod(np.array(cells, np.int64), self.stride)
        return np.column_stack([xs - 1, ys - 1])


def dfs(board: Board) -> Steps:
    """Go on while there is a new cell, and back up where there is none."""
    fresh, path = bytearray(board.open), [board.start]
    fresh[board.start] = 0
    yield board.start
    while path and path[-1] != board.end:
        for step in board.steps:
            if fresh[cell := path[-1] + step]:
                fresh[cell] = 0
                path.append(cell)
                yield cell
                break
        else:
            path.pop()
    return path


def astar(board: Board) -> Steps:
    """Take the cell whose distance from the start, plus the least distance to the end, is smallest."""
    end_y, end_x = divmod(board.end, board.stride)
    diagonal = len(board.steps) == 8
    entered = bytearray(len(board.open))  # 1 + the direction of the step into a finished cell
    heap = [(0, 0, board.start, 0)]
    while heap:
        total, remaining, cell, way = heapq.heappop(heap)
        if entered[cell]:
            continue
        entered[cell] = way + 1
        yield cell
        if cell == board.end:
            path = [cell]
            while path[-1] != board.start:
                path.append(path[-1] - board.steps[entered[path[-1]] - 1])
            return path[::-1]
        for way, step in enumerate(board.steps):
            if board.open[cell + step] and not entered[cell + step]:
                y, x = divmod(cell + step, board.stride)
                dx, dy = abs(x - end_x), abs(y - end_y)
                least = max(dx, dy) if diagonal else dx + dy
                heapq.heappush(heap, (total - remaining + 1 + least, least, cell + step, way))
    return []


def wall_follower(board: Board) -> Steps:
    """Keep the left hand on a wall. The path is the walk without its loops and dead ends."""
    count, quarter = len(board.steps), len(board.steps) // 4
    path, places = [board.start], {board.start: 0}
    faced = bytearray(len(board.open))
    cell, heading, touching = board.start, 0, False
    yield cell
    while cell != board.end:
        if not touching:  # In the middle of a room, walk ahead until there is a wall to put a hand on.
            wall = next((k for k in range(0, count, quarter) if not board.open[cell + board.steps[k]]), None)
            if wall is not None:
                heading, touching = (wall + quarter) % count, True
        if touching:
            turns = ((heading - quarter + k) % count for k in range(count))
            way = next((k for k in turns if board.open[cell + board.steps[k]]), None)
            if way is None:
                return []
            if faced[cell] >> way & 1:
                raise GaveUpError(
                    "the wall follower came back to where it began and can't reach the end, which isn't on "
                    "its wall. There may still be a route: try --solver bfs"
                )
            faced[cell] |= 1 << way
            heading = way
        cell += board.steps[heading]
        yield cell
        if cell in places:
            while path[-1] != cell:
                del places[path.pop()]
        else:
            places[cell] = len(path)
            path.append(cell)
    return path


SOLVERS = {"dfs": dfs, "astar": astar, "wall-follower": wall_follower}
