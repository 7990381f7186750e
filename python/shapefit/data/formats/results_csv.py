"""The wide CSV that shapefit writes."""

import csv
import math
from collections.abc import Iterable, Sequence
from typing import TextIO

import numpy as np

from shapefit import _core
from shapefit._types import Floats
from shapefit.data.annotations import OUR_VIEW, Box, Names, Record, names_or_numbers
from shapefit.data.table import to_cell
from shapefit.data.text import decimal
from shapefit.results import Fit

VIEW = OUR_VIEW
BOX_COLUMNS = ("x0", "y0", "x1", "y1")
OBJECT_COLUMNS = ("image", "id", "category", "scale", *BOX_COLUMNS, "image_width", "image_height")


class PointTable:
    """Writes a row for each object: the caller's cells, any fit's figures, then the points."""

    def __init__(self, stream: TextIO, leading: Sequence[str], names: Sequence[str]) -> None:
        self._stream, self._leading, self._names = stream, leading, names
        self._cells = csv.writer(self)
        self._has_header, self._numbers = False, ""

    def add(self, cells: Sequence[object], points: Floats, fit: Fit | None) -> None:
        self._write_header(fit)
        figures: list[str] = []
        if fit is None:
            self._numbers = "".join(f",{decimal(v)}" for v in points.ravel().tolist()).replace(
                "nan", ""
            )
        else:
            figures = [_rounded(fit.score), to_cell(fit.error or "")]
            if fit.confidence is not None and fit.point_confidence is not None:
                figures.insert(1, _rounded(fit.confidence))
                points = np.concatenate((points, fit.point_confidence[:, None]), 1)
            self._numbers = _core.csv_cells(points)
        self._cells.writerow([*cells, "down", *figures])

    def write(self, line: str) -> None:
        """Takes each row from the CSV writer, which would be slow on the numbers."""
        self._stream.write(f"{line[:-2]}{self._numbers}\r\n")

    def end(self) -> None:
        self._write_header(None)

    def _write_header(self, fit: Fit | None) -> None:
        if self._has_header:
            return
        confidence = ["confidence"] * (fit is not None and fit.confidence is not None)
        figures = [] if fit is None else ["score", *confidence, "error"]
        parts = ["x", "y", *confidence]
        points = [to_cell(f"{name}_{part}") for name in self._names for part in parts]
        self._cells.writerow([*self._leading, "y_axis", *figures, *points])
        self._has_header = True


def write(stream: TextIO, records: Iterable[Record], names: Names, landmarks: int) -> None:
    table = PointTable(stream, OBJECT_COLUMNS, names_or_numbers(names, landmarks))
    for record in records:
        table.add(object_cells(record), record.points, record.fit)
    table.end()


def object_cells(record: Record) -> list[object]:
    return [
        *map(to_cell, (record.image, record.id, record.category)),
        "" if record.scale is None else decimal(record.scale),
        *box_cells(record.boxes[0] if record.boxes else None),
        *(record.size or ("", "")),
    ]


def box_cells(box: Box | None) -> list[str]:
    return list(map(decimal, box)) if box else [""] * 4


def _rounded(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.3f}"
