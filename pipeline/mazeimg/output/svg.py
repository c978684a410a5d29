"""The solved picture as SVG: the route is a vector over the picture, which is embedded."""

from __future__ import annotations

import base64

import cv2
import numpy as np

from mazeimg import overlaying
from mazeimg.core.board import WIDE
from mazeimg.output import files
from mazeimg.overlaying import line as lines
from mazeimg.solution import Solution

_TOLERANCE = 1 / 50
"""How far the simplified line may stray from the traced one, in line widths."""


def encode(solution: Solution, color: overlaying.Colour | None = None, scale: int = 1) -> bytes:
    maze = solution.maze
    picture, estimated = overlaying.backdrop(maze), maze.board.estimated
    line = lines.trace(maze, solution.path, None if color is None else overlaying.as_rgb(color))
    width, height = picture.size
    kind = "jpeg" if picture.format == "JPEG" and estimated else "png"
    embedded = base64.b64encode(files.encode(picture, f".{kind}")).decode()
    points = (line.points + 0.5).astype(np.float32)
    corners = points if maze.via else cv2.approxPolyDP(points, line.width * _TOLERANCE, False).reshape(-1, 2)
    crisp = "" if estimated else ' style="image-rendering:pixelated"'
    dots = "".join(
        f'<circle cx="{x + 0.5:.2f}" cy="{y + 0.5:.2f}" r="{radius:.2f}" fill="#{bytes(fill).hex()}"/>\n'
        for (x, y), radius, fill in (line.dots() if maze.board.corridor >= WIDE else [])
    )
    radius, thickness = overlaying.ring_size(maze)
    rings = "".join(
        f'<circle cx="{x + 0.5}" cy="{y + 0.5}" r="{radius:.2f}" fill="none" '
        f'stroke="#{bytes(overlaying.RING).hex()}" stroke-width="{thickness:.2f}"/>\n'
        for x, y in (doubt.at for doubt in maze.doubts if doubt.at)
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width * scale}" height="{height * scale}" viewBox="0 0 {width} {height}">\n'
        f'<image width="{width}" height="{height}"{crisp} '
        f'xlink:href="data:image/{kind};base64,{embedded}"/>\n'
        f'<polyline fill="none" stroke="#{bytes(line.rgb).hex()}" stroke-width="{line.width:.2f}" '
        'stroke-linecap="round" stroke-linejoin="round" '
        f'points="{" ".join(f"{x:.2f},{y:.2f}" for x, y in corners.tolist())}"/>\n{dots}{rings}</svg>\n'
    ).encode()
