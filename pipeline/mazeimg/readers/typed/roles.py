"""Each symbol's role: from the user's flags, from the file's format, or else from the evidence."""

from __future__ import annotations

import re
import shlex
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import UsageError
from mazeimg.core.options import Options
from mazeimg.core.passable import given_floor
from mazeimg.core.picture import Mask, Picture, Point
from mazeimg.core.typed import BLANK, WALL, Typed, among, look
from mazeimg.readers.typed import markers, materials
from mazeimg.readers.typed.markers import Markers

_LISTED = 8
_TRAIL = frozenset("+*@^v<>←↑→↓")
"""What people draw a route with."""
_EXPLAINED = 0.7
"""Where a floor and a wall fill less of a grid than this, its symbols are costs, heights or text."""
_CLOSED, _PART_OF_WALL = 0.85, 0.15
"""Where the first share of the border is no floor, a symbol with the second share of it is wall too."""
_LEAST_LETTERS, _COMMONER = 6, 2
"""So many different letters are writing. One that is so many times as common as any of them is not."""


class Legend(NamedTuple):
    floor: Mask
    rule: str
    markers: Markers
    notes: tuple[str, ...]
    doubts: tuple[Doubt, ...] = ()


def read(picture: Picture, typed: Typed, options: Options) -> Legend:
    """Raises UsageError where two readings are as likely."""
    if options.walls is not None and options.rule is not None:
        raise UsageError("--walls and --passable both say what the floor is. Give one of them")
    named = {place for place in options.places if isinstance(place, str) and place in typed.counts}
    if options.walls is not None:
        return _given(picture, typed, _symbols_in(options.walls, typed), options, "by --walls")
    if typed.walls is not None and options.rule is None:
        return _given(picture, typed, typed.walls - named, options, "by the format")
    lines = materials.strokes(typed) - named
    costs = _costs(typed) if isinstance(options.cost, str) and options.cost == "digits" else set()
    if costs:  # The numbers are the floor, so whatever else looks like a wall is one.
        lines |= {s for s, count in typed.counts.items() if look(s) > 0 and count > 1} - costs - named
    pair = [] if costs else materials.main_two(typed, lines, named)
    found = Markers() if typed.walls else markers.find(typed, {*pair, *lines, *costs}, options)
    if options.rule is not None:
        return _by_rule(picture, typed, found, named, options)

    walls, reason, doubts = set(lines), "by their looks", []
    if len(pair) == 2:
        _check_explained(typed, {*pair, *lines, *found.symbols, *named})
        choice = _choice(typed, pair, found, named, options)
        wall = pair[pair[0] == choice.floor]
        walls, reason = walls | ({wall} - named), choice.reason
        if not choice.sure:
            swap = f"--passable {wall}" if typed.digits else _flag([choice.floor, *lines])
            doubts.append(
                Doubt("symbols", f"{_pairing([choice.floor], [wall])}, {reason}; {swap} swaps them")
            )
    elif pair and not lines and look(pair[0]) > 0 and pair[0] not in named:
        walls.add(pair[0])
    rest = [s for s in typed.counts if s not in {*pair, *lines, *costs, *named, *found.symbols}]
    more, unsure = _others(typed, rest, pair, walls, found)
    walls |= more
    if unsure:
        doubts.append(_doubt_of(typed, unsure, walls))
    floor = ~among(typed.symbols, walls)
    note = _legend(typed, walls, found, reason)
    return Legend(floor, _rule(picture, typed, floor, walls, found), found, (note,), tuple(doubts))


def _costs(typed: Typed) -> set[str]:
    return {symbol for symbol in typed.counts if symbol.replace(".", "", 1).isdecimal()}


def _symbols_in(text: object, typed: Typed) -> set[str]:
    """The symbols that a flag lists: run together, or parted by commas where the grid has longer ones."""
    text = str(text)
    if text in typed.counts:
        return {text}
    words = {word for word in re.split("[, ]", text) if len(word) > 1 and word in typed.counts}
    if words:
        return {word or BLANK for word in map(str.strip, text.split(","))} | words
    return set(text.replace("\ufe0f", ""))


def _given(picture: Picture, typed: Typed, walls: Collection[str], options: Options, reason: str) -> Legend:
    walls, doubts = {symbol for symbol in typed.counts if symbol in walls}, []
    if options.walls and not walls:
        doubts.append(
            Doubt("symbols", f"--walls names none of the grid's symbols, which are {_listed(typed.counts)}")
        )
    found = Markers()
    if typed.walls is None:
        is_costs = isinstance(options.cost, str) and options.cost == "digits"
        commonest = [symbol for symbol, count in typed.counts.items() if symbol not in walls and count > 1][
            :1
        ]
        found = markers.find(typed, {*walls, *commonest, *(_costs(typed) if is_costs else ())}, options)
    floor = ~among(typed.symbols, walls)
    note = _legend(typed, walls, found, reason)
    return Legend(floor, _rule(picture, typed, floor, walls, found), found, (note,), tuple(doubts))


def _by_rule(picture: Picture, typed: Typed, found: Markers, named: set[str], options: Options) -> Legend:
    """`--passable` lists the floor's symbols, or else is a rule for the picture's pixels."""
    rule = options.rule
    assert rule is not None
    text = (str(rule).strip() or BLANK) if isinstance(rule, str | int) else ""
    listed = _symbols_in(rule, typed) if text and text not in ("light", "dark") else set()
    if (listed and listed <= typed.counts.keys()) or (typed.digits and text in ("0", "1")):
        floor, text = among(typed.symbols, listed | {text}), text if text in ("0", "1") else str(rule)
    else:
        floor, text = given_floor(picture, rule)
    return Legend(floor | among(typed.symbols, found.symbols | named), text, found, ())


def _rule(picture: Picture, typed: Typed, floor: Mask, walls: Collection[str], found: Markers) -> str:
    """What `--passable` takes to give this floor."""
    if not typed.digits and not typed.pictured and np.array_equal(floor, picture.data == 1):
        return "light"
    symbols = sorted(symbol for symbol in typed.counts if symbol not in walls and symbol not in found.symbols)
    return ("," if any(len(symbol) > 1 for symbol in symbols) else "").join(symbols or sorted(found.symbols))


def _check_explained(typed: Typed, symbols: set[str]) -> None:
    counts = typed.counts
    explained = sum(count for symbol, count in counts.items() if symbol in symbols or look(symbol))
    if explained < _EXPLAINED * typed.symbols.size and not any(
        look(symbol) == WALL and not symbol.isalpha() for symbol in counts
    ):
        costs = "--cost digits reads them as costs, and " if typed.digits else ""
        raise UsageError(
            f"can't tell the walls among {len(counts):,} symbols ({_listed(counts)}). "
            f"{costs}{_flag(list(counts)[:1])} names the walls"
        )


def _choice(
    typed: Typed, pair: list[str], found: Markers, named: set[str], options: Options
) -> materials.Choice:
    if floors := [symbol for symbol in pair if symbol in named]:
        return materials.Choice(floors[0], "by the given ends")
    marks = found.points if found.usual or len(found.points) == 2 else []
    choice = materials.choose(typed.symbols, pair, options.given, marks)
    if choice.even and not typed.digits:
        raise UsageError(
            f"either of {_name(pair[0])} and {_name(pair[1])} may be the wall. "
            f"Run it again with {_flag(pair[:1])}, or with {_flag(pair[1:])}"
        )
    return choice


def _others(
    typed: Typed, rest: list[str], pair: list[str], walls: set[str], found: Markers
) -> tuple[set[str], list[str]]:
    """Of the symbols beside the main two: those that are wall, and those whose role is a guess."""
    written = _writing(typed, rest)
    more = {
        symbol
        for symbol in set(rest) - written
        if look(symbol) == WALL or (look(symbol) > 0 and len(symbol) > 1 and not pair)
    }
    rest = [symbol for symbol in rest if symbol not in more]
    if not rest:
        return more, []
    rim = typed.symbols[materials.rim_of(typed.symbols.shape)]
    floors = [symbol for symbol in pair if symbol not in walls]
    if min(typed.symbols.shape) > 3 and 1 - among(rim, floors).mean() >= _CLOSED:
        more |= {
            symbol
            for symbol in rest[:_LISTED]
            if (rim == symbol).mean() >= _PART_OF_WALL and look(symbol) > -WALL
        }
    unsure = [
        s
        for s in rest
        if s not in more and (look(s) >= 0 or typed.digits) and not (s == "G" and "%" in walls)
    ]
    drawn_in = set(unsure) <= _TRAIL
    if not unsure or (drawn_in and _is_trail(among(typed.symbols, {*unsure, *found.symbols}), found.points)):
        return more, []
    likely = {
        symbol
        for symbol in set(unsure) - written
        if look(symbol) > 0
        and symbol != "*"
        and (typed.counts[symbol] > 1 or symbol == "+" or len(symbol) > 1)
    }
    if likely:
        joins = [
            materials.connects(~among(typed.symbols, walls | more | extra), found.points)
            for extra in (likely, set())
        ]
        more |= set() if joins == [False, True] else likely
    return more, unsure


def _writing(typed: Typed, symbols: list[str]) -> set[str]:
    """The letters of a text along the corridors, where an `x` or a `W` is a letter like the others."""
    letters = {symbol: typed.counts[symbol] for symbol in symbols if len(symbol) == 1 and symbol.isalpha()}
    others = [count for symbol, count in letters.items() if not look(symbol)]
    if len(others) < _LEAST_LETTERS:
        return set()
    return {symbol for symbol, count in letters.items() if count <= _COMMONER * max(others)}


def _is_trail(cells: Mask, ends: list[Point]) -> bool:
    """Whether the cells are a route that someone has drawn in, from end to end or from edge to edge."""
    edge = [(x, y) for y, x in np.argwhere(cells & materials.rim_of(cells.shape))[:3].tolist()]
    thick = (cells[1:, 1:] & cells[1:, :-1] & cells[:-1, 1:] & cells[:-1, :-1]).any()
    return not thick and materials.connects(cells, ends or edge)


def _doubt_of(typed: Typed, unsure: list[str], walls: set[str]) -> Doubt:
    y, x = divmod(int((typed.symbols == unsure[0]).argmax()), typed.symbols.shape[1])
    guess = _pairing([symbol for symbol in unsure if symbol not in walls], [s for s in unsure if s in walls])
    other = [symbol for symbol in typed.counts if symbol in walls ^ {unsure[0]}]
    return Doubt(
        "symbols",
        f"{guess}, with little to go by. {typed.where(x, y).capitalize()} holds {_name(unsure[0])}; "
        f"{_flag(other)} makes it {'floor' if unsure[0] in walls else 'wall'}",
        (x, y),
    )


def _legend(typed: Typed, walls: Collection[str], found: Markers, reason: str) -> str:
    floors = [symbol for symbol in typed.counts if symbol not in walls and symbol not in found.symbols]
    note = f"{_pairing(floors, [symbol for symbol in typed.counts if symbol in walls])}, {reason}"
    ends = [
        f"{_name(marker.symbol)} is the {role}"
        for marker, role in ((found.start, "start"), (found.end, "end"))
        if marker and (found.usual or marker.is_plain)
    ]
    return "; ".join([note, " and ".join(ends)]) if ends else note


def _pairing(floors: list[str], walls: list[str]) -> str:
    parts = [
        f"{_listed(symbols)} as {role}" for symbols, role in ((floors, "floor"), (walls, "wall")) if symbols
    ]
    return "read " + (" and ".join(parts) or "only markers")


def _name(symbol: str) -> str:
    return "blanks" if symbol == BLANK else symbol if symbol.isalnum() else repr(symbol)


def _listed(symbols: Collection[str]) -> str:
    more = f" and {len(symbols) - _LISTED:,} more" if len(symbols) > _LISTED else ""
    return " ".join(map(_name, list(symbols)[:_LISTED])) + more


def _flag(walls: Iterable[str]) -> str:
    walls = list(walls)
    return "--walls " + shlex.quote(("," if any(len(symbol) > 1 for symbol in walls) else "").join(walls))
