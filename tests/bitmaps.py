"""Seeded obstacle maps and drawn mazes, as masks."""

import cv2
import numpy as np


def blocks(rng):
    """Square blocks on a grid, sometimes with a margin or a wall round them."""
    size = int(rng.choice([1, 1, 2, 3, 4, 5, 8, 13]))
    shape = rng.integers(3, max(8, int(rng.choice([16, 60, 200])) // size + 4), 2)
    mask = (rng.random(shape) > rng.uniform(0.03, 0.6)).repeat(size, 0).repeat(size, 1)
    if rng.random() < 0.4:
        mask = np.pad(mask, int(rng.integers(1, 12)), constant_values=rng.random() < 0.6)
    return mask


def _canvas(rng):
    canvas = np.ones(rng.integers(30, 260, 2), np.uint8)
    margin = rng.choice([0, 0.2]) * np.array(canvas.shape[::-1])
    return canvas, lambda: rng.uniform(margin, canvas.shape[::-1] - margin).astype(int).tolist()


def boxes(rng):
    """Rectangles, upright or turned, that may overlap."""
    (canvas, place), turned = _canvas(rng), rng.random() < 0.5
    largest = min(canvas.shape) * rng.uniform(0.08, 0.4)
    for _ in range(rng.integers(1, 40)):
        corners = cv2.boxPoints((place(), rng.uniform(1, largest, 2).tolist(), turned * rng.uniform(0, 90)))
        cv2.fillPoly(canvas, [corners.astype(np.int32)], 0)
    return canvas > 0


def discs(rng):
    canvas, place = _canvas(rng)
    largest = min(canvas.shape) * rng.uniform(0.04, 0.2)
    for _ in range(rng.integers(1, 60)):
        cv2.circle(canvas, place(), int(rng.uniform(1, largest)), 0, -1)
    return canvas > 0


def fences(rng):
    """Lines, upright or slanting, as in a floor plan."""
    (canvas, place), upright = _canvas(rng), rng.random() < 0.5
    for _ in range(rng.integers(1, 25)):
        start, way = np.array(place()), rng.uniform(-0.3, 0.3, 2) * canvas.shape
        way[rng.integers(2)] *= not upright
        cv2.line(canvas, start.tolist(), (start + way).astype(int).tolist(), 0, int(rng.integers(1, 4)))
    return canvas > 0


def caves(rng):
    noise = cv2.GaussianBlur(rng.random(rng.integers(30, 200, 2)), (0, 0), rng.uniform(0.7, 6))
    return np.pad(noise > np.quantile(noise, rng.uniform(0.1, 0.6)), rng.choice([0, 0, 6]), constant_values=1)


FIELDS = (blocks, boxes, discs, fences, caves)


def two_points(rng, mask):
    return [tuple(at[::-1].tolist()) for at in rng.choice(np.argwhere(mask), 2, replace=False)]


def drawn_maze(maze, pitch, thickness, angle=0, margin=3):
    """A carved maze of any shape as lines, `margin` corridors from the edge, and its openings' middles."""
    cos, sin = np.cos(angle), np.sin(angle)
    turn = pitch * np.array([[cos, sin], [-sin, cos]])
    walls = [line @ turn for line in maze.walls()]
    low, high = np.vstack(walls).min(axis=0) - margin * pitch, np.vstack(walls).max(axis=0) + margin * pitch
    canvas = np.ones((high - low).round().astype(int)[::-1] + 1, np.uint8)
    cv2.polylines(canvas, [(line - low).round().astype(np.int32) for line in walls], False, 0, thickness, 4)

    def pixels(points):
        return (points @ turn - low).round().astype(np.int32)

    inside = cv2.fillPoly(np.zeros_like(canvas), [pixels(maze.outline())], 1)
    ends = [tuple(pixels(line).mean(axis=0).round().astype(int).tolist()) for line in maze.openings()]
    return canvas > 0, inside > 0, ends
