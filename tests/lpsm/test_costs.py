import numpy as np
import pytest

from shapefit import _core
from shapefit.lpsm import hog_costs, patch_costs
from shapefit.lpsm.hulls import distance_correlations, hull_planes
from support import PlainHog, texture

OPTIONS = hog_costs.histogram_options(signed=True)


def test_hog_costs_equal_the_plain_reference():
    rng = np.random.default_rng(0)
    frame = texture((60, 70))
    model = hog_costs.HogCosts(
        OPTIONS, np.array([4, 12]), rng.normal(size=(3, 144)), rng.normal(size=3)
    )
    points = hog_costs.on_lattice(rng.uniform(0, 60, (3, 11, 2)))
    plain = PlainHog(frame, **vars(OPTIONS))
    blocks = [[[plain.block(p, (s, s), 3) for s in (4, 12)] for p in row] for row in points]
    expected = np.einsum("lnd,ld->ln", np.reshape(blocks, (3, 11, -1)), model.weights)
    actual = model.costs(frame, points[..., 0], points[..., 1])
    assert np.allclose(actual, expected + model.biases[:, None], atol=5e-3)


def test_patch_costs_equal_the_plain_reference():
    rng = np.random.default_rng(0)
    frame = texture((60, 70))
    model = patch_costs.PatchCosts(rng.normal(size=(5, 7, 625)), rng.normal(size=(5, 7)))
    x, y = rng.integers(0, 60, (2, 1, 101))
    padded = np.pad(patch_costs.band_pass(frame), 12, mode="edge")
    patches = np.lib.stride_tricks.sliding_window_view(padded, (25, 25))[y[0], x[0]].reshape(
        101, -1
    )
    patches = patches / np.linalg.norm(patches, axis=1, keepdims=True)
    expected = 0.5 * np.sum((model.projections @ patches.T - model.centres[..., None]) ** 2, axis=1)
    assert np.allclose(model.costs(frame, x, y), expected, rtol=1e-3)


def test_the_sweep_equals_the_plain_reference():
    rng = np.random.default_rng(0)
    frame = texture((56, 64))
    model = hog_costs.HogCosts(OPTIONS, np.array([8]), rng.normal(size=(5, 72)), rng.normal(size=5))
    offsets = rng.integers(-3, 4, (5, 2))
    x, y = np.meshgrid(np.arange(17) * 4 - 0.5, np.arange(15) * 4 - 0.5)
    maps = model.costs(frame, x.reshape(1, -1), y.reshape(1, -1)).reshape(5, 15, 17)
    maps = np.pad(maps, [(0, 0), (5, 5), (5, 5)])
    moves = np.mgrid[-1:2, -1:2].reshape(2, -1).T
    totals = np.mean(
        [
            np.min(
                [np.roll(m, -(at + d)[::-1], (0, 1)) + 0.3 * abs(d).sum() for d in moves], axis=0
            )
            for m, at in zip(maps, offsets, strict=True)
        ],
        axis=0,
    )[5:-5, 5:-5]
    options = OPTIONS.compile()
    sweep = _core.Sweep(options, 8, model.weights, model.biases, 4 * offsets, 4, 0.3)
    cost, centre = sweep.run(frame, 1, 0, 64, 56)
    assert cost == pytest.approx(totals.min(), abs=1e-3)
    assert centre == (x + 1j * y).flat[totals.argmin()]


def test_clutter_is_the_most_alike_edge_of_each_sector():
    frame = texture((60, 60)).astype(np.float32)
    frame[:] = frame[:, :1]  # so a patch on the same row is a perfect look-alike
    edges = np.array([(38, 32), (39, 30), (30, 36), (32, 30), (30, 45)])
    target, clutter = patch_costs.mine_patches(frame, edges, np.array([30.2, 29.9]))
    assert np.array_equal(clutter, _core.patches(frame, 25, edges[[1, 2]]))
    assert np.array_equal(target, clutter[0])


def test_each_subspace_looks_where_its_theory_says():
    rng = np.random.default_rng(0)
    targets = rng.normal(size=(4000, 4)) * [5, 1, 1, 1]
    clutter = rng.normal(size=(4000, 4)) * [5, 1, 6, 1] + [0, 2, 0, 0]
    for kind, axis in [("pca", 0), ("fda", 1), ("mrc", 2)]:
        rows, _, _ = patch_costs.learn_subspace(targets, clutter, kind, 1)
        assert abs(rows[0, axis]) > 0.95 * np.linalg.norm(rows)


def curved_shapes(count, seed):
    """Uncorrelated modes, of which the fourth depends on the first."""
    values = np.random.default_rng(seed).normal(size=(count, 6))
    values[:, 3] = (values[:, 0] ** 2 - 1) / np.sqrt(2) + 0.1 * values[:, 3]
    return values


def test_distance_correlation_sees_what_pearson_cannot():
    values = curved_shapes(500, 0)
    assert abs(np.corrcoef(values.T)[0, 3]) < 0.2
    assert np.argsort(-distance_correlations(values)[0])[1] == 3


def test_hulls_hold_unseen_shapes_and_cut_off_impossible_ones():
    planes = hull_planes(curved_shapes(500, 0), 3)
    assert np.mean((curved_shapes(2000, 1) @ planes.T).max(axis=1) <= 1) > 0.98
    assert (planes @ [0, 0, 0, -2.5, 0, 0]).max() > 1
