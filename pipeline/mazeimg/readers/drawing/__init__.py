"""The reader of drawings, screenshots and photos.

The network's reading comes first, and a plain threshold second. Where those two agree, no more is computed.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mazeimg.core.board import Board
from mazeimg.core.doubt import Doubt
from mazeimg.core.masks import Components, dilate
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Mask, Picture, Point
from mazeimg.core.points import around
from mazeimg.lattice import cells, weave
from mazeimg.readers.drawing import canvas, columns, guesses, markers, openings, trails
from mazeimg.readers.drawing.guesses import Guess
from mazeimg.readers.drawing.look import Look
from mazeimg.readers.drawing.plan import POOR, Plan, quality, survey

_THICK = 0.3
"""Where this much of a maze is wall, the walls may be the floor."""
_IN_PIECES = 0.5
"""Where the floor hangs together less than this, bridges may part it."""
_WEAVE_ZOOM = 2
"""The gaps between the corridors of a maze with bridges are narrow, and take a closer look."""
_NOOK = 25
"""Obstacles in a field may enclose this length of corridor, in widths, by chance."""
_ONE_PIECE, _LINE = 0.85, 0.98
"""A line to follow has the first share of the ink. With the second of its merit, only ends make it win."""
_MOST_MAZES = 8
_SMALLER_MAZE = 0.65
"""The share of its merit that a page's smaller maze keeps: it wins only where it holds the ends."""
_BELIEVED, _DISBELIEVED = (0.4, 0.85), 0.6
"""Between these shares of corridors that the network sees as inside, the merit grows from that to all."""
_MISSED = 0.15
"""What a plan loses for leaving out all that the network sees as maze. Little, since pages hold several."""
_FELLOW = 0.4
"""Something like a maze with this share of the chosen one's area is worth a note."""


def fits(picture: Picture, options: Options) -> bool:
    return True


def offer(picture: Picture, options: Options) -> Iterator[Board]:
    for board in _readings(canvas.opaque(picture)):
        if options.cell == 1:
            yield board
        elif board.wall_chance is None:
            yield replace(board, by_cell=True)
        else:
            yield cells.on_cells(board) or board


def _readings(picture: Array) -> Iterator[Board]:
    look, rgb = columns.look_past_text(picture) or (Look.of(*canvas.focused(picture)), picture)
    if (rubbed := trails.rubbed_out(look, rgb)) is None:
        yield from _readings_of(look, rgb)
        return
    message = (
        "left out a coloured line as a route that is already drawn in. It may hide a wall or an end: "
        "--block draws the one, and --start and --end give the other"
    )
    for board in _readings_of(Look.of(*canvas.focused(rubbed.rgb)), rubbed.rgb):
        if board.bridges is not None or rubbed.lies_on(board.floor):
            yield replace(board, doubts=(*board.doubts, Doubt("trail", message)))


def _readings_of(look: Look, rgb: Array) -> Iterator[Board]:
    first = guesses.by_network(look)
    plan = survey(first.chance, look.wanted, look.corridor)
    if plan is not None and plan.unity < _IN_PIECES and look.wanted.size < canvas.DEAR:
        closer = look.closer(rgb, _WEAVE_ZOOM)
        for drawn in _candidates(guesses.by_threshold(closer)):
            if closer.ink is not None and (woven := weave.with_bridges(drawn, closer.ink)) is not None:
                yield woven
    offered = [] if plan is None else [_candidate(first, plan)]
    yield from offered
    is_poor = plan is None or quality(plan) < POOR
    is_thick = plan is not None and bool((plan.chance >= 0.5)[plan.outline.inside].mean() > _THICK)
    for board in _candidates(guesses.after(look, rgb, is_poor or is_thick, is_thick)):
        offered.append(board)
        yield board
    yield from _lines(look, rgb, offered)
    if plan is None or is_poor or plan.lengths.sum() < _NOOK:
        for field in _candidates(guesses.of_field(rgb), as_field=True):
            are_ends = (
                len({landmark.role for landmark in field.landmarks}) > 1
            )  # Two patches alike may be anything.
            yield (
                field
                if are_ends
                else replace(field, landmarks=tuple(s._replace(spare=True) for s in field.landmarks))
            )
    else:
        yield from _smaller_mazes(first, plan)


def _lines(look: Look, rgb: Array, others: list[Board]) -> Iterator[Board]:
    """The ink as a line to follow, where another reading's walls make no sense as walls."""
    if (
        walled := max(filter(_joins_no_openings, others), key=lambda each: each.quality, default=None)
    ) is None:
        return
    doubt = Doubt("polarity", "the route follows the line that the ends are on. If that is a wall, move them")
    for line in _candidates(guesses.of_line(look, rgb)):
        if line.corridor < walled.corridor / 2:
            yield replace(line, quality=_LINE * walled.quality, landmarks=(), doubts=(doubt,))


def _joins_no_openings(board: Board) -> bool:
    """Whether the walls are in one piece though they have several openings. A route would part them."""
    if board.outside is None or sum(landmark.kind == "opening" for landmark in board.landmarks) < 2:
        return False
    assert board.wall_chance is not None
    pieces = Components.of((board.wall_chance > markers.NOTICED) > board.outside()).areas
    return bool(pieces.max() > _ONE_PIECE * pieces.sum())


def _smaller_mazes(first: Guess, largest: Plan) -> Iterator[Board]:
    """The page's other mazes, for given ends that lie in one of them."""
    wanted, plan = first.look.wanted, largest
    for _ in range(_MOST_MAZES):
        wanted = wanted > dilate(plan.outline.inside, plan.corridor)
        if (found := survey(first.chance, wanted, first.look.corridor)) is None or quality(found) < POOR:
            return
        plan = found
        for board in (_candidate(first, plan), *_candidates(guesses.by_threshold(first.look), wanted)):
            yield replace(board, quality=_SMALLER_MAZE * board.quality)


def _candidates(each: Iterator[Guess], wanted: Mask | None = None, as_field: bool = False) -> Iterator[Board]:
    for guess in each:
        where = guess.look.wanted if wanted is None else wanted
        if (plan := survey(guess.chance, where, guess.look.corridor, as_field)) is not None:
            yield _candidate(guess, plan)


def _candidate(guess: Guess, plan: Plan) -> Board:
    view, sight, outside = guess.look.canvas, guess.look.sight, ~plan.outline.inside
    gates, centre = openings.openings(plan, sight.opening), openings.centre(plan)
    gates = [gate for gate in gates if not _is_torn(gate.at, guess, plan)]
    has_room = any(not landmark.doubt for landmark in centre)
    believed = 1 - sight.outside[plan.middle].mean() if plan.sealed else 1
    seen = sight.outside < 0.5
    missed = float(outside[seen].mean()) if seen.any() else 0
    belief = float(np.interp(believed, _BELIEVED, (_DISBELIEVED, 1)) * (1 - _MISSED * missed))
    return Board(
        plan.chance < 0.5,
        view.grid,
        "auto",
        plan.corridor / view.scale,
        (*markers.markers(plan, view.rgb, guess.marks, gates, has_room), *gates, *centre),
        outside.view if plan.sealed else None,
        estimated=True,
        wall_chance=plan.chance,
        widths=plan.widths,
        quality=quality(plan) * belief * guess.trust,
        final=False,
        notes=_others_noted(guess.look, plan),
    )


def _is_torn(gate: Point, guess: Guess, plan: Plan) -> bool:
    """Whether a gap in the outer wall came only of taking a marker off it."""
    window = around(gate, plan.corridor / 2)
    return bool(guess.lifted[window].any() and guess.look.sight.opening[window].max() < openings.SEEN)


def _others_noted(look: Look, plan: Plan) -> tuple[str, ...]:
    inside = plan.outline.inside
    areas = Components.of((look.sight.outside < 0.5) > dilate(inside, plan.corridor)).areas
    if not plan.sealed or areas.max() < _FELLOW * np.count_nonzero(inside):
        return ()
    return ("the picture may hold several mazes; --crop, or ends that lie in it, take another",)
