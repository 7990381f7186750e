"""COCO keypoints: an x, a y and a visibility for each landmark, where 0 is not labelled."""

import json
from collections.abc import Iterable
from typing import Any, TextIO

import numpy as np

from shapefit.data.annotations import (
    OUR_VIEW,
    Annotations,
    Names,
    Record,
    as_boxes,
    as_points,
    as_scale,
    as_size,
    names_or_numbers,
    plain_names,
)
from shapefit.data.text import at
from shapefit.shape.procrustes import extent

VIEW = OUR_VIEW

_NO_CATEGORY = "object"  # the format needs one


def read(tree: dict[str, Any]) -> Annotations:
    images = {str(image["id"]): image for image in tree["images"]}
    if len(images) != len(tree["images"]):
        raise ValueError("two of its images have one id")
    categories, names = {}, {}
    for category in tree.get("categories", []):
        name = str(category.get("name", category["id"]))
        name = categories[str(category["id"])] = "" if name == _NO_CATEGORY else name
        names[name] = plain_names(map(str, category.get("keypoints") or ()))
    records = []
    for index, entry in enumerate(tree["annotations"], 1):
        with at(place := f"annotation {index}"):
            image = images.get(str(entry["image_id"]))
            if image is None:
                raise ValueError(f"no image has its image_id, {entry['image_id']!r}")
            record = Record(str(image["file_name"]), place)
            record.size = as_size(image.get("width"), image.get("height"))
            category = str(entry.get("category_id", ""))
            record.category = categories.get(category, category)
            _read_object(entry, record)
            if record.is_labelled or not entry.get("iscrowd"):
                records.append(record)
    annotated = {record.image for record in records}
    for index, image in enumerate(images.values(), 1):
        if str(image["file_name"]) not in annotated:
            size = as_size(image.get("width"), image.get("height"))
            records.append(Record(str(image["file_name"]), f"image {index}", size=size))
    return Annotations("coco", VIEW, records, names_by_category=names)


def _read_object(entry: dict[str, Any], record: Record) -> None:
    values = np.array(entry.get("keypoints") or [], dtype=float)
    if values.size % 3:
        raise ValueError(f"its keypoints are {values.size} numbers, but each needs x, y and v")
    values = values.reshape(-1, 3)
    record.points = as_points(np.where(values[:, 2:] > 0, values[:, :2], np.nan))
    extras = entry.get("attributes") or {}
    record.id, record.scale = (
        str(extras.get("specimen", "")),
        as_scale(extras.get("unit_per_pixel")),
    )
    if entry.get("bbox") and not extras.get("bbox_from_points"):
        left, top, width, height = map(float, entry["bbox"])
        if width > 0 and height > 0:
            record.boxes = as_boxes(left, top, left + width, top + height)


def write(stream: TextIO, records: Iterable[Record], names: Names, landmarks: int) -> None:
    images: dict[str, dict[str, Any]] = {}
    categories: dict[str, int] = {}
    count = 0
    stream.write('{"info": {}, "licenses": [], "annotations": [')
    for record in records:
        name = record.image or record.id
        image = images.setdefault(name, {"id": len(images) + 1, "file_name": name})
        image.update(zip(("width", "height"), record.size or (), strict=False))
        if record.boxes or record.is_labelled:
            count += 1
            category = categories.setdefault(record.category or _NO_CATEGORY, len(categories) + 1)
            entry = {"id": count, "image_id": image["id"], "category_id": category}
            stream.write("," * (count > 1) + "\n" + json.dumps(entry | _object(record)))
    keypoints = names_or_numbers(names, landmarks)
    kinds = [
        {"id": number, "name": name, "supercategory": "", "keypoints": keypoints, "skeleton": []}
        for name, number in categories.items()
    ]
    stream.write(f'\n],\n"images": {json.dumps(list(images.values()))},\n')
    stream.write(f'"categories": {json.dumps(kinds)}}}\n')


def _object(record: Record) -> dict[str, Any]:
    left, top, right, bottom = map(float, (record.boxes or [extent(record.points)])[0])
    known = ~np.isnan(record.points[:, 0])
    triples = zip(*np.nan_to_num(record.points).T.tolist(), (2 * known).tolist(), strict=True)
    extras = {
        "specimen": record.id,
        "unit_per_pixel": record.scale,
        "bbox_from_points": not record.boxes,
    }
    entry = {
        "keypoints": [round(value, 9) for triple in triples for value in triple],
        "num_keypoints": int(known.sum()),
        "bbox": [round(value, 9) for value in (left, top, right - left, bottom - top)],
        "area": round((right - left) * (bottom - top), 3),
        "iscrowd": 0,
        "attributes": {key: value for key, value in extras.items() if value},
    }
    if record.fit and record.fit.confidence is not None:
        entry["score"] = round(record.fit.confidence, 3)
    return entry
