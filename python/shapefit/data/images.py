"""Image files."""

import os
import re
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from shapefit import _core
from shapefit._files import replacing
from shapefit._types import Image, PathLike

ImageSource: TypeAlias = ArrayLike | PathLike

IMAGE_SUFFIXES = frozenset(
    [".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".pnm", ".ppm", ".tif", ".tiff", ".webp"]
)
MAX_PIXELS = 500_000_000

# For each EXIF orientation: whether to swap the axes, then the steps along rows and columns.
_UPRIGHT = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}


def read_image(path: PathLike) -> Image:
    """Read a file at its full bit depth, turned upright as its EXIF orientation says.

    Returns ``(height, width)`` for grey, else ``(height, width, channels)`` in RGB order.
    """
    import OpenImageIO as oiio

    if not Path(path).is_file():
        raise FileNotFoundError(f"cannot read the image {path}: there is no such file")
    if re.search("[\ud800-\udfff]", os.fspath(path)):
        raise OSError(
            f"cannot read the image {os.fspath(path)!a}: its name is not UTF-8; rename it"
        )
    config = oiio.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    reader = oiio.ImageInput.open(os.fspath(path), config)
    if reader is None:
        raise OSError(f"cannot read the image {path}: {oiio.geterror()}")
    try:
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
        swap, down, across = _UPRIGHT.get(spec.get_int_attribute("Orientation"), (False, 1, 1))
    finally:
        reader.close()
    pixels = (pixels.swapaxes(0, 1) if swap else pixels)[::down, ::across]
    return np.ascontiguousarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)


def write_image(path: PathLike, image: Image) -> None:
    """Write ``(height, width[, channels])`` in the format that the path's suffix names."""
    import OpenImageIO as oiio

    with replacing(path) as temporary:
        buffer = oiio.ImageBuf(np.ascontiguousarray(np.atleast_3d(image)))
        if not buffer.write(str(temporary)):
            raise OSError(f"cannot write the image {path}: {buffer.geterror()}")


def load_image(source: ImageSource) -> Image:
    """An array that the core can read, from an array or a path."""
    if isinstance(source, str | os.PathLike):
        source = read_image(source)
    return _core.checked_image(source)


def list_images(folder: Path) -> list[Path]:
    """The image files in a folder, hidden ones aside, with 2.png before 10.png."""
    images = (path for path in folder.iterdir() if path.suffix.lower() in IMAGE_SUFFIXES)
    return sorted((path for path in images if not path.name.startswith(".")), key=_natural_order)


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold()), path.name
