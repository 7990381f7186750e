"""Learns one level of an active shape model: Gaussians on grey-level profiles."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shapefit import _core
from shapefit._types import Complexes, Floats
from shapefit.baselines.tuning import Tuner
from shapefit.shape.model import SIMILARITY_BASES, ShapeModel
from shapefit.shape.procrustes import to_complex, to_points
from shapefit.training.frames import FramePlan, read_frames

_FRAMES = 600
_MARGIN = 10.0
_FLOOR, _REACH = 0.05, 3  # as in the core
_RIDGE = 0.05
_POSITION_NOISE = 0.3  # pixels; a profile is never read at exactly the true place


@dataclass(frozen=True, eq=False)
class Profiles:
    """Each landmark has two profiles in turn: across its usual edge, and along it."""

    shape_model: ShapeModel  # in the frame
    width: int
    height: int
    signed: bool
    directions: Floats  # (profiles, 2)
    means: Floats  # (profiles, length)
    whitening: Floats  # (profiles, length * (length + 1) / 2): lower triangles
    variances: Floats  # (profiles,): of a search's miss, in pixels

    def compile(self, prior: float) -> _core.AsmLevel:
        """A step is the weighted least-squares fit to the searches, with a Gaussian prior of that
        weight on the modes, which stay within three standard deviations.
        """
        model = self.shape_model
        if self.directions.shape != (2 * len(model.mean), 2) or self.variances.min() <= 0:
            raise ValueError("a level's profiles do not match its shape model")
        design = np.einsum("kpa,pa->kp", model.bases.repeat(2, axis=1), self.directions)
        weighted = design / self.variances
        precisions = np.concatenate([np.full(SIMILARITY_BASES, 1e-6), prior / model.spreads**2])
        return _core.AsmLevel(
            self.width,
            self.height,
            self.signed,
            to_complex(model.mean),
            model.bases.reshape(len(model.bases), -1).T,
            self.directions,
            self.means,
            self.whitening,
            np.linalg.solve(weighted @ design.T + np.diag(precisions), weighted),
            np.concatenate([np.full(SIMILARITY_BASES, np.inf), 3 * model.spreads]),
        )


def learn_profiles(tuner: Tuner, size: float, advance: Callable[[], object]) -> list[Profiles]:
    """With signed gradients, then with unsigned ones."""
    plan = tuner.frames(size, _FRAMES, _MARGIN)
    frames = read_frames(tuner.data, plan, _unit_contrast, tuner.threads, advance)
    points = to_complex(plan.points)
    # The labels name no contours, so a landmark's normal is its gradients' main axis.
    gradients = [
        np.diff(sample(frame, at[:, None, None] + [[-1, 1], [-1j, 1j]]))[..., 0] @ [1, 1j]
        for frame, at in zip(frames, points, strict=True)
    ]
    normals = np.exp(0.5j * np.angle(np.sum(np.square(gradients), axis=0)))
    directions = np.outer(normals, [1, 1j]).ravel()

    centres = points.repeat(2, axis=1)
    centres += to_complex(tuner.rng.normal(0, _POSITION_NOISE, (*centres.shape, 2)))
    profiles = np.array(
        [read_profiles(*pair, directions) for pair in zip(frames, centres, strict=True)]
    )
    return [_gaussians(plan, directions, profiles, signed) for signed in (True, False)]


def _gaussians(plan: FramePlan, directions: Complexes, profiles: Floats, signed: bool) -> Profiles:
    profiles = profiles if signed else abs(profiles)
    means = profiles[:, :, _REACH].mean(axis=0)
    centred = (profiles - means[:, None]).transpose(1, 2, 0, 3)
    covariances = centred[:, _REACH].transpose(0, 2, 1) @ centred[:, _REACH] / len(profiles)
    length = means.shape[1]
    ridges = _RIDGE * np.trace(covariances, axis1=1, axis2=2) / length + 1e-6
    whitening = np.linalg.inv(
        np.linalg.cholesky(covariances + ridges[:, None, None] * np.eye(length))
    )

    # A search that misses by as much as chance would has no weight at all.
    costs = np.sum((centred @ whitening.transpose(0, 2, 1)[:, None]) ** 2, axis=3)
    misses = np.mean((costs.argmin(axis=1) - _REACH) ** 2, axis=1) + 0.1
    chance = np.mean(np.arange(-_REACH, _REACH + 1) ** 2)
    variances = 1 / np.maximum(1 / misses - 1 / chance, 0.01)
    return Profiles(
        plan.shape_model,
        plan.width,
        plan.height,
        signed,
        to_points(directions),
        means,
        whitening[:, *np.tril_indices(length)],
        variances,
    )


def sample(frame: Floats, points: Complexes) -> Floats:
    from scipy.ndimage import map_coordinates

    return np.asarray(map_coordinates(frame, [points.imag, points.real], order=1, mode="nearest"))


def read_profiles(frame: Floats, centres: Complexes, directions: Complexes) -> Floats:
    """``(profiles, places, length)``: normalised gradients at each place that a search tries."""
    count = _core.PROFILE_LENGTH + 2 * _REACH
    values = sample(
        frame, centres[:, None] + np.outer(directions, np.arange(count + 1) - count / 2)
    )
    windows = np.lib.stride_tricks.sliding_window_view(
        np.diff(values), _core.PROFILE_LENGTH, axis=1
    )
    return np.asarray(windows / (abs(windows).sum(axis=2, keepdims=True) + _FLOOR))


def _unit_contrast(frame: Floats) -> Floats:
    return np.asarray((frame - frame.min()) / max(float(np.ptp(frame)), 1e-30))
