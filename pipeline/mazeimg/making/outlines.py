"""A maze's outline, fitted to a page: how its words are broken, and how fine its corridors are."""

from __future__ import annotations

import os
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from mazeimg.making import lettering, pages, silhouettes
from mazeimg.making.grids import Grid
from mazeimg.making.silhouettes import Silhouette

if TYPE_CHECKING:
    from mazeimg.loading import Source

_ROOMY_STROKE, _LEGIBLE_STROKE = 2.8, 2.0
"""Corridors across a shape's strokes: for room to wind, and the fewest with which letters can be read."""
_LEAST_ACROSS = 28
"""Corridors across an outline that has no difficulty, so that a plain one is still a maze."""
_MOST_ACROSS = 100
"""More corridors than take a pencil on any page."""
_SHORTEST_LINE = 3
"""A word is broken into no shorter pieces than this."""


@dataclass(frozen=True, eq=False)
class Outline:
    """The picture `mask`, or `text` in `font`, to be filled with cells of `shape`. Sizes are as `--size`."""

    mask: Source | None
    text: str | None
    font: lettering.FontFile | None
    shape: str
    fitted: bool
    """Whether it is fitted to a pencil and to its difficulty. See `chance.FITTED`."""
    is_sized: bool
    """Whether `--size` is given, which leaves nothing to fit but a picture's pale parts."""
    _grids: dict[tuple[Silhouette, tuple[int, ...]], tuple[Grid, int]] = field(default_factory=dict)

    @cached_property
    def silhouette(self) -> Silhouette:
        """A text has the fewest lines that take a pencil or, if none do, those that come nearest."""
        if self.mask is not None:
            return silhouettes.of_picture(self.mask, self.fitted)
        widths: dict[Silhouette, float] = {}
        for lines in _line_breaks(lettering.clean(self.text or "", "--mask-text").split()):
            silhouette = silhouettes.of_text(" ".join(lines), self.font)
            if not self.fitted or self.is_sized:
                return silhouette
            widths[silhouette] = self._corridor(silhouette, self._size(silhouette, _LEGIBLE_STROKE))
            if widths[silhouette] >= pages.PENCIL:
                break
        return max(widths, key=widths.__getitem__)

    def _size(self, silhouette: Silhouette, stroke: float, least: int = 0) -> int:
        corridors = max(silhouette.corridors(stroke), least)
        return silhouette.rings(corridors) if self.shape == "round" else corridors

    def _corridor(self, silhouette: Silhouette, size: int) -> float:
        return pages.usual_corridor(self._cut(silhouette, (size,))[0])

    def _cut(self, silhouette: Silhouette, size: tuple[int, ...]) -> tuple[Grid, int]:
        if (silhouette, size) not in self._grids:
            self._grids[silhouette, size] = silhouette.grid(self.shape, *size)
        return self._grids[silhouette, size]

    def grid(self, size: tuple[int, ...]) -> tuple[Grid, int]:
        """The cells in the outline, and how many pieces they were before they were joined."""
        return self._cut(self.silhouette, size)

    @property
    def roomy(self) -> int:
        """The least size at which corridors have room to wind, whether or not they take a pencil."""
        return self._size(self.silhouette, _ROOMY_STROKE)

    @property
    def usual(self) -> int:
        """The size where there is no difficulty."""
        size = self._size(self.silhouette, _ROOMY_STROKE, _LEAST_ACROSS)
        return min(size, self.sizes[-1]) if self.fitted else size

    @cached_property
    def sizes(self) -> range:
        """From the least at which the outline can be made out to the largest that takes a pencil.

        Where no size does both, a picture loses its finest parts, and a text stays legible.
        """
        silhouette = self.silhouette
        least = self._size(silhouette, _LEGIBLE_STROKE)

        def is_tight(size: int) -> bool:
            return self._corridor(silhouette, size) < pages.PENCIL

        first = self._size(silhouette, 0) if self.mask is not None and is_tight(least) else least
        tried = range(first + 1, self._size(silhouette, 0, _MOST_ACROSS))
        most = first + bisect_left(tried, True, key=is_tight)
        return range(min(least, most), most + 1)

    def flags(self) -> list[str]:
        """The flags that give it. A file is named without its folder."""
        if self.mask is not None:
            return ["--mask", _name(self.mask)]
        font = [] if self.font is None else ["--font", _name(self.font)]
        return ["--mask-text", lettering.clean(self.text or "", "--mask-text"), *font]


def _name(file: object) -> str:
    named = file if isinstance(file, str | os.PathLike) else getattr(file, "name", None)
    return os.path.basename(named) if isinstance(named, str | os.PathLike) else "PICTURE"


def _line_breaks(words: list[str]) -> Iterator[list[str]]:
    """Ways to set the words in lines: a word on each, then with the long ones broken ever shorter.

    >>> list(_line_breaks(["Alexandra", "Li"]))
    [['Alexandra', 'Li'], ['Alexa', 'ndra', 'Li'], ['Ale', 'xan', 'dra', 'Li']]
    >>> list(_line_breaks(["Jo-Anne"]))[1]
    ['Jo-', 'Anne']
    """
    yield (last := words)
    for longest in range(max(map(len, words), default=0) - 1, _SHORTEST_LINE - 1, -1):
        if (lines := [line for word in words for line in _broken(word, longest)]) != last:
            yield (last := lines)


def _broken(word: str, longest: int) -> list[str]:
    """The word in pieces of up to that many letters: parted after a hyphen, or else evenly."""
    if len(word) <= longest:
        return [word]
    if 0 < (hyphen := word.find("-")) < len(word) - 1:
        return _broken(word[: hyphen + 1], longest + 1) + _broken(word[hyphen + 1 :], longest)
    count = -(-len(word) // longest)
    cuts = [-(-len(word) * k // count) for k in range(1, count)]
    cuts = [at for at in cuts if _stands_apart(word[at])]
    return [word[first:last] for first, last in pairwise([0, *cuts, len(word)])]


def _stands_apart(letter: str) -> bool:
    """Whether a line may begin with it. Arabic's letters join, and those of South Asia form clusters."""
    is_hebrew = unicodedata.bidirectional(letter) == "R"
    is_wide = unicodedata.east_asian_width(letter) == "W" and letter.isalpha()
    return letter.isupper() or letter.islower() or letter.isdigit() or is_hebrew or is_wide
