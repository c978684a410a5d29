"""A field of tiles as a typed grid: each group's symbol, the evidence about it, and what to tell the user."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mazeimg.core.doubt import Doubt
from mazeimg.core.options import Options
from mazeimg.core.picture import describe_colour
from mazeimg.core.shell import quoted
from mazeimg.core.typed import Evidence, Role, Typed
from mazeimg.readers.tiles import ends, evidence, glyphs, ruled
from mazeimg.readers.tiles.evidence import Verdict
from mazeimg.readers.tiles.looks import Looks

_SYMBOLS: dict[Role, str] = {"floor": ".:;", "wall": "#%&", "hazard": "~!?=", "item": "*$@+"}
_SYMBOLS |= {"start": "S", "end": "G"}
"""The symbols for each role, from the commonest group on. Further groups share the last."""
_PAPER, _CLOSED = 235, 0.8
"""A colour with so much in every channel is white. An outer wall has this share of the border."""
_TWO_MATERIALS, _MANY_GROUPS = 0.85, 6
"""A plain field's main two groups have this share of it, and it has no more groups than so many."""


class Named(NamedTuple):
    grid: Typed
    notes: tuple[str, ...]
    doubts: tuple[Doubt, ...] = ()
    """Their places are cells."""


def named(looks: Looks, options: Options) -> Named | None:
    """The grid of a field. None where it is rather a drawing. The places in `options` are cells."""
    labels = looks.tiles.labels
    size = f"a field of {labels.shape[1]}x{len(labels)} tiles"
    if (characters := glyphs.characters(looks)) is not None:
        return Named(Typed(np.array(characters)[labels], pictured=True), (f"{size}, each a character",))
    is_free = options.walls is None and options.rule is None
    locks = ruled.locks(looks) if options.keys else {}
    found = ends.ends_of(looks, [group for group in looks.tiles.lone if group not in locks])
    if is_free and len(found.found) < 2 and not _is_a_field_without_ends(looks):
        return None
    floor, is_sure = evidence.floor_of(looks, list(found.roles), options)
    verdicts = evidence.verdicts(looks, floor, list(found.roles), options)
    if is_free and _is_far_fetched(looks, floor, verdicts, found):
        return None
    verdicts |= dict.fromkeys(locks, Verdict("item")) | {g: Verdict(role) for g, role in found.roles.items()}
    symbol_of = _symbols(verdicts) | locks
    symbols = np.array([symbol_of[group] for group in looks.groups])[labels]
    if options.one_way:
        things = [group for group, verdict in verdicts.items() if verdict.role in ("item", "hazard")]
        symbols = ruled.with_arrows(looks, symbols, things)
    said = {symbol_of[group]: Evidence(role=verdict.role) for group, verdict in verdicts.items()}
    doubts = list(_doubts(looks, verdicts, symbol_of, is_sure)) if is_free else []
    if found.rival is not None and None in (options.start, options.end):
        message = f"the tile {symbol_of[found.rival]!r} may be an end instead; --start and --end choose"
        doubts.append(Doubt("ends", message, looks.cell(found.rival)))
    direction = [found.note] if len(found.found) == 2 and options.start is options.end is None else []
    notes = f"{size}: {_described(looks, floor, symbol_of)}", *direction
    return Named(Typed(symbols, pictured=True, evidence=said), notes, tuple(doubts))


def _is_a_field_without_ends(looks: Looks) -> bool:
    """Whether it is plainly two materials, and more than blocks on paper.

    Those are left to the reader of drawings, which also looks for captions and arrows outside them.
    """
    labels, pair = looks.tiles.labels, looks.materials[:2]
    rim = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    is_on_paper = any(looks.colour(group).min() > _PAPER for group in pair) and all(map(looks.is_flat, pair))
    is_walled = np.bincount(rim).max() > _CLOSED * len(rim)
    return len(pair) == 2 and looks.tiles.main_share >= _TWO_MATERIALS and not (is_on_paper and is_walled)


def _is_far_fetched(looks: Looks, floor: int, verdicts: dict[int, Verdict], found: ends.Ends) -> bool:
    """Whether the groups are rather the pieces of a drawing's lines, or too much about them is a guess."""
    has_a_guess = not all(verdicts[group].is_sure for group in looks.materials)
    oddities = not found.are_plain, len(looks.counts) > _MANY_GROUPS, looks.tiles.main_share < _TWO_MATERIALS
    is_unclear = sum(oddities) + has_a_guess > 2 or (has_a_guess and not found.has_direction)
    return is_unclear or evidence.are_lines(looks, floor)


def _symbols(verdicts: dict[int, Verdict]) -> dict[int, str]:
    """A symbol for each group. What is surely more of the floor or the wall shares its symbol."""
    used: Counter[Role] = Counter()
    found = {}
    for group, (role, is_sure) in verdicts.items():
        is_more = is_sure and role in ("floor", "wall") and used[role] > 0
        found[group] = _SYMBOLS[role][0 if is_more else min(used[role], len(_SYMBOLS[role]) - 1)]
        used[role] += not is_more
    return found


def _doubts(
    looks: Looks, verdicts: dict[int, Verdict], symbol_of: dict[int, str], is_sure: bool
) -> Iterator[Doubt]:
    """A doubt for each role that is a guess. `is_sure` is about which material is the floor."""
    walls = {symbol_of[group] for group, verdict in verdicts.items() if verdict.role in ("wall", "hazard")}

    def flipping(*symbols: str) -> str:
        return quoted("--walls", "".join(sorted(walls.symmetric_difference(symbols))))

    if not is_sure:
        yield Doubt("symbols", f"little tells the floor from the wall; {flipping('.', '#')} swaps them")
    for symbol, group in {symbol_of[g]: g for g, verdict in verdicts.items() if not verdict.is_sure}.items():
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
