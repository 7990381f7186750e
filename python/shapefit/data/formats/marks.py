"""Sorts the loose points of a drawing tool into objects."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shapefit._types import Floats
from shapefit.data.annotations import Labels, Names, Record, as_boxes, place_labels
from shapefit.data.text import at, folded

_MOST_MARKS = 5000  # on one picture, since each point is tried in each region
_SLACK = 0.1  # of a box's sides, by which its object's points may lie outside


class Mark(NamedTuple):
    label: str
    group: str
    points: Floats
    names: Sequence[str] = ()  # of a skeleton's points


@dataclass
class Drawing:
    picture: Record
    marks: list[Mark] = field(default_factory=list)
    regions: list[Mark] = field(default_factory=list)  # boxes and polygons


def objects_of(drawings: Sequence[Drawing], declared: Iterable[str]) -> tuple[list[Record], Names]:
    """A mark of several points is a whole object, and a single point is one landmark.

    Those make an object by their group, or else, if a label recurs, by the region round them.
    """
    _check_counts(drawings)
    objects: list[tuple[Record, Labels]] = []
    for drawing in drawings:
        with at(drawing.picture.label):
            objects += _objects(drawing)
    return [record for record, _ in objects], place_labels(objects, declared)


def _check_counts(drawings: Sequence[Drawing]) -> None:
    """Points that have only their order cannot say which of them is missing."""
    marks = [(one.picture, mark) for one in drawings for mark in one.marks if not mark.names]
    counts: dict[str, Counter[int]] = {}
    for _, mark in marks:
        counts.setdefault(mark.label, Counter())[len(mark.points)] += 1
    usual = {label: seen.most_common(1)[0][0] for label, seen in counts.items()}
    for picture, mark in marks:
        if len(mark.points) != usual[mark.label]:
            raise ValueError(
                f"{picture.label}: the label {mark.label!r} has {len(mark.points)} points, "
                f"but {usual[mark.label]} elsewhere"
            )


def _objects(drawing: Drawing) -> Iterator[tuple[Record, Labels]]:
    regions = drawing.regions
    if max(len(drawing.marks), len(regions)) > _MOST_MARKS:
        raise ValueError(f"it has over {_MOST_MARKS} shapes, which is the limit for one picture")
    corners = np.array([[one.points.min(axis=0), one.points.max(axis=0)] for one in regions])
    corners = corners.reshape(-1, 2, 2)
    wider = corners + _SLACK * np.diff(corners, axis=1) * [[-1], [1]]
    numbers = {region.group: number for number, region in enumerate(regions)}
    groups = np.array([numbers[region.group] for region in regions])
    for whole in _wholes(drawing.marks, corners):
        record = replace(drawing.picture, id=whole.group, category=whole.label)
        around = _around(whole.points, wider)
        own = around & (groups == numbers.get(whole.group, -1))
        found = np.flatnonzero(own if own.any() else around)
        if len(found) == 1:
            record.boxes = as_boxes(*corners[found[0]].ravel().tolist())
            record.category = whole.label or regions[found[0]].label
        names = whole.names or map(str, range(len(whole.points)))
        yield record, list(zip(names, whole.points.tolist(), strict=True))
    if not drawing.marks:
        for region, box in zip(regions, corners.reshape(-1, 4).tolist(), strict=True):
            yield replace(drawing.picture, boxes=as_boxes(*box), category=region.label), []


def _wholes(marks: Sequence[Mark], corners: Floats) -> Iterator[Mark]:
    groups: dict[str, list[Mark]] = {}
    for mark in marks:
        if mark.names or len(mark.points) > 1:
            yield mark
        else:
            groups.setdefault(mark.group, []).append(mark)
    for group, members in groups.items():
        homes = [0] * len(members)
        if len({folded(mark.label) for mark in members}) < len(members):
            found = (_around(mark.points, corners) for mark in members)
            only = [int(around.argmax()) if around.sum() == 1 else -1 for around in found]
            homes = homes if -1 in only else only
        by_home: dict[int, list[Mark]] = {}
        for mark, home in zip(members, homes, strict=True):
            by_home.setdefault(home, []).append(mark)
        for some in by_home.values():
            yield Mark("", group, np.vstack([m.points for m in some]), [m.label for m in some])


def _around(points: Floats, corners: Floats) -> NDArray[np.bool_]:
    lowest, highest = np.fmin.reduce(points), np.fmax.reduce(points)
    holds = (corners[:, 0] <= lowest) & (highest <= corners[:, 1])
    return np.asarray(holds.all(axis=1))
