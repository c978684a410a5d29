"""Which files a batch takes, and the stems that it gives them."""

import os
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazeimg import FileError, UsageError
from mazeimg.batching import inputs


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def touch(names):
    for name in names.split():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()


def gather(*paths, out="outputs"):
    return {Path(name).as_posix(): Path(stem).as_posix() for name, stem in inputs.gather(paths, Path(out))}


def test_a_folder_gives_its_pictures_but_nothing_hidden_and_no_output():
    touch("z.png a/m.JPG a/b/n.WebP a/notes.txt a/.m.png .git/x.png outputs/any.png outputs/a/m.solved.png")
    assert list(gather(".").items()) == [("z.png", "z"), ("a/m.JPG", "a/m"), ("a/b/n.WebP", "a/b/n")]
    assert inputs.gather(".", Path("outputs"))[0].name == "z.png"


def test_a_named_file_is_taken_whatever_its_name_and_only_once():
    touch("a/m.png grid.txt .secret")
    assert list(gather("a/", "./a/m.png", Path("a").resolve(), "grid.txt", ".secret", "missing")) == [
        "a/m.png",
        "grid.txt",
        ".secret",
        "missing",
    ]


def test_outputs_are_left_out_where_a_wildcard_names_them_or_they_lie_among_the_inputs():
    touch("m.png outputs/m.solved.png outputs/m.payload.png outputs/m.reach.png outputs/report.html")
    touch("outputs/thumbnails/m.thumb.jpg")
    assert list(gather("m.png", "outputs", "outputs/m.solved.png", "outputs/report.html")) == ["m.png"]
    assert list(gather(".", out=".")) == ["m.png"]


def test_wildcards_that_no_shell_expanded_are_expanded():
    touch("set[1]/a.txt set[1]/b.txt set[1]/.c.txt set[1]/in/d.txt set1/e.txt")
    assert list(gather("set[1]/*.txt")) == ["set[1]/a.txt", "set[1]/b.txt"]
    assert list(gather("**/d.tx?")) == ["set[1]/in/d.txt"]
    with pytest.raises(FileError, match=r"\*\.png: no such file"):
        gather("*.png")


def test_inputs_that_share_a_stem_keep_their_endings():
    touch("a/m.png a/m.jpg b/m.png")
    assert gather("a", "b") == {"a/m.jpg": "a/m.jpg", "a/m.png": "a/m.png", "b/m.png": "b/m"}


def test_inputs_outside_the_working_directory_mirror_their_common_parent(monkeypatch):
    touch("data/a/m.png data/b/m.png work/m.png work2/m.png")
    monkeypatch.chdir("work")
    assert gather("../data/a") == {"../data/a/m.png": "m"}
    assert gather("../work2/m.png") == {"../work2/m.png": "m"}
    assert list(gather("../data/a", "../data/b/m.png").values()) == ["a/m", "b/m"]
    assert list(gather("../data/a", "m.png").values()) == ["data/a/m", "work/m"]


PARTS = ["m", "M", ".png", ".PNG", ".jpg", "~2", "\xe9", "e\u0301", "x" * 230]


@given(st.sets(st.lists(st.sampled_from(PARTS), min_size=1, max_size=3).map("".join), max_size=30))
def test_no_file_system_takes_two_stems_for_one(names):
    names = sorted(names)
    stems = inputs._stems(names)
    assert len({unicodedata.normalize("NFD", stem).lower() for stem in stems}) == len(names)
    assert all(len(f"{stem}.payload.sqlite".encode()) <= 255 for stem in stems)
    assert inputs._stems(names[::-1]) == stems[::-1]


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_link_to_a_folder_is_followed_only_when_named():
    touch("a/m.png b/n.png")
    os.symlink("../b", "a/inner")
    os.symlink(".", "a/loop")
    assert list(gather("a")) == ["a/m.png"]
    assert list(gather("a/inner", "b")) == ["a/inner/n.png"]


def test_a_folder_that_cannot_be_listed_becomes_an_input_that_will_fail(monkeypatch):
    touch("a/m.png a/locked/n.png")
    scandir = os.scandir

    def refuse(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    assert list(gather("a")) == ["a/m.png", "a/locked"]


@pytest.mark.parametrize(
    ("paths", "error", "complaint"),
    [
        (["typo"], FileError, "typo: no such file or folder"),
        (["a"], UsageError, "no pictures in a"),
        ([], UsageError, "names of files"),
        ([""], UsageError, "names of files"),
        (["-"], UsageError, "standard input"),
        ([7], UsageError, "paths of files"),
    ],
)
def test_nothing_to_solve_is_an_error(paths, error, complaint):
    touch("a/notes.txt")
    with pytest.raises(error, match=complaint):
        gather(*paths)
