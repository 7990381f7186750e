"""Tells left specimens from right ones."""

import numpy as np
from numpy.typing import NDArray

from shapefit._types import Complexes, Floats
from shapefit.shape.procrustes import poses, to_complex, to_points

_CLEAR_SHARE = 0.9
_REFERENCES = 15


def reflected_shapes(shapes: Floats) -> NDArray[np.bool_]:
    """Which of ``(n, landmarks, 2)`` are reflections of the majority. Landmarks may be missing.

    Each shape is fitted by a typical one and by its reflection. A worm that bends either way
    prefers now one and now the other too, but often neither, and does not count as reflected.
    """
    values = to_complex(shapes)
    counts = np.sum(~np.isnan(values), axis=1)
    fullest = np.flatnonzero(counts == counts.max())
    references = values[fullest[np.linspace(0, len(fullest) - 1, _REFERENCES).astype(int)]]
    same, opposite = min(
        (_misfits(reference, values) for reference in references),
        key=lambda misfits: float(np.median(misfits.min(axis=0))),
    )
    leads = (opposite - same) * (-1 if np.mean(opposite < same) > 0.5 else 1)
    # A lead is clear if it is large beside the other shapes', or beside the shape's own misfit.
    clear = abs(leads) > np.minimum(0.4 * np.median(abs(leads)), 0.8 * (same + opposite)) + 1e-6
    is_split = np.any(clear & (leads < 0)) and np.mean(clear) >= _CLEAR_SHARE
    return np.asarray((leads < 0) & is_split)


def _misfits(reference: Complexes, values: Complexes) -> Floats:
    """``(2, n)``: the share of a shape's variance that the reference, or its reflection, leaves."""
    values = np.where(np.isnan(reference), np.nan, values)
    usable = np.sum(~np.isnan(values), axis=1) >= 3
    shapes, misfits = values[usable], np.ones((2, len(values)))
    with np.errstate(invalid="ignore", divide="ignore"):
        variances = np.nanvar(to_points(shapes), axis=1).sum(axis=1)
        for row, hand in zip(misfits, (reference, reference.conj()), strict=True):
            turns, shifts = poses(hand, shapes)
            squares = np.where(np.isnan(shapes), 0, abs(turns * hand + shifts - shapes) ** 2)
            row[usable] = squares.mean(axis=1, where=~np.isnan(shapes)) / variances
    return np.nan_to_num(misfits, nan=1, posinf=1)
