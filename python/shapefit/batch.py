"""Feeds a batch of arrays to a model in parts, so that Ctrl-C is seen."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from shapefit import _core
from shapefit.data.images import ImageSource, is_path
from shapefit.filling import put_fit, put_fits
from shapefit.results import Fit, Fits, NotFound

ITEM_ERRORS = (NotFound, RuntimeError, TypeError, ValueError)  # fail one item, not its batch
_ITEMS_PER_THREAD = 512
_ARRAY_PROTOCOLS = ("__array__", "__array_interface__", "__dlpack__")

# Takes arrays, their boxes or starts, and a number of threads.
FitArrays: TypeAlias = Callable[[list[Any], list[Any], int], Fits]


def pair_items(
    images: ImageSource | Iterable[ImageSource],
    boxes: Iterable[ArrayLike] | None,
    starts: Iterable[ArrayLike] | None,
) -> tuple[list[Any], list[Any]]:
    """An image for each item, and its box or start, or else ``None``."""
    if boxes is not None and starts is not None:
        raise ValueError("fit_many takes either boxes or starts, not both")
    guesses, what, rank = (starts, "starts", 2) if boxes is None else (boxes, "boxes", 1)
    if guesses is None:
        sources = _one_for_each(images, 1)
        return sources, [None] * len(sources)
    guesses = _core.as_array(guesses) if _is_array(guesses) else guesses
    if isinstance(guesses, np.ndarray) and guesses.ndim == rank + 2 and guesses.shape[1] == 1:
        guesses = guesses[:, 0]
    guess_list = list(guesses)
    if guess_list and not any(_rank(guess) == rank for guess in guess_list):
        wanted = "(n, landmarks, 2)" if boxes is None else "(n, 4)"
        raise ValueError(
            f"{what} must hold one entry for each fit, as in the shape {wanted}, "
            f"but its entries have {_rank(guess_list[0])} axes"
        )
    sources = _one_for_each(images, len(guess_list))
    if len(sources) != len(guess_list):
        raise ValueError(f"there are {len(sources)} images for {len(guess_list)} {what}")
    return sources, guess_list


def fit_in_parts(
    fit_arrays: FitArrays,
    fits: Fits,
    items: list[int],
    sources: list[Any],
    guesses: list[Any],
    threads: int,
) -> None:
    """Fills in those ``items`` of ``fits``."""
    for first in range(0, len(items), _ITEMS_PER_THREAD * threads):
        part = items[first : first + _ITEMS_PER_THREAD * threads]
        pixels = [sources[item] for item in part]
        put_fits(fits, part, fit_arrays(pixels, [guesses[item] for item in part], threads))


def fit_each(fit_item: Callable[[int], Fit], fits: Fits, threads: int) -> Fits:
    """Fills in blank ``fits``, for a model whose fit is not one call into the core."""

    def record(item: int) -> None:
        try:
            put_fit(fits, item, fit_item(item))
        except ITEM_ERRORS as error:
            fits.errors[item] = str(error)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(record, range(len(fits))))
    return fits


def _is_array(value: object) -> bool:
    return isinstance(value, memoryview) or any(hasattr(value, name) for name in _ARRAY_PROTOCOLS)


def _rank(value: object) -> int:
    return (_core.as_array(value) if _is_array(value) else np.array(value, dtype=object)).ndim


def _one_for_each(images: Any, count: int) -> list[Any]:
    if is_path(images):
        return [images] * count
    if _is_array(images):
        images = _core.as_array(images)
        # An image is at least 8 pixels wide, so a last axis of 4 or less holds channels.
        if images.ndim == 2 or (images.ndim == 3 and images.shape[2] <= 4):
            return [images] * count
    return list(images)
