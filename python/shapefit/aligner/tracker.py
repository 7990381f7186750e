"""Follows one object through a video."""

import itertools
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from shapefit import _core
from shapefit._checks import check_range, float_array
from shapefit._types import Floats, Image
from shapefit.data.images import ImageSource, load_image
from shapefit.filling import failed_fit
from shapefit.results import Fit, NotFound
from shapefit.shape.procrustes import diagonal

if TYPE_CHECKING:
    from shapefit.aligner.model import Aligner

_JITTER = 0.5  # of the model's median error
# A search of the whole frame costs as much as hundreds of updates, so the waits for one double.
_FIRST_WAIT, _LONGEST_WAIT = 32, 128
_LONGEST_WAIT_FOR_ANY = 8
_GROWTHS = (1, 1.3, 1 / 1.3)  # of a lost object, which its searches try in turn


class Tracker:
    """Get one from `Aligner.tracker`. It follows one object, and belongs to one thread."""

    def __init__(
        self, model: "Aligner", box: ArrayLike | None, start: ArrayLike | None, smoothing: float
    ) -> None:
        if box is not None and start is not None:
            raise ValueError("a tracker takes either a box or a start, not both")
        check_range("smoothing", smoothing, 0.0, 100.0)
        self._model = model
        self._box = None if box is None else float_array("box", box, 4)
        self._start = None if start is None else float_array("start", start, model.landmarks, 2)
        self._takes_any = box is None and start is None
        jitter = smoothing * _JITTER * model._parts.validation.median_error / 100
        self._follower = _core.Tracker(model._compiled, jitter)
        self._last: Floats | None = None
        self._wait = self._countdown = 1
        self._growths = itertools.cycle(_GROWTHS)

    def update(self, frame: ImageSource, others: Iterable[Fit] = ()) -> Fit:
        """The fit in the next frame. While the object is lost, ``found`` is False.

        ``others`` are the latest fits of all trackers. Another's object is not taken for this one.
        """
        frame = frame if type(frame) is np.ndarray else load_image(frame)
        taken = [other.points for other in others if other.found and other.points is not self._last]
        if self._last is not None and (followed := self._follower.update(frame, taken)):
            points, score, iterations, confidence, of_points = followed
            fit = Fit(points, score, iterations, self._model.names, confidence, of_points)
        elif sought := self._sought(frame, taken):
            self._follower.begin(frame, (fit := sought).points)
        else:
            return failed_fit(self._model, "the object is lost")
        self._last = fit.points
        self._wait = self._countdown = 2 if self._takes_any else _FIRST_WAIT
        return fit

    def _sought(self, frame: Image, taken: list[Floats]) -> Fit | None:
        if self._last is None and not self._takes_any:
            fit = self._model.fit(frame, self._box, self._start)
            return fit if fit.confidence else None  # It is 0 in a blank frame.
        self._countdown -= 1
        if self._countdown > 0:
            return None
        longest = _LONGEST_WAIT_FOR_ANY if self._takes_any else _LONGEST_WAIT
        self._wait = self._countdown = min(2 * self._wait, longest)
        with suppress(NotFound):
            fit = self._model.fit(frame, **self._scope(frame))
            if self._takes_any or self._follower.recognises(frame, fit.points, taken):
                return fit
        return None

    def _scope(self, frame: Image) -> dict[str, Any]:
        """A known object is sought at one size, and upright if it always is, to save time."""
        if self._last is None or self._takes_any:
            return {}
        size = next(self._growths) * float(diagonal(self._last))
        size = max(size, np.hypot(*frame.shape[:2]) / 90, 8)  # A search refuses smaller ones.
        is_upright = self._model.info()["start_rotations"] == 1
        return {"sizes": (size, size), "rotations": (0, 0) if is_upright else None}
