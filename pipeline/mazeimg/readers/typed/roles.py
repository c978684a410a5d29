"""Each symbol's role: from the user's flags, from the format or a legend, or else from the evidence."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from mazeimg.core.border import rim_mask
from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import UsageError
from mazeimg.core.landmark import Landmark
from mazeimg.core.mapping import Identity, PixelMap
from mazeimg.core.options import Options
from mazeimg.core.passable import given_floor
from mazeimg.core.picture import Mask, Picture, Point
from mazeimg.core.points import show
from mazeimg.core.reading import SymbolReading
from mazeimg.core.typed import ARROWS, BLANK, FLOOR, WALL, Role, Typed, among, cells_of, counted, true_cells
from mazeimg.readers.typed import flags, markers, materials, mentions
from mazeimg.readers.typed.wording import joined, listed, read_as, walls_flag

_TRAIL = frozenset("+*@o").union(ARROWS)
"""What people draw a route with."""
_EXPLAINED = 0.7
"""Where a floor and a wall fill less of a grid than this, its symbols are costs, heights or text."""
_CLOSED, _PART_OF_WALL = 0.85, 0.15
"""Where the first share of the border is no floor, a symbol with the second share of it is wall too."""
_OPPOSITES: tuple[tuple[Role, Role], ...] = (("wall", "floor"), ("floor", "wall"))
_Roles = dict[str, Role]
_Found = tuple[_Roles, list[Landmark], str, list[Doubt]]
"""The roles, the markers, the reason for the floor, and the doubts."""


def read(
    typed: Typed, options: Options, map: PixelMap | None = None, picture: Picture | None = None
) -> SymbolReading:
    """A grid with the role of each symbol. `picture` has a pixel for each cell, for a rule such as `light`.

    Raises UsageError where two readings are as likely.
    """
    if options.walls is not None and options.rule is not None:
        raise UsageError("--walls and --passable both say what the floor is. Give one of them")
    passable = flags.passable(typed, options)
    is_given = options.walls is not None or passable is not None or typed.walls is not None
    roles, marks, reason, doubts = _given(typed, options, passable) if is_given else _inferred(typed, options)
    roles = {symbol: roles[symbol] for symbol in typed.counts}
    walls = among(typed.symbols, _with(roles, "wall", "hazard"))
    floor, notes = ~(walls | materials.posts(typed, walls)), []
    if options.rule is None:
        ends = " and ".join(f"{listed([mark.word])} is the {mark.role}" for mark in marks if not mark.doubt)
        notes.append(f"{read_as(roles)}, {reason}" + f"; {ends}" * bool(ends))
        is_light = picture and not (typed.digits or typed.pictured) and np.array_equal(floor, picture.data)
        rule = "light" if is_light else joined(sorted(_with(roles, "floor", "item") or _words(marks)))
    elif passable is not None:
        rule = str(options.rule)
    elif picture is not None:
        (floor, rule), doubts = given_floor(picture, options.rule), []
        floor = floor | among(typed.symbols, flags.named(typed, options) | _words(marks))
    else:
        raise UsageError(f"--passable names none of the symbols, which are {listed(typed.counts)}")
    marks, more = mentions.added(marks, typed, floor, options)
    notes += [f"the text puts the {mark.role} at {show(mark.at)}" for mark in marks if not mark.word]
    return SymbolReading(
        symbols=typed.symbols,
        floor=floor,
        map=map or Identity(floor.shape),
        rule=rule,
        roles=roles,
        marks=tuple(marks),
        bridges=typed.bridges,
        may_show_ends=typed.walls is None,
        notes=tuple(notes),
        doubts=(*doubts, *more),
    )


def _as(role: Role, symbols: Iterable[str]) -> _Roles:
    return dict.fromkeys(symbols, role)


def _with(roles: _Roles, *wanted: Role) -> list[str]:
    return [symbol for symbol, role in roles.items() if role in wanted]


def _words(marks: list[Landmark]) -> set[str]:
    return {mark.word for mark in marks}


def _of_ends(marks: list[Landmark], named: set[str]) -> _Roles:
    return _as("floor", named) | {mark.word: mark.role or "marker" for mark in marks}


def _given(typed: Typed, options: Options, passable: set[str] | None) -> _Found:
    """The roles where a flag or the file's format lists the walls, or the floor."""
    counts, named = typed.counts, flags.named(typed, options)
    walls = set[str]() if passable else (typed.walls or set()) - named
    walls = walls if options.walls is None else flags.symbols_in(options.walls, typed)
    floors = passable or [s for s in counts if s not in walls and counts[s] > 1][:1]
    roles = _as("floor", {*floors, *flags.costs(typed, options)} - named)
    roles |= _as("item", flags.items(typed, options)) | _as("wall", walls)
    marks = [] if typed.walls else markers.find(typed, {*roles, *materials.strokes(typed)}, options)
    marks = [mark for mark in marks if not (passable and mark.doubt and getattr(options, mark.role))]
    roles = _as("wall" if passable else "floor", counts) | roles | _of_ends(marks, named) | _as("wall", walls)
    none = f"--walls names none of the grid's symbols, which are {listed(counts)}"
    doubts = [Doubt("symbols", none)] if options.walls and not walls & counts.keys() else []
    return roles, marks, "by the format" if options.walls is None else "by --walls", doubts


def _inferred(typed: Typed, options: Options) -> _Found:
    """The roles by a legend and the rules, then of the two materials, the markers and the rest."""
    counts, named, costs, doubts = typed.counts, flags.named(typed, options), flags.costs(typed, options), []
    roles = {s: role for s in counts.keys() - named if (role := typed.role(s)) and role not in markers.ROLES}
    reason = "as the file says" if roles and not typed.pictured else "by their looks"
    if costs and not typed.pictured:  # The numbers are the floor, so whatever else looks like a wall is one.
        roles = _as("wall", (s for s in counts.keys() - named if counts[s] > 1 and typed.look(s) > 0)) | roles
    roles |= _as("floor", costs) | _as("item", flags.items(typed, options))
    lines = materials.strokes(typed).difference(named, roles)
    pool = [s for s in counts if s not in roles and not typed.role(s)]
    pair = [] if costs and not options.symbol_costs else materials.main_two(typed, pool, lines, named)
    sizes = {one: sum(map(counts.__getitem__, one)) for one in pair}
    for role, other in _OPPOSITES:  # Where one material is known, the commonest of the rest is the other.
        known = sum(counts[symbol] for symbol in _with(roles, role) if symbol not in costs)
        if pair and known >= min(sizes.values()) and not _with(roles, other):
            roles |= _as(other, max(pair, key=sizes.__getitem__))
    pair = [] if _with(roles, "wall") and set(_with(roles, "floor")) - costs else pair
    marks = markers.find(typed, {*roles, *lines, *(min(one) for one in pair if len(one) == 1)}, options)
    ends, points = _of_ends(marks, named), [mark.at for mark in marks]
    if (pair or not roles) and options.rule is None:
        _check_explained(typed, {*roles, *ends, *lines}.union(*pair))
    if len(pair) == 2 and options.rule is None:
        floor, wall, reason, is_sure, _ = _choice(typed, pair, points, options)
        roles |= (chosen := _as("floor", sorted(floor)) | _as("wall", sorted(wall)))
        swap = f"--passable {min(wall)}" if typed.digits else walls_flag(sorted(floor))
        doubts += [] if is_sure else [Doubt("symbols", f"{read_as(chosen)}, {reason}; {swap} swaps them")]
    alone: _Roles = {s: "wall" if typed.look(s) > 0 else "floor" for one in pair for s in one}
    roles = alone | _as("wall", lines) | roles | ends
    walls, unsure = _of_the_rest(typed, roles, points, options)
    roles = _as("floor", counts) | _as("wall", walls) | roles
    doubts += [_doubt_of(typed, unsure, roles)] if unsure else []
    is_all_floor = not (_with(roles, "wall", "hazard", "item") or costs or marks or typed.pictured)
    if is_all_floor and flags.go_by_steps(options):
        doubts.append(Doubt("symbols", "no symbol was read as wall; --walls names them"))
    return roles, marks, reason, doubts


def _check_explained(typed: Typed, symbols: set[str]) -> None:
    counts = typed.counts
    explained = sum(count for symbol, count in counts.items() if symbol in symbols or typed.look(symbol))
    has_wall = any(typed.look(symbol) == WALL and not symbol.isalpha() for symbol in counts)
    if explained < _EXPLAINED * typed.symbols.size and not has_wall:
        costs = "--cost digits reads them as costs, and " if typed.digits else ""
        problem = f"can't tell the walls among {len(counts):,} symbols ({listed(counts)})"
        raise UsageError(f"{problem}. {costs}{walls_flag(list(counts)[:1])} names the walls")


def _choice(
    typed: Typed, pair: list[materials.Material], marks: list[Point], options: Options
) -> materials.Choice:
    for floor, wall in (pair, pair[::-1]):
        if floor <= flags.named(typed, options):
            return materials.Choice(floor, wall, "by the given ends", sure=True)
    if BLANK in pair[0] and materials.writing(typed, pair[1]):
        return materials.Choice(pair[1], pair[0], "as letters draw the way", sure=False)
    given = [
        *options.given,
        *(each.likeliest for each in typed.mentions if each.form in ("cell", "xy", "pair")),
    ]
    choice = materials.choose(typed, pair, materials.Ends(given, marks, flags.go_by_steps(options)))
    if choice.even and not typed.digits:
        problem = f"either of {listed(pair[0])} and {listed(pair[1])} may be the wall"
        raise UsageError(f"{problem}. Run it again with {walls_flag(pair[0])}, or with {walls_flag(pair[1])}")
    return choice


def _of_the_rest(
    typed: Typed, roles: _Roles, ends: list[Point], options: Options
) -> tuple[set[str], list[str]]:
    """Of the symbols that have no role yet, those that are wall, and those whose role is a guess."""
    counts, look, cells = typed.counts, typed.look, typed.symbols
    harmless = {*materials.writing(typed, counts), *("Go" if roles.get("%") == "wall" else "")}  # Pac-Man's.
    if not (rest := [symbol for symbol in counts if symbol not in roles and symbol not in harmless]):
        return set(), []
    least = 1 if flags.costs(typed, options) else WALL
    walls, rim = {s for s in rest if look(s) >= least}, cells[rim_mask(cells.shape)]
    if min(cells.shape) > 3 and among(rim, _with(roles, "floor")).mean() <= 1 - _CLOSED:
        parts = [s for s, n in counted(rim).items() if n >= _PART_OF_WALL * len(rim)]
        walls |= {s for s in parts if s in rest and look(s) > FLOOR}
    unsure = [s for s in rest if s not in walls and (look(s) > FLOOR or typed.digits)]
    unsure = [s for s in unsure if look(s) >= 0 or counts[s] <= 2]
    if _TRAIL.issuperset(unsure) and _is_trail(among(cells, unsure + _with(roles, "start", "end")), ends):
        return walls, []
    solid = among(cells, [*walls, *_with(roles, "wall", "hazard")])
    likely = {s for s in unsure if look(s) > 0 and s != "*" and (counts[s] > 1 or s == "+" or len(s) > 1)}
    if likely and flags.go_by_steps(options) and materials.connects(~solid, ends):
        likely = likely if materials.connects(~(solid | among(cells, likely)), ends) else set()
    bars = {s for s in unsure if (look(s) < 0 or s == "=") and _closes_corridors(cells == s, solid)}
    return walls | likely | bars, unsure


def _closes_corridors(cells: Mask, walls: Mask) -> bool:
    """Whether each of some cells stands between two walls, as a bar or a post does."""
    near = np.pad(walls, 1)
    return bool(((near[1:-1, :-2] & near[1:-1, 2:]) | (near[:-2, 1:-1] & near[2:, 1:-1]))[cells].all())


def _is_trail(cells: Mask, ends: list[Point]) -> bool:
    """Whether the cells are a route that someone has drawn in, from end to end or from edge to edge."""
    edge = true_cells(cells & rim_mask(cells.shape))
    thick = (cells[1:, 1:] & cells[1:, :-1] & cells[:-1, 1:] & cells[:-1, :-1]).any()
    return not thick and cells.sum() > 2 and materials.connects(cells, ends or edge)


def _doubt_of(typed: Typed, unsure: list[str], roles: _Roles) -> Doubt:
    x, y = cells_of(typed.symbols, unsure[0])[0]
    guess = read_as({symbol: roles[symbol] for symbol in unsure})
    flag = walls_flag([symbol for symbol in roles if (roles[symbol] == "wall") != (symbol == unsure[0])])
    place = f"{typed.where(x, y).capitalize()} holds {listed(unsure[:1])}"
    other = "floor" if roles[unsure[0]] == "wall" else "wall"
    return Doubt("symbols", f"{guess}, with little to go by. {place}; {flag} makes it {other}", (x, y))
