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

from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import FileError
from mazeimg.core.picture import Array, Picture
from mazeimg.core.points import show
from mazeimg.core.typed import BLANK, WALL, Evidence, Typed, look
from mazeimg.core.words import role_named
from mazeimg.loading.text import rooms
from mazeimg.loading.text.beside import mentioned
from mazeimg.loading.text.cells import from_typed
from mazeimg.loading.text.cuts import symbol
from mazeimg.loading.text.literals import stated_size
from mazeimg.loading.text.rows import usual

_Columns = dict[str, list[str]]
"""The values under each name. A table with no header has numbers for names."""

_SIDES = ("n north top up u t", "e east right r", "s south bottom down d b", "w west left l")
_SIDE_OF = {name: side for side, names in enumerate(_SIDES) for name in names.split()}
_FILLER = re.compile(r"(?:wall|open|door)s?|has|^is|[^a-z]")
"""What `has_wall_north` and `isWalkable` have beside the word that matters."""
_AXES = (("x", "y"), ("col", "row"), ("column", "row"), ("c", "r"), ("j", "i"))
_OPEN = ("0", "no", "door")
_WHOLE = re.compile("-?[0-9]{1,6}")
_PLACE = re.compile(r'"?\(([0-9]{1,6}), ?([0-9]{1,6})\)"?')
_KEY = re.compile(r"\(?([0-9]{1,6})[,_] ?([0-9]{1,6})\)?")
"""A place as a key of JSON."""
_MOST_COLUMNS, _MOST_TITLES, _HEAD = 10, 10, 4000
"""So many characters tell whether a text may be a table."""
_LEAST_BARE = 3
"""With no header, two columns are places only where they count so far: 0 and 1 fill any grid."""
_SPARSEST, _ANY_AREA = 50, 10**6
"""A list may leave out its floor, but names one cell in so many if its grid is above that area."""


def parse(text: str) -> Picture | None:
    """The grid that a text lists, or None for any other text."""
    columns, lines = _from_json(text) or _from_lines(text) or ({}, [])
    if not columns or (axes := _axes(columns)) is None:
        return None
    for name in axes:
        if odd := [k for k, value in enumerate(columns[name]) if not _WHOLE.fullmatch(value)]:
            where = f"line {lines[odd[0]]}" if lines[0] else f"object {odd[0] + 1}"
            raise FileError(f"{where} has {columns[name][odd[0]][:40]!r} as {name}, which is no whole number")
    index, origin = _index(np.array([columns.pop(name) for name in axes], np.int64).T, text)
    sides = {side: values for name, values in columns.items() if (side := _side(name)) is not None}
    # Two such names may also be a cell's place on a page, or the `r` and `b` of its colour.
    are_flags = all(len(set(values)) == 2 for values in sides.values()) and "g" not in columns
    if len(sides) == 4 or (are_flags and sorted(side % 2 for side in sides) == [0, 1]):
        return _of_rooms(index, sides, lines, is_bare=False)
    if list(columns) == list("2345") and all(set(values) <= {"0", "1"} for values in columns.values()):
        return _of_rooms(index, dict(enumerate(columns.values())), lines, is_bare=True)
    typed = _of_cells(index, columns)
    if coded := rooms.from_codes(typed):
        return coded
    picture = from_typed(replace(typed, mentions=() if any(origin) else tuple(mentioned(text, typed))))
    x, y = (f"column {int(name) + 1}" if name.isdecimal() else repr(name) for name in axes)
    first = f", from {show(tuple(origin))} on" if any(origin) else ""
    note = f"read a list of cells, with {x} as x and {y} as y{first}"
    doubts: tuple[Doubt, ...] = ()
    if (index < 0).any() and set(typed.symbols[index >= 0].tolist()) - {"wall", "start", "end"}:
        at = tuple(np.argwhere(index < 0)[0, ::-1].tolist())
        doubts = (Doubt("symbols", f"the list lacks the cell {show(at)}, which was read as floor", at),)
    return replace(picture, notes=(note,), doubts=doubts)


def _side(name: str) -> int | None:
    return _SIDE_OF.get(_FILLER.sub("", name))


def _index(places: Array, text: str) -> tuple[Array, list[int]]:
    """For each cell the number of its entry, or -1; and the x and y of the first cell."""
    origin, last = places.min(axis=0), places.max(axis=0)
    if 2 * len(places) < (last - origin + 1).prod() or (last - origin).min() < 1 or stated_size(text):
        # A list of obstacles may leave out whole rows and columns.
        stated = np.subtract(stated_size(text) or (1, 1), 1)
        is_whole = (stated == last - origin).all()
        origin, last = (origin, last) if is_whole else (origin.clip(max=0), np.maximum(last, stated))
    (xs, ys), (width, height) = (places - origin).T, (last - origin + 1).tolist()
    is_sparse = width * height > max(_SPARSEST * len(places), _ANY_AREA)
    if is_sparse or len(np.unique(places, axis=0)) < len(places):
        raise FileError(f"it spans {width}x{height} cells, but has {len(places):,} entries, or repeats one")
    index = np.full((height, width), -1)
    index[ys, xs] = np.arange(len(places))
    return index, origin.tolist()


def _fields(line: str, separator: str) -> list[str]:
    """A line's values. A place in brackets, such as `"(1, 2)"`, is two."""
    line = _PLACE.sub(rf"\1{separator}\2", line).strip(" |")
    fields = line.split() if separator == BLANK else line.rstrip(separator).split(separator)
    return [symbol(field) for field in fields] if line.strip("-:=+|,; \t") else []


def _from_lines(text: str) -> tuple[_Columns, list[int]] | None:
    """A table's columns and the numbers of its lines, without any titles."""
    head = text[:_HEAD].split("\n")[: 4 * _MOST_TITLES]
    common = (mark for mark in ";\t|," if 2 * sum(mark in line for line in head) > len(head) - 2)
    separator = next(common, BLANK)
    size = usual(filter(None, (len(_fields(line, separator)) for line in head)))
    if not 2 <= size <= _MOST_COLUMNS:
        return None
    lines = {k: fields for k, line in enumerate(text.split("\n"), 1) if (fields := _fields(line, separator))}
    entries = [k for k, each in lines.items() if len(each) == size and sum(map(str.isdecimal, each)) > 1]
    if len(entries) < 2 or entries[0] > 4 * _MOST_TITLES:
        return None
    heads = [k for k in lines if k < entries[0] and all(n[0].isalpha() or n == BLANK for n in lines[k])]
    names = [name.lower() for name in lines[heads[-1]]] if heads else []
    has_sides = len(set(map(_side, names)) - {None}) == 4
    if has_sides and len(names) == 5:  # One name stands for both numbers of a place.
        names = [part for name in names for part in ("xy" if _side(name) is None else [name])]
    is_named = len(names) >= size and (has_sides or any(set(pair) <= set(names) for pair in _AXES))
    rows = [k for k in lines if (heads[-1] + 1 if is_named else entries[0]) <= k <= entries[-1]]
    names = names if is_named or len(names) == size else list(map(str, range(size)))
    odd = [k for k in rows if len(lines[k]) != len(names)]
    if not is_named and (odd or len(entries) < len(lines) - _MOST_TITLES):
        return None
    if odd:
        raise FileError(f"line {odd[0]} has {len(lines[odd[0]])} values, and the table {len(names)} columns")
    return {name: [lines[k][at] for k in rows] for at, name in enumerate(names)}, rows


def _from_json(text: str) -> tuple[_Columns, list[int]] | None:
    """The longest list of objects in JSON, or in JSON Lines, as columns."""
    if not text.lstrip().startswith(("{", "[")) or "{" not in text:
        return None
    if '"' not in text:  # As Python prints it.
        text = re.sub(r"\b(?:True|False)\b", lambda word: word[0].lower(), text.replace("'", '"'))
    try:
        whole = json.loads("[" + re.sub(r"(?m)(?<=\})\s*\n(?=\{)", ",", text) + "]")
        records = [dict(_flat(each)) for each in max(_lists(whole), key=len, default=[])]
    except (ValueError, RecursionError):
        return None
    width, height = stated_size(text) or (0, 0)
    if width > 2 and (columns := _from_pairs(whole[0], width, height)):  # Else the pairs may be the rows.
        return columns, [0] * len(columns["x"])
    if len(records) == width * height > 0 and not records[0].keys() & dict(_AXES):  # They go row by row.
        records = [{"x": k % width, "y": k // width} | record for k, record in enumerate(records)]
    names = list(dict.fromkeys(name for record in records for name in record))[: 3 * _MOST_COLUMNS]
    columns = {name: [symbol(str(record.get(name, 0))) for record in records] for name in names}
    return (columns, [0] * len(records)) if len(records) >= 4 else None


def _from_pairs(whole: Any, width: int, height: int) -> _Columns | None:
    """The walls and the ends that an object lists as pairs of numbers: `{"walls": [[x, y], ...]}`."""
    named = [(role_named(key), value) for key, value in whole.items()] if isinstance(whole, dict) else []
    walls = [at for role, value in named if role == "wall" and isinstance(value, list) for at in value]
    listed = [*(("wall", at) for at in walls), *(each for each in named if each[0] in ("start", "end"))]
    found = [(kind, *at) for kind, at in listed if isinstance(at, list) and [*map(type, at)] == [int, int]]
    if not 0 < len(walls) == sum(kind == "wall" for kind, _, _ in found):
        return None
    kinds, xs, ys = zip(*dict.fromkeys(found), strict=True)
    fits, fits_swapped = (max(a) < width and max(b) < height for a, b in ((xs, ys), (ys, xs)))
    if fits_swapped and ("rows" in whole or not fits):
        xs, ys = ys, xs
    first = int(min(xs + ys) > 0 and not fits and not fits_swapped)  # It may count from 1.
    for x, y in zip(xs, ys, strict=True):
        if not (0 <= x - first < width and 0 <= y - first < height):
            raise FileError(f"it lists the cell {x},{y}, which is outside its size of {width}x{height}")
    xs, ys = (tuple(number - first for number in each) for each in (xs, ys))
    return {"x": list(map(str, xs)), "y": list(map(str, ys)), "kind": list(kinds)}


def _lists(value: Any) -> Iterator[list[dict[str, Any]]]:
    """Each list of objects within a value. Those in rows, or under a key such as `1,2`, get their places."""
    items = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    if isinstance(value, dict) and all(places := list(map(_KEY.fullmatch, value))):
        cells = (item if isinstance(item, dict) else {"value": item} for item in items)
        yield [{"x": at[1], "y": at[2]} | cell for at, cell in zip(filter(None, places), cells, strict=True)]
    if isinstance(value, list) and all(isinstance(item, dict) for item in items):
        yield items
    if items == value and all(isinstance(row, list) and {*map(type, row)} == {dict} for row in items):
        placed = ((x, y, cell) for y, row in enumerate(items) for x, cell in enumerate(row))
        yield [cell if cell.keys() & dict(_AXES) else {"x": x, "y": y} | cell for x, y, cell in placed]
    for item in items:
        if isinstance(item, dict | list):
            yield from _lists(item)


def _flat(record: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """An object's values by their innermost names. Lists are a place, four sides, or the names of sides."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value)
        elif isinstance(value, str) and _FILLER.fullmatch(name.lower()) and set(value) <= set("NESW"):
            yield from ((side, 1) for side in value.lower())
        elif not isinstance(value, list):
            yield name.lower(), value
        elif all(isinstance(item, str) for item in value):
            yield from ((item.lower(), 1) for item in value)
        elif len(value) in (2, 4):
            yield from zip("xy" if len(value) == 2 else "nesw", value, strict=True)


def _axes(columns: _Columns) -> tuple[str, str] | None:
    """The names of the columns that give x and y: by those names, or as they list each place once."""
    for pair in _AXES:
        if columns.keys() >= set(pair) and not columns.keys() >= {"a", "b"}:  # Or a sheet's columns, A to Z.
            return pair
    whole = [name for name, values in columns.items() if all(map(_WHOLE.fullmatch, set(values)))]
    for one, other in itertools.pairwise(whole if len(columns) > 2 else ()):
        places = set(zip(map(int, columns[one]), map(int, columns[other]), strict=True))
        width, height = (max(numbers) - min(numbers) + 1 for numbers in zip(*places, strict=True))
        least = 2 if any(_side(name) is not None for name in columns) else _LEAST_BARE
        if width * height == len(places) == len(columns[one]) and min(width, height) >= least:
            return one, other
    return None


def _of_rooms(index: Array, sides: dict[int, list[str]], lines: list[int], is_bare: bool) -> Picture | None:
    """The outer wall tells whether 1 is a wall or a door, and the neighbours' agreement how the axes run."""
    if (index < 0).any():
        raise FileError(f"the table spans {index.shape[1]}x{len(index)} rooms, and doesn't list each of them")
    listed = {
        side: np.array([v.lower() not in _OPEN and look(v) >= 0 for v in sides[side]]) for side in sides
    }
    ways = index, index.T, index[::-1], index.T[::-1]
    if len(sides) == 2:
        return rooms.from_two_sides([{side: each[way] for side, each in listed.items()} for way in ways])
    walls = np.array([listed[side] for side in range(4)]).T

    def flaws(way: Array) -> tuple[int, float]:
        return rooms.disagreements(walls[way]).sum(), -abs(rooms.rim_share(walls[way]) - 0.5)

    best = index[::-1] if is_bare else min(ways, key=flaws)
    walls, odd = walls[best], rooms.disagreements(walls[best])
    if is_bare and (rooms.rim_share(walls) < 1 or 4 * odd.sum() > odd.size):
        return None
    if odd.any():
        line, (y, x) = lines[best[odd][0]], np.argwhere(odd)[0]
        room = f"on line {line}" if line else f"at {x},{y}"
        raise FileError(f"the room {room} and its neighbour differ on the wall between them")
    return (rooms.for_mouse if is_bare else rooms.drawn)(walls if rooms.rim_share(walls) >= 0.5 else ~walls)


def _of_cells(index: Array, columns: _Columns) -> Typed:
    """Each cell's kind as its symbol, or its value where it is floor and has one."""
    count = int(index.max()) + 1
    columns = {name: each for name, each in columns.items() if len(set(each)) < count or name == "value"}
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
        evidence = {value: Evidence(role="floor") for value in set(kinds[plain])}
    return Typed(np.append(kinds, "floor").astype(str)[index], between=BLANK, evidence=evidence)
