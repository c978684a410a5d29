"""report.jsonl: the batch's result, and the record of how far it got."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mazeimg.core.errors import FileError
from mazeimg.output import files
from mazeimg.output.records import Record


def dumps(value: object) -> bytes:
    """JSON that is ASCII, so that any file name survives, and that no page can take for markup."""
    return json.dumps(value).replace("<", "\\u003c").encode("ascii")


class Journal:
    """A line for each input, added as it finishes. Only the place of each line is kept in memory."""

    def __init__(self, path: Path, keep: Callable[[Record], bool]) -> None:
        """Begin with those lines of an earlier run that `keep` accepts.

        The others go at once: this run may replace the outputs that they describe, and then be killed.
        """
        self.path = path
        self._places: dict[str, int] = {}
        with self._guard():
            self._rewrite(record for record in self._earlier() if keep(record))
            self._file = path.open("a+b")

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise FileError(
                f"can't write {self.path}: {error.strerror}. Choose another place with --out-dir"
            ) from None

    def _earlier(self) -> Iterator[Record]:
        if self.path.is_file():
            with self.path.open("rb") as file:
                for line in file:
                    with suppress(ValueError, RecursionError):  # A kill can tear the last line.
                        record = json.loads(line)
                        if isinstance(record, dict) and isinstance(record.get("input"), str):
                            yield record

    def _rewrite(self, records: Iterable[Record]) -> None:
        def lines() -> Iterator[bytes]:
            place = 0
            for record in records:
                self._places[record["input"]] = place
                yield (line := dumps(record) + b"\n")
                place += len(line)

        files.write(self.path, lines())

    def get(self, name: str) -> Record | None:
        if name not in self._places:
            return None
        with self._guard():
            self._file.seek(self._places[name])
            record: Record = json.loads(self._file.readline())
        return record

    def records(self, names: Iterable[str]) -> Iterator[Record]:
        """The newest line of each of `names` that has one."""
        return filter(None, map(self.get, names))

    def add(self, record: Record) -> None:
        with self._guard():
            place = self._file.seek(0, 2)
            self._file.write(dumps(record) + b"\n")
            self._file.flush()
        self._places[record["input"]] = place

    def compact(self, names: Iterable[str]) -> None:
        """Leave one line for each of `names`, in that order. The journal is closed afterwards."""

        def records() -> Iterator[Record]:
            yield from self.records(names)
            self.close()  # Windows replaces no file that is open.

        self._rewrite(records())

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()
