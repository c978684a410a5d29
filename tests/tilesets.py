"""Tile pictures for the tests: a level as rows of text, drawn in several styles and surroundings."""

import io
import random

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

LEVEL = """
S..#.....#.
.#.#.##..#.
.#...#.~...
.###.#.##.#
*..#.*..#..
##.###.##.#
.*...~....G
""".split()  # noqa: SIM905
STEPS = {"U": (0, -1), "D": (0, 1), "L": (-1, 0), "R": (1, 0)}


def random_level(seed, width=11, height=9):
    """Scattered walls, with the ends in two corners. It may have no path."""
    rows = np.where(np.random.default_rng(seed).random((height, width)) < 0.27, "#", ".")
    rows[0, 0], rows[-1, -1] = "S", "G"
    return ["".join(row) for row in rows]


def open_level(seed, width=17, height=14):
    """A few straight walls and the ends, all in the left part of an empty floor."""
    chance, rows = random.Random(seed), np.full((height, width), ".")
    for _ in range(4):
        x, y = chance.randrange(1, 7), chance.randrange(1, height - 4)
        rows[y, x : x + 4] = rows[y : y + 3, x] = "#"
    rows[0, chance.randrange(8)], rows[-1, chance.randrange(8)] = "S", "G"
    return ["".join(row) for row in rows]


def fewest_steps(level):
    """By a plain search. None where there is no path."""
    cells = {(x, y): symbol for y, row in enumerate(level) for x, symbol in enumerate(row)}
    queue = [at for at in cells if cells[at] == "S"]
    steps = {queue[0]: 0}
    for x, y in queue:
        for dx, dy in STEPS.values():
            if cells.get(near := (x + dx, y + dy), "#") in ".*G" and near not in steps:
                steps[near] = steps[x, y] + 1
                queue.append(near)
    return next((steps[at] for at in steps if cells[at] == "G"), None)


def walked(level, moves):
    """The symbols that moves from the start enter."""
    y = next(number for number, row in enumerate(level) if "S" in row)
    x, entered = level[y].index("S"), ""
    for move in moves:
        x, y = x + STEPS[move][0], y + STEPS[move][1]
        entered += level[y][x]
    return entered


def drawn(level, style, side=32):
    chance = random.Random(1)
    image = Image.new("RGB", (side * len(level[0]), side * len(level)))
    for y, row in enumerate(level):
        for x, symbol in enumerate(row):
            image.paste(style(symbol, side, chance, (x, y)), (x * side, y * side))
    return image


def with_thing(tile, symbol):
    """The tile with a green or a red disc for an end, or a coin."""
    colour, size = {"S": ("#10c020", 0.3), "G": ("#e01010", 0.3), "*": ("gold", 0.15)}.get(symbol, ("", 0))
    if size:
        ImageDraw.Draw(tile).circle((tile.width / 2, tile.height / 2), size * tile.width, colour)
    return tile


def blocks(symbol, side, chance, at):
    return Image.new("RGB", (side, side), {"#": "navy", ".": "wheat", "S": "lime", "G": "red"}[symbol])


def on_paper(symbol, side, chance, at):
    """Blocks whose floor has the page's colour, as an array's plot has."""
    return Image.new("RGB", (side, side), {"#": "black", ".": "white", "S": "lime", "G": "red"}[symbol])


def ruled(symbol, side, chance, at):
    """A pathfinding toy: filled cells on a grid of thin lines."""
    fills = {"#": "#14323c", "~": "darkorange", "S": "#10c020", "G": "#e01010"}
    tile = Image.new("RGB", (side, side), fills.get(symbol, "white"))
    ImageDraw.Draw(tile).line((0, side, 0, 0, side, 0), "#a0c8e6")
    return with_thing(tile, symbol) if symbol == "*" else tile


def bricks(symbol, side, chance, at):
    """A dark dungeon with a chequered floor, whose walls are turned at random."""
    floor = ("#30303a", "#3a3a46")[sum(at) % 2]
    tile = Image.new("RGB", (side, side), {"#": "#8a5a40", "~": "#2060d0"}.get(symbol, floor))
    for course in range(4 * (symbol == "#")):
        top, joint = course * side / 4, (1 + 2 * (course % 2)) * side / 4
        ImageDraw.Draw(tile).line((side, top, 0, top, joint, top, joint, top + side / 4), "#50301e", 2)
    return with_thing(tile.rotate(90 * chance.randrange(4)), symbol)


def painted(symbol, side, chance, at):
    """Sand, rock and water, of which no two tiles are alike."""
    colour = np.array({"#": (90, 100, 95), "~": (40, 110, 200)}.get(symbol, (215, 190, 140)))
    grain = np.random.default_rng(chance.randrange(1000)).normal(chance.uniform(0.92, 1.08), 0.04, (6, 6, 1))
    tile = Image.fromarray((colour * grain).clip(0, 255).astype(np.uint8))
    return with_thing(tile.resize((side, side), Image.Resampling.BICUBIC), symbol)


def forest(symbol, side, chance, at):
    """Round trees that stand on squares of grass."""
    tile = Image.new("RGB", (side, side), "#2878c8" if symbol == "~" else "#d2e6a0")
    ImageDraw.Draw(tile).line((0, side, 0, 0, side, 0), "#c0d890")
    if symbol == "#":
        ImageDraw.Draw(tile).circle((side / 2, side / 2), 0.42 * side, "#1e4628")
    return with_thing(tile, symbol)


def in_a_window(image):
    """With a title bar, a score panel and a desktop round it."""
    desktop = ImageOps.colorize(Image.linear_gradient("L"), "#301060", "#d070b0")
    screen = desktop.resize((image.width + 150, image.height + 170))
    pen, font = ImageDraw.Draw(screen), ImageFont.load_default(16)
    pen.rectangle((51, 23, 56 + image.width, 110 + image.height), "#1450a0")
    pen.rectangle((54, 55, 53 + image.width, 106), "#101018")
    pen.text((70, 30), "Dungeon", "white", font)
    pen.text((64, 72), "Score 1200     Lives 3", "white", font)
    screen.paste(image, (54, 107))
    return screen


def as_a_plot(image):
    """Stretched between axes, with a title, ticks and a colour bar."""
    page = Image.new("RGB", (640, 480), "white")
    page.paste(image.resize((437, 371), Image.Resampling.BOX), (70, 50))
    page.paste(Image.linear_gradient("L").resize((18, 371)), (545, 50))
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(14)
    pen.rectangle((69, 49, 507, 421), outline="black")
    pen.text((240, 20), "Grid world, step 0", "black", font)
    for number in range(0, 10, 2):
        pen.text((86 + 40 * number, 430), str(number), "black", font)
        pen.text((50, 62 + 40 * number), str(number), "black", font)
    return page


def compressed(image, quality=75):
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return Image.open(buffer)


def as_a_jpeg(image):
    """Enlarged by a fraction, and compressed."""
    return compressed(image.resize((round(image.width * 1.37), round(image.height * 1.37))))


def terminal(rows):
    image = Image.new("RGB", (16 * len(rows[0]) + 130, 28 * len(rows) + 50), "#201828")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(21)
    for y, row in enumerate(rows):
        for x, symbol in enumerate(row):
            pen.text((20 + 16 * x, 34 + 28 * y), symbol, "#dddddd", font, anchor="ms")
    return image
