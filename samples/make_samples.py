"""Make samples/maze.png again: `python samples/make_samples.py [FOLDER]`.

It is in the style of level 24 of the Python Challenge: white walls, black corridors, and a ZIP in the red of
every second pixel of the solution.
"""

import io
import sys
import zipfile
from pathlib import Path

import mazeimg

NOTE = """\
You found the way out.

This ZIP lay along the solution of maze.png, in the red channel of every second pixel.
next.bmp is a maze with a message of its own: mazeimg scan next.bmp
"""
MESSAGE = b"Well walked. flag{the_long_way_round}\n"


def archive() -> bytes:
    """Stored, and with fixed dates, so that neither the clock nor the version of zlib changes it."""
    inner = io.BytesIO()
    mazeimg.hide(MESSAGE, seed=24, size=24).save(inner, "BMP")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as file:
        for name, content in (("note.txt", NOTE.encode()), ("next.bmp", inner.getvalue())):
            member = zipfile.ZipInfo(name, (2020, 1, 1, 0, 0, 0))
            member.create_system, member.external_attr = 3, 0o100644 << 16
            file.writestr(member, content)
    return buffer.getvalue()


def main(folder: Path) -> None:
    maze = mazeimg.hide(archive(), seed=24, size=320, raw=True, channels="r", offset=1, step=2)
    folder.mkdir(parents=True, exist_ok=True)
    maze.convert("RGBA").save(folder / "maze.png", optimize=True)
    print(f"wrote {folder / 'maze.png'}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
