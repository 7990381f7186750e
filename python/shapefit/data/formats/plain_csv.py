"""Plain CSV: wide, with a row for each object, or long, with a row for each point."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from shapefit.data.annotations import (
    Annotations,
    Record,
    View,
    YAxis,
    as_boxes,
    as_marked_points,
    as_scale,
    as_size,
    check_counts,
    place_labels,
    plain_names,
)
from shapefit.data.images import IMAGE_SUFFIXES
from shapefit.data.table import Numbers, Rows, from_cell
from shapefit.data.text import at, natural_order

_Table: TypeAlias = list[tuple[str, list[str]]]

_BOXES = (("x0", "y0", "x1", "y1"), ("xmin", "ymin", "xmax", "ymax"), ("x1", "y1", "x2", "y2"))
_IMAGE = ("image", "file", "filename", "imagename", "imagepath", "img", "path", "photo", "picture")
_ID = ("id", "specimen", "specimenid", "individual", "object")
_LANDMARK = ("landmark", "lm", "point", "keypoint", "bodypart", "part", "label", "name", "index")
_VISIBLE = ("visible", "visibility", "vis", "v")
_NO_LANDMARKS = {"min", "max", "bbox", "box", "roi"}
_SUFFIXED = re.compile(r"(?P<name>.+?)[_ .-]?(?P<axis>[xyz])", re.IGNORECASE | re.DOTALL)
_PREFIXED = re.compile(r"(?P<axis>[xyz])[_ .-]?(?P<name>.+)", re.IGNORECASE | re.DOTALL)


def is_header(cells: list[str]) -> bool:
    """Of points, of boxes, or of the ids and scales of images."""
    names = set(cells)
    if {"x", "y"} <= names or (names & set(_IMAGE) and names & {"id", "scale"}):
        return True
    return any(_pairs(cells, style) for style in (_SUFFIXED, _PREFIXED))


class Columns:
    """Finds columns by name, in any letter case and with any spaces or underscores."""

    def __init__(self, header: Sequence[str]) -> None:
        self._places: dict[str, list[int]] = {}
        for column, cell in enumerate(header):
            self._places.setdefault(self.key(cell), []).append(column)

    @staticmethod
    def key(name: str) -> str:
        return re.sub(r"[\s_]", "", name.casefold())

    def find(self, *names: str, but: int | None = None) -> int | None:
        for name in names:
            places = [column for column in self._places.get(name, ()) if column != but]
            if len(places) > 1:
                raise ValueError(f"its header has the column {name!r} twice")
            if places:
                return places[0]
        return None

    def box(self) -> list[int]:
        for names in _BOXES:
            found = [column for name in names if (column := self.find(name)) is not None]
            if len(found) == len(names):
                return found
        return []


def read(header: list[str], rows: Rows) -> Annotations:
    columns, table = Columns(header), list(rows)
    x, y = columns.find("x"), columns.find("y")
    landmarks = _landmark_columns(header)
    if x is not None and y is not None and not landmarks:
        return _read_long(header, table, (x, y))
    coordinates = [column for pair in landmarks.values() for column in pair]
    box = [] if set(columns.box()) & set(coordinates) else columns.box()
    flags = [columns.find(*(Columns.key(name) + flag for flag in _VISIBLE)) for name in landmarks]
    reader, records = _RowReader(header, table, box, coordinates), []
    for place, cells in table:
        with at(place):
            records.append(record := reader.record(place, cells))
            if coordinates:
                record.points = as_marked_points(reader.numbers([cells[c] for c in coordinates]))
                record.points[[_is_hidden(cells, flag) for flag in flags]] = np.nan
    # Boxes alone come from detectors, whose y points down.
    y_axis = reader.y_axis or (None if landmarks else "down")
    return Annotations("csv", View(y_axis, upright=True), records, plain_names(landmarks))


def _read_long(header: list[str], table: _Table, position: tuple[int, int]) -> Annotations:
    columns = Columns(header)
    if columns.find("z") is not None:
        raise ValueError("it has a column z of 3-D points; landmarks must be 2-D")
    reader = _RowReader(header, table, columns.box(), position, is_long=True)
    flag = columns.find(*_VISIBLE)
    objects: dict[tuple[str, str], tuple[Record, list[tuple[str, Sequence[float]]]]] = {}
    key = ("", "")
    for place, cells in table:
        with at(place):
            record = reader.record(place, cells)
            if record.image or record.id:  # A spreadsheet often names an object once.
                key = (record.image or key[0], record.id)
            record.image = key[0]
            labels = objects.setdefault(key, (record, []))[1]
            name = str(len(labels)) if reader.label is None else from_cell(cells[reader.label])
            point = reader.numbers([cells[column] for column in position])
            labels.append((name, [np.nan] * 2 if _is_hidden(cells, flag) else point))
    if reader.label is None and len({len(labels) for _, labels in objects.values()}) > 1:
        raise ValueError("its objects differ in their rows, and no column names the landmark")
    names = place_labels(list(objects.values()))
    records = [replace(one, points=as_marked_points(one.points)) for one, _ in objects.values()]
    return Annotations("csv", View(reader.y_axis, upright=True), records, names)


def _is_hidden(cells: list[str], flag: int | None) -> bool:
    return flag is not None and cells[flag].casefold() in ("0", "0.0", "0,0", "false", "no")


class _RowReader:
    """Reads all that a row says of its object, apart from the points."""

    def __init__(
        self,
        header: list[str],
        table: _Table,
        box: list[int],
        coordinates: Sequence[int],
        is_long: bool = False,
    ) -> None:
        columns, first = Columns(header), table[0][1] if table else []
        self.numbers, self._box = Numbers(), box
        self.y_axis: YAxis | None = None
        files = (c for c, cell in enumerate(first) if cell.lower().endswith(tuple(IMAGE_SUFFIXES)))
        image, identity = columns.find(*_IMAGE), columns.find(*_ID)
        image = next(files, None) if image is None else image
        self.label = columns.find(*_LANDMARK, but=image) if is_long else None
        if image is None and identity is None:
            taken = {*box, *coordinates, self.label}
            image = next((c for c, cell in enumerate(header) if cell and c not in taken), None)
        if image is None or image == identity:
            image, identity = identity, None
        if is_long and identity is not None and len({r[identity] for _, r in table}) == len(table):
            identity = None  # It numbers the rows.
        others = ("category", "scale", "imagewidth", "imageheight", "yaxis")
        self._columns = [image, identity, *map(columns.find, others)]

    def record(self, place: str, cells: list[str]) -> Record:
        image, identity, category, scale, width, height, y_axis = [
            "" if column is None else from_cell(cells[column]) for column in self._columns
        ]
        if y_axis:
            allowed: list[YAxis] = [self.y_axis] if self.y_axis else ["down", "up"]
            if y_axis.casefold() not in allowed:
                raise ValueError(f"y_axis is {y_axis!r}, but must be down or up in every row")
            self.y_axis = next(axis for axis in allowed if axis == y_axis.casefold())
        boxes = as_boxes(*self.numbers([cells[column] for column in self._box]))
        record = Record(image, place, boxes=boxes, id=identity, category=category)
        record.scale = as_scale(scale) if scale else None
        record.size = as_size(width, height) if height else None
        return record


def _pairs(header: Sequence[str], style: re.Pattern[str]) -> dict[str, list[tuple[str, str, int]]]:
    """For each name that has an x and a y: its columns' axes, spellings and places."""
    return {
        key: found
        for key, found in _by_name(header, style).items()
        if {"x", "y"} <= {axis for axis, _, _ in found}
    }


def _by_name(
    header: Sequence[str], style: re.Pattern[str]
) -> dict[str, list[tuple[str, str, int]]]:
    names: dict[str, list[tuple[str, str, int]]] = {}
    for column, cell in enumerate(header):
        if match := style.fullmatch(from_cell(cell)):
            entry = match["axis"].lower(), match["name"], column
            names.setdefault(match["name"].casefold(), []).append(entry)
    return names


def _landmark_columns(header: Sequence[str]) -> dict[str, tuple[int, int]]:
    """Each landmark's x and y columns. Under three pairs are a box or a position instead."""
    style = max(_SUFFIXED, _PREFIXED, key=lambda style: len(_pairs(header, style)))
    pairs = _pairs(header, style)
    for corner in _NO_LANDMARKS & set(pairs):
        del pairs[corner]
    if len(pairs) < 3:
        return {}
    check_counts(1, len(pairs))
    for key, found in _by_name(header, style).items():
        axes = sorted(axis for axis, _, _ in found)
        if key in pairs and axes != ["x", "y"]:
            cause = "is 3-D; landmarks must be 2-D" if "z" in axes else "is duplicated"
            raise ValueError(f"the landmark {found[0][1]!r} in its header {cause}")
        if len(axes) == 1 and (key[-1].isdigit() or header[found[0][2]][-2] in "_."):
            raise ValueError(f"the column {header[found[0][2]]!r} lacks its other coordinate")
    keys = list(pairs)
    if all(map(str.isdecimal, keys)):
        keys.sort(key=natural_order)
    return {pairs[key][0][1]: (min(pairs[key])[2], max(pairs[key])[2]) for key in keys}
