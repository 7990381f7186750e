"""Anti-aliased strokes on a float RGB canvas. Points are complex numbers."""

import numpy as np
from numpy.typing import ArrayLike

from shapefit._types import Floats, Image


def stroke(canvas: Floats, start: complex, end: complex, radius: float, colour: ArrayLike) -> None:
    """Paint every pixel within ``radius`` of a line segment."""
    ends = np.array([(start.real, start.imag), (end.real, end.imag)])
    left, top = np.maximum(ends.min(axis=0) - radius - 1, 0).astype(int)
    right, bottom = np.maximum(ends.max(axis=0) + radius + 2, 0).astype(int)
    region = canvas[top:bottom, left:right]
    rows, columns = np.ogrid[: region.shape[0], : region.shape[1]]
    offsets = (columns + left) + 1j * (rows + top) - start
    along = np.clip((offsets / (end - start)).real, 0, 1) if end != start else 0
    cover = np.clip(radius + 0.5 - abs(offsets - along * (end - start)), 0, 1)
    region += cover[..., None] * (np.asarray(colour) - region)


def to_uint8(canvas: Floats) -> Image:
    return np.asarray(np.clip(255 * canvas + 0.5, 0, 255), dtype=np.uint8)
