"""The paper's matching costs: Gaussians on band-passed patches, in a subspace (section IV-B)."""

from dataclasses import dataclass

import numpy as np

from shapefit import _core
from shapefit._checks import float_array
from shapefit._types import Floats, Ints

SIDE = 25
SECTORS = 8
_CLUTTER_DISTANCES = (4, 10)
_RIDGE = 0.3


def band_pass(frame: Floats) -> Floats:
    return _core.difference_of_gaussians(frame, 1.0, 4.0)


def edges(frame: Floats) -> Ints:
    """Canny's edge pixels ``(n, 2)``, with thresholds that follow the frame's mean gradient."""
    return _core.canny(frame, 1.0, 1.0, 2.0)


@dataclass(frozen=True, eq=False)
class PatchCosts:
    """A landmark's cost at a pixel is ``|projections @ patch - centres|^2 / 2``."""

    projections: Floats  # (landmarks, dimensions, SIDE * SIDE)
    centres: Floats  # (landmarks, dimensions)

    def __post_init__(self) -> None:
        shape = float_array("centres", self.centres, "landmarks", "dimensions").shape
        float_array("projections", self.projections, *shape, SIDE * SIDE)

    def __len__(self) -> int:
        return len(self.centres)

    @property
    def reach(self) -> float:
        return SIDE / 2 + 12

    def costs(self, frame: Floats, x: Floats, y: Floats) -> Floats:
        """``(landmarks, n)``, at pixels with one row for all landmarks."""
        pixels = np.column_stack([x[0], y[0]])
        stacked = self.projections.reshape(-1, SIDE * SIDE)
        return _core.patch_costs(band_pass(frame), SIDE, stacked, self.centres, pixels)

    def subset(self, landmarks: Ints) -> "PatchCosts":
        return PatchCosts(self.projections[landmarks], self.centres[landmarks])


def mine_patches(filtered: Floats, edge_pixels: Ints, point: Floats) -> tuple[Floats, Floats]:
    """The target patch at a landmark, and its clutter.

    The clutter is, in each of eight sectors, the edge pixel 4 to 10 px away whose patch correlates
    best with the target. A sector without edges gives none.
    """
    centre = np.round(point).astype(int)
    offsets = (edge_pixels - centre) @ np.array([1, 1j])
    nearest, farthest = _CLUTTER_DISTANCES
    near = np.flatnonzero((abs(offsets) >= nearest) & (abs(offsets) <= farthest))
    patches = _core.patches(filtered, SIDE, np.vstack([centre, edge_pixels[near]]))
    order = np.argsort(-(patches[1:] @ patches[0]), kind="stable")
    sectors = np.round(np.angle(offsets[near[order]]) / (2 * np.pi) * SECTORS) % SECTORS
    return patches[0], patches[1 + order[np.unique(sectors, return_index=True)[1]]]


def learn_subspace(
    targets: Floats, clutter: Floats, kind: str, dimensions: int
) -> tuple[Floats, Floats, float]:
    """Rows that whiten the targets in a subspace, their centre there, and the clutter's cost."""
    from scipy.linalg import eigh

    mean = targets.mean(axis=0, dtype=float)
    scatter = np.cov(targets.T, bias=True)
    # There are fewer targets than pixels in a patch, so their scatter is singular.
    within = scatter + (_RIDGE * np.trace(scatter) + 1e-4) / len(mean) * np.eye(len(mean))
    away = (clutter if len(clutter) else targets) - mean
    spread = away.T @ away / len(away)
    largest = (len(mean) - dimensions, len(mean) - 1)
    if kind == "pca":
        axes = eigh(scatter, subset_by_index=largest)[1]
    elif kind == "fda":
        gap = away.mean(axis=0)
        axes = np.linalg.solve(within + spread - np.outer(gap, gap), gap + 1e-12)[:, None]
    else:
        # The maximal rejection classifier spreads the clutter about the targets' mean as far as
        # it can, for a given spread of the targets.
        axes = eigh(spread, within, subset_by_index=largest)[1]
    rows = (axes / np.sqrt(np.sum(axes * (within @ axes), axis=0))).T
    return rows, rows @ mean, float(0.5 * np.sum(rows * (rows @ spread)))
