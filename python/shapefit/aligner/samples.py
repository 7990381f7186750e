"""Training objects as the steps see them: in a region, perhaps mirrored, and in a fold."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from shapefit import _core
from shapefit._types import Complexes, Floats, Image, Ints
from shapefit.aligner.parts import Layout
from shapefit.shape.procrustes import diagonal, poses, to_complex, to_points
from shapefit.training.regions import Region

FOLDS = 4
_RUNS = 3  # neighbours in a data set are often alike, so each fold is a few unbroken runs


def assign_folds(groups: Ints) -> Ints:
    """A fold for each sample. A group stays whole, unless it is the only one."""
    if groups.max() == 0:
        groups = np.arange(len(groups))
    counts = np.bincount(groups)
    runs = np.unique(
        (np.cumsum(counts) - counts) * FOLDS * _RUNS // len(groups), return_inverse=True
    )
    return np.asarray(runs[1][groups] % FOLDS)


@dataclass(frozen=True)
class Samples:
    """Shapes are in the region's pixels, with x negated where ``reflected``."""

    regions: Ints
    reflected: Ints
    folds: Ints
    truths: Complexes
    known: NDArray[np.bool_]  # the landmarks that were labelled

    def __len__(self) -> int:
        return len(self.regions)

    def __getitem__(self, selection: Any) -> Self:
        return type(self)(*(getattr(self, field.name)[selection] for field in fields(self)))

    def __add__(self, other: Self) -> Self:
        pairs = ((getattr(self, field.name), getattr(other, field.name)) for field in fields(self))
        return type(self)(*map(np.concatenate, pairs))

    @cached_property
    def diagonals(self) -> Floats:
        return diagonal(to_points(self.truths))

    def point_errors(self, shapes: Complexes) -> Floats:
        """In % of the diagonal; ``nan`` where a landmark is missing."""
        return np.where(
            self.known, 100 * abs(shapes - self.truths) / self.diagonals[:, None], np.nan
        )

    def errors(self, shapes: Complexes) -> Floats:
        return np.asarray(self.point_errors(shapes).mean(axis=1, where=self.known))


@dataclass(frozen=True)
class Workshop:
    """What every part of training draws on."""

    images: list[Image]
    mean: Complexes  # centred, with a diagonal of 1
    objects: Samples  # every region of an object, and its mirror image
    boxed: Samples  # one for each training box
    boxes: Floats
    backdrops: Samples  # wider views
    placements: Complexes
    two_handed: bool
    rotation_error: float  # of a start from a box
    group_count: int
    count: int  # of the samples from which a step is learned
    rng: np.random.Generator
    threads: int
    advance: Callable[[], object]

    @cached_property
    def fold_count(self) -> int:
        return int(self.objects.folds.max()) + 1

    @cached_property
    def box_starts(self) -> Complexes:
        """The mean shape in each training box, at the rotation that is nearest to the truth."""
        turns = poses(self.mean, self.boxed.truths)[0]
        nearest = (turns * self.placements[:, 0].conj()).real.argmax(axis=1)
        in_boxes = [
            _core.pose_in_box(self.placements[rotation].tolist(), box, self.images[region])
            for region, box, rotation in zip(self.boxed.regions, self.boxes, nearest, strict=True)
        ]
        return np.array([turn * self.mean + shift for turn, shift in in_boxes])

    @cached_property
    def box_errors(self) -> tuple[float, float]:
        """The spreads of those starts' shifts, in diagonals, and of their scales."""
        true_turns, true_shifts = poses(self.mean, self.boxed.truths)
        turns, shifts = poses(self.mean, self.box_starts)
        shift = np.median(abs((shifts - true_shifts) / true_turns)) / 1.18
        return float(shift), float(np.median(abs(np.log(abs(turns / true_turns)))) / 0.67)

    def draw(self, source: Samples, count: int) -> Samples:
        """Each of ``source`` about as often as any other, and some of every fold."""
        firsts = np.unique(source.folds, return_index=True)[1]
        return source[np.concatenate([self.order(len(source), count - len(firsts)), firsts])]

    def without(self, fold: int) -> Self:
        def others(samples: Samples) -> Samples:
            kept = samples[samples.folds != fold]
            return replace(kept, folds=kept.folds - (kept.folds > fold))

        boxes = self.boxes[self.boxed.folds != fold]
        return replace(self, objects=others(self.objects), boxed=others(self.boxed), boxes=boxes)

    def order(self, available: int, count: int) -> Ints:
        return np.resize(self.rng.permutation(available), count)

    def noise(self, count: int, real: float, imaginary: float | None = None) -> Complexes:
        """A column of complex Gaussian numbers."""
        spreads = (real, real if imaginary is None else imaginary)
        return to_complex(self.rng.normal(0, spreads, (count, 1, 2)))

    def frames(
        self, samples: Samples, turns: Complexes, shifts: Complexes, layout: _core.Layout
    ) -> _core.FrameSet:
        return _core.FrameSet(
            self.images, samples.regions, samples.reflected, turns[:, 0], shifts[:, 0], layout
        )

    def frame_poses(
        self, shapes: Complexes, layout: Layout, jitter: Complexes | float = 0.0
    ) -> tuple[Complexes, Complexes]:
        """The turns and shifts of the frames in which the shapes have the mean's pose."""
        turns, shifts = poses(self.mean, shapes)
        turns = turns * np.exp(jitter) / layout.size
        return turns, shifts - turns * to_complex(layout.origin)


def samples_of(
    regions: list[Region], first: int, shapes: Floats, known: NDArray[np.bool_], folds: Ints
) -> Samples:
    """One for each of ``regions``, which are numbered from ``first`` on."""
    owners = np.array([region.sample for region in regions], dtype=int)
    truths = np.array([region.place(shapes[region.sample]) for region in regions])
    truths = truths.reshape(len(regions), shapes.shape[1])
    numbers = first + np.arange(len(regions))
    return Samples(numbers, 0 * numbers, folds[owners], truths, known[owners])


def mirrored(samples: Samples, mirror: Ints) -> Samples:
    truths = -samples.truths[:, mirror].conj()
    return Samples(
        samples.regions, 1 - samples.reflected, samples.folds, truths, samples.known[:, mirror]
    )
