"""Reruns the experiments of both papers, prints their tables and draws their figures."""

from pathlib import Path

import click
import matplotlib

import bdm_paper
import lpsm_paper

PAPERS = {"bdm": bdm_paper.run, "lpsm": lpsm_paper.run}


@click.command(help=__doc__)
@click.argument("papers", nargs=-1, type=click.Choice(list(PAPERS)))
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default=Path(__file__).parents[1] / "docs/figures",
    help="The folder for the figures. Default: docs/figures.",
)
def main(papers: tuple[str, ...], output: Path) -> None:
    matplotlib.use("agg")
    matplotlib.rcParams.update({"figure.constrained_layout.use": True, "savefig.dpi": 90})
    output.mkdir(exist_ok=True)
    for name in papers or PAPERS:
        PAPERS[name](output)


if __name__ == "__main__":
    main()
