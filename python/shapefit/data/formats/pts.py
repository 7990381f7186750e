"""The iBUG ``.pts`` format: one 1-based ``x y`` a line, with an optional header and braces."""

import re

from shapefit._types import Floats
from shapefit.data.annotations import View, as_points
from shapefit.data.text import decimal, point

VIEW = View("down", upright=False)
MAX_BYTES = 2**20

_NO_POINT = re.compile(r"\s*(#|version\s*:|n_points\s*:|$)", re.IGNORECASE)


def read(text: str) -> Floats:
    """0-based points ``(landmarks, 2)``."""
    declared = re.search(r"n_points\s*:\s*(\d{1,9})", text, re.IGNORECASE)
    header, brace, body = text.partition("{")
    first_line = header.count("\n") + 1 if brace else 1
    lines = (body.partition("}")[0] if brace else text).split("\n")
    points = []
    for number, line in enumerate(lines, first_line):
        try:
            if not _NO_POINT.match(line):
                points.append(point(line))
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from error
    if declared and int(declared[1]) != len(points):
        raise ValueError(f"it declares {declared[1]} points, but has {len(points)}")
    if not points:
        raise ValueError("it has no points")
    return as_points(points) - 1


def as_text(points: Floats) -> str:
    lines = "".join(f"{decimal(x)} {decimal(y)}\n" for x, y in (points + 1).tolist())
    return f"version: 1\nn_points: {len(points)}\n{{\n{lines}}}\n"
