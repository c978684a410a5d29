"""Grids listed cell by cell or room by room: a table with a line for each, or JSON with an object."""

from __future__ import annotations

import itertools
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from mazeimg.core.errors import FileError
from mazeimg.core.picture import Array, Picture
from mazeimg.core.typed import BLANK, WALL, Evidence, Role, Typed, look, role_named
from mazeimg.loading.text import rooms
from mazeimg.loading.text.beside import mentioned
from mazeimg.loading.text.cells import from_typed
from mazeimg.loading.text.cuts import symbol

_Columns = dict[str, list[str]]
"""The values under each name. A table with no header has numbers for names."""

_SIDES = ("n north top up u t", "e east right r", "s south bottom down d b", "w west left l")
_SIDE_OF = {name: side for side, names in enumerate(_SIDES) for name in names.split()}
_FILLER = re.compile(r"(?:wall|open|door)s?|has|^is|[^a-z]")
"""What `has_wall_north` and `isWalkable` have beside the word that matters."""
_X, _Y = ("x", "col", "column", "c", "j"), ("y", "row", "r", "i")
_FIELDS = re.compile(r"""[^\s,;|()"']+""")
_MOST_COLUMNS, _MOST_TITLES = 10, 10
_LEAST_BARE = 3
"""With no header, two columns are places only where they count so far: 0 and 1 fill any grid."""
_SPARSEST = 50
"""A list may leave out its floor, but it names at least one cell in so many."""


def parse(text: str) -> Picture | None:
    """The grid that a text lists, or None for any other text."""
    columns, lines = _from_json(text) or _from_lines(text) or ({}, [])
    if not columns or (axes := _axes(columns)) is None:
        return None
    places = np.array([columns.pop(name) for name in axes], np.int64).T
    origin = places.min(axis=0)
    places -= origin
    width, height = (places.max(axis=0) + 1).tolist()
    if len(np.unique(places, axis=0)) < len(places) or width * height > _SPARSEST * len(places):
        raise FileError(
            f"the table spans {width}x{height} cells, and its {len(lines):,} lines don't list each once"
        )
    index = np.full((height, width), -1)
    index[places[:, 1], places[:, 0]] = np.arange(len(places))
    sides = {_SIDE_OF[word]: name for name in columns if (word := _FILLER.sub("", name)) in _SIDE_OF}
    if len(sides) == 4:
        return _of_rooms(index, [columns[sides[side]] for side in range(4)], lines, is_bare=False)
    if list(columns) == list("2345") and (index >= 0).all():
        return _of_rooms(index, list(columns.values()), lines, is_bare=True)
    typed = replace(_of_cells(index, columns), between=BLANK)
    typed = replace(typed, mentions=() if origin.any() else tuple(mentioned(text, typed)))
    named = [f"column {int(name) + 1}" if name.isdecimal() else repr(name) for name in axes]
    return replace(
        from_typed(typed), notes=(f"read a list of cells, with {named[0]} as x and {named[1]} as y",)
    )


def _from_lines(text: str) -> tuple[_Columns, list[int]] | None:
    """A table's columns and the numbers of its lines, without any titles."""
    head = [_FIELDS.findall(line[:200]) for line in text[:20_000].split("\n", 4 * _MOST_TITLES)[:-1]]
    count = Counter(map(len, filter(None, head))).most_common(1)
    if not count or not 2 <= count[0][0] <= _MOST_COLUMNS:
        return None
    lines = {k: fields for k, line in enumerate(text.split("\n"), 1) if (fields := _FIELDS.findall(line))}
    lines = {k: fields for k, fields in lines.items() if "".join(fields).strip("-:=+")}
    first = next(
        (
            k
            for k, fields in lines.items()
            if len(fields) == count[0][0] and sum(map(str.isdecimal, fields)) > 1
        ),
        0,
    )
    above = [fields for k, fields in lines.items() if k < first]
    lines = {k: fields for k, fields in lines.items() if k >= first and len(fields) > 1}
    names = [name.lower() for name in above[-1]] if above and all(n[0].isalpha() for n in above[-1]) else []
    has_sides = len({_SIDE_OF.get(_FILLER.sub("", name)) for name in names} - {None}) == 4
    if has_sides and len(names) == 5:  # One column holds both numbers, as in `"(1, 2)"`.
        names = [part for name in names for part in ([name] if _FILLER.sub("", name) in _SIDE_OF else "xy")]
    size = max(len(names), count[0][0]) if has_sides else count[0][0]
    if odd := [k for k, fields in lines.items() if len(fields) != size]:
        if has_sides and len(names) > 5:
            raise FileError(
                f"line {odd[0]} has {len(lines[odd[0]])} values, not a room's two coordinates and four sides"
            )
        return None
    if not first or len(above) > _MOST_TITLES:
        return None
    names = ["index"] * (len(names) == size - 1) + names
    names = names if len(set(names)) == len(names) == size else list(map(str, range(size)))
    return {name: [symbol(fields[k]) for fields in lines.values()] for k, name in enumerate(names)}, list(
        lines
    )


def _from_json(text: str) -> tuple[_Columns, list[int]] | None:
    """The longest list of objects in JSON, or in JSON Lines, as columns."""
    if not text.lstrip().startswith(("{", "[")) or text.count("{") < 4:
        return None
    try:
        whole = json.loads("[" + re.sub(r"(?m)(?<=\})\s*\n(?=\{)", ",", text) + "]")
        records = [dict(_flat(each)) for each in max(_lists(whole), key=len, default=[])]
    except (ValueError, RecursionError):
        return None
    names = list(dict.fromkeys(name for record in records for name in record))[: 3 * _MOST_COLUMNS]
    columns = {name: [symbol(str(record.get(name, 0))) for record in records] for name in names}
    return (columns, [0] * len(records)) if len(records) >= 4 else None


def _lists(value: Any) -> Iterator[list[dict[str, Any]]]:
    """Each list of objects within a value. Those in rows get their places."""
    items = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    if isinstance(value, list) and all(isinstance(item, dict) for item in items):
        yield items
    if items and all(
        isinstance(row, list) and row and all(isinstance(cell, dict) for cell in row) for row in items
    ):
        yield [
            cell if cell.keys() & _X else {"x": x, "y": y} | cell
            for y, row in enumerate(items)
            for x, cell in enumerate(row)
        ]
    for item in items:
        if isinstance(item, dict | list):
            yield from _lists(item)


def _flat(record: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """An object's values by their innermost names. Lists are a place, four sides, or the names of sides."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value)
        elif not isinstance(value, list):
            yield name.lower(), value
        elif all(isinstance(item, str) for item in value):
            yield from ((item.lower(), 1) for item in value)
        elif len(value) in (2, 4):
            yield from zip("xy" if len(value) == 2 else "nesw", value, strict=True)


def _axes(columns: _Columns) -> tuple[str, str] | None:
    """The names of the columns that give x and y: by those names, or as they list each place once."""
    whole = [
        name for name, values in columns.items() if all(re.fullmatch("-?[0-9]{1,6}", v) for v in set(values))
    ]
    xs, ys = ([name for name in names if name in whole] for names in (_X, _Y))
    if xs and ys and not {"a", "b"} <= columns.keys() and (xs[0], ys[0]) != ("c", "i"):
        return xs[0], ys[0]
    is_mouse = len(columns) == 6 and all(set(values) <= {"0", "1"} for values in list(columns.values())[2:])
    for pair in itertools.pairwise(whole):
        numbers = [set(map(int, columns[name])) for name in pair]
        count = len(columns[pair[0]])
        is_full = (
            len(numbers[0]) * len(numbers[1]) == count == len(set(zip(*map(columns.get, pair), strict=True)))
        )
        if is_full and all(max(own) - min(own) + 1 == len(own) >= _LEAST_BARE for own in numbers):
            return pair if len(columns) > 2 or is_mouse else None
    return None


def _of_rooms(index: Array, sides: list[list[str]], lines: list[int], is_bare: bool) -> Picture | None:
    """The outer wall tells whether 1 is a wall or a door, and the neighbours' agreement how the axes run."""
    if (index < 0).any():
        raise FileError(f"the table spans {index.shape[1]}x{len(index)} rooms, and doesn't list each of them")
    walls = np.array(
        [[value != "0" and look(value) >= 0 and value.lower() != "no" for value in side] for side in sides]
    ).T
    ways = [index[::-1]] if is_bare else [index, index.T, index[::-1], index.T[::-1]]
    best = min(
        ways, key=lambda way: (rooms.disagreements(walls[way]).sum(), -abs(rooms.rim_share(walls[way]) - 0.5))
    )
    walls, odd = walls[best], rooms.disagreements(walls[best])
    if is_bare and (rooms.rim_share(walls) < 1 or 4 * odd.sum() > odd.size):
        return None
    if odd.any():
        line, (y, x) = lines[best[odd][0]], np.argwhere(odd)[0]
        room = f"on line {line}" if line else f"at {x},{y}"
        raise FileError(f"the room {room} and its neighbour differ on the wall between them")
    return (
        rooms.for_mouse(walls) if is_bare else rooms.drawn(walls if rooms.rim_share(walls) >= 0.5 else ~walls)
    )


def _of_cells(index: Array, columns: _Columns) -> Typed:
    """Each cell's kind as its symbol, or its value where it is floor and has one."""
    count = int(index.max()) + 1
    columns = {
        name: values for name, values in columns.items() if len(set(values)) < count or name == "value"
    }
    kinds, others = np.full(count, "", object), []
    for name, values in columns.items():
        role, is_flag = role_named(re.sub("^is_?", "", name)), set(values) <= {"0", "1"}
        if role and is_flag:  # Such as `wall: true`, `walkable: false` or `isStart: true`.
            kinds[(np.array(values) == "1") != (role == "floor")] = "wall" if role == "floor" else role
        elif any(role_named(v) == "wall" or (look(v) == WALL and len(set(values)) < 6) for v in set(values)):
            roles = {v: role_named(v) or ("wall" if look(v) == WALL else None) for v in set(values)}
            kinds = np.array([roles[v] if roles[v] not in (None, "floor") else v for v in values], object)
        else:
            others.append(values)
    kinds[kinds == ""] = "floor"
    evidence: dict[str, Evidence] = {}
    if not columns:  # Only the walls are listed.
        kinds[:] = "wall"
    elif (kinds == "floor").all() and others:
        kinds = np.array(min(others, key=lambda values: len(set(values))), object)
    elif written := [values for values in others if len(set(values)) > 1]:
        plain = kinds == next((kind for kind, _ in Counter(kinds).most_common() if kind != "wall"), "")
        kinds[plain] = np.array(written[-1], object)[plain]
        floor: Role = "floor"
        evidence = {value: Evidence(role=floor) for value in set(kinds[plain])}
    return Typed(np.append(kinds, "floor").astype(str)[index], evidence=evidence)
