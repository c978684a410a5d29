"""Maps with a specification: Moving AI's, ROS's, a micromouse's, and NumPy's arrays."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import FileError, UsageError
from mazeimg.core.picture import Array, Picture, channel, grey_palette
from mazeimg.core.typed import Typed, among
from mazeimg.loading import arrays

_MOVING_AI = re.compile(r"(?i)\s*type[ \t]+\w+\s+((?:(?:height|width)[ \t]+[0-9]{1,9}\s+){2})map[ \t]*\n")
_TERRAIN, _OBSTACLES = ".GS", "@OTW"
"""Moving AI: ground and swamp; out of bounds, trees, and water, which can't be entered from the ground."""

_LONGEST_YAML = 1 << 16
_FREE, _OCCUPIED, _UNKNOWN = ".#?"
_SAVED_GREYS = (0, 205, 254)
"""What ROS's map_saver writes for occupied, unknown and free."""
_SAVED_THRESHOLDS = {"free_thresh": 0.196, "occupied_thresh": 0.65}


def from_binary(content: bytes) -> Picture | None:
    """A `.npy` or a `.maz`. Raises FileError for a spreadsheet."""
    if content.startswith(b"\x93NUMPY"):
        try:
            return replace(arrays.from_saved(np.load(io.BytesIO(content), allow_pickle=False)), format="NPY")
        except UsageError as error:
            raise FileError(str(error)) from None
        except Exception as error:  # NumPy's parser of headers lets many kinds through.
            raise FileError(f"it is a damaged .npy, or holds Python objects ({str(error)[:80]})") from None
    zipped = content.startswith(b"PK") and re.search(
        rb"xl/work|opendocument\.spreadsheet|Index/Tables", content
    )
    if zipped or (content.startswith(b"\xd0\xcf\x11\xe0") and "Workbook".encode("utf-16-le") in content):
        raise FileError("it is a spreadsheet. Save the sheet as CSV, and give that file")
    return _from_maz(content)


def _from_maz(content: bytes) -> Picture | None:
    """A byte for each room, up the columns from the bottom left. Bits 0 to 3 are N, E, S and W."""
    side = math.isqrt(len(content))
    if side * side != len(content):
        return None
    from mazeimg.loading.text import rooms

    if side not in rooms.MOUSE_SIDES:
        return None
    walls = rooms.as_in_maz(np.frombuffer(content, np.uint8).reshape(side, side))
    odd = rooms.disagreements(walls)
    closed = rooms.rim_share(walls) > 0.9
    if not closed or odd.sum() > side:
        return None
    picture = replace(rooms.for_mouse(walls), format="MAZ")
    if not odd.any():
        return picture
    y, x = (2 * np.argwhere(odd)[0] + 1).tolist()
    message = f"only one side has the wall beside the room at {x},{y}, which was kept; --clear opens it"
    return replace(picture, doubts=(Doubt("symbols", message, (x, y)),))


def from_moving_ai(text: str) -> Picture | None:
    """A `.map` of the Moving AI benchmarks: four lines of header, then a character for each cell."""
    if (header := _MOVING_AI.match(text)) is None:
        return None
    sizes = dict(re.findall(r"(\w+)\s+(\d+)", header[1].lower()))
    height, width = int(sizes.get("height", 0)), int(sizes.get("width", 0))
    body = enumerate(text[header.end() :].split("\n"), header[0].count("\n") + 1)
    rows = {number: line.strip() for number, line in body if line.strip()}
    if len(rows) != height or not width or not height:
        raise FileError(f"its header gives {width}x{height} cells, but {len(rows):,} rows follow")
    for number, row in rows.items():
        if odd := re.search(f"[^{_TERRAIN}{_OBSTACLES}]", row):
            raise FileError(
                f"line {number}, column {odd.start() + 1} holds {odd[0]!r}, "
                f"but a Moving AI map has only {' '.join(_TERRAIN + _OBSTACLES)}"
            )
        if len(row) != width:
            raise FileError(
                f"line {number} ends at column {len(row)}, but the header gives a width of {width}"
            )
    symbols = np.array(list(rows.values())).view("U1").reshape(height, width)
    typed = Typed(symbols, tuple(rows), walls=frozenset(_OBSTACLES))
    floor = among(symbols, _TERRAIN).view(np.uint8)
    return Picture(floor, grey_palette(2), "grid", "Moving AI", typed, notes=("a Moving AI map",))


def from_ros(text: str, folder: Path | None, decode: Callable[[bytes], Picture | None]) -> Picture | None:
    """A ROS `map.yaml` with the image that it names. Without a `folder` it may not lead to any file."""
    keys = set(re.findall(r"""\b(image|resolution|free_thresh)["']?[ \t]*:""", text[:_LONGEST_YAML]))
    if "image" not in keys or len(keys) < 2 or len(text) > _LONGEST_YAML:
        return None
    import yaml

    try:
        fields = yaml.load(text, yaml.BaseLoader)  # It makes only strings, lists and dictionaries.
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise FileError(
            f"it is a ROS map whose YAML is broken: {' '.join(str(error).split())[:200]}"
        ) from None
    if not isinstance(fields, dict) or not isinstance(name := fields.get("image"), str):
        return None
    if folder is None:
        raise FileError(
            "a ROS map's image lies beside it: give the path of the YAML file, or the image itself"
        )
    try:
        image = decode((folder / name).read_bytes()) if (folder / name).is_file() else None
    except (OSError, ValueError, FileError) as error:
        raise FileError(f"its image {name!r}: {getattr(error, 'strerror', None) or error}") from None
    if image is None:
        raise FileError(f"its image {name!r} is missing, or is no picture")
    return _occupancy(image, fields, f"a ROS map of {name}")


def as_saved_by_ros(picture: Picture) -> Picture:
    """A grey image with map_saver's three values and no other is a map, even without its YAML file."""
    if picture.mode != "L" or picture.data.ndim != 2 or picture.data[0, 0] not in _SAVED_GREYS:
        return picture
    for rows in (picture.data[:: len(picture.data) // 8 + 1], picture.data):
        if not np.isin(rows, _SAVED_GREYS, kind="sort").all():
            return picture
    if not all((picture.data == grey).any() for grey in _SAVED_GREYS[1:]):
        return picture
    return _occupancy(picture, _SAVED_THRESHOLDS, "a ROS map, by its three greys")


def _occupancy(image: Picture, fields: dict[str, Any], what: str) -> Picture:
    """Each pixel as free, occupied or unknown, by the rules of ROS's map_server."""
    free, occupied = (_threshold(fields, key) for key in _SAVED_THRESHOLDS)
    mode, negate = (
        str(_scalar(fields, key, default)).lower() for key, default in (("mode", "trinary"), ("negate", 0))
    )
    if mode not in ("trinary", "scale", "raw") or negate not in ("0", "1", "false", "true"):
        raise FileError(
            f"a ROS map's mode is trinary, scale or raw, and its negate 0 or 1, not {mode!r} and {negate!r}"
        )

    def kinds(colours: Array) -> Array:
        white = np.iinfo(colours.dtype).max
        shade = colours[..., :3].mean(axis=-1) / white
        chance = shade if negate in ("1", "true") else 1 - shade
        known = channel(colours, "a") == white
        if mode == "raw":  # The value is the chance in percent.
            chance = (shade * 255).round() / 100
            known &= chance <= 1
        return np.select([known & (chance > occupied), known & (chance < free)], [_OCCUPIED, _FREE], _UNKNOWN)

    symbols = kinds(image.data) if image.palette is None else kinds(image.palette).take(image.data)
    typed = Typed(symbols, walls=frozenset((_OCCUPIED, _UNKNOWN)), pictured=True)
    note = f"{what}: {_FREE!r} is free, {_OCCUPIED!r} occupied and {_UNKNOWN!r} unknown; points are pixels"
    doubts = image.doubts
    if image.mode == "L" and (unseen := (image.data == _SAVED_GREYS[1]) & (symbols == _FREE)).any():
        y, x = divmod(int(unseen.argmax()), image.size[0])
        message = f"free_thresh {free:g} makes floor of grey 205, map_saver's unknown; 0.196 keeps it out"
        doubts += (Doubt("symbols", message, (x, y)),)
    return replace(image, typed=typed, notes=(*image.notes, note), doubts=doubts)


def _scalar(fields: dict[str, Any], key: str, default: Any) -> Any:
    value = fields.get(key, default)
    return "a list" if isinstance(value, list | dict) else value


def _threshold(fields: dict[str, Any], key: str) -> float:
    try:
        if 0 <= (value := float(_scalar(fields, key, ""))) <= 1:
            return value
    except ValueError:
        pass
    raise FileError(f"a ROS map needs {key}, a number from 0 to 1 such as {_SAVED_THRESHOLDS[key]}")
