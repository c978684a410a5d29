"""Talking to the user: results on standard output, all else on standard error.

Rich is left to help, tables and progress bars, since importing it takes longer than a solve.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping, Sequence
from typing import IO, Any

import typer

from mazeimg.core.escaping import printable

current_input: str | None = None
"""The FILE of the running command, for the JSON of a failure."""


arguments: Sequence[str] = ()
"""The running command line, for what Typer doesn't tell: which flags were typed, and in what order."""


def _write(stream: IO[str], text: str, label: str = "", colour: str | None = None) -> None:
    if label and stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        label = typer.style(label, fg=colour, bold=True)
    lines = text if text.isprintable() else "\n".join(map(printable, text.split("\n")))
    stream.write(f"{label}{lines}\n")


def say(text: str, label: str = "") -> None:
    """A result."""
    _write(sys.stdout, text, label, "green")


def note(text: str, label: str = "") -> None:
    """Progress, or a remark beside a result."""
    _write(sys.stderr, text, label, "green")


def warn(text: str) -> None:
    _write(sys.stderr, text, "warning: ", "yellow")


def fail(text: str) -> None:
    _write(sys.stderr, text, "error: ", "red")


def emit(record: Mapping[str, Any]) -> None:
    sys.stdout.write(json.dumps(record) + "\n")
