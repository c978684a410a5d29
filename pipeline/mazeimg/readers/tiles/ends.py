"""Which of the tiles that occur once are the ends, and which of those is the start."""

from __future__ import annotations

import colorsys
import itertools
from typing import NamedTuple

import numpy as np

from mazeimg.core.landmark import role_of
from mazeimg.core.typed import Role
from mazeimg.readers.tiles import likeness
from mazeimg.readers.tiles.looks import BEHIND, Looks

_LEANS = {"blue": 0.6, "green": 0.5, "red": -0.5, "gold": -0.5}
"""How a marker of one colour leans. A blue agent goes to a green goal, and green goes to red."""
_HUES, _VIVID, _ONE_COLOUR = {"blue": (0.5, 0.72), "gold": (0.08, 0.18)}, 0.4, 40
"""Their hues and least saturation. Most of such a marker is within so many levels of one colour."""
_SIGN, _PIECE, _UPRIGHT = 0.2, 1.2, 0.06
"""What is added to a lean: so that a letter or a sprite overrules a colour; for a piece that stands on the
floor while the other end fills its tile; and, only to break a tie, for standing taller than wide."""
_PLAIN_LEAD = 0.15
"""The start leans by so much more than the goal, or else the direction is a guess."""
_FULL_CONTRAST, _TEXTURE, _ON_A_WALL, _BLEMISH = 0.15, 0.5, 0.3, 0.2
"""A lone tile is fully salient from this contrast on. A texture has the second share of that, and an ornament
on a wall the third. Below the last, it is no end."""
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
        return " and ".join(f"the {name} is {end.reason}" for name, end in both if end.reason)


def ends_of(looks: Looks, lone: list[int]) -> Ends:
    """The ends among some groups of one tile."""
    pool = sorted((End(group, _salience(looks, group)) for group in lone), key=lambda end: -end.salience)
    least = max([_BLEMISH, *(_RIVAL * end.salience for end in pool[1:2])])
    pool = [end for end in pool if end.salience >= least][:_MOST_WEIGHED]
    has_a_square = any(looks.is_flat(end.group) for end in pool)
    found = [_by_colour(looks, end, has_a_square) for end in pool]
    for number in sorted(range(len(found)), key=lambda number: -found[number].lean):
        if looks.is_flat(found[number].group):
            continue
        from mazeimg.readers import captions

        if (sign := captions.sign_on(looks.crop(looks.cell(found[number].group)))).lean:
            lean = sign.lean + _SIGN * np.sign(sign.lean)
            found[number] = found[number]._replace(lean=lean, reason=sign.reason)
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


def _salience(looks: Looks, group: int) -> float:
    """1 for a sprite on the floor or a tile of one colour, less for a texture, and least for a blemish."""
    things = [other for other in looks.groups if looks.counts[other] > 1 and other not in looks.materials]
    contrast = min(
        *(looks.off(group, each).max() for each in looks.materials), *looks.apart[group, things], 1
    )
    if looks.floor is not None and looks.behind(looks.floor)[group] > BEHIND / 2:
        kind = 1.0
    elif looks.floor is not None and any(looks.behind(each)[group] > 0.5 for each in looks.materials):
        kind = _ON_A_WALL
    else:
        has_a_plain_rim = looks.samples[group][0, [0, -1]].std(axis=(0, 1)).max() < likeness.FLAT / 2
        kind = 1 if has_a_plain_rim or looks.is_flat(group) else _TEXTURE
    return float(min(1, contrast / _FULL_CONTRAST) * kind)


def _by_colour(looks: Looks, end: End, has_a_square: bool) -> End:
    """The end with the lean of its colour and outline. `has_a_square` says that some end fills its tile."""
    rgb = looks.colour(end.group, looks.floor)
    hue, saturation, _ = colorsys.rgb_to_hsv(*rgb)
    names = [name for name, (low, high) in _HUES.items() if low < hue < high and saturation > _VIVID]
    name = {"start": "green", "end": "red"}.get(role_of(rgb.tolist()), "".join(names))
    if (abs(looks.colours(end.group, looks.floor) - rgb).max(axis=1) < _ONE_COLOUR).mean() < 0.7:
        name = ""
    lean = _LEANS.get(name, 0)
    if looks.floor is None or looks.is_flat(end.group):
        return end._replace(lean=lean, reason=name)
    if has_a_square and name != "gold":
        return end._replace(lean=lean + _PIECE, reason="a piece that stands on the floor")
    off = looks.off(end.group, looks.floor)
    rows, columns = np.nonzero(off >= off.max() / 4)
    return end._replace(
        lean=lean + _UPRIGHT * np.tanh(np.log((rows.std() + 1) / (columns.std() + 1)) * 4), reason=name
    )
