"""Recipes: the exact bytes along a path."""

import base64
import hashlib
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import mazeimg
from mazeimg.cli.extract import hex_view
from mazeimg.extracting.recipe import Recipe

ROW = np.array([[[1, 2, 3, 4], [0, 0, 0, 0], [0x81, 0x42, 0x23, 0xF4]]], np.uint8)
ALONG = [(0, 0), (1, 0), (2, 0)]


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [
        ({}, "01 00 81"),
        ({"channels": "abr"}, "04 03 01 00 00 00 f4 23 81"),
        ({"channels": "G", "step": 2}, "02 42"),
        ({"reverse": True, "offset": 1}, "00 01"),
        ({"channels": "rgb", "bits": 4}, "12 30 00 12"),
        ({"channels": "rgba", "bits": 2}, "6c 00 6c"),
        ({"channels": "rgb", "bits": 1}, "a2"),
        ({"channels": "rgb", "bits": 1, "bit_order": "lsb"}, "45"),
        ({"bit_order": "lsb"}, "80 00 81"),
        ({"channels": "rg", "skip": 1, "length": 4}, "02 00 00 81"),
        ({"offset": 3}, ""),
    ],
)
def test_a_recipe_reads_what_it_says(recipe, expected):
    assert mazeimg.extract(ROW, ALONG, **recipe).hex(" ") == expected


@given(
    st.integers(0, 2**32),
    st.sampled_from([8, 16]),
    st.text("rgba", min_size=1, max_size=5),
    st.integers(0, 5),
    st.integers(1, 5),
    st.booleans(),
    st.none() | st.integers(1, 16),
    st.sampled_from(["msb", "lsb"]),
)
def test_any_recipe_agrees_with_a_reading_bit_by_bit(
    seed, depth, channels, offset, step, reverse, bits, order
):
    rng, bits = np.random.default_rng(seed), bits and min(bits, depth)
    pixels = rng.integers(0, 2**depth, (5, 7, 4)).astype(f"u{depth // 8}")
    path = rng.integers(0, (7, 5), (rng.integers(30), 2))
    digits = "".join(
        f"{pixels[y, x, 'rgba'.index(name)]:016b}"[-(bits or depth) :]
        for x, y in path[:: -1 if reverse else 1][offset::step]
        for name in channels
    )
    expected = bytes(
        int(digits[k : k + 8][:: 1 if order == "msb" else -1], 2) for k in range(0, len(digits) - 7, 8)
    )
    recipe = Recipe(channels, offset, step, reverse, bits, order)
    assert mazeimg.extract(pixels, path, **vars(recipe)) == expected


def test_a_16_bit_value_is_two_bytes_high_first():
    assert (
        mazeimg.extract(np.array([[0x1234, 0x00FF, 0]], np.uint16), ALONG, channels="l")
        == b"\x12\x34\0\xff\0\0"
    )


def test_grey_is_pillows_and_a_missing_alpha_is_opaque():
    image = Image.fromarray(ROW[..., :3].copy())
    assert mazeimg.extract(image, ALONG, channels="l") == image.convert("L").tobytes()
    assert mazeimg.extract(image, ALONG, channels="a") == b"\xff" * 3


def test_a_palette_picture_gives_its_index_and_its_colours():
    image = Image.frombytes("P", (3, 1), b"\2\0\1")
    image.putpalette([10, 0, 0, 20, 0, 0, 30, 0, 0])
    assert list(mazeimg.extract(image, ALONG, channels="ir")) == [2, 30, 0, 10, 1, 20]


def test_a_path_of_small_integers_does_not_overflow():
    pixels = np.arange(200 * 200, dtype=np.uint16).reshape(200, 200)
    assert mazeimg.extract(pixels, np.array([[199, 199]], np.uint8)) == (39999).to_bytes(2)


@pytest.mark.parametrize(
    "wrong",
    [
        {"channels": "x"},
        {"channels": ""},
        {"channels": "rxg"},
        {"channels": "i"},
        {"offset": -1},
        {"step": 0},
        {"step": 1.5},
        {"bits": 0},
        {"bits": 9},
        {"bit_order": "big"},
        {"skip": -1},
        {"length": -1},
    ],
)
def test_a_wrong_recipe_names_its_flag(wrong):
    with pytest.raises(mazeimg.UsageError, match=f"--{next(iter(wrong)).replace('_', '-')}"):
        mazeimg.extract(ROW, ALONG, **wrong)


@pytest.mark.parametrize("path", [[(3, 0)], [(0, -1)], [(0.5, 0)], [0, 0], [(0, 0), (1,)], None, "0,0"])
@pytest.mark.parametrize("stage", ["extract", "scan"])
def test_a_wrong_path_is_refused(stage, path):
    with pytest.raises(mazeimg.UsageError, match="path"):
        getattr(mazeimg, stage)(ROW, path)


def test_the_challenge_gives_its_known_bytes(corpus):
    data = mazeimg.solve(corpus / "challenge/maze.png").extract(channels="r", offset=1, step=2)
    assert (
        hashlib.sha256(data).hexdigest() == "a4b6b821ada2adb0da1a870d14081266b60bb1fabb4c0e918954eaa9ca79a1e6"
    )


DATA = b"\0\x1b[2J\r\n\xff\0\0"


@pytest.fixture
def maze(tmp_path):
    mazeimg.hide(DATA, raw=True, channels="g", seed=1).save(tmp_path / "m.png")
    return ["extract", "m.png", "--channels", "g", "--length", str(len(DATA))]


def test_the_command_writes_exact_bytes_to_a_pipe_a_file_or_json(cli, maze, tmp_path):
    assert cli(*maze).stdout == DATA
    assert cli(*maze, "-o", "out.bin").stdout == b""
    assert (tmp_path / "out.bin").read_bytes() == DATA
    record = json.loads(cli(*maze, "--json").out)
    assert (record["bytes"], base64.b64decode(record["base64"])) == (len(DATA), DATA)


def test_the_command_warns_of_a_short_path_and_keeps_its_input(cli, maze):
    assert "the path ends after" in cli(*maze, "--length", 10**6).err
    assert cli(*maze, "-o", "m.png").returncode == 3


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_hex_view(maze, tmp_path):
    ours, theirs = os.openpty()
    subprocess.run([sys.executable, "-m", "mazeimg", *maze], cwd=tmp_path, stdout=theirs, check=True)
    shown = os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)
    assert shown.strip() == next(hex_view(DATA))
    assert shown.startswith("00000000  00 1b 5b 32 4a 0d 0a ff  00 00")
