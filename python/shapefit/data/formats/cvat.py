"""CVAT's XML, for images or for video: points, skeletons, and the boxes round them."""

import math
from xml.etree.ElementTree import Element

from shapefit._types import Floats
from shapefit.data.annotations import OUR_VIEW, Annotations, Record, as_points, as_size
from shapefit.data.formats.marks import Drawing, Mark, objects_of
from shapefit.data.text import at, number, point


def read(root: Element) -> Annotations:
    drawings = []
    for index, image in enumerate(root.iterfind("image"), 1):
        drawing = Drawing(Record(image.get("name", ""), f"image {index}"))
        with at(drawing.picture.label):
            drawing.picture.size = as_size(image.get("width"), image.get("height"))
            for shape in image:
                _add(drawing, shape, shape)
        drawings.append(drawing)

    size = as_size(*(root.findtext(f"meta//original_size/{side}") for side in ("width", "height")))
    frames: dict[int, Drawing] = {}
    for index, track in enumerate(root.iterfind("track"), 1):
        with at(f"track {index}"):
            for shape in track:
                frame = int(shape.attrib["frame"])
                picture = Record(f"frame_{frame:06}", f"frame {frame}", size=size)
                _add(frames.setdefault(frame, Drawing(picture)), shape, track)
    drawings += [frames[frame] for frame in sorted(frames)]
    declared = [name.text or "" for name in root.iterfind("meta//labels/label/name")]
    return Annotations("cvat", OUR_VIEW, *objects_of(drawings, declared))


def _add(drawing: Drawing, shape: Element, owner: Element) -> None:
    if shape.get("outside") == "1":
        return
    label, group = owner.get("label", ""), owner.get("group_id", "")
    if shape.tag == "points":
        drawing.marks.append(Mark(label, group, _points(shape)))
    elif shape.tag == "skeleton" and (joints := shape.findall("points")):
        points = as_points([_joint(joint) for joint in joints])
        drawing.marks.append(Mark(label, group, points, [one.attrib["label"] for one in joints]))
    elif shape.tag == "polygon":
        drawing.regions.append(Mark(label, group, _points(shape)))
    elif shape.tag == "box":
        corners = [number(shape.attrib[name]) for name in ("xtl", "ytl", "xbr", "ybr")]
        drawing.regions.append(Mark(label, group, as_points(corners)))


def _points(shape: Element) -> Floats:
    return as_points([point(pair) for pair in shape.attrib["points"].split(";")])


def _joint(joint: Element) -> tuple[float, float]:
    return (math.nan, math.nan) if joint.get("outside") == "1" else point(joint.attrib["points"])
