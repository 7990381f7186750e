"""Times each way of calling a model, on small and large inputs: ``pytest benchmarks``."""

import subprocess
import sys

import cv2
import numpy as np
import pytest

import shapefit as sf
from measuring import grey
from shapefit.data.images import write_image


@pytest.fixture(scope="module", params=[sf.Aligner, sf.BDM], ids=lambda kind: kind.kind)
def model(request):
    return request.param.train(sf.walking_figures(60))


@pytest.fixture(scope="module")
def figure():
    data = sf.walking_figures(1, seed=1)
    return data.images[0], data.boxes[0, 0]


FORMS = {
    "grey": grey,
    "rgb": lambda image: image,
    "uint16": lambda image: grey(image).astype(np.uint16),
    "float64": lambda image: grey(image) / 255,
    "int64": lambda image: grey(image).astype(np.int64),
    "strided": lambda image: image[..., 1],
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("scale", [0.3, 1, 1.5, 2, 3, 6, 36])
def test_fit(benchmark, model, figure, form, scale):
    """From an object of 32 pixels to one that fills 23 megapixels."""
    benchmark.group = f"fit at scale {scale}"
    image = FORMS[form](cv2.resize(figure[0], None, fx=scale, fy=scale))
    assert benchmark(model.fit, image, box=figure[1] * scale).found


@pytest.mark.parametrize("count", [10, 5000])
def test_fit_many(benchmark, model, figure, count):
    assert benchmark(model.fit_many, figure[0], [figure[1]] * count).found.all()


@pytest.mark.parametrize("count", [1, 2000])
def test_command_line(benchmark, model, figure, tmp_path, count):
    model.save(tmp_path / "model")
    for index in range(count):
        write_image(tmp_path / f"{index}.jpg", figure[0])
    command = [sys.executable, "-m", "shapefit", "fit", "model", ".", "-o", "out.csv", "--force"]
    command += ["--box", *map(str, figure[1])]
    assert benchmark(subprocess.run, command, cwd=tmp_path, capture_output=True).returncode == 0


def test_load(benchmark, model, tmp_path):
    model.save(tmp_path / "model")
    assert benchmark(sf.load, tmp_path / "model").landmarks == 14


@pytest.mark.parametrize("side", [128, 2048])
def test_integral_histogram(benchmark, side):
    image = np.random.default_rng(0).integers(256, size=(side, side), dtype=np.uint8)
    assert benchmark(sf.IntegralHistogram, image).blocks([(9, 9)]).any()


@pytest.mark.parametrize("count", [10, 10_000])
def test_blocks(benchmark, figure, count):
    points = np.random.default_rng(0).uniform(0, 112, (count, 2))
    assert len(benchmark(sf.IntegralHistogram(figure[0]).blocks, points)) == count
