"""Fits that training makes for its own use, each by the cascade that never saw its image."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from shapefit import _core
from shapefit._types import Complexes, Floats
from shapefit.aligner.parts import SIGNS, SUMMARY
from shapefit.aligner.samples import Samples
from shapefit.aligner.workshop import Workshop
from shapefit.shape.procrustes import poses, to_complex


@dataclass(frozen=True)
class Trials:
    samples: Samples
    shapes: Complexes
    presences: Floats
    summaries: Floats
    signs: Floats  # (trials, landmarks, SIGNS)

    @property
    def errors(self) -> Floats:
        return self.samples.errors(self.shapes)


def run_trials(
    shop: Workshop,
    models: Sequence[_core.AlignerModel],
    samples: Samples,
    guesses: Floats,
    effort: int,
) -> Trials:
    """``guesses`` are boxes or starts. Those that miss their region are left out."""
    shapes = np.full(samples.truths.shape, np.nan, complex)
    presences, summaries = np.zeros(len(samples)), np.zeros((len(samples), SUMMARY))
    signs = np.zeros((*shapes.shape, SIGNS), np.float32)
    for fold, model in enumerate(models):
        chosen = np.flatnonzero(samples.folds == fold)
        images = [shop.images[region] for region in samples.regions[chosen]]
        batch = model.fit_many(
            images, list(guesses[chosen]), guesses.ndim == 2, effort, shop.threads, with_signs=True
        )
        shapes[chosen], summaries[chosen] = to_complex(batch.points), batch.summaries
        presences[chosen] = batch.presence
        signs[chosen] = batch.signs.reshape(len(chosen), *signs.shape[1:])
    done = ~np.isnan(shapes[:, 0])
    return Trials(samples[done], shapes[done], presences[done], summaries[done], signs[done])


def unmirrored(samples: Samples) -> Samples:
    return samples[samples.reflected == 0]


def stray_starts(shop: Workshop, count: int) -> tuple[Samples, Complexes]:
    """The mean shape at any place and rotation in the wider views, as a search may offer it."""
    samples = shop.draw(shop.backdrops, count)
    samples = replace(
        samples,
        folds=np.where(samples.folds < 0, np.arange(count) % shop.fold_count, samples.folds),
    )
    sides = np.array([shop.images[region].shape[::-1] for region in samples.regions])
    centres = to_complex(shop.rng.uniform(0.1, 0.9, sides.shape) * sides)[:, None]
    turns = shop.rng.choice(shop.placements[:, 0], (count, 1)) * np.exp(shop.noise(count, 0.3))
    return samples, abs(poses(shop.mean, samples.truths)[0]) * turns * shop.mean + centres
