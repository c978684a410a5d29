"""Which of the tiles that occur once are the ends, and which of those is the start."""

from __future__ import annotations

import colorsys
import itertools
from typing import NamedTuple

from mazeimg.core import border
from mazeimg.core.landmark import role_of
from mazeimg.core.picture import Array
from mazeimg.core.typed import Role
from mazeimg.readers.tiles import sprites
from mazeimg.readers.tiles.features import apart, middles
from mazeimg.readers.tiles.tileset import BEHIND, SAME_PAINT, Tileset

_BY_COLOUR = {"blue": 0.6, "green": 0.5, "red": -0.5, "gold": -0.4, "orange": -0.15}
"""How a plain marker leans. A blue agent goes to a green goal, and green goes to red."""
_HUES, _VIVID = {"blue": (0.5, 0.72), "gold": (0.11, 0.18), "orange": (0.06, 0.11)}, 0.4
"""The hues that `role_of` lacks, and their least saturation."""
_BY_SPRITE = {"arrow": 1.2, "player": 1.2, "goal": -1.2}
"""How a sure sprite leans. Grid worlds draw their agent as an arrow."""
_NAMES = {"arrow": "an arrow", "player": "what looks like a player", "goal": "what looks like a goal"}
_PIECE, _LETTERING = 1.2, 3
"""The lean of a disc or a box on the floor while the other end fills its tile, and of a sure label."""
_MAY_BE_LETTERING, _SURE_LEAD = 0.15, 0.5
"""The slow text recogniser sees a tile that is lettering with this probability, and both ends if the start
leads by less than the second number."""
_FILL, _RIPPLE = 15, 60
"""Half of a filled tile is within so many levels of one colour, and all of a square within the second."""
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
    def note(self) -> str:
        """What told the start from the goal, where there are both."""
        if self.found[0].lean - self.found[1].lean < _PLAIN_LEAD:
            return "guessed which end is the start; --start G --end S turns the route round"
        both = zip(("start", "goal"), self.found, strict=True)
        telling = [(name, end) for name, end in both if end.reason and (end.lean > 0) == (name == "start")]
        return " and ".join(f"the {name} is {end.reason}" for name, end in telling)


def ends_of(tileset: Tileset, lone: list[int]) -> Ends:
    """The ends among some groups of one tile."""
    pool = sorted((End(group, _salience(tileset, group)) for group in lone), key=lambda end: -end.salience)
    least = max([_BLEMISH, *(_RIVAL * end.salience for end in pool[1:2])])
    pool = [end for end in pool if end.salience >= least][:_MOST_WEIGHED]
    has_a_square = any(_is_a_square(tileset, end.group) for end in pool)
    found = [_with_lean(tileset, end, has_a_square) for end in pool]
    if len(found) < 2:
        return Ends(found)
    pairs = itertools.permutations(found, 2)
    best = [*max(pairs, key=lambda pair: pair[0].lean - pair[1].lean + pair[0].salience + pair[1].salience)]
    # A tile is a rival of an end that says little, or that says the same as it.
    rivals = (
        end.group
        for end, own in itertools.product(found, best)
        if end not in best and min(abs(own.lean), abs(own.lean - end.lean)) < 2 * _PLAIN_LEAD
    )
    rival = next(rivals, None)
    if best[0].lean - best[1].lean < _SURE_LEAD:  # A small label may decide.
        best = sorted((_with_lettering(tileset, end) for end in best), key=lambda end: -end.lean)
    return Ends(best, rival)


def _floor_under(tileset: Tileset, group: int) -> int | None:
    """The floor's group, if it shows round this group's tile."""
    floor = tileset.floor
    return floor if floor is not None and tileset.behind(floor)[group] > BEHIND / 2 else None


def _unevenness(tileset: Tileset, group: int) -> Array:
    """How many levels each sample of a group's tile is from its colour."""
    return apart(tileset.colours(group), tileset.colour(group))


def _is_a_square(tileset: Tileset, group: int) -> bool:
    """Whether one colour fills a group's tile. The network would see a sprite in a JPEG's ripple."""
    return bool(_unevenness(tileset, group).max() < _RIPPLE)


def _is_a_piece(tileset: Tileset, group: int, wall: int) -> bool:
    """Whether a tile is in a wall's paint out to its rim, as a rounded tip or a slanted edge of it is."""
    has_its_paint = apart(tileset.colour(group, tileset.floor), tileset.colour(wall)) < SAME_PAINT
    return bool(has_its_paint and tileset.behind(wall)[group] > BEHIND / 2)


def _salience(tileset: Tileset, group: int) -> float:
    """1 for a sprite on the floor or a tile of one colour, less for a texture, and least for a blemish."""
    materials = tileset.materials
    grounds = materials if tileset.floor is None else [tileset.floor]
    things = [other for other in tileset.groups if tileset.counts[other] > 1 and other not in grounds]
    contrasts = [middles(tileset.off(group, each), 0).max() for each in materials]
    contrasts += tileset.apart[group, things].tolist()
    if any(_is_a_piece(tileset, group, each) for each in materials if each not in grounds):
        kind = _ON_A_WALL
    elif _floor_under(tileset, group) is not None:
        kind = 1.0
    elif tileset.floor is not None and any(tileset.behind(each)[group] > 0.5 for each in materials):
        kind = _ON_A_WALL
    else:
        kind = 1 if border.median(_unevenness(tileset, group)) < _FILL else _TEXTURE
    return float(min(1, min(contrasts) / _FULL_CONTRAST) * kind)


def _with_lean(tileset: Tileset, end: End, has_a_square: bool) -> End:
    """The end with the lean of its colour and sprite. `has_a_square` says that some end fills its tile."""
    floor = _floor_under(tileset, end.group)
    rgb = tileset.colour(end.group, floor)
    hue, saturation, _ = colorsys.rgb_to_hsv(*rgb)
    names = [name for name, (low, high) in _HUES.items() if low < hue < high and saturation > _VIVID]
    name = "".join(names) or {"start": "green", "end": "red"}.get(role_of(rgb.tolist()), "")
    if _is_a_square(tileset, end.group):
        return end._replace(lean=_BY_COLOUR.get(name, 0), reason=name)
    chances = sprites.chances(tileset.crop(tileset.cell(end.group)))
    if floor is None and tileset.floor is not None:  # A player would stand on the floor.
        chances |= {"player": 0, "goal": chances["goal"] + chances["player"]}
    leans = {_NAMES[kind]: lean * chances[kind] for kind, lean in _BY_SPRITE.items()}
    leans[name] = _BY_COLOUR.get(name, 0) * (1 if name == "gold" else chances["plain"] + chances["lettering"])
    if floor is not None and has_a_square and name != "gold":
        leans["a piece that stands on the floor"] = _PIECE * chances["plain"]
    lean = sum(leans.values())
    end = end._replace(lean=lean, reason=max(leans, key=lambda reason: leans[reason] * lean))
    return _with_lettering(tileset, end) if chances["lettering"] > _MAY_BE_LETTERING else end


def _with_lettering(tileset: Tileset, end: End) -> End:
    """The end with the lean of the letter or word on its tile instead, if that names an end."""
    if _is_a_square(tileset, end.group):
        return end

    from mazeimg.readers import captions

    sign = captions.sign_on(tileset.crop(tileset.cell(end.group)))
    return end._replace(lean=_LETTERING * sign.lean, reason=sign.reason) if sign.text else end
