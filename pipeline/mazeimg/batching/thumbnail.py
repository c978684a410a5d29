"""The small picture that stands for a result in the gallery."""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from mazeimg import overlaying as overlay
from mazeimg.core.candidate import WIDE
from mazeimg.core.maze import Attempt
from mazeimg.core.picture import Picture, Point
from mazeimg.output.report import Outcome
from mazeimg.solution import Solution

SIDE = 240

_BADGE = 10
"""The radius of a mark."""
_MOST_NUMBERED = 30
"""More badges would hide the maze. The full picture has them all."""
_CANDIDATE, _DOUBT = "#0060ff", "#ff9500"


def of(attempt: Attempt, outcome: Outcome) -> bytes:
    """The thumbnail of a file that opened. Marks are drawn anew, since the full picture's would be specks."""
    picture, record = outcome.picture, outcome.record
    assert attempt.picture is not None
    if picture is None or "ends" in record["files"]:
        picture, candidate = attempt.picture, attempt.candidate
        picture = picture if candidate is None else overlay.backdrop_of(picture, candidate)
    doubted = [doubt["at"] for doubt in record["doubts"] if doubt["at"]]
    return encode(picture, outcome.solution, record.get("candidates", ()), doubted, attempt.picture.size)


def encode(
    picture: Picture,
    solution: Solution | None,
    candidates: Sequence[Point] = (),
    doubted: Sequence[Point] = (),
    original: tuple[int, int] | None = None,
) -> bytes:
    """A JPEG whose longer side is `SIDE`. The points are pixels of the original, if `picture` is enlarged."""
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
    if candidates or doubted:
        image = _marked(image, original or picture.size, candidates, doubted)
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=75)
    return buffer.getvalue()


def _marked(
    image: Image.Image, size: tuple[int, int], candidates: Sequence[Point], doubted: Sequence[Point]
) -> Image.Image:
    """With a numbered badge on each candidate and a ring round each doubt, in a margin that holds them."""
    sheet = Image.new("RGB", (image.width + 2 * _BADGE, image.height + 2 * _BADGE), "white")
    sheet.paste(image, (_BADGE, _BADGE))
    pen = ImageDraw.Draw(sheet)

    def place(point: Point) -> tuple[float, float]:
        x, y = (_BADGE + (point[k] + 0.5) * image.size[k] / size[k] for k in (0, 1))
        return x, y

    for point in doubted:
        pen.circle(place(point), _BADGE, outline=_DOUBT, width=3)
    for number, point in reversed(list(enumerate(candidates[:_MOST_NUMBERED], 1))):
        pen.circle(place(point), _BADGE, fill=_CANDIDATE, outline="white")
        pen.text(place(point), str(number), "white", anchor="mm", font_size=14, stroke_width=0.3)
    return sheet
