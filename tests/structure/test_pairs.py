"""Which pair of places is taken for the ends, and when that is in doubt."""

import json

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import drawings
import mazeimg
from mazeimg import driver
from mazeimg.core.options import Options
from mazes import enlarged, painted

MAZE = mazeimg.generate("12x10", seed=3)
PATH = mazeimg.find_path(MAZE.mask, MAZE.start, MAZE.end)


@pytest.mark.parametrize("scale", [1, 10])
def test_two_coloured_cells_at_one_entrance_are_one_end(scale):
    pixels = painted(MAZE.mask)
    pixels[tuple(PATH[0, ::-1])], pixels[tuple(PATH[1, ::-1])] = (0, 255, 0), (255, 0, 0)
    assert mazeimg.solve(enlarged(pixels, scale), cell="auto").steps >= len(PATH) - 2


def test_a_marker_that_is_left_unused_is_a_doubt():
    pixels = painted(MAZE.mask)
    pixels[9, 11] = (0, 0, 255)
    solution = mazeimg.solve(pixels)
    assert np.array_equal(solution.path, PATH)
    assert [(doubt.kind, doubt.at) for doubt in solution.doubts] == [("ends", (11, 9))]


@pytest.mark.parametrize("scale", [1, 10])
@pytest.mark.parametrize(
    "colours", [[(0, 255, 0), (255, 0, 0), (0, 0, 255)], [(190, 255, 190), (255, 190, 195)]]
)
def test_green_and_red_beat_the_openings_beside_a_third_dot_or_in_pastel(scale, colours):
    pixels = painted(MAZE.mask)
    for (x, y), colour in zip([(5, 5), (17, 13), (11, 9)], colours, strict=False):
        pixels[y, x] = colour
    solution = mazeimg.solve(enlarged(pixels, scale))
    assert (solution.path[[0, -1]] // scale).tolist() == [[5, 5], [17, 13]]


@pytest.mark.parametrize("scale", [1, 10])
def test_two_exact_mazes_side_by_side_are_each_solved(scale):
    page = np.hstack([np.pad(MAZE.mask, 3, constant_values=True)] * 2)
    attempts = driver.each_maze(driver.attempt(enlarged(painted(page), scale), Options(cell="auto")))
    assert [len(each.route.cells) for each in attempts] == [len(PATH)] * 2


def test_a_guessed_direction_is_a_note():
    plain, marked = drawings.draw(), drawings.marked(drawings.closed(1))
    assert "guessed" in mazeimg.solve(plain.pixels).notes[-1]
    assert not any("guessed" in note for note in mazeimg.solve(marked.pixels).notes)


def test_a_closed_outer_ring_with_a_marker_in_it_is_no_frame():
    pixels = np.full((330, 330, 3), 255, np.uint8)
    image = Image.fromarray(pixels)
    pen = ImageDraw.Draw(image)
    for radius, gap in ((140, None), (108, 80), (76, 260), (44, 0)):
        box = [165 - radius] * 2 + [165 + radius] * 2
        pen.arc(box, *((0, 360) if gap is None else (gap + 1000 / radius, gap - 1000 / radius)), "black", 4)
    pen.circle((43, 165), 11, (0, 190, 0))
    pen.circle((165, 165), 11, (220, 0, 0))
    solution = mazeimg.solve(drawings.compressed(drawings.Drawing(np.array(image), pixels, 1, []), 80).pixels)
    assert abs(solution.path[[0, -1]] - [(43, 165), (165, 165)]).max() < 12


@pytest.mark.parametrize("ruled", [False, True], ids=["a letter", "a timetable"])
def test_a_page_of_words_is_no_maze_and_has_no_candidates(ruled):
    rng, image = np.random.default_rng(1), Image.new("RGB", (560, 420), "white")
    pen, words = ImageDraw.Draw(image), ["dear", "reader", "thanks", "for", "your", "kind", "letter"]
    for y in range(30, 390, 45 if ruled else 24):
        for x in range(30, 530, 100 if ruled else 62):
            pen.text((x + 8, y + 8), rng.choice(words), "black", ImageFont.load_default(17))
            if ruled:
                pen.rectangle((x, y, x + 100, y + 45), outline="black", width=2)
    with pytest.raises(mazeimg.NeedsEndsError, match="found no maze") as caught:
        mazeimg.solve(image)
    assert caught.value.candidates == []


def test_each_maze_of_a_page_is_solved_in_the_order_of_reading():
    mazes = [drawings.draw(seed=seed, size=(7, 6), pitch=26.5) for seed in range(4)]
    page = np.vstack([np.hstack([each.pixels for each in mazes[k : k + 2]]) for k in (0, 2)])
    attempts = driver.each_maze(driver.attempt(page, Options()))
    assert len(attempts) == 4
    for k, (drawing, attempt) in enumerate(zip(mazes, attempts, strict=True)):
        corner = np.multiply((k % 2, k // 2), drawing.pixels.shape[1::-1])
        assert drawing.is_followed_by(mazeimg.Solution.of(attempt).path - corner)


def test_explain_lists_the_readings_and_one_of_them_can_be_asked_for(cli, tmp_path):
    drawing = drawings.shaded(drawings.draw(size=(6, 5)))
    Image.fromarray(drawing.pixels).save(tmp_path / "maze.png")
    readings = json.loads(cli("inspect", "maze.png", "--explain", "--json").out)["readings"]
    (chosen,) = [each for each in readings if each["verdict"] == "chosen"]
    assert chosen["ends"][0]["kinds"] == ["opening", "opening"]
    assert any(each["verdict"].startswith("lost: ") for each in readings)
    assert drawing.is_followed_by(mazeimg.solve(drawing.pixels, read_as="threshold").path)
    with pytest.raises(mazeimg.UsageError, match="--read-as must be one of"):
        mazeimg.solve(drawing.pixels, read_as="magic")
