"""Whether a picture's colours are exact is told from its pixels, whatever its format."""

import numpy as np
import pytest
from PIL import Image

import mazeimg
import tilesets
from mazeimg.core.census import census
from mazeimg.core.picture import Picture
from mazes import enlarged, painted

MASK = mazeimg.generate("30x20", seed=2).mask


@pytest.mark.parametrize("quality", [60, 75, 92])
@pytest.mark.parametrize("scale", [1, 3])
def test_a_jpegs_pixels_are_smeared(quality, scale):
    image = tilesets.compressed(Image.fromarray(enlarged(painted(MASK), scale)), quality)
    assert census(Picture(np.asarray(image))).is_smeared


@pytest.mark.parametrize("channels", [[0], [0, 1, 2]])
@pytest.mark.parametrize("low", [0, 252])
@pytest.mark.parametrize("wall", [0, 255])
def test_data_in_the_floor_is_no_smear(channels, low, wall):
    pixels = painted(MASK, (255 - wall,) * 3, (wall,) * 3)
    data = np.random.default_rng(0).integers(low, 256, MASK.shape, np.uint8) ^ np.uint8(wall)
    pixels[..., channels] = np.where(MASK, data, wall)[..., None]
    assert not census(Picture(pixels)).is_smeared
