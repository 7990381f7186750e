"""The active shape model."""

from collections.abc import Callable
from dataclasses import dataclass

from shapefit import _core
from shapefit._checks import check_range, check_tuple, float_array
from shapefit._types import Floats
from shapefit.baselines.profiles import Profiles, learn_profiles
from shapefit.baselines.tuning import Tuner
from shapefit.data.dataset import Dataset
from shapefit.local_model import LocalModel
from shapefit.shape.model import ShapeModel
from shapefit.shape.procrustes import to_complex

_PRIORS = (0.3, 1.0, 3.0)
_TRIALS = 200


@dataclass(frozen=True, kw_only=True)
class ASMSettings:
    """Attributes
    ----------
    sizes : the diagonal of the mean shape's box at each level, from coarse to fine. Training
        drops the coarsest or finest ones if they do not help.
    iterations : the most steps at each level
    """

    sizes: tuple[float, ...] = (36.0, 60.0, 110.0, 200.0)
    iterations: int = 10

    def __post_init__(self) -> None:
        check_tuple("sizes", self.sizes, 1, 8)
        for size in self.sizes:
            check_range("a size", size, 16.0, 600.0)
        check_range("iterations", self.iterations, 1, 100)


@dataclass(frozen=True, eq=False)
class Parts:
    levels: tuple[Profiles, ...]
    placements: Floats  # (rotations, 3, 2), of the first level's mean
    prior: float
    iterations: int

    @property
    def shape_model(self) -> ShapeModel:
        return self.levels[-1].shape_model

    def shared(self) -> _core.AsmParts:
        check_range("prior", self.prior, 1e-3, 1e3)
        placements = to_complex(float_array("placements", self.placements, "rotations", 3, 2))
        levels = [level.compile(self.prior) for level in self.levels]
        return _core.AsmParts(levels, placements, self.iterations)

    def compile(self) -> _core.Asm:
        return _core.Asm(self.shared())


def _options(tuner: Tuner, settings: ASMSettings, advance: Callable[[], object]) -> list[Parts]:
    """The learned levels, in each span and with each sign and prior that tuning tries."""
    levels = [learn_profiles(tuner, size, advance) for size in settings.sizes]
    spans = [kind[span] for kind in zip(*levels, strict=True) for span in _spans(settings)]
    return [
        Parts(some, tuner.placements(some[0].shape_model.mean), prior, settings.iterations)
        for some in spans
        for prior in _PRIORS
    ]


def _spans(settings: ASMSettings) -> list[slice]:
    count = len(settings.sizes)
    return [slice(first, end) for first in (0, 1) for end in (count, count - 1) if first < end]


class ASM(LocalModel):
    """Moves each landmark to its best grey-level profile, and the shape to a plausible one.

    References
    ----------
    T. F. Cootes, C. J. Taylor and A. Lanitis, "Multi-resolution search with active shape models",
    ICPR 1994.
    """

    kind = "asm"
    parts_type = Parts
    settings_type = ASMSettings

    @staticmethod
    def _work_units(data: Dataset, settings: ASMSettings) -> int:
        return len(settings.sizes) * len(data) + 2 * len(_spans(settings)) * len(_PRIORS)

    @staticmethod
    def _learn(
        data: Dataset, settings: ASMSettings, seed: int, threads: int, advance: Callable[[], object]
    ) -> Parts:
        tuner = Tuner.of(data, _TRIALS, seed, threads)
        return tuner.best(_options(tuner, settings, advance), advance)
