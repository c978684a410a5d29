"""Which of several attempts at one picture to believe. Where they agree it is sure, and else in doubt."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from mazeimg.core.attempt import Attempt
from mazeimg.core.board import AS_GOOD, POOR, TRACE, Board
from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import MazeError, NeedsEndsError, NoMazeError, UsageError
from mazeimg.core.options import Options
from mazeimg.core.points import rounded, show
from mazeimg.judging.comparing import agree, barred, board_of, goes_round, is_swapped, other_end
from mazeimg.judging.doubts import faint_wall
from mazeimg.judging.scoring import alone, among, is_credible

_SURE = 0.74
"""Two attempts with this score that agree settle the matter. With both ends moved, none has that much."""
_SURE_IF_EXACT = 0.9
"""An exact board of this quality needs no second opinion on its route."""
_SURE_IF_CONFIRMED = 0.93
"""Nor does a drawing with this score whose walls are confirmed. Below it, readings may differ on the ends."""
_UNCLEAR, _UNCLEAR_ALONE = 0.55, 0.9
"""Below this quality a maze is hard to make out, and below the second if no other reading agrees."""
_HOPELESS = 0.36
"""Below this quality a route is not given at all. A clean open field has a little more."""
_FAIR = 0.45
"""An attempt with a lower score neither confirms a route nor overturns one."""
_ROOMY = 5
"""Corridors of so many pixels may hold ends that only other readers know, such as a central room."""
_VAST = 40_000
"""On a board of more elements, about 100x100 rooms, looking for such things would take seconds."""


def is_beyond_doubt(board: Board, options: Options) -> bool:
    """Whether a board is the picture's maze, so that even "no path" on it is the answer."""
    if board.estimated or board.quality < 1:
        return board.bridges is not None
    is_chosen = board.as_given or board.symbols is not None or options.cell not in (1, "auto", "room")
    is_roomy = board.is_lattice and board.corridor >= _ROOMY and board.floor.size <= _VAST
    return is_chosen or not is_roomy or len(board.landmarks) + len(options.places) >= 2


def is_settled(tried: Sequence[Attempt]) -> bool:
    """Whether no further reading is worth its time."""
    last, board = tried[-1], board_of(tried[-1])
    if is_beyond_doubt(board, last.options):
        return True
    if not board.estimated:
        return last.route is not None and board.quality >= _SURE_IF_EXACT
    if len(tried) == 1 and _needs_no_second(last):
        return True
    sure = [each for each in tried if each.route is not None and _score(each) > _SURE]
    seconded = [each for each in sure if any(agree(each, other) for other in sure if other is not each)]
    return any(each is max(tried, key=_score) for each in seconded)


def _needs_no_second(attempt: Attempt) -> bool:
    """Whether a drawing's walls are confirmed, and its route has no doubt and meets no trace of one."""
    board, route = board_of(attempt), attempt.route
    if route is None or not board.confirmed or _score(attempt) <= _SURE_IF_CONFIRMED:
        return False
    if board.unsure is not None and board.unsure.any():  # Another reading may see those walls.
        return False
    is_clear = board.wall_chance is None or board.wall_chance[*route.cells.T[::-1]].max() < TRACE
    return bool(is_clear) and _has_sound_route(attempt)


def best(tried: Sequence[Attempt], options: Options) -> Attempt:
    """The attempt to believe, with the doubts that the others cast on it."""
    if not tried:
        raise _no_maze(options)
    last = board_of(tried[-1])
    if not last.estimated and (len(tried) == 1 or is_settled(tried)):
        return tried[-1]
    exact = [
        each for each in tried if not board_of(each).estimated and board_of(each).quality >= _SURE_IF_EXACT
    ]
    if exact and not any(each.route for each in tried):
        return exact[0]

    chosen = max(tried, key=lambda each: among(each, tried).total)
    # A reading that misses a faint wall looks the cleaner for it, while a false wall seldom leaves a way.
    # One that had to move an end may have moved it behind a wall.
    fair = (each for each in tried if alone(each).plausibility > _FAIR)
    in_place = (each for each in fair if alone(each).ends_on_the_floor >= alone(chosen).ends_on_the_floor)
    surer = (each for each in in_place if goes_round(each, chosen))
    chosen = max(surer, key=_score, default=chosen)
    if chosen.maze is None or chosen.route is None:  # The likeliest reading says best why there is no route.
        alike = (each for each in tried if type(each.error) is type(chosen.error))
        chosen = max(alike, key=lambda each: alone(each).plausibility)
        is_poor = _is_hardly_a_maze(chosen, tried) and not options.places and not options.strokes
        return Attempt(options, chosen.picture, error=_no_maze(options)) if is_poor else chosen
    seconded = any(agree(chosen, other) for other in tried if other is not chosen and _score(other) > _FAIR)
    seconded |= options.read_as is not None
    is_by_chance = not options.places and not seconded and _is_hardly_a_maze(chosen, tried)
    if (is_by_chance or _is_no_maze(chosen, seconded)) and not options.strokes:
        return Attempt(options, chosen.picture, error=_no_maze(options))
    raised = [doubt.kind for doubt in chosen.maze.doubts]
    more = [doubt for doubt in _doubts(chosen, tried, seconded) if doubt.kind not in raised]
    return replace(chosen, maze=replace(chosen.maze, doubts=(*chosen.maze.doubts, *more)))


def _score(attempt: Attempt) -> float:
    return alone(attempt).total


def _is_hardly_a_maze(chosen: Attempt, tried: Sequence[Attempt]) -> bool:
    """Whether the chosen board is unclear. Of many readings one is fair by chance, so the first counts."""
    quality = board_of(chosen).quality
    return quality < _UNCLEAR or (quality < POOR and board_of(tried[0]).quality < _UNCLEAR)


def _is_no_maze(chosen: Attempt, seconded: bool) -> bool:
    """Whether a route shows nothing. Any picture has one between some two places, unless those are given."""
    assert chosen.maze is not None
    quality, are_guessed = board_of(chosen).quality, any(doubt.kind == "ends" for doubt in chosen.maze.doubts)
    if quality < _HOPELESS or chosen.options.places:
        return quality < _HOPELESS
    return _is_unclear(chosen, seconded) and quality < (POOR if are_guessed else _UNCLEAR)


def _is_unclear(chosen: Attempt, seconded: bool) -> bool:
    board = board_of(chosen)
    return board.outside is not None and board.quality < (_UNCLEAR if seconded else _UNCLEAR_ALONE)


def _no_maze(options: Options) -> MazeError:
    message = (
        "found no maze in the picture. If it has one, --crop keeps that part, and --passable names the floor"
    )
    if options.start and options.end:
        return UsageError(message)
    return NoMazeError(f"{message}. With --start X,Y and --end X,Y a less clear one will do")


def _doubts(chosen: Attempt, tried: Sequence[Attempt], seconded: bool) -> list[Doubt]:
    """A doubt where credible readings are split, or where there is no clear one."""
    if _is_unclear(chosen, seconded):
        message = (
            "the walls are hard to make out. `mazeimg inspect` shows them; --block and --clear correct them"
        )
        return [Doubt("unclear_walls", message)]
    lines = (each for each in tried if _follows_a_line(each) and each is not chosen)
    if alone(chosen).ends_on_the_floor < 1 and any(alone(line).ends_on_the_floor == 1 for line in lines):
        return [Doubt("polarity", "both ends lie on one line, which was read as a wall and may be the way")]
    for each in tried:  # Tiles err unlike the other readings, so they count alone.
        is_a_field = each is not chosen and board_of(each).symbols is not None and _has_sound_route(each)
        if is_a_field and (dispute := _dispute(chosen, each)):
            return [dispute]
    if any(_is_blocked_the_other_way_round(each, chosen) for each in tried):
        message = (
            "with walls and floor swapped it is as good a maze, with no path; --passable names the floor"
        )
        return [Doubt("polarity", message)]
    credible = [each for each in tried if is_credible(each, chosen)]
    endless = sum(isinstance(each.error, NeedsEndsError) for each in credible)
    if 2 * endless >= len(credible) or (endless and not seconded):
        return [Doubt("ends", "the picture doesn't show its ends clearly; --start and --end choose")]
    credible = [each for each in credible if each.maze]
    raised = (doubt for each in credible if each.maze for doubt in each.maze.doubts)
    covers = [doubt for doubt in raised if doubt.kind == "hidden_wall"]  # One reading may miss a cover.
    disputes = [doubt for each in credible if each is not chosen and (doubt := _dispute(chosen, each))]
    return [alike[0] for alike in (covers, disputes) if alike and 2 * len(alike) >= len(credible)]


def _is_blocked_the_other_way_round(rival: Attempt, chosen: Attempt) -> bool:
    """Whether the chosen reading won over its own negative only by having a route."""
    if rival.maze is None or rival.route is not None or rival.maze.doubts:
        return False
    return alone(rival).plausibility > AS_GOOD * alone(chosen).plausibility and is_swapped(chosen, rival)


def _has_sound_route(attempt: Attempt) -> bool:
    """Whether it has a route with no doubt but a tie."""
    if attempt.maze is None or attempt.route is None:
        return False
    return all(doubt.kind == "tie" for doubt in attempt.maze.doubts)


def _follows_a_line(attempt: Attempt) -> bool:
    return attempt.route is not None and any(doubt.kind == "polarity" for doubt in board_of(attempt).doubts)


def _dispute(chosen: Attempt, rival: Attempt) -> Doubt | None:
    """The doubt about the first place where a rival sees other ends or other walls."""
    assert rival.maze is not None
    if (at := other_end(chosen, rival)) is not None:
        if any(doubt.kind == "ends" for doubt in rival.maze.doubts) and rival.route is None:
            return None
        return Doubt("ends", f"{show(at)} may be an end instead; --start and --end choose", at)
    if len(walled := barred(chosen, rival)):
        return faint_wall(rounded(walled[len(walled) // 2]))
    if rival.route is not None and len(walled := barred(rival, chosen)):
        at = rounded(walled[len(walled) // 2])
        return Doubt(
            "faint_gap", f"there may be another way through at {show(at)}. If so, --clear opens it", at
        )
    return None
