import numpy as np
import pytest

import shapefit as sf
from support import PlainHog, central_differences, relative_error, texture


@pytest.mark.parametrize("seed", range(24))
def test_blocks_equal_the_plain_reference(seed):
    rng = np.random.default_rng(seed)
    pitch, cells = 1 + seed % 2, 1 + seed // 2 % 4
    image = texture(2 * rng.integers(8, 40, 2) + (pitch == 1), seed)
    options = {
        "bins": [8, 2, 9, 8, 5, 16, 32][seed % 7],
        "signed": bool(rng.integers(2)),
        "root": bool(rng.integers(2)),
        "epsilon": rng.choice([0, 0.5]),
        "pitch": pitch,
    }
    cell = tuple(pitch * rng.integers(3, 8, 2))
    points = rng.uniform(0, 1, (20, 2)) * (np.array(image.shape[::-1]) - 1)
    plain = PlainHog(image, **options)
    expected = [plain.block(point, cell, cells) for point in points]
    actual = sf.IntegralHistogram(image, **options).blocks(points, cell, cells)
    assert np.allclose(actual, expected, atol=3e-3)


@pytest.mark.parametrize(("bins", "pitch", "cells"), [(8, 1, 2), (9, 2, 3), (8, 2, 3)])
def test_derivatives_match_central_differences(bins, pitch, cells):
    histogram = sf.IntegralHistogram(texture((60, 50)), bins, epsilon=0.3, pitch=pitch)
    rng = np.random.default_rng(0)
    for point in rng.integers(0, 45, (20, 2)) + rng.uniform(-0.4, 0.4, (20, 2)):
        expected = central_differences(lambda at: histogram.blocks([at], 6, cells)[0], point, 0.03)
        assert relative_error(histogram.derivatives([point], 6, cells)[0], expected) < 1e-3


def test_bins_turn_from_x_towards_y():
    rows, columns = np.mgrid[:32, :32]
    for image, expected in [(columns, 0), (rows + columns, 1), (rows, 2), (-columns, 4)]:
        block = sf.IntegralHistogram(image, signed=True).blocks([(16, 16)], 4, 1)[0]
        assert np.allclose(block, np.eye(8)[expected], atol=1e-2)


def test_sums_stay_exact_where_they_wrap_around():
    tile = np.random.default_rng(0).integers(0, 2, (50, 50), dtype=np.uint8)
    histogram = sf.IntegralHistogram(np.tile(tile, (50, 50)), bins=2)
    near, far = histogram.blocks([(75, 75), (2425, 2425)], 3)
    assert np.array_equal(near, far)
    assert np.isclose(np.linalg.norm(far), 1)


def test_blank_images_and_far_points_give_zeros():
    assert not sf.IntegralHistogram(np.full((20, 20, 3), 0.3)).blocks([(9, 9)]).any()
    assert not sf.IntegralHistogram(texture((20, 20))).blocks([(-99, 5), (1e300, 1e30)]).any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda image: sf.IntegralHistogram(image, bins=1), "bins is 1"),
        (lambda image: sf.IntegralHistogram(image, bins=33), "bins is 33"),
        (lambda image: sf.IntegralHistogram(image * np.nan), "not finite"),
        (lambda image: sf.IntegralHistogram(np.broadcast_to(0.0, (20000, 20000))), "at most"),
        (lambda image: sf.IntegralHistogram(image).blocks([1, 2]), r"\(points, 2\)"),
        (lambda image: sf.IntegralHistogram(image).blocks([[1, np.nan]]), "not finite"),
        (lambda image: sf.IntegralHistogram(image).blocks([[1, 2]], 0), "width is 0"),
        (lambda image: sf.IntegralHistogram(image).blocks([[1, 2]], 4, 5), "cells is 5"),
        (lambda image: sf.IntegralHistogram(image, pitch=2).blocks([[1, 2]], 3), "multiples"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(texture((20, 20)))


@pytest.mark.parametrize(
    ("cell", "cells", "bins", "signed"),
    [((8, 8), 2, 9, False), ((5, 3), 3, 18, True), ((11, 6), 1, 2, False), ((1, 2), 4, 32, True)],
)
def test_blocks_on_whole_pixels_equal_the_plain_ones(cell, cells, bins, signed):
    image = (255 * texture((45, 67))).astype(np.uint8)
    plain, half = PlainHog(image, bins, signed), (cells * np.array(cell) - 1) / 2
    grid = sf.hog_blocks(image, None, cell, cells, bins, signed=signed)
    assert grid.shape[:2] == (45 // cell[1] - cells + 1, 67 // cell[0] - cells + 1)
    for row, column in [(0, 0), (1, 2), np.subtract(grid.shape[:2], 1)]:
        expected = plain.block(half + np.multiply((column, row), cell), cell, cells)
        assert np.allclose(grid[row, column], expected, atol=1e-3)
    for count in (12, 3000):  # Many points share their pixels' votes.
        corners = np.random.default_rng(count).integers(-8, 50, (count, 2))
        corners[:4] = (1, 1), (500, -500), (66, 44), (-1, 30)
        blocks = sf.hog_blocks(image, corners + half + 0.3, cell, cells, bins, signed=signed)
        expected = [plain.block(corner + half, cell, cells) for corner in corners[:12]]
        assert np.allclose(blocks[:12], expected, atol=1e-3)


def test_blocks_on_whole_pixels_of_odd_images():
    assert sf.hog_blocks(np.eye(9)).shape == (0, 0, 32)
    assert not sf.hog_blocks(np.ones((16, 16, 3), np.uint8)).any()
    with pytest.raises(ValueError, match="not finite"):
        sf.hog_blocks(np.full((40, 40), np.nan), [(20, 20)])
