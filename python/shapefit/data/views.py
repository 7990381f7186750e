"""Moves records between the ways in which tools show a picture."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from shapefit._types import Floats
from shapefit.data.annotations import Record, View
from shapefit.data.images import Header, read_header

_OVERHANG = 0.03  # of a picture's side, by which a point may lie outside


def in_view(
    record: Record, source: View, target: View, *, height: int | None = None, certain: bool = True
) -> Record:
    """``height`` serves a record with no picture or size. Unless the source is ``certain``, a
    rotated photo is checked against it.
    """
    header = _header(record, needed="up" in (source.y_axis, target.y_axis))
    if header is None:
        if source.y_axis == target.y_axis or not (
            record.is_labelled or record.boxes or record.curves
        ):
            return record
        height = record.size[1] if record.size else height
        if height is None:
            raise ValueError(
                "turning y over needs the picture's height, but the picture was not found; "
                "give its folder with --images, or else --height"
            )
        return _moved(record, lambda points: _turned_over(points, height))

    upright = source.upright if certain else _is_upright(record, header, source.upright)
    before, after = header.size(upright), header.size(target.upright)
    if record.size and record.size != before:
        raise ValueError(
            "it was labelled on a picture of {} x {} px, but {} has {} x {}".format(
                *record.size, record.path, *before
            )
        )

    def move(points: Floats) -> Floats:
        points = _turned_over(points, before[1]) if source.y_axis == "up" else points
        if upright != target.upright:
            points = header.to_upright(points) if target.upright else header.to_stored(points)
        return _turned_over(points, after[1]) if target.y_axis == "up" else points

    is_same = source.y_axis == target.y_axis and (
        upright == target.upright or header.orientation == 1
    )
    return replace(record if is_same else _moved(record, move), size=after)


def _header(record: Record, needed: bool) -> Header | None:
    try:
        return None if record.path is None else read_header(record.path)
    except OSError:
        if needed and record.is_labelled:
            raise
        return None  # whoever needs the pixels reports it


def _is_upright(record: Record, header: Header, expected: bool) -> bool:
    usual, other = header.size(expected), header.size(not expected)
    if usual == other:
        return expected
    if record.size:
        return expected != (record.size == other)
    reach = np.fmax.reduce(record.points, initial=0) / (1 + _OVERHANG)
    if (reach > usual).any() and (reach <= other).all():
        raise ValueError(
            "its photo is rotated by EXIF, and the points fit it only the other way round; "
            f"give --exif {'ignore' if expected else 'apply'}"
        )
    return expected


def _turned_over(points: Floats, height: int) -> Floats:
    return points * [1, -1] + [0, height]


def _moved(record: Record, move: Callable[[Floats], Floats]) -> Record:
    corners = (np.sort(move(np.reshape(box, (2, 2))), axis=0) for box in record.boxes)
    return replace(
        record,
        points=move(record.points),
        curves=tuple(map(move, record.curves)),
        boxes=tuple(tuple(box.ravel().tolist()) for box in corners),
    )
