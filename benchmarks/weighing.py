"""Octile and weighted search, beside pyastar2d and tcod. Each is handed its input ready made."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

import mazeimg
import subjects
from mazeimg.core.picture import Array, Mask, Point
from measure import agree, duration, table, timed, times

_TIMED = 200
"""So many lines of each file are timed, evenly spaced. The peers would take minutes over all."""


class Scenario(NamedTuple):
    start: Point
    end: Point
    length: float


def _published() -> Iterator[tuple[str, Mask, list[Scenario]]]:
    for file in sorted((subjects.CORPUS / "maps").glob("*.scen")):
        lines = [line.split() for line in file.read_text().splitlines()[1:]]
        name = lines[0][1].split("/")[-1]
        mask = np.isin([list(row) for row in file.with_name(name).read_text().splitlines()[4:]], list(".GS"))
        ends = [tuple(map(int, line[4:8])) for line in lines]
        yield (
            name,
            mask,
            [Scenario(at[:2], at[2:], float(line[8])) for at, line in zip(ends, lines, strict=True)],
        )


def _generated() -> Iterator[tuple[str, Mask, list[Scenario]]]:
    """A maze of wide corridors, with lengths from the full search."""
    mask, chance = (
        np.asarray(mazeimg.generate(15, seed=1).image(32, 1).convert("L")) > 0,
        np.random.default_rng(1),
    )
    start, *ends = map(tuple, chance.choice(np.argwhere(mask)[:, ::-1], _TIMED + 1).tolist())
    lengths = mazeimg.distances(mask, start, connectivity="octile")
    yield "like maze512-32-9.map", mask, [Scenario(start, end, lengths[end[::-1]]) for end in ends]


def _each(search: Callable[[Point, Point], Any], lines: Sequence[Scenario], budget: float) -> float:
    seconds, paths = timed(lambda: [search(line.start, line.end) for line in lines], budget)
    agree("every search finds a path", all(path is not None for path in paths), True)
    return seconds / len(lines)


def _on_map(name: str, mask: Mask, lines: list[Scenario], quick: bool) -> list[str]:
    import pyastar2d
    import tcod.path

    def ours(start: Point, end: Point) -> Array:
        return mazeimg.find_path(mask, start, end, connectivity="octile")

    some = lines[:: max(1, len(lines) // (10 if quick else _TIMED))]
    for line in some if quick else lines:
        length = np.hypot(*np.diff(ours(line.start, line.end), axis=0).T).sum()
        agree(
            f"{name} from {line.start} to {line.end} has its length", abs(length - line.length) < 1e-4, True
        )
    weights = np.where(mask, np.float32(1), np.float32("inf"))
    finder = tcod.path.AStar(mask.astype(np.int8), diagonal=2**0.5)
    searches = (
        ours,
        lambda start, end: pyastar2d.astar_path(weights, start[::-1], end[::-1], allow_diagonal=True),
        lambda start, end: finder.get_path(*start[::-1], *end[::-1]) or None if start != end else [],
    )
    own, *peers = (_each(search, some, 0.05 if quick else 0.5) for search in searches)
    return [name, f"{len(lines):,}", *map(duration, (own, *peers)), times(min(peers) / own)]


def scenarios(quick: bool) -> None:
    """Octile `find_path` on Moving AI scenarios, beside pyastar2d and tcod"""
    rows = [_on_map(*each, quick) for each in (_published() if subjects.CORPUS else _generated())]
    table(["map", "scenarios", "find_path", "pyastar2d", "tcod", "over the faster"], rows)


def _on_weights(name: str, costs: Array, connectivity: int, budget: float) -> list[str]:
    import pyastar2d
    import tcod.path

    mask, last, singles = np.ones(costs.shape, bool), len(costs) - 1, costs.astype(np.float32)
    finder = tcod.path.AStar(singles, diagonal=float(connectivity == 8))
    searches = (
        lambda: mazeimg.find_path(mask, (0, 0), (last, last), cost=costs, connectivity=connectivity)[
            1:, ::-1
        ],
        lambda: pyastar2d.astar_path(singles, (0, 0), (last, last), allow_diagonal=connectivity == 8)[1:],
        lambda: finder.get_path(0, 0, last, last),
    )
    (own, *peers), paths = zip(*(timed(search, budget) for search in searches), strict=True)
    ours, first, second = (costs[tuple(np.transpose(path))].sum(dtype=float) for path in paths)
    # The peers add in single precision, so their paths may cost a little more.
    agree(f"the costs on {name}", bool(ours <= min(first, second) + 1e-6 and first < ours * 1.0001), True)
    return [name, str(connectivity), *map(duration, (own, *peers)), times(min(peers) / own)]


def weights(quick: bool) -> None:
    """`find_path` over random weights, beside pyastar2d and tcod"""
    chance, shape = np.random.default_rng(1), (200, 200) if quick else (1000, 1000)
    fields = {
        "whole numbers, 1 to 9": chance.integers(1, 10, shape),
        "fractions, 1 to 10": chance.uniform(1, 10, shape).astype(np.float32),
    }
    rows = [_on_weights(*field, count, 0.05 if quick else 1) for field in fields.items() for count in (4, 8)]
    table(["weights", "neighbours", "find_path", "pyastar2d", "tcod", "over the faster"], rows)
