"""``shapefit fit``."""

import csv
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np

from shapefit._files import replacing
from shapefit._progress import progress_bar
from shapefit.cli import options
from shapefit.data.boxes import Box, read_boxes
from shapefit.data.folder import find_file
from shapefit.data.images import list_images
from shapefit.loading import load
from shapefit.lpsm.model import LPSM
from shapefit.results import Fit, Fits

_IMAGES_PER_BATCH = 128


@click.command()
@click.argument("model", type=options.EXISTING_FILE)
@click.argument("images", type=options.EXISTING, nargs=-1, required=True)
@click.option("-o", "--output", type=options.NEW_FILE, required=True, help="The CSV file to write.")
@click.option(
    "--boxes",
    "boxes_file",
    type=options.EXISTING_FILE,
    help="A CSV file with the columns image, x0, y0, x1, y1. Default: boxes.csv beside the images.",
)
@click.option("--box", type=float, nargs=4, metavar="X0 Y0 X1 Y1", help="One box for every image.")
@options.search_option
@click.option(
    "--sizes",
    type=float,
    nargs=2,
    metavar="MIN MAX",
    help="The object's diagonal in pixels, for a search.",
)
@click.option(
    "--rotations",
    type=float,
    nargs=2,
    metavar="MIN MAX",
    help="Its rotation in degrees, for a search.",
)
@click.option("--min-score", type=float, help="A lower score is no object, in a search.")
@options.effort_option
@options.threads_option
@options.progress_option
@options.force_option
def fit(
    model: Path,
    images: tuple[Path, ...],
    output: Path,
    boxes_file: Path | None,
    box: Box | None,
    search: bool,
    sizes: tuple[float, float] | None,
    rotations: tuple[float, float] | None,
    min_score: float | None,
    effort: int | None,
    threads: int | None,
    progress: bool,
    force: bool,
) -> None:
    """Fit MODEL to IMAGES (files or folders), and write a row for each box.

    An Aligner or LPSM searches the images that have no box. An image that cannot be fitted is
    reported, the rest are done, and the exit status is 1.
    """
    search = search or bool(sizes)
    if sum(map(bool, (box, boxes_file, search))) > 1:
        raise click.UsageError(
            "give only one of --box, --boxes and --search (which --sizes implies)"
        )
    loaded = load(model)
    given_scope = {"sizes": sizes, "rotations": rotations, "min_score": min_score}
    scope: dict[str, Any] = {
        name: value for name, value in given_scope.items() if value is not None
    }
    if (search or scope) and not loaded.searches:
        raise ValueError(f"{model} needs boxes; the options of a search are for an Aligner or LPSM")
    files = _image_files(images)
    tables = {} if box or search else _box_tables(files, boxes_file, not loaded.searches)
    boxes = {file: [box] if box else [] for file in files}
    for table, covered in tables.items():
        boxes.update(zip(covered, read_boxes(table, covered), strict=True))
    options.check_output(output, force, [model, *files, *tables])
    from_boxes = partial(loaded.fit_many, threads=threads, **options.effort_for(loaded, effort))
    from_nothing = partial(from_boxes, **scope) if loaded.searches else None
    if isinstance(loaded, LPSM):  # It searches within a box too.
        from_boxes = partial(from_boxes, **scope)
    elif scope and all(boxes.values()):
        raise ValueError("every image has a box, so the options of a search need --search")

    names = loaded.names or range(loaded.landmarks)
    confidence = ["confidence"] * loaded.gives_confidence
    header = ["image", "x0", "y0", "x1", "y1", "score", *confidence, "error"]
    header += [_as_text(f"{name}_{part}") for name in names for part in ["x", "y", *confidence]]
    fitted = failed = 0
    with (
        replacing(output) as temporary,
        temporary.open("w", newline="", encoding="utf-8", errors="surrogateescape") as stream,
        progress_bar(
            "Fitting", sum(len(found) or 1 for found in boxes.values()), progress
        ) as advance,
    ):
        writer = csv.writer(stream)
        writer.writerow(header)
        for file, given, result in _fit_files(from_boxes, from_nothing, boxes):
            row = [_as_text(str(file)), *(given or [""] * 4)]
            if isinstance(result, str):
                click.echo(f"{click.format_filename(file)}: {result}", err=True)
                row += ["", *[""] * len(confidence), result]
                row += [""] * (len(header) - len(row))
                failed += 1
            else:
                row += _cells(result)
                fitted += 1
            writer.writerow(row)
            advance()
    click.echo(f"Wrote {output}: {fitted} fitted, {failed} failed")
    if failed:
        raise SystemExit(1)


def _cells(result: Fit) -> list[str]:
    figures, points = [result.score], result.points
    if result.confidence is not None and result.point_confidence is not None:
        figures.append(result.confidence)
        points = np.column_stack([points, result.point_confidence])
    return [*map("{:.3f}".format, figures), "", *map("{:.3f}".format, points.ravel().tolist())]


def _image_files(paths: Sequence[Path]) -> list[Path]:
    files = [file for path in paths for file in (list_images(path) if path.is_dir() else [path])]
    if not files:
        raise ValueError(f"there are no images in {', '.join(map(str, paths))}")
    return list(dict.fromkeys(files))


def _box_tables(files: list[Path], given: Path | None, required: bool) -> dict[Path, list[Path]]:
    """Each file of boxes, and the images that it serves."""
    if given:
        return {given: files}
    tables = {}
    for folder in dict.fromkeys(file.parent for file in files):
        table = find_file(folder, "boxes.csv")
        if table is not None:
            tables[table] = [file for file in files if file.parent == folder]
        elif required:
            raise ValueError(
                f"this model needs boxes, but {folder} has no boxes.csv; see --boxes, --box"
            )
    return tables


def _fit_files(
    from_boxes: Callable[..., Fits],
    from_nothing: Callable[..., Fits] | None,
    boxes: dict[Path, list[Box]],
) -> Iterator[tuple[Path, Box | None, Fit | str]]:
    """Each image and box, with the fit or the reason why there is none."""
    files = list(boxes)
    for first in range(0, len(files), _IMAGES_PER_BATCH):
        batch = files[first : first + _IMAGES_PER_BATCH]
        images = [file for file in batch for _ in boxes[file]]
        all_boxes = [box for file in batch for box in boxes[file]]
        boxed = iter(from_boxes(images, all_boxes) if images else ())
        searched = iter(
            from_nothing([file for file in batch if not boxes[file]]) if from_nothing else ()
        )
        for file in batch:
            given: Sequence[Box | None] = boxes[file] or (None,)
            for box in given:
                result = next(boxed if box else searched, None)
                yield (
                    file,
                    box,
                    "the image has no box" if result is None else result.error or result,
                )


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running a name as a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
