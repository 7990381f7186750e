"""The model file: an uncompressed ZIP of ``model.json`` and raw arrays. See docs/formats.md.

A model's parts are nested dataclasses, whose annotations say how each field is stored.
"""

import dataclasses
import json
import typing
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import UnionType
from typing import Any

import numpy as np

from shapefit._files import replacing
from shapefit._types import Floats, Ints, PathLike

FORMAT_VERSION = 1
MAX_FILE_BYTES = 256 * 2**20

_HEADER = "model.json"
_MAX_HEADER_BYTES = 4 * 2**20
_DTYPES = {Floats: ("<f2", "<f4", "<f8"), Ints: ("<i4",)}


def write(path: PathLike, kind: str, names: tuple[str, ...] | None, parts: object) -> None:
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        header = {
            "format": "shapefit",
            "version": FORMAT_VERSION,
            "kind": kind,
            "names": names,
            "parts": _encode(archive, "parts", parts, type(parts)),
        }
        _add(archive, _HEADER, json.dumps(header, indent=1).encode())


def _add(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    # A bare ZipInfo has a fixed date, so that equal models give equal files.
    archive.writestr(zipfile.ZipInfo(name), content)


def _encode(archive: zipfile.ZipFile, name: str, value: Any, annotation: Any) -> Any:
    if isinstance(annotation, UnionType):  # X | None
        return None if value is None else _encode(archive, name, value, annotation.__args__[0])
    if annotation in _DTYPES:
        dtype = value.dtype.newbyteorder("<")
        _add(archive, name, value.astype(dtype).tobytes())
        return {"dtype": dtype.str, "shape": value.shape}
    if typing.get_origin(annotation) is tuple:
        item_type = typing.get_args(annotation)[0]
        return [_encode(archive, f"{name}/{i}", item, item_type) for i, item in enumerate(value)]
    if dataclasses.is_dataclass(annotation):
        return {
            field.name: _encode(
                archive, f"{name}/{field.name}", getattr(value, field.name), field.type
            )
            for field in dataclasses.fields(annotation)
        }
    return annotation(value)


class Contents:
    """An open model file whose format and version are known to be readable."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        members = archive.infolist()
        if any(member.compress_type != zipfile.ZIP_STORED for member in members):
            raise ValueError("it has compressed members")
        if sum(member.file_size for member in members) > MAX_FILE_BYTES:
            raise ValueError(f"its members are over the limit of {MAX_FILE_BYTES // 2**20} MB")
        if archive.getinfo(_HEADER).file_size > _MAX_HEADER_BYTES:
            raise ValueError(f"{_HEADER} is over the limit of {_MAX_HEADER_BYTES // 2**20} MB")
        self._header = json.loads(archive.read(_HEADER))
        if self._header["format"] != "shapefit":
            raise ValueError("it is in another format")
        if self._header["version"] != FORMAT_VERSION:
            raise ValueError(
                f"it has format version {self._header['version']!r}, but this shapefit reads "
                f"version {FORMAT_VERSION}; a later release may open it"
            )
        self.kind = self._header["kind"]
        self.names = self._header["names"]

    def parts(self, parts_type: type) -> Any:
        return self._decode("parts", self._header["parts"], parts_type)

    def _decode(self, name: str, value: Any, annotation: Any) -> Any:
        if isinstance(annotation, UnionType):
            return None if value is None else self._decode(name, value, annotation.__args__[0])
        if annotation in _DTYPES:
            if value["dtype"] not in _DTYPES[annotation]:
                raise ValueError(f"{name} has the type {value['dtype']!r}")
            array = np.frombuffer(self._archive.read(name), value["dtype"]).reshape(value["shape"])
            if not (np.abs(array) < np.float32(1e12)).all():
                raise ValueError(f"{name} has values that are not finite, or absurdly large")
            return array
        if typing.get_origin(annotation) is tuple:
            item_type = typing.get_args(annotation)[0]
            return tuple(
                self._decode(f"{name}/{i}", item, item_type) for i, item in enumerate(value)
            )
        if isinstance(annotation, type) and dataclasses.is_dataclass(annotation):
            fields = {
                field.name: self._decode(f"{name}/{field.name}", value[field.name], field.type)
                for field in dataclasses.fields(annotation)
            }
            return annotation(**fields)
        if type(value) is not annotation or not (annotation is str or abs(value) < 2**31):
            raise ValueError(f"{name} is {value!r}, but must be a moderate {annotation.__name__}")
        return value


@contextmanager
def reading(path: PathLike) -> Iterator[Contents]:
    """Open a model file. What is wrong with it, here or in the block, becomes a ValueError."""
    with Path(path).open("rb") as file:
        try:
            if Path(path).stat().st_size > MAX_FILE_BYTES:
                raise ValueError(f"it is over the limit of {MAX_FILE_BYTES // 2**20} MB")
            with zipfile.ZipFile(file) as archive:
                yield Contents(archive)
        except (
            zipfile.BadZipFile,
            ArithmeticError,
            EOFError,
            LookupError,
            OSError,
            RuntimeError,
            TypeError,
            ValueError,
        ) as error:
            cause = str(error)
            if isinstance(error, KeyError):
                cause = f"it lacks an entry ({error})"
            elif isinstance(error, TypeError):
                cause = "an entry has the wrong type or shape"
            raise ValueError(
                f"{path} is damaged or is not a shapefit model that can be opened: {cause:.200}"
            ) from error
