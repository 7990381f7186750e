"""``shapefit demo``."""

import itertools
import time
import warnings
from pathlib import Path

import click
import numpy as np

from shapefit import _core
from shapefit._types import Floats, Image
from shapefit.aligner.model import Aligner
from shapefit.cli import options
from shapefit.data.dataset import LabelWarning
from shapefit.data.drawing import stroke, to_uint8
from shapefit.data.images import load_image, write_image
from shapefit.data.synthetic import SKELETON, walking_figures
from shapefit.evaluation.report import evaluate, point_errors
from shapefit.shape.procrustes import to_complex

_TRAINING, _UNSEEN = 100, 100
_ROWS, _COLUMNS, _ZOOM = 2, 6, 2


@click.command()
@click.option(
    "-o",
    "--output",
    type=options.NEW_FILE,
    help="Default: shapefit-demo.png, numbered if it exists.",
)
@options.seed_option
@options.threads_option
@options.progress_option
@options.force_option
def demo(output: Path | None, seed: int, threads: int | None, progress: bool, force: bool) -> None:
    """Draw walking figures, train on some, fit the others, and write a picture of the fits."""
    if output is None:
        numbered = (Path(f"shapefit-demo-{number}.png") for number in itertools.count(2))
        choices = itertools.chain([Path("shapefit-demo.png")], numbered)
        output = next(path for path in choices if force or not path.exists())
    if output.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise click.BadParameter("the picture's name must end in .png or .jpg", param_hint="-o")
    options.check_output(output, force, [])

    data = walking_figures(_TRAINING + _UNSEEN, seed)
    began = time.perf_counter()
    with warnings.catch_warnings(action="ignore", category=LabelWarning):  # They are exact.
        model = Aligner.train(data[:_TRAINING], seed, threads, progress=progress)
    click.echo(f"Trained on {_TRAINING} drawn figures in {time.perf_counter() - began:.1f} s")

    unseen = data[_TRAINING:]
    assert unseen.boxes is not None
    jobs = list(zip(unseen.images, unseen.boxes[:, 0], strict=True))
    starts = np.array([np.asarray(model.fit(*job, trace=True).iterates)[0] for job in jobs])
    report = evaluate(model, unseen, threads=threads)
    click.echo(
        f"Error on {_UNSEEN} unseen figures, in % of their diagonal: {report.mean_error:.2f} "
        f"(the mean shape in the box: {point_errors(starts, unseen.shapes)[0].mean():.2f})"
    )
    began = time.perf_counter()
    for image, box in jobs * 10:
        model.fit(image, box)
    microseconds = (time.perf_counter() - began) / (10 * len(jobs)) * 1e6
    click.echo(f"One fit: {microseconds:.0f} microseconds on one core ({_core.instruction_set()})")

    tiles = [
        _tile(load_image(unseen.images[index]), starts[index], report.fits.points[index])
        for index in range(_ROWS * _COLUMNS)
    ]
    write_image(output, np.vstack([np.hstack(tiles[row::_ROWS]) for row in range(_ROWS)]))
    click.echo(f"Wrote {output}: starts in white, fits in yellow")


def _tile(image: Image, start: Floats, fitted: Floats) -> Image:
    canvas = image.repeat(_ZOOM, axis=0).repeat(_ZOOM, axis=1) / 255
    for points, radius, colour in [(start, 0.3, (1, 1, 1)), (fitted, 0.9, (1, 0.9, 0))]:
        joints = to_complex((points + 0.5) * _ZOOM - 0.5)
        for chain in SKELETON:
            for first, second in itertools.pairwise(chain):
                stroke(canvas, joints[first], joints[second], radius, colour)
        for joint in joints:
            stroke(canvas, joint, joint, 3 * radius, colour)
    return to_uint8(canvas)
