"""The corridor width and the outline of a floor with wide corridors."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from mazeimg.core.candidate import Candidate, Spot
from mazeimg.core.picture import Picture, grey_palette
from mazeimg.readers.drawing import ink as inks
from mazeimg.readers.drawing.surveying import survey


def measured(candidate: Candidate) -> Candidate:
    """A candidate of exact pixels with its corridor width, and its outline and openings if it has any."""
    view = inks.canvas(Picture(candidate.floor.view(np.uint8), grey_palette(2)))
    walls = ~view.grid.sample(candidate.floor) if view.scale >= 1 else view.rgb[..., 0] < 235
    drop = cv2.merge([walls * np.uint8(255)] * 3)
    seen = survey(view, inks.Ink(walls, drop, 128, False, 0), [])
    if seen is None or not seen.sealed:
        return candidate
    inside = seen.inside
    spots = [spot for spot in candidate.spots if spot.kind == "marker"]
    for spot in seen.spots:
        x, y = view.grid.centres(np.array([spot.at]))[0].tolist()
        if spot.kind != "marker" and candidate.floor[y, x]:
            spots.append(Spot((x, y), spot.kind))
    return replace(
        candidate,
        corridor=seen.corridor / view.scale,
        spots=tuple(spots),
        outside=lambda: ~view.grid.spread(inside),
    )
