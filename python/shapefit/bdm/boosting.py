"""GentleBoost over warped HOG features (BDM paper, Algorithm 1)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from shapefit import _core
from shapefit._types import Floats, Ints
from shapefit.bdm.parts import Features
from shapefit.bdm.settings import StageSettings
from shapefit.shape.model import ShapeModel
from shapefit.shape.warp import PiecewiseAffineWarp

# Python sees Ctrl-C only between calls into the core, so one call searches no more than this.
_FEATURES_PER_CALL = 512
# A round screens its candidates on a resample by weight, and fits the finalists on all samples.
_SCREENING_SAMPLES = 1200
_FINALISTS = 2


class HypothesisSpace:
    """Each of some anchors, with each cell size. Arguments are as in `Features`."""

    def __init__(self, anchors: Floats, jacobian: Floats, settings: StageSettings) -> None:
        self._cells = settings.cells
        self._anchors = anchors.astype(np.float32)
        self._jacobian = jacobian.astype(np.float32)
        sides = settings.cell_sizes
        self._sizes = np.array([(width, height) for width in sides for height in sides], np.int32)

    @classmethod
    def of_shape(cls, model: ShapeModel, settings: StageSettings) -> Self:
        """Each pixel of the mean shape, and each landmark (Equation 4)."""
        warp = PiecewiseAffineWarp(model.mean)
        anchors = np.vstack([warp.pixels(), model.mean])
        return cls(anchors, warp.jacobian(anchors, model.bases), settings)

    def __len__(self) -> int:
        return len(self._anchors) * len(self._sizes)

    def __getitem__(self, numbers: Ints) -> Features:
        place, size = np.divmod(numbers, len(self._sizes))
        return Features(self._cells, self._anchors[place], self._jacobian[place], self._sizes[size])


@dataclass(frozen=True)
class WeakClassifier:
    error: float
    number: int  # in the hypothesis space
    beta: Floats
    threshold: float


def respond(
    samples: _core.Samples, features: Features, betas: Floats, thresholds: Floats, threads: int
) -> Floats:
    """Equation 5, ``f = (2 / pi) atan(beta . h - t)``, as ``(features, samples)``."""
    projections = samples.project(features.compile(), betas, threads)
    return np.asarray(2 / np.pi * np.arctan(projections - thresholds[:, None]))


def search(
    samples: _core.Samples,
    labels: Floats,
    weights: Floats,
    space: HypothesisSpace,
    numbers: Ints,
    settings: StageSettings,
    threads: int,
) -> tuple[Floats, WeakClassifier]:
    """Step (a): the weighted squared error of each of the features ``numbers``, and the best."""
    all_errors, winners = [], []
    for first in range(0, len(numbers), _FEATURES_PER_CALL):
        part = numbers[first : first + _FEATURES_PER_CALL]
        errors, best, beta, threshold = samples.search(
            space[part].compile(), labels, weights, settings.ridge, settings.max_slope, threads
        )
        all_errors.append(errors)
        winners.append(WeakClassifier(errors[best], part[best], beta, threshold))
    return np.concatenate(all_errors), min(winners, key=lambda winner: winner.error)


def boost(
    samples: _core.Samples,
    labels: Floats,
    space: HypothesisSpace,
    settings: StageSettings,
    rng: np.random.Generator,
    threads: int,
    advance: Callable[[], object],
) -> tuple[Features, Floats, Floats]:
    """Return the chosen features, their betas and their thresholds. Labels are +1 and -1."""
    # The paper starts with equal weights, which would let the many negatives drown the positives.
    weights = np.where(labels > 0, 0.5 / np.sum(labels > 0), 0.5 / np.sum(labels < 0))
    chosen = []
    promising = np.zeros(0, dtype=int)
    for _ in range(settings.classifiers):
        if settings.candidates is None:
            numbers: Ints = np.arange(len(space))
        else:
            fresh = rng.integers(len(space), size=settings.candidates - len(promising))
            numbers = np.unique(np.concatenate([promising, fresh]))
            drawn, counts = _resample(weights, labels, rng)
            errors, _ = search(
                samples.subset(drawn), labels[drawn], counts, space, numbers, settings, threads
            )
            ranked = numbers[np.argsort(errors, kind="stable")]
            promising, numbers = ranked[: settings.candidates // 4], ranked[:_FINALISTS]
        _, best = search(samples, labels, weights, space, numbers, settings, threads)
        chosen.append(best)
        feature = space[np.array([best.number])]
        response = respond(samples, feature, best.beta[None], np.array([best.threshold]), 1)[0]
        weights = weights * np.exp(-settings.shrinkage * labels * response)
        weights /= weights.sum()
        advance()
    return (
        space[np.array([best.number for best in chosen])],
        np.array([best.beta for best in chosen]),
        np.array([best.threshold for best in chosen], dtype=np.float32),
    )


def _resample(weights: Floats, labels: Floats, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Systematic resampling: the samples drawn, always of both classes, and how often."""
    marks = np.floor(np.cumsum(weights) * _SCREENING_SAMPLES + rng.random())
    counts = np.diff(marks, prepend=0)
    counts[[np.argmax(weights * labels), np.argmin(weights * labels)]] += 1
    drawn = np.flatnonzero(counts)
    return drawn, counts[drawn]
