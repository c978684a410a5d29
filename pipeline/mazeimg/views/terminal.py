"""A maze in the terminal: colour blocks fitted to the window, or `#`, `.` and `*` down a pipe."""

from __future__ import annotations

import sys
import time
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from rich.color import Color
from rich.console import Console
from rich.live import Live
from rich.segment import Segment, Segments
from rich.style import Style

from mazeimg.core.maze import Maze
from mazeimg.core.picture import Array, Mask, bands
from mazeimg.making import formats
from mazeimg.views import own_characters
from mazeimg.views.playback import Ink, Playback, Scene
from mazeimg.views.viewport import Viewport

if TYPE_CHECKING:
    from mazeimg.making.generated import Generated

_FRAMES, _SECONDS = 120, 6


def show(maze: Maze, cells: Array) -> None:
    """Draw a maze with its path, whose cells are in the mask's coordinates."""
    console, mask = Console(), maze.board.floor
    on_screen = _is_terminal(console)
    room = (console.width, console.height) if on_screen else None
    if lines := own_characters.drawn(maze, cells, console.encoding, room):
        if on_screen and console.color_system and not console.no_color and console.encoding.startswith("utf"):
            console.print(*lines, sep="\n", soft_wrap=True)
        else:
            sys.stdout.writelines(f"{line.plain}\n" for line in lines)
            sys.stdout.flush()
    elif on_screen:
        _Screen(console, Playback.of_mask(mask, cells, (maze.start, maze.end))).print()
    else:
        _write_plain(mask, cells)


def show_generated(maze: Generated, carving: Playback | None = None) -> None:
    """Draw a new maze, after its carving if given. It is the result, so it scrolls rather than shrinks."""
    console = Console()
    if _is_terminal(console):
        if carving is not None:
            _Screen(console, carving).play()
        still = Playback.of_mask(maze.mask, np.empty((0, 2), int), (maze.start, maze.end))
        _Screen(console, still, scroll=True).print()
    else:
        sys.stdout.write(maze.text())


def watch(playback: Playback) -> None:
    """Play the steps in place. A pipe gets only the result."""
    console, playback = Console(), playback.in_cells()
    if not _is_terminal(console):
        assert playback.board is not None
        _write_plain(playback.board.floor, playback.route)
        return
    screen = _Screen(console, playback)
    screen.play()
    screen.print()


def _is_terminal(console: Console) -> bool:
    return console.is_terminal and console.file.isatty()


def _write_plain(mask: Mask, cells: Array) -> None:
    characters = formats.letters(mask)
    characters[cells[:, 1], cells[:, 0]] = ord("*")
    sys.stdout.writelines(formats.lines(characters[rows]) for rows in bands(*mask.shape))
    sys.stdout.flush()


class _Screen:
    """A playback fitted to the window. A character is twice as high as wide, so it holds two pixels."""

    def __init__(self, console: Console, playback: Playback, scroll: bool = False) -> None:
        self.console = console
        self.coloured = bool(console.color_system) and not console.no_color and not console.options.ascii_only
        size = playback.backdrop.size
        columns, rows = max(console.width, 1), max(console.height - 2, 1)
        height = 2 * rows if self.coloured else rows
        view = Viewport.whole(size, (columns, max(height, size[1]) if scroll else height), most=1)
        self.wide = self.coloured and 2 * size[0] <= columns and size[1] <= rows
        self.scene = Scene(playback, view)

    def frame(self, moment: float) -> Segments:
        rows = self._blocks(moment) if self.coloured else self._letters(moment)
        return Segments([segment for row in rows for segment in (*row, Segment.line())])

    def play(self) -> None:
        """Show each moment in the same place, and leave that empty."""
        if self.console.is_dumb_terminal:
            return
        moments = self.scene.playback.moments(_FRAMES)
        pause, began = min(_SECONDS / len(moments), 0.1), time.monotonic()
        with Live(console=self.console, auto_refresh=False, transient=True) as live:
            for number, moment in enumerate(moments, 1):
                if time.monotonic() < began + number * pause:  # A slow terminal drops frames.
                    live.update(self.frame(moment), refresh=True)
                    time.sleep(max(began + number * pause - time.monotonic(), 0))

    def print(self) -> None:
        self.console.print(self.frame(1), end="")
        if self.scene.view.zoom < 1:
            width, height = self.scene.playback.backdrop.size
            hint = f"Shrunk from {width}x{height}. Redirect to a file for every cell."
            self.console.print(hint, style="dim", highlight=False)

    def _blocks(self, moment: float) -> list[list[Segment]]:
        colours = (np.asarray(self.scene.image(moment)) @ (1 << 16, 1 << 8, 1)).tolist()
        if self.wide:
            rows = [[Segment("██", _style(colour, None)) for colour in row] for row in colours]
        else:
            colours += [[None] * len(colours[0])] * (len(colours) % 2)
            pairs = (zip(*colours[y : y + 2], strict=True) for y in range(0, len(colours), 2))
            rows = [[Segment("▀", _style(*pair)) for pair in row] for row in pairs]
        return [list(Segment.simplify(row)) for row in rows]

    def _letters(self, moment: float) -> list[list[Segment]]:
        inks = self.scene.inks(moment)
        characters = formats.letters(np.asarray(self.scene.ground)[..., 0] > 127)
        marked = inks != Ink.NONE
        characters[marked] = np.frombuffer(b" o@*SE", np.uint8)[inks[marked]]
        return [[Segment(line)] for line in formats.lines(characters).splitlines()]


@cache
def _style(upper: int, lower: int | None) -> Style:
    return Style.from_color(*(None if rgb is None else Color.parse(f"#{rgb:06x}") for rgb in (upper, lower)))
