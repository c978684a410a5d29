"""The routes: the page's files, and the API that docs/page.md describes."""

from __future__ import annotations

import asyncio
import json
import mimetypes
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from mazeimg.views.web.guards import Access, Guard
from mazeimg.views.web.messages import PICTURE_JOBS, SHEET_JOBS, SLOW_JOBS, Job, Reply, Upload
from mazeimg.views.web.uploads import Uploads
from mazeimg.workers.supervisor import Call, NoReplyError, Supervisor

_MB = 1_000_000
_NOBODY_LISTENS = 499
_MOST_CALLS = 64
"""Each call waits for its worker on a thread. A browser makes six at a time."""


@dataclass(frozen=True)
class Limits:
    upload_bytes: int = 100 * _MB
    """A phone's photo has 5 MB, and an uncompressed scan of a page at 600 dpi just under 100."""
    request_bytes: int = 1 * _MB
    pictures: int = 16
    kept_bytes: int = 500 * _MB
    workers: int = 4
    """A picture that has lost its worker is read again when it is next asked about."""
    seconds: float = 120


class _Api:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._workers = Supervisor(f"{__package__}.jobs:Jobs", most=limits.workers)
        self._threads = ThreadPoolExecutor(_MOST_CALLS)
        self._uploads = Uploads(limits.pictures, limits.kept_bytes, self._workers.release)

    @asynccontextmanager
    async def lifespan(self, _: Starlette) -> AsyncIterator[None]:
        with self._threads, closing(self._workers):
            self._workers.start_spare()
            yield

    async def add(self, request: Request) -> Response:
        content = await _body(request, self._limits.upload_bytes)
        upload = self._uploads.add(request.query_params.get("name", ""), content)
        return JSONResponse({"id": upload.id, "name": upload.name}, 201)

    async def picture(self, request: Request) -> Response:
        """Delete an upload, or give it back to a page that was reloaded."""
        if request.method == "DELETE":
            self._uploads.remove(request.path_params["id"])
            return Response(status_code=204)
        content = self._upload(request.path_params["id"]).content
        return Response(content, media_type="application/octet-stream")

    async def about_picture(self, request: Request) -> Response:
        job = await self._job(request, PICTURE_JOBS)
        upload = self._upload(request.path_params["id"])
        if job.name not in SLOW_JOBS:
            return await self._run(request, job, upload)
        copy = Upload(*upload)  # Another subject gets another worker.
        try:
            return await self._run(request, job, copy)
        finally:
            self._workers.release(copy)

    async def about_sheets(self, request: Request) -> Response:
        job = await self._job(request, SHEET_JOBS)
        mask = job.arguments.pop("mask", None)
        return await self._run(request, job, None if mask is None else self._upload(str(mask)))

    def _upload(self, id: str) -> Upload:
        if (upload := self._uploads.get(id)) is None:
            raise HTTPException(410, "the server no longer has this picture. Send it again")
        return upload

    async def _job(self, request: Request, names: dict[str, str]) -> Job:
        if (name := request.path_params["job"]) not in names:
            raise HTTPException(404, f"there is no such job; there are {', '.join(names)}")
        try:
            arguments = json.loads(await _body(request, self._limits.request_bytes) or b"{}")
        except (ValueError, RecursionError):
            arguments = None
        if not isinstance(arguments, dict):
            raise HTTPException(400, "the request's body must be a JSON object")
        return Job(name, arguments)

    async def _run(self, request: Request, job: Job, upload: Upload | None) -> Response:
        """The job's reply. The work ends as soon as nobody waits for it."""
        call = Call(job, upload, self._limits.seconds)
        work = asyncio.get_running_loop().run_in_executor(self._threads, self._reply, call)
        left = asyncio.ensure_future(request.receive())  # After the body, only a disconnection comes.
        tasks: list[asyncio.Future[Any]] = [work, left]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            reply = work.result() if work.done() else Reply(b"", status=_NOBODY_LISTENS)
        finally:
            left.cancel()
            self._workers.cancel(call)
        return Response(reply.content, reply.status, reply.headers, reply.media_type)

    def _reply(self, call: Call) -> Reply:
        try:
            reply: Reply = self._workers.run(call)
            return reply
        except NoReplyError as fate:
            if fate.late:
                advice = "Try a smaller maze, or the mazeimg command, which has no time limit"
                return Reply.of_error(504, f"this took more than {call.timeout:g} seconds. {advice}")
            return Reply.of_error(500, "the process that worked on this ended, perhaps for lack of memory")
        finally:
            self._workers.start_spare()


async def _body(request: Request, most: int) -> bytes:
    """Refuses a body of more than `most` bytes before reading it, where it says how long it is."""
    too_large = HTTPException(
        413, f"this is past the page's limit of {most / _MB:g} MB. The mazeimg command takes larger files"
    )
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    content = bytearray()
    try:
        async for chunk in request.stream():
            content += chunk
            if len(content) > most:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(_NOBODY_LISTENS, "the request broke off") from None
    return bytes(content)


async def _refusal(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return JSONResponse({"status": "error", "message": error.detail}, error.status_code, error.headers)


def create(access: Access, limits: Limits) -> Starlette:
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text, which no browser runs.
    api = _Api(limits)
    calls = [
        Route("/pictures", api.add, methods=["POST"]),
        Route("/pictures/{id}", api.picture, methods=["GET", "DELETE"]),
        Route("/pictures/{id}/{job}", api.about_picture, methods=["POST"]),
        Route("/sheets/{job}", api.about_sheets, methods=["POST"]),
    ]
    return Starlette(
        routes=[  # With a router of its own, a wrong method on the API never falls through to the files.
            Mount("/api", routes=calls),
            Mount("/", StaticFiles(packages=[(__package__, "static")], html=True)),
        ],
        middleware=[Middleware(Guard, access)],
        exception_handlers={HTTPException: _refusal},
        lifespan=api.lifespan,
    )
