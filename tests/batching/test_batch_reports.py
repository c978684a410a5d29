"""What a batch says and keeps: doubts, pages, ends to fill in, earlier reports, and sharing a folder."""

import csv
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

import mazeimg
from mazeimg import cli
from mazeimg.batching import folder, supervisor, task
from mazeimg.output import files

GRIDS = {
    "sure.txt": "#S###\n#...#\n###E#\n",
    "tie.txt": "#S###\n#...#\n#.#.#\n#...#\n###E#\n",
    "three.txt": "#.#.#.#\n#.....#\n#######\n",
    "four.txt": "#.#.#.#\n#.....#\n#.#####\n",
    "walled.txt": "#S###\n#.#.#\n###E#\n",
}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """A folder of small mazes. Workers are tested elsewhere, so here the work is done in this process."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(supervisor.Workers, "run", staticmethod(task.perform))
    monkeypatch.setattr(folder, "_STILL_SECONDS", 0)
    for name, text in GRIDS.items():
        Path(name).write_text(text)


@pytest.fixture
def batch(capsys):
    def run(line, code=0):
        assert cli.run(["batch", *line.split()]) == code, capsys.readouterr().err
        out, err = capsys.readouterr()
        return SimpleNamespace(out=out, err=err, json="--json" in line and json.loads(out))

    return run


def lines(name="report.jsonl"):
    return [json.loads(line) for line in Path("outputs", name).read_text().splitlines()]


def table(name="report.csv"):
    with open(Path("outputs", name), encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill_in(name, at, **cells):
    rows = table(name)
    rows[at] |= cells
    with open(Path("outputs", name), "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def book(name, sizes, scale=1):
    first, *rest = (mazeimg.generate(size, seed=1).image(scale).convert("1") for size in sizes)
    first.save(name, save_all=True, append_images=rest, resolution=200)


def test_sure_and_doubtful_are_counted_apart(batch):
    done = batch("sure.txt tie.txt walled.txt --csv", 1)
    assert "2 of 3 files: 1 sure, 1 doubtful" in done.out
    assert "warning: tie.txt: another route" in done.err
    assert [(row["status"], row["verdict"], row["doubts"]) for row in table()] == [
        ("solved", "sure", ""),
        ("solved", "doubtful", "tie"),
        ("no_path", "no_path", ""),
    ]
    summary = batch("sure.txt tie.txt walled.txt --json", 1).json
    assert (summary["sure"], summary["doubtful"], summary["counts"]["solved"]) == (1, 1, 2)
    assert (summary["doubted"], summary["failures"]) == (["tie.txt"], ["walled.txt"])


def test_strict_fails_on_a_doubt_and_redoes_nothing(batch):
    batch("sure.txt tie.txt")
    summary = batch("sure.txt tie.txt --strict --json", 1).json
    assert (summary["status"], summary["failures"], summary["skipped"]) == ("error", ["tie.txt"], 2)
    Path("o.csv").write_text("file,strict\ntie.txt,no\n")
    batch("sure.txt tie.txt --strict --options o.csv")


def test_a_line_without_doubts_is_doubtful_by_its_warnings(batch):
    batch("tie.txt")
    (line,) = lines()
    del line["doubts"]
    Path("outputs/report.jsonl").write_text(json.dumps(line))
    summary = batch("tie.txt --strict --csv --json", 1).json
    assert (summary["skipped"], summary["doubtful"], table()[0]["verdict"]) == (1, 1, "doubtful")


def test_every_file_that_opened_has_a_thumbnail(batch):
    Path("island.txt").write_text("#######\n#S....#\n#.....#\n#..E..#\n#.....#\n#.....#\n#######")
    Path("astray.txt").write_text(GRIDS["sure.txt"])
    Path("empty.txt").touch()
    Path("o.csv").write_text("file,solver,start\nisland.txt,wall-follower\nastray.txt,,90 90")
    batch("*.txt --options o.csv", 1)
    assert {line["status"] for line in lines()} == {"solved", "no_path", "gave_up", "needs_ends", "error"}
    small = {line["input"]: line["batch"]["thumbnail"] for line in lines()}
    assert small.pop("empty.txt") is None
    assert all(Path(name).is_file() for name in small.values())
    with Image.open(small["three.txt"]) as image:
        badges = [image.getpixel((round(10 + (x + 0.5) * 240 / 7) - 7, 27)) for x in (1, 3, 5)]
    assert all(blue > red + 100 for red, _, blue in badges)


def test_a_map_whose_picture_changed_is_redone(batch):
    terms = "resolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    Path("map.yaml").write_text(f"image: map.pgm\n{terms}")
    for size in (4, 5):
        mazeimg.generate(size, seed=1).image().convert("L").save("map.pgm")
        batch("map.yaml --start 1,1 --end 7,7")
        assert lines()[0]["size"][0] == 2 * size + 1


def test_the_ends_that_are_needed_can_be_filled_in(batch):
    sheet = Path("outputs/needs-ends.csv")
    assert f"2 need ends: fill in {sheet}" in batch("sure.txt three.txt four.txt", 1).out
    rows = table(sheet.name)
    assert [(row["file"], row["start"], row["end"]) for row in rows] == [
        ("three.txt", "", ""),
        ("four.txt", "", ""),
    ]
    assert rows[0]["candidates"] == "(1, 0) is @1; (3, 0) is @2; (5, 0) is @3"
    assert Path(rows[0]["picture"]).is_file()
    fill_in(sheet.name, 0, start="@3", end="@1")
    summary = batch(f"sure.txt three.txt four.txt --options {sheet} --json", 1).json
    assert (summary["failures"], summary["files"]["options"]) == (["four.txt"], str(sheet))
    fill_in(sheet.name, 1, start="1 2", end="(3, 0)")
    filled = sheet.read_bytes()
    summary = batch(f"sure.txt three.txt four.txt --options {sheet} --json").json
    assert (summary["skipped"], set(summary["files"])) == (2, {"jsonl", "html"})
    assert [(line["start"], line["end"]) for line in lines()[1:]] == [([5, 0], [1, 0]), ([1, 2], [3, 0])]
    assert sheet.read_bytes() == filled
    assert batch(f"--options {sheet} --json").json["total"] == 2


def test_what_was_typed_into_the_sheet_is_never_lost(batch):
    batch("three.txt", 1)
    fill_in("needs-ends.csv", 0, start="@1")
    filled = Path("outputs/needs-ends.csv").read_bytes()
    for _ in range(2):
        assert batch("three.txt four.txt --json", 1).json["files"]["options"].endswith("needs-ends.2.csv")
    batch("sure.txt")
    assert [path.read_bytes() for path in Path("outputs").glob("needs-ends*")] == [filled]


def test_the_library_takes_a_sheet():
    Path("o.csv").write_text("file;start;end\nthree.txt;5,0;3,0\n")
    (line,) = mazeimg.solve_many("three.txt", options="o.csv")
    assert (line["length"], line["batch"]["options"]) == (5, {"start": [5, 0], "end": [3, 0]})


def test_a_wrong_sheet_stops_the_batch_before_any_work(batch):
    Path("o.csv").write_text("file,cell\nsure.txt,large\n")
    assert "o.csv, line 2: --cell" in batch("sure.txt --options o.csv", 2).err
    assert not Path("outputs").exists()


def test_every_page_of_a_pdf_is_a_maze(batch):
    pytest.importorskip("pypdfium2")
    book("book.pdf", [4, 5, 6], scale=8)
    batch("book.pdf --frame 0")
    (first,) = lines()
    del first["frames"]  # As release 0.1.0 left a PDF.
    Path("outputs/report.jsonl").write_text(json.dumps(first))
    done = batch("book.pdf sure.txt --csv")
    assert "4 of 4 mazes in 2 files" in done.out and "1 unchanged" in done.out and "kept" not in done.out
    assert [(line["frame"], line["frames"], Path(line["files"]["overlay"]).name) for line in lines()[:3]] == [
        (0, 3, "book.solved.png"),
        (1, 3, "book.page2.solved.png"),
        (2, 3, "book.page3.solved.png"),
    ]
    assert [(row["page"], int(row["width"]) // 8) for row in table()[:3]] == [("1", 9), ("2", 11), ("3", 13)]
    assert batch("book.pdf sure.txt --json").json["skipped"] == 4
    assert [line["size"][0] // 8 for line in mazeimg.solve_many("book.pdf", frame=1)] == [11]


def test_other_files_give_every_frame_on_request_and_a_bad_one_stops_no_other(batch):
    book("scan.tif", [30, 4, 5])
    batch("scan.tif")
    assert len(lines()) == 1
    done = batch("scan.tif sure.txt --frame all --max-pixels 200", 1)
    assert "scan.tif, page 1: " in done.err
    assert [line["status"] for line in lines()] == ["error", "solved", "solved", "solved"]


def test_pages_that_cannot_be_counted_are_one_error(batch, monkeypatch):
    monkeypatch.setattr(task, "MOST_PAGES", 2)
    book("scan.tif", [3, 3, 3])
    assert "3 pages or frames" in batch("scan.tif sure.txt --frame all", 1).err
    assert [line["status"] for line in lines()] == ["error", "solved"]


def test_the_sheet_to_fill_in_names_the_page(batch):
    unclear = Image.new("1", (7, 3))
    unclear.paste(1, (1, 1, 6, 2))
    for x in (1, 3, 5):
        unclear.putpixel((x, 0), 1)
    mazeimg.generate(4, seed=1).image().convert("1").save("scan.tif", save_all=True, append_images=[unclear])
    batch("scan.tif --frame all", 1)
    assert [(row["file"], row["page"]) for row in table("needs-ends.csv")] == [("scan.tif", "2")]
    fill_in("needs-ends.csv", 0, start="1,1", end="5,1")
    summary = batch("scan.tif --frame all --options outputs/needs-ends.csv --json").json
    assert (summary["total"], summary["skipped"], lines()[1]["length"]) == (2, 1, 5)


def test_a_report_whose_lines_are_dropped_is_kept_and_no_table_goes_stale(batch):
    batch("sure.txt --csv")
    assert "kept" not in batch("sure.txt tie.txt").out + batch("sure.txt tie.txt --force").out
    assert [row["input"] for row in table()] == ["sure.txt", "tie.txt"]
    before = {path.suffix: path.read_bytes() for path in Path("outputs").glob("report.*")}
    assert "report.1.jsonl" in batch("tie.txt").out
    assert {path.suffix: path.read_bytes() for path in Path("outputs").glob("report.1.*")} == before
    assert not Path("outputs/report.csv").exists()
    assert batch("tie.txt --solver dfs --json").json["files"]["earlier"].endswith("report.2.jsonl")
    assert (lines("report.2.jsonl")[0]["solver"], lines()[0]["solver"]) == ("bfs", "dfs")


def test_a_table_of_the_user_s_own_is_left_alone(batch):
    Path("report.csv").write_text("pupil,mark\n")
    batch("sure.txt --out-dir .")
    batch("tie.txt --out-dir .")
    assert Path("report.csv").read_text() == "pupil,mark\n"


@pytest.mark.skipif(os.name != "posix", reason="Windows can't lock a folder")
def test_a_second_batch_waits_for_the_first_and_keeps_its_report(monkeypatch, capsys):
    waiting = threading.Event()
    monkeypatch.setattr(cli.console, "note", lambda *said: waiting.set())
    first = mazeimg.solve_many(["sure.txt", "walled.txt"], jobs=1)
    next(first)
    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(cli.run, ["batch", "tie.txt"])
        waited = waiting.wait(60)
        assert len(list(first)) == 1
        assert waited and second.result() == 0
    assert (len(lines("report.1.jsonl")), len(lines())) == (2, 1)


def test_a_program_never_waits_for_itself():
    first = mazeimg.solve_many("sure.txt")
    assert next(first)["status"] == next(mazeimg.solve_many("tie.txt"))["status"] == "solved"
    first.close()


def test_only_partial_files_that_nothing_writes_are_swept(monkeypatch):
    dead, growing, done = (Path(f".{name}{files.PARTIAL}") for name in "abc")
    for path in (dead, growing, done):
        path.touch()
    monkeypatch.setattr(
        folder.time, "sleep", lambda _: (growing.write_text("more"), done.rename("whole.png"))
    )
    folder.sweep([Path()])
    assert [path.exists() for path in (dead, growing, Path("whole.png"))] == [False, True, True]
