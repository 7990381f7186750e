"""Reads annotations in any format, from a file or a folder."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from shapefit.data.annotations import Annotations, Record, check_counts
from shapefit.data.dataset import checked_names
from shapefit.data.formats import coco, cvat, deeplabcut, dlib_xml, labelme, plain_csv, pts, tps
from shapefit.data.formats.marks import Drawing
from shapefit.data.formats.xml_tree import parse
from shapefit.data.locating import Folders
from shapefit.data.sidecars import SIDECARS, add_sidecars
from shapefit.data.table import find_table
from shapefit.data.text import at, folded, natural_order, read_json, read_text

SUFFIXES = (".pts", ".tps", ".xml", ".json", ".csv", ".tsv", ".txt")


def read_annotations(path: Path, category: Iterable[str] = (), curves: bool = False) -> Annotations:
    """The objects, in the file's own view. This opens no picture."""
    if not path.exists():
        raise FileNotFoundError(f"there is no file or folder {path}")
    with at(path):
        annotations = _read_folder(path) if path.is_dir() else read_file(path)
        if not annotations.records:
            raise ValueError("it has no objects")
        annotations.source = path
        annotations.files = annotations.files or [path]
        _choose(annotations, list(category))
        if curves:
            annotations.names = None
            for record in annotations.records:
                record.points, record.curves = np.vstack([record.points, *record.curves]), ()
        _settle_landmarks(annotations)
        add_sidecars(annotations)
        if annotations.names is not None:
            checked_names(annotations.names, annotations.landmarks)
    return annotations


def read_file(path: Path) -> Annotations:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise ValueError(f"annotations must be a folder, or end in one of {', '.join(SUFFIXES)}")
    if suffix == ".pts":
        return Annotations("pts", pts.VIEW, [_pts_record(path)])
    if suffix == ".json":
        tree = read_json(path)
        if labelme.is_labelme(tree):
            return labelme.read([_drawing(path, tree, Folders())])
        if not isinstance(tree, dict) or "annotations" not in tree:
            raise ValueError("it has neither COCO's 'annotations' nor LabelMe's 'shapes'")
        return coco.read(tree)
    text = read_text(path)
    if suffix == ".xml":
        root = parse(text)
        if root.tag not in ("dataset", "annotations"):
            raise ValueError(f"its root <{root.tag}> is neither dlib's nor CVAT's")
        return dlib_xml.read(root) if root.tag == "dataset" else cvat.read(root)
    if suffix == ".tps" or text.lstrip()[:3].upper() == "LM=":
        return tps.read(text)
    table = find_table(text, lambda row: deeplabcut.is_header(row) or plain_csv.is_header(row))
    if table is None:
        raise ValueError(
            "it needs a header that names x and y columns: x1, y1, x2 and so on, or nose_x, "
            "nose_y, or landmark, x, y; for boxes, image, x0, y0, x1, y1"
        )
    header, rows = table
    return deeplabcut.read(rows) if deeplabcut.is_header(header) else plain_csv.read(header, rows)


def _pts_record(path: Path) -> Record:
    return Record(path.stem, path.name, pts.read(read_text(path, pts.MAX_BYTES)))


def _drawing(path: Path, tree: dict[str, object], folders: Folders) -> Drawing:
    drawing = labelme.read_drawing(tree, path.name)
    # LabelMe pairs a picture with the file of its name, and imagePath is stale after a renaming.
    beside = folders.find(path.parent, [path.stem])
    drawing.picture.image = beside.name if beside else drawing.picture.image or path.stem
    return drawing


def _read_folder(folder: Path) -> Annotations:
    files = [
        path
        for path in sorted(folder.iterdir(), key=lambda path: natural_order(path.stem))
        if path.suffix.lower() in SUFFIXES[:-1] and not path.name.startswith(".")
        if path.name.lower() not in SIDECARS and path.is_file()
    ]
    by_suffix = {
        suffix: [file for file in files if file.suffix.lower() == suffix] for suffix in SUFFIXES
    }
    records, drawings, folders = [], [], Folders()
    for file in by_suffix[".pts"]:
        with at(file.name):
            records.append(_pts_record(file))
    if records:
        for name, count in Counter(record.image for record in records).most_common(1):
            if count > 1:
                raise ValueError(f"two .pts files label {name}")
        if other := next(filter(_has_labels, files), None):
            raise ValueError(
                f"it has both .pts files and {other.name}; give that file, or move it away"
            )
        return Annotations("pts", pts.VIEW, records, files=by_suffix[".pts"])
    if len(files) == 1:
        with at(files[0].name):
            return replace(read_file(files[0]), files=files)
    for file in by_suffix[".json"]:
        with at(file.name):
            if labelme.is_labelme(tree := read_json(file)):
                drawings.append(_drawing(file, tree, folders))
    if drawings:
        return replace(labelme.read(drawings), files=by_suffix[".json"])
    if by_suffix[".tps"] and all(folders.find(folder, [file.stem]) for file in by_suffix[".tps"]):
        for file in by_suffix[".tps"]:
            with at(file.name):
                for one in tps.read(read_text(file)).records:
                    place = f"{file.name}, {one.place}"
                    records.append(replace(one, image=one.image or file.stem, place=place))
        return Annotations("tps", tps.VIEW, records, files=by_suffix[".tps"])
    if files:
        listed = ", ".join(file.name for file in files[:8])
        raise ValueError(f"it has several files of annotations; give one of them: {listed}")
    raise ValueError("it has no annotations: no .pts, .tps, .xml, .json or .csv file")


def _has_labels(file: Path) -> bool:
    """In another format than ``.pts``."""
    with suppress(ValueError), at(file):
        return file.suffix.lower() != ".pts" and any(
            record.is_labelled for record in read_file(file).records
        )
    return False


def _choose(annotations: Annotations, patterns: list[str]) -> None:
    if not patterns:
        return
    chosen = set()
    categories = {record.category for record in annotations.records}
    for pattern in map(folded, patterns):
        found = {name for name in categories if folded(name) == pattern}
        found = found or {name for name in categories if fnmatchcase(folded(name), pattern)}
        if not found:
            listed = ", ".join(annotations.categories[:20]) or "none"
            raise ValueError(f"it has no category {pattern!r}; it has {listed}")
        chosen |= found
    annotations.records = [record for record in annotations.records if record.category in chosen]


def _settle_landmarks(annotations: Annotations) -> None:
    """Requires the same landmarks of every labelled object, and gives them to the others."""
    records = annotations.records
    labelled = [record for record in records if record.is_labelled]
    counts = Counter(len(record.points) for record in labelled)
    usual = counts.most_common(1)[0][0] if counts else annotations.landmarks
    check_counts(len(records), usual)
    if annotations.names_by_category and labelled:
        kinds = {annotations.names_by_category.get(record.category) for record in labelled}
        if len(kinds) > 1:
            raise ValueError(
                f"its categories have different landmarks; choose with --category among "
                f"{', '.join(annotations.categories[:20])}"
            )
        annotations.names = kinds.pop()
    for record in labelled:
        if len(record.points) != usual:
            raise ValueError(
                f"{record.label}: it has {len(record.points)} landmarks, but "
                f"{counts[usual]} of the {len(labelled)} objects have {usual}; "
                "complete or remove it"
            )
    for record in records:
        if len(record.points) != usual:
            record.points = np.full((usual, 2), np.nan)
