"""What the symbols along a typed route spell."""

import base64
import io
import json
import random
import string
import subprocess

import pytest

import mazeimg

FLAG = b"HTB{w4lk_th3_l1ne}"


def snake(text, between=""):
    """A maze whose one corridor winds from S to E, and spells a text."""
    cells, width = ["S", *text, "E"], 12
    rows = [["#"] * (width + 2)]
    while cells:
        leg, turn, cells = cells[:width], cells[width : width + 1], cells[width + 1 :]
        pair = [["#", *leg, *"#" * (width + 1 - len(leg))], [*"#" * width, *(turn or "#"), "#"]]
        rows += pair if len(rows) % 4 == 1 else [row[::-1] for row in pair]
    return "".join(between.join(row) + "\n" for row in [*rows, ["#"] * (width + 2)])


SPELLED = {
    "": FLAG.decode(),
    "filler": "..".join(FLAG.decode()),
    "hex": FLAG.hex(),
    "hex filler": ".".join(FLAG.hex()),
    "bits": "".join(map("{:08b}".format, FLAG)),
    "base64": base64.b64encode(FLAG).decode(),
    "base64 hex": base64.b64encode(FLAG).hex(),
}


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("encoding", SPELLED)
def test_a_flag_is_found_however_it_is_spelled(encoding, backwards):
    text = SPELLED[encoding][:: -1 if backwards else 1]
    solution = mazeimg.solve(
        snake(text), walls="#", start=(1, 1), end=mazeimg.solve(snake("." * len(text))).end
    )
    assert (solution.payload.data, solution.payload.encoding) == (FLAG, encoding)


@pytest.mark.parametrize("encoding", ["", "hex", "base64", "filler"])
def test_it_takes_no_flags(encoding):
    solution = mazeimg.solve(snake(SPELLED[encoding]))
    assert solution.payload.data == FLAG and not solution.doubts


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_words_are_a_text(case):
    text = case("thekeyisundertheoldbridgebythemill")
    assert mazeimg.solve(snake(text), start=(1, 1), end=(9, 5), walls="#").payload.data == text.encode()


def test_numbers_are_the_codes_of_bytes():
    assert mazeimg.solve(snake(list(map(str, FLAG)), " "), walls="#").payload.data.count(FLAG) == 1


def test_extract_gives_the_symbols():
    assert mazeimg.solve(snake("hi there")).extract() == b"Shi thereE"


@pytest.mark.parametrize("encoding", ["filler", "bits"])
def test_the_printed_command_gives_the_finding(cli, tmp_path, encoding):
    (file := tmp_path / "maze.txt").write_text(snake(SPELLED[encoding]))
    command, decoder = cli("scan", file).out.splitlines()[1].split(" | ")
    extracted = base64.b64decode(json.loads(cli(*command.split()[1:], "--json").out)["base64"])
    assert subprocess.run(decoder, shell=True, input=extracted, capture_output=True).stdout == FLAG


@pytest.mark.parametrize(
    "noise", [string.ascii_lowercase, string.digits, "0123456789abcdef", "01", "....ab", ".o"]
)
def test_noise_spells_nothing(noise):
    for seed in range(5):
        assert mazeimg.solve(snake(random.Random(seed).choices(noise, k=150)), walls="#").payload is None


def test_a_maze_in_the_symbols_is_followed():
    mazeimg.generate("3x3", seed=1).image().save(png := io.BytesIO(), "PNG")
    chain = list(mazeimg.solve_chain(snake(png.getvalue().hex())))
    assert [each.picture.size for each in chain[1:]] == [(7, 7)]


def test_each_frame_has_its_moves_and_its_findings(cli, tmp_path):
    (file := tmp_path / "mazes.txt").write_text(snake("...") + "\n" + snake(FLAG.decode() + "." * 80))
    done = cli("solve", file, "--frame", "all", "--moves", "udlr", "--out-dir", tmp_path)
    assert [line[:13] for line in done.out.splitlines()] == ["RRRR", "R" * 11 + "DD"]
    assert "S is the start" in done.err
    done = cli("scan", file, "--frame", "all")
    assert done.returncode == 0 and FLAG.decode() in done.out and "--frame 1" in done.out
