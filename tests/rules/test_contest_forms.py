"""The rules in the forms that contests give them, and what is said where a flag is missing or wrong."""

import io
import itertools
import json
import string

import numpy as np
import pytest

import mazeimg
from mazeimg.overlaying import events
from mazeimg.searching import native

LABELLED = """\
   A
   A
  #.#####
  #...#.#
  ###.#.#
XY....#..XY
  #####.#
       Z
       Z
"""
VAULT = "#############\n#e.A.@.a.E.b#\n#############\n"
DUNGEON = "2 2 3\nS..\n##.\n\n#E#\n#..\n\n0 0 0\n"
ROOMS = "+--+--+--+\n S |  |1  \n+  +--+  +\n|1 |  |  |\n+--+  +  +\n|     |E |\n+--+--+--+\n"


@pytest.mark.parametrize("ends", [{}, {"start": "AA", "end": "ZZ"}])
def test_labels_round_a_maze_are_portals_and_the_lone_two_its_ends(ends):
    solution = mazeimg.solve(LABELLED, portals=True, **ends)
    assert (solution.moves(), solution.warnings) == ("DRRDDLLL*LD", ())


def test_every_key_is_collected_where_there_is_no_end():
    solution = mazeimg.solve(VAULT, keys=True, collect="a-z")
    assert (solution.steps, solution.end) == (2 + 6 + 10, (11, 1))
    assert [solution.text[at] for at in solution.route.taken] == ["a", "e", "b"]


def test_a_tour_may_come_back_to_its_start():
    assert mazeimg.solve("#######\n#1.0.2#\n#######\n", collect="12", start="0", end="0").steps == 8


def test_26_keys_in_a_maze_without_loops_cost_what_the_tree_says():
    mask = mazeimg.generate(40, algorithm="kruskal", seed=1).mask
    start, *keys = np.random.default_rng(1).choice(np.argwhere(mask)[:, ::-1], 27, replace=False).tolist()
    grid = np.where(mask, ".", "#")
    grid[tuple(np.transpose([start, *keys])[::-1])] = ["@", *string.ascii_lowercase]
    paths = [mazeimg.find_path(mask, start, key).tolist() for key in keys]
    tree = {tuple(cell) for path in paths for cell in path[1:]}
    if mazeimg.searching.engine_name() == "native":
        solution = mazeimg.solve(grid, walls="#", start="@", collect="a-z")
        assert solution.steps == 2 * len(tree) - max(map(len, paths)) + 1


def test_items_on_open_ground_are_taken_in_the_cheapest_order():
    cells = np.random.default_rng(2).choice(15 * 15, 9, replace=False)
    grid = np.full(15 * 15, ".")
    grid[cells] = [*"SE", *"$" * 7]
    start, end, *items = np.column_stack(np.divmod(cells, 15))
    tours = np.array([[start, *order, end] for order in itertools.permutations(items)])
    solution = mazeimg.solve(grid.reshape(15, 15), walls="#", collect="$")
    assert solution.steps == abs(np.diff(tours, axis=1)).sum(axis=(1, 2)).min()


def test_past_a_limit_the_search_is_refused(monkeypatch):
    with pytest.raises(mazeimg.FileError, match="more than 64 keys and items"):
        mazeimg.solve(["S" + "$" * 65, "." * 66], walls="#", collect="$")
    monkeypatch.setattr(native, "_MOST_STATES", 1000)
    monkeypatch.setenv("MAZEIMG_ENGINE", "native")
    with pytest.raises(mazeimg.FileError, match="past its limit of states, 1,000"):
        mazeimg.solve(["S$.$.$.$", "$.$.$.$."], walls="#", collect="$", turn_cost=1)


def as_npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


FLOORS = np.array([[[1, 1, 1], [0, 0, 1]], [[0, 1, 0], [0, 1, 1]]], bool)


@pytest.mark.parametrize(
    "source",
    [DUNGEON, "S..  #E#\n##.  #..\n", "S..\n##.\n#E#\n#..\n", FLOORS, as_npy(FLOORS)],
    ids=["blocks", "beside", "run on", "array", "npy"],
)
def test_floors_are_frames_parts_or_an_axis(source):
    solution = mazeimg.solve(source, floors=2, start=(0, 0, 0), end="1,0,1", moves="w,s,a,d,y,x")
    assert (solution.moves(), solution.start, solution.end) == ("dx", (0, 0, 0), (1, 0, 1))
    assert solution.path.tolist() == mazeimg.find_path(FLOORS, (0, 0, 0), (1, 0, 1)).tolist()


def test_what_is_saved_of_floors_has_a_z(cli, tmp_path):
    (tmp_path / "d.txt").write_text(DUNGEON)
    done = cli("solve", "d.txt", "--floors", 2, "--save-path", "p.csv", "--save-distances", "d.npy", "--json")
    assert json.loads(done.out)["end"] == [1, 0, 1]
    assert (tmp_path / "p.csv").read_text().split()[::3] == ["x,y,z,r,g,b,a", "1,0,1,255,255,255,255"]
    assert np.load(tmp_path / "d.npy")[1, 0, 1] == 2


@pytest.mark.parametrize(
    ("rule", "moves"), [({"wrap": True}, "LDD"), ({"portals": True}, "D*DD"), ({"breaks": 2}, "DDRR")]
)
def test_from_room_to_room_a_rule_takes_one_move(rule, moves):
    solution = mazeimg.solve(ROOMS, cell="room", **rule)
    assert len(solution.moves()) == solution.cost == len(moves)
    assert mazeimg.solve(ROOMS, cell="room", follow=moves, **rule).end == solution.end


@pytest.mark.parametrize("moves", ["ddS", "RRD", "right, right, down", ">>v", "e e s"])
def test_the_letters_of_given_moves_tell_their_style(moves):
    assert mazeimg.solve("Sab\n##c\n..E", walls="#", follow=moves).text == "Sabc"


def test_a_move_into_a_wall_is_named(cli, tmp_path):
    (tmp_path / "m.txt").write_text("S..\n#.#\n#.E\n")
    (tmp_path / "moves.txt").write_text("eoe\n")
    done = cli("solve", "m.txt", "--follow", "@moves.txt", "--moves", "love")
    assert done.returncode == 1 and "move 3 (e) runs into a wall at 1,1" in done.err
    with pytest.raises(mazeimg.UsageError, match="as udlr and as wasd"):
        mazeimg.solve("S..\n...\n#.E", follow="d")


@pytest.mark.parametrize(
    ("grid", "flag"),
    [
        ("#########\n#S.1#1.E#\n#########\n", "--portals"),
        (LABELLED, "--portals"),
        ("#########\n#S.a#A.E#\n#.......#\n#########\n", "--keys"),
        ("#######\n#S.<.E#\n#######\n", "--one-way"),
        ("#######\n.S.#.E.\n#######\n", "--wrap"),
        ("S..\n##.\n###\n\n###\n##.\n#E.\n", "--floors 2"),
    ],
)
def test_a_rule_is_never_assumed_but_its_flag_is_named(grid, flag):
    try:
        said = " ".join(mazeimg.solve(grid).warnings)
    except mazeimg.MazeError as error:
        said = str(error)
    assert flag in said


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"floors": 2, "cell": "room"}, "--floors can't be combined with --cell room"),
        ({"follow": "R", "via": "top"}, "--follow can't be combined with --via"),
        ({"floors": 7}, "needs 7 frames"),
        ({"floors": 3, "start": "0,1,0"}, "outside the maze"),
        ({"floors": 3, "start": "1,0,2"}, "1,0,2 is on a wall"),
        ({"start": (1, 1, 0)}, "needs --floors"),
        ({"collect": "$"}, "fits nothing"),
        ({"one_way": True}, "needs a grid with arrows"),
        ({"keys": True, "solver": "dfs", "end": "b"}, "can't follow --keys"),
        ({"follow": "xyz"}, "no list of moves"),
        ({"portal": True}, "Did you mean 'portals'"),
    ],
)
def test_a_rule_that_does_not_fit_is_refused(options, complaint):
    with pytest.raises(mazeimg.UsageError, match=complaint):
        mazeimg.solve(VAULT, **{"start": "@", "end": "a"} | options)


def test_the_overlay_marks_each_event():
    grid = "S1##1aA#.\n#########\n\n########E\n#########\n"
    solution = mazeimg.solve(grid, floors=2, portals=True, keys=True, breaks=1, walls="#")
    colours = {colour for _, colour in solution.overlay().convert("RGB").getcolors()}
    assert colours >= set(events.COLOURS.values())


def test_a_budget_that_pays_for_the_straight_way_takes_no_states():
    solution = mazeimg.solve(mazeimg.generate("500x500", seed=1).text(), breaks=100_000)
    assert solution.steps == sum(abs(a - b) for a, b in zip(solution.start, solution.end, strict=True))


@pytest.mark.parametrize(("breaks", "steps"), [(150, 151), (149, 153)])
def test_a_large_budget_is_still_kept(breaks, steps):
    assert mazeimg.solve(f"S{'#' * 150}E\n{'.' * 152}\n", breaks=breaks).steps == steps
