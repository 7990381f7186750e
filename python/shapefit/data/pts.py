"""The iBUG ``.pts`` format: one 1-based ``x y`` a line, with an optional header and braces."""

import re
from pathlib import Path

import numpy as np

from shapefit._types import Floats
from shapefit.data.text import read_text


def read_pts(path: Path) -> Floats:
    """Return 0-based points ``(landmarks, 2)``."""
    text = read_text(path, limit=2**20)
    declared = re.search(r"n_points\s*:\s*(\d{1,9})", text, re.IGNORECASE)
    header, brace, body = text.partition("{")
    first_line = header.count("\n") + 1 if brace else 1
    lines = (body.partition("}")[0] if brace else text).split("\n")
    points = []
    for number, line in enumerate(lines, first_line):
        if not line.strip() or re.match(r"\s*(#|version\s*:|n_points\s*:)", line, re.IGNORECASE):
            continue
        try:
            points.append(_point(line))
        except ValueError:
            raise ValueError(
                f"{path}, line {number}: expected the numbers x and y, but found {line[:60]!r}"
            ) from None
    if declared and int(declared[1]) != len(points):
        raise ValueError(f"{path} declares {declared[1]} points, but has {len(points)}")
    if not points:
        raise ValueError(f"{path} has no points")
    if np.isinf(points).any():
        raise ValueError(f"{path} has an infinite coordinate; a missing landmark is nan")
    return np.subtract(points, 1.0)


def _point(line: str) -> tuple[float, float]:
    # A comma separates x from y only where nothing else does; otherwise it is a decimal mark.
    fields = re.split(r"\s*[,;]?\s+|;", line.strip())
    x, y = line.split(",") if len(fields) == 1 else (field.replace(",", ".") for field in fields)
    return float(x), float(y)
