"""A path as text: its moves, or its coordinates."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from mazeimg.core.errors import UsageError
from mazeimg.core.picture import Array

Style = str | Sequence[str]

STYLES = {"udlr": "UDLR", "wasd": "WSAD", "nsew": "NSWE", "words": ("up", "down", "left", "right")}


def words_of(style: Style) -> Sequence[str]:
    """What a style calls up, down, left and right, and perhaps the floor before and the floor after.

    >>> words_of("wasd"), words_of("love"), words_of("w,s,a,d,y,x")
    (['W', 'S', 'A', 'D'], ['l', 'o', 'v', 'e'], ['w', 's', 'a', 'd', 'y', 'x'])
    """
    if isinstance(style, str):
        parts = STYLES.get(style.lower()) or (style.split(",") if "," in style else style)
    else:
        parts = style if isinstance(style, Iterable) else ()
    words = [str(word).strip() or str(word) for word in parts]
    if len(words) not in (4, 6) or len(set(words)) != len(words) or not all(words) or "," in "".join(words):
        raise UsageError(
            f"--moves must be one of {', '.join(STYLES)}, or four different words or letters for up, down, "
            f"left and right, such as u,d,l,r, and with floors two more, not {style!r}"
        )
    return words


def moves(cells: Array, style: Style) -> str:
    """A move for each straight leg between points. Words are spaced, as are letters once a move is diagonal.

    >>> moves(np.array([[0, 0], [0, 1], [1, 1]]), "wasd"), moves(np.array([[1, 0], [0, 1]]), "words")
    ('SD', 'down-left')
    >>> moves(np.array([[0, 0], [0, 5], [1, 5]]), "^,v,<,>")
    'v>'
    """
    up, down, left, right = words_of(style)[:4]
    in_words = str(style).lower() == "words"
    names = [("-" * in_words).join(filter(None, (y, x))) for y in (up, "", down) for x in (left, "", right)]
    steps = np.sign(np.diff(cells, axis=0))
    spaced = in_words or steps.all(axis=1).any()
    return (" " if spaced else "").join(np.array(names)[(steps + 1) @ (1, 3)].tolist())


def coordinates(path: Array) -> str:
    """The points as `(1,0) -> (1,1)`."""
    return " -> ".join(f"({','.join(map(str, point))})" for point in path.tolist())
