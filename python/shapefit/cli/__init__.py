"""The ``shapefit`` command."""

from typing import Any

import click

from shapefit import __version__
from shapefit.cli.demo import demo
from shapefit.cli.evaluate import evaluate
from shapefit.cli.fit import fit
from shapefit.cli.info import info
from shapefit.cli.train import train


class _Commands(click.Group):
    """Shows the library's complaints about input as messages, not tracebacks."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except (OSError, ValueError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, commands=[demo, train, fit, evaluate, info])
@click.version_option(__version__, prog_name="shapefit")
def main() -> None:
    """Learn an object's landmarks from labelled pictures, and fit them in new ones."""
