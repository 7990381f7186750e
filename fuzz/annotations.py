"""Fuzzes the readers of annotations, and the writers with all that reads.

    python fuzz/annotations.py -max_total_time=600

The arguments are libFuzzer's. This needs atheris.
"""

import resource
import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["shapefit"]):
    from shapefit.data.images import write_image
    from shapefit.data.labelled import Reading
    from shapefit.data.reading import SUFFIXES, read_annotations
    from shapefit.data.writing import VIEWS, write_records

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from annotation_samples import SAMPLES

SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)
TARGETS = {"csv": "out.csv", "tps": "out.tps", "dlib": "out.xml", "coco": "out.json"}


def read_and_write(data: bytes) -> None:
    """The first byte chooses the suffix. Only the errors that the library promises may come."""
    if not data:
        return
    path = FOLDER / f"labels{SUFFIXES[data[0] % len(SUFFIXES)]}"
    path.write_bytes(data[1:])
    reading = Reading(images=FOLDER, y_axis="down", category="*")
    try:
        annotations = reading.open(path)
    except (OSError, ValueError):
        return
    with suppress(OSError, ValueError):
        reading.dataset(annotations)
    kind = list(TARGETS)[len(data) % len(TARGETS)]
    with suppress(OSError, ValueError):
        records = reading.records(annotations, VIEWS[kind], height=40)
        output = FOLDER / TARGETS[kind]
        write_records(output, kind, records, annotations.names, annotations.landmarks, live=False)
        read_annotations(output)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30,) * 2)
    warnings.simplefilter("ignore", UserWarning)
    for name in ("a.png", "b.png"):
        write_image(FOLDER / name, np.zeros((40, 60), np.uint8))
    (corpus := FOLDER / "corpus").mkdir()
    for kind, files in SAMPLES.items():
        for name, text in files.items():
            chooser = bytes([SUFFIXES.index(Path(name).suffix)])
            (corpus / f"{kind}-{name}").write_bytes(chooser + text.encode())
    atheris.Setup([*sys.argv, "-timeout=10", str(corpus)], read_and_write)
    atheris.Fuzz()
