"""Evenly spaced lines from a profile."""

import numpy as np
import pytest

from mazeimg.lattice.spacing import even_lines


def profile(places, heights, length):
    return (np.exp(-((np.arange(length)[:, None] - places) ** 2) / 1.5) * heights).sum(axis=1)


@pytest.mark.parametrize("seed", range(20))
def test_any_pitch_is_found_with_its_extent_though_lines_are_missing(seed):
    random = np.random.default_rng(seed)
    pitch, cells, first = random.uniform(5, 150), int(random.integers(4, 60)), random.uniform(0, 90)
    shown = random.random(cells + 1) < 0.7
    shown[[0, 1, -1]] = True
    places = (first + pitch * np.arange(cells + 1))[shown]
    values = profile(places, random.uniform(0.2, 1, len(places)), round(places[-1]) + 40)
    best = even_lines(values + random.uniform(0.3, 0.32, len(values)))[0]
    assert best.cells == cells
    assert best.places[shown] == pytest.approx(places, abs=0.4)


def test_a_frame_round_the_lines_is_left_out():
    best = even_lines(profile(np.r_[7, 50 + 31.5 * np.arange(9), 345], 1, 360))[0]
    assert (round(best.first), best.cells, best.used) == (50, 8, 1)
    assert best.explained == pytest.approx(9 / 11, abs=0.02)


def test_a_flat_profile_has_no_lines():
    assert even_lines(np.ones(50)) == []
