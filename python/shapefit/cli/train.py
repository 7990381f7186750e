"""``shapefit train``."""

import time
from pathlib import Path

import click

from shapefit.cli import options
from shapefit.data.folder import dataset_files, read_dataset
from shapefit.loading import KINDS


@click.command()
@click.argument("data", type=options.EXISTING)
@click.option("-o", "--output", type=options.NEW_FILE, required=True, help="The model file.")
@click.option("--method", type=click.Choice(list(KINDS)), default="bdm", show_default=True)
@click.option(
    "--preset",
    type=click.Choice(["default", "paper"]),
    default="default",
    help="'paper' uses the paper's settings, which are slower and less accurate.",
)
@options.seed_option
@options.threads_option
@options.progress_option
@options.force_option
def train(
    data: Path,
    output: Path,
    method: str,
    preset: str,
    seed: int,
    threads: int | None,
    progress: bool,
    force: bool,
) -> None:
    """Train a model on DATA, a folder of images and .pts files."""
    dataset = read_dataset(data)
    options.check_output(output, force, dataset_files(data))
    settings = KINDS[method].settings_type.paper() if preset == "paper" else None
    began = time.perf_counter()
    model = KINDS[method].train(dataset, seed, threads, settings=settings, progress=progress)
    model.save(output)
    click.echo(
        f"Trained on {len(dataset)} shapes of {model.landmarks} landmarks "
        f"in {time.perf_counter() - began:.1f} s; wrote {output}"
    )
