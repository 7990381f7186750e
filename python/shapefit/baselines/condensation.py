"""The active shape model with sampling."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from shapefit import _core
from shapefit._checks import check_range
from shapefit._types import Floats
from shapefit.baselines import asm
from shapefit.baselines.tuning import Tuner
from shapefit.data.dataset import Dataset
from shapefit.local_model import LocalModel
from shapefit.shape.model import ShapeModel
from shapefit.training.frames import similarity_spreads

_TRIALS = 100
_DIFFUSIONS, _SHARPNESSES = (0.25, 0.5, 1.0), (3.0, 12.0)
_CHOICES = list(itertools.product(_DIFFUSIONS, _SHARPNESSES))


@dataclass(frozen=True, kw_only=True)
class CondensationSettings:
    """Attributes
    ----------
    particles : the hypotheses that are followed
    rounds : of diffusion, local search and selection, at each level
    search : the ASM on which it builds
    """

    particles: int = 100
    rounds: int = 3
    search: asm.ASMSettings = field(default_factory=asm.ASMSettings)

    def __post_init__(self) -> None:
        check_range("particles", self.particles, 1, 10_000)
        check_range("rounds", self.rounds, 1, 100)
        if not isinstance(self.search, asm.ASMSettings):
            raise TypeError(f"search must be ASMSettings, not {self.search!r}")


@dataclass(frozen=True, eq=False)
class Parts:
    search: asm.Parts  # its iterations are the rounds
    noise: Floats  # (particles, parameters)
    sharpness: float

    @property
    def shape_model(self) -> ShapeModel:
        return self.search.shape_model

    def compile(self) -> _core.CondensationAsm:
        return _core.CondensationAsm(self.search.shared(), self.noise, self.sharpness)


class CondensationASM(LocalModel):
    """An ASM that follows many shapes at once, and keeps those that match best.

    This is the rival CONDSM of the LPSM paper.
    """

    kind = "condensation-asm"
    parts_type = Parts
    settings_type = CondensationSettings

    @staticmethod
    def _work_units(data: Dataset, settings: CondensationSettings) -> int:
        return asm.ASM._work_units(data, settings.search) + len(_CHOICES)

    @staticmethod
    def _learn(
        data: Dataset,
        settings: CondensationSettings,
        seed: int,
        threads: int,
        advance: Callable[[], object],
    ) -> Parts:
        search = asm.ASM._learn(data, settings.search, seed, threads, advance)
        search = replace(search, iterations=settings.rounds)
        tuner, model = Tuner.of(data, _TRIALS, seed, threads), search.levels[0].shape_model
        spreads = np.concatenate([similarity_spreads(model, 0.04, 0.08, 0.08), model.spreads])
        noise = tuner.rng.normal(0, spreads, (settings.particles, len(spreads)))
        choices = (Parts(search, width * noise, sharpness) for width, sharpness in _CHOICES)
        return tuner.best(choices, advance)
