"""What a trained Aligner consists of, and its compiled form; see ``cpp/aligner``."""

from dataclasses import dataclass

import numpy as np

from shapefit import _core
from shapefit._checks import check_range, float_array
from shapefit._types import Floats, Ints
from shapefit.aligner.anchors import Anchors
from shapefit.lpsm import parts as lpsm
from shapefit.shape.model import ShapeModel
from shapefit.shape.procrustes import to_complex

VERIFY = 0  # the effort that runs the judged levels once
SIGNS, SUMMARY = _core.SIGNS, _core.SUMMARY


@dataclass(frozen=True, eq=False)
class Regressor:
    cell: int
    directions: Floats  # (anchors, channels, block length)
    centres: Floats  # (anchors * channels + inputs,)
    gather: Floats  # (anchors * channels + inputs, rank)
    scatter: Floats  # (rank, outputs)
    biases: Floats  # (outputs,)

    def compile(self) -> _core.Regressor:
        anchors, channels, length = self.directions.shape
        rows = self.directions.reshape(anchors * channels, length)
        return _core.Regressor(
            self.cell, anchors, rows, self.centres, self.gather, self.scatter, self.biases
        )


@dataclass(frozen=True, eq=False)
class Step:
    anchors: Anchors
    regressor: Regressor


@dataclass(frozen=True, eq=False)
class Layout:
    size: float  # the mean shape's diagonal in the frame
    origin: Floats  # (2,): its centre
    width: int
    height: int
    tile: int
    coarse: bool

    def __post_init__(self) -> None:
        float_array("origin", self.origin, 2)

    def compile(self) -> _core.Layout:
        return _core.Layout(self.width, self.height, self.tile, self.coarse)


@dataclass(frozen=True, eq=False)
class Level:
    layout: Layout
    steps: tuple[Step, ...]

    def compile(self, mean: Floats) -> _core.Level:
        return _core.Level(
            self.layout.compile(),
            to_complex(self.layout.size * mean + self.layout.origin),
            [_core.Step(step.anchors.compile(), step.regressor.compile()) for step in self.steps],
        )


@dataclass(frozen=True, eq=False)
class Chooser:
    side: int
    size: float
    grid: Floats  # (n, 2)
    regressor: Regressor

    def compile(self) -> _core.Chooser:
        grid = to_complex(float_array("grid", self.grid, "n", 2))
        return _core.Chooser(self.side, self.size, grid, self.regressor.compile())


@dataclass(frozen=True, eq=False)
class Score:
    """A BDM's boosted score, with a weak classifier at each anchor."""

    anchors: Anchors
    cells: Ints
    betas: Floats
    thresholds: Floats

    def __add__(self, other: "Score") -> "Score":
        return Score(
            self.anchors + other.anchors,
            np.concatenate([self.cells, other.cells]),
            np.vstack([self.betas, other.betas]),
            np.concatenate([self.thresholds, other.thresholds]),
        )

    def compile(self) -> list[_core.Classifiers]:
        count = len(self.anchors)
        float_array("cells", self.cells, count)
        float_array("betas", self.betas, count, "block length")
        float_array("thresholds", self.thresholds, count)
        by_cell = {cell: np.flatnonzero(self.cells == cell) for cell in set(self.cells.tolist())}
        return [
            _core.Classifiers(
                cell, self.anchors[some].compile(), self.betas[some], self.thresholds[some]
            )
            for cell, some in sorted(by_cell.items())
        ]


@dataclass(frozen=True, eq=False)
class Looks:
    """The blocks that the last judged step reads on true shapes."""

    means: Floats  # (anchors, block length)
    variances: Floats  # (anchors,)
    anchor_of_landmark: Ints


@dataclass(frozen=True, eq=False)
class Calibration:
    presence_weights: Floats  # (SUMMARY,), as are the next two
    fit_weights: Floats
    point_weights: Floats
    sign_weights: Floats  # (SIGNS,)
    point_biases: Floats  # (landmarks,)
    sure_presence: float  # most true objects reach this, so a search may stop there
    least_presence: float  # clutter seldom reaches this, so a search returns nothing less

    @classmethod
    def certain(cls, landmarks: int) -> "Calibration":
        """Trusts every fit."""
        weights = np.eye(SUMMARY)[0] * 10
        return cls(weights, weights, weights, np.zeros(SIGNS), np.zeros(landmarks), 1.0, 0.0)


@dataclass(frozen=True, eq=False)
class Cascade:
    """All that a fit from a box or a start needs."""

    mean: Floats  # centred, with a diagonal of 1
    placements: Floats  # (styles * rotations, 3, 2); see learn_placements
    two_handed: bool
    mirror: Ints | None
    chooser: Chooser | None
    levels: tuple[Level, ...]
    judged_levels: int
    usual_levels: int
    score: Score | None
    looks: Looks
    calibration: Calibration

    def compile(self) -> _core.AlignerModel:
        mean = float_array("mean", self.mean, "landmarks", 2)
        calibration = self.calibration
        judge = _core.Judge(
            [] if self.score is None else self.score.compile(),
            _core.Looks(self.looks.means, self.looks.variances, self.looks.anchor_of_landmark),
            calibration.presence_weights,
            calibration.fit_weights,
            calibration.point_weights,
            calibration.sign_weights,
            calibration.point_biases,
        )
        return _core.AlignerModel(
            to_complex(mean),
            to_complex(float_array("placements", self.placements, "rotations", 3, 2)),
            self.two_handed,
            np.zeros(0, np.int32) if self.mirror is None else self.mirror,
            None if self.chooser is None else self.chooser.compile(),
            [level.compile(mean) for level in self.levels],
            self.judged_levels,
            self.usual_levels,
            judge,
        )


@dataclass(frozen=True, eq=False)
class Finder:
    """An LPSM whose landmarks are anchors."""

    anchors: Anchors
    parts: lpsm.Parts
    usual_size: float  # the training objects' median diagonal, in pixels

    def __post_init__(self) -> None:
        check_range("usual_size", self.usual_size, 1e-3, 1e7)


@dataclass(frozen=True, eq=False)
class Validation:
    """Errors on held-out training shapes, in % of their diagonal."""

    mean_error: float
    median_error: float
    tolerance: float

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            check_range(name, value, 0.0, 1e5)


@dataclass(frozen=True, eq=False)
class Parts:
    shape_model: ShapeModel  # centred, with a diagonal of 1
    cascade: Cascade
    finder: Finder
    validation: Validation

    def __post_init__(self) -> None:
        landmarks = len(float_array("mean", self.cascade.mean, *self.shape_model.mean.shape))
        ends = self.finder.anchors.ends
        if len(ends) != len(self.finder.parts.shape_model.mean) or not (
            0 <= ends.min() <= ends.max() < landmarks
        ):
            raise ValueError("the search's anchors do not match its LPSM and the landmarks")
