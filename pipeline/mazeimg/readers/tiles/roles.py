"""What each group of tiles is, by its picture: floor, wall, a hazard or an item."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mazeimg.core.errors import UsageError
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Point
from mazeimg.core.typed import LIKELY_FLOOR, Evidence, Role, Typed
from mazeimg.readers.tiles.features import FLAT, RIPPLED, apart, spreads
from mazeimg.readers.tiles.groups import RARE
from mazeimg.readers.tiles.tileset import BEHIND, SAME_PAINT, Tileset
from mazeimg.readers.typed import roles as typed_roles
from mazeimg.readers.typed.materials import connects

_SPECK, _SMALL, _LARGE, _WHOLE = 0.15, 0.3, 0.5, 0.75
"""Shares of its tile that a thing hides. A speck lies on the floor, and a small thing likely does. A large
one is likely in the way, and from the last share on it is, whatever its colour."""
_WIDESPREAD = 0.25
"""With this share of the tiles, a small thing is the wall, and a third material may be a second floor."""
_SHADE, _FAR_SHADE = 0.45, 0.6
"""A group is a shade of the floor or the wall within this share of their distance, or perhaps within that."""
ONE_THING = 0.06
"""Groups whose colours are nearer than this show the same thing."""
_MOSTLY = 0.6
"""Of two plain materials, the lighter is likelier the floor, unless the other has this share of them."""
_CLEARLY_LESS = 0.7
"""A line hides at least this share as much of its tile's rim as of the tile."""
_STARK, _FEW_STROKES = 0.18, 0.05
"""No texture's tones vary so much. A drawing has more than this share of tiles with a line in them."""


class Verdict(NamedTuple):
    role: Role
    is_sure: bool = True

    @property
    def bars_the_way(self) -> bool:
        return self.role in ("wall", "hazard")


def _floor(tileset: Tileset, ends: list[int], options: Options) -> tuple[int, bool]:
    """The floor's group, and whether that is sure. Where no sprite shows it, the grid's shape has to."""
    if tileset.floor is not None:
        return tileset.floor, True
    pair = tileset.materials[:2]
    lighter = max(pair, key=lambda group: tileset.colour(group).min())
    likely = lighter if tileset.counts[lighter] >= (1 - _MOSTLY) * tileset.counts[pair].sum() else None
    names = [f"group{group}" for group in tileset.groups]
    for material in pair:  # A wall's rounded tips are wall, and a floor with crumbs on it is floor.
        for group in set(np.flatnonzero(tileset.cover(material) < _SPECK).tolist()) - {*pair, *ends}:
            names[group] = names[material]
    said = {name: Evidence(role="marker" if group in ends else "item") for group, name in enumerate(names)}
    said |= {names[group]: Evidence(LIKELY_FLOOR * (group == likely)) for group in pair}
    start, end = (place if isinstance(place, tuple) else None for place in (options.start, options.end))
    grid = Typed(np.array(names)[tileset.field.labels], pictured=True, evidence=said)
    try:
        legend = typed_roles.read(grid, Options(start=start, end=end))
    except UsageError:  # Either is as likely.
        return pair[0], False
    return pair[legend.roles[names[pair[0]]] != "floor"], not legend.doubts


def verdicts(tileset: Tileset, ends: list[int], options: Options) -> dict[int, Verdict]:
    """What each group is, other than the ends. The floor comes first, and then the wall."""
    floor, is_sure = _floor(tileset, ends, options)
    rest = [group for group in tileset.groups if group not in (floor, *ends)]
    cover, shares = tileset.cover(floor), tileset.counts / tileset.field.labels.size
    blocking = [each for each in rest if cover[each] >= (_SPECK / 2 if each in tileset.materials else _SMALL)]
    wall = max(blocking, key=lambda group: shares[group] * cover[group] ** 2, default=None)
    found = {floor: Verdict("floor", is_sure)}
    if wall is not None:
        found[wall] = Verdict("wall", cover[wall] >= _SMALL or shares[wall] >= _WIDESPREAD)
    given = {tileset.field.labels[at[1], at[0]] for at in options.given}
    on_the_floor = tileset.behind(floor)[ends].clip(BEHIND)
    for group in [group for group in rest if group != wall]:
        if (group in given and tileset.counts[group] == 1) or _is_a_route(tileset, group, ends):
            found[group] = Verdict("item")
        elif group in tileset.materials and (tileset.behind(group)[ends] > on_the_floor).any():
            found[group] = Verdict("floor")
        else:
            found[group] = _variant(tileset, group, floor, wall) or _thing(tileset, group, floor, wall)
    return found


def _is_a_route(tileset: Tileset, group: int, ends: list[int]) -> bool:
    """Whether a group is a route that is already drawn in: one thin line of tiles from end to end."""
    labels = tileset.field.labels
    line = np.pad(np.isin(labels, [group, *ends]), 1).astype(int)
    neighbours = line[:-2, 1:-1] + line[2:, 1:-1] + line[1:-1, :-2] + line[1:-1, 2:]
    joins_the_ends = len(ends) == 2 and neighbours[np.isin(labels, ends)].all()
    return bool(joins_the_ends and tileset.counts[group] > RARE and (neighbours[labels == group] == 2).all())


def let_through(labels: Array, found: dict[int, Verdict], ends: list[Point]) -> dict[int, Verdict]:
    """The verdicts, with the hazards that were a guess as items if they alone keep the ends apart."""
    guesses = [group for group, verdict in found.items() if verdict == Verdict("hazard", is_sure=False)]
    floor = ~np.isin(labels, [group for group, verdict in found.items() if verdict.bars_the_way])
    if guesses and not connects(floor, ends) and connects(floor | np.isin(labels, guesses), ends):
        return found | dict.fromkeys(guesses, Verdict("item", is_sure=False))
    return found


def are_lines(tileset: Tileset, floor: int) -> bool:
    """Whether the common groups are pieces of a drawing's lines, which run on to the edges of their cells."""
    if tileset.field.patterns.min() > _STARK:  # Even the floor has a line in it.
        return True
    cover, rim = tileset.cover(floor), 1 - tileset.behind(floor)
    ink = np.array([tileset.off(group, floor).max() for group in tileset.groups])
    is_stroke = (cover < np.minimum(_WHOLE, rim / _CLEARLY_LESS)) & (ink > ink[tileset.materials].max() / 2)
    hidden = tileset.shown[floor] < 0.5
    for each in hidden, hidden.swapaxes(1, 2):  # A bar from one side to the other, with floor along it.
        is_stroke |= np.any(each.all(axis=1), axis=1) & (each[..., [0, -1]].mean(axis=1).max(axis=1) < 0.5)
    strokes = np.flatnonzero(is_stroke & (tileset.counts > RARE))
    is_one_wall = len(strokes) == 1 and cover[strokes[0]] >= _LARGE
    is_common = tileset.counts[strokes].sum() > _FEW_STROKES * tileset.field.labels.size
    return tileset.is_flat(floor) and bool(is_common) and not is_one_wall


def has_slivers(tileset: Tileset, floor: int, found: dict[int, Verdict]) -> bool:
    """Whether walls lie off the lattice, so that their pieces pass for hazards, items or the floor's rim."""
    items = [group for group, (role, _) in found.items() if role == "item" and tileset.counts[group] > RARE]
    is_at_the_rim = tileset.behind(floor) + tileset.cover(floor) < 1 - _FEW_STROKES
    walls = [group for group, (role, _) in found.items() if role == "wall"]
    hazards = [group for group, (role, _) in found.items() if role == "hazard"]
    paints = {group: tileset.colour(group, floor) for group in (*walls, *hazards)}
    are_pieces = any(apart(paints[wall], paints[each]) < SAME_PAINT for wall in walls for each in hazards)
    if walls and tileset.is_flat(floor):  # The main wall fills its tiles, and another leaves floor showing.
        shown = tileset.behind(floor)[walls]
        are_pieces |= bool(shown[0] == 0 and shown.max() > _FEW_STROKES)
    is_stark = tileset.samples[floor][0].std(axis=(0, 1)).max() > _STARK
    return bool(are_pieces or is_at_the_rim[items].any() or is_stark)


def has_ink_on_the_floor(tileset: Tileset, found: dict[int, Verdict]) -> bool:
    """Whether many tiles of the floor are bare and many are not, as where lines cross a false lattice."""
    floors = [group for group, (role, _) in found.items() if role == "floor"]
    varies = spreads(tileset.field.cut.tones[np.isin(tileset.field.labels, floors)])
    return bool(min(np.mean(varies < FLAT / 2), np.mean(varies > RIPPLED)) > _WIDESPREAD)


def _variant(tileset: Tileset, group: int, floor: int, wall: int | None) -> Verdict | None:
    """The floor or the wall, for a group that is a cracked, mossy or shaded kind of it."""
    if wall is None:
        return None
    cover = tileset.cover(floor)[group]
    to_floor, to_wall = tileset.apart[group, [floor, wall]] / tileset.apart[floor, wall]
    if cover < _LARGE or tileset.behind(floor)[group] > BEHIND or min(to_floor, to_wall) > _FAR_SHADE:
        return None
    return Verdict("floor" if to_floor < to_wall else "wall", min(to_floor, to_wall) < _SHADE)


def _thing(tileset: Tileset, group: int, floor: int, wall: int | None) -> Verdict:
    """An item or a hazard, by how much of the floor it hides. What is golden is there to be picked up."""
    cover = tileset.cover(floor)
    size = cover[group] / (1 if wall is None else max(cover[wall], _LARGE))
    red, green, blue = tileset.colour(group, floor)
    is_golden = 0.68 * red < green < 1.1 * red and blue < 0.6 * green
    off = tileset.off(group, floor)
    is_centred = off[[0, -1]].mean() < _LARGE * off.max()
    if size < _SPECK or (is_golden and (cover[group] < _WHOLE or is_centred)):
        return Verdict("item")
    if size < _LARGE or (cover[group] < _WHOLE and tileset.behind(floor)[group] > BEHIND):
        if tileset.counts[tileset.apart[group] < ONE_THING].sum() == 1:  # A piece, such as a second player.
            return Verdict("item", size < _WHOLE)
        return Verdict("item" if size < _SMALL else "hazard", is_sure=False)
    return Verdict("hazard", tileset.counts[group] < _WIDESPREAD * tileset.field.labels.size)
