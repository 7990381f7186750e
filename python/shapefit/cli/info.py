"""``shapefit info``."""

import json
from pathlib import Path
from typing import Any

import click
import numpy as np

from shapefit import __version__, _core
from shapefit.cli import options
from shapefit.data.annotations import Annotations
from shapefit.data.reading import SUFFIXES, read_annotations, read_file
from shapefit.data.text import at, one_line
from shapefit.loading import PRETRAINED, load


@click.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@options.category_option
@options.curves_option
@options.json_option
def info(file: Path | None, category: tuple[str, ...], curves: bool, as_json: bool) -> None:
    """Describe this installation, or FILE: a model, or annotations without their pictures."""
    if file is None:
        facts = _installation()
    elif file.is_dir() or file.suffix.lower() in (*SUFFIXES, ".xls", ".xlsx", ".h5", ".slp"):
        facts = _describe(read_annotations(file, category, curves))
    else:
        facts = load(file if file.exists() else PRETRAINED.get(str(file), file)).info()
    if as_json:
        click.echo(json.dumps(facts, indent=1))
        return
    for key, value in facts.items():
        click.echo(one_line(f"{key.replace('_', ' ')}: {_readable(value)}"))


def _readable(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value)) or "none"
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


def _describe(annotations: Annotations) -> dict[str, Any]:
    objects = [record for record in annotations.records if record.is_labelled]
    boxed = annotations.records
    if annotations.box_file:
        with at(annotations.box_file):
            boxed = read_file(annotations.box_file).records
    return {
        "format": annotations.format,
        "objects": len(objects),
        "landmarks": annotations.landmarks,
        "images": len({record.image for record in objects} - {""}),
        "unlabelled": len(annotations.records) - len(objects),
        "missing_landmarks": sum(int(np.isnan(record.points[:, 0]).sum()) for record in objects),
        "curve_points": sum(len(curve) for one in annotations.records for curve in one.curves),
        "boxes": sum(len(record.boxes) for record in boxed),
        "scales": sum(record.scale is not None for record in objects),
        "y_axis": annotations.view.y_axis or "not stated",
        "categories": annotations.categories,
        "names": annotations.names,
    }
