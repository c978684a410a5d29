"""Mazes in the outline of a picture or a word."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

import mazeimg
from mazeimg.making import grids, silhouettes
from mazeimg.making.worksheets import worksheets


def disc(mode, ground, **paint):
    image = Image.new(mode, (300, 260), ground)
    ImageDraw.Draw(image).ellipse((40, 20, 240, 220), **paint)
    return image


@pytest.mark.parametrize(
    "image",
    [
        disc("L", 255, fill=0),
        disc("1", 0, fill=1),
        disc("RGB", "white", fill="yellow"),
        disc("RGB", "white", outline="black", width=3),
        disc("RGBA", (0, 0, 0, 0), fill="white"),
        disc("RGBA", (0, 0, 0, 0), fill="black"),
        disc("L", 255, fill=0).crop((40, 20, 241, 221)),
        disc("L", 255, fill=0).resize((30, 26), Image.Resampling.BOX),
    ],
    ids=["dark", "light", "pale", "outline", "white on clear", "black on clear", "cropped", "icon"],
)
def test_the_shape_is_found_however_it_is_drawn(image):
    pixels = silhouettes.of_picture(image).pixels
    assert pixels.mean() == pytest.approx(np.pi / 4, abs=0.03)
    assert pixels.shape[0] == pytest.approx(pixels.shape[1], rel=0.03)


def test_dirt_is_no_part_of_the_shape():
    image = disc("L", 255, fill=0)
    image.paste(0, (290, 250, 293, 253))
    image.paste(255, (140, 120, 143, 123))
    assert np.array_equal(*(silhouettes.of_picture(one).pixels for one in (image, disc("L", 255, fill=0))))


@pytest.mark.parametrize("shape", grids.SHAPES)
def test_pieces_are_joined_and_the_user_is_told(shape):
    image = Image.new("L", (400, 200), 255)
    for left in (10, 150, 290):
        image.paste(0, (left, 50, left + 100, 150))
    sheets = worksheets(mask=image, shape=shape, seed=1)
    assert sheets.notes == ("the outline is in 3 pieces, which are joined by bridges",)
    assert len(sheets.mazes[0].shaped(sheets.design.grid).steps) == sheets.design.cells - 1
    left, top, right, bottom = sheets.design.grid.box
    assert (right - left) / (bottom - top) == pytest.approx(3.8, rel=0.2)


def test_a_letter_keeps_its_holes():
    assert len(worksheets(mask_text="B").design.grid.borders) == 3


def test_too_many_pieces_are_refused_with_the_reason():
    dots = np.kron(np.indices((19, 19)).prod(axis=0) % 2, np.ones((10, 10))).astype(bool)
    with pytest.raises(mazeimg.UsageError, match="in 81 pieces"):
        mazeimg.generate(mask=dots)


def test_a_blank_picture_is_refused():
    with pytest.raises(mazeimg.UsageError, match="blank"):
        mazeimg.generate(mask=Image.new("RGB", (50, 50), "white"))


def test_an_open_file_is_named_in_the_flags_as_its_path_is(tmp_path):
    disc("L", 255, fill=0).save(tmp_path / "disc.png")
    with (tmp_path / "disc.png").open("rb") as file:
        assert worksheets(mask=file).flags[:2] == ["--mask", "disc.png"]


def test_the_mask_is_never_written_over(generate, tmp_path):
    disc("L", 255, fill=0).save(tmp_path / "disc.png")
    before = (tmp_path / "disc.png").read_bytes()
    assert generate("--mask disc.png -o disc.png").code == 3
    assert (tmp_path / "disc.png").read_bytes() == before
