"""Each symbol's role: from the user's flags, from the format or a legend, or else from the evidence."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import UsageError
from mazeimg.core.landmark import Landmark
from mazeimg.core.options import Options
from mazeimg.core.passable import given_floor
from mazeimg.core.picture import Mask, Picture, Point
from mazeimg.core.points import show
from mazeimg.core.shell import quoted
from mazeimg.core.typed import ARROWS, BLANK, FLOOR, WALL, Role, Typed, among
from mazeimg.readers.typed import markers, materials

_LISTED = 8
_RANGE = re.compile("[a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9]")
_TRAIL = frozenset("+*@o^v<>←↑→↓")
"""What people draw a route with."""
_EXPLAINED = 0.7
"""Where a floor and a wall fill less of a grid than this, its symbols are costs, heights or text."""
_CLOSED, _PART_OF_WALL = 0.85, 0.15
"""Where the first share of the border is no floor, a symbol with the second share of it is wall too."""
_OPPOSITES: tuple[tuple[Role, Role], ...] = (("wall", "floor"), ("floor", "wall"))
_Roles = dict[str, Role]
_Found = tuple[_Roles, list[Landmark], str, list[Doubt]]
"""The roles, the markers, the reason for the floor, and the doubts."""


class Legend(NamedTuple):
    floor: Mask
    rule: str
    """What `--passable` takes to give this floor."""
    marks: list[Landmark]
    notes: tuple[str, ...]
    doubts: tuple[Doubt, ...]
    roles: _Roles


def read(typed: Typed, options: Options, picture: Picture | None = None) -> Legend:
    """The role of each symbol. `picture` has a pixel for each cell, for a `--passable` that lists no symbols.

    Raises UsageError where two readings are as likely.
    """
    if options.walls is not None and options.rule is not None:
        raise UsageError("--walls and --passable both say what the floor is. Give one of them")
    named = {place for place in options.places if isinstance(place, str) and place in typed.counts}
    listed = _passable(typed, options)
    is_given = options.walls is not None or listed is not None or typed.walls is not None
    roles, marks, reason, doubts = (
        _given(typed, options, named, listed) if is_given else _inferred(typed, options, named)
    )
    roles = {symbol: roles[symbol] for symbol in typed.counts}
    walls = among(typed.symbols, [symbol for symbol, role in roles.items() if role in ("wall", "hazard")])
    floor = ~(walls | materials.posts(typed, walls))
    rule = str(options.rule) if listed else _rule(typed, floor, roles, picture)
    if options.rule is not None and listed is None:
        if picture is None:
            raise UsageError(f"--passable names none of the symbols, which are {_listed(typed.counts)}")
        (floor, rule), doubts = given_floor(picture, options.rule), []
        floor = floor | among(typed.symbols, named | {mark.word for mark in marks})
    notes = [_legend(roles, marks, reason)] if options.rule is None else []
    marks, more = markers.with_mentions(marks, typed, floor, options)
    notes += [f"the text puts the {mark.role} at {show(mark.at)}" for mark in marks if not mark.word]
    return Legend(floor, rule, marks, tuple(notes), (*doubts, *more), roles)


def _as(role: Role, symbols: Iterable[str]) -> _Roles:
    return dict.fromkeys(symbols, role)


def _of_ends(marks: list[Landmark], named: set[str]) -> _Roles:
    return _as("floor", named) | {mark.word: mark.role or "marker" for mark in marks}


def _given(typed: Typed, options: Options, named: set[str], listed: set[str] | None) -> _Found:
    """The roles where a flag or the file's format lists the walls, or the floor."""
    counts, doubts = typed.counts, []
    roles = _as("floor", _costs(typed, options)) | _as("item", _of_rules(typed, options) - named)
    if options.walls is not None:
        walls = symbols_in(options.walls, typed) & counts.keys()
        if options.walls and not walls:
            doubts.append(
                Doubt("symbols", f"--walls names none of the grid's symbols, which are {_listed(counts)}")
            )
        roles |= _as("floor", [s for s in counts if s not in walls and counts[s] > 1][:1]) | _as(
            "wall", walls
        )
    else:
        roles |= (
            _as("wall", (typed.walls or set()) - named) if listed is None else _as("floor", listed - named)
        )
    marks = [] if typed.walls else markers.find(typed, {*roles, *materials.strokes(typed)}, options)
    marks = [mark for mark in marks if not (listed and mark.doubt and getattr(options, mark.role))]
    ends = {symbol: role for symbol, role in _of_ends(marks, named).items() if roles.get(symbol) != "wall"}
    reason = "by the format" if options.walls is None else "by --walls"
    return _as("floor" if listed is None else "wall", counts) | roles | ends, marks, reason, doubts


def _inferred(typed: Typed, options: Options, named: set[str]) -> _Found:
    """The roles by a legend and the rules, then of the two materials, the markers and the rest."""
    counts, doubts, costs = typed.counts, [], _costs(typed, options)
    roles = {s: role for s in counts.keys() - named if (role := typed.role(s)) and role not in markers.ROLES}
    reason = "by the legend" if roles and not typed.pictured else "by their looks"
    if costs and not typed.pictured:  # The numbers are the floor, so whatever else looks like a wall is one.
        roles = _as("wall", (s for s in counts.keys() - named if counts[s] > 1 and typed.look(s) > 0)) | roles
    roles |= _as("floor", costs) | _as("item", _of_rules(typed, options) - named - costs)
    lines = materials.strokes(typed).difference(named, roles)
    pool = [s for s in counts if s not in roles and not typed.role(s)]
    pair = [] if costs else materials.main_two(typed, pool, lines, named)
    sizes = {one: sum(map(counts.__getitem__, one)) for one in pair}
    for (
        role,
        other,
    ) in _OPPOSITES:  # Where one of the two materials is known, the commonest of the rest is the other.
        is_known = pair and sum(counts[s] for s in roles if roles[s] == role) >= min(sizes.values())
        if is_known and other not in roles.values():
            roles |= _as(other, max(pair, key=sizes.__getitem__))
    pair = [] if {"wall", "floor"} <= set(roles.values()) else pair
    marks = markers.find(typed, {*roles, *lines, *(min(one) for one in pair if len(one) == 1)}, options)
    ends = _of_ends(marks, named)
    if (pair or not roles) and options.rule is None:
        _check_explained(typed, {*roles, *ends, *lines}.union(*pair))
    if len(pair) == 2 and options.rule is None:
        floor, wall, reason, is_sure, _ = _choice(typed, pair, [mark.at for mark in marks], named, options)
        roles |= (chosen := _as("floor", floor) | _as("wall", wall))
        if not is_sure:
            swap = f"--passable {min(wall)}" if typed.digits else _flag(sorted(floor))
            doubts.append(Doubt("symbols", f"{_pairing(chosen)}, {reason}; {swap} swaps them"))
    alone: _Roles = {s: "wall" if typed.look(s) > 0 else "floor" for one in pair for s in one}
    roles = alone | _as("wall", lines) | roles | ends
    guessed, unsure = _others(typed, roles, marks, options)
    roles |= guessed
    return roles, marks, reason, [*doubts, _doubt_of(typed, unsure, roles)] if unsure else doubts


def _costs(typed: Typed, options: Options) -> set[str]:
    if isinstance(options.cost, str) and options.cost == "digits":
        return {symbol for symbol in typed.counts if symbol.replace(".", "", 1).isdecimal()}
    return typed.counts.keys() & getattr(options, "symbol_costs", {})


def _of_rules(typed: Typed, options: Options) -> set[str]:
    """The symbols that a rule gives a meaning: keys and doors, portals, arrows, and things to collect."""
    counts = typed.counts
    rare = {
        s
        for s in counts
        if counts[s] <= 2 or (counts[s] < materials.MATERIAL * typed.symbols.size and s.isalnum())
    }
    rare -= set("01") if typed.digits else set()
    letters = {s for s in rare if len(s) == 1 and s.isalpha()}
    # Where `@` starts, `S` and `E` are doors like the rest, as they are letters among labels such as `AA`.
    ends = {s for s in "SEG" if counts.get(s) == 1 and not ("@" in counts and s.lower() in counts)}
    ends -= {"G"} if "E" in ends or "g" in counts else set()
    found = letters - ends if options.keys else set()
    if options.portals:
        are_labels = counts.get("A", 0) > 1 and counts.get("Z", 0) > 1
        labels = {s for s in rare if counts[s] > 1 and (s.isalnum() or abs(typed.look(s)) != WALL)}
        found |= letters if are_labels else labels | {s for s in letters if s.islower() and s not in "se"}
    found |= counts.keys() & set("^v<>↑↓←→") if options.one_way else set()
    return found | (symbols_in(options.collect, typed) & counts.keys() if options.collect else set())


def symbols_in(text: object, typed: Typed) -> set[str]:
    """The symbols that a flag lists: run together or parted by commas, with ranges such as `a-z`."""
    text = str(text).replace("\ufe0f", "")
    if text not in typed.counts:
        text = _RANGE.sub(
            lambda ends: "".join(s for s in typed.counts if len(s) == 1 and ends[0][0] <= s <= ends[0][2]),
            text,
        )
    words = {word.strip() or BLANK for word in text.split(",")}
    if text in typed.counts:
        return {text}
    if "," in text and ("," not in typed.counts or words <= typed.counts.keys()):
        return {
            symbol for word in words for symbol in ([word] if word in typed.counts or typed.between else word)
        }
    return {word for word in text.split() if len(word) > 1 and word in typed.counts} or set(text)


def _passable(typed: Typed, options: Options) -> set[str] | None:
    """The symbols that `--passable` lists. None where it is not given, or is a rule for pixels."""
    rule = options.rule
    if not isinstance(rule, str | int) or (text := str(rule).strip() or BLANK) in ("light", "dark"):
        return None
    listed = symbols_in(rule, typed) or {BLANK}
    is_numbers = typed.digits and re.fullmatch(r"[01]|-?[0-9]+(, ?-?[0-9]+)+", text)
    return listed if listed <= typed.counts.keys() or is_numbers else None


def _rule(typed: Typed, floor: Mask, roles: _Roles, picture: Picture | None) -> str:
    if picture and not typed.digits and not typed.pictured and np.array_equal(floor, picture.data == 1):
        return "light"
    symbols = [symbol for symbol, role in roles.items() if role in ("floor", "item")]
    return _joined(sorted(symbols or (symbol for symbol, role in roles.items() if role != "wall")))


def _check_explained(typed: Typed, symbols: set[str]) -> None:
    counts = typed.counts
    explained = sum(count for symbol, count in counts.items() if symbol in symbols or typed.look(symbol))
    has_wall = any(typed.look(symbol) == WALL and not symbol.isalpha() for symbol in counts)
    if explained < _EXPLAINED * typed.symbols.size and not has_wall:
        costs = "--cost digits reads them as costs, and " if typed.digits else ""
        raise UsageError(
            f"can't tell the walls among {len(counts):,} symbols ({_listed(counts)}). "
            f"{costs}{_flag(list(counts)[:1])} names the walls"
        )


def _by_steps(options: Options) -> bool:
    """Whether a route keeps to neighbouring cells of floor."""
    return not (
        (options.floors or 1) > 1
        or options.breaks
        or options.wrap
        or options.portals
        or options.connectivity == "knight"
    )


def _choice(
    typed: Typed, pair: list[materials.Material], marks: list[Point], named: set[str], options: Options
) -> materials.Choice:
    for floor, wall in (pair, pair[::-1]):
        if floor & named and len(floor) == 1:
            return materials.Choice(floor, wall, "by the given ends", sure=True)
    if BLANK in pair[0] and materials.writing(typed, pair[1]):
        return materials.Choice(pair[1], pair[0], "as letters draw the way", sure=False)
    given = [*options.given, *(each.at for each in typed.mentions if each.form in ("cell", "xy"))]
    choice = materials.choose(
        typed, pair, materials.Ends([at[:2] for at in given], marks, _by_steps(options))
    )
    if choice.even and not typed.digits:
        raise UsageError(
            f"either of {_listed(pair[0])} and {_listed(pair[1])} may be the wall. "
            f"Run it again with {_flag(pair[0])}, or with {_flag(pair[1])}"
        )
    return choice


def _others(typed: Typed, roles: _Roles, marks: list[Landmark], options: Options) -> tuple[_Roles, list[str]]:
    """The roles of the symbols that are neither a material nor a marker, and which of those are guesses."""
    counts, look, cells = typed.counts, typed.look, typed.symbols
    rest = [symbol for symbol in counts if symbol not in roles]
    if not rest:
        return {}, []
    ends = [mark.at for mark in marks]
    written, is_pac_man = materials.writing(typed, counts), roles.get("%") == "wall"
    walls = {
        s for s in rest if s not in written and (look(s) == WALL or (look(s) > 0 and _costs(typed, options)))
    }
    rim = cells[materials.rim_of(cells.shape)]
    if min(cells.shape) > 3 and among(rim, [s for s in roles if roles[s] == "floor"]).mean() <= 1 - _CLOSED:
        walls |= {s for s in rest[:_LISTED] if (rim == s).mean() >= _PART_OF_WALL and look(s) > FLOOR}
    unsure = [s for s in rest if s not in {*walls, *written} and (look(s) > FLOOR or typed.digits)]
    unsure = [s for s in unsure if not (is_pac_man and s in "Go") and (look(s) >= 0 or counts[s] <= 2)]
    if set(unsure) <= _TRAIL | ARROWS.keys() and _is_trail(
        among(cells, {*unsure, *(mark.word for mark in marks)}), ends
    ):
        unsure = []
    solid = among(cells, [*walls, *(s for s in roles if roles[s] in ("wall", "hazard"))])
    likely = {s for s in unsure if look(s) > 0 and s != "*" and (counts[s] > 1 or s == "+" or len(s) > 1)}
    if likely and _by_steps(options):
        is_cut = not materials.connects(~(solid | among(cells, likely)), ends)
        likely = set() if is_cut and materials.connects(~solid, ends) else likely
    walls |= likely | {
        s for s in unsure if (look(s) < 0 or s == "=") and _closes_corridors(cells == s, solid)
    }
    return {symbol: "wall" if symbol in walls else "floor" for symbol in rest}, unsure


def _closes_corridors(cells: Mask, walls: Mask) -> bool:
    """Whether each of some cells stands between two walls, as a bar or a post does."""
    near = np.pad(walls, 1)
    return bool(((near[1:-1, :-2] & near[1:-1, 2:]) | (near[:-2, 1:-1] & near[2:, 1:-1]))[cells].all())


def _is_trail(cells: Mask, ends: list[Point]) -> bool:
    """Whether the cells are a route that someone has drawn in, from end to end or from edge to edge."""
    edge = [(x, y) for y, x in np.argwhere(cells & materials.rim_of(cells.shape))[:3].tolist()]
    thick = (cells[1:, 1:] & cells[1:, :-1] & cells[:-1, 1:] & cells[:-1, :-1]).any()
    return not thick and cells.sum() > 2 and materials.connects(cells, ends or edge)


def _doubt_of(typed: Typed, unsure: list[str], roles: _Roles) -> Doubt:
    y, x = divmod(int((typed.symbols == unsure[0]).argmax()), typed.symbols.shape[1])
    other = [symbol for symbol in typed.counts if (roles[symbol] == "wall") != (symbol == unsure[0])]
    return Doubt(
        "symbols",
        f"{_pairing({symbol: roles[symbol] for symbol in unsure})}, with little to go by. "
        f"{typed.where(x, y).capitalize()} holds {_name(unsure[0])}; "
        f"{_flag(other)} makes it {'floor' if roles[unsure[0]] == 'wall' else 'wall'}",
        (x, y),
    )


def _legend(roles: _Roles, marks: list[Landmark], reason: str) -> str:
    ends = " and ".join(f"{_name(mark.word)} is the {mark.role}" for mark in marks if not mark.doubt)
    return f"{_pairing(roles)}, {reason}" + f"; {ends}" * bool(ends)


def _pairing(roles: _Roles) -> str:
    words = {
        "floor": "floor",
        "wall": "wall",
        "hazard": "a hazard that bars the way",
        "item": "lying on the floor",
    }
    groups = {word: [symbol for symbol in roles if roles[symbol] == role] for role, word in words.items()}
    return "read " + (
        " and ".join(f"{_listed(each)} as {word}" for word, each in groups.items() if each) or "only markers"
    )


def _name(symbol: str) -> str:
    return "blanks" if symbol == BLANK else symbol if symbol.isalnum() else repr(symbol)


def _listed(symbols: Collection[str]) -> str:
    more = f" and {len(symbols) - _LISTED:,} more" if len(symbols) > _LISTED else ""
    return " ".join(map(_name, list(symbols)[:_LISTED])) + more


def _joined(symbols: Collection[str]) -> str:
    return ("," if any(len(symbol) > 1 for symbol in symbols) else "").join(symbols)


def _flag(walls: Iterable[str]) -> str:
    return quoted("--walls", _joined(list(walls)))
