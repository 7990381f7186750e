"""What ``shapefit fit`` is to fit: the images, their boxes, and their ids and scales."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path

from shapefit.data.annotations import Box, Record
from shapefit.data.images import list_images
from shapefit.data.labelled import read_boxes
from shapefit.data.locating import match_images
from shapefit.data.reading import read_file
from shapefit.data.sidecars import BOXES, find_file
from shapefit.data.text import at, natural_order

_UNREADABLE = (".heic", ".heif", ".avif", ".gif", ".dng", ".cr2", ".cr3", ".nef", ".arw", ".dcm")


def image_files(paths: Sequence[Path], recursive: bool) -> list[Path]:
    files: list[Path] = []
    for path in paths:
        files += _images_in(path, recursive) if path.is_dir() else [path]
    if not files:
        raise ValueError(f"there are no images in {', '.join(map(str, paths))}")
    return list(dict.fromkeys(files))


def _images_in(folder: Path, recursive: bool) -> list[Path]:
    """Says which pictures it passes over."""
    _, subfolders, names = next(os.walk(folder), (None, [], []))
    if others := [name for name in names if name.lower().endswith(_UNREADABLE)]:
        warnings.warn(
            f"{len(others)} files such as {folder / others[0]} were passed over; "
            "convert them to JPEG, PNG or TIFF",
            stacklevel=1,
        )
    inner = [folder / name for name in sorted(subfolders, key=natural_order) if name[0] != "."]
    inner = [path for path in inner if os.access(path, os.R_OK) and not path.is_symlink()]
    if recursive:
        return list_images(folder) + [file for path in inner for file in _images_in(path, True)]
    if passed := next(filter(list_images, inner), None):
        warnings.warn(
            f"subfolders such as {passed} were passed over; see --recursive", stacklevel=1
        )
    return list_images(folder)


def box_tables(files: list[Path], given: Path | None, required: bool) -> dict[Path, list[Path]]:
    """Each file of boxes, and the images that it serves."""
    if given:
        return {given: files}
    by_folder: dict[tuple[str, ...], list[Path]] = {}
    for file in files:
        by_folder.setdefault(file.parts[:-1], []).append(file)
    tables = {}
    for images in by_folder.values():
        folder = images[0].parent
        if table := find_file(folder, BOXES):
            tables[table] = images
        elif required:
            raise ValueError(
                f"this model needs boxes, but {folder} has no {BOXES}; see --boxes, --box"
            )
    return tables


def objects_in(
    files: list[Path], tables: dict[Path, list[Path]], box: Box | None, given: bool
) -> dict[Path, list[Record]]:
    """A record for each box of an image, or else one with no box."""
    objects: dict[Path, list[Record]] = {}
    for table, images in tables.items():
        objects.update(zip(images, read_boxes(table, images, required=given), strict=True))
    return {file: objects.get(file) or [Record("", boxes=(box,) if box else ())] for file in files}


def _is_another(folder: Path, name: str, file: Path) -> bool:
    """Cameras reuse their file names, so a namesake in another folder is another photo."""
    path = folder / name.replace("\\", "/")
    return path.parent != folder and os.path.isfile(path) and not path.samefile(file)  # noqa: PTH113


def add_scales(
    objects: dict[Path, list[Record]], scale: float | None, template: Path | None
) -> None:
    """An image that the template names takes its id and scale from there. The others take
    ``scale``, or else the template's only one.
    """
    entries: list[list[Record]] = [[]] * len(objects)
    scales: set[float] = set()
    if template:
        with at(template):
            records = read_file(template).records
            entries = match_images([record for record in records if record.image], list(objects))
        entries = [
            [entry for entry in named if not _is_another(template.parent, entry.image, file)]
            for file, named in zip(objects, entries, strict=True)
        ]
        scales = {record.scale for record in records if record.scale is not None}
        if not (scales or any(entries)):
            raise ValueError(f"{template} has no scale, and names none of the images")
    for (file, records), named in zip(objects.items(), entries, strict=True):
        own = next((entry.scale for entry in named if entry.scale is not None), scale)
        if own is None and not named and len(scales) > 1:
            raise ValueError(
                f"{template} has {len(scales)} different scales, and does not name {file.name}; "
                "give --scale for such images"
            )
        own = next(iter(scales), None) if own is None and not named else own
        for record in records:
            record.scale = record.scale if own is None else own
        if len(named) == len(records) == 1:
            records[0].id = named[0].id or records[0].id
