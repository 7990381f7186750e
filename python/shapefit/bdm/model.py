"""The Boosted Deformable Model."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shapefit._types import Floats
from shapefit.bdm import training
from shapefit.bdm.parts import Parts
from shapefit.bdm.settings import BDMSettings
from shapefit.data.images import ImageSource, load_image, read_image
from shapefit.model import Model
from shapefit.results import Fit, Fits


class BDM(Model):
    """Scores an alignment with boosted, warped HOG features, and climbs that score.

    Get one from `BDM.train` or `shapefit.load`.

    References
    ----------
    X. Liu, T. Yu, T. Sebastian and P. Tu, "Boosted Deformable Model for Human Body Alignment",
    CVPR 2008.
    """

    kind = "bdm"
    parts_type = Parts
    settings_type = BDMSettings
    searches = False
    _parts: Parts
    _work_units = staticmethod(training.work_units)
    _learn = staticmethod(training.train)

    def __init__(self, parts: Parts, names: Iterable[str] | None) -> None:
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
            raise ValueError("BDM.fit needs either a box or a start")
        if type(image) is not np.ndarray and isinstance(image, str | os.PathLike):
            image = read_image(image)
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
    ) -> Fits:
        """Fit one object for each box or start, on every core.

        ``images`` has an array or path for each of them, or is one image for all. An item that
        fails is marked in the result, and the rest go on.
        """
        if boxes is None and starts is None:
            raise ValueError("BDM.fit_many needs either boxes or starts")

        def fit_arrays(pixels: list[Any], guesses: list[Any], team: int) -> Fits:
            results = self._compiled.fit_many(pixels, guesses, starts is None, team)
            return Fits(*results, [None] * len(pixels))

        return self._fit_batch(fit_arrays, images, boxes, starts, threads)

    def score(
        self, image: ImageSource, points: ArrayLike, offsets: ArrayLike | None = None
    ) -> float | Floats:
        """The score F of a shape ``(landmarks, 2)``: positive where it looks aligned.

        The image is resampled to the frame in which ``points`` has the mean shape's pose.
        ``offsets``, ``(parameters,)`` or ``(n, parameters)``, scores p + offset in that same frame.
        """
        scores, _ = self._evaluate(image, points, offsets)
        return scores if np.ndim(offsets) == 2 else float(scores[0])  # type: ignore[arg-type]

    def gradient(
        self, image: ImageSource, points: ArrayLike, offsets: ArrayLike | None = None
    ) -> Floats:
        """The analytic dF/dp, ``(parameters,)`` or ``(n, parameters)``; arguments as in `score`.

        ``shape_model.displace(points, step * gradient)`` takes a step uphill.
        """
        _, gradients = self._evaluate(image, points, offsets)
        return gradients if np.ndim(offsets) == 2 else gradients[0]  # type: ignore[arg-type]

    def _evaluate(
        self, image: ImageSource, points: ArrayLike, offsets: ArrayLike | None
    ) -> Sequence[Floats]:
        count = len(self.shape_model.bases)
        rows = np.atleast_2d(np.zeros(count) if offsets is None else np.asarray(offsets, float))
        if rows.shape[1:] != (count,):
            raise ValueError(
                f"offsets must have shape ({count},) or (n, {count}), not {rows.shape}"
            )
        return self._compiled.evaluate(load_image(image), points, rows)

    def info(self) -> dict[str, Any]:
        parts = self._parts
        return super().info() | {
            "shape_parameters": len(parts.shape_model.bases),
            "classifiers": [len(stage.betas) for stage in parts.stages],
            "bins": parts.histogram.bins,
            "frame": [parts.frame_width, parts.frame_height],
            "start_rotations": len(parts.placements),
        }
