import os
from pathlib import Path

import pytest

import shapefit as sf


@pytest.fixture(scope="session")
def figures():
    return sf.walking_figures(80, seed=1)


@pytest.fixture(scope="session")
def unseen(figures):
    return figures[60:]


@pytest.fixture(scope="session")
def model(figures):
    return sf.BDM.train(figures[:60])


@pytest.fixture(scope="session")
def model_path(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "figures.shapefit"
    model.save(path)
    return path


@pytest.fixture(scope="session")
def aligner():
    return sf.Aligner.train(sf.walking_figures(70, seed=2))


@pytest.fixture(scope="session")
def aligner_path(aligner, tmp_path_factory):
    path = tmp_path_factory.mktemp("aligner") / "figures.shapefit"
    aligner.save(path)
    return path


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("SHAPEFIT_DATA"):
        pytest.skip("set SHAPEFIT_DATA to the folder of benchmark data")
    return Path(os.environ["SHAPEFIT_DATA"])
