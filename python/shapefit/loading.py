"""The kinds of model, and opening a file of any of them."""

from pathlib import Path
from typing import cast

from shapefit import model_file
from shapefit._checks import check_choice
from shapefit._types import PathLike
from shapefit.aligner.model import Aligner
from shapefit.baselines import ASM, CondensationASM, TriangulatedDP
from shapefit.bdm.model import BDM
from shapefit.lpsm.model import LPSM
from shapefit.model import Model

KINDS: dict[str, type[Model]] = {
    model.kind: model for model in (Aligner, BDM, LPSM, ASM, CondensationASM, TriangulatedDP)
}
PRETRAINED = {
    name: Path(__file__).with_name("models") / f"{name}.shapefit" for name in ("body", "face")
}


def load(path: PathLike) -> Model:
    """Open a model that `save` wrote. The file is validated, and nothing in it is run."""
    with model_file.reading(path) as contents:
        if contents.kind not in KINDS:
            raise ValueError(f"its kind, {contents.kind!r}, is unknown to this release")
        model_type = KINDS[contents.kind]
        return model_type(contents.parts(model_type.parts_type), contents.names)


def pretrained(name: str) -> Aligner:
    """A ready-made model: ``"body"``, a standing person's outline, or ``"face"``."""
    check_choice("name", name, *PRETRAINED)
    return cast(Aligner, load(PRETRAINED[name]))
