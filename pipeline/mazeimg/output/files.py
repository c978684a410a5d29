"""Writing files: whole or not at all, and never over an input."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from mazeimg.core.errors import FileError, UsageError
from mazeimg.output.pictures import LOSSLESS, PICTURES, encode

__all__ = [
    "LOSSLESS",
    "PARTIAL",
    "PICTURES",
    "Content",
    "check_suffix",
    "encode",
    "is_standard",
    "write",
    "write_all",
]

PARTIAL = ".mazeimg-part"
"""The ending of a file that is still being written."""

Content = bytes | Iterable[bytes]

_STANDARD_OUTPUT, _STANDARD_ERROR = 1, 2
_DESCRIPTORS = ("/dev/std", "/dev/fd/", "/proc/self/fd/")
"""How the names of a process's open files begin."""


def check_suffix(path: Path, suffixes: Iterable[str], flag: str) -> str:
    """The path's ending in lower case, which must be one of `suffixes`. A pipe needs none."""
    allowed = list(suffixes)
    if path.suffix.lower() in allowed:
        return path.suffix.lower()
    if not path.suffix and _is_stream(path):
        return ".png" if ".png" in allowed else allowed[0]
    raise UsageError(f"{flag} {path}: the name must end in one of {', '.join(allowed)}")


def _is_stream(path: Path) -> bool:
    """Whether the path is a device, a pipe or an open file, none of which can be replaced."""
    special = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return special or str(path).startswith(_DESCRIPTORS)


def is_standard(name: str | Path, descriptor: int = _STANDARD_OUTPUT) -> bool:
    """Whether the name is that of standard output, as /dev/stdout is."""
    with suppress(OSError, ValueError):
        return str(name).startswith(_DESCRIPTORS) and os.path.samestat(os.stat(name), os.fstat(descriptor))
    return False


def write(path: Path, content: Content, inputs: Iterable[object] = ()) -> None:
    write_all({path: content}, inputs)


def write_all(contents: Mapping[Path, Content], inputs: Iterable[object] = ()) -> None:
    """Write each file beside its place, and move them all in once every one is complete."""
    sources = [source for source in inputs if isinstance(source, str | os.PathLike)]
    staged: dict[Path, Path] = {}
    path = Path()
    try:
        for path in contents:
            _check(path, sources)
        for path in sorted(contents, key=_is_stream):  # What went into a stream can't be taken back.
            if _is_stream(path):
                file = _open_stream(path)
            else:
                place = Path(os.path.realpath(path))
                place.parent.mkdir(parents=True, exist_ok=True)
                partial = place.with_name(f".{os.urandom(6).hex()}{PARTIAL}")
                staged[partial] = place
                file = _open_like(partial, place)
            with file:
                file.writelines([content] if isinstance(content := contents[path], bytes) else content)
        for partial, path in staged.items():
            partial.replace(path)
    except BrokenPipeError:
        raise
    except OSError as error:
        in_the_way = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a file is in the way of its folder" if in_the_way else error.strerror or error
        raise FileError(f"can't write {path}: {cause}. Choose another place with -o or --out-dir") from None
    finally:
        for partial in staged:
            with suppress(OSError):
                partial.unlink()


def _check(path: Path, sources: list[Any]) -> None:
    if "\0" in str(path):
        raise FileError(f"can't write {str(path)!r}: no name may hold a zero byte")
    if path.is_dir():
        raise FileError(f"can't write {path}: it is a folder. Give a file's name")
    if path.is_file():
        if any(os.path.exists(source) and path.samefile(source) for source in sources):
            raise FileError(f"won't write {path}: it is the input. Choose another name with -o")
        if not _is_stream(path) and not os.access(path, os.W_OK):  # Moving over it would not ask.
            raise PermissionError(errno.EACCES, "it is read-only")


def _open_stream(path: Path) -> IO[bytes]:
    """Our own output is not opened afresh, which would lose its place in a file, and fails for a socket."""
    for descriptor in (_STANDARD_OUTPUT, _STANDARD_ERROR):
        if is_standard(path, descriptor):
            return open(descriptor, "wb", closefd=False)
    return path.open("ab" if path.is_file() else "wb")


def _open_like(partial: Path, place: Path) -> IO[bytes]:
    """A new file that is never more open to others than the one that it will replace."""
    try:
        old = place.stat()
    except FileNotFoundError:
        return partial.open("xb")
    file = open(partial, "xb", opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
    for owner in (-1, old.st_uid):  # Anyone may keep the group, and only root the owner.
        with suppress(OSError, AttributeError):
            os.chown(partial, owner, old.st_gid)
    with suppress(OSError):  # Not every file system has modes.
        partial.chmod(stat.S_IMODE(old.st_mode) & 0o777)
    return file
