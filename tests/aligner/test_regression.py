import numpy as np
import pytest

from shapefit.aligner.anchors import choose_anchors
from shapefit.aligner.regression import Problem, learn
from shapefit.aligner.samples import assign_folds


def predict(regressor, blocks, inputs):
    channels = np.einsum("acb,anb->nac", regressor.directions, blocks).reshape(len(inputs), -1)
    features = np.hstack([channels, inputs]) - regressor.centres
    return features @ regressor.gather @ regressor.scatter + regressor.biases


def solve(blocks, inputs, targets):
    count = len(inputs)
    weights = np.random.default_rng(1).uniform(0.3, 1, count).astype(np.float32)
    local = np.zeros((len(blocks), count, 0), np.float32)
    folds = np.arange(count) * 4 // count
    return learn(
        Problem(4, blocks.copy(), inputs, targets, local, weights, folds, np.arange(count)), 4, 2
    )


@pytest.fixture
def linear():
    rng = np.random.default_rng(0)
    blocks, inputs = rng.random((3, 2000, 72), np.float32), rng.normal(1, 1, (2000, 2))
    hidden = np.einsum("anb,abc->nac", blocks, rng.normal(size=(3, 72, 2))).reshape(2000, -1)
    targets = np.hstack([hidden, inputs]) @ rng.normal(size=(8, 40)) + 5
    return blocks, inputs.astype(np.float32), targets.astype(np.float32)


def test_a_linear_map_is_recovered_at_a_low_rank(linear):
    blocks, inputs, targets = linear
    regressors, held_out = solve(*linear)
    assert regressors[-1].scatter.shape == (16, 40)
    spread = targets.std(axis=0).mean()
    assert abs(predict(regressors[-1], blocks, inputs) - targets).mean() < 0.2 * spread
    own = predict(regressors[1], blocks[:, 500:1000], inputs[500:1000])
    assert np.allclose(held_out[500:1000], own, atol=0.01 * spread)


def test_a_fold_s_regressor_has_not_seen_that_fold(linear):
    blocks, inputs, targets = linear
    noise = np.random.default_rng(2).normal(size=targets.shape).astype(np.float32)
    regressors, held_out = solve(blocks, inputs, noise)
    in_sample = predict(regressors[-1], blocks, inputs)
    assert np.corrcoef(in_sample.ravel(), noise.ravel())[0, 1] > 0.08
    assert abs(np.corrcoef(held_out.ravel(), noise.ravel())[0, 1]) < 0.02


@pytest.mark.parametrize("seed", range(20))
def test_a_group_never_straddles_folds(seed):
    rng = np.random.default_rng(seed)
    groups = np.unique(rng.geometric(rng.uniform(0.02, 0.5), 60), return_inverse=True)[1]
    folds = assign_folds(groups)
    assert len(set(zip(groups, folds, strict=True))) == groups.max() + 1
    assert set(folds) == set(range(folds.max() + 1))
    assert 1 <= folds.max() <= 3


@pytest.mark.parametrize("landmarks", [3, 4, 12, 30, 300])
def test_anchors_are_distinct_and_move_with_the_shape(landmarks):
    rng = np.random.default_rng(landmarks)
    mean = rng.uniform(-0.5, 0.5, landmarks) + 1j * rng.uniform(-0.05, 0.05, landmarks)
    anchors = choose_anchors(mean, 24, 40)
    points = anchors.on(mean)
    assert 16 <= len(set(points.tolist())) == len(anchors) <= 40
    assert np.allclose(anchors.on(2j * mean + 5), 2j * points + 5)
