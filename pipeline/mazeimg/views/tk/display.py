"""Opening a Tk window, where there may be no Tk and no display."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mazeimg.core.errors import UsageError

if TYPE_CHECKING:
    import tkinter


def open_window(title: str, instead: str) -> tkinter.Tk:
    """A new window, or an error that points to the command that can stand in for it."""
    advice = f"To get a film of it instead: {instead}"
    try:
        import tkinter
    except ImportError:
        raise UsageError(f"this Python has no Tk (tkinter), so it can't open a window. {advice}") from None
    try:
        root = tkinter.Tk(className="mazeimg")
    except tkinter.TclError as error:
        cause = str(error).splitlines()[0]
        raise UsageError(f"there is no display to open a window on ({cause}). {advice}") from None
    root.title(title)
    return root


def room(root: tkinter.Tk) -> tuple[int, int]:
    """The most that a window's content should take of the screen."""
    return min(root.winfo_screenwidth() * 9 // 10, 1400), min(root.winfo_screenheight() * 3 // 4, 1000)


def run(root: tkinter.Tk) -> None:
    """Wait until the window is closed, by its button, Escape or Q, or until Ctrl-C in the terminal."""
    failures: list[BaseException] = []

    def fail(kind: object, error: BaseException, trace: object) -> None:
        failures.append(error)  # Tk would print it and carry on.
        root.quit()

    def wake() -> None:
        root.after(100, wake)  # Python handles a signal only when it runs.

    root.report_callback_exception = fail
    root.protocol("WM_DELETE_WINDOW", root.quit)
    for key in ("<Escape>", "q"):
        root.bind(key, lambda _: root.quit())
    wake()
    try:
        root.mainloop()
    finally:
        root.destroy()
    if failures:
        raise failures[0]
