import pickle

import numpy as np
import pytest
from click.testing import CliRunner

import shapefit as sf
from shapefit.cli import main
from shapefit.evaluation.report import point_errors
from support import blobs, largest_difference, write_folder

KINDS = [sf.baselines.ASM, sf.baselines.CondensationASM, sf.baselines.TriangulatedDP]


@pytest.fixture(scope="module")
def data():
    return blobs(40, 0)


@pytest.fixture(scope="module", params=KINDS, ids=lambda kind: kind.kind)
def baseline(request, data):
    return request.param.train(data[:25])


def test_a_fit_improves_on_its_start(baseline, data):
    fits = [
        baseline.fit(image, box, trace=True)
        for image, box in zip(data.images[25:], data.boxes[25:, 0], strict=True)
    ]
    ends = np.array([fit.iterates[[0, -1]] for fit in fits])
    assert np.allclose(ends[:, 1], [fit.points for fit in fits])
    start, end = point_errors(ends, data.shapes[25:, None])[0].mean(axis=0)
    assert end < 0.7 * start


def test_batches_files_and_pickles_give_the_same_fits(baseline, data, tmp_path):
    baseline.save(tmp_path / "model")
    jobs = data.images[30:], data.boxes[30:, 0]
    expected = [baseline.fit(*job).points for job in zip(*jobs, strict=True)]
    for copy in (baseline, sf.load(tmp_path / "model"), pickle.loads(pickle.dumps(baseline))):
        assert type(copy) is type(baseline)
        assert np.array_equal(copy.fit_many(*jobs, threads=2).points, expected)


def test_bad_input_is_named_and_a_blank_image_is_harmless(baseline, data):
    with pytest.raises(ValueError, match=f"{type(baseline).__name__}.fit needs either a box"):
        baseline.fit(data.images[0])
    with pytest.raises(ValueError, match="outside the image"):
        baseline.fit(data.images[0], (200, 0, 300, 90))
    with pytest.raises(ValueError, match="not finite"):
        baseline.fit(np.full((100, 100), np.nan), data.boxes[0, 0])
    assert np.isfinite(baseline.fit(np.zeros((100, 100)), data.boxes[0, 0]).points).all()
    with pytest.raises(ValueError, match="blank"):
        type(baseline).train(sf.Dataset([np.zeros((100, 100))] * 5, data.shapes[:5]))


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.kind)
def test_the_command_line_trains_each(kind, figures, tmp_path):
    folder, model = write_folder(tmp_path / "data", figures[:6]), tmp_path / "model"
    command = ["train", str(folder), "-o", str(model), "--method", kind.kind, "--progress"]
    assert "100%" in CliRunner().invoke(main, command, catch_exceptions=False).stderr
    assert type(sf.load(model)) is kind


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.kind)
def test_each_improves_on_its_start_on_real_bodies(kind, real_data):
    train, test = (sf.read_dataset(real_data / "bodies" / part) for part in ("train", "test"))
    model, test = kind.train(train[:100]), test[:40]
    jobs = zip(test.images, test.boxes[:, 0], strict=True)
    ends = np.array([model.fit(*job, trace=True).iterates[[0, -1]] for job in jobs])
    start, end = point_errors(ends, test.shapes[:, None])[0].mean(axis=0)
    assert end < 0.95 * start


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.kind)
def test_each_fits_alike_on_the_baseline_instruction_set(kind, figures, unseen, tmp_path):
    kind.train(figures[:20]).save(tmp_path / "model")
    assert (
        largest_difference(tmp_path / "model", unseen.images, unseen.boxes[:, 0], "baseline") < 0.1
    )
