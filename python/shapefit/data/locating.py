"""Finds the pictures that annotations name, which may have come from another machine."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from shapefit._types import PathLike
from shapefit.data.annotations import Annotations, Record
from shapefit.data.images import IMAGE_SUFFIXES
from shapefit.data.text import folded

_MOST_FOLDERS = 32  # in a name


class Folders:
    """Looks names up in any letter case, and lists each folder once."""

    def __init__(self) -> None:
        self._listings: dict[Path, dict[str, list[str]]] = {}

    def find(self, folder: Path, parts: Sequence[str]) -> Path | None:
        """A picture's name may lack its suffix."""
        for part in parts:
            names = [part] if part == ".." else self._listing(folder).get(folded(part), [])
            exact = [name for name in names if part in (name, Path(name).stem)]
            names = [part] if part in names else exact or names
            if len(names) > 1:
                raise ValueError(f"{part!r} could be {' or '.join(sorted(names))} in {folder}")
            if not names:
                return None
            folder /= names[0]
        return folder if folder.is_file() else None

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            readable = os.access(folder, os.R_OK) and folder.is_dir()
            for path in folder.iterdir() if readable else ():
                listing.setdefault(folded(path.name), []).append(path.name)
                if path.suffix.lower() in IMAGE_SUFFIXES:
                    listing.setdefault(folded(path.stem), []).append(path.name)
        return self._listings[folder]


def locate_images(annotations: Annotations, images: Path | None) -> None:
    """Sets the path of each record whose picture is found.

    A name's folders are dropped from the left until it leads to a file: from ``images`` if that
    is given, or else from the annotations' folder or a folder ``images`` in or beside it.
    """
    source = annotations.source.absolute()
    home = source if source.is_dir() else source.parent
    if images is not None and not images.is_dir():
        raise FileNotFoundError(f"there is no folder {images}")
    bases = [[], ["images"], ["..", "images"]] if images is None else [[]]
    home = home if images is None else images.absolute()
    folders, owners = Folders(), dict[Path, tuple[str, ...]]()
    for record in annotations.records:
        name = record.image or record.id
        parts = _parts(name)[-_MOST_FOLDERS:]
        if images is None and name.startswith("/") and os.path.isfile(name):  # noqa: PTH113
            record.path = Path(name)
            continue
        tails = ([*base, *parts[first:]] for first in range(len(parts)) for base in bases)
        record.path = next(filter(None, (folders.find(home, tail) for tail in tails)), None)
        if record.path is not None:
            other = owners.setdefault(record.path, parts)
            if _likeness(other, parts) < min(len(other), len(parts)) and _differ(other, parts):
                raise ValueError(
                    f"{record.label}: it and {'/'.join(other)} both lead to {record.path}; "
                    "put the pictures in their folders"
                )
    # Where the folders of some names are there, a namesake outside its folder is another picture.
    depths = {len(parts) for path, parts in owners.items() if _likeness(parts, path.parts) > 1}
    for record in annotations.records:
        parts = _parts(record.image)
        if record.path and len(parts) in depths and _differ(parts, Path(record.path).parts):
            record.path = None


def _parts(name: str) -> tuple[str, ...]:
    """Of a path from any system."""
    return tuple([part for part in name.replace("\\", "/").split("/") if part not in ("", ".")])


def _differ(first: Sequence[str], second: Sequence[str]) -> bool:
    """In the folder that holds the picture; machines differ in the folders above it."""
    return min(len(first), len(second)) > 1 and folded(first[-2]) != folded(second[-2])


def match_images(records: Iterable[Record], images: Sequence[PathLike]) -> list[list[Record]]:
    """Each image's records. Folders matter only between images or records of one file name."""
    by_path: dict[tuple[str, ...], list[Record]] = {}
    for record in records:
        if not (parts := _parts(folded(record.image))[-_MOST_FOLDERS:]):
            raise ValueError(f"{record.place}: the image's name is missing")
        by_path.setdefault(parts, []).append(record)
    by_ending: dict[tuple[str, ...], list[tuple[str, ...]]] = {}
    for parts in by_path:
        for first in range(len(parts)):
            by_ending.setdefault(parts[first:], []).append(parts)
    owners: dict[tuple[str, ...], PathLike] = {}
    matches = []
    for image in images:
        name = os.path.basename(image)  # noqa: PTH119
        found = by_ending.get((folded(name),)) or by_ending.get((folded(Path(name).stem),), [])
        if len(found) > 1:
            actual = *_parts(folded(str(Path(image).absolute().parent))), found[0][-1]
            endings = (actual[first:] for first in range(len(actual)))
            ending = next(filter(by_ending.__contains__, endings))
            found = [ending] if ending in by_path else by_ending[ending]
            if len(found) > 1:
                raise ValueError(f"it has several folders with {name}; which is {image}?")
        if found and owners.setdefault(found[0], image) != image:
            raise ValueError(
                f"{'/'.join(found[0])} could be {owners[found[0]]} or {image}; "
                "give each of them rows, with its folder"
            )
        matches.append(by_path[found[0]] if found else [])
    return matches


def _likeness(written: Sequence[str], actual: Sequence[str]) -> int:
    """How many parts of two paths agree, counted from the file name."""
    pairs = zip(reversed(written), reversed(actual), strict=False)
    return [*(folded(a) == folded(b) for a, b in pairs), False].index(False)


def name_from(folder: Path, image: Path) -> str:
    """How a file in ``folder`` names the image: by a relative path, if the two are near."""
    near = folder.parent != folder.parent.parent and image.is_relative_to(folder.parent)
    near = near or image.is_relative_to(folder)
    return Path(os.path.relpath(image, folder)).as_posix() if near else str(image)
