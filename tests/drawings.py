"""Mazes drawn the way people draw them, and ways to spoil them, with the route known throughout."""

import io
import itertools
import math
import random
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image, ImageDraw
from scipy.spatial import KDTree

import mazeimg

BLACK, WHITE, GREEN, RED, BLUE = (0, 0, 0), (255, 255, 255), (0, 190, 40), (230, 20, 20), (30, 60, 230)
SKY = (60, 120, 200)


@dataclass
class Drawing:
    pixels: np.ndarray
    route: np.ndarray
    pitch: float
    inner_walls: list

    @property
    def ends(self):
        return {
            "start": tuple(self.route[0].round().astype(int)),
            "end": tuple(self.route[-1].round().astype(int)),
        }

    def is_followed_by(self, path):
        """Whether a path and the route stay within a cell of each other, loose ends aside."""
        along = np.r_[0, np.hypot(*np.diff(self.route, axis=0).T).cumsum()]
        route = np.column_stack([np.interp(np.arange(along[-1]), along, self.route[:, k]) for k in (0, 1)])
        tips = KDTree(self.route[[0, -1]])
        return all(
            ((KDTree(b).query(a)[0] < 0.78 * self.pitch) | (tips.query(a)[0] < 1.6 * self.pitch)).all()
            for a, b in ((route, path), (path, route))
        )


def _square_cells(cols, rows):
    return [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for y in range(rows) for x in range(cols)]


def _hex_cells(cols, rows):
    corners = [(math.sin(k * math.pi / 3) / 3**0.5, -math.cos(k * math.pi / 3) / 3**0.5) for k in range(6)]
    return [
        [(x + y % 2 / 2 + dx, y * 3**0.5 / 2 + dy) for dx, dy in corners]
        for y in range(rows)
        for x in range(cols)
    ]


def _round_cells(rings):
    def arc(radius, first, last):
        return [
            (radius * math.sin(k * math.tau / 96), -radius * math.cos(k * math.tau / 96))
            for k in range(first, last + (1 if last > first else -1), 1 if last > first else -1)
        ]

    cells = []
    for ring in range(2, rings + 2):
        span = 8 if ring < 4 else 4
        cells += [arc(ring + 1, k, k + span) + arc(ring, k + span, k) for k in range(0, 96, span)]
    return [*cells[::-1], arc(2, 0, 95)]


def draw(
    shape="square",
    size=(12, 9),
    pitch=34,
    wall=3,
    seed=1,
    gaps="both",
    ink=BLACK,
    paper=WHITE,
    margin=2.5,
    palette=None,
):
    """A perfect maze from its first cell to its last. A round one ends in its centre."""
    rng = random.Random(seed)
    cells = (
        _round_cells(size[1] - 3)
        if shape == "round"
        else {"square": _square_cells, "hex": _hex_cells}[shape](*size)
    )
    owners = {}
    for index, corners in enumerate(cells):
        for a, b in itertools.pairwise([*corners, corners[0]]):
            key = tuple(sorted((round(x, 3) + 0.0, round(y, 3) + 0.0) for x, y in (a, b)))
            owners.setdefault(key, []).append(index)
    between = {}
    for segment, pair in owners.items():
        between.setdefault(tuple(pair), []).append(segment)
    links = {index: [] for index in range(len(cells))}
    for a, b in (pair for pair in between if len(pair) == 2):
        links[a].append(b)
        links[b].append(a)
    last, parents, stack = len(cells) - 1, {0: None}, [0]
    while stack:
        fresh = [cell for cell in links[stack[-1]] if cell not in parents and stack[-1] != last]
        if fresh:
            cell = rng.choice(fresh)
            parents[cell] = stack[-1]
            stack.append(cell)
        else:
            stack.pop()
    doors = {cell: between.pop(tuple(sorted((cell, up)))) for cell, up in parents.items() if up is not None}
    opened = {"both": [0, last], "first": [0], "none": []}[gaps]
    for cell in opened[: 1 if shape == "round" else 2]:
        outer = sorted(
            between[cell,], key=lambda segment: (segment[0][1] + segment[1][1]) * (-1 if cell else 1)
        )
        between[cell,] = {"square": outer[1:], "hex": outer[2:], "round": []}[shape]

    low = np.min([corner for corners in cells for corner in corners], axis=0)

    def place(points):
        return (np.array(points) - low + margin) * pitch + wall / 2

    route, cell = [np.mean(cells[last], axis=0)], last
    while cell:
        route.append(np.mean(doors[cell], axis=(0, 1)))
        cell = parents[cell]
        route.append(np.mean(cells[cell], axis=0))
    extent = (
        place(np.max([corner for corners in cells for corner in corners], axis=0)) + margin * pitch + wall / 2
    )
    fine = 3
    image = Image.new("RGB", tuple((extent.round().astype(int) * fine).tolist()), paper)
    pen = ImageDraw.Draw(image)
    for segments in between.values():
        for segment in segments:
            ends = place(segment) * fine
            colour = palette[int(ends[0, 0] / image.width * len(palette))] if palette else ink
            pen.line(ends.ravel().tolist(), colour, round(wall * fine))
            for x, y in ends:
                pen.circle((x, y), wall * fine / 2 - 0.5, colour)
    inner = [place(segment) for pair, segments in between.items() if len(pair) == 2 for segment in segments]
    return Drawing(np.array(image.reduce(fine)), place(route[::-1]) - 0.5, pitch, inner)


def woven(seed, size=10, pitch=30, tube=18):
    """Outlined corridors that pass under each other, open at the top left and the bottom right."""
    rng, parents, stack, legs = random.Random(seed), {(0, 0): None}, [(0, 0)], []
    ways, crossed = {(0, 0): {(0, -1)}}, set()
    while stack:
        x, y = here = stack[-1]
        steps = [(dx, dy, 1) for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1))]
        steps += [(dx, dy, 2) for dx, dy, _ in steps if ways.get((x + dx, y + dy)) == {(dy, dx), (-dy, -dx)}]
        steps = [
            (dx, dy, far)
            for dx, dy, far in steps
            if (to := (x + far * dx, y + far * dy)) not in parents and min(to) >= 0 and max(to) < size
        ]
        if not steps or here in crossed:
            stack.pop()
            continue
        dx, dy, far = rng.choice(steps)
        to = x + far * dx, y + far * dy
        crossed |= {(x + dx, y + dy)} - {to}
        ways[here].add((dx, dy))
        parents[to], ways[to] = here, {(-dx, -dy)}
        legs.append((far, here, to))
        stack.append(to)
    last = size - 1, size - 1
    legs += [(1, (0, -0.5), (0, 0)), (1, last, (size - 1, size - 0.5))]
    image = Image.new("RGB", ((size + 3) * pitch,) * 2, WHITE)
    pen = ImageDraw.Draw(image)
    for layers in ((2, 1), (1,)):  # First all outlines and floors, then those on top once more.
        for half, colour in ((tube / 2 + 1, BLACK), (tube / 2 - 1, WHITE)):
            for far, *ends in legs:
                low, high = (np.sort(ends, axis=0) + 2) * pitch
                if far in layers and (len(layers) == 2 or colour == WHITE):
                    pen.rectangle([*(low - half), *(high + half - 1)], colour)
    for x, y in crossed:
        middle, along = (np.array([x, y]) + 2) * pitch, np.abs(next(iter(ways[x, y])))
        for side in (-1, 1):
            centre, extent = middle + side * tube / 2 * along[::-1], tube / 2 * along + 1
            pen.rectangle([*(centre - extent), *(centre + extent - 1)], BLACK)
    pixels = np.array(image)
    pixels[: round(1.55 * pitch)] = pixels[round((size + 1.45) * pitch) :] = 255
    route = [last]
    while parents[route[-1]]:
        route.append(parents[route[-1]])
    return Drawing(pixels, (np.array(route[::-1], float) + 2) * pitch, pitch, [])


def tiles(seed, wall, floor, size=(9, 7), tile=24):
    """Speckled walls as wide as the corridors, closed all round."""
    maze = mazeimg.generate(size, seed=seed)
    route = mazeimg.find_path(maze.mask, maze.start, maze.end)[1:-1]
    is_floor = np.pad(maze.mask[1:-1, 1:-1], 1).repeat(tile, 0).repeat(tile, 1)[..., None]
    speckles = np.random.default_rng(seed).normal(1, 0.1, is_floor.shape)
    pixels = np.where(is_floor, floor, wall * speckles).clip(0, 255).astype(np.uint8)
    return Drawing(pixels, (route + 0.5) * tile, tile, [])


def line_to_follow(seed, pitch=45, width=14):
    """A branching black line on white, as a robot follows."""
    maze = mazeimg.generate((7, 6), seed=seed)
    pixels = np.full((14 * pitch, 16 * pitch, 3), 255, np.uint8)
    for first, last in (maze.steps + 1) * pitch:
        cv2.line(pixels, first.tolist(), last.tolist(), BLACK, width, cv2.LINE_AA)
    route = mazeimg.find_path(maze.mask, maze.start, maze.end)[1:-1]
    return Drawing(pixels, (route + 1.0) * pitch, width, [])


def in_a_window(drawing):
    pixels = np.pad(drawing.pixels, ((92, 60), (60, 60), (0, 0)), constant_values=221)
    pixels[60:92, 60:-60] = 255
    cv2.putText(pixels, "Maze game - level 1", (70, 82), cv2.FONT_HERSHEY_PLAIN, 1, (110, 110, 110))
    return replace(drawing, pixels=pixels, route=drawing.route + np.array([60, 92]))


def _pen(drawing, paint):
    image = Image.fromarray(drawing.pixels)
    paint(ImageDraw.Draw(image))
    return replace(drawing, pixels=np.array(image))


def marked(drawing, start=GREEN, end=RED, radius=0.28, hollow=False, shift=((0, 0), (0, 0))):
    def paint(pen):
        for centre, colour in zip(
            drawing.route[[0, -1]] + np.array(shift) * drawing.pitch, (start, end), strict=True
        ):
            if colour is not None:
                pen.circle(centre.tolist(), radius * drawing.pitch, None if hollow else colour, colour, 2)

    return _pen(drawing, paint)


def filled_in(drawing):
    """With the first and the last cell in colour, under their walls."""
    pixels, half = drawing.pixels.copy(), round(drawing.pitch / 2)
    for (x, y), colour in zip(drawing.route[[0, -1]].astype(int), ((0, 0, 255), (255, 0, 0)), strict=True):
        cell = pixels[max(y - half, 0) : y + half, max(x - half, 0) : x + half]
        np.minimum(cell, np.array(colour, np.uint8), out=cell)
    return replace(drawing, pixels=pixels)


def answered(drawing, colour=RED, width=0.2, dashed=False):
    """With the route drawn in, as on an answer key."""

    def paint(pen):
        for first, last in itertools.pairwise(drawing.route):
            tip = first + 0.7 * (last - first) if dashed else last
            pen.line([*first, *tip], colour, round(width * drawing.pitch))
            pen.circle(first.tolist(), width * drawing.pitch / 2 - 1, colour)

    return _pen(drawing, paint)


def cracked(drawing, width=0.14):
    paper = tuple(drawing.pixels[0, 0].tolist())

    def paint(pen):
        for a, b in drawing.inner_walls[::3]:
            half = (b - a) / np.linalg.norm(b - a) * width * drawing.pitch / 2
            pen.line([*((a + b) / 2 - half), *((a + b) / 2 + half)], paper, 9)

    return _pen(drawing, paint)


def faded(drawing, shade=215):
    """With every fifth wall nearly gone, as where a pen skips."""

    def paint(pen):
        for a, b in drawing.inner_walls[::5]:
            stretch = [*(a + 0.1 * (b - a)), *(a + 0.9 * (b - a))]
            pen.line(stretch, WHITE, 9)
            pen.line(stretch, (shade,) * 3, 3)

    return _pen(drawing, paint)


def blotted(drawing, count):
    """With the pen left to rest on some walls."""

    def paint(pen):
        for wall in drawing.inner_walls[5::9][:count]:
            pen.circle(wall.mean(axis=0).tolist(), 0.24 * drawing.pitch, BLACK)

    return _pen(drawing, paint)


def captioned(drawing):
    def paint(pen):
        (x0, y0), (x1, y1) = drawing.route[[0, -1]]
        style = {"fill": BLACK, "font_size": 0.7 * drawing.pitch, "anchor": "mm"}
        pen.text((x0, y0 - 1.1 * drawing.pitch), "START", **style)
        pen.text((x1, y1 + 1.1 * drawing.pitch), "FINISH", **style)
        pen.text((drawing.pixels.shape[1] * 0.6, 0.9 * drawing.pitch), "Help the mouse get home", **style)

    return _pen(drawing, paint)


def framed(drawing, inset=1.5):
    height, width = drawing.pixels.shape[:2]
    at = inset * drawing.pitch
    return _pen(drawing, lambda pen: pen.rectangle((at, at, width - at, height - at), None, BLACK, 3))


def on_page(drawing):
    """On a larger page, with a title bar, a table and a piece of clip art."""
    height, width = drawing.pixels.shape[:2]
    pixels = cv2.copyMakeBorder(drawing.pixels, 60, 190, 0, 170, cv2.BORDER_REPLICATE)

    def paint(pen):
        pen.rectangle((0, 0, width + 170, 36), (40, 70, 150))
        pen.text((12, 8), "Puzzle of the day", WHITE, font_size=20)
        for row, column in itertools.product(range(3), range(7)):
            x, y = 30 + 60 * column, height + 80 + 45 * row
            pen.rectangle((x, y, x + 60, y + 45), None, BLACK, 2)
        pen.circle((width + 70, 200), 60, (250, 200, 30), BLACK, 3)
        pen.arc((width + 35, 170, width + 105, 240), 20, 160, BLACK, 3)

    return _pen(replace(drawing, pixels=pixels, route=drawing.route + np.array([0, 60])), paint)


def among_columns(drawing):
    """With running text all round, as in a newspaper."""
    height, width = drawing.pixels.shape[:2]
    page, rng = Image.new("RGB", (2 * width, 2 * height), WHITE), random.Random(0)
    words = ["the", "council", "met", "on", "a", "rainy", "morning", "and", "agreed", "to", "widen", "roads"]
    for y in range(4, page.height, 16):
        ImageDraw.Draw(page).text((6, y), " ".join(rng.choices(words, k=60)), BLACK, font_size=14)
    page.paste(Image.fromarray(drawing.pixels), (width // 3, height // 4))
    return replace(drawing, pixels=np.array(page), route=drawing.route + np.array([width // 3, height // 4]))


def warped(drawing, degrees=0, tilt=0.0):
    height, width = drawing.pixels.shape[:2]
    turn = np.vstack([cv2.getRotationMatrix2D((0, 0), degrees, 1), [0, tilt / height, 1]])
    corners = cv2.perspectiveTransform(
        np.array([[[0.0, 0], [width, 0], [0, height], [width, height]]]), turn
    )[0]
    turn = np.array([[1, 0, -corners[:, 0].min()], [0, 1, -corners[:, 1].min()], [0, 0, 1]]) @ turn
    size = np.ptp(corners, axis=0).astype(int).tolist()
    pixels = cv2.warpPerspective(drawing.pixels, turn, size, borderMode=cv2.BORDER_REPLICATE)
    return replace(drawing, pixels=pixels, route=cv2.perspectiveTransform(drawing.route[None], turn)[0])


def wavy(drawing):
    """As if drawn by hand."""
    ys, xs = np.indices(drawing.pixels.shape[:2], np.float32)

    def sway(across):
        return 0.45 * drawing.pitch * np.sin(across / drawing.pitch / 1.7)

    pixels = cv2.remap(drawing.pixels, xs + sway(ys), ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return replace(drawing, pixels=pixels, route=drawing.route - np.outer(sway(drawing.route[:, 1]), (1, 0)))


def shaded(drawing, noise=4):
    """Light that fades across the sheet, a shadow with a soft edge, a colour cast, blur and grain."""
    ys, xs = np.indices(drawing.pixels.shape[:2]) / max(drawing.pixels.shape)
    light = (0.9 - 0.35 * xs) * (1 - 0.4 / (1 + np.exp(-40 * (ys + 0.4 * xs - 0.6))))
    pixels = cv2.GaussianBlur(drawing.pixels * 0.8 + 50, (0, 0), 0.8) * light[..., None] * (1, 0.93, 0.8)
    pixels += np.random.default_rng(0).normal(0, noise, pixels.shape)
    return replace(drawing, pixels=pixels.clip(0, 255).astype(np.uint8))


def glared(drawing, at, radius):
    """A dull print with a soft spot that washes the ink out."""
    ys, xs = np.indices(drawing.pixels.shape[:2])
    glare = np.exp(-((np.hypot(xs - at[0], ys - at[1]) / radius) ** 4) / 4)[..., None]
    return replace(drawing, pixels=(0.85 * drawing.pixels * (1 - glare) + 255 * glare).astype(np.uint8))


def dusty(drawing):
    pixels = drawing.pixels.copy()
    pixels[np.random.default_rng(0).random(pixels.shape[:2]) < 0.003] = 0
    return replace(drawing, pixels=pixels)


def compressed(drawing, quality=30):
    buffer = io.BytesIO()
    Image.fromarray(drawing.pixels).save(buffer, "JPEG", quality=quality)
    return replace(drawing, pixels=np.array(Image.open(buffer)))


def two_toned(drawing):
    return replace(drawing, pixels=np.where(drawing.pixels > 150, 255, 0).astype(np.uint8))


def on_table(drawing, colour=(120, 80, 40)):
    """The sheet on a table with a grain."""
    pixels = cv2.copyMakeBorder(drawing.pixels, 120, 120, 120, 120, cv2.BORDER_CONSTANT)
    grain = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 150, pixels.shape[:2]), (0, 0), 7, sigmaY=1)
    pixels[:] = (grain[..., None] + colour).clip(0, 255)
    pixels[120:-120, 120:-120] = drawing.pixels
    return replace(drawing, pixels=pixels, route=drawing.route + 120)


def ruled(drawing, spacing, shade):
    """On squared paper."""
    pixels = drawing.pixels.copy()
    for lines in (pixels[1::spacing], pixels[:, 1::spacing]):
        np.minimum(lines, np.array(shade, np.uint8), out=lines)
    return replace(drawing, pixels=pixels)


def with_arrows(drawing, colour=BLACK, poke=0.0):
    def paint(pen):
        first, last = drawing.route[[0, -1]]
        for tip in (
            first - (0, (0.6 - poke) * drawing.pitch),
            last + np.array([0, (1.8 - poke) * drawing.pitch]),
        ):
            for tail in ((0, 1.2), (0.25, 0.35), (-0.25, 0.35)):
                pen.line([*tip, *(tip - np.array(tail) * drawing.pitch)], colour, 3)

    return _pen(drawing, paint)


def with_clip_art(drawing):
    """A coloured figure with a black outline before each gap."""

    def paint(pen):
        for centre, way, colour in zip(
            drawing.route[[0, -1]], (-1, 1), ((170, 120, 70), (250, 210, 40)), strict=True
        ):
            x, y = centre + np.array([0, way * 1.65 * drawing.pitch])
            pen.circle((x, y), 0.9 * drawing.pitch, colour, BLACK, 2)
            for side in (-1, 1):
                pen.circle((x + side * 0.3 * drawing.pitch, y), 0.15 * drawing.pitch, WHITE, BLACK, 2)

    return _pen(drawing, paint)


def lettered(drawing, letters, places):
    def paint(pen):
        for letter, place in zip(letters, places, strict=False):
            pen.text(place.tolist(), letter, BLACK, anchor="mm", font_size=0.55 * drawing.pitch)

    return _pen(drawing, paint)


def closed(seed, **style):
    return draw(seed=seed, gaps="none", **style)


KINDS = {
    "plain": lambda seed: draw(seed=seed),
    "no margin": lambda seed: draw(seed=seed, margin=0),
    "small": lambda seed: draw(seed=seed, size=(4, 4), pitch=90, wall=8, margin=0.6),
    "fine": lambda seed: draw(seed=seed, size=(60, 45), pitch=7.3, wall=1.5),
    "round": lambda seed: draw("round", seed=seed),
    "round in two tones": lambda seed: two_toned(draw("round", seed=seed, wall=1.3)),
    "hexagonal": lambda seed: draw("hex", seed=seed),
    "free-form": lambda seed: wavy(draw(seed=seed)),
    "rotated": lambda seed: warped(draw(seed=seed), 27),
    "in perspective": lambda seed: warped(draw(seed=seed, pitch=50), -8, 0.45),
    "hairline": lambda seed: draw(seed=seed, wall=0.7, pitch=41.3),
    "thick walls": lambda seed: warped(draw(seed=seed, wall=16), 3),
    "pale": lambda seed: draw(seed=seed, ink=(215, 215, 215), pitch=33.3),
    "yellow": lambda seed: compressed(draw(seed=seed, ink=(250, 220, 0), wall=4), 70),
    "many colours": lambda seed: draw(seed=seed, palette=[BLACK, RED, BLUE, GREEN, (240, 160, 0)]),
    "black and pale": lambda seed: draw(seed=seed, palette=[BLACK, BLACK, (190, 190, 190), BLACK]),
    "light on dark": lambda seed: compressed(draw(seed=seed, ink=WHITE, paper=(20, 25, 60)), 60),
    "light on dark, round": lambda seed: draw("round", seed=seed, ink=(90, 255, 200), paper=BLACK),
    "jpeg": lambda seed: compressed(draw(seed=seed, wall=2), 15),
    "uneven light": lambda seed: shaded(draw(seed=seed)),
    "photo": lambda seed: compressed(shaded(warped(draw(seed=seed, pitch=60, wall=4), 11, 0.25), 6), 60),
    "dust": lambda seed: dusty(draw(seed=seed)),
    "cracks": lambda seed: cracked(draw(seed=seed)),
    "cracks in two tones": lambda seed: two_toned(cracked(draw(seed=seed, wall=4))),
    "faded walls": lambda seed: compressed(faded(draw(seed=seed)), 85),
    "two blots": lambda seed: blotted(draw(seed=seed, pitch=50, wall=9), 2),
    "many blots": lambda seed: blotted(draw(seed=seed, pitch=50, wall=9), 10),
    "captions": lambda seed: captioned(draw(seed=seed)),
    "frame": lambda seed: framed(draw(seed=seed)),
    "far frame with captions": lambda seed: framed(captioned(draw(seed=seed, margin=3)), 0.2),
    "small in a far frame": lambda seed: framed(draw(seed=seed, size=(5, 5), pitch=56, wall=6), 0.2),
    "framed on a page": lambda seed: on_page(framed(draw(seed=seed, size=(7, 7), pitch=46, wall=11), 0.2)),
    "captions in a frame on a page": lambda seed: on_page(
        framed(captioned(draw(seed=seed, size=(7, 4), pitch=86, wall=13)), 0.2)
    ),
    "few white lines on blue": lambda seed: marked(
        closed(seed, size=(7, 5), pitch=61, wall=3.6, ink=WHITE, paper=SKY, margin=0), radius=0.21
    ),
    "thick light walls": lambda seed: draw(
        seed=seed, size=(5, 5), pitch=74, wall=29.6, ink=WHITE, paper=BLACK
    ),
    "white on blue": lambda seed: compressed(draw(seed=seed, pitch=44, wall=4.4, ink=WHITE, paper=SKY), 90),
    "white on blue, mottled": lambda seed: compressed(
        draw(seed=seed, pitch=23, wall=5.8, ink=WHITE, paper=SKY), 50
    ),
    "markers that fill hexagons": lambda seed: marked(closed(seed, shape="hex", pitch=22), radius=0.38),
    "markers that fill the corner cells": lambda seed: filled_in(
        closed(seed, size=(9, 9), pitch=60.4, wall=1.2, margin=0)
    ),
    "markers in the corners of a coloured floor": lambda seed: marked(
        closed(seed, wall=13, ink=WHITE, paper=SKY, margin=0), radius=0.15
    ),
    "pale markers": lambda seed: marked(closed(seed), (200, 255, 200), (255, 195, 205)),
    "page": lambda seed: on_page(captioned(draw(seed=seed))),
    "among columns of text": lambda seed: shaded(among_columns(draw(seed=seed))),
    "round among columns of text": lambda seed: compressed(among_columns(draw("round", seed=seed)), 70),
    "on a table": lambda seed: shaded(warped(on_table(draw(seed=seed, margin=1.5)), 5)),
    "tight on a dark table": lambda seed: shaded(on_table(draw(seed=seed, margin=0.6), (30, 30, 35))),
    "hairlines on a table": lambda seed: shaded(
        warped(on_table(draw(seed=seed, wall=1.2), (40, 40, 45)), 9, 0.2)
    ),
    "squared paper": lambda seed: shaded(
        ruled(draw(seed=seed, ink=(60, 60, 70), wall=2), 17, (190, 210, 235))
    ),
    "tiles": lambda seed: ruled(draw(seed=seed, wall=16, pitch=34, ink=(90, 90, 90)), 17, (200, 200, 200)),
    "narrow corridors": lambda seed: warped(draw(seed=seed, wall=23), 4),
    "arrows": lambda seed: with_arrows(draw(seed=seed)),
    "arrows in the gaps": lambda seed: with_arrows(draw(seed=seed), poke=0.5),
    "red arrows in the gaps": lambda seed: with_arrows(draw(seed=seed), RED, 0.5),
    "clip art at the gaps": lambda seed: with_clip_art(draw(seed=seed, margin=3)),
    "tight frame": lambda seed: framed(draw(seed=seed), 1.9),
    "round in a frame": lambda seed: framed(draw("round", seed=seed)),
    "two blue markers": lambda seed: marked(closed(seed), BLUE, BLUE),
    "tiny markers": lambda seed: marked(closed(seed), radius=0.09),
    "markers over the walls": lambda seed: marked(closed(seed), radius=0.56),
    "markers on a coloured floor": lambda seed: compressed(marked(closed(seed, paper=(250, 230, 140))), 70),
    "S and E in the gaps": lambda seed: lettered(
        maze := draw(seed=seed), "SE", maze.route[[0, -1]] + [(0, -15), (0, 15)]
    ),
    "letters on the way": lambda seed: lettered(maze := draw(seed=seed), "ABCDEGS", maze.route[6::10]),
    "tiny and soft": lambda seed: draw(seed=seed, pitch=5.4, wall=1.2, margin=1),
    "markers": lambda seed: marked(closed(seed)),
    "markers in a photo": lambda seed: compressed(shaded(marked(closed(seed, pitch=50))), 60),
    "markers against thin walls": lambda seed: compressed(marked(closed(seed, wall=1.2), radius=0.47), 80),
    "markers in the walls' colour": lambda seed: marked(closed(seed), BLACK, BLACK),
    "black markers against walls": lambda seed: marked(closed(seed), BLACK, BLACK, 0.47),
    "hollow markers": lambda seed: marked(closed(seed), BLACK, BLACK, hollow=True),
    "hollow coloured markers": lambda seed: marked(closed(seed), hollow=True),
    "markers on coloured walls": lambda seed: marked(closed(seed, ink=BLUE)),
    "a red marker on red walls": lambda seed: marked(closed(seed, ink=RED)),
    "markers outside": lambda seed: marked(draw(seed=seed), shift=((0, -1.3), (0, 1.3))),
    "markers in the gaps": lambda seed: marked(draw(seed=seed), radius=0.45, shift=((0, -0.5), (0, 0.5))),
    "a gap and a marker": lambda seed: marked(draw(seed=seed, gaps="first"), None, RED),
    "markers, light on dark": lambda seed: marked(closed(seed, ink=WHITE, paper=BLACK)),
}
