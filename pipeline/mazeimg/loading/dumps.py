"""Dumps, for `--width` and `--packed`: a run of cells or bytes as a program holds it, whatever its lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from mazeimg.core.errors import FileError
from mazeimg.core.picture import Array, Picture
from mazeimg.core.typed import BLANK, LIKELY_WALL, Evidence, Typed, counted, look
from mazeimg.loading.folding import pieces, widths_of
from mazeimg.loading.text import literals
from mazeimg.loading.text.cells import from_typed
from mazeimg.loading.text.cuts import best_cut, characters, is_known, symbol
from mazeimg.loading.text.rows import Row

_HEX_DUMP = re.compile(
    r"(?im)^[0-9a-f]{6,16}:? {1,2}((?:[0-9a-f]{2}(?: {0,2}(?=[0-9a-f]{2}))?){1,16})(?=  |$)"
)
"""A line of `xxd` or `hexdump -C`, without the characters on its right."""
_ASSEMBLY = re.compile(r"(?m)(?:^|\s)d[bwdq] +((?:'[^'\n]*'|[^;\n])*)")
_DUP = re.compile(r"([0-9][0-9A-Fa-f]{0,4}h?) dup\( *([^()]{1,20})\)")
_ADDRESS = re.compile(r"(?m)^ *0x[0-9a-f]+(?: <[\w+]{1,60}>)?:")
"""What a debugger prints before each line of memory."""
_INTEGER = re.compile(
    r"(?i)(-?)(?:0x([0-9a-f]{1,16})|([0-9][0-9a-f]{0,16})h|0b([01]{1,64})|([0-9]{1,20}))[ul]{0,3}"
)
_PRINTABLE = range(32, 127)
_VALUE = re.compile(r"[^\s,;|]+")
_SPELLING = 12
"""A literal with no name is the dump where it has a value for every so many characters of the text."""
_Lines = Sequence[Sequence[str]]


def parse(content: bytes, text: str | None, width: int | None, packed: str | None) -> Picture:
    """The grid of a file. `text` is None where the file is no text, and so has a byte for each value."""
    if text is None or (packed and "\ufffd" in text):
        lines: _Lines = [list(map(str, content))]
    else:
        lines = _values(text, bool(packed))
    return _unpacked(lines, width, packed) if packed else _cut(lines, width or 1)


def from_array(source: Any, width: int | None, packed: str | None) -> Picture:
    """The grid of a flat or nested list of values, or of a list of strings."""
    rows = source.tolist() if isinstance(source, np.ndarray) else source
    if not any(isinstance(row, list | tuple | str) for row in rows):
        rows = [rows]
    lines = [row if isinstance(row, str) else [str(value) for value in np.ravel(row)] for row in rows]
    return _unpacked(lines, width, packed) if packed else _cut(lines, width or 1)


def _values(text: str, are_bytes: bool) -> _Lines:
    """The values on each line of a listing, of the largest literal in some code, or of bare text."""
    if listed := _listed(text):
        return listed
    code = literals.without_comments(text) if re.search(r"""[\[{"']""", text) else ""
    if "\\x" in code:  # Bytes in a string of C or Python.
        escaped = "".join(string[1:-1] for string in re.findall(literals.STRING, code))
        with suppress(UnicodeError):
            return [[str(ord(char)) for char in escaped.encode().decode("unicode_escape")]]
    found: list[_Lines] = [
        [literals.FIELD.findall(line) for row in run for line in row.text.split("\n") if line.strip()]
        for run in literals.runs(code, literals.BRACKETED.finditer(code))
    ]
    found += [[_words(row, are_bytes) for row in block.rows] for block in literals.strings(code, shortest=2)]
    largest = max(found, key=_count, default=[])
    if _count(largest) > (2 if "=" in text else len(re.findall(r"[^\s,]", text)) / _SPELLING):
        return largest
    lines = [Row(0, line) for line in _ADDRESS.sub("", text).split("\n") if line]
    if are_bytes or best_cut(lines).between:
        return [
            _words(row, True) if are_bytes else _VALUE.findall(row.text) for row in lines if row.text.strip()
        ]
    return [characters(row.text) for row in lines]


def _listed(text: str) -> _Lines:
    """The values of a hex dump, or of an assembler's `db` and `dd` lines. Empty for other text."""
    if re.match(r"(?i)\s*[0-9a-f]{6,16}(?::|  [0-9a-f]{2} )", text) and (dumped := _HEX_DUMP.findall(text)):
        return [list(map(str, bytes.fromhex(line))) for line in dumped]
    lines: list[Sequence[str]] = []
    for line in _ASSEMBLY.findall(text):
        fields = literals.FIELD.findall(_DUP.sub(lambda dup: f"{dup[2]}," * (_integer(dup[1]) or 0), line))
        lines.append([cell for field in fields for cell in (field[1:-1] if field[0] == "'" else [field])])
    return lines


def _words(row: Row, are_bytes: bool) -> Sequence[str]:
    """A row's values. Among bytes, bare hex digits are two to a value."""
    if not are_bytes or not isinstance(row.cells, str):
        return row.cells
    words = _VALUE.findall(row.text)
    if len(words) == 1 and re.fullmatch(r"(?:[0-9a-fA-F]{2}){2,}", words[0]) and words[0].strip("01"):
        return [f"0x{byte:02x}" for byte in bytes.fromhex(words[0])]
    return words


def _count(lines: _Lines) -> int:
    return sum(map(len, lines))


def _integer(word: str) -> int | None:
    """The value of a number as C, Python or an assembler spells it."""
    if (match := _INTEGER.fullmatch(word)) is None:
        return None
    sign, prefixed, suffixed, binary, decimal = match.groups()
    return int(sign + (prefixed or suffixed or binary or decimal), 10 if decimal else 2 if binary else 16)


def _cut(lines: _Lines, width: int) -> Picture:
    """A cell for each value."""
    values, indices = np.unique(np.array(list(chain(*lines)), str), return_inverse=True)
    names = [str(n) if (n := _integer(value)) is not None else symbol(value) for value in values.tolist()]
    if odd := [name for name in names if not is_known(name) and not name.isalpha()]:
        raise FileError(f"{odd[0][:40]!r} is no cell: a dump holds characters or numbers")
    cells, count = np.array(names, str).take(indices), len(indices) // width * width
    is_padded = (cells[count:] == "0").all() and (len(cells) == count + 1 or "0" not in cells[:count])
    if not count or (len(cells) > count and not is_padded):  # A string of C ends with a zero.
        fitting = ", ".join(map(str, widths_of(len(cells))))
        advice = f"; these widths fit: {fitting}" if fitting else ""
        raise FileError(f"its {len(cells):,} cells don't make rows of {width}{advice}")
    cells = _as_characters(cells[:count])
    return from_typed(Typed(cells.reshape(-1, width), between=BLANK * (cells.dtype != "U1")))


def _as_characters(cells: Array) -> Array:
    """The characters whose codes the cells are, if all are printable and the commonest draw a maze."""
    counts = counted(cells)
    chars = [chr(int(name)) for name in counts if name.isdecimal() and int(name) in _PRINTABLE]
    if len(chars) == len(counts) and any(look(char) or char in "01" for char in chars[:2]):
        return cells.astype(np.uint32).view("U1")
    return cells.astype(f"U{max(map(len, counts))}")


def _unpacked(lines: _Lines, width: int | None, order: str) -> Picture:
    """A cell for each bit. Without a width, each line is a row."""
    words = list(chain(*lines))
    # Pairs of hex digits with no prefix show by a letter or a leading zero that they are not decimal.
    if all(re.fullmatch("[0-9a-fA-F]{2}", word) for word in words) and re.search(
        r"(?i)[a-f]|\b0", " ".join(words)
    ):
        words = [f"0x{word}" for word in words]
    values = [number for word in words if (number := _integer(word)) is not None]
    if len(values) < max(len(words), 1):
        odd = next((word for word in words if _integer(word) is None), "")
        raise FileError(f"--packed reads bytes, as numbers or in hex, and {odd[:40]!r} is none")
    size = next((n for n in (8, 16, 32) if -(1 << n - 1) <= min(values) and max(values) < 1 << n), 64)
    shifts = np.arange(size, dtype=np.uint64)[:: -1 if order == "big" else 1]
    bits = np.array([value % (1 << size) for value in values], np.uint64)[:, None] >> shifts & 1
    if width is None and len(lines) > 1 and len(set(map(len, lines))) == 1:
        width = size * len(lines[0])
    grid = min(_layouts(bits.astype(bool).ravel(), width, size), key=pieces)
    typed = Typed(np.where(grid, "1", "0"), evidence={"1": Evidence(LIKELY_WALL)})
    return replace(from_typed(typed), notes=(f"unpacked {grid.shape[0]} rows of {grid.shape[1]} bits",))


def _layouts(bits: Array, width: int | None, size: int) -> list[Array]:
    """The ways that rows of bits fit: one straight after another, or each beginning with a new value."""
    if width is None:
        widths = ", ".join(str(n) for n in widths_of(len(bits)) if n % size == 0) or "N"
        raise FileError(f"its lines are no rows of one length: give the cells in a row, as --width {widths}")
    padded = -(-width // size) * size
    found = [bits[: len(bits) // width * width].reshape(-1, width)] if len(bits) % width < size else []
    found += [bits.reshape(-1, padded)[:, :width]] if len(bits) % padded == 0 else []
    if not found or len(bits) < width:
        raise FileError(f"its {len(bits):,} bits don't make rows of {width}")
    return found
