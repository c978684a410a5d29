"""Where a scene's walls, openings and floor lie, before anything has a colour."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from scipy import ndimage

from mazeimg.core.picture import Array
from mazeimg.making import grids, shaped
from training.canvas import box, filled, grown, rounded, stroked
from training.dice import Dice


@dataclass
class Layout:
    """Lengths and points are in pixels of a square canvas."""

    wall: Array
    inside: Array
    corridor: float
    thickness: float
    spots: Array
    """Points in the middle of the floor."""
    doors: list[tuple[Array, Array]] = field(default_factory=list)
    """Each opening's polyline, and the direction out of it."""
    strokes: list[Array] = field(default_factory=list)
    """The walls as polylines, where they are lines."""
    rules: list[Array] = field(default_factory=list)
    """The borders of all cells or tiles."""
    route: Array | None = None
    tiles: tuple[Array, int] | None = None
    """The top left corner and the side of a tile, where the maze is made of them."""
    ground: Array | None = None
    """All but the roads, where the walls are a background that goes on beyond the maze."""


def corner_for(dice: Dice, side: int, size: Array) -> Array:
    """A place for a maze's top left corner. A large maze runs off the canvas."""
    return np.asarray(
        np.round((side - size) / 2 + dice.arrays.uniform(-0.5, 0.5, 2) * (abs(side - size) + side / 8))
    )


def cells_across(dice: Dice, side: int, pitch: float) -> tuple[int, int]:
    across = side * (dice.uniform(0.2, 0.45) if dice.chance(0.13) else dice.uniform(0.45, 1.15)) / pitch
    return max(round(across), 3), max(round(across * dice.scale(0.7, 1.4)), 3)


def figure(dice: Dice, cols: int, rows: int) -> Array:
    """Which cells a maze in an outline has: a flower's, or those of blocks that lone corridors join."""
    y, x = np.indices((rows, cols))
    if dice.chance(0.5):
        offsets = (x + 0.5) / cols - 0.5 + 1j * ((y + 0.5) / rows - 0.5)
        reach = 0.47 + 0.1 * np.sin(dice.randint(2, 5) * np.angle(offsets) + dice.uniform(0, 6))
        return np.asarray(abs(offsets) < reach)
    kept = np.zeros((rows, cols), bool)
    middles = [(dice.randrange(cols), dice.randrange(rows)) for _ in range(dice.randint(2, 4))]
    for (left, top), (right, bottom) in zip(middles, middles[1:] + middles[:1], strict=True):
        kept |= (abs(x - left) < cols * dice.uniform(0.2, 0.4)) & (
            abs(y - top) < rows * dice.uniform(0.2, 0.4)
        )
        kept |= (y == top) & ((x - left) * (x - right) <= 0) | (x == right) & ((y - top) * (y - bottom) <= 0)
    return kept


def carved(dice: Dice, shape: str, cols: int, rows: int) -> shaped.Shaped:
    if shape == "round":
        grid = grids.make(shape, max(cols // 2, 2))
    elif shape == "hex" and dice.chance(0.5):
        grid = grids.make(shape, cols // 2 + 1)
    else:
        grid = grids.make(shape, cols * 7 // 4 if shape == "triangle" else cols, rows)
    if shape == "rect" and min(cols, rows) > 6 and dice.chance(0.22):
        parts = ndimage.label(figure(dice, cols, rows))[0]
        grid = grid.only(parts.ravel() == np.bincount(parts[parts > 0]).argmax())
    algorithm = dice.pick(dfs=5, prim=1, kruskal=2, wilson=1)
    ends = dice.pick(corners=3, random=5, center=1)
    return shaped.carve(grid, dice, algorithm=algorithm, ends=ends, loops=dice.choice([0, 0, 0, 0.3, 1]))


class Bend:
    """Takes a grid's points to the canvas: stretched, with uneven rows, wavy, or as a hand would draw."""

    def __init__(self, dice: Dice, grid: grids.Grid, side: int, pitch: float, wavy: bool) -> None:
        self.low, high = np.reshape(grid.box, (2, 2))
        self.stretch = pitch * (dice.scale(0.75, 1.33) if dice.chance(0.25) else 1.0) ** np.array([1, -1])
        self.corner = corner_for(dice, side, (high - self.low) * self.stretch)
        self.uneven = dice.uniform(0.1, 0.3) * (grid.shape == "rect" and dice.chance(0.2))
        self.waves = np.array([dice.way() * dice.scale(0.25, 3) for _ in range(6)]).T
        slope = dice.scale(0.03, 0.2) * wavy
        self.sway = np.array([dice.way() for _ in range(6)]) * slope / np.hypot(*self.waves)[:, None]
        self.phases = dice.arrays.uniform(0, 6, 6)
        self.pieces = 3 if wavy and dice.chance(0.7) else 1

    def __call__(self, points: Array) -> Array:
        points = points + self.uneven * np.sin(points * 1.3 + self.phases[:2])
        points = points + np.sin(points @ self.waves + self.phases) @ self.sway
        return np.asarray((points - self.low) * self.stretch + self.corner)

    def lines(self, grid: grids.Grid, walls: Array) -> list[Array]:
        first, last = grid.posts[grid.spans[walls].T]
        if grid.shape == "round" or self.pieces > 1:
            along = np.linspace(0, 1, 6)[:, None]
            points = first[:, None] * (1 - along) + last[:, None] * along
            arcs = grid.curved[walls]
            radii = np.linalg.norm(points[arcs], axis=2, keepdims=True)
            points[arcs] *= radii[:, :1] / radii
            return list(self(points))
        return list(self(np.stack([first, last], 1)))


def lines(dice: Dice, side: int, corridor: float) -> Layout:
    """Walls along the borders of cells, from hairlines to wider than the corridors."""
    shape = dice.pick(rect=62, round=20, hex=9, triangle=9)
    ratio = (
        dice.scale(0.04, 0.4) if dice.chance(0.72) else dice.uniform(0.35, 1.2 if shape == "rect" else 0.7)
    )
    if shape == "rect" and dice.chance(0.04):
        ratio = dice.uniform(1.2, 2.5)
    thickness = max(corridor * ratio, 0.6)
    pitch = (corridor + thickness) * (1.2 if shape == "hex" else 1)
    maze = carved(dice, shape, *cells_across(dice, side, pitch))
    grid, wavy = maze.grid, dice.chance(0.3)
    bend = Bend(dice, grid, side, pitch, wavy)
    standing, inner = maze.standing.copy(), grid.walls[:, 1] >= 0
    if dice.chance(0.15):  # Few walls, and wide open floor.
        standing &= ~inner | (dice.arrays.random(len(inner)) > dice.uniform(0.1, 0.45))
    if dice.chance(0.25):  # A room.
        middle = grid.centres.mean(0) if dice.chance(0.6) else dice.choice(grid.centres)
        away = np.linalg.norm(grid.middles - middle, 2 if shape == "round" else np.inf, axis=1)
        standing &= ~inner | (away > min(dice.uniform(1, 3.5), away.max() / 2))
    if shape == "rect" and dice.chance(0.15):  # Long parallel corridors.
        offsets = abs(grid.middles - dice.choice(grid.centres)) * (1, dice.choice([0, 1, 1]))
        upright = grid.posts[grid.spans[:, 0], 0] == grid.posts[grid.spans[:, 1], 0]
        along = upright == (offsets[:, 0] > offsets[:, 1])
        standing = np.where(inner, along ^ (dice.arrays.random(len(inner)) < 0.13), standing)
    doors = np.array(maze.doors if dice.chance(0.8) else [], int)
    if len(doors) and dice.chance(0.12):  # An opening several cells wide.
        away = np.hypot(*(grid.middles[grid.borders[0]] - grid.middles[doors[0]]).T)
        doors = np.union1d(doors, grid.borders[0][away < dice.uniform(0.7, 1.6)])
    elif len(doors) and len(grid.outer) > 30 and dice.chance(0.5):  # More of them to learn from.
        doors = np.union1d(doors, dice.choices(grid.borders[0], k=3))
    standing[grid.outer] = bounded = dice.chance(0.97)
    doors = doors if bounded else doors[:0]
    standing[doors] = False
    strokes = bend.lines(grid, np.flatnonzero(standing))
    if wavy and dice.chance(0.4):  # A hand overshoots, and doesn't quite meet its last stroke.
        shakes = dice.arrays.normal(0, min(0.03 * pitch, 0.5 * thickness), (len(strokes), 1, 2))
        strokes = list(np.array(strokes) + shakes + 0.06 * (strokes - np.mean(strokes, 1, keepdims=True)))
    square = shape == "rect" and not wavy and dice.chance(0.75)
    wall = stroked(side, strokes, thickness, square)
    if ratio > 0.3 and thickness > 4 and dice.chance(0.15):
        wall = rounded(wall, min(thickness, corridor))
    if bounded and dice.chance(0.12):
        rim = bend.lines(grid, grid.outer[standing[grid.outer]])
        wall |= stroked(side, rim, thickness + corridor * dice.uniform(0.1, 0.5), square)
    if ratio < 0.3 and dice.chance(0.1):  # Posts where walls meet.
        posts = bend(grid.posts if dice.chance(0.5) else grid.posts[grid.spans[standing].ravel()])
        wall |= stroked(side, list(posts[:, None].repeat(2, 1)), thickness + 0.2 * corridor, square)
    if shape == "rect" and dice.chance(0.06):  # Cells filled in.
        blocks = [
            bend(box(at - 0.5, at + 0.5)) for at in dice.choices(grid.centres, k=len(grid.centres) // 9)
        ]
        wall |= filled(side, blocks)
    gaps = bend.lines(grid, doors) if len(doors) else []
    outline = np.vstack(bend.lines(grid, grid.borders[0]))
    inside = filled(side, [outline]) | wall | stroked(side, gaps, thickness, square)
    ways = list(zip(gaps, shaped.outward(grid, doors), strict=True))
    rules = bend.lines(grid, np.flatnonzero(inner))
    route = bend(maze.route())
    return Layout(wall, inside, corridor, thickness, bend(grid.centres), ways, strokes, rules, route)


def roads(dice: Dice, side: int, corridor: float) -> Layout:
    """Corridors drawn as strokes on a background."""
    thickness = corridor * dice.scale(0.25, 2)
    pitch = corridor + thickness
    maze = carved(dice, dice.pick(rect=7, hex=2, round=1), *cells_across(dice, side, pitch))
    grid = maze.grid
    bend = Bend(dice, grid, side, pitch, wavy=dice.chance(0.4))
    doors = np.array(maze.doors)
    ways = shaped.outward(grid, doors)
    exits = np.stack([grid.centres[grid.walls[doors, 0]], grid.middles[doors] + 0.5 * ways], 1)
    road = stroked(side, list(bend(np.vstack([grid.centres[maze.steps], exits]))), corridor)
    if dice.chance(0.5):
        road = rounded(road, min(corridor, thickness))
    inside = filled(side, [np.vstack(bend.lines(grid, grid.borders[0]))])
    inside = grown(inside, min(thickness, corridor) / 3)
    gaps = list(zip(bend.lines(grid, doors), ways, strict=True))
    spots = bend(grid.centres)
    ground, route = ~road if dice.chance(0.6) else None, bend(maze.route())
    return Layout(inside & ~road, inside, corridor, thickness, spots, gaps, route=route, ground=ground)


def solid_tiles(dice: Dice, cols: int, rows: int) -> Array:
    """Which tiles are wall: a maze, a game's level with blocks and rooms, or a field of obstacles."""
    kind = dice.pick(maze=5, level=3, obstacles=2)
    if kind == "obstacles":
        solid = dice.arrays.random((rows, cols)) < dice.uniform(0.15, 0.4)
        return np.pad(solid, 1, constant_values=dice.chance(0.7))
    cols, rows = max(cols // 2, 2), max(rows // 2, 2)
    maze = shaped.carve(
        grids.rect(cols, rows),
        dice,
        algorithm=dice.pick(dfs=3, prim=1, kruskal=1),
        loops=dice.choice([0, 0, 1]),
    )
    solid = np.ones((2 * rows + 1, 2 * cols + 1), bool)
    solid[1::2, 1::2] = False
    x, y = maze.grid.centres[maze.steps].sum(1).round().astype(int).T
    solid[y, x] = False
    if kind == "level":
        for _ in range(cols * rows // 6 + 1):
            x, y = dice.randrange(2 * cols), dice.randrange(2 * rows)
            solid[1:-1, 1:-1][y : y + dice.randint(1, 3), x : x + dice.randint(1, 3)] = dice.chance(0.5)
    return solid


def tiles(dice: Dice, side: int, corridor: float) -> Layout:
    """Walls and floor made of equal squares."""
    tile = max(round(corridor), 2)
    solid = solid_tiles(dice, *cells_across(dice, side, tile))
    size = np.array(solid.shape[::-1])
    corner = corner_for(dice, side, size * tile)
    doors = []
    for _ in range(dice.choice([0, 3, 6])):
        way = np.array(dice.choice([(0, 1), (1, 0), (0, -1), (-1, 0)]))
        x, y = at = np.where(way, (way > 0) * (size - 1), dice.arrays.integers(1, size - 1))
        if solid[y, x] and not solid[y - way[1], x - way[0]]:
            solid[y, x] = False
            doors.append((corner + (at + 0.5 + np.outer([-0.5, 0.5], way[::-1])) * tile, way))

    def placed(mask: Array) -> Array:
        large = (mask * np.uint8(255)).repeat(tile, 0).repeat(tile, 1)
        return cv2.warpAffine(large, np.column_stack([np.eye(2), corner]), (side, side))

    far = corner + size * tile
    rules = [np.array([(x, corner[1]), (x, far[1])]) for x in np.arange(corner[0], far[0] + 1, tile)]
    rules += [np.array([(corner[0], y), (far[0], y)]) for y in np.arange(corner[1], far[1] + 1, tile)]
    spots = corner + (np.argwhere(~solid)[:, ::-1] + 0.5) * tile - 0.5
    inside = placed(np.ones_like(solid))
    wall = placed(solid)
    if tile > 7 and dice.chance(0.15):  # As in an arcade game: slim, rounded blocks.
        inset = round(tile * dice.uniform(0, 0.27))
        wall, thickness = rounded(grown(wall, -inset), 0.8 * tile - inset), tile - 2 * inset
        return Layout(wall, grown(inside, -inset), tile + 2 * inset, thickness, spots, doors)
    return Layout(wall, inside, tile, tile, spots, doors, rules=rules, tiles=(corner, tile))


def freeform(dice: Dice, side: int, corridor: float) -> Layout:
    """No grid: walls that follow a figure's outline, or loose strokes and blocks within it."""
    thickness = max(corridor * dice.scale(0.07, 0.6), 1)
    pitch = corridor + thickness
    angles = np.linspace(0, 2 * np.pi, dice.choice([5, 9, 16, 90, 90, 90]))
    swell = sum(dice.uniform(0, 0.3) / k**0.7 * np.sin(k * angles + dice.uniform(0, 6)) for k in range(2, 7))
    radius = max(side * dice.uniform(0.28, 0.55), 2 * pitch)
    outline = side / 2 + np.column_stack([np.cos(angles), np.sin(angles)]) * radius * (1 + np.c_[swell])
    inside = filled(side, [outline])
    if dice.chance(0.65):
        seams = [side / 2 + np.array([dice.way(), dice.way()]) * radius for _ in range(dice.randint(0, 3))]
        depth = cv2.distanceTransform(
            cv2.subtract(inside, stroked(side, seams, 1, square=True)), cv2.DIST_L2, 5
        )
        rings = [(depth > level).view(np.uint8) for level in np.arange(0.5, min(depth.max(), side), pitch)]
        found = [c[:, 0] for ring in rings for c in cv2.findContours(ring, cv2.RETR_LIST, 1)[0]]
        strokes = []
        for contour in found:
            start = 0
            while start < len(contour) - 1:
                stop = start + round(pitch * dice.scale(2, 14))
                strokes.append(contour[start:stop].astype(float))
                start = stop + round(pitch)
        for stroke in [stroke for stroke in strokes if len(stroke) > 8 and dice.chance(0.7)]:
            at = dice.randrange(len(stroke) - 6)
            x, y = stroke[at + 6] - stroke[at]
            strokes.append(stroke[at + 3] + np.outer([0, pitch / max(np.hypot(x, y), 1)], (y, -x)))
        wall = stroked(side, strokes, thickness)
    else:
        count, wall = int((side / pitch) ** 2 / 7) + 2, np.zeros_like(inside)
        blocks = dice.chance(0.4)
        for _ in range(min(count, 150)):
            steps = [dice.way() * pitch * dice.uniform(0.8, 2) for _ in range(dice.randint(2, 4))]
            points = (dice.arrays.uniform(0, side, 2) + np.cumsum(steps, 0)).astype(np.int32)
            cv2.polylines(wall, [points], False, 255, max(round(thickness - 1), 1), cv2.LINE_AA)
            if blocks:
                cv2.fillPoly(wall, [points], 255)
    rim = stroked(side, [outline], thickness * dice.choice([1, 1, 1.8]))
    wall, doors = (wall & inside) | rim, []
    for at in dice.sample(range(len(outline) - 1), dice.choice([0, 2])):
        along = (outline[at + 1] - outline[at]) / np.linalg.norm(outline[at + 1] - outline[at])
        gap = outline[at : at + 2].mean(0) + np.outer([-0.5, 0.5], along) * corridor
        way = np.array([along[1], -along[0]])
        wall &= ~filled(side, [np.vstack([gap + way * thickness * 2, gap[::-1] - way * thickness * 2])])
        doors.append((gap, way))
    clear = np.argwhere(grown(inside & ~wall, -0.3 * corridor) == 255)[:, ::-1]
    spots = clear[dice.arrays.integers(len(clear), size=60)] if len(clear) else outline
    return Layout(wall, inside | rim, corridor, thickness, spots, doors)


def nothing(_: Dice, side: int, corridor: float) -> Layout:
    """A picture with no maze in it."""
    empty = np.zeros((side, side), np.uint8)
    return Layout(empty, empty.copy(), corridor, 1, np.empty((0, 2)))


KINDS = {"lines": lines, "tiles": tiles, "roads": roads, "freeform": freeform, "nothing": nothing}
