"""Which of several attempts at one picture to believe. Where they agree it is sure, and else in doubt."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mazeimg.core.candidate import Candidate
from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import MazeError, MisplacedError, NeedsEndsError, UsageError
from mazeimg.core.maze import Attempt
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Point
from mazeimg.core.points import rounded, show
from mazeimg.judging.doubts import faint_wall

_BLOCKED, _NO_ENDS = 0.7, 0.55
"""What an attempt is worth, against one with a route, when its ends are apart or not found."""
_MOVED = 0.85
"""What it is worth for each given end that had to move."""
_DOUBTED = {"faint_wall": 0.72, "ends": 0.82, "no_outer_wall": 0.9}
"""What it is worth for a doubt of these kinds: little more than one that declines."""
_OUTVOTED = 0.8
"""What it is worth where most credible attempts object to it, for each after the first."""
_SECONDED = 0.15
"""How much of the worth of an attempt that allows the same route is added."""
_SURE = 0.74
"""Two attempts of this worth that agree settle the matter. With both ends moved, none has that much."""
_CREDIBLE = 0.9
"""An attempt whose candidate fits nearly this well, against the best one's, is a rival to reckon with."""
_UNCLEAR, _UNCLEAR_ALONE = 0.55, 0.85
"""Below this merit a maze is hard to make out, and below the second if no other reading agrees."""
_HOPELESS = 0.36
"""Below this merit a route is not given at all. A clean open field has a little more."""
_FAIR = 0.45
"""A reading with less merit neither confirms a route nor overturns one."""
_FAR, _A_STEP_OUTSIDE = 2, 0.03
"""A way round a wall is longer by so many corridors, and no more than this share of it lies outside."""
_SAME_END = 2.5
"""Ends within so many corridors are the same."""


def is_settled(tried: Sequence[Attempt]) -> bool:
    """Whether no further candidate is worth its time."""
    last = tried[-1]
    if _seen(last).final or (not _seen(last).estimated and last.route is not None):
        return True
    sure = [each for each in tried if each.route is not None and _worth(each) > _SURE]
    seconded = [each for each in sure if any(_agree(each, other) for other in sure if other is not each)]
    return bool(seconded) and max(tried, key=_worth) in seconded


def best(tried: Sequence[Attempt], options: Options) -> Attempt:
    """The attempt to believe, with the doubts that the others cast on it."""
    if not tried:
        raise _unreadable(options)
    if len(tried) == 1 and not _seen(tried[0]).estimated:
        return tried[0]
    if not _seen(tried[0]).estimated and not any(each.route for each in tried):
        return tried[0]

    chosen = max(tried, key=lambda each: _standing(each, [other for other in tried if other is not each]))
    chosen = max((each for each in tried if _is_surer(each, chosen)), key=_worth, default=chosen)
    if chosen.route is not None and _seen(chosen).merit < _HOPELESS and not options.strokes:
        return replace(chosen, maze=None, route=None, error=_unreadable(options))
    if chosen.maze is None or chosen.route is None:  # The likeliest reading says best why there is no route.
        return max((each for each in tried if each.route is None), key=_fit)
    raised = [doubt.kind for doubt in chosen.maze.doubts]
    more = [doubt for doubt in _doubts(chosen, tried) if doubt.kind not in raised]
    return replace(chosen, maze=replace(chosen.maze, doubts=(*chosen.maze.doubts, *more)))


def _unreadable(options: Options) -> MazeError:
    message = (
        "can't make out a maze in the picture. --crop keeps a part of it, and --passable names the floor"
    )
    return UsageError(message) if options.start and options.end else NeedsEndsError(message)


def _standing(attempt: Attempt, others: Sequence[Attempt]) -> float:
    """An attempt's worth, raised by the others that allow it, and lowered if most object to it."""
    worth = _worth(attempt)
    support = sum(_worth(other) for other in others if _allows(other, attempt))
    rivals = [other for other in others if _is_credible(other, attempt)]
    objections = sum(_objects(other, attempt) for other in rivals)
    trust = _OUTVOTED ** (objections - 1) if 2 * objections > len(rivals) + 1 else 1
    return worth * trust + _SECONDED * min(support, 2 * worth)


def _is_surer(rival: Attempt, attempt: Attempt) -> bool:
    """Whether a rival sees a wall on an attempt's route, and goes far round it by a way that both allow.

    A reading that misses a faint wall looks the cleaner for it, while a false wall seldom leaves a way.
    """
    if rival.route is None or attempt.route is None or _fit(rival) < _FAIR or not _allows(attempt, rival):
        return False
    seen, detour = _seen(attempt), _pixels(rival)
    if (
        not len(_barred(attempt, rival, margin=0))
        or _length(detour) < _length(_pixels(attempt)) + _FAR * seen.corridor
    ):
        return False
    xs, ys = seen.to_cells(detour).T
    return seen.outside is None or bool(seen.outside()[ys, xs].mean() < _A_STEP_OUTSIDE)


def _length(pixels: Array) -> float:
    return float(abs(np.diff(pixels, axis=0)).sum())


def _objects(other: Attempt, attempt: Attempt) -> bool:
    """Whether another attempt sees no ends, takes other ones, or has no route where this one has."""
    if attempt.maze is None or other.maze is None:
        return attempt.maze is not None and isinstance(other.error, NeedsEndsError)
    return _other_end(attempt, other) is not None or (other.route is None and attempt.route is not None)


def _is_credible(rival: Attempt, attempt: Attempt) -> bool:
    return _fit(rival) >= _CREDIBLE * _fit(attempt)


def _seen(attempt: Attempt) -> Candidate:
    assert attempt.candidate is not None
    return attempt.candidate


def _fit(attempt: Attempt) -> float:
    """The candidate's merit, less for each given end that isn't on its floor."""
    if attempt.maze is None:
        return _seen(attempt).merit * _MOVED ** isinstance(attempt.error, MisplacedError)
    ends = zip((attempt.options.start, attempt.options.end), attempt.maze.anchors, strict=True)
    moved = sum(isinstance(given, tuple) and anchor is None for given, anchor in ends)
    return float(_seen(attempt).merit * _MOVED**moved)


def _worth(attempt: Attempt) -> float:
    if (maze := attempt.maze) is None:
        return _fit(attempt) * _NO_ENDS
    doubted = math.prod(_DOUBTED.get(kind, 1) for kind in {doubt.kind for doubt in maze.doubts})
    outcome = _BLOCKED if attempt.route is None else doubted
    return _fit(attempt) * math.sqrt(maze.reach) * outcome


def _pixels(attempt: Attempt) -> Array:
    assert attempt.route is not None
    return _seen(attempt).to_pixels(attempt.route.cells)


def _barred(attempt: Attempt, other: Attempt, margin: float = 0.5) -> Array:
    """The pixels of an attempt's route, so many corridors from its ends, at which another sees a wall."""
    pixels, seen = _pixels(attempt), _seen(other)
    xs, ys = seen.to_cells(pixels).T
    walled = ~seen.floor[ys, xs] if seen.wall_chance is None else seen.wall_chance[ys, xs] > 0.7
    to_an_end = np.linalg.norm(pixels[:, None] - pixels[[0, -1]], axis=2).min(axis=1)
    barred: Array = pixels[walled & (to_an_end > margin * _seen(attempt).corridor)]
    return barred


def _other_end(attempt: Attempt, other: Attempt) -> Point | None:
    """An end of `other` that is none of `attempt`'s."""
    assert attempt.maze is not None and other.maze is not None
    own, others = (
        [each.candidate.pixel(at) for at in (each.start, each.end)] for each in (attempt.maze, other.maze)
    )
    reach = _SAME_END * _seen(attempt).corridor
    return next((at for at in others if all(math.dist(at, end) > reach for end in own)), None)


def _allows(other: Attempt, attempt: Attempt) -> bool:
    """Whether another attempt fails alike, or joins the same ends and sees no wall on this one's route."""
    if attempt.route is None or other.route is None:
        return type(attempt.error) is type(other.error)
    return _other_end(attempt, other) is None and not len(_barred(attempt, other))


def _agree(one: Attempt, other: Attempt) -> bool:
    return _allows(one, other) and _allows(other, one)


def _doubts(chosen: Attempt, tried: Sequence[Attempt]) -> list[Doubt]:
    """A doubt where credible readings are split, or where there is no clear one."""
    seconded = any(_agree(chosen, other) for other in tried if other is not chosen and _fit(other) > _FAIR)
    if _seen(chosen).merit < (_UNCLEAR if seconded else _UNCLEAR_ALONE) and _seen(chosen).outside is not None:
        message = (
            "the walls are hard to make out. `mazeimg inspect` shows them; --block and --clear correct them"
        )
        return [Doubt("unclear_walls", message)]
    credible = [each for each in tried if _is_credible(each, chosen)]
    if not seconded and any(isinstance(each.error, NeedsEndsError) for each in credible):
        return [Doubt("ends", "the picture doesn't show its ends clearly; --start and --end choose")]
    credible = [each for each in credible if each.maze]
    disputes = [doubt for each in credible if each is not chosen and (doubt := _dispute(chosen, each))]
    return disputes[:1] if 2 * len(disputes) >= len(credible) else []


def _dispute(chosen: Attempt, rival: Attempt) -> Doubt | None:
    if (at := _other_end(chosen, rival)) is not None:
        return Doubt("ends", f"{show(at)} may be an end instead; --start and --end choose", at)
    if len(barred := _barred(chosen, rival)):
        return faint_wall(rounded(barred[len(barred) // 2]))
    if rival.route is not None and len(barred := _barred(rival, chosen)):
        at = rounded(barred[len(barred) // 2])
        return Doubt(
            "faint_gap", f"there may be another way through at {show(at)}. If so, --clear opens it", at
        )
    return None
