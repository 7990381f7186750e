"""Similarity alignment of shapes.

Points are complex numbers here, so that a similarity is ``turn * point + shift``.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from shapefit._checks import float_array
from shapefit._types import Complexes, Floats


def to_complex(points: Floats) -> Complexes:
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def to_points(values: Complexes) -> Floats:
    return np.stack([values.real, values.imag], axis=-1)


def extent(shapes: Floats) -> Floats:
    """The boxes ``(..., 4)`` round the known landmarks of shapes ``(..., landmarks, 2)``."""
    return np.concatenate([np.nanmin(shapes, axis=-2), np.nanmax(shapes, axis=-2)], axis=-1)


def diagonal(shapes: Floats) -> Floats:
    box = extent(shapes)
    return np.asarray(np.linalg.norm(box[..., 2:] - box[..., :2], axis=-1))


def poses(mean: Complexes, shapes: Complexes) -> tuple[Complexes, Complexes]:
    """The turns and shifts ``(n, 1)`` that lay ``mean`` on each shape's known points."""
    means = np.where(np.isnan(shapes), np.nan, mean)
    centres = np.nanmean(means, axis=-1, keepdims=True)
    means = means - centres
    turns = np.nansum(means.conj() * shapes, axis=-1, keepdims=True)
    turns /= np.nansum(abs(means) ** 2, axis=-1, keepdims=True)
    return turns, np.nanmean(shapes, axis=-1, keepdims=True) - turns * centres


def check_shapes(shapes: Floats, label: Callable[[int], str] = "shape {}".format) -> None:
    """Reject training shapes from which no mean can be learned."""
    known = ~np.isnan(to_complex(shapes))
    if len(shapes) < 2:
        raise ValueError(f"aligning shapes needs at least 2 of them, but there are {len(shapes)}")
    for index in np.flatnonzero(known.sum(axis=1) < 3):
        raise ValueError(
            f"{label(int(index))} has {known[index].sum()} known landmarks, but needs 3"
        )
    for index in np.flatnonzero(~known.any(axis=0)):
        raise ValueError(f"landmark {index} is missing from every shape")
    for index in np.flatnonzero(diagonal(shapes) <= 1e-9 * np.nanmax(abs(shapes), axis=(1, 2))):
        raise ValueError(f"{label(int(index))} is degenerate: all its landmarks coincide")


def procrustes(shapes: ArrayLike) -> tuple[Floats, Floats]:
    """Generalised Procrustes alignment.

    Parameters
    ----------
    shapes : (n, landmarks, 2), with ``nan`` for a missing landmark

    Returns
    -------
    mean : (landmarks, 2)
        Centred on the origin, with the shapes' average size and rotation.
    aligned : (n, landmarks, 2)
        Each shape in the mean's pose. What is left of its difference from the mean is orthogonal
        to every similarity.
    """
    given = float_array("shapes", shapes, "n", "landmarks", 2, finite=False)
    if np.isinf(given).any():
        raise ValueError("shapes must not have infinite coordinates")
    check_shapes(given)
    values = to_complex(given)
    mean = values[np.isnan(values).sum(axis=1).argmin()]
    mean = np.where(np.isnan(mean), np.nanmean(mean), mean)
    for _ in range(100):
        # Each shape is fitted to the mean here, not the reverse, so that an odd one counts less.
        turns, shifts = poses(np.nan_to_num(values), np.where(np.isnan(values), np.nan, mean))
        previous, mean = mean, np.nanmean(turns * values + shifts, axis=0)
        mean = (mean - mean.mean()) / np.linalg.norm(mean - mean.mean())
        if np.linalg.norm(mean - previous) < 1e-10:
            break
    turns, shifts = poses(mean, values)
    for index in np.flatnonzero(abs(turns[:, 0]) < 1e-3 * diagonal(given)):
        raise ValueError(f"shape {index} does not resemble the others; check its landmarks' order")
    average = abs(turns).mean() * np.exp(1j * np.angle((turns / abs(turns)).sum()))
    return to_points(average * mean), to_points(average * (values - shifts) / turns)
