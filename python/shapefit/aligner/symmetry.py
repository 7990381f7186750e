"""Finds an object's mirror symmetry when the labels do not state it, which doubles the data."""

import numpy as np

from shapefit import _core
from shapefit._types import Complexes, Ints
from shapefit.aligner.anchors import choose_anchors
from shapefit.aligner.samples import Samples, mirrored
from shapefit.aligner.workshop import Workshop
from shapefit.shape.procrustes import poses

# RMS between the mean shape and its mirror image, in diagonals, by the number of samples. A few
# have a lopsided mean by chance, and gain most from mirroring; many lose by a slight asymmetry.
_SHAPE_GAPS = {15: 0.03, 40: 0.025, 80: 0.02, 200: 0.015}
_LOOK_GAP = 0.5  # between the mean blocks of the two, as a share of the blocks' variance
_SIZE, _SIDE, _CELL = 64, 112, 6
_MOST_SAMPLES = 300


def find_mirror(shop: Workshop) -> Ints | None:
    """Each landmark's twin, if both the mean shape and the object's looks are symmetric."""
    samples = shop.objects[shop.rng.permutation(len(shop.objects))[:_MOST_SAMPLES]]
    count = len(np.unique(shop.objects.owners))
    pairings = _twins(shop.mean, np.interp(count, list(_SHAPE_GAPS), list(_SHAPE_GAPS.values())))
    gaps = {twins: _look_gap(shop, samples, np.array(twins)) for twins in pairings}
    best = min(gaps, key=gaps.__getitem__, default=None)
    return None if best is None or gaps[best] > _LOOK_GAP else np.array(best, np.int32)


def _twins(mean: Complexes, widest_gap: float) -> list[tuple[int, ...]]:
    """The pairings under which the mean is its own reflection in one of its principal axes."""
    from scipy.optimize import linear_sum_assignment

    axis = np.exp(1j * np.angle(np.sum(mean**2)))
    found = set()
    # A round shape has no clear axes, but its own is then most likely upright or level.
    for twice_the_angle in (axis, -axis, 1, -1):
        image = twice_the_angle * mean.conj()
        for _ in range(4):
            twins = linear_sum_assignment(abs(mean[:, None] - image) ** 2)[1]
            image = poses(mean[twins].conj(), mean)[0] * mean.conj()
        gap = np.sqrt(np.mean(abs(mean - image[twins]) ** 2))
        if gap < widest_gap and (twins[twins] == np.arange(len(mean))).all():
            found.add(tuple(twins.tolist()))
    return sorted(found)


def _look_gap(shop: Workshop, samples: Samples, twins: Ints) -> float:
    anchors = choose_anchors(shop.mean, 24, 24)
    looks = []
    for some in (samples, mirrored(samples, twins)):
        turns, shifts = poses(shop.mean, some.truths)
        turns /= _SIZE
        shifts -= turns * _SIDE * (0.5 + 0.5j)
        points = anchors.on((some.truths - shifts) / turns)
        frames = shop.frames(some, turns, shifts, _core.Layout(_SIDE, _SIDE, 0))
        looks.append(frames.blocks(_CELL, points, points, shop.threads))
    gap = np.mean((looks[0].mean(axis=1) - looks[1].mean(axis=1)) ** 2)
    return float(gap / max(looks[0].var(axis=1).mean(), 1e-12))
