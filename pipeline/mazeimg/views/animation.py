"""A playback as an animated GIF, PNG or WebP."""

from __future__ import annotations

import io
from typing import Any

from PIL import Image

from mazeimg.core.errors import FileError, memory_guard, one_of
from mazeimg.views.playback import Playback, Scene
from mazeimg.views.viewport import Viewport

SUFFIXES = {".gif": "GIF", ".png": "PNG", ".apng": "PNG", ".webp": "WEBP"}
MAX_FRAMES = 100
MAX_SIDE = 900

_SETTINGS: dict[str, dict[str, Any]] = {
    "GIF": {"optimize": True},
    "PNG": {"compress_level": 3},
    "WEBP": {"lossless": True, "method": 0, "quality": 20},
}


def encode(playback: Playback, suffix: str) -> bytes:
    """The content of a file with one of the SUFFIXES. It loops, and rests on its last frame."""
    one_of("the ending of --animate", suffix.lower(), SUFFIXES)
    kind, buffer = SUFFIXES[suffix.lower()], io.BytesIO()
    with memory_guard():
        scene = Scene(playback, Viewport.whole(playback.backdrop.size, (MAX_SIDE, MAX_SIDE)))
        palette = _palette(scene)
        frames = [
            scene.image(moment).quantize(palette=palette, dither=Image.Dither.NONE)
            for moment in playback.moments(MAX_FRAMES)
        ]
        pause = 10 * min(600 // len(frames), 20)  # GIF counts in hundredths of a second.
        timing = {"duration": [pause] * (len(frames) - 1) + [2000], "loop": 0}
        try:
            frames[0].save(buffer, kind, save_all=True, append_images=frames[1:], **timing, **_SETTINGS[kind])
        except (KeyError, OSError) as error:
            raise FileError(f"Pillow can't write {kind} here ({error}). Give --animate a .gif name") from None
    return buffer.getvalue()


def _palette(scene: Scene) -> Image.Image:
    """One palette for all frames, so that nothing flickers and only what changes is stored."""
    colours = b"".join(bytes.fromhex(colour[1:]) for colour in scene.colours.values())
    for moment in (0, 1):
        reduced = scene.image(moment).quantize(48, Image.Quantize.FASTOCTREE)
        colours += bytes(reduced.getpalette() or [])[: 3 * 48]
    palette = Image.new("P", (1, 1))
    palette.putpalette(colours)
    return palette
