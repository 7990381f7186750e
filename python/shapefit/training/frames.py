"""Training frames: each object's region, resampled as a fit from a rough start would see it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from shapefit import _core
from shapefit._types import Complexes, Floats, Image, Ints
from shapefit.data.dataset import Dataset
from shapefit.data.images import load_image
from shapefit.shape.model import ShapeModel
from shapefit.shape.procrustes import diagonal, extent, poses, to_complex, to_points

# Bounds the memory and time of training on a large data set.
MAX_FRAMES = 4000

_Frame = TypeVar("_Frame")


@dataclass(frozen=True)
class FramePlan:
    """Where each frame lies. Mirrored frames lie in an image whose x is negated."""

    shape_model: ShapeModel  # moved into the frame
    width: int
    height: int
    samples: Ints
    mirrored: Ints
    turns: Complexes  # image = turn * frame + shift
    shifts: Complexes
    points: Floats  # the true shape in the frame
    clutter_seeds: Ints  # 0 leaves the image's border repeated


def similarity_spreads(model: ShapeModel, shift: float, scale: float, rotation: float) -> Floats:
    """Spreads of the first four parameters, from a shift in diagonals, a share and radians."""
    along_axis = shift * diagonal(model.mean) * np.sqrt(len(model.mean))
    radius = np.linalg.norm(model.mean - model.mean.mean(axis=0))
    return np.array([along_axis, along_axis, scale * radius, rotation * radius])


def plan_frames(
    model: ShapeModel,
    shapes: Floats,
    pose_spreads: Floats,
    frames: int | None,
    margin: float,
    rng: np.random.Generator,
    most: int = MAX_FRAMES,
) -> FramePlan:
    """Plan at least ``frames`` jittered frames; or with ``None``, one true frame for each shape.

    ``shapes`` is `TrainingShapes.hands`. ``pose_spreads`` are those of the similarity parameters.
    """
    hands, samples = shapes.shape[:2]
    count = min(hands * samples * (1 if frames is None else 2), most)
    count = max(count, frames or 0)
    jitter = np.zeros((count, len(model.bases)))
    if frames is not None:
        jitter[:, : len(pose_spreads)] = rng.normal(0, pose_spreads, (count, len(pose_spreads)))
    sample, mirrored = np.divmod(np.sort(np.resize(rng.permutation(hands * samples), count)), hands)
    truths = to_complex(shapes[mirrored, sample])
    turns, shifts = poses(to_complex(model.shape(jitter)), truths)
    in_frames = to_points((truths - shifts) / turns)

    reach = extent(in_frames)
    lowest = np.quantile(reach[:, :2], 0.1, axis=0)
    highest = np.quantile(reach[:, 2:], 0.9, axis=0)
    sides = 8 * np.round((highest - lowest + 2 * margin) / 8)
    origin = (lowest + highest - (sides - 1)) / 2
    return FramePlan(
        ShapeModel(model.mean - origin, model.modes, model.spreads),
        int(sides[0]),
        int(sides[1]),
        sample,
        mirrored,
        turns[:, 0],
        (shifts + turns * to_complex(origin))[:, 0],
        in_frames - origin,
        np.where(
            rng.random(count) < 0.5 * (frames is not None), rng.integers(2**31, size=count), 0
        ),
    )


def read_frames(
    data: Dataset,
    plan: FramePlan,
    convert: Callable[[Floats], _Frame],
    threads: int,
    advance: Callable[[], object],
) -> list[_Frame]:
    """Each frame, converted. No image is kept, so memory does not follow the photos' size."""

    def read_sample(sample: int) -> list[_Frame]:
        frames = np.flatnonzero(plan.samples == sample).tolist()
        if not frames:
            return []
        try:
            image = load_image(data.images[sample])
            _core.check_object(image, extent(data.shapes[sample]))
            return [convert(_frame(image, plan, i)) for i in frames]
        except ValueError as error:
            raise ValueError(f"{data.label(sample)}: {error}") from error

    converted = []
    with ThreadPoolExecutor(threads) as pool:
        for batch in pool.map(read_sample, range(len(data))):
            converted += batch
            advance()
    return converted


def compact(frame: Floats) -> Image:
    """The frame in 16 bits. One that is flat but for rounding stays flat."""
    spread = max(float(np.ptp(frame)), 0.1 * float(abs(frame).max()), 1e-30)
    return np.asarray((frame - frame.min()) * (65535 / spread), dtype=np.uint16)


def _frame(image: Image, plan: FramePlan, index: int) -> Floats:
    height, width = image.shape[:2]
    turn, shift = complex(plan.turns[index]), complex(plan.shifts[index])
    if plan.mirrored[index]:
        image, shift = image[:, ::-1], shift + (width - 1)
    pixels = _core.resample(image, turn, shift, plan.width, plan.height)
    if not plan.clutter_seeds[index]:
        return pixels
    # A repeated border would give away where a tightly cropped object ends. Other parts of the
    # frame, upside down, stand in for what a wider picture would show.
    at = turn * (np.arange(plan.width) + 1j * np.arange(plan.height)[:, None]) + shift
    outside = (at.real < 0) | (at.real > width - 1) | (at.imag < 0) | (at.imag > height - 1)
    roll = np.random.default_rng(plan.clutter_seeds[index]).integers(pixels.shape)
    return np.where(outside, np.roll(pixels[::-1], tuple(roll), axis=(0, 1)), pixels)
