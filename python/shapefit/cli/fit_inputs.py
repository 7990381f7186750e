"""What ``shapefit fit`` is to fit: the images, their boxes, and their ids and scales."""

import os
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

from shapefit.data.annotations import Box, Record
from shapefit.data.images import IMAGE_SUFFIXES
from shapefit.data.labelled import read_boxes
from shapefit.data.locating import match_images
from shapefit.data.reading import read_file
from shapefit.data.sidecars import BOXES, find_file
from shapefit.data.text import at, natural_order

_UNREADABLE = (".heic", ".heif", ".avif", ".gif", ".dng", ".cr2", ".cr3", ".nef", ".arw", ".dcm")


def image_files(paths: Sequence[Path], recursive: bool) -> list[str]:
    """As strings, since making and comparing a Path takes nearly as long as a fit."""
    files: list[str] = []
    for path in paths:
        files += _images_in(path, recursive) if path.is_dir() else [str(path)]
    if not files:
        raise ValueError(f"there are no images in {', '.join(map(str, paths))}")
    return list(dict.fromkeys(files))


def _listing(folder: Path) -> tuple[list[str], list[Path]]:
    """The names of its files, and the subfolders that can be read. Hidden ones are left out."""
    with os.scandir(folder) as found:
        entries = [entry for entry in found if entry.name[0] != "."]
    inner = {entry.name for entry in entries if entry.is_dir(follow_symlinks=False)}
    folders = (folder / name for name in sorted(inner, key=natural_order))
    names = [entry.name for entry in entries if entry.name not in inner]
    return names, [path for path in folders if os.access(path, os.R_OK)]


def _ending_in(suffixes: Iterable[str], names: list[str]) -> list[str]:
    endings = tuple(suffixes)
    return sorted((name for name in names if name.lower().endswith(endings)), key=natural_order)


def _images_in(folder: Path, recursive: bool) -> list[str]:
    """Says which pictures it passes over."""
    names, inner = _listing(folder)
    if others := _ending_in(_UNREADABLE, names):
        warnings.warn(
            f"{len(others)} files such as {folder / others[0]} were passed over; "
            "convert them to JPEG, PNG or TIFF",
            stacklevel=1,
        )
    prefix = "" if folder == Path() else os.path.join(folder, "")  # noqa: PTH118
    files = [prefix + name for name in _ending_in(IMAGE_SUFFIXES, names)]
    if recursive:
        return files + [file for path in inner for file in _images_in(path, True)]
    with_images = (path for path in inner if _ending_in(IMAGE_SUFFIXES, _listing(path)[0]))
    if passed := next(with_images, None):
        warnings.warn(
            f"subfolders such as {passed} were passed over; see --recursive", stacklevel=1
        )
    return files


def box_tables(files: list[str], given: Path | None, required: bool) -> dict[Path, list[str]]:
    """Each file of boxes, and the images that it serves."""
    if given:
        return {given: files}
    by_folder: dict[str, list[str]] = {}
    for file in files:
        by_folder.setdefault(file[: file.rfind(os.sep) + 1], []).append(file)
    tables = {}
    for name, images in by_folder.items():
        if table := find_file(folder := Path(name), BOXES):
            tables[table] = images
        elif required:
            raise ValueError(
                f"this model needs boxes, but {folder} has no {BOXES}; see --boxes, --box"
            )
    return tables


def objects_in(
    files: list[str], tables: dict[Path, list[str]], box: Box | None, given: bool
) -> dict[str, list[Record]]:
    """A record for each box of an image, or else one with no box."""
    objects: dict[str, list[Record]] = {}
    for table, images in tables.items():
        objects.update(zip(images, read_boxes(table, images, required=given), strict=True))
    return {file: objects.get(file) or [Record("", boxes=(box,) if box else ())] for file in files}


def _is_another(folder: Path, name: str, file: str) -> bool:
    """Cameras reuse their file names, so a namesake in another folder is another photo."""
    path = folder / name.replace("\\", "/")
    return path.parent != folder and os.path.isfile(path) and not path.samefile(file)  # noqa: PTH113


def add_scales(
    objects: dict[str, list[Record]], scale: float | None, template: Path | None
) -> None:
    """An image that the template names takes its id and scale from there. The others take
    ``scale``, or else the template's only one.
    """
    if scale is None and template is None:
        return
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
                f"{template} has {len(scales)} different scales, and does not name "
                f"{Path(file).name}; give --scale for such images"
            )
        own = next(iter(scales), None) if own is None and not named else own
        for record in records:
            record.scale = record.scale if own is None else own
        if len(named) == len(records) == 1:
            records[0].id = named[0].id or records[0].id
