"""From a dataset to the parts of an Aligner."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from shapefit._blas import single_threaded_blas
from shapefit._checks import check_range
from shapefit._types import Complexes, Ints
from shapefit.aligner import scoring, steps
from shapefit.aligner.calibration import calibrate
from shapefit.aligner.chooser import learn_choosers
from shapefit.aligner.finder import learn_finder
from shapefit.aligner.parts import Calibration, Cascade, Parts
from shapefit.aligner.samples import Samples, Workshop, assign_folds, mirrored, samples_of
from shapefit.aligner.settings import AlignerSettings
from shapefit.aligner.symmetry import find_mirror
from shapefit.data.dataset import Dataset
from shapefit.shape.hands import reflected_shapes
from shapefit.shape.model import ShapeModel
from shapefit.shape.placement import learn_placements, start_rotations
from shapefit.shape.procrustes import check_shapes, diagonal, to_complex, to_points
from shapefit.training.decoys import decoys
from shapefit.training.regions import Regions, read_regions
from shapefit.training.shapes import TrainingShapes, prepare_shapes, require_shapes

MAX_LANDMARKS = 1000
_SAMPLES = (4000, 16_000)
_SAMPLES_PER_SHAPE = 8
_MOST_BLOCKS = 1_200_000  # at one step; this bounds the memory
_DECOYS, _DECOY_SIDE = 60, 260
# Reading an image is a unit of work, and so is a round of boosting. A step is many.
_STEP_UNITS = 60


def work_units(data: Dataset, settings: AlignerSettings) -> int:
    """How often `train` calls ``advance``."""
    return len(data) + scoring.ROUNDS + _STEP_UNITS * (steps.WORK_UNITS + 2)


def train(
    data: Dataset, settings: AlignerSettings, seed: int, threads: int, advance: Callable[[], object]
) -> Parts:
    def advance_step() -> None:
        for _ in range(_STEP_UNITS):
            advance()

    check_range("the number of landmarks", data.shapes.shape[1], 3, MAX_LANDMARKS)
    rng = np.random.default_rng(seed)
    with single_threaded_blas():
        require_shapes(data)
        check_shapes(data.shapes)
        flipped = reflected_shapes(data.shapes).astype(int)
        shapes = prepare_shapes(_one_handed(data, flipped), use_mirror=True)
        model = ShapeModel.train(shapes.examples, size=1)
        regions = read_regions(data, shapes.hands[0], flipped, rng, threads, advance)
        if not any(region.pixels.any() for region in regions.plain):
            raise ValueError("the training images are blank where their shapes lie")
        shop = _workshop(data, shapes, model, regions, bool(flipped.any()), settings, rng)
        shop = replace(shop, threads=threads, advance=advance_step)
        mirror = find_mirror(shop) if data.mirror is None else data.mirror.astype(np.int32)
        if mirror is not None:
            # A symmetric object has no hands: its reflections were only labelled the other way.
            objects = shop.objects + mirrored(shop.objects, mirror)
            shop = replace(shop, objects=objects, two_handed=False)

        all_levels, usual_levels = steps.learn_levels(shop)
        judged = all_levels[-1][steps.JUDGED_LEVELS - 1]
        by_fold = zip(
            all_levels, learn_choosers(shop), scoring.learn_looks(shop, judged), strict=True
        )
        cascades = [
            Cascade(
                mean=model.mean,
                placements=to_points(shop.placements),
                two_handed=shop.two_handed,
                mirror=mirror,
                chooser=chooser,
                levels=levels,
                judged_levels=steps.JUDGED_LEVELS,
                usual_levels=usual_levels,
                score=None,
                looks=looks,
                calibration=Calibration.certain(len(model.mean)),
            )
            for levels, chooser, looks in by_fold
        ]
        scores = scoring.learn_scores(
            replace(shop, advance=advance),
            [cascade.compile() for cascade in cascades[:-1]],
            judged.layout,
        )
        cascades = [replace(c, score=score) for c, score in zip(cascades, scores, strict=True)]
        calibration, validation = calibrate(shop, cascades[:-1], settings.tolerance)
        advance_step()
        finder = learn_finder(shop, regions, shapes.hands[0], seed)
        advance_step()
    return Parts(model, replace(cascades[-1], calibration=calibration), finder, validation)


def _one_handed(data: Dataset, flipped: Ints) -> Dataset:
    """The labels of the flipped samples, with x negated. Their images are left as they are."""
    signs = np.where(flipped[:, None, None], [-1, 1], 1)
    boxes = data.boxes
    if boxes is not None:
        boxes = np.where(flipped[:, None, None], boxes[..., [2, 1, 0, 3]] * [-1, 1, -1, 1], boxes)
    return Dataset(data.images, signs * data.shapes, boxes, data.mirror)


def _workshop(
    data: Dataset,
    shapes: TrainingShapes,
    model: ShapeModel,
    regions: Regions,
    two_handed: bool,
    settings: AlignerSettings,
    rng: np.random.Generator,
) -> Workshop:
    labels = (shapes.hands[0], ~np.isnan(data.shapes[..., 0]), assign_folds(data.groups))
    near = regions.plain + regions.cluttered
    plain = samples_of(regions.plain, 0, *labels)
    # Half of the samples see clutter beyond the border, where there is a border.
    bordered = np.array([region.sample for region in regions.cluttered], dtype=int)
    objects = samples_of(near, 0, *labels) + plain[np.setdiff1d(np.arange(len(data)), bordered)]

    owners, columns = np.nonzero(~np.isnan(shapes.boxes[..., 0]))
    corners = shapes.boxes[owners, columns].reshape(-1, 2, 2)
    if data.boxes is None:  # Nobody draws the exact extent.
        corners = corners + np.diff(corners, axis=1) * rng.normal(0, 0.03, corners.shape)
        corners += 0.005 * diagonal(corners)[:, None, None] * [[-1], [1]]
    boxes = [regions.plain[owner].place(box) for owner, box in zip(owners, corners, strict=True)]

    images = [region.pixels for region in near + regions.backdrops]
    backdrops = samples_of(regions.backdrops, len(near), *labels)
    backdrops += _nothing(len(images), to_complex(model.mean))
    images += decoys([region.pixels for region in regions.plain], _DECOYS, _DECOY_SIDE, rng)

    rotations, rotation_error = start_rotations(model.mean, shapes.hands[0])
    anchors = min(len(model.mean), steps.MOST_ANCHORS)
    count = min(_SAMPLES_PER_SHAPE * len(data), _SAMPLES[1], _MOST_BLOCKS // anchors)
    return Workshop(
        images=images,
        mean=to_complex(model.mean),
        objects=objects,
        boxed=plain[owners],
        boxes=to_points(np.array(boxes)).reshape(-1, 4),
        backdrops=backdrops,
        placements=learn_placements(model.mean, shapes.hands[0], shapes.boxes, rotations),
        two_handed=two_handed,
        # The chooser sometimes picks a neighbour of the right rotation.
        rotation_error=max(rotation_error, 0.22 * (len(rotations) > 1)),
        group_count=int(data.groups.max()) + 1,
        count=settings.samples or max(count, _SAMPLES[0]),
        rng=rng,
        threads=1,
        advance=lambda: None,
    )


def _nothing(first: int, mean: Complexes) -> Samples:
    """For images of clutter: an object far outside, in no fold."""
    truths = np.tile(0.45 * _DECOY_SIDE * mean - 1e4, (_DECOYS, 1))
    zeros = np.zeros(_DECOYS, int)
    return Samples(first + np.arange(_DECOYS), zeros, zeros - 1, truths, truths != 0)
