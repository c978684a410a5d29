"""Pictures of tiles give the answer that their level gives as text."""

import io
import itertools
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

import mazeimg
import tilesets
from mazeimg import driver
from mazeimg.core.options import Options
from mazeimg.loading import load
from mazeimg.output import legend
from mazeimg.readers import tiles
from tilesets import LEVEL, blocks, bricks, drawn, fewest_steps, forest, painted, ruled, walked

STYLES = [ruled, bricks, painted, forest]


def read(image, **options):
    """The tile reader's reading, or None."""
    picture = load(image)
    return next(tiles.offer(picture, Options(**options), tiles.find_field(picture)), None)


def rows_of(reading):
    return ["".join(row) for row in reading.symbols]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "dressed", [Image.Image.copy, tilesets.in_a_window, tilesets.as_a_plot, tilesets.as_a_jpeg]
)
def test_every_tile_gets_its_symbol(style, dressed):
    reading = read(dressed(drawn(LEVEL, style)))
    assert rows_of(reading) == LEVEL
    assert not reading.doubts


@pytest.mark.parametrize("seed", range(12))
def test_a_field_without_an_outer_wall_gives_the_fewest_steps_or_no_path(seed):
    level = tilesets.random_level(seed)
    image = tilesets.in_a_window(drawn(level, STYLES[seed % 4], side=20 + 3 * seed))
    if (steps := fewest_steps(level)) is None:
        with pytest.raises(mazeimg.NoPathError):
            mazeimg.solve(image)
    else:
        assert walked(level, mazeimg.solve(image).moves("udlr")) == "." * (steps - 1) + "G"


@pytest.mark.parametrize("style", STYLES)
def test_ends_in_the_outer_wall_keep_it_in_the_field(style):
    level = ["#S#######", "#...#...#", "###.#.#.#", "#...#.#.#", "#.###.#.#", "#.....#.#", "#######G#"]
    assert rows_of(read(tilesets.in_a_window(drawn(level, style)))) == level


def test_a_row_that_is_unlike_the_rest_doesnt_cut_the_field_short():
    level = [*LEVEL[:2], "~" * 10 + ".", *LEVEL[2:]]
    assert rows_of(read(tilesets.in_a_window(drawn(level, ruled)))) == level


@pytest.mark.parametrize("seed", range(12))
def test_empty_floor_doesnt_cut_a_compressed_plot_short(seed):
    level = tilesets.open_level(seed)
    image = tilesets.compressed(tilesets.as_a_plot(drawn(level, tilesets.on_paper)))
    assert rows_of(read(image)) == level


@pytest.mark.parametrize("seed", range(8))
def test_the_tint_that_a_jpeg_spills_round_a_marker_is_no_tile_of_its_own(seed):
    level = tilesets.random_level(seed, 15, 13)
    level[0], level[5] = "." + level[0][1:], level[5][:5] + "S" + level[5][6:]
    reading = read(tilesets.compressed(drawn(level, blocks, side=11 + seed % 4), quality=60))
    assert rows_of(reading) == level
    assert not reading.doubts


def test_a_corridor_along_the_edge_is_no_margin():
    level = ["..........", ".########.", ".#...#....", "S..#.#.#.G", ".#.#.#....", "...#.#.##."]
    assert rows_of(read(tilesets.in_a_window(drawn(level, blocks)))) == level


def test_rows_of_empty_floor_are_no_spaces_between_lines():
    level = ["." * 9] * 2 + ["." * 8 + "G"] + ["." * 9] * 4 + ["S" + "." * 8, "." * 9]
    assert rows_of(read(drawn(level, forest))) == level


def test_a_texture_that_repeats_within_its_tile_is_one_tile():
    def small_bricks(symbol, side, chance, at):
        tile = ruled(symbol, side, chance, at)
        for x, y in itertools.product(range(0, side, side // 4), repeat=2) if symbol == "#" else ():
            ImageDraw.Draw(tile).rectangle((x, y, x + side // 4, y + side // 4), "#a05030", "#301810", 2)
        return tile

    level = tilesets.random_level(2)
    assert rows_of(read(drawn(level, small_bricks, side=48))) == level


@pytest.mark.parametrize("turned", [False, True])
def test_a_figure_goes_to_a_flag_whatever_their_colours(turned):
    def with_sprites(symbol, side, chance, at):
        tile = ruled(symbol.replace("S", ".").replace("G", "."), side, chance, at)
        pen = ImageDraw.Draw(tile)
        if symbol == "S":
            pen.circle((16, 8), 4, "tan")
            for box in (11, 12, 21, 21), (11, 21, 14, 28), (18, 21, 21, 28):
                pen.rectangle(box, "firebrick")
        if symbol == "G":
            pen.polygon([(9, 5), (26, 11), (9, 17)], "green")
            pen.line((9, 5, 9, 28), "black", 2)
        return tile

    level = [row[::-1] for row in LEVEL[::-1]] if turned else LEVEL
    assert rows_of(read(drawn(level, with_sprites))) == level


def test_a_game_is_solved_without_opencv_or_scipy(tmp_path):
    drawn(LEVEL, bricks).save(file := tmp_path / "game.png")
    script = (
        "import sys, mazeimg; mazeimg.solve(sys.argv[1]); sys.exit(bool({'cv2', 'scipy'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", script, file]).returncode == 0


def test_the_notes_say_what_was_taken_for_what():
    notes = " ".join(mazeimg.solve(drawn(LEVEL, ruled)).notes)
    for words in ("11x7 tiles", "2 '~' in #ff8c00", "'~' as a hazard", "the start is green"):
        assert words in notes


def test_flags_take_the_symbols():
    level = ["S.~.G.", "#.#.##", "#...#.", "..##.."]
    image = drawn(level, ruled)
    assert mazeimg.solve(image).moves("udlr") == "RDDRRUUR"
    for flag in ({"walls": "#"}, {"passable": ".~"}, {"cost": "~=2"}):
        assert mazeimg.solve(image, **flag).moves("udlr") == "RRRR"
    assert mazeimg.solve(image, cost="~=9").moves("udlr") == "RDDRRUUR"
    assert mazeimg.solve(image, start="G", end="S").moves("udlr") == "LDDLLUUL"
    assert mazeimg.solve(image, end="~").moves("udlr") == "RR"


def test_the_path_is_the_tiles_middles_in_the_whole_picture():
    image = tilesets.in_a_window(drawn(LEVEL, bricks))
    for crop in (None, (30, 60, 480, 380)):
        path = np.array(mazeimg.solve(image, crop=crop).path)
        assert len(path) == fewest_steps(LEVEL) + 1
        assert abs(path[[0, -1]] - [(70, 123), (390, 315)]).max() <= 2


def test_the_legend_has_a_tile_of_each_group():
    attempt = driver.attempt(drawn(LEVEL, ruled), Options())
    entries = legend.entries(attempt.picture, attempt.board)
    assert {entry.symbol: (entry.role, entry.tiles) for entry in entries if entry.symbol != "."} == {
        "#": ("wall", 26),
        "*": ("item", 3),
        "~": ("hazard", 2),
        "S": ("start", 1),
        "G": ("end", 1),
    }
    hazard = next(entry for entry in entries if entry.role == "hazard")
    assert hazard.rgb[16, 16].tolist() == [255, 140, 0]
    assert (legend.draw(entries).data == (255, 140, 0)).all(axis=2).any()


def test_a_lit_region_is_the_same_floor_and_wall():
    image = drawn(tilesets.random_level(3), forest)
    box = (0, 0, 160, 128)
    image.paste(Image.blend(image.crop(box), Image.new("RGB", box[2:]), 0.4), box)
    assert rows_of(read(image)) == tilesets.random_level(3)


def test_pieces_of_wall_off_the_lattice_lower_the_trust():
    def halved(symbol, side, chance, at):
        tile = blocks(symbol.replace("~", ".").replace("*", "."), side, chance, at)
        if symbol == "~":
            tile.paste("navy", (0, 0, side, side * 3 // 5))
        return tile

    assert read(drawn(LEVEL, halved)).trust < 1


def spiked(symbol, side, chance, at):
    tile = ruled(symbol.replace("~", "."), side, chance, at)
    if symbol == "~":
        ImageDraw.Draw(tile).regular_polygon((side / 2, side * 0.55, side * 0.42), 3, fill="#707080")
    return tile


def test_a_thing_that_may_bar_the_way_is_a_doubt_only_where_the_way_depends_on_it():
    on_the_way, aside = ["S.~.G.", "#.#.##", "#...#~", "..##~."], ["S...G.", "#.#.##", "#...#~", ".~##~."]
    (doubt,) = mazeimg.solve(drawn(on_the_way, spiked)).maze.doubts
    assert doubt.kind == "symbols"
    assert "--walls" in doubt.message
    assert not mazeimg.solve(drawn(aside, spiked)).warnings
    assert not mazeimg.solve(drawn(on_the_way, spiked), cost="~=3").warnings


def locked(symbol, side, chance, at):
    tile = ruled(symbol, side, chance, at)
    if symbol in "aA":
        ImageDraw.Draw(tile).circle((side / 2, side / 2), side * (0.2 if symbol == "a" else 1), "#8020d0")
    return tile


def test_a_small_patch_opens_the_door_of_its_colour():
    image = drawn(["S..A.G", ".####.", "a#....", "##..##"], locked)
    assert mazeimg.solve(image, keys=True).moves("udlr") == "DDUURRRRR"


@pytest.mark.parametrize("symbols", ["#.SE", "10SE", "X.SG"])
def test_a_screenshot_of_a_typed_grid_is_its_text(symbols):
    rows = [row.translate(str.maketrans("#.SG", symbols)) for row in tilesets.random_level(5, 14, 9)]
    assert rows_of(read(tilesets.terminal(rows))) == rows


def test_a_screenshot_in_which_no_two_letters_stand_out_has_its_ends_doubted():
    rows = [row.replace("G", ".") for row in tilesets.random_level(5, 14, 9)]
    assert "ends" in [doubt.kind for doubt in read(tilesets.terminal(rows)).doubts]


@pytest.mark.parametrize("seed", range(24))
def test_a_maze_of_lines_is_no_field(seed):
    chance = random.Random(seed)
    rooms, pitch = chance.randint(4, 12), chance.randint(18, 50)
    thickness = max(1, round(pitch * chance.choice([0.05, 0.12, 0.25])))
    floor = np.array(mazeimg.generate(f"{rooms}x{rooms}", seed=seed).image(1).convert("L"))
    sides = np.resize([thickness, pitch - thickness], len(floor))
    image = Image.fromarray(np.pad(floor.repeat(sides, 0).repeat(sides, 1), 30, constant_values=255)).convert(
        "RGB"
    )
    for room, colour in ((0, "green"), (rooms - 1, "red"))[: 2 * (seed % 2)]:
        middle = 30 + pitch * room + (pitch + thickness) / 2
        ImageDraw.Draw(image).circle((middle, middle), pitch / 4, colour)
    buffer = io.BytesIO()
    image.save(buffer, chance.choice(["PNG", "JPEG"]))
    assert read(buffer.getvalue()) is None


@pytest.mark.parametrize("size", [(1, 1), (15, 15), (16, 900), (300, 200)])
def test_a_blank_or_noisy_picture_is_no_field(size):
    noise = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    assert read(Image.fromarray(noise)) is read(Image.new("RGB", size, "teal")) is None


def test_walls_on_a_picture_without_tiles_is_refused():
    with pytest.raises(mazeimg.UsageError, match="--passable names the floor"):
        read(Image.new("RGB", (90, 90)), walls="#")


@pytest.mark.skipif("MAZEIMG_CORPUS" not in os.environ, reason="MAZEIMG_CORPUS doesn't name the real mazes")
def test_mazebench_grids_are_read_whole():
    folder = Path(os.environ["MAZEIMG_CORPUS"], "tiles")
    for case in json.loads((folder / "answers.json").read_text())[::11]:
        assert rows_of(read(folder / case["file"])) == [row.replace("^", "~") for row in case["grid"]]
