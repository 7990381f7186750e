import numpy as np
import pytest
from scipy.interpolate import LinearNDInterpolator

import shapefit as sf
from support import central_differences


@pytest.fixture(scope="module")
def shape_model(figures):
    return sf.ShapeModel.train(figures.shapes)


def test_the_warp_equals_linear_interpolation(shape_model, figures):
    warp = sf.PiecewiseAffineWarp(shape_model.mean)
    pixels, shape = warp.pixels(), figures.shapes[0]
    assert np.allclose(warp(pixels, shape), LinearNDInterpolator(shape_model.mean, shape)(pixels))
    assert np.allclose(warp(shape_model.mean, shape), shape)


def test_the_jacobian_matches_central_differences(shape_model):
    warp = sf.PiecewiseAffineWarp(shape_model.mean)
    pixels = warp.pixels()[::37]
    at = np.random.default_rng(0).normal(0, 3, len(shape_model.bases))
    expected = central_differences(lambda p: warp(pixels, shape_model.shape(p)), at, 0.01)
    assert np.allclose(warp.jacobian(pixels, shape_model.bases), np.moveaxis(expected, 0, -1))


def test_pixels_fill_the_hull():
    warp = sf.PiecewiseAffineWarp([(-0.5, -0.5), (3.5, -0.5), (3.5, 2.5), (-0.5, 2.5)])
    assert warp.pixels().tolist() == [[x, y] for y in range(3) for x in range(4)]
    assert warp.triangles.shape == (2, 3)


def test_outside_points_and_flat_shapes_are_refused(shape_model):
    with pytest.raises(ValueError, match=r"point 0, .* is outside"):
        sf.PiecewiseAffineWarp(shape_model.mean)([(999, 0)], shape_model.mean)
    with pytest.raises(ValueError, match="one line"):
        sf.PiecewiseAffineWarp([(0, 0), (1, 1), (2, 2), (5, 5)])
