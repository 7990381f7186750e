"""
The compiled core of shapefit. Not a public interface.
"""

from __future__ import annotations

import collections.abc
import typing

import numpy
import numpy.typing

__all__: list[str] = [
    "BdmModel",
    "Features",
    "HistogramOptions",
    "IntegralHistogram",
    "Samples",
    "Score",
    "Stage",
    "best_instruction_set",
    "check_object",
    "checked_image",
    "default_threads",
    "has_openmp",
    "instruction_set",
    "resample",
]

class HistogramOptions:
    def __init__(
        self,
        bins: typing.SupportsInt | typing.SupportsIndex,
        pitch: typing.SupportsInt | typing.SupportsIndex,
        signed: bool,
        root: bool,
        epsilon: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...

class IntegralHistogram:
    def __init__(self, image: typing.Any, options: HistogramOptions) -> None: ...
    def blocks(
        self,
        points: typing.Any,
        cell_width: typing.SupportsInt | typing.SupportsIndex,
        cell_height: typing.SupportsInt | typing.SupportsIndex,
        cells: typing.SupportsInt | typing.SupportsIndex,
        derivatives: bool,
    ) -> numpy.typing.NDArray[numpy.float32]: ...

class Features:
    def __init__(
        self,
        cells: typing.SupportsInt | typing.SupportsIndex,
        anchors: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 2]"],
        jacobian: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        cell_sizes: typing.Annotated[numpy.typing.ArrayLike, numpy.int32, "[m, 2]"],
    ) -> None: ...

class Samples:
    def __init__(
        self,
        frames: collections.abc.Sequence[IntegralHistogram],
        frame_of_sample: typing.Annotated[numpy.typing.ArrayLike, numpy.int32, "[m, 1]"],
        parameters: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
    ) -> None: ...
    def project(
        self,
        features: Features,
        betas: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, n]"]: ...
    def search(
        self,
        features: Features,
        labels: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
        weights: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
        ridge: typing.SupportsFloat | typing.SupportsIndex,
        max_slope: typing.SupportsFloat | typing.SupportsIndex,
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> tuple[
        typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, 1]"],
        int,
        typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, 1]"],
        float,
    ]: ...
    def subset(
        self, indices: typing.Annotated[numpy.typing.ArrayLike, numpy.int32, "[m, 1]"]
    ) -> Samples: ...

class Score:
    def __init__(
        self,
        features: Features,
        betas: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        thresholds: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
        stride: typing.SupportsInt | typing.SupportsIndex,
        weight: typing.SupportsFloat | typing.SupportsIndex,
        options: HistogramOptions,
    ) -> None: ...

class Stage:
    def __init__(
        self,
        score: Score,
        directions: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        curvatures: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
        prior_weight: typing.SupportsFloat | typing.SupportsIndex,
        momentum: typing.SupportsFloat | typing.SupportsIndex,
        iterations: typing.SupportsInt | typing.SupportsIndex,
        tolerance: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...

class BdmModel:
    def __init__(
        self,
        frame_width: typing.SupportsInt | typing.SupportsIndex,
        frame_height: typing.SupportsInt | typing.SupportsIndex,
        mean: typing.Any,
        bases: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, n]"],
        spreads: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
        placements: typing.Annotated[numpy.typing.ArrayLike, numpy.complex128, "[m, 3]"],
        stages: collections.abc.Sequence[Stage],
    ) -> None: ...
    def evaluate(
        self,
        image: typing.Any,
        points: typing.Any,
        offsets: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
    ) -> tuple[
        typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, 1]"],
        typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, n]"],
    ]: ...
    def fit(
        self, image: typing.Any, guess: typing.Any, is_box: bool, trace: bool
    ) -> tuple[
        numpy.typing.NDArray[numpy.float64],
        float,
        int,
        list[numpy.typing.NDArray[numpy.float64]],
        list[float],
    ]: ...
    def fit_many(
        self,
        images: collections.abc.Sequence[typing.Any],
        guesses: collections.abc.Sequence[typing.Any],
        are_boxes: bool,
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> tuple[
        numpy.typing.NDArray[numpy.float64],
        typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, 1]"],
        typing.Annotated[numpy.typing.NDArray[numpy.int32], "[m, 1]"],
        list[str | None],
    ]: ...

def best_instruction_set() -> str: ...
def check_object(image: typing.Any, box: typing.Any) -> None: ...
def checked_image(image: typing.Any) -> numpy.ndarray: ...
def default_threads() -> int: ...
def has_openmp() -> bool: ...
def instruction_set() -> str: ...
def resample(
    image: typing.Any,
    turn: complex | typing.SupportsComplex | typing.SupportsFloat | typing.SupportsIndex,
    shift: complex | typing.SupportsComplex | typing.SupportsFloat | typing.SupportsIndex,
    width: typing.SupportsInt | typing.SupportsIndex,
    height: typing.SupportsInt | typing.SupportsIndex,
) -> numpy.typing.NDArray[numpy.float32]: ...
