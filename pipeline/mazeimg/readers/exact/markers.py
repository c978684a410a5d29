"""Markers in an exact maze: a pixel or a cell of another colour."""

from __future__ import annotations

import numpy as np

from mazeimg.core.candidate import Candidate, Spot, role_of
from mazeimg.core.picture import Array, Mask, Picture, bands, eight_bit


def find_markers(picture: Picture, candidate: Candidate) -> list[Spot]:
    """One or two small patches of strong colour, where the floor otherwise has none."""
    if picture.palette is not None and not _is_strong(picture.palette).any():
        return []
    most = 16 * max(candidate.corridor, 2) ** 2
    found: list[Array] = []
    for rows in bands(*picture.data.shape[:2]):
        if picture.palette is None:
            strong = _is_strong(picture.data[rows])
        else:
            strong = _is_strong(picture.palette).take(picture.data[rows])
        if np.count_nonzero(strong) > 2 * most:
            return _odd_cells(picture, candidate)
        ys, xs = np.nonzero(strong) if strong.any() else (np.empty(0, int), np.empty(0, int))
        found.append(np.column_stack([xs, ys + rows.start]))
    places = np.vstack(found)
    colours = eight_bit(picture.rgba(places))[:, :3].astype(int)
    hues = (colours * 2 > colours.max(axis=1, keepdims=True) + colours.min(axis=1, keepdims=True)) @ (4, 2, 1)
    patches = [(places[hues == hue], colours[hues == hue].mean(axis=0)) for hue in np.unique(hues)]
    return _as_markers(patches, candidate) or (_odd_cells(picture, candidate) if len(patches) > 2 else [])


def _is_strong(colours: Array) -> Mask:
    r, g, b = (eight_bit(colours[..., k]) for k in range(3))
    strong: Mask = np.maximum(np.maximum(r, g), b) - np.minimum(np.minimum(r, g), b) > 80
    return strong


def _odd_cells(picture: Picture, candidate: Candidate) -> list[Spot]:
    """Markers in a maze whose walls or floor are coloured too: colours that only one cell has."""
    cells = picture.data if candidate.grid is None else candidate.grid.sample(picture.data)
    odd = candidate.floor.copy()
    row = cells[len(cells) // 2][candidate.floor[len(cells) // 2]]
    if not len(row):
        return []
    usual = np.median(row, axis=0).astype(cells.dtype)
    planes = cells.reshape(*odd.shape, -1)
    differs = np.zeros_like(odd)
    for k, value in enumerate(np.atleast_1d(usual)):
        differs |= planes[..., k] != value
    odd &= differs
    if np.count_nonzero(odd) != 2:
        return []
    places = candidate.to_pixels(np.argwhere(odd)[:, ::-1])
    return _as_markers(list(zip(places[:, None], eight_bit(picture.rgba(places)), strict=True)), candidate)


def _as_markers(patches: list[tuple[Array, Array]], candidate: Candidate) -> list[Spot]:
    if len(patches) > 2 or any(
        np.ptp(places, axis=0).max() >= 3 * candidate.corridor for places, _ in patches
    ):
        return []
    markers = []
    for places, colour in patches:
        x, y = places[len(places) // 2] if candidate.grid is None else places.mean(axis=0)
        cell = candidate.cell((int(x), int(y)))
        markers.append(Spot(cell, "marker", role_of(colour.tolist()), colour=tuple(map(int, colour[:3]))))
    return markers if len({spot.at for spot in markers}) == len(markers) else []
