"""The building blocks against OpenCV and scikit-image, and each pixel type against grey bytes."""

from collections.abc import Callable
from functools import partial

import click
import cv2
import numpy as np
from skimage import feature

import shapefit as sf
from measuring import data_folder, decoded, grey, print_table, side_by_side
from shapefit import _core
from shapefit._types import Image

FORMS: dict[str, Callable[[Image], Image]] = {
    "Grey": grey,
    "RGB": np.ascontiguousarray,
    "BGR view": lambda image: np.ascontiguousarray(image[..., ::-1])[..., ::-1],
    "uint16": lambda image: grey(image).astype(np.uint16),
    "float32": lambda image: grey(image).astype(np.float32),
    "float64": lambda image: grey(image) / 255,
    "One channel": lambda image: image[..., 1],
    "Transposed": lambda image: np.asfortranarray(grey(image)),
}


def hog_jobs(image: Image, count: int | None) -> dict[str, Callable[[], object]]:
    """Blocks of 2 x 2 cells of 8 px with 9 bins: at ``count`` points, or else at every 8 px."""
    height, width = image.shape
    opencv = cv2.HOGDescriptor((16, 16), (16, 16), (8, 8), (8, 8), 9)
    if count is None:
        theirs = partial(opencv.compute, image, (8, 8))
    else:
        corners = np.random.default_rng(0).integers((width - 15, height - 15), size=(count, 2))
        theirs = partial(opencv.compute, image, locations=corners.tolist())
    centres = None if count is None else corners + 7.5
    jobs = {"shapefit": partial(sf.hog_blocks, image, centres, bins=9), "OpenCV": theirs}
    if count is None:
        jobs["scikit-image"] = partial(feature.hog, image, 9, (8, 8), (2, 2), "L2")
    return jobs


def canny_jobs(image: Image) -> dict[str, Callable[[], object]]:
    return {
        "shapefit": partial(_core.canny, image, 1.0, 1.0, 2.0),
        "OpenCV": lambda: cv2.Canny(cv2.GaussianBlur(image, (0, 0), 1), 30, 60, L2gradient=True),
    }


def building_blocks() -> None:
    photo = grey(sf.read_image(sf.read_dataset(data_folder() / "snails/test").images[0]))
    rows = [("Times as fast as OpenCV (scikit-image)", "128 x 128", "640 x 480", "2048 x 1536")]
    images = [cv2.resize(photo, size) for size in [(128, 128), (640, 480), (2048, 1536)]]
    kinds = {
        "HOG, dense grid": partial(hog_jobs, count=None),
        "HOG, 68 points": partial(hog_jobs, count=68),
        "HOG, 10,000 points": partial(hog_jobs, count=10_000),
        "Canny": canny_jobs,
    }
    for name, jobs in kinds.items():
        cells = []
        for image in images:
            ours, *others = side_by_side(jobs(image), 9).values()
            cells.append(" ".join(map(str.format, ("{:.1f}", "({:.0f})"), np.divide(others, ours))))
        rows.append((name, *cells))
    print_table(*rows)


def pixel_types(name: str) -> tuple[str, ...]:
    train, test = (sf.read_dataset(data_folder() / name / part) for part in ("train", "test"))
    model, test = sf.Aligner.train(train[:200]), decoded(test[:60])

    def job(form: Callable[[Image], Image]) -> Callable[[], object]:
        pairs = list(zip(map(form, test.images), test.boxes[:, 0], strict=True))
        return lambda: [model.fit(*pair) for pair in pairs]

    first, *others = side_by_side({kind: job(form) for kind, form in FORMS.items()}).values()
    return name, *(f"{seconds / first:.2f}" for seconds in others)


@click.command(help=__doc__)
def main() -> None:
    cv2.setNumThreads(1)
    building_blocks()
    header = ("A fit's time over grey's", *list(FORMS)[1:])
    print_table(header, *map(pixel_types, ("bodies", "faces-studio", "snails")))


if __name__ == "__main__":
    main()
