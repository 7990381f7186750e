"""
The compiled core of shapefit. Not a public interface.
"""

from __future__ import annotations

import collections.abc
import typing

import numpy
import numpy.typing

__all__: list[str] = [
    "MAX_EFFORT",
    "PROFILE_LENGTH",
    "SIGNS",
    "SUMMARY",
    "AlignerBatch",
    "AlignerModel",
    "Anchors",
    "Asm",
    "AsmLevel",
    "AsmParts",
    "BdmModel",
    "Chooser",
    "Classifiers",
    "CondensationAsm",
    "Features",
    "FrameSet",
    "HistogramOptions",
    "IntegralHistogram",
    "Judge",
    "Layout",
    "Level",
    "Looks",
    "Mesh",
    "Regressor",
    "Samples",
    "Score",
    "Stage",
    "Step",
    "Sweep",
    "Tracker",
    "TriangulatedDp",
    "as_array",
    "best_instruction_set",
    "c_model",
    "c_table",
    "c_view",
    "canny",
    "check_object",
    "checked_image",
    "csv_cells",
    "default_threads",
    "difference_of_gaussians",
    "has_openmp",
    "hog_costs",
    "instruction_set",
    "learn_classifier",
    "lower_hulls",
    "patch_costs",
    "patches",
    "pose_in_box",
    "pose_of_start",
    "resample",
    "sum_blocks",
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

class Sweep:
    def __init__(
        self,
        options: HistogramOptions,
        cell_size: typing.SupportsInt | typing.SupportsIndex,
        weights: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        biases: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
        offsets: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 2]"],
        step: typing.SupportsInt | typing.SupportsIndex,
        stiffness: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
    def run(
        self,
        image: typing.Any,
        turn: complex | typing.SupportsComplex | typing.SupportsFloat | typing.SupportsIndex,
        shift: complex | typing.SupportsComplex | typing.SupportsFloat | typing.SupportsIndex,
        width: typing.SupportsInt | typing.SupportsIndex,
        height: typing.SupportsInt | typing.SupportsIndex,
    ) -> tuple[float, complex]: ...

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

class Layout:
    def __init__(
        self,
        width: typing.SupportsInt | typing.SupportsIndex,
        height: typing.SupportsInt | typing.SupportsIndex,
        tile: typing.SupportsInt | typing.SupportsIndex,
        coarse: bool = False,
    ) -> None: ...

class FrameSet:
    def __init__(
        self,
        images: collections.abc.Sequence[typing.Any],
        image_of_frame: typing.Annotated[numpy.typing.ArrayLike, numpy.int32, "[m, 1]"],
        reflected: typing.Annotated[numpy.typing.ArrayLike, numpy.int32, "[m, 1]"],
        turns: typing.Annotated[numpy.typing.ArrayLike, numpy.complex128, "[m, 1]"],
        shifts: typing.Annotated[numpy.typing.ArrayLike, numpy.complex128, "[m, 1]"],
        layout: Layout,
    ) -> None: ...
    def blocks(
        self,
        cell: typing.SupportsInt | typing.SupportsIndex,
        tiles: typing.Annotated[numpy.typing.ArrayLike, numpy.complex64, "[m, n]"],
        points: typing.Annotated[numpy.typing.ArrayLike, numpy.complex64, "[m, n]"],
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> numpy.typing.NDArray[numpy.float32]: ...

class Anchors:
    def __init__(
        self,
        ends: typing.Annotated[numpy.typing.ArrayLike, numpy.int32, "[m, 2]"],
        shares: typing.Annotated[numpy.typing.ArrayLike, numpy.complex64, "[m, 1]"],
    ) -> None: ...

class Regressor:
    def __init__(
        self,
        cell: typing.SupportsInt | typing.SupportsIndex,
        points: typing.SupportsInt | typing.SupportsIndex,
        directions: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        centres: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
        gather: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        scatter: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        biases: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
    ) -> None: ...

class Step:
    def __init__(self, anchors: Anchors, regressor: Regressor) -> None: ...

class Level:
    def __init__(
        self,
        layout: Layout,
        mean: typing.Annotated[numpy.typing.ArrayLike, numpy.complex128, "[m, 1]"],
        steps: collections.abc.Sequence[Step],
    ) -> None: ...

class Chooser:
    def __init__(
        self,
        side: typing.SupportsInt | typing.SupportsIndex,
        size: typing.SupportsFloat | typing.SupportsIndex,
        grid: typing.Annotated[numpy.typing.ArrayLike, numpy.complex64, "[m, 1]"],
        regressor: Regressor,
    ) -> None: ...

class Looks:
    def __init__(
        self,
        means: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        variances: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
        anchor_of_landmark: typing.Annotated[numpy.typing.ArrayLike, numpy.int32, "[m, 1]"],
    ) -> None: ...

class Classifiers:
    def __init__(
        self,
        cell: typing.SupportsInt | typing.SupportsIndex,
        anchors: Anchors,
        betas: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        thresholds: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
    ) -> None: ...

class Judge:
    def __init__(
        self,
        score: collections.abc.Sequence[Classifiers],
        looks: Looks,
        presence_weights: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[8, 1]"],
        fit_weights: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[8, 1]"],
        point_weights: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[8, 1]"],
        sign_weights: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[5, 1]"],
        point_biases: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
    ) -> None: ...

class AlignerBatch:
    @property
    def confidence(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, 1]"]: ...
    @property
    def errors(self) -> list[str | None]: ...
    @property
    def iterations(self) -> typing.Annotated[numpy.typing.NDArray[numpy.int32], "[m, 1]"]: ...
    @property
    def point_confidence(
        self,
    ) -> typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, n]"]: ...
    @property
    def points(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def presence(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, 1]"]: ...
    @property
    def scores(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, 1]"]: ...
    @property
    def signs(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, n]"]: ...
    @property
    def summaries(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, n]"]: ...

class AlignerModel:
    def __init__(
        self,
        mean: typing.Annotated[numpy.typing.ArrayLike, numpy.complex128, "[m, 1]"],
        placements: typing.Annotated[numpy.typing.ArrayLike, numpy.complex128, "[m, 3]"],
        two_handed: bool,
        mirror: typing.Annotated[numpy.typing.ArrayLike, numpy.int32, "[m, 1]"],
        chooser: Chooser | None,
        levels: collections.abc.Sequence[Level],
        judged_levels: typing.SupportsInt | typing.SupportsIndex,
        usual_levels: typing.SupportsInt | typing.SupportsIndex,
        judge: Judge,
    ) -> None: ...
    def fit(
        self,
        image: typing.Any,
        guess: typing.Any,
        is_box: bool,
        effort: typing.SupportsInt | typing.SupportsIndex,
        trace: bool,
    ) -> tuple[
        numpy.typing.NDArray[numpy.float64],
        float,
        int,
        float,
        numpy.typing.NDArray[numpy.float64],
        list[numpy.typing.NDArray[numpy.float64]],
        list[float],
    ]: ...
    def fit_many(
        self,
        images: collections.abc.Sequence[typing.Any],
        guesses: collections.abc.Sequence[typing.Any],
        are_boxes: bool,
        effort: typing.SupportsInt | typing.SupportsIndex,
        threads: typing.SupportsInt | typing.SupportsIndex,
        with_signs: bool = False,
    ) -> AlignerBatch: ...

class Tracker:
    def __init__(
        self, model: AlignerModel, jitter: typing.SupportsFloat | typing.SupportsIndex
    ) -> None: ...
    def begin(self, image: typing.Any, points: typing.Any) -> None: ...
    def recognises(
        self, image: typing.Any, points: typing.Any, others: collections.abc.Sequence[typing.Any]
    ) -> bool: ...
    def update(
        self, image: typing.Any, others: collections.abc.Sequence[typing.Any]
    ) -> (
        tuple[
            numpy.typing.NDArray[numpy.float64],
            float,
            int,
            float,
            numpy.typing.NDArray[numpy.float64],
        ]
        | None
    ): ...

class AsmLevel:
    def __init__(
        self,
        width: typing.SupportsInt | typing.SupportsIndex,
        height: typing.SupportsInt | typing.SupportsIndex,
        signed: bool,
        mean: typing.Annotated[numpy.typing.ArrayLike, numpy.complex128, "[m, 1]"],
        bases: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        directions: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        means: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        whitening: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        gain: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        bounds: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
    ) -> None: ...

class AsmParts:
    def __init__(
        self,
        levels: collections.abc.Sequence[AsmLevel],
        placements: typing.Annotated[numpy.typing.ArrayLike, numpy.complex128, "[m, 3]"],
        iterations: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...

class Asm:
    def __init__(self, parts: AsmParts) -> None: ...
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

class CondensationAsm:
    def __init__(
        self,
        parts: AsmParts,
        noise: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
        sharpness: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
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

class Mesh:
    def __init__(
        self,
        mean: typing.Annotated[numpy.typing.ArrayLike, numpy.complex128, "[m, 1]"],
        triangles: typing.Annotated[numpy.typing.ArrayLike, numpy.int32, "[m, 3]"],
        stiffness: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
    ) -> None: ...
    def match(
        self,
        candidates: typing.Annotated[numpy.typing.ArrayLike, numpy.complex64, "[m, n]"],
        sides: collections.abc.Sequence[
            typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"]
        ],
    ) -> tuple[typing.Annotated[numpy.typing.NDArray[numpy.int32], "[m, 1]"], float]: ...

class TriangulatedDp:
    def __init__(
        self,
        width: typing.SupportsInt | typing.SupportsIndex,
        height: typing.SupportsInt | typing.SupportsIndex,
        mean: typing.Annotated[numpy.typing.ArrayLike, numpy.complex128, "[m, 1]"],
        placements: typing.Annotated[numpy.typing.ArrayLike, numpy.complex128, "[m, 3]"],
        mesh: Mesh,
        edge_weights: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
        candidates: typing.SupportsInt | typing.SupportsIndex,
        pull: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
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

def as_array(value: typing.Any) -> numpy.ndarray: ...
def best_instruction_set() -> str: ...
def c_model(model: AlignerModel) -> int: ...
def c_table() -> int: ...
def c_view(pixels: numpy.ndarray) -> bytes: ...
def canny(
    image: typing.Any,
    sigma: typing.SupportsFloat | typing.SupportsIndex,
    low: typing.SupportsFloat | typing.SupportsIndex,
    high: typing.SupportsFloat | typing.SupportsIndex,
) -> numpy.typing.NDArray[numpy.int32]: ...
def check_object(image: typing.Any, box: typing.Any) -> None: ...
def checked_image(image: typing.Any) -> numpy.ndarray: ...
def csv_cells(values: typing.Annotated[numpy.typing.ArrayLike, numpy.float64]) -> str: ...
def default_threads() -> int: ...
def difference_of_gaussians(
    image: typing.Any,
    inner_sigma: typing.SupportsFloat | typing.SupportsIndex,
    outer_sigma: typing.SupportsFloat | typing.SupportsIndex,
) -> numpy.typing.NDArray[numpy.float32]: ...
def has_openmp() -> bool: ...
def hog_costs(
    histogram: IntegralHistogram,
    cell_sizes: typing.Annotated[numpy.typing.ArrayLike, numpy.int32, "[m, 1]"],
    weights: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
    x: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
    y: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
) -> typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, n]"]: ...
def instruction_set() -> str: ...
def learn_classifier(
    blocks: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
    labels: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
    weights: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, 1]"],
    ridge: typing.SupportsFloat | typing.SupportsIndex,
    max_slope: typing.SupportsFloat | typing.SupportsIndex,
) -> tuple[float, typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, 1]"], float]: ...
def lower_hulls(
    x: typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, n]", "flags.c_contiguous"],
    y: typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, n]", "flags.c_contiguous"],
    costs: typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, n]", "flags.c_contiguous"],
    regions: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, 4]"],
    max_slopes: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, 1]"],
    no_match: typing.SupportsFloat | typing.SupportsIndex,
) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 5]"]: ...
def patch_costs(
    image: typing.Any,
    side: typing.SupportsInt | typing.SupportsIndex,
    projections: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
    centres: typing.Annotated[numpy.typing.ArrayLike, numpy.float32, "[m, n]"],
    pixels: typing.Annotated[numpy.typing.ArrayLike, numpy.int32, "[m, 2]"],
) -> typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, n]"]: ...
def patches(
    image: typing.Any,
    side: typing.SupportsInt | typing.SupportsIndex,
    pixels: typing.Annotated[numpy.typing.ArrayLike, numpy.int32, "[m, 2]"],
) -> typing.Annotated[numpy.typing.NDArray[numpy.float32], "[m, n]"]: ...
def pose_in_box(
    placement: collections.abc.Sequence[
        complex | typing.SupportsComplex | typing.SupportsFloat | typing.SupportsIndex
    ],
    box: typing.Any,
    image: typing.Any,
) -> tuple[complex, complex]: ...
def pose_of_start(
    mean: typing.Any, start: typing.Any, image: typing.Any
) -> tuple[complex, complex]: ...
def resample(
    image: typing.Any,
    turn: complex | typing.SupportsComplex | typing.SupportsFloat | typing.SupportsIndex,
    shift: complex | typing.SupportsComplex | typing.SupportsFloat | typing.SupportsIndex,
    width: typing.SupportsInt | typing.SupportsIndex,
    height: typing.SupportsInt | typing.SupportsIndex,
) -> numpy.typing.NDArray[numpy.float32]: ...
def sum_blocks(
    image: typing.Any,
    points: typing.Any,
    bins: typing.SupportsInt | typing.SupportsIndex,
    signed: bool,
    cell_width: typing.SupportsInt | typing.SupportsIndex,
    cell_height: typing.SupportsInt | typing.SupportsIndex,
    cells: typing.SupportsInt | typing.SupportsIndex,
) -> numpy.typing.NDArray[numpy.float32]: ...

MAX_EFFORT: int = 3
PROFILE_LENGTH: int = 10
SIGNS: int = 5
SUMMARY: int = 8
