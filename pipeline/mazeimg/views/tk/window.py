"""The Tk windows: one to explore and solve a picture, and one that plays a carving."""

from __future__ import annotations

import io
import time
import tkinter as tk
from collections.abc import Callable
from dataclasses import replace
from tkinter import ttk
from typing import Any

from mazeimg import driver, readers
from mazeimg.core.attempt import Attempt
from mazeimg.core.errors import NeedsEndsError
from mazeimg.core.options import Options
from mazeimg.core.picture import Picture, Point
from mazeimg.core.points import show
from mazeimg.solution import Solution
from mazeimg.views.playback import Playback, Scene
from mazeimg.views.tk import clicks, display
from mazeimg.views.tk.worker import Worker
from mazeimg.views.viewport import Viewport, backdrop

_KEYS = "wheel or + - zoom    drag or arrows pan    F fit    P play    Q quit"
_TICK_MS = 20
_MOST_ZOOM = 128
_SLACK = 4
"""How far the pointer may slip during a click, in the screen's pixels."""


class Player:
    """A window that shows a playback, with zoom and pan."""

    def __init__(self, root: tk.Tk, playback: Playback, keys: str = _KEYS) -> None:
        self.root, self.playback = root, playback
        self.moment, self.seconds = 1.0, 0.0
        self.began: float | None = None
        self.scene: Scene | None = None
        self.stale, self.fitted = True, True
        self.pressed: Point | None = None
        self.dragged = False
        whole = Viewport.whole(playback.backdrop.size, display.room(root))
        self.view = whole.centred((max(whole.size[0], 720), max(whole.size[1], 300)))

        self.status = tk.StringVar(root)
        self.bar = ttk.Frame(root, padding=6)
        self.bar.pack(side="bottom", fill="x")
        ttk.Label(self.bar, text=keys, foreground="#666666", width=1).pack(side="bottom", fill="x")
        self.message = ttk.Label(self.bar, textvariable=self.status, width=1)
        self.message.pack(fill="x")
        width, height = self.view.size
        self.canvas = tk.Canvas(root, width=width, height=height, highlightthickness=0, cursor="crosshair")
        self.canvas.pack(fill="both", expand=True)
        self.photo = tk.PhotoImage(master=root)
        self.canvas.create_image(0, 0, image=self.photo, anchor="nw")
        self._bind()
        root.after(0, self._loop)

    def _bind(self) -> None:
        bind = self.canvas.bind
        bind("<Configure>", lambda event: self._resize((max(event.width, 1), max(event.height, 1))))
        bind("<ButtonPress-1>", self._press)
        bind("<B1-Motion>", self._drag)
        bind("<ButtonRelease-1>", self._release)
        bind("<MouseWheel>", lambda event: self.zoom(1.5 if event.delta > 0 else 1 / 1.5, (event.x, event.y)))
        bind("<Button-4>", lambda event: self.zoom(1.5, (event.x, event.y)))
        bind("<Button-5>", lambda event: self.zoom(1 / 1.5, (event.x, event.y)))
        self.on("plus equal KP_Add", lambda: self.zoom(2))
        self.on("minus KP_Subtract", lambda: self.zoom(0.5))
        self.on("Left", lambda: self.look(self.view.moved(80, 0)))
        self.on("Right", lambda: self.look(self.view.moved(-80, 0)))
        self.on("Up", lambda: self.look(self.view.moved(0, 80)))
        self.on("Down", lambda: self.look(self.view.moved(0, -80)))
        self.on("f F", self.fit)
        self.on("p P space", self.play)

    def on(self, keys: str, action: Callable[[], None]) -> None:
        for key in keys.split():
            self.root.bind(f"<Key-{key}>", lambda _: action())

    def look(self, view: Viewport) -> None:
        self.view, self.scene, self.fitted = view, None, False

    def fit(self) -> None:
        self.look(Viewport.whole(self.playback.backdrop.size, self.view.size).centred(self.view.size))
        self.fitted = True

    def zoom(self, factor: float, about: Point | None = None) -> None:
        least = min(Viewport.whole(self.playback.backdrop.size, self.view.size).zoom / 2, 1)
        zoom = min(max(self.view.zoom * factor, least), _MOST_ZOOM)
        self.look(self.view.zoomed(zoom, about or (self.view.size[0] // 2, self.view.size[1] // 2)))

    def _resize(self, size: tuple[int, int]) -> None:
        self.view, self.scene = self.view.centred(size), None
        self.message.configure(wraplength=max(size[0] - 12, 1))
        if self.fitted:
            self.fit()

    def _press(self, event: tk.Event[Any]) -> None:
        self.pressed, self.dragged = (event.x, event.y), False
        self.canvas.focus_force()

    def _drag(self, event: tk.Event[Any]) -> None:
        if self.pressed is not None:
            dx, dy = event.x - self.pressed[0], event.y - self.pressed[1]
            if self.dragged or max(abs(dx), abs(dy)) > _SLACK:
                self.pressed, self.dragged = (event.x, event.y), True
                self.look(self.view.moved(dx, dy))

    def _release(self, _: object) -> None:
        if self.pressed is not None and not self.dragged and (point := self.point(self.pressed)):
            self.click(point)
        self.pressed = None

    def point(self, at: Point) -> Point | None:
        """The picture's pixel under a place on the canvas, if there is one."""
        (x, y), (width, height) = self.view.point(at), self.playback.backdrop.size
        return (x, y) if 0 <= x < width and 0 <= y < height else None

    def click(self, point: Point) -> None:
        """A click on a pixel. A bare player has no use for it."""

    def show(self, playback: Playback) -> None:
        """Show a playback's last moment."""
        self.playback, self.scene, self.moment, self.began = playback, None, 1, None

    def play(self) -> None:
        """Play from the start, or skip to the end if it is playing."""
        self.began = time.monotonic() if self.began is None else None
        self.moment, self.stale = 1, True

    def tick(self) -> None:
        """Draw what has changed. Events only note their changes, so a burst of them costs one drawing."""
        if self.began is not None:
            elapsed = time.monotonic() - self.began
            self.moment, self.stale = (elapsed / self.seconds if elapsed < self.seconds else 1), True
            self.began = self.began if self.moment < 1 else None
        if self.scene is None or self.stale:
            self.scene, self.stale = self.scene or Scene(self.playback, self.view), False
            buffer = io.BytesIO()
            self.scene.image(self.moment).save(buffer, "PPM")  # Some builds of Pillow have no ImageTk.
            self.photo.configure(data=buffer.getvalue(), width=self.view.size[0], height=self.view.size[1])

    def _loop(self) -> None:
        self.tick()
        self.root.after(_TICK_MS, self._loop)


class Carving(Player):
    """Plays a carving once it opens, at `delay` milliseconds a step."""

    def __init__(self, root: tk.Tk, playback: Playback, delay: float | None = None) -> None:
        super().__init__(root, playback)
        self.seconds = _seconds(playback) if delay is None else delay / 1000 * len(playback.steps)
        self.play()

    def tick(self) -> None:
        super().tick()
        count = len(self.playback.steps)
        self.status.set(f"Step {round(self.moment * count):,} of {count:,}")


class Explorer(Player):
    """Shows a picture, and the route between two clicks. `tell` gets each command line and saved file."""

    def __init__(
        self,
        root: tk.Tk,
        name: str,
        picture: Picture,
        options: Options,
        write: Callable[[Attempt], str],
        tell: Callable[[str], None],
    ) -> None:
        self.ground = backdrop(picture)
        super().__init__(
            root, Playback(self.ground), _KEYS.replace("P play", "M mask    P play    S save    C copy")
        )
        self.name, self.picture, self.write, self.tell = name, picture, write, tell
        self.attempt = Attempt(options)
        self.kept: readers.Kept = {}
        self.start: Point | None = None
        """The first click of two."""
        self.masked = False
        self.worker = Worker(self.status.set)

        self.pointer, self.command = tk.StringVar(root), tk.StringVar(root)
        for widget in (
            ttk.Label(self.bar, textvariable=self.pointer, font="TkFixedFont", width=1),
            ttk.Entry(self.bar, textvariable=self.command, font="TkFixedFont", state="readonly"),
        ):
            widget.pack(fill="x", pady=1, before=self.message)
        self.canvas.bind("<Motion>", self._hover)
        self.on("m M", self.toggle_mask)
        self.on("s S", self.save)
        self.on("c C", self.copy)
        self.solve(options)

    def tick(self) -> None:
        self.worker.deliver()
        super().tick()

    def _hover(self, event: tk.Event[Any]) -> None:
        point = self.point((event.x, event.y))
        self.pointer.set("" if point is None else clicks.describe_pixel(self.picture, point))

    def click(self, point: Point) -> None:
        point = clicks.aimed_at(self.attempt, point, _SLACK / self.view.zoom)
        self.worker.forget()
        start, self.start = self.start, point if self.start is None else None
        options = replace(self.attempt.options, start=start or point, end=start and point)
        self._present(Attempt(options, self.picture, self.attempt.board))
        if start is None:
            self.command.set("")
            self.status.set(f"Start {show(point)}. Click the end.")
        else:
            self.solve(options)

    def solve(self, options: Options) -> None:
        self.status.set("Solving...")
        picture = self.picture
        self.worker.submit(lambda: driver.attempt(picture, options, self.kept), self._solved)

    def _solved(self, attempt: Attempt) -> None:
        self._present(attempt)
        if attempt.maze is not None:
            start, end = clicks.ends_of(attempt) if attempt.options.given else (None, None)
            self.command.set(replace(attempt.options, start=start, end=end).command_line("solve", self.name))
            self.tell(self.command.get())
        if attempt.route is not None:
            solution = Solution.of(attempt)
            found = f"{show(solution.start)} to {show(solution.end)} in {len(solution.path):,} points"
            self.status.set("; ".join([found, *solution.warnings]) + ". Click a new start.")
        elif isinstance(attempt.error, NeedsEndsError):
            self.status.set("The picture doesn't show its ends. Click the start.")
        else:
            self.status.set(f"{attempt.error}. Click a new start.")

    def _present(self, attempt: Attempt) -> None:
        self.attempt = attempt
        ground = (clicks.mask_image(attempt) if self.masked else None) or self.ground
        still = Playback(ground, attempt.board, ends=clicks.ends_of(attempt))
        self.show(still if attempt.route is None else replace(still, route=Solution.of(attempt).path))

    def toggle_mask(self) -> None:
        self.masked = not self.masked
        self._present(self.attempt)

    def play(self) -> None:
        attempt = self.attempt
        if len(self.playback.steps):
            super().play()
        elif (maze := attempt.maze) is None:
            self.status.set("There is no search to play yet. Click a start and an end.")
        else:
            path = None if attempt.route is None else Solution.of(attempt).path
            self.status.set("Recording the search...")
            self.worker.submit(lambda: Playback.of_search(maze, attempt.options, path), self._replay)

    def _replay(self, playback: Playback) -> None:
        self.show(replace(playback, backdrop=self.playback.backdrop))
        self.status.set(f"{self.attempt.options.solver} takes {len(playback.steps):,} steps.")
        self.seconds = _seconds(playback)
        super().play()

    def save(self) -> None:
        attempt = self.attempt
        if attempt.route is None:
            self.status.set("There is no route to save yet. Click a start and an end.")
        else:
            self.status.set("Saving...")
            self.worker.submit(lambda: self.write(attempt), self._saved, keep=True)

    def _saved(self, path: str) -> None:
        self.status.set(f"Wrote {path}")
        self.tell(f"# wrote {path}")

    def copy(self) -> None:
        if self.command.get():
            self.root.clipboard_clear()
            self.root.clipboard_append(self.command.get())
            self.status.set("Copied the command.")


def _seconds(playback: Playback) -> float:
    return min(max(0.03 * len(playback.steps), 1), 10)
