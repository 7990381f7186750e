"""From a dataset to the parts of a BDM."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from shapefit import _core
from shapefit._types import Floats
from shapefit.bdm.boosting import HypothesisSpace, boost, respond
from shapefit.bdm.parts import Features, Parts, Stage
from shapefit.bdm.settings import BDMSettings, StageSettings
from shapefit.data.dataset import Dataset
from shapefit.shape.model import ShapeModel
from shapefit.shape.placement import learn_placements, start_rotations
from shapefit.shape.procrustes import to_points
from shapefit.training.frames import FramePlan, plan_frames, read_frames, similarity_spreads
from shapefit.training.shapes import prepare_shapes

# How far a start's pose is expected to be off, as standard deviations.
_SHIFT_ERROR = 0.022  # of the object's diagonal
_SCALE_ERROR = 0.04
_LEAST_ROTATION_ERROR = 0.03  # radians


def work_units(data: Dataset, settings: BDMSettings) -> int:
    """How often `train` calls ``advance``."""
    return len(data) + sum(stage.classifiers for stage in settings.stages)


def train(
    data: Dataset, settings: BDMSettings, seed: int, threads: int, advance: Callable[[], object]
) -> Parts:
    rng = np.random.default_rng(seed)
    shapes = prepare_shapes(data, use_mirror=settings.augment)
    model = ShapeModel.train(
        shapes.examples,
        variance=settings.variance,
        max_modes=settings.max_modes,
        size=settings.size,
    )
    rotations, rotation_error = start_rotations(model.mean, shapes.hands[0])
    pose_spreads = similarity_spreads(
        model, _SHIFT_ERROR, _SCALE_ERROR, max(rotation_error, _LEAST_ROTATION_ERROR)
    )
    count = settings.frames if settings.augment else None
    plan = plan_frames(model, shapes.hands, pose_spreads, count, settings.margin, rng)
    spaces = [HypothesisSpace.of_shape(plan.shape_model, stage) for stage in settings.stages]
    integrate = partial(_core.IntegralHistogram, options=settings.histogram.compile())
    frames = read_frames(data, plan, integrate, threads, advance)

    spreads = np.concatenate([pose_spreads, model.spreads])
    truths = _core.Samples(frames, np.arange(len(frames)), plan.shape_model.parameters(plan.points))
    stages = []
    for stage, space in zip(settings.stages, spaces, strict=True):
        samples, labels = draw_samples(frames, plan, spreads, stage, rng)
        features, betas, thresholds = boost(samples, labels, space, stage, rng, threads, advance)
        if not betas.any():
            raise ValueError("the training images are blank where their shapes lie")
        if stage.fixed_step is None:
            spacing = stage.stride * settings.pitch
            hessian = _typical_curvature(truths, features, betas, thresholds, spacing, threads)
            curvatures, axes = np.linalg.eigh(
                stage.shrinkage * hessian * np.outer(spreads, spreads)
            )
            directions = spreads[:, None] * axes
        else:
            directions = np.eye(len(spreads))
            curvatures = np.full(len(spreads), 1 / stage.fixed_step)
        stages.append(
            Stage(
                features=features,
                betas=betas,
                thresholds=thresholds,
                stride=stage.stride,
                weight=stage.shrinkage,
                directions=directions,
                curvatures=curvatures,
                prior=stage.prior,
                momentum=stage.momentum,
                iterations=stage.iterations,
                tolerance=stage.tolerance * len(model.mean) ** 0.5,
            )
        )

    placements = learn_placements(plan.shape_model.mean, shapes.hands[0], shapes.boxes, rotations)
    return Parts(
        plan.shape_model,
        plan.width,
        plan.height,
        pose_spreads,
        to_points(placements),
        settings.histogram,
        tuple(stages),
    )


def draw_samples(
    frames: list[_core.IntegralHistogram],
    plan: FramePlan,
    spreads: Floats,
    settings: StageSettings,
    rng: np.random.Generator,
) -> tuple[_core.Samples, Floats]:
    """Positives at or near each true shape, and negatives at set distances from it."""
    labels = np.repeat([1.0, -1.0], [settings.positives, settings.negatives])
    size = (len(frames), len(labels))
    distances = np.where(
        labels > 0, settings.positive_jitter, rng.uniform(*settings.negative_distances, size)
    )
    offsets = rng.normal(0, spreads ** (1 - settings.evenness), (*size, len(spreads)))
    # The bases are orthonormal, so an offset's norm is its RMS distance times sqrt(landmarks).
    lengths = distances * np.sqrt(len(plan.shape_model.mean))
    offsets *= (lengths / np.linalg.norm(offsets, axis=2))[..., None]
    parameters = (plan.shape_model.parameters(plan.points)[:, None] + offsets).reshape(
        -1, len(spreads)
    )
    frame_of_sample = np.repeat(np.arange(len(frames)), len(labels))
    return _core.Samples(frames, frame_of_sample, parameters), np.tile(labels, len(frames))


def _typical_curvature(
    truths: _core.Samples,
    features: Features,
    betas: Floats,
    thresholds: Floats,
    spacing: int,
    threads: int,
) -> Floats:
    """Minus the Hessian of the finished score by p, averaged over the true shapes.

    It only scales the steps of the ascent; the score itself is learned as a classifier alone.
    """

    def mean_at(x: int, y: int) -> Floats:
        moved = replace(features, anchors=features.anchors + spacing * np.array([x, y]))
        return np.asarray(respond(truths, moved, betas, thresholds, threads).mean(1, dtype=float))

    middle = mean_at(0, 0)
    by_xx = mean_at(-1, 0) + mean_at(1, 0) - 2 * middle
    by_yy = mean_at(0, -1) + mean_at(0, 1) - 2 * middle
    by_xy = (mean_at(-1, -1) + mean_at(1, 1) - mean_at(-1, 1) - mean_at(1, -1)) / 4
    values, axes = np.linalg.eigh(np.array([[by_xx, by_xy], [by_xy, by_yy]]).T / -(spacing**2))
    # A classifier that curves upward along an axis adds no curvature there.
    roots = np.einsum("mi,mji,mjp->mip", np.sqrt(values.clip(0)), axes, features.jacobian)
    return np.asarray(np.einsum("mip,miq->pq", roots, roots))
