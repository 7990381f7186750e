"""Models that need a box or a start, and fit in one call into the core."""

from collections.abc import Iterable
from concurrent.futures import Executor
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from shapefit.data.images import ImageSource, is_path, read_pixels
from shapefit.model import Model, ModelParts
from shapefit.results import Fit, Fits


class CompilableParts(ModelParts, Protocol):
    def compile(self) -> Any:
        """A class of the core that ``cpp/bindings/fits.hpp`` has bound."""


class LocalModel(Model):
    searches = False

    def __init__(self, parts: CompilableParts, names: Iterable[str] | None) -> None:
        super().__init__(parts, names)
        self._compiled = parts.compile()

    def fit(
        self,
        image: ImageSource,
        box: ArrayLike | None = None,
        start: ArrayLike | None = None,
        *,
        trace: bool = False,
    ) -> Fit:
        """Fit one object, from a box ``(x0, y0, x1, y1)`` or a start ``(landmarks, 2)``.

        ``trace`` keeps the shape and the score after each step.
        """
        if (box is None) == (start is None):
            raise ValueError(f"{type(self).__name__}.fit needs either a box or a start")
        if is_path(image):
            image = read_pixels(image)
        points, score, iterations, iterates, scores = self._compiled.fit(
            image, start if box is None else box, start is None, bool(trace)
        )
        if trace:
            path, heights = np.array(iterates), np.array(scores)
            return Fit(points, score, iterations, self._names, iterates=path, scores=heights)
        return Fit(points, score, iterations, self._names)

    def fit_many(
        self,
        images: ImageSource | Iterable[ImageSource],
        boxes: Iterable[ArrayLike] | None = None,
        starts: Iterable[ArrayLike] | None = None,
        threads: int | None = None,
        *,
        executor: Executor | None = None,
    ) -> Fits:
        """Fit one object for each box or start, on every core.

        ``images`` has an array or path for each of them, or is one image for all. An item that
        fails is marked in the result, and the rest go on. Files may go to an ``executor``, of
        ``concurrent.futures`` or a Dask client.
        """
        if boxes is None and starts is None:
            raise ValueError(f"{type(self).__name__}.fit_many needs either boxes or starts")

        def fit_arrays(pixels: list[Any], guesses: list[Any], team: int) -> Fits:
            points, scores, iterations, errors = self._compiled.fit_many(
                pixels, guesses, starts is None, team
            )
            return Fits(points, scores, iterations, errors, [None] * len(pixels))

        return self._fit_batch(fit_arrays, images, boxes, starts, threads, executor)
