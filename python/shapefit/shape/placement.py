"""Learns where the mean shape sits in a box, for each rotation that training shows."""

import numpy as np
from numpy.typing import NDArray

from shapefit._types import Complexes, Floats
from shapefit.shape.procrustes import diagonal, extent, poses, to_complex, to_points

# A fit recovers from half a step in either direction, and usually from more.
_STEPS = 12
_STEP = 2 * np.pi / _STEPS
_WIDEST_CHANCE_GAP = 3  # empty steps
_STYLE_GAP = 0.09  # in diagonals, between the usual corners of two kinds of box
_FEWEST_OF_A_STYLE, _MOST_STYLES = 20, 4


def start_rotations(mean: Floats, shapes: Floats) -> tuple[Floats, float]:
    """The rotations at which a fit from a box starts, and the shapes' spread about the nearest."""
    angles = np.angle(poses(to_complex(mean), to_complex(shapes))[0][:, 0])
    counts = np.bincount(np.round(angles / _STEP).astype(int) % _STEPS, minlength=_STEPS)
    # Each start costs a whole fit, so neither a stray nor the tail of a neighbour earns one.
    neighbours = np.maximum(np.roll(counts, 1), np.roll(counts, -1))
    earned = np.flatnonzero((counts >= 0.01 * len(angles)) & (counts > 0.1 * neighbours))
    gaps = np.diff(earned, append=earned[0] + _STEPS) - 1
    runs = 1 + np.where(gaps <= _WIDEST_CHANCE_GAP, gaps, 0)
    steps = np.concatenate([step + np.arange(run) for step, run in zip(earned, runs, strict=True)])
    misses = abs(np.angle(np.exp(1j * (angles[:, None] - steps * _STEP)))).min(axis=1)
    return steps * _STEP, float(np.sqrt(np.mean(np.minimum(misses, _STEP) ** 2)))


def with_unseen_rotations(rotations: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """An object that was seen to face half of all ways may face any. Also says which were seen."""
    steps = np.round(rotations / _STEP).astype(int)
    if 2 * len(steps) < _STEPS:
        return rotations, np.ones(len(steps), bool)
    return np.arange(_STEPS) * _STEP, np.isin(np.arange(_STEPS), steps % _STEPS)


def learn_placements(mean: Floats, shapes: Floats, boxes: Floats, rotations: Floats) -> Complexes:
    """For each rotation: the turn and shift that take ``mean`` into a centred box, and its sides.

    ``boxes`` is ``(n, k, 4)``. How they sit on the shapes (tight, padded, square, off centre) is
    learned as a median, in the image's axes.
    """
    points = to_complex(mean)
    turns, shifts = poses(points, to_complex(shapes))
    tight_centres, tight_sides = _centres_and_sides(extent(to_points(turns * points + shifts)))
    centres, sides = _centres_and_sides(boxes)
    scales = abs(turns)[:, :, None]
    offset = np.nanmedian((centres - tight_centres[:, None]) / scales, axis=(0, 1))
    padding = np.nanmedian((sides - tight_sides[:, None]) / scales, axis=(0, 1))

    start_turns = np.exp(1j * rotations)
    start_centres, start_sides = _centres_and_sides(
        extent(to_points(start_turns[:, None] * points))
    )
    start_sides = np.maximum(start_sides + padding, 0.1 * start_sides).clip(0.01 * diagonal(mean))
    return np.column_stack(
        [start_turns, -to_complex(start_centres + offset), to_complex(start_sides)]
    )


def box_styles(mean: Floats, shapes: Floats, boxes: Floats) -> list[list[int]]:
    """Groups the columns of ``boxes`` that sit alike on their shapes, as one detector's do."""
    styles: list[tuple[Complexes, list[int]]] = []
    for column in np.flatnonzero(
        np.isfinite(boxes[..., 0]).sum(axis=0) >= _FEWEST_OF_A_STYLE
    ).tolist():
        _, shift, sides = learn_placements(mean, shapes, boxes[:, [column]], np.zeros(1))[0]
        corners = shift + sides * np.array([-0.5, 0.5])
        gap = _STYLE_GAP * diagonal(mean)
        if alike := [columns for other, columns in styles if abs(other - corners).max() < gap]:
            alike[0].append(column)
        elif len(styles) < _MOST_STYLES:
            styles.append((corners, [column]))
    return [some for _, some in styles] if len(styles) > 1 else [list(range(boxes.shape[1]))]


def _centres_and_sides(boxes: Floats) -> tuple[Floats, Floats]:
    return (boxes[..., :2] + boxes[..., 2:]) / 2, boxes[..., 2:] - boxes[..., :2]
