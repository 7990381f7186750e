"""The ``shapefit`` command."""

import warnings
from typing import Any

import click

from shapefit import __version__
from shapefit.cli.benchmark import benchmark
from shapefit.cli.convert import convert
from shapefit.cli.demo import demo
from shapefit.cli.evaluate import evaluate
from shapefit.cli.fit import fit
from shapefit.cli.info import info
from shapefit.cli.track import track
from shapefit.cli.train import train


class _Commands(click.Group):
    """Shows the library's complaints about input as messages, not tracebacks."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings(action="always", category=UserWarning):
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except (ModuleNotFoundError, OSError, ValueError) as error:
            raise click.ClickException(str(error)) from error


def _show_warning(message: Warning | str, *place: Any, **more: Any) -> None:
    click.echo(f"Warning: {message}", err=True)


@click.group(cls=_Commands, commands=[demo, train, fit, track, evaluate, convert, info, benchmark])
@click.version_option(__version__, prog_name="shapefit")
def main() -> None:
    """Learn an object's landmarks from labelled pictures, and fit them in new ones."""
