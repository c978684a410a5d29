"""Hide: whatever goes in, `solve` gets out."""

import base64
import io
import json
import runpy
import zipfile
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

import mazeimg
from mazeimg.extracting import frame, streams
from mazeimg.making.long_route import long_maze

SAMPLES = Path(__file__).parents[2] / "samples"
DEPTHS = [
    pair for pair in product(streams.CHANNELS, streams.BITS) if pair not in (("rgba", None), ("i", None))
]

# Made when the frame had version 1. Every later release must read it.
STORED = (
    "iVBORw0KGgoAAAANSUhEUgAAAAkAAAAJCAIAAABv85FHAAAAgklEQVR42m2Pyw7DIBADp1C1UpHS/P9XAg0smwfbC+mhiq/22DJc"
    "qekC3IEU43ueJcva1QiTK7Y/zpQ0oNby4xaNgAOOZy+9buu2aIz7BziE0Rnc62/POL1o5nMKN9w0l169uqZ+pNYUgWoV6CaAZBl7"
    "NXjgEC9ZmnRAuw4uabl8+QXOqE4pwEBfBQAAAABJRU5ErkJggg=="
)


def png(image):
    image.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def recovered(image):
    solution = mazeimg.solve(png(image))
    assert not solution.tied
    return solution.payload.data


def test_a_stored_version_1_maze_still_reads():
    assert mazeimg.solve(base64.b64decode(STORED)).payload.data == b"version 1\0\xff"


def test_the_frame_is_as_the_docs_specify():
    assert frame.wrap(b"hi").hex(" ") == "89 4d 5a 49 01 00 00 00 02 a1 d5 38 f7 68 69"


@settings(max_examples=60)
@given(
    st.binary(max_size=200),
    st.sampled_from(DEPTHS),
    st.integers(1, 4).flatmap(lambda step: st.tuples(st.integers(0, step - 1), st.just(step))),
    st.booleans(),
    st.sampled_from(["msb", "lsb"]),
    st.integers(0, 10**6),
)
def test_any_bytes_survive_any_recipe_that_is_accepted(payload, depth, walk, reverse, order, seed):
    recipe = dict(zip(("channels", "bits", "offset", "step"), depth + walk, strict=True))
    assert recovered(mazeimg.hide(payload, seed=seed, reverse=reverse, bit_order=order, **recipe)) == payload


@pytest.mark.parametrize(("channels", "bits"), DEPTHS)
def test_no_byte_turns_floor_into_wall(channels, bits):
    for payload in (b"", bytes(700), b"\xff" * 700):
        assert recovered(mazeimg.hide(payload, seed=1, channels=channels, bits=bits)) == payload


def test_a_payload_may_be_a_frame_or_a_maze_itself():
    for payload in (frame.wrap(b"inner"), png(mazeimg.hide(b"inner", seed=1))):
        assert recovered(mazeimg.hide(payload, seed=2)) == payload


def test_a_megabyte_fits_a_picture_of_under_two_pixels_a_byte():
    payload = Random(0).randbytes(1 << 20)
    image = mazeimg.hide(payload, seed=1)
    assert image.width * image.height < 2 * len(payload)
    assert mazeimg.solve(image).payload.data == payload


@given(st.integers(1, 14), st.integers(1, 14), st.integers(0, 500), st.integers(0, 10**6))
def test_a_long_maze_is_perfect(cols, rows, points, seed):
    mask, path = long_maze(cols, rows, points, Random(seed))
    assert (
        mask.sum() == 2 * cols * rows + 1
    )  # The cells, a link fewer, and two openings: a tree, if connected.
    assert ndimage.label(mask)[1] == 1
    assert len(path) >= min(points, cols * rows)


def test_the_same_seed_gives_the_same_picture():
    first, again, other = (mazeimg.hide(b"x", seed=seed).tobytes() for seed in (5, 5, 6))
    assert first == again != other


def test_dead_ends_look_like_the_route():
    image = mazeimg.hide(
        b"Turn left at the well, and keep one hand on the wall. " * 100, channels="r", seed=1
    )
    solution, red = mazeimg.solve(image), np.asarray(image)[..., 0]
    off = solution.maze.mask.copy()
    off[solution.path[:, 1], solution.path[:, 0]] = False
    on = red[solution.path[:, 1], solution.path[:, 0]]
    assert abs(red[off].mean() - on.mean()) < 3
    assert abs(red[off].std() - on.std()) < 3


def test_raw_data_has_no_frame_and_one_flag_resets_the_default_recipe():
    text = b"Meet me at the north gate"
    found = mazeimg.solve(mazeimg.hide(text, raw=True, step=2, seed=1)).payload
    assert (found.data, found.flags) == (text, "--channels r --step 2")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"channels": "rgba"}, "wall from floor"),
        ({"channels": "i", "bits": 8}, "wall from floor"),
        ({"channels": "gr"}, "--channels gr"),
        ({"bits": 3}, "--bits 3"),
        ({"step": 5}, "--step 5"),
        ({"offset": 2, "step": 2}, "--offset 2"),
        ({"seed": -1}, "--seed"),
        ({"size": 3}, "holds .* --size"),
        ({"size": 3, "into": "m.png"}, "--size"),
    ],
)
def test_what_would_not_work_is_refused(options, message):
    with pytest.raises(mazeimg.UsageError, match=message):
        mazeimg.hide(bytes(100), **options)


def test_a_payload_past_the_largest_maze_is_refused_at_once():
    with pytest.raises(mazeimg.FileError, match="limit"):
        mazeimg.hide(bytes(2_000_000), bits=1, step=4)


HOST = mazeimg.generate(30, seed=3)


def test_a_given_maze_keeps_its_walls_and_nearly_its_colours():
    pixels = np.where(HOST.mask[..., None], (250, 240, 200), (20, 30, 90)).astype(np.uint8)
    image = mazeimg.hide(b"secret", into=pixels, seed=1)
    change = abs(np.asarray(image).astype(int) - pixels)
    assert (change[~HOST.mask].max(), change.max() < 16) == (0, True)
    assert recovered(image) == b"secret"


@pytest.mark.parametrize(("channels", "bits"), DEPTHS)
def test_a_given_maze_takes_any_recipe_and_is_repainted_if_need_be(channels, bits):
    image = mazeimg.hide(b"secret", into=HOST.image(), channels=channels, bits=bits, seed=1)
    assert recovered(image) == b"secret"
    assert np.array_equal(mazeimg.classify(image), HOST.mask)


@pytest.mark.parametrize(
    "host",
    [HOST.image(4), HOST.image(8, 2), HOST.text(), np.pad(HOST.image(), 5, constant_values=255)],
    ids=["enlarged", "thin walls", "typed", "margin"],
)
def test_other_kinds_of_maze_take_data(host):
    assert recovered(mazeimg.hide(b"secret", into=host, seed=1)) == b"secret"


def test_new_data_takes_the_place_of_old():
    old = mazeimg.hide(b"old", channels="r", seed=1)
    assert recovered(mazeimg.hide(b"new", into=old, channels="g", bits=4, seed=1)) == b"new"


def test_a_given_maze_says_how_much_it_holds():
    room = len(mazeimg.solve(HOST.mask).path) * 3 // 2 - frame.HEADER_SIZE
    assert recovered(mazeimg.hide(bytes(room), into=HOST.image(), seed=1)) == bytes(room)
    with pytest.raises(mazeimg.UsageError, match=f"holds {room:,} bytes"):
        mazeimg.hide(bytes(room + 1), into=HOST.image())


def test_tied_routes_and_drawings_are_refused():
    with pytest.raises(mazeimg.UsageError, match="as short"):
        mazeimg.hide(b"", into="#S###\n#...#\n#.#.#\n#...#\n###E#")
    drawing = (
        HOST.image(12, 3).resize((701, 701), Image.Resampling.BICUBIC).rotate(3, expand=True, fillcolor=255)
    )
    with pytest.raises(mazeimg.UsageError, match="drawing"):
        mazeimg.hide(b"", into=drawing)


def test_the_challenge_maze_takes_new_data(corpus):
    assert recovered(mazeimg.hide(b"new", into=corpus / "challenge/maze.png", seed=1)) == b"new"


@pytest.mark.parametrize("name", ["m.png", "m.webp", "m.tiff", "m.bmp"])
def test_the_command_round_trips(cli, tmp_path, name):
    payload = Random(0).randbytes(500)
    record = json.loads(cli("hide", "-", "-o", name, "--json", input=payload).out)
    assert cli("extract", name, *record["flags"].split()).stdout == payload
    assert cli("solve", name).returncode == 0
    assert (tmp_path / "outputs/m.payload.bin").read_bytes() == payload


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [
        ("-o m.jpg", 2, "lossy"),
        ("-o m.gif", 2, "lossy"),
        ("-o m.svg", 2, ".png"),
        ("-o m.ppm --channels rgb", 2, "alpha"),
        ("-o m.webp --channels i --bits 2", 2, "palette"),
        ("-o secret.png", 3, "it is the input"),
        ("--into missing.png", 3, "missing.png"),
    ],
)
def test_the_command_writes_nothing_that_would_lose_data(cli, tmp_path, flags, code, message):
    (tmp_path / "secret.png").write_bytes(b"secret")
    done = cli("hide", "secret.png", *flags.split())
    assert (done.returncode, message in done.err) == (code, True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"secret"]


def test_the_sample_is_what_its_script_makes(tmp_path):
    runpy.run_path(str(SAMPLES / "make_samples.py"))["main"](tmp_path)
    solution = mazeimg.solve(SAMPLES / "maze.png")
    assert np.array_equal(solution.picture.data, mazeimg.load(tmp_path / "maze.png").data)
    assert (solution.picture.size, solution.start, solution.end) == ((641, 641), (639, 0), (1, 640))
    assert solution.payload.flags == "--channels r --offset 1 --step 2"
    inner = zipfile.ZipFile(io.BytesIO(solution.payload.data)).read("next.bmp")
    assert b"flag{" in mazeimg.solve(inner).payload.data
