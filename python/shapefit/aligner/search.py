"""A fit from nothing: an LPSM proposes poses, and the cascade tries them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from shapefit import _core
from shapefit._types import Complexes, Floats, Image
from shapefit.aligner.parts import VERIFY, Parts
from shapefit.lpsm.fitting import Fitter
from shapefit.lpsm.parts import ROTATION_STEP
from shapefit.lpsm.search import SIZE_STEP, SearchRange
from shapefit.results import NotFound
from shapefit.shape.procrustes import poses, to_complex, to_points

_LIKELIEST, _MOST_TRIED = 2, 32  # of one sweep's places
_PROGRAMS = 2


@dataclass(frozen=True)
class _Proposal:
    cost: float
    flipped: bool
    anchors: Complexes  # in the image, or in its left-right flip


class Search:
    def __init__(self, parts: Parts, cascade: _core.AlignerModel) -> None:
        self._parts, self._cascade = parts, cascade
        self._lpsm = parts.finder.parts
        self._fitter = Fitter(self._lpsm)
        if self._fitter.first_pass is None:
            raise ValueError("the search's LPSM has no first pass")
        self._first_pass = self._fitter.first_pass
        self._mean = to_complex(parts.cascade.mean)
        self._mean_anchors = parts.finder.anchors.on(self._mean)

    def find(self, image: Image, scope: SearchRange) -> Floats:
        """The shape of the likeliest object, roughly fitted. Raises NotFound."""
        calibration = self._parts.cascade.calibration
        best, presence, highest = None, 0.0, -np.inf
        least_score = -np.inf if scope.min_score is None else scope.min_score
        for starts in self._starts(image, scope):
            tried = self._cascade.fit_many([image] * len(starts), starts, False, VERIFY, 1)
            scores = np.where(tried.presence > 0, tried.scores, -np.inf)
            presences = tried.presence * (scores >= least_score)
            highest = scores.max(initial=highest)
            if presences.max(initial=0) > presence:
                best, presence = tried.points[presences.argmax()], presences.max()
            if presence >= calibration.sure_presence:
                break
        if highest == -np.inf:
            raise NotFound("no object was found: the image is blank where it was searched")
        if best is None or (scope.min_score is None and presence < calibration.least_presence):
            cause = f"the best score, {highest:.2f}, is under min_score, {least_score:.2f}"
            if best is not None:
                cause = (
                    f"the likeliest place has a chance of {presence:.2f}, "
                    f"under {calibration.least_presence:.2f}"
                )
            smallest, largest = scope.sizes_in(self._lpsm, image)
            raise NotFound(
                f"no object was found: {cause}; "
                f"sizes of {smallest:.0f} to {largest:.0f} px were searched"
            )
        return np.asarray(best)

    def _starts(self, image: Image, scope: SearchRange) -> Iterator[list[Floats]]:
        """Batches of starts. The cheap and likely come first, so the rest are seldom needed."""
        views = [image, image[:, ::-1]][: 1 + self._parts.cascade.two_handed]
        mean = to_complex(self._lpsm.shape_model.mean)
        seen: list[_Proposal] = []
        by_view = [self._ranges(image, scope, bool(flipped)) for flipped in range(len(views))]
        for ranges in zip(*by_view, strict=True):
            proposals = [
                _Proposal(cost, bool(flipped), turn * mean + centre)
                for flipped, (view, (sizes, steps)) in enumerate(zip(views, ranges, strict=True))
                if steps
                for cost, turn, centre in self._first_pass.search_image(view, sizes, steps)
                if np.isfinite(cost)
            ]
            proposals.sort(key=lambda proposal: proposal.cost)
            for some in (proposals[:_LIKELIEST], proposals[_LIKELIEST:_MOST_TRIED]):
                yield [self._start(image, one.flipped, one.anchors) for one in some]
            seen += proposals
        # The sweep is nearly rigid. For an unusual shape, the linear program finds the pose better.
        for one in sorted(seen, key=lambda proposal: proposal.cost)[:_PROGRAMS]:
            with suppress(NotFound, ValueError):
                fit = self._fitter.fit(views[one.flipped], None, to_points(one.anchors), scope)
                yield [self._start(image, one.flipped, to_complex(fit.points))]

    def _ranges(
        self, image: Image, scope: SearchRange, flipped: bool
    ) -> list[tuple[Floats, list[int]]]:
        """Sizes and rotations like the training objects', then the others."""
        sizes = self._first_pass.sizes(image, scope)
        # The object has its usual size in pixels, or else its usual share of the picture.
        ratio = np.hypot(*image.shape[:2]) / self._lpsm.image_diagonal
        expected = self._parts.finder.usual_size * np.array([[1], [ratio]])
        usual = abs(np.log(sizes / expected)).min(axis=0) < np.log(SIZE_STEP)
        # A caller's rotations are as the image shows them, and a flip reverses them.
        steps = [-step if flipped and scope.rotations_given else step for step in scope.steps]
        turns = to_complex(self._parts.cascade.placements)[:, 0]
        trained = [
            step
            for step in steps
            if abs(np.angle(turns / np.exp(1j * ROTATION_STEP * step))).min() < ROTATION_STEP / 2
        ]
        others = [step for step in steps if step not in trained]
        return [(sizes[usual], trained), (sizes[usual], others), (sizes[~usual], steps)]

    def _start(self, image: Image, flipped: bool, anchors: Complexes) -> Floats:
        turn, shift = poses(self._mean_anchors, anchors)
        shape = turn * self._mean + shift
        return to_points(image.shape[1] - 1 - shape.conj() if flipped else shape)
