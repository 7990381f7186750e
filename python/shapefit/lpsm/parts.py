"""What a trained LPSM consists of."""

from dataclasses import dataclass

import numpy as np

from shapefit._checks import check_range, float_array
from shapefit._types import Floats, Ints
from shapefit.lpsm.hog_costs import HogCosts
from shapefit.lpsm.patch_costs import PatchCosts
from shapefit.lpsm.settings import LPSMSettings
from shapefit.shape.model import ShapeModel

# A first pass tries rotations at these steps, and boxes are learned for each of them.
ROTATION_STEPS = 24
ROTATION_STEP = 2 * np.pi / ROTATION_STEPS


@dataclass(frozen=True, eq=False)
class Level:
    """The learned part of a level, or of the first pass. It has one kind of costs."""

    landmarks: Ints  # those that take part
    edges: Ints  # (edges, 2) between them, by their place in `landmarks`
    hog: HogCosts | None
    patches: PatchCosts | None

    def __post_init__(self) -> None:
        count = len(float_array("landmarks", self.landmarks, "n"))
        edges = float_array("edges", self.edges, "edges", 2)
        costs = [costs for costs in (self.hog, self.patches) if costs is not None]
        if [len(kind) for kind in costs] != [count] or ((edges < 0) | (edges >= count)).any():
            raise ValueError("a level's landmarks, edges and costs do not match")


@dataclass(frozen=True, eq=False)
class Parts:
    settings: LPSMSettings
    shape_model: ShapeModel  # centred, with a diagonal of 1
    hull_planes: Floats  # (planes, modes): plane . modes <= scale, in units of their spreads
    first_pass: Level | None
    levels: tuple[Level, ...]
    smallest: float  # the objects' diagonals that are searched, in an image of the usual size
    largest: float
    image_diagonal: float  # of the usual training image
    rotations: Ints  # the steps that are searched
    placements: Floats  # (ROTATION_STEPS, 3, 2); see learn_placements
    sure_score: float  # at the first level; from here up, no other place is tried
    least_score: float  # below this, a search has found nothing

    def __post_init__(self) -> None:
        float_array("hull_planes", self.hull_planes, "planes", len(self.shape_model.modes))
        float_array("placements", self.placements, ROTATION_STEPS, 3, 2)
        check_range("the number of rotations", self.rotations.size, 1, ROTATION_STEPS)
        check_range("smallest", self.smallest, 1.0, 1e7)
        check_range("largest", self.largest, self.smallest, 1e7)
        check_range("image_diagonal", self.image_diagonal, 1.0, 1e7)
        levels = [*self.levels, *filter(None, [self.first_pass])]
        count = len(self.shape_model.mean)
        if (
            len(self.levels) != len(self.settings.levels)
            or self.settings.first_pass != (self.first_pass is not None)
            or any(((level.landmarks < 0) | (level.landmarks >= count)).any() for level in levels)
            or [level.hog is None for level in self.levels]
            != [level.appearance != "hog" for level in self.settings.levels]
            or not np.array_equal(self.levels[-1].landmarks, np.arange(count))
        ):
            raise ValueError("the levels do not match the settings and the shape model")
