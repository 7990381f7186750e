"""From a dataset to the parts of an Aligner."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from shapefit._checks import check_range
from shapefit._types import Ints
from shapefit.aligner import scoring, steps
from shapefit.aligner.calibration import calibrate
from shapefit.aligner.chooser import learn_choosers
from shapefit.aligner.finder import learn_finder
from shapefit.aligner.parts import Calibration, Cascade, Level, Parts, Validation
from shapefit.aligner.samples import mirrored
from shapefit.aligner.settings import AlignerSettings
from shapefit.aligner.suspects import warn_of_suspects
from shapefit.aligner.symmetry import find_mirror
from shapefit.aligner.trials import Trials
from shapefit.aligner.workshop import Workshop, set_up
from shapefit.data.dataset import Dataset, LabelWarning
from shapefit.shape.hands import reflected_shapes
from shapefit.shape.model import ShapeModel
from shapefit.shape.procrustes import to_points
from shapefit.training.regions import read_regions
from shapefit.training.shapes import prepare_shapes, require_shapes

_MOST_LANDMARKS = 1000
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

    check_range("the number of landmarks", data.shapes.shape[1], 3, _MOST_LANDMARKS)
    rng = np.random.default_rng(seed)
    require_shapes(data)
    flipped = reflected_shapes(data.shapes).astype(int)
    shapes = prepare_shapes(_one_handed(data, flipped), use_mirror=True)
    model = ShapeModel.train(shapes.examples, size=1)
    regions = read_regions(data, shapes.hands[0], flipped, rng, threads, advance)
    if not any(region.pixels.any() for region in regions.plain):
        raise ValueError("the training images are blank where their shapes lie")
    shop = set_up(data, shapes, model, regions, bool(flipped.any()), settings, rng)
    shop = replace(shop, threads=threads, advance=advance_step)
    mirror = find_mirror(shop) if data.mirror is None else data.mirror.astype(np.int32)
    if mirror is not None:
        objects = shop.objects + mirrored(shop.objects, mirror)
        shop = replace(shop, objects=objects, two_handed=False)

    levels = steps.learn_levels(shop)
    judged = partial(_judged, levels=levels, mirror=mirror, tolerance=settings.tolerance)
    cascade, validation, trials = judged(replace(shop, advance=advance))
    # Trying both hands must put more fits right than it puts wrong.
    if shop.is_reflected(trials.shapes).mean() > flipped.mean() / 2:
        cascade, validation, trials = judged(replace(shop, two_handed=False, advance=lambda: None))
    advance_step()
    finder = learn_finder(shop, regions, shapes.hands[0], seed)
    advance_step()
    if flipped.any() and not cascade.two_handed:
        _warn_of_swapped_sides(data, np.flatnonzero(flipped))
    warn_of_suspects(data, shop.mean, trials)
    return Parts(model, cascade, finder, validation)


def _judged(
    shop: Workshop,
    levels: tuple[list[tuple[Level, ...]], int],
    mirror: Ints | None,
    tolerance: float | None,
) -> tuple[Cascade, Validation, Trials]:
    """Adds the chooser and the judge. Also returns the held-out fits from the training boxes."""
    by_fold, usual_levels = levels
    judged = by_fold[-1][steps.JUDGED_LEVELS - 1]
    learned = zip(by_fold, learn_choosers(shop), scoring.learn_looks(shop, judged), strict=True)
    cascades = [
        Cascade(
            mean=to_points(shop.mean),
            placements=to_points(shop.placements),
            two_handed=shop.two_handed,
            mirror=mirror,
            chooser=chooser,
            levels=some,
            judged_levels=steps.JUDGED_LEVELS,
            usual_levels=usual_levels,
            score=None,
            looks=looks,
            calibration=Calibration.certain(len(shop.mean)),
        )
        for some, chooser, looks in learned
    ]
    scores = scoring.learn_scores(shop, [one.compile() for one in cascades[:-1]], judged.layout)
    cascades = [replace(one, score=score) for one, score in zip(cascades, scores, strict=True)]
    calibration, validation, trials = calibrate(shop, cascades[:-1], tolerance)
    return replace(cascades[-1], calibration=calibration), validation, trials


def _warn_of_swapped_sides(data: Dataset, samples: Ints) -> None:
    named = ", ".join(data.label(sample) for sample in samples[:5]) + ", ..." * (len(samples) > 5)
    warnings.warn(
        f"{len(samples)} of {len(data)} shapes are reflections of the others, but their pictures "
        "do not show it. Their left and right are probably swapped; fits follow the others: "
        + named,
        LabelWarning,
        stacklevel=5,  # the caller of Aligner.train
    )


def _one_handed(data: Dataset, flipped: Ints) -> Dataset:
    """The labels of the flipped samples, with x negated. Their images are left as they are."""
    signs = np.where(flipped[:, None, None], [-1, 1], 1)
    boxes = data.boxes
    if boxes is not None:
        boxes = np.where(flipped[:, None, None], boxes[..., [2, 1, 0, 3]] * [-1, 1, -1, 1], boxes)
    return Dataset(data.images, signs * data.shapes, boxes, data.mirror)
