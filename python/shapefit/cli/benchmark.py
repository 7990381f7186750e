"""``shapefit benchmark``."""

import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np

from shapefit import _core
from shapefit._checks import thread_count
from shapefit.cli import fit_inputs, options
from shapefit.data.annotations import Box
from shapefit.data.images import read_image
from shapefit.loading import load
from shapefit.results import NotFound
from shapefit.shape.procrustes import extent

_MOST_IMAGES, _MOST_BYTES = 200, 2**30  # that are held in memory
_BATCH_SECONDS = 0.05


@click.command()
@options.model_argument
@click.argument("images", type=options.EXISTING, nargs=-1, required=True)
@options.boxes_option
@options.box_option
@options.effort_option
@click.option("--seconds", type=click.FloatRange(0, 3600), default=1.0, help="For each timing.")
@options.threads_option
@options.json_option
def benchmark(
    model: Path,
    images: tuple[Path, ...],
    boxes_file: Path | None,
    box: Box | None,
    effort: int | None,
    seconds: float,
    threads: int | None,
    as_json: bool,
) -> None:
    """Time MODEL on up to 200 of IMAGES, which take turns.

    An image with no box gets the box round what a search finds in it.
    """
    loaded = load(model)
    settings, threads = options.effort_for(loaded, effort), thread_count(threads)
    files = fit_inputs.image_files(images, recursive=False)[:_MOST_IMAGES]
    tables = {} if box else fit_inputs.box_tables(files, boxes_file, not loaded.searches)
    pictures, boxes, room = [], [], _MOST_BYTES
    for file, records in fit_inputs.objects_in(files, tables, box, bool(boxes_file)).items():
        if room > 0 and (records[0].boxes or loaded.searches):
            picture = read_image(file)
            with suppress(NotFound):
                boxes.append((records[0].boxes or [extent(loaded.fit(picture).points)])[0])
                pictures.append(picture)
                room -= picture.nbytes
    if not pictures:
        raise ValueError("no image has a box, or an object that a search finds")

    def search(picture: Any) -> None:
        with suppress(NotFound):
            loaded.fit(picture, **settings)

    from_box = [partial(loaded.fit, *job, **settings) for job in zip(pictures, boxes, strict=True)]
    timings = {
        "decode": _timing([partial(read_image, file) for file in files[: len(pictures)]], seconds),
        "fit_from_box": _timing(from_box, seconds),
    }
    copies = 1 + int(1e6 * _BATCH_SECONDS / timings["fit_from_box"]["median_us"] / len(boxes))
    batch = partial(loaded.fit_many, pictures * copies, boxes * copies, threads=threads, **settings)
    timings["fit_in_batch"] = _timing([batch], seconds, len(boxes) * copies)
    if loaded.searches:
        timings["search"] = _timing([partial(search, picture) for picture in pictures], seconds)

    machine = {
        "images": len(pictures),
        "threads": threads,
        "instruction_set": _core.instruction_set(),
    }
    if as_json:
        return click.echo(json.dumps(machine | timings, indent=1))
    click.echo(
        "{images} images on {instruction_set}; a batch has {threads} threads".format(**machine)
    )
    click.echo(f"{'Microseconds':14}{'median':>12}{'99th %':>12}")
    for name, timing in timings.items():
        click.echo(
            f"{name.replace('_', ' '):14}" + "".join(map("{:12,.1f}".format, timing.values()))
        )


def _timing(
    calls: Sequence[Callable[[], object]], seconds: float, items: int = 1
) -> dict[str, float]:
    calls[0]()
    times: list[float] = []
    end = time.perf_counter() + seconds
    while not times or time.perf_counter() < end:
        began = time.perf_counter()
        calls[len(times) % len(calls)]()
        times.append(1e6 * (time.perf_counter() - began) / items)
    median, high = np.percentile(times, [50, 99]).round(1).tolist()
    return {"median_us": median, "p99_us": high}
