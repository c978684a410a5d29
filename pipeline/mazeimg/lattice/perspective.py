"""How a rectangular maze is turned and tilted, from the directions of its walls."""

from __future__ import annotations

import cv2
import numpy as np

from mazeimg.core.picture import Array

_SAMPLES = 6000
"""So many places along the walls are enough to find their directions."""
_ROUGHNESS = 0.15
"""Bumps of so many corridors on a wall, such as a hedge's leaves, are blurred away."""
_FAINT = 0.1
"""A place whose edge has less than this share of the strongest one's energy is passed over."""
_TOLERANCES = np.radians([20, 12, 8, 5, 3, 3])
"""In each round of the fit, a wall counts half where it is this far from its direction."""
_ASKEW = np.radians(12)
_LEAST_ALIGNED = 0.72
"""The share of the walls that is not askew. A hexagonal maze reaches 2/3, and a round one half."""
_FLATTEST_CORNER = np.radians(45)
_UNTILTED = 1e-4
"""A slight pull towards no perspective, which decides where a few walls on one line leave it open."""


def upright_to_picture(chance: Array, corridor: float) -> Array | None:
    """The homography from a plane where the walls run along the axes, or None if they run in other ways.

    It keeps the scale at the walls' middle, which is the plane's origin. Up is the side nearest the top.
    """
    points, normals, weights = _edges(chance, corridor)
    if len(points) < 8:
        return None
    middle = np.average(points, axis=0, weights=weights)
    radius = abs(points - middle).max()
    points = (points - middle) / radius
    fits = [_vanishing_point(points, normals, weights, angle) for angle in _two_directions(normals, weights)]
    if np.average(np.minimum(fits[0][1], fits[1][1]) < _ASKEW, weights=weights) < _LEAST_ALIGNED:
        return None
    across, down = sorted((point for point, _ in fits), key=lambda point: -abs(point[0]))
    axes = np.column_stack([across * np.sign(across[0]), down * np.sign(down[1]), (0, 0, 1)])
    if np.linalg.det(axes[:2, :2]) < np.sin(_FLATTEST_CORNER):
        return None
    axes[2, :2] /= radius
    return np.asarray(np.array([[1, 0, middle[0]], [0, 1, middle[1]], [0, 0, 1]]) @ axes)


def mapped(homography: Array, points: Array) -> Array:
    """An array of any shape, with `x, y` on its last axis, through a homography."""
    projected = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(
        projected[..., :2] / np.maximum(projected[..., 2:], 1e-6)
    )  # Nothing passes the horizon.


def _edges(chance: Array, corridor: float) -> tuple[Array, Array, Array]:
    """Places along the walls, the unit normal at each, and how straight the wall is there."""
    smooth = cv2.GaussianBlur(chance, (0, 0), max(1, _ROUGHNESS * corridor))
    dx, dy = cv2.Scharr(smooth, cv2.CV_32F, 1, 0), cv2.Scharr(smooth, cv2.CV_32F, 0, 1)
    step = max(2, round(corridor / 3))
    size = max(chance.shape[1] // step, 1), max(chance.shape[0] // step, 1)
    xx, yy, xy = (
        cv2.resize(each, size, interpolation=cv2.INTER_AREA) for each in (dx * dx, dy * dy, dx * dy)
    )
    places = np.argwhere(xx + yy > _FAINT * (xx + yy).max())
    at = tuple(places[:: len(places) // _SAMPLES + 1].T)
    doubled = (xx - yy + 2j * xy)[at] / (xx + yy)[at]  # The structure tensor: a wall's two sides agree.
    angles = np.angle(doubled) / 2
    points = (np.column_stack(at[::-1]) + 0.5) * np.divide(chance.shape[::-1], size) - 0.5
    return points, np.column_stack([np.cos(angles), np.sin(angles)]), abs(doubled) ** 4 + 1e-9


def _two_directions(normals: Array, weights: Array) -> tuple[float, float]:
    """The angles of the commonest normal, and of the commonest one across it."""
    angles = np.radians(np.arange(0, 180, 3))
    cosines = normals @ np.array([np.cos(angles), np.sin(angles)])
    votes = weights @ np.maximum(cosines**2 - np.cos(_ASKEW) ** 2, 0)
    first = angles[votes.argmax()]
    return first, angles[(votes * (abs(np.sin(angles - first)) > np.sin(_FLATTEST_CORNER))).argmax()]


def _vanishing_point(points: Array, normals: Array, weights: Array, angle: float) -> tuple[Array, Array]:
    """Where the walls with about this normal meet, as `x, y, w`, and the angle by which each misses that."""
    lines = np.column_stack([normals, -(normals * points).sum(axis=1)])
    point = np.array([-np.sin(angle), np.cos(angle), 0])

    def misses() -> Array:
        return np.asarray(abs(lines @ point) / (np.hypot(*(point[:2] - point[2] * points).T) + 1e-9))

    for tolerance in _TOLERANCES:
        trust = weights / (1 + (misses() / tolerance) ** 6)
        scatter = (lines.T * trust) @ lines + np.diag([0, 0, _UNTILTED * trust.sum()])
        point = np.linalg.eigh(scatter)[1][:, 0]
        point /= np.hypot(*point[:2]) + 1e-9
    return point, misses()
