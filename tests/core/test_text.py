import numpy as np

from shapefit import _core


def test_cells_are_written_as_python_writes_them():
    rng = np.random.default_rng(0)
    values = (rng.normal(size=2000) * 10.0 ** rng.integers(-1, 10, 2000)).round(3) + 0.0
    assert _core.csv_cells(values) == "".join(f",{value:.3f}" for value in values)


def test_cells_have_no_minus_zero_and_no_number_that_is_not_finite():
    values = np.array([-0.0004, 0.9996, np.nan, -np.inf, 1e300, -5e14])
    assert _core.csv_cells(values) == ",0.000,1.000,,,,-500000000000000.000"
