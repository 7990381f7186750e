"""Options and checks that several commands share."""

import functools
import os
import sys
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import click

from shapefit import _core
from shapefit._checks import MAX_THREADS
from shapefit._files import check_writable
from shapefit._types import PathLike
from shapefit.aligner.model import Aligner
from shapefit.data.labelled import Reading
from shapefit.data.sidecars import NAMES, OBJECTS
from shapefit.data.writing import VIEWS, is_folder
from shapefit.loading import PRETRAINED
from shapefit.model import Model

_Command: TypeAlias = Callable[..., None]

EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)


def _page_path(
    context: click.Context, parameter: click.Parameter, path: Path | None
) -> Path | None:
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter(f"{path} must end in .html")
    return path


threads_option = click.option(
    "--threads", type=click.IntRange(1, MAX_THREADS), help="Default: every core."
)
seed_option = click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
force_option = click.option("--force", is_flag=True, help="Replace the output if it exists.")
boxes_option = click.option(
    "--boxes",
    "boxes_file",
    type=EXISTING_FILE,
    help="A CSV file with the columns image, x0, y0, x1, y1, or any annotations with boxes. "
    "Default: boxes.csv beside the images.",
)
box_option = click.option(
    "--box", type=float, nargs=4, metavar="X0 Y0 X1 Y1", help="One box for every image."
)
search_option = click.option(
    "--search", is_flag=True, help="Ignore any boxes and search each whole image."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
progress_option = click.option(
    "--progress/--no-progress",
    default=lambda: sys.stderr.isatty(),
    type=bool,
    help="Show a progress bar. Default: in a terminal.",
)
effort_option = click.option(
    "--effort",
    type=click.IntRange(1, _core.MAX_EFFORT),
    help="For an Aligner: a higher one is slower and more accurate. Default: 1.",
)
format_option = click.option(
    "--format",
    "kind",
    type=click.Choice(list(VIEWS)),
    help="Default: by the output's suffix, .csv, .tps, .xml or .json. pts writes a folder.",
)
output_exif_option = click.option(
    "--output-exif",
    type=click.Choice(["apply", "ignore"]),
    help="Whether the tool that opens the output turns photos by EXIF. Default: by the format.",
)
report_option = click.option(
    "--report",
    "page",
    type=NEW_FILE,
    callback=_page_path,
    help="Also write an HTML page on which to review the fits.",
)
category_option = click.option(
    "--category", multiple=True, help="Take only these objects. Repeat it, or give a pattern."
)
curves_option = click.option("--curves", is_flag=True, help="Take TPS curves as landmarks too.")


def _model_path(context: click.Context, parameter: click.Parameter, name: str) -> Path:
    if Path(name).is_file():
        return Path(name)
    if name not in PRETRAINED:
        raise click.BadParameter(f"{name} is neither a file nor one of {', '.join(PRETRAINED)}")
    return PRETRAINED[name]


model_argument = click.argument("model", callback=_model_path)


def _bundled(
    name: str, bundle: Callable[..., object], *options: Any, keys: list[str]
) -> Callable[[_Command], _Command]:
    """A decorator that adds options, and hands them to the command as one argument."""

    def decorate(command: _Command) -> _Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            command(**{name: bundle(**{key: given.pop(key) for key in keys})}, **given)

        return functools.reduce(lambda inner, option: option(inner), reversed(options), run)

    return decorate


reading_options = _bundled(
    "reading",
    Reading,
    click.option(
        "--images",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="The pictures' folder, if they are not beside the annotations.",
    ),
    click.option(
        "--y-axis", type=click.Choice(["down", "up"]), help="Which way y points in a plain CSV."
    ),
    click.option(
        "--exif",
        type=click.Choice(["apply", "ignore"]),
        help="Whether the labelling tool turned photos by EXIF. Default: by the format.",
    ),
    category_option,
    curves_option,
    keys=["images", "y_axis", "exif", "category", "curves"],
)
_RANGE: dict[str, Any] = {"type": float, "nargs": 2, "metavar": "MIN MAX"}
scope_options = _bundled(
    "scope",
    lambda **given: {name: value for name, value in given.items() if value is not None},
    click.option("--sizes", **_RANGE, help="The object's diagonal in pixels, for a search."),
    click.option("--rotations", **_RANGE, help="Its rotation in degrees, for a search."),
    click.option("--min-score", type=float, help="A lower score is no object, in a search."),
    keys=["sizes", "rotations", "min_score"],
)


def effort_for(model: Model, effort: int | None) -> dict[str, Any]:
    """The keyword arguments that pass --effort on."""
    if effort is not None and not isinstance(model, Aligner):
        raise click.UsageError("--effort is for an Aligner")
    return {} if effort is None else {"effort": effort}


def check_output(output: Path, force: bool, inputs: Iterable[PathLike]) -> None:
    """Fail before the work, not after it."""
    check_writable(output)
    if not output.exists():
        return
    status = output.stat()
    for path in inputs:
        with suppress(OSError):
            if os.path.samestat(status, os.stat(path)):  # noqa: PTH116
                raise ValueError(f"{output} is one of the inputs; choose another output")
    if not force:
        raise ValueError(f"{output} exists; choose another output, or add --force to replace it")


def check_outputs(
    outputs: Iterable[Path | None], force: bool, inputs: Collection[PathLike]
) -> None:
    given = [output for output in outputs if output is not None]
    if len({output.resolve() for output in given}) < len(given):
        raise ValueError(f"{given[0]} is given for two outputs")
    for output in given:
        check_output(output, force, inputs)


def check_annotation_output(
    output: Path, kind: str, force: bool, inputs: Iterable[PathLike]
) -> None:
    if not is_folder(output, kind):
        return check_output(output, force, inputs)
    if not output.exists():
        return check_writable(output)
    # Old and new labels would mix, so not even --force writes here.
    for path in output.iterdir():
        if path.suffix.lower() == ".pts" or path.name.lower() in (NAMES, OBJECTS):
            raise ValueError(f"{output} already has {path.name}; choose another folder")
