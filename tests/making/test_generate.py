import hashlib
import io
import itertools
import json
from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

import mazeimg
from mazeimg.making import algorithms, grids

ALGORITHMS = ["dfs", "prim", "kruskal", "wilson"]
sizes = st.tuples(st.integers(1, 14), st.integers(1, 14))
seeds = st.integers(0, 10**6)


def loops_in(mask):
    """Edges beyond those of a tree, in a mask that must be in one piece."""
    assert ndimage.label(mask)[1] == 1
    return (mask[1:] & mask[:-1]).sum() + (mask[:, 1:] & mask[:, :-1]).sum() - mask.sum() + 1


def dead_ends(mask):
    exits = ndimage.convolve(mask.astype(int), [[0, 1, 0], [1, 0, 1], [0, 1, 0]])
    return int((exits[1::2, 1::2] == 1).sum())


def png(image):
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@given(size=sizes, seed=seeds, ends=st.sampled_from(["corners", "random"]))
def test_every_maze_is_perfect_and_has_two_openings(algorithm, size, seed, ends):
    maze = mazeimg.generate(size, algorithm=algorithm, seed=seed, ends=ends)
    assert maze.mask.shape == (2 * size[1] + 1, 2 * size[0] + 1)
    assert maze.mask[1::2, 1::2].all() and not maze.mask[::2, ::2].any()
    assert loops_in(maze.mask) == 0
    rim = maze.mask.copy()
    rim[1:-1, 1:-1] = False
    assert maze.start != maze.end
    assert {(x, y) for y, x in np.argwhere(rim)} == {maze.start, maze.end}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_steps_replay_to_the_maze(algorithm):
    maze = mazeimg.generate("9x7", algorithm=algorithm, seed=1, loops=0.5)
    replayed = np.zeros_like(maze.mask)
    for (x, y), (to_x, to_y) in maze.steps:
        assert abs(x - to_x) + abs(y - to_y) == 2
        replayed[[y, (y + to_y) // 2, to_y], [x, (x + to_x) // 2, to_x]] = True
    assert (replayed[1:-1, 1:-1] == maze.mask[1:-1, 1:-1]).all()


@pytest.mark.parametrize("algorithm", ["dfs", "prim"])
def test_dfs_and_prim_grow_one_region(algorithm):
    steps = algorithms.carve(grids.rect_neighbours(8, 8), algorithm, Random(2)).tolist()
    joined = {steps[0][0]}
    for old, new in steps:
        assert old in joined and new not in joined
        joined.add(new)


@pytest.mark.parametrize(
    ("algorithm", "share"), [("dfs", 0.10), ("prim", 0.355), ("kruskal", 0.306), ("wilson", 0.294)]
)
def test_each_algorithm_leaves_its_own_share_of_dead_ends(algorithm, share):
    mask = mazeimg.generate(150, algorithm=algorithm, seed=0).mask
    assert dead_ends(mask) / 150**2 == pytest.approx(share, abs=0.006)


def test_wilson_makes_all_fifteen_mazes_of_three_by_two_equally_often():
    rng = Random(0)
    trees = Counter(
        frozenset(map(frozenset, algorithms.wilson(grids.rect_neighbours(3, 2), rng).tolist()))
        for _ in range(4500)
    )
    assert len(trees) == 15
    assert all(240 < count < 360 for count in trees.values())


def test_dfs_carves_only_round_the_cells_that_it_is_given():
    steps = algorithms.dfs(grids.rect_neighbours(5, 4), Random(0), visited=[0, 1, 2, 7])
    assert sorted(steps[:, 1]) == sorted(set(range(20)) - {0, 1, 2, 7})


@pytest.mark.parametrize(
    ("algorithm", "digest"),
    [
        ("dfs", "ce0b79da3754"),
        ("prim", "4bfc64fb6fc4"),
        ("kruskal", "dd874fd6d34f"),
        ("wilson", "fc5421648ef2"),
    ],
)
def test_a_seed_means_the_same_maze_with_any_python_and_library(algorithm, digest):
    text = mazeimg.generate("20x15", algorithm=algorithm, seed=7, loops=0.2, ends="random").text()
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize(
    ("algorithm", "digest"),
    [
        ("dfs", "6fe18718a6f565d7"),
        ("prim", "8244e76ac2281633"),
        ("kruskal", "7599363d39cccdad"),
        ("wilson", "ac7bd2039ad41f3d"),
    ],
)
def test_a_seed_gives_the_text_pictures_and_steps_that_release_0_1_0_gave(algorithm, digest):
    everything, sizes = hashlib.sha256(), ["1x1", "1x6", "7x1", "2x2", "19x10", "41x57"]
    for size, loops, ends, seed in itertools.product(
        sizes, [0, 0.3, 1], ["corners", "random"], [0, 7, 2**40]
    ):
        maze = mazeimg.generate(size, algorithm=algorithm, seed=seed, loops=loops, ends=ends)
        everything.update((maze.text() + maze.svg()).encode() + maze.image(3, 2).tobytes())
        everything.update(str(maze.steps.tolist()).encode())
    assert everything.hexdigest()[:16] == digest


@pytest.mark.parametrize("options", [{}, {"shape": "round"}, {"size": 1000}, {"mask_text": "A"}])
def test_a_maze_shows_itself_in_a_notebook_and_its_repr_fits_a_line(options):
    maze = mazeimg.generate(seed=12, **options)
    assert len(repr(maze)) < 80 and "\n" not in repr(maze) and "seed 12" in repr(maze)
    assert min(Image.open(io.BytesIO(maze._repr_png_())).size) > 200


def test_a_maze_without_a_seed_tells_the_one_that_it_drew():
    first, second = mazeimg.generate(12), mazeimg.generate(12)
    assert first.text() != second.text()
    assert mazeimg.generate(12, seed=first.seed).text() == first.text()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("share", [0.1, 0.5, 1])
def test_loops_open_their_share_of_the_dead_ends(algorithm, share):
    perfect, braided = (mazeimg.generate(30, algorithm=algorithm, seed=3, loops=k).mask for k in (0, share))
    assert (braided >= perfect).all() and loops_in(braided) > 0
    assert dead_ends(braided) == pytest.approx(dead_ends(perfect) * (1 - share), abs=1.5 * (share < 1))


def samples(size, ends):
    for seed, (algorithm, loops) in enumerate(zip(ALGORITHMS, [0, 0.3, 0, 1], strict=True)):
        maze = mazeimg.generate(size, algorithm=algorithm, seed=seed, loops=loops, ends=ends)
        yield maze, loops, len(mazeimg.find_path(maze.mask, maze.start, maze.end))


SIZES = ["1x1", "1x2", "2x1", "1x9", "9x1", "2x2", "3x2", "2x9", "4x4", "7x5", "25x14"]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("ends", ["corners", "random"])
def test_solve_reads_every_text_and_plain_picture_with_no_flags(size, ends):
    for maze, _, shortest in samples(size, ends):
        for source in (maze.text(), maze.mask, png(maze.image())):
            solution = mazeimg.solve(source)
            assert (solution.start, solution.end, len(solution.path)) == (maze.start, maze.end, shortest)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("ends", ["corners", "random"])
def test_solve_reads_every_enlarged_picture_with_no_flags(size, ends):
    widths = [(2, 2), (3, 3), (10, 10), (41, 41), (2, 1), (3, 2), (5, 1), (16, 2), (20, 7), (40, 1)]
    for maze, loops, shortest in samples(size, ends):
        for scale, wall in widths:
            image = maze.image(scale, wall)
            path = mazeimg.solve(png(image)).path
            assert np.asarray(image)[path[:, 1], path[:, 0]].all(), (maze, scale, wall)
            cells = 2 * (path // (scale + wall)) + (path % (scale + wall) >= wall)
            walked = [cell for cell, _ in itertools.groupby(map(tuple, cells.tolist()))]
            assert (walked[0], walked[-1]) == (maze.start, maze.end), (maze, scale, wall)
            assert loops or len(walked) == shortest, (maze, scale, wall)


def test_thin_walls_have_their_own_width():
    image = mazeimg.generate("2x1").image(scale=3, wall=1)
    assert ["".join(".#"[not value] for value in row) for row in np.asarray(image)] == [
        "#...#####",
        "#.......#",
        "#.......#",
        "#.......#",
        "#####...#",
    ]


@pytest.mark.parametrize("widths", [(6, 6), (9, 2)])
def test_the_svg_draws_what_the_png_does(widths):
    resvg = pytest.importorskip("resvg_py")
    maze = mazeimg.generate("9x6", seed=4, loops=1, ends="random")
    drawn = Image.open(io.BytesIO(bytes(resvg.svg_to_bytes(svg_string=maze.svg(*widths)))))
    assert np.array_equal(drawn.convert("L"), maze.image(*widths))


@pytest.mark.parametrize("size", [(3, 3), [3, 3], 3, "3", "3X3", "3 x 3", np.array([3, 3])])
def test_a_size_can_be_given_in_several_ways(size):
    assert mazeimg.generate(size).mask.shape == (7, 7)


@pytest.mark.parametrize("wrong", [{"size": 2.5}, {"size": (1, 2, 3)}, {"seed": "a"}, {"loops": "0.1"}])
def test_the_library_refuses_wrong_types(wrong):
    with pytest.raises(mazeimg.UsageError, match=f"--{next(iter(wrong))}"):
        mazeimg.generate(**{"size": 3} | wrong)


@pytest.mark.parametrize("name", ["maze.png", "maze.txt", "maze.svg"])
def test_the_command_writes_the_same_file_for_the_same_seed(generate, tmp_path, name):
    for folder, seed in (("a", 7), ("b", 7), ("c", 8)):
        assert generate(f"--size 8x5 --seed {seed} -o {folder}/{name}").code == 0
    a, b, c = ((tmp_path / folder / name).read_bytes() for folder in "abc")
    assert a == b != c


def test_the_command_prints_a_maze_that_solve_takes_from_a_pipe(cli):
    made = cli("generate", "--size", "6x4", "--seed", 1)
    assert made.out.splitlines() == mazeimg.generate("6x4", seed=1).text().splitlines()
    assert "--seed 1" in made.err
    assert json.loads(cli("solve", "-", "--json", input=made.stdout).out)["end"] == [11, 8]


def test_json_gives_the_seed_and_the_files(cli, tmp_path):
    record = json.loads(cli("generate", "--size", "6x4", "-o", "m.png", "--animate", "m.gif", "--json").out)
    assert record["files"] == {"maze": "m.png", "animation": "m.gif"}
    with Image.open(tmp_path / "m.png") as image:
        assert np.array_equal(image, mazeimg.generate("6x4", seed=record["seed"]).mask * 255)


@pytest.mark.parametrize(
    ("args", "code", "said"),
    [
        ("--size 0x5", 2, "COLSxROWS"),
        ("--size big", 2, "COLSxROWS"),
        ("--size 100000x100000", 3, "limit"),
        ("--scale 100000", 3, "--scale"),
        ("--scale 0", 2, "--scale"),
        ("--scale 2 --wall 3", 2, "--scale of 3"),
        ("--algorithm eller", 2, "wilson"),
        ("--loops 10", 2, "0 to 1"),
        ("--loops nan", 2, "0 to 1"),
        ("--seed -1", 2, "--seed"),
        ("--ends middle", 2, "corners, random"),
        ("-o maze.jpg", 2, ".svg"),
        ("--animate film.mp4", 2, ".gif"),
        ("--animate maze.png", 2, "its own file"),
        ("--delay 5", 2, "--window"),
        ("--shape star", 2, "rect, round, hex, triangle"),
        ("--shape round --size 5x9", 2, "number of rings"),
        ("--shape round --size 5000", 3, "limit"),
        ("--shape hex --scale 2", 2, "--scale"),
        ("--shape hex --scale 10 --wall 8", 2, "--scale of 16"),
        ("--shape hex -o maze.txt", 2, "maze.png"),
        ("--shape hex -o -", 2, "-o mazes.pdf"),
        ("--shape hex --animate film.gif", 2, "rectangular"),
        ("--difficulty brutal", 2, "easy, medium, hard, expert"),
        ("--difficulty easy --size 1000", 3, "--difficulty"),
        ("--count 0", 2, "--count"),
        ("--count 1001", 3, "limit"),
        ("--count 1000 --size 5000", 3, "limit"),
        ("--count 5 --size 2x2", 2, "only 4 different"),
        ("--count 2 -o -", 2, "-o mazes.pdf"),
        ("--size 2000 -o maze.pdf", 3, "smaller --size"),
        ("--paper a9", 2, "a4, letter"),
        ("--per-page 3", 2, "1, 2, 4, 6"),
        ("--wall 40 -o maze.pdf", 2, "--wall 15 or less"),
        ("--wall-color blak", 2, "--wall-color"),
        ("--wall-color snow", 2, "too alike"),
        ("--route-color white", 2, "too alike"),
        ("--answers -o maze.txt", 2, "no answer key"),
        ("--answers-file maze.png", 2, "its own file"),
        ("--answers-file key.doc", 2, "--answers-file"),
        ("--title \U0010fffd", 2, "U+10FFFD"),
        (f"--title {'x' * 201}", 2, "up to 200"),
        ("--title x --font none.ttf", 3, "--font"),
        ("--mask none.png", 3, "none.png"),
        ("--mask-text ' '", 2, "needs a word"),
        ("--mask-text WORD --size 3", 2, "larger --size"),
    ],
)
def test_a_wrong_argument_is_named_and_nothing_is_written(generate, tmp_path, args, code, said):
    done = generate(f"-o maze.png {args}")
    assert (done.code, done.out) == (code, "")
    assert said in done.err
    assert not list(tmp_path.iterdir())
