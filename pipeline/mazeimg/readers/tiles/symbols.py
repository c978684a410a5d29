"""A field of tiles as a typed grid: each group's symbol, the evidence about it, and what to tell the user."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mazeimg.core import border
from mazeimg.core.doubt import Doubt
from mazeimg.core.options import Options, Place
from mazeimg.core.picture import Array, Point, describe_colour
from mazeimg.core.shell import quoted
from mazeimg.core.typed import Evidence, Role, Typed
from mazeimg.lattice.tiled import FEWEST
from mazeimg.readers.tiles import ends, evidence, glyphs, guesses, ruled
from mazeimg.readers.tiles.choosing import FEW_GROUPS, TWO_MATERIALS
from mazeimg.readers.tiles.evidence import Verdict
from mazeimg.readers.tiles.looks import Looks

_SYMBOLS: dict[Role, str] = {"floor": ".:;", "wall": "#%&", "hazard": "~!?=", "item": "*$@+"}
_SYMBOLS |= {"start": "S", "end": "G"}
"""The symbols for each role, from the commonest group on. Further groups share the last."""
_RULES = "via connectivity cost turn_cost slide keys portals collect breaks wrap floors follow strokes"
"""The options with which a route is not simply the shortest way."""
_PAPER, _CLOSED = 235, 0.8
"""A colour with so much in every channel is white. An outer wall has this share of the border."""
_BARE_RIM = 0.9
"""With this share of its rim bare white, a field may be a drawing with its margin."""
_FEW_OBSTACLES = 0.04
"""Many kinds of obstacle, each on less of a field than this, are shapes that a chance lattice has cut up."""


class Named(NamedTuple):
    grid: Typed
    notes: tuple[str, ...]
    doubts: tuple[Doubt, ...] = ()
    """Their places are cells."""
    is_plain: bool = True
    """Whether nothing about the field calls for a second opinion."""
    is_enlarged: bool = False
    """Whether it is a walled maze of flat blocks with no rule, which goes by pixel as an exact one does."""


def named(looks: Looks, options: Options) -> Named | None:
    """The grid of a field. None where it is rather a drawing. The places in `options` are cells."""
    labels = looks.tiles.labels
    size = f"a field of {labels.shape[1]}x{len(labels)} tiles"
    if min(labels.shape) > FEWEST and (characters := glyphs.characters(looks)) is not None:
        grid = Typed(np.array(characters)[labels], pictured=True)
        return Named(
            grid, (f"{size}, each a character",), is_plain=looks.tiles.is_plain and len(looks.tiles.lone) > 1
        )
    is_free = options.walls is None and options.rule is None
    locks = ruled.locks(looks) if options.keys else {}
    found = ends.ends_of(looks, [group for group in looks.tiles.lone if group not in locks])
    if is_free and len(found.found) < 2 and not _is_a_field_without_ends(looks):
        return None
    if is_free and len(looks.counts) > FEW_GROUPS and looks.counts[1] < _FEW_OBSTACLES * labels.size:
        return None
    floor, is_sure = evidence.floor_of(looks, list(found.roles), options)
    verdicts = evidence.verdicts(looks, floor, list(found.roles), options)
    if is_free and _is_far_fetched(looks, floor, verdicts, found):
        return None
    verdicts |= dict.fromkeys(locks, Verdict("item")) | {g: Verdict(role) for g, role in found.roles.items()}
    points = _plain_way(looks, found, options)
    verdicts = guesses.let_through(labels, verdicts, points)
    symbol_of = _symbols(looks, verdicts) | locks
    symbols = np.array([symbol_of[group] for group in looks.groups])[labels]
    if options.one_way:
        things = [group for group, verdict in verdicts.items() if verdict.role in ("item", "hazard")]
        symbols = ruled.with_arrows(looks, symbols, things)
    said = {symbol_of[group]: Evidence(role=verdict.role) for group, verdict in verdicts.items()}
    doubts = list(_doubts(looks, verdicts, symbol_of, is_sure, points)) if is_free else []
    if found.rival is not None and None in (options.start, options.end):
        message = f"the tile {symbol_of[found.rival]!r} may be an end instead; --start and --end choose"
        doubts.append(Doubt("ends", message, looks.cell(found.rival)))
    ends_are_given = None not in (options.start, options.end)
    for end in [end for end in found.found if end.salience < ends.FAINT and not ends_are_given]:
        message = (
            f"took {symbol_of[end.group]!r} as an end, though it hardly stands out; --start and --end choose"
        )
        doubts.append(Doubt("ends", message, looks.cell(end.group)))
    if len(found.found) == 1 and options.start is options.end is None and not _is_walled(labels):
        doubts.append(Doubt("ends", "only one tile stands out as an end; --start and --end choose"))
    is_marked = len(found.found) == 2
    stand_out = all(end.salience >= ends.FAINT for end in found.found)
    is_tidy = len(said) <= FEW_GROUPS + 1 and np.isin(symbols, list(".#~*")).mean() >= TWO_MATERIALS
    is_plain = not is_free or bool(
        is_marked and is_sure and stand_out and is_tidy and not evidence.has_slivers(looks, floor, verdicts)
    )
    rim = border.rim_values(symbols)
    has_a_margin = (
        looks.colour(floor).min() > _PAPER and looks.is_flat(floor) and (rim == ".").mean() > _BARE_RIM
    )
    if is_free and _has_no_rule(options) and (doubts or looks.tiles.is_oblong or has_a_margin):
        is_plain = False  # A chance lattice on a drawing gives these. A rule speaks for the symbols.
    is_flat = not looks.tiles.has_texture and said.keys() <= set(".#SG")
    is_enlarged = is_free and is_flat and _is_walled(labels) and _has_no_rule(options)
    direction = [found.note] if is_marked and options.start is options.end is None else []
    notes = f"{size}: {_described(looks, floor, symbol_of)}", *direction
    return Named(Typed(symbols, pictured=True, evidence=said), notes, tuple(doubts), is_plain, is_enlarged)


def _is_a_field_without_ends(looks: Looks) -> bool:
    """Whether it is plainly two materials, and more than blocks on paper.

    Those are left to the reader of drawings, which also looks for captions and arrows outside them.
    """
    pair = looks.materials[:2]
    is_on_paper = any(looks.colour(group).min() > _PAPER for group in pair) and all(map(looks.is_flat, pair))
    is_drawn = is_on_paper and _is_walled(looks.tiles.labels)
    return len(pair) == 2 and looks.tiles.main_share >= TWO_MATERIALS and not is_drawn


def _is_walled(labels: Array) -> bool:
    rim = border.rim_values(labels)
    return bool(np.bincount(rim).max() > _CLOSED * len(rim))


def _has_no_rule(options: Options) -> bool:
    return all(np.array_equal(getattr(options, name), getattr(Options, name)) for name in _RULES.split())


def _is_far_fetched(looks: Looks, floor: int, verdicts: dict[int, Verdict], found: ends.Ends) -> bool:
    """Whether the groups are rather the pieces of a drawing's lines, or too much about them is a guess."""
    has_a_guess = not all(verdicts[group].is_sure for group in looks.materials)
    oddities = not found.are_plain, len(looks.counts) > FEW_GROUPS, looks.tiles.main_share < TWO_MATERIALS
    is_unclear = sum(oddities) + has_a_guess > 2 or (has_a_guess and not found.has_direction)
    return is_unclear or evidence.are_lines(looks, floor)


def _plain_way(looks: Looks, found: ends.Ends, options: Options) -> list[Point]:
    """The cells of the ends, if the route is simply the shortest way between them. Else nothing."""
    cells: dict[Role, Place | None] = {role: looks.cell(group) for group, role in found.roles.items()}
    places = options.start or cells.get("start"), options.end or cells.get("end")
    return [(at[0], at[1]) for at in places if isinstance(at, tuple) and _has_no_rule(options)]


def _symbols(looks: Looks, verdicts: dict[int, Verdict]) -> dict[int, str]:
    """A symbol for each group. More of the floor, the wall or one thing shares its symbol."""
    used: Counter[Role] = Counter()
    found: dict[int, str] = {}
    for group, verdict in verdicts.items():
        role, is_material = verdict.role, verdict in (Verdict("floor"), Verdict("wall"))
        same = [
            s
            for g, s in found.items()
            if verdicts[g] == verdict and (is_material or looks.apart[g, group] < 2 * evidence.ONE_THING)
        ]
        found[group] = same[0] if same else _SYMBOLS[role][min(used[role], len(_SYMBOLS[role]) - 1)]
        used[role] += not same
    return found


def _doubts(
    looks: Looks, verdicts: dict[int, Verdict], symbol_of: dict[int, str], is_sure: bool, ends: list[Point]
) -> Iterator[Doubt]:
    """A doubt for each guess that matters. `is_sure` is about which material is the floor."""
    walls = {symbol_of[group] for group, verdict in verdicts.items() if verdict.role in ("wall", "hazard")}

    def flipping(*symbols: str) -> str:
        return quoted("--walls", "".join(sorted(walls.symmetric_difference(symbols))))

    if not is_sure:
        yield Doubt("symbols", f"little tells the floor from the wall; {flipping('.', '#')} swaps them")
    for symbol, group in {
        symbol_of[g]: g for g in guesses.that_matter(looks.tiles.labels, verdicts, ends)
    }.items():
        effect = "lets the route cross" if symbol in walls else "keeps the route off"
        message = f"the tiles {symbol!r} may or may not bar the way; {flipping(symbol)} {effect} them"
        yield Doubt("symbols", message, looks.cell(group))


def _described(looks: Looks, floor: int, symbol_of: dict[int, str]) -> str:
    """Each symbol with its count and colour, so that it can be told without the legend."""
    parts = []
    for symbol in dict.fromkeys(symbol_of.values()):
        own = [group for group, other in symbol_of.items() if other == symbol]
        colour = describe_colour(np.r_[looks.colour(own[0], floor), 255].astype(np.uint8))
        parts.append(f"{looks.counts[own].sum():,} {symbol!r} in {colour}")
    return ", ".join(parts)
