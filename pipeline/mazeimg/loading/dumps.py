"""Dumps, for `--width` and `--packed`: a run of cells or bytes as a program holds it, whatever its lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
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
_MOST_OF_IT = 0.5
"""A literal is the dump where it has this share of the cells that the bare text would give."""


def parse(content: bytes, text: str | None, width: int | None, packed: str | None) -> Picture:
    """The grid of a file. `text` is None where the file is no text, and so has a byte for each value."""
    if text is None or (packed and "\ufffd" in text):
        lines: list[Sequence[str]] = [list(map(str, content))]
    else:
        lines = _values(text, bool(packed))
    return _unpacked(lines, width, packed) if packed else _cut(lines, width or 1)


def from_array(source: Any, width: int | None, packed: str | None) -> Picture:
    """The grid of a flat or nested list of values, or of a list of strings."""
    rows = source.tolist() if isinstance(source, np.ndarray) else source
    if not any(isinstance(row, list | tuple | str) for row in rows):
        rows = [rows]
    lines: list[Sequence[str]] = [
        row if isinstance(row, str) else [str(value) for value in np.ravel(row)] for row in rows
    ]
    return _unpacked(lines, width, packed) if packed else _cut(lines, width or 1)


def _values(text: str, are_bytes: bool) -> list[Sequence[str]]:
    """The values on each line of a hex dump, a listing, an array, strings or bare text."""
    if (dumped := _HEX_DUMP.findall(text)) and re.match(r"(?i)\s*[0-9a-f]{6,16}(?::|  [0-9a-f]{2} )", text):
        return [list(map(str, bytes.fromhex(line))) for line in dumped]
    if listed := _ASSEMBLY.findall(text):
        expanded = (
            _DUP.sub(lambda match: f"{match[2]}," * (_integer(match[1]) or 0), line) for line in listed
        )
        fields = (literals.FIELD.findall(line) for line in expanded)
        return [
            [cell for field in line for cell in (field[1:-1] if field[0] == "'" else [field])]
            for line in fields
        ]
    code = literals.without_comments(text) if re.search(r"""[\[{"']""", text) else ""
    found: list[list[Sequence[str]]] = [
        [literals.FIELD.findall(line) for row in run for line in row.text.split("\n") if line.strip()]
        for run in literals.runs(code, literals.BRACKETED.finditer(code))
    ]
    if "\\x" in code:  # Bytes in a string of C or Python.
        escaped = "".join(string[1:-1] for string in re.findall(literals.STRING, code))
        with suppress(UnicodeError):
            return [[str(ord(char)) for char in escaped.encode().decode("unicode_escape")]]
    found += [[_words(row, are_bytes) for row in block.rows] for block in literals.strings(code, shortest=2)]
    lines = [Row(0, line) for line in _ADDRESS.sub("", text).split("\n") if line]
    largest = max(found, key=_count, default=[])
    if _count(largest) > 2 and (
        "=" in text or _count(largest) > _MOST_OF_IT * len(re.findall(r"[^\s,\"'\\]", text)) / 4
    ):
        return largest
    if are_bytes:
        return [_words(row, True) for row in lines if row.text.strip()]
    if best_cut(lines).between or (
        all(map(_INTEGER.fullmatch, text.replace(",", " ").split()[:99])) and "," in text
    ):
        return [re.findall(r"[^\s,;|]+", row.text) for row in lines]
    return [characters(row.text) for row in lines]


def _words(row: Row, are_bytes: bool) -> Sequence[str]:
    """A row's values. Among bytes, bare hex digits are two to a value."""
    if not are_bytes or not isinstance(row.cells, str):
        return row.cells
    words = re.findall(r"[^\s,;]+", row.text)
    if len(words) == 1 and re.fullmatch(r"(?:[0-9a-fA-F]{2}){2,}", words[0]) and words[0].strip("01"):
        return [f"0x{byte:02x}" for byte in bytes.fromhex(words[0])]
    return words


def _count(lines: list[Sequence[str]]) -> int:
    return sum(map(len, lines))


def _integer(word: str) -> int | None:
    """The value of a number as C, Python or an assembler spells it."""
    if (match := _INTEGER.fullmatch(word)) is None:
        return None
    sign, prefixed, suffixed, binary, decimal = match.groups()
    return int(sign + (prefixed or suffixed or binary or decimal), 10 if decimal else 2 if binary else 16)


def _cut(lines: list[Sequence[str]], width: int) -> Picture:
    """A cell for each value."""
    values, indices = np.unique(
        np.array([value for line in lines for value in line], str), return_inverse=True
    )
    names = [str(n) if (n := _integer(value)) is not None else symbol(value) for value in values.tolist()]
    cells = np.array(names, str).take(indices)
    if odd := [name for name in names if not is_known(name) and not name.isalpha()]:
        raise FileError(f"{odd[0][:40]!r} is no cell: a dump holds characters or numbers")
    extra = len(cells) % width
    if (
        extra
        and len(cells) > width
        and set(cells[-extra:].tolist()) <= {"0", "\0", ""}
        and (extra == 1 or "0" not in cells[:-extra])
    ):
        cells = cells[:-extra]  # The zero that ends a string of C, or its padding.
    if len(cells) % width or not len(cells):
        fitting = ", ".join(map(str, widths_of(len(cells))))
        raise FileError(
            f"its {len(cells):,} cells don't make rows of {width}"
            + f"; these widths fit: {fitting}" * bool(fitting)
        )
    cells = _as_characters(cells)
    return from_typed(Typed(cells.reshape(-1, width), between=BLANK * (cells.dtype != "U1")))


def _as_characters(cells: Array) -> Array:
    """The characters whose codes the cells are, if all are printable and the commonest draw a maze."""
    counts = counted(cells)
    if not all(
        len(name) > 1 and name.isdecimal() and chr(min(int(name), 127)).isprintable() for name in counts
    ):
        return cells.astype(f"U{max(map(len, counts))}")
    if not any(look(chr(int(name))) or chr(int(name)) in "01" for name in list(counts)[:2]):
        return cells
    return cells.astype(np.uint32).view("U1")


def _unpacked(lines: list[Sequence[str]], width: int | None, order: str) -> Picture:
    """A cell for each bit. Without a width, each line is a row."""
    words = [word for line in lines for word in line]
    if all(re.fullmatch("[0-9a-fA-F]{2}", word) for word in words) and not all(
        re.fullmatch("[1-9].", w) and w.isdecimal() for w in words
    ):
        words = [f"0x{word}" for word in words]
    numbers = [_integer(word) for word in words]
    if None in numbers or not numbers:
        odd = words[numbers.index(None)] if numbers else ""
        raise FileError(f"--packed reads bytes, as numbers or in hex, and {odd[:40]!r} is none")
    values = [number or 0 for number in numbers]
    size = next(
        (size for size in (8, 16, 32) if -(1 << size - 1) <= min(values) and max(values) < 1 << size), 64
    )
    shifts = np.arange(size, dtype=np.uint64)[:: -1 if order == "big" else 1]
    bits = (
        (np.array([value % (1 << size) for value in values], np.uint64)[:, None] >> shifts & 1)
        .astype(bool)
        .ravel()
    )
    if width is None and len(lines) > 1 and len(set(map(len, lines))) == 1:
        width = size * len(lines[0])
    grid = min(_layouts(bits, width, size), key=pieces)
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
