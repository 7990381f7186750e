"""Training objects as the steps see them: in a region, perhaps mirrored, and in a fold."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from shapefit._types import Complexes, Floats, Ints
from shapefit.shape.procrustes import diagonal, to_points
from shapefit.training.regions import Region

FOLDS = 4
_LARGEST_GROUP = 0.8
_RUNS = 3  # neighbours in a data set are often alike, so each fold is a few unbroken runs


def usable_groups(groups: Ints) -> Ints:
    """The groups; or each sample apart, if one group leaves too little to learn from without it."""
    return (
        groups
        if np.bincount(groups).max() <= _LARGEST_GROUP * len(groups)
        else np.arange(len(groups))
    )


def assign_folds(groups: Ints) -> Ints:
    """A fold for each sample. A group stays whole, and no fold is empty."""
    groups = np.unique(groups, return_inverse=True)[1]
    counts = np.bincount(groups)
    runs = np.unique(
        (np.cumsum(counts) - counts) * FOLDS * _RUNS // len(groups), return_inverse=True
    )
    return np.asarray((runs[1][groups] if len(runs[0]) >= FOLDS else groups) % FOLDS)


@dataclass(frozen=True)
class Samples:
    """Shapes are in the region's pixels, with x negated where ``reflected``."""

    owners: Ints  # in the dataset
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


def samples_of(
    regions: list[Region], first: int, shapes: Floats, known: NDArray[np.bool_], folds: Ints
) -> Samples:
    """One for each of ``regions``, which are numbered from ``first`` on."""
    owners = np.array([region.sample for region in regions], dtype=int)
    truths = np.array([region.place(shapes[region.sample]) for region in regions])
    truths = truths.reshape(len(regions), shapes.shape[1])
    numbers = first + np.arange(len(regions))
    return Samples(owners, numbers, 0 * numbers, folds[owners], truths, known[owners])


def mirrored(samples: Samples, mirror: Ints) -> Samples:
    truths, known = -samples.truths[:, mirror].conj(), samples.known[:, mirror]
    return replace(samples, reflected=1 - samples.reflected, truths=truths, known=known)
