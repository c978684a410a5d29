"""`mazeimg generate`."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from mazeimg.cli import console
from mazeimg.cli.options import Json, flag, output_flag, switch
from mazeimg.core.errors import UsageError
from mazeimg.making import formats, saving
from mazeimg.making.generated import Generated
from mazeimg.making.worksheets import Worksheets, worksheets
from mazeimg.output import destination, files

_PAGES, _LOOK, _SHOW = "Worksheets", "Lines and colours", "Showing the carving"
_VISIBLE = 300  # A picture of one-pixel corridors that is smaller than this is a speck on a screen.


def command(
    size: Annotated[
        str | None, flag("COLSxROWS", "The size in cells, or N for a side or the rings. Default 19x10.")
    ] = None,
    shape: Annotated[
        str, flag("NAME", "rect, round, hex or triangle. Several, with commas, take turns.")
    ] = "rect",
    mask: Annotated[
        list[Path] | None, flag("PICTURE", "Fill the outline of the shape in this picture. Repeats.")
    ] = None,
    mask_text: Annotated[list[str] | None, flag("WORD", "Fill the outline of this word. Repeats.")] = None,
    names: Annotated[Path | None, flag("FILE", "A maze in the outline of each line of this text.")] = None,
    difficulty: Annotated[
        str | None, flag("LEVEL", "easy, medium, hard or expert. Several, or rising, share out the set.")
    ] = None,
    algorithm: Annotated[str, flag("NAME", "dfs, prim, kruskal or wilson.")] = "dfs",
    seed: Annotated[int | None, flag("N", "The same seed gives the same maze.")] = None,
    loops: Annotated[float, flag("SHARE", "Open this share of the dead ends, 0 to 1.")] = 0,
    ends: Annotated[str, flag("WHERE", "corners, random, or center for a finish in the middle.")] = "corners",
    output: Annotated[
        Path | None, output_flag("A .pdf, .png, .svg or .txt. Without it, print the maze.")
    ] = None,
    count: Annotated[
        int | None, flag("N", "So many different mazes: one PDF, or numbered files.", _PAGES)
    ] = None,
    title: Annotated[str | None, flag("TEXT", "The heading of each page.", _PAGES)] = None,
    name_label: Annotated[
        str | None, flag("TEXT", "The word before the name line, or '' for no line. Default Name.", _PAGES)
    ] = None,
    font: Annotated[
        Path | None, flag("FILE", "A .ttf or .otf for the title and --mask-text.", _PAGES)
    ] = None,
    paper: Annotated[
        str | None, flag("NAME", "a4 (default), letter, a5, a3 and others, or a size as 6x9in.", _PAGES)
    ] = None,
    per_page: Annotated[int | None, flag("N", "1, 2, 4 or 6 mazes on a page. Default 1.", _PAGES)] = None,
    answers: Annotated[bool, switch("--answers", "Add the answer key at the end.", _PAGES)] = False,
    answers_file: Annotated[
        Path | None, flag("FILE", "Write the answer key on its own: .pdf, .png or .svg.", _PAGES)
    ] = None,
    scale: Annotated[
        int | None, flag("N", "A corridor's width in pixels. Default 1 or 8 walls; 28 in a shape.", _LOOK)
    ] = None,
    wall: Annotated[
        int | None, flag("N", "A wall's width in pixels, of which a page has 96 to the inch.", _LOOK)
    ] = None,
    wall_color: Annotated[str, flag("COLOR", "A name or '#rrggbb'.", _LOOK)] = "black",
    floor_color: Annotated[str, flag("COLOR", "A name or '#rrggbb'.", _LOOK)] = "white",
    route_color: Annotated[str | None, flag("COLOR", "The route in the key. Default blue.", _LOOK)] = None,
    as_json: Json = False,
    animate: Annotated[
        Path | None, flag("FILE", "Also write the carving as .gif, .png or .webp.", _SHOW)
    ] = None,
    watch: Annotated[bool, switch("--watch", "Play the carving in the terminal.", _SHOW)] = False,
    window: Annotated[bool, switch("--window", "Play the carving in a window.", _SHOW)] = False,
    delay: Annotated[float | None, flag("MS", "Milliseconds a step in the window.", _SHOW)] = None,
) -> None:
    """Make a new maze, or a set of worksheets with an answer key."""
    output = None if output == Path("-") else output
    if output is not None:
        files.check_suffix(output, saving.SUFFIXES, "-o")
    if as_json and watch:
        raise UsageError("--json keeps standard output to itself: leave out --watch")
    _check_views(output, animate, window, delay)
    sheets = worksheets(
        count,
        size=size,
        algorithm=algorithm,
        seed=seed,
        loops=loops,
        ends=ends,
        shape=shape,
        mask=mask,
        mask_text=mask_text,
        names=names,
        difficulty=difficulty,
        font=font,
        title=title,
        name_label=name_label,
        paper=paper,
        per_page=per_page,
        answers=answers,
        scale=scale,
        wall=wall,
        wall_color=wall_color,
        floor_color=floor_color,
        route_color=route_color,
    )
    design, shown = sheets.set.designs[0], bool(animate or watch or window)
    printable = design.plain and len(sheets) == 1
    if shown and not printable:
        raise UsageError("--animate, --watch and --window show the carving of one plain rectangular maze")
    if output is None and (
        sheets.style.paged or (answers and not answers_file) or not (printable or as_json)
    ):
        raise UsageError("only one plain rectangular maze can be printed as text. Name a file: -o mazes.pdf")
    paged = output is not None and saving.is_paged(sheets, output)
    if design.plain and not paged:
        cols, rows = design.size
        formats.extent((2 * rows + 1, 2 * cols + 1), *formats.widths(scale, wall))
    if window:
        from mazeimg.views.tk import display

        root = display.open_window(
            f"{algorithm} - mazeimg", "give --animate carving.gif in place of --window"
        )

    mazes, key = saving.contents(sheets, output, answers_file)
    warnings, film, maze = list(sheets.warnings if paged else sheets.set.warnings), {}, sheets.mazes[0]
    if shown:
        from mazeimg.views import animation, playback

        assert isinstance(maze, Generated)
        carving = playback.Playback.of_carving(maze)
        if animate is not None:
            written: dict[str, Iterable[Path]] = {"-o": mazes, "the key": key, "--animate": [animate]}
            files.check_distinct({name: next(iter(paths), None) for name, paths in written.items()})
            film[animate] = animation.encode(carving, animate.suffix)
    warnings += destination.write_set(
        {**mazes, **key, **film}, (output, answers_file, animate), sheets.inputs
    )

    if output is None and (scale or wall):
        warnings.append("--scale and --wall size a picture: name one with -o maze.png")
    if as_json:
        record: dict[str, Any] = sheets.record() | {"warnings": warnings, "files": {}}
        for kind, paths in (("maze", mazes), ("answers", key), ("animation", film)):
            if listed := [str(path) for path in paths]:
                numbered = not {output, answers_file, animate} & paths.keys() and sheets.set.count is not None
                record["files"][kind] = listed if numbered else listed[0]
        console.emit(record | {"text": maze.text()} if output is None and printable else record)
    else:
        if watch or output is None:
            from mazeimg.views import terminal

            assert isinstance(maze, Generated)
            terminal.show_generated(maze, carving if watch else None)
        tell = console.note if watch or output is None else console.say
        for label, line in _summary(sheets, output, [[*mazes], [*key], [*film]]):
            tell(line, f"{label:9}")
        for warning in warnings:
            console.warn(warning)
    if window:
        from mazeimg.views.tk.window import Carving

        Carving(root, carving, delay)
        display.run(root)


def _summary(sheets: Worksheets, output: Path | None, written: list[list[Path]]) -> list[tuple[str, str]]:
    design = sheets.set.designs[0]
    if sheets.set.mixed:
        made = "mixed kinds"
    elif design.plain:
        made = f"{'x'.join(map(str, design.size))} cells"
    else:
        made = f"{design.cells:,} {design.shape} cells"
    made = f"{len(sheets)} mazes of {made}" if len(sheets) > 1 else made
    lines = [("carved", f"{made} by {design.algorithm}, --seed {sheets.seed}")]
    if design.difficulty:
        scores = sorted({maze.score.total for maze in sheets.mazes})
        lines.append(
            ("score", f"{scores[0]}{f' to {scores[-1]}' * (len(scores) > 1)}, {sheets.set.difficulty}")
        )
    for paths in filter(None, written):
        lines.append(("wrote", f"{paths[0]} to {paths[-1].name}" if len(paths) > 1 else str(paths[0])))
    lines += [("note", note) for note in sheets.notes]
    png = output is not None and output.suffix.lower() == ".png" and not sheets.style.paged
    if png and design.plain and saving.widths(design, sheets.style) == (None, None):
        width, height = (2 * cells + 1 for cells in design.size)
        if max(width, height) < _VISIBLE:
            lines.append(("note", f"the picture is only {width}x{height} pixels: --scale 10 enlarges it"))
    return lines


def _check_views(output: Path | None, animate: Path | None, window: bool, delay: float | None) -> None:
    if animate is not None:
        from mazeimg.views import animation

        files.check_suffix(animate, animation.SUFFIXES, "--animate")
        files.check_distinct({"-o": output, "--animate": animate})
    if delay is not None and not (math.isfinite(delay) and delay >= 0):
        raise UsageError(f"--delay takes the milliseconds for a step, 0 or more, not {delay}")
    if delay is not None and not window:
        raise UsageError("--delay sets the pace of --window: give that too")
