"""The one rule for where outputs go.

mazeimg replaces only a file that the user named as an output, or its own earlier output for the same input.
It never replaces a file that this run read.

A file that the user named goes straight to `files.write_all`, which refuses an input. Every other output is
called `<stem>.<ending>`, and the folder's `.mazeimg/<stem>.json` records which input that stem belongs to
and which endings were written. Where the stem is another input's, or a file of unknown origin is in the way,
the outputs take `<stem>~2`, and so on. Hidden data is never replaced even then, since the version of the
input that held it may be gone: it is renamed `<stem>.earlier-<ending>`.
"""

from __future__ import annotations

import itertools
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from mazeimg.core.errors import MazeError
from mazeimg.output import files, png

RECORDS = ".mazeimg"

_UNMISTAKABLE = ("solved.png", "reach.png", "ends.png", "thumb.jpg")
"""Endings that are taken for ours without a record, since earlier releases kept none."""
_OUR_SVG = re.compile(rb'<svg [^>]* viewBox="0 0 (\S+) \S+"[^>]*>\n<rect width="\1" ')
_HEAD = 400
"""Within so many bytes a PNG names its maker, and an SVG opens as ours do."""


class Output(NamedTuple):
    content: bytes
    ending: str
    """What follows the stem in its name, as `solved.png`."""
    named: Path | None = None
    """The name that the user gave it instead."""


class Saved(NamedTuple):
    files: dict[str, str]
    """The path of each output, by its kind."""
    notes: list[str]


class Destination(NamedTuple):
    """Where the outputs of one input go."""

    folder: Path
    stem: str
    source: str
    """The input's name."""
    read: tuple[object, ...] = ()
    """The other files that this run read."""

    def save(self, outputs: Mapping[str, Output], found: str | None = None) -> Saved:
        """Write the outputs, which are keyed by their kind, all or none. Returns their paths.

        The endings that begin with `found` hold hidden data. Earlier ones are renamed unless this run found
        the same, so that none lies beside the picture of a maze that no longer holds it.
        """
        ours = {output.ending: output.content for output in outputs.values() if output.named is None}
        if not ours:
            paths = self._checked(outputs, self.folder)
            return Saved(_written(outputs, paths), [])
        with files.explained(self.folder):
            for stem in numbered(self.folder / self.stem):
                with _locked(stem.parent / RECORDS / f"{stem.name}.json") as record:
                    if (earlier := self._own_endings(stem, record, ours)) is None:
                        continue
                    paths = self._checked(outputs, stem)
                    notes = self._make_way(stem, [e for e in earlier if found and e.startswith(found)], ours)
                    # The record comes first, so that a run that is killed leaves no output of unknown origin.
                    _rewrite(record, json.dumps({"owner": self._owner, "endings": sorted({*earlier, *ours})}))
                    try:
                        return Saved(_written(outputs, paths), notes)
                    except MazeError:
                        if not earlier:
                            _rewrite(record, "")
                        raise
        raise AssertionError("the numbers never end")

    @property
    def _inputs(self) -> tuple[object, ...]:
        return self.source, *self.read

    @property
    def _owner(self) -> list[str]:
        """The input, by a path that stays true when both are moved, and the stem that it asked for."""
        source = self.source
        with suppress(ValueError):  # On Windows, no relative path leads to another drive.
            if source != "-":
                source = os.path.realpath(source)
                source = os.path.relpath(source, os.path.realpath((self.folder / self.stem).parent))
        return [os.path.normcase(source), Path(self.stem).name]

    def _own_endings(self, stem: Path, record: IO[str], wanted: Mapping[str, bytes]) -> list[str] | None:
        """The endings that this input has under `stem`, or None where it may not write `wanted` there."""
        try:
            fields = json.load(record)
            owner = fields["owner"]
            endings = [each for each in fields["endings"] if os.path.basename(each) == each]
            endings = [each for each in endings if _path(stem, each).is_file()]
        except (ValueError, LookupError, TypeError):
            owner, endings = None, []
        if endings and owner != self._owner:
            return None
        for ending, content in wanted.items():
            if (path := _path(stem, ending)).is_file():
                replaceable = ending in (*endings, *_UNMISTAKABLE) or _holds(path, b"", content)
                if not replaceable or files.is_among(path, self._inputs):
                    return None
        return endings

    def _checked(self, outputs: Mapping[str, Output], stem: Path) -> dict[str, Path]:
        """The path of each output. Raises an error where one can't be written, before anything changes."""
        paths = {kind: output.named or _path(stem, output.ending) for kind, output in outputs.items()}
        files.check_distinct({f"the {kind}": path for kind, path in paths.items()})
        files.check_writable(paths.values(), self._inputs)
        return paths

    def _make_way(self, stem: Path, found: list[str], wanted: Mapping[str, bytes]) -> list[str]:
        """Rename the hidden data that is not written again. Returns the notes on the outputs' names."""
        notes = []
        if stem.name != (usual := Path(self.stem).name):
            notes.append(f"the outputs are named {stem.name}, since other files have the name {usual}")
        for ending in found:
            path = _path(stem, ending)
            if not _holds(path, b"", *wanted.values()) and not files.is_among(path, self._inputs):
                notes.append(_set_aside(path, _path(stem, f"earlier-{Path(ending).stem}")))
        return notes


def write_set(
    contents: Mapping[Path, files.Content], named: Iterable[Path | None], inputs: Iterable[object]
) -> list[str]:
    """Write mazes under the `named` paths, and under others that follow from those, as `maze-2.png` does.

    What lies under one of the others is renamed first, unless mazeimg made it. Returns the notes on that.
    """
    files.check_writable(contents, inputs := list(inputs))
    notes = []
    for path in sorted(contents.keys() - set(named)):
        with files.explained(path):
            if path.is_file() and not _is_a_made_maze(path):
                notes.append(_set_aside(path, path.with_name(f"{path.stem}.earlier")))
    files.write_all(contents, inputs)
    return notes


def _is_a_made_maze(path: Path) -> bool:
    """Whether a picture begins as ours do, or a text has only the characters of a maze."""
    with path.open("rb") as file:
        head = file.read(_HEAD)
    return png.MAKER in head or bool(_OUR_SVG.match(head)) or set(head) <= set(b"#.SE\n")


def _written(outputs: Mapping[str, Output], paths: Mapping[str, Path]) -> dict[str, str]:
    files.write_all({paths[kind]: output.content for kind, output in outputs.items()})
    return {kind: str(path) for kind, path in paths.items()}


def numbered(stem: Path, suffix: str = "") -> Iterator[Path]:
    """The names to try in turn.

    >>> [path.name for path in itertools.islice(numbered(Path("report"), ".csv"), 3)]
    ['report.csv', 'report~2.csv', 'report~3.csv']
    """
    marks = itertools.chain([""], (f"~{number}" for number in itertools.count(2)))
    return (stem.with_name(f"{stem.name}{mark}{suffix}") for mark in marks)


def _path(stem: Path, ending: str) -> Path:
    return stem.with_name(f"{stem.name}.{ending}")


def _holds(path: Path, *contents: bytes) -> bool:
    size = path.stat().st_size
    return any(len(content) == size and path.read_bytes() == content for content in contents)


def _set_aside(path: Path, stem: Path) -> str:
    """Rename a file to the first name from `stem` that is free, or holds the same already. Returns a note."""
    names, content = numbered(stem, path.suffix), path.read_bytes()
    kept = path.replace(next(name for name in names if not os.path.lexists(name) or _holds(name, content)))
    return f"the earlier {path.name} is kept as {kept}"


@contextmanager
def _locked(record: Path) -> Iterator[IO[str]]:
    """The record, open at its start. Runs that want the same stem take turns, where the system has locks."""
    record.parent.mkdir(parents=True, exist_ok=True)
    try:
        with record.open("a+", encoding="utf-8") as file:
            if sys.platform != "win32":
                import fcntl

                with suppress(OSError):
                    fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            yield file
    except MazeError:
        with suppress(OSError):  # A run that wrote nothing leaves nothing.
            if not record.stat().st_size:
                record.unlink()
        raise


def _rewrite(record: IO[str], text: str) -> None:
    record.truncate(0)
    record.write(text)
    record.flush()
