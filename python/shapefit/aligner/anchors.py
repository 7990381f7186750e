"""The points at which blocks are read."""

from dataclasses import dataclass

import numpy as np

from shapefit import _core
from shapefit._checks import float_array
from shapefit._types import Complexes, Floats, Ints
from shapefit.shape.procrustes import to_complex, to_points

_LEAST_GAP = 0.04  # in diagonals, between an added anchor and any other
_THIN = 0.3  # the ratio of a shape's width to its length
_MOST_ENDS = 32


@dataclass(frozen=True, eq=False)
class Anchors:
    """Points that move with a shape ``s``, at ``s[first] + share * (s[second] - s[first])``.

    Along the line between two landmarks, this is the piecewise affine warp.
    """

    ends: Ints  # (n, 2)
    shares: Floats  # (n, 2): complex, so that an anchor may lie off the line

    def __post_init__(self) -> None:
        float_array("shares", self.shares, len(float_array("ends", self.ends, "n", 2)), 2)

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, numbers: Ints) -> "Anchors":
        return Anchors(self.ends[numbers], self.shares[numbers])

    def __add__(self, other: "Anchors") -> "Anchors":
        return Anchors(np.vstack([self.ends, other.ends]), np.vstack([self.shares, other.shares]))

    def on(self, shapes: Complexes) -> Complexes:
        first, second = shapes[..., self.ends[:, 0]], shapes[..., self.ends[:, 1]]
        return np.asarray(first + to_complex(self.shares) * (second - first))

    def compile(self) -> _core.Anchors:
        return _core.Anchors(self.ends, to_complex(self.shares))


def choose_anchors(mean: Complexes, fewest: int, most: int) -> Anchors:
    """Well spread landmarks; if they are too few, also points between and beside them.

    ``mean`` has a diagonal of 1.
    """
    landmarks = np.sort(_spread(mean, [int(abs(mean).argmax())], most, -1))
    ends = np.column_stack([landmarks, landmarks])
    shares = np.zeros(len(ends), complex)
    length, width = np.linalg.svd(to_points(mean - mean.mean()), compute_uv=False)
    if len(ends) < fewest:
        some = np.array(_spread(mean, [0], _MOST_ENDS, -1))
        pairs = some[np.column_stack(np.triu_indices(len(some), 1))]
        places: list[complex] = [0.5, 0.25, 0.75, 0.125, 0.375, 0.625, 0.875]
        if width < _THIN * length:
            places += [
                along + side for along in (0.1, 0.3, 0.5, 0.7, 0.9) for side in (0.12j, -0.12j)
            ]
        ends = np.vstack([ends, np.tile(pairs, (len(places), 1))])
        shares = np.concatenate([shares, np.repeat(places, len(pairs))])
    anchors = Anchors(ends.astype(np.int32), to_points(shares).astype(np.float32))
    chosen = _spread(anchors.on(mean), list(range(len(landmarks))), fewest, _LEAST_GAP)
    return anchors[np.array(chosen)]


def _spread(points: Complexes, chosen: list[int], count: int, least_gap: float) -> list[int]:
    """Adds the point that is farthest from those chosen, again and again."""
    gaps = abs(points[:, None] - points[chosen]).min(axis=1)
    gaps[chosen] = -np.inf
    while len(chosen) < count and gaps.max() > least_gap:
        chosen = [*chosen, int(gaps.argmax())]
        gaps = np.minimum(gaps, abs(points - points[chosen[-1]]))
        gaps[chosen[-1]] = -np.inf
    return chosen
