"""What happens to a picture on its way to us: a viewpoint, light, a lens, a sensor and JPEG."""

import cv2
import numpy as np

from mazeimg.core.picture import Array
from training.canvas import blurred, filled, lay, lit
from training.dice import Dice


def viewpoint(dice: Dice, side: int, photo: bool) -> Array | None:
    """A homography that keeps the middle of the picture and its scale there, or None for a straight view."""
    if not dice.chance(0.85 if photo else 0.05):
        return None
    angle = dice.uniform(-np.pi, np.pi) if dice.chance(0.25) else dice.gauss(0, 0.07)
    tilt = dice.way() * dice.scale(0.03, 0.55) / side * photo
    squeeze = np.eye(2) + dice.arrays.normal(0, 0.07, (2, 2)) * photo
    view = np.eye(3)
    view[:2, :2] = squeeze @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    view[2, :2] = tilt
    centre = np.array([[1, 0, side / 2], [0, 1, side / 2], [0, 0, 1]])
    return np.asarray(centre @ view @ np.linalg.inv(centre))


def lighting(dice: Dice, picture: Array) -> Array:
    side = len(picture)
    light = np.exp(dice.clouds(side, side * dice.scale(0.3, 1.5)) * dice.uniform(0.03, 0.25))
    if dice.chance(0.3):  # The shadow of a hand or a phone.
        shade = blurred(
            filled(side // 2, [dice.arrays.uniform(-0.15, 0.65, (4, 2)) * side]), dice.scale(0.7, 7)
        )
        light *= 1 - cv2.resize(shade, (side, side)) * np.float32(dice.uniform(0.15, 0.55) / 255)
    if dice.chance(0.2):  # Creases.
        light *= 1 + dice.uniform(0.03, 0.12) * abs(dice.clouds(side, side * dice.scale(0.08, 0.4)))
    if dice.chance(0.12):  # A screen's moire.
        y, x = np.indices((side, side), np.float32)
        across, down = dice.way() * dice.scale(0.3, 2.5)
        light *= 1 + dice.uniform(0.02, 0.08) * np.sin(
            x * across + y * down + 3 * dice.clouds(side, side / 2)
        )
    picture = lit(picture, light * dice.uniform(0.5, 1))
    if dice.chance(0.12):  # Glare on glass, tape or a screen.
        glare = (dice.clouds(side, side * dice.scale(0.1, 0.5)) - 0.8).clip(0, 1) * 255
        lay(picture, np.full(3, 255.0), glare, dice.uniform(0.2, 0.6))
    haze, cast = dice.uniform(0, 0.35), dice.arrays.uniform(0.82, 1.08, 3)
    return cv2.transform(
        picture, np.column_stack([np.diag(cast * (1 - haze)), cast * haze * dice.uniform(60, 220)])
    )


def degraded(dice: Dice, picture: Array, photo: bool, corridor: float) -> Array:
    if dice.chance(0.7 if photo else 0.2):
        picture = blurred(picture, dice.uniform(0.35, float(np.clip(0.09 * corridor, 0.45, 1.6))))
    if dice.chance(0.15):  # Sharpening, with its haloes.
        amount = dice.uniform(0.3, 1.2)
        picture = cv2.addWeighted(picture, 1 + amount, blurred(picture, 1.3), -amount, 0)
    if dice.chance(0.7 if photo else 0.07):
        noise = dice.clouds(len(picture), dice.choice([1, 1, 2])) * dice.scale(
            0.6, 1 + picture[::8, ::8].std() / 7
        )
        picture = cv2.add(picture, cv2.merge([noise] * 3), dtype=cv2.CV_8U)
    if dice.chance(0.45):
        quality = [cv2.IMWRITE_JPEG_QUALITY, dice.randint(35, 95)]
        picture = np.asarray(cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], cv2.IMREAD_COLOR))
    return picture
