"""What every part of an Aligner's training draws on: images, samples, boxes and random starts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from shapefit import _core
from shapefit._types import Complexes, Floats, Image, Ints
from shapefit.aligner.parts import Layout
from shapefit.aligner.samples import FOLDS, Samples, assign_folds, samples_of, usable_groups
from shapefit.aligner.settings import AlignerSettings
from shapefit.data.dataset import Dataset
from shapefit.shape.model import ShapeModel
from shapefit.shape.placement import (
    box_styles,
    learn_placements,
    start_rotations,
    with_unseen_rotations,
)
from shapefit.shape.procrustes import diagonal, poses, to_complex, to_points
from shapefit.training.decoys import decoys
from shapefit.training.regions import Regions
from shapefit.training.shapes import TrainingShapes

MOST_ANCHORS = 200
_SAMPLES = (4000, 16_000)
_SAMPLES_PER_SHAPE = 8
_MOST_BLOCKS = 1_200_000  # at one step; this bounds the memory
_SEEN_ODDS = 4  # of a rotation that training showed, against one that it did not
_DECOYS, _DECOY_SIDE = 60, 260
# How much worse a start may be than those from the training boxes, as standard deviations.
_SHIFT_ERROR = 0.07  # of the object's width and height
_THINNEST = 0.35  # of the diagonal
_SCALE_ERROR = 0.09


@dataclass(frozen=True)
class Workshop:
    images: list[Image]
    mean: Complexes  # centred, with a diagonal of 1
    objects: Samples  # every region of an object, and its mirror image
    boxed: Samples  # one for each training box
    boxes: Floats
    backdrops: Samples  # wider views
    placements: Complexes  # each rotation, for one style of box after another
    rotation_count: int
    placement_weights: Ints  # how likely each is, by its style and rotation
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
        """The mean shape in each training box, at the placement that is nearest to the truth."""
        turns = poses(self.mean, self.boxed.truths)[0]
        by_style = self.placements.reshape(-1, self.rotation_count, 3)
        nearest = by_style[:, _nearest_rotations(turns, by_style[0])].transpose(1, 0, 2).tolist()
        in_boxes = np.array(
            [
                [_core.pose_in_box(style, box, self.images[region]) for style in styles]
                for region, box, styles in zip(self.boxed.regions, self.boxes, nearest, strict=True)
            ]
        )
        starts = in_boxes[..., :1] * self.mean + in_boxes[..., 1:]
        best = np.linalg.norm(starts - self.boxed.truths[:, None], axis=2).argmin(axis=1)
        return np.asarray(starts[np.arange(len(starts)), best])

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
        """The other folds. If only one is left, its samples are dealt into new ones."""

        def others(samples: Samples) -> Samples:
            kept = samples[samples.folds != fold]
            ranks = np.unique(
                kept.folds if self.fold_count > 2 else kept.owners, return_inverse=True
            )
            return replace(kept, folds=ranks[1] % FOLDS)

        boxes = self.boxes[self.boxed.folds != fold]
        return replace(self, objects=others(self.objects), boxed=others(self.boxed), boxes=boxes)

    def is_reflected(self, shapes: Complexes) -> NDArray[np.bool_]:
        """Whether the core takes each shape for one of the other hand."""
        return self.two_handed & (abs(shapes @ self.mean) > abs(shapes @ self.mean.conj()))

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


def rough_starts(shop: Workshop, samples: Samples, widening: Floats | float = 1.0) -> Complexes:
    """The mean shape, in each true pose spoilt as a box would spoil it."""
    turns, shifts = poses(shop.mean, samples.truths)
    sides = np.ptp(to_points(shop.mean), axis=0).clip(_THINNEST)
    shift_errors = np.hypot(shop.box_errors[0] * np.sqrt(2), _SHIFT_ERROR) * sides
    scale_error = np.hypot(shop.box_errors[1], _SCALE_ERROR)
    spoil = shop.noise(len(samples), scale_error, np.hypot(shop.rotation_error, 0.05))
    move = shop.noise(len(samples), *shift_errors)
    return np.asarray(turns * (np.exp(widening * spoil) * shop.mean + widening * move) + shifts)


def set_up(
    data: Dataset,
    shapes: TrainingShapes,
    model: ShapeModel,
    regions: Regions,
    two_handed: bool,
    settings: AlignerSettings,
    rng: np.random.Generator,
) -> Workshop:
    groups = usable_groups(data.groups)
    labels = (shapes.hands[0], ~np.isnan(data.shapes[..., 0]), assign_folds(groups))
    near = regions.plain + regions.cluttered
    plain = samples_of(regions.plain, 0, *labels)
    # Half of the samples see clutter beyond the border, where there is a border.
    bordered = np.array([region.sample for region in regions.cluttered], dtype=int)
    objects = samples_of(near, 0, *labels) + plain[np.setdiff1d(np.arange(len(data)), bordered)]

    rotations, rotation_error = start_rotations(model.mean, shapes.hands[0])
    rotations, seen = with_unseen_rotations(rotations)
    styles = box_styles(model.mean, shapes.hands[0], shapes.boxes)
    widths = np.array(list(map(len, styles)))
    placements = np.vstack(
        [
            learn_placements(model.mean, shapes.hands[0], shapes.boxes[:, columns], rotations)
            for columns in styles
        ]
    )
    owners, corners = _boxes(
        shapes, data.boxes is not None, to_complex(model.mean), placements, rng
    )
    boxes = [regions.plain[owner].place(box) for owner, box in zip(owners, corners, strict=True)]

    images = [region.pixels for region in near + regions.backdrops]
    backdrops = samples_of(regions.backdrops, len(near), *labels)
    backdrops += _nothing(len(images), to_complex(model.mean))
    images += decoys([region.pixels for region in regions.plain], _DECOYS, _DECOY_SIDE, rng)

    anchors = min(len(model.mean), MOST_ANCHORS)
    count = min(_SAMPLES_PER_SHAPE * len(data), _SAMPLES[1], _MOST_BLOCKS // anchors)
    return Workshop(
        images=images,
        mean=to_complex(model.mean),
        objects=objects,
        boxed=plain[owners],
        boxes=to_points(np.array(boxes)).reshape(-1, 4),
        backdrops=backdrops,
        placements=placements,
        rotation_count=len(rotations),
        placement_weights=np.outer(widths // widths.min(), np.where(seen, _SEEN_ODDS, 1)).ravel(),
        two_handed=two_handed,
        # The chooser sometimes picks a neighbour of the right rotation.
        rotation_error=max(rotation_error, 0.22 * (len(rotations) > 1)),
        group_count=int(groups.max()) + 1,
        count=settings.samples or max(count, _SAMPLES[0]),
        rng=rng,
        threads=1,
        advance=lambda: None,
    )


def _boxes(
    shapes: TrainingShapes,
    given: bool,
    mean: Complexes,
    placements: Complexes,
    rng: np.random.Generator,
) -> tuple[Ints, Floats]:
    """Each box's sample and its two corners. A sample without any gets one like the others'."""
    corners = shapes.boxes.reshape(len(shapes.boxes), -1, 2, 2).copy()
    lacking = np.asarray(np.isnan(corners).all(axis=(1, 2, 3)))
    turns, shifts = poses(mean, to_complex(shapes.hands[0][lacking]))
    _, shift, sides = placements[_nearest_rotations(turns, placements)].T[..., None]
    corners[lacking, 0] = to_points(shifts + abs(turns) * (sides * [-0.5, 0.5] - shift))
    owners, columns = np.nonzero(~np.isnan(corners[..., 0, 0]))
    corners = corners[owners, columns]
    # Nobody draws a box as exactly as these are made up.
    made_up = lacking[owners] | (not given)
    rough = corners + np.diff(corners, axis=1) * rng.normal(0, 0.03, corners.shape)
    rough += 0.005 * diagonal(corners)[:, None, None] * [[-1], [1]]
    return owners, np.where(made_up[:, None, None], rough, corners)


def _nearest_rotations(turns: Complexes, placements: Complexes) -> Ints:
    return np.asarray((turns * placements[:, 0].conj()).real.argmax(axis=1))


def _nothing(first: int, mean: Complexes) -> Samples:
    """For images of clutter: an object far outside, in no fold."""
    truths = np.tile(0.45 * _DECOY_SIDE * mean - 1e4, (_DECOYS, 1))
    zeros = np.zeros(_DECOYS, int)
    return Samples(zeros, first + np.arange(_DECOYS), zeros, zeros - 1, truths, truths != 0)
