"""A folder of images, each with a ``.pts`` file beside it."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from shapefit._types import Floats, PathLike
from shapefit.data.boxes import read_boxes
from shapefit.data.dataset import Dataset, checked_mirror, checked_names
from shapefit.data.images import list_images
from shapefit.data.pts import read_pts
from shapefit.data.text import folded, read_text

_Value = TypeVar("_Value")


def read_dataset(path: PathLike) -> Dataset:
    """Read a folder in which each ``NAME.pts`` labels the image ``NAME.png``, ``.jpg`` and so on.

    Also reads ``boxes.csv`` from the folder, and ``mirror.json`` and ``names.json`` from the folder
    or else its parent, if they are there. Images without a ``.pts`` file are left out.
    """
    folder = Path(path)
    if not folder.exists():
        raise FileNotFoundError(f"there is no folder {folder}")
    if not folder.is_dir():
        raise ValueError(f"{folder} is a file; give the folder of images and .pts files")
    labels = _pair_files(folder)
    images = list(labels)
    shapes = [read_pts(file) for file in labels.values()]
    landmarks = len(shapes[0])
    for file, shape in zip(labels.values(), shapes, strict=True):
        if len(shape) != landmarks:
            raise ValueError(
                f"{file} has {len(shape)} points, but {labels[images[0]]} has {landmarks}"
            )
    boxes_file = find_file(folder, "boxes.csv")
    return Dataset(
        images,
        np.array(shapes),
        None if boxes_file is None else _boxes(boxes_file, images),
        _read_list(folder, "mirror.json", checked_mirror, landmarks),
        _read_list(folder, "names.json", checked_names, landmarks),
    )


def dataset_files(folder: Path) -> list[Path]:
    """Every file that `read_dataset` reads."""
    labels = _pair_files(folder)
    extras = [find_file(folder, "boxes.csv")]
    extras += [_find_list(folder, name) for name in ("mirror.json", "names.json")]
    return [*labels, *labels.values(), *filter(None, extras)]


def find_file(folder: Path, name: str) -> Path | None:
    """The file of that name in any letter case."""
    return min(folder.glob("".join(f"[{c}{c.upper()}]" for c in name)), default=None)


def _pair_files(folder: Path) -> dict[Path, Path]:
    """Each labelled image and its ``.pts`` file, in the images' order."""
    images = list_images(folder)
    by_stem: dict[str, list[Path]] = {}
    for image in images:
        by_stem.setdefault(folded(image.stem), []).append(image)
    labels: dict[Path, Path] = {}
    for file in sorted(folder.glob("[!.]*.[pP][tT][sS]")):
        matches = by_stem.get(folded(file.stem), [])
        matches = [image for image in matches if image.stem == file.stem] or matches
        if len(matches) != 1:
            found = " and ".join(image.name for image in matches) or "none"
            raise ValueError(f"{file} needs one image of the same name beside it, but has {found}")
        if labels.setdefault(matches[0], file) != file:
            raise ValueError(f"{labels[matches[0]]} and {file} both label {matches[0].name}")
    if not labels:
        raise ValueError(f"{folder} has no .pts files; each image needs one of the same name")
    return {image: labels[image] for image in images if image in labels}


def _boxes(file: Path, images: list[Path]) -> Floats:
    lists = read_boxes(file, images)
    most = max(map(len, lists))
    if most == 0:
        raise ValueError(f"{file} names none of the labelled images, such as {images[0].name}")
    return np.array([boxes + [(np.nan,) * 4] * (most - len(boxes)) for boxes in lists])


def _find_list(folder: Path, name: str) -> Path | None:
    return find_file(folder, name) or find_file(folder.resolve().parent, name)


def _read_list(
    folder: Path, name: str, check: Callable[[Any, int], _Value], landmarks: int
) -> _Value | None:
    file = _find_list(folder, name)
    if file is None:
        return None
    text = read_text(file, limit=2**20)
    try:
        return check(json.loads(text), landmarks)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{file}: {error}") from error
