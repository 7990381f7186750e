"""``shapefit info``."""

import json
from pathlib import Path
from typing import Any

import click
import numpy as np

from shapefit import __version__, _core
from shapefit.cli import options
from shapefit.data.folder import read_dataset
from shapefit.data.pts import read_pts
from shapefit.loading import load


@click.command()
@click.argument("file", type=options.EXISTING, required=False)
@options.json_option
def info(file: Path | None, as_json: bool) -> None:
    """Describe this installation, or FILE: a model, a labelled folder or a .pts file."""
    facts = _installation() if file is None else _describe(file)
    if as_json:
        click.echo(json.dumps(facts, indent=1))
        return
    for key, value in facts.items():
        click.echo(f"{key.replace('_', ' ')}: {_readable(value)}")


def _readable(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    if value is None or isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)


def _installation() -> dict[str, Any]:
    return {
        "version": __version__,
        "instruction_set": _core.instruction_set(),
        "best_instruction_set": _core.best_instruction_set(),
        "openmp": _core.has_openmp(),
        "threads": _core.default_threads(),
    }


def _describe(path: Path) -> dict[str, Any]:
    if path.is_dir():
        data = read_dataset(path)
        return _count(data.shapes) | {
            "boxes": 0 if data.boxes is None else int(np.isfinite(data.boxes[..., 0]).sum()),
            "mirror": data.mirror is not None,
            "names": data.names,
        }
    if path.suffix.lower() == ".pts":
        return _count(read_pts(path)[None])
    return load(path).info()


def _count(shapes: np.ndarray[Any, Any]) -> dict[str, Any]:
    return {
        "objects": len(shapes),
        "landmarks": shapes.shape[1],
        "missing_landmarks": int(np.isnan(shapes).any(axis=2).sum()),
    }
