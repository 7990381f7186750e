import numpy as np
import pytest
from scipy import spatial

import shapefit as sf


def moved(shapes, seed=0, spread=0.5):
    """Each shape under a random similarity."""
    rng = np.random.default_rng(seed)
    turns = np.exp(rng.normal(0, spread, (len(shapes), 1, 2)) @ [1, 1j])
    values = turns * (shapes @ [1, 1j]) + rng.normal(0, 99, (len(shapes), 1, 2)) @ [1, 1j]
    return np.stack([values.real, values.imag], axis=-1)


def test_procrustes_removes_similarities(figures):
    mean, aligned = sf.procrustes(moved(np.repeat(figures.shapes[:1], 9, axis=0), spread=2))
    assert np.allclose(aligned, mean)
    assert spatial.procrustes(mean, figures.shapes[0])[2] < 1e-20


def test_the_mean_is_the_full_procrustes_mean(figures):
    values = figures.shapes @ [1, 1j]
    values = values - values.mean(axis=1, keepdims=True)
    values /= np.linalg.norm(values, axis=1, keepdims=True)
    expected = np.linalg.eigh(values.T @ values.conj())[1][:, -1]
    mean, _ = sf.procrustes(moved(figures.shapes))
    assert spatial.procrustes(mean, np.column_stack([expected.real, expected.imag]))[2] < 1e-12


def test_bases_are_orthonormal_and_start_with_the_similarities(figures):
    model = sf.ShapeModel.train(figures.shapes)
    bases = model.bases.reshape(len(model.bases), -1)
    assert np.allclose(bases @ bases.T, np.eye(len(bases)))
    similar = moved(np.repeat(model.mean[None], 5, axis=0))
    assert np.allclose(model.parameters(similar)[:, 4:], 0)
    assert np.allclose(model.shape(model.parameters(similar)), similar)


def test_all_modes_reproduce_the_training_shapes(figures):
    model = sf.ShapeModel.train(figures.shapes, variance=1)
    _, aligned = sf.procrustes(figures.shapes)
    assert np.allclose(model.shape(model.parameters(aligned)), aligned)
    assert np.allclose(
        model.parameters(aligned)[:, 4:].std(axis=0, ddof=1), model.spreads, rtol=0.02
    )


def test_the_fewest_modes_that_explain_the_variance_are_kept(figures):
    variances = sf.ShapeModel.train(figures.shapes, variance=1).spreads ** 2
    count = len(sf.ShapeModel.train(figures.shapes, variance=0.9).modes)
    assert variances[: count - 1].sum() < 0.9 * variances.sum() <= variances[:count].sum()
    assert len(sf.ShapeModel.train(figures.shapes, max_modes=2).modes) == 2


def test_missing_landmarks_are_completed_near_the_truth(figures):
    truths = moved(figures.shapes, spread=0.1)
    hidden = np.random.default_rng(0).random(truths.shape[:2]) < 0.15
    shapes = np.where(hidden[..., None], np.nan, truths)
    model = sf.ShapeModel.train(shapes)
    completed = np.array([model.complete(shape) for shape in shapes])
    assert np.array_equal(completed[~hidden], truths[~hidden])
    assert np.linalg.norm(completed - truths, axis=2)[hidden].mean() < 3


def test_displace_follows_the_pose(figures):
    model = sf.ShapeModel.train(figures.shapes)
    offsets = np.random.default_rng(0).normal(size=len(model.bases))
    assert np.allclose(
        model.displace(moved(model.mean[None])[0], offsets), moved(model.shape(offsets)[None])[0]
    )


@pytest.mark.parametrize(
    ("where", "value", "message"),
    [
        (np.s_[3], 5.0, "shape 3 is degenerate"),
        (np.s_[2, 2:], np.nan, "shape 2 has 2 known"),
        (np.s_[:, 4], np.nan, "landmark 4 is missing from every"),
        (np.s_[1, 1], np.inf, "infinite"),
    ],
)
def test_unusable_shapes_are_named(figures, where, value, message):
    shapes = figures.shapes.copy()
    shapes[where] = value
    with pytest.raises(ValueError, match=message):
        sf.ShapeModel.train(shapes)
