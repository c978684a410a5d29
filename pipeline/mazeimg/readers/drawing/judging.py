"""How much a guess looks like a maze."""

import numpy as np

from mazeimg.core.masks import dilate
from mazeimg.readers.drawing import ink as inks
from mazeimg.readers.drawing import outline, plan

_FIELD = 0.4


def quality(view: inks.Canvas, ink: inks.Ink, seen: plan.Plan) -> float:
    """A maze has more floor than wall, an outer wall, and walls whose edges are those of the picture."""
    area = np.count_nonzero(seen.inside)
    walls = seen.walls & seen.inside
    edges = view.contrast[outline.rim_of(walls)]
    if not edges.size:
        return 0.0
    within = view.contrast[seen.inside][::7]
    crisp = float((edges > 0.3 * np.quantile(within, 0.97)).mean())
    quality = min(1, (1 - np.count_nonzero(walls) / area) / 0.36) ** 2.5 * min(1, crisp / 0.85) ** 1.5
    sharp = seen.inside & (view.contrast >= 0.5 * np.quantile(within, 0.999))
    explained = float(dilate(outline.rim_of(ink.walls), 2 * max(view.scale, 1.5))[sharp].mean())
    if seen.sealed:
        quality *= (1 - seen.open_share) * (area / walls.size) ** 0.05 * min(1, explained / 0.85) ** 2
    else:  # A field has no shape to go by.
        quality *= _FIELD * explained**3
    return float(quality * (0.9 if ink.light else 1))
