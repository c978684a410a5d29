"""The score of an attempt: how like a maze its board is, how it came out, and what the others say of it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from mazeimg.core.attempt import Attempt
from mazeimg.core.errors import NeedsEndsError, UsageError
from mazeimg.judging.comparing import allows, barred, board_of, could_have_its_ends, is_swapped, other_end

_BLOCKED, _NO_ENDS = 0.7, 0.55
"""What is left of a score where the ends are apart, and where none were found."""
_MOVED = 0.85
"""What is left for each given end that had to move."""
_DOUBTED = {"faint_wall": 0.72, "ends": 0.82, "symbols": 0.82, "no_outer_wall": 0.9}
"""What is left with a doubt of these kinds: little more than with no route."""
_OUTVOTED = 0.8
"""What is left where most credible attempts object, for each after the first."""
_SECONDED = 0.15
"""How much of the own score of an attempt that allows the same route is added."""
_CREDIBLE = 0.9
"""An attempt that is nearly this plausible, against another, is a rival to reckon with."""


class Score(NamedTuple):
    """The evidence for an attempt. All but the last are factors from 0 to 1."""

    like_a_maze: float
    ends_on_the_floor: float
    floor_reached: float
    outcome: float
    unopposed: float = 1
    seconded: float = 0

    @property
    def plausibility(self) -> float:
        """How well the board suits the picture and the given ends, whatever the search found."""
        return self.like_a_maze * self.ends_on_the_floor

    @property
    def total(self) -> float:
        return math.prod(self[:-1]) + self.seconded


def alone(attempt: Attempt) -> Score:
    """The score that an attempt has by itself."""
    quality, maze = board_of(attempt).quality, attempt.maze
    if maze is None:
        return Score(quality, _MOVED**2 if isinstance(attempt.error, UsageError) else 1, 1, _NO_ENDS)
    ends = zip((attempt.options.start, attempt.options.end), maze.anchors, strict=True)
    moved = sum(isinstance(given, tuple) and anchor is None for given, anchor in ends)
    doubted = math.prod(_DOUBTED.get(kind, 1) for kind in {doubt.kind for doubt in maze.doubts})
    return Score(
        quality, _MOVED**moved, math.sqrt(maze.reach), _BLOCKED if attempt.route is None else doubted
    )


def among(attempt: Attempt, tried: Sequence[Attempt]) -> Score:
    """Its score, raised by the others that allow its route, and lowered if most of them object to it."""
    own, others = alone(attempt), [other for other in tried if other is not attempt]
    support = (
        0 if attempt.maze is None else sum(alone(other).total for other in others if allows(other, attempt))
    )
    rivals = [other for other in others if is_credible(other, attempt)]
    objections = sum(_objects(other, attempt) for other in rivals)
    return own._replace(
        unopposed=_OUTVOTED ** (objections - 1) if 2 * objections > len(rivals) else 1,
        seconded=_SECONDED * min(support, 2 * own.total),
    )


def is_credible(rival: Attempt, attempt: Attempt) -> bool:
    """Whether a rival has a say. One that swaps walls and floor has to be the better for it."""
    if attempt.route is not None and is_swapped(attempt, rival):
        return rival.route is not None and alone(rival).total > alone(attempt).total
    return alone(rival).plausibility >= _CREDIBLE * alone(attempt).plausibility


def _objects(other: Attempt, attempt: Attempt) -> bool:
    """Whether another attempt sees no ends, takes other ones, has no clear route, or bars this one's."""
    if attempt.maze is None or other.maze is None:
        sees_no_ends = attempt.maze is not None and isinstance(other.error, NeedsEndsError)
        return sees_no_ends and not could_have_its_ends(other, attempt)
    if other_end(attempt, other) is not None:
        return True
    is_blocked = other.route is None or any(doubt.kind == "faint_wall" for doubt in other.maze.doubts)
    return attempt.route is not None and (is_blocked or len(barred(attempt, other)) > 0)
