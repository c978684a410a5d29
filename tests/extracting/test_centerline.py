"""Data along the middle of wide corridors."""

import io
import json
import shlex
import zipfile

import numpy as np
import pytest
from PIL import Image

import mazeimg
from mazeimg.core.points import join
from mazes import enlarged, painted

MAZE = mazeimg.generate("14x11", seed=2)
CELLS = mazeimg.find_path(MAZE.mask, MAZE.start, MAZE.end)


def archive():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        zipped.writestr(zipfile.ZipInfo("a.txt"), bytes(30) + b"\xff" * 12)
    return buffer.getvalue()


def lined(corridor, wall, payload, *, noisy=True, margin=0, back=0, colours=((255,) * 3, (0,) * 3)):
    """A maze with `payload` on the middle line of its route, that line, and what the line holds."""
    pixels = painted(np.pad(enlarged(MAZE.mask, corridor, wall), margin, constant_values=True), *colours)
    edges = margin + np.r_[0, np.cumsum([wall, corridor] * max(MAZE.mask.shape))]
    middles = (edges[:-1] + edges[1:] - back) // 2
    rng = np.random.default_rng(corridor)
    for step in np.eye(2, dtype=int) if noisy else ():
        for cell in np.argwhere(MAZE.mask[: -step[1] or None, : -step[0] or None])[:, ::-1]:
            if MAZE.mask[tuple((cell + step)[::-1])]:
                xs, ys = join(middles[[cell, cell + step]]).T
                pixels[ys, xs] = rng.integers(0, 256, (len(xs), 3))
    points = middles[CELLS]
    points[0, 1], points[-1, 1] = margin, len(pixels) - margin - 1
    line = join(points)
    data = payload + (rng.bytes if noisy else bytes)(3 * len(line) - len(payload))
    pixels[line[:, 1], line[:, 0]] = np.frombuffer(data, np.uint8).reshape(-1, 3)
    return pixels, line, data


@pytest.mark.parametrize(("corridor", "wall"), [(3, 1), (3, 3), (5, 2), (7, 1), (4, 2), (9, 9)])
@pytest.mark.parametrize(
    "style",
    [{}, {"noisy": False}, {"margin": 6, "back": 1}, {"colours": ((0, 0, 0), (255, 255, 255))}],
    ids=["noise", "zeros", "margin", "dark"],
)
def test_the_middle_is_read_whatever_the_widths(corridor, wall, style):
    pixels, line, data = lined(corridor, wall, archive(), **style)
    for ends in ({}, {"start": line[0], "end": line[-1]}):
        solution = mazeimg.solve(pixels, **ends)
        assert solution.extract(channels="rgb", centerline=True) == data
        assert solution.payload.data == archive()
    assert solution.scan()[0].data == archive()


@pytest.mark.parametrize("corridor", [3, 5])
@pytest.mark.parametrize("payload", [b"flag{keep_to_the_middle}", archive()], ids=["flag", "zip"])
def test_a_path_that_hugs_the_walls_is_moved_to_the_middle(corridor, payload):
    pixels, line, data = lined(corridor, 1, payload)
    solution = mazeimg.solve(pixels, passable="r>0 or g>0 or b>0", start=line[0], end=line[-1])
    assert solution.extract(channels="rgb") != data
    assert solution.extract(channels="rgb", centerline=True) == data
    assert mazeimg.extract(pixels, solution.path, channels="rgb", centerline=True) == data
    for findings in (solution.scan(), solution.scan(centerline=True), mazeimg.scan(pixels, solution.path)):
        assert payload in findings[0].data
        assert findings[0].flags.startswith("--centerline --channels rgb")


def test_an_end_beside_the_line_begins_on_it():
    pixels, line, data = lined(5, 2, b"")
    solution = mazeimg.solve(pixels, start=line[0] - (2, 0), end=line[-1] + (1, 0))
    assert solution.extract(channels="rgb", centerline=True) == data


def test_a_corner_cut_from_a_larger_maze_is_read():
    pixels, line, data = lined(3, 1, b"")
    line = line[: np.argmax((line >= 38).any(axis=1))]
    line = line[: np.flatnonzero((line % 4 == 2).all(axis=1))[-1] + 1]
    solution = mazeimg.solve(pixels[:39, :40], start=line[0], end=line[-1])
    assert solution.extract(channels="rgb", centerline=True) == data[: 3 * len(line)]


def test_without_a_grid_the_middle_is_farthest_from_the_walls():
    mask, pixels = np.zeros((40, 47), bool), np.zeros((40, 47, 3), np.uint8)
    mask[:33, 4:9] = mask[28:33, 4:30] = mask[7:33, 25:30] = mask[7:12, 25:] = mask[37, 1] = True
    line = join(np.array([(6, 0), (6, 30), (27, 30), (27, 9), (46, 9)]))
    pixels[mask] = 255
    pixels[line[:, 1], line[:, 0], 0] = np.arange(len(line))
    solution = mazeimg.solve(pixels, passable="g>0", start=line[0], end=line[-1])
    assert solution.extract(centerline=True) == bytes(range(len(line)))


def test_one_pixel_corridors_are_their_own_middle():
    solution = mazeimg.solve(mazeimg.hide(b"thin", seed=1))
    assert solution.extract(centerline=True) == solution.extract()


def test_a_path_across_the_walls_has_no_middle():
    pixels, _, _ = lined(3, 3, b"")
    with pytest.raises(mazeimg.UsageError, match="crosses its walls"):
        mazeimg.extract(pixels, [(x, 1) for x in range(40)], centerline=True)


def test_the_flags_of_a_finding_reproduce_it(cli, tmp_path):
    Image.fromarray(lined(5, 3, archive())[0]).save(tmp_path / "wide.png")
    found = json.loads(cli("scan", "wide.png", "--json").out)["payload"]
    assert found["flags"] == "--centerline --channels rgb"
    assert (
        cli("extract", "wide.png", *shlex.split(found["flags"]), "--length", found["length"]).stdout
        == archive()
    )
