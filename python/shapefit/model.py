"""What every kind of model can do."""

import os
from collections.abc import Iterable
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import ArrayLike

from shapefit import _core, model_file
from shapefit._checks import thread_count
from shapefit._types import PathLike
from shapefit.batch import fit_batch
from shapefit.data.dataset import checked_names
from shapefit.data.images import ImageSource, read_image
from shapefit.results import Fit, Fits
from shapefit.shape.model import ShapeModel

_PATH_TYPES = (str, os.PathLike)


class ModelParts(Protocol):
    """A frozen dataclass of numbers, arrays and such dataclasses: all that a model file holds."""

    @property
    def shape_model(self) -> ShapeModel: ...

    def compile(self) -> _core.BdmModel: ...


class Model:
    """A trained model. It is immutable, and threads may share it."""

    kind: ClassVar[str]
    parts_type: ClassVar[type[ModelParts]]

    def __init__(self, parts: ModelParts, names: Iterable[str] | None) -> None:
        self._parts = parts
        self._names = None if names is None else checked_names(names, self.landmarks)
        self._compiled = parts.compile()

    @property
    def landmarks(self) -> int:
        """The number of landmarks."""
        return len(self._parts.shape_model.mean)

    @property
    def names(self) -> tuple[str, ...] | None:
        """The landmarks' names, if the training data had them."""
        return self._names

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
        if type(image) is not np.ndarray and isinstance(image, _PATH_TYPES):
            image = read_image(image)
        points, score, iterations, iterates, scores = self._compiled.fit(
            image, start if box is None else box, start is None, bool(trace)
        )
        if trace:
            return Fit(points, score, iterations, self._names, np.array(iterates), np.array(scores))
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
        guesses = starts if boxes is None else boxes
        if guesses is None or (boxes is not None and starts is not None):
            raise ValueError(f"{type(self).__name__}.fit_many needs either boxes or starts")
        fits = fit_batch(
            self._compiled, self.landmarks, images, guesses, starts is None, thread_count(threads)
        )
        fits.names = self._names
        return fits

    def save(self, path: PathLike) -> None:
        """Write the model. If that fails, a file that was at ``path`` stays whole."""
        model_file.write(path, self.kind, self._names, self._parts)

    def info(self) -> dict[str, Any]:
        """A summary, in types that JSON can hold."""
        return {"kind": self.kind, "landmarks": self.landmarks, "names": self._names}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} with {self.landmarks} landmarks>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._parts, self._names)
