"""The Aligner beside dlib, default and tuned: accuracy, speed, search, confidence and training."""

import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np
from scipy.stats import gmean, mannwhitneyu

import shapefit as sf
from measuring import (
    SETS,
    cpu_seconds,
    data_folder,
    decoded,
    grey,
    grey_set,
    peak_megabytes,
    print_table,
    side_by_side,
)
from rivals import Rival, default_dlib, detect_and_predict, fit_microseconds, tuned_dlib
from scenes import clutter_alone, clutter_sources, displaced, on_clutter
from shapefit import _core
from shapefit._types import Floats
from shapefit.shape.procrustes import diagonal

HIGHEST = _core.MAX_EFFORT


@dataclass
class Contest:
    name: str
    test: sf.Dataset
    model: sf.Aligner
    cpu: float
    wall: float
    default: Rival
    tuned: Rival

    @classmethod
    def prepare(cls, name: str) -> "Contest":
        train, test = grey_set(name)
        began = time.perf_counter()
        model, cpu = cpu_seconds(partial(sf.Aligner.train, train))
        wall = time.perf_counter() - began
        return cls(name, test, model, cpu, wall, default_dlib(train), tuned_dlib(train))

    def error(self, data: sf.Dataset | None = None, **options: object) -> float:
        report = sf.evaluate(self.model, data or self.test, **options)
        assert report.fits.found.all(), report.fits.errors
        return report.mean_error


def print_figures(columns: dict[str, str], rows: dict[str, list[float]], means: str = "") -> None:
    """``columns`` gives each one's format. Those marked x in ``means`` get a geometric mean."""
    lines = [(name, *map(format, values, columns.values())) for name, values in rows.items()]
    if means:
        all_means = map(format, gmean(list(rows.values())), columns.values())
        lines.append(
            ("Mean", *(m * (mark == "x") for m, mark in zip(all_means, means, strict=True)))
        )
    print_table(("", *columns), *lines)


def accuracy(contests: list[Contest]) -> None:
    rows = {}
    for one in contests:
        ours, tuned, best = one.error(), one.tuned.error(one.test), one.error(effort=HIGHEST)
        growth = one.error(displaced(one.test, 0.1)) / ours
        rivals = [one.default.error(one.test), tuned]
        rows[one.name] = [ours, one.model.cross_validated_error, *rivals, ours / tuned]
        rows[one.name] += [best / tuned, growth]
    names = ["Error", "Cross-validated", "dlib default", "dlib tuned", "Over tuned"]
    names += ["At effort 3", "Growth with displaced boxes"]
    print_figures(dict.fromkeys(names, ".3f"), rows, "....xxx")


def speed(contests: list[Contest]) -> None:
    rows = {}
    for one in contests:
        colour = decoded(sf.read_dataset(data_folder() / one.name / "test"))
        ours, theirs = fit_microseconds(one.model, one.default, one.test)
        in_colour = fit_microseconds(one.model, one.default, colour)
        slowest = fit_microseconds(one.model, one.default, one.test, effort=HIGHEST)
        rows[one.name] = [ours, theirs, theirs / ours, in_colour[1] / in_colour[0]]
        rows[one.name].append(slowest[0] / slowest[1])
    columns = {"Fit, µs": ".0f", "dlib default, µs": ".0f", "Times as fast": ".1f"}
    columns |= {"The same, as decoded": ".1f", "Effort 3 over dlib's time": ".1f"}
    print_figures(columns, rows, "..xxx")


def training(contests: list[Contest], folder: Path) -> None:
    rows = {}
    for one in contests:
        one.model.save(folder / "model")
        theirs = one.tuned.training_seconds
        megabytes = (folder / "model").stat().st_size / 1e6
        rows[one.name] = [one.wall, one.cpu, theirs, one.cpu / theirs, megabytes]
    columns = {"Training, s": ".0f", "CPU s": ".0f", "dlib tuned, CPU s": ".0f"}
    print_figures(columns | {"Over tuned": ".2f", "File, MB": ".1f"}, rows, "...x.")


def search(contests: list[Contest]) -> None:
    rows = {}
    for one in contests:
        sources = clutter_sources(one.name)
        canvases = on_clutter(one.test, sources)
        report, seconds = cpu_seconds(partial(sf.evaluate, one.model, canvases, threads=1))
        rejected = ~one.model.fit_many(clutter_alone(one.test[:30], sources).images).found
        rows[one.name] = [
            np.mean(report.errors < 5),
            1e3 * seconds / len(canvases),
            rejected.mean(),
        ]
    print_figures({"Found on clutter": ".1%", "Fit, ms": ".0f", "NotFound without it": ".0%"}, rows)


def auroc(right: Floats, wrong: Floats) -> float:
    return float(mannwhitneyu(right, wrong).statistic / len(right) / len(wrong))


def calibration_error(chances: Floats, outcomes: Floats) -> float:
    """The mean gap between stated and real frequencies, over ten bins."""
    bins = np.minimum(10 * chances, 9).astype(int)
    return float(abs(np.bincount(bins.ravel(), (chances - outcomes).ravel())).sum() / chances.size)


def confidence(contests: list[Contest]) -> None:
    rows = {}
    for one in contests:
        model, test, sources = one.model, one.test, clutter_sources(one.name)
        reports = [sf.evaluate(model, test)]
        reports += [sf.evaluate(model, displaced(test, shift)) for shift in (0.1, 0.2, 0.3, 0.4)]
        chances = np.concatenate([report.fits.confidences for report in reports])
        right = np.concatenate([report.errors <= model.tolerance for report in reports])
        plain = slice(len(reports[0].fits))
        others = [
            cv2.resize(sources[i % len(sources)], image.shape[::-1])
            for i, image in enumerate(test.images)
        ]
        absent = sf.evaluate(model, sf.Dataset(others, test.shapes, test.boxes)).fits.confidences
        truths = test.shapes[reports[0].samples]
        distances = np.linalg.norm(reports[0].fits.points - truths, axis=2)
        close = 100 * distances <= model.tolerance * diagonal(truths)[:, None]
        rows[one.name] = [
            auroc(chances[plain][right[plain]], absent),
            auroc(chances[right], chances[~right]),
            calibration_error(chances, right),
            calibration_error(reports[0].fits.point_confidences, close),
        ]
    names = ["AUROC, no object", "AUROC, failures", "Calibration error", "The same, of points"]
    print_figures(dict.fromkeys(names, ".3f"), rows, "xxxx")


def street(one: Contest) -> None:
    data = decoded(sf.read_dataset(data_folder() / "street/test"), grey)
    errors = [one.error(data), one.default.error(data), one.tuned.error(data)]
    print_figures(
        dict.fromkeys(["Aligner", "dlib default", "dlib tuned"], ".2f"), {"street": errors}
    )


def whole_faces(one: Contest) -> None:
    report = sf.evaluate(one.model, one.test, search=True)
    rival = detect_and_predict(one.default.predictor)
    seconds = side_by_side(
        {
            "ours": lambda: list(map(one.model.fit, one.test.images)),
            "dlib": lambda: list(map(rival, one.test.images)),
        },
        rounds=3,
    )
    figures = [np.mean(report.errors < 5), report.mean_error / one.error()]
    figures += [1e3 * value / len(one.test) for value in seconds.values()]
    columns = {"Found": ".0%", "Error over that from a box": ".3f", "Fit, ms": ".1f"}
    print_figures(columns | {"dlib's detector and predictor, ms": ".1f"}, {one.name: figures})


def published_measures(one: Contest) -> None:
    """As the literature on LFPW gives them, in % of the distance between the eyes."""
    truths, boxes = one.test.shapes, one.test.boxes[:, 0]
    pupils = truths[:, 36:42].mean(axis=1) - truths[:, 42:48].mean(axis=1)
    units = np.linalg.norm([pupils, truths[:, 36] - truths[:, 45]], axis=2)
    fitted = {
        "Aligner": one.model.fit_many(one.test.images, boxes).points,
        "Aligner, effort 3": one.model.fit_many(one.test.images, boxes, effort=HIGHEST).points,
        "dlib default": one.default.all_points(one.test)[:, 0],
        "dlib tuned": one.tuned.all_points(one.test)[:, 0],
    }
    rows = {
        name: list(
            100 * np.mean(np.linalg.norm(points - truths, axis=2).mean(axis=1) / units, axis=1)
        )
        for name, points in fitted.items()
    }
    print_figures({"Inter-pupil error": ".2f", "Inter-ocular error": ".2f"}, rows)


def learning_curve() -> None:
    train, test = grey_set("faces-studio")
    order = np.random.default_rng(0).permutation(len(train))
    rows = {}
    for count in (10, 30, 100, 500):
        some = train if count == len(train) else train[order[:count]]
        model = sf.Aligner.train(some)
        rows[f"{count} images"] = [sf.evaluate(model, test).mean_error, model.cross_validated_error]
        rows[f"{count} images"] += [default_dlib(some).error(test), tuned_dlib(some).error(test)]
    names = ["Error", "Cross-validated", "dlib default", "dlib tuned"]
    print_figures(dict.fromkeys(names, ".2f"), rows)


def training_megabytes(data: sf.Dataset) -> float:
    sf.Aligner.train(data)
    return peak_megabytes()


def memory(folder: Path) -> None:
    """Each training reads files, in a process of its own."""
    faces = sf.read_dataset(data_folder() / "faces-studio/train")[:200]
    paths = [folder / f"{number}.jpg" for number in range(len(faces))]
    for source, path in zip(faces.images, paths, strict=True):
        cv2.imwrite(path, cv2.resize(cv2.imread(source), (3000, 4000)))
    sets = {
        "faces-wild": sf.read_dataset(data_folder() / "faces-wild/train"),
        "200 photos of 12 megapixels": sf.Dataset(paths, (faces.shapes + 0.5) * 3000 / 360 - 0.5),
    }
    rows = {}
    for name, data in sets.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
            rows[name] = [pool.submit(training_megabytes, data).result()]
    print_figures({"Peak memory in training, MB": ".0f"}, rows)


@click.command(help=__doc__)
@click.argument("sets", nargs=-1, type=click.Choice(SETS))
def main(sets: tuple[str, ...]) -> None:
    print(f"Instruction set {_core.instruction_set()}, {_core.default_threads()} threads\n")
    with tempfile.TemporaryDirectory() as folder:
        if not sets:
            memory(Path(folder))
        contests = [Contest.prepare(name) for name in sets or SETS]
        for table in (accuracy, speed, partial(training, folder=Path(folder)), search, confidence):
            table(contests)
    extras = {"bodies": street, "faces-studio": whole_faces, "faces-wild": published_measures}
    for contest in contests:
        if contest.name in extras:
            extras[contest.name](contest)
    if not sets:
        learning_curve()


if __name__ == "__main__":
    main()
