"""Mazes in the outline of a picture or a word."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

import mazeimg
from mazeimg.making import grids, silhouettes
from mazeimg.making.chance import FITTED
from mazeimg.making.difficulty import LEVELS
from mazeimg.making.worksheets import worksheets
from pixels import saved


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


@pytest.mark.parametrize("fill", ["#fff5d7", "#eef4ff", "#f2f2f2"])
@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_pale_clip_art_keeps_its_body_beside_its_dark_parts(fill, kind):
    image = disc("RGB", "white", fill=fill)
    for left in (90, 160):
        ImageDraw.Draw(image).ellipse((left, 70, left + 30, 100), "black")
    assert silhouettes.of_picture(saved(image, kind)).pixels.mean() == pytest.approx(np.pi / 4, abs=0.03)


def test_a_small_pale_part_changes_no_maze_that_was_printed_before():
    image = disc("L", 255, fill=0)
    image.paste(235, (240, 60, 290, 180))
    old, new = (mazeimg.generate(20, mask=image, seed=seed).image() for seed in (1, FITTED[1]))
    assert old.width == old.height and new.width > 1.15 * new.height


def test_a_soft_shadow_is_no_part_of_the_shape():
    image = disc("L", 255, fill=225).transform(
        (300, 260), Image.AFFINE, (1, 0, -25, 0, 1, -10), fillcolor=255
    )
    image = image.filter(ImageFilter.GaussianBlur(12))
    ImageDraw.Draw(image).ellipse((40, 20, 240, 220), 0)
    assert silhouettes.of_picture(image).pixels.shape == pytest.approx((402, 402), abs=3)


@pytest.mark.parametrize(
    ("text", "shape", "level"),
    [
        ("Alexandra", "rect", None),
        ("Alexandra", "rect", "easy"),
        ("MAXIMILIAN", "triangle", "medium"),
        ("Emma", "hex", "hard"),
        ("Bo", "round", "expert"),
    ],
)
def test_a_name_takes_a_pencil_and_has_its_difficulty(text, shape, level):
    for paper in ("a4", "letter"):
        sheets = worksheets(
            mask_text=text, shape=shape, difficulty=level, title="T", paper=paper, seed=FITTED[1]
        )
        assert sheets.warnings == ()
    assert level is None or not LEVELS[level].miss(sheets.mazes[0].score.total)


def test_the_seed_that_is_drawn_for_a_name_makes_it_again():
    first, second = worksheets(2, mask_text="Ida", difficulty="easy").mazes
    assert first.seed in FITTED
    assert mazeimg.generate(mask_text="Ida", difficulty="easy", seed=second.seed).svg() == second.svg()


def test_a_text_that_no_page_holds_is_called_too_long():
    (warning,) = worksheets(mask_text="Wolfeschlegelsteinhausenbergerdorff").warnings
    assert "too long" in warning and "--paper" in warning
    (warning,) = worksheets(mask_text="Alexandra", seed=1).warnings
    assert "too long" in warning and "no --seed" in warning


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
    assert len(sheets.mazes[0].shaped(sheets.set.designs[0].grid).steps) == sheets.set.designs[0].cells - 1
    left, top, right, bottom = sheets.set.designs[0].grid.box
    assert (right - left) / (bottom - top) == pytest.approx(3.8, rel=0.2)


def test_a_letter_keeps_its_holes():
    assert len(worksheets(mask_text="B").set.designs[0].grid.borders) == 3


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
