"""Levels of difficulty: a band of scores for each, the size that suits it, and a maze that lies in it."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple, Protocol, TypeVar

from mazeimg.making.scoring import Score


class Band(NamedTuple):
    """The scores from `low` to `high`, both included."""

    low: int
    high: int

    def miss(self, score: int) -> int:
        return max(self.low - score, score - self.high, 0)


LEVELS = {"easy": Band(66, 74), "medium": Band(133, 147), "hard": Band(228, 252), "expert": Band(342, 378)}
"""Each is 5% either side of its middle. `expert` is about as hard as a page allows with 3 mm corridors."""

MAX_CELLS = 40_000
"""In a maze that is chosen among candidates, which takes many times as long as carving one."""

_FIRST_TRY = 12
_PILOTS = 16, 24  # Mazes carved to learn what a size scores: at the first try, and at the second.
_QUICK_PILOTS = 8  # The same, at each step of a search among sizes.
_WITHIN_LUCK = 1.2  # Where scores are typically up to so many times a band's, some mazes still fall in it.
_RANKED = 120  # Mazes carved to learn the spread of scores at a size that is given.
_CANDIDATES = 1000  # About 7 are needed on average, and 100 where an outline widens the spread.
_GROWTH = 1.3  # The score grows about as this power of a maze's side.


class Scored(Protocol):
    @property
    def score(self) -> Score: ...


Maze = TypeVar("Maze", bound=Scored)
Carver = Callable[[Random], Scored]


def _pilots(carve: Carver, count: int) -> list[int]:
    """Typical scores. They have a seed of their own, so that all seeds of a level get one size and band."""
    rng = Random(0)
    return sorted(carve(rng).score.total for _ in range(count))


def fit(level: str, carver: Callable[[int], Carver], sizes: range, outlined: bool) -> tuple[int, Band]:
    """The size at which a level's scores are typical, and those scores.

    An outline that isn't fitted, and needs a large maze, moves all the bands up alike.
    """
    size = sizes[0] if outlined else _FIRST_TRY
    typical = fmean(_pilots(carver(size), _PILOTS[0]))
    excess = max(round(typical - fmean(LEVELS["easy"])), 0) if outlined else 0
    band = Band(*(score + excess for score in LEVELS[level]))

    def nearer(size: int, typical: float) -> int:
        return min(max(round(size * math.pow(fmean(band) / typical, 1 / _GROWTH)), sizes[0]), sizes[-1])

    size = nearer(size, typical)
    return nearer(size, fmean(_pilots(carver(size), _PILOTS[1]))), band


def nearest_size(level: str, carver: Callable[[int], Carver], sizes: range) -> tuple[int, bool]:
    """The first of `sizes` whose scores reach a level's, or else the last; and whether they are far above."""

    @cache
    def typical(size: int) -> float:
        return fmean(_pilots(carver(size), _QUICK_PILOTS))

    band = LEVELS[level]
    is_ample = typical(sizes[0]) >= band.low
    size = sizes[0 if is_ample else bisect_left(sizes[:-1], True, key=lambda size: typical(size) >= band.low)]
    return size, typical(size) > _WITHIN_LUCK * band.high


def rank(level: str, carve: Carver) -> Band:
    """A level's band at a size that is given: the middle half of its quarter of the scores found there."""
    scores, quarter = _pilots(carve, _RANKED), _RANKED // len(LEVELS)
    first = list(LEVELS).index(level) * quarter
    return Band(scores[first + quarter // 4], scores[first + 3 * quarter // 4])


def choose(candidates: Iterable[Maze], band: Band, patience: int = 1) -> Maze:
    """The first candidate in the band or, should none come, the nearest. `patience` tries more."""
    best = None
    for maze in islice(candidates, patience * _CANDIDATES):
        if best is None or band.miss(maze.score.total) < band.miss(best.score.total):
            best = maze
        if not band.miss(best.score.total):
            break
    assert best is not None
    return best
