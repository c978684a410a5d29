"""From files, their pages and the rows of a sheet to the list of mazes, each with its options."""

from __future__ import annotations

import dataclasses
import difflib
import hashlib
import json
import os
import pickle
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mazeimg.batching.inputs import Input, folded, identity, unused_stem
from mazeimg.batching.sheet import Row, Sheet
from mazeimg.core import passable
from mazeimg.core.errors import UsageError
from mazeimg.core.options import Options
from mazeimg.output.records import Record
from mazeimg.output.report import stem_for_frame


class Entry(NamedTuple):
    """One maze of a batch, which gets one line of the report."""

    name: str
    stem: str
    options: Options
    settings: Record
    """The options as the report stores them."""
    page: int | None = None
    """From 1, where the maze is one of several pages."""
    row: Row | None = None
    """The row of the sheet that is for this maze alone."""


class Plan:
    """Making one checks the options of every file. `entries` needs the counts of pages too."""

    def __init__(
        self, inputs: Sequence[Input], options: Options, sheet: Sheet | None, whole_pdfs: bool
    ) -> None:
        _check(options)
        self.inputs, self.options, self.whole_pdfs = inputs, options, whole_pdfs
        self.warnings: list[str] = []
        self.rows: dict[str, list[Row]] = {} if sheet is None else self._rows_by_input(sheet)
        self._settings = _settings(options)
        self._asked = {name: self._ask(name, rows) for name, rows in self.rows.items()}

    def to_count(self) -> list[str]:
        """The files of which every page is wanted."""
        return [name for name, _ in self.inputs if any(o.frame == "all" for o, _ in self._wishes(name))]

    def entries(self, pages: Mapping[str, int]) -> list[Entry]:
        """The mazes, in the order of the inputs and their pages. A file's first maze keeps its stem."""
        taken, entries = {folded(stem) for _, stem in self.inputs}, []
        for name, stem in self.inputs:
            own_is_free = True
            for options, page, row in self._mazes(name, pages.get(name, 1)):
                wanted = stem if page is None else stem_for_frame(stem, page - 1)
                if wanted == stem and own_is_free:
                    own_is_free = False
                else:
                    wanted = unused_stem(wanted, taken)
                settings = self._settings if options is self.options else _settings(options)
                entries.append(Entry(name, wanted, options, settings, page, row))
        return entries

    def _mazes(self, name: str, pages: int) -> list[tuple[Options, int | None, Row | None]]:
        wishes = self._wishes(name)
        mazes = [(options, row.page, row) for options, row in wishes if row and row.page]
        own_row = {options.frame for options, _, _ in mazes}
        found: list[tuple[Options, int | None, Row | None]] = [*mazes]
        for options, row in wishes:
            if row and row.page:
                continue
            if options.frame == "all" and pages > 1:
                frames = (frame for frame in range(pages) if frame not in own_row)
                found += [(replace(options, frame=frame), frame + 1, None) for frame in frames]
            elif (frame := 0 if options.frame == "all" else options.frame) not in own_row:
                found.append((options if options.frame == frame else replace(options, frame=0), None, row))
        return sorted(found, key=lambda maze: maze[0].frame)

    def _usual(self, name: str) -> Options:
        is_pdf = self.whole_pdfs and name.lower().endswith(".pdf") and not self.options.floors
        return replace(self.options, frame="all") if is_pdf else self.options

    def _wishes(self, name: str) -> list[tuple[Options, Row | None]]:
        return self._asked.get(name) or [(self._usual(name), None)]

    def _ask(self, name: str, rows: list[Row]) -> list[tuple[Options, Row | None]]:
        """The options of each row for one file. A page's row goes over the row for the whole file."""
        usual = self._usual(name)
        wishes: list[tuple[Options, Row | None]] = [(_over(row, usual), row) for row in rows if not row.page]
        below = wishes[0][0] if len(wishes) == 1 else usual
        wishes = wishes or [(usual, None)]
        wishes += [(replace(_over(row, below), frame=row.page - 1), row) for row in rows if row.page]
        first: dict[object, tuple[Options, Row | None]] = {}
        for options, row in wishes:
            _, rival = first.setdefault((row and row.page, options.frame, options.crop), (options, row))
            if row and rival and row.cells != rival.cells:
                raise UsageError(
                    f"{row.where}: {name} has other options in {rival.where}. Rows for one file must "
                    "differ in their page, frame or crop"
                )
        return list(first.values())

    def _rows_by_input(self, sheet: Sheet) -> dict[str, list[Row]]:
        """A row's file is a path, or else the end of one input's path, in any case and with any slash."""
        by_identity = {identity(name): name for name, _ in self.inputs}
        by_tail = defaultdict(set)
        for name, _ in self.inputs:
            for tail in _tails(name):
                by_tail[tail].add(name)
        found: dict[str, list[Row]] = defaultdict(list)
        idle: list[Row] = []
        for row in sheet.rows:
            paths = places_of(row, sheet)
            names = [by_identity[key] for key in map(identity, paths) if key in by_identity][:1]
            if not names and not any(map(os.path.isfile, paths)):
                names = sorted(by_tail.get(_slashed(os.path.normpath(row.file)), ()))
                if len(names) > 1:
                    raise UsageError(
                        f"{row.where}: {row.file} may be {names[0]} or {names[1]}. Give its path"
                    )
                if not names and row.cells:
                    raise UsageError(f"{row.where}: there is no file {row.file}{self._hint(row.file)}")
            (found[names[0]] if names else idle).append(row)
        if sheet.ignored:
            self.warnings.append(f"{sheet.path}: these columns are no options: {', '.join(sheet.ignored)}")
        if idle:
            more = f", nor are the files of {len(idle) - 1:,} more rows" if len(idle) > 1 else ""
            self.warnings.append(f"{idle[0].where}: {idle[0].file} is not in this batch{more}")
        return dict(found)

    def _hint(self, file: str) -> str:
        if any("\udc80" <= letter <= "\udcff" for letter in file):
            return ". Save the sheet as CSV in UTF-8"
        names = {os.path.basename(name): name for name, _ in self.inputs}
        close = difflib.get_close_matches(os.path.basename(file), names, 1)
        return f". Did you mean {names[close[0]]}?" if close else ""


def places_of(row: Row, sheet: Sheet) -> list[str]:
    """Where a row's file may be: from the working directory, or from the sheet's folder."""
    spellings = dict.fromkeys([row.file, row.file.replace("\\", "/")])
    return [os.path.join(folder, name) for folder in ("", sheet.path.parent) for name in spellings]


def _slashed(path: str) -> str:
    return folded(path).replace("\\", "/")


def _tails(name: str) -> Iterator[str]:
    """The ways to name a file by the end of its path, with its ending and without."""
    for path in (name, os.path.splitext(name)[0]):
        parts = _slashed(path).split("/")
        yield from ("/".join(parts[at:]) for at in range(len(parts)))


def _over(row: Row, options: Options) -> Options:
    try:
        _check(options := row.over(options))
    except UsageError as error:
        raise UsageError(f"{row.where}: {error}") from None
    return replace(options, frame=0) if options.floors and options.frame == "all" else options


def _check(options: Options) -> None:
    """Refuse before the work what no picture could satisfy."""
    rule = options.rule
    if isinstance(rule, str) and rule.strip() not in ("0", "1"):
        passable.parse(rule)
    if callable(rule):
        with suppress(pickle.PicklingError, AttributeError, TypeError):
            if b"__main__" not in pickle.dumps(rule):
                return
        raise UsageError(
            "a batch's passable function must be one that workers can import: define it at the top of a "
            "module other than the running script, or give a rule such as 'g==0 and b==0'"
        )


def _settings(options: Options) -> Record:
    """The options that differ from their defaults, as JSON. So a new option leaves old reports valid."""
    settings = {}
    for field in dataclasses.fields(options):
        value: Any = getattr(options, field.name)
        if callable(value):
            value = "function"
        elif field.name in ("passable", "cost") and np.ndim(value):
            kind, dtype = ("mask", bool) if field.name == "passable" else ("costs", float)
            array = np.ascontiguousarray(value, dtype)
            value = f"{kind} {array.shape} {hashlib.sha256(array.data).hexdigest()}"
        elif field.name == "strokes":
            value = tuple(f"{stroke.kind} {stroke}" for stroke in value)
        if value != field.default and field.name not in ("strict", "files_read"):  # They change no line.
            settings[field.name] = json.loads(json.dumps(value, default=np.generic.item))
    return settings
