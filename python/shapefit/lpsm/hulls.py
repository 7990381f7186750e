"""Convex hulls that bound the shape parameters in 3-D subspaces (section IV-A)."""

import numpy as np

from shapefit._types import Floats

_FACES = 12
_FOLDS = 5
_MOST_SHAPES = 600  # in a distance correlation, whose cost is quadratic
_FEWEST_SHAPES = 20


def hull_planes(coefficients: Floats, subspaces: int) -> Floats:
    """Planes ``(n, modes)`` with ``planes @ c <= 1`` for the shapes ``(shapes, modes)``.

    Each of the first modes forms a subspace with the two that depend on it most.
    """
    count, modes = coefficients.shape
    planes = [np.zeros((0, modes))]
    if subspaces == 0 or modes < 3 or count < _FEWEST_SHAPES:
        return planes[0]
    leading = min(modes, subspaces + 2)
    dependence = distance_correlations(coefficients[:: -(-count // _MOST_SHAPES), :leading])
    triples = {tuple(sorted(np.argsort(-row)[:3].tolist())) for row in dependence[:subspaces]}
    for triple in sorted(triples):
        faces = _inflated_faces(coefficients[:, triple])
        planes.append(faces @ np.eye(modes)[list(triple)])
    return np.vstack(planes)


def distance_correlations(values: Floats) -> Floats:
    """Between the columns. The paper's Pearson correlation is zero for principal components."""
    distances = abs(values.T[:, :, None] - values.T[:, None, :])
    distances -= distances.mean(axis=1, keepdims=True)
    distances -= distances.mean(axis=2, keepdims=True)
    flat = distances.reshape(values.shape[1], -1)
    return np.asarray(np.sqrt(np.corrcoef(flat).clip(0)))


def _inflated_faces(points: Floats) -> Floats:
    """A hull of training shapes cuts off unseen ones, so it grows until held-out shapes fit."""
    folds = np.arange(len(points)) * _FOLDS // len(points)
    reach = [
        (points[folds == fold] @ _faces(points[folds != fold]).T).max() for fold in range(_FOLDS)
    ]
    return _faces(points) / float(max(1, *reach))


def _faces(points: Floats) -> Floats:
    """A simplified hull: facets whose normals lie as far apart as they can."""
    from scipy.spatial import ConvexHull

    # A small octahedron keeps the hull solid, with the mean shape inside.
    equations = ConvexHull(np.vstack([points, 0.5 * np.eye(3), -0.5 * np.eye(3)])).equations
    normals, distances = equations[:, :3], -equations[:, 3]
    chosen = [distances.argmin()]
    while len(chosen) < min(_FACES, len(normals)):
        chosen.append((normals @ normals[chosen].T).max(axis=1).argmin())
    return np.asarray(normals[chosen] / distances[chosen, None])
