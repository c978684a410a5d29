import io

import numpy as np
import pytest

import drawings
import mazeimg

MAZE = mazeimg.generate("9x7", seed=3)
SOURCES = {
    "pixels": lambda: MAZE.image(1),
    "enlarged": lambda: MAZE.image(7),
    "in a margin": lambda: np.pad(np.array(MAZE.image(3).convert("L")), 12, constant_values=255),
    "a mask": lambda: MAZE.mask,
    "typed": MAZE.text,
    "digits": lambda: (~MAZE.mask).astype(int).tolist(),
    "with data": lambda: "samples/maze.png",
    **{
        kind: lambda kind=kind: drawings.KINDS[kind](1).pixels
        for kind in ("photo", "round", "markers", "frame")
    },
    "bridges": lambda: drawings.compressed(drawings.woven(1), 90).pixels,
}


@pytest.mark.parametrize("kind", SOURCES)
def test_the_stages_chain_to_what_solve_gives(kind, request, monkeypatch):
    monkeypatch.chdir(request.config.rootpath)
    picture = mazeimg.load(SOURCES[kind]())
    solution, mask = mazeimg.solve(picture), mazeimg.classify(picture)
    assert (mask.shape, mask.dtype) == (picture.size[::-1], bool)
    maze = mazeimg.locate(picture, mask.copy())
    assert np.array_equal(mazeimg.search(maze), solution.path)
    assert maze.warnings == solution.warnings
    back = mazeimg.locate(picture, mask, start=solution.end, end=solution.start)
    assert np.array_equal(
        mazeimg.search(back), mazeimg.solve(picture, start=solution.end, end=solution.start).path
    )


def test_a_mask_that_was_edited_is_taken_as_it_is_with_the_pictures_ends():
    drawing = drawings.shaded(drawings.draw())
    mask = mazeimg.classify(drawing.pixels)
    mask[0, 0] = True
    assert drawing.is_followed_by(mazeimg.search(mazeimg.locate(drawing.pixels, mask)))
    mask[len(mask) // 2] = False
    with pytest.raises(mazeimg.NoPathError):
        mazeimg.search(mazeimg.locate(drawing.pixels, mask))


def test_a_file_with_more_frames_says_so_and_all_solves_each(cli, tmp_path):
    import json

    mazes = [mazeimg.generate("6x5", seed=seed) for seed in range(3)]
    first, *rest = (maze.image(1).convert("L") for maze in mazes)
    first.save(tmp_path / "three.tif", save_all=True, append_images=rest)
    assert "page 1 of 3" in mazeimg.solve(tmp_path / "three.tif", frame=1).notes[0]
    record = json.loads(cli("solve", "three.tif", "--frame", "all", "--json").out)
    assert record["frames"] == 3
    assert [page["length"] for page in record["pages"]] == [
        len(mazeimg.solve(maze.mask).path) for maze in mazes
    ]
    assert len({page["files"]["overlay"] for page in record["pages"]}) == 3


def test_a_notebook_shows_each_stage_and_its_repr_fits_a_line():
    solution = mazeimg.solve(MAZE.image(2))
    for value in (solution, solution.maze, solution.picture):
        assert mazeimg.load(io.BytesIO(value._repr_png_())).size[0] > 300
        assert len(repr(value)) < 80


def test_an_end_that_is_off_a_given_mask_is_an_error():
    picture = mazeimg.load(MAZE.image(1))
    with pytest.raises(mazeimg.UsageError, match="on a wall"):
        mazeimg.locate(picture, mazeimg.classify(picture), start=(0, 0), end=(0, 6))
