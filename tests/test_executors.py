import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest

from shapefit import file_batch
from support import rows, write_folder


@pytest.fixture
def files(unseen, tmp_path):
    write_folder(tmp_path, unseen)
    (tmp_path / "3.png").write_text("damaged")
    return [tmp_path / f"{number}.png" for number in range(len(unseen))]


def assert_as_on_threads(model, files, boxes, executor):
    fits, expected = (model.fit_many(files, boxes, executor=one) for one in (executor, None))
    assert np.array_equal(fits.points, expected.points, equal_nan=True)
    assert fits.errors == expected.errors
    assert np.flatnonzero(~fits.found).tolist() == [3]


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_files_keep_their_order_on_no_more_threads_than_given(threads, aligner, files, monkeypatch):
    readers, read = set(), file_batch.read_pixels
    expected = [aligner.fit(file, (20, 9, 90, 150)).points for file in files[:3]]
    monkeypatch.setattr(
        file_batch, "read_pixels", lambda path: readers.add(threading.get_ident()) or read(path)
    )
    jobs = [(files[number % 3], [(20, 9, 90, 150)]) for number in range(300)]
    done = file_batch.fit_files(aligner, jobs, file_batch.Request(), threads)
    assert np.array_equal([one.fits[0].points for one in done], expected * 100)
    assert len(readers | {threading.get_ident()}) <= threads


def test_a_stream_that_is_closed_reads_no_further(aligner, files, monkeypatch):
    paths, read = [], file_batch.read_pixels
    monkeypatch.setattr(file_batch, "read_pixels", lambda path: paths.append(path) or read(path))
    jobs = [(files[0], [(20, 9, 90, 150)])] * 5000
    done = file_batch.fit_files(aligner, jobs, file_batch.Request(), 2)
    assert next(done).fits[0].found
    done.close()
    assert len(paths) < 100


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_a_stream_that_is_stopped_gives_all_that_was_begun(threads, aligner, files, monkeypatch):
    paths, read = [], file_batch.read_pixels
    monkeypatch.setattr(file_batch, "read_pixels", lambda path: paths.append(path) or read(path))
    jobs = [(files[0], [(20, 9, 90, 150)])] * 5000
    request, is_stopped = file_batch.Request(), lambda: len(paths) >= 200
    done = list(file_batch.fit_files(aligner, jobs, request, threads, None, is_stopped))
    assert 200 <= len(done) == len(paths) <= 200 + 32 * threads


def test_processes_give_the_same_fits_in_order(aligner, model, files, unseen):
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        for one in (aligner, model):
            assert_as_on_threads(one, files, unseen.boxes, pool)
        with pytest.raises(ValueError, match="takes image files"):
            aligner.fit_many(unseen.images, unseen.boxes, executor=pool)


class Post:
    """An executor that weighs what it is sent."""

    def __init__(self):
        self.sent = 0

    def submit(self, *call):
        letter, future = pickle.dumps(call), Future()
        self.sent += len(letter)
        function, *arguments = pickle.loads(letter)
        future.set_result(function(*arguments))
        return future


def test_tasks_carry_the_model_only_to_another_machine(aligner, files, unseen, monkeypatch):
    assert_as_on_threads(aligner, files, unseen.boxes, post := Post())
    assert post.sent < len(pickle.dumps(aligner)) / 4
    monkeypatch.setattr(file_batch, "_opened", lambda parcel: None)
    assert_as_on_threads(aligner, files, unseen.boxes, Post())


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_no_row_is_lost_when_a_dask_worker_is_killed(aligner, aligner_path, files, tmp_path):
    from distributed import Client

    (many := tmp_path / "many").mkdir()
    for number in range(1500):
        os.link(files[number % 3], many / f"{number}.png")
    output = tmp_path / "out.csv"
    command = [sys.executable, "-m", "shapefit", "fit", aligner_path, many, "-o", output]
    with Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as client:
        victim = min(client.run(os.getpid).values())
        with subprocess.Popen([*command, "--scheduler", client.scheduler.address]) as process:
            while process.poll() is None and not (output.exists() and output.stat().st_size):
                time.sleep(0.01)
            os.kill(victim, signal.SIGKILL)
            written = output.read_text().count("\n")
    assert process.returncode == 0
    assert written < 1500
    assert [Path(row["image"]).stem for row in rows(output)] == list(map(str, range(1500)))
    expected = np.tile(aligner.fit_many(files[:3]).points[:, 0, 0], 500)
    assert np.allclose([float(row["head_x"]) for row in rows(output)], expected, atol=1e-3)
