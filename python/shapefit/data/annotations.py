"""What an annotation file holds, in a form that every format shares."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from shapefit._types import Floats, PathLike
from shapefit.data.dataset import MAX_LANDMARKS
from shapefit.data.text import folded, natural_order, number
from shapefit.results import Fit

MAX_POINTS = 50_000_000
_LONGEST_NAME = 4096
_MARKS = (-1, -999, -9999)

Box: TypeAlias = tuple[float, ...]
Labels: TypeAlias = Sequence[tuple[str, Sequence[float]]]
Names: TypeAlias = tuple[str, ...] | None
YAxis: TypeAlias = Literal["down", "up"]


class View(NamedTuple):
    """How a tool shows a picture, and so what its coordinates mean."""

    y_axis: YAxis | None  # None if the file does not say
    upright: bool  # whether it follows the EXIF orientation


OUR_VIEW = View("down", upright=True)


@dataclass(slots=True)
class Record:
    """One object. Its coordinates are 0-based, in the view of its file."""

    image: str  # as the file names it
    place: str = ""  # in the file, for messages
    points: Floats = field(default_factory=np.zeros((0, 2)).view)
    boxes: tuple[Box, ...] = ()
    curves: tuple[Floats, ...] = ()
    id: str = ""
    category: str = ""
    comment: str = ""
    scale: float | None = None
    size: tuple[int, int] | None = None  # the picture's width and height
    path: PathLike | None = None  # of the picture, once it is found
    fit: Fit | None = None  # if the points are a result

    def __post_init__(self) -> None:
        if len(self.image) > _LONGEST_NAME:
            raise ValueError(f"{self.place}: its image's name is over {_LONGEST_NAME} characters")

    @property
    def is_labelled(self) -> bool:
        return not np.isnan(self.points).all()

    @property
    def label(self) -> str:
        """How messages name it."""
        name = self.image or self.id
        return self.place + f" ({name})" * bool(name)


@dataclass
class Annotations:
    format: str
    view: View
    records: list[Record]
    names: Names = None
    names_by_category: dict[str, Names] = field(default_factory=dict)
    source: Path = Path()
    files: list[Path] = field(default_factory=list)  # all that were read
    box_file: Path | None = None

    @property
    def landmarks(self) -> int:
        return max((len(record.points) for record in self.records), default=0)

    @property
    def inputs(self) -> list[PathLike]:
        """Those files and the pictures."""
        return [*self.files, *(record.path for record in self.records if record.path)]

    @property
    def categories(self) -> list[str]:
        return sorted({record.category for record in self.records if record.is_labelled} - {""})


def as_points(values: Any) -> Floats:
    points = np.array(values, dtype=float).reshape(-1, 2)
    if np.isinf(points).any():
        raise ValueError("a coordinate is infinite; a missing landmark is nan")
    points[np.isnan(points).any(axis=1)] = np.nan
    return points


def as_marked_points(values: Any) -> Floats:
    """Where a missing point may be marked by one number for both x and y, as tpsDig's -1."""
    points = as_points(values)
    points[(points[:, 0] == points[:, 1]) & (points[:, :1] == _MARKS).any(axis=1)] = np.nan
    return points


def as_boxes(*corners: float) -> tuple[Box, ...]:
    """No box, if the corners are all missing, or else one."""
    if all(map(math.isnan, corners)):
        return ()
    if not all(map(math.isfinite, corners)):
        raise ValueError(f"a box needs four numbers, but has {list(corners)}")
    return (corners,)


def as_scale(value: object) -> float | None:
    scale = number(str(value))
    return None if math.isnan(scale) else scale


def as_size(width: object, height: object) -> tuple[int, int] | None:
    sides = number(str(width)), number(str(height))
    return (round(sides[0]), round(sides[1])) if all(side >= 1 for side in sides) else None


def check_counts(objects: int, landmarks: int) -> None:
    if landmarks > MAX_LANDMARKS:
        raise ValueError(f"it has {landmarks} landmarks, over the limit of {MAX_LANDMARKS}")
    if objects * landmarks > MAX_POINTS:
        raise ValueError(f"it has over {MAX_POINTS:,} points, which is the limit")


def plain_names(names: Iterable[str]) -> Names:
    """None, if they only count from 0."""
    given = tuple(names)
    return None if given == tuple(map(str, range(len(given)))) else given


def names_or_numbers(names: Names, landmarks: int) -> tuple[str, ...]:
    return names or tuple(map(str, range(landmarks)))


def place_labels(objects: Sequence[tuple[Record, Labels]], declared: Iterable[str] = ()) -> Names:
    """Gives each record its labelled points in one order, and returns the names in that order.

    The order is the declared one; or that of the numbers, if the names differ only in those; or
    else that of the fullest object.
    """
    spellings: dict[str, str] = {}
    keys: dict[str, str] = {}
    for _, labels in sorted(objects, key=lambda one: -len(one[1])):
        for name, _ in labels:
            if name not in keys:
                plain = name.strip()
                plain = (plain.lstrip("0") or "0") if plain.isdecimal() else plain
                keys[name] = folded(plain)
                spellings.setdefault(keys[name], plain)
    check_counts(len(objects), len(spellings))
    order = list(spellings)
    if len({re.sub(r"\d+", "0", key) for key in order}) == 1:
        order.sort(key=natural_order)
    else:
        ranks = {folded(name): rank for rank, name in enumerate(declared)}
        order.sort(key=lambda key: ranks.get(key, len(ranks)))
    columns = {key: column for column, key in enumerate(order)}
    for record, labels in objects:
        rows: list[Sequence[float]] = [_ABSENT] * len(order)
        for name, point in labels:
            if rows[columns[keys[name]]] is not _ABSENT:
                raise ValueError(f"{record.label}: the label {name!r} is duplicated in one object")
            rows[columns[keys[name]]] = point
        record.points = as_points(rows)
    return plain_names(spellings[key] for key in order)


_ABSENT = (math.nan, math.nan)
