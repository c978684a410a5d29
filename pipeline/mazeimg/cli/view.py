"""`mazeimg view`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from mazeimg import api, files, report
from mazeimg.cli import console
from mazeimg.cli.options import File, OutDir, with_options
from mazeimg.escaping import printable
from mazeimg.model import Options
from mazeimg.stages.load import load
from mazeimg.views import display


@with_options
def command(
    file: File,
    options: Options,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Where S saves the solved picture.")
    ] = None,
    out_dir: OutDir = Path("outputs"),
    turtle: Annotated[
        bool, typer.Option("--turtle", help="Let Python's turtle draw a small maze and walk its route.")
    ] = False,
) -> None:
    """Open a maze in a window: click the ends, and watch the search.

    The wheel zooms and dragging pans. M shows the mask, P plays the search, S saves, Q quits.
    """
    target = output or out_dir / f"{report.stem_of(file)}.solved.png"
    files.check_suffix(target, files.PICTURES, "-o")
    picture = load(file, frame=options.frame, max_pixels=options.max_pixels)
    title = f"{printable(Path(file).name)} - mazeimg"
    root = display.open_window(title, f"{options.command_line('solve', file)} --animate search.gif")
    if turtle:
        from mazeimg.views import strokes, turtle_walk

        turtle_walk.Walk(root, strokes.strokes(api.run(picture, options)))
        display.run(root)
        return

    from mazeimg.views import window

    explorer = window.Explorer(root, file, picture, options, target, _tell)
    try:
        display.run(root)
    finally:
        explorer.worker.finish()


def _tell(line: str) -> None:
    console.say(line)
    sys.stdout.flush()
