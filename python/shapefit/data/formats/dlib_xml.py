"""The XML of dlib's imglab. dlib reads whole numbers alone, and skips unknown entries."""

import math
import re
from collections.abc import Iterable
from itertools import groupby
from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from shapefit.data.annotations import (
    Annotations,
    Labels,
    Names,
    Record,
    View,
    as_boxes,
    as_scale,
    as_size,
    names_or_numbers,
    place_labels,
    plain_names,
)
from shapefit.data.text import at, decimal, number, one_line, point
from shapefit.shape.procrustes import extent

VIEW = View("down", upright=False)

_RANK = re.compile(r"^\d+#")  # which we put before names that dlib would sort out of order
_SIDES = ("left", "top", "width", "height")


def read(root: Element) -> Annotations:
    objects = []
    for index, image in enumerate(root.iterfind("images/image"), 1):
        for order, box in enumerate(image.iterfind("box"), 1):
            if box.get("ignore", "0") == "0":
                record = Record(image.get("file", ""), f"image {index}, box {order}")
                with at(record.label):
                    record.size = as_size(image.get("width"), image.get("height"))
                    objects.append((record, _read_box(box, record)))
    records = [record for record, _ in objects]
    # A landmark that no object shows keeps its place.
    declared = [one.attrib["name"] for one in root.iterfind("landmarks/landmark")]
    objects.append((Record("", "landmarks"), [(name, (math.nan, math.nan)) for name in declared]))
    given = sorted({name for _, labels in objects for name, _ in labels})
    is_ranked = all(map(_RANK.match, given))
    names = place_labels(objects, given if is_ranked else ())
    if is_ranked and names:
        names = plain_names(_RANK.sub("", name) for name in names)
    return Annotations("dlib", VIEW, records, names)


def _read_box(box: Element, record: Record) -> Labels:
    left, top, width, height = (number(box.attrib[side]) for side in _SIDES)
    if "from_points" not in box.attrib:
        record.boxes = as_boxes(left, top, left + width - 1, top + height - 1)
    record.id, record.scale = box.get("id", ""), as_scale(box.get("scale"))
    record.category = box.findtext("label", "").strip()
    return [(part.attrib["name"], _position(part)) for part in box.iterfind("part")]


def _position(part: Element) -> tuple[float, float]:
    whole = number(part.attrib["x"]), number(part.attrib["y"])
    if "exact" not in part.attrib:
        return whole
    x, y = point(part.attrib["exact"])
    # An edit of x or y outdates the exact position.
    return (x, y) if abs(x - whole[0]) <= 0.5 and abs(y - whole[1]) <= 0.5 else whole


def write(stream: TextIO, records: Iterable[Record], names: Names, landmarks: int) -> None:
    names = tuple(map(one_line, names_or_numbers(names, landmarks)))
    if all(map(str.isdecimal, names)):
        names = tuple(name.zfill(max(map(len, names), default=0)) for name in names)
    if list(names) != sorted(names):  # dlib sorts parts as text
        names = tuple(f"{rank:0{len(str(landmarks))}}#{name}" for rank, name in enumerate(names))
    stream.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    stream.write("<dataset>\n<name/>\n<comment/>\n")
    declared = Element("landmarks")
    declared.extend([Element("landmark", name=name) for name in names])
    stream.write(tostring(declared, "unicode") + "\n<images>\n")
    for name, objects in groupby(records, lambda record: record.image or record.id):
        image = Element("image", file=one_line(name))
        for record in objects:
            if record.size:
                image.attrib.update(width=str(record.size[0]), height=str(record.size[1]))
            if record.boxes or record.is_labelled:
                image.append(_box(record, names))
        indent(image)
        stream.write(tostring(image, "unicode") + "\n")
    stream.write("</images>\n</dataset>\n")


def _box(record: Record, names: tuple[str, ...]) -> Element:
    left, top, right, bottom = map(round, (record.boxes or [extent(record.points)])[0])
    sides = left, top, right - left + 1, bottom - top + 1
    box = Element("box", dict(zip(_SIDES, map(str, sides), strict=True)))
    confidence = record.fit.confidence if record.fit else None
    extras = {
        "from_points": "" if record.boxes else "1",
        "id": one_line(record.id),
        "scale": "" if record.scale is None else decimal(record.scale),
        "detection_score": "" if confidence is None else f"{confidence:.3f}",
    }
    box.attrib.update({key: value for key, value in extras.items() if value})
    if record.category:
        SubElement(box, "label").text = one_line(record.category)
    for name, (x, y) in zip(names, record.points.tolist(), strict=False):
        if not math.isnan(x):
            part = SubElement(box, "part", name=name, x=str(round(x)), y=str(round(y)))
            if x % 1 or y % 1:
                part.set("exact", f"{decimal(x)} {decimal(y)}")
    return box
