"""Adds what isn't wall or floor: the page round the maze, and the marks in and beside it."""

import cv2
import numpy as np

from mazeimg.core.picture import Array
from training import materials, props
from training.canvas import box, filled, grown, lay, stamp, stroked
from training.dice import Dice
from training.layouts import Layout
from training.materials import unlike
from training.painting import Look


def surroundings(dice: Dice, picture: Array, layout: Layout, look: Look) -> None:
    side, unit = len(picture), layout.corridor
    left, top, width, height = cv2.boundingRect(layout.inside)
    corners = np.array([(left, top), (left + width - 1, top + height - 1)], float)

    def around(low: float, high: float) -> Array:
        margins = dice.arrays.uniform(low, high, (2, 2)) if dice.chance(0.5) else dice.uniform(low, high)
        return box(*(corners + np.array([[-unit], [unit]]) * margins))

    page = picture.copy()
    match dice.pick(same=10, sheet=5, cut=3, blob=1, wall=2 * (layout.thickness > 0.4 * unit)):
        case "sheet":
            lay(page, materials.backdrop(dice, side, unit), ~filled(side, [around(0.2, 3)]))
        case "cut":
            page = materials.backdrop(dice, side, unit)
        case "blob":
            lay(
                page, materials.backdrop(dice, side, unit), ~grown(layout.inside, unit * dice.uniform(0.3, 2))
            )
        case "wall":
            lay(page, look.wall, ~layout.inside)
    if dice.chance(0.15):  # The picture ends here, and the reader has padded it.
        padding = dice.choice([materials.WHITE, materials.BLACK, look.wall, (look.wall + look.floor) / 2])
        lay(page, padding, ~filled(side, [around(0, dice.choice([0, 0.5, 2]))]))
    elif dice.chance(0.15):  # A frame.
        ink = dice.choice([look.wall, unlike(dice, look.floor)])
        lay(page, ink, stroked(side, [around(0.7, 3)], unit * dice.scale(0.06, 0.6), square=True))
    if dice.chance(0.06):  # The numbers of rows and columns, or a plot's axes.
        ink, size = unlike(dice, look.floor, by=120), unit * dice.uniform(0.5, 1.2)
        for along in np.arange(0, max(width, height), unit * dice.scale(1.3, 6))[:30]:
            number = props.writing(dice, str(dice.randrange(60)), ink, min(size, side / 8))
            stamp(page, number, corners[0] + (-1.3 * size, along))
            stamp(page, number, corners[1] + (-along, size))
    for _ in range(dice.choice([0, 0, 0, 1, 3])):  # Bars, buttons and panels.
        corner = dice.arrays.uniform(-0.3, 1, 2) * side
        far = corner + dice.sample([side * dice.scale(0.1, 2), unit * dice.uniform(1, 4)], 2)
        ends = corner.astype(int).tolist(), far.astype(int).tolist()
        cv2.rectangle(page, *ends, materials.any_colour(dice).tolist(), dice.choice([-1, -1, 1, 2]))
    clear = np.argwhere(grown(layout.inside[::4, ::4].copy(), unit / 3) == 0)[:, ::-1] * 4
    for _ in range(dice.choice([0, 0, 2, 4, 8]) if len(clear) else 0):
        at = dice.choice(clear)
        if dice.chance(0.55):
            ink = dice.choice([look.wall, unlike(dice, look.floor)])
            sprite = props.writing(dice, props.caption(dice), ink, min(unit * dice.scale(0.5, 3), side / 6))
            stamp(page, np.rot90(sprite) if dice.chance(0.15) else sprite, at)
        else:
            stamp(page, props.clip_art(dice, min(unit * dice.scale(1.5, 7), side / 2)), at)
    cv2.copyTo(page, ~layout.inside, picture)


def watermark(dice: Dice, picture: Array, unit: float) -> None:
    ink = dice.choice([materials.WHITE, np.full(3, 128.0)])
    words = props.writing(dice, props.caption(dice), ink, min(unit * dice.scale(0.8, 4), len(picture) / 6))
    words[..., 3] = words[..., 3] * dice.uniform(0.15, 0.4)
    for _ in range(dice.randint(1, 4)):
        stamp(picture, words, dice.arrays.uniform(0, len(picture), 2))


def marks(dice: Dice, picture: Array, layout: Layout, look: Look) -> Array:
    """Draws what may show an end, and returns its cover."""
    cover, unit = np.zeros_like(layout.wall), layout.corridor

    def colour(may_match: bool = True) -> Array:
        if may_match and dice.chance(0.2) and layout.thickness < 0.4 * unit:
            return look.wall
        bright = materials.vivid(dice)
        plain_to_see = min(abs(bright - other).max() for other in (look.floor, look.wall)) > 80
        return bright if plain_to_see and dice.chance(0.8) else unlike(dice, look.floor, look.wall)

    def kind() -> str:
        return dice.pick(
            dot=4,
            block=9 if layout.tiles else 4,
            sprite=4,
            letter=2,
            ring=1.5,
            star=1,
            ball=1.5,
            cross=0.5,
            arrow=1,
        )

    for gap, way in layout.doors:
        middle, size = gap.mean(0), unit * dice.scale(0.8, 3.2)
        beside = middle + way * (layout.thickness / 2 + size * dice.uniform(0.3, 0.9))
        match dice.pick(none=6, arrow=5, word=2, figure=2.5, marker=2.5, bar=2):
            case "arrow":
                ink = look.wall if dice.chance(0.3) else colour()
                stamp(picture, props.arrow(dice, ink, size, way * dice.choice([-1, 1])), beside, cover)
            case "word":
                word = props.writing(
                    dice, dice.choice(props.END_WORDS), colour(), unit * dice.uniform(0.6, 1.4)
                )
                reach = (
                    abs(way) @ word.shape[1::-1] / 2 + layout.thickness / 2 + unit * dice.uniform(0.1, 0.6)
                )
                stamp(picture, word, middle + way * reach, cover)
            case "figure":
                away = size * dice.uniform(0.1, 0.7)
                stamp(picture, props.clip_art(dice, 2 * size), beside + way * away, cover)
            case "marker":
                stamp(
                    picture,
                    props.marker(dice, kind(), colour(), unit * dice.uniform(0.5, 1.2)),
                    middle,
                    cover,
                )
            case "bar":
                bar = stroked(len(picture), [gap], max(layout.thickness, 0.12 * unit)) & ~layout.wall
                lay(picture, colour(may_match=False), bar)
                cover |= grown(bar, 0.12 * unit)
    spots = [at for at in layout.spots.round().astype(int) if min(at) >= 0 and max(at) < len(cover)]
    spots = [at for at in spots if not layout.wall[at[1], at[0]]]
    for at in dice.sample(spots, min(dice.choice([0, 0, 2, 2, 3, 5, 8]), len(spots))):
        shape, ink = kind(), colour()
        size = unit * dice.uniform(0.35, 0.75 if ink is look.wall else 1.15)
        if shape == "block" and ink is not look.wall:
            size = unit if dice.chance(0.6) else min(size, unit)
        shake = dice.arrays.normal(0, 0.08 * unit, 2) * (shape != "block")
        stamp(picture, props.marker(dice, shape, ink, size), at + shake, cover)
    if spots and dice.chance(0.35):  # A word or a figure, where a room has space for it.
        x, y = np.transpose(spots)
        floor = cv2.inRange(cv2.subtract(layout.inside, layout.wall), 128, 255)
        space = cv2.distanceTransform(floor, cv2.DIST_C, 3)[y, x]
        if space.max() > unit:
            word = props.writing(dice, dice.choice(props.END_WORDS), colour(), unit)
            sprite = word if dice.chance(0.4) else props.clip_art(dice, 3 * unit)
            stamp(
                picture, props.sized(sprite, 1.7 * min(space.max(), 2.4 * unit)), spots[space.argmax()], cover
            )
    if dice.chance(0.16 if look.style != "pen" else 0):  # Pick-ups. Pellets in every cell show no end.
        pellets = dice.chance(0.5)
        shape = dice.pick(dot=3, block=1, letter=1) if pellets else kind()
        size = dice.uniform(0.1, 0.33) * (1 + (shape == "letter")) if pellets else dice.uniform(0.45, 0.9)
        ink = colour() if pellets else unlike(dice, look.floor, look.wall)
        sprite = props.marker(dice, shape, ink, unit * size)
        for at in dice.sample(spots, min(int(len(spots) * (0.92 if pellets else 0.12)), 350)):
            stamp(picture, sprite, at, None if pellets else cover)
    return cover
