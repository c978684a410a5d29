"""The places in a maze that may be its ends."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from mazeimg.core.picture import Point

Role = Literal["start", "end", ""]

LABELLED, GUESSED = 2.3, 0.6
"""The strength of a marker that a word or a usual symbol calls an end, which beats any two others, and of
a symbol that merely stands out, which gives way to two openings."""
_SPARE = 0.5
_LEAST_TINT = 25
"""A colour whose channels differ by less than this is a grey."""
_GREEN_OVER_RED, _GREEN_OVER_BLUE, _RED_OVER_BOTH = 0.2, 0.25, 0.45
"""By what share of a colour's spread one channel leads. These let in lime and teal, but not orange."""


class Landmark(NamedTuple):
    """A place that may be an end, as an element. The manual calls these the candidates."""

    at: Point
    kind: Literal["opening", "marker", "centre", "corner", "given"]
    role: Role = ""
    """Which end its colour, symbol or caption says that it is."""
    side: str = ""
    """For an opening in a rectangular outer wall: `top`, `bottom`, `left` or `right`."""
    doubt: str = ""
    """What to warn of, if it is taken as an end unasked."""
    colour: tuple[int, ...] | None = None
    """A marker's RGB."""
    word: str = ""
    """A marker's symbol or caption."""
    extent: tuple[Point, ...] = ()
    """Other elements that count as arriving here, such as the rest of a goal of four rooms."""
    strength: float = 1
    """How plainly it is what its kind says: 1 for a plain one, and 0 if it is only offered to the user."""

    @property
    def spare(self) -> bool:
        """Whether it is too weak to be an end where there are plain ones."""
        return self.strength < _SPARE


def role_of(rgb: Sequence[float]) -> Role:
    """The end that a colour marks: green starts and red ends."""
    r, g, b = map(float, rgb[:3])
    spread = max(r, g, b) - min(r, g, b)
    if spread <= _LEAST_TINT:
        return ""
    if g - b > _GREEN_OVER_BLUE * spread and g - r > _GREEN_OVER_RED * spread:
        return "start"
    return "end" if r - max(g, b) > _RED_OVER_BOTH * spread else ""
