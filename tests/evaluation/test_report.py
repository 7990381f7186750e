import numpy as np
import pytest

import shapefit as sf
from shapefit.evaluation.report import point_errors


def test_errors_are_percent_of_the_diagonal_over_known_landmarks():
    truth = np.array([[0, 0], [30, 0], [30, 40], [np.nan, np.nan]])
    error, rmse = point_errors(np.array([[3, 4], [30, 1], [30, 40], [9, 9]]), truth)
    assert error == pytest.approx(100 * (5 + 1) / 3 / 50)
    assert rmse == pytest.approx(np.sqrt(26 / 3))


def test_every_box_is_a_trial_and_failures_are_counted(model, unseen):
    boxes = np.concatenate([unseen.boxes, unseen.boxes + 1], axis=1)[:3]
    boxes[0, 1] += 1000
    boxes[1, 1] = boxes[2] = np.nan
    report = sf.evaluate(model, sf.Dataset(unseen.images[:3], unseen.shapes[:3], boxes))
    assert report.samples.tolist() == [0, 0, 1, 2]
    assert np.isnan(report.errors).tolist() == [False, True, False, False]
    summary = report.summary()
    assert (summary["failed"], summary["share_under_5"]) == (1, 0.75)
    assert "1 of them the true extent" in str(report)
    expected = point_errors(model.fit(unseen.images[1], boxes[1, 0]).points, unseen.shapes[1])[0]
    assert report.errors[2] == pytest.approx(expected)


def test_several_starts_for_each_shape(model, unseen):
    report = sf.evaluate(model, unseen[:2], starts=np.stack([unseen.shapes[:2]] * 3, axis=1))
    assert report.samples.tolist() == [0, 0, 0, 1, 1, 1]


def test_data_that_does_not_suit_the_model_is_refused(model, unseen):
    with pytest.raises(ValueError, match="5 landmarks, but the model has 14"):
        sf.evaluate(model, sf.Dataset(unseen.images, unseen.shapes[:, :5]))
    with pytest.raises(ValueError, match="the model has the landmark 'head'"):
        sf.evaluate(model, sf.Dataset(unseen.images, unseen.shapes, names=[*"abcdefghijklmn"]))
    backward = sf.Dataset(
        unseen.images, unseen.shapes[:, ::-1], unseen.boxes, names=unseen.names[::-1]
    )
    assert sf.evaluate(model, backward).mean_error == sf.evaluate(model, unseen).mean_error
    with pytest.raises(ValueError, match=r"every fit failed.*outside"):
        sf.evaluate(model, sf.Dataset(unseen.images, unseen.shapes + 999))
