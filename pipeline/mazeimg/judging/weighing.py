"""Which of several attempts at one picture to believe. Where they agree it is sure, and else in doubt."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from mazeimg.core.attempt import Attempt
from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import MazeError, MisplacedError, NeedsEndsError, UsageError
from mazeimg.core.options import Options
from mazeimg.core.points import rounded, show
from mazeimg.judging.comparing import agree, allows, barred, goes_round, has_a_third_opening, other_end, seen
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
_UNCLEAR, _UNCLEAR_ALONE = 0.55, 0.9
"""Below this merit a maze is hard to make out, and below the second if no other reading agrees."""
_HOPELESS = 0.36
"""Below this merit a route is not given at all. A clean open field has a little more."""
_FAIR = 0.45
"""A reading with less merit neither confirms a route nor overturns one."""


def is_settled(tried: Sequence[Attempt]) -> bool:
    """Whether no further candidate is worth its time."""
    last = tried[-1]
    if seen(last).final or (not seen(last).estimated and last.route is not None):
        return True
    sure = [each for each in tried if each.route is not None and _worth(each) > _SURE]
    seconded = [each for each in sure if any(agree(each, other) for other in sure if other is not each)]
    return bool(seconded) and max(tried, key=_worth) in seconded


def best(tried: Sequence[Attempt], options: Options) -> Attempt:
    """The attempt to believe, with the doubts that the others cast on it."""
    if not tried:
        raise _unreadable(options)
    if len(tried) == 1 and not seen(tried[0]).estimated:
        return tried[0]
    if not seen(tried[0]).estimated and not any(each.route for each in tried):
        return tried[0]

    chosen = max(tried, key=lambda each: _standing(each, [other for other in tried if other is not each]))
    # A reading that misses a faint wall looks the cleaner for it, while a false wall seldom leaves a way.
    surer = (each for each in tried if _fit(each) > _FAIR and goes_round(each, chosen))
    chosen = max(surer, key=_worth, default=chosen)
    if chosen.maze is None or chosen.route is None:  # The likeliest reading says best why there is no route.
        return max((each for each in tried if type(each.error) is type(chosen.error)), key=_fit)
    seconded = any(agree(chosen, other) for other in tried if other is not chosen and _worth(other) > _FAIR)
    if _is_no_maze(chosen, seconded) and not options.strokes:
        return replace(chosen, maze=None, route=None, error=_unreadable(options))
    raised = [doubt.kind for doubt in chosen.maze.doubts]
    more = [doubt for doubt in _doubts(chosen, tried, seconded) if doubt.kind not in raised]
    return replace(chosen, maze=replace(chosen.maze, doubts=(*chosen.maze.doubts, *more)))


def _is_no_maze(chosen: Attempt, seconded: bool) -> bool:
    """Any picture has a route between some two spots. So unless ends are given, it must show more."""
    assert chosen.maze is not None
    quality, are_guessed = seen(chosen).quality, any(doubt.kind == "ends" for doubt in chosen.maze.doubts)
    if quality < _HOPELESS or chosen.options.places:
        return quality < _HOPELESS
    return _is_unclear(chosen, seconded) and (quality < _UNCLEAR or are_guessed)


def _is_unclear(chosen: Attempt, seconded: bool) -> bool:
    least = _UNCLEAR if seconded else _UNCLEAR_ALONE
    return seen(chosen).outside is not None and seen(chosen).quality < least


def _unreadable(options: Options) -> MazeError:
    message = (
        "can't make out a maze in the picture. --crop keeps a part of it, and --passable names the floor"
    )
    if options.start and options.end:
        return UsageError(message)
    return NeedsEndsError(f"{message}. With --start X,Y and --end X,Y a less clear one will do")


def _standing(attempt: Attempt, others: Sequence[Attempt]) -> float:
    """An attempt's worth, raised by the others that allow it, and lowered if most object to it."""
    worth = _worth(attempt)
    support = sum(_worth(other) for other in others if allows(other, attempt))
    rivals = [other for other in others if _is_credible(other, attempt)]
    objections = sum(_objects(other, attempt) for other in rivals)
    trust = _OUTVOTED ** (objections - 1) if 2 * objections > len(rivals) else 1
    return worth * trust + _SECONDED * min(support, 2 * worth)


def _objects(other: Attempt, attempt: Attempt) -> bool:
    """Whether another attempt sees no ends, takes other ones, has no clear route, or bars this one's."""
    if attempt.maze is None or other.maze is None:
        sees_no_ends = attempt.maze is not None and isinstance(other.error, NeedsEndsError)
        return sees_no_ends and not has_a_third_opening(other, attempt)
    if other_end(attempt, other) is not None:
        return True
    is_blocked = other.route is None or any(doubt.kind == "faint_wall" for doubt in other.maze.doubts)
    return attempt.route is not None and (is_blocked or len(barred(attempt, other)) > 0)


def _is_credible(rival: Attempt, attempt: Attempt) -> bool:
    return _fit(rival) >= _CREDIBLE * _fit(attempt)


def _fit(attempt: Attempt) -> float:
    """The candidate's merit, less for each given end that isn't on its floor."""
    if attempt.maze is None:
        return seen(attempt).quality * (_MOVED**2 if isinstance(attempt.error, MisplacedError) else 1)
    ends = zip((attempt.options.start, attempt.options.end), attempt.maze.anchors, strict=True)
    moved = sum(isinstance(given, tuple) and anchor is None for given, anchor in ends)
    return float(seen(attempt).quality * _MOVED**moved)


def _worth(attempt: Attempt) -> float:
    if (maze := attempt.maze) is None:
        return _fit(attempt) * _NO_ENDS
    doubted = math.prod(_DOUBTED.get(kind, 1) for kind in {doubt.kind for doubt in maze.doubts})
    outcome = _BLOCKED if attempt.route is None else doubted
    return _fit(attempt) * math.sqrt(maze.reach) * outcome


def _doubts(chosen: Attempt, tried: Sequence[Attempt], seconded: bool) -> list[Doubt]:
    """A doubt where credible readings are split, or where there is no clear one."""
    if _is_unclear(chosen, seconded):
        message = (
            "the walls are hard to make out. `mazeimg inspect` shows them; --block and --clear correct them"
        )
        return [Doubt("unclear_walls", message)]
    lines = (each for each in tried if _follows_a_line(each) and each is not chosen)
    if _fit(chosen) < seen(chosen).quality and any(_fit(line) == seen(line).quality for line in lines):
        return [Doubt("polarity", "both ends lie on one line, which was read as a wall and may be the way")]
    credible = [each for each in tried if _is_credible(each, chosen)]
    endless = sum(isinstance(each.error, NeedsEndsError) for each in credible)
    if 2 * endless >= len(credible) or (endless and not seconded):
        return [Doubt("ends", "the picture doesn't show its ends clearly; --start and --end choose")]
    credible = [each for each in credible if each.maze]
    disputes = [doubt for each in credible if each is not chosen and (doubt := _dispute(chosen, each))]
    return disputes[:1] if 2 * len(disputes) >= len(credible) else []


def _follows_a_line(attempt: Attempt) -> bool:
    return attempt.route is not None and any(doubt.kind == "polarity" for doubt in seen(attempt).doubts)


def _dispute(chosen: Attempt, rival: Attempt) -> Doubt | None:
    if (at := other_end(chosen, rival)) is not None:
        return Doubt("ends", f"{show(at)} may be an end instead; --start and --end choose", at)
    if len(walled := barred(chosen, rival)):
        return faint_wall(rounded(walled[len(walled) // 2]))
    if rival.route is not None and len(walled := barred(rival, chosen)):
        at = rounded(walled[len(walled) // 2])
        return Doubt(
            "faint_gap", f"there may be another way through at {show(at)}. If so, --clear opens it", at
        )
    return None
