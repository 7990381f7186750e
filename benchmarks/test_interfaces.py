"""Times each operation through each interface, on small and large inputs: ``pytest benchmarks``."""

import itertools
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

import shapefit as sf
from back_end import FORMS, canny_jobs, hog_jobs
from measuring import grey
from shapefit.data.reading import read_annotations
from shapefit.data.video import write_video
from shapefit.loading import KINDS, class_of


def in_turn(calls):
    turns = itertools.cycle(calls)
    return lambda: next(turns)()


def once(benchmark, function, *arguments, **keywords):
    return benchmark.pedantic(function, arguments, keywords, rounds=1)


def command(folder, *arguments):
    words = [sys.executable, "-m", "shapefit", *map(str, arguments)]
    return subprocess.run(words, cwd=folder, capture_output=True).returncode


def with_landmarks(data, count):
    """That many points along the path through the landmarks."""
    places = np.linspace(0, 13, count)
    weights = np.array([np.interp(places, range(14), row) for row in np.eye(14)])
    return sf.Dataset(data.images, weights.T @ data.shapes, data.boxes)


@pytest.mark.parametrize("kind", KINDS)
def test_train(benchmark, figures, kind):
    assert once(benchmark, class_of(kind).train, figures[:40]).landmarks == 14


def test_fit(benchmark, model, figures):
    """Two hundred pictures take turns."""
    jobs = zip(figures.images[60:], figures.boxes[60:, 0], strict=True)
    assert benchmark(in_turn([lambda job=job: model.fit(*job) for job in jobs])).found


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("scale", [0.3, 1, 3, 36.6])
def test_fit_by_size_and_type(benchmark, aligner, figures, form, scale):
    """From an object of 32 pixels to one that fills 24 megapixels."""
    image = FORMS[form](cv2.resize(figures.images[60], None, fx=scale, fy=scale))
    assert benchmark(aligner.fit, image, box=figures.boxes[60, 0] * scale).found


@pytest.mark.parametrize("count", [4, 500])
def test_fit_by_landmarks(benchmark, figures, count):
    model = sf.Aligner.train(with_landmarks(figures[:40], count))
    assert len(benchmark(model.fit, figures.images[60], figures.boxes[60, 0]).points) == count


@pytest.mark.parametrize("effort", [1, 2, 3])
def test_fit_from_a_start(benchmark, aligner, figures, effort):
    assert benchmark(aligner.fit, figures.images[60], start=figures.shapes[60], effort=effort).found


def test_fit_with_cold_caches(benchmark, aligner, figures):
    """Two hundred models take turns too."""
    models = [pickle.loads(pickle.dumps(aligner)) for _ in range(200)]
    jobs = zip(models, figures.images[60:], figures.boxes[60:, 0], strict=True)
    assert benchmark(in_turn([lambda job=job: job[0].fit(*job[1:]) for job in jobs])).found


@pytest.mark.parametrize("scale", [1, 36.6])
def test_search(benchmark, model, figures, scale):
    if not model.searches:
        pytest.skip("it needs a box")
    assert benchmark(model.fit, cv2.resize(figures.images[60], None, fx=scale, fy=scale)).found


@pytest.mark.parametrize("count", [10, 200])
def test_fit_many(benchmark, model, figures, count):
    assert benchmark(model.fit_many, figures.images[-count:], figures.boxes[-count:]).found.all()


def test_evaluate(benchmark, aligner, figures):
    assert benchmark(sf.evaluate, aligner, figures[60:]).mean_error < 2


def test_track(benchmark, aligner, figures):
    tracker = aligner.tracker(figures.boxes[60, 0])
    frames = [np.roll(figures.images[60], 8 - abs(shift), axis=1) for shift in range(-8, 8)]
    assert benchmark(in_turn([lambda frame=frame: tracker.update(frame) for frame in frames])).found


@pytest.mark.parametrize("count", [1, 200])
def test_cython(benchmark, aligner, figures, tmp_path, monkeypatch, count):
    """It also builds the picture's integral histogram, and reads a block at each landmark."""
    shutil.copy(Path(__file__).parents[1] / "examples/from_cython.pyx", tmp_path)
    build = [sys.executable, "-m", "Cython.Build.Cythonize", "-i", "from_cython.pyx"]
    subprocess.run(build, cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    from from_cython import fit_and_describe

    boxes = figures.boxes[60].repeat(count, axis=0)
    assert len(benchmark(fit_and_describe, aligner, figures.images[60], boxes)[0]) == count


@pytest.mark.parametrize("count", [1, 2000])
def test_fit_command(benchmark, aligner, figures, tmp_path, count):
    aligner.save(tmp_path / "model")
    for index in range(count):
        sf.write_image(tmp_path / f"{index}.jpg", figures.images[60])
    words = ["fit", "model", ".", "-o", "out.csv", "--force", "--box", *figures.boxes[60, 0]]
    assert benchmark(command, tmp_path, *words) == 0


@pytest.mark.parametrize("overlay", [(), ("--overlay", "out.mp4")], ids=["csv", "overlay"])
def test_track_command(benchmark, aligner, figures, tmp_path, overlay):
    aligner.save(tmp_path / "model")
    with write_video(tmp_path / "in.mp4", 25) as add:
        for shift in range(500):
            add(np.pad(figures.images[60], [(0, 320), (shift, 528 - shift), (0, 0)], "edge"))
    words = ["track", "model", "in.mp4", "-o", "out.csv", "--force", *overlay]
    assert benchmark(command, tmp_path, *words, "--box", *figures.boxes[60, 0]) == 0


def test_load(benchmark, model, tmp_path):
    model.save(tmp_path / "model")
    assert benchmark(sf.load, tmp_path / "model").landmarks == 14


@pytest.mark.parametrize("count", [10, 2000])
@pytest.mark.parametrize("name", ["a.csv", "a.tps", "a.xml", "a.json", "pts"])
def test_read_annotations(benchmark, figures, tmp_path, name, count):
    sf.write_image(tmp_path / "0.png", figures.images[0])
    shapes = np.resize(with_landmarks(figures, 68).shapes, (count, 68, 2)).round(2)
    data = sf.Dataset([tmp_path / "0.png"] * count, shapes)
    sf.write_dataset(tmp_path / name, data, format=None if "." in name else name)
    assert len(benchmark(read_annotations, tmp_path / name).records) == count


@pytest.mark.parametrize("side", [128, 2048])
@pytest.mark.parametrize("library", ["shapefit", "OpenCV", "scikit-image"])
@pytest.mark.parametrize("job", ["grid", "points", "canny"])
def test_back_end(benchmark, figures, job, library, side):
    cv2.setNumThreads(1)
    image = cv2.resize(grey(figures.images[0]), (side, side))
    jobs = canny_jobs(image) if job == "canny" else hog_jobs(image, 68 if job == "points" else None)
    if library not in jobs:
        pytest.skip("it is not compared")
    assert len(benchmark(jobs[library]))


@pytest.mark.parametrize("side", [128, 2048])
def test_integral_histogram(benchmark, side):
    image = np.random.default_rng(0).integers(256, size=(side, side), dtype=np.uint8)
    assert benchmark(sf.IntegralHistogram, image).blocks([(9, 9)]).any()


@pytest.mark.parametrize("count", [10, 10_000])
def test_blocks(benchmark, figures, count):
    points = np.random.default_rng(0).uniform(0, 112, (count, 2))
    assert len(benchmark(sf.IntegralHistogram(figures.images[0]).blocks, points)) == count
