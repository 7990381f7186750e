import cv2
import numpy as np
import pytest
from scipy import ndimage

from shapefit import _core
from support import texture


@pytest.mark.parametrize("shape", [(8, 8), (33, 47), (64, 64), (21, 130)])
def test_difference_of_gaussians_equals_scipy(shape):
    image = np.random.default_rng(0).random(shape)
    inner, outer = (ndimage.gaussian_filter(image, s, mode="nearest", truncate=3) for s in (1, 4))
    expected = (inner - outer) / np.ptp(image)
    assert np.allclose(_core.difference_of_gaussians(image, 1, 4), expected, atol=1e-5)


def as_set(pixels):
    return set(map(tuple, np.asarray(pixels).tolist()))


@pytest.mark.parametrize("shape", [(120, 97), (64, 128), (9, 300)])
def test_canny_equals_opencv(shape):
    image = (4000 * texture(shape, blur=2)).astype(np.float32).round()
    by_x, by_y = (
        cv2.Sobel(image, -1, *order, borderType=cv2.BORDER_REPLICATE) for order in [(1, 0), (0, 1)]
    )
    mean = float(np.hypot(by_x, by_y).mean())
    edges = cv2.Canny(by_x.astype("i2"), by_y.astype("i2"), 0.8 * mean, 1.6 * mean, L2gradient=True)
    expected = as_set(np.argwhere(edges)[:, ::-1])
    assert len(expected) > 200
    assert len(as_set(_core.canny(image, 0, 0.8, 1.6)) ^ expected) <= 0.005 * len(expected)


def test_canny_follows_the_contrast():
    image = texture((90, 90))
    expected = as_set(_core.canny(image, 1, 1, 2))
    assert len(as_set(_core.canny(5 + image / 100, 1, 1, 2)) ^ expected) <= 0.01 * len(expected)
    assert _core.canny(np.full((30, 30), 0.7), 1, 1, 2).shape == (0, 2)
