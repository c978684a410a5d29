"""Classify: pixels become a passable mask, by a given rule or as candidates for an automatic one."""

from __future__ import annotations

import numpy as np

from mazeimg.errors import UsageError
from mazeimg.model import Floor, Passable
from mazeimg.picture import Picture, channel
from mazeimg.stages.classify import rules


def given_floor(picture: Picture, passable: Passable) -> Floor:
    """The floor by a rule, a mask or a function, exactly as given."""
    if isinstance(passable, str | int):
        rule = str(passable).strip()
        if picture.typed and picture.typed.digits and rule in ("0", "1"):
            return Floor(picture.data == int(rule), rule)
        return Floor(rules.apply(rules.parse(rule), picture), rule)
    name = "mask"
    if callable(passable):
        colours = picture.colours()
        rgba = np.dstack([colours[..., :3], channel(colours, "a")])
        name, passable = "function", passable(rgba)
    mask = np.asarray(passable, bool)
    if mask.shape != picture.data.shape[:2]:
        raise UsageError(
            f"the passable {name} must give the shape {picture.data.shape[:2]}, not {mask.shape}"
        )
    return Floor(mask, name)
