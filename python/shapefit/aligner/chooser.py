"""Learns to tell, from a box alone, its style and the object's rotation and hand."""

from dataclasses import replace

import numpy as np

from shapefit import _core
from shapefit._types import Ints
from shapefit.aligner.parts import Chooser
from shapefit.aligner.regression import Problem, learn
from shapefit.aligner.workshop import Workshop
from shapefit.shape.procrustes import poses, to_points

_SIDE, _SIZE, _CELL = 46, 44.0, 4
_GRID = np.linspace(6.5, 38.5, 6)
_TURN_SPREAD = 0.3  # radians; a neighbouring rotation is nearly right


def _draw_choices(shop: Workshop, choices: int, count: int) -> Ints:
    """Each comes as often as it is likely, so that the ratings hold that prior."""
    slots = np.repeat(np.arange(choices), np.resize(shop.placement_weights, choices))
    return slots[shop.rng.integers(len(slots), size=(count, 1))]


def learn_choosers(shop: Workshop) -> list[Chooser | None]:
    """One for each fold and one for all samples, each ``None`` if there is nothing to choose."""
    placements = len(shop.placements)
    choices = placements * (1 + shop.two_handed)
    if choices == 1:
        return [None] * (shop.fold_count + 1)
    samples = shop.draw(shop.objects, 2 * shop.count)
    samples = samples[np.argsort(samples.folds, kind="stable")]
    count = len(samples)

    # Each object is shown as if it lay in a box at a random one of the choices.
    hands, nearest = np.divmod(_draw_choices(shop, choices, count), placements)
    turn, shift, sides = shop.placements[nearest].transpose(2, 0, 1)
    twists = np.exp(1j * shop.rng.normal(0, max(shop.rotation_error, 0.1), (count, 1)))
    true_turns, true_shifts = poses(shop.mean, samples.truths)
    view_from_box = true_turns / (turn * twists)
    centres = true_shifts - view_from_box * shift + true_turns * shop.noise(count, 0.04)
    stretch = shop.noise(count, 0.1)
    sides = sides.real * np.exp(stretch.real) + 1j * sides.imag * np.exp(stretch.imag)
    turns = view_from_box * abs(sides) * np.exp(shop.noise(count, 0.05).real) / _SIZE
    # The other hand is the reflection of such a view.
    turns, centres = np.where(hands, turns.conj(), turns), np.where(hands, -centres.conj(), centres)
    samples = replace(samples, reflected=samples.reflected ^ hands[:, 0])
    shifts = centres - turns * (_SIDE - 1) * (0.5 + 0.5j)

    grid = (_GRID + 1j * _GRID[:, None]).ravel()
    points = np.tile(grid, (count, 1))
    frames = shop.frames(samples, turns, shifts, _core.Layout(_SIDE, _SIDE, 0, coarse=True))
    misses = np.angle(turn * twists / shop.placements[:, 0])
    ratings = np.exp(-0.5 * (misses / _TURN_SPREAD) ** 2)
    ratings *= nearest // shop.rotation_count == np.arange(placements) // shop.rotation_count
    if shop.two_handed:
        ratings = np.hstack([ratings * (1 - hands), ratings * hands])
    slants = np.cos(2 * np.angle(sides))
    problem = Problem(
        cell=_CELL,
        blocks=frames.blocks(_CELL, points, points, shop.threads),
        inputs=np.hstack([slants, slants**2], dtype=np.float32),
        targets=ratings.astype(np.float32),
        local_targets=np.zeros((len(grid), count, 0), np.float32),
        weights=np.ones(count, np.float32),
        folds=samples.folds,
        probes=np.arange(count),
    )
    regressors, _ = learn(problem, 12, shop.threads)
    return [Chooser(_SIDE, _SIZE, to_points(grid), regressor) for regressor in regressors]
