import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import shapefit as sf
from shapefit.shape.procrustes import extent
from support import quick_settings, transformed


def saved_bytes(data, path, **arguments):
    sf.BDM.train(data, settings=quick_settings(), **arguments).save(path)
    return path.read_bytes()


def test_the_seed_alone_decides_the_model(figures, tmp_path, capsys):
    data, path = figures[:12], tmp_path / "model"
    assert saved_bytes(data, path, threads=1) == saved_bytes(data, path, threads=3)
    assert saved_bytes(data, path, seed=0) != saved_bytes(data, path, seed=1)
    assert capsys.readouterr() == ("", "")


def test_the_paper_preset_takes_fixed_steps_until_they_are_small(figures, unseen):
    paper = sf.BDMSettings.paper()
    assert (paper.stages[0].classifiers, paper.stages[0].negatives) == (200, 27)
    stage = replace(
        paper.stages[0], classifiers=12, cell_sizes=(7,), iterations=500, fixed_step=1.0
    )
    model = sf.BDM.train(figures[:25], settings=replace(paper, size=60, stages=(stage,)))
    image, start = unseen.images[0], unseen.shapes[0] + 1
    fit = model.fit(image, start=start, trace=True)
    first_step = model.shape_model.displace(start, stage.fixed_step * model.gradient(image, start))
    assert np.allclose(fit.iterates[1] - fit.iterates[0], first_step - start, atol=1e-3)
    scale = np.linalg.norm(start - start.mean(0)) / np.linalg.norm(
        model.shape_model.mean - model.shape_model.mean.mean(0)
    )
    moves = np.sqrt((np.diff(fit.iterates, axis=0) ** 2).sum(2).mean(1)) / scale
    assert moves[-1] < 1.05 * stage.tolerance
    assert moves[:-1].min() > 0.95 * stage.tolerance
    assert fit.scores[-1] > fit.scores[0]


def test_the_convention_of_the_boxes_is_learned(figures):
    def loose(data):
        box = extent(data.shapes)
        side = (box[:, 3:] - box[:, 1:2]) * 1.3
        centre = (box[:, :2] + box[:, 2:]) / 2 + side * [0.1, -0.2]
        return sf.Dataset(
            data.images, data.shapes, np.hstack([centre - side / 2, centre + side / 2])
        )

    model = sf.BDM.train(loose(figures[:60]), settings=quick_settings(32, frames=400))
    assert np.median(sf.evaluate(model, loose(figures[60:])).errors) < 2


def test_trained_rotations_are_fitted_from_a_box(figures):
    angles = np.random.default_rng(0).uniform(-np.pi, np.pi, len(figures))
    jobs = zip(figures.images, figures.shapes, np.exp(1j * angles), strict=True)
    images, shapes = zip(*(transformed(*job, 170) for job in jobs), strict=True)
    data = sf.Dataset(images, shapes, mirror=figures.mirror)
    model = sf.BDM.train(data[:60])
    assert model.info()["start_rotations"] == 12
    assert np.mean(sf.evaluate(model, data[60:]).errors < 3) >= 0.8


def test_shapes_with_missing_landmarks_are_used(figures, unseen):
    shapes = figures.shapes[:60].copy()
    shapes[np.random.default_rng(0).random(shapes.shape[:2]) < 0.1] = np.nan
    data = sf.Dataset(figures.images[:60], shapes, mirror=figures.mirror)
    model = sf.BDM.train(data, settings=quick_settings(32, frames=400))
    assert np.median(sf.evaluate(model, unseen).errors) < 2


def test_a_rigid_shape_of_three_points_trains(figures):
    data = sf.Dataset(figures.images[:1] * 3, [figures.shapes[0, [0, 4, 13]]] * 3)
    model = sf.BDM.train(data, settings=quick_settings(16))
    assert model.info()["shape_parameters"] == 4
    fit = model.fit(data.images[0], start=data.shapes[0] + 2)
    assert abs(fit.points - data.shapes[0]).max() < 1.5


def test_unusable_training_data_is_named(figures):
    images, shapes = list(figures.images[:5]), figures.shapes[:5]

    def refused(images, shapes, message, boxes=None):
        with pytest.raises(ValueError, match=message):
            sf.BDM.train(sf.Dataset(images, shapes, boxes), settings=quick_settings())

    refused(images[:2], shapes[:2], "at least 3 shapes, but has 2")
    refused(images, shapes[..., [1, 1]], "one line")
    refused(images, shapes * 0, "sample 0 is degenerate")
    refused(images, shapes + 500, "sample 0: .* outside the image")
    refused(images, shapes, "sample 0: the box .* outside its shape", figures.boxes[:5] * 8)
    refused(images, shapes / 160, "sample 0: .* too small")
    refused([*images[:4], images[4] * np.nan], shapes, "sample 4: .* not finite")
    refused([np.zeros((160, 112))] * 5, shapes, "blank")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sf.StageSettings(classifiers=0), "classifiers is 0, but must be from 1"),
        (lambda: sf.StageSettings(negative_distances=(4, 2)), "farthest negative distance is 2"),
        (lambda: sf.StageSettings(fixed_step=1), "prior must be 0"),
        (lambda: sf.BDMSettings(stages=(sf.StageSettings(cell_sizes=(5,)),)), "multiple of the"),
        (lambda: sf.BDMSettings(bins=8.0), "bins is 8.0, but must be a whole number"),
        (lambda: sf.BDMSettings(signed="no"), "signed is 'no'"),
        (lambda: sf.StageSettings(cell_sizes=8), "cell_sizes is 8, but must be a tuple"),
        (lambda: sf.BDMSettings(size=float("nan")), "size is nan"),
    ],
)
def test_bad_settings_are_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_progress_shows_and_ctrl_c_stops_an_exhaustive_search():
    script = """
import signal, shapefit as sf
signal.signal(signal.SIGINT, signal.default_int_handler)
sf.BDM.train(sf.walking_figures(10), settings=sf.BDMSettings.paper(), progress=True)
"""
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as process:
        shown = b""
        while shown.count(b"Training") < 3:
            shown += process.stderr.read(1) or pytest.fail(shown.decode())
        process.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in process.stderr.read()
