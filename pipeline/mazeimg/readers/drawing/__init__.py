"""The reader of drawings, screenshots and photos.

The network's reading comes first, and a plain threshold second. Where those two agree, no more is computed.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.candidate import Candidate
from mazeimg.core.masks import Components, dilate
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Mask, Picture
from mazeimg.core.points import show
from mazeimg.readers.drawing import canvas as canvases
from mazeimg.readers.drawing import cells, ink, markers, network, openings, weave
from mazeimg.readers.drawing.canvas import Canvas
from mazeimg.readers.drawing.network import Sight
from mazeimg.readers.drawing.plan import Plan, merit, survey

_PLAINLY_OUTSIDE = 0.8
_THICK = 0.3
"""Where this much of a maze is wall, the walls may be the floor."""
_POOR = 0.75
"""Below this merit, too, the other polarity is tried."""
_OTHER_SCALES = (1.4, 0.7)
_FAR_SCALES = (0.35, 3)
"""The last resort, where the scale may have been taken from what surrounds the maze."""
_BUDGET = 1_800_000
"""Further scales are tried up to so many pixels in all, so that a hopeless picture is declined quickly."""
_USUAL_CORRIDOR = 12
_IN_PIECES = 0.5
"""Where the two largest parts of the floor hold less than this share of it, bridges may part them."""
_WEAVE_ZOOM = 2
_NOOK = 25
"""Obstacles in a field may enclose this length of corridor, in widths, by chance."""
_MOST_MAZES = 8
_BELIEVED, _DISBELIEVED = (0.4, 0.85), 0.6
"""Between these shares of corridors that the network sees as inside, a plan's merit grows from that to all."""
_FELLOW = 0.4
"""Something like a maze with this share of the chosen one's area is worth a note."""


class _Guess(NamedTuple):
    """Where the walls may be, and what else the network saw on that canvas."""

    canvas: Canvas
    sight: Sight
    chance: Array


def fits(picture: Picture, options: Options) -> bool:
    return True


def offer(picture: Picture, options: Options) -> Iterator[Candidate]:
    for candidate in _readings(canvases.opaque(picture)):
        if options.cell == 1:
            yield candidate
        elif candidate.wall_chance is None:
            yield replace(candidate, by_cell=True)
        else:
            yield cells.on_cells(candidate) or candidate


def _readings(rgb: Array) -> Iterator[Candidate]:
    canvas, sight = canvases.focused(rgb)
    first = _Guess(canvas, sight, sight.wall)
    plan = _survey(first)
    if plan is not None and plan.unity < _IN_PIECES and (woven := _woven(rgb, first, plan)) is not None:
        yield woven
    if plan is not None:
        yield _candidate(first, plan)
    ambiguous = (
        plan is None or (plan.chance >= 0.5)[plan.outline.inside].mean() > _THICK or merit(plan) < _POOR
    )
    for guess in _other_guesses(rgb, first, ambiguous):
        if (other := _survey(guess)) is not None:
            yield _candidate(guess, other)
    yield from _other_places(first, plan)


def _woven(rgb: Array, first: _Guess, plan: Plan) -> Candidate | None:
    """The maze as one with bridges. The gaps between its corridors are narrow, so this takes a closer look."""
    canvas = Canvas.of(rgb, canvases.bounded(_WEAVE_ZOOM * first.canvas.scale, rgb[..., 0].size))
    size = canvas.rgb.shape[1::-1]
    sight = Sight(*(cv2.resize(plane, size) for plane in first.sight))
    sight = sight._replace(corridor=sight.corridor * _WEAVE_ZOOM)
    for guess in _by_threshold(_Guess(canvas, sight, sight.wall)):
        if (closer := _survey(guess)) is not None:
            return weave.with_bridges(_candidate(guess, closer))
    return None


def _other_places(first: _Guess, plan: Plan | None) -> Iterator[Candidate]:
    """For given ends that lie elsewhere: the page's other mazes, or the whole picture as an open field."""
    if plan is None or not plan.sealed or merit(plan) < _POOR or plan.lengths.sum() < _NOOK:
        everywhere = np.ones(first.chance.shape, bool)
        for guess in _by_threshold(
            first._replace(sight=first.sight._replace(outside=np.zeros_like(first.chance)))
        ):
            if (field := survey(guess.chance, everywhere, _corridor(first.sight), as_field=True)) is not None:
                yield _candidate(guess, field)
        return
    wanted = _near_mazes(first.sight)
    for _ in range(_MOST_MAZES):
        wanted &= ~dilate(plan.outline.inside, plan.corridor)
        if (plan := _survey(first, wanted)) is None or merit(plan) < _POOR:
            return
        yield replace(_candidate(first, plan), merit=_POOR * merit(plan))


def _other_guesses(rgb: Array, first: _Guess, ambiguous: bool) -> Iterator[_Guess]:
    """Where walls are as wide as corridors the network calls the darker one wall, so a negative swaps them."""
    yield from _by_threshold(first)
    if ambiguous:
        negative = network.look(~first.canvas.rgb)
        yield (swapped := _Guess(first.canvas, negative, negative.wall))
        yield from _by_threshold(swapped)
    spent = first.chance.size * (1 + ambiguous)
    for factor in (*_OTHER_SCALES, *_FAR_SCALES * ambiguous):
        if spent + (pixels := first.chance.size * factor**2) < _BUDGET:
            spent += int(pixels)
            canvas = Canvas.of(rgb, first.canvas.scale * factor)
            turned = network.look(np.ascontiguousarray(canvas.rgb[::-1, ::-1]))
            sight = Sight(*(np.ascontiguousarray(plane[::-1, ::-1]) for plane in turned))
            yield _Guess(canvas, sight, sight.wall)


def _by_threshold(seen: _Guess) -> Iterator[_Guess]:
    """Ink of the shade that the network's walls have. At a mark, the network tells what else is wall."""
    rgb, sight = seen.canvas.rgb, seen.sight
    maze = sight.outside < 0.5
    walls, floor = (
        cv2.mean(rgb, (maze & part).view(np.uint8)) for part in (sight.wall > 0.5, sight.wall < 0.5)
    )
    chance = ink.wall_chance(rgb if sum(walls) <= sum(floor) else ~rgb, maze, _corridor(sight))
    if chance is not None:
        odd = markers.odd_colours(rgb, maze, _corridor(sight)) > 0.5
        marked = dilate((sight.mark > markers.NOTICED) | (odd & (sight.wall < 0.5)), 2)
        lines = ink.lines_into(marked, (chance >= 0.5) & ~odd)
        yield seen._replace(chance=np.where(marked & ~lines, sight.wall, chance))


def _corridor(sight: Sight) -> float:
    return canvases.corridor_of(sight) or _USUAL_CORRIDOR


def _survey(guess: _Guess, wanted: Mask | None = None) -> Plan | None:
    return survey(
        guess.chance, _near_mazes(guess.sight) if wanted is None else wanted, _corridor(guess.sight)
    )


def _near_mazes(sight: Sight) -> Mask:
    """Walls elsewhere are frames, captions and clip art. The network may count the outer wall as outside."""
    return dilate(sight.outside < _PLAINLY_OUTSIDE, _corridor(sight) / 2)


def _candidate(guess: _Guess, plan: Plan) -> Candidate:
    gates = openings.openings(plan, guess.sight.opening)
    centre, outside = openings.centre(plan), ~plan.outline.inside
    believed = 1 - guess.sight.outside[plan.middle].mean() if plan.sealed else 1
    has_room = any(not spot.doubt for spot in centre)
    return Candidate(
        plan.chance < 0.5,
        "auto",
        guess.canvas.grid,
        plan.corridor / guess.canvas.scale,
        (*markers.markers(plan, guess.canvas.rgb, guess.sight.mark, gates, has_room), *gates, *centre),
        outside.view if plan.sealed else None,
        estimated=True,
        wall_chance=plan.chance,
        widths=plan.widths,
        merit=merit(plan) * float(np.interp(believed, _BELIEVED, (_DISBELIEVED, 1))),
        final=False,
        notes=_others_noted(guess, plan),
    )


def _others_noted(guess: _Guess, plan: Plan) -> tuple[str, ...]:
    inside = plan.outline.inside
    areas = Components.of((guess.sight.outside < 0.5) > dilate(inside, plan.corridor)).areas
    if not plan.sealed or areas.max() < _FELLOW * np.count_nonzero(inside):
        return ()
    left, top, width, height = (
        round(value / guess.canvas.scale) for value in cv2.boundingRect(inside.view(np.uint8))
    )
    box = show((left, top, left + width, top + height))
    return (f"the picture may hold several mazes; this is the one at {box}, and --crop takes another",)
