"""Tells left specimens from right ones."""

import numpy as np
from numpy.typing import NDArray

from shapefit._types import Floats
from shapefit.shape.procrustes import poses, to_complex, to_points

_LEAST_SHARE = 0.02  # fewer reflections than this are taken for slips of labelling
_CLEAR = 0.4


def reflected_shapes(shapes: Floats) -> NDArray[np.bool_]:
    """Which of ``(n, landmarks, 2)`` are reflections of the majority. Landmarks may be missing.

    A shape is compared with a typical one along that one's two principal axes. Its hand is the
    sign of the determinant of that map. A worm that bends either way has both signs too, but
    passes through zero on the way, and is not reflected.
    """
    values = to_complex(shapes)
    known = ~np.isnan(values)
    fullest = np.flatnonzero(known.sum(axis=1) == known.sum(axis=1).max())
    references = values[fullest[np.linspace(0, len(fullest) - 1, 15).astype(int)]]
    comparisons = [_compare(reference, values) for reference in references]
    areas = min(comparisons, key=lambda comparison: comparison[1])[0]
    if np.median(np.sign(areas)) < 0:
        areas = -areas
    clear = _CLEAR * np.median(abs(areas))
    is_split = np.mean(areas < -clear) >= _LEAST_SHARE and np.mean(abs(areas) < clear) < 0.1
    return np.asarray((areas < 0) & is_split)


def _compare(reference: NDArray[np.complex128], values: NDArray[np.complex128]) -> tuple[Floats, float]:
    """How much better each shape fits the reference than its reflection, and the usual misfit."""
    values = np.where(np.isnan(reference), np.nan, values)
    misfits = []
    with np.errstate(invalid="ignore", divide="ignore"):
        usable = (~np.isnan(values)).sum(axis=1) >= 3
        shapes = values[usable]
        spread = np.nansum(np.nanvar(to_points(shapes), axis=1), axis=1)
        for hand in (reference, reference.conj()):
            turns, shifts = poses(hand, shapes)
            misfits.append(np.nanmean(abs(turns * hand + shifts - shapes) ** 2, axis=1) / spread)
    areas = np.zeros(len(values))
    areas[usable] = np.nan_to_num(misfits[1] - misfits[0])
    return areas, float(np.median(np.nan_to_num(np.minimum(*misfits), nan=1)))
