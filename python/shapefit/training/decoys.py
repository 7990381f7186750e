"""Pictures of nothing, from which a model learns what its object is not."""

import numpy as np

from shapefit import _core
from shapefit._types import Floats, Image
from shapefit.data.synthetic import clutter
from shapefit.training.frames import compact


def decoys(sources: list[Image], count: int, side: int, rng: np.random.Generator) -> list[Image]:
    """Grey squares: collages of small pieces of ``sources``, noise, walls, clutter and mixtures."""
    drawn = [clutter(side, side, rng).mean(axis=2) for _ in range(max(1, count // 10))]
    pieces: list[Image] = [*drawn, *(make(side, rng) for make in (_noise, _wall) for _ in drawn)]
    pictures = pieces + [
        _collage(sources if number % 3 else pieces, side, rng)
        for number in range(count - len(pieces))
    ]
    return [compact(picture) for picture in pictures]


def _noise(side: int, rng: np.random.Generator) -> Floats:
    """From white to cloudy."""
    frequencies = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side)) + 1 / side
    spectrum = np.fft.rfft2(rng.normal(size=(side, side))) / frequencies ** rng.uniform(0, 2)
    return np.fft.irfft2(spectrum, (side, side))


def _wall(side: int, rng: np.random.Generator) -> Floats:
    """Smooth shading with some grain. On it the steps hardly move, as on an aligned object."""
    y, x = np.mgrid[:side, :side] / side - rng.uniform(-0.5, 1.5, (2, 1, 1))
    shading = rng.uniform(-80, 80) * (x**2 + y**2)
    return np.asarray(rng.normal(shading, rng.uniform(0.2, 2))).round()


def _collage(sources: list[Image], side: int, rng: np.random.Generator) -> Floats:
    canvas = np.zeros((side, side))
    for number in range(30):
        source = sources[rng.integers(len(sources))]
        height, width = (side, side) if number == 0 else rng.integers(side // 8, side // 2, 2)
        # A piece shows too little of its source to hold the whole object.
        scale = rng.uniform(0.1, 0.45) * min(source.shape) / max(height, width)
        turn = scale * 1j ** rng.integers(4) * np.exp(1j * rng.normal(0, 0.3))
        centre = complex(*(rng.uniform(0.25, 0.75, 2) * source.shape[::-1]))
        piece = _core.resample(
            source, turn, centre - turn * complex(width, height) / 2, width, height
        )
        top, left = rng.integers((side - height + 1, side - width + 1))
        canvas[top : top + height, left : left + width] = piece / max(np.ptp(source), 1e-9)
    return canvas
