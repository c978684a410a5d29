import cv2
import numpy as np
import pytest

import drawings
import mazeimg
from drawings import KINDS
from mazeimg.overlaying import line


def blocked(drawing, colour=0):
    """With a wall across a doorway half way along the route."""
    cell, door = drawing.route[len(drawing.route) // 4 * 2 :][:2]
    (x, y), (across, down) = door.round().astype(int), np.where(abs(door - cell) > 5, 1, 18)
    drawing.pixels[y - down : y + down + 1, x - across : x + across + 1] = colour
    return drawing


@pytest.mark.parametrize("kind", KINDS)
def test_a_spoiled_drawing_is_solved_with_and_without_its_ends(kind):
    drawing = KINDS[kind](1)
    for ends in ({}, drawing.ends):
        solution = mazeimg.solve(drawing.pixels, **ends)
        if ends and "two tones" in kind:  # With both ends given it is a bitmap, cracks and all.
            assert len(solution.path) <= len(mazeimg.solve(drawing.pixels).path) + 2 * drawing.pitch
            assert drawing.pixels[solution.path[:, 1], solution.path[:, 0]].all()
            assert ("cracks" in [doubt.kind for doubt in solution.doubts]) == ("cracks" in kind)
            continue
        path = solution.path
        assert drawing.is_followed_by(path)
        assert (abs(np.diff(path, axis=0)).sum(axis=1) == 1).all()


def test_green_starts_and_red_ends_and_they_beat_the_gaps():
    drawing = drawings.marked(drawings.draw(), drawings.RED, drawings.GREEN, shift=((3, 2), (-2, -3)))
    solution = mazeimg.solve(drawing.pixels)
    marks = drawing.route[[-1, 0]] + np.array([(-2, -3), (3, 2)]) * drawing.pitch
    assert abs(solution.path[[0, -1]] - marks).max() < 0.3 * drawing.pitch


@pytest.mark.parametrize("kind", ["rotated", "round", "markers"])
@pytest.mark.parametrize("end", ["start", "end"])
def test_with_one_end_given_the_other_is_found(kind, end):
    drawing = KINDS[kind](2)
    solution = mazeimg.solve(drawing.pixels, **{end: drawing.ends[end]})
    assert drawing.is_followed_by(solution.path)
    assert getattr(solution, end) == drawing.ends[end]


@pytest.mark.parametrize(
    "spoil", [lambda drawing: drawing, drawings.cracked, drawings.shaded, drawings.framed]
)
def test_a_blocked_maze_has_no_path(spoil):
    drawing = blocked(drawings.draw())
    with pytest.raises(mazeimg.NoPathError):
        mazeimg.solve(spoil(drawing).pixels)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_ends_on_a_line_follow_the_line(seed):
    drawing = drawings.line_to_follow(seed)
    assert drawing.is_followed_by(mazeimg.solve(drawings.shaded(drawing).pixels, **drawing.ends).path)


def test_ends_on_the_walls_of_a_blocked_maze_are_never_sure():
    drawing = blocked(drawings.draw(wall=6))
    ends = (drawing.route[[0, -1]] + np.array([[-0.5], [0.5]]) * drawing.pitch).round().astype(int).tolist()
    solution = mazeimg.solve(drawings.shaded(drawing).pixels, start=ends[0], end=ends[1])
    assert "polarity" in [doubt.kind for doubt in solution.doubts]


def test_a_point_on_an_arrow_outside_a_closed_maze_stands_for_the_floor_behind():
    drawing = drawings.shaded(drawings.with_arrows(drawings.closed(1)))
    x, y = drawing.ends["start"]
    solution = mazeimg.solve(drawing.pixels, start=(x, y - 40), end=drawing.ends["end"])
    assert drawing.is_followed_by(solution.path)
    assert "ends" in [doubt.kind for doubt in solution.doubts]
    with pytest.raises(mazeimg.UsageError, match="outside the maze"):
        mazeimg.solve(drawing.pixels, start=(x + 70, y - 40), end=drawing.ends["end"])


@pytest.mark.parametrize("colours", [((230, 110, 25), (60, 125, 90)), ((70, 12, 12), (15, 50, 50))])
def test_a_game_in_a_window_is_read_by_its_own_colours(colours):
    drawing = drawings.compressed(drawings.in_a_window(drawings.tiles(1, *colours)), 85)
    assert drawing.is_followed_by(mazeimg.solve(drawing.pixels, **drawing.ends).path)


def test_tiles_with_a_rim_are_whole_walls():
    drawing = drawings.tiles(1, (0, 0, 0), (34, 34, 51), size=(6, 5), tile=32)
    tile = np.full((32, 32, 3), (185, 125, 65), np.uint8)
    tile[3:-3, 3:-3] = 160, 110, 60
    is_wall = ~drawing.pixels.any(axis=2, keepdims=True)
    pixels = np.where(is_wall, np.tile(tile, (11, 13, 1)), drawing.pixels)
    assert drawing.is_followed_by(mazeimg.solve(pixels, **drawing.ends).path)


def test_a_coloured_door_between_thick_walls_is_never_crossed_without_a_doubt():
    drawing = drawings.captioned(drawings.tiles(1, (0, 0, 0), drawings.WHITE, size=(5, 4), tile=60))
    room, door = drawing.route[6:8].astype(int)
    (x, y), (across, down) = door, np.where(room == door, 30, 10)
    drawing.pixels[y - down : y + down, x - across : x + across] = drawings.RED
    solution = mazeimg.solve(drawing.pixels, **drawing.ends)
    assert {"doors", "faint_wall"} & {doubt.kind for doubt in solution.doubts}


def test_a_closed_maze_goes_from_corner_to_corner_with_a_doubt_and_a_round_one_asks():
    drawing = drawings.shaded(drawings.closed(1))
    solution = mazeimg.solve(drawing.pixels)
    assert drawing.is_followed_by(solution.path)
    assert [doubt.kind for doubt in solution.doubts] == ["ends"]
    with pytest.raises(mazeimg.NeedsEndsError):
        mazeimg.solve(drawings.closed(1, shape="round").pixels)


def test_the_outside_can_be_allowed_and_a_given_rule_only_warns():
    drawing = drawings.draw(seed=4, size=(16, 14))
    assert not drawing.is_followed_by(mazeimg.solve(drawing.pixels, allow_outside=True, **drawing.ends).path)
    assert any("outside" in doubt for doubt in mazeimg.solve(drawing.pixels, passable="light").warnings)
    closed = drawings.closed(4)
    assert not any(
        "outside" in doubt for doubt in mazeimg.solve(closed.pixels, passable="light", **closed.ends).warnings
    )


def test_a_cropped_outer_wall_is_taken_to_be_the_pictures_edge():
    drawing = drawings.marked(drawings.closed(3, margin=0))
    assert drawing.is_followed_by(mazeimg.solve(drawing.pixels[:-5, :-5]).path)


def test_a_soft_open_field_has_no_outside():
    pixels = np.full((300, 400, 3), 255, np.uint8)
    pixels[40:260, 190:200] = pixels[100:140, 60:120] = pixels[200:230, 280:350] = 0
    field = drawings.shaded(drawings.Drawing(pixels, np.zeros((2, 2)), 1, []))
    path = mazeimg.solve(field.pixels, start=(10, 150), end=(390, 150)).path
    assert path[[0, -1]].tolist() == [[10, 150], [390, 150]]
    assert pixels[path[:, 1], path[:, 0]].all()


def test_a_large_picture_of_narrow_corridors_is_read_at_the_size_it_needs():
    drawing = drawings.draw(size=(200, 20), pitch=12.4, wall=2.5)
    assert drawing.is_followed_by(mazeimg.solve(drawing.pixels).path)


@pytest.mark.parametrize("seed", range(4))
def test_noise_and_blank_paper_are_no_maze(seed):
    rng = np.random.default_rng(seed)
    pixels = rng.normal(170, (0, 3, 20, 90)[seed], (180, 240, 3)).clip(0, 255).astype(np.uint8)
    with pytest.raises(mazeimg.MazeError):
        mazeimg.solve(pixels)


def test_a_lone_coloured_wall_is_no_marker():
    drawing = blocked(drawings.draw(), drawings.RED)
    with pytest.raises(mazeimg.NoPathError):
        mazeimg.solve(drawing.pixels)


def test_a_crossing_in_the_middle_is_no_room():
    for seed in range(4):
        with pytest.raises(mazeimg.NeedsEndsError):
            mazeimg.solve(drawings.draw(size=(20, 20), pitch=25, wall=10, seed=seed, gaps="first").pixels)


def test_a_marked_gap_among_three_asks_for_the_other_end():
    drawing = drawings.marked(drawings.draw(), end=None, shift=((0, -0.5), (0, 0)))
    x, y = (drawing.route[0] + np.array([-0.5, 4]) * drawing.pitch).round().astype(int)
    drawing.pixels[y - 15 : y + 16, x - 4 : x + 5] = 255
    with pytest.raises(mazeimg.NeedsEndsError):
        mazeimg.solve(drawing.pixels)


@pytest.mark.parametrize("spoil", [lambda field: field, drawings.compressed, drawings.shaded])
@pytest.mark.parametrize(
    "boxes",
    [
        [(150, 143, 40, 14)],
        [(110, 150, 40, 10), (170, 85, 3, 140), (215, 5, 2, 150), (300, 140, 22, 16)],
        [(60, 130, 44, 40), (150, 140, 56, 28), (222, 100, 14, 110), (300, 146, 40, 12)],
    ],
    ids=["one block", "lines", "blocks"],
)
def test_obstacles_in_a_field_are_neither_a_maze_nor_markers(spoil, boxes):
    pixels = np.full((300, 400, 3), 255, np.uint8)
    for x, y, width, height in boxes:
        pixels[y : y + height, x : x + width] = 0
    field = spoil(drawings.Drawing(pixels, np.zeros((2, 2)), 1, []))
    path = mazeimg.solve(field.pixels, start=(4, 150), end=(395, 150)).path
    assert path[[0, -1]].tolist() == [[4, 150], [395, 150]]
    assert pixels[path[:, 1], path[:, 0]].all()


@pytest.mark.parametrize("shape", [(1, 9), (2, 2), (5, 3), (9, 9), (17, 41), (2, 1500), (45, 45)])
@pytest.mark.parametrize("blur", [0.1, 2])
def test_a_tiny_or_thin_picture_of_anything_gets_a_path_or_our_own_error(shape, blur):
    pixels = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8), (0, 0), blur)
    try:
        path = mazeimg.solve(pixels, start=(0, 0), end=(shape[1] - 1, shape[0] - 1)).path
    except mazeimg.MazeError as error:
        assert error.exit_code in (1, 2)
    else:
        assert ((path >= 0) & (path < shape[::-1])).all()


def test_of_two_mazes_the_larger_is_taken_or_the_one_that_holds_the_ends():
    large, small = drawings.draw(size=(11, 9)), drawings.draw(size=(9, 9), seed=2)
    page = np.hstack([large.pixels, small.pixels])
    small.route += (large.pixels.shape[1], 0)
    solution = mazeimg.solve(page)
    assert large.is_followed_by(solution.path)
    assert "--crop" in solution.notes[0]
    assert small.is_followed_by(mazeimg.solve(page, **small.ends).path)


@pytest.mark.parametrize("spoil", [drawings.compressed, drawings.shaded, drawings.captioned])
@pytest.mark.parametrize("style", [{"pitch": 30.7, "wall": 2.2}, {"pitch": 41.3, "wall": 20}])
def test_a_drawn_grid_gives_its_moves(spoil, style):
    drawing = drawings.draw(**style)
    rooms = (np.diff(drawing.route[::2], axis=0) / drawing.pitch).round().astype(int)
    wanted = "".join({(0, -1): "U", (0, 1): "D", (-1, 0): "L", (1, 0): "R"}[x, y] for x, y in rooms.tolist())
    pixels = spoil(drawing).pixels
    assert mazeimg.solve(pixels, cell="room").moves() == wanted
    assert mazeimg.solve(pixels, cell="auto").moves() == "D" + "".join(2 * move for move in wanted) + "D"


def test_a_round_maze_has_no_moves():
    with pytest.raises(mazeimg.UsageError, match="no rectangular lattice"):
        mazeimg.solve(drawings.draw("round").pixels, cell="auto")


@pytest.mark.parametrize("seed", range(3))
def test_a_maze_with_bridges_is_followed_over_and_under(seed):
    drawing = drawings.compressed(drawings.woven(seed), 90)
    for ends in ({}, drawing.ends):
        solution = mazeimg.solve(drawing.pixels, **ends)
        assert drawing.is_followed_by(solution.path)
        assert "bridges" in solution.notes[0]


def test_with_a_given_rule_the_route_is_still_a_line_that_shows():
    drawing = drawings.shaded(drawings.closed(1))
    changed = [
        (np.array(mazeimg.solve(drawing.pixels, **drawing.ends, **rule).overlay()) != drawing.pixels)
        .any(2)
        .sum()
        for rule in ({}, {"passable": "l>60"})
    ]
    assert changed[1] > 0.7 * changed[0]


@pytest.mark.parametrize("kind", ["photo", "round", "hexagonal", "thick walls"])
def test_the_line_on_the_solved_picture_stays_on_the_floor(kind):
    drawing = KINDS[kind](1)
    solution = mazeimg.solve(drawing.pixels)
    points = line.trace(solution.maze, solution.route, None).parts[0]
    assert drawing.is_followed_by(points)
    xs, ys = points.round().astype(int).T
    assert mazeimg.classify(drawing.pixels)[ys, xs].all()


@pytest.mark.parametrize(
    "key",
    [
        drawings.answered(drawings.draw()),
        drawings.answered(drawings.draw(seed=2, wall=1.2), width=0.1, dashed=True),
        drawings.answered(drawings.draw("round"), drawings.BLUE),
        drawings.answered(drawings.draw(ink=drawings.WHITE, paper=drawings.BLACK), drawings.GREEN),
        drawings.compressed(drawings.answered(drawings.shaded(drawings.draw(pitch=50)), drawings.BLUE), 70),
        drawings.warped(drawings.marked(drawings.answered(drawings.closed(3), drawings.BLUE, 0.8)), 3),
    ],
)
def test_a_route_that_is_already_drawn_in_is_no_wall(key):
    for ends in ({}, key.ends):
        solution = mazeimg.solve(key.pixels, **ends)
        assert key.is_followed_by(solution.path)
        assert "trail" in [doubt.kind for doubt in solution.doubts]


@pytest.mark.parametrize("wall", [3, 15])
@pytest.mark.parametrize("seed", range(3))
def test_coloured_walls_are_no_drawn_in_route(seed, wall):
    palette = [drawings.BLACK, drawings.RED, drawings.BLACK, drawings.BLACK]
    drawing = drawings.warped(drawings.draw(seed=seed, wall=wall, palette=palette), 2)
    solution = mazeimg.solve(drawing.pixels, **drawing.ends)
    assert drawing.is_followed_by(solution.path)
    assert "trail" not in [doubt.kind for doubt in solution.doubts]


@pytest.mark.parametrize("seed", range(6))
def test_a_chart_is_no_maze(seed):
    rng, pixels = np.random.default_rng(seed), np.full((300, 420, 3), 255, np.uint8)
    cv2.rectangle(pixels, (40, 20), (400, 270), drawings.BLACK, 1)
    for colour in rng.integers(0, 220, (5, 3)).tolist():
        points = np.column_stack([np.linspace(45, 395, 15), 145 + rng.normal(0, 22, 15).cumsum()])
        cv2.polylines(pixels, [points.clip(25, (395, 265)).astype(np.int32)], False, colour, 2, cv2.LINE_AA)
    with pytest.raises(mazeimg.MazeError):
        mazeimg.solve(pixels)


@pytest.mark.parametrize("seed", range(3))
def test_the_red_tops_of_raised_walls_are_no_drawn_in_route(seed):
    drawing = drawings.closed(seed, size=(8, 8), pitch=60, wall=6, ink=drawings.WHITE, paper=(30, 30, 35))
    walls = drawing.pixels[..., 0] > 128
    drawing.pixels[np.roll(walls, (-5, -2), (0, 1))] = drawings.RED
    solution = mazeimg.solve(drawings.compressed(drawing, 80).pixels, **drawing.ends)
    assert drawing.is_followed_by(solution.path)
    assert "trail" not in [doubt.kind for doubt in solution.doubts]


def test_figures_on_the_middle_lines_of_an_enlarged_maze_are_its_ends():
    maze = mazeimg.generate("9x9", seed=2)
    sizes, route = np.resize([4, 34], 19), mazeimg.find_path(maze.mask, maze.start, maze.end)[1:-1]
    floor = np.pad(maze.mask[1:-1, 1:-1], 1).repeat(sizes, 0).repeat(sizes, 1)
    pixels, middles = np.where(floor, 255, 0).astype(np.uint8), sizes.cumsum() - sizes // 2
    for lines in (pixels, pixels.T):
        lines[middles[1::2]] = np.minimum(lines[middles[1::2]], 235)
    drawing = drawings.Drawing(np.dstack([pixels] * 3), middles[route].astype(float), 38, [])
    drawing = drawings.marked(drawing, drawings.BLACK, drawings.BLACK, 0.22)
    assert drawing.is_followed_by(mazeimg.solve(drawing.pixels).path)


@pytest.mark.parametrize("seed", range(4))
def test_a_drawn_in_route_shows_which_material_is_the_floor(seed):
    maze = mazeimg.generate("9x9", seed=seed)
    route = mazeimg.find_path(maze.mask, maze.start, maze.end)[1:26]  # More would be most of the floor.
    floor = np.pad(maze.mask[1:-1, 1:-1], 1)
    for doors in (floor[1::2, ::2], floor[::2, 1::2]):  # The walls then hang together better than the floor.
        doors &= np.random.default_rng(seed).random(doors.shape) < 0.6
    cells = np.where(floor[..., None], drawings.WHITE, drawings.BLACK).astype(np.uint8)
    cells[route[:, 1], route[:, 0]] = (0, 0, 255)
    cells[route[[0, -1], 1], route[[0, -1], 0]] = (0, 255, 0), (255, 0, 0)
    pixels = np.pad(cells.repeat(13, 0).repeat(13, 1), ((10, 10), (10, 10), (0, 0)), constant_values=255)
    path = mazeimg.solve(cv2.GaussianBlur(pixels, (0, 0), 1)).path
    assert pixels[path[:, 1], path[:, 0]].any(axis=1).all()
