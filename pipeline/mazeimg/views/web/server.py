"""Listening: the socket, its address, and Uvicorn."""

from __future__ import annotations

import asyncio
import errno
import ipaddress
import os
import secrets
import socket
from contextlib import suppress

import uvicorn

from mazeimg.core.errors import UsageError
from mazeimg.views.web import app
from mazeimg.views.web.guards import Access

PORT = 8765
_GRACE = 1
"""Seconds that a running job has to finish, once the server is told to stop."""


class Server:
    """It listens from the moment that it is made, so a browser may be sent to `url` before `run`."""

    def __init__(self, host: str, port: int | None, limits: app.Limits | None = None) -> None:
        """Without a `port` it takes the usual one, or else any that is free."""
        host = host.strip("[]")
        self._socket = _listen(host, port)
        bound, self._port = self._socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        names = {"localhost", host.lower()}
        self.token = None if address.is_loopback else secrets.token_urlsafe(24)
        if self.token is not None:
            machine = socket.gethostname().lower()
            names |= {machine, f"{machine}.local"}
        self.url = self._url("localhost" if address.is_unspecified else host)
        """For a browser on this machine."""
        self.shared_url = self._url(socket.gethostname()) if address.is_unspecified else None
        """For other machines, where they need another."""
        config = uvicorn.Config(
            app.create(Access(frozenset(names), self.token), limits or app.Limits()),
            log_level="critical",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_GRACE,
        )
        self._uvicorn = uvicorn.Server(config)

    def _url(self, host: str) -> str:
        query = f"?token={self.token}" if self.token else ""
        return f"http://{f'[{host}]' if ':' in host else host}:{self._port}/{query}"

    def run(self) -> None:
        """Serve until Ctrl-C or `stop`."""
        with self._socket, suppress(KeyboardInterrupt):
            asyncio.run(self._uvicorn.serve([self._socket]))

    def stop(self) -> None:
        self._uvicorn.should_exit = True


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, PORT if port is None else port), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code not in (errno.EADDRINUSE, errno.EACCES):
            raise UsageError(
                f"can't listen on --host {host}: it is no name or address of this machine. "
                "0.0.0.0 stands for all of them"
            ) from None
        if port is None:
            return _listen(host, 0)
        raise UsageError(
            f"can't listen on --port {port}: {os.strerror(code)}. Choose another; 0 picks a free one"
        ) from None
    # Connections inherit this. Without it, each answer waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
