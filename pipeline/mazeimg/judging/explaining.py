"""`inspect --explain`: each reading and each pair of ends that was weighed, and why it lost."""

from __future__ import annotations

from typing import Any

from mazeimg.core.attempt import Attempt
from mazeimg.judging.comparing import agree, board_of
from mazeimg.judging.scoring import Score, among
from mazeimg.structure import pairs

_PAIRS = 4
_WEAKNESS = {
    "like_a_maze": "it looks less like a maze",
    "ends_on_the_floor": "the given ends are off its floor",
    "floor_reached": "its ends reach less of its floor",
    "outcome": "it has no ends, no route, or a doubt",
    "unopposed": "most other readings object to its ends or its route",
    "seconded": "fewer readings allow its route",
}


def readings(best: Attempt) -> list[dict[str, Any]]:
    """A record for each of an attempt's rivals, in the order of trying."""
    scores = [among(each, best.rivals) for each in best.rivals]
    named = [k for k, each in enumerate(best.rivals) if each.read_as == best.read_as]
    won = max(named, key=lambda k: best.rivals[k].board is best.board, default=None)
    records = []
    for k, (each, score) in enumerate(zip(best.rivals, scores, strict=True)):
        if won is None:
            verdict = "not taken"
        elif k == won:
            verdict = "chosen"
        else:
            is_alike = each.route is not None and agree(each, best.rivals[won])
            verdict = "agrees" if is_alike else f"lost: {_weakness(score, scores[won])}"
        board, kinds = board_of(each), [doubt.kind for doubt in each.maze.doubts] if each.maze else []
        evidence = board.likeness._asdict() | score._asdict()
        records.append(
            {
                "name": each.read_as,
                "score": round(score.total, 2),
                "verdict": verdict,
                "status": "solved" if each.error is None else each.error.status,
                "corridor": round(board.corridor, 1),
                "doubts": kinds,
                "evidence": {name: round(value, 2) for name, value in evidence.items()},
                "ends": _ends(each),
            }
        )
    return records


def _weakness(loser: Score, winner: Score) -> str:
    """In words, the evidence in which one score falls the farthest short of another."""
    gap, name = max(
        (theirs - own, name) for name, own, theirs in zip(Score._fields, loser, winner, strict=True)
    )
    if loser.total > winner.total or gap <= 0:
        return "the chosen one came first, or goes round a wall that this one crosses"
    return _WEAKNESS[name]


def _ends(attempt: Attempt) -> list[dict[str, Any]]:
    """The likeliest pairs of ends, with their evidence. There are none where both ends were given."""
    board, maze, options = board_of(attempt), attempt.maze, attempt.options
    if options.places and (maze is None or (options.start and options.end)):
        return []
    start = maze.start if maze and options.start else None
    end = maze.end if maze and options.end else None
    return [
        {
            "start": list(board.pixel(pair.start.lead.at)),
            "end": list(board.pixel(pair.end.lead.at)),
            "kinds": [" at ".join(each.kind for each in place.landmarks) for place in (pair.start, pair.end)],
            "score": round(pair.score, 2),
            "evidence": {name: round(value, 2) for name, value in pair.evidence.items()},
        }
        for pair in pairs.ranked(board, start, end)[:_PAIRS]
    ]
