import numpy as np
import pytest

from shapefit.shape.hands import reflected_shapes
from shapefit.shape.procrustes import to_complex, to_points


def posed(values, rng):
    turns = np.exp(rng.normal(0, (0.3, 3), (len(values), 1, 2)) @ [1, 1j])
    return to_points(turns * values + rng.normal(0, 50, (len(values), 1)))


@pytest.mark.parametrize("share", [0, 0.05, 0.45])
@pytest.mark.parametrize("seed", range(5))
def test_reflections_are_found_at_any_pose_and_with_gaps(share, seed):
    rng = np.random.default_rng(seed)
    values = to_complex(rng.normal(0, (3, 1), (10, 2)) + rng.normal(0, 0.15, (40, 10, 2)))
    reflected = rng.permutation(40) < 40 * share
    shapes = posed(np.where(reflected[:, None], values.conj(), values), rng)
    shapes[rng.random((40, 10)) < 0.1] = np.nan
    assert np.array_equal(reflected_shapes(shapes), reflected)


@pytest.mark.parametrize("seed", range(10))
def test_a_worm_that_bends_either_way_is_not_reflected(seed):
    rng = np.random.default_rng(seed)
    along = np.linspace(-1, 1, 9)
    values = along + 1j * rng.normal(0, 0.3, (60, 1)) * along**2 + rng.normal(0, 0.01, (60, 9))
    assert not reflected_shapes(posed(values, rng)).any()
