"""The Boosted Deformable Model."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from shapefit._checks import check_range, thread_count
from shapefit._progress import progress_bar
from shapefit._types import Floats
from shapefit.bdm import training
from shapefit.bdm.parts import Parts
from shapefit.bdm.settings import BDMSettings
from shapefit.data.dataset import Dataset
from shapefit.data.images import ImageSource, load_image
from shapefit.model import Model
from shapefit.shape.model import ShapeModel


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
    _parts: Parts

    @classmethod
    def train(
        cls,
        data: Dataset,
        seed: int = 0,
        threads: int | None = None,
        *,
        settings: BDMSettings | None = None,
        progress: bool = False,
    ) -> Self:
        """Learn a model. A seed gives the same model at any number of threads.

        ``threads=None`` uses every core. ``progress`` draws a bar on standard error.
        ``settings=BDMSettings.paper()`` follows the paper. Ctrl-C stops the training.
        """
        if not isinstance(data, Dataset):
            raise TypeError(f"data must be a Dataset, not {type(data).__name__}; see read_dataset")
        settings = BDMSettings() if settings is None else settings
        if not isinstance(settings, BDMSettings):
            raise TypeError(f"settings must be a BDMSettings, not {settings!r}")
        check_range("seed", seed, 0, 2**64)
        with progress_bar("Training", training.work_units(data, settings), progress) as advance:
            parts = training.train(data, settings, seed, thread_count(threads), advance)
        return cls(parts, data.names)

    @property
    def shape_model(self) -> ShapeModel:
        """The point distribution model, in the frame's pixels. Its parameters are the paper's p."""
        return self._parts.shape_model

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
