"""What the author of another tool relies on."""

import os
import pickle
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import shapefit as sf
from shapefit import _core
from support import python

EXAMPLES = Path(__file__).parents[1] / "examples"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it uses fork or /proc")


def test_threads_share_a_model_and_get_the_same_fits(aligner, unseen):
    jobs = [*zip(unseen.images, unseen.boxes[:, 0], strict=True), (unseen.images[0],)] * 10
    with ThreadPoolExecutor(6) as pool:
        points = list(pool.map(lambda job: aligner.fit(*job).points, jobs))
    assert np.array_equal(points, [aligner.fit(*job).points for job in jobs])


@pytest.mark.parametrize("name", ["fit_many", "histogram"])
def test_a_long_call_lets_other_threads_run(aligner, unseen, name):
    image, boxes = np.zeros((2000, 2000), np.uint8), unseen.boxes[0].repeat(500, axis=0)
    calls = {
        "fit_many": lambda: aligner.fit_many(unseen.images[0], boxes, threads=1),
        "histogram": lambda: sf.IntegralHistogram(image),
    }
    calls[name]()
    events, interval = [], sys.getswitchinterval()
    worker = threading.Thread(target=lambda: (calls[name](), events.append("done")))
    sys.setswitchinterval(100)  # The worker now keeps the GIL unless it lets go.
    try:
        worker.start()
        events.append("ran")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert events == ["ran", "done"]


@on_linux
@pytest.mark.skipif(not _core.has_openmp(), reason="this build has one thread")
def test_the_limits_on_threads_are_respected(monkeypatch):
    with threadpool_limits(3, user_api="openmp"):
        assert _core.default_threads() == 3
    script = "import os; {}; from shapefit import _core; print(_core.default_threads())".format
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert (
        python("-c", script("os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])")).stdout
        == "1\n"
    )
    assert python("-c", script("os.environ['OMP_NUM_THREADS'] = '5'")).stdout == "5\n"


@on_linux
def test_a_forked_child_reads_and_solves_as_its_parent_did(tmp_path):
    script = """
import os, signal, sys, numpy as np, highspy, shapefit as sf
own = highspy.Highs(); own.setOptionValue("output_flag", False); own.setOptionValue("threads", 3)
own.addVar(0, 1)
model, file = sf.load(sys.argv[1]), sys.argv[2]
sf.write_image(file, np.pad(sf.walking_figures(1).images[0], [(0, 900), (0, 900), (0, 0)]))
box = 20, 20, 90, 140
fit = lambda: [model.fit(file, box).points, *model.fit_many(file, [box] * 3, threads=2).points]
before = fit()
for pool in (0, 3):  # Our fits leave the caller's own pool as it was.
    assert np.array_equal(fit(), before) and own.getThreadSchedulerNumThreads() == pool
    if os.fork() == 0:
        signal.alarm(60)
        (os._exit if pool else sys.exit)(int(not np.array_equal(fit(), before)))
    assert own.run() == highspy.HighsStatus.kOk and os.wait()[1] == 0
"""
    result = python("-c", script, Path(__file__).parent / "saved/lpsm.shapefit", tmp_path / "a.tif")
    assert result.returncode == 0, result.stderr


def test_datasets_and_results_pickle(aligner, unseen):
    report = sf.evaluate(aligner, unseen)
    data, copy, fit = pickle.loads(pickle.dumps((unseen, report, report.fits[1])))
    assert sf.evaluate(aligner, data).summary() == copy.summary() == report.summary()
    assert (fit.names, fit.confidence) == (aligner.names, report.fits.confidences[1])


def test_overlapping_work_prints_nothing_and_leaves_no_trace(figures, capfd):
    import scipy.linalg  # noqa: F401

    def state():
        blas = {pool["filepath"]: pool["num_threads"] for pool in threadpool_info()}
        return blas, np.geterr(), dict(os.environ), np.random.get_state()[1].tolist()  # noqa: NPY002

    def work(seed):
        model = sf.Aligner.train(
            figures[: 8 + 8 * seed], seed, settings=sf.AlignerSettings(samples=200)
        )
        model.fit_many([np.eye(99), figures.images[0]])

    before = state()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, range(2)))
    assert state() == before
    assert capfd.readouterr() == ("", "")


class Tensor:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.mark.parametrize("wrap", [memoryview, Tensor])
def test_arrays_arrive_by_the_buffer_protocol_and_dlpack(aligner, unseen, wrap):
    image, box = unseen.images[0].copy(), unseen.boxes[0, 0].copy()
    expected = aligner.fit(image, box).points
    assert np.array_equal(aligner.fit(wrap(image), wrap(box)).points, expected)
    for images in (wrap(image), wrap(image[None]), [wrap(image)]):
        assert np.array_equal(aligner.fit_many(images, wrap(box[None])).points[0], expected)
    assert np.array_equal(aligner.tracker(wrap(box)).update(wrap(image)).points, expected)


def test_a_cython_extension_fits_and_reads_blocks(aligner, unseen, tmp_path, monkeypatch):
    shutil.copy(EXAMPLES / "from_cython.pyx", tmp_path)
    command = [sys.executable, "-m", "Cython.Build.Cythonize", "-i", "from_cython.pyx"]
    subprocess.run(command, cwd=tmp_path, check=True, env=os.environ | {"CFLAGS": "-O0"})
    monkeypatch.syspath_prepend(tmp_path)
    from from_cython import fit_and_describe

    image = unseen.images[0][::-1].astype(np.uint16)[::-1, :, ::-1]
    points, confidences, blocks = fit_and_describe(aligner, image, unseen.boxes[0])
    fit = aligner.fit(image, unseen.boxes[0, 0])
    assert np.array_equal(points[0], fit.points)
    assert confidences[0] == fit.confidence
    assert np.array_equal(blocks[0], sf.IntegralHistogram(image).blocks(fit.points))
    with pytest.raises(ValueError, match="inverted or empty"):
        fit_and_describe(aligner, image, np.zeros((1, 4)))
    with pytest.raises(TypeError, match="would need a copy"):
        fit_and_describe(aligner, image.astype(np.float16), unseen.boxes[0])
    with pytest.raises(TypeError, match="needs an Aligner"):
        fit_and_describe(None, image, unseen.boxes[0])


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("behind_opencv", "1 of 1 detections"),
        ("from_dlib", "5 fits from boxes, of which 0 failed"),
        ("hog_back_end", "moved by [-5, 7]"),
        ("on_dask", "20 of 20 found"),
    ],
)
def test_the_examples_run(name, printed):
    result = python(EXAMPLES / f"{name}.py")
    assert printed in result.stdout, result.stderr
