"""Histograms of oriented gradients at any points."""

from dataclasses import dataclass
from typing import TypeAlias

from numpy.typing import ArrayLike

from shapefit import _core
from shapefit._checks import check_range
from shapefit._types import Floats
from shapefit.data.images import ImageSource, load_image

CellSize: TypeAlias = int | tuple[int, int]


@dataclass(frozen=True)
class HistogramOptions:
    """The options of `IntegralHistogram`."""

    bins: int
    pitch: int
    signed: bool
    root: bool
    epsilon: float

    def __post_init__(self) -> None:
        check_range("bins", self.bins, 2, 32)
        check_range("pitch", self.pitch, 1, 2)
        check_range("epsilon", self.epsilon, 0.0, 100.0)
        for name in ("signed", "root"):
            if getattr(self, name) not in (True, False):
                raise TypeError(f"{name} is {getattr(self, name)!r}, but must be True or False")

    def compile(self) -> _core.HistogramOptions:
        return _core.HistogramOptions(self.bins, self.pitch, self.signed, self.root, self.epsilon)


class IntegralHistogram:
    """Running sums of an image's gradients, from which a HOG block of any size costs the same.

    Parameters
    ----------
    image : an array or a path, up to 125 megapixels with 8 bins
    bins : 2 to 32
        Bin ``j`` is centred on the gradient direction ``j / bins`` of the way round from +x to +y
        and on. A pixel's vote is shared linearly between the two nearest bins.
    signed : the bins span 360 degrees, not 180
    root : a pixel votes with the square root of its gradient, which evens out contrast
    epsilon : a block ``r`` is divided by ``sqrt(|r|^2 + (epsilon a)^2)``, where ``a`` is the norm
        of a block that spreads the image's mean vote evenly. This keeps faint blocks small.
    pitch : 1, or 2 to keep the sums at every second pixel, in a quarter of the memory
    """

    def __init__(
        self,
        image: ImageSource,
        bins: int = 8,
        *,
        signed: bool = False,
        root: bool = False,
        epsilon: float = 0.0,
        pitch: int = 1,
    ) -> None:
        options = HistogramOptions(bins, pitch, signed, root, epsilon).compile()
        self._sums = _core.IntegralHistogram(load_image(image), options)

    def blocks(self, points: ArrayLike, cell: CellSize = 8, cells: int = 2) -> Floats:
        """The normalised blocks ``(n, cells * cells * bins)`` centred on ``points`` ``(n, 2)``.

        ``cell`` is a cell's side, or its width and height, in pixels. Cells come row by row, each
        with its bins. Corners are interpolated bilinearly; outside the image there are no votes.
        """
        return self._sums.blocks(points, *_block_shape(cell, cells), False)

    def derivatives(self, points: ArrayLike, cell: CellSize = 8, cells: int = 2) -> Floats:
        """``(n, 2, cells * cells * bins)``: the derivatives of `blocks` by x and by y."""
        return self._sums.blocks(points, *_block_shape(cell, cells), True)


def hog_blocks(
    image: ImageSource,
    points: ArrayLike | None = None,
    cell: CellSize = 8,
    cells: int = 2,
    bins: int = 8,
    *,
    signed: bool = False,
) -> Floats:
    """The blocks of `IntegralHistogram` on whole pixels, which is faster for a single use.

    With ``points``, returns ``(n, cells * cells * bins)``, each within half a pixel of its point.
    Without, returns ``(rows, columns, cells * cells * bins)``: a block at every cell, from the
    top-left corner on.
    """
    check_range("bins", bins, 2, 32)
    return _core.sum_blocks(
        load_image(image), points, bins, bool(signed), *_block_shape(cell, cells)
    )


def _block_shape(cell: CellSize, cells: int) -> tuple[int, int, int]:
    width, height = cell if isinstance(cell, tuple | list) and len(cell) == 2 else (cell, cell)
    check_range("a cell's width", width, 1, 512)
    check_range("a cell's height", height, 1, 512)
    check_range("cells", cells, 1, 4)
    return width, height, cells
