"""Mazes with rules, beside dijkstra3d and beside the search over states that a player would write."""

from __future__ import annotations

import string
from collections import deque
from typing import Any

import numpy as np

import mazeimg
from mazeimg.core.picture import Array, Mask
from measure import agree, duration, table, timed, times


def _through_floors(name: str, mask: Mask, budget: float) -> list[str]:
    import dijkstra3d

    start, end, columns = (0, 0, 0), (len(mask) - 1,) * 3, mask.T  # dijkstra3d indexes `[x, y, z]`.
    ours, path = timed(lambda: mazeimg.find_path(mask, start, end), budget)
    peer, peer_path = timed(lambda: dijkstra3d.binary_dijkstra(columns, start, end, connectivity=6), budget)
    agree(f"lengths through {name}", len(path), len(peer_path))
    return [name, f"{len(path):,}", duration(ours), duration(peer), times(peer / ours)]


def floors(quick: bool) -> None:
    """`find_path` through floors, beside dijkstra3d"""
    side, chance = 40 if quick else 200, np.random.default_rng(1)
    rows = []
    for share in (0.1, 0.3, 0.5):
        mask = chance.random((side,) * 3) > share
        mask[:3, :3, :3] = mask[-3:, -3:, -3:] = True
        rows.append(_through_floors(f"{side}x{side}x{side}, {share:.0%} wall", mask, 0.05 if quick else 1))
    table(["floors", "length", "find_path", "dijkstra3d", "over dijkstra3d"], rows)


def _plain_search(rows: list[str], breaks: int, wanted: int) -> int | None:
    """The fewest steps from `@` to `$`, or to all of `wanted` keys: by BFS over (x, y, keys, walls)."""
    y = next(y for y, row in enumerate(rows) if "@" in row)
    start = rows[y].index("@"), y, 0, 0
    queue, seen, width, height = deque([(start, 0)]), {start}, len(rows[0]), len(rows)
    while queue:
        (x, y, keys, broken), steps = queue.popleft()
        if keys == wanted if wanted else rows[y][x] == "$":
            return steps
        for nx, ny in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if not (0 <= nx < width and 0 <= ny < height):
                continue
            cell, held, walls = rows[ny][nx], keys, broken
            if cell == "#":
                if (walls := walls + 1) > breaks:
                    continue
            elif "a" <= cell <= "z":
                held |= 1 << ord(cell) - ord("a")
            elif "A" <= cell <= "Z" and not keys >> ord(cell) - ord("A") & 1:
                continue
            if (state := (nx, ny, held, walls)) not in seen:
                seen.add(state)
                queue.append((state, steps + 1))
    return None


def _with_keys(rooms: int, count: int) -> Array:
    """A grid with `@` and `$` in two corners. Each door lies on the way to a later key, or to `$`."""
    mask, chance = (
        mazeimg.generate(rooms, seed=1, algorithm="kruskal").mask[1:-1, 1:-1],
        np.random.default_rng(1),
    )
    grid, steps = np.where(mask, ".", "#"), mazeimg.distances(mask, (0, 0))
    grid[0, 0], grid[-1, -1] = "@", "$"
    cells = chance.choice(np.argwhere(grid == "."), count, replace=False)
    cells = [*cells[np.argsort(steps[tuple(cells.T)])], np.subtract(mask.shape, 1)]
    grid[tuple(np.transpose(cells[:-1]))] = list(string.ascii_lowercase[:count])
    for letter, key, later in zip(string.ascii_uppercase, cells, cells[1:], strict=False):
        way = mazeimg.find_path(mask, (0, 0), later[::-1])[int(steps[tuple(key)]) + 1 :, ::-1]
        for y, x in way[grid[tuple(way.T)] == "."][:1]:
            grid[y, x] = letter
    return np.pad(grid, 1, constant_values="#")


def _over_states(
    name: str, grid: Array, budget: float, keys: int = 0, breaks: int = 0, every: bool = False
) -> list[str]:
    """`solve` is timed whole, from the grid's symbols to its path."""
    rows, picture = ["".join(row) for row in grid], mazeimg.load(grid)
    goal: dict[str, Any] = {"collect": "a-z"} if every else {"end": "$"}
    picture = mazeimg.load(np.where(grid == "$", ".", grid)) if every else picture
    ours, solution = timed(
        lambda: mazeimg.solve(picture, walls="#", start="@", keys=keys > 0, breaks=breaks, **goal), budget
    )
    peer, steps = timed(lambda: _plain_search(rows, breaks, (2**keys - 1) * every), budget / 4)
    agree(f"steps through {name}", solution.steps, steps)
    return [name, f"{steps:,}", duration(ours), duration(peer), times(peer / ours)]


def states(quick: bool) -> None:
    """`solve` with keys and broken walls, beside a plain Python search over states"""
    budget, large, keys = (0.05, 20, 8) if quick else (1, 250, 26)
    plain, side = np.where(np.char.isalpha(grid := _with_keys(large, 1)), ".", grid), 2 * large + 1
    rows = [
        _over_states(f"81x81, collect {keys} keys", _with_keys(40, keys), budget, keys, every=True),
        _over_states(f"{side}x{side}, 8 keys", _with_keys(large, 8), budget, 8),
        _over_states(f"{side}x{side}, 10 breaks", plain, budget, breaks=10),
    ]
    table(["maze", "steps", "solve", "plain Python", "over plain Python"], rows)
