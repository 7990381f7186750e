"""Fuzzes the model loader, and fits with every changed model that loads.

    python fuzz/models.py --seconds 600

A file's checksums stop blind changes, so this changes the entries and arrays within. A failure
leaves its file in fuzz-finding.shapefit. Run it under .ci/sanitize to see faults in memory.
"""

import faulthandler
import json
import resource
import time
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import numpy as np

import shapefit as sf

SAVED = Path(__file__).parents[1] / "tests/saved"
FINDING = Path("fuzz-finding.shapefit")
ODD = [0, 1, -1, 2, 3, 7, 16, 255, 1000, 2048, 10**5, 2**31 - 1, -(2**31), 1e-30, 1e9, -0.5, 0.0]
MOST_MEGABYTES = 3000


def entries(tree: Any, name: str = "parts") -> Iterator[tuple[Any, Any, str]]:
    """Each entry's holder, key and path."""
    for key in range(len(tree)) if isinstance(tree, list) else list(tree):
        yield tree, key, f"{name}/{key}"
        if isinstance(tree[key], dict | list):
            yield from entries(tree[key], f"{name}/{key}")


def mutate(header: Any, members: dict[str, bytes], rng: np.random.Generator) -> None:
    places = [entry for entry in entries(header["parts"]) if not entry[2].endswith("/dtype")]
    places = [entry for entry in places if "/shape/" not in entry[2] or rng.random() < 0.1]
    holder, key, name = places[rng.integers(len(places))]
    value, odd = holder[key], ODD[rng.integers(len(ODD))]
    if name in members:
        array = np.frombuffer(members[name], value["dtype"]).reshape(value["shape"]).copy()
        way, axis = rng.integers(4), rng.integers(array.ndim)
        if way == 0 or array.size == 0:
            lengths = np.arange(max(0, array.shape[axis] + rng.choice([-999, -1, 1, 8])))
            array = array.take(lengths, axis, mode="wrap") if array.size else array
        elif way == 1:
            array.flat[rng.integers(array.size, size=3)] = np.array(odd).astype(array.dtype)
        else:
            array = (array * float(odd) if way == 2 else array + float(odd)).astype(array.dtype)
        members[name], value["shape"] = array.tobytes(), list(array.shape)
    elif isinstance(value, list):
        holder[key] = value[: rng.integers(len(value) + 1)]
    elif isinstance(value, bool):
        holder[key] = not value
    elif isinstance(value, int | float):
        holder[key] = type(value)(rng.choice([odd, value + 1, value - 1, 2 * value, -value]))
    else:
        holder[key] = None


def use(model: Any, data: sf.Dataset, rng: np.random.Generator) -> None:
    image, box = data.images[0], data.boxes[0, 0]
    jobs = [model.info, lambda: model.fit(image, box, trace=True)]
    jobs.append(lambda: model.fit(image, start=data.shapes[0]))
    if model.searches and rng.random() < 0.5:
        jobs.append(lambda: model.fit(image))
    if isinstance(model, sf.Aligner):
        tracker = model.tracker(box)
        jobs.append(lambda: model.fit(image, box, effort=3))
        jobs += [lambda frame=frame: tracker.update(frame) for frame in data.images]
    for job in jobs:
        with suppress(sf.NotFound, ValueError):
            job()


@click.command(help=__doc__)
@click.option("--seconds", default=600)
@click.option("--seed", default=0)
def main(seconds: int, seed: int) -> None:
    rng, data, counts = np.random.default_rng(seed), sf.walking_figures(5), Counter[str]()
    originals = []
    for path in sorted(SAVED.glob("*.shapefit")):
        with zipfile.ZipFile(path) as archive:
            originals.append({name: archive.read(name) for name in archive.namelist()})
    warnings.simplefilter("ignore", RuntimeWarning)
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        members = dict(originals[rng.integers(len(originals))])
        header = json.loads(members["model.json"])
        for _ in range(rng.integers(1, 4)):
            with suppress(TypeError, ValueError, IndexError):  # an earlier change may be in the way
                mutate(header, members, rng)
        with zipfile.ZipFile(FINDING, "w") as archive:
            for name, content in (members | {"model.json": json.dumps(header)}).items():
                archive.writestr(name, content)
        faulthandler.dump_traceback_later(30, exit=True)
        try:
            model = sf.load(FINDING)
        except ValueError:
            counts["refused"] += 1
        else:
            counts["fitted"] += 1
            use(model, data, rng)
        if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > 1000 * MOST_MEGABYTES:
            raise SystemExit(f"{FINDING} took over {MOST_MEGABYTES} MB")
    faulthandler.cancel_dump_traceback_later()
    FINDING.unlink()
    print(dict(counts))


if __name__ == "__main__":
    main()
