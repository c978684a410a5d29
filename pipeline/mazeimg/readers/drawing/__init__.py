"""The reader of drawings, screenshots and photos.

The network's reading comes first, and a plain threshold second. Where those two agree, no more is computed.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.candidate import Candidate
from mazeimg.core.masks import dilate
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Mask, Picture
from mazeimg.readers.drawing import canvas as canvases
from mazeimg.readers.drawing import ink, markers, network, openings
from mazeimg.readers.drawing.canvas import Canvas
from mazeimg.readers.drawing.network import Sight
from mazeimg.readers.drawing.plan import Plan, merit, survey

_PLAINLY_OUTSIDE = 0.8
"""Walls that are this surely outside the maze are frames, captions and clip art."""
_THICK = 0.3
"""Where this much of a maze is wall, the walls may be the floor."""
_POOR = 0.75
"""Below this merit, too, the other polarity is tried."""
_OTHER_SCALES = (1.4, 0.7)
_DEAR = 1_500_000
"""A canvas with more pixels than this isn't looked at any larger."""
_USUAL_CORRIDOR = 12


class _Guess(NamedTuple):
    """Where the walls may be, and what else the network saw on that canvas."""

    canvas: Canvas
    sight: Sight
    chance: Array


def fits(picture: Picture, options: Options) -> bool:
    return True


def offer(picture: Picture, options: Options) -> Iterator[Candidate]:
    rgb = canvases.opaque(picture)
    canvas, sight = canvases.focused(rgb)
    first = _Guess(canvas, sight, sight.wall)
    plan = _survey(first)
    if plan is not None:
        yield _candidate(first, plan)
    ambiguous = (
        plan is None or (plan.chance >= 0.5)[plan.outline.inside].mean() > _THICK or merit(plan) < _POOR
    )
    for guess in _other_guesses(rgb, first, ambiguous):
        if (other := _survey(guess)) is not None:
            yield _candidate(guess, other)


def _other_guesses(rgb: Array, first: _Guess, ambiguous: bool) -> Iterator[_Guess]:
    """Where walls are as wide as corridors the network calls the darker one wall, so a negative swaps them."""
    yield from _by_threshold(first)
    if ambiguous:
        negative = network.look(~first.canvas.rgb)
        yield (swapped := _Guess(first.canvas, negative, negative.wall))
        yield from _by_threshold(swapped)
    for factor in _OTHER_SCALES:
        if factor < 1 or first.chance.size < _DEAR:
            canvas = Canvas.of(rgb, first.canvas.scale * factor)
            turned = network.look(np.ascontiguousarray(canvas.rgb[::-1, ::-1]))
            sight = Sight(*(np.ascontiguousarray(plane[::-1, ::-1]) for plane in turned))
            yield _Guess(canvas, sight, sight.wall)


def _by_threshold(seen: _Guess) -> Iterator[_Guess]:
    """Ink of the shade that the network's walls have. Under a mark, only the network can tell."""
    rgb, sight = seen.canvas.rgb, seen.sight
    maze = sight.outside < 0.5
    walls, floor = (
        cv2.mean(rgb, (maze & part).view(np.uint8)) for part in (sight.wall > 0.5, sight.wall < 0.5)
    )
    chance = ink.wall_chance(rgb if sum(walls) <= sum(floor) else ~rgb, maze, _corridor(sight))
    if chance is not None:
        yield seen._replace(chance=np.where(dilate(sight.mark > 0.3, 2), sight.wall, chance))


def _corridor(sight: Sight) -> float:
    return canvases.corridor_of(sight) or _USUAL_CORRIDOR


def _survey(guess: _Guess, wanted: Mask | None = None) -> Plan | None:
    wanted = guess.sight.outside < _PLAINLY_OUTSIDE if wanted is None else wanted
    return survey(guess.chance, wanted, _corridor(guess.sight))


def _candidate(guess: _Guess, plan: Plan) -> Candidate:
    gates = openings.openings(plan, guess.sight.opening)
    outside = ~plan.outline.inside
    return Candidate(
        plan.chance < 0.5,
        "auto",
        guess.canvas.grid,
        plan.corridor / guess.canvas.scale,
        (*markers.markers(plan, guess.canvas.rgb, guess.sight.mark, gates), *gates, *openings.centre(plan)),
        outside.view if plan.sealed else None,
        estimated=True,
        wall_chance=plan.chance,
        widths=plan.widths,
        merit=merit(plan),
        final=False,
    )
