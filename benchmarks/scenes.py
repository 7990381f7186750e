"""Test pictures made harder, and the LPSM paper's point-to-contour error."""

import json

import cv2
import numpy as np

import shapefit as sf
from measuring import data_folder, grey
from shapefit._types import Floats, Image

_CLUTTER_SETS = ("bodies", "faces-wild", "wings", "snails", "chest", "mouse")
PUPILS = (31, 36)


def clutter_sources(without: str) -> list[Image]:
    """Training pictures of the other kinds of object."""
    names = [name for name in _CLUTTER_SETS if name.split("-")[0] != without.split("-")[0]]
    files = [sf.read_dataset(data_folder() / name / "train").images[:12] for name in names]
    return [grey(sf.read_image(file)) for group in files for file in group]


def on_clutter(data: sf.Dataset, sources: list[Image], seed: int = 0) -> sf.Dataset:
    """Each picture at a random place on a canvas twice as wide and high, filled with cuttings."""
    rng = np.random.default_rng(seed)
    images, shapes = [], []
    for image, shape in zip(data.images, data.shapes, strict=True):
        size = np.array(image.shape)
        canvas = np.zeros(2 * size, np.uint8)
        for number in range(80):
            # The first sixteen tile the canvas, and the rest lie over them.
            sides = (size + 1) // 2 if number < 16 else rng.integers(size // 8, size // 2)
            corner = np.array(divmod(number, 4)) * sides if number < 16 else rng.integers(2 * size)
            source = np.rot90(sources[rng.integers(len(sources))], rng.integers(4))
            cut = rng.integers(np.array(source.shape) // 3, source.shape)
            top, left = rng.integers(source.shape - cut + 1)
            piece = cv2.resize(source[top : top + cut[0], left : left + cut[1]], sides[::-1])
            region = canvas[corner[0] : corner[0] + sides[0], corner[1] : corner[1] + sides[1]]
            region[...] = piece[: region.shape[0], : region.shape[1]]
        top, left = rng.integers(size + 1)
        canvas[top : top + size[0], left : left + size[1]] = image
        images.append(canvas)
        shapes.append(shape + np.array([left, top]))
    return sf.Dataset(images, shapes)


def clutter_alone(data: sf.Dataset, sources: list[Image]) -> sf.Dataset:
    """Canvases as for `on_clutter`, with a black patch in place of each picture."""
    blank = [np.zeros_like(image) for image in data.images]
    return on_clutter(sf.Dataset(blank, data.shapes), sources, seed=1)


def displaced(data: sf.Dataset, shift: float, seed: int = 0) -> sf.Dataset:
    """Each box, four times: moved by that share of its sides in a random direction, and scaled by
    0.85 to 1.15.
    """
    rng = np.random.default_rng(seed)
    corners = data.boxes.repeat(4, axis=1).reshape(len(data), -1, 2, 2)
    centres, sides = corners.mean(axis=2, keepdims=True), np.diff(corners, axis=2)
    angles = rng.uniform(0, 2 * np.pi, centres.shape[:3])
    moves = shift * sides * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    corners = (
        centres + moves + (corners - centres) * rng.uniform(0.85, 1.15, angles.shape)[..., None]
    )
    return sf.Dataset(data.images, data.shapes, corners.reshape(len(data), -1, 4))


def turned_and_scaled(data: sf.Dataset, seed: int = 0) -> sf.Dataset:
    """Each picture turned by up to 30 degrees and scaled by 0.7 to 1.3 about its object."""
    rng = np.random.default_rng(seed)
    images, shapes = [], []
    for image, shape in zip(data.images, data.shapes, strict=True):
        matrix = cv2.getRotationMatrix2D(
            shape.mean(axis=0), rng.uniform(-30, 30), rng.uniform(0.7, 1.3)
        )
        images.append(cv2.warpAffine(image, matrix, image.shape[::-1]))
        shapes.append(shape @ matrix[:, :2].T + matrix[:, 2])
    return sf.Dataset(images, shapes)


def contour_distances(points: Floats, truths: Floats) -> Floats:
    """Each contour point's distance from its true contour, with the eyes scaled to 65 px apart."""
    contours = json.loads((data_folder() / "faces-studio/contours.json").read_text())
    fitted, true = points @ [1, 1j], truths @ [1, 1j]
    distances = []
    for indices in contours:
        starts, spans = true[:, None, indices[:-1]], np.diff(true[:, None, indices])
        offsets = fitted[:, sorted(set(indices)), None] - starts
        along = np.clip((offsets * spans.conj()).real / np.maximum(abs(spans) ** 2, 1e-12), 0, 1)
        distances.append(abs(offsets - along * spans).min(axis=2))
    return np.hstack(distances) * 65 / abs(np.diff(true[:, PUPILS]))
