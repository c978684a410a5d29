"""Evenly spaced lines along one axis, from a profile that has peaks on some of them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mazeimg.core.border import median
from mazeimg.core.picture import Array

_WEAKEST_PEAK = 0.04
"""A maximum that is lower than this share of the highest is noise."""
_STRAYS = 0.05
"""The share of the peaks that is expected off the lines. It sets how many it takes to halve the pitch."""
_ON_LINE = 2.5
"""A peak lies on a line if it is within so many times the slack."""
_LEAST_RESONANCE = 0.25
"""A pitch is tried where the peaks' spectrum has this share of the height that a perfect fit gives."""
_OVERSAMPLING = 8
"""With a spectrum so much finer than the profile, the nearest frequency drifts by 1/16 of a pitch at most."""
_MOST_TRIED = 48
_SAME_PITCH = 0.02


class Lines(NamedTuple):
    """Evenly spaced lines, from the first that has a peak to the last. Places are indices of the profile."""

    first: float
    pitch: float
    cells: int
    """How many gaps lie between the lines."""
    explained: float
    """The share of the peaks, by weight, that lies on the lines."""
    used: float
    """The share of the lines that has a peak."""
    score: float
    """The mean log-likelihood ratio of a peak, against peaks at random. Near or below 0 it is chance."""

    @property
    def places(self) -> Array:
        return self.first + self.pitch * np.arange(self.cells + 1)


def peaks(profile: Array) -> tuple[Array, Array]:
    """Where a profile has its clear maxima, to a fraction of an index, and how high they are."""
    smooth = np.convolve(np.pad(profile.astype(float), 2), (0.25, 0.5, 0.25), "same")
    before, middle, after = smooth[:-2], smooth[1:-1], smooth[2:]
    at = np.flatnonzero((middle > before) & (middle >= after) & (middle > _WEAKEST_PEAK * smooth.max()))
    return at - 1 + (before - after)[at] / (2 * (before - 2 * middle + after)[at]), middle[at]


def even_lines(profile: Array, *, least: float = 3, most: float = np.inf, slack: float = 0.75) -> list[Lines]:
    """The spacings with a pitch from `least` to `most` that fit a profile's peaks, the likeliest first.

    Lines may lack a peak, and a few peaks may be off the lines. `slack` is the standard deviation of a peak
    from its line. Half of a fitting pitch fits too, but scores less by log 2 unless it explains more.
    """
    places, heights = peaks(profile - median(profile))
    if len(places) < 2:
        return []
    weights = np.sqrt(heights)  # One short wall says nearly as much about the pitch as a long one.
    weights /= weights.sum()
    most = min(most, np.ptp(places) + slack)
    fits = _fitted(places, weights, _resonances(places, weights, least, most), slack)
    found: list[Lines] = []
    for lines in sorted(fits, key=lambda lines: -lines.score):
        if all(abs(lines.pitch / other.pitch - 1) > _SAME_PITCH for other in found):
            found.append(lines)
    return found


def _resonances(places: Array, weights: Array, least: float, most: float) -> Array:
    """The pitches at which the peaks' spectrum has its maxima, the coarsest first."""
    size = _OVERSAMPLING * (int(np.ptp(places)) + 2)
    spectrum = abs(np.fft.rfft(np.bincount((places - places[0]).round().astype(np.intp), weights), size))
    spectrum = np.r_[spectrum, 0]
    at = 1 + np.flatnonzero((spectrum[1:-1] > spectrum[:-2]) & (spectrum[1:-1] >= spectrum[2:]))
    at = at[(spectrum[at] > _LEAST_RESONANCE) & (size / (at - 1 / 2) >= least) & (size / (at + 1) <= most)]
    return np.asarray(size / at[:_MOST_TRIED])


def _fitted(places: Array, weights: Array, pitches: Array, slack: float) -> Iterator[Lines]:
    """The lines near each pitch, by least squares on the peaks near them. Arrays have a row for each."""
    pitch = pitches[:, None]
    origin = pitch * np.angle(np.exp(2j * np.pi * places / pitch) @ weights)[:, None] / (2 * np.pi)
    for reach in (pitch / 4, pitch / 8, 0):
        numbers = ((places - origin) / pitch).round()
        near = abs(places - origin - pitch * numbers) <= np.maximum(reach, _ON_LINE * slack)
        has_two = (near & (numbers > np.where(near, numbers, np.inf).min(axis=1, keepdims=True))).any(axis=1)
        shares = weights * near / (near @ weights)[:, None].clip(1e-12)
        middle = (shares * numbers).sum(axis=1, keepdims=True)
        pull = shares * (numbers - middle)
        spread = (pull * numbers).sum(axis=1, keepdims=True)
        pitch = np.where(has_two[:, None], (pull @ places)[:, None] / spread.clip(1e-12), np.nan)
        origin = (shares @ places)[:, None] - pitch * middle
    errors = (places - origin - pitch * numbers) / slack
    odds = _STRAYS + (1 - _STRAYS) * pitch / slack * np.exp(-(errors**2) / 2) / np.sqrt(2 * np.pi)
    for k in np.flatnonzero(has_two):
        lined = set(numbers[k, near[k]].tolist())
        cells = round(max(lined) - min(lined))
        yield Lines(
            float(origin[k, 0] + pitch[k, 0] * min(lined)),
            float(pitch[k, 0]),
            cells,
            float(near[k] @ weights),
            len(lined) / (cells + 1),
            float(np.log(odds[k]) @ weights),
        )
