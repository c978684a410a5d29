"""The reader of drawings and photos."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from mazeimg.core.candidate import Candidate
from mazeimg.core.options import Options
from mazeimg.core.picture import Picture
from mazeimg.readers.drawing import ink as inks
from mazeimg.readers.drawing.judging import quality
from mazeimg.readers.drawing.surveying import survey


def fits(picture: Picture, options: Options) -> bool:
    return True


def offer(picture: Picture, options: Options) -> Iterator[Candidate]:
    view = inks.canvas(picture)
    for series in inks.candidates(view):
        for ink in series:
            seen = survey(view, ink, [])
            if seen is not None and seen.middle.any():
                outside = ~seen.inside
                yield Candidate(
                    ~seen.walls,
                    "auto",
                    view.grid,
                    seen.corridor / view.scale,
                    seen.spots,
                    outside.view if seen.sealed else None,
                    estimated=True,
                    wall_chance=seen.walls.astype(np.float32),
                    merit=quality(view, ink, seen),
                    final=False,
                )
