"""One fit: from guesses at the pose, through the levels, to the best shape."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from shapefit import _core
from shapefit._types import Complexes, Image
from shapefit.lpsm.parts import Parts
from shapefit.lpsm.program import Program, Solution
from shapefit.lpsm.refinement import Guess, refine
from shapefit.lpsm.search import FirstPass, SearchRange, tiled_guesses
from shapefit.lpsm.solver import Solver
from shapefit.results import Fit, Matching, NotFound
from shapefit.shape.procrustes import to_complex, to_points

# Until one of them is sure, the first level tries up to this many of the first pass's places.
_MOST_RIVALS = 16
_MOST_RETRIES = 3
_DISTINCT = 0.08  # the least mean distance between two rivals' landmarks, in diagonals


class Fitter:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._mean = to_complex(parts.shape_model.mean)
        self.first_pass = None if parts.first_pass is None else FirstPass(parts, parts.first_pass)
        self._programs = [
            Program(parts.shape_model, parts.hull_planes, level, settings, parts.settings)
            for level, settings in zip(parts.levels, parts.settings.levels, strict=True)
        ]

    def fit(
        self, image: Image, box: ArrayLike | None, start: ArrayLike | None, scope: SearchRange
    ) -> Fit:
        """The best shape with its trace, however poor. Raises NotFound if the image is blank."""
        solver = Solver()
        rounds: list[Solution] = []
        for guess in self._guesses(image, box, start, scope):
            rival = self._refine(0, image, guess, solver)
            if rival and (not rounds or rival[-1].cost < rounds[-1].cost):
                rounds = rival
                if -_mean_cost(rival[-1]) >= self._parts.sure_score:
                    break
        if not rounds:
            raise NotFound("no object was found: the image is blank where it was searched")
        # A poor score often means an unusual shape, which one trust region did not reach.
        for _ in range(0 if self.first_pass is None else _MOST_RETRIES):
            if -_mean_cost(rounds[-1]) >= self._parts.sure_score:
                break
            more = self._follow(0, image, rounds[-1].shape, solver)
            if not more or more[-1].cost >= rounds[-1].cost:
                break
            rounds += more
        level_costs = [_mean_cost(rounds[-1])]
        for level in range(1, len(self._programs)):
            more = self._follow(level, image, rounds[-1].shape, solver)
            if not more:
                raise NotFound("no object was found: the image is blank at the likeliest place")
            rounds += more
            level_costs.append(_mean_cost(more[-1]))
        last = rounds[-1]
        return Fit(
            points=to_points(self._output(last)),
            score=-float(np.mean(level_costs)),
            iterations=len(rounds),
            iterates=to_points(np.array([solution.shape for solution in rounds])),
            scores=-np.array([_mean_cost(solution) for solution in rounds]),
            matching=Matching(
                to_points(last.matches),
                last.cost,
                solver.programs,
                solver.iterations,
                solver.seconds,
            ),
        )

    def _turn_of(self, shape: Complexes) -> complex:
        return complex(np.vdot(self._mean, shape) / np.vdot(self._mean, self._mean))

    def _follow(self, level: int, image: Image, shape: Complexes, solver: Solver) -> list[Solution]:
        return self._refine(level, image, Guess(self._turn_of(shape), shape), solver)

    def _refine(self, number: int, image: Image, guess: Guess, solver: Solver) -> list[Solution]:
        level = self._parts.levels[number]
        appearance = level.patches if level.hog is None else level.hog
        assert appearance is not None
        diamond = self._parts.settings.rotation == "diamond"
        return list(refine(image, guess, self._programs[number], appearance, diamond, solver))

    def _guesses(
        self, image: Image, box: ArrayLike | None, start: ArrayLike | None, scope: SearchRange
    ) -> Iterable[Guess]:
        if start is not None:
            turn, _ = _core.pose_of_start(self._parts.shape_model.mean, start, image)
            return [Guess(turn, to_complex(np.asarray(start, dtype=float)))]
        if self.first_pass is None:
            return tiled_guesses(self._parts, image, box, scope)
        return islice(_distinct(self.first_pass.guesses(image, box, scope)), _MOST_RIVALS)

    def _output(self, solution: Solution) -> Complexes:
        output = self._parts.settings.output
        if output == "shape":
            return solution.shape
        matches = np.where(np.isnan(solution.matches), solution.shape, solution.matches)
        if output == "matches":
            return matches
        model, turn, centre = self._parts.shape_model, self._turn_of(matches), matches.mean()
        plausible = model.shape(model.parameters(to_points((matches - centre) / turn)))
        return np.asarray(turn * to_complex(plausible) + centre)


def _mean_cost(solution: Solution) -> float:
    return solution.cost / len(solution.matches)


def _distinct(poses: Iterable[tuple[complex, Complexes]]) -> Iterator[Guess]:
    shapes: list[Complexes] = []
    for turn, shape in poses:
        if all(abs(shape - other).mean() > _DISTINCT * abs(turn) for other in shapes):
            shapes.append(shape)
            yield Guess(turn, shape)
