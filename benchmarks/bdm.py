"""BDM beside dlib: convergence, speed, training cost, threads and the gradient's accuracy."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import click
import numpy as np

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
from rivals import default_dlib, fit_microseconds
from shapefit import _core
from shapefit._types import Floats
from shapefit.bdm.boosting import HypothesisSpace, search

Row = tuple[str, ...]


def convergence(model: sf.BDM, test: sf.Dataset) -> list[str]:
    with np.load(data_folder() / "bodies/starts.npz") as starts:
        reports = [sf.evaluate(model, test, starts=starts[sigma]) for sigma in sorted(starts)]
    return [f"{np.mean(report.rmse < 2):.1%}" for report in reports]


def search_job(model: sf.BDM, train: sf.Dataset) -> partial[Any]:
    """One round of the default last stage's search, on samples like its own."""
    rng = np.random.default_rng(0)
    settings = sf.BDMSettings()
    stage, shape_model = settings.stages[-1], model.shape_model
    options = settings.histogram.compile()
    frames = [_core.IntegralHistogram(image, options) for image in train.images * 10]
    labels = np.resize([1.0, -1.0], 1200)
    parameters = rng.normal(size=(1200, len(shape_model.bases))) * (2 - labels[:, None])
    samples = _core.Samples(frames, np.sort(rng.integers(len(frames), size=1200)), parameters)
    space = HypothesisSpace.of_shape(shape_model, stage)
    numbers = np.sort(rng.integers(len(space), size=stage.candidates))
    return partial(search, samples, labels, np.ones(1200), space, numbers, stage)


def thread_rows(model: sf.BDM, train: sf.Dataset, test: sf.Dataset) -> Iterator[Row]:
    images, boxes = test.images * 10, np.tile(test.boxes[:, 0], (10, 1))
    one_round = search_job(model, train)
    for name, job in {
        "Hypothesis search": lambda threads: [one_round(threads)[0] for _ in range(10)],
        "`fit_many`": lambda threads: model.fit_many(images, boxes, threads=threads).points,
    }.items():
        seconds = side_by_side({"one": partial(job, 1), "two": partial(job, 2)}, rounds=25)
        same = "identical" if np.array_equal(job(1), job(2)) else "DIFFERENT"
        speed_up = seconds["one"] / seconds["two"]
        yield f"{name}, two threads over one", f"{speed_up:.2f} times, {same}", "1.8 times"


def gradient_errors(model: sf.BDM, test: sf.Dataset, starts: Floats) -> Iterator[float]:
    step = 0.05
    moves = step * np.eye(len(model.shape_model.bases))
    for image, start in zip(test.images, starts, strict=True):
        numeric = (model.score(image, start, moves) - model.score(image, start, -moves)) / (
            2 * step
        )
        yield float(
            np.linalg.norm(model.gradient(image, start) - numeric) / np.linalg.norm(numeric)
        )


def bodies(paper: bool) -> None:
    files = sf.read_dataset(data_folder() / "bodies/train")[:100]
    test_files = sf.read_dataset(data_folder() / "bodies/test")
    train, test = decoded(files, grey), decoded(test_files, grey)
    model, our_cpu = cpu_seconds(lambda: sf.BDM.train(train))
    memory = peak_megabytes()
    rival = default_dlib(train)
    dlib_cpu = rival.training_seconds

    rows = [("Measure", "Result", "Target")]
    for name, images in [("grey", test), ("RGB", decoded(test_files))]:
        ours, theirs = fit_microseconds(model, rival, images)
        result = f"{ours:.0f} µs; dlib {theirs:.0f} µs; ratio {ours / theirs:.2f}"
        rows.append((f"One `fit`, {name}", result, "0.5"))
    result = f"{our_cpu:.1f} s; dlib {dlib_cpu:.1f} s; ratio {our_cpu / dlib_cpu:.2f}"
    rows.append(("Training, CPU time", result, "2"))
    rows.append(("Training, peak memory of the process", f"{memory:.0f} MB", "2000 MB"))
    rows += thread_rows(model, train, test)
    with np.load(data_folder() / "bodies/starts.npz") as starts:
        worst = max(gradient_errors(model, test, starts["sigma_0.5"][:, 0]))
    rows.append(("dF/dp against central differences, worst image", f"{worst:.1e}", "1e-3"))
    print_table(*rows)

    street = decoded(sf.read_dataset(data_folder() / "street/test"), grey)

    def accuracy(name: str, model: sf.BDM, cpu: float) -> Row:
        errors = [f"{sf.evaluate(model, data).mean_error:.2f}" for data in (test, street)]
        microseconds = fit_microseconds(model, rival, test)[0]
        return name, *convergence(model, test), *errors, f"{microseconds:.0f}", f"{cpu:.0f}"

    sigmas = [f"Sigma {sigma}" for sigma in (0.5, 1, 1.5, 2)]
    rows = [("", *sigmas, "Error, bodies", "Error, street", "Fit, µs", "Training, CPU s")]
    rows.append(("Target", "95%", "80%", "50%", *[""] * 5))
    rows.append(accuracy("BDM, default", model, our_cpu))
    if paper:
        training = partial(sf.BDM.train, train, settings=sf.BDMSettings.paper(), progress=True)
        rows.append(accuracy("BDM, paper preset", *cpu_seconds(training)))
    errors = [f"{rival.error(data):.2f}" for data in (test, street)]
    rows.append(("dlib, default", *[""] * 4, *errors, "", ""))
    print_table(*rows)


def other_set(name: str) -> Row:
    train, test = grey_set(name)
    model, our_cpu = cpu_seconds(lambda: sf.BDM.train(train))
    rival = default_dlib(train)
    dlib_cpu = rival.training_seconds
    return (
        name,
        f"{sf.evaluate(model, test).mean_error:.2f} / {rival.error(test):.2f}",
        "{:.0f} / {:.0f}".format(*fit_microseconds(model, rival, test)),
        f"{our_cpu:.0f} / {dlib_cpu:.0f}",
    )


@click.command(help=__doc__)
@click.option("--paper", is_flag=True, help="Also train the paper preset, which takes minutes.")
@click.option("--other-sets", is_flag=True, help="Also compare on the other objects.")
def main(paper: bool, other_sets: bool) -> None:
    print(f"Instruction set {_core.instruction_set()}, {_core.default_threads()} threads\n")
    bodies(paper)
    if other_sets:
        header = ("BDM / dlib default", "Error", "Fit, µs", "Training, CPU s")
        print_table(header, *map(other_set, SETS[1:]))


if __name__ == "__main__":
    main()
