"""Plain CSV: wide, with a row for each object, or long, with a row for each point."""

import re
from collections.abc import Sequence

from shapefit.data.annotations import (
    Annotations,
    Record,
    View,
    YAxis,
    as_boxes,
    as_points,
    as_scale,
    as_size,
    check_counts,
    place_labels,
    plain_names,
)
from shapefit.data.table import Numbers, Rows, from_cell
from shapefit.data.text import at, natural_order

_BOXES = (("x0", "y0", "x1", "y1"), ("xmin", "ymin", "xmax", "ymax"), ("x1", "y1", "x2", "y2"))
_IMAGE = ("image", "file", "filename", "imagename", "imagepath", "img", "path", "photo", "picture")
_ID = ("id", "specimen", "specimenid", "individual", "object")
_LANDMARK = ("landmark", "lm", "point", "keypoint", "bodypart", "part", "label", "name", "index")
_SUFFIXED = re.compile(r"(?P<name>.+?)[_ .-]?(?P<axis>[xyz])", re.IGNORECASE | re.DOTALL)
_PREFIXED = re.compile(r"(?P<axis>[xyz])[_ .-]?(?P<name>.+)", re.IGNORECASE | re.DOTALL)


def is_header(cells: list[str]) -> bool:
    return {"x", "y"} <= set(cells) or any(_pairs(cells, style) for style in (_SUFFIXED, _PREFIXED))


class Columns:
    """Finds columns by name, in any letter case and with any spaces or underscores."""

    def __init__(self, header: Sequence[str]) -> None:
        self._keys = [re.sub(r"[\s_]", "", cell.casefold()) for cell in header]

    def find(self, *names: str) -> int | None:
        for name in names:
            if self._keys.count(name) > 1:
                raise ValueError(f"its header has the column {name!r} twice")
            if name in self._keys:
                return self._keys.index(name)
        return None

    def box(self) -> list[int]:
        for names in _BOXES:
            found = [column for name in names if (column := self.find(name)) is not None]
            if len(found) == len(names):
                return found
        return []


def read(header: list[str], rows: Rows) -> Annotations:
    columns = Columns(header)
    x, y = columns.find("x"), columns.find("y")
    landmarks = _landmark_columns(header)
    is_long = x is not None and y is not None and not landmarks
    if is_long and columns.find("z") is not None:
        raise ValueError("it has a column z of 3-D points; landmarks must be 2-D")
    coordinates = [column for pair in landmarks.values() for column in pair]
    box = [] if set(columns.box()) & set(coordinates) else columns.box()
    label = columns.find(*_LANDMARK) if is_long else None
    reader = _RowReader(header, box, taken={x, y, label, *box, *coordinates})

    records, names = [], plain_names(landmarks)
    objects: dict[tuple[str, str], tuple[Record, list[tuple[str, Sequence[float]]]]] = {}
    for place, cells in rows:
        with at(place):
            record = reader.record(place, cells)
            if is_long:
                labels = objects.setdefault((record.image, record.id), (record, []))[1]
                name = str(len(labels)) if label is None else from_cell(cells[label])
                labels.append(
                    (
                        name,
                        reader.numbers([cells[column] for column in (x, y) if column is not None]),
                    )
                )
            else:
                if coordinates:
                    record.points = as_points(reader.numbers([cells[c] for c in coordinates]))
                records.append(record)
    if is_long:
        records = [record for record, _ in objects.values()]
        if label is None and len({len(labels) for _, labels in objects.values()}) > 1:
            raise ValueError("its objects differ in their rows, and no column names the landmark")
        names = place_labels(list(objects.values()))
    # Boxes alone come from detectors, whose y points down.
    y_axis = reader.y_axis or (None if is_long or landmarks else "down")
    return Annotations("csv", View(y_axis, upright=True), records, names)


class _RowReader:
    """Reads all that a row says of its object, apart from the points."""

    def __init__(self, header: list[str], box: list[int], taken: set[int | None]) -> None:
        columns = Columns(header)
        self.numbers, self._box = Numbers(), box
        self.y_axis: YAxis | None = None
        image, identity = columns.find(*_IMAGE), columns.find(*_ID)
        if image is None and identity is None:
            named = (index for index, cell in enumerate(header) if cell and index not in taken)
            image = next(named, None)
        if image is None:
            image, identity = identity, None
        others = ("category", "scale", "imagewidth", "imageheight", "yaxis")
        self._columns = [image, identity, *map(columns.find, others)]

    def record(self, place: str, cells: list[str]) -> Record:
        image, identity, category, scale, width, height, y_axis = (
            "" if column is None else from_cell(cells[column]) for column in self._columns
        )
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
    for corner in {"min", "max"} & set(pairs):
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
