"""Labelled pictures."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from shapefit._checks import float_array, read_only
from shapefit._types import Floats, Image, Ints
from shapefit.data.images import ImageSource, is_path, load_image

MAX_LANDMARKS = 2000


class LabelWarning(UserWarning):
    """Some of a dataset's labels look wrong, or were left out."""


class Dataset:
    """Pictures of one kind of object, each with its landmarks.

    Parameters
    ----------
    images : n arrays or paths. Paths are read when they are needed.
    shapes : (n, landmarks, 2), with ``nan`` for a missing landmark
    boxes : (n, 4), or (n, k, 4) for several a shape, as ``x0, y0, x1, y1``. A box of ``nan`` is
        absent, so shapes may have different numbers of them.
    mirror : each landmark's index in the mirrored image, if the object is symmetric
    names : one for each landmark
    groups : n labels. Samples of one group belong on one side of a split; by default, a group is
        the samples of one image.

    ``data[:100]`` and ``data[[3, 5]]`` are datasets too. ``data.boxes`` is always ``(n, k, 4)``.
    """

    def __init__(
        self,
        images: Iterable[ImageSource],
        shapes: ArrayLike,
        boxes: ArrayLike | None = None,
        mirror: ArrayLike | None = None,
        names: Iterable[str] | None = None,
        groups: Iterable[Hashable] | None = None,
    ) -> None:
        if is_path(images):
            raise TypeError("images must be a list of arrays or paths; read_dataset reads a folder")
        sources = list(images)
        self.images = tuple(_checked_image(index, image) for index, image in enumerate(sources))
        self.shapes = _checked_shapes(shapes, len(sources))
        landmarks = self.shapes.shape[1]
        self.boxes = None if boxes is None else _checked_boxes(boxes, len(sources), self.label)
        self.mirror = None if mirror is None else checked_mirror(mirror, landmarks)
        self.names = None if names is None else checked_names(names, landmarks)
        if groups is None:
            groups = (Path(image) if is_path(image) else id(image) for image in sources)
        numbers: dict[Hashable, int] = {}
        self.groups: Ints = read_only(
            np.array([numbers.setdefault(group, len(numbers)) for group in groups])
        )
        if len(self.groups) != len(sources):
            raise ValueError(f"there are {len(self.groups)} groups for {len(sources)} images")

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, selection: slice | Sequence[int] | Ints) -> "Dataset":
        if isinstance(selection, int | np.integer):
            raise TypeError("index a dataset with a slice or a list; see .images and .shapes")
        indices = np.arange(len(self))[selection]
        return Dataset(
            [self.images[index] for index in indices],
            self.shapes[indices],
            None if self.boxes is None else self.boxes[indices],
            self.mirror,
            self.names,
            self.groups[indices].tolist(),
        )

    def __reduce__(self) -> tuple[object, ...]:
        groups = self.groups.tolist()
        return Dataset, (self.images, self.shapes, self.boxes, self.mirror, self.names, groups)

    def __repr__(self) -> str:
        return f"<Dataset of {len(self)} shapes with {self.shapes.shape[1]} landmarks>"

    def label(self, index: int) -> str:
        """How messages name a sample."""
        image = self.images[index]
        return f"sample {index}" + (f" ({image})" if isinstance(image, Path) else "")


def _checked_image(index: int, image: ImageSource) -> Path | Image:
    if is_path(image):
        return Path(image).absolute()
    try:
        return load_image(image)
    except (TypeError, ValueError) as error:
        raise type(error)(f"sample {index}: {error}") from error


def _checked_shapes(shapes: ArrayLike, count: int) -> Floats:
    if count == 0:
        raise ValueError("a dataset needs at least one image")
    if isinstance(shapes, Sequence):
        for index, shape in enumerate(shapes):
            if np.shape(shape) != np.shape(shapes[0]):
                raise ValueError(
                    f"every shape needs the same landmarks, but shape {index} is "
                    f"{np.shape(shape)} and shape 0 is {np.shape(shapes[0])}"
                )
    values = float_array("shapes", shapes, "n", "landmarks", 2, finite=False)
    if len(values) != count:
        raise ValueError(f"there are {len(values)} shapes for {count} images")
    if not 3 <= values.shape[1] <= MAX_LANDMARKS:
        raise ValueError(f"shapes have {values.shape[1]} landmarks, but need 3 to {MAX_LANDMARKS}")
    for index in np.flatnonzero(np.isinf(values).any(axis=(1, 2))).tolist():
        raise ValueError(f"shape {index} has an infinite coordinate; a missing landmark is nan")
    return read_only(np.where(np.isnan(values).any(axis=2, keepdims=True), np.nan, values))


def _checked_boxes(boxes: ArrayLike, count: int, label: Callable[[int], str]) -> Floats | None:
    axes = (count, 4) if np.ndim(np.array(boxes, dtype=object)) == 2 else (count, "k", 4)
    values = float_array("boxes", boxes, *axes, finite=False).reshape(count, -1, 4)
    valid = np.isfinite(values).all(axis=2) & (values[..., :2] < values[..., 2:]).all(axis=2)
    for index, column in np.argwhere(~valid & ~np.isnan(values).all(axis=2)):
        raise ValueError(
            f"{label(index)} has the box {values[index, column].tolist()}, but a box must be "
            "finite (x0, y0, x1, y1) with x0 < x1 and y0 < y1"
        )
    return values if valid.any() else None


def checked_mirror(mirror: ArrayLike, landmarks: int) -> Ints:
    values = float_array("mirror", mirror, landmarks)
    order = np.argsort(values)
    # A permutation that undoes itself equals its own inverse, which is its argsort.
    if not np.array_equal(order, values):
        raise ValueError(
            f"mirror must pair the landmarks 0 to {landmarks - 1}, so that mirror[mirror[i]] is i"
        )
    return read_only(order)


def checked_names(names: Iterable[str], landmarks: int) -> tuple[str, ...]:
    ordered = isinstance(names, Iterable) and not isinstance(names, str | set | frozenset)
    values = tuple(names) if ordered else ()
    if len(values) != landmarks or not all(isinstance(name, str) for name in values):
        raise ValueError(f"names must be {landmarks} texts, one for each landmark in order")
    for index, name in enumerate(values):
        if name in values[:index]:
            raise ValueError(f"two landmarks are named {name!r}")
    return tuple(map(str, values))
