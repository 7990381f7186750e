"""Pictures of fits, models and errors. Needs matplotlib, of the extra ``plots``.

A function with ``ax`` draws there, or on a new figure, and returns the axes. The others return a
new figure.
"""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from shapefit._checks import check_range, check_tuple, float_array
from shapefit._extras import extra
from shapefit.bdm.model import BDM
from shapefit.data.images import ImageSource, load_image
from shapefit.evaluation.report import Report
from shapefit.model import Model
from shapefit.results import Fit
from shapefit.shape.model import SIMILARITY_BASES, ShapeModel

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = ["cumulative_error", "feature_map", "overlay", "score_surface", "shape_modes"]


def overlay(
    image: ImageSource,
    fit: Fit | ArrayLike,
    truth: ArrayLike | None = None,
    *,
    ax: "Axes | None" = None,
) -> "Axes":
    """A fit, or points, on its picture. Points go from red to green with their confidence, and a
    line leads from each to its ``truth``.
    """
    pixels = np.atleast_3d(load_image(image)).astype(np.float32)
    pixels = pixels[..., :3] if pixels.shape[2] >= 3 else pixels[..., 0]
    given, chances = (fit.points, fit.point_confidence) if isinstance(fit, Fit) else (fit, None)
    points = float_array("points", given, "landmarks", 2, finite=False)
    truth = None if truth is None else float_array("truth", truth, *points.shape, finite=False)
    ax = _axes(ax)
    pixels = np.where(np.isfinite(pixels), pixels, np.nan)
    lowest, highest = np.nanmin(pixels), np.nanmax(pixels)
    ax.imshow((pixels - lowest) / max(float(highest - lowest), 1e-30), cmap="gray")
    if truth is not None:
        ends = np.stack([points, truth])
        ax.plot(ends[..., 0], ends[..., 1], color="white", linewidth=1)
    chances = np.ones(len(points)) if chances is None else chances
    x, y = points.T
    ax.scatter(x, y, c=chances, s=18, cmap="RdYlGn", vmin=0, vmax=1, edgecolors="k", zorder=3)
    ax.set_axis_off()
    return ax


def shape_modes(model: Model | ShapeModel, count: int = 6, spreads: float = 2.0) -> "Figure":
    """The mean shape, and the path of each landmark over ``spreads`` standard deviations each way,
    for the largest modes. Blue is the negative end, and red the positive.
    """
    shapes = model.shape_model if isinstance(model, Model) else model
    if not isinstance(shapes, ShapeModel):
        raise TypeError(f"this plot needs a model or a ShapeModel, not {type(model).__name__}")
    check_range("count", count, 1, 100)
    check_range("spreads", spreads, 0.01, 100.0)
    count = min(count, len(shapes.modes))
    if count == 0:
        raise ValueError("the shape model has no modes")
    figure, row = _panels(count, width=1.8)
    for number, ax in enumerate(row):
        move = spreads * shapes.spreads[number] * shapes.modes[number]
        ends = np.stack([shapes.mean - move, shapes.mean + move])
        ax.plot(ends[..., 0], ends[..., 1], color="0.6", linewidth=1)
        for points, colour in zip([*ends, shapes.mean], ["C0", "C3", "k"], strict=True):
            ax.plot(*points.T, ".", color=colour, markersize=4)
        _as_picture(ax, f"Mode {number + 1}")
    row[0].invert_yaxis()
    return figure


def feature_map(model: BDM, first: int = 15) -> "Figure":
    """The blocks that boosting chose first for a BDM's score, and the density of all."""
    parts = _bdm(model)._parts
    check_range("first", first, 1, 5000)
    features = parts.stages[-1].features
    sides = features.cells * features.cell_sizes
    corners = features.anchors - sides / 2
    figure, (blocks, density) = _panels(2, width=3)
    for corner, size in zip(corners[:first], sides[:first], strict=True):
        blocks.plot(*(corner + size * [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]).T, linewidth=1)
    columns, rows = (
        abs(np.arange(length) - features.anchors[:, [axis]]) <= sides[:, [axis]] / 2
        for axis, length in enumerate((parts.frame_width, parts.frame_height))
    )
    figure.colorbar(density.imshow(rows.T @ columns.astype(float), cmap="YlOrRd"), ax=density)
    for ax, title in [(blocks, f"First {min(first, len(sides))} blocks"), (density, "Density")]:
        ax.plot(*model.shape_model.mean.T, "k.", markersize=4)
        _as_picture(ax, title)
    return figure


def score_surface(
    model: BDM,
    image: ImageSource,
    points: Fit | ArrayLike,
    modes: tuple[int, int] = (0, 1),
    spreads: float = 1.6,
    *,
    ax: "Axes | None" = None,
) -> "Axes":
    """A BDM's score while ``points`` move along two modes, in standard deviations."""
    shapes = _bdm(model).shape_model
    check_tuple("modes", modes, 2, 2)
    check_range("spreads", spreads, 0.01, 100.0)
    points = points.points if isinstance(points, Fit) else points
    steps = np.linspace(-spreads, spreads, 25)
    offsets = np.zeros((len(steps), len(steps), len(shapes.bases)))
    for mode, amounts in zip(modes, np.meshgrid(steps, steps), strict=True):
        check_range("a mode", mode, 0, len(shapes.modes) - 1)
        offsets[..., SIMILARITY_BASES + mode] += amounts * shapes.spreads[mode]
    scores = model.score(image, points, offsets.reshape(-1, len(shapes.bases)))
    ax = _axes(ax)
    ax.pcolormesh(steps, steps, np.reshape(scores, offsets.shape[:2]))
    ax.plot(0, 0, "r+")
    ax.set(xlabel=f"Mode {modes[0] + 1}", ylabel=f"Mode {modes[1] + 1}", aspect="equal")
    return ax


def cumulative_error(
    errors: Mapping[str, Report | ArrayLike], limit: float = 5.0, *, ax: "Axes | None" = None
) -> "Axes":
    """For each name, the share of fits at or under each error. A failed fit is under none."""
    if not isinstance(errors, Mapping):
        raise TypeError(f"errors must map names to reports or errors, not {type(errors).__name__}")
    check_range("limit", limit, 1e-9, 1e9)
    curves = {
        name: given.errors if isinstance(given, Report) else given for name, given in errors.items()
    }
    arrays = [
        float_array(f"{name!r}", np.ravel(v), "n", finite=False) for name, v in curves.items()
    ]
    ax = _axes(ax)
    for number, (name, values) in enumerate(zip(curves, arrays, strict=True)):
        shown = np.sort(values[values <= limit])
        shares = np.arange(len(shown) + 1) / max(len(values), 1)
        # Escaped, so that no name is taken for a formula or a hidden label.
        label = re.sub("^_", " _", str(name).replace("$", r"\$"))
        dashes = ("-", "--", ":")[number // 10 % 3]  # Colours repeat after ten.
        ax.step(
            np.r_[0, shown, limit], np.r_[shares, shares[-1]], dashes, where="post", label=label
        )
    ax.legend(loc="lower right")
    ax.set(xlim=(0, limit), ylim=(0, 1.01), ylabel="Share of fits")
    ax.set_xlabel("Error, in % of the diagonal")
    ax.grid(alpha=0.3)
    return ax


def _bdm(model: BDM) -> BDM:
    if not isinstance(model, BDM):
        raise TypeError(f"this plot needs a BDM, not {type(model).__name__}")
    return model


def _subplots(**options: Any) -> Any:
    return extra("matplotlib.pyplot", "plots").subplots(
        layout="constrained", squeeze=False, **options
    )


def _axes(ax: "Axes | None") -> "Axes":
    return _subplots()[1][0, 0] if ax is None else ax


def _panels(count: int, width: float) -> "tuple[Figure, list[Axes]]":
    figure, grid = _subplots(ncols=count, sharex=True, sharey=True, figsize=(count * width, 3.6))
    return figure, list(grid[0])


def _as_picture(ax: "Axes", title: str) -> None:
    ax.set(title=title, aspect="equal")
    ax.set_axis_off()
