"""Choosing the start and the end: the best pair of places, with a doubt where another comes close."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from mazeimg.core.board import WIDE, Board
from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import MazeError, NeedsEndsError, UsageError
from mazeimg.core.landmark import GUESSED, Landmark
from mazeimg.core.points import show
from mazeimg.structure import pairs
from mazeimg.structure.pairs import Pair
from mazeimg.structure.snapping import Placed

_LISTED = 8
_TIED, CLOSE_SECOND = 0.08, 0.55
"""Where the best pair leads by fewer points than the first we ask, and than the second we doubt."""
_TOO_WEAK = 0.5
"""Two places with fewer points than this together are smudges."""
_ITS_OWN = 2.5
"""A marker within so many corridors of an end belongs to it."""
_STRAY_MARKERS = 2
"""So many markers beside the ends may have been meant as ends. More are scenery."""


class Ends(NamedTuple):
    start: Placed
    end: Placed
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()


def numbered(board: Board) -> list[Landmark]:
    """The landmarks in the order in which users are shown them: markers first, then from the top."""
    return sorted(
        board.landmarks, key=lambda landmark: (landmark.spare, landmark.kind != "marker", landmark.at[::-1])
    )


def listing(board: Board, landmarks: list[Landmark] | None = None) -> str:
    """Some landmarks, or all, with their numbers, as text."""
    every = numbered(board)
    landmarks = every if landmarks is None else sorted(landmarks[: 10 * _LISTED], key=every.index)
    listed = ", ".join(
        f"@{every.index(landmark) + 1} at {show(board.pixel(landmark.at))} ({landmark.kind})"
        for landmark in landmarks[:_LISTED]
    )
    return listed + (f" and {len(landmarks) - _LISTED:,} more" if len(landmarks) > _LISTED else "")


def what_there_is(board: Board) -> str:
    return f"the candidates are {listing(board)}" if board.landmarks else "it shows no opening or marker"


def at_landmark(landmark: Landmark) -> Placed:
    """A landmark as an end. An opening is left by its middle, and a goal of several cells reached at any."""
    return Placed(landmark.at, others=() if landmark.kind == "opening" else landmark.extent)


def lone_start(board: Board) -> Placed:
    """The start for `--end exit`: the one marker, or the one that is marked as the start."""
    markers = board.landmarks_of("marker")
    markers = [marker for marker in markers if not marker.spare] or markers
    starts = [marker for marker in markers if marker.role == "start"] or markers
    return Placed(starts[0].at) if len(starts) == 1 else choose(board, None, None).start


def choose(board: Board, start: Placed | None, end: Placed | None) -> Ends:
    """Both ends, with the missing ones filled in. Raises NeedsEndsError where no pair leads."""
    if start is not None and end is not None:
        return Ends(start, end)
    ranked = pairs.ranked(board, start and start.at, end and end.at)
    if (
        not ranked
        or ranked[0].evidence["places"] < _TOO_WEAK
        or (len(ranked) > 1 and ranked[0].score - ranked[1].score < _TIED)
    ):
        raise _ask(board, start, end)
    best = ranked[0]
    found = [place.lead for place, given in ((best.start, start), (best.end, end)) if given is None]
    notes = []
    if any(landmark.kind == "corner" for landmark in found):
        notes.append("took the missing ends from the corners: top left to bottom right")
    if len(found) == 2 and best.start.role == best.end.role and board.corridor >= WIDE:
        notes.append("nothing shows which end is the start, so that was guessed; --start chooses")
    problems = {landmark.doubt: landmark for landmark in found if landmark.doubt} or dict(
        _rivals(board, ranked)
    )
    doubts = [
        Doubt("ends", f"{problem}; --start and --end choose", board.pixel(landmark.at))
        for problem, landmark in problems.items()
    ]
    return Ends(
        start or Placed(best.start.lead.at), end or at_landmark(best.end.lead), tuple(notes), tuple(doubts)
    )


def _rivals(board: Board, ranked: list[Pair]) -> Iterator[tuple[str, Landmark]]:
    """What speaks against the best pair, if anything, with the landmark to look at."""
    best = ranked[0]
    others = [
        place
        for pair in ranked
        for place in (pair.start, pair.end)
        if place is not best.start and place is not best.end
    ]
    unused = list(dict.fromkeys(place.lead for place in others if place.strength("marker") >= GUESSED))
    ends = (best.start.lead.at, best.end.lead.at)
    unused = [each for each in unused if min(math.dist(each.at, at) for at in ends) > _ITS_OWN * board.span]
    are_marked = all(place.strength("marker") >= GUESSED or place.role for place in (best.start, best.end))
    if "too close" in best.evidence and best.end.lead.kind == "marker":
        yield "the ends lie side by side, and may be one", best.end.lead
    elif 0 < len(unused) <= _STRAY_MARKERS and not are_marked:
        name = repr(unused[0].word) if unused[0].word else "the marker"
        yield f"{name} at {show(board.pixel(unused[0].at))} was not taken as an end", unused[0]
    elif others and best.score - ranked[1].score < CLOSE_SECOND:
        rival = others[0].lead
        count = len(board.landmarks_of(rival.kind))
        among = f"of {count:,} {rival.kind}s, " * (count > 2)
        yield f"{among}{show(board.pixel(rival.at))} may be an end instead", rival


def _ask(board: Board, start: Placed | None, end: Placed | None) -> MazeError:
    if not board.floor.any():
        return UsageError(f"no pixel is open by the rule {board.rule!r}. Choose the floor with --passable")
    flags = " and ".join(f"--{name} X,Y" for name, at in (("start", start), ("end", end)) if at is None)
    points = [board.pixel(landmark.at) for landmark in numbered(board)]
    return NeedsEndsError(f"can't tell the maze's ends: {what_there_is(board)}. Give {flags}", points)
