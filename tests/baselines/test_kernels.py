import itertools

import numpy as np
import pytest

import shapefit as sf
from shapefit import _core
from shapefit.baselines.profiles import read_profiles
from shapefit.baselines.triangulated import deformations
from shapefit.baselines.triangulation import is_outline, sides_of, triangulate
from shapefit.shape.procrustes import poses, to_complex, to_points
from support import blobs


@pytest.mark.parametrize("seed", range(6))
def test_dynamic_programming_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    mean = np.exp(2j * np.pi * np.arange(5) / 5) * rng.uniform(3, 12, 5)
    mean = mean if seed % 2 else mean[[0, 2, 4, 1, 3]]
    triangles, stiffness = triangulate(mean), rng.uniform(1, 5, 3)
    candidates = mean[:, None] + to_complex(rng.normal(0, 3, (5, 16, 2)))
    side_costs = rng.random((7, 16, 16))
    choices, cost = _core.Mesh(mean, triangles, stiffness).match(candidates, list(side_costs))

    every = np.indices((16,) * 5).reshape(5, -1).T
    totals = deformations(mean, candidates[np.arange(5), every], triangles) @ stiffness
    for (first, second), costs in zip(sides_of(triangles), side_costs, strict=True):
        totals += costs[every[:, first], every[:, second]]
    assert cost == pytest.approx(totals.min(), rel=1e-4)
    assert choices.tolist() == every[totals.argmin()].tolist()


def test_the_asm_equals_a_plain_step():
    data = blobs(40, 0)
    settings = sf.baselines.ASMSettings(sizes=(70.0,), iterations=1)
    model = sf.baselines.ASM.train(data[:20], settings=settings)
    level, shapes = model._parts.levels[0], model.shape_model
    fit = model.fit(data.images[30], start=data.shapes[30] + 1.5, trace=True)
    turn, shift = (pose[0] for pose in poses(to_complex(shapes.mean), to_complex(fit.iterates[0])))
    before, after = (to_complex(fit.iterates) - shift) / turn
    frame = _core.resample(data.images[30], turn, shift, level.width, level.height)
    directions = to_complex(level.directions)
    centred = (
        read_profiles(frame / np.ptp(frame), before.repeat(2), directions) - level.means[:, None]
    )
    assert level.signed
    whitening = np.zeros((32, 10, 10))
    whitening[:, *np.tril_indices(10)] = level.whitening
    costs = np.sum((centred @ whitening.transpose(0, 2, 1)) ** 2, axis=2) / 2
    assert fit.scores[0] == pytest.approx(-costs[:, 3].mean(), rel=1e-3)

    weights = (1 + (costs - costs.min(axis=1, keepdims=True)) / 20) ** -4
    targets = before.repeat(2) + directions * (weights @ np.arange(-3, 4)) / weights.sum(axis=1)
    rows = (to_complex(shapes.bases).repeat(2, axis=1) / directions).real.T
    offsets = ((targets - to_complex(shapes.mean).repeat(2)) / directions).real
    prior = np.diag([0] * 4 + list(np.sqrt(model._parts.prior) / shapes.spreads))
    spreads = np.sqrt(level.variances)
    system = np.vstack([rows / spreads[:, None], prior])
    best = np.linalg.lstsq(system, np.r_[offsets / spreads, 0 * prior[0]], rcond=None)[0]
    best[4:] = best[4:].clip(-3 * shapes.spreads, 3 * shapes.spreads)
    assert np.allclose(to_points(after), (shapes.shape(best) + to_points(before)) / 2, atol=0.01)


@pytest.mark.parametrize(("count", "seed"), list(itertools.product([3, 4, 9, 60], range(3))))
def test_a_polygon_s_triangles_tile_it(count, seed):
    rng = np.random.default_rng(seed)
    points = rng.uniform(2, 10, count) * np.exp(
        (-1) ** seed * 2j * np.pi * np.arange(count) / count
    )
    assert is_outline(points)
    first, second, third = points[triangulate(points)].T
    areas = abs(((second - first).conj() * (third - first)).imag)
    assert areas.sum() == pytest.approx(abs(np.vdot(points, np.roll(points, -1)).imag))
    scattered = rng.permutation(points)
    assert len(set(map(frozenset, sides_of(triangulate(scattered)).tolist()))) == 2 * count - 3
