"""Single bit planes, the bytes after a picture's end, and how findings show themselves."""

import gzip
import io
import json

import numpy as np
import pytest
from PIL import Image

import mazeimg
from mazes import SMALL, painted

MAZE = mazeimg.generate("30x30", seed=4)
PATH = mazeimg.find_path(MAZE.mask, MAZE.start, MAZE.end)
FLAG, PACKED = b"flag{under_the_rug}", gzip.compress(b"the rest of the story", mtime=0)


def in_plane(pixels, secret, channels, plane):
    bits = np.unpackbits(np.frombuffer(secret, np.uint8))
    bits = np.pad(bits, (0, -len(bits) % len(channels))).reshape(-1, len(channels))
    xs, ys = PATH[: len(bits)].T
    for name, column in zip(channels, bits.T, strict=True):
        k = "rgb".index(name)
        pixels[ys, xs, k] = pixels[ys, xs, k] & (255 - (1 << plane)) | column << plane
    return pixels


def saved(pixels, kind="PNG"):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, kind, **{"JPEG": {"quality": 98}}.get(kind, {}))
    return buffer.getvalue()


@pytest.mark.parametrize("plane", range(1, 8))
@pytest.mark.parametrize("channels", ["g", "rgb"])
def test_the_wide_scan_tries_each_plane(plane, channels):
    solution = mazeimg.solve(in_plane(painted(MAZE.mask), FLAG, channels, plane))
    found = solution.scan(wide=True)[0]
    assert (found.data, found.flags) == (FLAG, f"--channels {channels} --plane {plane}")
    assert solution.extract(**vars(found.recipe)) == FLAG


def test_two_planes_of_one_channel_are_two_findings():
    pixels = in_plane(in_plane(painted(MAZE.mask), FLAG, "r", 2), b"flag{and_another_one}", "r", 5)
    assert {FLAG, b"flag{and_another_one}"} <= {found.data for found in mazeimg.scan(pixels, PATH, wide=True)}


@pytest.mark.parametrize("recipe", [{"plane": 8}, {"plane": 6, "bits": 3}, {"plane": -1}])
def test_a_plane_that_the_picture_lacks_is_refused(recipe):
    with pytest.raises(mazeimg.UsageError, match="--plane"):
        mazeimg.extract(painted(SMALL), [(1, 0)], **recipe)


@pytest.mark.parametrize("kind", ["PNG", "GIF", "BMP", "JPEG"])
@pytest.mark.parametrize(
    ("tail", "expected"),
    [
        (b"", []),
        (b"\n\0\0", []),
        (PACKED, [("gz", PACKED)]),
        (b"hello", [("txt", b"hello")]),
        (b"\x81\x02\x93", [("bin", b"\x81\x02\x93")]),
        (b"\x01\x02" + PACKED, [("gz", PACKED), ("bin", b"\x01\x02" + PACKED)]),
        (b"it is " + FLAG, [("flag", FLAG), ("txt", b"it is " + FLAG)]),
    ],
    ids=["nothing", "padding", "a file", "a word", "bytes", "a file further on", "a flag"],
)
def test_scan_reports_what_follows_the_picture(kind, tail, expected):
    content = saved(painted(SMALL), kind) + tail
    findings = mazeimg.scan(content, [(1, 0)])
    assert [(found.type, found.data) for found in findings] == expected
    for found in findings:
        assert mazeimg.extract(content, (), after_end=True, **vars(found.recipe)) == found.data


def test_solve_saves_nothing_from_after_the_end():
    solution = mazeimg.solve(saved(painted(SMALL)) + PACKED)
    assert solution.payload is None
    assert solution.extract(after_end=True) == solution.scan()[0].data == PACKED
    with pytest.raises(mazeimg.UsageError, match="only --skip and --length"):
        solution.extract(after_end=True, bits=1)


def test_what_follows_a_maze_with_no_route_is_still_shown(cli, tmp_path):
    (tmp_path / "shut.png").write_bytes(saved(painted("#.### #.#.# ###.#")) + b"\x01" + PACKED)
    done = cli("scan", "shut.png")
    assert (done.returncode, "no path" in done.err) == (1, True)
    command = done.out.splitlines()[1].split()
    assert command[3:] == ["--after-end", "--skip", "1", "--length", str(len(PACKED))]
    assert cli(*command[1:]).stdout == PACKED


def test_a_short_read_is_a_doubt_that_strict_fails_on(cli):
    done = cli("extract", "-", "--length", 999, "--strict", "--json", input=saved(painted(SMALL)))
    record = json.loads(done.out)
    assert (done.returncode, record["bytes"], record["doubts"][0]["kind"]) == (1, 31, "short")
    assert record["warnings"] == [record["doubts"][0]["message"]]


def test_a_strict_scan_lists_its_findings_and_fails_on_a_tie(cli):
    done = cli("scan", "-", "--strict", "--json", input=saved(painted("#.## #..# #..# ##.#")) + PACKED)
    record = json.loads(done.out)
    assert (done.returncode, record["payload"]["type"], record["doubts"][0]["kind"]) == (1, "gz", "tie")


def test_findings_show_themselves_with_their_text_escaped():
    findings = mazeimg.scan(saved(painted(SMALL)) + b"<script>alert(1)</script>\n" * 9, [(1, 0)])
    page = findings._repr_html_()
    assert page.count("<tr>") == 1 + len(findings)
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert repr(findings[0]).startswith("<Finding: txt, 234 bytes after the picture's end")
    assert len(repr(findings[0])) <= 100
    assert "\n" not in repr(findings[0])
