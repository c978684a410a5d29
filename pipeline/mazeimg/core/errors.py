"""Every error that mazeimg raises, each with its exit code and its JSON status."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

Point = tuple[int, int]


class MazeError(Exception):
    """The base of every error that mazeimg raises."""

    exit_code = 2
    status = "error"


class UsageError(MazeError, ValueError):
    """An argument is wrong."""


class MisplacedError(UsageError):
    """A given point is not on the floor, and a picture can show why."""

    def __init__(self, message: str, at: Point | None = None) -> None:
        super().__init__(message)
        self.at = at


class NeedsEndsError(MazeError):
    """The picture doesn't show where the maze starts or ends. `candidates` holds what it does show."""

    status = "needs_ends"

    def __init__(self, message: str, candidates: Iterable[Point] = (), name: str | None = None) -> None:
        super().__init__(message)
        self.name = name
        """The name of a place that fits nothing, or several things."""
        self.candidates = list(candidates)


class NoMazeError(NeedsEndsError):
    """The picture shows no maze, and so has no candidates. With its ends given, a less clear one would do."""


class NoPathError(MazeError):
    """No route joins the ends. After `solve`, `picture` tints what each end can reach."""

    exit_code = 1
    status = "no_path"
    picture: Any = None


class GaveUpError(MazeError):
    """The solver can't reach the end, though a route may exist."""

    exit_code = 1
    status = "gave_up"


class DoubtError(MazeError):
    """With `strict`, there is a route but also a doubt. `solution` holds both."""

    exit_code = 1
    status = "solved"
    solution: Any = None


class FileError(MazeError):
    """A file can't be read or written, or is past a limit."""

    exit_code = 3


def one_of(flag: str, value: object, choices: Iterable[object]) -> None:
    """Raise a UsageError unless `value` is among `choices`."""
    allowed = list(choices)
    if value not in allowed:
        raise UsageError(f"{flag} must be one of {', '.join(map(str, allowed))}, not {value!r}")


def at_least(flag: str, value: object, lowest: int) -> None:
    """Raise a UsageError unless `value` is a whole number of `lowest` or more."""
    index: Callable[[], int] | None = getattr(value, "__index__", None)
    if index is None or index() < lowest:
        raise UsageError(f"{flag} must be a whole number of {lowest} or more, not {value!r}")


@contextmanager
def memory_guard() -> Iterator[None]:
    """Turn running out of memory, in Python or in OpenCV, into an error that says so."""
    try:
        yield
    except Exception as error:
        if isinstance(error, MemoryError) or "Insufficient memory" in str(error):
            raise FileError("out of memory: this is too large for this machine") from None
        raise
