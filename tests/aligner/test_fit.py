import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import mannwhitneyu

import shapefit as sf
from shapefit.data.synthetic import clutter
from shapefit.evaluation.report import point_errors
from support import LUMA, transformed


def error(fit, truth):
    return point_errors(fit.points, truth)[0]


@pytest.fixture
def case(unseen):
    return unseen.images[0], unseen.boxes[0, 0], unseen.shapes[0]


def test_unseen_figures_fit_as_the_validation_says(aligner):
    report = sf.evaluate(aligner, sf.walking_figures(300, seed=1))
    assert report.mean_error < 1.0
    assert 0.7 < report.mean_error / aligner.cross_validated_error < 1.2
    assert aligner.tolerance == pytest.approx(2 * aligner.info()["cross_validated_median"], 0.01)


def test_a_higher_effort_is_more_accurate(aligner):
    data = sf.walking_figures(200, seed=3)
    errors = [np.median(sf.evaluate(aligner, data, effort=effort).errors) for effort in (1, 2, 3)]
    assert max(errors[1:]) < 0.98 * errors[0]


def test_a_rougher_box_changes_little(aligner, figures):
    sides = np.tile(figures.boxes[..., 2:] - figures.boxes[..., :2], 2)
    moves = np.tile(np.random.default_rng(0).choice([-0.08, 0.08], (len(figures), 1, 2)), 2)
    rough = sf.Dataset(figures.images, figures.shapes, figures.boxes + moves * sides)
    medians = [np.median(sf.evaluate(aligner, data).errors) for data in (rough, figures)]
    assert medians[0] < 1.1 * medians[1]


@pytest.mark.parametrize("turn", [0.5, 1j, -3 + 1j, 9])
def test_a_start_may_have_any_size_and_rotation(aligner, case, turn):
    image, truth = transformed(case[0], case[2], turn, int(200 * abs(turn)))
    start = truth + abs(turn) * np.random.default_rng(0).normal(1, 2, truth.shape)
    assert error(aligner.fit(image, start=start), truth) < 2


def test_refitting_from_the_result_does_not_drift(aligner, case):
    fit = aligner.fit(*case[:2])
    for _ in range(30):
        fit = aligner.fit(case[0], start=fit.points)
    assert error(fit, case[2]) < 1.5


def test_every_form_of_a_picture_gives_the_same_fit(aligner, case):
    image, box, _ = case
    expected = aligner.fit(image, box)
    rgba = np.dstack([image, 0 * image[..., 0]])
    bgr = image[..., ::-1].copy()[..., ::-1]
    forms = [image @ LUMA / 255, image.astype(np.uint16) * 16, rgba, bgr, np.asfortranarray(image)]
    for form in forms:
        fit = aligner.fit(form, box)
        assert abs(fit.points - expected.points).max() < 0.04  # 0.02% of the diagonal
        assert fit.confidence == pytest.approx(expected.confidence, abs=0.01)


@pytest.mark.parametrize("outlier", [65535, -1e9])
def test_a_hot_pixel_does_not_hide_a_faint_object(aligner, case, outlier):
    image, box, truth = case
    faint = image @ LUMA / 4
    faint[round(box[1]) + 5, round(box[0]) + 3] = outlier
    fit = aligner.fit(faint, box)
    assert error(fit, truth) < error(aligner.fit(image, box), truth) + 0.3
    assert fit.confidence > 0.5


def test_the_confidences_are_calibrated(aligner, figures):
    rng = np.random.default_rng(0)
    boxes = figures.boxes + np.tile(rng.normal(0, (14, 20), (len(figures), 12, 2)), 2)
    report = sf.evaluate(aligner, sf.Dataset(figures.images, figures.shapes, boxes))
    chances, right = report.fits.confidences, report.errors <= aligner.tolerance
    assert 0.3 < right.mean() < 0.9
    assert mannwhitneyu(chances[right], chances[~right]).statistic > 0.9 * right.sum() * sum(~right)
    bins = (5 * chances).clip(0, 4).astype(int)
    assert abs(np.bincount(bins, chances - right)).sum() < 0.08 * len(right)
    truths = figures.shapes[report.samples]
    limits = aligner.tolerance / 100 * np.linalg.norm(np.ptp(truths, axis=1), axis=1)
    close = np.linalg.norm(report.fits.points - truths, axis=2) <= limits[:, None]
    assert report.fits.point_confidences.mean() == pytest.approx(close.mean(), abs=0.06)


def test_there_is_no_confidence_without_the_object(aligner, case):
    rng = np.random.default_rng(5)
    images = [clutter(112, 160, rng) for _ in range(20)] + [rng.random((160, 112))]
    assert aligner.fit_many(images, [case[1]] * 21).confidences.mean() < 0.05
    blank = aligner.fit(np.full((160, 112), 7), case[1], effort=3)
    assert blank.confidence == blank.point_confidence.max() == 0


@pytest.mark.parametrize("effort", [1, 3])
def test_a_trace_runs_from_the_start_to_the_result(aligner, case, effort):
    fit = aligner.fit(case[0], start=case[2] + 4, trace=True, effort=effort)
    assert len(fit.iterates) == len(fit.scores) == fit.iterations + 1
    assert np.allclose(fit.iterates[[0, -1]], [case[2] + 4, fit.points], atol=1e-3)
    assert fit.scores[-1] > fit.scores[0]


def test_a_search_finds_the_object_on_clutter(aligner, unseen):
    rng = np.random.default_rng(0)
    errors = []
    for image, shape in zip(unseen.images, unseen.shapes, strict=True):
        canvas = 255 * clutter(224, 320, rng)
        left, top = rng.integers((112, 160))
        canvas[top : top + 160, left : left + 112] = image
        errors.append(error(aligner.fit(canvas), shape + np.array([left, top])))
    assert np.mean(np.array(errors) < 2.5) >= 0.9


def test_a_search_can_be_widened(aligner, case):
    image, truth = transformed(case[0], case[2], -0.6, 200)
    assert error(aligner.fit(image, sizes=(50, 110), rotations=(-180, 180)), truth) < 2.5


def test_a_search_of_nothing_says_so(aligner):
    noise = np.random.default_rng(0).random((160, 112))
    with pytest.raises(sf.NotFound, match="blank"):
        aligner.fit(np.zeros((160, 112)))
    with pytest.raises(sf.NotFound, match=r"sizes of \d+ to \d+ px"):
        aligner.fit(noise)
    with pytest.raises(sf.NotFound, match=r"under min_score, 5\.00"):
        aligner.fit(noise, min_score=5)
    assert aligner.fit(noise, min_score=-np.inf).confidence < 0.1


def test_a_search_returns_nothing_under_the_bar_that_training_set(aligner, case):
    cascade = aligner._parts.cascade
    assert 0.5 < cascade.calibration.least_presence <= 0.9  # The clutter has limbs too.
    strict = replace(cascade, calibration=replace(cascade.calibration, least_presence=1.01))
    with pytest.raises(sf.NotFound, match=r"under 1\.01"):
        sf.Aligner(replace(aligner._parts, cascade=strict), None).fit(case[0])


def test_a_plain_wall_holds_no_object(aligner):
    rng, (y, x) = np.random.default_rng(0), np.mgrid[:160, :160] / 160
    walls = [
        np.round(200 - 40 * np.hypot(x - left, y - top) + rng.normal(0, 1, x.shape))
        for left, top in rng.random((6, 2))
    ]
    assert not aligner.fit_many(walls).found.any()


@pytest.mark.parametrize("effort", [1, 3])
def test_batches_and_threads_give_the_fits_of_single_calls(aligner, unseen, effort):
    def fit(image, box):
        return aligner.fit(image, box, effort=effort)

    for boxes in (unseen.boxes[:, 0], None):
        fits = aligner.fit_many(unseen.images, boxes, effort=effort, threads=2)
        with ThreadPoolExecutor(3) as pool:
            singles = list(pool.map(fit, unseen.images, [None] * 20 if boxes is None else boxes))
        assert np.array_equal(fits.points, [single.points for single in singles])
        assert fits[3].confidence == fits[2:5].confidences[1] == singles[3].confidence
        assert np.array_equal(fits[3].point_confidence, singles[3].point_confidence)
        assert fits[3].score == singles[3].score


def test_a_failed_item_has_no_confidence_and_the_rest_go_on(aligner, case):
    fits = aligner.fit_many([case[0], "absent.png", case[0]], [case[1], case[1], (9, 9, 1, 1)])
    assert fits.found.tolist() == [True, False, False]
    assert fits.confidences[0] > 0.5
    assert not fits.confidences[1:].any()
    assert not fits.point_confidences[1:].any()
    searched = aligner.fit_many([np.zeros((50, 50)), case[0]])
    assert searched.found.tolist() == [False, True]


def test_a_saved_or_pickled_model_is_the_same(aligner, aligner_path, case):
    for copy in (sf.load(aligner_path), pickle.loads(pickle.dumps(aligner))):
        assert copy.info() == aligner.info()
        for box in (case[1], None):
            fits = [model.fit(case[0], box, effort=2) for model in (aligner, copy)]
            assert np.array_equal(fits[0].points, fits[1].points)
            assert fits[0].confidence == fits[1].confidence


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"box": (9, 9, 50, 90), "start": np.eye(14, 2)}, "not both"),
        ({"box": (9, 9, 50, 90), "effort": 0}, "effort is 0"),
        ({"box": (9, 9, 50, 90), "effort": 1.5}, "whole number"),
        ({"box": (9, 9, 50, 90), "sizes": (9, 99)}, "for a search"),
        ({"box": (900, 9, 950, 90)}, "outside the image"),
        ({"box": (9, 9, np.nan, 90)}, "not finite"),
        ({"start": np.eye(13, 2)}, "13 landmarks"),
        ({"start": np.full((14, 2), np.nan)}, "not finite"),
        ({"sizes": (99, 9)}, "must rise"),
    ],
)
def test_bad_arguments_are_named(aligner, case, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        aligner.fit(case[0], **arguments)
