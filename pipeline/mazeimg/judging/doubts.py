"""The doubts that a route raises, whichever reader saw the maze."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from mazeimg.core.board import CRACK, WIDE
from mazeimg.core.border import box_of_walls
from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import NoPathError
from mazeimg.core.graph import Route
from mazeimg.core.maze import Maze
from mazeimg.core.options import Options
from mazeimg.core.picture import Point
from mazeimg.core.points import around, rounded, show

LEAST_REACH = 0.4
"""The ends of a drawn maze reach at least this share of its floor."""

_HAIRLINE = 2
"""A gap of so few pixels is a flaw in a line, wherever it is."""
_DOORWAY = 0.9
"""A way out from under a marker is so many corridors wide. A narrower one may be a half-hidden wall."""
_CLEAR_OF_A_COVER = 0.15
"""So many corridors from a sticker or a marker, the walls show again."""
_MOSTLY, _DETOUR = 0.5, 0.1
"""A route runs round the outside where so much of it is there, or so much between entering and leaving."""
_WALLS_ACROSS, _SAMPLE_ROWS = 6, 50
"""A row meets more walls than the first in a maze, and fewer in a field. About so many rows show that."""


def no_path(maze: Maze, options: Options) -> NoPathError:
    """The error for a maze whose ends are apart, with all that was decided on the way."""
    start, *via, end = (show(maze.place(at)) for at in (maze.start, *maze.via, maze.end))
    goal = "all the items" if not maze.has_end else "any end" if maze.other_ends else end
    way = f"from {start} {''.join(f'via {at} ' for at in via)}to {goal}"
    remarks = []
    if maze.reach < LEAST_REACH:
        remarks.append("the floor lies in many pieces, as it does where corridors cross on bridges")
    return NoPathError(
        "; ".join([f"no path {way}{' by sliding' * options.slide}", *remarks, *maze.notes, *maze.warnings])
    )


def doubts_about(maze: Maze, route: Route, options: Options) -> Iterator[Doubt]:
    board = maze.board
    if len(route.cells) == 1 and len(options.given) < 2:
        yield Doubt(
            "ends", "the start and the end are one place; --start and --end choose", board.pixel(maze.end)
        )
    were_found = board.estimated and board.outside is not None and not options.places
    if were_found and board.are_in_sight(maze.start, maze.end):
        message = "the ends that were found are in plain sight of each other; --start and --end choose"
        yield Doubt("ends", message, board.pixel(maze.end))
    if is_tied(maze, route):
        yield Doubt(
            "tie", "another route is as short, so the moves and any bytes along the path depend on the choice"
        )
    if board.outside is not None and board.as_given and not options.allow_outside:
        beyond = board.outside()[route.cells[:, 1], route.cells[:, 0]]
        between = slice(int(beyond.argmin()), len(beyond) - int(beyond[::-1].argmin()))
        if beyond.mean() > _MOSTLY or beyond[between].mean() > _DETOUR:
            outer = route.cells[beyond]
            yield Doubt(
                "outside",
                "the route runs round the outside of the maze; without --passable the outside is sealed",
                board.pixel(rounded(outer[len(outer) // 2])),
            )
    if board.outside is None and not options.allow_outside and (at := _round_the_walls(maze, route)):
        message = "the route runs round all the walls. --crop keeps it in, and with one end or none given "
        yield Doubt("outside", message + "the picture is read as a drawing", at)
    if not board.estimated and (at := _crack(maze, route)):
        yield Doubt(
            "cracks",
            f"the route slips through a gap much narrower than the corridors at {show(at)}, as each pixel "
            "is taken as it is. --block closes it; without --start or --end, a drawing's cracks are closed",
            at,
        )
    if board.unsure is not None and board.estimated and (at := _under_cover(maze, route)):
        message = f"walls may be hidden at {show(at)}, where the route depends on them. --block draws them"
        yield Doubt("hidden_wall", message, at)
    if board.wall_chance is not None:
        yield from _about_an_estimate(maze, route)
        if board.outside is None and not options.allow_outside:
            yield Doubt(
                "no_outer_wall",
                "found no outer wall, so the route may go anywhere in the picture. "
                "--crop or --block keeps it in, and --allow-outside says that this is meant",
            )


def faint_wall(at: Point) -> Doubt:
    return Doubt(
        "faint_wall",
        f"the route crosses what may be a wall at {show(at)}. If it is one, --block draws it",
        at,
    )


def _about_an_estimate(maze: Maze, route: Route) -> Iterator[Doubt]:
    board = maze.board
    assert board.wall_chance is not None
    chances = board.wall_chance[route.cells[:, 1], route.cells[:, 0]]
    if board.hidden is not None:  # What is left of an end's own marker is no wall.
        for end in route.cells[[0, -1]]:
            if board.hidden[around(rounded(end), board.span / 2)].any():
                chances[np.hypot(*(route.cells - end).T) < board.span] = 0
    if chances.max() > 0.5:
        yield faint_wall(board.pixel(rounded(route.cells[chances.argmax()])))
    if maze.reach < LEAST_REACH:
        yield Doubt(
            "unclear_walls",
            f"the ends reach only {maze.reach:.0%} of the floor, so the walls may be misread. "
            "`mazeimg inspect` shows them, and --crop or --passable helps",
        )


def _under_cover(maze: Maze, route: Route) -> Point | None:
    """Where a route passes under something that hides walls, or could get to a covered end another way."""
    from mazeimg.core.masks import Components, clearance, dilate, labels_of

    board, (xs, ys) = maze.board, route.cells.T
    assert board.unsure is not None
    if board.is_lattice:
        for index in np.flatnonzero(board.unsure[ys, xs][1:-1]) + 1:
            is_at_an_end = index in (1, len(xs) - 2)  # There a marker covers it, and the one way out is open.
            if not is_at_an_end or _has_a_way_round(maze, route, int(index)):
                return board.pixel(rounded(route.cells[index]))
        return None
    covers = Components.of(dilate(board.unsure, _CLEAR_OF_A_COVER * board.span))
    under, floor = covers.labels[ys, xs], board.floor & board.inside()
    room = clearance(floor) / board.span
    for label in np.unique(under[under > 0]):
        steps, cover = np.flatnonzero(under == label), covers.labels == label
        at_start, at_end = steps[0] < board.span, steps[-1] >= len(under) - board.span
        if not at_start and not at_end:
            if len(steps := steps[board.unsure[ys, xs][steps]]):
                return board.pixel(rounded(route.cells[steps[len(steps) // 2]]))
            continue
        regions = labels_of(floor > cover)
        within = labels_of((room > CRACK) & dilate(cover, 2))
        far, near = regions[(maze.end if at_start else maze.start)[::-1]], within[ys, xs][steps].max()
        has_two_ways = far and near and Components.of((regions == far) & (within == near)).count > 2
        roomy = labels_of((room > _DOORWAY / 2) & dilate(cover, board.span))[ys, xs]
        leaving = roomy[max(0, steps[0] - int(board.span / 2)) : steps[-1] + int(board.span / 2)]
        if has_two_ways or len(set(leaving) - {0}) > 1:
            return board.pixel(rounded(route.cells[steps[-1 if at_start else 0]]))
    return None


def _has_a_way_round(maze: Maze, route: Route, index: int) -> bool:
    """Whether the ends of a route stay joined without one of its cells."""
    from mazeimg.core.masks import labels_of

    without, (xs, ys) = maze.mask.copy(), route.cells.T
    without[ys[index], xs[index]] = False
    return bool(np.ptp(labels_of(without)[ys[[0, -1]], xs[[0, -1]]]) == 0)


def _round_the_walls(maze: Maze, route: Route) -> Point | None:
    """Where a route through a bitmap skirts a maze whose outer wall wasn't found, as a weave's isn't."""
    floor = maze.board.floor
    if maze.board.estimated or maze.board.span < WIDE:
        return None
    down, across = box_of_walls(floor)
    xs, ys = route.cells.T
    beyond = (xs < across.start) | (xs >= across.stop) | (ys < down.start) | (ys >= down.stop)
    rows = floor[down][:: max(1, len(floor) // _SAMPLE_ROWS)]
    is_dense = np.count_nonzero(rows[:, 1:] > rows[:, :-1]) > _WALLS_ACROSS * len(rows)
    if not is_dense or beyond[[0, -1]].all() or beyond.mean() <= _MOSTLY:
        return None
    return maze.board.pixel(rounded(route.cells[beyond][beyond.sum() // 2]))


def _crack(maze: Maze, route: Route) -> Point | None:
    """Where a route through exact pixels has walls close on both sides, across or down."""
    floor, widest = maze.board.floor, int(2 * CRACK * maze.board.span)
    if widest < _HAIRLINE:
        return None
    if maze.board.outside is None:  # Obstacles in a field may stand close.
        widest = _HAIRLINE
    steps = np.arange(1, widest + 1)[:, None, None]
    for axis in np.eye(2, dtype=int):
        rays = (
            (route.cells + sign * steps * axis).clip(0, np.subtract(floor.shape[::-1], 1)) for sign in (1, -1)
        )
        width = 1 + sum(floor[ray[..., 1], ray[..., 0]].cumprod(axis=0).sum(axis=0) for ray in rays)
        if np.min(width) <= widest:
            return maze.board.pixel(rounded(route.cells[np.argmin(width)]))
    return None


def is_tied(maze: Maze, route: Route) -> bool:
    """Whether another way through is as short. Within a wide corridor that always holds."""
    board = maze.board
    return route.tied and (board.by_cell or (not board.by_pixel and board.corridor < WIDE))
