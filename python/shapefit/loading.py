"""The kinds of model, and opening a file of any of them."""

from pathlib import Path
from pkgutil import resolve_name
from typing import cast

from shapefit import model_file
from shapefit._checks import check_choice
from shapefit._types import PathLike
from shapefit.aligner.model import Aligner
from shapefit.model import Model

KINDS = {
    "aligner": "shapefit:Aligner",
    "bdm": "shapefit:BDM",
    "lpsm": "shapefit:LPSM",
    "asm": "shapefit.baselines:ASM",
    "condensation-asm": "shapefit.baselines:CondensationASM",
    "triangulated-dp": "shapefit.baselines:TriangulatedDP",
}
PRETRAINED = {
    name: Path(__file__).with_name("models") / f"{name}.shapefit" for name in ("body", "face")
}


def class_of(kind: str) -> type[Model]:
    """It is imported when it is first needed."""
    if kind not in KINDS:
        raise ValueError(f"its kind, {kind!r}, is unknown to this release")
    return cast(type[Model], resolve_name(KINDS[kind]))


def load(path: PathLike) -> Model:
    """Open a model that `save` wrote. The file is validated, and nothing in it is run."""
    with model_file.reading(path) as contents:
        model_type = class_of(contents.kind)
        return model_type(contents.parts(model_type.parts_type), contents.names)


def pretrained(name: str) -> Aligner:
    """A ready-made model: ``"body"``, a standing person's outline, or ``"face"``."""
    check_choice("name", name, *PRETRAINED)
    return cast(Aligner, load(PRETRAINED[name]))
