"""``shapefit evaluate``."""

import json
from pathlib import Path
from typing import Any

import click
import numpy as np

from shapefit._checks import thread_count
from shapefit.cli import options
from shapefit.data.labelled import Reading
from shapefit.evaluation import report
from shapefit.evaluation.review import Review
from shapefit.loading import load


@click.command()
@options.model_argument
@click.argument("data", type=options.EXISTING)
@options.reading_options
@options.search_option
@options.scope_options
@options.effort_option
@options.report_option
@options.json_option
@options.threads_option
@options.progress_option
@options.force_option
def evaluate(
    model: Path,
    data: Path,
    reading: Reading,
    search: bool,
    scope: dict[str, Any],
    effort: int | None,
    page: Path | None,
    as_json: bool,
    threads: int | None,
    progress: bool,
    force: bool,
) -> None:
    """Measure the error of MODEL on DATA, a file of annotations or a labelled folder.

    The exit status is 1 if a fit failed.
    """
    annotations = reading.open(data)
    dataset = reading.dataset(annotations)
    loaded = load(model)
    options.check_outputs([page], force, [model, *annotations.inputs])
    settings = options.effort_for(loaded, effort) | scope
    result = report.evaluate(
        loaded,
        dataset,
        search=search or bool(scope),
        threads=threads,
        progress=progress,
        **settings,
    )
    click.echo(json.dumps(result.summary(), indent=1) if as_json else result)
    for trial in np.flatnonzero(~result.fits.found):
        click.echo(f"{dataset.label(result.samples[trial])}: {result.fits.errors[trial]}", err=True)
    if page:
        review = Review(loaded)
        for fit, sample, truth in zip(result.fits, result.samples, result.truths, strict=True):
            review.add(Path(str(dataset.images[sample])), fit, truth)
        review.write(page, thread_count(threads), result)
    if not result.fits.found.all():
        raise SystemExit(1)
