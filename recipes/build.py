"""Rebuilds the ready-made models from the data in SHAPEFIT_DATA."""

from dataclasses import replace
from pathlib import Path

import click
import numpy as np

import body
import face
import shapefit as sf

RECIPES = {"body": body, "face": face}
FOLDER = Path(__file__).parents[1] / "python/shapefit/models"
_SIZES, _DIAGONAL = (80.0, 500.0), 500.0  # of objects in a picture of that diagonal


def _for_any_picture(model: sf.Aligner, least_presence: float) -> sf.Aligner:
    """A search follows the training pictures, in which every object has the same size."""
    finder = model._parts.finder
    wide = replace(finder.parts, smallest=_SIZES[0], largest=_SIZES[1], image_diagonal=_DIAGONAL)
    finder = replace(finder, parts=wide, usual_size=_DIAGONAL / 2)
    cascade = model._parts.cascade
    calibration = replace(cascade.calibration, least_presence=least_presence)
    cascade = replace(cascade, calibration=calibration)
    return sf.Aligner(replace(model._parts, cascade=cascade, finder=finder), model.names)


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(RECIPES)))
@click.option("--data", envvar="SHAPEFIT_DATA", required=True, type=click.Path(path_type=Path))
def main(names: tuple[str, ...], data: Path) -> None:
    for name in names or RECIPES:
        recipe, path = RECIPES[name], FOLDER / f"{name}.shapefit"
        pictures = recipe.training_set(data, np.random.default_rng(0))
        model = sf.Aligner.train(pictures, settings=sf.AlignerSettings(samples=recipe.SAMPLES))
        _for_any_picture(model, recipe.LEAST_PRESENCE).save(path)
        print(f"{name}: {len(pictures)} pictures, {path.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
