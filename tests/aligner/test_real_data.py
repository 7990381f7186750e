import numpy as np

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
