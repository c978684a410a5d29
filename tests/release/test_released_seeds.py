"""The options and the seed that release 0.2.0 printed on a worksheet give the maze that it printed."""

import json

import pytest
import seeds

import mazeimg

PRINTED = [json.loads(line) for line in (seeds.FOLDER / "seeds.jsonl").read_text().splitlines()]
SET = [(7, 66), (361822862, 69), (870539843, 68)]


@pytest.mark.parametrize(("options", "seed", "fingerprint"), PRINTED, ids=[ascii(row[0]) for row in PRINTED])
def test_a_seed_gives_the_maze_that_it_gave(options, seed, fingerprint):
    assert seeds.fingerprint(seeds.make(options, seed)) == pytest.approx(fingerprint, abs=0.01)


def test_a_set_s_seed_gives_the_set_that_it_gave(command):
    flags = ["--count", 3, "--shape", "round", "--difficulty", "easy", "--seed", 7, "--json"]
    assert [(maze["seed"], maze["score"]) for maze in command("generate", *flags).json["mazes"]] == SET
    longer = mazeimg.worksheets(4, shape="round", difficulty="easy", seed=7)
    assert [maze.score.total for maze in longer.mazes[:3]] == [score for _, score in SET]
