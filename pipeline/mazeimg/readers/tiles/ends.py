"""Which of the tiles that occur once are the ends, and which of those is the start."""

from __future__ import annotations

import colorsys
import itertools
import math
from typing import NamedTuple

import numpy as np

from mazeimg.core.landmark import role_of
from mazeimg.core.picture import Array
from mazeimg.core.typed import Role
from mazeimg.readers.tiles.likeness import FLAT, middles
from mazeimg.readers.tiles.looks import BEHIND, Looks

_LEANS = {"blue": 0.6, "green": 0.5, "red": -0.5, "gold": -0.4, "orange": -0.15}
"""How a marker of one colour leans. A blue agent goes to a green goal, and green goes to red."""
_HUES, _VIVID = {"blue": (0.5, 0.72), "gold": (0.11, 0.18), "orange": (0.06, 0.11)}, 0.4
"""Their hues and least saturation."""
_ONE_COLOUR, _FILL = 40, 15
"""Most of a marker is within so many levels of one colour, and half of a filled tile within so many."""
_MOTLEY = 0.6
"""A sprite's main colour counts for this share of that."""
_UPRIGHT, _PIECE = 0.7, 1.2
"""The lean of a figure like a person, and what is added for a piece while the other end fills its tile."""
_TALL, _LEANING = 1.3, 0.06
"""Such a figure is so many times as tall as wide, and its rows' middles keep within this share of a tile."""
_PLAIN_LEAD = 0.15
"""The start leans by so much more than the goal, or else the direction is a guess."""
_FULL_CONTRAST, _TEXTURE, _ON_A_WALL, _BLEMISH = 0.15, 0.5, 0.3, 0.2
"""A lone tile is fully salient from this contrast on. A texture has the second share of that, and an ornament
on a wall the third. Below the last, it is no end."""
FAINT = 0.45
"""An end with less salience is a guess."""
_RIVAL, _MOST_WEIGHED = 0.6, 6
"""So many lone tiles are weighed, if they have this share of the second one's salience."""


class End(NamedTuple):
    group: int
    salience: float
    """From 0 to 1, how much it stands out as a marker does."""
    lean: float = 0
    """Above 0 for the start, and below for the goal."""
    reason: str = ""


class Ends(NamedTuple):
    found: list[End]
    """The start and then the goal, as far as there are any."""
    rival: int | None = None
    """A group that may be an end instead."""

    @property
    def roles(self) -> dict[int, Role]:
        """Each end's group and role. An only end is the start, unless it looks like a goal."""
        if len(self.found) == 2:
            return {self.found[0].group: "start", self.found[1].group: "end"}
        return {end.group: "end" if end.lean < -_PLAIN_LEAD else "start" for end in self.found}

    @property
    def has_direction(self) -> bool:
        return len(self.found) == 2 and self.found[0].lean - self.found[1].lean >= _PLAIN_LEAD

    @property
    def are_plain(self) -> bool:
        """Whether there are two that stand out, with no rival, and it is known which is which."""
        return self.has_direction and self.rival is None and all(end.salience == 1 for end in self.found)

    @property
    def note(self) -> str:
        """What told the start from the goal."""
        if not self.has_direction:
            return "guessed which end is the start; --start G --end S turns the route round"
        both = zip(("start", "goal"), self.found, strict=True)
        return " and ".join(
            f"the {name} is {end.reason}"
            for name, end in both
            if end.reason and (end.lean > 0) == (name == "start")
        )


def ends_of(looks: Looks, lone: list[int]) -> Ends:
    """The ends among some groups of one tile."""
    pool = sorted((End(group, _salience(looks, group)) for group in lone), key=lambda end: -end.salience)
    least = max([_BLEMISH, *(_RIVAL * end.salience for end in pool[1:2])])
    pool = [end for end in pool if end.salience >= least][:_MOST_WEIGHED]
    has_a_square = any(looks.is_flat(end.group) for end in pool)
    found = [_by_sign(looks, _by_colour(looks, end, has_a_square)) for end in pool]
    if len(found) < 2:
        return Ends(found)
    best = max(
        itertools.permutations(found, 2),
        key=lambda pair: pair[0].lean - pair[1].lean + pair[0].salience + pair[1].salience,
    )
    # A tile is a rival of an end that says little, or that says the same as it.
    rivals = (
        end.group
        for end, own in itertools.product(found, best)
        if end not in best and min(abs(own.lean), abs(own.lean - end.lean)) < 2 * _PLAIN_LEAD
    )
    return Ends(list(best), next(rivals, None))


def _is_on_the_floor(looks: Looks, group: int) -> bool:
    return looks.floor is not None and bool(looks.behind(looks.floor)[group] > BEHIND / 2)


def _oneness(looks: Looks, group: int, floor: int | None, levels: int) -> float:
    """The share of a tile, or of its figure on the floor, that is within so many levels of one colour."""
    return float((abs(looks.colours(group, floor) - looks.colour(group, floor)).max(axis=1) < levels).mean())


def _salience(looks: Looks, group: int) -> float:
    """1 for a sprite on the floor or a tile of one colour, less for a texture, and least for a blemish."""
    things = [other for other in looks.groups if looks.counts[other] > 1 and other not in looks.materials]
    contrast = min(
        *(middles(looks.off(group, each), 0).max() for each in looks.materials),
        *looks.apart[group, things],
        1,
    )
    if _is_on_the_floor(looks, group):
        kind = 1.0
    elif looks.floor is not None and any(looks.behind(each)[group] > 0.5 for each in looks.materials):
        kind = _ON_A_WALL
    else:
        kind = 1 if _oneness(looks, group, None, _FILL) > 0.5 else _TEXTURE
    return float(min(1, contrast / _FULL_CONTRAST) * kind)


def _by_colour(looks: Looks, end: End, has_a_square: bool) -> End:
    """The end with the lean of its colour and outline. `has_a_square` says that some end fills its tile."""
    floor = looks.floor if _is_on_the_floor(looks, end.group) else None
    rgb = looks.colour(end.group, floor)
    hue, saturation, _ = colorsys.rgb_to_hsv(*rgb)
    names = [name for name, (low, high) in _HUES.items() if low < hue < high and saturation > _VIVID]
    name = "".join(names) or {"start": "green", "end": "red"}.get(role_of(rgb.tolist()), "")
    is_plain = _oneness(looks, end.group, floor, _ONE_COLOUR) >= (0.5 if floor is None else 0.7)
    lean = _LEANS.get(name, 0) * (1 if is_plain else _MOTLEY)
    if floor is not None and not is_plain and _stands_upright(looks.off(end.group, floor)):
        return end._replace(lean=_UPRIGHT, reason="a figure that stands upright")
    if floor is not None and has_a_square and name != "gold":
        return end._replace(lean=lean + _PIECE, reason="a piece that stands on the floor")
    return end._replace(lean=lean, reason=name if is_plain or not name else f"mostly {name}")


def _stands_upright(off: Array) -> bool:
    """Whether a figure is taller than wide and the same to the left and right, as a person is."""
    rows, columns = np.nonzero(off >= max(off.max() / 5, FLAT))
    if not len(rows):
        return False
    leaning = np.std([columns[rows == row].mean() for row in set(rows)])
    return bool(rows.std() > _TALL * columns.std() and leaning < _LEANING * len(off))


def _by_sign(looks: Looks, end: End) -> End:
    """The end with what its tile says. A letter or an arrow overrules its looks. A sprite adds to them."""
    if looks.is_flat(end.group):
        return end

    from mazeimg.readers import captions

    sign = captions.sign_on(looks.crop(looks.cell(end.group)))
    if sign.reason == "an arrow" or abs(sign.lean) > captions.SPRITE:
        return end._replace(lean=sign.lean + math.copysign(captions.SPRITE, sign.lean), reason=sign.reason)
    reason = sign.reason if abs(sign.lean) > abs(end.lean) else end.reason
    return end._replace(lean=end.lean + sign.lean, reason=reason)
