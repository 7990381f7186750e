import csv
import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

import shapefit as sf
from shapefit.cli import main
from shapefit.data.synthetic import clutter
from shapefit.evaluation.report import point_errors
from shapefit.shape.procrustes import extent
from support import LUMA, texture, transformed, write_folder


@pytest.fixture(scope="module")
def lpsm(figures):
    return sf.LPSM.train(figures[:60])


def error(fit, truth):
    return point_errors(fit.points, truth)[0]


def test_unseen_figures_are_found_with_a_box_a_start_or_nothing(lpsm, unseen):
    for arguments in ({"search": True}, {}, {"starts": unseen.shapes + 3}):
        errors = sf.evaluate(lpsm, unseen, **arguments).errors
        assert np.mean(errors < 5) >= 0.9
        assert np.nanmedian(errors) < 1.5


def test_a_box_chooses_between_two_objects(lpsm, unseen):
    image = np.hstack(unseen.images[:2])
    for shape in (unseen.shapes[0], unseen.shapes[1] + [112, 0]):
        assert error(lpsm.fit(image, box=extent(shape) + 4), shape) < 3


def test_the_result_tells_of_the_matches_and_the_solver(lpsm, unseen):
    fit = lpsm.fit(unseen.images[0], trace=True)
    assert np.nanmedian(np.linalg.norm(fit.matching.points - fit.points, axis=1)) < 1
    assert fit.scores[-1] == -fit.matching.cost / 14
    assert fit.score == pytest.approx(fit.scores[-3:].mean())
    assert fit.matching.simplex_iterations > fit.matching.programs >= fit.iterations
    assert np.array_equal(fit.iterates[-1], fit.points)
    assert (fit.names, lpsm.fit(unseen.images[0]).iterates) == (unseen.names, None)


def test_a_hidden_landmark_has_no_match_but_a_place(lpsm, unseen):
    image, shape = unseen.images[0], unseen.shapes[0]
    fit = lpsm.fit(image[: int(shape[[7, 13], 1].min()) - 8], start=shape + 1)
    assert np.isnan(fit.matching.points[[7, 13]]).all()
    assert error(fit, shape) < 3


@pytest.mark.parametrize(("scale", "degrees"), [(1, 170), (2.9, -100), (0.55, 40)])
def test_a_caller_can_widen_the_search(lpsm, unseen, scale, degrees):
    turn = scale * np.exp(1j * np.deg2rad(degrees))
    picture, truth = transformed(unseen.images[0], unseen.shapes[0], turn, int(150 * scale))
    everything = {"sizes": (45 * max(1, scale), np.inf), "rotations": (-180, 180)}
    assert error(lpsm.fit(picture, **everything), truth) < 3
    assert error(lpsm.fit(picture, rotations=(degrees - 10, degrees + 10)), truth) < 3


def test_a_large_photo_is_searched_at_its_own_scale(lpsm, unseen):
    photo = unseen.images[0].repeat(20, axis=0).repeat(20, axis=1)
    assert error(lpsm.fit(photo), unseen.shapes[0] * 20 + 9.5) < 3


def test_each_form_of_a_picture_gives_the_same_fit(lpsm, unseen):
    for image in unseen.images[:8]:
        grey = np.round(image @ LUMA).astype(np.uint8)
        for form in (grey / 255, grey.astype(np.uint16) * 16, np.dstack([grey] * 3)):
            assert abs(lpsm.fit(form).points - lpsm.fit(grey).points).max() < 0.1


@pytest.mark.parametrize(
    "image",
    [
        np.zeros((160, 112)),
        np.full((8, 8, 3), 200, np.uint8),
        np.random.default_rng(0).normal(128, 2, (160, 112)).astype(np.uint8),
        np.mgrid[:160, :112][0],
        np.random.default_rng(0).random((160, 112)),
        np.random.default_rng(0).random((9, 2000)),
        clutter(112, 160, np.random.default_rng(0)),
    ],
    ids=["black", "tiny", "wall", "ramp", "noise", "strip", "clutter"],
)
def test_a_picture_without_the_object_raises_not_found(lpsm, image):
    with pytest.raises(sf.NotFound, match="no object was found"):
        lpsm.fit(image)


def test_the_caller_may_set_the_least_score(lpsm, unseen):
    noise = np.random.default_rng(0).random((160, 112))
    assert lpsm.fit(noise, min_score=-np.inf).score < lpsm.info()["min_score"]
    with pytest.raises(sf.NotFound, match=r"under min_score, 5\.00"):
        lpsm.fit(unseen.images[0], unseen.boxes[0, 0], min_score=5)


def test_a_search_past_the_limit_is_refused(lpsm):
    with pytest.raises(ValueError, match="the limit for this image and model is 50 px"):
        lpsm.fit(np.broadcast_to(0.0, (3000, 4000)), sizes=(10, 99))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"appearance": "mrc"}, "needs grid_step=None"),
        ({"appearance": "mrc", "grid_step": None}, "None or positive"),
        ({"cell_sizes": (4.0,)}, "whole number"),
        ({"radii": (4, 9)}, "a radius is 9"),
    ],
)
def test_bad_settings_are_named(changes, message):
    with pytest.raises((TypeError, ValueError), match=message):
        sf.LevelSettings(**changes)


def test_three_landmarks_and_missing_ones_train(figures):
    shapes = figures.shapes[:20, [0, 2, 8, 5]].copy()
    shapes[::4, 3] = np.nan
    for count in (3, 4):
        model = sf.LPSM.train(sf.Dataset(figures.images[:20], shapes[:, :count]))
        assert (
            error(model.fit(figures.images[1], start=shapes[1, :count] + 1), shapes[1, :count]) < 5
        )


def test_a_blank_picture_is_not_found_from_a_box_or_start_either(lpsm, unseen):
    for arguments in ({"box": unseen.boxes[0, 0]}, {"start": unseen.shapes[0]}):
        with pytest.raises(sf.NotFound, match="blank"):
            lpsm.fit(np.ones((160, 112)), **arguments)


def test_a_batch_marks_failures_and_equals_single_fits(lpsm, unseen):
    images = [unseen.images[0], np.zeros((99, 99)), unseen.images[1] * np.nan, unseen.images[1]]
    fits = lpsm.fit_many(images, threads=3)
    assert fits.found.tolist() == [True, False, False, True]
    assert "blank" in fits.errors[1]
    assert "not finite" in fits.errors[2]
    single = lpsm.fit(images[3])
    assert np.array_equal(fits[3].points, single.points)
    assert fits[3].matching.cost == single.matching.cost


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"box": (9, 9, 50, 90), "start": np.ones((14, 2))}, "not both"),
        ({"box": (50, 9, 9, 90)}, "inverted"),
        ({"start": np.full((14, 2), np.nan)}, "not finite"),
        ({"sizes": (90, 50)}, "sizes is"),
        ({"sizes": (50, 90), "box": (9, 9, 50, 90)}, "sizes is for a search"),
        ({"rotations": (0, 9), "start": np.ones((14, 2))}, "rotations cannot"),
        ({"min_score": np.nan}, "min_score is nan"),
        ({"sizes": 50}, "sizes must have shape"),
        ({"rotations": (0, np.nan)}, "rotations is"),
    ],
)
def test_bad_arguments_are_named(lpsm, unseen, arguments, message):
    with pytest.raises(ValueError, match=message):
        lpsm.fit(unseen.images[0], **arguments)


def test_a_saved_or_pickled_model_fits_the_same(lpsm, unseen, tmp_path):
    lpsm.save(tmp_path / "model")
    for copy in (sf.load(tmp_path / "model"), pickle.loads(pickle.dumps(lpsm))):
        assert np.array_equal(copy.fit(unseen.images[0]).points, lpsm.fit(unseen.images[0]).points)


def test_the_seed_alone_decides_the_model(figures, tmp_path):
    for threads in (1, 3):
        model = sf.LPSM.train(figures[:9], threads=threads, settings=sf.LPSMSettings(frames=50))
        model.save(tmp_path / str(threads))
    assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes()


def test_blank_training_images_are_refused(figures):
    data = sf.Dataset([np.zeros((160, 112))] * 5, figures.shapes[:5])
    with pytest.raises(ValueError, match="blank"):
        sf.LPSM.train(data, settings=sf.LPSMSettings(frames=20))


@pytest.fixture(scope="module")
def patterns():
    """A textured square, turned, scaled and moved on a noisy ground."""
    rng = np.random.default_rng(0)
    picture = np.dstack([np.pad(texture((110, 110), blur=2), 9, constant_values=0.5)] * 3)
    points = np.mgrid[20:110:28, 20:110:28].reshape(2, -1).T + rng.uniform(-4, 4, (16, 2))
    images, shapes = [], []
    for turn in np.exp(rng.normal(0, 0.08, (24, 2)) @ [1, 1j]):
        image, shape = transformed(picture, points, turn, 240)
        left, top = rng.integers(50, size=2)
        images.append(image[top:, left:][:190, :190] + rng.normal(0, 0.01, (190, 190)))
        shapes.append(shape - [left, top] + rng.normal(0, 0.3, shape.shape))
    return sf.Dataset(images, shapes)


@pytest.mark.parametrize("variant", ["lpsm", "lpsm-", "lpgm", "lpgm+"])
def test_the_paper_and_its_variants_find_a_pattern(patterns, variant, tmp_path):
    settings = replace(sf.LPSMSettings.paper(variant), frames=200)
    sf.LPSM.train(patterns[:22], settings=settings).save(tmp_path / "model")
    model = sf.load(tmp_path / "model")
    image, shape = patterns.images[22], patterns.shapes[22]
    fit = model.fit(image)
    assert error(fit, shape) < 2
    assert fit.matching.programs % (2 * fit.iterations) == 0
    assert np.allclose(fit.points, fit.matching.points) == (variant == "lpgm")
    assert error(model.fit(image, extent(shape) + 9), shape) < 2
    assert error(model.fit(image[::-1, ::-1], rotations=(100, 230)), 189 - shape) < 2
    with pytest.raises(sf.NotFound):
        model.fit(np.zeros((190, 190)))


def test_the_command_line_trains_searches_and_evaluates(figures, tmp_path, monkeypatch):
    def run(command, status=0):
        result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout

    monkeypatch.chdir(tmp_path)
    folder = write_folder(tmp_path / "data", figures[:10])
    run("train data -o model --method lpsm")
    assert json.loads(run("evaluate model data --search --json"))["share_under_5"] == 1
    assert json.loads(run("info model --json"))["kind"] == "lpsm"
    (folder / "boxes.csv").write_text("image,x0,y0,x1,y1\n1.png,30,20,80,140")
    (folder / "2.png").write_bytes(b"P5 9 9 255\n" + bytes(81))
    assert "9 fitted, 1 failed" in run("fit model data -o out.csv --rotations -20 20", status=1)
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [row["x0"] for row in rows[:2]] == ["", "30"]
    assert "no object was found" in rows[2]["error"]
    assert float(rows[0]["head_y"]) == pytest.approx(figures.shapes[0, 0, 1], abs=2)


def test_real_faces_are_found(real_data):
    model = sf.LPSM.train(sf.read_dataset(real_data / "faces-studio/train"))
    report = sf.evaluate(model, sf.read_dataset(real_data / "faces-studio/test"), search=True)
    assert np.mean(report.errors < 5) >= 0.99
    assert report.mean_error <= 1.4
