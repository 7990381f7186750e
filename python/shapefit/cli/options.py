"""Options and checks that several commands share."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from shapefit import _core
from shapefit._checks import MAX_THREADS
from shapefit._files import check_writable
from shapefit.aligner.model import Aligner
from shapefit.model import Model

EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)

threads_option = click.option(
    "--threads", type=click.IntRange(1, MAX_THREADS), help="Default: every core."
)
seed_option = click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
force_option = click.option("--force", is_flag=True, help="Replace the output if it exists.")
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


def effort_for(model: Model, effort: int | None) -> dict[str, Any]:
    """The keyword arguments that pass --effort on."""
    if effort is not None and not isinstance(model, Aligner):
        raise click.UsageError("--effort is for an Aligner")
    return {} if effort is None else {"effort": effort}


def check_output(output: Path, force: bool, inputs: Iterable[Path]) -> None:
    """Fail before the work, not after it."""
    check_writable(output)
    if not output.exists():
        return
    if any(path.exists() and output.samefile(path) for path in inputs):
        raise ValueError(f"{output} is one of the inputs; choose another output")
    if not force:
        raise ValueError(f"{output} exists; choose another output, or add --force to replace it")
