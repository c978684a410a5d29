"""One maze gives the same answer in every form."""

import numpy as np
import pytest

import drawings
import mazeimg
from mazes import enlarged, painted

MOVES = {(0, -1): "U", (0, 1): "D", (-1, 0): "L", (1, 0): "R"}


def maze(seed, openings):
    """A mask of 2n+1 elements a side. Two openings are at the top and the bottom, and four on all sides."""
    rng = np.random.default_rng(seed)
    columns, rows = rng.integers(6, 11, 2)
    mask = np.pad(mazeimg.generate(f"{columns}x{rows}", seed=seed).mask[1:-1, 1:-1], 1)
    xs, ys = (2 * rng.integers(1, side - 1, 2) + 1 for side in (columns, rows))
    for x, y in [(xs[0], 0), (xs[1], -1), (0, ys[0]), (-1, ys[1])][:openings]:
        mask[y, x] = True
    return mask


def lines(mask):
    pixels = painted(np.pad(enlarged(mask, 26, 3), 40, constant_values=True))
    return drawings.Drawing(pixels, np.zeros((2, 2)), 29, [])


def plus_and_minus(mask):
    walls = [("+", "--"), ("|", "  ")]
    return "\n".join(
        "".join(" " * (1 + x % 2) if is_open else walls[y % 2][x % 2] for x, is_open in enumerate(row))
        for y, row in enumerate(mask)
    )


FORMS = {
    "pixels": painted,
    "blocks": lambda mask: painted(enlarged(mask, 12)),
    "lines": lambda mask: lines(mask).pixels,
    "JPEG": lambda mask: drawings.compressed(lines(mask), 40).pixels,
    "turned": lambda mask: drawings.warped(lines(mask), 7).pixels,
    "photo": lambda mask: (
        drawings.compressed(drawings.shaded(drawings.warped(lines(mask), -9, 0.2)), 70).pixels
    ),
    "typed blocks": lambda mask: "\n".join("".join("#."[int(cell)] for cell in row) for row in mask),
    "+--+": plus_and_minus,
}


def expected(mask, openings):
    """The status, the number of rooms on the route, and its moves."""
    if openings == 4:
        return "needs_ends", None, None
    height, width = mask.shape
    start, end = (1, 1), (width - 2, height - 2)
    if openings:
        start, end = (mask[0].argmax(), 1), (mask[-1].argmax(), height - 2)
    rooms = mazeimg.find_path(mask, start, end)[::2]
    return "solved", len(rooms), "".join(MOVES[x, y] for x, y in (np.diff(rooms, axis=0) // 2).tolist())


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("openings", [2, 4, 0])
@pytest.mark.parametrize("seed", range(3))
def test_a_maze_has_the_same_status_rooms_and_moves_in_every_form(seed, openings, form):
    mask = maze(seed, openings)
    try:
        solution = mazeimg.solve(FORMS[form](mask), cell="room")
        answer = "solved", len(solution.path), solution.moves()
    except mazeimg.MazeError as error:
        answer = error.status, None, None
    assert answer == expected(mask, openings)
