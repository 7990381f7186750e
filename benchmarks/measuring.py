"""Tools that the benchmarks share."""

import hashlib
import os
import resource
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import numpy as np

import shapefit as sf
from shapefit._types import Image
from shapefit.model import Model

SETS = ("bodies", "faces-studio", "faces-wild", "faces-ccby", "wings", "snails", "chest", "mouse")

_Result = TypeVar("_Result")


def data_folder() -> Path:
    if not os.environ.get("SHAPEFIT_DATA"):
        raise SystemExit("set SHAPEFIT_DATA to the folder of benchmark data")
    return Path(os.environ["SHAPEFIT_DATA"])


def grey(image: Image) -> Image:
    return image if image.ndim == 2 else np.round(image @ [0.299, 0.587, 0.114]).astype(np.uint8)


def decoded(data: sf.Dataset, convert: Callable[[Image], Image] = np.asarray) -> sf.Dataset:
    """The dataset with its images in memory, so that no timing includes decoding."""
    images = [convert(sf.read_image(path)) for path in data.images]
    return sf.Dataset(images, data.shapes, data.boxes, data.mirror, data.names)


def grey_set(name: str) -> tuple[sf.Dataset, sf.Dataset]:
    """A set's training and test parts."""
    train, test = (sf.read_dataset(data_folder() / name / part) for part in ("train", "test"))
    return decoded(train, grey), decoded(test, grey)


def cache_file(description: str, *arrays: np.ndarray) -> Path:
    """Where to keep the result of slow work on these inputs."""
    folder = Path(os.environ.get("SHAPEFIT_CACHE") or Path(__file__).parent / ".cache")
    folder.mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256(description.encode())
    for values in arrays:
        digest.update(values.tobytes())
    return folder / digest.hexdigest()[:20]


def cached_model(kind: type[Model], data: sf.Dataset, settings: object) -> Model:
    path = cache_file(f"{sf.__version__} {settings}", *data.images, data.shapes)
    if not path.exists():
        kind.train(data, settings=settings).save(path)
    return sf.load(path)


def cpu_seconds(work: Callable[[], _Result]) -> tuple[_Result, float]:
    began = time.process_time()
    return work(), time.process_time() - began


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def side_by_side(jobs: Mapping[str, Callable[[], object]], rounds: int = 15) -> dict[str, float]:
    """The median seconds of each job. They take turns, so that a noisy machine slows all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            began = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - began)
    return {name: float(np.median(values)) for name, values in seconds.items()}


def print_table(*rows: tuple[object, ...]) -> None:
    """The first row is the header."""
    for row in (rows[0], ("---",) * len(rows[0]), *rows[1:]):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
