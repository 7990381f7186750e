"""The Boosted Deformable Model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shapefit import _core
from shapefit._types import Floats
from shapefit.bdm.parts import Parts
from shapefit.bdm.settings import BDMSettings
from shapefit.data.images import ImageSource, load_image
from shapefit.local_model import LocalModel
from shapefit.model import deferred


class BDM(LocalModel):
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
    _parts: Parts
    _compiled: _core.BdmModel
    _work_units = deferred("shapefit.bdm.training:work_units")
    _learn = deferred("shapefit.bdm.training:train")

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
