"""A path as text: its moves, or its coordinates."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from mazeimg.core.errors import UsageError
from mazeimg.core.picture import Array

STYLES = {"udlr": "UDLR", "wasd": "WSAD", "nsew": "NSWE", "words": ("up", "down", "left", "right")}


def words_of(style: str) -> Sequence[str]:
    """What a style calls up, down, left and right."""
    words = STYLES.get(str(style).lower()) or [word.strip() or word for word in str(style).split(",")]
    if len(set(words)) != 4 or len(words) != 4 or not all(words):
        raise UsageError(
            f"--moves must be one of {', '.join(STYLES)}, or four different words for up, down, left and "
            f"right, such as u,d,l,r, not {style!r}"
        )
    return words


def moves(cells: Array, style: str) -> str:
    """A move for each straight leg between points. Words are spaced, as are letters once a move is diagonal.

    >>> moves(np.array([[0, 0], [0, 1], [1, 1]]), "wasd"), moves(np.array([[1, 0], [0, 1]]), "words")
    ('SD', 'down-left')
    >>> moves(np.array([[0, 0], [0, 5], [1, 5]]), "^,v,<,>")
    'v>'
    """
    up, down, left, right = words_of(style)
    in_words = style.lower() == "words"
    names = [("-" * in_words).join(filter(None, (y, x))) for y in (up, "", down) for x in (left, "", right)]
    steps = np.sign(np.diff(cells, axis=0))
    spaced = in_words or steps.all(axis=1).any()
    return (" " if spaced else "").join(np.array(names)[(steps + 1) @ (1, 3)].tolist())


def coordinates(path: Array) -> str:
    return " -> ".join(f"({x},{y})" for x, y in path.tolist())
