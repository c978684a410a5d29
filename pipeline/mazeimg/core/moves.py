"""A path as text: its moves, or its coordinates."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from mazeimg.core.errors import UsageError
from mazeimg.core.picture import Array

Style = str | Sequence[str]

STYLES = {"udlr": "UDLR", "wasd": "WSAD", "nsew": "NSWE", "words": ("up", "down", "left", "right")}

_DIRECTIONS = (0, -1, 0), (0, 1, 0), (-1, 0, 0), (1, 0, 0), (0, 0, -1), (0, 0, 1), (0, 0, 0)
_SIGNS = "-+*~=@!"
"""For the floor before, the floor after and a jump: the first three that a style leaves free."""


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


def vocabulary(style: Style) -> dict[str, tuple[int, int, int]]:
    """Each word of a style with its `dx, dy, dz`. A jump has zeros."""
    words = list(words_of(style))
    spare = ["back", "on", "jump"] if str(style).lower() == "words" else [s for s in _SIGNS if s not in words]
    words += spare[:3] if len(words) == 4 else ["*" if "*" in spare else spare[-1]]
    return dict(zip(words, _DIRECTIONS, strict=True))


def spelled(steps: Array, style: Style) -> str:
    """The moves for some `dx, dy, dz`. Words are spaced, as are letters once a move takes several.

    >>> spelled(np.array([[0, 1, 0], [0, 0, 0], [0, 0, 1]]), "wasd"), spelled(np.array([[1, -2, 0]]), "words")
    ('S*+', 'up-up-right')
    """
    words, in_words = list(vocabulary(style)), str(style).lower() == "words"
    kinds, order = np.unique((steps + 2) @ (1, 5, 25), return_inverse=True)
    names = []
    for dz, dy, dx in np.transpose(np.unravel_index(kinds, (5, 5, 5))) - 2:
        counts = -dy, dy, -dx, dx, -dz, dz, int(dx == dy == dz == 0)
        names.append([word for word, count in zip(words, counts, strict=True) for _ in range(count)])
    spaced = in_words or any(len(name) > 1 for name in names)
    joined = np.array([("-" * in_words).join(name) for name in names], str)
    return (" " * spaced).join(joined[order].tolist())


def moves(cells: Array, style: Style) -> str:
    """A move for each straight leg between points.

    >>> moves(np.array([[0, 0], [0, 5], [1, 5]]), "^,v,<,>"), moves(np.array([[1, 0], [0, 1]]), "words")
    ('v>', 'down-left')
    """
    return spelled(np.pad(np.sign(np.diff(cells, axis=0)), ((0, 0), (0, 1))), style)


def coordinates(path: Array) -> str:
    """The points as `(1,0) -> (1,1)`."""
    return " -> ".join(f"({','.join(map(str, point))})" for point in path.tolist())
