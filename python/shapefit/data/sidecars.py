"""The small files beside annotations, which hold what their format cannot."""

import os
from dataclasses import replace
from pathlib import Path

from shapefit._types import Ints
from shapefit.data.annotations import Annotations, Record
from shapefit.data.dataset import checked_mirror, checked_names
from shapefit.data.formats import plain_csv
from shapefit.data.table import find_table, from_cell
from shapefit.data.text import at, read_json, read_text

BOXES, OBJECTS, MIRROR, NAMES = SIDECARS = "boxes.csv", "objects.csv", "mirror.json", "names.json"

_MAX_LIST_BYTES = 2**20


def find_file(folder: Path, name: str) -> Path | None:
    """The file of that name in any letter case."""
    names = os.listdir(folder) if os.access(folder, os.R_OK) else []  # noqa: PTH208
    return min((folder / found for found in names if found.lower() == name), default=None)


def add_sidecars(annotations: Annotations) -> None:
    """The names, the file of boxes, and for ``.pts`` files what ``objects.csv`` says of each."""
    if annotations.names is None and (file := _find_list(annotations, NAMES)):
        with at(file.name):
            names = read_json(file, _MAX_LIST_BYTES)
            annotations.names = checked_names(names, annotations.landmarks)
    if annotations.source.is_dir() and (file := find_file(annotations.source, BOXES)):
        annotations.box_file = file
        annotations.files.append(file)
    is_pts_folder = annotations.format == "pts" and annotations.source.is_dir()
    if is_pts_folder and (file := find_file(annotations.source, OBJECTS)):
        annotations.files.append(file)
        with at(file.name):
            listed = _read_objects(file)
        by_file = {record.place: record for record in annotations.records}
        annotations.records = [
            replace(record, place=name, points=by_file.pop(name).points)
            for name, record in listed.items()
            if name in by_file
        ] + list(by_file.values())


def read_mirror(annotations: Annotations) -> Ints | None:
    file = _find_list(annotations, MIRROR)
    if file is None:
        return None
    with at(file):
        return checked_mirror(read_json(file, _MAX_LIST_BYTES), annotations.landmarks)


def _find_list(annotations: Annotations, name: str) -> Path | None:
    source = annotations.source.resolve()
    folders = [source, source.parent] if source.is_dir() else [source.parent]
    file = next(filter(None, (find_file(folder, name) for folder in folders)), None)
    annotations.files += filter(None, [file])
    return file


def _read_objects(file: Path) -> dict[str, Record]:
    table = find_table(read_text(file), lambda cells: {"pts", "image"} <= set(cells))
    if table is None:
        raise ValueError("it needs a header with the columns pts and image")
    header, rows = table[0], list(table[1])
    column = [cell.casefold() for cell in header].index("pts")
    records = plain_csv.read(header, iter(rows)).records
    return {from_cell(cells[column]): one for (_, cells), one in zip(rows, records, strict=True)}
