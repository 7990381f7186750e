"""LPSM on whole pictures with no start, beside dlib's face detector and predictor."""

from functools import partial

import click
import cv2
import numpy as np

import shapefit as sf
from measuring import cpu_seconds, grey_set, print_table, side_by_side
from rivals import default_dlib, detect_and_predict
from scenes import clutter_alone, clutter_sources, contour_distances, on_clutter, turned_and_scaled
from shapefit import _core


def found(model: sf.LPSM, data: sf.Dataset) -> str:
    return f"{np.mean(sf.evaluate(model, data, search=True).errors < 5):.1%}"


def faces() -> tuple[sf.LPSM, sf.Dataset]:
    train, test = grey_set("faces-studio")
    trained = {
        name: cpu_seconds(partial(sf.LPSM.train, train, settings=settings))
        for name, settings in [("LPSM", None), ("LPSM, paper preset", sf.LPSMSettings.paper())]
    }
    rival = detect_and_predict(default_dlib(train).predictor)
    jobs = {
        name: partial(model.fit_many, test.images, threads=1)
        for name, (model, _) in trained.items()
    }
    seconds = side_by_side(jobs | {"dlib": lambda: list(map(rival, test.images))}, rounds=3)

    rows = [("", "Found", "Error", "Near the contour", "Fit, ms", "Over dlib", "Training, CPU s")]
    for name, (model, cpu) in trained.items():
        report = sf.evaluate(model, test, search=True)
        rows.append(
            (
                name,
                f"{np.mean(report.errors < 5):.0%}",
                f"{report.mean_error:.2f}",
                f"{np.mean(contour_distances(report.fits.points, test.shapes) < 1.25):.1%}",
                f"{1e3 * seconds[name] / len(test):.1f}",
                f"{seconds[name] / seconds['dlib']:.1f}",
                f"{cpu:.0f}",
            )
        )
    print_table(*rows, ("dlib", "", "", "", f"{1e3 * seconds['dlib'] / len(test):.1f}", "", ""))
    return trained["LPSM"][0], test


def large_photos(model: sf.LPSM, test: sf.Dataset) -> None:
    """Ten test pictures, enlarged to 12 megapixels of RGB."""
    photos = [cv2.resize(np.dstack([image] * 3), (3000, 4000)) for image in test.images[:10]]
    cv2.setNumThreads(1)

    def reduce(photo: np.ndarray) -> np.ndarray:
        return cv2.resize(photo, (360, 480), interpolation=cv2.INTER_AREA)

    jobs = {
        "Fit the photo": lambda: list(map(model.fit, photos)),
        "Reduce it with OpenCV": lambda: list(map(reduce, photos)),
        "Reduce it and fit that": lambda: [model.fit(reduce(photo)) for photo in photos],
    }
    seconds = side_by_side(jobs, rounds=5)
    rows = [(name, f"{1e3 * value / len(photos):.0f}") for name, value in seconds.items()]
    share = found(model, sf.Dataset(photos, (test.shapes[:10] + 0.5) * 3000 / 360 - 0.5))
    print_table((f"12 megapixels, {share} found", "ms"), *rows)


def in_clutter(name: str, model: sf.LPSM, test: sf.Dataset) -> tuple[str, ...]:
    canvases = on_clutter(test, clutter_sources(name))
    empty = clutter_alone(test[:30], clutter_sources(name))
    report, seconds = cpu_seconds(partial(sf.evaluate, model, canvases, search=True, threads=1))
    return (
        name,
        f"{np.mean(report.errors < 5):.1%}",
        f"{np.nanmedian(report.errors):.2f}",
        f"{1e3 * seconds / len(test):.0f}",
        f"{np.mean(~model.fit_many(empty.images).found):.0%}",
    )


@click.command(help=__doc__)
def main() -> None:
    print(f"Instruction set {_core.instruction_set()}\n")
    model, test = faces()
    large_photos(model, test)
    rows = [in_clutter("faces-studio, turned and scaled", model, turned_and_scaled(test))]
    for name in ("wings", "snails", "chest", "bodies", "mouse"):
        train, test = grey_set(name)
        rows.append(in_clutter(name, sf.LPSM.train(train), test))
    print_table(("On clutter", "Found", "Median error", "Fit, ms", "NotFound without it"), *rows)


if __name__ == "__main__":
    main()
