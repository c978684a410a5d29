"""The lattice of a picture of tiles: pitches from its edges, and cuts that leave each tile whole.

It looks at a fixed number of rows and columns, so a photo or a drawing is turned down in milliseconds.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mazeimg.core.picture import Array, Mask, Picture, over
from mazeimg.lattice.spacing import even_lines

FEWEST = 3
"""A field has at least so many tiles a side."""
_SMALLEST, _MOST_CELLS = 5, 30_000
"""A tile has at least so many pixels a side, and a picture has room for at most so many tiles."""
_SCAN_LINES, _GOLDEN = 160, 0.618
"""So many rows are looked at, and as many columns. Steps of the golden ratio can't keep time with tiles."""
_NOISE, _FULL_STEP, _FAINT = 4, 40, 0.01
"""A step between pixels counts from the first size, and no more beyond the second, since a dim line is a
line. A profile's root is taken above the last, which keeps it from raising the noise."""
_LINE_TREND, _BLUR = 15, 130
"""Lines are narrower than so many pixels. Texture is finer than the picture's side over the second number."""
_SHARPER, _MULTIPLES = 4, 3
"""A texture is a little like itself at many shifts, and this power of the likeness leaves those of whole
tiles. A pitch is scored at so many multiples, since two stray lines give a peak at one only."""
_LEAST_PERIODIC, _RIVAL, _MOST_TRIED = 0.12, 0.6, 4
"""A pitch is tried from this score on, if it has this share of the best one's, and is among so many best."""
_HALVED = ((2, 2), (2, 1), (1, 2))
"""Where rooms and walls take turns, two tiles repeat better than one."""
SQUARE, _MOST_OBLONG, _IF_OBLONG = 0.04, 4.5, 0.8
"""A square's pitches differ by less than this share. An oblong's differ by less than this factor, as those of
a spreadsheet do, and it has this share of its score."""
_LEAST_INK, _THIN, _IN_STEP = 40, 0.4, 0.6
"""Ink is so many levels off the ground. A drawing's lines are thinner than this share of the pitch, and their
places are this near to even, where 1 is exactly."""
_PLATEAU, _SHAPELESS = 0.96, 0.85
"""Cuts that keep the first share of the best contrast between tiles are as good: they run through a gap.
Where the worst cut keeps the second share, there are no tiles."""
_GAP, _CLEAR_GAP, _PAPER = 0.55, 0.15, 0.6
"""In a gap, the scan lines differ less than the first share as often as they do across figures. Between
glyphs it is less than the second, and the last share of their page is blank."""
_RULED = 0.6
"""A cut lies on a grid line where this share of the scan lines has a step there."""
_FLUSH, _VISIBLE = 0.15, 0.7
"""In a picture of whole tiles, a cut within the first share of a tile from its edge lies on it. Elsewhere, a
tile at the edge counts if the second share of it shows."""


def lattices(picture: Picture) -> Iterator[tuple[Array, Array]]:
    """The likely lattices over the whole picture, the likeliest first, each as its column and row edges."""
    if min(picture.size) < FEWEST * _SMALLEST:
        return
    across, down = _Scan.of(picture, 0), _Scan.of(picture, 1)
    pitches = _pitches(across.pitches(), down.pitches())
    if not pitches or (across.shows_lines(*pitches[0]) and down.shows_lines(*pitches[0][::-1])):
        return
    for wide, high in pitches:
        if math.prod(picture.size) > _MOST_CELLS * wide * high:
            continue
        if (xs := across.edges(wide)) is not None and (ys := down.edges(high)) is not None:
            yield xs, ys


def _pitches(widths: dict[float, float], heights: dict[float, float]) -> list[tuple[float, float]]:
    """The likely sizes of a tile, from each axis's scored pitches. One axis alone may suggest a square."""
    scores = {
        (wide, high): (one + other) / 2 * (1 if abs(wide / high - 1) < SQUARE else _IF_OBLONG)
        for wide, one in widths.items()
        for high, other in heights.items()
        if 1 / _MOST_OBLONG < wide / high < _MOST_OBLONG
    }
    for own, others in ((widths, heights), (heights, widths)):
        unmatched = [pitch for pitch in own if all(abs(pitch / other - 1) >= SQUARE for other in others)]
        scores |= {(pitch, pitch): own[pitch] / 2 for pitch in unmatched}
    least = max(_LEAST_PERIODIC, _RIVAL * max(scores.values(), default=0))
    best = sorted((size for size in scores if scores[size] >= least), key=lambda size: -scores[size])
    halves = [(wide / across, high / down) for wide, high in best[:1] for across, down in _HALVED]
    halves = [size for size in halves if min(size) >= _SMALLEST]
    return best[:1] + halves[:1] + best[1:_MOST_TRIED] + halves[1:]


@dataclass(frozen=True, eq=False)
class _Scan:
    """Some of the picture's rows, or of its columns."""

    places: Array
    lines: Array
    """Their pixels, by channel, line and place along it."""
    steps: Array
    """How plain the step before each pixel is, from 0 to 1, by line and place."""

    @classmethod
    def of(cls, picture: Picture, axis: int) -> _Scan:
        side = picture.data.shape[axis]
        numbers = np.arange(min(side, _SCAN_LINES))
        places = ((numbers + numbers * _GOLDEN % 1) * side / len(numbers)).astype(np.intp)
        colours = over(picture.colours((slice(None), places) if axis else places))
        lines = colours.transpose(2, axis, 1 - axis).astype(np.int16, order="C")
        steps = abs(np.diff(lines, prepend=lines[..., :1])).max(axis=0).clip(_NOISE, _FULL_STEP) - _NOISE
        return cls(places, lines, steps / np.float32(_FULL_STEP - _NOISE))

    @cached_property
    def unlike(self) -> Array:
        """At each place, the share of the lines that differ from the next."""
        return np.asarray((abs(np.diff(self.lines, axis=1)).max(axis=0) > _LEAST_INK).mean(axis=0))

    @cached_property
    def ink(self) -> Array:
        """How far each pixel is from the ground, which is the middle colour."""
        some = np.sort(self.lines[:, ::4, ::17].reshape(3, -1))
        return np.asarray(abs(self.lines - some[:, some.shape[1] // 2, None, None]).max(axis=0))

    def pitches(self) -> dict[float, float]:
        """The likely pitches along the lines, with their scores."""
        length = self.steps.shape[1]
        width = max(3, length // _BLUR)
        lines = _autocorrelation(np.sqrt(self.steps.mean(axis=0) + _FAINT), _LINE_TREND)
        # Fine texture repeats sooner than its tile does, and a window's borders drown a small field.
        blots = _autocorrelation(np.sqrt(self._contrast(width)[:length]), 8 * width + 1)
        alike = (lines + blots) / 2
        if alike[_SMALLEST - 1 : length // 2].max(initial=0) < _LEAST_PERIODIC:
            return {}
        found = even_lines(_repeats(alike), least=_SMALLEST, most=length / FEWEST + 1)
        shifts = np.outer([each.pitch for each in found], np.arange(1, _MULTIPLES + 1))
        scores = np.interp(shifts, np.arange(length), alike, right=0).mean(axis=1)
        return {found[k].pitch: scores[k] for k in np.argsort(-scores)[:_MOST_TRIED]}

    @cached_property
    def _sums(self) -> Array:
        """Running sums along every other line, less their mean: a bar across the whole picture is no tile."""
        lines = self.lines[:, ::2].astype(np.float32)
        lines -= lines.mean(axis=1, keepdims=True)
        return np.asarray(lines.reshape(-1, lines.shape[2]).cumsum(axis=1))

    def _contrast(self, width: int) -> Array:
        """At each place, the squared difference between the means of so many pixels before and after it."""
        sums, beyond = self._sums, np.arange(width + 1, dtype=np.float32)
        first, last = sums[:, :1], sums[:, -1:]
        sums = np.hstack([-beyond[::-1] * first, sums, last + beyond[1:] * (last - sums[:, -2:-1])])
        means = sums[:, width:] - sums[:, :-width]
        change = means[:, width:] - means[:, :-width]
        return np.asarray(np.einsum("lx,lx->x", change, change))

    def shows_lines(self, along: float, between: float) -> bool:
        """Whether the ink is thin and runs along a few evenly spaced lines, as the walls of a drawing do."""
        off = self.ink
        darkest = np.sort(off[::4, ::3], axis=None)[-off.size // 600]
        changes = np.flatnonzero(np.diff(off > max(_LEAST_INK, darkest // 2), prepend=False, append=False))
        rows, lengths = changes[::2] // (off.shape[1] + 1), changes[1::2] - changes[::2]
        is_wall = (lengths >= along) & (lengths < _RULED * off.shape[1])
        walled = np.flatnonzero(np.bincount(rows[is_wall]))
        if len(walled) < FEWEST or np.sort(lengths)[len(lengths) // 2] > _THIN * along:
            return False
        return bool(abs(np.exp(2j * np.pi * self.places[walled] / between).mean()) > _IN_STEP)

    def edges(self, pitch: float) -> Array | None:
        """The cuts at this pitch, from one side of the picture to the other. None if it has no such tiles."""
        length, contrast = self.steps.shape[1], self._contrast(round(pitch))
        if (phase := self._phase(contrast, pitch)) is None:
            return None
        if abs(math.remainder(length, pitch)) < 1 and abs(math.remainder(phase, pitch)) < _FLUSH * pitch:
            phase = 0
        hidden = (1 - _VISIBLE) * pitch
        first = (phase + hidden) % pitch - hidden
        count = math.floor((length + hidden - first) / pitch)
        return first + pitch * np.arange(count + 1) if count >= FEWEST else None

    def _phase(self, contrast: Array, pitch: float) -> float | None:
        """Where to cut so that neighbouring tiles differ most. Any other cut mixes them.

        A mean over a whole pitch cancels the tiles' texture, so mortar can't be taken for a tile's edge.
        """
        length, phases = self.steps.shape[1], np.linspace(0, pitch, 2 * round(pitch), endpoint=False)
        places = phases[:, None] + pitch * np.arange(length / pitch)  # The cuts, with a row for each phase.
        folded = np.interp(places, np.arange(len(contrast)), contrast, right=0).sum(axis=1)
        # Between glyphs or sprites all lines are alike, which shows even where a window has more contrast.
        unlike = np.interp(places[:, :-1], np.arange(length), self.unlike).sum(axis=1)
        good = _plateau(unlike <= unlike.min() + 0.1 * np.ptp(unlike), int(unlike.argmin()))
        is_text = unlike.min() < _CLEAR_GAP * unlike.max() and (self.ink < 2 * _NOISE).mean() > _PAPER
        keeps_contrast = folded[good % len(phases)].min() >= _SHAPELESS * folded.max()
        if not is_text and not (keeps_contrast and unlike.min() < _GAP * unlike.max()):
            if folded.min() >= _SHAPELESS * folded.max():
                return None
            good = _plateau(folded >= _PLATEAU * folded.max(), int(folded.argmax()))
        ruled = np.interp(places[good % len(phases)], np.arange(length), (self.steps > 0).mean(0), right=0)
        ruled = np.sort(ruled)[:, -FEWEST:].mean(axis=1)
        on_a_line = good[ruled >= max(_RULED, 0.8 * ruled.max())]
        return float((on_a_line if len(on_a_line) else good).mean() * phases[1])


def _autocorrelation(profile: Array, trend: int) -> Array:
    """How like itself a profile is at each shift, up to 1.

    What it does over more indices than `trend`, which is odd, is the page's layout and is taken off.
    """
    detail = profile - np.convolve(np.pad(profile, trend // 2, "edge"), np.full(trend, 1 / trend), "valid")
    detail = np.convolve(detail, (1, 2, 1), "same")  # A fractional pitch puts each line off by half a pixel.
    alike = np.fft.irfft(abs(np.fft.rfft(detail, 2 << len(detail).bit_length())) ** 2)[: len(detail)]
    return np.asarray(alike / max(alike[0], 1e-9))


def _repeats(alike: Array) -> Array:
    """An autocorrelation as a profile with a peak at each shift by whole tiles, to either side."""
    near = alike[: len(alike) // 2].clip(0) ** _SHARPER  # At farther shifts, too little overlaps.
    near[: _SMALLEST - 1] = 0
    return np.asarray(np.r_[near[:0:-1], 2 * near.max(), near[1:]])


def _plateau(is_high: Mask, top: int) -> Array:
    """The run of high places round the top one, in a circle. They may be numbered beyond its ends."""
    rolled = np.roll(is_high, -top)
    return np.arange(top - rolled[::-1].argmin(), top + (rolled.argmin() or len(rolled)))
