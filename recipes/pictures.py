"""Makes studio pictures look like everyday ones. A picture is grey, from 0 to 1."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage
from scipy.spatial import Delaunay

from shapefit._types import Floats, Image
from shapefit.training.decoys import decoys

Random = np.random.Generator


def any_grey(colours: Image, rng: Random) -> Floats:
    """Another mix of the channels stands in for other clothes, skin and light."""
    weights = rng.dirichlet([3, 5, 1.5])
    return np.atleast_3d(colours) * weights @ np.ones(3) / 255


def warped(layers: Sequence[Floats], source: Floats, target: Floats, size: Floats) -> list[Floats]:
    """The layers on a canvas of ``size``, with each source point moved to its target."""
    # A ring of points, far out, carries the shapes' affine motion to the rest of the canvas.
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    ring = size / 2 + np.hypot(*size) * np.column_stack([np.cos(angles), np.sin(angles)])
    affine = np.linalg.lstsq(np.insert(target, 2, 1, axis=1), source, rcond=None)[0]
    sources = np.vstack([source, np.insert(ring, 2, 1, axis=1) @ affine])
    mesh = Delaunay(np.vstack([target, ring]))
    pixels = np.indices(size[::-1])[::-1].reshape(2, -1).T.astype(float)
    triangles = mesh.find_simplex(pixels)
    transforms = mesh.transform[triangles]
    shares = np.einsum("pij,pj->pi", transforms[:, :2], pixels - transforms[:, 2])
    shares = np.column_stack([shares, 1 - shares.sum(axis=1)])
    places = np.einsum("pc,pca->ap", shares, sources[mesh.simplices[triangles]])[::-1]
    return [
        ndimage.map_coordinates(layer, places, order=1, mode="nearest").reshape(size[::-1])
        for layer in layers
    ]


def backdrops(pictures: Sequence[Floats], side: int, rng: Random) -> list[Floats]:
    squares = decoys([np.float32(picture) for picture in pictures], 200, side, rng)
    return [
        (square - square.min()) / max(np.ptp(square), 1e-9) for square in map(np.float64, squares)
    ]


def cutting(squares: Sequence[Floats], shape: tuple[int, ...], rng: Random) -> Floats:
    """A part of one of them, with any contrast and sharpness."""
    square = np.rot90(squares[rng.integers(len(squares))], rng.integers(4))
    top, left = rng.integers(np.subtract(square.shape, shape) + 1)
    part = square[top : top + shape[0], left : left + shape[1]]
    contrast = rng.uniform(0.1, 1)
    part = ndimage.gaussian_filter(part, rng.exponential(0.7))
    return contrast * part + rng.uniform(0, 1 - contrast)


def clouds(shape: tuple[int, ...], cells: int, rng: Random) -> Floats:
    """Smooth noise of about unit spread."""
    places = np.indices(shape) * cells / max(shape)
    return ndimage.map_coordinates(rng.normal(size=(cells + 1, cells + 1)), places, order=1)


def hidden(picture: Floats, cover: Floats, centre: Floats, radii: Floats, rng: Random) -> Floats:
    """With an ellipse of ``cover`` in front."""
    rows, columns = np.indices(picture.shape)
    offsets = (columns - centre[0] + 1j * (rows - centre[1])) * np.exp(1j * rng.uniform(0, np.pi))
    inside = np.hypot(offsets.real / radii[0], offsets.imag / radii[1]) < 1
    return picture + ndimage.gaussian_filter(inside * 1.0, 0.7) * (cover - picture)


def photographed(picture: Floats, blur: float, rng: Random) -> Image:
    """With uneven light, another tone curve, blur and noise."""
    light = np.exp(rng.uniform(0, 0.4) * clouds(picture.shape, rng.integers(2, 8), rng))
    picture = (picture.clip(0) * light * rng.uniform(0.7, 1.3)).clip(0, 1) ** rng.lognormal(0, 0.3)
    picture = ndimage.gaussian_filter(picture, abs(rng.normal(0, blur)))
    noise = ndimage.gaussian_filter(rng.normal(size=picture.shape), rng.uniform(0, 0.8))
    return (255 * (picture + rng.exponential(0.012) * noise) + 0.5).clip(0, 255).astype(np.uint8)


def rough(boxes: Floats, rng: Random) -> Floats:
    """Boxes ``(n, 4)``, as far off as a detector's are."""
    corners = boxes.reshape(-1, 2, 2)
    centres, sides = corners.mean(axis=1, keepdims=True), np.diff(corners, axis=1)
    moved = centres + sides * rng.normal(0, 0.04, sides.shape)
    return (moved + (corners - centres) * rng.lognormal(0, 0.05, sides.shape)).reshape(-1, 4)
