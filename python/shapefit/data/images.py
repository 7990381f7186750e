"""Image files."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from shapefit import _core
from shapefit._files import replacing
from shapefit._types import Floats, Image, PathLike

ImageSource: TypeAlias = ArrayLike | PathLike

IMAGE_SUFFIXES = frozenset(
    f".{suffix}"
    for suffix in "bmp jfif jpe jpeg jpg pgm png pnm ppm tif tiff webp".split()  # noqa: SIM905
)
MAX_PIXELS = 500_000_000

# For each EXIF orientation: whether to swap the axes, then the steps along rows and columns.
_UPRIGHT = {
    1: (False, 1, 1),
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}


class Header(NamedTuple):
    """A picture's sides as it is stored, and its EXIF orientation."""

    width: int
    height: int
    orientation: int

    def size(self, upright: bool) -> tuple[int, int]:
        swapped = upright and _UPRIGHT[self.orientation][0]
        return (self.height, self.width) if swapped else (self.width, self.height)

    def to_upright(self, points: Floats) -> Floats:
        return self._flipped(points[:, ::-1] if _UPRIGHT[self.orientation][0] else points)

    def to_stored(self, points: Floats) -> Floats:
        return self._flipped(points)[:, :: -1 if _UPRIGHT[self.orientation][0] else 1]

    def _flipped(self, points: Floats) -> Floats:
        _, down, across = _UPRIGHT[self.orientation]
        return np.where([across < 0, down < 0], np.subtract(self.size(True), 1) - points, points)


def read_image(path: PathLike) -> Image:
    """Read a file at its full bit depth, turned upright as its EXIF orientation says.

    Returns ``(height, width)`` for grey, else ``(height, width, channels)`` in RGB order.
    """
    return np.ascontiguousarray(read_pixels(path))


def read_pixels(path: PathLike) -> Image:
    """`read_image`, with any strides."""
    with _opened(path) as reader:
        spec = reader.spec()
        if spec.image_pixels() > MAX_PIXELS:
            raise OSError(
                f"cannot read the image {path}: it has {spec.width} x {spec.height} pixels, "
                f"over the limit of {MAX_PIXELS:,}"
            )
        pixels = reader.read_image(0, 0, 0, min(spec.nchannels, 4), spec.format)
        # A truncated JPEG gives pixels and a complaint. Only some cameras' padding is harmless.
        faults = [line for line in reader.geterror().splitlines() if "extraneous bytes" not in line]
        if pixels is None or faults:
            raise OSError(f"cannot read the image {path}: {'; '.join(faults)}")
        swap, down, across = _UPRIGHT[_orientation(spec)]
    pixels = (pixels.swapaxes(0, 1) if swap else pixels)[::down, ::across]
    return np.asarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)


def read_header(path: PathLike) -> Header:
    with _opened(path) as reader:
        spec = reader.spec()
        return Header(spec.width, spec.height, _orientation(spec))


@cache
def image_library() -> Any:
    import OpenImageIO as oiio

    # Its own pool would exceed the caller's limit on threads, and hang a forked child at its exit.
    oiio.attribute("threads", 1)
    return oiio


@contextmanager
def _opened(path: PathLike) -> Iterator[Any]:
    oiio = image_library()
    name = os.fspath(path)
    if not os.path.isfile(name):  # noqa: PTH113
        raise FileNotFoundError(f"cannot read the image {path}: there is no such file")
    if re.search("[\ud800-\udfff]", name):
        raise OSError(f"cannot read the image {name!a}: its name is not UTF-8; rename it")
    config = oiio.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    reader = oiio.ImageInput.open(name, config)
    if reader is None:
        raise OSError(f"cannot read the image {path}: {oiio.geterror()}")
    try:
        yield reader
    finally:
        reader.geterror()  # else the library prints what nobody has fetched
        reader.close()


def _orientation(spec: Any) -> int:
    orientation = int(spec.get_int_attribute("Orientation"))
    return orientation if orientation in _UPRIGHT else 1


def write_image(path: PathLike, image: ArrayLike, quality: int = 95) -> None:
    """Write ``(height, width[, channels])`` in the format that the path's suffix names.

    Floats span 0 to 1 in a format of whole numbers. ``quality`` is a JPEG's.
    """
    oiio = image_library()
    with replacing(path) as temporary:
        buffer = oiio.ImageBuf(np.ascontiguousarray(np.atleast_3d(_core.checked_image(image))))
        if Path(path).suffix.lower() in (".jpg", ".jpeg"):
            buffer.specmod().attribute("Compression", f"jpeg:{quality}")
        if not buffer.write(str(temporary)):
            raise OSError(f"cannot write the image {path}: {buffer.geterror()}")


def is_path(source: object) -> TypeGuard[PathLike]:
    return type(source) is not np.ndarray and isinstance(source, str | os.PathLike)


def load_image(source: ImageSource) -> Image:
    """An array that the core can read, from an array or a path."""
    if is_path(source):
        source = read_pixels(source)
    return _core.checked_image(source)
