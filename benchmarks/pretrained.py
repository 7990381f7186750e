"""The ready-made models, on sets that they never trained on."""

import click
import numpy as np

import shapefit as sf
from measuring import data_folder, print_table
from shapefit.shape.procrustes import diagonal, extent

CORNERS = [18, 22, 23, 27, 87, 93]  # of the eyes and the mouth
IBUG_CORNERS = [36, 39, 42, 45, 48, 54]


def in_windows(data: sf.Dataset) -> sf.Dataset:
    """With the boxes of a sliding window: 1 by 2, and a third higher than the person."""
    corners = extent(data.shapes).reshape(-1, 2, 2)
    centres, half = corners.mean(axis=1), np.ptp(corners, axis=1)[:, 1:] * [1 / 3, 2 / 3]
    return sf.Dataset(data.images, data.shapes, np.hstack([centres - half, centres + half]))


def corner_errors(fits: sf.Fits, faces: sf.Dataset) -> np.ndarray:
    """In % of the diagonal of all 68 true landmarks."""
    misses = np.linalg.norm(fits.points[:, CORNERS] - faces.shapes[:, IBUG_CORNERS], axis=2)
    return 100 * misses.mean(axis=1) / diagonal(faces.shapes)


@click.command(help=__doc__)
def main() -> None:
    names = ("street", "bodies", "faces-ccby", "faces-wild")
    street, bodies, studio, wild = (sf.read_dataset(data_folder() / n / "test") for n in names)
    body, face = sf.pretrained("body"), sf.pretrained("face")
    errors = {
        "body on street": sf.evaluate(body, street).errors,
        "from windows": sf.evaluate(body, in_windows(street)).errors,
        "with no box": sf.evaluate(body, street, search=True).errors,
        "body on bodies": sf.evaluate(body, bodies).errors,
        "face on faces-ccby": sf.evaluate(face, studio).errors,
        "corners on faces-wild": corner_errors(face.fit_many(wild.images, wild.boxes), wild),
        "corners with no box": corner_errors(face.fit_many(wild.images), wild),
    }
    rows = [
        (name, f"{np.nanmean(v):.2f}", f"{np.nanmedian(v):.2f}", f"{np.mean(v < 5):.1%}")
        for name, v in errors.items()
    ]
    print_table(("", "Mean", "Median", "Under 5"), *rows)


if __name__ == "__main__":
    main()
