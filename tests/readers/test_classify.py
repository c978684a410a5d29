import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import mazeimg
from mazes import SMALL, SMALL_ENDS, SMALL_LENGTH, mask_of, painted

COLOURS = np.array(
    [[(0, 0, 0, 255), (255, 255, 255, 255), (200, 0, 0, 255), (10, 240, 5, 255), (0, 0, 0, 0)]], np.uint8
)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("light", "01011"),
        ("dark", "10100"),
        ("#00ff00", "00000"),
        ("#00ff00~15", "00010"),
        ("#00000000", "00001"),
        ("white", "01000"),
        ("g==0 and b==0", "10101"),
        ("r>g or a<9 and b==0", "00101"),
        ("(r>g or a<9) and r==0", "00001"),
        ("not r>=200 and not not l!=0", "00010"),
        ("5 < R <= 200", "00110"),
        ("r<300", "11111"),
    ],
)
def test_a_rule_picks_its_colours(rule, expected):
    assert "".join(map(str, mazeimg.classify(COLOURS, rule)[0].astype(int))) == expected


@pytest.mark.parametrize(
    "rule", ["", "r", "r=0", "r==0 and", "(r==0", "x==1", "__import__('os')", "#12", "(" * 999]
)
def test_a_malformed_rule_is_refused(rule):
    with pytest.raises(mazeimg.UsageError, match="--passable"):
        mazeimg.classify(COLOURS, rule)


WORDS = ["r", "g", "l", "a", "==", "<", ">=", "0", "99999", "1.5", "and", "or", "not", "(", ")", "#fff", "~"]


@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_text_gives_a_mask_or_a_usage_error(rule):
    try:
        assert mazeimg.classify(COLOURS, rule).shape == (1, 5)
    except mazeimg.UsageError as error:
        assert "--passable" in str(error)


def test_the_library_takes_a_mask_or_a_function():
    for passable in (mask_of(SMALL), lambda rgba: rgba[..., 2] == 7):
        pixels = painted(SMALL, (0, 0, 7), (0, 0, 8))
        assert len(mazeimg.solve(pixels, passable=passable, **SMALL_ENDS).path) == SMALL_LENGTH
    with pytest.raises(mazeimg.UsageError, match="shape"):
        mazeimg.solve(pixels, passable=np.ones((2, 2), bool))


def with_data(mask, floor, wall, channels, where=None, low=0, high=256):
    pixels = painted(mask, floor, wall)
    noise = np.random.default_rng(1).integers(low, high, pixels.shape, np.uint8)
    for k in channels:
        pixels[..., k] = np.where(mask if where is None else where, noise[..., k], pixels[..., k])
    return pixels


def as_jpeg(pixels, quality):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def with_badge(mask, _):
    pixels = with_data(mask, (0, 0, 0), (255, 255, 255), [0])
    pixels[:5, :5] //= 2
    return pixels


WHITE, BLACK = (255, 255, 255), (0, 0, 0)
STYLES = {
    "black on white": lambda mask, _: painted(mask),
    "white on black": lambda mask, _: painted(mask, BLACK, WHITE),
    "red on green of one brightness": lambda mask, _: painted(mask, (0, 130, 0), (255, 0, 0)),
    "one step apart": lambda mask, _: painted(mask, (9, 9, 9), (9, 9, 10)),
    "transparent floor": lambda mask, _: painted(mask, (0, 0, 0, 0), (0, 0, 0, 255)),
    "transparent walls": lambda mask, _: with_data(mask, (0, 0, 0, 255), (0, 0, 0, 0), [0, 1, 2]),
    "data in red": lambda mask, _: with_data(mask, BLACK, WHITE, [0]),
    "data in blue": lambda mask, _: with_data(mask, WHITE, BLACK, [2]),
    "data in alpha": lambda mask, _: with_data(mask, (*WHITE, 255), (*BLACK, 255), [3]),
    "data in all colours": lambda mask, _: with_data(mask, WHITE, BLACK, [0, 1, 2], low=1),
    "data on the path alone": lambda mask, path: with_data(mask, WHITE, BLACK, [0, 1, 2], path, low=1),
    "data in the low bits": lambda mask, _: with_data(mask, WHITE, BLACK, [0, 1, 2], low=252),
    "noise on the walls too": lambda mask, _: (
        painted(mask) ^ with_data(mask | True, BLACK, BLACK, [0, 1, 2], high=4)
    ),
    "noise in one channel everywhere": lambda mask, _: with_data(mask, WHITE, BLACK, [0], mask | True),
    "sixteen bits": lambda mask, _: with_data(mask, BLACK, WHITE, [0]) * np.uint16(257),
    "a shaded badge": with_badge,
    "a good JPEG": lambda mask, _: as_jpeg(painted(mask), 92),
    "a good JPEG, inverted": lambda mask, _: as_jpeg(painted(mask, (20, 20, 20), (230, 230, 230)), 85),
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("size", "loops"), [("8x6", 0), ("40x30", 0), ("150x130", 0), ("40x30", 0.5)])
def test_auto_finds_the_floor_and_reports_a_rule_that_does_too(style, size, loops):
    maze = mazeimg.generate(size, seed=3, loops=loops, ends="random")
    expected = mazeimg.find_path(maze.mask, maze.start, maze.end)
    on_path = np.zeros_like(maze.mask)
    on_path[expected[:, 1], expected[:, 0]] = True
    source = STYLES[style](maze.mask, on_path)
    solution = mazeimg.solve(source)
    assert np.array_equal(solution.path, expected)
    assert solution.passable != "auto"
    assert np.array_equal(mazeimg.solve(source, passable=solution.passable).path, expected)
