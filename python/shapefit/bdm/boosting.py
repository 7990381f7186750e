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


def squashed(margins: Floats) -> Floats:
    """Equation 5, ``f = (2 / pi) atan(beta . h - t)``."""
    return np.asarray(2 / np.pi * np.arctan(margins))


def respond(
    samples: _core.Samples, features: Features, betas: Floats, thresholds: Floats, threads: int
) -> Floats:
    """The weak classifiers' values, as ``(features, samples)``."""
    projections = samples.project(features.compile(), betas, threads)
    return squashed(projections - thresholds[:, None])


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

    def learn(numbers: Ints, drawn: Ints | None, weights: Floats) -> tuple[Floats, WeakClassifier]:
        if drawn is None:
            return search(samples, labels, weights, space, numbers, settings, threads)
        some = samples.subset(drawn)
        return search(some, labels[drawn], weights, space, numbers, settings, threads)

    def responses(best: WeakClassifier) -> Floats:
        feature = space[np.array([best.number])]
        return respond(samples, feature, best.beta[None], np.array([best.threshold]), 1).ravel()

    numbers, betas, thresholds = gentle_boost(
        learn, responses, len(space), labels, settings, rng, advance
    )
    return space[numbers], betas, thresholds


def gentle_boost(
    learn: Callable[[Ints, Ints | None, Floats], tuple[Floats, WeakClassifier]],
    responses: Callable[[WeakClassifier], Floats],
    hypotheses: int,
    labels: Floats,
    settings: StageSettings,
    rng: np.random.Generator,
    advance: Callable[[], object],
) -> tuple[Ints, Floats, Floats]:
    """The numbers of the chosen hypotheses, their betas and their thresholds.

    ``learn`` is as `search`, for some hypotheses, some samples or all, and their weights.
    """
    # The paper starts with equal weights, which would let the many negatives drown the positives.
    weights = np.where(labels > 0, 0.5 / np.sum(labels > 0), 0.5 / np.sum(labels < 0))
    chosen = []
    promising = np.zeros(0, dtype=int)
    for _ in range(settings.classifiers):
        if settings.candidates is None:
            numbers: Ints = np.arange(hypotheses)
        else:
            fresh = rng.integers(hypotheses, size=settings.candidates - len(promising))
            numbers = np.unique(np.concatenate([promising, fresh]))
            errors, _ = learn(numbers, *_resample(weights, labels, rng))
            ranked = numbers[np.argsort(errors, kind="stable")]
            promising, numbers = ranked[: settings.candidates // 4], ranked[:_FINALISTS]
        _, best = learn(numbers, None, weights)
        chosen.append(best)
        weights = weights * np.exp(-settings.shrinkage * labels * responses(best))
        weights /= weights.sum()
        advance()
    return (
        np.array([best.number for best in chosen]),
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
