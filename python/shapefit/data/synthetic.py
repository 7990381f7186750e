"""Drawn walking figures with exact landmarks, for demos and tests."""

import numpy as np

from shapefit._checks import check_range
from shapefit._types import Complexes, Floats
from shapefit.data.dataset import Dataset
from shapefit.data.drawing import stroke, to_uint8
from shapefit.shape.procrustes import extent, to_points

_JOINTS = ("shoulder", "elbow", "hand", "hip", "knee", "foot")
NAMES = ("head", "neck", *(f"{side}_{joint}" for side in ("left", "right") for joint in _JOINTS))
_MIRROR = (0, 1, *range(8, 14), *range(2, 8))
# Chains of landmarks that draw a stick figure.
SKELETON = ((0, 1), (4, 3, 2, 1, 8, 9, 10), (2, 5, 6, 7), (8, 11, 12, 13), (5, 11))

_HEIGHT, _WIDTH = 160, 112


def walking_figures(count: int, seed: int = 0) -> Dataset:
    """Draw figures of varied build, stride, size and clothes on clutter.

    Returns a dataset of 160 x 112 RGB images with 14 named joints, their mirror, and one roughly
    placed box each. Left and right are the image's.
    """
    check_range("count", count, 1, 100_000)
    check_range("seed", seed, 0, 2**64)
    rng = np.random.default_rng(seed)
    images, shapes, boxes = [], [], []
    for _ in range(count):
        height = rng.uniform(90, 125)
        centre = complex(_WIDTH, _HEIGHT) / 2 + complex(*rng.uniform(-8, 8, 2))
        joints = centre + height * np.exp(1j * rng.normal(0, 0.05)) * _pose(rng)
        canvas = clutter(_WIDTH, _HEIGHT, rng)
        _draw_figure(canvas, joints, height * rng.uniform(0.85, 1.2), rng)
        images.append(to_uint8(canvas + rng.normal(0, 0.015, canvas.shape)))
        shapes.append(to_points(joints))
        box = extent(shapes[-1]).reshape(2, 2)
        boxes.append((box + rng.normal(0, 0.04, (2, 2)) * (box[1] - box[0])).ravel())
    return Dataset(images, shapes, boxes, _MIRROR, NAMES)


def _pose(rng: np.random.Generator) -> Complexes:
    """The joints of a figure of height 1 that walks obliquely towards the viewer."""

    def down(length: float, angle: float) -> complex:
        return complex(1j * length * np.exp(-1j * angle))

    stride = np.sin(rng.uniform(0, 2 * np.pi))
    heading = rng.uniform(-1, 1)  # how much of the limbs' swing is seen
    breadth = rng.uniform(0.9, 1.15) * (1 - 0.2 * abs(heading))
    neck = complex(rng.normal(0.015 * heading, 0.008), -0.33)
    joints = [neck - down(0.09, rng.normal(0, 0.15)), neck]
    for side in (-1, 1):
        swing = side * stride * heading
        shoulder = neck + complex(side * 0.1 * breadth, rng.normal(0.035, 0.006))
        arm = side * rng.uniform(0.1, 0.3) - 0.25 * swing
        elbow = shoulder + down(0.165, arm)
        hand = elbow + down(
            0.16 + 0.015 * side * stride, arm + rng.normal(0.3 * heading - 0.1 * side, 0.15)
        )
        hip = complex(side * 0.055 * breadth, 0.01)
        leg = side * rng.uniform(0.02, 0.1) + 0.25 * swing
        knee = hip + down(0.23, leg)
        bend = 0.2 * heading * (1 - side * stride)
        foot = knee + down(0.22 + 0.025 * side * stride, leg + rng.normal(-bend, 0.08))
        joints += [shoulder, elbow, hand, hip, knee, foot]
    return np.array(joints)


def clutter(width: int, height: int, rng: np.random.Generator) -> Floats:
    """An RGB picture of random bars and blobs."""
    top, bottom = rng.uniform(0.2, 0.9, (2, 3))
    canvas = np.repeat(np.linspace(top, bottom, height)[:, None], width, axis=1)
    for radius in np.sort(np.exp(rng.uniform(-0.5, 3, 25)))[::-1]:
        middle = complex(*rng.uniform((0, 0), (width, height)))
        half = complex(*rng.normal(0, 18, 2))
        stroke(
            canvas, middle - half, middle + half, radius, rng.uniform(0.1, 0.7) + rng.random(3) / 4
        )
    return canvas


def _draw_figure(canvas: Floats, joints: Complexes, bulk: float, rng: np.random.Generator) -> None:
    head, neck = joints[:2]
    shoulders, elbows, hands, hips, knees, feet = joints[2:].reshape(2, 6).T
    shirt, trousers, shoes = rng.random((3, 3)) * rng.uniform(0.2, 1, (3, 1))
    skin = np.array([1, 0.78, 0.62]) * rng.uniform(0.35, 1)
    forearms = skin if rng.random() < 0.4 else 0.85 * shirt
    for starts, ends, radius, colour in [
        (knees, feet, 0.03, trousers),
        (feet, feet, 0.033, shoes),
        (hips, knees, 0.042, trousers),
        (neck, head, 0.024, skin),
        (head, head - 0.015j * bulk, 0.052, skin),
        (0.7 * shoulders + 0.3 * neck + 0.015j * bulk, hips - 0.03j * bulk, 0.04, shirt),
        (neck + 0.06j * bulk, hips.mean() - 0.05j * bulk, 0.055, shirt),
        (shoulders, elbows, 0.028, 0.85 * shirt),
        (elbows, hands, 0.022, forearms),
        (hands, hands, 0.025, skin),
    ]:
        for start, end in np.column_stack([starts, ends]):
            stroke(canvas, start, end, radius * bulk, colour)
