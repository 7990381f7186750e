import numpy as np
import pytest

import shapefit as sf
from support import PlainHog, central_differences, quick_settings, relative_error, texture


@pytest.fixture(scope="module", params=[(8, 2, 3, 1), (9, 1, 2, 2), (8, 2, 2, 3)])
def small_model(request, figures):
    bins, pitch, cells, stride = request.param
    stage = sf.StageSettings(classifiers=21, candidates=4, cells=cells, stride=stride)
    return sf.BDM.train(
        figures[:20], settings=quick_settings(bins=bins, pitch=pitch, stages=(stage,))
    )


def frame_image(model):
    """A picture that is its own frame when the shape is the mean."""
    return texture(model.info()["frame"][::-1], blur=2)


def plain_score(model, image, parameters):
    """Equation 8, with each block the quadratic B-spline of those on the lattice."""
    stage = model._parts.stages[-1]
    features, options = stage.features, vars(model._parts.histogram)
    hog = PlainHog(image, **options)
    spacing = stage.stride * options["pitch"]
    total = 0
    centres = features.anchors + features.jacobian @ parameters
    for centre, cell, beta, threshold in zip(
        centres, features.cell_sizes, stage.betas, stage.thresholds, strict=True
    ):
        origin = features.cells * cell / 2 - 0.5
        position = (centre - origin) / spacing
        block = 0
        for node in np.round(position) + np.mgrid[-1:2, -1:2].reshape(2, -1).T:
            distance = abs(position - node)
            weights = np.where(distance < 0.5, 0.75 - distance**2, 0.5 * (1.5 - distance) ** 2)
            block = block + weights.prod() * hog.block(
                origin + spacing * node, cell, features.cells
            )
        total += 2 / np.pi * np.arctan(beta @ block - threshold)
    return stage.weight * total


def test_the_score_equals_the_plain_reference(small_model):
    image, shape_model = frame_image(small_model), small_model.shape_model
    for parameters in np.random.default_rng(0).normal(0, 8, (3, len(shape_model.bases))):
        actual = small_model.score(image, shape_model.mean, parameters)
        assert actual == pytest.approx(plain_score(small_model, image, parameters), abs=3e-3)


def test_remembered_blocks_change_no_score(small_model):
    image, mean = frame_image(small_model), small_model.shape_model.mean
    rng = np.random.default_rng(0)
    steps = rng.normal(size=(150, len(small_model.shape_model.bases))) * rng.choice(
        [1, 6], (150, 1)
    )
    walk = steps + np.roll(steps, 1, axis=0) + np.roll(steps, 2, axis=0)
    fresh = [small_model.score(image, mean, offset) for offset in walk]
    assert np.array_equal(small_model.score(image, mean, walk), fresh)


def test_the_gradient_matches_central_differences(small_model, unseen):
    rng = np.random.default_rng(0)
    for image, shape in zip(unseen.images[:8], unseen.shapes, strict=False):
        at = rng.normal(0, 2, len(small_model.shape_model.bases))
        expected = central_differences(lambda p: small_model.score(image, shape, p), at, 0.05)  # noqa: B023
        assert relative_error(small_model.gradient(image, shape, at), expected) < 1e-3


def test_a_small_step_along_the_gradient_raises_the_score(small_model, unseen):
    gains = []
    for image, shape in zip(unseen.images, unseen.shapes + 1.5, strict=True):
        stepped = small_model.shape_model.displace(shape, 2 * small_model.gradient(image, shape))
        gains.append(small_model.score(image, stepped) - small_model.score(image, shape))
    assert np.mean(np.array(gains) > 0) >= 0.9


def test_bad_offsets_are_refused(small_model, unseen):
    image, shape = unseen.images[0], unseen.shapes[0]
    with pytest.raises(ValueError, match="offsets must have shape"):
        small_model.score(image, shape, np.zeros(2))
    with pytest.raises(ValueError, match="not all finite"):
        small_model.gradient(image, shape, np.full(len(small_model.shape_model.bases), np.nan))
