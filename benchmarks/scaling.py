"""Time and memory at ten times the usual images, landmarks and pixels, and over a million fits."""

import mmap
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import click
import cv2
import numpy as np

import shapefit as sf
from measuring import grey, peak_megabytes, print_table

CASES = {
    "100 images, 30 landmarks, 0.45 MP": (100, 30, 5),
    "1,000 images": (1000, 30, 5),
    "300 landmarks": (100, 300, 5),
    "4.5 MP": (100, 30, 15.8),
}


def train_and_fit(images: int, landmarks: int, scale: float) -> tuple[str, ...]:
    drawn = sf.walking_figures(images)
    weights = [np.interp(np.linspace(0, 13, landmarks), range(14), row) for row in np.eye(14)]
    pictures = [cv2.resize(grey(image), None, fx=scale, fy=scale) for image in drawn.images]
    data = sf.Dataset(pictures, scale * np.transpose(weights) @ drawn.shapes, scale * drawn.boxes)
    began = time.perf_counter()
    with warnings.catch_warnings(action="ignore", category=sf.LabelWarning):
        model = sf.Aligner.train(data)
    trained = time.perf_counter()
    model.fit_many(data.images, data.boxes, threads=1)
    microseconds = 1e6 * (time.perf_counter() - trained) / images
    megabytes = peak_megabytes() - sum(picture.nbytes for picture in pictures) / 1e6
    return f"{trained - began:.0f} s", f"{megabytes:.0f} MB", f"{microseconds:.0f} µs"


def growth_over_a_million_fits() -> float:
    data = sf.walking_figures(40)
    model = sf.Aligner.train(data)
    image, box, sizes = data.images[0], data.boxes[0, 0], []
    for count in (1000, 1_000_000):
        for _ in range(count):
            model.fit(image, box)
        sizes.append(int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6)
    return sizes[1] - sizes[0]


def error_at_the_largest_histogram() -> float:
    """Between equal blocks at the two ends of a pattern of 125 megapixels."""
    tile = np.random.default_rng(0).integers(2, size=(100, 100), dtype=np.uint8)
    histogram = sf.IntegralHistogram(np.tile(tile, (100, 125)))
    blocks = histogram.blocks([(150.5, 150.5), (12_350.5, 9_850.5)])
    return float(np.ptp(blocks, axis=0).max())


@click.command(help=__doc__)
def main() -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        rows = [(name, *pool.submit(train_and_fit, *case).result()) for name, case in CASES.items()]
        print_table(("", "Training", "Peak beyond the pictures", "Fit"), *rows)
        print(f"A million fits add {pool.submit(growth_over_a_million_fits).result():.1f} MB")
        error = pool.submit(error_at_the_largest_histogram).result()
        print(f"The largest histogram errs by {error:g}")


if __name__ == "__main__":
    main()
