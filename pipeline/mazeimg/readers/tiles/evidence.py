"""What each group of tiles is, by its picture: floor, wall, a hazard or an item."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mazeimg.core.options import Options
from mazeimg.core.typed import LIKELY_FLOOR, Evidence, Role, Typed
from mazeimg.readers.tiles.looks import BEHIND, Looks
from mazeimg.readers.typed import materials, roles

_SPECK, _SMALL, _LARGE, _WHOLE = 0.15, 0.3, 0.5, 0.75
"""Shares of its tile that a thing hides. A speck lies on the floor, and a small thing likely does. A large
one is likely in the way, and from the last share on it is, whatever its colour."""
_WIDESPREAD = 0.25
"""With this share of the tiles, a small thing is the wall, and a third material may be a second floor."""
_SHADE, _FAR_SHADE = 0.45, 0.6
"""A group is a shade of the floor or the wall within this share of their distance, or perhaps within that."""
_MOSTLY = 0.6
"""Of two plain materials, one with this share is likelier the floor. Else the lighter is."""
_CLEARLY_LESS = 0.7


class Verdict(NamedTuple):
    role: Role
    is_sure: bool = True


def floor_of(looks: Looks, ends: list[int], options: Options) -> tuple[int, bool]:
    """The floor's group, and whether that is sure. Where no sprite shows it, the grid's shape has to."""
    if looks.floor is not None:
        return looks.floor, True
    pair = looks.materials[:2]
    is_commoner = looks.counts[pair[0]] >= _MOSTLY * looks.counts[pair].sum()
    likely = pair[0] if is_commoner else max(pair, key=lambda group: looks.colour(group).min())
    names = [f"group{group}" for group in looks.groups]
    said = {name: Evidence(role="marker" if group in ends else "item") for group, name in enumerate(names)}
    said |= {names[group]: Evidence(LIKELY_FLOOR * (group == likely)) for group in pair}
    start, end = (place if isinstance(place, tuple) else None for place in (options.start, options.end))
    grid = Typed(np.array(names)[looks.tiles.labels], pictured=True, evidence=said)
    legend = roles.read(grid, Options(start=start, end=end))
    return pair[legend.roles[names[pair[0]]] != "floor"], not legend.doubts


def verdicts(looks: Looks, floor: int, ends: list[int], options: Options) -> dict[int, Verdict]:
    """What each group is, other than the ends. The floor comes first, and then the wall."""
    rest = [group for group in looks.groups if group not in (floor, *ends)]
    cover, shares = looks.cover(floor), looks.counts / looks.tiles.labels.size
    blocking = [
        group for group in rest if cover[group] >= (_SPECK / 2 if group in looks.materials else _SMALL)
    ]
    wall = max(blocking, key=lambda group: shares[group] * cover[group] ** 2, default=None)
    found = {floor: Verdict("floor")}
    if wall is not None:
        found[wall] = Verdict("wall", cover[wall] >= _SMALL or shares[wall] >= _WIDESPREAD)
    given = {looks.tiles.labels[at[1], at[0]] for at in options.given}
    on_the_floor = looks.behind(floor)[ends].clip(BEHIND)
    for group in [group for group in rest if group != wall]:
        if group in given and looks.counts[group] == 1:
            found[group] = Verdict("item")
        elif group in looks.materials and (looks.behind(group)[ends] > on_the_floor).any():
            found[group] = Verdict("floor")
        else:
            found[group] = _variant(looks, group, floor, wall) or _thing(looks, group, floor, wall)
    return found | _let_through(looks, found, ends, options)


def are_lines(looks: Looks, floor: int) -> bool:
    """Whether the common groups are pieces of a drawing's lines, which run on to the edges of their cells."""
    cover, rim = looks.cover(floor), 1 - looks.behind(floor)
    strokes = [
        cover[g] for g in looks.materials if _SPECK / 2 < cover[g] < min(_WHOLE, rim[g] / _CLEARLY_LESS)
    ]
    return looks.is_flat(floor) and (len(strokes) > 1 or min(strokes, default=1) < _LARGE)


def _variant(looks: Looks, group: int, floor: int, wall: int | None) -> Verdict | None:
    """The floor or the wall, for a group that is a cracked, mossy or shaded kind of it."""
    if wall is None:
        return None
    cover = looks.cover(floor)[group]
    if wall in looks.materials and (of_the_wall := looks.cover(wall)[group]) < min(cover, _LARGE):
        return Verdict("wall", of_the_wall < _CLEARLY_LESS * cover)
    to_floor, to_wall = looks.apart[group, [floor, wall]] / looks.apart[floor, wall]
    if cover < _LARGE or looks.behind(floor)[group] > BEHIND or min(to_floor, to_wall) > _FAR_SHADE:
        return None
    return Verdict("floor" if to_floor < to_wall else "wall", min(to_floor, to_wall) < _SHADE)


def _thing(looks: Looks, group: int, floor: int, wall: int | None) -> Verdict:
    """An item or a hazard, by how much of the floor it hides. What is golden is there to be picked up."""
    cover = looks.cover(floor)
    size = cover[group] / (1 if wall is None else max(cover[wall], _LARGE))
    red, green, blue = looks.colour(group, floor)
    is_golden = 0.68 * red < green < 1.1 * red and blue < 0.6 * green
    if size < _SPECK or (is_golden and cover[group] < _WHOLE):
        return Verdict("item")
    if size < _LARGE or (cover[group] < _WHOLE and looks.behind(floor)[group] > BEHIND):
        return Verdict("item" if size < _SMALL or looks.counts[group] == 1 else "hazard", is_sure=False)
    return Verdict("hazard", looks.counts[group] < _WIDESPREAD * looks.tiles.labels.size)


def _let_through(
    looks: Looks, found: dict[int, Verdict], ends: list[int], options: Options
) -> dict[int, Verdict]:
    """The hazards that were a guess, as items, if they alone keep the ends apart."""
    guesses = [group for group, verdict in found.items() if verdict == Verdict("hazard", is_sure=False)]
    if not guesses:
        return {}
    labels = looks.tiles.labels
    points = [(at[0], at[1]) for at in options.given] or [looks.cell(group) for group in ends]
    floor = ~np.isin(
        labels, [group for group, verdict in found.items() if verdict.role in ("wall", "hazard")]
    )
    is_cut = not materials.connects(floor, points) and materials.connects(
        floor | np.isin(labels, guesses), points
    )
    return dict.fromkeys(guesses * is_cut, Verdict("item", is_sure=False))
