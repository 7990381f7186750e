"""The point distribution model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from shapefit._checks import check_range, float_array, read_only
from shapefit._types import Floats
from shapefit.shape.procrustes import diagonal, poses, procrustes, to_complex, to_points

SIMILARITY_BASES = 4


@dataclass(frozen=True, eq=False, init=False)
class ShapeModel:
    """A linear model of shape, ``s(p) = mean + sum_i p[i] bases[i]`` (BDM paper, Equation 1).

    Attributes
    ----------
    mean : (landmarks, 2)
    modes : (modes, landmarks, 2)
        Orthonormal deformations, the largest first.
    spreads : (modes,)
        The training shapes' standard deviation along each mode.
    """

    mean: Floats
    modes: Floats
    spreads: Floats

    def __init__(self, mean: ArrayLike, modes: ArrayLike, spreads: ArrayLike) -> None:
        object.__setattr__(self, "mean", float_array("mean", mean, "landmarks", 2))
        object.__setattr__(self, "modes", float_array("modes", modes, "modes", *self.mean.shape))
        object.__setattr__(self, "spreads", float_array("spreads", spreads, len(self.modes)))
        if len(self.mean) < 3 or diagonal(self.mean) == 0 or (self.spreads <= 0).any():
            raise ValueError("a shape model needs 3 landmarks, an extent and positive spreads")
        products = np.einsum("ijk,ljk->il", self.bases, self.bases)
        if not np.allclose(products, np.eye(len(products)), atol=1e-4):
            raise ValueError("the modes must be orthonormal, and orthogonal to every similarity")

    def __reduce__(self) -> tuple[type[Self], tuple[Floats, Floats, Floats]]:
        return type(self), (self.mean, self.modes, self.spreads)

    @classmethod
    def train(
        cls,
        shapes: ArrayLike,
        *,
        variance: float = 0.99,
        max_modes: int = 1000,
        size: float | None = None,
    ) -> Self:
        """Learn from shapes ``(n, landmarks, 2)``, in which missing landmarks are ``nan``.

        Keeps the fewest modes that explain the share ``variance``, and at most ``max_modes``.
        ``size`` is the diagonal of the mean's box; by default, about that of the shapes.
        """
        check_range("variance", variance, 0.0, 1.0)
        check_range("max_modes", max_modes, 0, 10_000)
        mean, aligned = procrustes(shapes)
        if size is not None:
            check_range("size", size, 1e-6, 1e6)
            mean, aligned = (values * (size / diagonal(mean)) for values in (mean, aligned))
        deformations = np.nan_to_num(aligned - mean).reshape(len(aligned), -1)
        _, singular, modes = np.linalg.svd(deformations, full_matrices=False)
        spreads = singular / np.sqrt(len(aligned) - 1)
        left_over = np.cumsum(spreads[::-1] ** 2)[::-1]
        needed = (left_over > (1 - variance) * left_over[0]) & (spreads > 1e-6 * diagonal(mean))
        count = min(int(needed.sum()), max_modes)
        return cls(mean, modes[:count].reshape(count, *mean.shape), spreads[:count])

    @cached_property
    def bases(self) -> Floats:
        """``(4 + modes, landmarks, 2)``, orthonormal: x, y, scale, rotation, then the modes."""
        centred = to_complex(self.mean - self.mean.mean(axis=0))
        similarities = np.array([np.ones_like(centred), np.full_like(centred, 1j), centred])
        similarities = np.vstack([similarities, 1j * centred])
        similarities /= np.linalg.norm(similarities, axis=1, keepdims=True)
        return read_only(np.concatenate([to_points(similarities), self.modes]))

    def shape(self, parameters: ArrayLike) -> Floats:
        """The shapes ``(..., landmarks, 2)`` of parameters ``(..., 4 + modes)``."""
        values = float_array("parameters", parameters, *np.shape(parameters)[:-1], len(self.bases))
        return np.asarray(self.mean + np.einsum("...i,ijk->...jk", values, self.bases))

    def parameters(self, shapes: ArrayLike) -> Floats:
        """The parameters ``(..., 4 + modes)`` that come closest to ``(..., landmarks, 2)``."""
        values = float_array("shapes", shapes, *np.shape(shapes)[:-2], *self.mean.shape)
        return np.asarray(np.einsum("...jk,ijk->...i", values - self.mean, self.bases))

    def displace(self, points: ArrayLike, offsets: ArrayLike) -> Floats:
        """Move a shape of any pose by a change of its parameters, taken in the mean's pose."""
        shape = to_complex(float_array("points", points, *self.mean.shape))
        turn, _ = poses(to_complex(self.mean), shape)
        return to_points(shape + turn * to_complex(self.shape(offsets) - self.mean))

    def complete(self, points: ArrayLike) -> Floats:
        """Return a shape of any pose with its ``nan`` landmarks at their likeliest places."""
        given = float_array("points", points, *self.mean.shape, finite=False)
        known = np.isfinite(given).all(axis=1)
        if known.all():
            return given
        if known.sum() < 3:
            raise ValueError(f"the shape has {known.sum()} known landmarks, but needs 3")
        shape = np.where(known, to_complex(given), np.nan)
        turn, shift = poses(to_complex(self.mean), shape)
        residual = (to_points((shape - shift) / turn) - self.mean)[known].ravel()
        bases = self.bases[:, known].reshape(len(self.bases), -1)
        label_noise = 0.005 * diagonal(self.mean)
        precision = np.r_[np.zeros(SIMILARITY_BASES), (label_noise / self.spreads) ** 2]
        parameters = np.linalg.solve(bases @ bases.T + np.diag(precision), bases @ residual)
        return to_points(np.where(known, shape, turn * to_complex(self.shape(parameters)) + shift))
