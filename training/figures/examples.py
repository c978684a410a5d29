"""Draws one labelled figure from a seed, cropped as the reader crops it."""

import string
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.picture import Array
from mazeimg.readers.captions.kinds import KINDS, squared
from training import camera, materials, props
from training.canvas import box, filled, grown, lay, plain, stamp, stroked
from training.dice import Dice
from training.figures.icons import DRAWN, THEMES

WORDS = ("Start", "Finish", "End", "Goal", "In", "Out", "Exit", "Enter", "Home", "Ziel", "Fin", "Meta", "Go")
SMALLEST = {"nothing": 5, "lettering": 8, "arrow": 10}  # In pixels. A sprite takes 18.


class Example(NamedTuple):
    picture: Array
    kind: int
    heading: Array
    """Where an arrow points, and zero for the other kinds."""


def example(dice: Dice, icons: dict[str, list[Array]], scraps: list[Array]) -> Example:
    if dice.chance(0.13):
        scrap = np.rot90(dice.choice(scraps), dice.randrange(4))[..., dice.sample(range(3), 3)]
        return Example(squared(np.ascontiguousarray(scrap)), KINDS.index("nothing"), np.zeros(2))
    paper = materials.pale(dice) if dice.chance(0.65) else materials.any_colour(dice)
    ink = materials.dark(dice) if paper.mean() > 150 and dice.chance(0.5) else materials.unlike(dice, paper)
    kind, angle = dice.pick(icon=58, arrow=18, lettering=12, nothing=12), dice.gauss(0, 7)
    if kind == "icon":
        theme = dice.choices(list(THEMES), [weight for _, weight, *_ in THEMES.values()])[0]
        kind, sprite = THEMES[theme][0], restyled(dice, dice.choice(icons[theme]), ink)
        if kind == "goal" and dice.chance(0.08):
            sprite = group(dice, [restyled(dice, icon, ink) for icon in dice.choices(icons[theme], k=4)])
        angle += 90 * dice.randrange(4) * (kind == "vehicle" and dice.chance(0.2))
    elif kind == "arrow":
        sprite = on_badge(dice, outlined(dice, arrow(dice), ink), paper, ink, 0.1)
        angle = dice.uniform(0, 360) if dice.chance(0.5) else 90 * dice.randrange(4)
    elif kind == "lettering":
        text = lettering(dice)
        sprite = on_badge(dice, written(dice, text, ink), paper, ink, 0.2)
        angle += dice.choice([90, -90, dice.uniform(-60, 60)]) * (len(text) > 1 and dice.chance(0.35))
    else:
        sprite, angle = nothing(dice, paper, ink), dice.choice([0, 0, angle, angle, dice.uniform(0, 360)])
    if kind in ("arrow", "lettering", "nothing") and dice.chance(0.35):
        sprite = by_hand(dice, sprite)
    heading = np.array([np.cos(np.radians(angle)), -np.sin(np.radians(angle))]) * (kind == "arrow")
    picture = in_scene(dice, turned(sprite, angle), paper, ink, SMALLEST.get(kind, 18))
    if kind == "nothing" and dice.chance(0.3):  # A window on a part of it, such as a corridor's corner.
        top, left = (dice.randrange(side // 2 + 1) for side in picture.shape[:2])
        picture = picture[top:, left:][: len(picture) // 2 + 1, : picture.shape[1] // 2 + 1]
    return Example(squared(picture), KINDS.index(kind), heading)


def restyled(dice: Dice, icon: Array, ink: Array) -> Array:
    """The icon as it is, or as line art, with outlines, in other colours or as a game's pixel art."""
    icon = icon[:, :: dice.choice([1, -1])].copy()
    if not icon[..., :3].any():
        return props.inked(icon[..., 3], ink)
    if dice.chance(0.25):
        icon[..., :3] = icon[..., dice.choices(range(3), k=3)]
    style = dice.pick(plain=4, lines=1.7, outlines=2.3, pixels=2)
    if style == "pixels":
        coarse = props.sized(icon, dice.scale(9, 28))
        coarse[..., :3] = cv2.resize(icon, coarse.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)[
            ..., :3
        ]
        coarse[..., 3] = 255 * (coarse[..., 3] > 140)
        return cv2.resize(coarse, icon.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    if style != "plain":
        icon = np.pad(icon, ((3, 3), (3, 3), (0, 0)))
        edges = cv2.dilate(cv2.Canny(icon, 100, 220), np.ones((dice.randint(1, 3),) * 2, np.uint8))
        if style == "lines":
            icon[..., :3] = 255
        icon[edges > 0] = (0, 0, 0, 255)
    return icon


def group(dice: Dice, sprites: list[Array]) -> Array:
    """Four sprites in one row or two, like a meal or a street."""
    boxed = [np.pad(cv2.resize(sprite, (44, 44)), ((2, 2), (2, 2), (0, 0))) for sprite in sprites]
    return np.hstack(boxed) if dice.chance(0.4) else np.vstack([np.hstack(boxed[:2]), np.hstack(boxed[2:])])


def written(dice: Dice, text: str, ink: Array) -> Array:
    """Text that may be bolder, wider or narrower than its font, or in a game's coarse pixels."""
    cover = np.pad(props.writing(dice, text, ink, 60)[..., 3], 5)
    cover = grown(cover, dice.choice([0, 0, 0, 1, 2, 3]))
    size = round(cover.shape[1] * dice.scale(0.75, 1.4)), len(cover)
    if dice.chance(0.15):
        zoom = dice.uniform(9, 16) / len(cover)
        cover = cv2.inRange(cv2.resize(cover, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), 90, 255)
    return props.inked(cv2.resize(cover, size, interpolation=cv2.INTER_NEAREST), ink)


def arrow(dice: Dice) -> Array:
    """The cover of an arrow that points to the right."""
    neck = dice.uniform(-0.4, 0.65)
    head = min((1 - neck) * dice.scale(0.35, 1.2), 0.95)
    shaft, width = head * dice.uniform(0.12, 0.62), dice.scale(1.5, 12)
    bulge = dice.choice([0.5, 0.5, dice.uniform(0.45, 0.8)])  # A pen's barbs are often curved.
    upper = np.array([(neck, -head), ((neck + 1) / 2, -head * bulge), (1, 0)])
    barbs = np.vstack([upper, upper[1::-1] * (1, -1)])
    notched = np.vstack([barbs, (neck + (1 - neck) * dice.choice([0, 0, 0.35]), 0)])
    along = np.linspace(-1, 1, 12)
    stem = np.column_stack([along, dice.gauss(0, 0.15) * dice.chance(0.3) * (1 - along) ** 2])
    polygons, lines = {
        "block": ([barbs, box(np.array([-1, -shaft]), np.array([neck + 0.05, shaft]))], []),
        "headed": ([notched], [stem[:-1]]),
        "pen": ([], [barbs, stem[: dice.choice([12, 12, 11])]]),
        "dashed": ([], [barbs, stem[:2], stem[4:6], stem[8:10]]),
        "triangle": ([notched * (1, dice.uniform(0.75, 1))], []),
        "chevrons": ([], [barbs - (0.5 * count, 0) for count in range(dice.choice([1, 1, 2]))]),
    }[dice.pick(block=4, headed=3, pen=4, dashed=0.5, triangle=2, chevrons=1)]
    polygons, lines = ([DRAWN * (0.5 + 0.42 * part) for part in parts] for parts in (polygons, lines))
    return filled(DRAWN, polygons) | stroked(DRAWN, lines, width)


def lettering(dice: Dice) -> str:
    if dice.chance(0.45):
        return dice.choice("SSSEEFGABZ" if dice.chance(0.6) else string.ascii_letters + string.digits)
    text = dice.choice(WORDS) if dice.chance(0.7) else props.caption(dice)[:12]
    return dice.choice([text, text.upper(), text.lower()])


def nothing(dice: Dice, paper: Array, ink: Array) -> Array:
    """A plain marker, a texture, a smudge or a piece of a maze."""
    match dice.pick(marker=6, texture=0.5, smudge=1, walls=3, arcs=1):
        case "marker":
            marker = props.marker(dice, dice.pick(dot=5, block=3, ring=2, ball=2, cross=0.5), ink, DRAWN)
            if dice.chance(0.3):
                marker = props.sized(marker, dice.scale(5, 14))
                marker[..., 3] = 255 * (marker[..., 3] > 128)
            return cv2.resize(marker, (DRAWN, round(DRAWN * dice.choice([1, 1, dice.scale(0.15, 1)]))))
        case "texture":
            grain = dice.clouds(DRAWN, dice.scale(1, 40), dice.scale(1, 40)) * dice.scale(5, 90) + 128
            return props.inked(grain.clip(0, 255).astype(np.uint8), ink)
        case "smudge":
            radius = np.hypot(*np.indices((DRAWN, DRAWN)) - DRAWN / 2) / DRAWN
            return props.inked(np.uint8(255) * (radius + dice.clouds(DRAWN, 30) * 0.05 < 0.3), ink)
        case "arcs":
            angles = dice.uniform(0, 7) + np.linspace(0, dice.uniform(0.5, 3), 12)
            lines = [np.column_stack([np.cos(angles), np.sin(angles)]) * 40 + 48]
            lines.append(np.array([lines[0][dice.randrange(12)], (48, 48)]))
            return props.inked(stroked(DRAWN, lines[: dice.randint(1, 2)], dice.scale(1, 10)), ink)
    return props.inked(walls(dice, DRAWN, dice.choice([1, 1, 2, 2, 3, 4, 6])), ink)


def walls(dice: Dice, side: int, cells: int) -> Array:
    """The cover of random walls on a square lattice."""
    pitch = 0.84 * side / cells
    posts = [np.array(post) for post in np.ndindex(cells + 1, cells + 1)]
    lines = [
        np.array([post, post + step]) for post in posts for step in np.eye(2) if max(post + step) <= cells
    ]
    kept = dice.sample(lines, dice.randint(len(lines) // 3, (len(lines) + 1) // 2))
    width = pitch * dice.scale(0.04, 0.5)
    return stroked(side, [line * pitch + 0.08 * side for line in kept], width, dice.chance(0.7))


def outlined(dice: Dice, cover: Array, ink: Array) -> Array:
    """A shape in ink, which may have a filling of another colour."""
    sprite = props.inked(cover, ink)
    if dice.chance(0.3):
        filling = dice.choice([materials.any_colour, materials.vivid, materials.pale])(dice)
        sprite[grown(cover, -dice.randint(2, 4)) > 128, :3] = filling
    return sprite


def on_badge(dice: Dice, sprite: Array, paper: Array, ink: Array, share: float) -> Array:
    """The sprite, in that share of cases on a disc or a plate."""
    if not dice.chance(share):
        return sprite
    sprite = props.sized(turned(sprite, 0), DRAWN * dice.uniform(0.45, 0.75))
    badge = props.marker(dice, dice.pick(dot=1, block=1), materials.unlike(dice, ink, paper), DRAWN)
    face = np.ascontiguousarray(badge[..., :3])
    stamp(face, sprite, np.full(2, DRAWN / 2))
    spare = (DRAWN - len(sprite)) // 2 - 10 if sprite.shape[1] > 2 * len(sprite) else 0
    return np.dstack([face, badge[..., 3]])[spare : DRAWN - spare]


def by_hand(dice: Dice, sprite: Array) -> Array:
    """The sprite, bent as an unsteady hand would draw it."""
    sprite = np.pad(sprite, ((8, 8), (8, 8), (0, 0)), "edge")
    sprite[:8, :, 3] = sprite[-8:, :, 3] = sprite[:, :8, 3] = sprite[:, -8:, 3] = 0
    height, width = sprite.shape[:2]
    y, x = (
        along + dice.clouds(max(height, width), 35)[:height, :width] * dice.uniform(1, 3.5)
        for along in np.indices((height, width), np.float32)
    )
    return cv2.remap(sprite, x, y, cv2.INTER_LINEAR)


def turned(sprite: Array, angle: float) -> Array:
    """The sprite, turned anticlockwise by so many degrees and cropped to what it covers."""
    height, width = sprite.shape[:2]
    side = int(np.hypot(height, width)) + 2
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
    turn[:, 2] += (side - width) / 2, (side - height) / 2
    sprite = cv2.warpAffine(sprite, turn, (side, side))
    left, top, width, height = cv2.boundingRect(cv2.inRange(sprite[..., 3].copy(), 40, 255))
    return sprite[top : top + height, left : left + width] if width else sprite


def in_scene(dice: Dice, sprite: Array, paper: Array, ink: Array, smallest: int) -> Array:
    """A crop round the sprite, on paper that may show grain and nearby walls, as a camera saw it."""
    size = dice.scale(smallest, 80) if dice.chance(0.35 if smallest > 12 else 0.6) else 80
    size = min(size * max(1, max(sprite.shape[:2]) / min(sprite.shape[:2]) / 2), 90)
    sprite = props.sized(sprite, size)
    side = round(size * dice.choice([1.2, dice.uniform(1.02, 1.7)]))
    picture = plain(side, paper)
    if dice.chance(0.25):
        grain = (dice.clouds(side, dice.scale(1, 30), dice.scale(1, 30)) * 60 + 100).clip(0, 255)
        lay(picture, materials.any_colour(dice), grain.astype(np.uint8), dice.uniform(0.05, 0.4))
    if dice.chance(0.35):
        frame = box(
            *(side * (np.array([[0, 0], [1, 1]]) + dice.arrays.uniform(-0.15, 0.1, (2, 2)) * [[1], [-1]]))
        )
        sides = dice.sample([frame[at : at + 2] for at in range(4)], dice.randint(1, 4))
        colour = ink if dice.chance(0.5) else materials.any_colour(dice)
        lay(picture, colour, stroked(side, sides, side * dice.scale(0.015, 0.15), square=True))
    # One at the picture's edge has no margin on that side.
    stamp(picture, sprite, side * (0.5 + dice.arrays.normal(0, dice.choice([0.015, 0.05]), 2)))
    if is_photo := dice.chance(0.2):
        picture = camera.lighting(dice, picture)
    picture = camera.degraded(dice, picture, is_photo, size / 8)
    if dice.chance(0.7):
        top, left = ((max(sprite.shape[:2]) - length) // 2 for length in sprite.shape[:2])
        picture = picture[top : side - top, left : side - left]
    return picture
