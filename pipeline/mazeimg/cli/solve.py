"""`mazeimg solve`."""

from pathlib import Path
from typing import Annotated

import typer

from mazeimg import api, files, pathfile, report
from mazeimg.cli import console
from mazeimg.cli.options import File, Json, OutDir, with_options
from mazeimg.errors import UsageError, one_of
from mazeimg.model import Options, show
from mazeimg.solution import Solution

_SHOW = "Showing the route"


@with_options
def command(
    file: File,
    options: Options,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="The solved picture: .png, .svg, .jpg, ..."),
    ] = None,
    out_dir: OutDir = Path("outputs"),
    color: Annotated[
        str | None, typer.Option(metavar="COLOR", help="The route's colour: a name, or '#rrggbb'.")
    ] = None,
    scale: Annotated[
        int | None, typer.Option(metavar="N", help="Enlarge the solved picture N times.")
    ] = None,
    save_path: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the path, as .csv, .json or .npy.")
    ] = None,
    recursive: Annotated[
        bool, typer.Option("--recursive", help="Where the payload is a maze, solve it too.")
    ] = False,
    max_depth: Annotated[
        int, typer.Option(metavar="N", help="The most mazes --recursive solves.")
    ] = api.MAX_DEPTH,
    as_json: Json = False,
    moves: Annotated[
        str | None,
        typer.Option(
            metavar="STYLE", help="Print only the moves: udlr, wasd, nsew or words.", rich_help_panel=_SHOW
        ),
    ] = None,
    print_path: Annotated[
        bool, typer.Option("--print-path", help="Print the path's coordinates.", rich_help_panel=_SHOW)
    ] = False,
    print_maze: Annotated[
        bool,
        typer.Option("--print", help="Draw the maze and its path in the terminal.", rich_help_panel=_SHOW),
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Play the search in the terminal.", rich_help_panel=_SHOW)
    ] = False,
    animate: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Also write the search as .gif, .png or .webp.", rich_help_panel=_SHOW
        ),
    ] = None,
) -> None:
    """Find the way through a maze, draw it, and save what is hidden along it."""
    if moves is not None:
        one_of("--moves", moves, pathfile.MOVES)
    if as_json and (print_maze or watch):
        raise UsageError("--json keeps standard output to itself: leave out --print and --watch")
    if animate is not None:
        from mazeimg.views import animation

        files.check_suffix(animate, animation.SUFFIXES, "--animate")
    depth = max_depth if recursive else 1
    outputs = report.Outputs(out_dir, report.stem_of(file), output, color, scale, save_path, depth)
    if animate is not None and animate.resolve() == (output or outputs.named("solved.png")).resolve():
        raise UsageError(f"--animate {animate} is the solved picture's name too. Choose another")
    outcome = report.solve_file(file, options, outputs)
    record, solution = outcome.record, outcome.solution
    if outcome.located and (watch or animate) and record["status"] != "error":
        _play(outcome, options, watch, animate)

    if solution is not None and moves:
        record["moves"] = solution.moves(moves)
    if solution is not None and print_path:
        record["path"] = solution.path.tolist()
    if as_json:
        console.emit(record)
    elif solution is not None:
        if print_maze and not watch:
            from mazeimg.views import terminal

            terminal.show(solution.maze, solution.cells)
        if print_path:
            console.say(pathfile.coordinates(solution.path))
        if moves:
            console.say(record["moves"])
        else:
            _summarise(record, solution, aside=print_path or print_maze or watch)
    for warning in record["warnings"]:
        console.warn(warning)
    if outcome.error is not None:
        console.fail(str(outcome.error))
        if "reach" in record["files"]:
            console.note(
                f"{record['files']['reach']} tints what the start (green) and the end (red) can reach"
            )
            console.note("If the floor was misread, `mazeimg inspect` shows how, and --passable overrides it")
        raise typer.Exit(outcome.error.exit_code)


def _play(outcome: report.Outcome, options: Options, watch: bool, target: Path | None) -> None:
    from mazeimg.views import animation, playback, terminal

    assert outcome.located is not None
    path = None if outcome.solution is None else outcome.solution.path
    steps = playback.Playback.of_search(*outcome.located, options, path)
    if target is not None:
        files.write(target, animation.encode(steps, target.suffix.lower()), [outcome.record["input"]])
        outcome.record["files"]["animation"] = str(target)
    if watch:
        terminal.watch(steps)


def _summarise(record: report.Record, solution: Solution, aside: bool) -> None:
    tell = console.note if aside else console.say
    picture, layout = solution.picture, solution.maze.layout
    kind = "typed grid" if picture.typed else f"{picture.mode} {picture.format}"
    if layout.kind == "drawing":
        floor = f"a drawing with corridors about {layout.corridor:.0f} px wide"
    else:
        floor = f"floor '{layout.rule}'"
        if layout.grid is not None:
            floor += f" on a grid of {layout.mask.shape[1]}x{layout.mask.shape[0]} cells"
    tell(f"{record['input']}: {picture.size[0]}x{picture.size[1]} {kind}, {floor}", "read     ")
    for note in solution.notes:
        tell(note, "note     ")
    unit = "cells" if layout.kind == "cells" or picture.typed else "pixels"
    looked_at = "cells" if layout.kind == "enlarged" else unit
    tell(
        f"{show(solution.start)} to {show(solution.end)} in {record['length']:,} {unit} "
        f"({solution.options.solver} visited {solution.visited:,} {looked_at})",
        "solved   ",
    )
    for depth, inner in enumerate(record.get("chain", [])[1:], 2):
        tell(f"maze {depth}: {inner['size'][0]}x{inner['size'][1]}, {inner['length']:,} pixels", "nested   ")
    if payload := record["payload"]:
        what = " in ".join([payload["type"], *(payload["encoding"] or "").split()])
        tell(f"{what}, {payload['bytes']:,} bytes, by {payload['flags']}", "found    ")
        if payload["preview"]:
            tell(payload["preview"], "         ")
    for path in record["files"].values():
        tell(path, "wrote    ")
