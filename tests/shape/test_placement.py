import numpy as np
import pytest

from shapefit.shape.placement import start_rotations
from shapefit.shape.procrustes import to_complex, to_points

MEAN = np.array([(-9.0, 0), (9, 0), (0, 20)])


def starts(degrees):
    shapes = to_points(np.exp(1j * np.deg2rad(degrees))[:, None] * to_complex(MEAN))
    return sorted(np.round(np.rad2deg(start_rotations(MEAN, shapes)[0])) % 360)


@pytest.mark.parametrize("count", [30, 100, 1000])
def test_objects_at_any_rotation_get_the_whole_circle(count):
    rng = np.random.default_rng(count)
    assert all(len(starts(rng.uniform(0, 360, count))) == 12 for _ in range(50))


@pytest.mark.parametrize(
    ("degrees", "expected"),
    [
        ([0] * 50 + [18, -20], [0]),
        ([0] * 500 + [90], [0]),
        ([0] * 14 + [180], [0, 180]),
        ([-175, 175, 120, 125], [120, 150, 180]),
        (range(-40, 41), [0, 30, 330]),
    ],
)
def test_starts_follow_the_rotations_seen(degrees, expected):
    assert starts(degrees) == expected
