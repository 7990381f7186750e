"""``shapefit track``."""

import colorsys
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from shapefit._checks import thread_count
from shapefit._files import growing
from shapefit._progress import progress_bar
from shapefit._types import Image
from shapefit.aligner.model import Aligner
from shapefit.aligner.tracker import Tracker
from shapefit.cli import options
from shapefit.cli.running import INTERRUPTED, gentle_stop
from shapefit.data.annotations import Box, names_or_numbers
from shapefit.data.formats.plain_csv import Columns
from shapefit.data.formats.results_csv import BOX_COLUMNS, PointTable
from shapefit.data.table import Numbers, find_table, from_cell, to_cell
from shapefit.data.text import at, read_text
from shapefit.data.video import VideoFrame, read_video, write_video
from shapefit.loading import load
from shapefit.results import Fit

_VIDEO_SUFFIXES = (".mp4", ".mkv", ".mov", ".avi", ".webm")


class _Entrance(NamedTuple):
    frame: int
    id: str
    box: Box | None


@click.command()
@options.model_argument
@click.argument("video", type=options.EXISTING_FILE)
@click.option("-o", "--output", type=options.NEW_FILE, help="The CSV file. Default: print it.")
@click.option("--overlay", type=options.NEW_FILE, help="Also write a video that shows the fits.")
@click.option(
    "--box",
    "boxes",
    type=float,
    nargs=4,
    multiple=True,
    metavar="X0 Y0 X1 Y1",
    help="An object in the first frame. Repeat it for several.",
)
@click.option(
    "--boxes",
    "boxes_file",
    type=options.EXISTING_FILE,
    help="A CSV file with the columns frame, id, x0, y0, x1, y1. Each id starts at its first box.",
)
@click.option(
    "--smoothing", type=click.FloatRange(0, 100), default=1, help="0 turns it off. Default: 1."
)
@click.option(
    "--patience",
    type=click.IntRange(1),
    default=250,
    show_default=True,
    help="Give up on a boxed object that has been lost for this many frames.",
)
@options.threads_option
@options.progress_option
@options.force_option
def track(
    model: Path,
    video: Path,
    output: Path | None,
    overlay: Path | None,
    boxes: tuple[Box, ...],
    boxes_file: Path | None,
    smoothing: float,
    patience: int,
    threads: int | None,
    progress: bool,
    force: bool,
) -> None:
    """Follow objects through VIDEO with MODEL (an Aligner's file, body or face).

    With no box, it searches for one object. Frames count from 0. Ctrl-C keeps what is finished.
    """
    if boxes and boxes_file:
        raise click.UsageError("give either --box or --boxes")
    if overlay and overlay.suffix.lower() not in _VIDEO_SUFFIXES:
        raise click.UsageError(f"--overlay must end in one of {', '.join(_VIDEO_SUFFIXES)}")
    loaded = load(model)
    if not isinstance(loaded, Aligner):
        raise ValueError(f"tracking needs an Aligner, but {model} is of the kind {loaded.kind}")
    given = [_Entrance(0, str(index), box) for index, box in enumerate(boxes or (None,))]
    waiting = sorted(
        _read_entrances(boxes_file) if boxes_file else given, key=lambda one: one.frame
    )
    options.check_outputs([output, overlay], force, [model, video, *filter(None, [boxes_file])])
    crowd = _Crowd(loaded, waiting, smoothing, patience if waiting[0].box else sys.maxsize)

    for _, name, box in waiting:
        if box and not (box[0] < box[2] and box[1] < box[3]):
            raise ValueError(f"object {name} has the box {box}, but needs x0 < x1 and y0 < y1")

    damage: list[OSError] = []
    with ExitStack() as stack:
        source = stack.enter_context(read_video(video, thread_count(threads)))
        draw = overlay and stack.enter_context(write_video(overlay, source.rate))
        stream = sys.stdout
        if output:
            file = stack.enter_context(growing(output))
            stream = stack.enter_context(file.open("w", newline="", encoding="utf-8"))
        names = names_or_numbers(loaded.names, loaded.landmarks)
        table = PointTable(stream, ("frame", "seconds", "id", *BOX_COLUMNS), names)
        is_stopped = stack.enter_context(gentle_stop())
        advance = stack.enter_context(progress_bar("Tracking", source.count, progress))
        for number, frame in enumerate(_until_damage(source.frames, damage)):
            fits = crowd.update(frame.grey())
            seconds = "" if frame.seconds is None else f"{frame.seconds:.3f}"
            for name, fit in fits.items():
                corners = [*fit.points.min(axis=0), *fit.points.max(axis=0)]
                corners_as_text = [f"{value:.3f}" if fit.found else "" for value in corners]
                table.add([number, seconds, to_cell(name), *corners_as_text], fit.points, fit)
            if draw:
                draw(
                    _with_dots(frame.colours(), ((crowd.ranks[name], fits[name]) for name in fits))
                )
            advance()
            if is_stopped():
                break
        table.end()
    for one in crowd.waiting[::-1] if not is_stopped() else ():
        click.echo(f"Object {one.id} starts at frame {one.frame}, after the video's end", err=True)
    summary = f"{len(crowd.ranks)} objects in {crowd.frames} frames"
    summary += "".join(
        f"; {name} was lost in {count}" for name, count in crowd.lost.most_common(10)
    )
    click.echo(f"Wrote {output}: {summary}" if output else summary, err=not output)
    if damage:
        raise damage[0]
    if is_stopped() or crowd.waiting or crowd.has_failed:
        raise SystemExit(INTERRUPTED if is_stopped() else 1)


def _until_damage(frames: Iterator[VideoFrame], damage: list[OSError]) -> Iterator[VideoFrame]:
    """Puts a fault after the first frame aside, so that what is finished is kept."""
    yield from islice(frames, 1)
    try:
        yield from frames
    except OSError as error:
        damage.append(error)


class _Crowd:
    """The trackers of all objects."""

    def __init__(
        self, model: Aligner, waiting: list[_Entrance], smoothing: float, patience: int
    ) -> None:
        self._model, self._smoothing, self._patience = model, smoothing, patience
        self._trackers: dict[str, Tracker] = {}
        self._last_seen: dict[str, int] = {}
        self._fits: dict[str, Fit] = {}
        self.waiting = waiting[::-1]
        self.lost = Counter[str]()
        self.ranks: dict[str, int] = {}
        self.frames, self.has_failed = 0, False

    def update(self, image: Image) -> dict[str, Fit]:
        while self.waiting and self.waiting[-1].frame <= self.frames:
            _, name, box = self.waiting.pop()
            self._trackers[name] = self._model.tracker(box, smoothing=self._smoothing)
            self._last_seen[name], self.ranks[name] = self.frames, len(self.ranks)
        for name, tracker in list(self._trackers.items()):
            self._fits.pop(name, None)
            try:
                fit = tracker.update(image, self._fits.values())
            except ValueError as error:
                click.echo(f"Object {name}, frame {self.frames}: {error}", err=True)
                self.has_failed = True
                del self._trackers[name]
                continue
            if fit.found:
                self._last_seen[name] = self.frames
            else:
                self.lost[name] += 1
            if self.frames - self._last_seen[name] > self._patience:
                del self._trackers[name]
            else:
                self._fits[name] = fit
        self.frames += 1
        return self._fits


def _read_entrances(path: Path) -> list[_Entrance]:
    """Each id's earliest box. With no column of ids, each row is an object."""
    with at(path):
        table = find_table(read_text(path), lambda cells: bool(Columns(cells).box()))
        if table is None:
            raise ValueError("it needs a header with the columns frame, id, x0, y0, x1, y1")
        columns, numbers = Columns(table[0]), Numbers()
        frames, ids, corners = columns.find("frame"), columns.find("id"), columns.box()
        firsts: dict[str, _Entrance] = {}
        for place, cells in table[1]:
            with at(place):
                frame = 0 if frames is None else numbers([cells[frames]])[0]
                if not (frame >= 0 and frame % 1 == 0):
                    raise ValueError(f"the frame is {frame:g}, but must be a whole number from 0")
                box = tuple(numbers([cells[column] for column in corners]))
                name = str(len(firsts)) if ids is None else from_cell(cells[ids])
                if not np.isnan(box).all() and (name not in firsts or frame < firsts[name].frame):
                    firsts[name] = _Entrance(int(frame), name, box)
        if not firsts:
            raise ValueError("it has no boxes")
    return list(firsts.values())


def _with_dots(colours: Image, fits: Iterable[tuple[int, Fit]]) -> Image:
    """Each object has a colour of its own."""
    picture = colours.copy()
    for rank, fit in fits:
        if fit.found:
            radius = max(1.0, float(np.hypot(*np.ptp(fit.points, axis=0))) / 150)
            offsets = np.argwhere(np.ones((2 * int(radius) + 1,) * 2)) - int(radius)
            offsets = offsets[np.hypot(*offsets.T) <= radius + 0.5]
            dots = (np.round(fit.points).astype(int)[:, None] + offsets).reshape(-1, 2)
            x, y = dots[((dots >= 0) & (dots < picture.shape[1::-1])).all(axis=1)].T
            picture[y, x] = np.multiply(255, colorsys.hsv_to_rgb(0.15 + 0.618 * rank, 0.9, 1))
    return picture
