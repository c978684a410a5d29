"""Writing files: whole or not at all, and never over an input. `destination.py` chooses their names."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from mazeimg.core.errors import FileError, UsageError

PARTIAL = ".mazeimg-part"
"""The ending of a file that is still being written."""

Content = bytes | Iterable[bytes]

_STANDARD_INPUT, _STANDARD_OUTPUT, _STANDARD_ERROR = 0, 1, 2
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


def check_distinct(paths: Mapping[str, Path | None]) -> None:
    """Raise a UsageError where two outputs, which are keyed by their flags, are one file however spelt."""
    seen: dict[str, str] = {}
    for flag, path in paths.items():
        if path is None or _is_stream(path) or "\0" in str(path):
            continue
        # Where names that differ only in case are two files, they are still one on the next machine.
        if (other := seen.setdefault(os.path.realpath(path).casefold(), flag)) != flag:
            raise UsageError(f"{other} and {flag} both name {path}: give each its own file")


def check_writable(paths: Iterable[Path], inputs: Collection[object]) -> None:
    """Raise a FileError where a path is a folder, a read-only file or one of the inputs."""
    for path in paths:
        with explained(path):
            _check(path, inputs)


def is_among(path: Path, inputs: Iterable[object]) -> bool:
    """Whether the file is one of the inputs. Those are paths, `-` for standard input, or open files."""
    for source in inputs:
        with suppress(OSError, ValueError):
            if isinstance(source, str | os.PathLike):
                read = os.stat(_STANDARD_INPUT if source == "-" else source)
            elif hasattr(source, "fileno"):
                read = os.stat(source.fileno())
            else:
                continue
            if os.path.samestat(read, path.stat()):
                return True
    return False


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
    check_writable(contents, list(inputs))
    staged: dict[Path, Path] = {}
    try:
        for path in sorted(contents, key=_is_stream):  # What went into a stream can't be taken back.
            with explained(path), _open(path, staged) as file:
                file.writelines([content] if isinstance(content := contents[path], bytes) else content)
        for partial, path in staged.items():
            with explained(path):
                partial.replace(path)
    finally:
        for partial in staged:
            with suppress(OSError):
                partial.unlink()


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure to write at `path` into a FileError that says what to do."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        in_the_way = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a file is in the way of its folder" if in_the_way else error.strerror or error
        raise FileError(f"can't write {path}: {cause}. Choose another place with -o or --out-dir") from None


def _open(path: Path, staged: dict[Path, Path]) -> IO[bytes]:
    """The stream itself, or else a partial file beside the path, which joins `staged`."""
    if _is_stream(path):
        return _open_stream(path)
    place = Path(os.path.realpath(path))
    place.parent.mkdir(parents=True, exist_ok=True)
    partial = place.with_name(f".{os.urandom(6).hex()}{PARTIAL}")
    staged[partial] = place
    return _open_like(partial, place)


def _check(path: Path, inputs: Collection[object]) -> None:
    if "\0" in str(path):
        raise FileError(f"can't write {str(path)!r}: no name may hold a zero byte")
    if path.is_dir():
        raise FileError(f"can't write {path}: it is a folder. Give a file's name")
    if path.is_file():
        if is_among(path, inputs):
            raise FileError(f"won't write {path}: it is the input, or part of it. Choose another name")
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
