import numpy as np
import pytest

import shapefit as sf


@pytest.fixture(scope="module")
def bodies(real_data):
    model = sf.BDM.train(sf.read_dataset(real_data / "bodies/train")[:100])
    return model, sf.read_dataset(real_data / "bodies/test")


@pytest.mark.parametrize(("sigma", "share"), [(0.5, 0.95), (1.0, 0.8), (1.5, 0.5)])
def test_perturbed_starts_converge(bodies, real_data, sigma, share):
    with np.load(real_data / "bodies/starts.npz") as starts:
        report = sf.evaluate(*bodies, starts=starts[f"sigma_{sigma}"])
    assert np.mean(report.rmse < 2) >= share


def test_boxes_give_a_small_error(bodies):
    assert sf.evaluate(*bodies).mean_error < 1.7
