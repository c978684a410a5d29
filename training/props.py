"""Small things in a scene, each as an RGBA sprite: markers, arrows, words and clip art."""

import string

import cv2
import numpy as np
from PIL import Image

from mazeimg.core.picture import Array
from training import assets
from training.canvas import box, filled, lit, plain, stroked
from training.dice import Dice

DRAWN = 48  # Props are drawn this many pixels wide, then resized.
END_WORDS = ("S", "F", "E", "A", "B", "X", "G", "Start", "START", "End", "END", "Finish", "IN", "OUT", "Exit")


def inked(cover: Array, colour: Array) -> Array:
    sprite = np.empty((*cover.shape, 4), np.uint8)
    sprite[..., :3], sprite[..., 3] = colour, cover
    return sprite


def sized(sprite: Array, longest: float) -> Array:
    size = np.maximum(np.round(np.array(sprite.shape[1::-1]) * longest / max(sprite.shape[:2])), 2)
    return cv2.resize(sprite, size.astype(int).tolist(), interpolation=cv2.INTER_AREA)


def writing(dice: Dice, words: str, colour: Array, height: float) -> Array:
    mask = dice.choice(assets.fonts()).getmask(words, "L")
    cover = np.array(Image.frombytes("L", mask.size, bytes(mask)))
    return sized(inked(cover, colour), max(cover.shape) * height / 28)


def caption(dice: Dice) -> str:
    letters = dice.choice(
        [string.ascii_lowercase, string.ascii_uppercase, string.ascii_letters + string.digits]
    )
    return " ".join("".join(dice.choices(letters, k=dice.randint(2, 7))) for _ in range(dice.randint(1, 4)))


def clip_art(dice: Dice, size: float) -> Array:
    sprite = dice.choice(assets.sprites())
    if dice.chance(0.25):  # As in a colouring book.
        edges = cv2.Canny(cv2.multiply(sprite, cv2.merge([sprite[..., 3]] * 4), scale=1 / 255), 120, 240)
        edges = cv2.dilate(edges, np.ones((dice.randint(2, 4),) * 2, np.uint8))
        sprite = cv2.merge([cv2.bitwise_not(edges)] * 3 + [sprite[..., 3] | edges])
    return sized(sprite, size)


def arrow(dice: Dice, colour: Array, size: float, way: Array) -> Array:
    neck, head, shaft = dice.uniform(-0.2, 0.4), dice.uniform(0.3, 0.6), dice.uniform(0.05, 0.25)
    turn = np.array([way, (-way[1], way[0])]) * 0.46 * DRAWN
    tip = np.array([(neck, -head), (1, 0), (neck, head)]) @ turn + DRAWN / 2
    tail = box(np.array([-1, -shaft]), np.array([neck, shaft])) @ turn + DRAWN / 2
    match dice.pick(solid=5, head=2, pen=2):
        case "solid":
            cover = filled(DRAWN, [tip, tail])
        case "head":
            cover = filled(DRAWN, [tip])
        case _:
            cover = stroked(DRAWN, [tip, np.array([tail[0], tip[1]])], dice.uniform(2, 5))
    return sized(inked(cover, colour), size)


def marker(dice: Dice, kind: str, colour: Array, size: float) -> Array:
    if kind == "sprite":
        return clip_art(dice, size)
    if kind == "letter":
        return sized(writing(dice, dice.choice(END_WORDS[:7]), colour, DRAWN), size)
    if kind == "arrow":
        return arrow(dice, colour, size, np.array(dice.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])))
    angles = np.linspace(0, 2 * np.pi, 11 if kind == "star" else 25)
    reach = np.resize([0.48, 0.22], 11) if kind == "star" else 0.42 if kind == "ring" else 0.49
    outline = DRAWN * (0.5 + (np.array([np.sin(angles), -np.cos(angles)]) * reach).T) - 0.5
    if kind == "block":
        cover = np.full((DRAWN, DRAWN), 255, np.uint8)
    elif kind == "cross":
        cover = stroked(DRAWN, [outline[[3, 15]], outline[[9, 21]]], dice.uniform(4, 10))
    else:
        cover = stroked(DRAWN, [outline], dice.uniform(4, 9)) if kind == "ring" else filled(DRAWN, [outline])
    sprite = inked(cover, colour)
    if kind == "ball":
        y, x = np.indices(cover.shape) / DRAWN
        sprite[..., :3] = lit(plain(DRAWN, colour + 20), 1.4 - 1.5 * np.hypot(x - 0.35, y - 0.35))
    if kind in ("block", "dot") and dice.chance(0.2):
        sprite[cv2.erode(cover, np.ones((7, 7), np.uint8), borderValue=0) == 0, :3] = dice.choice([0, 0, 255])
    return sized(sprite, size)
