"""The `mazeimg` command: it loads the one subcommand that was named, and turns errors into exit codes."""

from __future__ import annotations

import gc
import importlib
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

import mazeimg
from mazeimg.cli import console
from mazeimg.core.errors import FileError, MazeError, UsageError, memory_guard

COMMANDS = ("solve", "extract", "scan", "inspect", "batch", "generate", "hide", "view")

_INTERRUPTED = 130
_BROKEN_PIPE = 141


def _version(wanted: bool) -> None:
    if wanted:
        from mazeimg.searching import engine_name

        console.say(f"mazeimg {mazeimg.__version__} ({engine_name()} engine)")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Show the version and the search engine.")
    ] = False,
) -> None:
    """Solve a picture of a maze, draw the route, and read the data hidden along it.

    Start with: mazeimg solve maze.png
    """


def build(names: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in names:
        app.command(name)(importlib.import_module(f"{__name__}.{name}").command)
    return app


def run(args: Sequence[str]) -> int:
    """Run a command line, and give its exit code."""
    console.arguments = args
    named = [name for name in args[:1] if name in COMMANDS]
    try:
        try:
            with memory_guard():
                code = build(named or COMMANDS)(args or ["--help"], "mazeimg", standalone_mode=False)
            sys.stdout.flush()
        except typer.TyperException as error:
            message = error.format_message() if hasattr(error, "format_message") else str(error)
            if not named and os.path.isfile(args[0]):
                message += f" Did you mean: mazeimg solve {args[0]}?"
            raise UsageError(f"{message} See: {' '.join(['mazeimg', *named])} --help") from None
        except BrokenPipeError:
            return _BROKEN_PIPE
        except OSError as error:
            raise FileError(f"{error.filename or 'standard output'}: {error.strerror or error}") from None
    except MazeError as error:
        if "--json" in args:
            from mazeimg.output.records import failure

            console.emit(failure(console.current_input, error))
        console.fail(str(error))
        return error.exit_code
    except (typer.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    return code if isinstance(code, int) else 0


def main() -> None:
    # Nothing here multiplies matrices, and starting BLAS's threads is a good part of importing NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    gc.set_threshold(100_000)  # Imports make many objects and no garbage.
    code = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:  # Already reported. Python would report it again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()
    sys.exit(code)
