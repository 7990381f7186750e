"""``shapefit train``."""

import functools
import time
from pathlib import Path

import click

from shapefit.aligner.model import Aligner
from shapefit.aligner.settings import AlignerSettings
from shapefit.cli import options
from shapefit.data.labelled import Reading
from shapefit.data.merging import updated
from shapefit.loading import KINDS, class_of


@click.command()
@click.argument("data", type=options.EXISTING, nargs=-1, required=True)
@click.option("-o", "--output", type=options.NEW_FILE, required=True, help="The model file.")
@click.option("--method", type=click.Choice(list(KINDS)), default="aligner", show_default=True)
@click.option(
    "--preset",
    type=click.Choice(["default", "paper"]),
    default="default",
    help="For bdm and lpsm, 'paper' uses the paper's settings, which are slower and less accurate.",
)
@click.option(
    "--tolerance",
    type=float,
    help="The error that an Aligner's confidence counts as right, in % of the object's diagonal. "
    "Default: twice the cross-validated median error.",
)
@options.reading_options
@options.seed_option
@options.threads_option
@options.progress_option
@options.force_option
def train(
    data: tuple[Path, ...],
    output: Path,
    method: str,
    preset: str,
    tolerance: float | None,
    reading: Reading,
    seed: int,
    threads: int | None,
    progress: bool,
    force: bool,
) -> None:
    """Train a model on DATA, files of annotations, or labelled folders.

    If several label one picture, the last counts.
    """
    settings_type, settings = class_of(method).settings_type, None
    if preset == "paper":
        if not hasattr(settings_type, "paper"):
            raise click.UsageError("--preset paper needs --method bdm or --method lpsm")
        settings = settings_type.paper()
    if tolerance is not None:
        if method != Aligner.kind:
            raise click.UsageError("--tolerance is for an Aligner, which alone gives confidences")
        settings = AlignerSettings(tolerance=tolerance)
    sources = list(map(reading.open, data))
    dataset = functools.reduce(updated, map(reading.dataset, sources))
    options.check_output(output, force, (path for source in sources for path in source.inputs))
    began = time.perf_counter()
    model = class_of(method).train(dataset, seed, threads, settings=settings, progress=progress)
    model.save(output)
    click.echo(
        f"Trained on {len(dataset)} shapes of {model.landmarks} landmarks "
        f"in {time.perf_counter() - began:.1f} s; wrote {output}"
    )
    if isinstance(model, Aligner):
        click.echo(
            f"Cross-validated error: {model.cross_validated_error:.2f}% of the object's diagonal. "
            f"A confidence is the chance of an error within {model.tolerance:.2f}%."
        )
