"""Matching costs that are linear in HOG blocks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shapefit import _core
from shapefit._checks import check_range, float_array
from shapefit._types import Floats, Ints
from shapefit.hog import HistogramOptions

_BINS, _PITCH = 8, 2
CELLS = 3
_BLOCK_LENGTH = CELLS * CELLS * _BINS
_RIDGE = 0.08


@dataclass(frozen=True, eq=False)
class HogCosts:
    """A landmark's cost at a point is ``weights . blocks + bias``."""

    histogram: HistogramOptions
    cell_sizes: Ints
    weights: Floats  # (landmarks, cell sizes * block length)
    biases: Floats  # (landmarks,)

    def __post_init__(self) -> None:
        length = len(float_array("cell_sizes", self.cell_sizes, "n")) * _BLOCK_LENGTH
        float_array("biases", self.biases, len(float_array("weights", self.weights, "n", length)))
        for size in self.cell_sizes.tolist():
            check_range("a cell size", size, 4, 64)

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def reach(self) -> float:
        """How far from a point the image matters."""
        return CELLS / 2 * float(self.cell_sizes.max())

    def costs(self, frame: Floats, x: Floats, y: Floats) -> Floats:
        """``(landmarks, n)``, at points with one row for all landmarks or one for each."""
        x, y = (np.broadcast_to(values, (len(self), values.shape[1])) for values in (x, y))
        products = _core.hog_costs(
            integrate(frame, self.histogram), self.cell_sizes, self.weights, x, y
        )
        return products + self.biases[:, None]

    def subset(self, landmarks: Ints) -> "HogCosts":
        return HogCosts(
            self.histogram, self.cell_sizes, self.weights[landmarks], self.biases[landmarks]
        )


def histogram_options(signed: bool) -> HistogramOptions:
    return HistogramOptions(_BINS, _PITCH, signed, root=True, epsilon=0.2)


def integrate(frame: Floats, options: HistogramOptions) -> _core.IntegralHistogram:
    return _core.IntegralHistogram(frame, options.compile())


def on_lattice(points: Floats, step: int = _PITCH) -> Floats:
    """The nearest points at which blocks need no interpolation."""
    return np.asarray(np.round((points + 0.5) / step) * step - 0.5)


def pit_moments(
    frames: Sequence[_core.IntegralHistogram],
    truths: Floats,
    probes: Floats,
    cell_sizes: Sequence[int],
    width: float,
) -> Floats:
    """Each landmark's sums of products of (blocks, a Gaussian pit round the truth, 1).

    ``truths`` is ``(frames, landmarks, 2)``, infinite where a frame shows no object, and ``probes``
    ``(frames, landmarks, n, 2)``.
    """
    probes = on_lattice(probes)
    pits = -np.exp(-0.5 * np.sum((probes - truths[:, :, None]) ** 2, axis=-1) / width**2)
    landmarks, count = probes.shape[1:3]
    length = len(cell_sizes) * _BLOCK_LENGTH
    rows = np.ones((landmarks, len(frames), count, length + 2), np.float32)
    for number, frame in enumerate(frames):
        points = probes[number].reshape(-1, 2)
        blocks = [frame.blocks(points, size, size, CELLS, False) for size in cell_sizes]
        rows[:, number, :, :length] = np.hstack(blocks).reshape(landmarks, count, length)
        rows[:, number, :, length] = pits[number]
    return np.array([samples.T @ samples for samples in rows.reshape(landmarks, -1, length + 2)])


def regress_pits(sums: Floats) -> tuple[Floats, Floats, Floats]:
    """Ridge regression on `pit_moments`: weights, biases and the share of variance explained.

    An ambiguous landmark gets a shallow pit, and so counts for less in a fit.
    """
    length = sums.shape[1] - 2
    moments = sums / sums[:, -1:, -1:]
    means = moments[:, -1, :-1]
    covariances = moments[:, :-1, :-1] - means[:, :, None] * means[:, None]
    scatter, cross = covariances[:, :-1, :-1], covariances[:, :-1, -1]
    ridges = _RIDGE * np.trace(scatter, axis1=1, axis2=2) / length + 1e-6
    weights = np.linalg.solve(scatter + ridges[:, None, None] * np.eye(length), cross[..., None])
    biases = means[:, -1] - np.sum(weights[..., 0] * means[:, :-1], axis=1)
    explained = np.sum(weights[..., 0] * cross, axis=1) / covariances[:, -1, -1]
    return weights[..., 0], biases, explained
