"""A field of tiles as a typed grid: each group's symbol, the evidence about it, and what to tell the user."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mazeimg.core import border
from mazeimg.core.board import THICK
from mazeimg.core.doubt import Doubt
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, describe_colour
from mazeimg.core.shell import quoted
from mazeimg.core.typed import Evidence, Role, Typed
from mazeimg.lattice.tiled import FEWEST
from mazeimg.readers.tiles import features, glyphs, roles, rules
from mazeimg.readers.tiles.ends import FAINT, Ends, ends_of
from mazeimg.readers.tiles.field import FEW_GROUPS, TWO_MATERIALS
from mazeimg.readers.tiles.roles import Verdict
from mazeimg.readers.tiles.tileset import Tileset

_SYMBOLS: dict[Role, str] = {"floor": ".:;", "wall": "#%&", "hazard": "~!?=", "item": "*$@+"}
_SYMBOLS |= {"start": "S", "end": "G"}
"""The symbols for each role, from the commonest group on. Further groups share the last."""
_DOUBTFUL, _NO_FIELD = 1.5, 3
"""With so many oddities a reading gets a doubt, and with so many it is rather a drawing, cut up by chance."""
_SMALL = 0.25
"""A field on less of the picture than this may be a part of something else."""
_PAPER, _CLOSED = 235, 0.8
"""A colour with so much in every channel is white. An outer wall has this share of the border."""
_BARE_RIM = 0.9
"""With this share of its rim bare white, a field may be a drawing with its margin."""
_UNLIKE = 0.06
"""In a field with no walls whose tiles are this `mixed`, the floor's pattern may be the walls."""
_MISSED = "an end's letter may have been taken for a like character; --start and --end choose"


class Named(NamedTuple):
    grid: Typed
    notes: tuple[str, ...]
    doubts: tuple[Doubt, ...] = ()
    """Their places are cells."""
    oddities: float = 0
    """In how many ways it is unlike a plain field of tiles."""
    is_enlarged: bool = False
    """Whether it is a walled maze of flat blocks with no rule, which goes by pixel as an exact one does."""


def named(tileset: Tileset, options: Options) -> Named | None:
    """The grid of a field. None where it is rather a drawing. The places in `options` are cells."""
    field, labels = tileset.field, tileset.field.labels
    size = f"a field of {labels.shape[1]}x{len(labels)} tiles"
    if min(labels.shape) > FEWEST and (characters := glyphs.characters(tileset)) is not None:
        grid = Typed(np.array(characters)[labels], pictured=True)
        lacks_ends = len(field.lone) < 2
        missed = [Doubt("ends", _MISSED)] if lacks_ends and None in (options.start, options.end) else []
        return Named(grid, (f"{size}, each a character",), tuple(missed), (not field.is_plain) + lacks_ends)

    locks = rules.locks(tileset) if options.keys else {}
    ends = ends_of(tileset, [group for group in field.lone if group not in locks])
    verdicts = roles.verdicts(tileset, list(ends.roles), options) | dict.fromkeys(locks, Verdict("item"))
    verdicts |= {group: Verdict(role) for group, role in ends.roles.items()}
    if not options.has_rules:
        cells = {role: tileset.cell(group) for group, role in ends.roles.items()}
        places = options.start or cells.get("start"), options.end or cells.get("end")
        verdicts = roles.let_through(labels, verdicts, [at for at in places if isinstance(at, tuple)])
    is_free = options.walls is None and options.rule is None
    symbol_of = _symbols(tileset, verdicts)
    kinds = len(set(symbol_of.values()))
    if (oddities := _oddities(tileset, verdicts, kinds, ends, options) if is_free else 0) >= _NO_FIELD:
        return None

    symbol_of |= locks
    symbols = np.array([symbol_of[group] for group in tileset.groups])[labels]
    if options.one_way:
        things = [group for group, verdict in verdicts.items() if verdict.role in ("item", "hazard")]
        symbols = rules.with_arrows(tileset, symbols, things)
    said = {symbol_of[group]: Evidence(role=verdict.role) for group, verdict in verdicts.items()}
    doubts = [*_doubts_of_roles(tileset, verdicts, symbol_of)] if is_free else []
    doubts = [doubt for doubt in doubts if doubt.symbol not in options.symbol_costs]
    if None in (options.start, options.end):
        doubts += _doubts_of_ends(tileset, ends, symbol_of)
    has_an_outer_wall = _is_walled(labels) and verdicts[border.rim_median(labels).item()].bars_the_way
    if len(ends.found) == 1 and not options.places and not has_an_outer_wall:
        doubts.append(Doubt("ends", "only one tile stands out as an end; --start and --end choose"))
    if oddities >= _DOUBTFUL and all(doubt.symbol for doubt in doubts):
        doubts.append(Doubt("symbols", "the tiles are hard to make out. `mazeimg inspect` shows them"))
    notes = [f"{size}: {_described(tileset, next(iter(verdicts)), symbol_of)}"]
    if len(ends.found) == 2 and options.start is options.end is None:
        notes.append(ends.note)
    are_blocks = not field.has_texture and said.keys() <= set(".#SG") and _is_walled(labels)
    grid = Typed(symbols, pictured=True, evidence=said)
    return Named(
        grid, tuple(notes), tuple(doubts), oddities, is_free and are_blocks and not options.has_rules
    )


def _oddities(
    tileset: Tileset, verdicts: dict[int, Verdict], kinds: int, ends: Ends, options: Options
) -> float:
    """In how many ways a field is unlike a plain one. What only a drawing shows counts as `_NO_FIELD`."""
    field, floor, pair = tileset.field, next(iter(verdicts)), tileset.materials[:2]
    is_white = [tileset.is_flat(group) and tileset.colour(group).min() > _PAPER for group in (floor, *pair)]
    has_ends = len(ends.found) == 2
    is_open = not options.has_rules and not any(verdict.bars_the_way for verdict in verdicts.values())
    is_blocks_on_paper = any(is_white) and all(map(tileset.is_flat, pair)) and _is_walled(field.labels)
    rim = border.rim_values(field.labels)
    gaps = sum(not verdicts[group].bars_the_way for group in rim.tolist() if group not in ends.roles)
    slight = (
        field.is_oblong,
        field.main_share < TWO_MATERIALS,
        field.area < _SMALL * np.prod(tileset.picture.size),
        ends.rival is not None or any(FAINT <= end.salience < 1 for end in ends.found),
    )
    odd = (
        not has_ends,
        min(field.labels.shape) <= FEWEST,
        any(end.salience < FAINT for end in ends.found),
        ends.rival is not None,
        kinds > FEW_GROUPS,
        field.is_unevenly_lit,
        not all(verdicts[group].is_sure for group in pair),
        roles.has_slivers(tileset, floor, verdicts),
        roles.has_ink_on_the_floor(tileset, verdicts),
        is_open,
        is_white[0] and (rim == floor).mean() > _BARE_RIM and not options.has_rules,
        has_ends and gaps == 2 and _is_walled(field.labels),  # Two openings may be the ends instead.
    )
    drawn = (
        roles.are_lines(tileset, floor),
        # The reader of drawings also looks for captions and arrows outside the blocks.
        not has_ends and (len(pair) < 2 or field.main_share < TWO_MATERIALS or is_blocks_on_paper),
    )
    grave = _is_ringed(tileset, verdicts), is_open and field.mixed > _UNLIKE
    count = sum(map(bool, slight)) / 2 + sum(map(bool, odd)) + 2 * sum(grave)
    is_chance = not ends.found and count > 1  # Such as the words of a page.
    return count + _NO_FIELD * (any(drawn) or is_chance)


def _is_ringed(tileset: Tileset, verdicts: dict[int, Verdict]) -> bool:
    """Whether flat floor runs all round a maze inside its outer wall, as where those are wall and margin."""
    walls = np.array([verdicts[group].bars_the_way for group in tileset.groups])[tileset.field.labels]
    within = walls[2:-2, 2:-2]
    if not within.size or tileset.field.patterns.max() > features.RIPPLED:
        return False
    is_a_ring = border.rim_values(walls).all() and not border.rim_values(walls[1:-1, 1:-1]).any()
    return bool(is_a_ring and within.mean() > THICK)


def _is_walled(labels: Array) -> bool:
    rim = border.rim_values(labels)
    return bool(np.bincount(rim).max() > _CLOSED * len(rim))


def _symbols(tileset: Tileset, verdicts: dict[int, Verdict]) -> dict[int, str]:
    """A symbol for each group. More of the floor, the wall or one thing shares its symbol."""
    used: Counter[Role] = Counter()
    found: dict[int, str] = {}
    for group, verdict in verdicts.items():
        role, is_alike = verdict.role, tileset.apart[group] < 2 * roles.ONE_THING
        if verdict in (Verdict("floor"), Verdict("wall")):
            same = [found[other] for other in found if verdicts[other].role == role]
        else:
            same = [found[other] for other in found if verdicts[other] == verdict and is_alike[other]]
        found[group] = same[0] if same else _SYMBOLS[role][min(used[role], len(_SYMBOLS[role]) - 1)]
        used[role] += not same
    return found


def _doubts_of_roles(
    tileset: Tileset, verdicts: dict[int, Verdict], symbol_of: dict[int, str]
) -> Iterator[Doubt]:
    """A doubt for each role that is a guess. The search drops those that its route doesn't depend on."""
    walls = {symbol_of[group] for group, verdict in verdicts.items() if verdict.bars_the_way}

    def flipping(*symbols: str) -> str:
        return quoted("--walls", "".join(sorted(walls.symmetric_difference(symbols))))

    for symbol, group in {symbol_of[g]: g for g, verdict in verdicts.items() if not verdict.is_sure}.items():
        if symbol == ".":
            yield Doubt("symbols", f"little tells the floor from the wall; {flipping('.', '#')} swaps them")
        else:
            effect = "lets the route cross" if symbol in walls else "keeps the route off"
            message = f"the tiles {symbol!r} may or may not bar the way; {flipping(symbol)} {effect} them"
            yield Doubt("symbols", message, tileset.cell(group), symbol)


def _doubts_of_ends(tileset: Tileset, ends: Ends, symbol_of: dict[int, str]) -> Iterator[Doubt]:
    faint = [end.group for end in ends.found if end.salience < FAINT]
    problems = {group: f"took {symbol_of[group]!r} as an end, though it hardly stands out" for group in faint}
    if ends.rival is not None:
        problems[ends.rival] = f"the tile {symbol_of[ends.rival]!r} may be an end instead"
    for group, problem in problems.items():
        yield Doubt("ends", f"{problem}; --start and --end choose", tileset.cell(group))


def _described(tileset: Tileset, floor: int, symbol_of: dict[int, str]) -> str:
    """Each symbol with its count and colour, so that it can be told without the legend."""
    parts = []
    for symbol in dict.fromkeys(symbol_of.values()):
        own = [group for group, other in symbol_of.items() if other == symbol]
        colour = describe_colour(np.r_[tileset.colour(own[0], floor), 255].astype(np.uint8))
        parts.append(f"{tileset.counts[own].sum():,} {symbol!r} in {colour}")
    return ", ".join(parts)
