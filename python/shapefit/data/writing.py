"""Writes annotations and results, in the formats that go back into labelling tools."""

import csv
import json
import os
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import TextIO

import numpy as np

from shapefit._checks import check_choice
from shapefit._files import growing, replacing
from shapefit._types import PathLike
from shapefit.data.annotations import OUR_VIEW, Names, Record, View
from shapefit.data.dataset import Dataset
from shapefit.data.formats import coco, dlib_xml, pts, results_csv, tps
from shapefit.data.locating import name_from
from shapefit.data.sidecars import NAMES, OBJECTS
from shapefit.data.table import to_cell
from shapefit.data.text import folded, one_line
from shapefit.data.views import in_view

VIEWS = {
    "csv": results_csv.VIEW,
    "tps": tps.VIEW,
    "dlib": dlib_xml.VIEW,
    "coco": coco.VIEW,
    "pts": pts.VIEW,
}
_WRITERS = {"csv": results_csv.write, "tps": tps.write, "dlib": dlib_xml.write, "coco": coco.write}
_BY_SUFFIX = {".csv": "csv", ".tps": "tps", ".xml": "dlib", ".json": "coco", ".pts": "pts"}
_BUFFER_BYTES = 2**18
_FLUSH_SECONDS = 0.02


def format_of(path: Path, given: str | None) -> str:
    check_choice("format", given, None, *VIEWS)
    if given is None and path.suffix.lower() not in _BY_SUFFIX:
        raise ValueError(
            f"{path} must end in one of {', '.join(_BY_SUFFIX)}; "
            "or give --format, such as pts for a folder of .pts files"
        )
    return given or _BY_SUFFIX[path.suffix.lower()]


def is_folder(path: Path, kind: str) -> bool:
    return kind == "pts" and path.suffix.lower() != ".pts"


def view_for(kind: str, exif: str | None) -> View:
    return VIEWS[kind] if exif is None else View(VIEWS[kind].y_axis, exif == "apply")


def write_records(
    path: Path, kind: str, records: Iterable[Record], names: Names, landmarks: int, *, live: bool
) -> None:
    """The records are in the format's view. A ``live`` file can be read while it grows."""
    records = _named_from(path if is_folder(path, kind) else path.parent, records)
    if is_folder(path, kind):
        return _write_pts_folder(path, records, names)
    with (
        (growing if live else replacing)(path) as file,
        file.open("w", _BUFFER_BYTES, newline="", encoding="utf-8", errors="replace") as stream,
    ):
        records = _flushing(stream, records) if live else records
        if kind != "pts":
            return write_stream(stream, kind, records, names, landmarks)
        for index, record in enumerate(records):
            if index > 0:
                raise ValueError(f"{path} can hold one object; give a folder, with --format pts")
            stream.write(pts.as_text(record.points))


def write_stream(
    stream: TextIO, kind: str, records: Iterable[Record], names: Names, landmarks: int
) -> None:
    _WRITERS[kind](stream, records, names, landmarks)


def _flushing(stream: TextIO, records: Iterable[Record]) -> Iterator[Record]:
    """Time earns flushes, so slow fits show at once, even in bursts, and quick ones seldom wait."""
    due = time.monotonic()
    for record in records:
        yield record
        if time.monotonic() >= due:
            stream.flush()
            due += _FLUSH_SECONDS


def _named_from(folder: Path, records: Iterable[Record]) -> Iterator[Record]:
    """Tools look for a picture from the folder of its annotations."""
    folder = folder.resolve()
    prefixes: dict[str, str] = {}
    for record in records:
        if record.path is not None:
            home, name = os.path.split(record.path)
            if home not in prefixes:
                prefixes[home] = f"{name_from(folder, Path(home).resolve())}/".removeprefix("./")
            record.image = prefixes[home] + name
        yield record


def _write_pts_folder(folder: Path, records: Iterable[Record], names: Names) -> None:
    """``objects.csv`` holds what a ``.pts`` file cannot. Nothing in the folder is replaced."""
    folder.mkdir(exist_ok=True)
    taken: dict[str, int] = {}
    with (folder / OBJECTS).open("x", newline="", encoding="utf-8", errors="replace") as stream:
        if names:
            with (folder / NAMES).open("x", encoding="utf-8") as listing:
                json.dump(names, listing)
        table = csv.writer(stream)
        table.writerow(["pts", *results_csv.OBJECT_COLUMNS, "confidence"])
        for record in filter(lambda record: record.is_labelled, records):
            name = stem = (
                one_line(PureWindowsPath(record.image or record.id).stem).lstrip(".") or "0"
            )
            while folded(name) in taken:
                taken[folded(stem)] += 1
                name = f"{stem}_{taken[folded(stem)]}"
            taken[folded(name)] = 1
            with (folder / f"{name}.pts").open("x", encoding="utf-8") as file:
                file.write(pts.as_text(record.points))
            confidence = record.fit.confidence if record.fit else None
            rounded = "" if confidence is None else f"{confidence:.3f}"
            table.writerow([to_cell(f"{name}.pts"), *results_csv.object_cells(record), rounded])


def write_dataset(path: PathLike, data: Dataset, *, format: str | None = None) -> None:
    """Write a dataset whose images are files. Each shape keeps its first box.

    ``format`` is ``"csv"``, ``"tps"``, ``"dlib"``, ``"coco"``, or ``"pts"`` for a folder. By
    default, it follows the suffix: ``.csv``, ``.tps``, ``.xml`` or ``.json``.
    """
    if not isinstance(data, Dataset):
        raise TypeError(f"data must be a Dataset, not {type(data).__name__}")
    kind, records = format_of(Path(path), format), []
    for index, (image, shape) in enumerate(zip(data.images, data.shapes, strict=True)):
        if not isinstance(image, Path):
            raise ValueError(f"{data.label(index)} is an array, but annotations name image files")
        boxes = [] if data.boxes is None else data.boxes[index].tolist()
        record = Record(image.name, points=shape, path=image)
        record = replace(record, boxes=tuple(tuple(box) for box in boxes if not np.isnan(box[0])))
        records.append(in_view(record, OUR_VIEW, VIEWS[kind]))
    write_records(Path(path), kind, records, data.names, data.shapes.shape[1], live=False)
