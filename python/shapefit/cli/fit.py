"""``shapefit fit``."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click

from shapefit._checks import thread_count
from shapefit._extras import extra
from shapefit._progress import progress_bar
from shapefit._types import PathLike
from shapefit.cli import fit_inputs, options
from shapefit.cli.running import INTERRUPTED, gentle_stop, uncollected
from shapefit.data.annotations import OUR_VIEW, Box, Record, View
from shapefit.data.views import in_view
from shapefit.data.writing import format_of, view_for, write_records, write_stream
from shapefit.evaluation.review import DOUBTFUL, Review, is_doubtful
from shapefit.file_batch import Request, fit_files
from shapefit.loading import load
from shapefit.lpsm.model import LPSM
from shapefit.model import Model
from shapefit.results import Fit


@click.command()
@options.model_argument
@click.argument("images", type=options.EXISTING, nargs=-1, required=True)
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Default: print CSV.")
@click.option("-r", "--recursive", is_flag=True, help="Fit the images of subfolders too.")
@options.format_option
@options.report_option
@options.boxes_option
@options.box_option
@options.search_option
@options.scope_options
@options.effort_option
@click.option("--scale", type=float, help="The length of a pixel, for SCALE= or the scale column.")
@click.option(
    "--template", type=options.EXISTING_FILE, help="A TPS or CSV file with the ids and scales."
)
@options.output_exif_option
@click.option("--scheduler", metavar="ADDRESS", help="Fit on this Dask scheduler's workers.")
@options.threads_option
@options.progress_option
@options.force_option
def fit(
    model: Path,
    images: tuple[Path, ...],
    output: Path | None,
    recursive: bool,
    kind: str | None,
    page: Path | None,
    boxes_file: Path | None,
    box: Box | None,
    search: bool,
    scope: dict[str, Any],
    effort: int | None,
    scale: float | None,
    template: Path | None,
    output_exif: str | None,
    scheduler: str | None,
    threads: int | None,
    progress: bool,
    force: bool,
) -> None:
    """Fit MODEL (a file, body or face) to IMAGES (files or folders).

    An Aligner or LPSM searches the images that have no box. An image that cannot be fitted is
    reported, the rest are done, and the exit status is 1. Ctrl-C keeps what is finished.
    """
    search = search or "sizes" in scope
    if sum(map(bool, (box, boxes_file, search))) > 1:
        raise click.UsageError(
            "give only one of --box, --boxes and --search (which --sizes implies)"
        )
    if scale is not None and not 0 < scale < float("inf"):
        raise click.BadParameter("it must be a positive number", param_hint="--scale")
    kind = format_of(output, kind) if output else kind or "csv"
    if kind == "pts" and not output:
        raise click.UsageError("--format pts needs a folder, with -o")
    loaded = load(model)
    if (search or scope) and not loaded.searches:
        raise ValueError(f"{model} needs boxes; the options of a search are for an Aligner or LPSM")
    required = not loaded.searches
    with uncollected():
        files = fit_inputs.image_files(images, recursive)
        tables = {} if box or search else fit_inputs.box_tables(files, boxes_file, required)
        objects = fit_inputs.objects_in(files, tables, box, given=boxes_file is not None)
        jobs = [
            (file, [record.boxes[0] if record.boxes else None for record in records])
            for file, records in objects.items()
        ]
    fit_inputs.add_scales(objects, scale, template)
    request = _request(loaded, options.effort_for(loaded, effort), scope, objects.values())
    inputs: list[PathLike] = [model, *files, *tables, *filter(None, [template])]
    options.check_outputs([page, None if kind == "pts" else output], force, inputs)
    if output and kind == "pts":
        options.check_annotation_output(output, kind, force, inputs)
        if output.suffix.lower() == ".pts" and sum(map(len, objects.values())) > 1:
            raise ValueError(f"{output} can hold one object; give a folder, with --format pts")

    view, review, counts = view_for(kind, output_exif), Review(loaded), Counter[str]()
    with ExitStack() as stack:
        client = scheduler and stack.enter_context(extra("distributed", "dask").Client(scheduler))
        is_stopped = stack.enter_context(gentle_stop())
        advance = stack.enter_context(progress_bar("Fitting", len(files), progress))
        done = fit_files(loaded, jobs, request, thread_count(threads), client or None, is_stopped)
        stack.enter_context(closing(done))

        def results() -> Iterator[Record]:
            for file, (fits, size) in zip(files, done, strict=False):
                for record, result in zip(objects.pop(file), fits, strict=True):
                    counts["fitted" if result.found else "failed"] += 1
                    counts["doubtful"] += result.found and is_doubtful(result)
                    if result.error:
                        click.echo(f"{click.format_filename(file)}: {result.error}", err=True)
                    if page:
                        review.add(Path(file), result)
                    yield _filled(record, file, size, result, view)
                advance()

        if output:
            write_records(output, kind, results(), loaded.names, loaded.landmarks, live=True)
        else:
            write_stream(sys.stdout, kind, results(), loaded.names, loaded.landmarks)
    summary = f"{counts['fitted']} fitted, {counts['failed']} failed"
    summary += f"; {counts['doubtful']} with a confidence under {DOUBTFUL}" * bool(
        counts["doubtful"]
    )
    summary += f"; boxes from {next(iter(tables), '')}" * (len(tables) == 1 and not boxes_file)
    summary += f"; stopped with {len(objects)} images left" * bool(objects)
    click.echo(f"Wrote {output}: {summary}" if output else summary, err=not output)
    if page:
        review.write(page, thread_count(threads))
    if objects or counts["failed"]:
        raise SystemExit(INTERRUPTED if objects else 1)


def _request(
    model: Model, settings: dict[str, Any], scope: dict[str, Any], objects: Iterable[list[Record]]
) -> Request:
    if scope:  # A bad range is refused once, not for each image.
        model.fit_many([], **scope)
    if isinstance(model, LPSM):  # It searches within a box too.
        return Request("box", settings | scope, settings | scope)
    if scope and all(records[0].boxes for records in objects):
        raise ValueError("every image has a box, so the options of a search need --search")
    return Request("box", settings, settings | scope)


def _filled(
    record: Record, file: str, size: tuple[int, int] | None, result: Fit, view: View
) -> Record:
    record.image, record.path, record.size, record.fit = file, file, size, result
    record.points = result.points.round(3)
    if view == OUR_VIEW:
        return record
    # An unreadable picture has no height, and no fit that would need one.
    return in_view(record, OUR_VIEW, view, height=None if size else 0)
