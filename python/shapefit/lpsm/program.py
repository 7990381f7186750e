"""The linear program of Equation 8.

    minimise    tr(C'X) + lambda 1'(Y + Z)1
    subject to  Y - Z = E S - E X T,   Y, Z >= 0,   X 1 = 1,   X >= 0,
                S = sum_k a_k exp(i theta_k) mean + V w + t,   a >= 0,   s = sum_k a_k,
                s_low <= s <= s_high,   |w| <= 3 sigma s,   hulls w <= s.

The paper writes (u, v) on a line segment of a circle whose radius s is free. That region is the
cone of two rays theta_k between two values of s, which is how it is written here; it avoids the
paper's slips in u and in the circle's equation. X is relaxed to [0, 1], and only the vertices of
the costs' lower hulls are columns. Points are complex numbers.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from shapefit import _core
from shapefit._types import Complexes, Floats
from shapefit.lpsm.parts import Level
from shapefit.lpsm.settings import LevelSettings, LPSMSettings
from shapefit.lpsm.solver import Columns, Solver
from shapefit.shape.model import ShapeModel
from shapefit.shape.procrustes import to_complex, to_points

_SIGMAS = 3
# The prior w^2 / 2 is made piecewise linear, with knots at these multiples of sigma.
_KNOTS = np.array([0, 0.5, 1.5, _SIGMAS])
_ROTATION_SPREAD = np.sin(np.deg2rad(30)) / np.sqrt(3)


@dataclass(frozen=True)
class Candidates:
    """T and C. The points have one row for all landmarks, or one for each."""

    x: Floats
    y: Floats
    costs: Floats


@dataclass(frozen=True)
class Solution:
    cost: float
    shape: Complexes  # S, for every landmark of the shape model
    matches: Complexes  # XT for those that take part; nan without a match
    angle: float


class Program:
    """What stays the same in all programs of a level. The modes w are in units of sigma."""

    def __init__(
        self,
        model: ShapeModel,
        hull_planes: Floats,
        level: Level,
        settings: LevelSettings,
        common: LPSMSettings,
    ) -> None:
        self.settings = settings
        self.landmarks = level.landmarks
        self.mean = settings.size * to_complex(model.mean)
        self._joined = common.rotation == "joined"
        self._on_edges = common.residuals == "edges"
        modes = to_complex(model.modes[: settings.modes]) * model.spreads[: settings.modes, None]
        planes = hull_planes[~hull_planes[:, len(modes) :].any(axis=1), : len(modes)]
        if common.rotated_modes and len(modes):
            modes, planes = _with_quarter_turns(modes, planes)
        self._modes = settings.size * modes

        count = len(self.landmarks)
        self._incidence = np.eye(count)
        if self._on_edges:
            self._incidence = (
                self._incidence[level.edges[:, 0]] - self._incidence[level.edges[:, 1]]
            )
        degrees = np.count_nonzero(self._incidence, axis=0)
        self._max_slopes = settings.stiffness * np.maximum(degrees, 1)
        # For each landmark, the residuals that it is in and its sign there, padded with zeros.
        self._residuals = np.argsort(self._incidence == 0, axis=0, kind="stable")[: degrees.max()].T
        self._signs = np.take_along_axis(self._incidence.T, self._residuals, axis=1)

        # Rows: assignments, x residuals, y residuals, the scale, limits on w, then the prior.
        # With a prior, its segments bound w, and the frame has brought the scale near to 1.
        unit = np.eye(len(modes))
        soft = settings.prior > 0
        self._limits = planes if soft else np.vstack([unit / _SIGMAS, -unit / _SIGMAS, planes])
        self._ties = unit if soft else unit[:0]
        self._scale_row = count + 2 * len(self._incidence)
        self._row_count = self._scale_row + 1 + len(self._limits) + len(self._ties)
        self._fixed_columns = self._make_fixed_columns()
        self._mean_residuals = self._residuals_of(self.mean)
        scale_rows = np.r_[1, -np.ones(len(self._limits)), np.zeros(len(self._ties))]
        self._scale_rows = np.tile(scale_rows, (3, 1))

    def _residuals_of(self, shapes: Complexes) -> Complexes:
        return np.asarray(np.einsum("el,...l->...e", self._incidence, shapes[..., self.landmarks]))

    def _shape_columns(
        self, residuals: Complexes, later_rows: Floats, lower: float, upper: float
    ) -> Columns:
        """Variables that add ``residuals`` to E S, with coefficients from the scale's row on."""
        values = np.concatenate([residuals.real, residuals.imag, later_rows], axis=1)
        return Columns.of(np.arange(len(self.landmarks), self._row_count), values, 0, lower, upper)

    def _make_fixed_columns(self) -> Columns:
        """w, t, Y, Z and the prior's segments."""
        modes, ties = len(self._modes), len(self._ties)
        mode_rows = np.hstack([np.zeros((modes, 1)), self._limits.T, self._ties.T])
        shifts = self._residuals_of(np.outer([1, 1j], np.ones_like(self.mean)))
        residual_rows = np.arange(len(self.landmarks), self._scale_row)[:, None]
        tie_rows = np.arange(self._row_count - ties, self._row_count)[:, None]
        groups = [
            self._shape_columns(self._residuals_of(self._modes), mode_rows, -np.inf, np.inf),
            self._shape_columns(shifts, np.zeros((2, mode_rows.shape[1])), -np.inf, np.inf),
        ]
        for sign in (-1.0, 1.0):
            signs = np.full(residual_rows.shape, sign)
            groups.append(Columns.of(residual_rows, signs, self.settings.stiffness, 0, np.inf))
            for low, high in pairwise(_KNOTS):
                slope = self.settings.prior * (low + high) / 2
                groups.append(Columns.of(tie_rows, np.full((ties, 1), sign), slope, 0, high - low))
        return Columns.join(groups)

    def vertices(self, candidates: Candidates, regions: Floats) -> Floats:
        """Rows of (landmark, x, y, cost, is a match) inside the regions ``(landmarks, 4)``."""
        no_match = np.inf if self.settings.no_match is None else self.settings.no_match
        return _core.lower_hulls(
            candidates.x, candidates.y, candidates.costs, regions, self._max_slopes, no_match
        )

    def solve(
        self,
        solver: Solver,
        vertices: Floats,
        angle: float,
        reach: float,
        scales: tuple[float, float],
    ) -> Solution:
        """The better of the two segments from ``angle`` to ``angle +- reach`` (Equation 7)."""
        count = len(self.landmarks)
        owners = vertices[:, 0].astype(int)
        points = vertices[:, 1] + 1j * vertices[:, 2]
        # As X 1 = 1, each landmark's candidates may be measured from its cheapest, which is first.
        cheapest = np.searchsorted(owners, np.arange(count))
        origins = points[cheapest]
        moves = (origins[owners] - points)[:, None] * self._signs[owners]
        x_rows = count + self._residuals[owners]
        assignments = Columns.of(
            np.column_stack([owners, x_rows, x_rows + len(self._incidence)]),
            np.column_stack([np.ones(len(owners)), moves.real, moves.imag]),
            vertices[:, 3],
            0,
            np.inf,
        )
        rays = np.exp(1j * (angle + np.array([-reach, reach, 0])))
        turns = self._shape_columns(
            rays[:, None] * self._mean_residuals, self._scale_rows, 0, np.inf
        )

        targets = np.einsum("el,l->e", self._incidence, origins)
        upper = np.zeros(self._row_count)
        upper[: self._scale_row] = np.concatenate([np.ones(count), targets.real, targets.imag])
        lower = upper.copy()
        lower[self._scale_row], upper[self._scale_row] = scales
        lower[self._scale_row + 1 :][: len(self._limits)] = -np.inf
        columns = Columns.join([turns, self._fixed_columns, assignments])
        solver.load(columns, lower, upper)
        # With each landmark on its cheapest vertex, the dual simplex has a third less to do.
        ties = np.arange(len(self._ties))
        solver.start_from(
            columns,
            np.concatenate([len(columns.costs) - len(owners) + cheapest, len(rays) + ties]),
            np.concatenate([np.arange(count), self._row_count - 1 - ties]),
        )
        if self._joined:
            cost, values = solver.solve()
        else:
            cost, values = min(
                (_solve_segment(solver, side) for side in (0, 1)), key=lambda s: s[0]
            )

        turn = np.sum(values[:3] * rays)
        weights, shift = values[3:][: len(self._modes)], values[3 + len(self._modes) :][:2]
        shape = turn * self.mean + np.einsum("k,kl->l", weights, self._modes) + complex(*shift)
        shares = values[-len(owners) :]
        matches = np.zeros(count, complex)
        np.add.at(matches, owners, shares * points)
        if self._on_edges:
            # Edges do not see a translation, so S is moved onto XT.
            shape += complex(*np.median(to_points(matches - shape[self.landmarks]), axis=0))
        matches[np.bincount(owners, shares * vertices[:, 4]) < 0.25] = complex(np.nan, np.nan)
        return Solution(cost, shape, matches, float(np.angle(turn)))


def _solve_segment(solver: Solver, side: int) -> tuple[float, Floats]:
    solver.set_upper(side, np.inf)
    solver.set_upper(1 - side, 0)
    return solver.solve()


def _with_quarter_turns(modes: Complexes, planes: Floats) -> tuple[Complexes, Floats]:
    """The orthogonalised [U, RU] of section II-A, scaled by its spreads, and the planes in it."""
    both = to_points(np.vstack([modes, 1j * _ROTATION_SPREAD * modes]))
    mixes, spreads, _ = np.linalg.svd(both.reshape(len(both), -1), full_matrices=False)
    mixes = mixes[:, spreads > 1e-6 * spreads[0]]
    return to_complex(np.einsum("kn,klc->nlc", mixes, both)), planes @ mixes[: len(modes)]
