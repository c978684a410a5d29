"""The quick paths for exact mazes give the answers of the general ones."""

import numpy as np
import pytest

import mazeimg
from mazeimg.core import border
from mazeimg.lattice import drawn, exact
from mazeimg.structure import outer_wall
from mazes import enlarged


def seeded(seed):
    """A maze, its corridors' width, and its pixels in a margin."""
    random = np.random.default_rng(seed)
    size, loops = random.integers(4, 16, 2).tolist(), float(random.choice([0, 0.3]))
    floor = mazeimg.generate(size, seed=seed, loops=loops, ends="random").mask
    corridor = int(random.integers(8, 20))
    pixels = enlarged(floor, corridor, int(random.choice([2, 3, 5, corridor])))
    return floor, corridor, np.pad(pixels, random.integers(1, 30, (2, 2)), constant_values=True)


@pytest.mark.parametrize("seed", range(24))
def test_the_exact_lattice_has_the_elements_of_the_drawn_one(seed):
    floor, corridor, pixels = seeded(seed)
    outside = border.around_walls(pixels).outside(pixels.shape)
    general = drawn.find((~pixels).astype(np.float32), outside, corridor).chance < 0.5
    quick = exact.find(pixels).sample(pixels)
    assert np.array_equal(quick[border.box_of_walls(quick)], general)
    assert np.array_equal(general, floor)


@pytest.mark.parametrize("seed", range(24))
def test_the_rectangle_has_the_outside_and_the_openings_of_the_outline(seed):
    _, corridor, pixels = seeded(seed)
    quick = outer_wall.of_rectangle(pixels, border.around_walls(pixels))
    general = outer_wall.of_any_shape(pixels, corridor)
    # An outline sags into an opening, and may run round a corner next to one.
    differing = np.argwhere(quick.outside() != general.outside())[:, None, ::-1]
    gates = np.array([opening.at for opening in quick.openings])
    assert (abs(differing - gates).max(axis=2).min(axis=1) <= corridor).all()
    found = np.array([opening.at for opening in general.openings])
    assert len(found) == len(gates) == 2
    assert (abs(found - gates[:, None]).max(axis=2).min(axis=1) <= corridor).all()
