"""The wide CSV that shapefit writes."""

import csv
import math
from collections.abc import Iterable, Sequence
from typing import TextIO

import numpy as np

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
        self._cells = csv.writer(stream, lineterminator="\r\n")
        self._template: str | None = None

    def add(self, cells: Sequence[object], points: Floats, fit: Fit | None) -> None:
        template = self._template or self._begin(fit)
        if fit is None:
            figures, values = [], points.ravel().tolist()
        elif fit.confidence is None or fit.point_confidence is None:
            figures, values = [_rounded(fit.score)], points.ravel().tolist()
        else:
            figures = [_rounded(fit.score), _rounded(fit.confidence)]
            values = np.concatenate((points, fit.point_confidence[:, None]), 1).ravel().tolist()
        error = [] if fit is None else [to_cell(fit.error or "")]
        numbers = (template % tuple(values)).replace("nan", "")
        self._cells.writerow([*cells, "down", *figures, *error, *numbers.split(",")])

    def end(self) -> None:
        if self._template is None:
            self._begin(None)

    def _begin(self, fit: Fit | None) -> str:
        confidence = ["confidence"] * (fit is not None and fit.confidence is not None)
        figures = [] if fit is None else ["score", *confidence, "error"]
        points = [
            to_cell(f"{name}_{part}") for name in self._names for part in ["x", "y", *confidence]
        ]
        self._cells.writerow([*self._leading, "y_axis", *figures, *points])
        self._template = ",".join(["%.12g" if fit is None else "%.3f"] * len(points))
        return self._template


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
