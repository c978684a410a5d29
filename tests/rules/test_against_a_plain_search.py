"""Each rule and each pair of them, on random typed grids, against a search that follows the manual."""

import heapq
import itertools
import math
import random

import pytest

import mazeimg

RULES = {
    "floors": {"floors": 2},
    "portals": {"portals": True},
    "keys": {"keys": True},
    "collect": {"collect": "$"},
    "breaks": {"breaks": 2},
    "one_way": {"one_way": True},
    "wrap": {"wrap": True},
    "knight": {"connectivity": "knight"},
    "eight": {"connectivity": 8},
    "octile": {"connectivity": "octile"},
    "slide": {"slide": True},
    "turns": {"turn_cost": 3},
    "via": {"via": ["?"]},
}
SYMBOLS = {"portals": "11222", "keys": "aAAbBcCdD", "collect": "$$$$", "one_way": "^v<>", "via": "?"}
REFUSED = [{"slide", "knight"}, {"slide", "breaks"}, {"one_way", "knight"}]
ARROWS = {"^": (0, -1, 0), "v": (0, 1, 0), "<": (-1, 0, 0), ">": (1, 0, 0)}
MIXES = [
    mix
    for count in (1, 2)
    for mix in itertools.combinations(RULES, count)
    if len({"knight", "eight", "octile"} & set(mix)) < 2
]


def random_maze(chance, mix):
    size = chance.randint(5, 7), chance.randint(4, 6), 1 + ("floors" in mix)
    places = list(itertools.product(*map(range, size)))
    cells = {at: chance.choice("#..") for at in places}
    symbols = "SE##......" + "".join(SYMBOLS.get(rule, "") for rule in mix)
    symbols = "SE" + symbols[:1:-1][: len(places) - 4]
    cells |= dict(zip(chance.sample(places, len(symbols)), symbols, strict=True))
    rows = ("".join(cells[x, y, z] for x in range(size[0])) for z in range(size[2]) for y in range(size[1]))
    return cells, size, "\n".join(rows)


def directions(mix):
    flat = [(x, y, 0) for x in range(-2, 3) for y in range(-2, 3)]
    lengths = (5,) if "knight" in mix else (1, 2) if {"eight", "octile"} & set(mix) else (1,)
    return [way for way in flat if way[0] ** 2 + way[1] ** 2 in lengths] + [(0, 0, -1), (0, 0, 1)]


def least_cost(cells, size, mix):
    """Dijkstra's search over (place, heading, what is held, walls broken, whether via is passed)."""

    def beside(at, way):
        x, y, z = (a + b for a, b in zip(at, way, strict=True))
        return (x % size[0], y % size[1], z) if "wrap" in mix else (x, y, z)

    def step(at, way, held, broken):
        symbol = cells.get(to := beside(at, way))
        corners = [cells.get(beside(at, part), "#") for part in ((way[0], 0, 0), (0, way[1], 0))]
        if symbol is None or ARROWS.get(cells[at], way) != way:
            return None
        if "octile" in mix and all(way[:2]) and set(corners) & set("#ABCD"):
            return None
        if symbol in "ABCD" and symbol.lower() not in held:
            return None
        if symbol == "#" and broken == 2 * ("breaks" in mix):
            return None
        found = {symbol} if symbol in "abcd" else {to} if symbol == "$" else set()
        return to, held | found, broken + (symbol == "#")

    def move(at, way, held, broken):
        """One step, or on ice all that follow it. A slide round and round is no move."""
        state = step(at, way, held, broken)
        for _ in range(99):
            if state is None or "slide" not in mix or not (then := step(state[0], way, *state[1:])):
                return state
            state = then
        return None

    start = next(at for at, symbol in cells.items() if symbol == "S")
    items = {at for at, symbol in cells.items() if symbol == "$"}
    heap, seen, order = [(0, 0, start, None, frozenset(), 0, "via" not in mix)], set(), itertools.count(1)
    while heap:
        cost, _, at, heading, held, broken, passed = heapq.heappop(heap)
        passed = passed or cells[at] == "?"
        if (state := (at, heading if "turns" in mix else None, held, broken, passed)) in seen:
            continue
        seen.add(state)
        if cells[at] == "E" and passed and items <= held:
            return cost
        for way in directions(mix):
            if then := move(at, way, held, broken):
                turns = "turns" in mix and heading is not None and (heading != way or "slide" in mix)
                paid = math.hypot(*way) if "octile" in mix and "slide" not in mix else 1
                heapq.heappush(heap, (cost + paid + 3 * turns, next(order), then[0], way, *then[1:], passed))
        for twin in (to for to in cells if cells[at] in "12" and cells[to] == cells[at]):
            heapq.heappush(heap, (cost + 1, next(order), twin, heading, held, broken, passed))
    return None


def solved(text, **options):
    try:
        return mazeimg.solve([*map(list, text.split())], walls="#", start="S", **options)
    except mazeimg.NoPathError:
        return None


@pytest.mark.parametrize("mix", MIXES, ids="+".join)
def test_the_route_is_the_cheapest_and_its_moves_walk_it(mix, monkeypatch):
    chance, options = random.Random("+".join(mix)), {}
    for rule in mix:
        options |= RULES[rule]
    if set(mix) in REFUSED:
        with pytest.raises(mazeimg.UsageError, match=r"--[a-z-]+ can't be combined with --"):
            solved(random_maze(chance, mix)[2], end="E", **options)
        return
    for number in range(6):
        if number == 5:
            monkeypatch.setenv("MAZEIMG_ENGINE", "scipy")
        cells, size, text = random_maze(chance, mix)
        wanted, solution = least_cost(cells, size, mix), solved(text, end="E", **options)
        assert (solution and solution.cost) == pytest.approx(wanted), text
        if solution is None:
            continue
        assert solution.text[0] + solution.text[-1] == "SE" and solution.path.shape[1] == 2 + (
            "floors" in mix
        )
        if "2*" not in solution.text.replace("22", "2*"):  # Of three portals, a move can't say which.
            rules = {name: value for name, value in options.items() if name not in ("via", "collect")}
            moves = (
                " ".join(solution.moves()) if len(solution.moves()) == solution.steps else solution.moves()
            )
            again = solved(text, follow=moves, moves="udlr", **rules)
            assert again.path.tolist() == solution.path.tolist(), text
