"""Feeds a batch to the core in parts, so that files are not all in memory and Ctrl-C is seen."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shapefit import _core
from shapefit._types import Image, PathLike
from shapefit.data.images import ImageSource, read_image
from shapefit.results import Fits

_ITEMS_PER_THREAD = 512
_FILES_PER_THREAD = 8


def fit_batch(
    model: _core.BdmModel,
    images: ImageSource | Iterable[ImageSource],
    guesses: Iterable[ArrayLike],
    are_boxes: bool,
    threads: int,
) -> Fits:
    what = "boxes" if are_boxes else "starts"
    rank = 2 if are_boxes else 3
    if isinstance(guesses, np.ndarray) and guesses.ndim == rank + 1 and guesses.shape[1] == 1:
        guesses = guesses[:, 0]
    guess_list = list(guesses)
    if guess_list and all(_rank(guess) != rank - 1 for guess in guess_list):
        wanted = "(n, 4)" if are_boxes else "(n, landmarks, 2)"
        raise ValueError(f"{what} must hold one entry for each fit, as in the shape {wanted}")
    sources = _one_for_each(images, len(guess_list))
    if len(sources) != len(guess_list):
        raise ValueError(f"there are {len(sources)} images for {len(guess_list)} {what}")
    parts = []
    errors: list[str | None] = []
    for items, files in _split(sources, threads):
        pixels = sources[items]
        if files:
            with ThreadPoolExecutor(threads) as pool:
                decoded = dict(zip(files, pool.map(_read_or_fail, files), strict=True))
            pixels = [decoded[item] if _is_path(item) else item for item in pixels]
        *arrays, failures = model.fit_many(pixels, guess_list[items], are_boxes, threads)
        parts.append(arrays)
        errors += [
            str(item) if isinstance(item, OSError) else failure
            for item, failure in zip(pixels, failures, strict=True)
        ]
    points, scores, iterations = map(np.concatenate, zip(*parts, strict=True))
    return Fits(points, scores, iterations, errors)


def _rank(guess: ArrayLike) -> int:
    return np.array(guess, dtype=object).ndim


def _is_path(source: object) -> bool:
    return type(source) is not np.ndarray and isinstance(source, str | os.PathLike)


def _one_for_each(images: Any, count: int) -> list[Any]:
    if _is_path(images):
        return [images] * count
    if hasattr(images, "__array_interface__") or hasattr(images, "__array__"):
        images = np.asarray(images)
        # An image is at least 8 pixels wide, so a last axis of 4 or less holds channels.
        if images.ndim == 2 or (images.ndim == 3 and images.shape[2] <= 4):
            return [images] * count
    return list(images)


def _split(sources: list[Any], threads: int) -> Iterator[tuple[slice, list[PathLike]]]:
    """Runs of items, each with the distinct files that it needs. There is always one run."""
    first = 0
    files: dict[PathLike, None] = {}
    for index, source in enumerate(sources):
        is_new_file = _is_path(source) and source not in files
        if index - first == _ITEMS_PER_THREAD * threads or (
            is_new_file and len(files) == _FILES_PER_THREAD * threads
        ):
            yield slice(first, index), list(files)
            first, files = index, {}
        if _is_path(source):
            files[source] = None
    yield slice(first, None), list(files)


def _read_or_fail(path: PathLike) -> Image | OSError:
    try:
        return read_image(path)
    except OSError as error:
        return error
