"""How a BDM is trained. Lengths are in pixels of the model's frame."""

from dataclasses import dataclass
from typing import Self

from shapefit._checks import check_range, check_tuple
from shapefit.hog import HistogramOptions


@dataclass(frozen=True, kw_only=True)
class StageSettings:
    """One boosted score, and how it is climbed.

    Attributes
    ----------
    classifiers : the number of weak classifiers
    cells : along one side of a block
    cell_sizes : the widths and heights that a cell may have, in every combination
    candidates : features tried in a round; ``None`` tries every pixel with every cell size
    shrinkage : the weight of each weak classifier
    ridge : added to the LDA's scatter matrix, as a multiple of its mean variance
    max_slope : the steepest arctangent, per standard deviation of the LDA's projections
    positives, negatives : samples on each training frame
    positive_jitter : the positives' distance from the true shape (RMS over landmarks)
    negative_distances : the range of the negatives' distances
    evenness : 0 perturbs each parameter by its spread; towards 1, by the same amount
    stride : histogram nodes between the blocks that are interpolated; more is smoother
    iterations : the most steps
    tolerance : the stage ends when a step moves the landmarks by less than this (RMS)
    fixed_step : the paper's lambda. ``None`` divides by the score's typical curvature instead.
    momentum : the share of the last step that is added to the next
    prior : the weight of the Gaussian prior on the shape; needs ``fixed_step=None``
    """

    classifiers: int = 96
    cells: int = 3
    cell_sizes: tuple[int, ...] = (4, 6, 8)
    candidates: int | None = 64
    shrinkage: float = 0.5
    ridge: float = 0.5
    max_slope: float = 0.5
    positives: int = 4
    negatives: int = 8
    positive_jitter: float = 0.7
    negative_distances: tuple[float, float] = (2.5, 5.0)
    evenness: float = 0.3
    stride: int = 1
    iterations: int = 4
    tolerance: float = 0.03
    fixed_step: float | None = None
    momentum: float = 0.2
    prior: float = 0.35

    def __post_init__(self) -> None:
        for name, (lowest, highest) in _STAGE_RANGES.items():
            if getattr(self, name) is not None or name not in ("candidates", "fixed_step"):
                check_range(name, getattr(self, name), lowest, highest)
        check_tuple("cell_sizes", self.cell_sizes, 1, 32)
        check_tuple("negative_distances", self.negative_distances, 2, 2)
        for size in self.cell_sizes:
            check_range("a cell size", size, 1, 128)
        nearest, farthest = self.negative_distances
        check_range("the nearest negative distance", nearest, float(self.positive_jitter), 1e3)
        check_range("the farthest negative distance", farthest, float(nearest), 1e3)
        if (self.fixed_step is None) != (self.prior > 0):
            raise ValueError(
                f"prior is {self.prior} and fixed_step is {self.fixed_step}, but the prior must be "
                "0 with a fixed step and positive without"
            )


_STAGE_RANGES: dict[str, tuple[float, float]] = {
    "classifiers": (1, 5000),
    "cells": (1, 4),
    "candidates": (1, 100_000),
    "shrinkage": (0.001, 1.0),
    "ridge": (0.0, 1e3),
    "max_slope": (0.0625, 64.0),
    "positives": (1, 100),
    "negatives": (1, 100),
    "positive_jitter": (0.0, 100.0),
    "evenness": (0.0, 1.0),
    "stride": (1, 64),
    "iterations": (1, 1000),
    "tolerance": (0.0, 100.0),
    "fixed_step": (1e-6, 1e3),
    "momentum": (0.0, 0.95),
    "prior": (0.0, 1e3),
}

_COARSE_TO_FINE = (
    StageSettings(
        classifiers=32,
        cell_sizes=(12, 16, 20, 24),
        positive_jitter=4.0,
        negative_distances=(10.0, 18.0),
        evenness=0.0,
        stride=4,
        iterations=8,
        momentum=0.5,
        prior=0.15,
    ),
    StageSettings(
        classifiers=48,
        cell_sizes=(8, 10, 12, 14),
        positive_jitter=1.5,
        negative_distances=(6.0, 10.0),
        evenness=0.0,
        stride=2,
        iterations=5,
        momentum=0.4,
        prior=0.2,
    ),
    StageSettings(
        classifiers=48,
        cell_sizes=(6, 8, 10),
        negative_distances=(3.5, 6.0),
        iterations=3,
        prior=0.2,
    ),
    StageSettings(),
)


@dataclass(frozen=True, kw_only=True)
class BDMSettings:
    """Everything that `BDM.train` can be told. The defaults are meant for any object.

    Attributes
    ----------
    size : the diagonal of the mean shape's box in the frame
    margin : of the frame, beyond where training shapes reach
    variance, max_modes : as in `ShapeModel.train`
    bins, signed, root, epsilon, pitch : as in `IntegralHistogram`
    augment : train on mirrored and jittered frames, with clutter beyond the images' borders.
        Otherwise each shape gives one frame, in its true pose.
    frames : with ``augment``, the fewest frames to train on
    stages : from coarse to fine. The last one's score is the model's.
    """

    size: float = 113.0
    margin: float = 6.0
    variance: float = 0.995
    max_modes: int = 40
    bins: int = 8
    signed: bool = True
    root: bool = True
    epsilon: float = 0.1
    pitch: int = 2
    augment: bool = True
    frames: int = 1000
    stages: tuple[StageSettings, ...] = _COARSE_TO_FINE

    def __post_init__(self) -> None:
        check_range("size", self.size, 16.0, 400.0)
        check_range("margin", self.margin, 4.0, 100.0)
        check_range("variance", self.variance, 0.0, 1.0)
        check_range("max_modes", self.max_modes, 0, 500)
        check_range("frames", self.frames, 1, 20_000)
        check_tuple("stages", self.stages, 1, 16)
        pitch = self.histogram.pitch
        for stage in self.stages:
            if not isinstance(stage, StageSettings):
                raise TypeError(f"each of stages must be a StageSettings, not {stage!r}")
            if any(size % pitch for size in stage.cell_sizes):
                raise ValueError(
                    f"cell_sizes is {stage.cell_sizes}, but each must be a multiple of the pitch, "
                    f"{pitch}"
                )

    @property
    def histogram(self) -> HistogramOptions:
        return HistogramOptions(self.bins, self.pitch, self.signed, self.root, self.epsilon)

    @classmethod
    def paper(cls) -> Self:
        """The settings of Liu et al. (2008); ``docs/bdm.md`` lists those that it leaves open."""
        stage = StageSettings(
            classifiers=200,
            cells=2,
            cell_sizes=(5, 9, 13),
            candidates=None,
            shrinkage=1.0,
            ridge=0.1,
            max_slope=64.0,
            positives=1,
            negatives=27,
            positive_jitter=0.0,
            negative_distances=(2.0, 8.0),
            evenness=0.0,
            iterations=50,
            fixed_step=0.05,
            momentum=0.0,
            prior=0.0,
        )
        return cls(
            margin=20.0,
            variance=1.0,
            max_modes=27,
            signed=False,
            root=False,
            epsilon=0.0,
            pitch=1,
            augment=False,
            stages=(stage,),
        )
