import cv2
import numpy as np
import pytest
from scipy import ndimage

from shapefit import _core
from support import LUMA, texture


def frame_points(turn, shift, width, height):
    return turn * (np.arange(width) + 1j * np.arange(height)[:, None]) + shift


@pytest.mark.parametrize("seed", range(12))
def test_equals_bilinear_interpolation_with_a_repeated_edge(seed):
    rng = np.random.default_rng(seed)
    image = rng.random(rng.integers(8, 90, 2))
    turn = rng.uniform(0.2, 1.5) * np.exp(1j * rng.uniform(0, 7))
    shift = complex(*rng.uniform(-10, 70, 2))
    width, height = rng.integers(1, 200, 2)
    at = frame_points(turn, shift, width, height)
    expected = ndimage.map_coordinates(image, [at.imag, at.real], order=1, mode="nearest")
    assert np.allclose(_core.resample(image, turn, shift, width, height), expected, atol=1e-4)


@pytest.mark.parametrize("factor", [2, 3])
def test_reduction_equals_opencv_area_average(factor):
    image = np.random.default_rng(0).random((40 * factor, 30 * factor), dtype=np.float32)
    reduced = _core.resample(image, factor, (factor - 1) / 2 * (1 + 1j), 30, 40)
    assert np.allclose(
        reduced, cv2.resize(image, (30, 40), interpolation=cv2.INTER_AREA), atol=1e-5
    )


@pytest.mark.parametrize("scale", [1.7, 2.5, 3.3, 4, 5, 6.2, 7, 8, 11, 16.5])
def test_reduction_moves_nothing(scale):
    rows, columns = np.mgrid[:700, :800]
    turn, shift = scale * np.exp(0.3j), 250.3 + 40.6j
    at = frame_points(turn, shift, 24, 24)
    assert np.allclose(_core.resample(columns, turn, shift, 24, 24), at.real, atol=2e-3)
    assert np.allclose(_core.resample(rows, turn, shift, 24, 24), at.imag, atol=2e-3)


def unaligned(image):
    raw = np.frombuffer(b"\0" + image.tobytes(), image.dtype, offset=1)
    return raw.reshape(image.shape)


LAYOUTS = {
    "packed": lambda image: image,
    "rgba": lambda image: np.dstack([image, image[..., :1]]),
    "reversed bgr": lambda image: image[..., ::-1].copy()[..., ::-1],
    "planar": lambda image: image.transpose(2, 0, 1).copy().transpose(1, 2, 0),
    "fortran": np.asfortranarray,
    "flipped": lambda image: image[::-1, ::-1].copy()[::-1, ::-1],
    "sparse": lambda image: image.repeat(2, axis=1)[:, ::2],
    "unaligned": unaligned,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", ["u1", "u2", "f4", "f8", "i2", "i4", "i8", ">u2", "f2"])
def test_every_layout_and_type_gives_the_luma(layout, dtype):
    image = np.round(255 * texture((90, 101, 3))).astype(dtype)
    for scale in (1, 2.1, 3, 4, 6, 7, 9, 12):
        expected = _core.resample(image.astype(float) @ LUMA, scale, 3 + 2j, 37, 29)
        actual = _core.resample(LAYOUTS[layout](image), scale, 3 + 2j, 37, 29)
        assert np.allclose(actual, expected, atol=5e-3)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("step", [1, 2, -1, -3])
def test_bytes_are_reduced_as_floats_are(channels, step):
    image = np.random.default_rng(channels).integers(256, size=(40, 700, channels), dtype=np.uint8)
    for scale in range(1, 17):
        for view in (image[::step, ::step], image[::-step, ::step, ::-1]):
            frame = (scale, 0, view.shape[1] // scale, 6)
            expected = _core.resample(view.astype(np.float32), *frame)
            assert np.allclose(_core.resample(view, *frame), expected, atol=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_an_image_turned_by_its_strides_is_read_as_its_copy_is(seed):
    rng = np.random.default_rng(seed)
    image = rng.integers(256, size=(*rng.integers(8, 900, 2), rng.integers(1, 5)), dtype=np.uint8)
    for view in (np.rot90(image), np.rot90(image, -1), np.broadcast_to(image[0], image.shape)):
        for scale in (1, 2, 3, 6):
            frame = (scale, 0, *(max(1, side // scale) for side in view.shape[1::-1]))
            assert np.array_equal(_core.resample(view, *frame), _core.resample(view.copy(), *frame))


@pytest.mark.parametrize("scale", [1e-6, 3, 5, 50, 1e6])
@pytest.mark.parametrize("shift", [0, -1e9, 1e9 + 1e9j])
def test_extreme_frames_stay_inside_a_tiny_image(scale, shift):
    surroundings = np.full((30, 30), np.nan)
    surroundings[10:18, 10:19] = 7
    assert np.allclose(_core.resample(surroundings[10:18, 10:19], scale, shift, 20, 20), 7)
