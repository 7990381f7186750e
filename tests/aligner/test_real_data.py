import numpy as np
import pytest

import shapefit as sf


def test_wings_from_boxes_and_from_nothing(real_data):
    model = sf.Aligner.train(sf.read_dataset(real_data / "wings/train"))
    test = sf.read_dataset(real_data / "wings/test")
    assert sf.evaluate(model, test).mean_error < 0.45
    assert sf.evaluate(model, test, search=True).errors.max() < 1


def test_faces_with_hidden_landmarks(real_data, tmp_path):
    data = sf.read_dataset(real_data / "faces-studio/hidden-points")
    assert np.isnan(data.shapes).any(axis=(1, 2)).all()
    model = sf.Aligner.train(data)
    assert sf.evaluate(model, sf.read_dataset(real_data / "faces-studio/test")).mean_error < 1.5
    model.save(tmp_path / "faces")
    assert (tmp_path / "faces").stat().st_size < 3e6


def test_two_flipped_faces_do_not_swap_the_sides_of_other_fits(real_data):
    data = sf.read_dataset(real_data / "faces-studio/train")[::7]
    images, shapes = list(map(sf.read_image, data.images)), data.shapes.copy()
    for index in (5, 30):
        images[index], shapes[index] = images[index][:, ::-1], shapes[index] * [-1, 1] + [359, 0]
    with pytest.warns(UserWarning, match="sample 5, sample 30"):
        model = sf.Aligner.train(
            sf.Dataset(images, shapes), settings=sf.AlignerSettings(samples=1500)
        )
    assert sf.evaluate(model, sf.read_dataset(real_data / "faces-studio/test")).errors.max() < 5
