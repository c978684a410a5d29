import io
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import drawings
import mazeimg
from mazeimg.output import png
from mazes import SMALL, enlarged, painted


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGB", "RGBA"])
def test_the_path_is_pure_green_and_nothing_else_changes(mode):
    image = Image.fromarray(painted(SMALL)).convert(mode)
    solution = mazeimg.solve(image)
    expected = np.array(image.convert("RGBA"))
    expected[solution.path[:, 1], solution.path[:, 0]] = (0, 255, 0, 255)
    assert np.array_equal(np.asarray(solution.overlay().convert("RGBA")), expected)
    assert solution.overlay().mode == ("P" if mode in ("1", "L", "P") else "RGBA" if "A" in mode else "RGB")


def test_a_full_palette_and_sixteen_bits_lose_nothing(cli, tmp_path):
    ramp = np.arange(256, dtype=np.uint8).reshape(16, 16)
    drawn = np.asarray(mazeimg.overlay(ramp, [[0, 0]]).convert("RGB"))
    assert drawn[0, 0].tolist() == [0, 255, 0]
    assert np.array_equal(drawn[..., 0].ravel()[1:], ramp.ravel()[1:])
    Image.fromarray(np.where(painted(SMALL)[..., 0], 65001, 3).astype(np.uint16)).save(tmp_path / "deep.png")
    assert cli("solve", "deep.png").returncode == 0
    solved = mazeimg.load(tmp_path / "outputs/deep.solved.png").data
    assert [solved[y, x].tolist() for x, y in ((0, 0), (1, 0), (7, 5))] == [
        [3] * 3,
        [0, 65535, 0],
        [65001] * 3,
    ]


def test_color_and_scale():
    solution = mazeimg.solve(painted(SMALL))
    small, large = (np.asarray(solution.overlay(color="#123456", scale=scale)) for scale in (1, 4))
    assert small[0, 1].tolist() == [0x12, 0x34, 0x56]
    assert np.array_equal(large, enlarged(small, 4))
    assert Image.open(io.BytesIO(solution._repr_png_())).width > 300


def test_the_line_in_a_drawing_keeps_to_the_middle_and_off_the_walls():
    drawing = drawings.warped(drawings.draw(), 20)
    drawn = np.asarray(mazeimg.solve(drawing.pixels).overlay())
    changed = (drawn != drawing.pixels).any(axis=2)
    assert not (changed & (drawing.pixels[..., 0] < 128)).any()
    doors = drawing.route[1::2].round().astype(int)
    assert changed[doors[:, 1], doors[:, 0]].mean() > 0.9


def test_the_line_is_not_in_the_walls_colour():
    drawing = drawings.draw(ink=drawings.RED)
    drawn = np.asarray(mazeimg.solve(drawing.pixels).overlay())
    red, _, blue = np.median(drawn[(drawn != drawing.pixels).any(axis=2)], axis=0)
    assert blue > red


def test_svg_holds_the_picture_and_the_route_as_a_vector(cli, tmp_path):
    drawing = drawings.draw()
    Image.fromarray(drawing.pixels).save(tmp_path / "maze.png")
    assert cli("solve", "maze.png", "-o", "route.svg").returncode == 0
    image, line, *_ = ElementTree.parse(tmp_path / "route.svg").getroot()
    assert any(value.startswith("data:image/png") for value in image.attrib.values())
    corners = np.array([pair.split(",") for pair in line.get("points").split()], float)
    assert drawing.is_followed_by(np.vstack(np.linspace(corners[:-1], corners[1:], 40)))


@given(
    st.integers(1, 256),
    st.integers(1, 19),
    st.sampled_from(["PNG", "JPEG"]),
    st.sampled_from([0, 3, 4, 6, 8]),
)
def test_what_we_write_as_png_reads_back_the_same(colours, width, origin, pixel_bytes):
    rng = np.random.default_rng(colours)
    if pixel_bytes:
        count, kind = (pixel_bytes, np.uint8) if pixel_bytes < 6 else (pixel_bytes // 2, np.uint16)
        picture = mazeimg.Picture(rng.integers(0, np.iinfo(kind).max, (5, width, count), kind), format=origin)
    else:
        indices, palette = (
            rng.integers(0, colours, (5, width), np.uint8),
            rng.integers(0, 256, (colours, 4), np.uint8),
        )
        picture = mazeimg.Picture(indices, palette, format=origin)
    assert np.array_equal(mazeimg.load(png.encode(picture)).colours(), picture.colours())


@pytest.mark.parametrize(("corridor", "wall"), [(12, 1), (36, 2)])
def test_the_line_touches_no_wall_that_a_bitmap_s_path_hugs(corridor, wall):
    from mazeimg.overlaying import line

    image = mazeimg.generate(7, seed=3).image(corridor, wall)
    solution = mazeimg.solve(image, passable="light", connectivity=8)
    (points,) = (traced := line.trace(solution.maze, solution.route, None)).parts
    walls = np.argwhere(np.asarray(image.convert("L")) < 128)[:, ::-1]
    along = np.vstack([points, (points[1:] + points[:-1]) / 2])
    assert np.linalg.norm(walls - along[:, None], axis=2).min() > traced.width / 2 + 1
