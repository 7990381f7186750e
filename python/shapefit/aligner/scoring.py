"""Learns what the judge goes by: a BDM score, and how the landmarks usually look."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from shapefit import _core
from shapefit._types import Floats, Ints
from shapefit.aligner.anchors import choose_anchors
from shapefit.aligner.parts import VERIFY, Layout, Level, Looks, Score
from shapefit.aligner.trials import run_trials, stray_starts, unmirrored
from shapefit.aligner.workshop import Workshop, rough_starts
from shapefit.bdm.boosting import WeakClassifier, gentle_boost, squashed
from shapefit.bdm.settings import StageSettings
from shapefit.shape.procrustes import poses, to_points

_SETTINGS = StageSettings(
    classifiers=16, cell_sizes=(6, 16), ridge=0.2, candidates=40, shrinkage=0.7
)
_CANDIDATE_ANCHORS = 64
_MOST_TRIALS = 1500  # of each kind; every one keeps a block for each hypothesis
ROUNDS = 2 * _SETTINGS.classifiers


def learn_looks(shop: Workshop, level: Level) -> list[Looks]:
    """One for each fold that has never seen that fold, then the one for all samples."""
    samples, step = shop.draw(shop.objects, min(shop.count, _MOST_TRIALS)), level.steps[-1]
    turns, shifts = shop.frame_poses(samples.truths, level.layout, shop.noise(len(samples), 0.02))
    points = step.anchors.on((samples.truths - shifts) / turns) + shop.noise(len(samples), 0.5)
    frames = shop.frames(samples, turns, shifts, level.layout.compile())
    blocks = frames.blocks(step.regressor.cell, points, points, shop.threads)
    nearest = abs(shop.mean[:, None] - step.anchors.on(shop.mean)).argmin(axis=1).astype(np.int32)
    seen = (blocks[:, samples.folds != fold] for fold in range(shop.fold_count + 1))
    return [Looks(some.mean(axis=1), some.var(axis=1).sum(axis=1) + 0.01, nearest) for some in seen]


def learn_scores(
    shop: Workshop, models: Sequence[_core.AlignerModel], layout: Layout
) -> list[Score]:
    """A score for each fold that has never seen that fold, then the one for all samples.

    The examples are the cascades' own successes and failures. Two scores are learned, on
    the even and on the odd folds. The last is the two together.
    """
    count = min(shop.count // 3, _MOST_TRIALS)
    near, far = (shop.draw(unmirrored(shop.objects), count) for _ in range(2))
    strays, stray_shapes = stray_starts(shop, count)
    far_shapes = rough_starts(shop, far, shop.rng.uniform(2, 5, (count, 1)))
    # A third of the far starts lie on the object, but at any rotation or in the other hand.
    turns, shifts = poses(shop.mean, far.truths)
    turns = turns * np.exp(2j * np.pi * shop.rng.random((count, 1)))
    far_shapes[::3] = (turns * shop.mean + shifts)[::3]
    if shop.two_handed:
        far_shapes[1::3] = (turns * shop.mean.conj() + shifts)[1::3]
    starts = np.vstack([rough_starts(shop, near, 0.7), far_shapes, stray_shapes])
    trials = run_trials(shop, models, near + far + strays, to_points(starts), VERIFY)

    errors = trials.errors
    usual = np.median(errors[: len(near)])
    # The true shapes make sure of some positives, and their neighbours of some negatives.
    extra = shop.draw(shop.objects, count // 3)
    extra_labels = np.resize([1.0, -1.0], len(extra))
    extra_shapes = np.where(extra_labels[:, None] > 0, extra.truths, rough_starts(shop, extra, 1.5))
    labels = np.concatenate([(errors <= 1.7 * usual) * 1.0 - (errors > 3 * usual), extra_labels])
    samples, shapes = trials.samples + extra, np.vstack([trials.shapes, extra_shapes])
    # The core reads a shape of the other hand in the image's reflection.
    reflected = shop.is_reflected(shapes)
    shapes = np.where(reflected[:, None], -shapes.conj(), shapes)
    samples = replace(samples, reflected=samples.reflected ^ reflected)

    anchors = choose_anchors(shop.mean, _CANDIDATE_ANCHORS, _CANDIDATE_ANCHORS)
    halves = []
    for parity in range(2):
        chosen = np.flatnonzero((samples.folds % 2 == parity) & (labels != 0))
        if len(set(labels[chosen])) < 2:
            chosen = np.flatnonzero(labels)
        turns, shifts = shop.frame_poses(shapes[chosen], layout, shop.noise(len(chosen), 0.03))
        frames = shop.frames(samples[chosen], turns, shifts, layout.compile())
        points = anchors.on((shapes[chosen] - shifts) / turns)
        blocks = [frames.blocks(c, points, points, shop.threads) for c in _SETTINGS.cell_sizes]
        numbers, betas, thresholds = _boost(shop, list(chain(*blocks)), labels[chosen])
        sizes, places = np.divmod(numbers, len(anchors))
        cells = np.array(_SETTINGS.cell_sizes, np.int32)[sizes]
        halves.append(Score(anchors[places], cells, betas, thresholds))
    return [*(halves[1 - fold % 2] for fold in range(shop.fold_count)), halves[0] + halves[1]]


def _boost(shop: Workshop, blocks: list[Floats], labels: Floats) -> tuple[Ints, Floats, Floats]:
    """``blocks`` has each hypothesis's block on every sample."""

    def learn(numbers: Ints, drawn: Ints | None, weights: Floats) -> tuple[Floats, WeakClassifier]:
        rows = slice(None) if drawn is None else drawn

        def learn_one(number: int) -> WeakClassifier:
            error, beta, threshold = _core.learn_classifier(
                blocks[number][rows], labels[rows], weights, _SETTINGS.ridge, _SETTINGS.max_slope
            )
            return WeakClassifier(error, number, beta, threshold)

        learned = list(map(learn_one, numbers.tolist()))
        errors = np.array([one.error for one in learned])
        return errors, learned[errors.argmin()]

    def responses(best: WeakClassifier) -> Floats:
        return squashed(blocks[best.number] @ best.beta - best.threshold)

    return gentle_boost(learn, responses, len(blocks), labels, _SETTINGS, shop.rng, shop.advance)
