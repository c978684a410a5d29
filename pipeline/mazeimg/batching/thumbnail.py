"""The small picture that stands for a result in the gallery."""

from __future__ import annotations

import io
from dataclasses import replace

import numpy as np
from PIL import Image

from mazeimg import overlaying as overlay
from mazeimg.core.candidate import WIDE
from mazeimg.core.picture import Picture
from mazeimg.solution import Solution

SIDE = 240


def encode(picture: Picture, solution: Solution | None) -> bytes:
    """A JPEG of a solved or tinted picture, whose longer side is `SIDE`."""
    # Every few pixels are enough, however large the maze. An even step would meet only its pillars.
    step = max(picture.size) // (3 * SIDE) | 1
    image = replace(picture, data=np.ascontiguousarray(picture.data[::step, ::step])).image()
    if (
        image.has_transparency_data
        and (image := image.convert("RGBA")).getchannel("A").getextrema()[0] != 255
    ):
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    width, height = (max(1, side * SIDE // max(picture.size)) for side in picture.size)
    image = image.convert("RGB").resize((width, height), Image.Resampling.BOX, reducing_gap=1)
    if solution is not None and solution.maze.candidate.corridor < WIDE and max(picture.size) > SIDE / 2:
        # A route one pixel wide would fade into the walls.
        route = np.zeros((height, width), bool)
        points = solution.path[:: max(1, max(picture.size) // SIDE)]
        xs, ys = (points * image.size // solution.picture.size).T
        route[ys, xs] = True
        for corner in ((0, 0), (1, 0), (0, 1)):
            image.paste(overlay.GREEN, corner, Image.fromarray(route))
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=75)
    return buffer.getvalue()
