"""What fitting returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np
from numpy.typing import NDArray

from shapefit._types import Floats, Ints

FOUND_ERROR = 5.0  # in % of the object's diagonal; a fit with less lies on its object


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
        ``(iterations + 1, landmarks, 2)``, and their scores. Where a fit makes several passes,
        these and ``iterations`` cover the one that led to the result.
        An LPSM has no start, and keeps one shape and score for each iteration.
    error : why an item of a batch failed
    confidence : from an Aligner, the probability that the error is within the model's tolerance
    point_confidence : (landmarks,) the same for each point
    matching : from an LPSM, the matched points, the cost and the solver's statistics
    """

    points: Floats
    score: float
    iterations: int
    names: tuple[str, ...] | None = None
    confidence: float | None = None
    point_confidence: Floats | None = None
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
    confidences, point_confidences : from an Aligner, (n,) and (n, landmarks); 0 if an item failed
    """

    points: Floats
    scores: Floats
    iterations: Ints
    errors: list[str | None]
    matchings: list[Matching | None]
    names: tuple[str, ...] | None = None
    confidences: Floats | None = None
    point_confidences: Floats | None = None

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
        whole, each = (
            None if values is None else values[index]
            for values in (self.confidences, self.point_confidences)
        )
        if isinstance(index, slice):
            errors, matchings = self.errors[index], self.matchings[index]
            return Fits(points, score, iterations, errors, matchings, self.names, whole, each)
        return Fit(
            points,
            float(score),
            int(iterations),
            self.names,
            None if whole is None else float(whole),
            each,
            error=self.errors[index],
            matching=self.matchings[index],
        )

    def __repr__(self) -> str:
        return f"<Fits: {self.found.sum()} of {len(self)} found>"
