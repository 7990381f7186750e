"""The piecewise affine warp."""

import numpy as np
from numpy.typing import ArrayLike

from shapefit._checks import float_array, read_only
from shapefit._types import Floats, Ints


class PiecewiseAffineWarp:
    """Carries points from inside a reference shape to other shapes (BDM paper, Equation 2).

    The mesh is the Delaunay triangulation of the reference ``(landmarks, 2)``. It covers the convex
    hull, so a hollow such as the gap between two legs moves with the landmarks round it.
    """

    def __init__(self, reference: ArrayLike) -> None:
        from scipy.spatial import Delaunay

        self.reference = float_array("reference", reference, "landmarks", 2)
        if len(self.reference) < 3 or _is_flat(self.reference):
            raise ValueError("the shape is degenerate: its landmarks lie on one line")
        self._mesh = Delaunay(self.reference)

    @property
    def triangles(self) -> Ints:
        """``(triangles, 3)`` indices of landmarks."""
        return read_only(self._mesh.simplices.copy())

    def pixels(self) -> Floats:
        """``(n, 2)``: every pixel inside the mesh."""
        left, top = np.ceil(self.reference.min(axis=0))
        right, bottom = np.floor(self.reference.max(axis=0))
        grid = np.stack(np.meshgrid(np.arange(left, right + 1), np.arange(top, bottom + 1)), -1)
        return np.asarray(grid[self._mesh.find_simplex(grid) >= 0])

    def __call__(self, points: ArrayLike, shape: ArrayLike) -> Floats:
        """Where ``points`` ``(n, 2)`` go when the reference becomes ``shape``."""
        target = float_array("shape", shape, *self.reference.shape)
        return self.jacobian(points, target[None])[..., 0]

    def jacobian(self, points: ArrayLike, bases: ArrayLike) -> Floats:
        """``(n, 2, bases)``: how points move with the parameters of ``(bases, landmarks, 2)``.

        The warp is linear in the shape, so this does not depend on the parameters (Equation 13).
        """
        inside = float_array("points", points, "n", 2)
        moves = float_array("bases", bases, "bases", *self.reference.shape)
        triangle = self._mesh.find_simplex(inside, tol=1e-9)
        for index in np.flatnonzero(triangle < 0):
            raise ValueError(f"point {index}, {inside[index]}, is outside the reference's hull")
        affine = self._mesh.transform[triangle]
        weights = np.einsum("nij,nj->ni", affine[:, :2], inside - affine[:, 2])
        weights = np.column_stack([weights, 1 - weights.sum(axis=1)])
        corners = moves[:, self._mesh.simplices[triangle]]
        return np.asarray(np.einsum("nv,bnvk->nkb", weights, corners))


def _is_flat(points: Floats) -> bool:
    length, width = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return bool(width <= 1e-6 * length)
