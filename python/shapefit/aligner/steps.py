"""Learns the levels of steps, from coarse to fine.

A step must be learned on the errors that the steps before it leave on unseen pictures. So a set of
probes goes down the cascade, each moved by regressors that never saw its fold. Their errors are
then lent to other images of that fold, which keeps a step from tying an error to one picture.
"""

from dataclasses import dataclass, replace

import numpy as np

from shapefit._types import Complexes, Floats
from shapefit.aligner.anchors import Anchors, choose_anchors
from shapefit.aligner.parts import Layout, Level, Regressor, Step
from shapefit.aligner.regression import Problem, halved, learn
from shapefit.aligner.samples import FOLDS, Samples
from shapefit.aligner.workshop import MOST_ANCHORS, Workshop, rough_starts
from shapefit.shape.model import ShapeModel
from shapefit.shape.procrustes import extent, poses, to_complex, to_points

# Each step's cell in pixels, and its fewest and most anchors.
_Plan = tuple[tuple[int, int, int], ...]
_COARSE: _Plan = ((8, 16, 16), (6, 16, 16), (4, 16, 24))
_FINE: _Plan = ((6, 16, 24), (6, 24, 32), (4, 16, 80), (2, 0, MOST_ANCHORS))
_FINER: _Plan = ((4, 0, MOST_ANCHORS), (2, 0, MOST_ANCHORS))
_COARSE_SHARE = 0.36  # of the fine level's size
# The area that the shapes cover in the fine frame, by their number of landmarks.
_FINE_PIXELS = {4: 4500, 16: 7000, 64: 9000}
_FINE_SIZES = (100.0, 160.0)
_TILE = 22
_FINER_LEVELS = 2
JUDGED_LEVELS = 2
WORK_UNITS = len(_COARSE + _FINE + _FINER_LEVELS * _FINER) + FOLDS
_FEW_GROUPS = 64
# The share of the error that a finer level must remove: to be kept, for a yet finer one to be
# tried, and to run in every fit.
_WORTH_KEEPING, _WORTH_MORE, _WORTH_RUNNING = 0.01, 0.04, 0.13

_FRAME_JITTER = 0.03
_SHAPE_INPUT = 0.7  # its weight, for a deformation as large as the usual error
_LOCAL_TARGET = 2.0
_PROBE_WEIGHT = 0.5


@dataclass(frozen=True)
class _Group:
    """Samples on their way through a level: where they entered it, and where they are."""

    samples: Samples
    entries: Complexes
    shapes: Complexes


def learn_levels(shop: Workshop) -> tuple[list[tuple[Level, ...]], int]:
    """The levels for each fold and then for all samples, and how many of them a usual fit runs."""
    probes, shapes = _probes(shop)
    lowest, highest = _reach(shop, choose_anchors(shop.mean, *_FINE[0][1:]))
    pixels = np.interp(len(shop.mean), list(_FINE_PIXELS), list(_FINE_PIXELS.values()))
    size = float(np.clip(np.sqrt(pixels / (highest - lowest + 0.01).prod()), *_FINE_SIZES))
    levels = []
    for level_size, plan in [(_COARSE_SHARE * size, _COARSE), (size, _FINE)]:
        level, shapes = _learn_level(shop, probes, shapes, _layout(shop, level_size, plan), plan)
        levels.append(level)

    usual, gain = JUDGED_LEVELS, 1.0
    for _ in range(_FINER_LEVELS):
        size *= 2
        if gain < _WORTH_MORE:
            for _ in _FINER:
                shop.advance()
            continue
        before = float(np.median(probes.errors(shapes)))
        level, shapes = _learn_level(shop, probes, shapes, _layout(shop, size, _FINER), _FINER)
        gain = 1 - float(np.median(probes.errors(shapes))) / max(before, 1e-9)
        usual += bool(gain >= _WORTH_RUNNING and usual == len(levels))
        if gain >= _WORTH_KEEPING:
            levels.append(level)
    by_fold = list(zip(*levels, strict=True))
    for fold in range(FOLDS):
        if _is_small(shop) and fold < shop.fold_count:
            by_fold[fold] = _relearn(shop.without(fold), by_fold[fold][:usual])
        shop.advance()
    return by_fold, usual


def _is_small(shop: Workshop) -> bool:
    """In a small set, the errors that a fold's steps borrow bear the mark of that fold's own
    shapes, since those helped to make them. Its steps would flatter the validation.
    """
    return shop.group_count < _FEW_GROUPS


def _relearn(shop: Workshop, levels: tuple[Level, ...]) -> tuple[Level, ...]:
    if shop.fold_count < 2:
        return levels
    shop = replace(shop, count=shop.count // 2, advance=lambda: None)
    probes, shapes = _probes(shop)
    learned = []
    for level, plan in zip(levels, [_COARSE, _FINE, *[_FINER] * _FINER_LEVELS], strict=False):
        candidates, shapes = _learn_level(shop, probes, shapes, level.layout, plan)
        learned.append(candidates[-1])
    return tuple(learned)


def _probes(shop: Workshop) -> tuple[Samples, Complexes]:
    """Up to a third start from the training boxes, and the rest from rougher poses."""
    chosen = shop.rng.permutation(len(shop.boxed))[: shop.count // 6]
    boxed, starts = shop.boxed[chosen], shop.box_starts[chosen]
    others = shop.draw(shop.objects, shop.count // 2 - len(boxed))
    return boxed + others, np.vstack([starts, rough_starts(shop, others)])


def _learn_level(
    shop: Workshop, probes: Samples, shapes: Complexes, layout: Layout, plan: _Plan
) -> tuple[list[Level], Complexes]:
    group = _Group(probes, shapes, shapes)
    steps: list[list[Step]] = []
    for cell, *counts in plan:
        anchors = choose_anchors(shop.mean, *counts)
        others = _lend_errors(shop, group)
        if plan is _COARSE and not steps:
            # Most fits begin at the mean shape, and the rest at a shape of their own.
            fresh = shop.rng.random((shop.count, 1)) < 0.75
            starts = np.where(fresh, rough_starts(shop, others.samples), others.shapes)
            others = _Group(others.samples, starts, starts)
        regressors, shapes = _learn_step(shop, group, others, layout, anchors, cell)
        group = replace(group, shapes=shapes)
        steps.append([Step(anchors, regressor) for regressor in regressors])
        shop.advance()
    return [Level(layout, some) for some in zip(*steps, strict=True)], shapes


def _reach(shop: Workshop, anchors: Anchors) -> tuple[Floats, Floats]:
    """The corners of a box that holds most shapes and their anchors, in the mean's pose."""
    turns, shifts = poses(shop.mean, shop.objects.truths)
    shapes = (shop.objects.truths - shifts) / turns
    boxes = extent(to_points(np.hstack([shapes, anchors.on(shapes)]))).clip(-1.5, 1.5)
    return np.quantile(boxes[:, :2], 0.08, axis=0), np.quantile(boxes[:, 2:], 0.92, axis=0)


def _layout(shop: Workshop, size: float, plan: _Plan) -> Layout:
    """A frame that holds the last step's blocks on most shapes; or tiles, if they are smaller."""
    anchors = choose_anchors(shop.mean, *plan[0][1:])
    margin = 1.5 * plan[-1][0] + (0.1 * size if plan is _COARSE else 4)
    lowest, highest = size * np.array(_reach(shop, anchors)) + [[-margin], [margin]]
    # With a pixel more on each side, the core reads a frame in strips of 8 by 16.
    strips = np.round((highest - lowest) / (8, 16)).clip(2, None)
    width, height = (strips * (8, 16) - 2).astype(int).tolist()
    origin = (np.array([width, height]) - 1 - lowest - highest) / 2
    tiled = plan is _FINER and len(anchors) * _TILE**2 < 0.7 * width * height
    return Layout(size, origin, width, height, _TILE * tiled, coarse=plan is _COARSE)


def _lend_errors(shop: Workshop, probes: _Group) -> _Group:
    """Fresh samples, each as far off as some probe of its fold, or as far the opposite way."""
    samples = shop.draw(shop.objects, shop.count)
    lenders = np.zeros(len(samples), int)
    for fold in np.unique(samples.folds):
        borrowers = samples.folds == fold
        lenders[borrowers] = shop.rng.choice(
            np.flatnonzero(probes.samples.folds == fold), borrowers.sum()
        )
    truths = probes.samples.truths[lenders]
    turns = poses(shop.mean, samples.truths)[0] / poses(shop.mean, truths)[0]
    turns *= shop.rng.choice([-1, 1], turns.shape)
    entries, shapes = (
        samples.truths + turns * (values[lenders] - truths)
        for values in (probes.entries, probes.shapes)
    )
    return _Group(samples, entries, shapes)


def _learn_step(
    shop: Workshop, probes: _Group, others: _Group, layout: Layout, anchors: Anchors, cell: int
) -> tuple[list[Regressor], Complexes]:
    """The step's regressors, and the probes' shapes after it."""
    samples = probes.samples + others.samples
    order = np.argsort(samples.folds, kind="stable")
    samples, is_probe = samples[order], order < len(probes.samples)
    entries = np.vstack([probes.entries, others.entries])[order]
    jitter = shop.noise(len(samples), _FRAME_JITTER) * ~is_probe[:, None]
    turns, shifts = shop.frame_poses(entries, layout, jitter)
    # Tiles see a different phase of the histogram's lattice at each anchor anyway.
    shifts = shifts + turns * shop.noise(len(samples), 0.7) * ~is_probe[:, None]
    shapes = (np.vstack([probes.shapes, others.shapes])[order] - shifts) / turns
    moves = (samples.truths - shifts) / turns - shapes
    blocks = shop.frames(samples, turns, shifts, layout.compile()).blocks(
        cell, anchors.on((entries - shifts) / turns), anchors.on(shapes), shop.threads
    )

    distances = abs(moves).mean(axis=1) + 1e-3
    usual = np.median(distances)
    # The pose in the frame says nothing of the truth, so the step sees the deformation alone.
    similarities = ShapeModel(to_points(shop.mean), np.zeros((0, len(shop.mean), 2)), []).bases
    similarities = similarities.reshape(len(similarities), -1)
    deform = (np.eye(2 * len(shop.mean)) - similarities.T @ similarities) * (_SHAPE_INPUT / usual)
    mean = (layout.size * to_points(shop.mean) + layout.origin).ravel()
    # Far misses count by their distance, not its square, as they do in the error.
    weights = np.where(is_probe, _PROBE_WEIGHT, 1) / np.maximum(distances / usual, 1)
    problem = Problem(
        cell=cell,
        blocks=blocks,
        inputs=_floats(to_points(shapes).reshape(len(shapes), -1) - mean) @ _floats(deform),
        targets=_floats(to_points(moves).reshape(len(moves), -1)),
        local_targets=_floats(_LOCAL_TARGET * to_points(anchors.on(moves).T)),
        weights=_floats(weights),
        folds=samples.folds,
        probes=np.flatnonzero(is_probe),
    )
    regressors, outputs = learn(problem, 8 if len(anchors) <= 40 else 4, shop.threads)
    moved = probes.shapes.copy()
    moved[order[is_probe]] += turns[is_probe] * to_complex(outputs.reshape(len(outputs), -1, 2))
    return [_taking_shapes(regressor, mean, deform, usual) for regressor in regressors], moved


def _taking_shapes(regressor: Regressor, mean: Floats, deform: Floats, usual: float) -> Regressor:
    """A regressor of ``(shape - mean) deform``, rewritten as one of the shape itself."""
    gather, centres = regressor.gather.astype(float), regressor.centres.copy()
    gather[-len(mean) :] = deform @ gather[-len(mean) :]
    centres[-len(mean) :] = mean + centres[-len(mean) :] * usual / _SHAPE_INPUT
    return replace(regressor, gather=halved(gather), centres=centres)


def _floats(values: Floats) -> Floats:
    return np.ascontiguousarray(values, np.float32)
