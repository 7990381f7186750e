"""Writing files so that a failure leaves the old one whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from shapefit._types import PathLike


def check_writable(path: PathLike) -> None:
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: the folder {target.parent} does not exist")
    if target.exists() and not target.is_file():
        raise OSError(f"cannot write {path}: it exists and is not a regular file")
    if not os.access(target.parent, os.W_OK):
        raise PermissionError(f"cannot write {path}: the folder {target.parent} is read-only")


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path beside ``path``, which takes its place if the block succeeds."""
    check_writable(path)
    target = Path(path).resolve()
    temporary = target.with_name(f".shapefit-{os.urandom(8).hex()}{target.suffix}")
    try:
        temporary.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, temporary)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def growing(path: PathLike) -> Iterator[Path]:
    """`replacing`, except that a new file is written in place, and keeps what a failure leaves."""
    check_writable(path)
    if Path(path).exists():
        with replacing(path) as temporary:
            yield temporary
    else:
        yield Path(path)
