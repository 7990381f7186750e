"""What the baselines' training shares. Each tunes its free weights on fits of the training set."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from shapefit._types import Floats, Image
from shapefit.data.dataset import Dataset
from shapefit.local_model import CompilableParts
from shapefit.shape.model import ShapeModel
from shapefit.shape.placement import learn_placements, start_rotations
from shapefit.shape.procrustes import diagonal, poses, to_complex, to_points
from shapefit.training.frames import FramePlan, plan_frames, similarity_spreads
from shapefit.training.regions import read_regions
from shapefit.training.shapes import TrainingShapes, prepare_shapes

_Parts = TypeVar("_Parts", bound=CompilableParts)


@dataclass(frozen=True)
class Tuner:
    data: Dataset
    shapes: TrainingShapes
    model: ShapeModel  # with a diagonal of 1
    images: list[Image]  # of the trials
    truths: Floats
    starts: Floats
    rng: np.random.Generator
    threads: int

    @classmethod
    def of(cls, data: Dataset, trials: int, seed: int, threads: int) -> Self:
        rng = np.random.default_rng(seed)
        shapes = prepare_shapes(data, use_mirror=True)
        model = ShapeModel.train(shapes.examples, variance=0.99, max_modes=48, size=1)
        chosen = rng.permutation(len(data))[:trials]
        complete = shapes.hands[0][chosen]
        regions = read_regions(data[chosen], complete, 0 * chosen, rng, threads, lambda: None).plain
        if not any(region.pixels.any() for region in regions):
            raise ValueError("the training images are blank where their shapes lie")
        regions = [regions[trial % len(regions)] for trial in range(trials)]
        truths = np.array([region.place(complete[region.sample]) for region in regions])
        # The mean shape, about as far off as a box leaves it.
        turns, shifts = poses(to_complex(model.mean), truths)
        spoil, move = rng.normal(0, [[0.06], [0.025]], (trials, 1, 2, 2)).transpose(2, 0, 1, 3)
        starts = turns * (np.exp(to_complex(spoil)) * to_complex(model.mean) + to_complex(move))
        starts += shifts
        # Every third start is a shape of its own: the truth, moved along the modes.
        weights = rng.normal(0, model.spreads, (trials, len(model.spreads)))
        starts[::3] = (truths + turns * (weights @ to_complex(model.modes) + to_complex(move)))[::3]
        images = [region.pixels for region in regions]
        return cls(data, shapes, model, images, to_points(truths), to_points(starts), rng, threads)

    def frames(self, size: float, count: int, margin: float) -> FramePlan:
        model = ShapeModel(size * self.model.mean, self.model.modes, size * self.model.spreads)
        spreads = similarity_spreads(model, 0.01, 0.04, 0.04)
        return plan_frames(model, self.shapes.hands, spreads, count, margin, self.rng, count)

    def placements(self, mean: Floats) -> Floats:
        shapes = self.shapes.hands[0]
        rotations = start_rotations(mean, shapes)[0]
        return to_points(learn_placements(mean, shapes, self.shapes.boxes, rotations))

    def best(self, options: Iterable[_Parts], advance: Callable[[], object]) -> _Parts:
        def error(parts: _Parts) -> float:
            points = parts.compile().fit_many(self.images, list(self.starts), False, self.threads)[
                0
            ]
            advance()
            distances = np.linalg.norm(points - self.truths, axis=2).mean(axis=1)
            return float(np.nan_to_num(distances / diagonal(self.truths), nan=1).mean())

        return min(options, key=error)
