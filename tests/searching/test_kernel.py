"""The kernel checks its arguments, so that no call reads or writes out of bounds."""

import numpy as np
import pytest

MASK = b"\1\1\1\0\0\1"


def calls(kernel, mask=MASK, width=3, start=0, end=5, grid=None, rooms=None):
    grid, rooms = (bytearray(size) if given is None else given for given, size in ((grid, 20), (rooms, 16)))
    return {
        "breadth_first": lambda: kernel.breadth_first(mask, width, start, [end], 4, grid),
        "room_by_room": lambda: kernel.room_by_room(mask, width, start, end, rooms, True),
        "depth_first": lambda: kernel.depth_first(mask, width, start, end, 4, grid, True)[0],
        "a_star": lambda: kernel.a_star(mask, width, start, end, 4, grid, True)[0],
        "direct": lambda: kernel.direct(mask, width, start, end, 9),
        "jump": lambda: kernel.jump(mask, width, start, end),
    }


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"width": 0}, "multiple of its width"),
        ({"width": -3}, "multiple of its width"),
        ({"width": 4}, "multiple of its width"),
        ({"width": 2**62}, "multiple of its width"),
        ({"mask": b""}, "multiple of its width"),
        ({"start": -1}, "outside"),
        ({"start": 6}, "outside"),
        ({"end": -1}, "outside"),
        ({"end": 6}, "outside"),
        ({"start": 3}, "on a wall"),
    ],
)
def test_every_search_refuses_wrong_arguments(kernel, change, complaint):
    for call in calls(kernel, **change).values():
        with pytest.raises(ValueError, match=complaint):
            call()


@pytest.mark.parametrize("name", ["breadth_first", "room_by_room", "depth_first", "a_star"])
def test_wrong_scratch_space_is_refused(kernel, name):
    shared = memoryview(bytearray(b"\1" * 25))
    for size in (0, 19, 21):
        with pytest.raises(ValueError, match="wrong size"):
            calls(kernel, grid=bytearray(size), rooms=bytearray(size))[name]()
    with pytest.raises(ValueError, match="overlap"):
        calls(kernel, shared[:6], grid=shared[5:], rooms=shared[5:21])[name]()
    with pytest.raises(TypeError):
        calls(kernel, grid=bytes(20), rooms=bytes(16))[name]()
    with pytest.raises(BufferError):
        calls(kernel, shared[:12:2])[name]()


def test_no_search_finds_a_path_to_a_wall(kernel):
    for call in calls(kernel, end=3).values():
        assert (call() or [b""])[0] == b""


def board(**change):
    """One cell of floor in its frame."""
    cells = np.pad(np.ones((1, 1), np.uint8), 1)
    right = {"cells": cells, "costs": b"", "field": np.zeros(9), "stride": 3, "start": 4}
    return (right | {"rules": (4, 1, False, False, 1, 1, 0)} | change).values()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"cells": np.ones(9, np.uint8)}, "frame of walls"),
        ({"costs": np.ones(9)}, "frame of walls"),
        ({"costs": np.ones(8)}, "aligned doubles"),
        ({"field": np.zeros(8)}, "wrong size"),
        ({"start": 0}, "on a wall"),
        ({"rules": (6, 1, False, False, 1, 1, 0)}, "4 or 8"),
        ({"rules": (4, 8, False, False, 1, 1, 0)}, "one layer"),
    ],
)
def test_a_wrong_board_is_refused(kernel, change, complaint):
    with pytest.raises(ValueError, match=complaint):
        kernel.spread(*board(**change), 1, 1, 0)
    with pytest.raises(ValueError, match=complaint):
        kernel.straightest(*board(**change), [4])


@pytest.mark.parametrize(("goal", "complaint"), [(0, "on a wall"), (9, "outside"), (-1, "outside")])
def test_a_goal_off_the_floor_is_refused(kernel, goal, complaint):
    with pytest.raises(ValueError, match=complaint):
        kernel.straightest(*board(), [goal])
