"""The lattice of a drawing, from wall chances alone."""

import cv2
import numpy as np
import pytest

import drawings
import mazeimg
from mazeimg.lattice import drawn, exact, typed
from mazes import enlarged


def seen(floor, corridor, wall, degrees=0.0, tilt=0.0, bend=0.0):
    """The wall chances and the outside of a maze in a photo. `bend` is in pitches."""
    walls = enlarged((~floor).astype(np.float32), 2 * corridor, 2 * wall)
    planes = np.pad(np.dstack([walls, np.ones_like(walls)]), ((60, 60), (60, 60), (0, 0)))
    height, width = planes.shape[:2]
    ys, xs = np.indices((height, width), np.float32)
    reach = 2 * bend * (corridor + wall)
    bent = xs + reach * np.sin(4 * ys / height + xs / width), ys + reach * np.sin(3 * xs / width)
    planes = cv2.remap(planes, *bent, cv2.INTER_LINEAR)
    turn = np.vstack([cv2.getRotationMatrix2D((0, 0), degrees, 1), [0, 0, 1]])
    turn = turn @ [[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]]
    turn = np.array([[1, 0, 0], [0, 1, 0], [0, tilt / height, 1]]) @ turn
    corners = cv2.perspectiveTransform(
        np.float64([[(0, 0), (width, 0), (0, height), (width, height)]]), turn
    )[0]
    turn[:2] -= corners.min(axis=0)[:, None] * turn[2]
    planes = cv2.warpPerspective(planes, turn, np.ptp(corners, axis=0).astype(int).tolist())
    planes = cv2.GaussianBlur(
        cv2.resize(planes, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), (0, 0), 0.6
    )
    return planes[..., 0], planes[..., 1] < 0.5, corridor


def photographed(seed):
    random = np.random.default_rng(seed)
    floor = mazeimg.generate(random.integers(4, 20, 2).tolist(), seed=seed, loops=0.3).mask
    corridor = int(random.integers(10, 19))
    wall = int(random.choice([2, 3, 4, 6, corridor]))
    view = random.uniform(-35, 35), random.uniform(0, 0.35), random.uniform(0, 0.015) * min(floor.shape) / 2
    return floor, seen(floor, corridor, wall, *view)


@pytest.mark.parametrize("seed", range(16))
def test_every_wall_is_read_when_turned_tilted_and_bent(seed):
    floor, view = photographed(seed)
    lattice = drawn.find(*view)
    assert np.array_equal(lattice.chance < 0.5, floor)
    assert not lattice.unsure.any() and not lattice.broken.any()


@pytest.mark.parametrize(("degrees", "turns"), [(40, 0), (50, 1), (-50, -1), (175, 2)])
def test_up_is_the_side_nearest_the_top(degrees, turns):
    floor = mazeimg.generate((7, 5), seed=1).mask
    assert np.array_equal(drawn.find(*seen(floor, 14, 3, degrees)).chance < 0.5, np.rot90(floor, turns))


@pytest.mark.parametrize("degrees", [0, 9])
def test_blocks_are_an_element_each(degrees):
    floor = np.pad(np.random.default_rng(3).random((10, 13)) > 0.35, 1)
    lattice = drawn.find(*seen(floor, 13, 13, degrees))
    assert not lattice.has_rooms
    assert np.array_equal(lattice.chance < 0.5, floor)


def test_a_few_walls_show_the_lattice():
    floor = np.pad(np.ones((15, 15), bool), 1)
    floor[2, 4:7] = floor[6:9, 10] = floor[12, 2:5] = floor[10:13, 14] = floor[14:, 6] = False
    chance, outside, _ = seen(floor, 14, 2, 4)
    floor[::2, ::2] = False
    assert np.array_equal(drawn.find(chance, outside, 25).chance < 0.5, floor)


def test_a_fold_opens_no_wall():
    floor = mazeimg.generate((9, 7), seed=2).mask
    chance, outside, corridor = seen(floor, 16, 3)
    folded = chance.copy()
    folded[95:102] = 0
    lattice = drawn.find(folded, outside, corridor)
    assert np.array_equal(lattice.chance < 0.5, floor)
    assert np.array_equal(lattice.broken[7], ~floor[7])
    assert (lattice.mended(folded)[chance > 0.9] > 0.5).all()


def test_what_a_sticker_hides_is_unsure():
    floor = mazeimg.generate((9, 7), seed=2).mask
    chance, outside, corridor = seen(floor, 16, 3)
    sticker = cv2.circle(np.zeros(chance.shape, np.uint8), (107, 88), 19, 1, -1).view(bool)
    lattice = drawn.find(chance * ~sticker, outside, corridor, sticker)
    assert np.argwhere(lattice.unsure).tolist() == [[5, 8], [6, 7], [6, 9], [7, 8]]
    assert ((lattice.chance < 0.5) == floor)[~lattice.unsure].all()


@pytest.mark.parametrize("shape", ["round", "hex"])
def test_other_shapes_have_no_lattice(shape):
    pixels = drawings.draw(shape, pitch=20).pixels
    assert drawn.find(1 - pixels[..., 0] / 255, None, 17) is None


def test_a_warp_maps_each_element_to_its_pixel_and_back():
    floor, (chance, outside, corridor) = photographed(3)
    size = 3 * chance.shape[1], 3 * chance.shape[0]
    warp = drawn.find(chance, outside, corridor).bands.on_picture(chance.shape, size)
    cells = np.argwhere(np.ones_like(floor))[:, ::-1] + 1
    assert np.array_equal(warp.to_cells(warp.to_pixels(cells)), cells)
    assert np.array_equal(warp.sample(cv2.resize(chance, size))[1:-1, 1:-1] < 0.5, floor)
    numbers = np.pad(np.arange(floor.size).reshape(floor.shape), 1)
    assert np.array_equal(warp.sample(warp.spread(numbers))[1:-1, 1:-1], numbers[1:-1, 1:-1])


@pytest.mark.parametrize(("corridor", "wall"), [(12, 2), (10, 10), (16, 5)])
def test_the_quick_finders_for_exact_pixels_and_text_agree(corridor, wall):
    floor = mazeimg.generate((8, 6), seed=corridor).mask
    pixels, characters = enlarged(floor, corridor, wall), enlarged(floor, 3, 1)
    general = drawn.find((~pixels).astype(np.float32), None, corridor).chance < 0.5
    assert np.array_equal(general, exact.find(pixels).sample(pixels))
    assert np.array_equal(general, typed.find(characters).elements(characters))


def test_a_door_astride_a_post_stays_open():
    floor = mazeimg.generate((9, 7), seed=2).mask
    chance, outside, corridor = seen(floor, 16, 3)
    chance[160:170, 80:97] = 0  # In the bottom wall, half of it on each of two rooms.
    lattice = drawn.find(chance, outside, corridor)
    assert np.count_nonzero(lattice.chance[-1] < 0.5) == np.count_nonzero(floor[-1]) + 1
    assert np.array_equal(lattice.mended(chance), chance)


def test_blocks_that_take_turns_with_the_ways_along_one_axis_only():
    floor = mazeimg.generate((9, 7), seed=4).mask
    floor = np.insert(floor, 6, floor[:, 6], axis=1)
    assert np.array_equal(drawn.find(*seen(floor, 12, 12)).chance < 0.5, floor)


def test_blocks_that_were_rounded_a_pixel_too_large_are_an_element_each():
    floor = np.pad(np.random.default_rng(3).random((10, 13)) > 0.35, 1)
    pixels = np.pad(enlarged(floor, 20), 20, constant_values=True)
    pixels = cv2.erode(pixels.view(np.uint8), np.ones((2, 2), np.uint8)).view(bool)
    cells = exact.find(pixels).sample(pixels)
    assert np.array_equal(cells[np.ix_(~cells.all(axis=1), ~cells.all(axis=0))], floor)
