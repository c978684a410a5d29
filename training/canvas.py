"""Drawing on 8-bit pictures. A cover is one channel that says how much of each pixel is covered."""

from collections.abc import Sequence

import cv2
import numpy as np

from mazeimg.core.picture import Array

FRACTION_BITS = 4  # OpenCV takes points as integers, here in sixteenths of a pixel.


def fixed(lines: Sequence[Array]) -> list[Array]:
    return [(line * (1 << FRACTION_BITS)).astype(np.int32) for line in lines]


def kernel(width: float, square: bool = False) -> Array:
    size = max(round(width), 1)
    return cv2.getStructuringElement(
        cv2.MORPH_RECT if square or size < 4 else cv2.MORPH_ELLIPSE, (size, size)
    )


def grown(cover: Array, by: float) -> Array:
    """The cover with so many pixels added all round or, if negative, taken away."""
    return (cv2.dilate if by > 0 else cv2.erode)(cover, kernel(2 * round(abs(by)) + 1, square=True))


def stroked(side: int, lines: Sequence[Array], width: float, square: bool = False) -> Array:
    """The cover of polylines. Those under a pixel wide come out paler."""
    cover = np.zeros((side, side), np.uint8)
    if square:
        cv2.polylines(cover, fixed(lines), False, 255, 1, cv2.LINE_8, FRACTION_BITS)
        return cv2.dilate(cover, kernel(width, square=True))
    # OpenCV's smooth lines are about a pixel wider than asked.
    ink = 255 * min(width, 1)
    cv2.polylines(cover, fixed(lines), False, ink, max(round(width - 1), 1), cv2.LINE_AA, FRACTION_BITS)
    return cover


def filled(side: int, polygons: Sequence[Array]) -> Array:
    cover = np.zeros((side, side), np.uint8)
    for polygon in fixed(polygons):
        cv2.fillPoly(cover, [polygon], 255, cv2.LINE_8, FRACTION_BITS)
    return cover


def box(corner: Array, far_corner: Array) -> Array:
    """A rectangle as a closed polyline."""
    (left, top), (right, bottom) = corner, far_corner
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], float)


def shifted(cover: Array, by: Array) -> Array:
    return cv2.warpAffine(cover, np.array([[1.0, 0, by[0]], [0, 1, by[1]]]), cover.shape[1::-1])


def blurred(picture: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(picture, (0, 0), sigma)


def rounded(cover: Array, width: float) -> Array:
    """The cover with its corners rounded off over about that width."""
    return cv2.inRange(cv2.blur(cover, (int(width) | 1,) * 2), 128, 255)


def plain(side: int, colour: Array) -> Array:
    row = np.empty((1, side, 3), np.uint8)
    row[:] = np.clip(colour, 0, 255)
    return row.repeat(side, 0)


def lay(picture: Array, paint: Array, cover: Array, opacity: float | Array = 1.0) -> None:
    """Paints a colour, or a picture of the same size, through the cover."""
    share = cover * np.float32(opacity / 255)
    paint = plain(len(picture), paint) if paint.ndim == 1 else paint
    picture[:] = cv2.blendLinear(paint, picture, share, 1 - share)


def lit(picture: Array, light: Array) -> Array:
    """The picture times a factor for each pixel."""
    return cv2.multiply(picture, cv2.merge([light.astype(np.float32)] * 3), dtype=cv2.CV_8U)


def stamp(picture: Array, sprite: Array, centre: Array, cover: Array | None = None) -> None:
    """Puts an RGBA sprite on the picture, and adds it to the cover."""
    left, top = np.round(centre - np.array(sprite.shape[1::-1]) / 2 + 0.5).astype(int)
    place = np.s_[max(top, 0) : max(top + len(sprite), 0), max(left, 0) : max(left + sprite.shape[1], 0)]
    height, width = picture[place].shape[:2]
    if height and width:
        part = sprite[max(-top, 0) :, max(-left, 0) :][:height, :width]
        lay(picture[place], np.ascontiguousarray(part[..., :3]), part[..., 3])
        if cover is not None:
            cover[place] = np.maximum(cover[place], part[..., 3])
