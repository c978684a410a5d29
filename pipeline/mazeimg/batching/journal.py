"""report.jsonl: the batch's result, and the record of how far it got."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from mazeimg.output import files
from mazeimg.output.records import Record


def dumps(value: object) -> bytes:
    """JSON that is ASCII, so that any file name survives, and that no page can take for markup."""
    return json.dumps(value).replace("<", "\\u003c").encode("ascii")


def lines_of(path: Path) -> Iterator[Record]:
    """The sound lines of a report, if there is one. A kill can tear a line."""
    if path.is_file():
        with path.open("rb") as file:
            for line in file:
                with suppress(ValueError, RecursionError, LookupError, TypeError, AttributeError):
                    record = json.loads(line)
                    if isinstance(record["input"], str) and isinstance(page_stem(record), str):
                        yield record


def page_stem(record: Record) -> str:
    """What tells a file or a page from the others of a batch: the path of its first maze's outputs."""
    stem: str = record["batch"]["stem"]
    return stem.removesuffix(f".maze{record['maze']}") if record.get("maze", 1) > 1 else stem


class Journal:
    """A line for each maze, added as it finishes. Only the place of each line is kept in memory."""

    def __init__(self, path: Path, keep: Callable[[Record], bool]) -> None:
        """Begin with those lines of an earlier run that `keep` accepts.

        The others go at once: this run may replace the outputs that they describe, and then be killed.
        """
        self.path = path
        self._places: dict[str, list[int]] = {}
        with files.explained(self.path):
            self._rewrite(record for record in lines_of(path) if keep(record))
            self._file = path.open("a+b")

    def _rewrite(self, records: Iterable[Record]) -> None:
        def lines() -> Iterator[bytes]:
            place = 0
            for record in records:
                self._note(record, place)
                yield (line := dumps(record) + b"\n")
                place += len(line)

        files.write(self.path, lines())

    def _note(self, record: Record, place: int) -> None:
        """A page's first maze replaces the page's earlier lines, and its later mazes follow that."""
        before = self._places.get(page_stem(record), [])[: record.get("maze", 1) - 1]
        self._places[page_stem(record)] = [*before, place]

    def get(self, stem: str) -> tuple[Record, ...]:
        """The newest lines of a page, or none where a kill has left only some of its mazes."""
        found: list[Record] = []
        with files.explained(self.path):
            for place in self._places.get(stem, ()):
                self._file.seek(place)
                found.append(json.loads(self._file.readline()))
        return tuple(found) if found and len(found) == found[0].get("mazes", 1) else ()

    def records(self, stems: Iterable[str]) -> Iterator[Record]:
        return (record for stem in stems for record in self.get(stem))

    def add(self, record: Record) -> None:
        with files.explained(self.path):
            place = self._file.seek(0, 2)
            self._file.write(dumps(record) + b"\n")
            self._file.flush()
        self._note(record, place)

    def compact(self, stems: Iterable[str]) -> None:
        """Leave the newest lines of each of `stems`, in that order. The journal is closed afterwards."""

        def records() -> Iterator[Record]:
            yield from self.records(stems)
            self.close()  # Windows replaces no file that is open.

        self._rewrite(records())

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()
