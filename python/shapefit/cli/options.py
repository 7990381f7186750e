"""Options and checks that several commands share."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from shapefit._checks import MAX_THREADS
from shapefit._files import check_writable

EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)

threads_option = click.option(
    "--threads", type=click.IntRange(1, MAX_THREADS), help="Default: every core."
)
seed_option = click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
force_option = click.option("--force", is_flag=True, help="Replace the output if it exists.")
search_option = click.option(
    "--search", is_flag=True, help="Ignore any boxes and search each whole image (LPSM)."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
progress_option = click.option(
    "--progress/--no-progress",
    default=lambda: sys.stderr.isatty(),
    type=bool,
    help="Show a progress bar. Default: in a terminal.",
)


def check_output(output: Path, force: bool, inputs: Iterable[Path]) -> None:
    """Fail before the work, not after it."""
    check_writable(output)
    if not output.exists():
        return
    if any(path.exists() and output.samefile(path) for path in inputs):
        raise ValueError(f"{output} is one of the inputs; choose another output")
    if not force:
        raise ValueError(f"{output} exists; choose another output, or add --force to replace it")
