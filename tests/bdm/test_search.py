import numpy as np
import pytest

from shapefit import _core
from shapefit.bdm.parts import Features
from support import PlainHog, texture

RIDGE = 0.2


class Problem:
    """Shifted copies of one pattern: positives lie on it, and negatives beside it."""

    def __init__(self, bins, cells, count=203):
        rng = np.random.default_rng(bins)
        images = [texture((40, 48)) + 0.7 * texture((40, 48), seed) for seed in range(1, 8)]
        options = _core.HistogramOptions(bins, 1, False, False, 0)
        frames = np.sort(rng.integers(len(images), size=count))
        self.labels = rng.choice([1.0, -1.0], count)
        self.weights = rng.dirichlet(np.full(count, 3))
        shifts = rng.integers(-1, 2, (count, 2)) * np.where(self.labels > 0, 1, 3)[:, None]
        histograms = [_core.IntegralHistogram(image, options) for image in images]
        self.samples = _core.Samples(histograms, frames, shifts)
        anchors = rng.integers(5, 35, (12, 2)) - 0.5
        sizes = 2 * rng.integers(2, 4, (12, 2))
        self.features = Features(cells, anchors, np.tile(np.eye(2), (12, 1, 1)), sizes).compile()
        hogs = [PlainHog(image, bins) for image in images]
        self.blocks = np.array(
            [
                [
                    hogs[f].block(anchor + s, size, cells)
                    for f, s in zip(frames, shifts, strict=True)
                ]
                for anchor, size in zip(anchors, sizes, strict=True)
            ]
        )

    def search(self, threads=1):
        return self.samples.search(self.features, self.labels, self.weights, RIDGE, 64, threads)

    def plain_lda(self, blocks):
        scatter, means = 0, []
        for members in (self.labels > 0, self.labels < 0):
            weights = self.weights[members]
            means.append(np.average(blocks[members], axis=0, weights=weights))
            scatter += weights.sum() * np.cov(blocks[members].T, aweights=weights, bias=True)
        ridge = RIDGE * np.trace(scatter) / len(scatter)
        return np.linalg.solve(scatter + ridge * np.eye(len(scatter)), means[0] - means[1])

    def error(self, arguments):
        return (self.labels - 2 / np.pi * np.arctan(arguments)) ** 2 @ self.weights

    def brute_force_error(self, blocks):
        projections = blocks @ self.plain_lda(blocks)
        thresholds = np.linspace(projections.min(), projections.max(), 200)[:, None]
        slopes = np.geomspace(0.05, 45, 40)[:, None, None] / projections.std()
        return self.error(slopes * (projections - thresholds)).min()


@pytest.fixture(scope="module", params=[(8, 2), (9, 3)])
def problem(request):
    return Problem(*request.param)


def test_errors_match_brute_force(problem):
    errors, best, *_ = problem.search()
    assert np.allclose(errors, list(map(problem.brute_force_error, problem.blocks)), atol=0.02)
    assert best == errors.argmin()


def test_the_winner_is_the_weighted_lda_and_has_its_stated_error(problem):
    errors, best, beta, threshold = problem.search()
    expected = problem.plain_lda(problem.blocks[best])
    assert beta @ expected / np.linalg.norm(beta) / np.linalg.norm(expected) > 0.9999
    assert problem.error(problem.blocks[best] @ beta - threshold) == pytest.approx(
        errors[best], abs=0.01
    )


def test_projections_equal_the_plain_reference(problem):
    betas = np.random.default_rng(0).normal(size=problem.blocks.shape[::2])
    expected = np.einsum("fsd,fd->fs", problem.blocks, betas)
    assert np.allclose(problem.samples.project(problem.features, betas, 2), expected, atol=5e-3)
    subset = problem.samples.subset(np.array([7, 3])).project(problem.features, betas, 1)
    assert np.allclose(subset, expected[:, [7, 3]], atol=5e-3)


def test_threads_change_nothing(problem):
    for one, many in zip(problem.search(1), problem.search(3), strict=True):
        assert np.array_equal(one, many)
