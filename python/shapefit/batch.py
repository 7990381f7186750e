"""Feeds a batch to the core in parts, so that files are not all in memory and Ctrl-C is seen."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shapefit import _core
from shapefit._types import Image, PathLike
from shapefit.data.images import ImageSource, read_image
from shapefit.results import Fits

_ITEMS_PER_THREAD = 512


def fit_batch(
    model: _core.BdmModel,
    landmarks: int,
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
    count = len(sources)
    fits = Fits(
        np.full((count, landmarks, 2), np.nan),
        np.full(count, np.nan, np.float32),
        np.zeros(count, np.int32),
        [None] * count,
    )

    def fit_items(items: list[int], decoded: Image | None, team: int) -> None:
        for first in range(0, len(items), _ITEMS_PER_THREAD * team):
            part = items[first : first + _ITEMS_PER_THREAD * team]
            pixels = [sources[item] if decoded is None else decoded for item in part]
            results = model.fit_many(pixels, [guess_list[item] for item in part], are_boxes, team)
            fits.points[part], fits.scores[part], fits.iterations[part], errors = results
            for item, error in zip(part, errors, strict=True):
                fits.errors[item] = error

    by_file: dict[PathLike, list[int]] = {}
    in_memory: list[int] = []
    for item, source in enumerate(sources):
        (by_file.setdefault(source, []) if _is_path(source) else in_memory).append(item)
    fit_items(in_memory, None, threads)

    def fit_file(path: PathLike) -> None:
        try:
            fit_items(by_file[path], read_image(path), max(1, threads // len(by_file)))
        except OSError as error:
            for item in by_file[path]:
                fits.errors[item] = str(error)

    # Each thread decodes and fits a file by itself, so only that many are in memory.
    if by_file:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(fit_file, by_file))
    return fits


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
