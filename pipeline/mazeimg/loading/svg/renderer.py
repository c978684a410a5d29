"""resvg in a process of its own, where a file that crashes it, or keeps it busy for ever, harms nothing else.

This file is also that process's script, so it imports nothing of ours.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

_SECONDS, _SECONDS_PER_MEGABYTE, _SECONDS_PER_MEGAPIXEL = 5, 2, 0.5
"""The processor time allowed: several times what an ordinary drawing of that size takes."""
_BYTES, _BYTES_PER_BYTE, _BYTES_PER_PIXEL = 2 << 30, 100, 24
"""The memory allowed: the parsed tree, and the picture with a few layers and its PNG."""
_WAIT_PER_SECOND = 10
"""Where the system can't limit processor time, the clock does, with room for a busy machine."""
_STACK = 128 << 20
"""resvg recurses once for each level of nesting, and outgrows an ordinary stack."""
_REFUSED = 3


class TooCostlyError(Exception):
    """The renderer ran out of time, memory or room for elements."""


def render(library: Any, svg: bytes, pixels: int, **settings: Any) -> bytes:
    """The PNG of about that many pixels. What resvg refuses raises a ValueError."""
    seconds = round(_SECONDS + (_SECONDS_PER_MEGABYTE * len(svg) + _SECONDS_PER_MEGAPIXEL * pixels) / 1e6)
    memory = _BYTES + _BYTES_PER_BYTE * len(svg) + _BYTES_PER_PIXEL * pixels
    home = os.path.dirname(os.path.dirname(library.__file__))
    command = [sys.executable, "-I", "-S", __file__, json.dumps([home, seconds, memory, settings])]
    with suppress(subprocess.TimeoutExpired):
        done = subprocess.run(command, input=svg, capture_output=True, timeout=seconds * _WAIT_PER_SECOND)
        if done.returncode == _REFUSED and b"nodes limit" in done.stdout:
            raise TooCostlyError("a million elements, or a thousand that use one another in a chain")
        if done.returncode == _REFUSED:
            raise ValueError(done.stdout.decode(errors="replace"))
        if done.returncode == 0 and done.stdout:
            return done.stdout
    raise TooCostlyError(f"{seconds} seconds or {memory / 2**30:.0f} GiB")


def _limit(seconds: int, memory: int) -> None:
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_CPU: seconds, resource.RLIMIT_AS: memory, resource.RLIMIT_CORE: 0}
        for kind, most in limits.items():
            with suppress(ValueError, OSError):  # The limit is lower already.
                resource.setrlimit(kind, (most, most))


def _serve(settings: dict[str, Any]) -> None:
    import resvg_py

    try:
        svg = sys.stdin.buffer.read().decode()
        answer, code = bytes(resvg_py.svg_to_bytes(svg_string=svg, **settings)), 0
    except ValueError as error:
        answer, code = str(error).encode(), _REFUSED
    sys.stdout.buffer.write(answer)
    sys.stdout.flush()
    os._exit(code)


if __name__ == "__main__":
    _home, _seconds, _memory, _settings = json.loads(sys.argv[1])
    sys.path.append(_home)
    _limit(_seconds, _memory)
    threading.stack_size(_STACK)
    threading.Thread(target=_serve, args=[_settings]).start()
