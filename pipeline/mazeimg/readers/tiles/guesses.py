"""Which guesses about tiles matter, as those that the way between the ends depends on."""

from __future__ import annotations

import numpy as np

from mazeimg.core.picture import Array, Mask, Point
from mazeimg.readers.tiles.evidence import Verdict


def let_through(labels: Array, verdicts: dict[int, Verdict], ends: list[Point]) -> dict[int, Verdict]:
    """The verdicts, with the hazards that were a guess as items if they alone keep the ends apart."""
    guesses = [group for group, verdict in verdicts.items() if verdict == Verdict("hazard", is_sure=False)]
    if not guesses or len(ends) != 2:
        return verdicts
    floor = _floor(labels, verdicts)
    barred, opened = (
        _steps(each, ends[0])[ends[1][::-1]] for each in (floor, floor | np.isin(labels, guesses))
    )
    is_cut = barred == np.inf > opened
    return verdicts | dict.fromkeys(guesses if is_cut else [], Verdict("item", is_sure=False))


def that_matter(labels: Array, verdicts: dict[int, Verdict], ends: list[Point]) -> list[int]:
    """The groups whose role is a guess, and that a shortest way would cross if they were floor.

    Without two ends, all guesses do.
    """
    guesses = [group for group, verdict in verdicts.items() if not verdict.is_sure]
    if len(ends) != 2:
        return guesses
    found = []
    for group in guesses:
        by_way_of = sum(_steps(_floor(labels, verdicts) | (labels == group), end) for end in ends)
        if np.inf > np.min(by_way_of, where=labels == group, initial=np.inf) <= np.min(by_way_of):
            found.append(group)
    return found


def _floor(labels: Array, verdicts: dict[int, Verdict]) -> Mask:
    return ~np.isin(labels, [group for group, (role, _) in verdicts.items() if role in ("wall", "hazard")])


def _steps(floor: Mask, start: Point) -> Array:
    """How many steps each cell is from the start. The search's engines belong to a later stage."""
    steps = np.where(np.pad(floor, 1), np.inf, -1)
    flat, width = steps.ravel(), steps.shape[1]
    queue = [(start[1] + 1) * width + start[0] + 1]
    flat[queue[0]] = 0
    for at in queue:
        for near in (at - width, at - 1, at + 1, at + width):
            if flat[near] == np.inf:
                flat[near] = flat[at] + 1
                queue.append(near)
    return np.where(steps < 0, np.inf, steps)[1:-1, 1:-1]
