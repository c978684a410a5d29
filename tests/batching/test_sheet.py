"""The options sheet, as people and spreadsheets save it, and the mazes that it makes of a batch's files."""

import codecs
import os
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazeimg import FileError, MazeError, UsageError
from mazeimg.batching import needs_ends, sheet
from mazeimg.batching.inputs import Input, gather
from mazeimg.batching.plan import Plan
from mazeimg.core.options import Options

CLEAN = 'file,start,end,connectivity,allow_outside\nin/a.png,"1,0",@2,8,true\nin/café.png,,top,,false\n'
MEANT = {
    "in/a": {"start": [1, 0], "end": "@2", "connectivity": 8, "allow_outside": True},
    "in/café": {"end": "top"},
}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    touch("in/a.png", "in/café.png")


def touch(*names):
    for name in names:
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).touch()


def plan(content, paths=("in",), at="o.csv", whole_pdfs=True, **options):
    Path(at).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Plan(gather(paths, Path("out")), Options.of(**options), sheet.read(Path(at)), whole_pdfs)


def settings(made, **pages):
    entries = made.entries({name: pages.get(Path(name).stem, 1) for name in made.to_count()})
    return {Path(entry.stem).as_posix(): entry.settings for entry in entries}


FORMS = {
    "clean": CLEAN,
    "Excel's UTF-8": codecs.BOM_UTF8 + CLEAN.replace("\n", "\r\n").encode(),
    "old Mac": CLEAN.replace("\n", "\r"),
    "macOS accents": unicodedata.normalize("NFD", CLEAN),
    "semicolons": "sep=;\nfile;start;end;connectivity;allow_outside\n"
    "in/a.png;1,0;'@2;8;TRUE\nin/café.png;;top;;",
    "tabs": "file\tstart\tend\tconnectivity\tallow_outside\n"
    "in/a.png\t1 0\t@2\t8\tx\nin/café.png\t\ttop\t\t\n",
    "title and empty rows": "My mazes,,,,\nFile,mazes.xlsx\n\n" + CLEAN.replace("\n", "\n,,,,\n  \n"),
    "titles in words": 'File name, "Start (x,y)", --end, CONNECTIVITY ,Allow outside\n'
    + CLEAN.split("\n", 1)[1],
    "no quotes": CLEAN.replace('"', ""),
    "no quotes, saved again": CLEAN.replace('"', "").replace("outside", "outside,").replace("false", "no,"),
    "brackets and spaces": CLEAN.replace('"1,0"', '"(1, 0)"').replace(",@2,", ", @2 , "),
    "pandas": ",file,start_x,start_y,end,connectivity,allow_outside\n"
    "0,in/a.png,1.0,0.0,@2,8.0,True\n1,in/café.png,,,top,,\n",
    "short rows, a comma last": CLEAN.replace(",,false", "").replace("true", "yes,"),
    "notes in another encoding": CLEAN.replace("outside", "outside,notes")
    .encode()
    .replace(b"true", b"1,\xe9"),
    "joined": CLEAN + CLEAN,
    "backslashes": CLEAN.replace("in/", ".\\in\\").replace(".\\in\\c", "IN\\C"),
    "bare names": CLEAN.replace("in/a.png", "A").replace("in/", ""),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_ordinary_form_means_the_same(form):
    made = plan(FORMS[form])
    assert (settings(made), made.warnings) == (MEANT, [])


def test_an_empty_cell_keeps_the_command_s_value_and_a_filled_one_replaces_it():
    found = settings(plan(CLEAN, start="3,3", allow_outside=True, solver="dfs"))
    assert found["in/a"] == MEANT["in/a"] | {"solver": "dfs"}
    assert found["in/café"] == {"start": [3, 3], "end": "top", "solver": "dfs"}


def test_options_that_repeat_keep_their_order():
    content = 'file;via;clear;block;clear;via\na.png;"1,1; red";0,0,1,1;2,2,3,3,5|4,4,5,5;6,6,7,7;#\n'
    found = settings(plan(content, block="9,9,9,9"))
    assert found["in/a"] == {
        "via": [[1, 1], "red", "#"],
        "strokes": ["clear 0,0,1,1", "block 2,2,3,3,5", "block 4,4,5,5", "clear 6,6,7,7"],
    }
    assert found["in/café"] == {"strokes": ["block 9,9,9,9"]}


def test_a_typed_grid_s_digits_stay_symbols():
    assert settings(plan("file,start,end,walls\na.png,0,9,01\n"))["in/a"] == {
        "start": "0",
        "end": "9",
        "walls": "01",
    }


def test_a_name_counts_from_the_sheet_s_folder_too():
    touch("other/a.png")
    found = settings(plan("file,end\na.png,top\n", ["in", "other"], at="other/o.csv"))
    assert (found["other/a"], found["in/a"]) == ({"end": "top"}, {})


def test_what_has_no_effect_is_named():
    touch("a.png")
    made = plan("file,end,pupil\na.png,top,Ada\ngone.png,,\n")
    assert settings(made)["in/a"] == {}
    assert "pupil" in made.warnings[0]
    assert "line 2: a.png is not in this batch, nor are the files of 1 more" in made.warnings[1]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "no header"),
        ("a.png,top\n", "no header"),
        (CLEAN.encode("utf-16"), "CSV in UTF-8"),
        (CLEAN.encode("cp1252"), "line 3: .*CSV in UTF-8"),
        (b"PK\3\4\x14\0", "saved as CSV"),
        ("file,strat\n", "no column 'strat'. Did you mean 'start'"),
        ("file,end\n\ncafe.png,top\n", "line 3: there is no file cafe.png. Did you mean in.café.png"),
        ("file,end\n,top\n", "line 2: .*names no file"),
        ("file,connectivity\na.png,5\n", "line 2: --connectivity"),
        ("file,passable\na.png,g==\n", "line 2: --passable"),
        ("file,slide\na.png,maybe\n", "line 2: slide is yes or no"),
        ('file,start\na.png,"1,2,3"\n', "line 2: --start takes a point"),
        ("file,start\na.png,1,2,3\n", "line 2: .*in quotes"),
        ("file,start_x,start_y\na.png,1,\n", "line 2: give both"),
        ("file,end,end\na.png,top,left\n", "two columns give end"),
        ("file,end\na.png,top\nin/a.png,left\n", "line 3: .*other options in o.csv, line 2"),
        ("file,page\na.png,0\n", "page is a number from 1"),
        ("file,page,frame\na.png,1,1\n", "not both"),
        ('file,notes\na.png,"left open\ncafé.png,\n', "line 2: .*quote"),
    ],
)
def test_what_is_wrong_is_refused_with_its_place(content, complaint):
    with pytest.raises(UsageError, match=complaint):
        plan(content)


def test_a_name_that_fits_two_files_is_refused():
    touch("other/a.png")
    with pytest.raises(UsageError, match=r"may be in.a\.png or other.a\.png"):
        plan("file,end\na.png,top\n", ["in", "other"])


def test_a_missing_sheet_is_a_file_error():
    with pytest.raises(FileError, match=r"can't read gone\.csv"):
        sheet.read(Path("gone.csv"))


def test_a_page_s_row_goes_over_its_file_s_row_and_leaves_the_other_pages_in():
    touch("p/book.pdf", "p/book.page2.png")
    content = "file,page,start,end\nbook.pdf,,top,left\nbook.pdf,3,,right\n"
    assert settings(plan(content, ["p"]), book=3) == {
        "p/book.page2": {},
        "p/book": {"start": "top", "end": "left"},
        "p/book.page2~2": {"start": "top", "end": "left", "frame": 1},
        "p/book.page3": {"start": "top", "end": "right", "frame": 2},
    }


def test_a_frame_chooses_one_page_and_crops_make_several_mazes():
    touch("p/book.pdf", "p/two.png")
    content = "file,frame,crop\nbook.pdf,1,\ntwo.png,,0,0,9,9\ntwo.png,,10,0,19,9\n"
    assert settings(plan(content, ["p"]), book=3) == {
        "p/book": {"frame": 1},
        "p/two": {"crop": [0, 0, 9, 9]},
        "p/two~2": {"crop": [10, 0, 19, 9]},
    }


def test_strict_changes_no_result_and_other_costs_do():
    one, other = (settings(plan("file", cost=np.full((2, 2), k), strict=True))["in/a"] for k in (1, 2))
    assert list(one) == ["cost"] and one != other


def test_the_sheet_to_fill_in_carries_on_the_one_in_use():
    touch("in/=x.png")
    first = plan(
        'file,via,clear,block,clear,passable,start\na.png,"1,1;@2",0 0 1 1,2 2 3 3,4 4 5 5,#fff,@1\n'
    )
    unclear = {"status": "needs_ends", "files": {}}
    lines = [(entry, [unclear]) for entry in first.entries({}) if "a.png" not in entry.name]
    left = needs_ends.leave(Path("out"), first, Path("o.csv"), lines)
    assert [Path(row.file).name for row in sheet.read(left).rows] == ["=x.png", "café.png", "a.png"]
    assert settings(plan(left.read_bytes())) == settings(first)


CELLS = st.sampled_from(
    [
        *sheet.OPTIONS,
        "file",
        "page",
        "start_x",
        "a.png",
        "",
        "1",
        "-1",
        "1e9",
        "9" * 5000,
        '"1,2"',
        "all",
        "'",
        '"',
        "²",
    ]
)


@given(st.lists(st.lists(CELLS | st.text(max_size=4), max_size=6), max_size=4), st.sampled_from(",;\t"))
def test_any_sheet_gives_mazes_or_a_message(rows, separator):
    lines = [
        separator.join([first, *cells]) for first, cells in zip(["file", *["a.png"] * 3], rows, strict=False)
    ]
    Path("o.csv").write_text("\n".join(lines), "utf-8")
    try:
        made = Plan([Input(os.path.join("in", "a.png"), "a")], Options(), sheet.read(Path("o.csv")), True)
    except MazeError as error:
        assert "o.csv" in str(error)
    else:
        stems = [entry.stem for entry in made.entries({})]
        assert "a" in stems and len(set(stems)) == len(stems)
