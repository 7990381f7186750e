"""Fills in the results of a batch, part by part."""

from typing import Protocol

import numpy as np

from shapefit.results import Fit, Fits


class Fitter(Protocol):
    @property
    def landmarks(self) -> int: ...
    @property
    def names(self) -> tuple[str, ...] | None: ...
    @property
    def gives_confidence(self) -> bool: ...


def blank_fits(model: Fitter, count: int) -> Fits:
    return Fits(
        np.full((count, model.landmarks, 2), np.nan),
        np.full(count, np.nan),
        np.zeros(count, np.int32),
        [None] * count,
        [None] * count,
        model.names,
        np.zeros(count) if model.gives_confidence else None,
        np.zeros((count, model.landmarks)) if model.gives_confidence else None,
    )


def failed_fit(model: Fitter, error: str) -> Fit:
    fit = blank_fits(model, 1)[0]
    fit.error = error
    return fit


def put_fits(fits: Fits, items: list[int], some: Fits) -> None:
    fits.points[items], fits.scores[items] = some.points, some.scores
    fits.iterations[items] = some.iterations
    for item, error, matching in zip(items, some.errors, some.matchings, strict=True):
        fits.errors[item], fits.matchings[item] = error, matching
    if fits.confidences is not None and fits.point_confidences is not None:
        fits.confidences[items] = some.confidences
        fits.point_confidences[items] = some.point_confidences


def put_fit(fits: Fits, item: int, fit: Fit) -> None:
    fits.points[item], fits.scores[item] = fit.points, fit.score
    fits.iterations[item], fits.matchings[item] = fit.iterations, fit.matching
    fits.errors[item] = fit.error
    if fits.confidences is not None and fits.point_confidences is not None:
        fits.confidences[item] = fit.confidence
        fits.point_confidences[item] = fit.point_confidence
