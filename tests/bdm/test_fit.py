import numpy as np
import pytest

import shapefit as sf
from shapefit.evaluation.report import point_errors
from shapefit.shape.procrustes import extent
from support import LUMA, transformed


def error(points, truth):
    return point_errors(points, truth)[0]


def test_unseen_figures_are_fitted_from_boxes_and_starts(model, unseen):
    assert sf.evaluate(model, unseen).mean_error < 1.5
    starts = unseen.shapes + np.random.default_rng(0).normal(0, 3, (len(unseen), 1, 2))
    assert sf.evaluate(model, unseen, starts=starts).mean_error < 1.2


def test_true_shapes_score_above_displaced_ones(model, unseen):
    pairs = list(zip(unseen.images, unseen.shapes, strict=True))
    assert np.median([model.score(image, shape) for image, shape in pairs]) > 0
    assert max(model.score(image, shape + 4) for image, shape in pairs) < 0


@pytest.mark.parametrize("scale", [0.5, 1.8, 3, 4.2, 9])
def test_any_scale_is_fitted_from_a_box(model, unseen, scale):
    errors = []
    for image, shape in zip(unseen.images[:7], unseen.shapes, strict=False):
        picture, truth = transformed(image, shape, scale, int(160 * scale))
        errors.append(error(model.fit(picture, box=extent(truth) + 2 * scale).points, truth))
    assert np.median(errors) < 1.5


@pytest.mark.parametrize("angle", [0.7, 3.1, -1.6])
def test_any_rotation_is_fitted_from_a_start(model, unseen, angle):
    picture, truth = transformed(unseen.images[0], unseen.shapes[0], np.exp(1j * angle), 170)
    assert error(model.fit(picture, start=truth + 3).points, truth) < 1.5


FORMS = {
    "rgb": lambda grey: np.dstack([grey] * 3),
    "rgba": lambda grey: np.dstack([grey] * 3 + [255 - grey]),
    "one channel": lambda grey: grey[..., None],
    "12 bits": lambda grey: grey.astype(np.uint16) * 16,
    "0 to 1": lambda grey: (grey / 255).astype(np.float32),
    "tiny floats": lambda grey: grey * 1e-25,
    "huge floats": lambda grey: grey * 1e30,
    "offset": lambda grey: grey - 1000.0,
    "fortran": np.asfortranarray,
    "read-only": lambda grey: np.broadcast_to(grey, grey.shape),
    "lists": lambda grey: grey.tolist(),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_a_picture_gives_the_same_fit(model, unseen, form):
    for image, box in zip(unseen.images, unseen.boxes[:, 0], strict=True):
        grey = np.round(image @ LUMA).astype(np.uint8)
        expected = model.fit(grey, box=box).points
        assert abs(model.fit(FORMS[form](grey), box=box).points - expected).max() < 0.05


def test_only_the_region_of_the_object_is_read(model, unseen):
    picture, truth = transformed(unseen.images[0], unseen.shapes[0], 1, 200)
    photo = np.full((2000, 3000), np.nan)
    photo[1000:1200, 2000:2200] = picture
    offset = np.array([2000, 1000])
    in_photo = model.fit(photo, box=extent(truth + offset)).points
    assert np.allclose(in_photo - offset, model.fit(picture, box=extent(truth)).points, atol=0.02)


def test_an_object_partly_outside_the_image_is_fitted(model, unseen):
    errors = []
    for image, shape, box in zip(unseen.images, unseen.shapes, unseen.boxes[:, 0], strict=True):
        bottom = int(shape[:, 1].max() - 15)
        points = model.fit(image[:bottom], box=box).points
        assert points[:, 1].max() > bottom
        errors.append(error(points, shape))
    assert np.median(errors) < 2.5


def test_the_trace_runs_from_the_start_to_the_fit(model, unseen):
    image, start = unseen.images[0], unseen.shapes[0] + 3
    plain, traced = model.fit(image, start=start), model.fit(image, start=start, trace=True)
    assert plain.iterates is None
    assert (plain.found, plain.names) == (True, unseen.names)
    assert traced.iterates.shape == (plain.iterations + 1, 14, 2)
    assert np.array_equal(traced.iterates[-1], plain.points)
    assert abs(traced.iterates[0] - start).max() < 1.5
    assert traced.scores[0] == pytest.approx(model.score(image, start))
    assert traced.scores[0] < traced.scores[-1] == plain.score


BOX = (30, 20, 80, 140)


@pytest.mark.parametrize(
    ("image", "kind", "message"),
    [
        (np.zeros((0, 0)), ValueError, r"shape \(0, 0\)"),
        (np.zeros((5, 300)), ValueError, "from 8 to"),
        (np.zeros(99), ValueError, r"must be \(height, width\)"),
        (np.zeros((3, 160, 112)), ValueError, "1 to 4 channels"),
        (np.zeros((1, 160, 112, 3)), ValueError, r"shape \(1, 160, 112, 3\)"),
        (np.full((160, 112), np.nan), ValueError, "not finite"),
        (np.where(np.eye(160), np.inf, 0), ValueError, "not finite"),
        (np.zeros((160, 112), complex), TypeError, "complex128"),
        (None, TypeError, "NoneType"),
        ("nowhere.png", FileNotFoundError, r"nowhere\.png"),
    ],
)
def test_bad_images_are_refused(model, image, kind, message):
    with pytest.raises(kind, match=message):
        model.fit(image, box=BOX)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either a box or a start"),
        ({"box": BOX, "start": np.ones((14, 2))}, "either a box or a start"),
        ({"box": (80, 20, 30, 140)}, "inverted"),
        ({"box": (30, 20, 80, np.nan)}, "not finite"),
        ({"box": (130, 20, 180, 140)}, "outside the image of 112 x 160"),
        ({"box": (30, -99, 80, -1)}, "outside"),
        ({"box": (0.2, 0.1, 0.7, 0.9)}, "too small"),
        ({"box": (-1e300, 0, 1e300, 9)}, "times as large"),
        ({"box": (1, 2, 3)}, r"shape \(3,\)"),
        ({"start": np.eye(13, 2) * 50}, "13 landmarks, but the model has 14"),
        ({"start": np.ones((2, 14))}, r"\(points, 2\)"),
        ({"start": np.full((14, 2), np.nan)}, "not finite"),
        ({"start": np.ones((14, 2))}, "too small"),
        ({"start": np.eye(14, 2) * 50 + 999}, "outside"),
    ],
)
def test_bad_boxes_and_starts_are_refused(model, unseen, arguments, message):
    with pytest.raises(ValueError, match=message):
        model.fit(unseen.images[0], **arguments)


def test_wild_input_gives_finite_points_or_a_clear_error(model):
    rng = np.random.default_rng(0)
    fitted = 0
    for _ in range(400):
        image = rng.random(rng.integers(8, 300, 2)) * rng.integers(2)
        start = rng.normal(size=(14, 2)) * 10 ** rng.uniform(0, 3.5, 2) + rng.normal(0, 50, 2)
        fits = [model.fit_many(image, starts=[start])[0], model.fit_many(image, [extent(start)])[0]]
        for fit in fits:
            assert np.isfinite(fit.points).all() if fit.found else fit.error.startswith("the ")
            fitted += fit.found
    assert fitted > 300
