"""Errors of fits against true shapes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shapefit._checks import float_array, thread_count
from shapefit._progress import progress_bar
from shapefit._types import Floats, Ints
from shapefit.data.dataset import Dataset
from shapefit.data.merging import in_order_of
from shapefit.filling import blank_fits, put_fits
from shapefit.model import Model
from shapefit.results import FOUND_ERROR, Fits
from shapefit.shape.procrustes import diagonal, extent


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """A model's results on a dataset. There is one trial for each box or start.

    Attributes
    ----------
    fits : the trials' fits
    samples : (trials,) each trial's index in the dataset
    errors : (trials,) the mean point distance, in % of the diagonal of the true landmarks' box.
        Missing landmarks are left out; a failed fit has ``nan``.
    rmse : (trials,) the root mean square point distance, in pixels
    started_from : what the fits were given
    truths : (trials, landmarks, 2) the true shapes
    """

    fits: Fits
    samples: Ints
    errors: Floats
    rmse: Floats
    started_from: str
    truths: Floats

    @property
    def mean_error(self) -> float:
        """Over the fits that did not fail."""
        return float(np.nanmean(self.errors))

    @property
    def landmark_errors(self) -> Floats:
        """Each landmark's mean error, or ``nan`` if it was never both known and fitted."""
        distances = np.linalg.norm(self.fits.points - self.truths, axis=2)
        errors = np.ma.masked_invalid(100 * distances / diagonal(self.truths)[:, None])
        return np.asarray(errors.mean(axis=0).filled(np.nan))

    def summary(self) -> dict[str, Any]:
        """The main figures, in types that JSON can hold. A failed fit is not under 5."""
        return {
            "fits": len(self.fits),
            "failed": int(np.sum(~self.fits.found)),
            "started_from": self.started_from,
            "mean_error": self.mean_error,
            "median_error": float(np.nanmedian(self.errors)),
            "share_under_5": float(np.mean(self.errors < FOUND_ERROR)),
            "mean_rmse_px": float(np.nanmean(self.rmse)),
        }

    def __repr__(self) -> str:
        return (
            "{fits} fits from {started_from}, of which {failed} failed\n"
            "Error, in % of the object's diagonal: mean {mean_error:.2f}, "
            "median {median_error:.2f}; {share_under_5:.1%} of fits are under 5\n"
            "Mean RMSE: {mean_rmse_px:.2f} px"
        ).format(**self.summary())


def point_errors(points: Floats, truths: Floats) -> tuple[Floats, Floats]:
    """The errors and RMSE of `Report`, for two stacks of shapes ``(n, landmarks, 2)``."""
    known = ~np.isnan(truths[..., 0])
    distances = np.linalg.norm(points - truths, axis=-1)
    errors = 100 * distances.mean(axis=-1, where=known) / diagonal(truths)
    return errors, np.sqrt(np.mean(distances**2, axis=-1, where=known))


def evaluate(
    model: Model,
    data: Dataset,
    *,
    starts: ArrayLike | None = None,
    search: bool = False,
    threads: int | None = None,
    progress: bool = False,
    **options: Any,
) -> Report:
    """Fit every shape of ``data`` from each of its boxes, and measure the errors.

    A shape without a box is fitted from its landmarks' extent, which flatters the model.
    ``starts``, ``(n, landmarks, 2)`` or ``(n, k, landmarks, 2)``, are used instead if given.
    With ``search``, or if ``data`` has no boxes, a model that can search gets the images alone.
    ``options``, such as an Aligner's ``effort``, go to the model's ``fit_many``.
    """
    data = _checked(model, data)
    if search and (starts is not None or not model.searches):
        raise ValueError("search needs a model that can search, an Aligner or LPSM, and no starts")
    fit_many: Callable[..., Fits] = partial(_fit_all, model, progress, threads=threads, **options)
    if search or (model.searches and starts is None and data.boxes is None):
        samples, started_from = np.arange(len(data)), "the whole image"
        fits = fit_many(data.images)
    elif starts is None:
        boxes, started_from = _boxes(data)
        samples, columns = np.nonzero(~np.isnan(boxes[..., 0]))
        images = [data.images[sample] for sample in samples]
        fits = fit_many(images, boxes=boxes[samples, columns])
    else:
        several = ["k"] * (np.ndim(starts) == 4)
        shapes = float_array("starts", starts, len(data), *several, model.landmarks, 2)
        if shapes.size == 0:
            raise ValueError("starts is empty")
        shapes = shapes.reshape(-1, model.landmarks, 2)
        samples, started_from = np.repeat(np.arange(len(data)), len(shapes) // len(data)), "starts"
        fits = fit_many([data.images[i] for i in samples], starts=shapes)
    if not fits.found.any():
        raise ValueError(f"every fit failed, the first because {fits.errors[0]}")
    truths = data.shapes[samples]
    return Report(fits, samples, *point_errors(fits.points, truths), started_from, truths)


def _fit_all(model: Model, progress: bool, images: Sequence[Any], **arguments: Any) -> Fits:
    if not progress:
        return model.fit_many(images, **arguments)
    fits = blank_fits(model, len(images))
    guesses = {name: arguments.pop(name) for name in ("boxes", "starts") if name in arguments}
    parts = range(0, len(images), size := 32 * thread_count(arguments["threads"]))
    with progress_bar("Fitting", len(parts), progress) as advance:
        for part in (slice(first, first + size) for first in parts):
            some = {name: values[part] for name, values in guesses.items()}
            items = list(range(len(images))[part])
            put_fits(fits, items, model.fit_many(images[part], **some, **arguments))
            advance()
    return fits


def _checked(model: Model, data: Dataset) -> Dataset:
    """With its landmarks in the model's order."""
    if not isinstance(model, Model) or not isinstance(data, Dataset):
        given = f"{type(model).__name__} and {type(data).__name__}"
        raise TypeError(f"evaluate takes a model and a Dataset, not {given}")
    data = in_order_of(data, model.names, model.landmarks, "the model")
    for index, shape in enumerate(data.shapes):
        if np.isnan(shape).all() or diagonal(shape) == 0:
            raise ValueError(f"{data.label(index)} needs two distinct landmarks to measure against")
    return data


def _boxes(data: Dataset) -> tuple[Floats, str]:
    boxes = np.full((len(data), 1, 4), np.nan) if data.boxes is None else data.boxes.copy()
    lacking = np.isnan(boxes).all(axis=(1, 2))
    boxes[lacking, 0] = extent(data.shapes[lacking])
    if lacking.all():
        return boxes, "the true landmarks' extent"
    return boxes, "boxes" + f" ({lacking.sum()} of them the true extent)" * bool(lacking.any())
