"""What fitting returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np
from numpy.typing import NDArray

from shapefit._types import Floats, Ints


class NotFound(LookupError):
    """The image shows no object that the model knows."""


@dataclass(frozen=True, eq=False)
class Matching:
    """What an LPSM's linear programs found.

    Attributes
    ----------
    points : (landmarks, 2) the matched points XT, with ``nan`` where a landmark has no match
    cost : the optimum of the last program
    programs, simplex_iterations, solver_seconds : the solver's work over the whole fit
    """

    points: Floats
    cost: float
    programs: int
    simplex_iterations: int
    solver_seconds: float


@dataclass(slots=True, eq=False)
class Fit:
    """One fitted object.

    Attributes
    ----------
    points : (landmarks, 2), or ``nan`` if the fit failed
    score : the model's score of the result; higher is better
    iterations : the steps taken
    names : the landmarks' names, if the training data had them
    iterates, scores : with ``trace=True``, the start and the shape after each step,
        ``(iterations + 1, landmarks, 2)``, and their scores. Where a fit from a box tries several
        rotations, these and ``iterations`` cover the last pass, which starts from the best of them.
        An LPSM has no start, and keeps one shape and score for each iteration.
    error : why an item of a batch failed
    matching : from an LPSM, the matched points, the cost and the solver's statistics
    """

    points: Floats
    score: float
    iterations: int
    names: tuple[str, ...] | None = None
    iterates: Floats | None = None
    scores: Floats | None = None
    error: str | None = None
    matching: Matching | None = None

    @property
    def found(self) -> bool:
        return self.error is None


@dataclass(eq=False, repr=False)
class Fits(Sequence[Fit]):
    """A batch of fits, in the order given: a sequence of `Fit`, and the same as arrays.

    Attributes
    ----------
    points : (n, landmarks, 2), with ``nan`` for an item that failed
    scores, iterations : (n,)
    errors : for each item, ``None`` or why it failed
    matchings : for each item, its `Fit.matching`
    """

    points: Floats
    scores: Floats
    iterations: Ints
    errors: list[str | None]
    matchings: list[Matching | None]
    names: tuple[str, ...] | None = None

    @classmethod
    def blank(cls, count: int, landmarks: int) -> "Fits":
        return cls(
            np.full((count, landmarks, 2), np.nan),
            np.full(count, np.nan),
            np.zeros(count, np.int32),
            [None] * count,
            [None] * count,
        )

    @property
    def found(self) -> NDArray[np.bool_]:
        return np.array([error is None for error in self.errors], dtype=bool)

    def __len__(self) -> int:
        return len(self.points)

    @overload
    def __getitem__(self, index: int) -> Fit: ...
    @overload
    def __getitem__(self, index: slice) -> "Fits": ...
    def __getitem__(self, index: int | slice) -> "Fit | Fits":
        points, score, iterations = self.points[index], self.scores[index], self.iterations[index]
        if isinstance(index, slice):
            return Fits(
                points, score, iterations, self.errors[index], self.matchings[index], self.names
            )
        return Fit(
            points,
            float(score),
            int(iterations),
            self.names,
            error=self.errors[index],
            matching=self.matchings[index],
        )

    def __repr__(self) -> str:
        return f"<Fits: {self.found.sum()} of {len(self)} found>"
