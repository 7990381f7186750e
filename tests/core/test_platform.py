import sys
from pathlib import Path

import numpy as np
import pytest

from shapefit import _core
from support import largest_difference, python

SETS = ["baseline", "avx2", "avx512"]
AVAILABLE = SETS[: SETS.index(_core.best_instruction_set()) + 1]
TESTS = Path(__file__).parents[1]


@pytest.mark.parametrize("isa", SETS)
def test_the_variable_caps_the_instruction_set(isa):
    expected = isa if isa in AVAILABLE else AVAILABLE[-1]
    assert f"\ninstruction set: {expected}\n" in python("-m", "shapefit", "info", isa=isa).stdout


def test_an_unknown_instruction_set_is_refused():
    assert "SHAPEFIT_ISA is 'mmx'" in python("-c", "import shapefit", isa="mmx").stderr


@pytest.mark.parametrize("isa", [isa for isa in AVAILABLE if isa != _core.instruction_set()])
def test_other_instruction_sets_match_the_references(isa):
    files = [
        "core/test_resample.py",
        "core/test_hog.py",
        "bdm/test_score.py",
        "bdm/test_search.py",
        "core/test_filters.py",
        "lpsm/test_costs.py",
        "aligner/test_kernels.py",
        "baselines/test_kernels.py",
    ]
    result = python("-m", "pytest", "-q", *(TESTS / file for file in files), isa=isa)
    assert result.returncode == 0, result.stdout


@pytest.fixture(params=["model_path", "aligner_path"])
def saved(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("isa", AVAILABLE)
def test_a_saved_model_fits_alike_on_every_instruction_set(isa, saved, unseen):
    images = np.repeat(unseen.images, 10, axis=0)
    boxes = unseen.boxes[:, 0].repeat(10, axis=0) + np.random.default_rng(0).normal(0, 1, (200, 4))
    assert largest_difference(saved, images, boxes, isa) < 0.1


@pytest.mark.parametrize("isa", AVAILABLE)
def test_an_aligner_gives_the_same_bits_on_every_instruction_set(isa, aligner_path, unseen):
    for images in (np.repeat(np.repeat(unseen.images, n, 1), n, 2) for n in (1, 4)):
        boxes = unseen.boxes[:, 0] * images.shape[1] / len(unseen.images[0])
        assert largest_difference(aligner_path, images, boxes, isa) == 0
        assert largest_difference(aligner_path, images[..., 1], boxes, isa) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="forking after threads is safe on Linux alone")
def test_a_forked_child_can_fit_in_parallel(saved):
    script = """
import os, signal, sys, shapefit as sf
model, data = sf.load(sys.argv[1]), sf.walking_figures(4)
fit = lambda: model.fit_many(data.images, data.boxes[:, 0], threads=2).points
before = fit()
if os.fork() == 0:
    signal.alarm(60)
    os._exit(int((fit() != before).any()))
sys.exit(os.wait()[1] != 0)
"""
    assert python("-c", script, saved).returncode == 0


def test_fitting_imports_no_heavy_library(saved):
    script = """
import sys, numpy as np, shapefit as sf
sf.load(sys.argv[1]).fit(np.eye(99), box=(9, 9, 50, 90))
heavy = {"scipy", "highspy", "matplotlib", "OpenImageIO", "click", "tqdm", "shapefit.training"}
print(sorted(heavy & set(sys.modules)))
"""
    assert python("-c", script, saved).stdout == "[]\n"
