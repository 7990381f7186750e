"""``shapefit convert``."""

from pathlib import Path

import click

from shapefit.cli import options
from shapefit.data.labelled import Reading
from shapefit.data.writing import format_of, view_for, write_records


@click.command()
@click.argument("source", type=options.EXISTING)
@click.argument("target", type=click.Path(path_type=Path), required=False)
@click.option("-o", "--output", type=click.Path(path_type=Path), help="In place of TARGET.")
@options.format_option
@options.reading_options
@options.output_exif_option
@click.option(
    "--height",
    type=click.IntRange(1),
    help="Of the pictures that are not found, in pixels. Turning y over needs it.",
)
@options.force_option
def convert(
    source: Path,
    target: Path | None,
    output: Path | None,
    kind: str | None,
    reading: Reading,
    output_exif: str | None,
    height: int | None,
    force: bool,
) -> None:
    """Write the annotations in SOURCE, a file or a folder, to TARGET in another format."""
    if (target and output) or not (output := output or target):
        raise click.UsageError("give the output once: as TARGET, or with -o")
    kind = format_of(output, kind)
    annotations = reading.open(source)
    options.check_annotation_output(output, kind, force, annotations.inputs)
    view = view_for(kind, output_exif)
    records = reading.records(annotations, view, height)
    write_records(output, kind, records, annotations.names, annotations.landmarks, live=False)

    labelled = sum(record.is_labelled for record in records)
    click.echo(f"Wrote {output}: {labelled} objects of {annotations.landmarks} landmarks")
    lost = sum(record.path is None for record in records)
    notes = {
        "the curves were left out; --curves writes them as landmarks": (
            kind != "tps" and any(record.curves for record in records)
        ),
        "TPS has no boxes or categories, so they were left out": (
            kind == "tps" and any(record.boxes or record.category for record in records)
        ),
        f"the pictures of {lost} objects were not found, so none was taken to be EXIF-rotated": (
            lost and view.upright != annotations.view.upright
        ),
    }
    for note in filter(notes.get, notes):
        click.echo(f"Note: {note}", err=True)
