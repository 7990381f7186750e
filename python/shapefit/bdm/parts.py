"""What a trained BDM consists of, and its compiled form."""

from dataclasses import dataclass

import numpy as np

from shapefit import _core
from shapefit._checks import float_array
from shapefit._types import Floats, Ints
from shapefit.hog import HistogramOptions
from shapefit.shape.model import ShapeModel
from shapefit.shape.procrustes import to_complex


@dataclass(frozen=True, eq=False)
class Features:
    """HOG blocks that move with the shape."""

    cells: int
    anchors: Floats  # (n, 2): the blocks' centres in the mean shape
    jacobian: Floats  # (n, 2, parameters)
    cell_sizes: Ints  # (n, 2)

    def compile(self) -> _core.Features:
        rows = self.jacobian.reshape(2 * len(self.anchors), -1)
        return _core.Features(self.cells, self.anchors, rows, self.cell_sizes)


@dataclass(frozen=True, eq=False)
class Stage:
    """A boosted score and its ascent; see ``cpp/bdm/score.hpp`` and ``cpp/bdm/ascent.hpp``."""

    features: Features
    betas: Floats  # (n, cells * cells * bins)
    thresholds: Floats  # (n,)
    stride: int
    weight: float
    directions: Floats  # (parameters, parameters)
    curvatures: Floats  # (parameters,)
    prior: float
    momentum: float
    iterations: int
    tolerance: float

    def compile(self, options: _core.HistogramOptions) -> _core.Stage:
        score = _core.Score(
            self.features.compile(), self.betas, self.thresholds, self.stride, self.weight, options
        )
        return _core.Stage(
            score,
            self.directions,
            self.curvatures,
            self.prior,
            self.momentum,
            self.iterations,
            self.tolerance,
        )


@dataclass(frozen=True, eq=False)
class Parts:
    shape_model: ShapeModel  # in the frame
    frame_width: int
    frame_height: int
    pose_spreads: Floats  # (4,): of a true shape's similarity parameters in its start's frame
    placements: Floats  # (rotations, 3, 2); see learn_placements
    histogram: HistogramOptions
    stages: tuple[Stage, ...]

    def compile(self) -> _core.BdmModel:
        bases = self.shape_model.bases
        options = self.histogram.compile()
        return _core.BdmModel(
            self.frame_width,
            self.frame_height,
            self.shape_model.mean,
            bases.reshape(len(bases), -1).T,
            np.concatenate([self.pose_spreads, self.shape_model.spreads]),
            to_complex(float_array("placements", self.placements, "rotations", 3, 2)),
            [stage.compile(options) for stage in self.stages],
        )
