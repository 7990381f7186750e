"""Learns each level's matching costs from training frames."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from shapefit._types import Floats, Image, Ints
from shapefit.data.dataset import Dataset
from shapefit.data.synthetic import clutter
from shapefit.hog import HistogramOptions
from shapefit.lpsm import patch_costs, search
from shapefit.lpsm.hog_costs import (
    CELLS,
    HogCosts,
    histogram_options,
    integrate,
    pit_moments,
    regress_pits,
)
from shapefit.lpsm.parts import Level
from shapefit.lpsm.patch_costs import PatchCosts
from shapefit.lpsm.settings import LevelSettings
from shapefit.shape.model import ShapeModel
from shapefit.shape.warp import PiecewiseAffineWarp
from shapefit.training.frames import (
    FramePlan,
    compact,
    plan_frames,
    read_frames,
    similarity_spreads,
)

FIRST_PASS_LANDMARKS = 16
_LANDMARKS_PER_TASK = 8
_DECOY_FRAMES = 60
_FRAMES_AT_ONCE = 48
_MOST_FRAMES = 1200  # more add little, unless the settings ask for them
# The width of the pit that a HOG cost is fitted to, as a share of the trust radius.
_PIT = 0.4
_WIDEST_RADIUS = 8.0

_Frame = TypeVar("_Frame")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Learner:
    data: Dataset
    hands: Floats
    model: ShapeModel  # with a diagonal of 1
    frames: int
    rng: np.random.Generator
    threads: int
    advance: Callable[[], object]  # called for each sample that is read and each landmark learned

    def first_pass(self) -> Level:
        """Costs that tell a landmark from the rest of the object, its surroundings and clutter."""
        size, step = search.FIRST_PASS_SIZE, search.FIRST_PASS_STEP
        # Unsigned bins carry over better to new backgrounds.
        options = histogram_options(signed=False)
        plan, frames = self._read(size, (0.02, 0.06, 0.1), self.frames, 0.4 * size, compact)
        # Seen too large, a part of the object is the likeliest thing to pass for the whole.
        too_large = self._read(1.7 * size, (0.02, 0.15, 0.25), _DECOY_FRAMES, 0.2 * size, compact)
        decoys = [compact(clutter(plan.width, plan.height, self.rng)) for _ in range(_DECOY_FRAMES)]
        decoys += [too_large[1][i] for i in self.rng.choice(len(too_large[1]), 2 * _DECOY_FRAMES)]
        decoys = [decoys[i] for i in self.rng.choice(len(decoys), len(frames) // 2)]

        nowhere = np.full((len(decoys), *plan.points.shape[1:]), np.inf)
        truths = np.concatenate([plan.points, nowhere])
        probes = self.rng.uniform(0, (plan.width, plan.height), (*truths.shape[:2], 16, 2))
        near = probes[: len(frames), :, :6]
        near[...] = plan.points[:, :, None] + self.rng.normal(0, 0.6 * step, near.shape)
        learned = self._hog(
            options, frames + decoys, truths, probes, (search.FIRST_PASS_CELL,), step
        )
        return self._level(*learned, FIRST_PASS_LANDMARKS)

    def level(self, settings: LevelSettings) -> Level:
        if settings.appearance != "hog":
            return self._level(*self._patches(settings), settings.landmarks)
        radius = min(settings.radii[0], _WIDEST_RADIUS)
        margin = radius + CELLS / 2 * max(settings.cell_sizes)
        options = histogram_options(settings.signed)
        plan, frames = self._read(settings.size, (0.01, 0.03, 0.03), self.frames, margin, compact)
        # Five probes on each frame lie in the pit, and seven all over the trust region.
        spreads = np.repeat([0.6 * _PIT, 0.8], [5, 7])[:, None] * radius
        offsets = self.rng.normal(0, spreads, (*plan.points.shape[:2], 12, 2))
        probes = plan.points[:, :, None] + offsets
        learned = self._hog(
            options, frames, plan.points, probes, settings.cell_sizes, _PIT * radius
        )
        return self._level(*learned, settings.landmarks)

    def _read(
        self,
        size: float,
        jitter: tuple[float, float, float],
        count: int,
        margin: float,
        convert: Callable[[Floats], _Frame],
    ) -> tuple[FramePlan, list[_Frame]]:
        model = ShapeModel(size * self.model.mean, self.model.modes, size * self.model.spreads)
        spreads = similarity_spreads(model, *jitter)
        plan = plan_frames(model, self.hands, spreads, count, margin, self.rng, _MOST_FRAMES)
        return plan, read_frames(self.data, plan, convert, self.threads, self.advance)

    def _groups(self, at_once: int) -> list[slice]:
        count = len(self.model.mean)
        return [slice(first, min(first + at_once, count)) for first in range(0, count, at_once)]

    def _by_landmarks(self, learn: Callable[[slice], _Result], at_once: int) -> list[_Result]:
        groups = self._groups(at_once)
        results = []
        with ThreadPoolExecutor(self.threads) as pool:
            for group, result in zip(groups, pool.map(learn, groups), strict=True):
                results.append(result)
                for _ in range(group.start, group.stop):
                    self.advance()
        return results

    def _hog(
        self,
        options: HistogramOptions,
        frames: list[Image],
        truths: Floats,
        probes: Floats,
        cell_sizes: tuple[int, ...],
        width: float,
    ) -> tuple[HogCosts, Floats]:
        groups = self._groups(_LANDMARKS_PER_TASK)
        sums: list[Floats] = [np.zeros(())] * len(groups)
        with ThreadPoolExecutor(self.threads) as pool:
            # Histograms are several times the size of their frames, so only a few exist at once.
            for first in range(0, len(frames), _FRAMES_AT_ONCE):
                some = slice(first, first + _FRAMES_AT_ONCE)
                histograms = list(pool.map(partial(integrate, options=options), frames[some]))
                moments = pool.map(
                    partial(pit_moments, histograms, cell_sizes=cell_sizes, width=width),
                    [truths[some, group] for group in groups],
                    [probes[some, group] for group in groups],
                )
                sums = [total + more for total, more in zip(sums, moments, strict=True)]
        learned = self._by_landmarks(
            lambda group: regress_pits(sums[groups.index(group)]), _LANDMARKS_PER_TASK
        )
        weights, biases, merits = (
            np.concatenate(part, dtype=np.float32) for part in zip(*learned, strict=True)
        )
        return HogCosts(options, np.array(cell_sizes, np.int32), weights, biases), merits

    def _patches(self, settings: LevelSettings) -> tuple[PatchCosts, Floats]:
        def prepare(frame: Floats) -> tuple[Floats, Ints]:
            return patch_costs.band_pass(frame), patch_costs.edges(frame)

        # The search does not know the pose, so the patches see its variety.
        plan, frames = self._read(settings.size, (0.01, 0.08, 0.1), self.frames, 28.0, prepare)

        def learn(part: slice) -> tuple[Floats, Floats, float]:
            mined = [
                patch_costs.mine_patches(frames[i][0], frames[i][1], plan.points[i, part.start])
                for i in range(len(frames))
            ]
            targets, others = np.array([m[0] for m in mined]), np.vstack([m[1] for m in mined])
            return patch_costs.learn_subspace(
                targets, others, settings.appearance, settings.dimensions
            )

        rows, centres, merits = (
            np.array(values, np.float32)
            for values in zip(*self._by_landmarks(learn, 1), strict=True)
        )
        return PatchCosts(rows, centres), merits

    def _level(self, costs: HogCosts | PatchCosts, merits: Floats, count: int | None) -> Level:
        if not merits.any():
            raise ValueError("the training images are blank where their shapes lie")
        landmarks = most_distinctive(self.model.mean, merits, count)
        triangles = PiecewiseAffineWarp(self.model.mean[landmarks]).triangles
        edges = np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
        costs = costs.subset(landmarks)
        if isinstance(costs, HogCosts):
            return Level(landmarks, edges.astype(np.int32), costs, None)
        return Level(landmarks, edges.astype(np.int32), None, costs)


def most_distinctive(mean: Floats, merits: Floats, count: int | None) -> Ints:
    """Landmarks of high merit that lie apart, since close ones see the same thing."""
    if count is None or count >= len(mean):
        return np.arange(len(mean), dtype=np.int32)
    chosen = [merits.argmax()]
    while len(chosen) < count:
        gaps = np.linalg.norm(mean[:, None] - mean[chosen], axis=2).min(axis=1)
        values = merits * gaps
        values[chosen] = -1
        chosen.append(values.argmax())
    return np.sort(chosen).astype(np.int32)
