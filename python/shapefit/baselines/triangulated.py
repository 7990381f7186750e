"""A triangulated polygon, matched to edges by dynamic programming."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shapefit import _core
from shapefit._checks import check_choice, check_range, float_array
from shapefit._types import Complexes, Floats, Ints
from shapefit.baselines.triangulation import sides_of, triangulate
from shapefit.baselines.tuning import Tuner
from shapefit.data.dataset import Dataset
from shapefit.local_model import LocalModel
from shapefit.shape.model import ShapeModel
from shapefit.shape.procrustes import to_complex

_TRIALS = 80
_MARGIN = 12.0
_STIFFNESSES, _PULLS = (0.003, 0.01, 0.03, 0.1), (0.0002, 0.0007, 0.002, 0.006, 0.02)
_CHOICES = list(itertools.product(_STIFFNESSES, _PULLS))


@dataclass(frozen=True, kw_only=True)
class DPSettings:
    """Attributes
    ----------
    size : the diagonal of the mean shape's box in the frame
    candidates : for each landmark, a multiple of 16. Time grows with its cube.
    """

    size: float = 120.0
    candidates: int = 48

    def __post_init__(self) -> None:
        check_range("size", self.size, 16.0, 600.0)
        check_range("candidates", self.candidates, 16, 256)
        check_choice("candidates", self.candidates, *range(16, 257, 16))


@dataclass(frozen=True, eq=False)
class Parts:
    shape_model: ShapeModel  # in the frame; a fit uses its mean alone
    width: int
    height: int
    placements: Floats
    triangles: Ints
    stiffness: Floats  # of each triangle
    edge_weights: Floats  # of each side
    candidates: int
    pull: float

    def compile(self) -> _core.TriangulatedDp:
        mean = to_complex(self.shape_model.mean)
        return _core.TriangulatedDp(
            self.width,
            self.height,
            mean,
            to_complex(float_array("placements", self.placements, "rotations", 3, 2)),
            _core.Mesh(mean, self.triangles, self.stiffness),
            self.edge_weights,
            self.candidates,
            self.pull,
        )


def deformations(mean: Complexes, shapes: Complexes, triangles: Ints) -> Floats:
    """``|beta / alpha|^2`` of each triangle's map ``z -> alpha z + beta conj(z)`` from the mean."""
    opposite = mean[np.roll(triangles, -1, axis=1)] - mean[np.roll(triangles, -2, axis=1)]
    corners = shapes[..., triangles]
    betas, alphas = (
        abs(np.sum(terms * corners, axis=-1)) ** 2 for terms in (opposite, opposite.conj())
    )
    return np.asarray((betas + 1e-6) / (alphas + 1e-6))


class TriangulatedDP(LocalModel):
    """Finds the Canny points that best balance strong edges against deformed triangles.

    This is the rival DP of the BDM paper. It suits landmarks that go round an outline.

    References
    ----------
    P. F. Felzenszwalb, "Representation and detection of deformable shapes", PAMI 2005.
    """

    kind = "triangulated-dp"
    parts_type = Parts
    settings_type = DPSettings

    @staticmethod
    def _work_units(data: Dataset, settings: DPSettings) -> int:
        return len(_CHOICES)

    @staticmethod
    def _learn(
        data: Dataset, settings: DPSettings, seed: int, threads: int, advance: Callable[[], object]
    ) -> Parts:
        tuner = Tuner.of(data, _TRIALS, seed, threads)
        plan = tuner.frames(settings.size, 600, _MARGIN)
        mean = to_complex(plan.shape_model.mean)
        triangles = triangulate(mean)
        usual = deformations(mean, to_complex(plan.points), triangles).clip(0, 1).mean(axis=0)
        # Neighbours in the labels' order lie on a contour, if anything does.
        gaps = abs(np.diff(sides_of(triangles))[:, 0])
        edge_weights = np.isin(gaps, (1, len(mean) - 1)).astype(float)
        placements = tuner.placements(plan.shape_model.mean)
        choices = (
            Parts(
                plan.shape_model,
                plan.width,
                plan.height,
                placements,
                triangles,
                stiffness / (usual + 0.002),
                edge_weights,
                settings.candidates,
                pull,
            )
            for stiffness, pull in _CHOICES
        )
        return tuner.best(choices, advance)
