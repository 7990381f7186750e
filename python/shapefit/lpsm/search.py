"""Which poses a fit considers, and the first pass that chooses among them."""

import cmath
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from shapefit import _core
from shapefit._checks import float_array
from shapefit._types import Complexes, Floats, Image
from shapefit.lpsm.parts import ROTATION_STEP, ROTATION_STEPS, Level, Parts
from shapefit.lpsm.refinement import PAPER_SCALES, Guess, image_corners
from shapefit.shape.procrustes import extent, to_complex, to_points

FIRST_PASS_SIZE = 72.0  # the object's diagonal in its frames
FIRST_PASS_CELL = 8
FIRST_PASS_STEP = 4
SIZE_STEP = 1.17
_HALF = 0.5 + 0.5j
_MOVE_COST = 0.05
_BOX_SIZES = (1 / SIZE_STEP, 1, SIZE_STEP)
# An image up to this many times the usual size may be a wider view at the usual scale.
_WIDEST_VIEW = 2.0
_SMALLEST_SIZE = 8.0
# The longest diagonal of a frame that holds the whole image, with and without a first pass.
_LONGEST_SWEEP = 7200
_LONGEST_PROGRAM = 2500

Place: TypeAlias = tuple[float, complex, complex]  # a cost, a turn and a centre


@dataclass(frozen=True)
class SearchRange:
    """A caller's choice of the objects' diagonals in pixels, and of rotations in steps."""

    sizes: tuple[float, float] | None
    steps: list[int]
    rotations_given: bool = False
    min_score: float | None = None

    @classmethod
    def of(
        cls, parts: Parts, sizes: ArrayLike | None, rotations: ArrayLike | None
    ) -> "SearchRange":
        steps = parts.rotations.ravel().tolist()
        if rotations is not None:
            low, high = _interval("rotations", rotations, -720, 720)
            first, last = np.round(np.deg2rad([low, high]) / ROTATION_STEP).astype(int)
            steps = list(range(first, last + 1))[:ROTATION_STEPS]
        return cls(
            None if sizes is None else _interval("sizes", sizes, _SMALLEST_SIZE, np.inf),
            steps,
            rotations is not None,
        )

    def sizes_in(self, parts: Parts, image: Image) -> tuple[float, float]:
        diagonal = float(np.hypot(*image.shape[:2]))
        least = diagonal * FIRST_PASS_SIZE / _LONGEST_SWEEP
        if parts.first_pass is None:
            least = diagonal * parts.settings.levels[0].size / _LONGEST_PROGRAM
        if self.sizes is None:
            ratio = diagonal / parts.image_diagonal
            smallest = parts.smallest * max(min(ratio, 1), ratio / _WIDEST_VIEW)
            largest = parts.largest * max(ratio, 1)
        else:
            smallest, largest = self.sizes
            if smallest < least:
                raise ValueError(
                    f"sizes starts at {smallest:g} px, but the limit for this image and model is "
                    f"{np.ceil(least):.0f} px; search crops of the image instead"
                )
        smallest = min(max(smallest, least), 2 * diagonal)
        return smallest, max(smallest, min(largest, 1.5 * diagonal))


def _interval(name: str, values: ArrayLike, lowest: float, highest: float) -> tuple[float, float]:
    low, high = float_array(name, values, 2, finite=False).tolist()
    if not lowest <= low <= high <= highest or np.isinf(low):
        raise ValueError(f"{name} is ({low}, {high}), but must rise, within {lowest} to {highest}")
    return low, high


def _spread_out(smallest: float, largest: float, factor: float) -> Floats:
    """The middles of the fewest equal ranges, each spanning ``factor`` at most."""
    count = max(1, int(np.ceil(np.log(largest / smallest) / np.log(factor))))
    return np.asarray(smallest * (largest / smallest) ** ((np.arange(count) + 0.5) / count))


def _box_poses(
    parts: Parts, image: Image, box: ArrayLike, steps: list[int]
) -> list[tuple[complex, complex]]:
    placements = to_complex(parts.placements)
    return [
        _core.pose_in_box(placements[step % ROTATION_STEPS].tolist(), box, image) for step in steps
    ]


def tiled_guesses(
    parts: Parts, image: Image, box: ArrayLike | None, scope: SearchRange
) -> list[Guess]:
    """With no first pass, frames of +-30 degrees and a factor of 2 in size cover the range."""
    left, steps = sorted(scope.steps), []
    while left:
        covered = [step for step in left if step <= left[0] + 4]
        steps.append((covered[0] + covered[-1]) // 2)
        left = left[len(covered) :]
    if box is not None:
        mean = to_complex(parts.shape_model.mean)
        return [
            Guess(turn, turn * mean + shift) for turn, shift in _box_poses(parts, image, box, steps)
        ]
    smallest, largest = scope.sizes_in(parts, image)
    sizes = _spread_out(smallest, largest, 2.0)
    half = (largest / smallest) ** (0.5 / len(sizes))
    scales = min(PAPER_SCALES[0], 1 / half), max(PAPER_SCALES[1], half)
    turns = np.outer(sizes, np.exp(1j * ROTATION_STEP * np.array(steps)))
    return [Guess(turn, None, scales) for turn in turns.ravel().tolist()]


def _reduced(image: Image, scale: float) -> tuple[Image, float]:
    """The image shrunk about its corner, and by how much. It is never enlarged."""
    if scale < 1.01:
        return image, 1.0
    height, width = (max(8, round(side / scale)) for side in image.shape[:2])
    return _core.resample(image, scale, (scale - 1) * _HALF, width, height), scale


class FirstPass:
    """Sweeps the most distinctive landmarks over the image, at each size and rotation."""

    def __init__(self, parts: Parts, level: Level) -> None:
        if level.hog is None or level.hog.cell_sizes.size != 1:
            raise ValueError("the first pass needs HOG costs of one cell size")
        self._parts = parts
        self._mean = to_complex(parts.shape_model.mean)
        self._sweep = _core.Sweep(
            level.hog.histogram.compile(),
            level.hog.cell_sizes[0],
            level.hog.weights,
            level.hog.biases,
            FIRST_PASS_SIZE * parts.shape_model.mean[level.landmarks],
            FIRST_PASS_STEP,
            _MOVE_COST,
        )

    def guesses(
        self, image: Image, box: ArrayLike | None, scope: SearchRange
    ) -> Iterator[tuple[complex, Complexes]]:
        """The best turn and shape for each size and rotation, the likeliest first."""
        if box is not None:
            yield from self.ranked(self._search_box(image, box, scope.steps))
            return
        sizes = self.sizes(image, scope)
        # A large photo most likely frames its object as the training images do. Those sizes are
        # also the cheapest to sweep, and if their best place is sure, the rest are never needed.
        ratio = np.hypot(*image.shape[:2]) / self._parts.image_diagonal
        usual = (sizes >= self._parts.smallest * ratio) | (ratio <= _WIDEST_VIEW)
        # The same goes for the usual rotation, unless the object may lie any way.
        is_upright = 0 in scope.steps and len(scope.steps) < ROTATION_STEPS // 2
        steps = [0] if is_upright else scope.steps
        found = self.search_image(image, sizes[usual], steps)
        yield from islice(self.ranked(found), 1)
        found += self.search_image(image, sizes[usual], [s for s in scope.steps if s not in steps])
        yield from self.ranked(found + self.search_image(image, sizes[~usual], scope.steps))

    def sizes(self, image: Image, scope: SearchRange) -> Floats:
        return _spread_out(*scope.sizes_in(self._parts, image), SIZE_STEP)

    def ranked(self, found: list[Place]) -> Iterator[tuple[complex, Complexes]]:
        for cost, turn, centre in sorted(found, key=lambda place: place[0]):
            if np.isfinite(cost):
                yield turn, turn * self._mean + centre

    def _search_box(self, image: Image, box: ArrayLike, steps: list[int]) -> list[Place]:
        # This margin holds the blocks, and lets the object lie a little off its box.
        x0, y0, x1, y1 = extent(to_points(self._mean)) + 0.25 * np.array([-1, -1, 1, 1])
        corners = np.array([complex(x0, y0), complex(x1, y1)])
        return [
            self._run(image, turn * factor, shift + turn * factor * corners)
            for turn, shift in _box_poses(self._parts, image, box, steps)
            for factor in _BOX_SIZES
        ]

    def search_image(self, image: Image, sizes: Floats, steps: list[int]) -> list[Place]:
        if len(sizes) == 0 or not steps:
            return []
        found = []
        # The image is read once, and all rotations of a size are taken from one reduced copy.
        base, base_scale = _reduced(image, sizes[0] / FIRST_PASS_SIZE)
        for size in sizes.tolist():
            reduced, scale = _reduced(base, size / base_scale / FIRST_PASS_SIZE)
            scale *= base_scale
            corners = image_corners(reduced)
            for step in steps:
                turn = cmath.rect(size / scale, ROTATION_STEP * step)
                cost, turn, centre = self._run(reduced, turn, corners)
                found.append((cost, turn * scale, (centre + _HALF) * scale - _HALF))
        return found

    def _run(self, image: Image, turn: complex, corners: Complexes) -> Place:
        """Sweep the frame that holds ``corners``, for an object of the pose ``turn``."""
        per_pixel = turn / FIRST_PASS_SIZE
        points = (corners / per_pixel).tolist()
        x, y = [point.real for point in points], [point.imag for point in points]
        width, height = (max(8, int(max(values) - min(values)) + 1) for values in (x, y))
        cost, centre = self._sweep.run(
            image, per_pixel, per_pixel * complex(min(x), min(y)), width, height
        )
        return cost, turn, centre
