"""The synthetic set's labels say what its pictures show."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage
from training.canvas import stroked
from training.dice import Dice

from training import assets, layouts, scenes


@pytest.fixture(scope="module")
def drawn():
    pytest.importorskip("skimage")
    try:
        assets.fonts(), assets.sprites()
    except FileNotFoundError as missing:
        pytest.skip(str(missing))
    return [scenes.draw(seed) for seed in range(30)]


def test_a_seed_gives_one_scene(drawn):
    again = scenes.draw(3)
    assert np.array_equal(again.picture, drawn[3].picture)
    assert np.array_equal(again.labels, drawn[3].labels)
    assert not np.array_equal(again.picture, drawn[4].picture)


def test_nothing_outside_is_wall(drawn):
    for scene in drawn:
        assert not ((scene.labels[..., scenes.WALL] > 127) & (scene.labels[..., scenes.OUTSIDE] > 127)).any()


def test_the_width_label_is_that_of_the_floor(drawn):
    ratios = []
    for scene in drawn:
        floor = scene.labels[..., [scenes.WALL, scenes.OUTSIDE]].max(axis=2) < 128
        if floor.any() and scene.corridor > 7:
            depth = ndimage.distance_transform_edt(floor)
            ridge = floor & (depth == ndimage.maximum_filter(depth, 3))
            ratios.append(2 * np.median(depth[ridge]) / scene.corridor)
    assert np.median(ratios) == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("kind", ["lines", "tiles", "roads", "freeform"])
def test_ends_are_put_on_floor_inside_the_maze(kind):
    on_floor = []
    for seed in range(10):
        layout = layouts.KINDS[kind](Dice(seed), 256, 14)
        spots = layout.spots.round().astype(int)
        x, y = spots[((spots >= 0) & (spots < 256)).all(axis=1)].T
        assert (layout.inside[y, x] > 127).all()
        on_floor += list(layout.wall[y, x] < 128)
    assert np.mean(on_floor) > 0.95  # Some layouts fill in a few cells, and marks keep off those.


@pytest.mark.parametrize("rise", [0, 10, 40])
def test_a_hairline_is_labelled_as_a_closed_barrier(rise):
    hairline = stroked(64, [np.array([(-2.0, 10), (66, 10 + rise)])], 0.4)
    wall = scenes.thickened(hairline, corridor=12) > 127
    assert ndimage.label(~wall, np.ones((3, 3)))[1] == 2
    assert 1.5 < wall.sum() / np.hypot(64, rise) < 3.5


def test_walls_as_wide_as_corridors_are_the_darker_material():
    blank = np.zeros((1, 1, 3), np.uint8)
    wide = scenes.Scene(blank, blank, corridor=12, style="flat", wall_share=0.52, lighter=-200)
    assert wide.readings == (True, False)
    assert wide.negative().readings == (False, True)
    assert replace(wide, wall_share=0.2).negative().readings == (True, False)
