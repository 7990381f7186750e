"""Shape fitting by linear programming."""

import math
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from shapefit._checks import check_range
from shapefit.batch import fit_each
from shapefit.data.images import ImageSource, load_image
from shapefit.filling import blank_fits
from shapefit.lpsm.fitting import Fitter
from shapefit.lpsm.parts import ROTATION_STEPS, Parts
from shapefit.lpsm.search import SearchRange
from shapefit.lpsm.settings import LPSMSettings
from shapefit.model import Model, deferred
from shapefit.results import Fit, Fits, NotFound


class LPSM(Model):
    """Finds a shape in a whole image, with no start, by linear programming.

    Get one from `LPSM.train` or `shapefit.load`.

    References
    ----------
    J. Tu, B. Laflen, X. Liu, M. Bello, J. Rittscher and P. Tu, "LPSM: Fitting Shape Model by
    Linear Programming".
    """

    kind = "lpsm"
    parts_type = Parts
    settings_type = LPSMSettings
    searches = True
    _parts: Parts
    _work_units = deferred("shapefit.lpsm.training:work_units")
    _learn = deferred("shapefit.lpsm.training:train")

    def __init__(self, parts: Parts, names: Iterable[str] | None) -> None:
        super().__init__(parts, names)
        self._fitter = Fitter(parts)

    def fit(
        self,
        image: ImageSource,
        box: ArrayLike | None = None,
        start: ArrayLike | None = None,
        *,
        trace: bool = False,
        sizes: ArrayLike | None = None,
        rotations: ArrayLike | None = None,
        min_score: float | None = None,
    ) -> Fit:
        """Find the best object, or raise `NotFound`. A box or a start narrows the search.

        Parameters
        ----------
        trace : keep the shape and the score after each round of programs
        sizes : the smallest and largest diagonal of the object, in pixels, for a search of the
            whole image. By default these follow the training set and the image's size.
        rotations : the range to search, in degrees clockwise from the training objects' average;
            ``(-180, 180)`` is the full circle. By default, 30 each way and those seen in training.
        min_score : a lower score is no object. The default for a whole image is learned in
            training and shown by `info`; ``-inf`` takes the best shape however poor.
        """
        if box is not None and start is not None:
            raise ValueError("LPSM.fit takes either a box or a start, not both")
        scope = self._scope(box, start, sizes, rotations, min_score)
        fit = self._fit(image, box, start, scope)
        if not trace:
            fit.iterates = fit.scores = None
        return fit

    def _scope(
        self,
        box: object,
        start: object,
        sizes: ArrayLike | None,
        rotations: ArrayLike | None,
        min_score: float | None,
    ) -> SearchRange:
        if sizes is not None and (box is not None or start is not None):
            raise ValueError("sizes is for a search; a box or a start gives the size itself")
        if rotations is not None and start is not None:
            raise ValueError("rotations cannot be used with a start, which gives the rotation")
        if min_score is not None:
            check_range("min_score", min_score, -math.inf, math.inf)
        elif box is None and start is None:
            min_score = self._parts.least_score
        return replace(SearchRange.of(self._parts, sizes, rotations), min_score=min_score)

    def _fit(
        self, image: ImageSource, box: ArrayLike | None, start: ArrayLike | None, scope: SearchRange
    ) -> Fit:
        pixels = load_image(image)
        fit = self._fitter.fit(pixels, box, start, scope)
        if scope.min_score is not None and fit.score < scope.min_score:
            message = f"the best score, {fit.score:.2f}, is under min_score, {scope.min_score:.2f}"
            if box is None and start is None:
                smallest, largest = scope.sizes_in(self._parts, pixels)
                message += f"; sizes of {smallest:.0f} to {largest:.0f} px were searched"
            raise NotFound(f"no object was found: {message}")
        fit.names = self._names
        return fit

    def fit_many(
        self,
        images: ImageSource | Iterable[ImageSource],
        boxes: Iterable[ArrayLike] | None = None,
        starts: Iterable[ArrayLike] | None = None,
        threads: int | None = None,
        *,
        executor: Executor | None = None,
        sizes: ArrayLike | None = None,
        rotations: ArrayLike | None = None,
        min_score: float | None = None,
    ) -> Fits:
        """`fit` for each image, or for each box or start, on every core.

        One image may serve all boxes. An item that fails, or has no object, is marked in the
        result, and the rest go on. Files may go to an ``executor``, of ``concurrent.futures`` or
        a Dask client.
        """
        scope = self._scope(boxes, starts, sizes, rotations, min_score)

        def fit_arrays(pixels: list[Any], guesses: list[Any], team: int) -> Fits:
            def fit_item(item: int) -> Fit:
                box, start = (guesses[item], None) if starts is None else (None, guesses[item])
                return self._fit(pixels[item], box, start, scope)

            return fit_each(fit_item, blank_fits(self, len(pixels)), team)

        options = {"sizes": sizes, "rotations": rotations, "min_score": min_score}
        return self._fit_batch(fit_arrays, images, boxes, starts, threads, executor, **options)

    def info(self) -> dict[str, Any]:
        parts = self._parts
        return super().info() | {
            "levels": [level.appearance for level in parts.settings.levels],
            "min_score": parts.least_score,
            "first_pass": parts.settings.first_pass,
            "sizes": [round(parts.smallest), round(parts.largest)],
            "rotations": (parts.rotations * 360 // ROTATION_STEPS).tolist(),
        }
