"""The Aligner."""

import math
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shapefit import _core
from shapefit._checks import check_range
from shapefit.aligner.parts import Parts
from shapefit.aligner.search import Search
from shapefit.aligner.settings import AlignerSettings
from shapefit.aligner.tracker import Tracker
from shapefit.batch import fit_each
from shapefit.data.images import ImageSource, is_path, load_image, read_pixels
from shapefit.filling import blank_fits
from shapefit.lpsm.search import SearchRange
from shapefit.model import Model, deferred
from shapefit.results import Fit, Fits


class Aligner(Model):
    """The default model. An LPSM finds the object, learned steps align it, and a BDM judges it.

    Get one from `Aligner.train` or `shapefit.load`.
    """

    kind = "aligner"
    parts_type = Parts
    settings_type = AlignerSettings
    searches = True
    gives_confidence = True
    _parts: Parts
    _work_units = deferred("shapefit.aligner.training:work_units")
    _learn = deferred("shapefit.aligner.training:train")

    def __init__(self, parts: Parts, names: Iterable[str] | None) -> None:
        super().__init__(parts, names)
        self._compiled = parts.cascade.compile()
        self._search = Search(parts, self._compiled)

    @property
    def cross_validated_error(self) -> float:
        """The mean error to expect from a box on pictures like the training set's, in % of the
        object's diagonal. Each training shape was fitted by steps that had not seen its group.
        """
        return self._parts.validation.mean_error

    @property
    def tolerance(self) -> float:
        """The error that the confidences count as right, in % of the object's diagonal."""
        return self._parts.validation.tolerance

    def fit(
        self,
        image: ImageSource,
        box: ArrayLike | None = None,
        start: ArrayLike | None = None,
        *,
        effort: int = 1,
        trace: bool = False,
        sizes: ArrayLike | None = None,
        rotations: ArrayLike | None = None,
        min_score: float | None = None,
    ) -> Fit:
        """Fit one object, from a box ``(x0, y0, x1, y1)``, a start ``(landmarks, 2)`` or nothing.

        From nothing, it searches the image, and raises `NotFound` if there is no object.

        Parameters
        ----------
        effort : 2 reads finer detail and tries more rotations; 3 also averages two runs
        trace : keep the shape and the score after each step
        sizes, rotations, min_score : for a search, as in `LPSM.fit`. By default, the best object
            is returned if it is more convincing than clutter was in training.
        """
        if type(effort) is not int or effort != 1:
            check_range("effort", effort, 1, _core.MAX_EFFORT)
        if is_path(image):
            image = read_pixels(image)
        if box is None and start is None:
            image = load_image(image)
            start = self._search.find(image, self._scope(sizes, rotations, min_score))
        elif box is not None and start is not None:
            raise ValueError("Aligner.fit takes either a box or a start, not both")
        elif not (sizes is None and rotations is None and min_score is None):
            raise ValueError(_ONLY_FOR_A_SEARCH)
        points, score, iterations, confidence, of_points, iterates, scores = self._compiled.fit(
            image, start if box is None else box, start is None, effort, bool(trace)
        )
        fit = Fit(points, score, iterations, self._names, confidence, of_points)
        if trace:
            fit.iterates, fit.scores = np.array(iterates), np.array(scores)
        return fit

    def fit_many(
        self,
        images: ImageSource | Iterable[ImageSource],
        boxes: Iterable[ArrayLike] | None = None,
        starts: Iterable[ArrayLike] | None = None,
        threads: int | None = None,
        *,
        executor: Executor | None = None,
        effort: int = 1,
        sizes: ArrayLike | None = None,
        rotations: ArrayLike | None = None,
        min_score: float | None = None,
    ) -> Fits:
        """`fit` for each image, or for each box or start, on every core.

        One image may serve all boxes. An item that fails, or has no object, is marked in the
        result, and the rest go on. Files may go to an ``executor``, of ``concurrent.futures`` or
        a Dask client.
        """
        check_range("effort", effort, 1, _core.MAX_EFFORT)
        searching = boxes is None and starts is None
        if not (searching or (sizes is None and rotations is None and min_score is None)):
            raise ValueError(_ONLY_FOR_A_SEARCH)
        scope = self._scope(sizes, rotations, min_score) if searching else None

        def fit_arrays(pixels: list[Any], guesses: list[Any], team: int) -> Fits:
            if scope is not None:

                def fit_item(item: int) -> Fit:
                    image = load_image(pixels[item])
                    return self.fit(image, start=self._search.find(image, scope), effort=effort)

                return fit_each(fit_item, blank_fits(self, len(pixels)), team)
            done = self._compiled.fit_many(pixels, guesses, starts is None, effort, team)
            return Fits(
                done.points,
                done.scores,
                done.iterations,
                done.errors,
                [None] * len(pixels),
                confidences=done.confidence,
                point_confidences=done.point_confidence,
            )

        options = {"effort": effort, "sizes": sizes, "rotations": rotations, "min_score": min_score}
        return self._fit_batch(fit_arrays, images, boxes, starts, threads, executor, **options)

    def tracker(
        self, box: ArrayLike | None = None, start: ArrayLike | None = None, *, smoothing: float = 1
    ) -> Tracker:
        """Follows the object that is at ``box`` or ``start`` in the first frame, or else any that
        a search finds. A ``smoothing`` of 0 leaves each frame's fit as it is.
        """
        return Tracker(self, box, start, smoothing)

    def _scope(
        self, sizes: ArrayLike | None, rotations: ArrayLike | None, min_score: float | None
    ) -> SearchRange:
        if min_score is not None:
            check_range("min_score", min_score, -math.inf, math.inf)
        scope = SearchRange.of(self._parts.finder.parts, sizes, rotations)
        return replace(scope, min_score=min_score)

    def info(self) -> dict[str, Any]:
        cascade, finder = self._parts.cascade, self._parts.finder.parts
        rotations = len(np.unique(cascade.placements[:, 0], axis=0))
        return super().info() | {
            "cross_validated_error": round(self.cross_validated_error, 3),
            "cross_validated_median": round(self._parts.validation.median_error, 3),
            "tolerance": round(self.tolerance, 3),
            "resolutions": [round(level.layout.size) for level in cascade.levels],
            "levels_at_effort_1": cascade.usual_levels,
            "start_rotations": rotations,
            "box_styles": len(cascade.placements) // rotations,
            "both_hands": cascade.two_handed,
            "mirror": None if cascade.mirror is None else cascade.mirror.tolist(),
            "sizes": [round(finder.smallest), round(finder.largest)],
        }


_ONLY_FOR_A_SEARCH = "sizes, rotations and min_score are for a search, with no box or start"
