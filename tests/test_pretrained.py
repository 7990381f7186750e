import numpy as np
import pytest

import shapefit as sf
from shapefit.loading import PRETRAINED
from shapefit.shape.procrustes import diagonal, extent
from support import run

CORNERS = ["left_eye_outer", "left_eye_inner", "right_eye_inner", "right_eye_outer"]
CORNERS += ["left_mouth_corner", "right_mouth_corner"]


@pytest.mark.parametrize("name", PRETRAINED)
def test_each_is_small_and_has_a_name_on_the_command_line(name):
    assert PRETRAINED[name].stat().st_size < 3e6
    assert f"landmarks: {sf.pretrained(name).landmarks}" in run("info", name).stdout


def test_an_unknown_name_is_explained():
    with pytest.raises(ValueError, match="'body', 'face'"):
        sf.pretrained("hand")


def test_the_body_model_takes_tight_boxes_windows_and_none(real_data):
    model, street = sf.pretrained("body"), sf.read_dataset(real_data / "street/test")
    assert sf.evaluate(model, street).mean_error <= 2.2
    corners = extent(street.shapes).reshape(-1, 2, 2)
    half = np.ptp(corners, axis=1)[:, 1:] * [0.33, 0.66]
    windows = np.hstack([corners.mean(axis=1) - half, corners.mean(axis=1) + half])
    assert sf.evaluate(model, sf.Dataset(street.images, street.shapes, windows)).mean_error < 2.6
    assert (
        "left_crown_x" in run("fit", "body", real_data / "bodies/test/0000.png", "--search").stdout
    )


def test_the_face_model_finds_eyes_and_mouths_in_the_wild(real_data):
    model, faces = sf.pretrained("face"), sf.read_dataset(real_data / "faces-wild/test")
    points = model.fit_many(faces.images, faces.boxes).points[
        :, list(map(model.names.index, CORNERS))
    ]
    misses = np.linalg.norm(points - faces.shapes[:, [36, 39, 42, 45, 48, 54]], axis=2).mean(axis=1)
    assert np.mean(misses < 0.05 * diagonal(faces.shapes)) >= 0.9
