"""From a dataset to the parts of an LPSM."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from shapefit._types import Floats, Image, Ints
from shapefit.data.dataset import Dataset
from shapefit.data.images import load_image
from shapefit.data.synthetic import clutter
from shapefit.lpsm.appearance import Learner
from shapefit.lpsm.fitting import Fitter
from shapefit.lpsm.hulls import hull_planes
from shapefit.lpsm.parts import ROTATION_STEP, ROTATION_STEPS, Parts
from shapefit.lpsm.refinement import PAPER_SCALES
from shapefit.lpsm.search import SearchRange
from shapefit.lpsm.settings import LPSMSettings
from shapefit.results import NotFound
from shapefit.shape.model import SIMILARITY_BASES, ShapeModel
from shapefit.shape.placement import learn_placements, start_rotations
from shapefit.shape.procrustes import poses, to_complex, to_points
from shapefit.training.shapes import prepare_shapes

_SAMPLED_IMAGES = 24
_DECOY_SIZE = 120
_PROJECTION_MODES = 20  # for an output that is projected, when the programs have no modes


def work_units(data: Dataset, settings: LPSMSettings) -> int:
    levels = len(settings.levels) + settings.first_pass
    return levels * (len(data) + len(data.shapes[0])) + settings.first_pass * len(data)


def train(
    data: Dataset, settings: LPSMSettings, seed: int, threads: int, advance: Callable[[], object]
) -> Parts:
    rng = np.random.default_rng(seed)
    shapes = prepare_shapes(data, use_mirror=True)
    modes = max(level.modes for level in settings.levels) or _PROJECTION_MODES
    model = ShapeModel.train(shapes.examples, variance=0.999, max_modes=modes, size=1)
    mean = to_complex(model.mean)
    turns, shifts = poses(mean, to_complex(shapes.examples))
    aligned = to_points((to_complex(shapes.examples) - shifts) / turns)
    coefficients = model.parameters(aligned)[:, SIMILARITY_BASES:] / model.spreads

    learner = Learner(data, shapes.hands, model, settings.frames, rng, threads, advance)
    sampled = rng.permutation(len(data))[:_SAMPLED_IMAGES]
    smallest, largest = size_range(abs(turns[: len(data), 0]), settings)
    all_rotations = ROTATION_STEP * np.arange(ROTATION_STEPS)
    parts = Parts(
        settings=settings,
        shape_model=model,
        hull_planes=hull_planes(coefficients, settings.hull_subspaces),
        first_pass=learner.first_pass() if settings.first_pass else None,
        levels=tuple(map(learner.level, settings.levels)),
        smallest=smallest,
        largest=largest,
        image_diagonal=float(
            np.median([np.hypot(*load_image(data.images[i]).shape[:2]) for i in sampled])
        ),
        rotations=_rotation_steps(model.mean, shapes.hands[0]),
        placements=to_points(
            learn_placements(model.mean, shapes.hands[0], shapes.boxes, all_rotations)
        ),
        sure_score=np.inf,
        least_score=0.0,
    )
    return _calibrated(parts, data[sampled], shapes.hands[0][sampled], rng)


def size_range(sizes: Floats, settings: LPSMSettings) -> tuple[float, float]:
    """The diagonals that are searched, given those of the training objects."""
    low, middle, high = np.quantile(sizes, [0.01, 0.5, 0.99]).tolist()
    smallest = max(1.0, min(PAPER_SCALES[0] * middle, low / settings.size_margin))
    return smallest, max(smallest, PAPER_SCALES[1] * middle, high * settings.size_margin)


def _calibrated(parts: Parts, data: Dataset, shapes: Floats, rng: np.random.Generator) -> Parts:
    """Sets the thresholds between the scores of training objects and those of clutter."""
    fitter = Fitter(parts)
    scope = SearchRange.of(parts, (0.7 * _DECOY_SIZE, 1.3 * _DECOY_SIZE), None)

    def scores(image: Image, start: Floats | None) -> Floats:
        """The first level's, and the whole fit's."""
        fit = fitter.fit(image, None, start, scope)
        later_rounds = sum(len(level.radii) for level in parts.settings.levels[1:])
        return np.array([np.asarray(fit.scores)[-1 - later_rounds], fit.score])

    objects = []
    for image, shape in zip(data.images, shapes, strict=True):
        with suppress(NotFound):
            objects.append(scores(load_image(image), shape))
    if not objects:
        raise ValueError("the training images are blank where their shapes lie")
    decoy = np.max([scores(picture, None) for picture in _decoys(rng)], axis=0)
    weak, usual = np.quantile(objects, [0.1, 0.5], axis=0)
    # An unusual specimen scores far below the training objects, and losing it is the worse mistake.
    sure, least = decoy + np.array([0.7, 0.15]) * (usual - decoy)
    least = min(least, weak[1] - 2 * (usual[1] - weak[1]))
    return replace(parts, sure_score=float(sure), least_score=float(least))


def _decoys(rng: np.random.Generator) -> list[Floats]:
    """Clutter, and noise as sensors and JPEG leave it on a plain surface."""
    side = 2 * _DECOY_SIZE
    grains = [np.kron(rng.random((side // size,) * 2), np.ones((size, size))) for size in (1, 4)]
    return [clutter(side, side, rng), clutter(side, side, rng), *grains]


def _rotation_steps(mean: Floats, shapes: Floats) -> Ints:
    """30 degrees each way, and the neighbourhood of every rotation that training shows."""
    seen = np.round(start_rotations(mean, shapes)[0] / ROTATION_STEP).astype(int)
    steps = np.concatenate([np.arange(-2, 3), seen - 1, seen, seen + 1])
    half = ROTATION_STEPS // 2
    return np.unique((steps + half) % ROTATION_STEPS - half).astype(np.int32)
