"""From annotations and their pictures to a dataset."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from typing import Literal

import numpy as np

from shapefit._checks import check_choice
from shapefit._types import PathLike
from shapefit.data.annotations import OUR_VIEW, Annotations, Record, View, YAxis
from shapefit.data.dataset import Dataset, LabelWarning
from shapefit.data.locating import locate_images, match_images
from shapefit.data.reading import read_annotations, read_file
from shapefit.data.sidecars import read_mirror
from shapefit.data.text import at
from shapefit.data.views import in_view

Exif = Literal["apply", "ignore"]

_FEWEST_POINTS = 3
_OVERHANG, _MOST_BEYOND = 0.03, 0.15  # of a picture's side; of an object's points


@dataclass(frozen=True)
class Reading:
    """The options of `read_dataset`, for all that read annotations."""

    images: PathLike | None = None
    y_axis: YAxis | None = None
    exif: Exif | None = None
    category: str | Iterable[str] = ()
    curves: bool = False

    def open(self, path: Path) -> Annotations:
        """With the pictures looked up, and the view as these options have it."""
        check_choice("y_axis", self.y_axis, None, "down", "up")
        check_choice("exif", self.exif, None, "apply", "ignore")
        category = [self.category] if isinstance(self.category, str) else self.category
        annotations = read_annotations(path, category, self.curves)
        with at(path):
            locate_images(annotations, None if self.images is None else Path(self.images))
            annotations.view = View(
                self.y_axis or annotations.view.y_axis,
                annotations.view.upright if self.exif is None else self.exif == "apply",
            )
            if annotations.view.y_axis is None:
                raise ValueError(
                    "it does not say which way y points. Give --y-axis down if y counts from the "
                    "top of the picture, or --y-axis up if from the bottom, as in tpsDig"
                )
        return annotations

    def records(
        self, annotations: Annotations, view: View, height: int | None = None
    ) -> list[Record]:
        """In that view, with the boxes of a folder's ``boxes.csv``."""

        def moved(records: list[Record], source: View, target: View) -> Iterator[Record]:
            for record in records:
                with at(f"{annotations.source}: {record.label}"):
                    yield in_view(record, source, target, height=height, certain=bool(self.exif))

        if annotations.box_file is None:
            return list(moved(annotations.records, annotations.view, view))
        records = list(moved(annotations.records, annotations.view, OUR_VIEW))
        _add_boxes([record for record in records if record.path], annotations.box_file)
        return records if view == OUR_VIEW else list(moved(records, OUR_VIEW, view))

    def dataset(self, annotations: Annotations) -> Dataset:
        labelled = [record for record in annotations.records if record.is_labelled]
        with at(annotations.source):
            if not labelled:
                curves = any(record.curves for record in annotations.records)
                raise ValueError(
                    "it has no landmarks" + "; add --curves to use its curves" * curves
                )
            labelled = _with_enough_points(labelled)
            if len(annotations.categories) > 1 and not self.category:
                raise ValueError(
                    f"it has the categories {', '.join(annotations.categories[:20])}; "
                    "choose with --category, or pool them with --category '*'"
                )
            if lost := [record for record in labelled if record.path is None]:
                raise ValueError(
                    f"{lost[0].label}: its picture was not found, as for {len(lost)} of the "
                    f"{len(labelled)} objects; give the pictures' folder with --images"
                )
        records = self.records(replace(annotations, records=labelled), OUR_VIEW)
        _check_inside(records, annotations.source)
        most = max(len(record.boxes) for record in records)
        boxes = [
            [*record.boxes, *[(np.nan,) * 4] * (most - len(record.boxes))] for record in records
        ]
        mirror = read_mirror(annotations)
        with at(annotations.source):
            return Dataset(
                [Path(record.path or "") for record in records],
                np.array([record.points for record in records]),
                np.array(boxes) if most else None,
                mirror,
                annotations.names,
            )


def read_dataset(
    path: PathLike,
    *,
    images: PathLike | None = None,
    y_axis: YAxis | None = None,
    exif: Exif | None = None,
    category: str | Iterable[str] = (),
    curves: bool = False,
) -> Dataset:
    """Read a file of annotations, or a folder of pictures and annotations.

    The formats are ``.pts``, TPS, dlib's XML, COCO, CVAT, LabelMe, DeepLabCut and plain CSV.

    Parameters
    ----------
    images : the pictures' folder, if they are not beside the annotations
    y_axis : ``"down"`` or ``"up"``, which a plain CSV needs
    exif : whether the labelling tool showed photos turned as their EXIF orientation says
        (``"apply"``) or as they are stored (``"ignore"``). By default, as the format's tool does.
    category : the objects to take, by one or more names or patterns such as ``"*"``
    curves : take the points of a TPS file's curves as further landmarks
    """
    reading = Reading(images, y_axis, exif, category, curves)
    try:
        return reading.dataset(reading.open(Path(path)))
    except ValueError as error:
        if " --" in str(error):
            error.add_note("In Python, an option such as --y-axis is the keyword y_axis=.")
        raise


def read_boxes(path: Path, images: Sequence[PathLike], required: bool = True) -> list[list[Record]]:
    """Each image's records that have a box, in our view. Those of other images are passed over."""
    with at(path):
        annotations = read_file(path)
        boxed = [record for record in annotations.records if record.boxes]
        if not boxed:
            raise ValueError(
                "it has no boxes" + ", in columns x0, y0, x1, y1" * (annotations.format == "csv")
            )
        matches = match_images(boxed, images)
        if required and not any(matches):
            raise ValueError(f"it names none of the images, such as {Path(images[0]).name}")
        view = View(annotations.view.y_axis or "down", annotations.view.upright)
        if view == OUR_VIEW:
            return matches
        return [
            [in_view(replace(one, path=image), view, OUR_VIEW, certain=False) for one in records]
            for image, records in zip(images, matches, strict=True)
        ]


def _with_enough_points(records: list[Record]) -> list[Record]:
    enough = [np.isfinite(record.points[:, 0]).sum() >= _FEWEST_POINTS for record in records]
    if not any(enough):
        raise ValueError(f"a model needs {_FEWEST_POINTS} landmarks, but no object has that many")
    if not all(enough):
        warnings.warn(
            f"{enough.count(False)} of {len(records)} objects have under {_FEWEST_POINTS} "
            f"landmarks and are left out, such as {records[enough.index(False)].label}",
            LabelWarning,
            stacklevel=4,
        )
    return list(compress(records, enough))


def _check_inside(records: list[Record], source: Path) -> None:
    """An object may be cut off by its picture's edge, but not most of them."""

    def is_outside(record: Record) -> bool:
        shares = (record.points + 0.5) / (record.size or (np.inf, np.inf))
        beyond = (abs(shares - 0.5) > 0.5 + _OVERHANG).any(axis=1)
        return bool(beyond.sum() >= _MOST_BEYOND * np.isfinite(shares[:, 0]).sum())

    outside = list(filter(is_outside, records))
    if len(outside) > max(len(records) / 2, 2):
        raise ValueError(
            f"{source}: {len(outside)} of {len(records)} objects reach well beyond their pictures, "
            f"such as {outside[0].label}. Were the pictures resized or cropped after labelling? "
            "If not, see --y-axis and --exif"
        )


def _add_boxes(records: list[Record], file: Path) -> None:
    paths = [Path(record.path or "") for record in records]
    for path, count in Counter(paths).most_common(1):
        if count > 1:
            raise ValueError(f"{file} cannot tell apart the {count} objects of {path.name}")
    for record, found in zip(records, read_boxes(file, paths, required=bool(paths)), strict=True):
        record.boxes = tuple(one.boxes[0] for one in found) or record.boxes
