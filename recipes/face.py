"""Training pictures for the face model: the faces of `faces-ccby`, turned and set talking.

Nothing else goes in, not even a background, so that the set's licence covers the model.
"""

from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import ndimage
from scipy.spatial import ConvexHull

import shapefit as sf
from pictures import Random, any_grey, backdrops, cutting, hidden, photographed, rough, warped
from shapefit._types import Floats, Image
from shapefit.data.drawing import stroke
from shapefit.shape.procrustes import extent

COPIES = 24
SAMPLES = 14_000
LEAST_PRESENCE = 0.5

_CANVAS = np.array([208, 232])
_EYE_DISTANCE = 38
_PUPILS, _MOUTH_CORNERS, _CHIN, _NOSE_TIP, _HAIRLINE = [0, 1], [87, 93], 129, 55, 139
_UPPER_LIP, _LOWER_LIP = [94, 95, 96, 97, 98], [99, 100, 101, 102, 103]
_JAW = [*_LOWER_LIP, *range(104, 109), *range(127, 132), *range(174, 179)]
_FACE = [*range(109, 115), *range(125, 145)]
_BROWS = list(range(71, 87))
_NAMES = {
    0: "left_pupil",
    1: "right_pupil",
    18: "left_eye_outer",
    22: "left_eye_inner",
    23: "right_eye_inner",
    27: "right_eye_outer",
    55: "nose_base",
    87: "left_mouth_corner",
    93: "right_mouth_corner",
    129: "chin",
}


def training_set(data: Path, rng: Random) -> sf.Dataset:
    faces = sf.read_dataset(data / "faces-ccby/train")
    factors = (
        _EYE_DISTANCE / np.linalg.norm(np.diff(faces.shapes[:, _PUPILS], axis=1), axis=2)[:, 0]
    )
    colours = [
        ndimage.gaussian_filter(sf.read_image(path), (0.35 / factor,) * 2 + (0,))
        for path, factor in zip(faces.images, factors, strict=True)
    ]
    scenery = backdrops([any_grey(picture, rng) for picture in colours], 280, rng)
    groups = np.arange(len(faces)).repeat(COPIES)
    images, shapes = zip(
        *(_copy(colours[i], faces.shapes[i], scenery, rng) for i in groups), strict=True
    )
    boxes = [rough(_detector_boxes(shape), rng) for shape in shapes]
    names = [_NAMES.get(index, f"p{index}") for index in range(len(shapes[0]))]
    return sf.Dataset(images, shapes, boxes, None, names, groups.tolist())


def _copy(
    colours: Image, shape: Floats, scenery: list[Floats], rng: Random
) -> tuple[Image, Floats]:
    left, right = shape[_PUPILS] @ [1, 1j]
    face = (shape @ [1, 1j] - (left + right) / 2) / (right - left)  # in eye distances
    opening = abs(rng.normal(0, 0.16)) * (rng.random() < 0.55)
    face = _turned(_expressive(face, opening, rng), face, rng) * _EYE_DISTANCE
    target = np.column_stack([face.real, face.imag]) + _CANVAS * [0.5, 0.45]

    outline = shape[_FACE] if rng.random() < 0.4 else shape
    layers = [any_grey(colours, rng), _inside(outline, colours.shape[:2], rng.uniform(0, 12))]
    head, cover = warped(layers, shape, target, _CANVAS)
    if opening > 0.02:
        _paint_open_mouth(head, target, rng)
    if rng.random() < 0.15:
        _paint_glasses(head, target, rng)
    picture = cutting(scenery, head.shape, rng)
    picture += (cover if rng.random() < 0.85 else 1) * (head - picture)
    for _ in range(rng.poisson(0.6)):
        centre, radii = target[rng.choice(_FACE + _BROWS)], rng.uniform((3, 8), (14, 40))
        picture = hidden(picture, cutting(scenery, head.shape, rng), centre, radii, rng)
    return photographed(picture, 0.6, rng), target


def _expressive(face: Floats, opening: float, rng: Random) -> Floats:
    """Other proportions, a smile, an open mouth, raised brows and narrowed eyes."""

    def near(centre: complex, width: float, height: float) -> Floats:
        offsets = face - centre
        return np.exp(-((offsets.real / width) ** 2 + (offsets.imag / height) ** 2) / 2)

    moved, smile = face.copy(), rng.uniform(-0.25, 1)
    for corner, side in zip(face[_MOUTH_CORNERS], (-1, 1), strict=True):
        moved += (smile + rng.normal(0, 0.12)) * (0.13 * side - 0.12j) * near(corner, 0.25, 0.3)
    mouth = face[_MOUTH_CORNERS].mean()
    arch = (1 - ((face - mouth).real / 0.42) ** 2).clip(0) ** 0.5
    moved[_JAW] += 0.75j * opening * np.where(face.imag > mouth.imag + 0.25, 0.8, arch)[_JAW]
    moved[[*_UPPER_LIP, *range(88, 93)]] -= 0.25j * opening * arch[[*_UPPER_LIP, *range(88, 93)]]
    moved += 1j * rng.normal(0, 0.035) * near(face[_BROWS].mean(), 0.8, 0.1)
    squint = rng.uniform(-0.15, 0.5)
    for pupil in face[_PUPILS]:
        moved -= 1j * squint * (face - pupil).imag * near(pupil, 0.25, 0.12)
    return moved.real + 1j * moved.imag * rng.lognormal(-0.03, 0.06)


def _turned(face: Floats, neutral: Floats, rng: Random) -> Floats:
    """The head is taken for an ellipsoid with a nose."""
    x, y = neutral.real, neutral.imag
    depth = 1.05 * np.sqrt((1 - (x / 1.25) ** 2 - ((y - 0.3) / 2.2) ** 2).clip(0.02))
    nose = neutral[_NOSE_TIP].imag - 0.12
    depth += 0.3 * np.exp(
        -((x / 0.17) ** 2 + ((y - nose) / np.where(y < nose, 0.4, 0.13)) ** 2) / 2
    )
    yaw, pitch, roll = rng.normal(0, (0.25, 0.13, 0.13)).clip(-0.55, 0.55)
    across = face.real * np.cos(yaw) + (depth - 0.8) * np.sin(yaw)
    # What turns out of sight stays on the outline.
    outline = np.sign(x) * np.maximum(np.sign(x) * across, 0.55 * abs(x))
    across = np.where(abs(x) > 0.9, outline, across)
    down = face.imag * np.cos(pitch) + (depth - 0.8) * np.sin(pitch)
    return (across + 1j * down) * np.exp(1j * roll)


def _inside(points: Floats, shape: tuple[int, ...], margin: float) -> Floats:
    """1 within the points' convex hull and a margin, with a soft edge."""
    rows, columns = np.ogrid[: shape[0], : shape[1]]
    distance = np.full(shape, -np.inf, np.float32)
    for a, b, c in ConvexHull(points, qhull_options="QJ").equations:
        np.maximum(distance, np.float32(a * columns) + np.float32(b * rows + c), out=distance)
    return (0.5 + (margin - distance) / (1 + margin / 3)).clip(0, 1)


def _paint_open_mouth(head: Floats, shape: Floats, rng: Random) -> None:
    gap = _inside(shape[_MOUTH_CORNERS + _UPPER_LIP + _LOWER_LIP], head.shape, 0)
    rows, columns = np.indices(head.shape)
    middle = shape[_UPPER_LIP].mean(axis=0)
    has_teeth = rows < middle[1] + rng.uniform(0, 9)
    half_width = np.linalg.norm(np.diff(shape[_MOUTH_CORNERS], axis=0)) / 2
    teeth = has_teeth * (1 - ((columns - middle[0]) / half_width) ** 4).clip(0)
    head += gap * (0.08 + rng.uniform(0.4, 0.85) * teeth - head)


def _paint_glasses(head: Floats, shape: Floats, rng: Random) -> None:
    left, right = shape[_PUPILS] @ [1, 1j]
    circle = np.exp(2j * np.pi * np.arange(13) / 12)
    rim = (0.42 * circle.real + 1j * (rng.uniform(0.2, 0.33) * circle.imag + 0.05)) * (right - left)
    radius, tone = rng.uniform(0.3, 1.5), rng.beta(1, 3)
    for line in (left + rim, right + rim, [left + rim[0], right + rim[6]]):
        for start, end in pairwise(line):
            stroke(head[..., None], start, end, radius, tone)


def _detector_boxes(shape: Floats) -> Floats:
    """Squares from the brows down, small as dlib's and large as OpenCV's; a box from the hairline
    to the chin, as networks give; and one round the whole head.
    """
    inner = extent(shape[_BROWS + _FACE[:15]]).reshape(2, 2)
    centre = (inner.mean(axis=0) + shape[_PUPILS + _MOUTH_CORNERS].mean(axis=0)) / 2
    side = np.diff(inner, axis=0).mean() * np.array([-0.5, -0.5, 0.5, 0.5])
    small = np.tile(centre, 2) + 1.03 * side
    large = np.tile(np.add(centre, [0, 0.2 * side[0]]), 2) + 1.2 * side
    return np.array([small, large, extent(shape[_FACE]), extent(shape)])
