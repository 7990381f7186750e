"""The papers' rivals from boxes: their errors, and their time over default dlib's."""

import click
import numpy as np

import shapefit as sf
from measuring import SETS, grey_set, print_table
from rivals import default_dlib, fit_microseconds
from shapefit.evaluation.report import point_errors

KINDS = (sf.baselines.ASM, sf.baselines.CondensationASM, sf.baselines.TriangulatedDP)


def compare(name: str) -> tuple[str, ...]:
    train, test = grey_set(name)
    rival, models = default_dlib(train), [kind.train(train) for kind in KINDS]
    jobs = zip(test.images, test.boxes[:, 0], strict=True)
    starts = np.array([models[-1].fit(*job, trace=True).iterates[0] for job in jobs])
    cells = [f"{point_errors(starts, test.shapes)[0].mean():.2f}"]
    for model in models:
        points = model.fit_many(test.images, test.boxes[:, 0]).points
        ours, theirs = fit_microseconds(model, rival, test[:12], rounds=3)
        cells.append(f"{point_errors(points, test.shapes)[0].mean():.2f} / {ours / theirs:.3g}")
    return (name, *cells)


@click.command(help=__doc__)
def main() -> None:
    print_table(("Error / time", "Start", *(kind.__name__ for kind in KINDS)), *map(compare, SETS))


if __name__ == "__main__":
    main()
