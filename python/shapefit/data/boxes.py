"""``boxes.csv``: the columns ``image, x0, y0, x1, y1``, with a row for each box."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import TypeAlias

from shapefit.data.text import folded, read_text

Box: TypeAlias = tuple[float, ...]

_COLUMNS = ("image", "x0", "y0", "x1", "y1")


def read_boxes(path: Path, images: Sequence[Path]) -> list[list[Box]]:
    """Return each image's boxes. Rows of other images, and rows with no box, are passed over.

    A row names its image by file name, in any letter case and with or without folders. The folders
    matter only between images or rows that share a file name.
    """
    by_name: dict[str, dict[tuple[str, ...], list[Box]]] = {}
    for name, box in _rows(path):
        if not box:
            continue
        parts = PureWindowsPath(name).parts
        by_name.setdefault(folded(parts[-1]), {}).setdefault(parts, []).append(box)
    owners: dict[tuple[str, ...], Path] = {}
    boxes = []
    for image in images:
        entries = by_name.get(folded(image.name), {})
        likeness = {parts: _likeness(parts, image.absolute().parts) for parts in entries}
        best = [parts for parts in entries if likeness[parts] == max(likeness.values())]
        if len({tuple(map(folded, parts)) for parts in best}) > 1:
            raise ValueError(f"{path} has several folders with {image.name}; which is {image}?")
        for parts in best:
            if owners.setdefault(parts, image) != image:
                raise ValueError(
                    f"{path}: {'/'.join(parts)} could be {owners[parts]} or {image}; "
                    "give each of them rows, with its folder"
                )
        boxes.append([box for parts in best for box in entries[parts]])
    return boxes


def _likeness(written: Sequence[str], actual: Sequence[str]) -> int:
    """How many parts of two paths agree, counted from the file name."""
    pairs = zip(reversed(written), reversed(actual), strict=False)
    return [*(folded(a) == folded(b) for a, b in pairs), False].index(False)


def _rows(path: Path) -> list[tuple[str, Box]]:
    text = read_text(path)
    try:
        for delimiter in ",;\t|":
            reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            for cells in reader:
                header = [cell.strip().casefold() for cell in cells]
                if set(_COLUMNS) <= set(header):
                    return [
                        _row(f"{path}, line {reader.line_num}", header, row)
                        for row in reader
                        if "".join(row).strip() and row != cells
                    ]
    except csv.Error as error:
        raise ValueError(f"{path} is not a readable CSV file: {error}") from error
    raise ValueError(f"{path} needs a header with the columns {', '.join(_COLUMNS)}")


def _row(place: str, header: list[str], cells: list[str]) -> tuple[str, Box]:
    if any(header.count(column) > 1 for column in _COLUMNS):
        raise ValueError(f"{place}: the header above names a column twice")
    if "".join(cells[len(header) :]).strip():
        raise ValueError(f"{place}: the row has {len(cells)} cells, but the header {len(header)}")
    record = dict(zip(header, cells, strict=False))
    name, *numbers = (record.get(column, "").strip() for column in _COLUMNS)
    try:
        box = tuple(float(number.replace(",", ".")) for number in numbers) if any(numbers) else ()
    except ValueError:
        raise ValueError(f"{place}: x0, y0, x1, y1 must be numbers, but are {numbers}") from None
    if not PureWindowsPath(name).name:
        raise ValueError(f"{place}: the image's name is missing")
    return name, box
