"""LabelMe's JSON: a file for each picture."""

from collections.abc import Sequence
from typing import Any

from shapefit.data.annotations import OUR_VIEW, Annotations, Record, as_points, as_size
from shapefit.data.formats.marks import Drawing, Mark, objects_of


def is_labelme(tree: Any) -> bool:
    return isinstance(tree, dict) and "shapes" in tree


def read_drawing(tree: dict[str, Any], place: str) -> Drawing:
    size = as_size(tree.get("imageWidth"), tree.get("imageHeight"))
    drawing = Drawing(Record(str(tree.get("imagePath") or ""), place, size=size))
    for shape in tree["shapes"]:
        kind, group = (shape.get("shape_type") or "polygon").strip().lower(), shape.get("group_id")
        if any(len(point) != 2 for point in shape["points"]):
            raise ValueError(f"the points of {shape['label']!r} are not 2-D")
        mark = Mark(
            str(shape["label"]), "" if group is None else str(group), as_points(shape["points"])
        )
        if len(mark.points) == 1 or (shape["points"] and kind == "points"):
            drawing.marks.append(mark)
        elif shape["points"] and kind in ("rectangle", "polygon"):
            drawing.regions.append(mark)
    return drawing


def read(drawings: Sequence[Drawing]) -> Annotations:
    return Annotations("labelme", OUR_VIEW, *objects_of(drawings, ()))
