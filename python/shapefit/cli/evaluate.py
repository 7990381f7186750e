"""``shapefit evaluate``."""

import json
from pathlib import Path

import click
import numpy as np

from shapefit.cli import options
from shapefit.data.folder import read_dataset
from shapefit.evaluation import report
from shapefit.loading import load


@click.command()
@click.argument("model", type=options.EXISTING_FILE)
@click.argument("data", type=options.EXISTING)
@options.search_option
@options.effort_option
@options.json_option
@options.threads_option
def evaluate(
    model: Path, data: Path, search: bool, effort: int | None, as_json: bool, threads: int | None
) -> None:
    """Measure the error of MODEL on DATA, a folder of images and .pts files.

    The exit status is 1 if a fit failed.
    """
    dataset = read_dataset(data)
    loaded = load(model)
    settings = options.effort_for(loaded, effort)
    result = report.evaluate(loaded, dataset, search=search, threads=threads, **settings)
    click.echo(json.dumps(result.summary(), indent=1) if as_json else result)
    for trial in np.flatnonzero(~result.fits.found):
        click.echo(f"{dataset.label(result.samples[trial])}: {result.fits.errors[trial]}", err=True)
    if not result.fits.found.all():
        raise SystemExit(1)
