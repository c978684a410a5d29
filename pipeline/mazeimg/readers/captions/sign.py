"""The evidence that this reader gives."""

from __future__ import annotations

from typing import NamedTuple

from mazeimg.core.landmark import Role
from mazeimg.core.picture import Point
from mazeimg.readers.captions.figures import Box


class Sign(NamedTuple):
    """What a figure says about the place where it stands."""

    lean: float = 0
    """From 1, surely the start, to -1, surely the end. Of two places, the one that leans more starts."""
    reason: str = ""
    """The figure in words, such as `the caption "FINISH"`."""
    box: Box = Box(0, 0, 0, 0)
    text: str = ""
    """The word or the letter, if it is one."""

    @property
    def is_word(self) -> bool:
        return len(self.text) > 1 and bool(self.lean)

    @property
    def role(self) -> Role:
        return "start" if self.lean > 0 else "end" if self.lean < 0 else ""

    @property
    def strength(self) -> float:
        return abs(self.lean)

    @property
    def at(self) -> Point:
        return self.box.centre
