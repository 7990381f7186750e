"""The experiments of the LPSM paper, on `faces-studio`. Figure numbers are the paper's."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib import pyplot
from scipy.stats import ttest_rel

import shapefit as sf
from measuring import cached_model, grey_set, print_table
from scenes import PUPILS, contour_distances, turned_and_scaled
from shapefit import _core
from shapefit._types import Floats
from shapefit.lpsm import patch_costs
from shapefit.shape.procrustes import poses, to_complex, to_points
from shapefit.training.frames import plan_frames, read_frames

REACH = 10  # pixels each way, in which a cost's minimum is sought
EYE_CORNER = 27
NEAR = 1.25


def with_subspace(train: sf.Dataset, kind: str) -> sf.LPSM:
    paper = sf.LPSMSettings.paper()
    settings = replace(paper, levels=(replace(paper.levels[0], appearance=kind),))
    return cached_model(sf.LPSM, train, settings)


def least_error(targets: Floats, clutter: Floats) -> float:
    """Of telling the two by a threshold on their costs, with both classes counting alike."""
    return float(min(np.mean(targets > cut) + np.mean(clutter <= cut) for cut in targets) / 2)


def subspaces(models: dict[str, sf.LPSM], test: sf.Dataset, output: Path) -> None:
    """Table I and Figure 4, on test faces in their true pose."""
    shapes, size = models["MRC"].shape_model, sf.LPSMSettings.paper().levels[0].size
    in_frame = sf.ShapeModel(size * shapes.mean, shapes.modes, size * shapes.spreads)
    plan = plan_frames(in_frame, test.shapes[None], np.zeros(4), None, 40, np.random.default_rng(0))
    frames = read_frames(
        test, plan, lambda f: (patch_costs.band_pass(f), patch_costs.edges(f)), 1, lambda: None
    )
    steps = np.arange(-REACH, REACH + 1)
    window = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    errors, distances = ({name: [] for name in models} for _ in range(2))
    figure, row = pyplot.subplots(1, 3, figsize=(9, 3), sharey=True)
    for landmark, points in enumerate(plan.points.transpose(1, 0, 2)):
        jobs = list(zip(frames, points, strict=True))
        mined = [patch_costs.mine_patches(*frame, point) for frame, point in jobs]
        places = np.round(points).astype(int)[:, None] + window
        around = [
            _core.patches(frame[0], patch_costs.SIDE, some)
            for frame, some in zip(frames, places, strict=True)
        ]
        patches = [[one[0] for one in mined], np.vstack([one[1] for one in mined]), around]
        for (name, model), ax in zip(models.items(), row, strict=True):
            costs = model._parts.levels[0].patches
            rows, centre = costs.projections[landmark], costs.centres[landmark]
            targets, clutter, surfaces = (
                np.sum((np.asarray(some) @ rows.T - centre) ** 2, axis=-1) / 2 for some in patches
            )
            errors[name].append(least_error(targets, clutter))
            lowest = places[np.arange(len(points)), surfaces.argmin(axis=1)]
            distances[name].append(np.linalg.norm(lowest - points, axis=1).mean())
            if landmark == EYE_CORNER:
                ax.pcolormesh(steps, steps, surfaces[0].reshape(len(steps), -1))
                ax.plot(0, 0, "r+", *window[surfaces[0].argmin()], "wo")
                ax.set(title=name, aspect="equal", ylim=(REACH + 0.5, -REACH - 0.5))
    figure.savefig(output / "lpsm-subspaces.png")
    print_table(
        ("", *models),
        ("Classification error", *(f"{np.mean(values):.3f}" for values in errors.values())),
        ("Distance of the minimum, px", *(f"{np.mean(v):.2f}" for v in distances.values())),
    )


def classic(asm: sf.baselines.ASM) -> sf.baselines.ASM:
    """One profile a landmark, equal weights and no prior. Ten modes suit it best."""
    levels = []
    for level in asm._parts.levels:
        shapes = level.shape_model
        fewer = sf.ShapeModel(shapes.mean, shapes.modes[:10], shapes.spreads[:10])
        variances = np.resize([1, 1e6], len(level.variances))
        levels.append(replace(level, shape_model=fewer, variances=variances))
    return sf.baselines.ASM(replace(asm._parts, levels=tuple(levels), prior=1e-3), None)


def local_fits(train: sf.Dataset, test: sf.Dataset) -> dict[str, Floats]:
    """The mean shape starts in the true pose, or 15% of the eyes' distance beside it."""
    asm, condensation = sf.baselines.ASM.train(train), sf.baselines.CondensationASM.train(train)
    mean, truths = to_complex(asm.shape_model.mean), to_complex(test.shapes)
    turns, shifts = poses(mean, truths)
    directions = np.exp(2j * np.pi * np.random.default_rng(0).random(turns.shape))
    centred = turns * mean + shifts
    shifted = centred + 0.15 * abs(np.diff(truths[:, PUPILS])) * directions
    runs = {
        "ASM, classic": (classic(asm), shifted),
        "ASM": (asm, shifted),
        "ASM0": (asm, truths),
        "CONDSM": (condensation, shifted),
        "CONDSM0": (condensation, centred),
    }
    return {
        name: model.fit_many(test.images, starts=to_points(starts)).points
        for name, (model, starts) in runs.items()
    }


def searches(paper: sf.LPSM, train: sf.Dataset, test: sf.Dataset) -> dict[str, Floats]:
    """The paper's variants differ in how they fit, so they share what has been learned."""
    parts = paper._parts
    variants = {
        name.upper(): replace(parts, settings=sf.LPSMSettings.paper(name))
        for name in ("lpgm", "lpgm+", "lpsm-", "lpsm")
    }
    variants["LPSM, no hulls"] = replace(parts, hull_planes=parts.hull_planes[:0])
    models = {name: sf.LPSM(some, None) for name, some in variants.items()}
    models["LPSM, default"] = sf.LPSM.train(train)
    return {
        name: model.fit_many(test.images, min_score=-np.inf).points
        for name, model in models.items()
    }


def comparison(fits: dict[str, Floats], test: sf.Dataset, output: Path) -> None:
    """Figure 5, and the paired t-test of each image's mean distance."""
    distances = {name: contour_distances(points, test.shapes) for name, points in fits.items()}
    ax = sf.plots.cumulative_error(distances, limit=6)
    ax.set(xlabel="Distance from the true contour, px", ylabel="Share of landmarks")
    ax.figure.savefig(output / "lpsm-comparison.png")
    rows = [
        ("", f"Points within {NEAR} px", "Images", "Mean, px", "Median image, px", "p against LPSM")
    ]
    for name, values in distances.items():
        means = values.mean(axis=1)
        chance = ttest_rel(means, distances["LPSM"].mean(axis=1)).pvalue
        shares = f"{np.mean(values < NEAR):.1%}", f"{np.mean(means < NEAR):.0%}"
        figures = *shares, f"{means.mean():.2f}", f"{np.median(means):.2f}"
        rows.append((name, *figures, "" if name == "LPSM" else f"{chance:.1g}"))
    print_table(*rows)


def turned_faces(paper: sf.LPSM, test: sf.Dataset) -> None:
    """The test faces are nearly upright, which leaves the rotation's refinement little to do."""
    turned = turned_and_scaled(test)
    means = {}
    for name in ("lpsm-", "lpsm"):
        model = sf.LPSM(replace(paper._parts, settings=sf.LPSMSettings.paper(name)), None)
        points = model.fit_many(turned.images, min_score=-np.inf).points
        means[name.upper()] = contour_distances(points, turned.shapes).mean(axis=1)
    chance = ttest_rel(*means.values()).pvalue
    rows = [(name, f"{v.mean():.2f}", f"{np.median(v):.2f}") for name, v in means.items()]
    print_table((f"Turned and scaled, p = {chance:.1g}", "Mean, px", "Median image, px"), *rows)


def run(output: Path) -> None:
    train, test = grey_set("faces-studio")
    models = {kind.upper(): with_subspace(train, kind) for kind in ("pca", "fda", "mrc")}
    subspaces(models, test, output)
    comparison(local_fits(train, test) | searches(models["MRC"], train, test), test, output)
    turned_faces(models["MRC"], test)
