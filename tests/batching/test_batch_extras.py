"""A batch writes what `solve` and `convert` can, for every maze of a page, and resumes accordingly."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

import mazeimg
from mazeimg import cli

GRID = "#S###\n#...#\n###.#\n#...#\n#E###\n"


@pytest.fixture
def batch(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder. Returns its summary and the lines of its report."""
    monkeypatch.chdir(tmp_path)

    def run(line, code=0):
        assert cli.run(["batch", *line.split(), "-j", "1", "--json"]) == code
        summary, report = json.loads(capsys.readouterr().out), Path("outputs/report.jsonl")
        return summary, [
            json.loads(line) for line in report.read_text().splitlines()
        ] if report.exists() else []

    return run


def test_moves_paths_and_converted_mazes_are_written_and_resumed(batch):
    Path("a.txt").write_text(GRID)
    Path("b.txt").write_text("#.#.#.#\n#.....#\n#######\n")
    batch("a.txt b.txt --moves wasd", code=1)
    flags = "a.txt b.txt --moves wasd --csv --save-path npy --save-distances npy --convert txt,svg"
    summary, (solved, endless) = batch(flags, code=1)
    assert (summary["skipped"], solved["moves"]) == (0, "SDDSSAAS")
    assert "SDDSSAAS" in Path("outputs/report.csv").read_text("utf-8")
    assert np.array_equal(np.load(solved["files"]["path"]), mazeimg.solve(GRID).path)
    assert np.load(solved["files"]["distances"])[4, 1] == 8
    assert Path(solved["files"]["converted"]).read_text() == GRID
    assert Path(solved["files"]["converted.svg"]).name == "a.converted.svg"
    assert endless["files"].keys() == {"ends", "converted", "converted.svg"}
    Path(solved["files"]["path"]).write_bytes(b"")
    assert batch(flags, code=1)[0]["skipped"] == 1 and Path(solved["files"]["path"]).stat().st_size
    assert batch("a.txt b.txt --moves wasd --convert svg", code=1)[0]["skipped"] == 2


def test_a_form_that_a_maze_lacks_is_a_doubt(batch):
    mazeimg.generate(4, shape="round", seed=1).image().save("round.png")
    _, (line,) = batch("round.png --convert txt --convert graphml")
    assert "convert" in [doubt["kind"] for doubt in line["doubts"]]
    assert Path(line["files"]["converted"]).suffix == ".graphml"


@pytest.mark.parametrize("flags", ["--save-path paths/all.csv", "--convert doc", "--save-distances csv"])
def test_an_unknown_form_is_refused_before_any_work(batch, flags):
    Path("a.txt").write_text(GRID)
    summary, lines = batch(f"a.txt {flags}", code=2)
    assert "takes the forms" in summary["message"] and not lines


def test_a_sheet_has_a_column_for_every_rule(batch):
    Path("a.txt").write_text("S#E\n")
    Path("b.txt").write_text(GRID)
    Path("sheet.csv").write_text(
        "file,breaks,follow,moves,One way,key,width,height\n"
        'a.txt,1,,,no,x,3,1\nb.txt,,24422332,"1,2,3,4",,,5,5\n'
    )
    summary, (broken, followed) = batch("--options sheet.csv")
    assert (broken["length"], followed["moves"]) == (3, "24422332")
    assert "key, width, height" in summary["warnings"][0]


def test_each_maze_of_a_page_has_its_line_and_its_files(batch):
    sheets = mazeimg.worksheets(2, size="9x6", per_page=2, paper="a5", title="Friday", seed=1)
    sheets.image(dpi=110).save("page.png")
    summary, lines = batch("page.png --cell room --csv")
    assert (summary["total"], summary["sure"]) == (2, 2)
    assert [(line["maze"], line["length"]) for line in lines] == [
        (number, maze.score.length) for number, maze in enumerate(sheets.mazes, 1)
    ]
    assert [Path(line["files"]["overlay"]).name for line in lines] == [
        "page.solved.png",
        "page.maze2.solved.png",
    ]
    summary, again = batch("page.png --cell room")
    assert (summary["skipped"], again) == (2, lines)
    Path("outputs/report.jsonl").write_text(json.dumps(lines[0]) + "\n")  # As a kill may leave it.
    summary, again = batch("page.png --cell room")
    assert (summary["skipped"], again) == (0, lines)


def test_the_sheet_to_fill_in_keeps_every_maze_of_a_page(batch):
    mazeimg.worksheets(2, size="9x6", per_page=2, paper="a5", seed=1).image(dpi=110).save("page.png")
    _, lines = batch("page.png --start blue", code=1)
    with open("outputs/needs-ends.csv", encoding="utf-8-sig") as file:
        crops = [row["crop"] for row in csv.DictReader(file)]
    assert crops == [",".join(map(str, line["crop"])) for line in lines] and len(crops) == 2
