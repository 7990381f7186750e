"""One self-contained HTML page on which to review fits."""

import base64
import heapq
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from shapefit import _core
from shapefit._files import replacing
from shapefit._types import Floats, Image
from shapefit.data.annotations import names_or_numbers
from shapefit.data.images import read_pixels, write_image
from shapefit.data.text import one_line
from shapefit.evaluation.report import Report, point_errors
from shapefit.model import Model
from shapefit.results import Fit
from shapefit.shape.procrustes import extent

MOST_PICTURES = 1000
_MOST_POINTS = 100_000  # on a page, which a browser must draw
_SIDE = 400  # of a picture, in pixels
_MARGIN = 0.12
_SURE, DOUBTFUL = 0.8, 0.5


def is_doubtful(fit: Fit) -> bool:
    return fit.confidence is not None and fit.confidence < DOUBTFUL


@dataclass(order=True, frozen=True)
class _Entry:
    doubt: tuple[float, float, int]
    path: Path = field(compare=False)
    fit: Fit = field(compare=False)
    truth: Floats | None = field(compare=False)


class Review:
    """Keeps the least confident fits, so that its memory does not grow with a batch."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._room = min(MOST_PICTURES, _MOST_POINTS // model.landmarks)
        self._entries: list[_Entry] = []
        self._failures: list[tuple[str, str]] = []
        self._fitted = self._failed = self._doubtful = 0

    def add(self, path: Path, fit: Fit, truth: Floats | None = None) -> None:
        if fit.error is not None:
            self._failed += 1
            if len(self._failures) < MOST_PICTURES:
                self._failures.append((one_line(str(path)), one_line(fit.error)))
            return
        self._fitted += 1
        self._doubtful += is_doubtful(fit)
        entry = _Entry((-(fit.confidence or 0), -fit.score, -self._fitted), path, fit, truth)
        push = heapq.heappush if len(self._entries) < self._room else heapq.heappushpop
        push(self._entries, entry)

    def write(self, path: Path, threads: int, report: Report | None = None) -> None:
        from jinja2 import Environment, PackageLoader

        entries = sorted(self._entries, reverse=True)
        by_file: dict[Path, list[int]] = {}
        for rank, entry in enumerate(entries):
            by_file.setdefault(entry.path, []).append(rank)
        cards: list[dict[str, Any]] = [{} for _ in entries]
        with TemporaryDirectory() as folder, ThreadPoolExecutor(threads) as pool:

            def draw(file: Path) -> None:
                image = read_pixels(file)
                for rank in by_file[file]:
                    cards[rank] = _card(entries[rank], image, Path(folder, f"{rank}.jpg"))

            list(pool.map(draw, by_file))

        names = names_or_numbers(self._model.names, self._model.landmarks)
        templates = Environment(loader=PackageLoader("shapefit.evaluation", ""), autoescape=True)
        text = templates.get_template("review.html").generate(
            cards=cards,
            names=names,
            fitted=self._fitted,
            failed=self._failed,
            failures=self._failures,
            doubtful=self._doubtful,
            tolerance=self._model.info().get("tolerance"),
            limits=(DOUBTFUL, _SURE),
            truth=report and _charts(report, names),
        )
        with replacing(path) as file, file.open("w", encoding="utf-8") as stream:
            stream.writelines(text)


def _card(entry: _Entry, image: Image, scratch: Path) -> dict[str, Any]:
    fit, truth = entry.fit, entry.truth
    box = extent(fit.points if truth is None else np.vstack([fit.points, truth])).reshape(2, 2)
    sides = np.diff(box, axis=0)[0]
    sides = np.maximum(sides, 0.4 * sides.max()) + 2 * _MARGIN * sides.max() + 4
    scale = sides.max() / _SIDE
    width, height = np.round(sides / scale).astype(int).tolist()
    corner = box.mean(axis=0) - scale * np.array([width - 1, height - 1]) / 2
    write_image(scratch, _crop(image, scale, corner, width, height), quality=75)

    def on_card(points: Floats) -> list[list[float]]:
        return list(np.round((points - corner) / scale + 0.5, 1).tolist())

    chances = np.ones(len(fit.points)) if fit.point_confidence is None else fit.point_confidence
    return {
        "name": one_line(entry.path.name),
        "path": one_line(str(entry.path)),
        "picture": base64.b64encode(scratch.read_bytes()).decode(),
        "width": width,
        "height": height,
        "fit": fit,
        "points": zip(on_card(fit.points), chances.tolist(), strict=True),
        "misses": []
        if truth is None
        else [
            [*ours, *theirs]
            for ours, theirs in zip(on_card(fit.points), on_card(truth), strict=True)
            if not np.isnan(theirs[0])
        ],
        "error": None if truth is None else float(point_errors(fit.points, truth)[0]),
    }


def _crop(image: Image, scale: float, corner: Floats, width: int, height: int) -> Image:
    """In 8 bits, and dark beyond the picture's edge."""
    channels = np.atleast_3d(image).transpose(2, 0, 1)
    planes = [
        _core.resample(channel, scale, complex(*corner), width, height)
        for channel in channels[: 3 if len(channels) >= 3 else 1]
    ]
    pixels = np.nan_to_num(np.stack(planes, axis=2), posinf=0, neginf=0)
    if image.dtype != np.uint8:
        dark, bright = np.percentile(pixels, [0.5, 99.5])  # so that hot pixels do not count
        shares = (pixels - (dark + bright) / 2) / max(bright - dark, 1e-30)
        pixels = 255 * np.clip(shares + 0.5, 0, 1)
    x, y = corner[0] + scale * np.arange(width), corner[1] + scale * np.arange(height)[:, None]
    inside = (x >= -0.5) & (y >= -0.5) & (x < image.shape[1] - 0.5) & (y < image.shape[0] - 0.5)
    return np.where(inside[..., None], pixels + 0.5, 34).astype(np.uint8)


def _charts(report: Report, names: tuple[str, ...]) -> dict[str, Any]:
    errors = np.nan_to_num(report.errors, nan=np.inf)
    widest = 1.2 * float(np.nanquantile(report.errors, 0.95))
    limit = next((step for step in (0.5, 1, 2, 5, 10, 20) if step >= widest), 50)
    cuts = np.linspace(0, 1, 201)
    shares = np.searchsorted(np.sort(errors), limit * cuts, side="right") / len(errors)
    by_landmark = report.landmark_errors
    return {
        "summary": report.summary(),
        "limit": limit,
        "curve": list(zip(cuts.tolist(), shares.tolist(), strict=True)),
        "largest": max(float(np.nanmax(by_landmark)), 1e-9),
        "landmarks": [
            (name, error) for name, error in zip(names, by_landmark, strict=True) if error >= 0
        ],
    }
