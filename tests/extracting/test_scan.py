"""Scan: what it finds, how it ranks, and what it leaves alone."""

import base64
import json
import shlex
import zlib
from random import Random

import numpy as np
import pytest
from PIL import Image
from test_scan_ends import FILES, zipped

import mazeimg
from mazeimg.extracting import frame
from mazeimg.extracting.filetypes import signatures
from mazeimg.extracting.recipe import Recipe
from mazeimg.extracting.scanning import Walk, best
from mazeimg.making.painting import unpack

SENTENCE = b"The treasure is buried under the old oak tree."
FLAG = b"flag{th3_l0ng_way_r0und}"
ZIP = FILES["zip"]
RED = Recipe()


def noise(points=3000, channels=4, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (points, channels), np.uint8)


def plant(pixels, data, recipe=RED):
    """Write `data` into a row of pixels, so that `recipe` reads it."""
    stream = bytearray(mazeimg.extract(pixels[None], along(pixels), **vars(recipe) | {"skip": 0}))
    stream[recipe.skip : recipe.skip + len(data)] = data
    rows, places = unpack(bytes(stream), recipe), ["rgba".index(name) for name in recipe.channels]
    chosen = recipe.select(pixels)[: len(rows)]
    chosen[:, places] = chosen[:, places] & (0xFF << (recipe.bits or 8) & 0xFF) | rows
    return pixels


def along(pixels):
    return np.column_stack([np.arange(len(pixels)), np.zeros(len(pixels), int)])


def scan(pixels, **options):
    """The findings, each checked against its own recipe, and the first against what `solve` would save."""
    picture, path = pixels[None], along(pixels)
    findings = mazeimg.scan(picture, path, **options)
    for found in findings:
        assert found.encoding or mazeimg.extract(picture, path, **vars(found.recipe)) == found.data
    if not options:
        assert best(mazeimg.load(picture), Walk(np.asarray(path))) == (findings[0] if findings else None)
    return findings


def plain(value=0, points=3000):
    return np.full((points, 3), value, np.uint8)


@pytest.mark.parametrize("channels", ["r", "g", "b", "a", "rgb", "bgr", "rgba"])
@pytest.mark.parametrize("bits", [None, 1, 2, 4])
def test_a_file_is_found_in_every_channel_and_depth(channels, bits):
    rng, packed = Random(f"{channels}{bits}"), zlib.compress(SENTENCE)
    step = rng.randint(1, 4)
    recipe = Recipe(channels, rng.randrange(step), step, rng.random() < 0.5, bits, rng.choice(["msb", "lsb"]))
    assert [(f.data, f.flags) for f in scan(plant(noise(), packed, recipe))] == [(packed, recipe.flags)]


def test_grey_the_palette_index_and_16_bit_values_are_tried():
    values = np.frombuffer(ZIP + bytes(len(ZIP) % 2), np.uint8)
    indexed = Image.frombytes("P", (len(values), 1), values.tobytes())
    indexed.putpalette([255] * 768)
    deep = values.view(">u2").astype(np.uint16)
    for picture, points, flags in (
        (values[None], values, "l"),
        (indexed, values, "i"),
        (deep[None], deep, "l"),
    ):
        (found,) = mazeimg.scan(picture, along(points))
        assert (found.data, found.flags) == (ZIP, f"--channels {flags}")


@pytest.mark.parametrize(
    "recipe",
    [Recipe("gb"), Recipe("grb"), Recipe(bits=3), Recipe(offset=5, step=7), Recipe(offset=3, bits=1)],
)
def test_the_wide_scan_tries_more(recipe):
    pixels = plant(noise(600), FLAG, recipe)
    assert FLAG not in [found.data for found in scan(pixels)]
    assert (FLAG, "flag") in [(found.data, found.type) for found in scan(pixels, wide=True)]


TEXTS = [
    SENTENCE,
    b"hello world",
    b"ATTACK AT DAWN FROM THE NORTH",
    b"hello world " * 40,
    b"=" * 60 + b"\r\nTitle\r\n\tand \x1b[31mcolour\x1b[0m in the body of it\n",
    b"5d41402abc4b2a76b9719d911017c592",
    "Grüße aus Köln 🎉 schön!".encode(),
    "Сокровище зарыто под старым дубом".encode(),
    "宝藏埋在那棵老橡树下面。请小心".encode(),
    "We met in the old caf\xe9 by the river, as we had agreed".encode("latin-1"),
]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("recipe", [RED, Recipe("rgb", bits=2), Recipe("g", 1, 2, True, 4, "lsb")])
def test_a_text_is_found_whole_and_without_its_echoes(text, recipe):
    (found,) = scan(plant(noise(channels=3), text + b"\0", recipe))
    assert (found.type, found.data, found.flags) == ("txt", text, recipe.flags)


@pytest.mark.parametrize("value", [0, 32, 255])
@pytest.mark.parametrize("recipe", [RED, Recipe(skip=700), Recipe("rgb"), Recipe("b", bits=1)])
def test_a_word_is_found_in_a_constant_channel(value, recipe):
    assert scan(plant(plain(value), b"secret", recipe))[0].data == b"secret"


def test_a_text_may_fill_the_path_or_run_into_noise():
    assert scan(plant(plain(points=len(SENTENCE)), SENTENCE))[0].data == SENTENCE
    assert scan(plant(noise(), SENTENCE + b"q~Z\0"))[0].data == SENTENCE + b"q~Z"


def test_texts_in_different_channels_are_not_shuffled_into_one():
    texts = {
        "r": SENTENCE,
        "g": b"Nobody has walked this way for a hundred years",
        "b": b"and the gate is shut " * 2,
    }
    pixels = plain()
    for name, text in texts.items():
        plant(pixels, text, Recipe(name))
    assert {found.recipe.channels: found.data for found in scan(pixels)} == texts


def test_a_text_with_a_flag_is_saved_whole_and_the_flag_is_listed():
    text = b"Well done! " + FLAG + b" is yours.\n"
    found = scan(plant(noise(), text + b"\0"))
    assert [(each.type, each.data) for each in found] == [("txt", text), ("flag", FLAG)]


@pytest.mark.parametrize("unit", [b"flag{aaa_bbb} ", FLAG + b"\0", b"go north, then east. "])
def test_a_message_may_be_repeated_along_the_whole_path(unit):
    found = scan(plant(plain(points=200 * len(unit)), unit * 200))[0]
    assert (unit[:-1] in found.data, found.flags) == (True, "--channels r")


def test_a_flag_is_found_in_printable_noise_and_inside_a_file():
    pixels = plain()
    pixels[:, 0] = np.random.default_rng(0).integers(32, 127, len(pixels))
    assert [found.data for found in scan(plant(pixels, FLAG, Recipe(skip=900)))] == [FLAG]
    archive = zipped({"a": b"\0" + FLAG + b"\0"})
    assert [found.data for found in scan(plant(noise(), archive))] == [archive, FLAG]


@pytest.mark.parametrize(
    ("inner", "kind"), [(ZIP, "zip"), (FILES["png"], "png"), (SENTENCE, "txt"), (FLAG, "flag")]
)
@pytest.mark.parametrize("encode", [base64.b64encode, base64.encodebytes, base64.urlsafe_b64encode])
def test_base64_is_decoded(inner, kind, encode):
    found = scan(plant(noise(), b"\0" + encode(inner) + b"\0", Recipe(skip=50)))[0]
    assert (found.type, found.data, found.encoding, found.recipe.skip) == (kind, inner, "base64", 51)


def test_base64_is_decoded_twice_and_after_stray_letters():
    found = scan(plant(noise(), b"Zq" + base64.b64encode(base64.b64encode(FLAG)) + b"\0"))[0]
    assert (found.data, found.encoding, found.recipe.skip) == (FLAG, "base64 base64", 2)


def test_a_pattern_finds_what_nothing_else_would():
    pixels = plant(noise(), b"\1K-42\2", Recipe("g", step=3, skip=9))
    assert scan(pixels) == []
    (found,) = scan(pixels, patterns=[r"\x01K-\d+", "(?:never)?"])
    assert (found.type, found.data, found.flags) == ("pattern", b"\1K-42", "--channels g --step 3 --skip 9")
    with pytest.raises(mazeimg.UsageError, match="--pattern"):
        scan(pixels, patterns=["("])


def test_findings_are_ranked():
    pixels = noise(5000)
    for name, data in zip("rgba", (SENTENCE + b"\0", FLAG + b"\0", ZIP, FILES["png"]), strict=True):
        plant(pixels, data, Recipe(name, bits=4 if name == "a" else None))
    assert [found.type for found in scan(pixels)] == ["png", "zip", "flag", "txt"]


def test_other_types_are_known_by_signature_but_two_bytes_are_not_enough():
    (found,) = scan(plant(noise(), b"\x7fELF\2\1\1" + bytes(9), Recipe(skip=40)))
    assert (found.type, found.confirmed, len(found.data)) == ("elf", False, 2960)
    for start in (b"BM", b"MZ", b"\xff\xfb", b"\x1f\x8b", b"x\x9c", b"\xff\xd8\xff"):
        assert scan(plant(noise(), start)) == []


def test_a_signature_that_a_text_quotes_is_no_file():
    text = b"Every such document begins with %PDF-1.7 and goes on from there."
    assert [found.data for found in scan(plant(noise(), text + b"\0"))] == [text]


@pytest.mark.parametrize("signature", signatures.SIGNATURES, ids=lambda signature: signature.magic.hex())
def test_every_signature_survives_what_follows_it(signature):
    for tail in (b"", bytes(300), Random(0).randbytes(300)):
        stream = np.frombuffer(bytes(signature.depth) + signature.magic + tail, np.uint8)
        assert all(found.type for found in scan(stream[:, None]))


@pytest.mark.parametrize(
    ("payload", "kind"), [(ZIP, "zip"), (ZIP + b"!", "zip"), (b"hi\n", "txt"), (b"\0\1", "bin"), (b"", "bin")]
)
def test_a_frame_gives_its_exact_payload_and_the_type_of_its_content(payload, kind):
    found = scan(plant(noise(), frame.wrap(payload)))[0]
    assert (found.type, found.data, found.confirmed, found.flags) == (
        kind,
        payload,
        True,
        "--channels r --skip 13",
    )


@pytest.mark.parametrize(("at", "fault"), [(4, "version 3"), (6, "path ends"), (20, "checksum")])
def test_a_frame_that_cannot_be_trusted_says_why(at, fault):
    framed = bytearray(frame.wrap(Random(0).randbytes(99)))
    framed[at] ^= 2
    found = scan(plant(noise(), framed))[0]
    assert not found.confirmed
    assert fault in found.preview


@pytest.mark.parametrize("seed", range(12))
def test_noise_and_shading_hold_nothing(seed):
    rng, steps = np.random.default_rng(seed), np.arange(2000)[:, None]
    wave = 110 + 60 * np.sin(steps / rng.uniform(5, 300)) + rng.normal(0, seed % 3, (2000, 3))
    for pixels in (noise(seed=seed), rng.integers(32, 127, (900, 1)), wave, steps // (seed + 1) % 256):
        assert scan(pixels.astype(np.uint8)) == []


def test_a_plain_path_holds_nothing():
    marked = plain(255)
    marked[:5], marked[-5:] = tuple(b"the"), tuple(b"end")
    assert scan(marked) == scan(plain()) == scan(plain(points=1)) == mazeimg.scan(marked[None], []) == []


def test_the_challenge_holds_one_zip(corpus):
    (found,) = mazeimg.solve(corpus / "challenge/maze.png").scan()
    assert (found.type, len(found.data), found.flags) == ("zip", 21390, "--channels r --offset 1 --step 2")
    assert found.preview == "maze.jpg, mybroken.zip"


def test_the_command_prints_what_reproduces_each_finding_and_saves_them(cli, tmp_path):
    archive = zipped({"\x1b[2J[bold]\u202e../x": b"\0" + FLAG + b"\0"})
    image = mazeimg.hide(archive, seed=1)
    image.save(tmp_path / "a maze.png")
    done = cli("scan", "a maze.png", "--save", "--start", f"{image.width - 2},0")
    assert done.out.replace("\n", "").replace("\r", "").isprintable()
    commands = [shlex.split(line)[1:] for line in done.out.splitlines() if "mazeimg extract" in line]
    assert [cli(*command).stdout for command in commands] == [archive, FLAG]
    saved = {path.name: path.read_bytes() for path in (tmp_path / "outputs").glob("a maze*")}
    assert saved == {"a maze.finding1.zip": archive, "a maze.finding2.txt": FLAG}


def test_the_command_exits_with_1_where_it_finds_nothing(cli, tmp_path):
    mazeimg.generate(8, seed=1).image().save(tmp_path / "m.png")
    done = cli("scan", "m.png", "--json")
    assert (done.returncode, json.loads(done.out)["findings"]) == (1, [])
    assert cli("scan", "m.png", "--pattern", "[").returncode == 2
