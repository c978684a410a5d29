"""Drawings with something on them that is no wall: paint, pencil, pick-ups and glare."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import drawings
import mazeimg
from mazeimg import driver
from mazeimg.core.board import Board
from mazeimg.core.landmark import Landmark
from mazeimg.core.mapping import Identity
from mazeimg.core.options import Options
from mazeimg.structure import pairs

PITCH, MARGIN = 30, 45


def kinds(solution):
    return [doubt.kind for doubt in solution.doubts if doubt.kind != "tie"]


def with_painted_cells(seed, colours):
    """A closed maze of hairlines whose ends are whole cells, off its outer wall, and the rooms between."""
    mask = mazeimg.generate((11, 9), seed=seed).mask.copy()
    mask[[0, -1]] = mask[:, [0, -1]] = False
    ends, pixels = (
        ((5, 5), (17, 13)),
        np.full((9 * PITCH + 2 * MARGIN, 11 * PITCH + 2 * MARGIN, 3), 255, "u1"),
    )

    def place(element):
        return np.array(element) * PITCH // 2 + MARGIN

    for end, colour in zip(ends, colours, strict=True):
        cv2.rectangle(pixels, place(end) - PITCH // 2, place(end) + PITCH // 2, colour, -1)
    for y, x in np.argwhere(~mask):
        if (x + y) % 2:
            along = np.array([x % 2, y % 2])
            cv2.line(pixels, place(np.subtract((x, y), along)), place(np.add((x, y), along)), drawings.BLACK)
    return drawings.Drawing(pixels, place(mazeimg.find_path(mask, *ends)).astype(float), PITCH, [])


@pytest.mark.parametrize("colours", [((0, 128, 0), (192, 0, 0)), ((0, 0, 255), (255, 0, 0))])
@pytest.mark.parametrize("seed", range(4))
def test_a_hairline_along_a_painted_cell_is_a_wall_in_a_jpeg(seed, colours):
    drawing = drawings.compressed(drawings.warped(with_painted_cells(seed, colours), 1), 75)
    path = mazeimg.solve(drawing.pixels).path
    assert drawing.is_followed_by(path)
    assert len(path) > 0.7 * abs(np.diff(drawing.route, axis=0)).sum()


@pytest.mark.parametrize("shape", ["square", "hex", "round"])
@pytest.mark.parametrize("pencil", [(90, 90, 90), (140, 140, 140)])
def test_a_route_in_pencil_is_rubbed_out(shape, pencil):
    drawing = drawings.compressed(drawings.answered(drawings.draw(shape, wall=5, seed=3), pencil, 0.07), 80)
    solution = mazeimg.solve(drawing.pixels)
    assert drawing.is_followed_by(solution.path)
    assert kinds(solution) == ["trail"]


@pytest.mark.parametrize(
    "spoil",
    [
        drawings.faded,
        drawings.shaded,
        lambda drawing: drawings.ruled(drawing, 17, 200),
        lambda drawing: drawings.framed(drawing, 1.7),
    ],
)
def test_faint_walls_grain_squared_paper_and_a_frame_are_no_pencil(spoil):
    drawing = drawings.compressed(spoil(drawings.draw(wall=7)), 80)
    assert "trail" not in kinds(mazeimg.solve(drawing.pixels))


@pytest.mark.parametrize("cell", [1, "room"])
@pytest.mark.parametrize("seed", range(3))
def test_a_route_through_glare_that_hides_walls_is_right_or_doubted(seed, cell):
    drawing = drawings.draw(seed=seed, paper=(215, 215, 215))
    cv2.circle(drawing.pixels, (290, 240), 45, drawings.WHITE, -1)
    pixels = drawings.compressed(replace(drawing, pixels=cv2.blur(drawing.pixels, (3, 3))), 80).pixels
    solution = mazeimg.solve(pixels, cell=cell)
    assert "hidden_wall" in kinds(solution) or drawing.is_followed_by(mazeimg.core.points.join(solution.path))


@pytest.mark.parametrize("seed", [0, 2, 5])
def test_glare_that_breaks_one_wall_of_a_closed_maze_is_doubted(seed):
    drawing = drawings.glared(drawings.marked(drawings.closed(seed, wall=8)), (290, 240), 22)
    assert "hidden_wall" in kinds(mazeimg.solve(drawing.pixels))


def test_an_opening_in_glare_is_doubted():
    drawing = drawings.draw(seed=6, wall=8)
    assert "ends" in kinds(mazeimg.solve(drawings.glared(drawing, drawing.route[-1], 30).pixels))


@pytest.mark.parametrize("cell", [1, "room"])
@pytest.mark.parametrize("radius", [0.6, 0.75])
@pytest.mark.parametrize("seed", [3, 5, 6])
def test_a_route_from_dots_that_cover_their_walls_is_right_or_doubted(seed, radius, cell):
    drawing = drawings.marked(drawings.closed(seed, pitch=24, wall=2), radius=radius)
    solution = mazeimg.solve(drawings.compressed(drawing, 80).pixels, cell=cell)
    assert "hidden_wall" in kinds(solution) or drawing.is_followed_by(mazeimg.core.points.join(solution.path))


@pytest.mark.parametrize("seed", [0, 7])
def test_a_hairline_runs_on_under_the_rim_of_a_dot(seed):
    drawing = drawings.compressed(drawings.marked(drawings.draw(seed=seed, pitch=20, wall=1), radius=0.5), 80)
    assert drawing.is_followed_by(mazeimg.solve(drawing.pixels).path)


def test_the_ends_are_found_in_a_crowd_of_coins_of_their_size():
    drawing = drawings.marked(drawings.draw(size=(16, 14), gaps="none"), radius=0.17)
    for cell in np.argwhere(np.random.default_rng(0).random((14, 12)) < 0.35) + 1:
        cv2.circle(drawing.pixels, ((cell + 3) * 34 + 1).tolist(), 6, (255, 215, 0), -1, cv2.LINE_AA)
    assert drawing.is_followed_by(mazeimg.solve(drawing.pixels).path)


def test_a_short_outer_wall_between_two_openings_is_part_of_the_maze():
    mask = mazeimg.generate((12, 10), seed=2).mask.copy()
    mask[[0, -1]] = mask[:, [0, -1]] = False
    mask[0, [9, 13]], mask[1, [10, 12]] = True, True
    sizes = np.resize([5, 22], 25), np.resize([5, 22], 21)
    pixels = np.pad(mask.repeat(sizes[0], 1).repeat(sizes[1], 0), 50, constant_values=True) * np.uint8(255)
    drawing = drawings.Drawing(np.dstack([pixels] * 3), np.array([[174.0, 52], [228, 52]]), 27, [])
    turned = drawings.warped(drawing, 4)
    board = driver.attempt(turned.pixels, Options()).board
    gates = sorted(board.pixel(each.at) for each in board.landmarks_of("opening"))
    assert abs(gates - turned.route).max() < 8


def test_one_reading_is_enough_only_where_a_threshold_confirms_its_walls():
    clean = drawings.warped(drawings.draw(), 3)
    assert [each.read_as for each in driver.attempt(clean.pixels, Options()).rivals] == ["network"]
    ruled = drawings.warped(drawings.ruled(drawings.draw(), 17, 90), 3)
    assert len(driver.attempt(ruled.pixels, Options()).rivals) > 1


@pytest.mark.parametrize("tint", [(176, 255, 176), (160, 200, 255)])
@pytest.mark.parametrize("seed", range(3))
def test_cells_that_a_solver_has_tinted_are_floor(seed, tint):
    drawing = drawings.draw(size=(16, 14), pitch=17, wall=1, seed=seed)
    visited = np.full_like(drawing.pixels, 255)
    cv2.polylines(
        visited, [drawing.route[: len(drawing.route) * 2 // 3].round().astype(np.int32)], False, tint, 17
    )
    tinted = drawings.compressed(replace(drawing, pixels=np.minimum(drawing.pixels, visited)), 85)
    assert drawing.is_followed_by(mazeimg.solve(tinted.pixels, **drawing.ends).path)


def test_a_marker_behind_a_wall_is_not_one_place_with_an_opening():
    floor = np.ones((60, 90), bool)
    floor[:40, 20] = False
    gate, far = Landmark((28, 0), "opening"), Landmark((80, 59), "opening")

    def starts(marker):
        board = Board(floor, Identity(floor.shape), corridor=16, landmarks=(gate, far, marker))
        return {
            each.at
            for pair in pairs.ranked(board)
            for site in pair[:2]
            if gate in site.landmarks
            for each in site.landmarks
        }

    assert starts(Landmark((30, 8), "marker")) == {(28, 0), (30, 8)}
    assert starts(Landmark((12, 8), "marker")) == {(28, 0)}


@pytest.mark.parametrize(
    ("ink", "paper"),
    [((20, 40, 140), (250, 240, 200)), ((240, 220, 120), (20, 20, 50))],
    ids=["navy", "gold"],
)
@pytest.mark.parametrize("seed", range(3))
def test_the_thin_coloured_walls_of_a_small_maze_are_no_marks(seed, ink, paper):
    plain = drawings.closed(seed, size=(6, 6), pitch=120, wall=9, ink=ink, paper=paper, margin=0.5)
    drawing = drawings.marked(plain, drawings.BLUE, (255, 150, 0))
    solution = mazeimg.solve(drawing.pixels)
    assert drawing.is_followed_by(solution.path)
    assert kinds(solution) == []


def test_a_wide_dot_that_half_hides_the_walls_that_shut_it_in_is_doubted():
    drawing = drawings.closed(3, size=(6, 5), pitch=30, wall=4)
    (x, y), half = drawing.route[0].round().astype(int), 15
    cv2.rectangle(drawing.pixels, (x - half, y - half), (x + half, y + half), drawings.BLACK, 3)
    try:
        found = kinds(mazeimg.solve(drawings.marked(drawing, radius=0.55).pixels))
    except mazeimg.NoPathError as error:
        found = [type(error)]
    assert found in (["hidden_wall"], [mazeimg.NoPathError])


@pytest.mark.parametrize("seed", [262, 421, 493, 565])
def test_the_outer_wall_stays_along_a_corridor_that_no_wall_meets(seed):
    drawing = drawings.draw(seed=seed)
    solution = mazeimg.solve(drawing.pixels)
    assert drawing.is_followed_by(solution.path)
    assert np.hypot(*(solution.path[[0, -1]] - drawing.route[0]).T).min() < drawing.pitch


def test_a_honeycomb_with_dots_is_no_open_field_of_tiles():
    plain = drawings.draw("hex", (6, 6), 125, 12.5, 129, "none", (150, 150, 150), margin=0.25)
    drawing = drawings.marked(plain, radius=0.32)
    assert drawing.is_followed_by(mazeimg.solve(drawing.pixels).path)
