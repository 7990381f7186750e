"""The experiments of the BDM paper, on `bodies`. Figure numbers are the paper's."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib import pyplot
from scipy import ndimage

import shapefit as sf
from measuring import cached_model, grey_set, print_table, side_by_side
from shapefit._types import Floats

SIGMAS = (0.25, 0.5, 0.75, 1, 1.5, 2)
CONVERGED = 2.0  # pixels of RMSE

Models = dict[str, sf.BDM]


def perturbed(data: sf.Dataset, shapes: sf.ShapeModel, sigma: float, shift: float = 2) -> Floats:
    """Ten starts an image: sigma times each mode's spread, and times ``shift`` px in position."""
    rng = np.random.default_rng(0)
    spreads = np.r_[np.full(2, shift * np.sqrt(len(shapes.mean))), 0, 0, shapes.spreads]
    return np.array(
        [
            [shapes.displace(shape, sigma * rng.normal(0, spreads)) for _ in range(10)]
            for shape in data.shapes
        ]
    )


def score_surfaces(models: Models, test: sf.Dataset, output: Path) -> None:
    """Figure 7."""
    pairs = [(0, 1), (2, 3), (4, 5)]
    figure, grid = pyplot.subplots(3, 8, figsize=(12, 4.8), sharex=True, sharey=True)
    for row, pair in zip(grid, pairs, strict=True):
        for ax, image, shape in zip(row, test.images, test.shapes, strict=False):
            sf.plots.score_surface(models["Paper preset"], image, shape, pair, ax=ax)
            ax.set(xlabel="", ylabel="")
        row[0].set_ylabel(f"Modes {pair[0] + 1} and {pair[1] + 1}")
    figure.savefig(output / "bdm-surfaces.png")

    rows = [("Score surfaces", "With one maximum", "Highest within 0.5 spreads of the truth")]
    scratch = pyplot.subplots()[1]
    for name, model in models.items():
        single, near = [], []
        for image, shape in zip(test.images, test.shapes, strict=True):
            for pair in pairs:
                sf.plots.score_surface(model, image, shape, pair, ax=scratch)
                surface = np.array(scratch.collections[-1].get_array())
                single.append(np.sum(surface == ndimage.maximum_filter(surface, 3)) == 1)
                peak = np.unravel_index(surface.argmax(), surface.shape)
                near.append(np.hypot(*np.linspace(-1.6, 1.6, len(surface))[list(peak)]) < 0.5)
        rows.append((name, f"{np.mean(single):.0%}", f"{np.mean(near):.0%}"))
    print_table(*rows)


def iterations(models: Models, test: sf.Dataset, starts: Floats, output: Path) -> None:
    """Figure 8, on the test image whose start is typical."""
    figure, (errors, scores) = pyplot.subplots(1, 2, figsize=(9, 3))
    typical = np.argsort(np.sum((starts[:, 0] - test.shapes) ** 2, axis=(1, 2)))[len(test) // 2]
    rows = [("At sigma 0.5", "Median iterations", "Score rises", "RMSE falls")]
    for name, model in models.items():
        jobs = zip(test.images, starts[:, 0], strict=True)
        fits = [model.fit(image, start=start, trace=True) for image, start in jobs]
        curves = [
            np.sqrt(np.sum((fit.iterates - truth) ** 2, axis=2).mean(axis=1))
            for fit, truth in zip(fits, test.shapes, strict=True)
        ]
        errors.plot(curves[typical], ".-", label=name)
        scores.plot(fits[typical].scores, ".-")
        rises = np.mean([fit.scores[-1] > fit.scores[0] for fit in fits])
        falls = np.mean([curve[-1] < curve[0] for curve in curves])
        steps = np.median([fit.iterations for fit in fits])
        rows.append((name, f"{steps:.0f}", f"{rises:.0%}", f"{falls:.0%}"))
    errors.set(xlabel="Iteration", ylabel="RMSE, px")
    scores.set(xlabel="Iteration", ylabel="Score")
    errors.legend()
    figure.savefig(output / "bdm-iterations.png")
    print_table(*rows)


def convergence(
    models: Models, sets: dict[str, sf.Dataset], shapes: sf.ShapeModel, output: Path
) -> None:
    """Figure 9."""
    figure, (shares, histograms) = pyplot.subplots(1, 2, figsize=(9, 3.4))
    rows = [("Converged", *(f"Sigma {sigma}" for sigma in SIGMAS))]
    for (part, data), style in zip(sets.items(), ("--", "-"), strict=True):
        starts = [perturbed(data, shapes, sigma) for sigma in SIGMAS]
        results = {
            name: np.array([sf.evaluate(model, data, starts=some).rmse for some in starts])
            for name, model in models.items()
        }
        for (name, rmse), colour in zip(results.items(), ("C0", "C1"), strict=True):
            converged = np.mean(rmse < CONVERGED, axis=1)
            shares.plot(SIGMAS, converged, style, color=colour, label=f"{name}, {part}")
            bins = np.linspace(0, CONVERGED, 21)
            histograms.hist(rmse.ravel(), bins, density=True, histtype="step", ls=style, ec=colour)
            rows.append((f"{name}, {part}", *map("{:.0%}".format, converged)))
    misses = np.sum((np.array(starts) - data.shapes[:, None]) ** 2, axis=-1).mean(axis=-1)
    unfitted = np.mean(misses < CONVERGED**2, axis=(1, 2))
    shares.plot(SIGMAS, unfitted, ":", color="0.4", label="The test starts")
    rows.append(("The test starts", *map("{:.0%}".format, unfitted)))
    in_place = [perturbed(data, shapes, sigma, shift=0) for sigma in SIGMAS]
    rmse = [sf.evaluate(models["Paper preset"], data, starts=some).rmse for some in in_place]
    converged = np.mean(np.array(rmse) < CONVERGED, axis=1)
    rows.append(("Paper preset, test, no shift", *map("{:.0%}".format, converged)))
    shares.set(xlabel="Sigma", ylabel="Frequency of convergence")
    histograms.set(xlabel="RMSE of the converged fits, px", ylabel="Density")
    figure.legend(loc="outside right upper")
    figure.savefig(output / "bdm-convergence.png")
    print_table(*rows)


def tuned_dp(train: sf.Dataset, starts: Floats) -> sf.baselines.TriangulatedDP:
    """Training tunes for any start. Here it is tuned again, for this experiment's kind alone."""
    parts = sf.baselines.TriangulatedDP.train(train)._parts
    choices = (
        replace(parts, stiffness=firmer * parts.stiffness, pull=nearer * parts.pull)
        for firmer in (0.3, 1, 3)
        for nearer in (0.5, 1, 2, 4, 8)
    )
    return min(
        (sf.baselines.TriangulatedDP(choice, None) for choice in choices),
        key=lambda model: sf.evaluate(model, train, starts=starts[:, :2]).rmse.mean(),
    )


def against_dp(
    models: Models, train: sf.Dataset, test: sf.Dataset, shapes: sf.ShapeModel, output: Path
) -> None:
    """Figure 10."""
    rivals = models | {"DP": tuned_dp(train, perturbed(train, shapes, 1))}
    starts = perturbed(test, shapes, 1)
    rmse = {name: sf.evaluate(model, test, starts=starts).rmse for name, model in rivals.items()}
    rmse["The starts"] = np.sqrt(np.sum((starts - test.shapes[:, None]) ** 2, axis=3).mean(axis=2))
    figure, ax = pyplot.subplots(figsize=(6, 3))
    for name, values in rmse.items():
        ax.hist(values.ravel(), np.linspace(0, 8, 33), histtype="step", label=name)
    ax.set(xlabel="RMSE at sigma 1, px", ylabel="Trials")
    ax.legend()
    figure.savefig(output / "bdm-against-dp.png")
    means = [(name, f"{values.mean():.2f}") for name, values in rmse.items()]
    print_table(("At sigma 1", "Mean RMSE, px"), *means)


def iteration_cost(train: sf.Dataset, output: Path) -> None:
    """Table 1: the time of one score and gradient, when every block has to be read anew."""
    image, shape = train.images[0], train.shapes[0]

    def job(classifiers: int = 200, modes: int = 27, bins: int = 9, side: int = 128) -> partial:
        paper = sf.BDMSettings.paper()
        # The cost does not depend on which features are chosen, so the search is a token one.
        stage = replace(paper.stages[0], classifiers=classifiers, candidates=1, negatives=2)
        settings = replace(paper, stages=(stage,), bins=bins, max_modes=modes, variance=1.0)
        model = sf.BDM.train(train, settings=settings)
        offsets = np.zeros((200, len(model.shape_model.bases)))
        offsets[::2, 0] = 20
        padded = np.pad(image, [(0, max(0, side - length)) for length in image.shape])
        return partial(model.gradient, padded, shape, offsets)

    axes = {
        "classifiers": (50, 100, 200, 400),
        "modes": (6, 13, 27, 50),
        "bins": (8, 16, 24, 32),
        "side": (128, 512, 2048, 4096),
    }
    labels = ("Features", "Modes", "Bins", "The image's side, px")
    jobs = {f"{name} {value}": job(**{name: value}) for name in axes for value in axes[name]}
    microseconds = 1e6 / 200 * np.reshape(list(side_by_side(jobs).values()), (len(axes), -1))
    figure, row = pyplot.subplots(1, len(axes), figsize=(10, 2.6), sharey=True)
    for ax, label, values, times in zip(row, labels, axes.values(), microseconds, strict=True):
        ax.plot(values, times, "o-")
        ax.set(xlabel=label, xlim=0, ylim=(0, 1.05 * microseconds.max()))
    row[0].set_ylabel("One iteration, µs")
    figure.savefig(output / "bdm-cost.png")
    spans = zip(labels, axes.values(), microseconds, strict=True)
    rows = [(f"{name}: {v[0]} to {v[-1]}", f"{t[0]:.0f} to {t[-1]:.0f}") for name, v, t in spans]
    print_table(("Varied", "One iteration, µs"), *rows)


def run(output: Path) -> None:
    train, test = grey_set("bodies")
    train = train[:100]
    paper = cached_model(sf.BDM, train, sf.BDMSettings.paper())
    models = {"Paper preset": paper, "Default": sf.BDM.train(train)}
    shapes = sf.ShapeModel.train(train.shapes, variance=1.0, max_modes=31)
    sf.plots.shape_modes(paper, count=7).savefig(output / "bdm-modes.png")
    sf.plots.feature_map(paper).savefig(output / "bdm-features.png")
    score_surfaces(models, test, output)
    iterations(models, test, perturbed(test, shapes, 0.5), output)
    convergence(models, {"training": train, "test": test}, shapes, output)
    against_dp(models, train, test, shapes, output)
    iteration_cost(train, output)
