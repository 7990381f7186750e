import numpy as np
import pytest

import shapefit as sf
from pretrained import corner_errors, in_windows
from shapefit.loading import PRETRAINED
from support import run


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
    assert sf.evaluate(model, in_windows(street)).mean_error < 2.6
    assert (
        "left_crown_x" in run("fit", "body", real_data / "bodies/test/0000.png", "--search").stdout
    )


def test_the_face_model_finds_eyes_and_mouths_in_the_wild(real_data):
    model, faces = sf.pretrained("face"), sf.read_dataset(real_data / "faces-wild/test")
    assert np.mean(corner_errors(model.fit_many(faces.images, faces.boxes), faces) < 5) >= 0.9
