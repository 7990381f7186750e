"""The TPS format of tpsDig. Each specimen starts at ``LM=``, and y counts up from the bottom."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import TextIO

import numpy as np

from shapefit._types import Floats
from shapefit.data.annotations import Annotations, Names, Record, View, as_marked_points, as_scale
from shapefit.data.text import at, decimal, one_line, point

VIEW = View("up", upright=False)

_ENTRY = re.compile(r"\s*([A-Za-z][A-Za-z0-9]*)\s*=(.*)")
_NAMES = "landmarks: "  # the format has no names, so they go in the first comment


@dataclass
class _Specimen:
    record: Record
    # The landmarks, then each curve: how many points are declared, and the points.
    runs: list[tuple[int, list[tuple[float, float]]]] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)
    takes_points: bool = True


def read(text: str) -> Annotations:
    records = [_finished(specimen) for specimen in _specimens(text)]
    if not records:
        raise ValueError("it has no specimen; each starts with a line such as LM=12")
    names = None
    for record in records:
        comment, found, listed = record.comment.partition(_NAMES + "[")
        if found:
            with at(record.label):
                record.comment, names = comment.strip(), tuple(json.loads("[" + listed))
    return Annotations("tps", VIEW, records, names)


def _specimens(text: str) -> Iterator[_Specimen]:
    specimen, count = None, 0
    for number, line in enumerate(text.split("\n"), 1):
        entry = _ENTRY.match(line) if "=" in line else None
        key = entry[1].upper() if entry else ""
        try:
            if key in ("LM", "LM3"):
                if specimen:
                    yield specimen
                count += 1
                specimen = _Specimen(Record("", f"specimen {count}"))
            if specimen and entry:
                _note(specimen, key, entry[2].strip())
            elif specimen and specimen.takes_points and line.strip(" \t;,"):
                specimen.runs[-1][1].append(point(line))
            elif not specimen and re.fullmatch(r"\s*-?\d[\d.,]*\s+-?\d[\d.,]*\s*", line):
                raise ValueError("a point comes before the first LM=")
        except ValueError as error:
            raise ValueError(f"specimen {max(count, 1)}, line {number}: {error}") from error
    if specimen:
        yield specimen


def _note(specimen: _Specimen, key: str, value: str) -> None:
    record = specimen.record
    if key == "LM3":
        raise ValueError("LM3= holds 3-D points; landmarks must be 2-D")
    if key in specimen.keys and key in ("IMAGE", "ID", "SCALE"):
        raise ValueError(f"{key}= comes twice; is an LM= line missing?")
    specimen.keys.add(key)
    if key in ("LM", "POINTS"):
        declared = re.match(r"(\d{1,9})\b[\s;,]*(.*)", value)
        if not declared:
            raise ValueError(f"{key}= needs a count, not {value[:40]!r}")
        specimen.runs.append((int(declared[1]), []))
        specimen.takes_points = True
        record.id = record.id or declared[2]
    elif key in ("OUTLINES", "CHAIN", "RADII", "RADIIXY", "VARIABLES"):
        specimen.takes_points = False
    elif key == "SCALE":
        record.scale = as_scale(value.rstrip(";"))
    elif key in ("IMAGE", "ID", "COMMENT"):
        setattr(record, key.lower(), value)


def _finished(specimen: _Specimen) -> Record:
    record, shapes = specimen.record, []
    for declared, points in specimen.runs:
        if declared != len(points):
            raise ValueError(
                f"{record.label}: it declares {declared} points, but has {len(points)}"
            )
        shapes.append(as_marked_points(points))
    record.points, record.curves = shapes[0], tuple(shapes[1:])
    return record


def write(stream: TextIO, records: Iterable[Record], names: Names, landmarks: int) -> None:
    for index, record in enumerate(records):
        lines = [f"LM={len(record.points)}", *_lines(record.points)]
        lines += [f"CURVES={len(record.curves)}"] * bool(record.curves)
        for curve in record.curves:
            lines += [f"POINTS={len(curve)}", *_lines(curve)]
        comments = [record.comment]
        if record.fit and record.fit.confidence is not None:
            comments.append(f"confidence: {record.fit.confidence:.3f}")
        if names and index == 0:
            comments.append(_NAMES + json.dumps(names).replace("=", r"\u003d"))
        entries = {
            "IMAGE": record.image,
            "ID": record.id or PureWindowsPath(record.image).stem,
            "COMMENT": " ".join(comments).strip(),
            "SCALE": "" if record.scale is None else np.format_float_positional(record.scale),
        }
        lines += [f"{key}={one_line(value)}" for key, value in entries.items() if value]
        stream.write("\r\n".join([*lines, ""]))


def _lines(points: Floats) -> list[str]:
    return [f"{decimal(x)} {decimal(y)}" for x, y in np.nan_to_num(points, nan=-1).tolist()]
