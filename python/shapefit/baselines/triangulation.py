"""Joins landmarks into a tree of triangles, as dynamic programming needs."""

import numpy as np

from shapefit._types import Complexes, Floats, Ints


def triangulate(points: Complexes) -> Ints:
    """``(landmarks - 2, 3)``, as the core's ``Mesh`` takes them: each triangle stands on an earlier
    side, and adds its last corner.

    Landmarks that go round a simple polygon get its triangulation. Others get a tree of well
    shaped triangles, which may overlap.
    """
    triangles = _clip_ears(points)[::-1] if is_outline(points) else []
    triangles = triangles if len(triangles) == len(points) - 2 else _grow(points)
    known = {tuple(triangles[0][:2])}
    for number, (first, second, third) in enumerate(triangles):
        if (first, second) not in known:
            triangles[number] = first, second = second, first
            triangles[number] += (third,)
        known |= {(first, third), (second, third)}
    return np.array(triangles, np.int32)


def sides_of(triangles: Ints) -> Ints:
    return np.vstack([triangles[:1, :2], triangles[:, [0, 2, 1, 2]].reshape(-1, 2)])


def is_outline(points: Complexes) -> bool:
    """Whether the closed line through the points never crosses itself."""
    starts, ends = points[:, None], np.roll(points, -1)[:, None]
    straddles = _area(starts, ends, starts.T) * _area(starts, ends, ends.T) < 0
    return not (straddles & straddles.T).any()


def _area(first: Complexes, second: Complexes, third: Complexes) -> Floats:
    return np.asarray(((second - first).conj() * (third - first)).imag / 2)


def _perimeter_squares(first: Complexes, second: Complexes, third: Complexes) -> Floats:
    return np.asarray(abs(first - second) ** 2 + abs(second - third) ** 2 + abs(third - first) ** 2)


def _clip_ears(points: Complexes) -> list[tuple[int, ...]]:
    """Cuts off the best shaped ear, again and again."""
    sign = np.sign(_area(points[:1], points, np.roll(points, -1)).sum())
    left, triangles = np.arange(len(points)), []
    while len(left) > 2:
        ears = np.column_stack([np.roll(left, 1), np.roll(left, -1), left])
        before, after, tip = points[ears].T[..., None]
        sides = [(before, tip), (tip, after), (after, before)]
        covers = np.all([sign * _area(*side, points[left]) > 1e-9 for side in sides], axis=0)
        merits = (
            sign * _area(before, tip, after) / (_perimeter_squares(before, tip, after) + 1e-9)
        )[:, 0]
        merits[covers.any(axis=1)] = -1
        if merits.max() <= 0:
            break
        triangles.append(tuple(ears[merits.argmax()].tolist()))
        left = np.delete(left, merits.argmax())
    return triangles


def _grow(points: Complexes) -> list[tuple[int, ...]]:
    """From the middle outward, adds the landmark that makes the smallest well shaped triangle."""
    first = int(abs(points - points.mean()).argmin())
    gaps = abs(points - points[first])
    second = int(abs(gaps - np.quantile(gaps[gaps > 0], 0.1)).argmin())
    costs, bases = np.full(len(points), np.inf), np.zeros((len(points), 2), int)
    is_free = np.ones(len(points), bool)
    is_free[[first, second]] = False
    new_sides, triangles = [(first, second)], []
    while is_free.any():
        for side in new_sides:
            corners = (points[side[0]], points[side[1]], points)
            offered = _perimeter_squares(*corners) ** 2 / (abs(_area(*corners)) + 1e-9)
            bases[offered < costs], costs = side, np.minimum(offered, costs)
        third = int(np.where(is_free, costs, np.inf).argmin())
        is_free[third] = False
        triangles.append((*bases[third].tolist(), third))
        new_sides = [(corner, third) for corner in bases[third].tolist()]
    return triangles
