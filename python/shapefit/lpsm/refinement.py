"""Successive convexification (Algorithm 1) at one level."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from shapefit import _core
from shapefit._types import Complexes, Floats, Image
from shapefit.lpsm import patch_costs
from shapefit.lpsm.hog_costs import HogCosts, on_lattice
from shapefit.lpsm.patch_costs import PatchCosts
from shapefit.lpsm.program import Candidates, Program, Solution
from shapefit.lpsm.solver import Solver
from shapefit.shape.procrustes import extent, to_complex, to_points

PAPER_SCALES = (0.7, 1.3)
_NOISE_LEVELS = 2.5


@dataclass(frozen=True)
class Guess:
    """Where a level looks."""

    turn: complex  # the object's diagonal in the image, and its rotation
    shape: Complexes | None  # in the image; None searches all of it
    scales: tuple[float, float] = PAPER_SCALES


def image_corners(image: Image) -> Complexes:
    height, width = image.shape[:2]
    return np.subtract([0, width, 1j * height, width + 1j * height], 0.5 + 0.5j)


def refine(
    image: Image,
    guess: Guess,
    program: Program,
    appearance: HogCosts | PatchCosts,
    diamond: bool,
    solver: Solver,
) -> Iterator[Solution]:
    """Yield each round's solution, in the image. A blank region yields none."""
    settings = program.settings
    turn = guess.turn / settings.size
    radii: list[float | Floats] = list(settings.radii)
    centres: Floats
    if guess.shape is None:
        lowest, highest = extent(to_points(image_corners(image) / turn)).reshape(2, 2)
        centres = np.tile((lowest + highest) / 2, (len(program.landmarks), 1))
        radii.insert(0, (highest - lowest) / 2)
    else:
        centres = to_points(guess.shape[program.landmarks] / turn)
        margin = settings.radii[0] + appearance.reach
        lowest, highest = centres.min(axis=0) - margin, centres.max(axis=0) + margin
    origin = np.floor(lowest / 2) * 2
    width, height = np.maximum(np.ceil(highest - origin), 8).astype(int)
    shift = turn * complex(*origin)
    frame = _core.resample(image, turn, shift, width, height)
    if _is_blank(frame[::3, ::3], image) and _is_blank(frame, image):  # a sample settles most
        return
    centres = centres - origin

    x, y = _candidate_points(frame, centres, float(np.max(radii[0])), settings.grid_step)
    inside = _is_inside(image, turn * (x + 1j * y) + shift)
    costs = appearance.costs(frame, x, y)
    if not inside.any():
        return
    # The repeated edge beyond the image is no evidence.
    candidates = Candidates(x, y, np.where(inside, costs, costs.max()))
    angle = 0.0
    for number, radius in enumerate(radii):
        vertices = program.vertices(candidates, np.hstack([centres - radius, centres + radius]))
        # The segments' reach shrinks to pi / M, with M from 6 upward (section IV).
        reach = np.pi / 2 if diamond else np.pi / (6 + 3 * number)
        solution = program.solve(solver, vertices, angle, reach, guess.scales)
        centres = to_points(solution.shape[program.landmarks])
        angle = 0.0 if diamond else solution.angle
        yield replace(
            solution, shape=turn * solution.shape + shift, matches=turn * solution.matches + shift
        )


def _is_blank(frame: Floats, image: Image) -> bool:
    """Flat, or a wall with a few grey levels of noise, which normalising would make look solid."""
    deviation, level = float(frame.std(dtype=float)), abs(float(frame.mean(dtype=float)))
    is_faint = image.dtype.kind in "iu" and deviation < min(_NOISE_LEVELS, 0.03 * level)
    return is_faint or deviation <= 1e-7 * level


def _candidate_points(
    frame: Floats, centres: Floats, radius: float, step: int | None
) -> tuple[Floats, Floats]:
    points: Floats
    if step is None:
        points = patch_costs.edges(frame)[None].astype(float)
    else:
        steps = step * np.arange(-np.ceil(radius / step), np.ceil(radius / step) + 1)
        points = to_points(
            to_complex(on_lattice(centres))[:, None] + (steps + 1j * steps[:, None]).ravel()
        )
    return points[..., 0].astype(np.float32), points[..., 1].astype(np.float32)


def _is_inside(image: Image, points: Complexes) -> NDArray[np.bool_]:
    height, width = image.shape[:2]
    x, y = points.real, points.imag
    return np.asarray((x > -1) & (x < width) & (y > -1) & (y < height))
