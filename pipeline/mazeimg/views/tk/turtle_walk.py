"""Python's turtle draws a maze, and then walks its route."""

from __future__ import annotations

import time
import tkinter as tk
import turtle
from collections.abc import Iterator

import numpy as np

from mazeimg.core.picture import Array
from mazeimg.views.playback import COLOURS, Ink
from mazeimg.views.tk import display
from mazeimg.views.tk.strokes import Strokes

_MARGIN = 20
_TICK_MS = 20
_STRIDE = 6
"""How far the turtle goes at a time along the route, in the screen's pixels."""


class Walk:
    """The turtle's window. A click once the walk is over closes it."""

    def __init__(self, root: tk.Tk, strokes: Strokes) -> None:
        self.root, self.strokes = root, strokes
        room = np.array(display.room(root)) - 2 * _MARGIN
        self.scale = min(float((room / strokes.size).min()), 32)
        width, height = (round(side * self.scale) + 2 * _MARGIN for side in strokes.size)
        self.canvas = tk.Canvas(root, width=width, height=height, highlightthickness=0)
        self.canvas.pack()
        root.resizable(False, False)
        self.screen = turtle.TurtleScreen(self.canvas)
        self.screen.tracer(0)  # Tk's timer sets the pace, so the window can be closed at any time.
        self.pen = turtle.RawTurtle(self.screen, "turtle", undobuffersize=0)
        self.moves = self._act()
        self.began = time.monotonic()
        root.after(0, self._loop)

    def _loop(self) -> None:
        elapsed = time.monotonic() - self.began
        over = not any(due > elapsed for due in self.moves)
        self.screen.update()
        if over:
            self.root.title(f"{self.root.title()}: done")
            self.canvas.bind("<Button-1>", lambda _: self.root.quit())
        else:
            self.root.after(_TICK_MS, self._loop)

    def _places(self, points: Array) -> Array:
        """The turtle counts from the middle, and upwards."""
        places: Array = (points + 0.5 - np.array(self.strokes.size) / 2) * (self.scale, -self.scale)
        return places

    def _go(self, place: Array, drawing: bool = True) -> None:
        x, y = place.tolist()
        self.pen.pen(pendown=drawing)
        if self.pen.distance(x, y) > 0:
            self.pen.setheading(self.pen.towards(x, y))
        self.pen.goto(x, y)

    def _act(self) -> Iterator[float]:
        """Move the turtle, and yield after each move the second at which it is due."""
        pen, walls, route = self.pen, self.strokes.walls, self._places(self.strokes.route)
        pen.color("black", COLOURS[Ink.START])
        pen.width(2 if self.strokes.outlined else max(round(self.scale), 1))
        pen.resizemode("noresize")
        due, pause = 0.0, min(4 / max(sum(len(wall) - 1 for wall in walls), 1), 0.03)
        for wall in map(self._places, walls):
            self._go(wall[0], drawing=False)
            for place in wall[1:]:
                self._go(place)
                yield (due := due + pause)

        width = 4 if self.strokes.outlined else max(round(self.scale / 3), 2)
        for place, ink in ((route[-1], Ink.END), (route[0], Ink.START)):
            self._go(place, drawing=False)
            pen.dot(3 * width, COLOURS[ink])
        pen.pencolor(COLOURS[Ink.ROUTE])
        pen.width(width)
        lengths = np.linalg.norm(np.diff(route, axis=0), axis=1)
        speed = max(lengths.sum() / 8, 400)
        for first, last, length in zip(route[:-1], route[1:], lengths, strict=True):
            places = np.linspace(first, last, int(length / _STRIDE) + 2)[1:]
            for place in places:
                self._go(place)
                yield (due := due + length / len(places) / speed)
