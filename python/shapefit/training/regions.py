"""The parts of the training images that hold the objects, kept in memory at a bounded size."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from shapefit import _core
from shapefit._types import Complexes, Floats, Image, Ints
from shapefit.data.dataset import Dataset
from shapefit.data.images import load_image
from shapefit.shape.procrustes import diagonal, extent, to_complex
from shapefit.training.frames import compact

_MARGIN = 0.45  # round the landmarks, in diagonals
_LARGEST_SIZE = 512  # of an object's diagonal in its region
_ALL_PIXELS = 500e6
_BACKDROPS, _BACKDROP_SIZE, _BACKDROP_MARGIN = 48, 150, 2.0


@dataclass(frozen=True)
class Region:
    pixels: Image
    sample: int
    scale: float  # region = scale * image + shift
    shift: complex

    def place(self, points: Floats) -> Complexes:
        return self.scale * to_complex(points) + self.shift


@dataclass(frozen=True)
class Regions:
    plain: list[Region]  # one for each sample
    cluttered: list[Region]  # of the samples near their image's border, with clutter beyond it
    backdrops: list[Region]  # wider views of a few samples
    image_diagonals: Floats


def read_regions(
    data: Dataset,
    shapes: Floats,
    flipped: Ints,
    rng: np.random.Generator,
    threads: int,
    advance: Callable[[], object],
) -> Regions:
    """``shapes`` are complete. Where ``flipped``, they and the regions have x negated."""
    size = min(_LARGEST_SIZE, np.sqrt(_ALL_PIXELS / len(data)) / (0.7 + 2 * _MARGIN))
    wide = set(rng.permutation(len(data))[:_BACKDROPS].tolist())
    offsets = rng.integers(2**16, size=(len(data), 2))
    regions = Regions([], [], [], np.zeros(len(data)))

    def read(samples: list[int]) -> None:
        image = None
        for sample in samples:
            try:
                image = load_image(data.images[sample]) if image is None else image
                _core.check_object(image, extent(data.shapes[sample]))
                regions.image_diagonals[sample] = np.hypot(*image.shape[:2])
                cut = partial(_cut, image, bool(flipped[sample]), sample, shapes[sample])
                plain, missing = cut(size, _MARGIN)
            except ValueError as error:
                raise ValueError(f"{data.label(sample)}: {error}") from error
            if sample in wide:
                with suppress(ValueError):  # far from the object, pixels need not be finite
                    regions.backdrops.append(cut(_BACKDROP_SIZE, _BACKDROP_MARGIN)[0])
            if missing.any():
                plain, cluttered = _with_clutter(plain, missing, offsets[sample])
                regions.cluttered.append(cluttered)
            regions.plain.append(plain)

    # A photo of many objects is decoded once.
    by_image: dict[object, list[int]] = {}
    for sample, source in enumerate(data.images):
        key = id(source) if isinstance(source, np.ndarray) else source
        by_image.setdefault(key, []).append(sample)
    with ThreadPoolExecutor(threads) as pool:
        for samples, _ in zip(by_image.values(), pool.map(read, by_image.values()), strict=True):
            for _ in samples:
                advance()
    for kind in (regions.plain, regions.cluttered, regions.backdrops):
        kind.sort(key=lambda region: region.sample)
    return regions


def _cut(
    image: Image, flipped: bool, sample: int, shape: Floats, size: float, margin: float
) -> tuple[Region, Ints]:
    """The region, and how many of its pixels the image lacks: left, top, right and bottom."""
    image, left = (image[:, ::-1], image.shape[1] - 1) if flipped else (image, 0)
    scale = min(1.0, size / float(diagonal(shape)))
    reach = margin * diagonal(shape) * np.array([-1, -1, 1, 1])
    wanted = np.round(scale * (extent(shape) + np.array([left, 0, left, 0]) + reach)).astype(int)
    sides = np.maximum(np.round(scale * np.array(image.shape[1::-1])).astype(int), 8)
    first = np.clip(wanted[:2], 0, sides - 8)
    end = np.clip(wanted[2:], first + 8, sides)
    corner = complex(*first) + (1 - scale) * (0.5 + 0.5j)
    width, height = (end - first).tolist()
    pixels = compact(_core.resample(image, 1 / scale, corner / scale, width, height))
    missing = np.concatenate([first - wanted[:2], wanted[2:] - end]).clip(0)
    return Region(pixels, sample, scale, scale * left - corner), missing


def _with_clutter(plain: Region, missing: Ints, offsets: Ints) -> tuple[Region, Region]:
    """A repeated border would give away where a tightly cropped object ends. Other parts of the
    region, upside down, stand in for what a wider picture would show. The two share their memory.
    """
    left, top, right, bottom = missing.tolist()
    height, width = plain.pixels.shape
    rows = (offsets[0] - np.arange(top + height + bottom)) % height
    columns = (offsets[1] + np.arange(left + width + right)) % width
    pixels = np.ascontiguousarray(plain.pixels[rows][:, columns])
    inner = pixels[top : top + height, left : left + width]
    inner[...] = plain.pixels
    return (
        Region(inner, plain.sample, plain.scale, plain.shift),
        Region(pixels, plain.sample, plain.scale, plain.shift + complex(left, top)),
    )
