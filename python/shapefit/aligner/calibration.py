"""Measures the cross-validated error, and turns a fit's evidence into probabilities."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from shapefit import _core
from shapefit._types import Floats
from shapefit.aligner.parts import SIGNS, SUMMARY, Calibration, Cascade, Validation
from shapefit.aligner.samples import Samples
from shapefit.aligner.trials import Trials, run_trials, stray_starts
from shapefit.aligner.workshop import Workshop
from shapefit.results import FOUND_ERROR
from shapefit.shape.procrustes import extent, to_points

_MOST_TRIALS = 1500  # of each kind
_MOST_POINTS = 60_000
_RIDGE = 0.3
_ASTRAY = 100  # an error at which a fit has left its object


def calibrate(
    shop: Workshop, cascades: Sequence[Cascade], tolerance: float | None
) -> tuple[Calibration, Validation, Trials]:
    """Takes the cascade of each fold. Also returns their fits from the training boxes."""
    count = min(shop.count // 3, _MOST_TRIALS)

    def compiled(calibration: Calibration) -> list[_core.AlignerModel]:
        return [replace(cascade, calibration=calibration).compile() for cascade in cascades]

    # Presence steers a fit's second tries, so it is learned first, and the rest on whole fits.
    calibration = Calibration.certain(len(shop.mean))
    trials = run_trials(shop, compiled(calibration), *_mixed_boxes(shop, count), effort=1)
    usual = float(np.quantile(trials.errors, 0.2))
    found = trials.errors < max(FOUND_ERROR, 3 * usual)
    calibration = replace(calibration, presence_weights=_logistic_fit(trials.summaries, found))

    models = compiled(calibration)
    some = shop.rng.permutation(len(shop.boxed))[: 4 * _MOST_TRIALS]
    held_out = run_trials(shop, models, shop.boxed[some], shop.boxes[some], effort=1)
    errors = held_out.errors
    sure = float(np.clip(np.quantile(held_out.presences, 0.15), 0.99, 0.9999))
    median = float(np.median(errors))
    tolerance = max(2 * median, 0.01) if tolerance is None else float(tolerance)

    trials = run_trials(shop, models, *_mixed_boxes(shop, count), effort=1)
    point_weights = _point_weights(trials, tolerance, shop.rng)
    calibration = replace(
        calibration,
        fit_weights=_logistic_fit(trials.summaries, trials.errors <= tolerance),
        point_weights=point_weights[0],
        sign_weights=point_weights[1],
        point_biases=point_weights[2],
        sure_presence=sure,
        least_presence=_least_presence(shop, models, held_out.presences),
    )
    return calibration, Validation(float(errors.mean()), median, tolerance), held_out


def _least_presence(shop: Workshop, models: Sequence[_core.AlignerModel], true: Floats) -> float:
    """A search takes the best of many places, so it must beat the luckiest fits on clutter, as far
    as the presences of ``true`` objects allow.
    """
    strays, starts = stray_starts(shop, min(shop.count, 2 * _MOST_TRIALS))
    trials = run_trials(shop, models, strays, extent(to_points(starts)), effort=1)
    astray = trials.presences[trials.errors > _ASTRAY]
    least = min(np.quantile([0, *astray], 0.999), np.quantile(true, 0.01))
    return float(np.clip(least, 0.5, 0.9))


def _mixed_boxes(shop: Workshop, count: int) -> tuple[Samples, Floats]:
    """Boxes as good as the training set's, displaced boxes, and boxes on something else."""
    chosen = shop.order(len(shop.boxed), 2 * count)
    boxes = shop.boxes[chosen].reshape(-1, 2, 2)
    roughness = np.concatenate([np.full(count, 0.02), shop.rng.uniform(0.05, 0.35, count)])
    roughness = roughness[:, None, None]
    centres, sides = boxes.mean(axis=1, keepdims=True), np.diff(boxes, axis=1)
    moves = sides * roughness * shop.rng.normal(size=sides.shape)
    factors = np.exp(0.7 * roughness * shop.rng.normal(size=roughness.shape))
    boxes = (centres + moves + factors * (boxes - centres)).reshape(-1, 4)
    strays, starts = stray_starts(shop, count // 3)
    return shop.boxed[chosen] + strays, np.vstack([boxes, extent(to_points(starts))])


def _point_weights(
    trials: Trials, tolerance: float, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats]:
    """The weights of a fit's summary and of a point's signs, and each landmark's bias."""
    known = trials.samples.known
    right = trials.samples.point_errors(trials.shapes) <= tolerance
    # Some landmarks are harder than others. Their odds in sound fits are one more input.
    sound = known & (trials.errors <= np.median(trials.errors))[:, None]
    odds = np.log((np.sum(right & sound, axis=0) + 2) / (np.sum(~right & sound, axis=0) + 2))
    fits, points = rng.permutation(np.argwhere(known))[:_MOST_POINTS].T
    inputs = np.column_stack([trials.summaries[fits], trials.signs[fits, points], odds[points]])
    weights = _logistic_fit(inputs, right[fits, points])
    return weights[:SUMMARY], weights[SUMMARY : SUMMARY + SIGNS], weights[-1] * odds


def _logistic_fit(inputs: Floats, outcomes: NDArray[np.bool_]) -> Floats:
    """Logistic regression with a slight ridge, by Newton's method. The first input is 1."""
    from scipy.special import expit

    centres, spreads = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
    centres[0], spreads[0] = 0, 1
    rows = (inputs - centres) / spreads
    weights = np.zeros(rows.shape[1])
    for _ in range(15):
        chances = expit(rows @ weights)
        curvature = rows.T @ (rows * (chances * (1 - chances))[:, None])
        slope = rows.T @ (outcomes - chances) - _RIDGE * weights
        step = np.linalg.solve(curvature + _RIDGE * np.eye(len(weights)), slope)
        weights += step / max(1, np.linalg.norm(step) / 3)
    weights /= spreads
    weights[0] -= weights @ centres
    return weights
