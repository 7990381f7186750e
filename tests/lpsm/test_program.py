from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial import ConvexHull

import shapefit as sf
from shapefit import _core
from shapefit.lpsm.hog_costs import HogCosts, histogram_options
from shapefit.lpsm.parts import Level
from shapefit.lpsm.program import Candidates, Program
from shapefit.lpsm.solver import Columns, Solver

SIZE, SCALES, REACH = 100.0, (0.7, 1.3), np.pi / 6
COUNT, MODES = 14, 3
EDGES = np.array([(i, j) for i in range(COUNT) for j in (i + 1, i + 3) if j < COUNT])
PLANES = np.array([[0.8, 0.6, 0], [-0.5, 0, 0.9]])
EVERYWHERE = np.tile([-999.0, -999, 999, 999], (COUNT, 1))


@pytest.fixture(scope="module")
def shapes(figures):
    return sf.ShapeModel.train(figures.shapes, max_modes=MODES, size=1)


def make_program(shapes, residuals="edges", rotation="refined", rotated_modes=False, **changes):
    settings = sf.LevelSettings(size=SIZE, **{"prior": 0.0, "no_match": None} | changes)
    costs = HogCosts(histogram_options(True), np.array([4]), np.zeros((COUNT, 72)), np.zeros(COUNT))
    common = sf.LPSMSettings(residuals=residuals, rotation=rotation, rotated_modes=rotated_modes)
    return Program(shapes, PLANES, Level(np.arange(COUNT), EDGES, costs, None), settings, common)


def solve(program, points, costs, regions=EVERYWHERE):
    candidates = Candidates(
        *(v.astype("f4") for v in (points.real[None], points.imag[None], costs))
    )
    return program.solve(Solver(), program.vertices(candidates, regions), 0, REACH, SCALES)


def full_optimum(shapes, points, costs, incidence, stiffness, side):
    """Equation 8 over every candidate, with the segment written in the paper's u, v and s."""
    mean = SIZE * shapes.mean @ [1, 1j]
    modes = SIZE * (shapes.modes @ [1, 1j]) * shapes.spreads[:, None]
    ones = np.ones(COUNT)
    # Variables: u, v, s, w, t, X, then a bound on each absolute residual.
    moves = np.column_stack([mean, 1j * mean, 0 * ones, modes.T, ones, 1j * ones])
    residuals = incidence @ np.hstack([moves, -np.kron(np.eye(COUNT), points)])
    residuals = np.vstack([residuals.real, residuals.imag])
    bounds = -np.eye(len(residuals))
    width = residuals.shape[1] + len(bounds)

    def padded(rows):
        return np.pad(np.array(rows, float), [(0, 0), (0, width - np.shape(rows)[1])])

    limits = np.vstack([np.eye(MODES) / 3, -np.eye(MODES) / 3, PLANES])
    inequalities = [
        np.block([[residuals, bounds], [-residuals, bounds]]),
        padded([[0, 0, -1, *limit] for limit in limits]),
        padded([[0, -side, 0], [0, side, -np.sin(REACH)]]),
    ]
    chord = padded([[np.cos(REACH / 2), side * np.sin(REACH / 2), -np.cos(REACH / 2)]])
    one_each = np.hstack([np.zeros((COUNT, 8)), np.kron(np.eye(COUNT), np.ones(len(points)))])
    result = linprog(
        np.concatenate([np.zeros(8), costs.ravel(), np.full(len(bounds), stiffness)]),
        np.vstack(inequalities),
        np.zeros(sum(map(len, inequalities))),
        np.vstack([chord, padded(one_each)]),
        np.r_[0, ones],
        [(None, None)] * 2 + [SCALES] + [(None, None)] * 5 + [(0, None)] * (width - 8),
    )
    assert result.success
    return result.fun


LAYOUTS = {
    "scattered": lambda rng: rng.integers(-60, 60, (40, 2)) @ [1, 1j],
    "collinear": lambda rng: rng.integers(-20, 20, 40) * (1 + 2j),
    "coincident": lambda rng: np.resize(rng.integers(-60, 60, (5, 2)) @ [1, 1j], 40),
    "grid": lambda rng: (np.mgrid[-3:4, -3:4].reshape(2, -1).T * 16) @ [1, 1j],
    "single": lambda rng: np.array([3 + 4j]),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("residuals", ["edges", "points"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_optimum_is_that_of_the_full_program(shapes, layout, residuals, seed):
    rng = np.random.default_rng(seed)
    points = LAYOUTS[layout](rng)
    costs = rng.integers(0, [4, 64, 1024][seed], (COUNT, len(points))) / [1, 8, 64][seed]
    stiffness = [0.02, 0.1, 1.0][seed]
    unit = np.eye(COUNT)
    incidence = unit[EDGES[:, 0]] - unit[EDGES[:, 1]] if residuals == "edges" else unit
    expected = min(full_optimum(shapes, points, costs, incidence, stiffness, s) for s in (-1, 1))
    actual = solve(make_program(shapes, residuals, stiffness=stiffness), points, costs)
    assert actual.cost == pytest.approx(expected, rel=1e-6, abs=1e-6)


def test_the_lower_hull_equals_qhull():
    x, y, costs = np.random.default_rng(0).normal(size=(3, 1, 2000)).astype("f4")
    hull = ConvexHull(np.vstack([x, y, costs]).T)
    expected = np.unique(hull.simplices[hull.equations[:, 2] < 0])
    vertices = _core.lower_hulls(x, y, costs, EVERYWHERE[:1], [1e6], np.inf)
    assert sorted(vertices[:, 3]) == sorted(costs[0, expected])


@pytest.mark.parametrize("rounding", [-1e-12, 1e-12])
def test_rounding_does_not_drop_a_candidate_on_its_region_s_border(rounding):
    x, y = np.array([[[-6, 6, 0, 0, 7]], [[0, 0, -6, 6, 0]]], "f4")
    regions = np.array([[-6, -6, 6, 6]]) + rounding
    vertices = _core.lower_hulls(x, y, np.array([[0, 1, 2, 3, -9]], "f4"), regions, [9], np.inf)
    assert vertices[:, 3].tolist() == [0, 1, 2, 3]


def regions_round(shape, radius):
    return np.column_stack([shape.real, shape.imag] * 2) + radius * np.array([-1, -1, 1, 1])


def planted(shapes, seed):
    """A true shape among 300 decoys, of which each landmark likes one even better."""
    rng = np.random.default_rng(seed)
    shape = shapes.shape(np.r_[0, 0, 0, 0, rng.uniform(-0.5, 0.5, MODES) * shapes.spreads]) @ [
        1,
        1j,
    ]
    truth = SIZE * shape * rng.uniform(0.8, 1.2) * np.exp(1j * rng.uniform(-0.4, 0.4)) + 30 - 20j
    points = np.concatenate([truth, rng.uniform(-200, 200, (300, 2)) @ [1, 1j]])
    costs = rng.uniform(5, 10, (COUNT, len(points)))
    costs[np.arange(COUNT), np.arange(COUNT)] = 1
    costs[np.arange(COUNT), rng.integers(COUNT, len(points), COUNT)] = 0.5
    return truth, points, costs


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "options",
    [{}, {"rotated_modes": True}, {"residuals": "points", "rotation": "joined", "prior": 0.01}],
)
def test_a_planted_shape_is_recovered_among_decoys(shapes, seed, options):
    truth, points, costs = planted(shapes, seed)
    program = make_program(shapes, stiffness=0.05, **options)
    solution = solve(program, points, costs)
    for radius in (20, 5):
        solution = solve(program, points, costs, regions_round(solution.shape, radius))
    assert abs(solution.matches - truth).mean() < 0.5
    assert abs(solution.shape - truth).max() < 1.5


@pytest.mark.parametrize("no_match", [None, 3.0])
def test_a_landmark_without_candidates_follows_the_shape(shapes, no_match):
    truth, points, costs = planted(shapes, 0)
    regions = regions_round(truth, 4)
    points[5] += 99
    solution = solve(make_program(shapes, no_match=no_match), points, costs, regions)
    assert np.flatnonzero(np.isnan(solution.matches)).tolist() == [5]
    assert abs(solution.shape - truth).max() < 1.5


def test_the_solver_never_returns_a_failed_program():
    solver = Solver()
    column = Columns.of(np.array([0]), np.ones((1, 1)), 1, 0, 1)
    solver.load(column, np.array([2.0]), np.array([3.0]))
    with pytest.raises(RuntimeError, match="Infeasible"):
        solver.solve()
    with pytest.raises(RuntimeError, match="could not load"):
        solver.load(replace(column, rows=np.array([7])), np.zeros(1), np.ones(1))
