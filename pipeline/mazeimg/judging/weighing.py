"""Which of several attempts at one picture to believe."""

from __future__ import annotations

from collections.abc import Sequence

from mazeimg.core.errors import NeedsEndsError
from mazeimg.core.maze import Attempt

_BLOCKED, _NO_ENDS = 0.78, 0.55
"""What an attempt is worth, against one with a route, when its ends are apart or not found."""
_SURE = 0.75


def is_settled(tried: Sequence[Attempt]) -> bool:
    """Whether no further candidate is worth its time."""
    last = tried[-1]
    assert last.candidate is not None
    return last.candidate.final or (last.route is not None and _worth(last) > _SURE)


def best(tried: Sequence[Attempt]) -> Attempt:
    if not tried:
        raise NeedsEndsError(
            "the picture shows no maze. --crop keeps a part of it, and --passable names the floor"
        )
    if tried[-1].candidate is not None and tried[-1].candidate.final:
        return tried[-1]
    if tried[0].candidate is not None and not tried[0].candidate.estimated:
        return max([each for each in tried if each.maze] or tried[:1], key=_worth)
    return max(tried, key=_worth)


def _worth(attempt: Attempt) -> float:
    assert attempt.candidate is not None
    if attempt.maze is None:
        return attempt.candidate.merit * _NO_ENDS
    return attempt.candidate.merit * attempt.maze.reach * (_BLOCKED if attempt.route is None else 1)
