"""Who may ask. Any site that the user visits can send requests to this machine, so each one is checked."""

from __future__ import annotations

import ipaddress
import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Access:
    """By which names the server may be called, and with what token."""

    names: frozenset[str] = frozenset({"localhost"})
    token: str | None = None
    """None is for a server on loopback, which only this machine reaches."""

    def knows(self, host: str) -> bool:
        """A stranger's name that has been pointed at this machine is the danger. An address can't be one."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self.names or ipaddress.ip_address(name).is_loopback or self.token is not None
        except ValueError:
            return False


class Guard:
    """Middleware that refuses what doesn't come from our own page, and sets the headers of every answer."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, app = Request(scope), self._app
        is_api = scope["path"].startswith("/api/")
        added = _HEADERS | {"Cache-Control": "no-store" if is_api else "no-cache"}
        if (refusal := self._refusal(request, is_api)) is not None:
            status, message = refusal
            record = {"status": "error", "message": message}
            app = JSONResponse(record, status) if is_api else PlainTextResponse(message, status)
        elif self._is_token(request.query_params.get("token")):
            added["Set-Cookie"] = (
                f"{_cookie(request)}={self._access.token}; Path=/; HttpOnly; SameSite=Strict"
            )

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(added)
            await send(message)

        await app(scope, receive, send_with_headers)

    def _refusal(self, request: Request, is_api: bool) -> tuple[int, str] | None:
        headers = request.headers
        if not self._access.knows(host := headers.get("host", "")):
            return 403, "This server doesn't go by that name. Open the address that mazeimg serve printed."
        foreign = headers.get("origin") not in (None, f"http://{host}", f"https://{host}")
        if foreign or (is_api and headers.get("sec-fetch-site") in ("cross-site", "same-site")):
            return 403, "Only mazeimg's own page may ask this."
        offered = (
            request.query_params.get("token"),
            request.cookies.get(_cookie(request)),
            headers.get("authorization", "").removeprefix("Bearer "),
        )
        if self._access.token is not None and not any(map(self._is_token, offered)):
            return 401, "This needs the token. Open the whole address that mazeimg serve printed."
        return None

    def _is_token(self, text: str | None) -> bool:
        token = self._access.token
        return bool(text and token and secrets.compare_digest(text.encode(), token.encode()))


def _cookie(request: Request) -> str:
    """Browsers share cookies between a host's ports, so each server names its own."""
    return f"mazeimg-{(request.scope.get('server') or ('', 0))[1]}"
