"""Plain references and small tools that the tests share."""

import csv
import json
import os
import struct
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from click.testing import CliRunner
from scipy import ndimage

import shapefit as sf
from shapefit.cli import main
from shapefit.data.images import write_image
from shapefit.shape.procrustes import extent, to_points

LUMA = np.array([0.299, 0.587, 0.114])


def quick_settings(classifiers=6, **changes):
    defaults = sf.BDMSettings()
    stages = tuple(replace(s, classifiers=classifiers, candidates=8) for s in defaults.stages)
    return replace(defaults, **{"frames": 100, "stages": stages} | changes)


def texture(shape, seed=0, blur=1.5):
    """Smooth noise from 0 to 1."""
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).random(shape), blur)
    return (noise - noise.min()) / np.ptp(noise)


def central_differences(function, at, step):
    """The derivatives of ``function`` by each of ``at``'s values, along the first axis."""
    moves = step * np.eye(len(at))
    return np.array([(function(at + move) - function(at - move)) / (2 * step) for move in moves])


def relative_error(values, reference):
    return np.linalg.norm(values - reference) / np.linalg.norm(reference)


class PlainHog:
    """Sums each pixel's votes over a cell, weighted by how much of the pixel the cell covers."""

    def __init__(self, image, bins=8, signed=False, root=False, epsilon=0.0, pitch=1):
        padded = np.pad(image / np.ptp(image), 1, mode="edge")
        by_x = padded[1:-1, 2:] - padded[1:-1, :-2]
        by_y = padded[2:, 1:-1] - padded[:-2, 1:-1]
        magnitude = np.hypot(by_x, by_y) ** (0.5 if root else 1)
        position = np.arctan2(by_y, by_x) / (2 * np.pi if signed else np.pi) * bins
        distance = abs((position[..., None] - np.arange(bins) + bins / 2) % bins - bins / 2)
        votes = magnitude[..., None] * np.clip(1 - distance, 0, 1)
        rows, columns = np.array(image.shape) // pitch
        votes = votes[: rows * pitch, : columns * pitch]
        self.votes = votes.reshape(rows, pitch, columns, pitch, bins).sum(axis=(1, 3))
        self.pitch = pitch
        self.floor_per_pixel = epsilon * magnitude.mean() / np.sqrt(bins)

    def raw_block(self, centre, cell, cells):
        def cover(axis):
            edges = (
                centre[axis] + 0.5 + (np.arange(cells + 1) - cells / 2) * cell[axis]
            ) / self.pitch
            nodes = np.arange(self.votes.shape[1 - axis])
            return np.diff(np.clip(edges[:, None] - nodes, 0, 1), axis=0)

        return np.einsum("iy,yxb,jx->ijb", cover(1), self.votes, cover(0), optimize=True).ravel()

    def block(self, centre, cell, cells):
        raw = self.raw_block(centre, cell, cells)
        floor = self.floor_per_pixel * cells * cell[0] * cell[1] + 1 / 4096
        return raw / np.sqrt(raw @ raw + floor**2)


def transformed(image, points, turn, size):
    """The picture, scaled and turned about the object and centred on a square, with its points."""
    values = points @ [1, 1j]
    middle = (size - 1) / 2 * (1 + 1j)
    sources = (np.arange(size) + 1j * np.arange(size)[:, None] - middle) / turn + values.mean()
    grey = ndimage.gaussian_filter(image @ LUMA, max(0, 0.4 / abs(turn) - 0.4))
    picture = ndimage.map_coordinates(grey, [sources.imag, sources.real], order=1, mode="nearest")
    moved = (values - values.mean()) * turn + middle
    return picture, np.column_stack([moved.real, moved.imag])


def blobs(count, seed):
    """Bright lobed outlines of 16 landmarks on a textured ground."""
    rng = np.random.default_rng(seed)
    pixels = np.arange(100) + 1j * np.arange(100)[:, None] - (50 + 50j)
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    images, shapes = [], []
    for number, (size, oval, lobes) in enumerate(rng.normal((30, 2, 5), (2, 2, 1), (count, 3))):
        outline, edge = (
            size + oval * np.cos(2 * at) + lobes * np.sin(5 * at)
            for at in (angles, np.angle(pixels))
        )
        images.append((edge - abs(pixels) + 0.5).clip(0, 1) + 0.3 * texture((100, 100), number))
        shapes.append(to_points(outline * np.exp(1j * angles)) + 50)
    return sf.Dataset(images, shapes, extent(np.array(shapes)) + rng.normal(0, 3, (count, 4)))


def write_folder(folder, data):
    """Save a dataset as images, .pts files, boxes.csv, mirror.json and names.json."""
    folder.mkdir(exist_ok=True)
    rows = ["image,x0,y0,x1,y1"]
    for index, (image, shape) in enumerate(zip(data.images, data.shapes, strict=True)):
        write_image(folder / f"{index}.png", image)
        lines = "".join(f"{x} {y}\n" for x, y in shape + 1)
        (folder / f"{index}.pts").write_text(f"version: 1\nn_points: {len(shape)}\n{{\n{lines}}}\n")
        rows += [f"{index}.png," + ",".join(map(str, box)) for box in data.boxes[index]]
    (folder / "boxes.csv").write_text("\n".join(rows))
    (folder / "mirror.json").write_text(json.dumps(data.mirror.tolist()))
    (folder / "names.json").write_text(json.dumps(data.names))
    return folder


def python(*arguments, isa=""):
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {"SHAPEFIT_ISA": isa}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)


def largest_difference(model_path, images, boxes, isa):
    """Between this process's fits and those on another instruction set, in pixels."""
    script = (
        "import sys, numpy as np, shapefit as sf\n"
        "np.save(sys.argv[3], sf.load(sys.argv[1]).fit_many(**np.load(sys.argv[2])).points)"
    )
    with tempfile.TemporaryDirectory() as folder:
        np.savez(f"{folder}/input.npz", images=images, boxes=boxes)
        python("-c", script, model_path, f"{folder}/input.npz", f"{folder}/points.npy", isa=isa)
        theirs = np.load(f"{folder}/points.npy")
    return abs(theirs - sf.load(model_path).fit_many(images, boxes).points).max()


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def rows(path="out.csv"):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))


def with_orientation(jpeg, orientation):
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, orientation, 0, 0)
    return b"\xff\xd8\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:]
