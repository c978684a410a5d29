"""`mazeimg serve`."""

import sys
import threading
from typing import Annotated

import typer

from mazeimg.cli import console


def command(
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="8765 if that is free. 0 picks a free one."),
    ] = None,
    host: Annotated[
        str,
        typer.Option(
            metavar="H", help="Where to listen. 0.0.0.0 lets in other machines that have the printed token."
        ),
    ] = "127.0.0.1",
    no_open: Annotated[
        bool, typer.Option("--no-open", help="Print the address, and open no browser.")
    ] = False,
) -> None:
    """Open a page in the browser: drop a maze, put its reading right, or make worksheets."""
    import webbrowser

    from mazeimg.views.web.server import Server

    server = Server(host, port)
    console.say(server.url, "serving  ")
    if server.shared_url is not None:
        console.say(server.shared_url, "others   ")
    sys.stdout.flush()
    if server.token is not None:
        console.note("Anyone with this address and its token can use the page. The traffic is not encrypted.")
    console.note("Ctrl-C stops it.")
    if not no_open:  # Some browsers don't return until they are closed.
        threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    server.run()
