"""Matches the landmarks of datasets, and joins them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from shapefit.data.dataset import Dataset


def in_order_of(data: Dataset, names: Sequence[str] | None, landmarks: int, whose: str) -> Dataset:
    """With the landmarks of another dataset or a model, by their names if both have any."""
    if data.shapes.shape[1] != landmarks:
        raise ValueError(
            f"the data has {data.shapes.shape[1]} landmarks, but {whose} has {landmarks}"
        )
    if not (names and data.names) or tuple(names) == data.names:
        return data
    for name in names:
        if name not in data.names:
            raise ValueError(f"{whose} has the landmark {name!r}, but the data does not")
    order = list(map(data.names.index, names))
    mirror = None if data.mirror is None else np.argsort(order)[data.mirror[order]]
    return Dataset(data.images, data.shapes[:, order], data.boxes, mirror, names)


def updated(old: Dataset, new: Dataset) -> Dataset:
    """Both datasets of files, except the old labels of the pictures that have new ones."""
    new = in_order_of(new, old.names, old.shapes.shape[1], "the earlier data")
    files = [[Path(str(image)).resolve() for image in data.images] for data in (old, new)]
    relabelled = set(files[1])
    kept = [index for index, file in enumerate(files[0]) if file not in relabelled]
    most = max(0 if data.boxes is None else data.boxes.shape[1] for data in (old, new))
    boxes = np.full((len(old) + len(new), max(most, 1), 4), np.nan)
    for data, rows in [(old, boxes[: len(old)]), (new, boxes[len(old) :])]:
        if data.boxes is not None:
            rows[:, : data.boxes.shape[1]] = data.boxes
    mirror = new.mirror if old.mirror is None else old.mirror
    shapes = np.vstack([old.shapes, new.shapes])
    both = Dataset(old.images + new.images, shapes, boxes, mirror, old.names or new.names)
    return both[kept + list(range(len(old), len(both)))]
