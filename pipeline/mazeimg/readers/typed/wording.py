"""Symbols and their roles in messages."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from mazeimg.core.shell import quoted
from mazeimg.core.typed import BLANK, Role

_MOST_LISTED = 8
_ROLES = {
    "floor": "floor",
    "wall": "wall",
    "hazard": "a hazard that bars the way",
    "item": "lying on the floor",
}


def listed(symbols: Collection[str]) -> str:
    names = ["blanks" if s == BLANK else s if s.isalnum() else repr(s) for s in list(symbols)[:_MOST_LISTED]]
    return " ".join(names) + f" and {len(symbols) - len(names):,} more" * (len(symbols) > len(names))


def read_as(roles: Mapping[str, Role]) -> str:
    groups = {word: [symbol for symbol in roles if roles[symbol] == role] for role, word in _ROLES.items()}
    parts = [f"{listed(symbols)} as {word}" for word, symbols in groups.items() if symbols]
    return "read " + (" and ".join(parts) or "only markers")


def joined(symbols: Collection[str]) -> str:
    """The symbols as a flag takes them."""
    return ("," if any(len(symbol) > 1 for symbol in symbols) else "").join(symbols)


def walls_flag(symbols: Collection[str]) -> str:
    return quoted("--walls", joined(symbols))
